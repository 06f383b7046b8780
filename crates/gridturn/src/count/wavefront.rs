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
use crate::error::Result;
use crate::memory::Lease;
use crate::watch::Meter;

/// The most rows in a band: enough to spread the cost of a column, and few enough for the fastest cache.
const BAND: usize = 256;
/// The vectors that are summed together, in registers.
const GROUP: usize = 8;
/// The lanes before a band's own, of which the last two stand for the rows above it.
const MARGIN: usize = 8;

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
    /// The routes that left by each move, for each lane, at the last few times; their number is a power of two.
    leaving: Vec<R>,
    times: usize,
    /// The same for each column of the two rows above the band.
    above: Vec<[R; 2]>,
    /// For each step, and then for turning, a word for each lane with a bit for each time. A read of
    /// the map fills as many such sets as a lane's words fit in 64 bits.
    masks: Vec<R>,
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
        Ok(Front {
            leaving: lease.zeroed(times * lags.len() * (MARGIN + band))?,
            above: lease.zeroed(if view.rows > band { view.cols * lags.len() } else { 0 })?,
            masks: lease.zeroed(64 / R::BITS * (view.steps.len() + 1) * band)?,
            skew: skew as usize,
            view,
            modulus,
            band,
            lags,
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
            self.leaving.fill(R::default());
            (-2 * self.skew as isize..0).for_each(|time| self.pass_down(time));
            for first in (0..=end).step_by(64) {
                meter.spend(self.band * self.lags.len())?;
                self.read_masks(top, last_lane, first);
                dispatch!(level, simd => {
                    for time in first..=end.min(first + 63) {
                        self.advance(simd, time);
                        if top == 0 && time == view.start_col as isize {
                            self.start(time);
                        }
                        self.pass_down(time);
                    }
                });
            }
            for &index in view.last.iter().filter(|_| is_last) {
                tally.add(&mut total, &self.leaving[self.arriving(index, end) + last_lane].into());
            }
        }
        Ok(total)
    }

    /// Where the first lane of the routes that leave by a move at some time is kept.
    #[inline(always)]
    fn place(&self, index: usize, time: isize) -> usize {
        ((time as usize & (self.times - 1)) * self.lags.len() + index) * (MARGIN + self.band)
            + MARGIN
    }

    /// The same for the routes that arrive by it.
    #[inline(always)]
    fn arriving(&self, index: usize, time: isize) -> usize {
        let (lag, lanes) = self.lags[index];
        self.place(index, time - lag as isize) - lanes
    }

    fn start(&mut self, time: isize) {
        for (index, _) in self.view.moves.iter().enumerate().filter(|(_, step)| step.may_be_first) {
            let at = self.place(index, time);
            self.leaving[at] = R::low_bits(1 % self.modulus);
        }
    }

    /// Brings in the rows above the band, and saves the band's last rows in columns already read.
    #[inline(always)]
    fn pass_down(&mut self, time: isize) {
        let moves = self.lags.len();
        for index in 0..moves {
            let at = self.place(index, time);
            for up in 1..=self.lags[index].1 {
                let col = time as usize;
                let (read, saved) = (
                    col.wrapping_add(self.skew * up),
                    col.wrapping_sub(self.skew * (self.band - up)),
                );
                let entry = |col: usize| col.wrapping_mul(moves).wrapping_add(index);
                self.leaving[at - up] =
                    self.above.get(entry(read)).map_or(R::default(), |rows| rows[up - 1]);
                if let Some(rows) = self.above.get_mut(entry(saved)) {
                    rows[up - 1] = self.leaving[at + self.band - up];
                }
            }
        }
    }

    /// Reads the map for 64 times from `first` on.
    fn read_masks(&mut self, top: usize, last_lane: usize, first: isize) {
        let kinds = self.view.steps.len() + 1;
        let mut strips = [0; 17];
        for lane in 0..=last_lane {
            self.view.read_masks(top + lane, first - (self.skew * lane) as isize, &mut strips);
            for (kind, strip) in strips[..kinds].iter().enumerate() {
                for part in 0..64 / R::BITS {
                    self.masks[(part * kinds + kind) * self.band + lane] =
                        R::low_bits(strip >> (part * R::BITS));
                }
            }
        }
    }

    /// Counts the routes that leave each cell of the front.
    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S, time: isize) {
        let (view, lanes) = (self.view, R::Vector::<S>::LEN);
        let modulus = R::Vector::<S>::splat(simd, R::low_bits(self.modulus));
        let bit = R::Vector::<S>::splat(simd, R::low_bits(1 << (time as usize % R::BITS)));
        let masks = time as usize % 64 / R::BITS * (view.steps.len() + 1) * self.band;
        for (index, step) in view.moves.iter().enumerate() {
            for first in (0..self.band).step_by(GROUP * lanes) {
                let mut sums = [R::Vector::<S>::splat(simd, R::default()); GROUP];
                let mut is_zero = true;
                for (before, kind) in [(&step.turning, view.steps.len()), (&step.always, step.step)]
                {
                    for &index in before {
                        let terms =
                            &self.leaving[self.arriving(index, time) + first..][..GROUP * lanes];
                        for (at, sum) in sums.iter_mut().enumerate() {
                            let term =
                                R::Vector::<S>::from_slice(simd, &terms[at * lanes..][..lanes]);
                            *sum = if is_zero {
                                term
                            } else {
                                (*sum + term).min(*sum + term - modulus)
                            };
                        }
                        is_zero = false;
                    }
                    if !is_zero {
                        let words =
                            &self.masks[masks + kind * self.band + first..][..GROUP * lanes];
                        for (at, sum) in sums.iter_mut().enumerate() {
                            let holds =
                                (R::Vector::<S>::from_slice(simd, &words[at * lanes..][..lanes])
                                    & bit)
                                    .simd_eq(bit);
                            *sum = holds.select(*sum, R::Vector::<S>::splat(simd, R::default()));
                        }
                    }
                }
                let at = self.place(index, time) + first;
                let out = &mut self.leaving[at..][..GROUP * lanes];
                for (at, sum) in sums.iter().enumerate() {
                    sum.store_slice(&mut out[at * lanes..][..lanes]);
                }
            }
        }
    }
}
