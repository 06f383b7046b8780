//! Counts by a modulus, on vectors.
//!
//! A cell needs its neighbour in the same row, so a vector cannot run along a row. Instead each lane
//! takes its own row, a little behind the lane above, and the slanted front moves right one column
//! at a time. The map is crossed in bands of rows, and only the last two rows of a band are kept.

use fearless_simd::prelude::*;
use fearless_simd::{Level, SimdIntElement, dispatch, u32x8, u64x4};
use num_bigint::BigUint;

use super::OneWayCount;
use super::graph::{Modulo, Tally};
use crate::Stats;
use crate::bits::Strips;
use crate::error::Result;
use crate::memory::Lease;
use crate::watch::Meter;

/// The most rows in a band: enough to spread the cost of a column, and few enough for the fastest cache.
const BAND: usize = 256;
/// The vectors that are summed together, in registers.
const GROUP: usize = 8;
/// The lanes before a band's own, of which the last two stand for the rows above it.
const MARGIN: usize = 16;

/// A remainder. The sum of two must fit.
trait Residue: SimdIntElement + Default + Into<u64> + bytemuck::Zeroable {
    type Vector<S: Simd>: SimdInt<S, Element = Self>;

    fn low_bits(value: u64) -> Self;
}

macro_rules! residue {
    ($lane:ty, $vector:ident) => {
        impl Residue for $lane {
            type Vector<S: Simd> = $vector<S>;

            #[inline(always)]
            fn low_bits(value: u64) -> Self {
                value as Self
            }
        }
    };
}

residue!(u32, u32x8);
residue!(u64, u64x4);

impl OneWayCount<'_> {
    pub fn modulo(
        &self,
        modulus: u64,
        level: Level,
        lease: Lease,
        meter: &mut Meter<'_>,
    ) -> Result<(BigUint, Stats)> {
        let (count, bits) = match modulus <= 1 << 31 {
            true => (Front::<u32>::new(self, modulus, lease)?.cross(level, meter)?, 32),
            false => (Front::<u64>::new(self, modulus, lease)?.cross(level, meter)?, 64),
        };
        Ok((
            count.into(),
            Stats::new("wavefront", (self.rows * self.cols) as u64, "cells")
                .on_vectors(level, bits),
        ))
    }
}

struct Front<'a, R> {
    view: &'a OneWayCount<'a>,
    modulus: u64,
    /// The rows in a band, and how many columns each lane is behind the one above.
    band: usize,
    skew: usize,
    /// For each move: how long ago a route that now arrives by it left, and from how many lanes up.
    lags: Vec<(usize, usize)>,
    /// Lines of a margin and then a band's lanes, of which the first starts at `lanes[origin]`.
    ///
    /// First come the routes that left by each move at the last few times, whose number is a power of two.
    /// Then, for each stretch of as many times as a lane has bits, the masks of each step and of turning.
    lanes: Vec<R>,
    origin: usize,
    times: usize,
    /// Where the routes that now arrive by each move are.
    arriving: Vec<usize>,
    /// The routes that left each column of the two rows above the band, by each move.
    above: Vec<[R; 2]>,
    _lease: Lease,
}

impl<'a, R: Residue> Front<'a, R> {
    fn new(view: &'a OneWayCount<'a>, modulus: u64, mut lease: Lease) -> Result<Self> {
        let offsets = || view.moves.iter().map(|step| step.offset);
        let skew =
            (1..).find(|skew| offsets().all(|(down, right)| skew * down + right > 0)).unwrap_or(1);
        let lags: Vec<_> = offsets()
            .map(|(down, right)| ((skew * down + right) as usize, down as usize))
            .collect();
        let times = (1 + lags.iter().map(|lag| lag.0).max().unwrap_or(0)).next_power_of_two();
        let band = view.rows.next_multiple_of(64).clamp(64, BAND);
        let lines = times * lags.len() + Strips::CELLS / R::BITS * (view.steps.len() + 1);
        let lanes: Vec<R> = lease.zeroed(MARGIN + lines * (MARGIN + band))?;
        Ok(Front {
            // A vector that straddles two cache lines is slow to store.
            origin: MARGIN + lanes.as_ptr().align_offset(64) % MARGIN,
            arriving: vec![0; lags.len()],
            above: lease.zeroed(if view.rows > band { view.cols * lags.len() } else { 0 })?,
            skew: skew as usize,
            view,
            modulus,
            band,
            lags,
            lanes,
            times,
            _lease: lease,
        })
    }

    fn cross(&mut self, level: Level, meter: &mut Meter<'_>) -> Result<u64> {
        let (view, tally) = (self.view, Modulo(self.modulus));
        let mut total = if view.stays { tally.one() } else { 0 };
        for top in (0..view.rows).step_by(self.band) {
            let last_lane = (view.rows - top).min(self.band) - 1;
            let is_last = top + self.band >= view.rows;
            // Time is the first lane's column. It starts early, when the rows above reach column 0.
            let end = (self.skew * last_lane + if is_last { view.goal_col } else { view.cols - 1 })
                as isize;
            self.lanes.fill(R::default());
            (-2 * self.skew as isize..0).for_each(|time| self.pass_down(time));
            for first in (0..=end).step_by(Strips::CELLS) {
                meter.spend(8 * self.band * self.lags.len())?;
                dispatch!(level, _ => self.read_masks(top, last_lane, first));
                dispatch!(level, simd => {
                    for time in first..(end + 1).min(first + Strips::CELLS as isize) {
                        self.advance(simd, time);
                        if top == 0 && time == view.start_col as isize {
                            self.start(time);
                        }
                        self.pass_down(time);
                    }
                });
            }
            for &index in view.last.iter().filter(|_| is_last) {
                tally.add(&mut total, &self.lanes[self.arriving[index] + last_lane].into());
            }
        }
        Ok(total)
    }

