//! The best route, for one query or for many.

use std::sync::{Mutex, PoisonError};

use super::journey::Journey;
use super::query::Query;
use crate::answers::Route;
use crate::lanes::{Lane, Ticks};
use crate::router::Router;
use crate::router::pool::widening;
use crate::rules::Minimize;
use crate::search::{Algorithm, Attempt, Plan, Task};
use crate::support::error::Reason;
use crate::support::threads::Batch;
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
        self.answer(query, &mut Meter::new(&query.watch.listener()))
    }

    /// The result of [`Router::route`] for each query, in order. The whole fails only if it is
    /// cancelled, or if the results outgrow the memory budget.
    pub fn routes(&self, queries: &[Query], batch: &Batch) -> Result<Vec<Result<Route>>> {
        let mut lease = self.lease();
        let mut results = self
            .pool
            .making_room(|| lease.collect(queries.iter().map(|_| Err(Error::Cancelled))))?;
        let lease = Mutex::new(lease);
        let work = |(query, result): (&Query, &mut Result<Route>),
                    poll: &dyn Fn() -> Result<()>| {
            let report = |done| poll().and_then(|()| query.watch.report(done, None));
            *result = self.answer(query, &mut Meter::new(&report));
            let bytes = result.as_ref().map_or(0, Route::bytes);
            self.pool.making_room(|| {
                lease.lock().unwrap_or_else(PoisonError::into_inner).take::<u8>(bytes)
            })?;
            Ok(())
        };
        batch.spread(queries.iter().zip(&mut results), work)?;
        // A query that lost the memory to other threads may fit alone.
        for job in queries
            .iter()
            .zip(&mut results)
            .filter(|job| batch.threads != 1 && matches!(job.1, Err(Error::Memory { .. })))
        {
            let total = queries.len() as u64;
            batch.watch.report(total, Some(total))?;
            work(job, &|| batch.watch.report(total, Some(total)))?;
        }
        Ok(results)
    }

    fn answer(&self, query: &Query, meter: &mut Meter<'_>) -> Result<Route> {
        let limit = query
            .max_cost
            .map(|cost| self.cost_limit(cost))
            .transpose()?
            .filter(|&limit| limit < Ticks::MAX);
        if limit.is_some() && self.rules().minimize == Minimize::Turns {
            return Err(Error::input(
                "max-cost does not work with minimize turns: the route with the fewest turns may cost more than another",
            ));
        }
        let journey = Journey { limit, ..self.journey(query, meter)? };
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
        let mut reversed = Vec::new();
        let found = self.search_best::<T>((journey, plan, task), &mut reversed, true, meter)?;
        let (search, stats) = (&found.search, found.search.stats(task.algorithm, meter.done));
        let finish = search.goals.finish().ok_or_else(|| journey.no_route(stats))?;
        let (walk, source) = search.trace(&found.task, finish, meter)?;
        let mut headings = [source.heading, found.task.targets[finish.target].heading];
        if search.program.plan.backward {
            headings.reverse();
        }
        let via = task.via.iter().map(|&cell| self.model.shape().site(cell));
        Ok(walk.into_route(&self.model, headings, stats)?.with_via(via))
    }
}
