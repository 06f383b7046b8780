//! The one place that chooses how a question is searched: by which engine and program, under which guide, and from which end.
//!
//! Every choice follows from the question and from counts of work, never from a clock or from what
//! was asked before. So the same input gives the same route.

use std::sync::Arc;

use super::journey::Journey;
use crate::lanes::{Lane, Ticks};
use crate::map::{Cell, Pose};
use crate::model::{Floor, Ranking, Relaxed};
use crate::router::Router;
use crate::router::pool::{Loan, widening};
use crate::rules::Minimize;
use crate::search::{
    Algorithm, Attempt, Bearings, Guide, Landmarks, Plan, Reach, Search, Steering, Survey, Task,
};
use crate::shortcuts::is_cluttered;
use crate::support::{Error, Meter, Result};

/// A search that is taking long lets one from the goals have some visits: so many at first, and then one for each so many more.
///
/// A goal that is walled in, faces a wall or is dear to enter makes the search from the starts flood the map, where
/// the other ends at once. Otherwise the visits are wasted, so they are few.
const FIRST_LOOK: u64 = 14;
const LATER_LOOKS: u64 = 32;

/// The visits of a search between two looks, at first.
const ROUND: u64 = 256;

/// After how many visits a search between two cells is taking long.
pub(super) fn before_looking(start: Cell, goal: Cell) -> u64 {
    64 + (start.row.abs_diff(goal.row) + start.col.abs_diff(goal.col)) as u64
}

/// A search under heavy rules is surveyed once it has had so many visits for each leg.
const BEFORE_SURVEY: u64 = 128;

/// A route through so many waypoints is searched a leg at a time. That takes no survey.
const LONG_TOUR: usize = 16;

/// A batch is never prepared for with more memory than this, nor with more than a quarter of the budget.
const LARGEST_UNASKED: u64 = 1 << 30;

/// An engine that reads the walls alone; see `shortcuts/`.
#[derive(Clone, Copy)]
pub(super) enum Shortcut {
    /// With the detour that costs no more than a turn.
    BendScan { spare: usize },
    /// With the prices of a straight step and of a diagonal.
    JumpPoints { prices: [u64; 2] },
}

/// Lets a search that is taking long and one from the other end take turns, and says whether that other ended first.
///
/// `advance` gives some work to the other or not, and says whether it is done.
pub(super) fn race<E>(mut advance: impl FnMut(bool, u64) -> Result<bool, E>) -> Result<bool, E> {
    let (mut ahead, mut look) = (ROUND, FIRST_LOOK);
    loop {
        if advance(true, look)? {
            return Ok(true);
        }
        if advance(false, ahead)? {
            return Ok(false);
        }
        (ahead, look) = (2 * ahead, ahead / LATER_LOOKS);
    }
}

/// A finished search for the best route, and the task as it saw it.
pub(super) struct Searched<'a, T: Lane> {
    pub search: Loan<'a, Search<T>>,
    pub task: Task<'a>,
}

impl Router {
    /// The shortcut to try for a journey's best route, if any is exact there and likely to win.
    pub(super) fn shortcut(&self, journey: &Journey<'_>, algorithm: Algorithm) -> Option<Shortcut> {
        let floor = self.model.floor.filter(|_| algorithm == Algorithm::Auto)?;
        let ([Pose { cell: start, heading: None }], [Pose { cell: goal, heading: None }]) =
            (&journey.starts[..], &journey.goals[..])
        else {
            return None;
        };
        match floor {
            _ if start == goal || !journey.via.is_empty() || journey.overlay.is_some() => None,
            Floor::Square { step, turn } => {
                Some(Shortcut::BendScan { spare: (turn / (2 * step)) as usize })
            }
            Floor::Octile { .. } if is_cluttered(self.model.open(), *start, *goal) => None,
            Floor::Octile { straight, diagonal } => {
                Some(Shortcut::JumpPoints { prices: [straight, diagonal] })
            }
        }
    }

    /// Whether to search a task a leg at a time. A rounded bend may pass a waypoint with no node there to hand on.
    pub(super) fn goes_leg_by_leg(&self, task: &Task<'_>) -> bool {
        task.via.len() >= LONG_TOUR && task.algorithm.sweeps() && !self.rules().rounds_bends()
    }

