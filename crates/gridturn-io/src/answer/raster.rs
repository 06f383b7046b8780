//! Fields and corridors alike as bands of costs, read a row at a time.

use gridturn::{Grid, Heading};

use super::{Answer, Body};

/// An answer's costs over the whole map. An answer that has none is one band of infinity.
pub(crate) struct Raster<'a> {
    pub rows: usize,
    pub cols: usize,
    body: &'a Body<'a>,
}

/// One cost for each cell.
#[derive(Clone, Copy, Default)]
pub(crate) struct Band {
    pub end: Option<usize>,
    /// The heading, and its place among the field's headings.
    pub heading: Option<(usize, Heading)>,
}

impl<'a> Raster<'a> {
    /// The answer must fit the grid.
    pub fn new(grid: &Grid, answer: &'a Answer) -> Raster<'a> {
        Raster { rows: grid.rows(), cols: grid.cols(), body: &answer.body }
    }

    /// End by end, and within each end heading by heading.
    pub fn bands(&self) -> Vec<Band> {
        let Body::Field(field) = self.body else { return vec![Band::default()] };
        let band = |place: usize| {
            let depth = field.headings.len().max(1);
            let heading = field.headings.get(place % depth).map(|&name| (place % depth, name));
            Band { end: field.ends.map(|_| place / depth), heading }
        };
        (0..field.costs.len() / (self.rows * self.cols)).map(band).collect()
    }

    /// Infinity stands for no route, and for a cell outside a corridor.
    pub fn row(&self, band: Band, row: usize) -> Vec<f64> {
        if let Body::Field(field) = self.body {
            let heading = band.heading.map_or(0, |(place, _)| place);
            return field.row(band.end.unwrap_or(0), row, heading).collect();
        }
        let mut costs = vec![f64::INFINITY; self.cols];
        if let Body::Corridor(corridor) = self.body {
            let first = corridor.cells.partition_point(|cell| cell.row < row);
            let rest = corridor.cells[first..].iter().zip(&corridor.costs[first..]);
            for (cell, &cost) in rest.take_while(|(cell, _)| cell.row == row) {
                costs[cell.col] = cost;
            }
        }
        costs
    }
}
