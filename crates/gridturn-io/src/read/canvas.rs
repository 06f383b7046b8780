//! Collects a map's values, row by row, into a grid.

use std::sync::Arc;

use gridturn::{Cell, Grid, Heading, Site};

use super::mask::Mask;
use super::meaning::{Meanings, Terrain};
use super::value::Value;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::{Classes, Map};

/// What a file holds that its grid does not.
#[derive(Default)]
pub(super) struct Found {
    /// The cells that the legend calls `end`. The other of the two may be in another layer's file.
    pub ends: Vec<Site>,
    /// Each cell's number, with infinity for a wall, where the options want no more than those.
    pub numbers: Vec<f64>,
}

/// A grid in the making: a byte for each cell, and a weight for each only once one has come.
///
/// It grows as values arrive, so that a header which lies about the size allocates nothing.
pub(super) struct Canvas<'a> {
    meanings: Meanings,
    /// The meanings of the numbers below 256, then of the first 256 symbols: nearly every cell.
    common: Vec<Option<Terrain>>,
    budget: &'a Budget,
    hidden: Mask,
    kinds: Vec<Kind>,
    weights: Vec<f64>,
    flows: Vec<Heading>,
    no_turn: bool,
    starts: Vec<Cell>,
    goals: Vec<Cell>,
    ends: Vec<Cell>,
    classes: Option<Classifier>,
    expected: usize,
    /// The rows so far, of all layers.
    rows: usize,
    cols: usize,
    /// The layers that have been ended, and the rows in each.
    layers: usize,
    layer_rows: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Open,
    Wall,
    NoTurn,
    OneWay(Heading),
}

/// Gives each cell the byte of its [`Classes`]: its place in the palette, or else in the legend.
struct Classifier {
    /// By the places of `Canvas::common`.
    common: Vec<u8>,
    of_cell: Vec<u8>,
    colours: Vec<[u8; 3]>,
}

/// The class of a cell that the legend does not cover.
const UNLISTED: u8 = u8::MAX;

fn key_class(meanings: &Meanings, value: Value) -> u8 {
    meanings.key(value).map_or(UNLISTED, |key| key as u8)
}

impl<'a> Canvas<'a> {
    pub fn new(meanings: Meanings, budget: &'a Budget) -> Canvas<'a> {
        let numbers = (0..=u8::MAX).map(|byte| Value::Number(byte.into()));
        let symbols = (0..=u8::MAX).map(|byte| Value::Symbol(byte.into()));
        let common = numbers.chain(symbols);
        let has_keys = (1..=UNLISTED.into()).contains(&meanings.keys().len());
        Canvas {
            classes: has_keys.then(|| Classifier {
                common: common.clone().map(|value| key_class(&meanings, value)).collect(),
                of_cell: Vec::new(),
                colours: Vec::new(),
            }),
            common: common.map(|value| meanings.find(value)).collect(),
            meanings,
            budget,
            hidden: Mask::default(),
            kinds: Vec::new(),
            weights: Vec::new(),
            flows: Vec::new(),
            no_turn: false,
            starts: Vec::new(),
            goals: Vec::new(),
            ends: Vec::new(),
            expected: 0,
            rows: 0,
            cols: 0,
            layers: 0,
            layer_rows: 0,
        }
    }

    /// Keeps the colours of a file whose values are all bytes.
    pub fn with_palette(mut self, colours: Vec<[u8; 3]>) -> Canvas<'a> {
        if !colours.is_empty() {
            let common = (0..=u8::MAX).collect();
            self.classes = Some(Classifier { common, of_cell: Vec::new(), colours });
        }
        self
    }

