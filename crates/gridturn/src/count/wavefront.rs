//! Counts where the headings cannot lead back, on vectors.
//!
//! A cell needs its neighbour in the same row, so a vector cannot run along a row. Instead each lane
//! takes its own row, a little behind the lane above, and the slanted front moves right one column
//! at a time. The map is crossed in bands of rows, and only the last two rows of a band are kept.
//!
//! By a modulus, a count is one remainder. An exact count is a series of digits that grows as needed.

use std::ops::Range;

use fearless_simd::prelude::*;
use num_bigint::BigUint;

use super::OneWayCount;
use super::schedule::Round;
use super::slant::{Lines, MARGIN, SlantedMasks, Word};
use crate::lanes::{Level, dispatch};
use crate::map::bits::Strips;
use crate::support::stats::Stats;
use crate::support::{Lease, Meter, Result};

/// The vectors that are summed together, in registers.
const GROUP: usize = 8;

impl OneWayCount<'_> {
    pub fn by_wavefront(
        &self,
        modulus: Option<u64>,
        level: Level,
        lease: Lease,
        meter: &mut Meter<'_>,
    ) -> Result<(BigUint, Stats)> {
        let (count, bits) = match modulus {
            // The sum of two remainders must fit.
            Some(base) if base <= 1 << 31 => {
                (Front::<u32, false>::new(self, base, lease)?.cross(level, meter)?, 32)
            }
            Some(base) => (Front::<u64, false>::new(self, base, lease)?.cross(level, meter)?, 64),
            None => {
                // So must a digit from every term of a sum, and a carry.
                let terms = self.moves.iter().map(|step| step.always.len() + step.turning.len());
                let base = 1 << (terms.max().unwrap_or(0) as u64 + 1).leading_zeros();
                (Front::<u64, true>::new(self, base, lease)?.cross(level, meter)?, 64)
            }
        };
        let stats = Stats::new("wavefront", (self.rows * self.cols) as u64, "cells");
        Ok((count, stats.on_vectors(level, bits)))
    }
}

struct Front<'a, W, const EXACT: bool> {
    view: &'a OneWayCount<'a>,
    /// The modulus or, for an `EXACT` count, the power of two that its digits count in.
    base: u64,
    /// The rows in a band, and how many columns each lane is behind the one above.
    band: usize,
    skew: usize,
    /// By digit, time and move: the routes that left at the last few times, whose number is a power of two.
    routes: Lines<W>,
    /// What to do at each of those times.
    schedule: Vec<Round>,
    /// For each digit, the routes that left each column of the band above, for each line that is handed down.
    above: Vec<Vec<W>>,
    masks: SlantedMasks<W>,
    lease: Lease,
}

impl<'a, W: Word, const EXACT: bool> Front<'a, W, EXACT> {
    fn new(view: &'a OneWayCount<'a>, base: u64, mut lease: Lease) -> Result<Self> {
        let offsets = || view.moves.iter().map(|step| step.offset);
        let skew =
            (1..).find(|skew| offsets().all(|(down, right)| skew * down + right > 0)).unwrap_or(1);
        // A band has enough rows to spread the cost of a column, and few enough for the fastest cache.
        let band = view.rows.next_multiple_of(64).clamp(64, if EXACT { 64 } else { 256 });
        let routes = Lines::new(band);
        let mut front = Front {
            skew: skew as usize,
            schedule: Round::schedule(view, skew, &routes),
            above: Vec::new(),
            masks: SlantedMasks::new(view, band, &mut lease)?,
            view,
            base,
            band,
            routes,
            lease,
        };
        (0..=usize::from(EXACT)).try_for_each(|_| front.add_digit())?;
        Ok(front)
    }

    /// The highest of several digits is always zero, so that no carry is lost.
    #[inline(always)]
    fn digits(&self) -> usize {
        if EXACT { self.above.len() } else { 1 }
    }

    #[cold]
    fn add_digit(&mut self) -> Result<()> {
        self.routes.add(self.schedule.len() * self.view.moves.len(), &mut self.lease)?;
        let cols = if self.view.rows > self.band { self.view.cols } else { 0 };
        self.above.push(self.lease.zeroed(cols * self.schedule[0].handed.len())?);
        Ok(())
    }

    fn cross(&mut self, level: Level, meter: &mut Meter<'_>) -> Result<BigUint> {
        let (view, mut total) = (self.view, BigUint::ZERO);
        for top in (0..view.rows).step_by(self.band) {
            let rows = (view.rows - top).min(self.band);
            let is_last = top + rows == view.rows;
            // Time is the first lane's column. It starts early, when the rows above reach column 0.
            let end = self.skew * (rows - 1) + if is_last { view.goal_col } else { view.cols - 1 };
            self.routes.words_mut().fill(W::default());
            (1..=2 * self.skew).rev().for_each(|early| self.pass_down(early.wrapping_neg()));
            for first in (0..=end).step_by(Strips::CELLS) {
                self.masks.read(level, view, (top, rows), (first, self.skew));
                for first in (first..(end + 1).min(first + Strips::CELLS)).step_by(W::BITS) {
                    meter.spend(W::BITS * self.digits() * view.moves.len())?;
                    let times = first..(end + 1).min(first + W::BITS);
                    dispatch!(level, simd => self.run(simd, times, (top, rows)))?;
                }
            }
            for digit in (0..self.digits()).rev().filter(|_| is_last) {
                let (routes, arriving) = (self.routes.words(), &self.round(end).arriving);
                let line = |&index: &usize| arriving[index] as usize + digit * self.digit_words();
                let routes = view.last.iter().map(|index| routes[line(index) + rows - 1].into());
                total = routes.fold(total * self.base, |total, routes: u64| total + routes);
            }
        }
        total += u8::from(view.stays);
        Ok(if EXACT { total } else { total % self.base })
    }

