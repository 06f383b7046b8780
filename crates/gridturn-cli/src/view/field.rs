//! A cost field: as tables where they fit, and else as one digit to a cell.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use gridturn::{Cell, Field};

use super::{DIM, Scene, fact, headline, number, show};

/// The costs for one end and one heading.
struct Layer<'a> {
    field: &'a Field<f64>,
    end: usize,
    heading: usize,
}

impl Layer<'_> {
    fn cost(&self, row: usize, col: usize) -> f64 {
        let Layer { field, end, heading } = self;
        let cell = (end * field.rows() + row) * field.cols() + col;
        field.values()[cell * field.headings().len().max(1) + heading]
    }
}

/// The number of ends that have a field of their own; 1 where they share one.
fn ends(field: &Field<f64>) -> usize {
    field.values().len() / (field.rows() * field.cols() * field.headings().len().max(1))
}

fn layers(field: &Field<f64>) -> Vec<Layer<'_>> {
    let headings = 0..field.headings().len().max(1);
    let of_end = |end| headings.clone().map(move |heading| Layer { field, end, heading });
    (0..ends(field)).flat_map(of_end).collect()
}

/// Rows of numbers, with an empty line between layers.
pub fn bare(out: &mut dyn Write, field: &Field<f64>) -> io::Result<()> {
    for (place, layer) in layers(field).iter().enumerate() {
        if place > 0 {
            writeln!(out)?;
        }
        for row in 0..field.rows() {
            for col in 0..field.cols() {
                let after = if col + 1 < field.cols() { ' ' } else { '\n' };
                write!(out, "{}{after}", layer.cost(row, col))?;
            }
        }
    }
    Ok(())
}

pub fn write(out: &mut dyn Write, scene: &Scene, field: &Field<f64>) -> io::Result<()> {
    let finite = field.values().iter().filter(|cost| cost.is_finite());
    let (routed, dearest) =
        finite.fold((0, 0.0), |(count, most), &cost| (count + 1, cost.max(most)));
    let shape: Vec<_> = field.shape().iter().map(ToString::to_string).collect();
    headline(out, "field", shape.join(" × "))?;
    scene.places(out, "from", &scene.ends.starts)?;
    scene.places(out, "to", &scene.ends.goals)?;
    fact(out, "routes", format_args!("{routed} of {}", field.values().len()))?;
    if routed > 0 {
        fact(out, "dearest", number(dearest))?;
    }
    let layers = layers(field);
    // The first test keeps a large field from being formatted only to be measured.
    let lines = layers.len() * (field.rows() + 2);
    if scene.screen.fits(lines, field.cols()) {
        let finite = field.values().iter().filter(|cost| cost.is_finite());
        let width = finite.map(|&cost| rounded(cost).len()).max().unwrap_or(1);
        if scene.screen.fits(lines, field.cols() * (width + 1)) {
            return layers.iter().try_for_each(|layer| table(out, scene, layer, width));
        }
    }
    digits(out, scene, &layers, dearest)
}

/// Two places are enough to read a table by, unless they would hide the whole cost.
fn rounded(cost: f64) -> String {
    number(if cost < 0.1 { cost } else { format!("{cost:.2}").parse().unwrap_or(cost) })
}

fn table(out: &mut dyn Write, scene: &Scene, layer: &Layer, width: usize) -> io::Result<()> {
    let field = layer.field;
    let side = if scene.ends.goals.is_empty() { "from" } else { "to" };
    let end = field.ends().get(layer.end).filter(|_| ends(field) > 1);
    let facing = field.headings().get(layer.heading).map(|heading| format!("facing {heading}"));
    let title: Vec<_> = end.map(|end| format!("{side} {end}")).into_iter().chain(facing).collect();
    writeln!(out)?;
    if !title.is_empty() {
        writeln!(out, "{}", title.join(", "))?;
    }
    for row in 0..field.rows() {
        for col in 0..field.cols() {
            let gap = if col > 0 { " " } else { "" };
            match layer.cost(row, col) {
                cost if cost.is_finite() => write!(out, "{gap}{:>width$}", rounded(cost)),
                _ if scene.grid.is_blocked((row, col)) => {
                    write!(out, "{gap}{DIM}{:█>width$}{DIM:#}", "")
                }
                _ => write!(out, "{gap}{DIM}{:>width$}{DIM:#}", "·"),
            }?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// Each cell's least cost in any layer, in tenths of the dearest.
fn digits(out: &mut dyn Write, scene: &Scene, layers: &[Layer], dearest: f64) -> io::Result<()> {
    use AnsiColor::{Blue, Cyan, Green, Red, Yellow};
    const RAMP: [AnsiColor; 5] = [Blue, Cyan, Green, Yellow, Red];
    let grid = scene.grid;
    let canvas = scene.canvas(&[], |canvas| {
        let cells =
            (0..grid.rows()).flat_map(|row| (0..grid.cols()).map(move |col| Cell::new(row, col)));
        for cell in cells.filter(|&cell| !grid.is_blocked(cell)) {
            let costs = layers.iter().map(|layer| layer.cost(cell.row, cell.col));
            let (glyph, style): (char, Style) = match costs.fold(f64::INFINITY, f64::min) {
                f64::INFINITY => ('·', DIM),
                cost => {
                    let tenths = ((cost / dearest * 10.0) as u8).min(9);
                    ((b'0' + tenths).into(), RAMP[usize::from(tenths / 2)].on_default())
                }
            };
            canvas.mark(cell, glyph, style);
        }
    });
    if canvas.is_some() {
        fact(out, "digits", "each cell's least cost, in tenths of the dearest")?;
    }
    show(out, canvas)
}
