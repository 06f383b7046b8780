//! The arrows of a flow field.

use gridturn::Cell;

use super::frame::{placed, toward};
use super::key::{Block, Key};
use super::page::Panel;
use super::palette::{INK, WHITE};
use super::signs::ARROW;
use super::svg::{Stroke, Svg};

/// The least distance between two arrows, in points.
const PITCH: f32 = 16.0;

/// `next` gives the cell after each one of a map of this shape: itself at a goal, and none where
/// there is no route. Where cells are small, an arrow stands for several each way, and points to
/// where as many steps lead, which evens out a route's zigzags.
pub(super) fn arrows(
    panel: &mut Panel,
    key: &mut Key,
    (rows, cols): (usize, usize),
    next: impl Fn(Cell) -> Option<Cell>,
) {
    let frame = panel.frame;
    let every = (PITCH / frame.cell()).ceil() as usize;
    let size = (0.32 * every as f32 * frame.cell()).min(13.0);
    let picked = |side: usize| ((every / 2).min(side / 2)..side).step_by(every);
    let mut arrows = [Vec::new(), Vec::new()];
    for cell in picked(rows).flat_map(|row| picked(cols).map(move |col| Cell::new(row, col))) {
        if let Some(ahead) = (0..every).try_fold(cell, |at, _| next(at)).filter(|&at| at != cell) {
            let at = frame.centre(cell);
            let lines = ARROW.map(|line| placed(line, at, toward(at, frame.centre(ahead)), size));
            arrows[usize::from(panel.ground[frame.tile_of(cell)].ink() == INK)].extend(lines);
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
}
