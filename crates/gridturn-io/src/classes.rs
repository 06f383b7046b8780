//! What the cells of a map were in its file: their colours, and their keys in the legend.

use std::sync::Arc;

use gridturn::Cell;

/// A byte for each cell, and what each byte stands for. Copies share the bytes.
#[derive(Clone, Debug)]
pub struct Classes {
    pub(crate) shape: (usize, usize),
    pub(crate) of_cell: Arc<Vec<u8>>,
    /// Empty where the file has no palette.
    pub(crate) colours: Vec<[u8; 3]>,
    /// Empty where the map was read without a legend.
    pub(crate) keys: Vec<Option<String>>,
}

impl Classes {
    fn of(&self, cell: Cell) -> Option<usize> {
        let (rows, cols) = self.shape;
        (cell.row < rows && cell.col < cols)
            .then(|| self.of_cell[cell.row * cols + cell.col].into())
    }

    pub(crate) fn colour(&self, cell: Cell) -> Option<[u8; 3]> {
        self.colours.get(self.of(cell)?).copied()
    }

    pub(crate) fn key(&self, cell: Cell) -> Option<&str> {
        self.keys.get(self.of(cell)?)?.as_deref()
    }
}