    #[inline(always)]
    fn round(&self, time: usize) -> &Round {
        &self.schedule[time & (self.schedule.len() - 1)]
    }

    /// How far apart the digits of one number are.
    #[inline(always)]
    fn digit_words(&self) -> usize {
        self.routes.start(self.schedule.len() * self.view.moves.len()) - MARGIN
    }

    #[inline(always)]
    fn run<S: Simd>(
        &mut self,
        simd: S,
        times: Range<usize>,
        (top, rows): (usize, usize),
    ) -> Result<()> {
        // The lanes that have reached the map, and have not been off it for so long that they hold only zeros.
        let passed = times.start.saturating_sub(self.view.cols + self.schedule.len()) / self.skew;
        let lanes = passed..rows.min(times.end / self.skew + 1);
        for time in times {
            if self.advance(simd, time, &lanes) {
                self.add_digit()?;
            }
            if top == 0 && time == self.view.start_col {
                self.start(time);
            }
            self.pass_down(time);
        }
        Ok(())
    }

    fn start(&mut self, time: usize) {
        for (index, _) in self.view.moves.iter().enumerate().filter(|(_, step)| step.may_be_first) {
            let at = self.round(time).sums[index].leaving as usize;
            self.routes.words_mut()[at] = W::low_bits(1 % self.base);
        }
    }

    /// Brings the rows above the band into its margin, and saves its last rows in columns already read.
    #[inline(always)]
    fn pass_down(&mut self, time: usize) {
        let (handed, digit_words) =
            (&self.schedule[time & (self.schedule.len() - 1)].handed, self.digit_words());
        let digits = self.digits();
        for (way, &(line, up)) in handed.iter().enumerate() {
            let entry = |col: usize| col.wrapping_mul(handed.len()).wrapping_add(way);
            let read = entry(time.wrapping_add(self.skew * up));
            let saved = entry(time.wrapping_sub(self.skew * (self.band - up)));
            let (routes, mut at) = (self.routes.words_mut(), line as usize - up);
            for above in &mut self.above[..digits] {
                routes[at] = above.get(read).copied().unwrap_or_default();
                if let Some(saved) = above.get_mut(saved) {
                    *saved = routes[at + self.band];
                }
                at += digit_words;
            }
        }
    }

    /// Counts the routes that leave each cell of the front. Says whether the counts need another digit.
    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S, time: usize, lanes: &Range<usize>) -> bool {
        let (width, zero) =
            (GROUP * W::Vector::<S>::LEN, W::Vector::<S>::splat(simd, W::default()));
        let [base, bit] = [self.base - u64::from(EXACT), 1 << (time % W::BITS)].map(W::low_bits);
        let (base, shift) = (W::Vector::<S>::splat(simd, base), self.base.ilog2());
        let (digits, digit_words) = (self.digits(), self.digit_words());
        let (routes, mut highest) = (self.routes.words_mut(), zero);
        let groups = lanes.start / width..lanes.end.div_ceil(width);
        let turning = self.masks.at(self.view.steps.len(), time);
        // Combines each of a group of vectors with the one at the same place in some words.
        macro_rules! with {
            ($group:ident, $words:expr, $at:expr, |$ours:ident, $theirs:ident| $result:expr) => {
                let line = $words[$at as usize..$at as usize + width].chunks_exact(width / GROUP);
                for (slot, lanes) in $group.iter_mut().zip(line) {
                    let ($ours, $theirs) = (*slot, W::Vector::<S>::from_slice(simd, lanes));
                    *slot = $result;
                }
            };
        }
        for sum in &self.schedule[time & (self.schedule.len() - 1)].sums {
            let Some((&first, terms)) = sum.terms.split_first() else {
                // Only a first step takes this move, and its count must not outlive its time.
                routes[sum.leaving as usize] = W::default();
                continue;
            };
            let (turns, always) = terms.split_at(sum.turning.saturating_sub(1));
            let legal = self.masks.at(sum.step, time);
            for group in groups.clone() {
                let lane = (group * width) as u32;
                let [mut sums, mut carries] = [[zero; GROUP]; 2];
                for digit in 0..digits {
                    let routes = &mut routes[digit * digit_words + lane as usize..];
                    macro_rules! add {
                        ($terms:expr) => {
                            for &term in $terms {
                                with!(sums, routes, term, |sum, term| match EXACT {
                                    true => sum + term,
                                    false => (sum + term).min(sum + term - base),
                                });
                            }
                        };
                    }
                    with!(sums, routes, first, |_sum, term| term);
                    if sum.turning > 0 {
                        add!(turns);
                        with!(sums, turning, lane, |sum, words| (words & bit)
                            .simd_eq(zero)
                            .select(zero, sum));
                    }
                    add!(always);
                    with!(sums, legal, lane, |sum, words| (words & bit)
                        .simd_eq(zero)
                        .select(zero, sum));
                    let line = routes[sum.leaving as usize..sum.leaving as usize + width]
                        .chunks_exact_mut(width / GROUP);
                    for ((sum, carry), lanes) in sums.iter_mut().zip(&mut carries).zip(line) {
                        if EXACT {
                            (*sum, *carry) = ((*sum + *carry) & base, (*sum + *carry) >> shift);
                        }
                        sum.store_slice(lanes);
                    }
                }
                for sum in sums {
                    highest |= sum;
                }
            }
        }
        EXACT && highest.simd_eq(zero).any_false()
    }
}
