//! What the cells of a map were in its file: their colours, and their keys in the legend.

use std::sync::Arc;

use gridturn::Cell;

const ZONE: &str = "zone";
/// Purples, which land-cover palettes hardly use.
const ZONE_COLOURS: [[u8; 3]; 4] =
    [[142, 68, 173], [214, 102, 196], [84, 39, 143], [188, 160, 230]];

/// A byte for each cell, and what each byte stands for. Copies share the bytes.
#[derive(Clone, Debug)]
pub struct Classes {
    pub(crate) shape: (usize, usize),
    pub(crate) of_cell: Arc<Vec<u8>>,
    /// Empty where the file has no palette.
    pub(crate) colours: Vec<[u8; 3]>,
    /// Empty where the map was read without a legend, and has no zone.
    pub(crate) keys: Vec<Option<String>>,
}

impl Classes {
    /// Gives the cells of a zone a class of their own, unless all 256 are in use.
    pub(crate) fn paint(&mut self, zone: &[bool]) {
        let mut is_used = [false; 256];
        self.of_cell.iter().for_each(|&class| is_used[usize::from(class)] = true);
        let Some(class) = is_used.iter().rposition(|is_used| !is_used) else { return };
        let earlier = self.keys.iter().flatten().filter(|key| *key == ZONE).count();
        self.keys.resize(256, None);
        self.keys[class] = Some(ZONE.into());
        if !self.colours.is_empty() {
            self.colours.resize(256, [0; 3]);
            self.colours[class] = ZONE_COLOURS[earlier % ZONE_COLOURS.len()];
        }
        let cells = Arc::make_mut(&mut self.of_cell).iter_mut().zip(zone);
        cells.filter(|(_, inside)| **inside).for_each(|(cell, _)| *cell = class as u8);
    }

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
