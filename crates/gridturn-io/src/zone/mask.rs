//! The cells that a shape touches.

use std::ops::Range;

use crate::budget::Budget;
use crate::error::Result;
use crate::world::Point;

/// A stretch this near to a cell's side all along, in cells, was meant to lie on it. GDAL agrees.
const ALONG: f64 = 1e-4;
/// What rounding may add to a stretch that passes exactly through a corner.
const ROUNDING: f64 = 1e-9;

/// A flag for each cell, row by row. Shapes are measured in columns and rows.
pub(super) struct Mask {
    pub cells: Vec<bool>,
    rows: usize,
    cols: usize,
}

impl Mask {
    pub fn new(rows: usize, cols: usize, budget: &Budget) -> Result<Mask> {
        let mut cells = Vec::new();
        budget.reserve(&mut cells, rows * cols)?;
        cells.resize(rows * cols, false);
        Ok(Mask { cells, rows, cols })
    }

    /// A line, or a point. One on the side of a cell takes the cell below it or to its right.
    pub fn add_line(&mut self, path: &[Point]) {
        let ends = path.iter().zip(path.iter().skip(usize::from(path.len() > 1)));
        ends.for_each(|(&from, &to)| self.add_stretch(from, to, true));
    }

    /// An outline and its holes. It takes no cell that it only borders on.
    pub fn add_polygon(&mut self, rings: &[Vec<Point>], budget: &Budget) -> Result<()> {
        let mut crossings = Vec::new();
        for ring in rings {
            for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
                self.add_stretch(from, to, false);
                let rows = centres(from[1].min(to[1]), from[1].max(to[1]), self.rows);
                if crossings.capacity() < crossings.len() + rows.len() {
                    budget.admit(32 * (crossings.len() + rows.len()) as u64)?;
                }
                crossings.extend(rows.map(|row| (row, x_at(from, to, row as f64 + 0.5))));
            }
        }
        // Each ring crosses the middle of a row an even number of times.
        crossings.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        for &[(row, enters), (_, leaves)] in crossings.as_chunks().0 {
            self.fill(row, centres(enters, leaves, self.cols));
        }
        Ok(())
    }

    fn add_stretch(&mut self, from: Point, to: Point, takes_sides: bool) {
        let (top, bottom) = (from[1].min(to[1]), from[1].max(to[1]));
        let [is_upright, is_level] = [0, 1].map(|axis| (from[axis] - to[axis]).abs() <= ALONG);
        let slack = if is_upright || is_level { ALONG } else { ROUNDING };
        let entered = |low: f64, high: f64, len: usize, is_along: bool| {
            let first = (low + slack).floor();
            let least = if takes_sides && is_along { first + 1.0 } else { first };
            first as usize..len.min((high - slack).ceil().max(least) as usize)
        };
        for row in entered(top, bottom, self.rows, is_level) {
            let [a, b] = match is_level {
                true => [from[0], to[0]],
                false => [row, row + 1].map(|y| x_at(from, to, (y as f64).clamp(top, bottom))),
            };
            self.fill(row, entered(a.min(b), a.max(b), self.cols, is_upright));
        }
    }

    fn fill(&mut self, row: usize, cols: Range<usize>) {
        if !cols.is_empty() {
            self.cells[row * self.cols..][cols].fill(true);
        }
    }
}

fn x_at(from: Point, to: Point, y: f64) -> f64 {
    from[0] + (to[0] - from[0]) * (y - from[1]) / (to[1] - from[1])
}

/// The cells along one axis whose centres are within a span.
fn centres(low: f64, high: f64, len: usize) -> Range<usize> {
    (low - 0.5).ceil() as usize..len.min((high - 0.5).ceil() as usize)
}
