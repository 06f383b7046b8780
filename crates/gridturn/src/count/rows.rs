//! Exact counts, row by row.
//!
//! The time goes into big integers, so moves that follow the same moves share one sum, and a number
//! that nothing else needs is added to in place.

use std::rc::Rc;

use num_bigint::BigUint;

use super::OneWayCount;
use crate::Stats;
use crate::bits::Strips;
use crate::error::Result;
use crate::memory::Lease;
use crate::watch::Meter;

/// `None` is zero.
type Number = Option<Rc<BigUint>>;

/// Moves that may follow the same moves.
struct Sum {
    /// Those earlier moves, each with whether no later sum needs it.
    terms: Vec<(usize, bool)>,
    moves: Vec<usize>,
}

impl OneWayCount<'_> {
    pub fn exactly(&self, mut lease: Lease, meter: &mut Meter<'_>) -> Result<(BigUint, Stats)> {
        let (moves, cols) = (self.moves.len(), self.cols);
        let kept = 1 + self.moves.iter().map(|step| step.offset.0 as usize).max().unwrap_or(0);
        // The routes that arrive by each move in each cell of the next few rows.
        let mut arriving: Vec<Number> = lease.filled(kept * cols * moves, None)?;
        let (sums, mut masks) =
            ([self.sums(false), self.sums(true)], vec![Strips::default(); self.steps.len() + 1]);
        let (mut total, mut spare, mut limbs) =
            (BigUint::from(u8::from(self.stays)), Spare::default(), 0);
        for row in 0..self.rows {
            let place = |down: isize, col: isize| {
                ((row + down as usize) % kept * cols).wrapping_add_signed(col).wrapping_mul(moves)
            };
            let targets = self
                .moves
                .iter()
                .enumerate()
                .map(|(index, step)| place(step.offset.0, step.offset.1).wrapping_add(index));
            let (targets, first): (Vec<usize>, _) = (targets.collect(), place(0, 0));
            for col in 0..cols {
                if col % Strips::CELLS == 0 {
                    self.read_masks(row, col as isize, &mut masks);
                    meter.spend(Strips::CELLS.min(cols) * moves * (1 + limbs / 32))?;
                }
                let (here, holds) =
                    (first + col * moves, |kind: usize| masks[kind].holds(col % Strips::CELLS));
                let goes = |&index: &usize| {
                    holds(self.moves[index].step)
                        && col.wrapping_add_signed(self.moves[index].offset.1) < cols
                };
                let target = |index: usize| targets[index].wrapping_add(col * moves);
                if (row, col) == (0, self.start_col) {
                    for index in
                        (0..moves).filter(|index| self.moves[*index].may_be_first && goes(index))
                    {
                        arriving[target(index)] = Some(Rc::new(1_u8.into()));
                    }
                }
                if (row + 1, col) == (self.rows, self.goal_col) {
                    self.last
                        .iter()
                        .flat_map(|index| &arriving[here + index])
                        .for_each(|routes| total += &**routes);
                }
                for sum in &sums[usize::from(holds(self.steps.len()))] {
                    let mut routes = None;
                    for &(term, is_last) in &sum.terms {
                        let term = &mut arriving[here + term];
                        routes =
                            spare.add(routes, if is_last { term.take() } else { term.clone() });
                    }
                    let Some(routes) = routes else { continue };
                    if routes.iter_u64_digits().len() > limbs {
                        // Every number may grow as long as this one, in a vector that doubles.
                        lease.take::<u64>(arriving.len() * if limbs == 0 { 10 } else { 2 })?;
                        limbs += 1;
                    }
                    for &index in sum.moves.iter().filter(|index| goes(index)) {
                        arriving[target(index)] = Some(Rc::clone(&routes));
                    }
                }
            }
        }
        Ok((total, Stats::new("rows", (self.rows * cols) as u64, "cells")))
    }

    /// The sums to make in a cell that does or does not allow turning. Together they use up every arrival.
    fn sums(&self, may_turn: bool) -> Vec<Sum> {
        let mut by_terms = std::collections::BTreeMap::<Vec<usize>, Vec<usize>>::new();
        for (index, step) in self.moves.iter().enumerate() {
            let mut terms = [&step.always[..], if may_turn { &step.turning } else { &[] }].concat();
            terms.sort_unstable();
            by_terms.entry(terms).or_default().push(index);
        }
        let mut is_unused = vec![true; self.moves.len()];
        let mut mark = |terms: Vec<usize>| {
            terms.into_iter().map(|term| (term, std::mem::take(&mut is_unused[term]))).collect()
        };
        let mut sums: Vec<Sum> =
            by_terms.into_iter().map(|(terms, moves)| Sum { terms: mark(terms), moves }).collect();
        sums.reverse();
        let dead_ends = (0..self.moves.len()).filter(|&index| is_unused[index]);
        sums.extend(dead_ends.map(|index| Sum { terms: vec![(index, true)], moves: Vec::new() }));
        sums
    }
}

/// A few numbers that are done with, kept for their memory.
#[derive(Default)]
struct Spare(Vec<Rc<BigUint>>);

impl Spare {
    #[inline(always)]
    fn add(&mut self, a: Number, b: Number) -> Number {
        let (a, b) = match (a, b) {
            (Some(a), Some(b)) => (a, b),
            (a, b) => return a.or(b),
        };
        let (mut sum, term) = if Rc::strong_count(&a) == 1 { (a, b) } else { (b, a) };
        if Rc::strong_count(&sum) > 1
            && let Some(mut copy) = self.0.pop()
        {
            Rc::make_mut(&mut copy).clone_from(&sum);
            sum = copy;
        }
        *Rc::make_mut(&mut sum) += &*term;
        if Rc::strong_count(&term) == 1 && self.0.len() < 16 {
            self.0.push(term);
        }
        Some(sum)
    }
}
