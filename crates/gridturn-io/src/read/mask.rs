//! The cells that a raster hides, whatever they hold.

use crate::budget::Budget;
use crate::error::Result;

/// A bit for each cell in reading order, or nothing while no cell is hidden.
#[derive(Default)]
pub(super) struct Mask(Vec<u8>);

impl Mask {
    #[inline]
    pub fn hides(&self, cell: usize) -> bool {
        self.0.get(cell / 8).is_some_and(|bits| bits >> (cell % 8) & 1 == 1)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Hides one of `cells` cells.
    #[inline]
    pub fn hide(&mut self, cell: usize, cells: usize, budget: &Budget) -> Result<()> {
        if self.is_empty() {
            budget.resize(&mut self.0, cells.div_ceil(8))?;
        }
        self.0[cell / 8] |= 1 << (cell % 8);
        Ok(())
    }
}
