//! Where a straight run of a jump point search must stop: at a wall, and just past a wall's corner.
//!
//! There is a set of cells for each way, laid out along it, so a run reads 64 cells at once. The sets are
//! made in blocks when a run first comes there, so a short route on a vast map stays cheap.

use crate::map::{Area, Bits, Cell, Shape};
use crate::support::{Lease, Result};

/// A run that has passed so many blocks pauses.
const LONGEST: usize = 8;

/// For east, south, west and north, the 64 lines of 64×64 cells. Rows and columns count from the wall before the map's edge.
type Block = [[u64; 64]; 4];

/// The mark in the directory of a block that an edit has outdated.
const STALE: u32 = 1 << 31;

pub(super) struct Stops {
    /// For each block, 0 or one more than its place.
    directory: Vec<u32>,
    across: usize,
    blocks: Vec<Block>,
    lease: Lease,
}

impl Stops {
    pub fn new(shape: Shape, mut lease: Lease) -> Result<Stops> {
        let [down, across] = [shape.height(), shape.cols].map(|len| (len + 2).div_ceil(64));
        Ok(Stops { directory: lease.zeroed(down * across)?, across, blocks: Vec::new(), lease })
    }

    /// Drops what is known of an area and of the cells next to it.
    pub fn forget(&mut self, shape: Shape, area: &Area) {
        let blocks = |cells: std::ops::Range<usize>| cells.start / 64..=(cells.end + 1) / 64;
        for down in area.bands(shape).flat_map(blocks) {
            for across in blocks(area.cols.clone()) {
                self.directory[down * self.across + across] |= STALE;
            }
        }
    }

    /// How many blocks runs have come to.
    pub fn blocks(&self) -> usize {
        self.blocks.len()
    }

    /// The steps from an open cell to the next stop or pause, going east, south, west or north.
    #[inline(always)]
    pub fn run(&mut self, open: &Bits, cell: Cell, way: usize) -> Result<usize> {
        let [row, col] = match way {
            0 => [cell.row + 1, cell.col + 2],
            1 => [cell.row + 2, cell.col + 1],
            2 => [cell.row + 1, cell.col],
            _ => [cell.row, cell.col + 1],
        };
        let (line, bit, stride) =
            if way.is_multiple_of(2) { (row, col, 1) } else { (col, row, self.across) };
        let (is_onward, mut steps, mut at) = (way < 2, 1, row / 64 * self.across + col / 64);
        let mut passed = if is_onward { bit } else { !bit } % 64;
        for _ in 0..LONGEST {
            let word = match self.blocks.get((self.directory[at] as usize).wrapping_sub(1)) {
                Some(block) => block[way][line % 64],
                None => self.fill(open, at)?[way][line % 64],
            };
            let stops = if is_onward { word >> passed } else { word << passed };
            if stops != 0 {
                let gap = if is_onward { stops.trailing_zeros() } else { stops.leading_zeros() };
                return Ok(steps + gap as usize);
            }
            (steps, passed) = (steps + 64 - passed, 0);
            at = if is_onward { at + stride } else { at - stride };
        }
        Ok(steps)
    }

    #[cold]
    fn fill(&mut self, open: &Bits, at: usize) -> Result<&Block> {
        self.directory[at] &= !STALE;
        if self.directory[at] == 0 {
            self.lease.push(&mut self.blocks, [[0; 64]; 4])?;
            self.directory[at] = self.blocks.len() as u32;
        }
        // For each row and one more on either side: the cells to the west, its own, and those to the east.
        let (top, left) = (at / self.across * 64, at % self.across * 64);
        let rows: [[u64; 3]; 66] = std::array::from_fn(|row| {
            let first = Cell::new((top + row).wrapping_sub(2), left);
            let (before, east) = (open.strip(first.shifted((0, -64))), open.strip(first));
            [east << 2 | before >> 62, east << 1 | before >> 63, east]
        });
        let ways = &mut self.blocks[self.directory[at] as usize - 1];
        for row in 0..64 {
            let (above, [west, own, east], below) = (rows[row], rows[row + 1], rows[row + 2]);
            ways[0][row] = !own | above[1] & !above[0] | below[1] & !below[0];
            ways[1][row] = !own | west & !above[0] | east & !above[2];
            ways[2][row] = !own | above[1] & !above[2] | below[1] & !below[2];
            ways[3][row] = !own | west & !below[0] | east & !below[2];
        }
        transpose(&mut ways[1]);
        transpose(&mut ways[3]);
        Ok(ways)
    }
}

/// Transposes 64×64 bits by swapping the corners of ever smaller squares.
fn transpose(rows: &mut [u64; 64]) {
    fn swap<const SIDE: usize>(rows: &mut [u64; 64]) {
        let low = u64::MAX / ((1 << SIDE) + 1);
        for [upper, lower] in rows.as_chunks_mut::<SIDE>().0.as_chunks_mut().0 {
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differ = (*upper >> SIDE ^ *lower) & low;
                (*upper, *lower) = (*upper ^ differ << SIDE, *lower ^ differ);
            }
        }
    }
    [swap::<32>, swap::<16>, swap::<8>, swap::<4>, swap::<2>, swap::<1>]
        .iter()
        .for_each(|swap| swap(rows));
}
