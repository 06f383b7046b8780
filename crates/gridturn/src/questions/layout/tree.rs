//! Routes one net: from its start to a goal, and then from all that is laid to the nearest goal left.

use super::board::Board;
use crate::answers::Route;
use crate::map::{Cell, Pose};
use crate::questions::journey::Journey;
use crate::router::Router;
use crate::rules::Minimize;
use crate::search::Algorithm;
use crate::support::{Error, Meter, Result};

/// The most goals that are tried as the first of a tree, and the most branches to grow in those trials.
const FIRSTS: usize = 12;
const BRANCHES: usize = 600;

/// The branches of a net, or the goals that they could not reach.
pub(super) type Grown = Result<Vec<Route>, Vec<Pose>>;

#[derive(Clone, Copy)]
pub(super) struct Tree<'a> {
    pub router: &'a Router,
    pub ends: &'a [Pose],
    /// The goal of the first branch, by its place among the ends. Otherwise that is the nearest too.
    pub first: Option<usize>,
}

/// What makes some routes better than others: the turns where they come first, and then the cost.
pub(super) fn merit(router: &Router, branches: &[Route]) -> (usize, f64) {
    let turns = branches.iter().filter(|_| router.rules().minimize == Minimize::Turns);
    (turns.map(Route::turns).sum(), branches.iter().fold(0.0, |sum, branch| sum + branch.cost()))
}

impl Tree<'_> {
    /// The best on an empty board. A trunk to a far goal is often best, so it tries several and keeps that one as `first`.
    pub fn grow_alone(&mut self, meter: &mut Meter<'_>) -> Result<Grown> {
        let mut best = self.grow(None, f64::INFINITY, meter)?;
        let goals = self.ends.len() - 1;
        let trials = if goals > 1 { goals.min(FIRSTS).min(BRANCHES / goals) } else { 0 };
        for trial in 0..trials {
            let tree = Tree { first: Some(1 + trial * goals / trials), ..*self };
            let Ok(known) = best.as_ref().map(|best| merit(self.router, best)) else { break };
            match tree.grow(None, known.1, meter)? {
                Ok(branches) if merit(self.router, &branches) < known => {
                    (best, *self) = (Ok(branches), tree)
                }
                _ => {}
            }
        }
        Ok(best)
    }

    /// Grows it under the tolls of a board. Where cost comes first, it gives up unless it costs less than `below`.
    pub fn grow(
        &self,
        board: Option<&Board>,
        mut below: f64,
        meter: &mut Meter<'_>,
    ) -> Result<Grown> {
        let (router, shape, mut lease) =
            (self.router, self.router.model.shape(), self.router.lease());
        let (mut goals, mut branches) =
            (lease.collect(self.ends[1..].iter().copied())?, Vec::new());
        let mut cells: Vec<Cell> = Vec::new();
        while !goals.is_empty() {
            let mut scratch = router.lease();
            let (starts, wanted) = match self.first {
                _ if !branches.is_empty() => {
                    (scratch.collect(cells.iter().map(|&cell| cell.into()))?, &goals[..])
                }
                Some(first) => (vec![self.ends[0]], &self.ends[first..=first]),
                None => (vec![self.ends[0]], &goals[..]),
            };
            let wanted = scratch.collect(wanted.iter().copied())?;
            let is_limited = below.is_finite() && router.rules().minimize != Minimize::Turns;
            let journey = Journey {
                limit: is_limited
                    .then(|| router.model.pricing.ticks_within(below).saturating_sub(1)),
                overlay: board.map(|board| &board.overlay),
                ..router.between(starts, wanted, scratch)
            };
            let branch = match router.best_route(&journey, Algorithm::Auto, meter) {
                Err(Error::NoRoute { .. }) => return Ok(Err(goals)),
                branch => branch?,
            };
            let reached =
                goals.iter().position(|&goal| shape.position(goal) == branch.goal_position());
            goals.remove(reached.expect("a route ends at one of its goals"));
            if !goals.is_empty() {
                // A branch that left a crossing would spoil it.
                let is_free = |&cell: &Cell| board.is_none_or(|board| !board.is_crossed(cell));
                let mut along = branch.sites().map(|site| shape.cell(site));
                along.try_for_each(|cell| match cells.is_empty() || is_free(&cell) {
                    true => lease.push(&mut cells, cell),
                    false => Ok(()),
                })?;
            }
            below -= branch.cost();
            lease.take::<u8>(branch.bytes())?;
            lease.push(&mut branches, branch)?;
        }
        Ok(Ok(branches))
    }
}
