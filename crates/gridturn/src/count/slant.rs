//! The map as the wavefront reads it: a lane for each row of a band, and in it a bit for each time.

use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{SimdIntElement, u32x8, u64x4};

use super::OneWayCount;
use crate::lanes::{Lane, Level, Row, dispatch};
use crate::map::bits::Strips;
use crate::support::{Lease, Result};

/// What one lane holds.
pub(super) trait Word: SimdIntElement + Default + Into<u64> + Pod {
    type Vector<S: Simd>: SimdInt<S, Element = Self>;
    /// The search's lane of the same size, whose planes can be transposed.
    type Lane: Lane;

    fn low_bits(value: u64) -> Self;
}

macro_rules! word {
    ($word:ty, $vector:ident, $signed:ty) => {
        impl Word for $word {
            type Vector<S: Simd> = $vector<S>;
            type Lane = $signed;

            #[inline(always)]
            fn low_bits(value: u64) -> Self {
                value as Self
            }
        }
    };
}

word!(u32, u32x8, i32);
word!(u64, u64x4, i64);

/// The words before each line, of which the last two may stand for the rows above the band.
pub(super) const MARGIN: usize = 16;

/// Lines with a word for each row of a band. They are aligned: a vector that straddles two cache lines is slow to store.
pub(super) struct Lines<W> {
    memory: Vec<CacheLine>,
    band: usize,
    words: PhantomData<W>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u8; 64]);

impl<W: Word> Lines<W> {
    pub fn new(band: usize) -> Self {
        Lines { memory: Vec::new(), band, words: PhantomData }
    }

    /// Adds lines of zeros.
    pub fn add(&mut self, lines: usize, lease: &mut Lease) -> Result<()> {
        let more = lines * (MARGIN + self.band) * size_of::<W>() / size_of::<CacheLine>();
        lease.reserve::<CacheLine>(more, |more| self.memory.try_reserve_exact(more))?;
        self.memory.resize(self.memory.len() + more, CacheLine::zeroed());
        Ok(())
    }

    /// Where a line begins among the words.
    #[inline(always)]
    pub fn start(&self, line: usize) -> usize {
        MARGIN + line * (MARGIN + self.band)
    }

    #[inline(always)]
    pub fn words(&self) -> &[W] {
        bytemuck::cast_slice(&self.memory)
    }

    #[inline(always)]
    pub fn words_mut(&mut self) -> &mut [W] {
        bytemuck::cast_slice_mut(&mut self.memory)
    }
}

/// The masks of each step and of turning, for [`Strips::CELLS`] times.
pub(super) struct SlantedMasks<W> {
    /// By kind, and then by stretch of as many times as a word has bits.
    lines: Lines<W>,
    /// Eight rows' worth, as they are read.
    rows: Vec<[Strips; 8]>,
}

impl<W: Word> SlantedMasks<W> {
    const STRETCHES: usize = Strips::CELLS / W::BITS;

    pub fn new(view: &OneWayCount<'_>, band: usize, lease: &mut Lease) -> Result<Self> {
        let (kinds, mut lines) = (view.steps.len() + 1, Lines::new(band));
        lines.add(kinds * Self::STRETCHES, lease)?;
        Ok(SlantedMasks { lines, rows: vec![Default::default(); kinds] })
    }

    /// The words that hold one kind of mask at some time, from the first lane's on.
    #[inline(always)]
    pub fn at(&self, kind: usize, time: usize) -> &[W] {
        let line = kind * Self::STRETCHES + time % Strips::CELLS / W::BITS;
        &self.lines.words()[self.lines.start(line)..]
    }

    /// Reads some rows from `top` on, for the times from `first` on. Each row is `skew` columns behind the last.
    pub fn read(
        &mut self,
        level: Level,
        view: &OneWayCount<'_>,
        (top, rows): (usize, usize),
        (first, skew): (usize, usize),
    ) {
        dispatch!(level, simd => {
            for lane in (0..rows).step_by(8) {
                for row in 0..8 {
                    let col = first as isize - (skew * (lane + row)) as isize;
                    view.read_masks(top + lane + row, col, #[inline(always)] |kind, mask| self.rows[kind][row] = mask);
                }
                self.transpose(simd, lane);
            }
        });
    }

    #[inline(always)]
    fn transpose<S: Simd>(&mut self, simd: S, lane: usize) {
        let (mut at, stride) = (self.lines.start(0) + lane, MARGIN + self.lines.band);
        let words: &mut [W::Lane] = bytemuck::cast_slice_mut(self.lines.words_mut());
        for rows in &self.rows {
            for stretch in (0..Self::STRETCHES).step_by(8) {
                let mut square = [<W::Lane as Lane>::Row::all(simd, 0.into()); 8];
                for (square, row) in square.iter_mut().zip(rows) {
                    let words = bytemuck::cast_slice::<u64, [W::Lane; 8]>(&row.0);
                    *square = Row::load(simd, &words[stretch / 8]);
                }
                // On a big-endian CPU the halves of a 64-bit word lie the other way round.
                let swap = usize::from(cfg!(target_endian = "big") && W::BITS == 32);
                let columns = Row::transposed(square);
                for column in 0..8 {
                    words[at..at + 8].copy_from_slice(&columns[column ^ swap].lanes());
                    at += stride;
                }
            }
        }
    }
}
