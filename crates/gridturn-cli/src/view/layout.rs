//! A layout: its nets in a table, and on the map.

use std::io::{self, Write};

use gridturn::{LaidNet, Layout, Route};

use super::canvas::{Canvas, colour};
use super::table::{Table, as_text};
use super::{BAD, BOLD, DIM, Scene, counted, fact, headline, number, rounded, show};

/// More nets than this are no longer read, only scrolled past.
const MOST_LISTED: usize = 52;
const MOST_FAILED: usize = 8;

pub fn write(out: &mut dyn Write, scene: &Scene, layout: &Layout) -> io::Result<()> {
    let (nets, failed) = (layout.nets(), layout.failed());
    headline(out, "cost", number(layout.cost()))?;
    fact(out, "laid", format_args!("{} of {}", nets.len(), nets.len() + failed.len()))?;
    if !layout.crossings().is_empty() {
        fact(out, "crossed", format_args!("in {}", counted(layout.crossings().len(), "cell")))?;
    }
    if !failed.is_empty() {
        let names = failed.iter().take(MOST_FAILED).map(|net| as_text(net.name()));
        let more = failed.len().checked_sub(MOST_FAILED).filter(|&more| more > 0);
        let names = Vec::from_iter(names.chain(more.map(|more| format!("and {more} more"))));
        fact(out, "failed", format_args!("{BAD}{}{BAD:#}", names.join(", ")))?;
    }

    let lost = failed.iter().flat_map(|net| net.ends()).map(|end| end.site);
    let cells = nets.iter().flat_map(LaidNet::branches).flat_map(Route::sites);
    let canvas = scene.canvas(cells.chain(lost.clone()), |canvas| {
        paint(canvas, layout);
        lost.for_each(|site| canvas.mark(site, '×', BAD));
    });

    let has_letters = canvas.is_some() && !are_letters(nets);
    let header = ["net", "ends", "cost", "alone", "length", "turns"];
    let mut table = Table::new(header.into_iter().chain(has_letters.then_some("drawn")));
    for (place, (net, letter)) in nets.iter().zip(letters(nets)).enumerate().take(MOST_LISTED) {
        let figures = [
            as_text(net.name()),
            net.ends().len().to_string(),
            rounded(net.cost()),
            rounded(net.alone()),
            rounded(net.ground_length()),
            net.turns().to_string(),
        ];
        table.add(colour(place), figures.into_iter().chain(has_letters.then(|| letter.into())));
    }
    if !nets.is_empty() {
        table.write(out)?;
    }
    if nets.len() > MOST_LISTED {
        writeln!(out, "{DIM}and {} more; --json has them all{DIM:#}", nets.len() - MOST_LISTED)?;
    }
    show(out, canvas)
}

fn paint(canvas: &mut Canvas, layout: &Layout) {
    for (place, (net, letter)) in layout.nets().iter().zip(letters(layout.nets())).enumerate() {
        canvas.lines(net.branches().iter().map(Route::sites), colour(place));
        net.ends().iter().for_each(|end| canvas.mark(end.site, letter, colour(place).invert()));
    }
    layout.crossings().iter().for_each(|&site| canvas.mark(site, '┼', BOLD));
}

/// Whether each name can stand for itself in a cell.
fn are_letters(nets: &[LaidNet]) -> bool {
    nets.iter().all(|net| matches!(net.name().as_bytes(), [one] if one.is_ascii_alphanumeric()))
}

/// What marks the ends of each net.
fn letters(nets: &[LaidNet]) -> impl Iterator<Item = char> {
    let (are_own, spare) = (are_letters(nets), ('A'..='Z').chain('a'..='z'));
    let marks = nets.iter().zip(spare.chain(std::iter::repeat('●')));
    marks.map(move |(net, spare)| net.name().chars().next().filter(|_| are_own).unwrap_or(spare))
}