    /// Makes walls of the cells that a mask hides.
    pub fn with_mask(self, hidden: Mask) -> Canvas<'a> {
        Canvas { hidden, ..self }
    }

    /// Takes the size that a file claims, to refuse at once what could never fit.
    pub fn expecting(self, rows: usize, cols: usize) -> Result<Canvas<'a>> {
        self.expecting_layers(1, rows, cols)
    }

    pub fn expecting_layers(
        mut self,
        layers: usize,
        rows: usize,
        cols: usize,
    ) -> Result<Canvas<'a>> {
        self.expected = layers.saturating_mul(rows).saturating_mul(cols);
        if self.expected == 0 || self.expected >= u32::MAX as usize {
            // The library refuses such a size before it allocates, and words its own limits.
            Grid::layered(layers, rows, cols)?;
        }
        let (cells, planes) = (self.expected as u64, 1 + u64::from(self.classes.is_some()));
        self.budget.admit(planes * cells + cells / 4)?;
        Ok(self)
    }

    #[inline]
    pub fn push(&mut self, value: Value) -> Result<()> {
        let place = match value {
            Value::Number(number) if number == f64::from(number as u8) => usize::from(number as u8),
            Value::Number(_) => usize::MAX,
            Value::Symbol(symbol) => 256 + symbol as usize,
        };
        let terrain = match self.common.get(place).copied().flatten() {
            _ if self.hidden.hides(self.kinds.len()) => Terrain::Wall,
            Some(terrain) => terrain,
            None => self.meanings.of(value).map_err(|cause| self.here(cause))?,
        };
        if self.kinds.len() == self.kinds.capacity() {
            self.grow()?;
        }
        if let Some(classes) = &mut self.classes {
            let class = classes.common.get(place).copied();
            classes.of_cell.push(class.unwrap_or_else(|| key_class(&self.meanings, value)));
        }
        let kind = match terrain {
            Terrain::Open => Kind::Open,
            Terrain::Wall => Kind::Wall,
            Terrain::Weight(weight) => {
                self.weigh_up_to_here()?;
                self.weights.push(weight);
                Kind::Open
            }
            _ => self.note_special(terrain)?,
        };
        self.kinds.push(kind);
        Ok(())
    }

    /// Refuses a value that will have no meaning when its turn comes.
    pub fn check(&self, value: Value) -> Result<()> {
        self.meanings.of(value).map(drop)
    }

    /// Pushes a whole row of numbers.
    pub fn row(&mut self, numbers: impl IntoIterator<Item = f64>) -> Result<()> {
        numbers.into_iter().try_for_each(|number| self.push(Value::Number(number)))?;
        self.end_row()
    }

    /// Pushes the next numbers of a row, and ends it if it then has `cols`.
    #[inline]
    pub fn part_of_row(&mut self, mut numbers: &[f64], cols: usize) -> Result<()> {
        while let Some(&number) = numbers.split_off_first() {
            let had = self.weights.len();
            self.push(Value::Number(number))?;
            if self.weights.len() > had && self.hidden.is_empty() && self.classes.is_none() {
                // The weights that follow a weight go in at once, as far as there is room.
                let room = numbers.len().min(self.kinds.capacity() - self.kinds.len());
                let run;
                (run, numbers) = numbers.split_at(self.meanings.leading_weights(&numbers[..room]));
                // `abs` takes the sign off -0.
                self.weights.extend(run.iter().map(|weight| weight.abs()));
                self.kinds.resize(self.weights.len(), Kind::Open);
            }
        }
        if self.cell().col == cols { self.end_row() } else { Ok(()) }
    }

    /// The first row sets the width.
    pub fn end_row(&mut self) -> Result<()> {
        let len = self.cell().col;
        if self.rows > 0 && len != self.cols {
            return Err(Error::input(format!(
                "the rows differ in length: row {} has {len}, and those above it have {} cells",
                self.rows - self.layers * self.layer_rows,
                self.cols
            )));
        }
        (self.rows, self.cols) = (self.rows + 1, len);
        Ok(())
    }

    /// The first layer sets the height. A flat map need not call this.
    pub fn end_layer(&mut self) -> Result<()> {
        let rows = self.rows - self.layers * self.layer_rows;
        if rows == 0 || self.layers > 0 && rows != self.layer_rows {
            return Err(Error::input(match rows {
                0 => format!("layer {} has no rows", self.layers),
                _ => format!(
                    "the layers differ in size: layer {} has {rows}, and those before it have {} rows",
                    self.layers, self.layer_rows
                ),
            }));
        }
        (self.layers, self.layer_rows) = (self.layers + 1, rows);
        Ok(())
    }

    pub fn budget(&self) -> &'a Budget {
        self.budget
    }

    /// The cell that the next value fills, as if the layers lay one below another.
    pub fn cell(&self) -> Cell {
        Cell::new(self.rows, self.kinds.len() - self.rows * self.cols)
    }

    /// Says which cell an error is about.
    #[cold]
    pub fn here(&self, cause: Error) -> Error {
        let Cell { row, col } = self.cell();
        let site = Site::new(self.layers, row - self.layers * self.layer_rows, col);
        cause.after(format_args!("cell {site}: "))
    }

    pub fn is_all_walls(&self) -> bool {
        self.kinds.iter().all(|kind| *kind == Kind::Wall)
    }

    pub fn finish(mut self, found: &mut Found) -> Result<Map> {
        if self.layers == 0 {
            (self.layers, self.layer_rows) = (1, self.rows);
        }
        found.ends = self.sites(&self.ends).collect();
        if self.meanings.numbers_only() {
            self.weigh_up_to_here()?;
            found.numbers = std::mem::take(&mut self.weights);
            let cells = found.numbers.iter_mut().zip(&self.kinds);
            cells.filter(|(_, kind)| **kind == Kind::Wall).for_each(|(it, _)| *it = f64::INFINITY);
        }
        let classes = self.classes.take().map(|classes| self.named(classes));
        Ok(Map::new(self.into_grid()?, None).with_classes(classes))
    }

    fn sites(&self, cells: &[Cell]) -> impl Iterator<Item = Site> {
        cells
            .iter()
            .map(|cell| Site::new(cell.row / self.layer_rows, cell.row % self.layer_rows, cell.col))
    }

    fn named(&self, Classifier { of_cell, colours, .. }: Classifier) -> Classes {
        let names = self.meanings.keys();
        let of_colour =
            |byte: u8| Some(names[self.meanings.key(Value::Number(byte.into()))?].clone());
        let keys = match colours.is_empty() {
            true => names.iter().cloned().map(Some).collect(),
            false => (0..=u8::MAX).map(of_colour).collect(),
        };
        Classes { shape: (self.layer_rows, self.cols), of_cell: Arc::new(of_cell), colours, keys }
    }

    fn into_grid(mut self) -> Result<Grid> {
        // The grid keeps a bit a cell for each kind of cell, and needs one more while it adds one.
        let planes = 2 + self.flows.len() + usize::from(self.no_turn);
        // It lays out layers in whole tiles of eight rows, with a gap between them.
        let rows = self.layers.saturating_sub(1) * (self.layer_rows + 2).next_multiple_of(8)
            + self.layer_rows;
        let copied = if self.layers > 1 && !self.weights.is_empty() { 8 * self.cols } else { 0 };
        self.budget.rest().claim((rows * (planes * (self.cols / 8 + 24) + copied)) as u64)?;
        let mut grid = Grid::layered(self.layers, self.layer_rows, self.cols)?
            .with_marked_sites(self.sites(&self.starts), self.sites(&self.goals))?;
        if !self.weights.is_empty() {
            self.weigh_up_to_here()?;
            grid = grid.with_weights(std::mem::take(&mut self.weights))?;
        }
        let mut mask = Vec::new();
        if self.no_turn {
            grid = grid.with_no_turn(self.mask(Kind::NoTurn, &mut mask)?)?;
        }
        for &flow in &self.flows {
            grid = grid.with_one_way(flow, self.mask(Kind::OneWay(flow), &mut mask)?)?;
        }
        // Both are a byte wide, so `collect` reuses the allocation.
        let walls: Vec<bool> = self.kinds.into_iter().map(|kind| kind == Kind::Wall).collect();
        Ok(grid.with_blocked(&walls)?)
    }

    fn mask<'m>(&self, wanted: Kind, mask: &'m mut Vec<bool>) -> Result<&'m [bool]> {
        mask.clear();
        self.budget.reserve(mask, self.kinds.len())?;
        mask.extend(self.kinds.iter().map(|kind| *kind == wanted));
        Ok(mask)
    }

    #[cold]
    fn grow(&mut self) -> Result<()> {
        let len = self.kinds.len();
        let room = match len < self.expected {
            true => (2 * len + 64).min(self.expected),
            false => len + len / 4 + 64,
        };
        if let Some(classes) = &mut self.classes {
            self.budget.reserve(&mut classes.of_cell, room)?;
        }
        self.budget.reserve(&mut self.kinds, room)
    }

    /// Gives weight 1 to the cells that have none yet, and makes as much room as the kinds have.
    #[inline]
    fn weigh_up_to_here(&mut self) -> Result<()> {
        if self.weights.capacity() < self.kinds.capacity() {
            let to_come = self.expected.saturating_sub(self.weights.capacity()) as u64;
            self.budget.admit(to_come * size_of::<f64>() as u64)?;
            self.budget.reserve(&mut self.weights, self.kinds.capacity())?;
        }
        if self.weights.len() < self.kinds.len() {
            self.weights.resize(self.kinds.len(), 1.0);
        }
        Ok(())
    }

    fn note_special(&mut self, terrain: Terrain) -> Result<Kind> {
        let cell = self.cell();
        match terrain {
            Terrain::NoTurn => {
                self.no_turn = true;
                return Ok(Kind::NoTurn);
            }
            Terrain::OneWay(flow) => {
                if !self.flows.contains(&flow) {
                    self.flows.push(flow);
                }
                return Ok(Kind::OneWay(flow));
            }
            Terrain::End => self.budget.push(&mut self.ends, cell)?,
            Terrain::Start => self.budget.push(&mut self.starts, cell)?,
            _ => self.budget.push(&mut self.goals, cell)?,
        }
        // The grid will make its own copy of the markers.
        self.budget.take(size_of::<Site>() as u64, || true)?;
        Ok(Kind::Open)
    }
}
