//! The best route, for one query or for many.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};

use super::journey::Journey;
use super::query::Query;
use super::tour::Traced;
use crate::answers::Route;
use crate::lanes::{Lane, Ticks};
use crate::router::Router;
use crate::router::pool::widening;
use crate::router::prepare::Prepared;
use crate::rules::Minimize;
use crate::search::{Algorithm, Attempt, Plan, Task};
use crate::support::error::Reason;
use crate::support::threads::Batch;
use crate::support::watch::Watch;
use crate::support::{Error, Meter, Result};

impl Router {
    /// The best route from any start of the query to any goal, through the waypoints in order.
    ///
    /// Where there is none, the error is [`Error::NoRoute`]. Blocked ends are ignored while another
    /// is open. Where steps can be free, it has the fewest steps of all the best routes. The same grid, rules and query give the same route on every CPU.
    ///
    /// ```
    /// use gridturn::{Action, Grid, Heading, Query, Router, Rules};
    ///
    /// let router = Router::new(Grid::new(4, 6)?, Rules::preset("robot")?)?;
    /// let route = router.route(&Query::new().from((0, 0, Heading::E)).to((3, 5)))?;
    /// assert_eq!(route.cost(), 9.0);
    /// assert_eq!(route.actions(), [Action::Forward(5), Action::Right(90.0), Action::Forward(3)]);
    /// # Ok::<(), gridturn::Error>(())
    /// ```
    pub fn route(&self, query: &Query) -> Result<Route> {
        self.answer(query, None, &mut Meter::new(&query.watch.listener()))
    }

    /// The result of [`Router::route`] for each query, in order. The whole fails only if it is
    /// cancelled, or if the results outgrow the memory budget.
    ///
    /// Where that pays it prepares for itself, as [`Router::prepare`] does, and may then return another of several
    /// equally good routes. That follows from the queries alone, so any number of threads gives the same.
    pub fn routes(&self, queries: &[Query], batch: &Batch) -> Result<Vec<Result<Route>>> {
        let waiting = Watch::new({
            let (watch, total) = (batch.watch.clone(), queries.len() as u64);
            move |_| {
                watch.report(0, Some(total)).map_or(ControlFlow::Break(()), ControlFlow::Continue)
            }
        });
        let prepares = match batch.prepares {
            Some(prepares) => prepares,
            None => self.is_worth_preparing(queries.len(), |at| queries[at].clone(), &waiting)?,
        };
        let mut lease = self.lease();
        let mut results = self
            .pool
            .making_room(|| lease.collect(queries.iter().map(|_| Err(Error::Cancelled))))?;
        let prepared = self.landmarks_for(prepares, &|| waiting.report(0, None))?;
        let lease = Mutex::new(lease);
        let work = |(query, result): (&Query, &mut Result<Route>),
                    prepared: Option<&Prepared>,
                    poll: &dyn Fn() -> Result<()>| {
            let report = |done| poll().and_then(|()| query.watch.report(done, None));
            *result = self.answer(query, prepared, &mut Meter::new(&report));
            let bytes = result.as_ref().map_or(0, Route::bytes);
            self.pool.making_room(|| {
                lease.lock().unwrap_or_else(PoisonError::into_inner).take::<u8>(bytes)
            })?;
            Ok(())
        };
        batch.spread(queries.iter().zip(&mut results), |job, poll| {
            work(job, prepared.as_deref(), poll)
        })?;

        // A query that lost the memory to other threads may fit alone, or else without the batch's landmarks.
        let poll = || batch.watch.report(queries.len() as u64, Some(queries.len() as u64));
        let mut again = |prepared: Option<&Prepared>| {
            let jobs = queries.iter().zip(&mut results);
            jobs.filter(|job| matches!(job.1, Err(Error::Memory { .. })))
                .try_for_each(|job| poll().and_then(|()| work(job, prepared, &poll)))
        };
        if batch.threads != 1 {
            again(prepared.as_deref())?;
        }
        if let Some(prepared) = prepared {
            drop(prepared);
            again(None)?;
        }
        // Where the results hold most of the budget, a query that does not fit is not to blame.
        let held = lease.lock().unwrap_or_else(PoisonError::into_inner).bytes();
        match results.iter().find(|result| matches!(result, Err(Error::Memory { .. }))) {
            Some(&Err(Error::Memory { needed, budget })) if held > self.max_memory() / 2 => {
                Err(Error::Memory { needed, budget })
            }
            _ => Ok(results),
        }
    }

