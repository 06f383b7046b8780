//! The cells within a distance of a route.

use std::ops::Range;

use crate::map::{Cell, Shape, Site};
use crate::support::{Meter, Result};

/// On the ground, given the distance from one layer, row and column to the next.
pub(super) fn distance([from, to]: [Site; 2], sides: [f64; 3]) -> f64 {
    let apart = [(from.layer, to.layer), (from.row, to.row), (from.col, to.col)];
    let squares =
        apart.iter().zip(sides).map(|(&(a, b), side)| (a.abs_diff(b) as f64 * side).powi(2));
    squares.sum::<f64>().sqrt()
}

/// The cells of a map within a radius of some centre.
pub(super) struct Ball {
    pub shape: Shape,
    pub sides: [f64; 3],
    pub radius: f64,
}

impl Ball {
    /// Gives `visit` each cell that it covers at any of some centres. That is quick where each is close to the last.
    pub fn sweep(
        &self,
        centres: impl Iterator<Item = Site>,
        meter: &mut Meter<'_>,
        mut visit: impl FnMut(Cell) -> Result<()>,
    ) -> Result<()> {
        let mut before = None;
        for centre in centres {
            for (layer, row) in self.lines(centre) {
                let cols = self.cols(centre, layer, row);
                let done = before.map_or(0..0, |before| self.cols(before, layer, row));
                let (left, right) =
                    (cols.start..cols.end.min(done.start), cols.start.max(done.end)..cols.end);
                meter.spend(1 + left.len() + right.len())?;
                left.chain(right)
                    .try_for_each(|col| visit(self.shape.cell(Site { layer, row, col })))?;
            }
            before = Some(centre);
        }
        Ok(())
    }

    /// The layers and rows that it may reach.
    fn lines(&self, centre: Site) -> impl Iterator<Item = (usize, usize)> {
        let rows = around(centre.row, self.radius / self.sides[1], self.shape.rows);
        around(centre.layer, self.radius / self.sides[0], self.shape.layers)
            .flat_map(move |layer| rows.clone().map(move |row| (layer, row)))
    }

    fn cols(&self, centre: Site, layer: usize, row: usize) -> Range<usize> {
        let off = distance([centre, Site { layer, row, ..centre }], self.sides);
        let half = ((self.radius - off) * (self.radius + off)).sqrt() / self.sides[2];
        if off <= self.radius { around(centre.col, half, self.shape.cols) } else { 0..0 }
    }
}

fn around(centre: usize, reach: f64, len: usize) -> Range<usize> {
    let reach = (reach as usize).min(len);
    centre.saturating_sub(reach)..(centre + reach + 1).min(len)
}
