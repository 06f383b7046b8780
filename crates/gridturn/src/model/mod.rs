//! A grid and its rules taken together: which steps exist, what they cost, and what may follow what.

mod clearance;
mod pricing;
mod table;
mod weights;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use pricing::{Pricing, Ticks, too_large};
pub(crate) use table::{Link, Move, Table, Turn};
pub(crate) use weights::WHOLE;
use weights::WeightRange;

use crate::bits::{Bits, Mask};
use crate::error::Result;
use crate::heading::Stride;
use crate::rules::{Charge, Corners};
use crate::{Cell, Grid, Heading, Rules};

/// A change of row and of column.
pub(crate) type Offset = (isize, isize);

#[derive(Clone)]
pub(crate) struct Model {
    pub grid: Grid,
    pub rules: Rules,
    pub pricing: Pricing,
    /// The open cells that the clearance leaves; `None` where it closes none.
    cleared: Option<Bits>,
    /// The range of the weights that the model began with, and of those that it has now.
    first_weights: WeightRange,
    weights: WeightRange,
    /// The edited cells whose weights lie outside the first range.
    outliers: BTreeMap<Cell, f64>,
}

impl Model {
    pub fn new(grid: Grid, rules: Rules) -> Result<Model> {
        rules.validate()?;
        let weights = WeightRange::of(&grid);
        let pricing = Pricing::new(&rules, &weights);
        let mut model = Model {
            grid,
            rules,
            pricing,
            cleared: None,
            first_weights: weights,
            weights,
            outliers: BTreeMap::new(),
        };
        if model.clearance() >= 1.0 {
            let (rows, cols) = (model.grid.rows(), model.grid.cols());
            let mut cleared = Bits::empty(rows, cols)?;
            clearance::scan(&model.grid, model.clearance(), 0..rows, 0..cols, |cell, open| {
                cleared.set(cell, open)
            });
            model.cleared = Some(cleared);
        }
        Ok(model)
    }

    /// The cells that a route may use.
    #[inline]
    pub fn open(&self) -> &Bits {
        self.cleared.as_ref().unwrap_or(&self.grid.open)
    }

    /// Which cells a step may leave, for many cells at once.
    ///
    /// `read` gives the bits of a layer at an offset from each of those cells, in any arrangement;
    /// the answer has the same one.
    #[inline(always)]
    pub fn legal<M: Mask>(&self, step: Step, read: impl Fn(&Bits, Offset) -> M) -> M {
        let (cells, len) = step.path();
        let (open, forward) = (self.open(), step.forward());
        let mut legal = !M::default();
        for &at in &cells[..len] {
            legal = legal & read(open, at);
            for (_, one_way) in self.grid.flows.iter().filter(|(flow, _)| flow.dot(forward) < 0) {
                legal = legal & !read(one_way, at);
            }
        }
        legal & self.corners_allow(step.heading, |at| read(open, at))
    }

    /// The part of [`Model::legal`] that concerns the cells beside a diagonal; `open` reads the open cells.
    #[inline(always)]
    pub fn corners_allow<M: Mask>(&self, heading: Heading, open: impl Fn(Offset) -> M) -> M {
        let (rows, cols) = heading.offset();
        match (heading.stride(), self.rules.corners) {
            (Stride::Diagonal, Corners::Avoid) => open((rows, 0)) & open((0, cols)),
            (Stride::Diagonal, Corners::Touch) => open((rows, 0)) | open((0, cols)),
            _ => !M::default(),
        }
    }

    #[inline]
    pub fn allows(&self, from: Cell, step: Step) -> bool {
        self.legal(step, |bits, at| bits.contains(from.shifted(at)))
    }

    /// The cells that pay for a step, as offsets from the cell that it leaves.
    #[inline]
    pub fn charged(&self, step: Step) -> impl Iterator<Item = Offset> + use<> {
        let (cells, len) = step.path();
        let free = usize::from(self.rules.charge == Charge::Enter);
        let (skip, take) = if step.backward { (0, len - free) } else { (free, len - free) };
        cells.into_iter().skip(skip).take(take)
    }

