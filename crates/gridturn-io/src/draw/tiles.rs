//! What the cells of each tile add up to.

use gridturn::{Closed, Grid, Router, Site};

use super::frame::Frame;

/// What may close a cell that is no wall, and its name in the key.
pub(super) const CAUSES: [(Closed, &str); 3] = [
    (Closed::Clearance, "too near a wall"),
    (Closed::Size, "the unit does not fit"),
    (Closed::Body, "the body does not fit"),
];

#[derive(Clone, Copy)]
pub(super) struct Tile {
    pub cells: u32,
    pub walls: u32,
    /// The cells that are no walls, but that the rules close.
    pub closed: u32,
    /// The first of [`CAUSES`] that closes any of them.
    pub cause: u8,
    /// The mean over all but the walls.
    pub weight: f64,
    /// The least that any of its cells has in the answer, infinite where none has any. Over
    /// headings, that is the cost with the heading left free; over ends, the cost to the nearest;
    /// over cells, it keeps a thin corridor in sight.
    pub value: f64,
    pub no_turn: bool,
    pub one_way: bool,
}

/// The tiles of one panel, row by row.
pub(super) struct Tiles {
    pub frame: Frame,
    pub layer: usize,
    pub all: Vec<Tile>,
}

impl Tile {
    pub fn is_open(&self) -> bool {
        self.walls + self.closed < self.cells
    }
}

impl Tiles {
    /// What a tile takes while its colour is worked out.
    pub const BYTES: usize = size_of::<Tile>() + 8;

    /// `closer` tells the cells that the rules close.
    pub fn survey(grid: &Grid, frame: Frame, layer: usize, closer: Option<&Router>) -> Tiles {
        let empty = Tile {
            cells: 0,
            walls: 0,
            closed: 0,
            cause: CAUSES.len() as u8 - 1,
            weight: 0.0,
            value: f64::INFINITY,
            no_turn: false,
            one_way: false,
        };
        let mut all = vec![empty; frame.rows * frame.cols];
        for row in 0..grid.rows() {
            let tiles = &mut all[row / frame.tile_cells * frame.cols..][..frame.cols];
            for (tile, left) in tiles.iter_mut().zip((0..).step_by(frame.tile_cells)) {
                for col in left..grid.cols().min(left + frame.tile_cells) {
                    let cell = Site::new(layer, row, col);
                    tile.cells += 1;
                    if grid.is_blocked(cell) {
                        tile.walls += 1;
                        continue;
                    }
                    let closed = closer.and_then(|router| router.closed_by(cell));
                    if let Some(cause) = CAUSES.iter().position(|cause| Some(cause.0) == closed) {
                        tile.closed += 1;
                        tile.cause = tile.cause.min(cause as u8);
                    }
                    tile.weight += grid.weight(cell).unwrap_or(1.0);
                    tile.no_turn |= grid.is_no_turn(cell);
                    tile.one_way |= grid.one_way(cell).next().is_some();
                }
            }
        }
        all.iter_mut().for_each(|tile| tile.weight /= f64::from(tile.cells - tile.walls));
        Tiles { frame, layer, all }
    }

    /// Each tile with its first cell.
    pub fn with_cells(&self) -> impl Iterator<Item = (Site, &Tile)> + Clone {
        let (Frame { tile_cells, cols, .. }, layer) = (self.frame, self.layer);
        let places = move || (0..).step_by(tile_cells);
        places().zip(self.all.chunks(cols)).flat_map(move |(row, tiles)| {
            places().map(move |col| Site::new(layer, row, col)).zip(tiles)
        })
    }

    /// Takes in the values of one row of cells.
    pub fn lower(&mut self, row: usize, values: impl IntoIterator<Item = f64>) {
        let Frame { tile_cells, cols, .. } = self.frame;
        let mut values = values.into_iter();
        for tile in &mut self.all[row / tile_cells * cols..][..cols] {
            tile.value = values.by_ref().take(tile_cells).fold(tile.value, f64::min);
        }
    }
}