    /// Where the routes that leave by a move at some time are.
    #[inline(always)]
    fn leaving(&self, index: usize, time: isize) -> usize {
        self.origin
            + ((time as usize & (self.times - 1)) * self.lags.len() + index) * (MARGIN + self.band)
    }

    /// Where a kind of mask is for a stretch of times.
    #[inline(always)]
    fn masks(&self, kind: usize, stretch: usize) -> usize {
        let line = self.times * self.lags.len() + stretch * (self.view.steps.len() + 1) + kind;
        self.origin + line * (MARGIN + self.band)
    }

    fn start(&mut self, time: isize) {
        for (index, _) in self.view.moves.iter().enumerate().filter(|(_, step)| step.may_be_first) {
            let at = self.leaving(index, time);
            self.lanes[at] = R::low_bits(1 % self.modulus);
        }
    }

    /// Brings in the rows above the band, and saves the band's last rows in columns already read.
    #[inline(always)]
    fn pass_down(&mut self, time: isize) {
        let moves = self.lags.len();
        for index in 0..moves {
            for up in 1..1 + self.lags[index].1 {
                let (at, col) = (self.leaving(index, time), time as usize);
                let (read, saved) = (
                    col.wrapping_add(self.skew * up),
                    col.wrapping_sub(self.skew * (self.band - up)),
                );
                let entry = |col: usize| col.wrapping_mul(moves).wrapping_add(index);
                self.lanes[at - up] =
                    self.above.get(entry(read)).map_or(R::default(), |rows| rows[up - 1]);
                if let Some(rows) = self.above.get_mut(entry(saved)) {
                    rows[up - 1] = self.lanes[at + self.band - up];
                }
            }
        }
    }

    /// Reads the map for the times from `first` on.
    #[inline(always)]
    fn read_masks(&mut self, top: usize, last_lane: usize, first: isize) {
        let mut masks = vec![Strips::default(); self.view.steps.len() + 1];
        let stride = self.masks(0, 1) - self.masks(0, 0);
        for lane in 0..=last_lane {
            self.view.read_masks(top + lane, first - (self.skew * lane) as isize, &mut masks);
            for (kind, strips) in masks.iter().enumerate() {
                let at = self.masks(kind, 0) + lane;
                let words = &mut self.lanes[at..];
                for stretch in 0..Strips::CELLS / R::BITS {
                    let bit = stretch * R::BITS;
                    words[stretch * stride] = R::low_bits(strips.0[bit / 64] >> (bit % 64));
                }
            }
        }
    }

    /// Counts the routes that leave each cell of the front.
    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S, time: isize) {
        let (view, width) = (self.view, GROUP * R::Vector::<S>::LEN);
        let [zero, modulus, bit] =
            [0, self.modulus, 1 << (time as usize % R::BITS)].map(R::low_bits);
        let (zero, modulus) =
            (R::Vector::<S>::splat(simd, zero), R::Vector::<S>::splat(simd, modulus));
        for (index, &(lag, up)) in self.lags.iter().enumerate() {
            self.arriving[index] = self.leaving(index, time - lag as isize) - up;
        }
        let stretch = time as usize % Strips::CELLS / R::BITS;
        let turning = self.masks(view.steps.len(), stretch);
        for (index, step) in view.moves.iter().enumerate() {
            let (legal, out) = (self.masks(step.step, stretch), self.leaving(index, time));
            let Some(&first) = step.turning.first().or(step.always.first()) else {
                // Only a first step takes this move, and its count must not outlive its time.
                self.lanes[out] = R::default();
                continue;
            };
            for lane in (0..self.band).step_by(width) {
                let mut sums = [zero; GROUP];
                // Combines each of the sums with the vector at the same place in a line.
                macro_rules! with {
                    ($line:expr, |$sum:ident, $vector:ident| $result:expr) => {
                        let line = self.lanes[$line + lane..][..width].chunks_exact(width / GROUP);
                        for (slot, lanes) in sums.iter_mut().zip(line) {
                            let ($sum, $vector) = (*slot, R::Vector::<S>::from_slice(simd, lanes));
                            *slot = $result;
                        }
                    };
                }
                with!(self.arriving[first], |_sum, term| term);
                if !step.turning.is_empty() {
                    for &index in &step.turning[1..] {
                        with!(self.arriving[index], |sum, term| (sum + term)
                            .min(sum + term - modulus));
                    }
                    with!(turning, |sum, words| (words & bit).simd_eq(zero).select(zero, sum));
                }
                for &index in &step.always[usize::from(step.turning.is_empty())..] {
                    with!(self.arriving[index], |sum, term| (sum + term).min(sum + term - modulus));
                }
                with!(legal, |sum, words| (words & bit).simd_eq(zero).select(zero, sum));
                for (sum, lanes) in sums
                    .iter()
                    .zip(self.lanes[out + lane..][..width].chunks_exact_mut(width / GROUP))
                {
                    sum.store_slice(lanes);
                }
            }
        }
    }
}
