//! Collects a map's values, row by row, into a grid.

use gridturn::{Cell, Grid, Heading};

use super::meaning::{Meanings, Terrain};
use super::value::Value;
use crate::budget::Budget;
use crate::error::{Error, Result};

/// A grid in the making: a byte for each cell, and a weight for each only once one has come.
///
/// It grows as values arrive, so that a header which lies about the size allocates nothing.
pub(super) struct Canvas<'a> {
    meanings: Meanings,
    /// The meanings of the numbers below 256, then of the first 256 symbols: nearly every cell.
    common: Vec<Option<Terrain>>,
    budget: &'a Budget,
    layers: Vec<Layer>,
    weights: Vec<f64>,
    flows: Vec<Heading>,
    no_turn: bool,
    starts: Vec<Cell>,
    goals: Vec<Cell>,
    expected: usize,
    rows: usize,
    cols: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Layer {
    Open,
    Wall,
    NoTurn,
    OneWay(Heading),
}

impl<'a> Canvas<'a> {
    pub fn new(meanings: Meanings, budget: &'a Budget) -> Canvas<'a> {
        let numbers = (0..=u8::MAX).map(|byte| Value::Number(byte.into()));
        let symbols = (0..=u8::MAX).map(|byte| Value::Symbol(byte.into()));
        Canvas {
            common: numbers.chain(symbols).map(|value| meanings.find(value)).collect(),
            meanings,
            budget,
            layers: Vec::new(),
            weights: Vec::new(),
            flows: Vec::new(),
            no_turn: false,
            starts: Vec::new(),
            goals: Vec::new(),
            expected: 0,
            rows: 0,
            cols: 0,
        }
    }

    /// Takes the size that a file claims, to refuse at once what could never fit.
    pub fn expecting(mut self, rows: usize, cols: usize) -> Result<Canvas<'a>> {
        self.expected = rows.saturating_mul(cols);
        if self.expected == 0 || self.expected >= u32::MAX as usize {
            // The library refuses such a size before it allocates, and words its own limits.
            Grid::new(rows, cols)?;
        }
        self.budget.admit(self.expected as u64 + self.expected as u64 / 4)?;
        Ok(self)
    }

    #[inline]
    pub fn push(&mut self, value: Value) -> Result<()> {
        let common = match value {
            Value::Number(number) if number == f64::from(number as u8) => {
                self.common[usize::from(number as u8)]
            }
            Value::Number(_) => None,
            Value::Symbol(symbol) => self.common.get(256 + symbol as usize).copied().flatten(),
        };
        let terrain = match common {
            Some(terrain) => terrain,
            None => self.meanings.of(value).map_err(|cause| self.here(cause))?,
        };
        if self.layers.len() == self.layers.capacity() {
            let room = self.next_room();
            self.budget.reserve(&mut self.layers, room)?;
        }
        let layer = match terrain {
            Terrain::Open => Layer::Open,
            Terrain::Wall => Layer::Wall,
            Terrain::Weight(weight) => {
                self.weigh_up_to_here()?;
                self.weights.push(weight);
                Layer::Open
            }
            _ => self.note_special(terrain)?,
        };
        self.layers.push(layer);
        Ok(())
    }

    /// Pushes a whole row of numbers.
    pub fn row(&mut self, numbers: impl IntoIterator<Item = f64>) -> Result<()> {
        numbers.into_iter().try_for_each(|number| self.push(Value::Number(number)))?;
        self.end_row()
    }

    /// The first row sets the width.
    pub fn end_row(&mut self) -> Result<()> {
        let len = self.cell().col;
        if self.rows > 0 && len != self.cols {
            return Err(Error::input(format!(
                "the rows differ in length: row {} has {len}, and those above it have {} cells",
                self.rows, self.cols
            )));
        }
        (self.rows, self.cols) = (self.rows + 1, len);
        Ok(())
    }

    /// The cell that the next value fills.
    pub fn cell(&self) -> Cell {
        Cell::new(self.rows, self.layers.len() - self.rows * self.cols)
    }

    /// Says which cell an error is about.
    #[cold]
    pub fn here(&self, cause: Error) -> Error {
        Error::input(format!("cell {}: {cause}", self.cell()))
    }

    pub fn is_all_walls(&self) -> bool {
        self.layers.iter().all(|layer| *layer == Layer::Wall)
    }

    pub fn finish(mut self) -> Result<Grid> {
        // The grid keeps a bit a cell for each layer, and needs one more while it adds one.
        let planes = 2 + self.flows.len() + usize::from(self.no_turn);
        self.budget.admit((planes * self.rows * (self.cols / 8 + 24)) as u64)?;
        let mut grid = Grid::new(self.rows, self.cols)?.with_markers(&self.starts, &self.goals)?;
        if !self.weights.is_empty() {
            self.weigh_up_to_here()?;
            grid = grid.with_weights(std::mem::take(&mut self.weights))?;
        }
        let mut mask = Vec::new();
        if self.no_turn {
            grid = grid.with_no_turn(self.mask(Layer::NoTurn, &mut mask)?)?;
        }
        for &flow in &self.flows {
            grid = grid.with_one_way(flow, self.mask(Layer::OneWay(flow), &mut mask)?)?;
        }
        // Both are a byte wide, so `collect` reuses the allocation.
        let walls: Vec<bool> = self.layers.into_iter().map(|layer| layer == Layer::Wall).collect();
        Ok(grid.with_blocked(&walls)?)
    }

    fn mask<'m>(&self, wanted: Layer, mask: &'m mut Vec<bool>) -> Result<&'m [bool]> {
        mask.clear();
        self.budget.reserve(mask, self.layers.len())?;
        mask.extend(self.layers.iter().map(|layer| *layer == wanted));
        Ok(mask)
    }

    #[cold]
    fn next_room(&self) -> usize {
        let len = self.layers.len();
        match len < self.expected {
            true => (2 * len + 64).min(self.expected),
            false => len + len / 4 + 64,
        }
    }

    /// Gives weight 1 to the cells that have none yet, and makes as much room as the layers have.
    #[inline]
    fn weigh_up_to_here(&mut self) -> Result<()> {
        if self.weights.capacity() < self.layers.capacity() {
            let to_come = self.expected.saturating_sub(self.weights.capacity()) as u64;
            self.budget.admit(to_come * size_of::<f64>() as u64)?;
            self.budget.reserve(&mut self.weights, self.layers.capacity())?;
        }
        if self.weights.len() < self.layers.len() {
            self.weights.resize(self.layers.len(), 1.0);
        }
        Ok(())
    }

    fn note_special(&mut self, terrain: Terrain) -> Result<Layer> {
        let cell = self.cell();
        match terrain {
            Terrain::NoTurn => {
                self.no_turn = true;
                return Ok(Layer::NoTurn);
            }
            Terrain::OneWay(flow) => {
                if !self.flows.contains(&flow) {
                    self.flows.push(flow);
                }
                return Ok(Layer::OneWay(flow));
            }
            Terrain::Start => self.budget.push(&mut self.starts, cell)?,
            _ => self.budget.push(&mut self.goals, cell)?,
        }
        // The grid will make its own copy of the markers.
        self.budget.take(size_of::<Cell>() as u64, || true)?;
        Ok(Layer::Open)
    }
}
