//! The map: walls, weights, no-turn cells and one-way cells.

use std::fmt;
use std::sync::Arc;

use crate::bits::Bits;
use crate::error::{Error, Result};
use crate::{Cell, Heading, memory};

/// A rectangle of cells, each a wall or open.
///
/// Masks and weights hold one value for each cell, row by row. A clone shares the cells until
/// one of the two is edited.
///
/// ```
/// use gridturn::{Grid, Heading};
///
/// let grid = Grid::new(2, 2)?
///     .with_blocked(&[false, true, false, false])?
///     .with_one_way(Heading::E, &[false, false, true, true])?;
/// assert!(grid.is_blocked((0, 1)));
/// # Ok::<(), gridturn::Error>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Grid {
    rows: usize,
    cols: usize,
    pub(crate) open: Arc<Bits>,
    pub(crate) no_turn: Option<Arc<Bits>>,
    pub(crate) flows: Vec<(Heading, Arc<Bits>)>,
    pub(crate) weights: Option<Arc<Vec<f64>>>,
    cell_size: f64,
    starts: Vec<Cell>,
    goals: Vec<Cell>,
}

const MAX_SIDE: usize = 1 << 24;
const MAX_CELLS: u64 = 4_000_000_000;

impl Grid {
    /// A grid of open cells of weight 1.
    ///
    /// It needs at least one cell, and may have 2²⁴ to a side and four billion in all.
    pub fn new(rows: usize, cols: usize) -> Result<Grid> {
        if rows == 0 || cols == 0 {
            return Err(Error::input(format!("a map of {rows}×{cols} has no cells")));
        }
        if rows.max(cols) > MAX_SIDE || rows as u64 * cols as u64 > MAX_CELLS {
            return Err(Error::limit(format!(
                "a map of {rows}×{cols} is too large: the limits are {MAX_SIDE} cells to a side and {MAX_CELLS} in all"
            )));
        }
        Ok(Grid {
            rows,
            cols,
            open: Arc::new(Bits::full(rows, cols)?),
            no_turn: None,
            flows: Vec::new(),
            weights: None,
            cell_size: 1.0,
            starts: Vec::new(),
            goals: Vec::new(),
        })
    }

    /// Adds a wall wherever `mask` is true.
    pub fn with_blocked(mut self, mask: &[bool]) -> Result<Grid> {
        self.check_len("blocked mask", mask.len())?;
        Arc::make_mut(&mut self.open).set_all(mask, false);
        Ok(self)
    }

    /// Sets the weights. An infinite weight makes a wall.
    ///
    /// A negative weight or a NaN is an error, except on a cell that is already a wall. A wall
    /// that has no usable weight gets 1, in case it is unblocked later.
    pub fn with_weights(mut self, mut weights: Vec<f64>) -> Result<Grid> {
        self.check_len("weights", weights.len())?;
        let open = Arc::make_mut(&mut self.open);
        for (row, weights) in weights.chunks_mut(self.cols).enumerate() {
            // A test of the whole row vectorises, and most rows pass it.
            if weights.iter().fold(true, |all, &weight| all & is_weight(weight)) {
                continue;
            }
            for (col, weight) in
                weights.iter_mut().enumerate().filter(|(_, weight)| !is_weight(**weight))
            {
                let cell = Cell::new(row, col);
                if *weight != f64::INFINITY && open.contains(cell) {
                    return Err(Error::input(format!(
                        "the weight at {cell} is {weight}: a weight is 0 or more, \
                         and a value that stands for a wall must be declared as no-data"
                    )));
                }
                open.set(cell, false);
                *weight = 1.0;
            }
        }
        self.weights = Some(Arc::new(weights));
        Ok(self)
    }

    /// Forbids turning wherever `mask` is true.
    pub fn with_no_turn(mut self, mask: &[bool]) -> Result<Grid> {
        let earlier = self.no_turn.take();
        self.no_turn = self.layer("no-turn mask", mask, earlier)?;
        Ok(self)
    }

    /// Makes cells one-way wherever `mask` is true: no step may leave, enter or pass through
    /// them at more than 90° to `flow`. A cell with several flows is bound by each of them.
    pub fn with_one_way(mut self, flow: Heading, mask: &[bool]) -> Result<Grid> {
        let known = self.flows.iter().position(|(other, _)| *other == flow);
        let earlier = known.map(|at| self.flows.remove(at).1);
        let cells = self.layer("one-way mask", mask, earlier)?;
        self.flows.extend(cells.map(|cells| (flow, cells)));
        self.flows.sort_by_key(|(flow, _)| *flow);
        Ok(self)
    }

