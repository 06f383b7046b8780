//! The arrows of a flow field.

use std::collections::HashSet;
use std::iter::successors;

use gridturn::{Grid, Heading, Position, Site};

use super::frame::{placed, toward};
use super::key::{Block, Key};
use super::page::Panel;
use super::palette::{INK, WHITE};
use super::signs::ARROW;
use super::svg::{Stroke, Svg};
use super::track::Hop;

/// The points that a cell needs for an arrow of its own, and the least distance between other arrows.
const ROOMY: f32 = 9.0;
const PITCH: f32 = 16.0;

/// `next` gives the cell after each position: itself at a goal, and none where there is no route.
/// Units set out `facing` one way. Where cells are small, an arrow stands for several each way, and
/// points to where as many steps lead, which evens out a route's zigzags.
///
/// The result is the links that the flow takes from this layer, and the vias in place of arrows.
pub(super) fn arrows(
    panel: &mut Panel,
    key: &mut Key,
    grid: &Grid,
    facing: Option<Heading>,
    next: impl Fn(Position) -> Option<Site>,
) -> Vec<Hop> {
    let (frame, layer) = (panel.frame, panel.layer);
    let set_out = |site| Position { site, heading: facing };
    let ways = grid.links().map(|link| link.ends()).flat_map(|(a, b)| [(a, b), (b, a)]);
    let taken = ways.filter(|&(from, to)| from.layer == layer && next(set_out(from)) == Some(to));
    let mut hops: Vec<_> = taken.map(|(from, to)| Hop { from, to, is_link: true }).collect();
    let linked: HashSet<_> = hops.iter().map(|hop| hop.from).collect();
    let step = |at: &Position| {
        let site = next(*at).filter(|_| !linked.contains(&at.site))?;
        let heading = at.site.heading_to(site).filter(|heading| heading.rise() == 0)?;
        Some(Position { site, heading: facing.and(Some(heading)) })
    };

    let every = if frame.cell() >= ROOMY { 1 } else { (PITCH / frame.cell()).ceil() as usize };
    let size = (0.32 * every as f32 * frame.cell()).min(13.0);
    let picked = |side: usize| ((every / 2).min(side / 2)..side).step_by(every);
    let row = |row| picked(grid.cols()).map(move |col| Site::new(layer, row, col));
    let mut arrows = [Vec::new(), Vec::new()];
    for from in picked(grid.rows()).flat_map(row).filter(|from| !linked.contains(from)) {
        if let Some(ahead) = successors(step(&set_out(from)), step).take(every).last() {
            let [at, ahead] = [from, ahead.site].map(|site| frame.centre(site.cell()));
            let lines = ARROW.map(|line| placed(line, at, toward(at, ahead), size));
            arrows[usize::from(panel.ground[frame.tile_of(from.cell())].ink() == INK)]
                .extend(lines);
        } else if let Some(to) = next(set_out(from)).filter(|to| to.layer != layer) {
            hops.push(Hop { from, to, is_link: false });
        }
    }
    if arrows.iter().any(|lines| !lines.is_empty()) {
        let draw = |svg: &mut Svg, at| {
            svg.lines(ARROW.map(|line| placed(line, at, [1.0, 0.0], 6.0)), Stroke::new(INK, 1.2));
        };
        key.marks.push(Block::entry(14.0, draw, "the way to go"));
    }
    for (lines, ink) in arrows.into_iter().zip([WHITE, INK]) {
        panel.svg.lines(lines, Stroke::new(ink, (0.16 * size).max(1.0)).faint(0.85));
    }
    hops
}
