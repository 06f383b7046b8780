//! How large a map is drawn.

use gridturn::{Cell, Placement};

/// X and Y in points, which are the SVG's units, from a top-left corner.
pub(super) type Point = [f32; 2];

/// The longer side of the maps together, in points, unless the cells would be larger than these.
const SIDE: f32 = 800.0;
const LARGEST_CELL: f32 = 80.0;
/// A PNG has about this many pixels to a point, so that it prints sharp.
const ZOOM: f32 = 2.0;
const MOST_TILES: usize = 2048;

/// A map as square tiles, each of whole cells and whole pixels so that no edge is blurred.
/// A tile is one cell unless the map is too large for that, and then it is one pixel.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub tile_cells: usize,
    pub tile_pixels: usize,
    /// The side of a tile in points.
    pub tile: f32,
    /// In tiles.
    pub rows: usize,
    pub cols: usize,
    /// How many panels stand side by side.
    pub across: usize,
}

impl Frame {
    /// For so many panels, each of `rows` by `cols` cells.
    pub fn new(rows: usize, cols: usize, panels: usize) -> Frame {
        let extent = |across: usize| (across * cols, panels.div_ceil(across) * rows);
        // A page has more room across than down.
        let bulk = |&across: &usize| extent(across).0.max(2 * extent(across).1);
        let across = (1..=panels).min_by_key(bulk).unwrap_or(1);
        let side = extent(across).0.max(extent(across).1);
        let tile_cells = side.div_ceil(MOST_TILES);
        let tile = (SIDE / side.div_ceil(tile_cells) as f32).min(LARGEST_CELL);
        Frame {
            tile_cells,
            tile_pixels: (ZOOM * tile).round() as usize,
            tile,
            rows: rows.div_ceil(tile_cells),
            cols: cols.div_ceil(tile_cells),
            across,
        }
    }

    pub fn width(self) -> f32 {
        self.cols as f32 * self.tile
    }

    pub fn height(self) -> f32 {
        self.rows as f32 * self.tile
    }

    /// The side of a cell in points.
    pub fn cell(self) -> f32 {
        self.tile / self.tile_cells as f32
    }

    /// The pixels to a point.
    pub fn zoom(self) -> f32 {
        self.tile_pixels as f32 / self.tile
    }

    /// A cell far off the map, which a checked route may hold, is brought into the margin.
    pub fn centre(self, cell: Cell) -> Point {
        let place = |index: usize, side: f32| ((index as f32 + 0.5) * self.cell()).min(side + 10.0);
        [place(cell.col, self.width()), place(cell.row, self.height())]
    }

    pub fn point(self, at: &Placement) -> Point {
        [at.col, at.row].map(|index| (index as f32 + 0.5) * self.cell())
    }

    /// The place in row order of a cell's tile.
    pub fn tile_of(self, cell: Cell) -> usize {
        cell.row / self.tile_cells * self.cols + cell.col / self.tile_cells
    }

    /// The first cell of the tile at this place in row order.
    pub fn corner(self, tile: usize) -> Cell {
        Cell::new(tile / self.cols * self.tile_cells, tile % self.cols * self.tile_cells)
    }
}

/// A figure that points east, turned `toward` a unit vector, enlarged and moved.
pub(super) fn placed(figure: &[Point], at: Point, toward: Point, size: f32) -> Vec<Point> {
    let [cos, sin] = toward.map(|part| part * size);
    figure.iter().map(|[x, y]| [at[0] + x * cos - y * sin, at[1] + x * sin + y * cos]).collect()
}

/// The unit vector from one point to another; east if they are the same.
pub(super) fn toward(from: Point, to: Point) -> Point {
    match distance(from, to) {
        0.0 => [1.0, 0.0],
        length => [0, 1].map(|axis| (to[axis] - from[axis]) / length),
    }
}

/// Up and down have none on the page.
pub(super) fn direction(heading: gridturn::Heading) -> Option<Point> {
    let (rows, cols) = heading.offset();
    (heading.rise() == 0).then(|| toward([0.0, 0.0], [cols as f32, rows as f32]))
}

pub(super) fn distance(a: Point, b: Point) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}