    /// Finishes the search of one leg, unless it floods the map where a search of all the legs at once would not.
    ///
    /// That one stops at the cost of the whole route, so it need not wait for a state that is very dear at a
    /// waypoint. It also has a look from the goals, which is worth the `earlier` legs' visits over again.
    pub(super) fn finish_leg<T: Lane>(
        search: &mut Search<T>,
        task: &Task<'_>,
        earlier: u64,
        meter: &mut Meter<'_>,
    ) -> Attempt<bool> {
        let span = before_looking(task.sources[0].cell, task.targets[0].cell);
        let mut visits = if task.via.is_empty() { earlier } else { span };
        while !search.advance(task, visits, meter)? {
            if task.via.is_empty() || search.arrivals(task).next().is_some() {
                // The routes that tie may fill all the box between the two ends.
                let tied = span.saturating_mul(span) / 16;
                return search.advance(task, 4 * visits + tied, meter);
            }
            visits *= 2;
        }
        Ok(true)
    }

    /// How many of a batch's queries to try, to learn whether it repays landmarks; 0 if it cannot.
    pub(super) fn tries_before_preparing(&self, count: usize) -> usize {
        let (rows, cols) = self.model.shape().tiles();
        let fits = (rows * cols) as u64 * Landmarks::TILE_BYTES
            <= LARGEST_UNASKED.min(self.max_memory() / 4);
        let can_help = !self.is_prepared() && self.rules().minimize != Minimize::Turns;
        if fits && can_help && count >= 128 { (count / 32).min(32) } else { 0 }
    }

    /// Whether so many searches of about this effort would repay landmarks, which save half or more of it.
    pub(super) fn repays_landmarks(&self, effort: u64, count: usize) -> bool {
        let (shape, open) = (self.model.shape(), self.model.open());
        let tiles = shape.whole().tiles(shape).filter(|&corner| open.block(corner) != 0).count();
        // A flood visits a tile little more than once, and its costs are then stored.
        let flood = tiles * (4 * self.model.steps().len() + 24);
        effort.saturating_mul(count as u64) / 2 > (flood * (Landmarks::COUNT + 1)) as u64
    }

    /// Whether landmarks can steer toward some targets: they bound the way to the nearest, so all must lie together.
    pub(super) fn lie_together(&self, targets: &[Pose]) -> bool {
        let span = |along: fn(Cell) -> usize| {
            let places = targets.iter().map(|pose| along(pose.cell));
            places.clone().max().unwrap_or(0) - places.min().unwrap_or(0)
        };
        let shape = self.model.shape();
        span(|cell| cell.row).max(span(|cell| cell.col)) <= shape.rows.max(shape.cols) / 8
    }

    /// A search that has begun a task, steered by landmarks where there are any and they bound what it minimises.
    pub(super) fn begin_steered<T: Lane>(
        &self,
        (plan, task): (Plan, &Task<'_>),
        landmarks: Option<&Arc<Landmarks>>,
        meter: &mut Meter<'_>,
    ) -> Attempt<Loan<'_, Search<T>>> {
        let mut search = self.pool.begin::<T>(plan, task, meter)?;
        if let Some(table) = landmarks.filter(|_| takes_guide(plan, task)) {
            let ends = (task.via, task.targets.iter().map(|pose| pose.cell));
            search.steer(
                task,
                Guide::Landmarks(Bearings::new(table, ends, plan.backward, self.lease())?),
                Steering::Order,
            )?;
        }
        Ok(search)
    }

    /// After how many visits a search gets a survey, if that costs little beside it and knows more than the distance.
    fn visits_before_survey<T: Lane>(&self, search: &Search<T>, task: &Task<'_>) -> Option<u64> {
        let (plan, planes) = (search.program.plan, search.program.table.planes);
        let is_heavy = match self.model.pricing.is_uniform {
            true => planes > 16,
            false => planes >= 8 || plan.ranking.minimize == Minimize::CostThenTurns,
        };
        let may = takes_guide(plan, task) && task.overlay.is_none();
        #[cfg(test)]
        if self.pool.patience.is_some() {
            return may.then_some(1);
        }
        (may && is_heavy).then_some(BEFORE_SURVEY * (task.via.len() as u64 + 1))
    }

    /// The relaxed costs to the end of each leg. There are none if a search from its start would be far quicker.
    fn survey(&self, journey: &Journey<'_>, meter: &mut Meter<'_>) -> Result<Option<Survey>> {
        let plan = Plan {
            backward: true,
            relaxed: Some(Relaxed::FreeTurns),
            ranking: Ranking { coarse: true, ..Ranking::default() },
            ..Plan::default()
        };
        let mut survey = Survey::new(self.lease());
        for leg in 0..=journey.via.len() {
            let mut lease = self.lease();
            let mut stage = |at| lease.collect(journey.stage(at).map(Pose::from));
            let (targets, sources) = (stage(leg)?, stage(leg + 1)?);
            let task =
                Task { sources: &sources, via: &[], targets: &targets, ..journey.task(self) };
            if !widening!(self.pool, plan, T => self.survey_leg::<T>((journey, leg), (plan, &task), &mut survey, meter))?
            {
                return Ok(None);
            }
        }
        Ok(Some(survey))
    }

