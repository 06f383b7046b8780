//! One bit for each cell of a grid, read 64 cells at a time.

use std::ops::{BitAnd, BitOr, Not};
use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;
use prefetch_index::prefetch_index;

use super::{Cell, Offset, Shape};
use crate::lanes::{Level, dispatch};
use crate::support::{Result, memory};

/// A set of cells. Every cell off the map reads as absent. A clone shares them until one is edited.
#[derive(Clone, PartialEq)]
pub(crate) struct Bits {
    rows: usize,
    cols: usize,
    /// Words to a row. Each row has an empty word at either end, so a read may overhang it.
    stride: usize,
    words: Arc<Vec<u64>>,
}

/// A set of cells that is being edited.
pub(crate) struct BitsMut<'a> {
    stride: usize,
    words: &'a mut [u64],
}

impl BitsMut<'_> {
    /// `cell` must be on the map.
    #[inline]
    pub fn set(&mut self, cell: Cell, member: bool) {
        let word = &mut self.words[cell.row * self.stride + 1 + cell.col / 64];
        *word = *word & !(1 << (cell.col % 64)) | u64::from(member) << (cell.col % 64);
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.words[cell.row * self.stride + 1 + cell.col / 64] >> (cell.col % 64) & 1 == 1
    }
}

impl Bits {
    pub fn empty(shape: Shape) -> Result<Bits> {
        let (rows, cols, stride) = (shape.height(), shape.cols, shape.cols.div_ceil(64) + 2);
        Ok(Bits {
            rows,
            cols,
            stride,
            words: Arc::new(memory::zeroed(rows.saturating_mul(stride))?),
        })
    }

    pub fn full(shape: Shape) -> Result<Bits> {
        let (mut bits, cols) = (Bits::empty(shape)?, shape.cols);
        let BitsMut { stride, words } = bits.edit()?;
        for row in shape.map_rows() {
            words[row * stride + 1..][..cols / 64].fill(u64::MAX);
            words[row * stride + 1 + cols / 64] = (1 << (cols % 64)) - 1;
        }
        Ok(bits)
    }

    pub fn edit(&mut self) -> Result<BitsMut<'_>> {
        Ok(BitsMut { stride: self.stride, words: memory::unshared(&mut self.words)? })
    }

    /// Adds or removes the cells where a mask, given in reading order, is true.
    pub fn set_all(&mut self, shape: Shape, mask: &[bool], member: bool) -> Result<()> {
        // Memory sets the pace, and the CPU does not read ahead across pages by itself.
        const AHEAD: usize = 4096;
        let set = move |word: &mut u64, cells: u64| {
            *word = if member { *word | cells } else { *word & !cells }
        };
        let BitsMut { stride, words } = self.edit()?;
        dispatch!(Level::fastest(), simd => {
            for (row, mask) in shape.map_rows().zip(mask.chunks(shape.cols)) {
                let words = &mut words[row * stride + 1..];
                let (whole, rest) = bytemuck::cast_slice::<bool, u8>(mask).as_chunks::<64>();
                for (word, cells) in words.iter_mut().zip(whole) {
                    prefetch_index(cells, AHEAD);
                    set(word, u8x64::load_array_ref(simd, cells).simd_eq(1).to_bitmask());
                }
                set(&mut words[whole.len()], rest.iter().rev().fold(0, |word, &cell| word << 1 | u64::from(cell)));
            }
        });
        Ok(())
    }

    /// Takes some rows from another set of the same width.
    pub fn copy_rows(
        &mut self,
        top: usize,
        other: &Bits,
        its_top: usize,
        rows: usize,
    ) -> Result<()> {
        let BitsMut { stride, words } = self.edit()?;
        words[top * stride..][..rows * stride]
            .copy_from_slice(&other.words[its_top * stride..][..rows * stride]);
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    #[inline(always)]
    pub fn contains(&self, cell: Cell) -> bool {
        cell.row < self.rows
            && cell.col < self.cols
            && self.words[cell.row * self.stride + 1 + cell.col / 64] >> (cell.col % 64) & 1 == 1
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
        let bit = (first.col as isize).wrapping_add(64);
        let (word, shift, mut spare) = (bit >> 6, bit & 63, [0; Strips::WORDS + 1]);
        let row = if first.row < self.rows {
            &self.words[first.row * self.stride..][..self.stride]
        } else {
            &[]
        };
        let words = match row.get(word as usize..).and_then(<[u64]>::first_chunk) {
            Some(words) => words,
            None => {
                let (before, inside) = ((-word).max(0) as usize, row.get(word.max(0) as usize..));
                for (spare, &word) in spare.iter_mut().skip(before).zip(inside.unwrap_or_default())
                {
                    *spare = word;
                }
                &spare
            }
        };
        Strips(std::array::from_fn(|at| words[at] >> shift | words[at + 1] << 1 << (63 - shift)))
    }

    /// The 8×8 cells from `corner` on, a byte to a row.
    #[inline]
    pub fn block(&self, corner: Cell) -> u64 {
        u64::from_le_bytes(std::array::from_fn(|row| {
            self.strip(corner.shifted((row as isize, 0))) as u8
        }))
    }

    /// The 8×8 cells from `corner` on and the two rings round them, for many reads of nearby blocks.
    /// The corner must be on the map.
    #[inline(always)]
    pub fn surroundings(&self, corner: Cell) -> Surroundings {
        let (mut near, bit) = ([[0; 12]; 3], corner.col + 56);
        for (at, row) in (corner.row as isize - 2..).take(12).enumerate() {
            if (row as usize) < self.rows {
                let pair = &self.words[row as usize * self.stride + bit / 64..][..2];
                let strip = (u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (bit % 64);
                [near[0][at], near[1][at], near[2][at], _] = (strip as u32).to_le_bytes();
            }
        }
        Surroundings(near)
    }
}

/// For eight columns and those on either side of them, a byte for each of twelve rows.
pub(crate) struct Surroundings([[u8; 12]; 3]);

impl Surroundings {
    /// [`Bits::block`] at an offset of up to two cells from the corner.
    #[inline(always)]
    pub fn block(&self, (rows, cols): Offset) -> u64 {
        let (side, shift) = (usize::from(cols >= 0), cols & 7);
        let eight = |side: usize| {
            let rows = &self.0[side][(rows + 2) as usize..];
            rows.first_chunk().map_or(0, |&eight| u64::from_le_bytes(eight))
        };
        let low = 0x0101_0101_0101_0101 * (0xff >> shift);
        eight(side) >> shift & low | eight(side + 1) << (8 - shift) & !low
    }
}

/// Transposes 8×8 bits by swapping the corners of ever larger squares.
#[inline(always)]
pub(crate) fn transposed(mut block: u64) -> u64 {
    for (shift, corners) in
        [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0x0000_0000_f0f0_f0f0)]
    {
        let differ = (block ^ block >> shift) & corners;
        block ^= differ | differ << shift;
    }
    block
}

/// The places of the bits that are set, lowest first.
#[inline(always)]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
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
pub(crate) struct Strips(pub [u64; Strips::WORDS]);

impl Strips {
    const WORDS: usize = 16;
    pub const CELLS: usize = 64 * Self::WORDS;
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
