//! Fields and corridors alike as bands of numbers, read a row at a time.

use gridturn::{Grid, Heading, Site};

use super::{Answer, Body, Values};

/// An answer's numbers over the whole map. An answer that has none is infinity on every layer.
pub(crate) struct Raster<'a> {
    pub layers: usize,
    pub rows: usize,
    pub cols: usize,
    body: &'a Body<'a>,
}

/// One number for each cell of a layer.
#[derive(Clone, Copy, Default)]
pub(crate) struct Band {
    pub end: Option<usize>,
    /// `None` on a flat map.
    pub layer: Option<usize>,
    /// The heading, and its place among the field's headings.
    pub heading: Option<(usize, Heading)>,
    pub quantity: Quantity,
}

/// What the numbers of a band are.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Quantity {
    #[default]
    Cost,
    Nearest,
    NextLayer,
    NextRow,
    NextCol,
}

impl Quantity {
    pub fn name(self) -> &'static str {
        ["cost", "nearest", "next_layer", "next_row", "next_col"][self as usize]
    }
}

impl<'a> Raster<'a> {
    /// The answer must fit the grid.
    pub fn new(grid: &Grid, answer: &'a Answer) -> Raster<'a> {
        Raster { layers: grid.layers(), rows: grid.rows(), cols: grid.cols(), body: &answer.body }
    }

    /// What a cell has at each heading.
    pub fn quantities(&self) -> &'static [Quantity] {
        use Quantity::*;
        let Body::Field(field) = self.body else { return &[Cost] };
        match field.values {
            Values::Costs(_) => &[Cost],
            Values::Nearest(_) => &[Nearest],
            Values::Next(_) if self.layers > 1 => &[NextLayer, NextRow, NextCol],
            Values::Next(_) => &[NextRow, NextCol],
        }
    }

    /// Whether the numbers are costs, and not whole numbers that name a cell or an end.
    pub fn has_costs(&self) -> bool {
        self.quantities() == [Quantity::Cost]
    }

    /// By end, within that by layer, then by heading and then by quantity.
    pub fn bands(&self) -> Vec<Band> {
        let (ends, headings) = match self.body {
            Body::Field(field) => (field.ends, &field.headings[..]),
            _ => (None, &[][..]),
        };
        let axis = |len: Option<usize>| (0..len.unwrap_or(1)).map(move |at| len.map(|_| at));
        let mut bands = Vec::new();
        for end in axis(ends) {
            for layer in axis(Some(self.layers).filter(|&layers| layers > 1)) {
                for place in 0..headings.len().max(1) {
                    let heading = headings.get(place).map(|&name| (place, name));
                    let band = |&quantity| Band { end, layer, heading, quantity };
                    bands.extend(self.quantities().iter().map(band));
                }
            }
        }
        bands
    }

    /// Infinity stands for no route, and for a cell outside a corridor.
    pub fn row(&self, band: Band, row: usize) -> Vec<f64> {
        let first = Site::new(band.layer.unwrap_or(0), row, 0);
        if let Body::Field(field) = self.body {
            let heading = band.heading.map_or(0, |(place, _)| place);
            let (start, depth) =
                (field.index(band.end.unwrap_or(0), first, heading), field.headings.len().max(1));
            let places = (0..self.cols).map(|col| start + col * depth);
            let whole = |number: u32| match band.quantity {
                Quantity::NextLayer => field.site(number).map(|site| site.layer),
                Quantity::NextRow => field.site(number).map(|site| site.row),
                Quantity::NextCol => field.site(number).map(|site| site.col),
                _ => (number != u32::MAX).then_some(number as usize),
            };
            return match field.values {
                Values::Costs(costs) => places.map(|at| costs[at]).collect(),
                Values::Next(numbers) | Values::Nearest(numbers) => places
                    .map(|at| whole(numbers[at]).map_or(f64::INFINITY, |it| it as f64))
                    .collect(),
            };
        }
        let mut costs = vec![f64::INFINITY; self.cols];
        if let Body::Corridor(corridor) = self.body {
            let [start, end] =
                [row, row + 1].map(|row| corridor.sites.first_from(Site { row, ..first }));
            for at in start..end {
                costs[corridor.sites.cells[at].col] = corridor.costs[at];
            }
        }
        costs
    }
}
