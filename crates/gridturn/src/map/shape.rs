//! The size of a map, and how its layers are laid out.
//!
//! Inside the library the layers lie one below another on a single tall sheet, with closed rows
//! between them. A [`Cell`] there is a cell of that sheet, and a step up is a long step down it. So
//! the engines know of rows and columns only. A flat map is its own sheet.

use std::ops::Range;

use super::{Cell, Heading, Offset, Pose, Position, Site, Sites};
use crate::support::{Error, Lease, Result, memory};

const MAX_SIDE: usize = 1 << 24;
const MAX_CELLS: u128 = 4_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shape {
    pub layers: usize,
    pub rows: usize,
    pub cols: usize,
    /// The rows from the top of one layer to the top of the next: whole tiles, with a gap that no step can cross.
    pub pitch: usize,
}

/// A box of sites.
#[derive(Clone, Debug)]
pub(crate) struct Area {
    pub layers: Range<usize>,
    pub rows: Range<usize>,
    pub cols: Range<usize>,
}

impl Shape {
    pub fn new(layers: usize, rows: usize, cols: usize) -> Result<Shape> {
        let shape =
            Shape { layers, rows, cols, pitch: (rows.min(MAX_SIDE) + 2).next_multiple_of(8) };
        if layers.min(rows).min(cols) == 0 {
            return Err(Error::input(format!("a map of {shape} has no cells")));
        }
        if layers.max(rows).max(cols) > MAX_SIDE
            || layers as u128 * rows as u128 * cols as u128 > MAX_CELLS
            || layers.checked_mul(shape.pitch).and_then(|rows| rows.checked_mul(cols)).is_none()
        {
            return Err(Error::limit(format!(
                "a map of {shape} is too large: the limits are {MAX_SIDE} cells to a side and {MAX_CELLS} in all"
            )));
        }
        Ok(shape)
    }

    pub fn is_layered(self) -> bool {
        self.layers > 1
    }

    /// The number of sites.
    pub fn len(self) -> usize {
        self.layers * self.rows * self.cols
    }

    /// The rows of the sheet.
    #[inline]
    pub fn height(self) -> usize {
        (self.layers - 1) * self.pitch + self.rows
    }

    /// The rows and columns of 8×8 tiles on the sheet.
    pub fn tiles(self) -> (usize, usize) {
        (self.height().div_ceil(8), self.cols.div_ceil(8))
    }

    /// The rows of the sheet that belong to a layer, in order.
    pub fn map_rows(self) -> impl Iterator<Item = usize> {
        (0..self.layers).flat_map(move |layer| layer * self.pitch..layer * self.pitch + self.rows)
    }

    pub fn whole(self) -> Area {
        Area { layers: 0..self.layers, rows: 0..self.rows, cols: 0..self.cols }
    }

    /// An area and all within this many layers, rows and columns of it.
    pub fn widened(self, area: &Area, [layers, rows, cols]: [usize; 3]) -> Area {
        let widen = |range: &Range<usize>, by: usize, len: usize| {
            range.start.saturating_sub(by)..range.end.saturating_add(by).min(len)
        };
        Area {
            layers: widen(&area.layers, layers, self.layers),
            rows: widen(&area.rows, rows, self.rows),
            cols: widen(&area.cols, cols, self.cols),
        }
    }

    /// Whether a cell is on the sheet, perhaps between two layers.
    #[inline]
    pub fn contains(self, cell: Cell) -> bool {
        cell.row < self.height() && cell.col < self.cols
    }

    /// A cell's place among the values of the sheet.
    #[inline(always)]
    pub fn index(self, cell: Cell) -> usize {
        cell.row.wrapping_mul(self.cols).wrapping_add(cell.col)
    }

    /// A cell's place in the reading order of the map.
    #[inline]
    pub fn number(self, cell: Cell) -> usize {
        let Site { layer, row, col } = self.site(cell);
        (layer * self.rows + row) * self.cols + col
    }

    #[inline(always)]
    pub fn offset(self, heading: Heading) -> Offset {
        let (rows, cols) = heading.offset();
        (rows + heading.rise() * self.pitch as isize, cols)
    }