    /// Sets the side of a cell in the map's own units. Only `clearance-distance` reads it.
    pub fn with_cell_size(mut self, size: f64) -> Result<Grid> {
        if !(size > 0.0 && size.is_finite()) {
            return Err(Error::input(format!("the cell size must be above 0, not {size}")));
        }
        self.cell_size = size;
        Ok(self)
    }

    /// Marks the starts and the goals that a query uses where it names none.
    pub fn with_markers(mut self, starts: &[Cell], goals: &[Cell]) -> Result<Grid> {
        starts.iter().chain(goals).try_for_each(|&cell| self.check_cell(cell))?;
        (self.starts, self.goals) = (starts.to_vec(), goals.to_vec());
        Ok(self)
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// Whether the cell is a wall. Everything off the map is one.
    pub fn is_blocked(&self, cell: impl Into<Cell>) -> bool {
        !self.open.contains(cell.into())
    }

    /// Whether turning is forbidden in the cell.
    pub fn is_no_turn(&self, cell: impl Into<Cell>) -> bool {
        self.no_turn.as_ref().is_some_and(|cells| cells.contains(cell.into()))
    }

    /// The flows of a one-way cell, clockwise from east; none for any other cell.
    pub fn one_way(&self, cell: impl Into<Cell>) -> impl Iterator<Item = Heading> {
        let cell = cell.into();
        let here = self.flows.iter().filter(move |(_, cells)| cells.contains(cell));
        here.map(|(flow, _)| *flow)
    }

    /// Whether the grid was given weights.
    pub fn has_weights(&self) -> bool {
        self.weights.is_some()
    }

    /// The weight of a cell, or `None` off the map. A wall keeps one for when it is unblocked.
    #[inline]
    pub fn weight(&self, cell: impl Into<Cell>) -> Option<f64> {
        let cell = cell.into();
        self.contains(cell).then(|| match &self.weights {
            Some(weights) => weights[cell.row * self.cols + cell.col],
            None => 1.0,
        })
    }

    /// The side of a cell in the map's own units; 1 unless it was set.
    pub fn cell_size(&self) -> f64 {
        self.cell_size
    }

    /// The cells marked as starts.
    pub fn starts(&self) -> &[Cell] {
        &self.starts
    }

    /// The cells marked as goals.
    pub fn goals(&self) -> &[Cell] {
        &self.goals
    }

    #[inline]
    pub(crate) fn contains(&self, cell: Cell) -> bool {
        cell.row < self.rows && cell.col < self.cols
    }

    pub(crate) fn check_cell(&self, cell: Cell) -> Result<()> {
        match self.contains(cell) {
            true => Ok(()),
            false => Err(Error::input(format!(
                "{cell} is off the map, which has {} rows and {} columns; the order is row, col, counted from 0",
                self.rows, self.cols
            ))),
        }
    }

    /// The weights for editing, made on first use.
    pub(crate) fn weights_mut(&mut self) -> Result<&mut [f64]> {
        let len = self.rows * self.cols;
        let weights = match &mut self.weights {
            Some(weights) => weights,
            none => none.insert(Arc::new(memory::filled(len, 1.0)?)),
        };
        // `make_mut` would copy shared weights too, but abort if they did not fit.
        if Arc::get_mut(weights).is_none() {
            let mut copy = memory::zeroed(len)?;
            copy.copy_from_slice(weights);
            *weights = Arc::new(copy);
        }
        Ok(Arc::make_mut(weights).as_mut_slice())
    }

    fn check_len(&self, what: &str, len: usize) -> Result<()> {
        match len == self.rows * self.cols {
            true => Ok(()),
            false => Err(Error::input(format!(
                "{what}: {len} values do not fit a map of {}×{}",
                self.rows, self.cols
            ))),
        }
    }

    /// An empty layer is left out, so that a search pays nothing for it.
    fn layer(
        &self,
        what: &str,
        mask: &[bool],
        earlier: Option<Arc<Bits>>,
    ) -> Result<Option<Arc<Bits>>> {
        self.check_len(what, mask.len())?;
        let mut cells = match earlier {
            Some(earlier) => Arc::unwrap_or_clone(earlier),
            None => Bits::empty(self.rows, self.cols)?,
        };
        cells.set_all(mask, true);
        Ok((!cells.is_empty()).then(|| Arc::new(cells)))
    }
}

pub(crate) fn is_weight(value: f64) -> bool {
    (0.0..f64::INFINITY).contains(&value)
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Grid")
            .field("rows", &self.rows)
            .field("cols", &self.cols)
            .finish_non_exhaustive()
    }
}
