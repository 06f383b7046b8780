//! The one place that chooses how a question is searched: by which program, and from which end.
//!
//! Every choice follows from the question and from counts of work, never from a clock or from what
//! was asked before. So the same input gives the same route.

use super::journey::Journey;
use crate::lanes::Lane;
use crate::map::{Cell, Pose};
use crate::model::Ranking;
use crate::router::Router;
use crate::router::pool::{Loan, widening};
use crate::rules::Minimize;
use crate::search::{Attempt, Plan, Reach, Task};
use crate::support::{Error, Meter, Result};

/// A search that has had so many visits lets one from the goals have some: at first, and then for each so many more.
///
/// A goal that is walled in, faces a wall or is dear to enter makes the search from the starts flood the map, where
/// the other ends at once. Otherwise the visits are wasted, so they are few.
const FIRST_LOOK: (u64, u64) = (256, 14);
const LATER_LOOKS: u64 = 32;

/// A finished search for the best route, and the task as it saw it.
pub(super) struct Searched<'a, T: Lane> {
    pub search: Loan<'a, T>,
    pub task: Task<'a>,
}

impl Router {
    /// The plan for the best route of a task.
    pub(super) fn route_plan(&self, task: &Task<'_>) -> Plan {
        let (model, mut minimize) = (&self.model, self.rules().minimize);
        if minimize == Minimize::Turns && task.overlay.is_some_and(|overlay| overlay.by_cost) {
            minimize = Minimize::CostThenTurns;
        }
        // Where steps can be free, the fewest decide among equal routes.
        let steps = model.pricing.has_free_steps();
        let is_ranked = steps || minimize != Minimize::Cost;
        let leg_bits = if is_ranked { (task.via.len() + 1).next_power_of_two().ilog2() } else { 0 };
        let has_free_ends = task.via.is_empty()
            && task.sources.iter().chain(task.targets).all(|pose| pose.heading.is_none());
        let gated = task.overlay.is_some_and(|overlay| overlay.forbids_turns);
        Plan {
            // The classic algorithms are there to be studied, so they keep the textbook's states.
            by_axis: task.algorithm.sweeps() && has_free_ends && !gated && model.never_reverses(),
            gated,
            ranking: Ranking {
                minimize,
                steps,
                leg_bits,
                fine_bits: task.overlay.map_or(0, |overlay| overlay.fine_bits),
                ..Ranking::default()
            },
            ..Plan::default()
        }
    }

    /// The plan for the costs from or to some ends, with or without a heading in each cell.
    pub(super) fn field_plan(&self, ends: &[Pose], backward: bool, by_heading: bool) -> Plan {
        let is_free = !by_heading && ends.iter().all(|pose| pose.heading.is_none());
        Plan { backward, by_axis: is_free && self.model.never_reverses(), ..Plan::default() }
    }

    /// Searches until the best route of a journey is known, and fails if there is none. `reversed` is room for
    /// the waypoints. The search from the goals may be the one that finds it, if `either_way`.
    pub(super) fn search_best<'a, T: Lane>(
        &'a self,
        (journey, plan, task): (&Journey<'_>, Plan, Task<'a>),
        reversed: &'a mut Vec<Cell>,
        either_way: bool,
        meter: &mut Meter<'_>,
    ) -> Attempt<Searched<'a, T>> {
        let mut found = Searched { search: self.pool.begin::<T>(plan, &task, meter)?, task };
        if !found.search.advance(&task, FIRST_LOOK.0, meter)? {
            reversed.extend(task.via.iter().rev());
            let back = Task {
                sources: task.targets,
                via: reversed,
                targets: task.sources,
                reach: Reach::Best,
                ..task
            };
            let mut behind = self.pool.begin::<T>(Plan { backward: true, ..plan }, &back, meter)?;
            let (mut ahead, mut look) = FIRST_LOOK;
            loop {
                if behind.advance(&back, look, meter)? {
                    match either_way || behind.goals.finish().is_none() {
                        true => found = Searched { search: behind, task: back },
                        false => found.search.finish(&task, meter)?,
                    }
                    break;
                }
                if found.search.advance(&task, ahead, meter)? {
                    break;
                }
                (ahead, look) = (2 * ahead, ahead / LATER_LOOKS);
            }
        }
        if found.search.goals.finish().is_some() {
            return Ok(found);
        }
        let places = found.search.store.places();
        let (tiles, leg) =
            (places.len(), places.map(|place| place.leg as usize).max().unwrap_or(0));
        let leg = if found.search.program.plan.backward { task.via.len() - leg } else { leg };
        Err(self
            .unreachable(
                journey,
                (leg, tiles),
                found.search.stats(task.algorithm, meter.done),
                meter,
            )
            .into())
    }

    /// What to say in place of an error about costs that are too large: that there is no route at any
    /// cost, if so, and otherwise which weight is to blame.
    pub(super) fn explain(
        &self,
        error: Error,
        journey: Option<&Journey<'_>>,
        meter: &mut Meter<'_>,
    ) -> Error {
        let Error::Limit { message, .. } = &error else { return error };
        if let Some(journey) = journey {
            let (plan, task) = (
                Plan {
                    ranking: Ranking { free: true, steps: true, ..Ranking::default() },
                    ..Plan::default()
                },
                journey.task(self),
            );
            let task = Task { limit: u128::MAX, ..task };
            let found: Result<()> = widening!(self.pool, plan, T => self.search_best::<T>((journey, plan, task), &mut Vec::new(), true, meter).map(drop));
            if let Err(other) = found {
                return other;
            }
        }
        match self.model.outsized_weight() {
            Some((cell, weight)) => Error::Limit {
                message: format!(
                    "the weight at {} is {weight:e}, and {message}",
                    self.model.shape().name(cell)
                ),
                weight: Some(weight),
            },
            None => error,
        }
    }
}