    /// The site must be on the map.
    #[inline]
    pub fn cell(self, site: Site) -> Cell {
        Cell::new(site.layer * self.pitch + site.row, site.col)
    }

    #[inline]
    pub fn find(self, site: Site) -> Option<Cell> {
        (site.layer < self.layers && site.row < self.rows && site.col < self.cols)
            .then(|| self.cell(site))
    }

    /// The cell of a site that a user gave.
    #[inline]
    pub fn place(self, site: Site) -> Result<Cell> {
        self.find(site).ok_or_else(|| self.off_the_map(site))
    }

    #[cold]
    fn off_the_map(self, site: Site) -> Error {
        let Shape { layers, rows, cols, .. } = self;
        Error::input(match (layers, site.layer) {
            (1, 0) => format!(
                "{site} is off the map, which has {rows} rows and {cols} columns; the order is row, col, counted from 0"
            ),
            (1, _) => format!("{site} is off the map, which has no layer but 0"),
            _ => format!(
                "{site:#} is off the map, which has {layers} layers of {rows} rows and {cols} columns; \
                 the order is layer, row, col, counted from 0"
            ),
        })
    }

    #[inline]
    pub fn site(self, cell: Cell) -> Site {
        match self.is_layered() {
            true => Site::new(cell.row / self.pitch, cell.row % self.pitch, cell.col),
            false => cell.into(),
        }
    }

    pub fn position(self, pose: Pose) -> Position {
        Position { site: self.site(pose.cell), heading: pose.heading }
    }

    /// Cells of the sheet as a user knows them.
    pub fn sites(self, mut cells: Vec<Cell>, lease: &mut Lease) -> Result<Sites> {
        let mut layers = Vec::new();
        if self.is_layered() {
            layers = lease.collect(cells.iter().map(|&cell| self.site(cell).layer as u32))?;
            cells.iter_mut().for_each(|cell| cell.row %= self.pitch);
        }
        Ok(Sites { cells, layers })
    }

    /// A cell as a message names it.
    pub fn name(self, cell: Cell) -> String {
        if self.is_layered() { format!("{:#}", self.site(cell)) } else { cell.to_string() }
    }

    pub fn check_len(self, what: &str, len: usize) -> Result<()> {
        match len == self.len() {
            true => Ok(()),
            false => Err(Error::input(format!("{what}: {len} values do not fit a map of {self}"))),
        }
    }

    /// Lays values that are in reading order out on the sheet.
    pub fn laid_out(self, what: &str, values: Vec<f64>) -> Result<Vec<f64>> {
        self.check_len(what, values.len())?;
        if !self.is_layered() {
            return Ok(values);
        }
        let mut sheet = memory::filled(self.height() * self.cols, 1.0)?;
        for (row, values) in self.map_rows().zip(values.chunks(self.cols)) {
            sheet[row * self.cols..][..self.cols].copy_from_slice(values);
        }
        Ok(sheet)
    }
}

impl std::fmt::Display for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.layers != 1 {
            write!(f, "{}×", self.layers)?;
        }
        write!(f, "{}×{}", self.rows, self.cols)
    }
}

impl Area {
    /// Its rows on the sheet, layer by layer.
    pub fn bands(&self, shape: Shape) -> impl Iterator<Item = Range<usize>> + use<> {
        let Range { start, end } = self.rows;
        self.layers.clone().map(move |layer| layer * shape.pitch + start..layer * shape.pitch + end)
    }

    pub fn cells(&self, shape: Shape) -> impl Iterator<Item = Cell> + use<> {
        let cols = self.cols.clone();
        self.bands(shape)
            .flatten()
            .flat_map(move |row| cols.clone().map(move |col| Cell::new(row, col)))
    }

    /// The top-left cell of each 8×8 tile that it touches.
    pub fn tiles(&self, shape: Shape) -> impl Iterator<Item = Cell> + use<> {
        let eighths = |range: Range<usize>| (range.start / 8 * 8..range.end).step_by(8);
        let cols = eighths(self.cols.clone());
        self.bands(shape)
            .flat_map(eighths)
            .flat_map(move |row| cols.clone().map(move |col| Cell::new(row, col)))
    }
}
