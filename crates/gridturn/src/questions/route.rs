//! The best route, for one query or for many.

use super::Journey;
use crate::error::{Error, Result};
use crate::lanes::Lane;
use crate::pool::widening;
use crate::rules::Minimize;
use crate::search::{Plan, Task};
use crate::watch::Meter;
use crate::{Algorithm, Batch, Query, Reason, Route, Router};

impl Router {
    /// The best route from any start of the query to any goal, through the waypoints in order.
    ///
    /// Where there is none, the error is [`Error::NoRoute`]. Blocked ends are ignored while another
    /// is open. The same grid, rules and query give the same route on every CPU.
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

    /// The result of [`Router::route`] for each query, in order. Only cancelling fails the whole.
    pub fn routes(&self, queries: &[Query], batch: &Batch) -> Result<Vec<Result<Route>>> {
        let mut results: Vec<_> = queries.iter().map(|_| Err(Error::Cancelled)).collect();
        let work = |(query, result): (&Query, &mut Result<Route>),
                    poll: &dyn Fn() -> Result<()>| {
            let report = |done| poll().and_then(|()| query.watch.report(done, None));
            *result = self.answer(query, &mut Meter::new(&report));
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
        let journey = self.journey(query)?;
        match self.best_route(&journey, query.algorithm, meter) {
            Err(Error::NoRoute { reason: Reason::GoalBlocked | Reason::Unreachable, .. })
                if query.closest =>
            {
                self.closest_route(query, journey, meter)
            }
            result => result,
        }
    }

    pub(super) fn best_route(
        &self,
        journey: &Journey<'_>,
        algorithm: Algorithm,
        meter: &mut Meter<'_>,
    ) -> Result<Route> {
        self.rule_out(journey)?;
        let minimize = self.rules().minimize;
        // The classic algorithms are there to be studied, so they keep the textbook's states.
        let sweeps = matches!(algorithm, Algorithm::Auto | Algorithm::Sweep);
        let plan = Plan {
            by_axis: sweeps && journey.has_free_ends() && self.model.never_reverses(),
            legs: if minimize == Minimize::Cost {
                1
            } else {
                (journey.via.len() + 1).next_power_of_two()
            },
            minimize,
            ..Plan::FORWARD
        };
        let task = Task { algorithm, ..journey.task() };
        widening!(self.pool, plan, T => self.route_in::<T>(plan, journey, &task, meter))
    }

    fn route_in<T: Lane>(
        &self,
        plan: Plan,
        journey: &Journey<'_>,
        task: &Task<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Route>> {
        let Some(search) = self.pool.search::<T>(&self.model, plan, task, meter)? else {
            return Ok(None);
        };
        let stats = search.stats(task.algorithm, meter.done);
        let Some(finish) = search.best else {
            return Err(self.unreachable(journey, &search, stats, meter));
        };
        let (cells, source) = search.trace(&self.model, task, finish, meter)?;
        let mut route = Route::new(
            &self.model,
            cells,
            task.sources[source],
            task.targets[finish.target],
            stats,
        )?;
        route.via = task.via.to_vec();
        Ok(Some(route))
    }
}