    /// Whether it would save time to prepare for `count` queries, of which `query` gives the one at any place.
    ///
    /// It tries one in 32 of them, and 32 at most. The answer follows from counts of work, never from a clock.
    pub fn is_worth_preparing(
        &self,
        count: usize,
        query: impl Fn(usize) -> Query,
        watch: &Watch,
    ) -> Result<bool> {
        let (tries, report) = (self.tries_before_preparing(count), watch.listener());
        let effort = || {
            // What this router remembers of earlier questions would change the counts.
            let (router, mut meter) = (self.afresh(), Meter::new(&report));
            let queries = (0..tries).map(|at| query(count / tries * at + count / tries / 2));
            for query in queries.filter(|query| query.algorithm.sweeps()) {
                if let Err(error @ (Error::Cancelled | Error::Memory { .. })) =
                    router.answer(&query, None, &mut meter)
                {
                    return Err(error);
                }
            }
            Ok(meter.effort() / tries as u64)
        };
        match (tries > 0).then(|| self.pool.making_room(effort)) {
            None | Some(Err(Error::Memory { .. })) => Ok(false),
            Some(effort) => Ok(self.repays_landmarks(effort?, count)),
        }
    }

    fn answer(
        &self,
        query: &Query,
        prepared: Option<&Prepared>,
        meter: &mut Meter<'_>,
    ) -> Result<Route> {
        let limit = query
            .max_cost
            .map(|cost| self.cost_limit(cost))
            .transpose()?
            .filter(|&limit| limit < Ticks::MAX);
        if limit.is_some() && self.rules().minimize == Minimize::Turns {
            return Err(Error::input(
                "max-cost does not work with minimize turns: the route with the fewest turns may cost more than another",
            ).in_rule("minimize"));
        }
        let mut journey = Journey { limit, ..self.journey(query, meter)? };
        if let Some(prepared) = prepared {
            journey.landmarks = Some(Arc::clone(&prepared.table));
        }
        match self.best_route(&journey, query.algorithm, meter) {
            Err(Error::NoRoute { reason, .. })
                if query.closest && reason != Reason::StartBlocked =>
            {
                self.closest_route(query, journey, meter)
            }
            result => result,
        }
    }

    /// The most ticks within a cost that a user gave.
    pub(super) fn cost_limit(&self, cost: f64) -> Result<Ticks> {
        match cost >= 0.0 {
            true => Ok(self.model.pricing.ticks_within(cost)),
            false => Err(Error::input(format!("max-cost is 0 or more, not {cost}"))),
        }
    }

    pub(super) fn best_route(
        &self,
        journey: &Journey<'_>,
        algorithm: Algorithm,
        meter: &mut Meter<'_>,
    ) -> Result<Route> {
        self.rule_out(journey)?;
        if let Some(shortcut) = self.shortcut(journey, algorithm)
            && let Some(route) = self.take_shortcut(shortcut, journey, meter)?
        {
            return Ok(route);
        }
        let task = Task { algorithm, ..journey.task(self) };
        let plan = self.route_plan(&task);
        widening!(self.pool, plan, T => self.route_in::<T>(journey, plan, task, meter))
            .map_err(|error| self.explain(error, Some(journey), meter))
    }

    fn route_in<T: Lane>(
        &self,
        journey: &Journey<'_>,
        plan: Plan,
        task: Task<'_>,
        meter: &mut Meter<'_>,
    ) -> Attempt<Route> {
        let toured = match self.goes_leg_by_leg(&task) {
            true => self.tour::<T>(journey, (plan, &task), meter)?,
            false => None,
        };
        let Traced { walk, headings, stats } = match toured {
            Some(traced) => traced,
            None => self.trace_best::<T>(journey, (plan, task), meter)?,
        };
        let via = task.via.iter().map(|&cell| self.model.shape().site(cell));
        Ok(walk.into_route(&self.model, headings, stats)?.with_via(via))
    }

    fn trace_best<T: Lane>(
        &self,
        journey: &Journey<'_>,
        (plan, task): (Plan, Task<'_>),
        meter: &mut Meter<'_>,
    ) -> Attempt<Traced> {
        let mut reversed = Vec::new();
        let found = self.search_best::<T>((journey, plan, task), &mut reversed, true, meter)?;
        let (search, stats) = (&found.search, found.search.stats(task.algorithm, meter.done));
        let finish = search.goals.finish().ok_or_else(|| journey.no_route(stats))?;
        let (walk, first) = search.trace(&found.task, finish.last, meter)?;
        let source = search.program.table.source_heading(first).flatten();
        let mut headings = [source, found.task.targets[finish.target].heading];
        if search.program.plan.backward {
            headings.reverse();
        }
        Ok(Traced { walk, headings, stats })
    }
}
