//! Tells for 64 cells at once whether a footprint fits.
//!
//! A footprint is a few spans of cells in rows. Level k marks the cells from which 2ᵏ to the east are
//! all free, so two reads of one level test a span of any length.

use std::sync::Arc;

use super::footprint::Footprint;
use crate::map::{Area, Bits, Cell, Shape};
use crate::support::{Meter, Result, memory};

#[derive(Clone)]
pub(super) struct Room {
    layout: Layout,
    levels: usize,
    bytes: Arc<Vec<u8>>,
}

/// A byte holds eight cells of a row, and the rows of those columns follow one another. So any 8×8
/// cells are two words. There is an empty margin of eight cells or more all round.
#[derive(Clone, Copy)]
struct Layout {
    shape: Shape,
    /// The bytes to eight columns, and to a level.
    strip: usize,
    level: usize,
}

const EACH_ROW: u64 = 0x0101_0101_0101_0101;

impl Layout {
    #[inline(always)]
    fn index(self, level: usize, row: isize, col: isize) -> usize {
        level * self.level + ((col + 8) >> 3) as usize * self.strip + (row + 8) as usize
    }

    /// The 8×8 cells from a row and a column on, of which one must be on the sheet.
    #[inline(always)]
    fn block(self, bytes: &[u8], level: usize, row: isize, col: isize) -> u64 {
        let word =
            |at: usize| bytes[at..].first_chunk().map_or(0, |&eight| u64::from_le_bytes(eight));
        let (at, shift) = (self.index(level, row, col), col & 7);
        let low = EACH_ROW * (0xff >> shift);
        word(at) >> shift & low | word(at + self.strip) << (8 - shift) & !low
    }
}

impl Room {
    /// An empty one for spans of up to `widest` cells.
    pub fn new(shape: Shape, widest: usize) -> Result<Room> {
        let ((rows, cols), levels) =
            (shape.tiles(), 1 + widest.clamp(1, shape.cols).ilog2() as usize);
        let layout = Layout { shape, strip: 8 * (rows + 2), level: 8 * (rows + 2) * (cols + 2) };
        Ok(Room { layout, levels, bytes: Arc::new(memory::zeroed(levels * layout.level)?) })
    }

    /// Takes in the cells that are `free` in some areas.
    pub fn refresh(&mut self, free: &Bits, areas: &[Area], meter: &mut Meter<'_>) -> Result<()> {
        let (layout, bytes) = (self.layout, memory::unshared(&mut self.bytes)?);
        for (level, area) in
            (0..self.levels).flat_map(|level| areas.iter().map(move |area| (level, area)))
        {
            let cols = area.cols.start.saturating_sub(1 << level)..area.cols.end;
            for corner in (Area { cols, ..area.clone() }).tiles(layout.shape) {
                meter.spend(1)?;
                let (row, col) = (corner.row as isize, corner.col as isize);
                let block = match level.checked_sub(1) {
                    None => free.block(corner),
                    Some(below) if corner.col + (1 << below) >= layout.shape.cols => 0,
                    Some(below) => {
                        layout.block(bytes, below, row, col)
                            & layout.block(bytes, below, row, col + (1 << below))
                    }
                };
                bytes[layout.index(level, row, col)..][..8].copy_from_slice(&block.to_le_bytes());
            }
        }
        Ok(())
    }

    /// Those of the `wanted` among 8×8 cells from which a footprint lies on free cells of their own layer.
    pub fn fits(&self, footprint: &Footprint, corner: Cell, wanted: u64) -> u64 {
        let (shape, row, col) = (self.layout.shape, corner.row as isize, corner.col as isize);
        // The cells of eight in a line that leave the footprint's extent within a side of the map.
        let inside = |first: isize, (least, most): (isize, isize), side: usize| {
            let (from, to) =
                ((-least - first).clamp(0, 8), (side as isize - most - first).clamp(0, 8));
            ((1_u64 << to) - 1) >> from << from
        };
        let top =
            if shape.is_layered() { (row + 7).rem_euclid(shape.pitch as isize) - 7 } else { row };
        let rows = inside(top, footprint.rows, shape.rows)
            | (inside(top + shape.pitch as isize, footprint.rows, shape.rows)
                * u64::from(shape.is_layered()));
        let rows = u64::from_le_bytes(std::array::from_fn(|row| (rows >> row & 1) as u8));
        let mut fits = wanted & (rows * inside(col, footprint.cols, shape.cols));
        for span in &footprint.spans {
            let row = row + span.row;
            if fits == 0 || row <= -8 || row >= shape.height() as isize {
                return 0;
            }
            let level = (span.last - span.first + 1).ilog2() as usize;
            let block = |first: isize| self.layout.block(&self.bytes, level, row, col + first);
            fits &= block(span.first) & block(span.last + 1 - (1 << level));
        }
        fits
    }
}
