//! Thin walls between cells.

use gridturn::{Cell, Grid, Heading};

use super::key::{Block, Key};
use super::page::Panel;
use super::palette::WALL;
use super::svg::Stroke;

/// The points that a cell needs before its fences are lines. In a smaller one they would merge.
const LINED: f32 = 2.0;

pub(super) fn draw(panel: &mut Panel, key: &mut Key, grid: &Grid) {
    if !grid.has_fences() {
        return;
    }
    let (frame, cell, layer) = (panel.frame, panel.frame.cell(), panel.layer);
    let (rows, cols) = (grid.rows(), grid.cols());
    let is_fenced = |at: Cell, side| grid.is_fenced((layer, at.row, at.col), side);
    let mut is_any = false;
    if cell >= LINED {
        let mut lines = Vec::new();
        for (side, count, length) in [(Heading::S, rows, cols), (Heading::E, cols, rows)] {
            let turned = |[across, along]: [usize; 2]| match side {
                Heading::S => Cell::new(across, along),
                _ => Cell::new(along, across),
            };
            let corner = |at| [turned(at).col as f32 * cell, turned(at).row as f32 * cell];
            for across in 0..count {
                let line: Vec<_> =
                    (0..length).map(|at| is_fenced(turned([across, at]), side)).collect();
                let mut along = 0;
                for run in line.chunk_by(bool::eq) {
                    let ends = [along, along + run.len()].map(|end| corner([across + 1, end]));
                    lines.extend(run[0].then_some(ends));
                    along += run.len();
                }
            }
        }
        is_any = !lines.is_empty();
        panel.svg.lines(lines, Stroke::new(WALL, (0.25 * cell).min(1.5 + 0.04 * cell)));
    } else {
        let span = |first: usize, end: usize| first..end.min(first + frame.tile_cells);
        for (place, colour) in panel.ground.iter_mut().enumerate() {
            let first = frame.corner(place);
            let cells = span(first.row, rows)
                .flat_map(|row| span(first.col, cols).map(move |col| Cell::new(row, col)));
            let sides = cells.flat_map(|cell| [(cell, Heading::E), (cell, Heading::S)]);
            let fenced = sides.filter(|&(cell, side)| is_fenced(cell, side)).count();
            // A fence right across a tile makes it half as dark as a wall.
            *colour = colour.mix(WALL, (0.5 * fenced as f32 / frame.tile_cells as f32).min(0.75));
            is_any |= fenced > 0;
        }
    }
    if is_any {
        let stroke = Stroke::new(WALL, 2.5);
        let entry = Block::entry(
            14.0,
            |svg, [x, y]| svg.lines([[[x - 6.0, y], [x + 6.0, y]]], stroke),
            "fence",
        );
        key.cells.push(entry);
    }
}