    fn survey_leg<T: Lane>(
        &self,
        (journey, leg): (&Journey<'_>, usize),
        (plan, task): (Plan, &Task<'_>),
        survey: &mut Survey,
        meter: &mut Meter<'_>,
    ) -> Attempt<bool> {
        let mut search = self.pool.begin::<T>(plan, task, meter)?;
        if !search.advance(task, ROUND, meter)? {
            let back = Task { sources: task.targets, targets: task.sources, ..*task };
            let mut other = self.pool.begin::<T>(Plan { backward: false, ..plan }, &back, meter)?;
            if race(|is_other, visits| match is_other {
                true => other.advance(&back, visits, meter),
                false => search.advance(task, visits, meter),
            })? {
                return Ok(false);
            }
        }
        if search.goals.finish().is_none() {
            let (tiles, stats) =
                (search.store.places().len(), search.stats(Algorithm::Sweep, meter.done));
            return Err(self.unreachable(journey, (leg, tiles), stats, meter).into());
        }
        survey.add(&mut search, task, meter).map(|()| true)
    }

    /// Searches on in the order of a survey while that is nearly exact. Otherwise it dives for a good route, and
    /// begins again with the survey only to rule out what is dearer.
    fn follow_survey<T: Lane>(
        &self,
        search: &mut Search<T>,
        task: &Task<'_>,
        survey: Survey,
        meter: &mut Meter<'_>,
    ) -> Attempt<()> {
        // A survey that knows little more than the distance orders the tiles no worse than that does.
        let knows_more = survey.least / 3 > search.front() / 2;
        let patience = knows_more.then_some((ROUND, survey.least + survey.least / 200));
        #[cfg(test)]
        let patience = self.pool.patience.map(|visits| (visits, 0)).or(patience);
        let dive = 2 * ROUND + survey.tiles() as u64 / 4;
        search.steer(task, Guide::Survey(survey), Steering::Order)?;
        let Some((mut visits, near)) = patience else { return Ok(()) };
        while !search.advance(task, visits, meter)? {
            if search.front() > near {
                return search.dive_and_prune(task, dive, meter);
            }
            visits += visits / 2;
        }
        Ok(())
    }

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
    /// the waypoints. The search from the goals may be the one that finds it, if `either_way`: that is for
    /// a question that reads one route and no other cost.
    pub(super) fn search_best<'a, T: Lane>(
        &'a self,
        (journey, plan, task): (&Journey<'_>, Plan, Task<'a>),
        reversed: &'a mut Vec<Cell>,
        either_way: bool,
        meter: &mut Meter<'_>,
    ) -> Attempt<Searched<'a, T>> {
        let landmarks = journey.landmarks.as_ref();
        let mut found =
            Searched { search: self.begin_steered::<T>((plan, &task), landmarks, meter)?, task };
        if let Some(visits) = self.visits_before_survey(&found.search, &task).filter(|_| either_way)
            && !found.search.advance(&task, visits, meter)?
            && let Some(survey) = self.survey(journey, meter)?
        {
            self.follow_survey(&mut found.search, &task, survey, meter)?;
        }
        let next = task.via.first().unwrap_or(&task.targets[0].cell);
        if !found.search.advance(&task, before_looking(task.sources[0].cell, *next), meter)? {
            reversed.extend(task.via.iter().rev());
            let back = Task {
                sources: task.targets,
                via: reversed,
                targets: task.sources,
                reach: Reach::Best,
                ..task
            };
            let mut behind = self.begin_steered::<T>(
                (Plan { backward: true, ..plan }, &back),
                landmarks,
                meter,
            )?;
            if race(|is_behind, visits| match is_behind {
                true => behind.advance(&back, visits, meter),
                false => found.search.advance(&task, visits, meter),
            })? {
                match either_way || behind.goals.finish().is_none() {
                    true => found = Searched { search: behind, task: back },
                    false => found.search.finish(&task, meter)?,
                }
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

/// Whether a bound on the cost is one on what a search minimises, and may end it sooner.
fn takes_guide(plan: Plan, task: &Task<'_>) -> bool {
    task.algorithm.sweeps()
        && !plan.ranking.free
        && plan.ranking.minimize != Minimize::Turns
        && task.reach != Reach::Within(Ticks::MAX)
}
