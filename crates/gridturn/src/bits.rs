//! One bit for each cell of a grid, read 64 cells at a time.

use std::ops::{BitAnd, BitOr, Not};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use crate::Cell;
use crate::error::Result;
use crate::memory;

/// A set of cells. Every cell off the map reads as absent.
#[derive(Clone, PartialEq)]
pub(crate) struct Bits {
    rows: usize,
    cols: usize,
    /// Words to a row. Each row has an empty word at either end, so a read may overhang it.
    stride: usize,
    words: Vec<u64>,
}

impl Bits {
    pub fn empty(rows: usize, cols: usize) -> Result<Bits> {
        let stride = cols.div_ceil(64) + 2;
        let words = memory::zeroed(rows * stride)?;
        Ok(Bits { rows, cols, stride, words })
    }

    /// Adds or removes the cells where a mask, given row by row, is true.
    pub fn set_all(&mut self, mask: &[bool], member: bool) {
        let set = |word: &mut u64, cells: u64| {
            *word = if member { *word | cells } else { *word & !cells }
        };
        dispatch!(Level::new(), simd => {
            for (words, row) in self.words.chunks_mut(self.stride).zip(mask.chunks(self.cols)) {
                let (whole, rest) = bytemuck::cast_slice::<bool, u8>(row).as_chunks::<64>();
                for (word, cells) in words[1..].iter_mut().zip(whole) {
                    set(word, u8x64::load_array_ref(simd, cells).simd_eq(1).to_bitmask());
                }
                set(&mut words[1 + whole.len()], rest.iter().rev().fold(0, |word, &cell| word << 1 | u64::from(cell)));
            }
        });
    }

    pub fn full(rows: usize, cols: usize) -> Result<Bits> {
        let mut bits = Bits::empty(rows, cols)?;
        for words in bits.words.chunks_mut(bits.stride) {
            words[1..1 + cols / 64].fill(u64::MAX);
            words[1 + cols / 64] = (1 << (cols % 64)) - 1;
        }
        Ok(bits)
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        cell.row < self.rows
            && cell.col < self.cols
            && self.words[cell.row * self.stride + 1 + cell.col / 64] >> (cell.col % 64) & 1 == 1
    }

    /// `cell` must be on the map.
    pub fn set(&mut self, cell: Cell, member: bool) {
        let word = &mut self.words[cell.row * self.stride + 1 + cell.col / 64];
        *word = *word & !(1 << (cell.col % 64)) | u64::from(member) << (cell.col % 64);
    }

    /// The 64 cells that run east from `first`, lowest bit first.
    #[inline]
    pub fn strip(&self, first: Cell) -> u64 {
        let bit = first.col.wrapping_add(64);
        if first.row >= self.rows || bit >= self.cols + 64 {
            return 0;
        }
        let at = first.row * self.stride + bit / 64;
        let pair = &self.words[at..at + 2];
        ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (bit % 64)) as u64
    }

    /// The cells that run east from `first`, as [`Bits::strip`] would give them one word after another.
    #[inline(always)]
    pub fn strips(&self, first: Cell) -> Strips {
        let bit = first.col.wrapping_add(64);
        let row =
            (first.row < self.rows).then(|| &self.words[first.row * self.stride..][..self.stride]);
        Strips(match row.and_then(|words| words.get(bit / 64..)?.first_chunk::<9>()) {
            Some(words) => std::array::from_fn(|at| {
                words[at] >> (bit % 64) | words[at + 1] << 1 << (63 - bit % 64)
            }),
            None => self.overhanging_strips(first),
        })
    }

    #[inline(never)]
    fn overhanging_strips(&self, first: Cell) -> [u64; 8] {
        std::array::from_fn(|at| self.strip(first.shifted((0, 64 * at as isize))))
    }

    /// The 8×8 cells from `corner` on, a byte to a row.
    #[inline]
    pub fn block(&self, corner: Cell) -> u64 {
        u64::from_le_bytes(std::array::from_fn(|row| {
            self.strip(corner.shifted((row as isize, 0))) as u8
        }))
    }

    /// The 8×8 cells from `corner` on and the two rings round them, for many reads of nearby blocks.
    #[inline]
    pub fn surroundings(&self, corner: Cell) -> Surroundings {
        let mut shifts = [[0; 12]; 5];
        for row in 0..12 {
            let strip = self.strip(corner.shifted((row as isize - 2, -2)));
            for (shift, rows) in shifts.iter_mut().enumerate() {
                rows[row] = (strip >> shift) as u8;
            }
        }
        Surroundings(shifts)
    }
}

/// For each shift of up to two columns, a byte for each of twelve rows.
pub(crate) struct Surroundings([[u8; 12]; 5]);

impl Surroundings {
    /// [`Bits::block`] at an offset of up to two cells from the corner.
    #[inline]
    pub fn block(&self, (rows, cols): (isize, isize)) -> u64 {
        let rows = &self.0[(cols + 2) as usize][(rows + 2) as usize..];
        rows.first_chunk().map_or(0, |&eight| u64::from_le_bytes(eight))
    }
}

/// A bit for each of some cells, in any arrangement. The default has none set.
pub(crate) trait Mask:
    Copy + Default + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self>
{
}

impl Mask for bool {}
impl Mask for u64 {}
impl Mask for Strips {}

/// A long line of cells, lowest bit first.
#[derive(Clone, Copy, Default)]
pub(crate) struct Strips(pub [u64; 8]);

impl Strips {
    pub const CELLS: usize = 512;

    #[inline(always)]
    pub fn holds(&self, cell: usize) -> bool {
        self.0[cell / 64] >> (cell % 64) & 1 == 1
    }
}

impl BitAnd for Strips {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Strips(std::array::from_fn(|at| self.0[at] & other.0[at]))
    }
}

impl BitOr for Strips {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        !(!self & !other)
    }
}

impl Not for Strips {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Strips(self.0.map(|word| !word))
    }
}
