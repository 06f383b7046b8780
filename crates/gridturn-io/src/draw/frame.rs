//! How large a map is drawn.

use gridturn::{Cell, Grid};

/// X and Y in pixels from the map's top-left corner.
pub(super) type Point = [f32; 2];

/// Room round the map, so that a mark on its edge is seen whole.
const MARGIN: usize = 20;
const WANTED_SIDE: usize = 800;
const LARGEST_SIDE: usize = 2048;
const LARGEST_CELL: usize = 80;

/// The map as square tiles, each of whole cells and whole pixels so that no edge is blurred.
/// A tile is one cell unless the map is too large for that, and then it is one pixel.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub tile_cells: usize,
    pub tile_pixels: usize,
    /// In tiles.
    pub rows: usize,
    pub cols: usize,
}

impl Frame {
    pub fn new(grid: &Grid) -> Frame {
        let side = grid.rows().max(grid.cols());
        let tile_cells = side.div_ceil(LARGEST_SIDE);
        Frame {
            tile_cells,
            tile_pixels: WANTED_SIDE.div_ceil(side).min(LARGEST_CELL),
            rows: grid.rows().div_ceil(tile_cells),
            cols: grid.cols().div_ceil(tile_cells),
        }
    }

    pub fn width(self) -> usize {
        self.cols * self.tile_pixels
    }

    pub fn height(self) -> usize {
        self.rows * self.tile_pixels
    }

    /// The side of a cell in pixels.
    pub fn cell(self) -> f32 {
        self.tile_pixels as f32 / self.tile_cells as f32
    }

    /// A large picture is seen shrunk to fit a screen, so its marks and text grow by this much.
    pub fn boost(self) -> f32 {
        (self.width().max(self.height()) as f32 / 1000.0).max(1.0)
    }

    pub fn margin(self) -> usize {
        (MARGIN as f32 * self.boost()) as usize
    }

    /// A cell far off the map, which a checked route may hold, is brought into the margin.
    pub fn centre(self, cell: Cell) -> Point {
        let place = |index: usize, side: usize| {
            ((index as f32 + 0.5) * self.cell()).min((side + self.margin() / 2) as f32)
        };
        [place(cell.col, self.width()), place(cell.row, self.height())]
    }
}