    #[inline]
    pub fn step_ticks(&self, pricing: &Pricing, from: Cell, step: Step) -> Ticks {
        let stride = step.heading.stride();
        if !self.grid.has_weights() {
            return pricing.least_step(stride);
        }
        let weights = self.charged(step).filter_map(|at| self.grid.weight(from.shifted(at)));
        weights.map(|weight| pricing.cell(stride, weight)).fold(0, Ticks::saturating_add)
    }

    /// The cost of a step with one heading out of each of `cells`.
    pub fn run_ticks(&self, cells: &[Cell], heading: Heading) -> Ticks {
        let step = |&cell: &Cell| self.step_ticks(&self.pricing, cell, heading.into());
        match self.grid.has_weights() {
            true => cells.iter().map(step).fold(0, Ticks::saturating_add),
            false => cells.first().map_or(0, step).saturating_mul(cells.len() as Ticks),
        }
    }

    /// Makes a cell a wall or open, and calls `changed` for each cell that this opens or closes to routes.
    pub fn set_open(&mut self, cell: Cell, open: bool, mut changed: impl FnMut(&Model, Cell)) {
        if self.grid.is_blocked(cell) != open {
            return;
        }
        Arc::make_mut(&mut self.grid.open).set(cell, open);
        self.reweigh(cell);
        let Some(cleared) = &self.cleared else { return changed(self, cell) };
        let radius = self.clearance();
        let rows = clearance::widened(cell.row..cell.row + 1, radius, self.grid.rows());
        let cols = clearance::widened(cell.col..cell.col + 1, radius, self.grid.cols());
        let mut flipped = Vec::new();
        clearance::scan(&self.grid, radius, rows, cols, |cell, open| {
            flipped.extend((cleared.contains(cell) != open).then_some(cell));
        });
        for cell in flipped {
            self.cleared.iter_mut().for_each(|cleared| cleared.set(cell, open));
            changed(self, cell);
        }
    }

    pub fn set_weight(&mut self, cell: Cell, weight: f64) -> Result<()> {
        let at = cell.row * self.grid.cols() + cell.col;
        self.grid.weights_mut()?[at] = weight;
        self.reweigh(cell);
        Ok(())
    }

    /// Fits the prices to an edited cell. To undo an edit undoes its effect on them.
    fn reweigh(&mut self, cell: Cell) {
        let (before, weight) =
            (self.weights, self.grid.weight(cell).filter(|_| !self.grid.is_blocked(cell)));
        if let Some(old) = self.outliers.remove(&cell)
            && !self.outliers.values().any(|&other| other == old)
        {
            self.weights = self.first_weights;
            self.outliers.values().for_each(|&weight| self.weights.add(weight));
        }
        if let Some(weight) = weight {
            let mut widened = self.first_weights;
            widened.add(weight);
            self.outliers.extend((widened != self.first_weights).then_some((cell, weight)));
            self.weights.add(weight);
        }
        if self.weights != before {
            self.pricing = Pricing::new(&self.rules, &self.weights);
        }
    }

    /// The clearance in cells.
    fn clearance(&self) -> f64 {
        let cells = self.rules.clearance.max(self.rules.clearance_distance / self.grid.cell_size());
        // The bound is inclusive, yet 0.15 / 0.05 falls just short of 3.
        (cells * (1.0 + 1e-12)).min((self.grid.rows() + self.grid.cols()) as f64)
    }
}

/// A step as a search takes it. A backward search undoes the step of the opposite heading.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub heading: Heading,
    pub backward: bool,
}

impl From<Heading> for Step {
    fn from(heading: Heading) -> Step {
        Step { heading, backward: false }
    }
}

impl Step {
    /// The heading of the route itself.
    fn forward(self) -> Heading {
        if self.backward { self.heading.opposite() } else { self.heading }
    }

    /// The cells that the step leaves, passes through and enters, and how many they are.
    #[inline(always)]
    pub fn path(self) -> ([Offset; 4], usize) {
        let end @ (rows, cols) = self.heading.offset();
        match self.heading.stride() {
            Stride::Knight => {
                let near = (rows / 2, cols / 2);
                ([(0, 0), near, (rows - near.0, cols - near.1), end], 4)
            }
            _ => ([(0, 0), end, end, end], 2),
        }
    }
}
