//! Exact counts cell by cell, for a map so narrow that most lanes of the wavefront would lie idle.

use num_bigint::BigUint;

use super::OneWayCount;
use crate::map::bits::Strips;
use crate::support::stats::Stats;
use crate::support::{Lease, Meter, Result};

impl OneWayCount<'_> {
    /// Whether [`OneWayCount::by_rows`] is the faster way to an exact count.
    pub fn is_narrow(&self) -> bool {
        self.cols < 32 && self.rows > 8 * self.cols
    }

    /// The view must be narrow.
    pub fn by_rows(&self, mut lease: Lease, meter: &mut Meter<'_>) -> Result<(BigUint, Stats)> {
        let (moves, cols) = (self.moves.len(), self.cols);
        // The routes that arrive by each move in each cell of this row and the next two.
        let mut arriving = lease.filled(3 * cols * moves, BigUint::ZERO)?;
        let first_of = |row: usize, col: usize| (row % 3 * cols + col) * moves;
        let mut masks = vec![0; self.steps.len() + 1];
        let (mut total, mut sum, mut limbs) =
            (BigUint::from(u8::from(self.stays)), BigUint::ZERO, 0);
        for row in 0..self.rows {
            self.read_masks(row, 0, |kind, Strips(words)| masks[kind] = words[0]);
            meter.spend(cols * moves * (1 + limbs / 32))?;
            for col in 0..cols {
                let (here, holds) = (first_of(row, col), |kind: usize| masks[kind] >> col & 1 == 1);
                if (row + 1, col) == (self.rows, self.goal_col) {
                    self.last.iter().for_each(|index| total += &arriving[here + index]);
                }
                for (index, step) in self.moves.iter().enumerate() {
                    let (down, next_col) =
                        (step.offset.0 as usize, col.wrapping_add_signed(step.offset.1));
                    if next_col >= cols {
                        continue;
                    }
                    // To assign to a number keeps its memory.
                    sum.clone_from(&BigUint::ZERO);
                    if holds(step.step) {
                        let turning = step.turning.iter().filter(|_| holds(self.steps.len()));
                        step.always
                            .iter()
                            .chain(turning)
                            .for_each(|term| sum += &arriving[here + term]);
                        sum += u8::from(step.may_be_first && (row, col) == (0, self.start_col));
                    }
                    while sum.iter_u64_digits().len() > limbs {
                        // Every number may grow as long as this one, in a vector that doubles.
                        lease.take::<u64>(2 * arriving.len())?;
                        limbs += 1;
                    }
                    std::mem::swap(&mut arriving[first_of(row + down, next_col) + index], &mut sum);
                }
            }
        }
        Ok((total, Stats::new("rows", (self.rows * cols) as u64, "cells")))
    }
}
