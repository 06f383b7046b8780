//! The coordinates that GIS formats are written in.

use gridturn::Cell;

use crate::{Georef, Map};

/// A map's place in the world, or a stand-in for it, so that all files of one map line up.
pub(super) struct World<'a> {
    pub georef: Option<&'a Georef>,
    /// As [`Georef::transform`].
    pub transform: [f64; 6],
}

impl World<'_> {
    /// A map with no place of its own stands upright, with its bottom-left corner at 0,0.
    pub fn of(map: &Map) -> World<'_> {
        let (size, rows) = (map.grid().cell_size(), map.grid().rows() as f64);
        let upright = [0.0, size, 0.0, rows * size, 0.0, -size];
        World { georef: map.georef(), transform: map.georef().map_or(upright, Georef::transform) }
    }

    /// The X and Y of a cell's centre.
    pub fn centre(&self, cell: Cell) -> [f64; 2] {
        let (x, y) = self.offset(cell.row as f64 + 0.5, cell.col as f64 + 0.5);
        [self.transform[0] + x, self.transform[3] + y].map(|value| self.tidy(value))
    }

    /// The length of a line through the centres of these cells.
    pub fn length(&self, cells: &[Cell]) -> f64 {
        let step = |pair: &[Cell]| {
            let rows = pair[1].row as f64 - pair[0].row as f64;
            let (x, y) = self.offset(rows, pair[1].col as f64 - pair[0].col as f64);
            x.hypot(y)
        };
        self.tidy(cells.windows(2).map(step).sum())
    }

    /// Whether rows run west to east and follow each other north to south.
    pub fn is_north_up(&self) -> bool {
        let t = self.transform;
        t[2] == 0.0 && t[4] == 0.0 && t[1] > 0.0 && t[5] < 0.0
    }

    /// Rounds to about a billionth of a cell, which turns 1.2000000000000002 back into 1.2.
    pub fn tidy(&self, value: f64) -> f64 {
        let (x, y) = self.offset(0.0, 1.0);
        let scale = 10_f64.powi((9.0 - x.hypot(y).log10()).clamp(0.0, 22.0) as i32);
        match (value * scale).abs() < 1e15 {
            true => (value * scale).round() / scale,
            false => value,
        }
    }

    fn offset(&self, rows: f64, cols: f64) -> (f64, f64) {
        let t = self.transform;
        (cols * t[1] + rows * t[2], cols * t[4] + rows * t[5])
    }
}
