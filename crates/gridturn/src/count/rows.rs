//! Exact counts, row by row, with big integers added in place.

use num_bigint::BigUint;

use super::OneWayCount;
use crate::Stats;
use crate::error::Result;
use crate::memory::Lease;
use crate::watch::Meter;

impl OneWayCount<'_> {
    pub fn exactly(&self, mut lease: Lease, meter: &mut Meter<'_>) -> Result<(BigUint, Stats)> {
        let (moves, cols) = (self.moves.len(), self.cols);
        let kept = 1 + self.moves.iter().map(|step| step.offset.0 as usize).max().unwrap_or(0);
        // The routes that leave each cell of the last few rows, by each move.
        let mut leaving = lease.filled(kept * cols * moves, BigUint::ZERO)?;
        let (mut masks, mut total, mut limbs) =
            (vec![0; self.steps.len() + 1], BigUint::from(u8::from(self.stays)), 0);
        for row in 0..self.rows {
            // Where in `leaving` each move that arrives in this row is to be found, for column 0.
            let origins = self.moves.iter().enumerate().map(|(index, step)| {
                (row + kept - step.offset.0 as usize) % kept * cols * moves + index
            });
            let origins: Vec<usize> = origins.collect();
            let arriving = |index: usize, col: usize| {
                let from = col.wrapping_add_signed(-self.moves[index].offset.1);
                (from < cols).then(|| origins[index] + from * moves)
            };
            for col in 0..cols {
                if col % 64 == 0 {
                    self.read_masks(row, col as isize, &mut masks);
                    meter.spend(64 * moves * (1 + limbs / 32))?;
                }
                let holds = |mask: u64| mask >> (col % 64) & 1 == 1;
                for (index, step) in self.moves.iter().enumerate() {
                    let here = (row % kept * cols + col) * moves + index;
                    let mut sum = std::mem::take(&mut leaving[here]);
                    let turning =
                        if holds(masks[self.steps.len()]) { &step.turning[..] } else { &[] };
                    let before =
                        step.always.iter().chain(turning).filter(|_| holds(masks[step.step]));
                    let mut terms =
                        before.filter_map(|&index| arriving(index, col)).map(|at| &leaving[at]);
                    sum.clone_from(terms.next().unwrap_or(&BigUint::ZERO));
                    terms.for_each(|term| sum += term);
                    if row == 0 && col == self.start_col && step.may_be_first {
                        sum += 1_u8;
                    }
                    if sum.iter_u64_digits().len() > limbs {
                        // Every number may grow as long as this one, in a vector that doubles.
                        lease.take::<u64>(2 * leaving.len())?;
                        limbs += 1;
                    }
                    leaving[here] = sum;
                }
            }
            if row + 1 == self.rows {
                self.last
                    .iter()
                    .filter_map(|&index| arriving(index, self.goal_col))
                    .for_each(|at| total += &leaving[at]);
            }
        }
        Ok((total, Stats::new("rows", (self.rows * cols) as u64, "cells")))
    }
}
