//! How many routes there are, and routes drawn at random from them.

use num_bigint::BigUint;

use super::journey::Journey;
use super::query::{CountQuery, Ends};
use crate::answers::{Count, Route};
use crate::count::{Exact, Modulo, OneWayCount, Routes};
use crate::lanes::{Lane, Ticks};
use crate::map::{Cell, Pose};
use crate::model::Table;
use crate::router::Router;
use crate::router::pool::widening;
use crate::rules::check_modulus;
use crate::search::{Algorithm, Attempt, Plan, Reach, Task};
use crate::support::error::Reason;
use crate::support::stats::Stats;
use crate::support::{Error, Meter, Result};

impl Router {
    /// How many routes join one start and one goal. Infinitely many is [`Error::Infinite`].
    ///
    /// Where the headings cannot lead back, as with east and south alone, counting all routes needs
    /// memory only for a few rows of the map.
    ///
    /// ```
    /// use gridturn::{CountQuery, Grid, Router, Rules};
    ///
    /// let router = Router::new(Grid::new(35, 35)?, Rules::preset("pedestrian")?)?;
    /// let exact = router.count(&CountQuery::new().modulus(None))?;
    /// assert_eq!(exact.to_string(), "28453041475240576740");
    /// # Ok::<(), gridturn::Error>(())
    /// ```
    pub fn count(&self, query: &CountQuery) -> Result<Count> {
        let modulus =
            query.modulus.unwrap_or(self.rules().modulus).map(check_modulus).transpose()?;
        let report = query.watch.listener();
        match self.pool.making_room(|| self.count_routes(query, modulus, &mut Meter::new(&report)))
        {
            Ok((value, stats)) => {
                let reason =
                    (modulus.is_none() && value == BigUint::ZERO).then_some(Reason::Unreachable);
                Ok(Count { value, modulus, reason, stats })
            }
            Err(Error::NoRoute { reason, stats }) => {
                // Whether a count by a modulus learns this depends on earlier questions, so it never says it.
                let reason = Some(reason)
                    .filter(|&reason| modulus.is_none() || reason != Reason::Unreachable);
                Ok(Count { value: BigUint::ZERO, modulus, reason, stats })
            }
            Err(error) => Err(error),
        }
    }

    /// Draws `draws` routes, each uniformly and independently from those that [`Router::count`] counts.
    ///
    /// Within one release, the same seed gives the same routes. Where there is no route, the list is empty.
    pub fn sample(&self, query: &CountQuery, draws: usize, seed: u64) -> Result<Vec<Route>> {
        let report = query.watch.listener();
        let meter = &mut Meter::new(&report);
        let routes = self.single_journey(query, meter).and_then(|journey| {
            let plan = Plan { arrivals_only: true, ..Plan::default() };
            widening!(self.pool, plan, T => self.over_routes::<T, _>(plan, &journey, query.cheapest, meter, |routes, stats, meter| {
                // To refuse at once gives the size needed, which running out halfway would not.
                let least = size_of::<Route>() + size_of::<Cell>();
                self.pool.budget.admit((draws as u64).saturating_mul(least as u64))?;
                let (mut drawn, mut lease) = (Vec::new(), self.lease());
                routes.sample(draws, seed, meter, |walk| {
                    let route = walk.into_route(&self.model, [journey.starts[0].heading, journey.goals[0].heading], stats)?;
                    lease.take::<u8>(route.bytes())?;
                    lease.push(&mut drawn, route)
                })?;
                Ok(drawn)
            }))
            .map_err(|error| self.explain(error, Some(&journey), meter))
        });
        match routes {
            Err(Error::NoRoute { .. }) => Ok(Vec::new()),
            routes => routes,
        }
    }

    fn count_routes(
        &self,
        query: &CountQuery,
        modulus: Option<u64>,
        meter: &mut Meter<'_>,
    ) -> Result<(BigUint, Stats)> {
        let journey = self.single_journey(query, meter)?;
        if let Some(view) = OneWayCount::view(&self.model).filter(|_| !query.cheapest) {
            let mut lease = self.lease();
            lease.take::<u8>(Table::bytes(&self.model, Default::default()))?;
            let count =
                OneWayCount::new(&self.model, view, [journey.starts[0], journey.goals[0]], meter)?;
            return match modulus.is_none() && count.is_narrow() {
                true => count.by_rows(lease, meter),
                false => count.by_wavefront(modulus, self.pool.level, lease, meter),
            };
        }
        let plan = Plan { arrivals_only: true, ..Plan::default() };
        widening!(self.pool, plan, T => self.over_routes::<T, _>(plan, &journey, query.cheapest, meter, |routes, stats, meter| {
            Ok(match modulus {
                Some(modulus) => (routes.count(&Modulo(modulus), self.lease(), meter)?.into(), stats),
                None => (routes.count(&Exact, self.lease(), meter)?, stats),
            })
        }))
        .map_err(|error| self.explain(error, Some(&journey), meter))
    }

    fn single_journey(
        &self,
        query: &CountQuery,
        meter: &mut Meter<'_>,
    ) -> Result<Journey<'static>> {
        let only = |poses: Vec<Pose>, ends: &Ends, name| match poses.len() {
            1 => Ok(poses),
            count => Err(Error::input(format!(
                "a count needs one {name}, and the {} {count}: say which",
                if ends.given.is_empty() { "map marks" } else { "query gives" },
            ))),
        };
        let mut lease = self.lease();
        let starts = only(
            self.starts(&query.starts, query.snap, &mut lease, meter)?,
            &query.starts,
            "start",
        )?;
        let goals =
            only(self.goals(&query.goals, query.snap, &mut lease, meter)?, &query.goals, "goal")?;
        let journey = self.between(starts, goals, lease);
        self.rule_out(&journey)?;
        Ok(journey)
    }

    /// Finds the routes of a journey, or its cheapest ones, and does some work on them.
    fn over_routes<T: Lane, R>(
        &self,
        plan: Plan,
        journey: &Journey<'_>,
        cheapest: bool,
        meter: &mut Meter<'_>,
        work: impl FnOnce(&Routes<'_, T>, Stats, &mut Meter<'_>) -> Result<R>,
    ) -> Attempt<R> {
        let task = Task {
            reach: Reach::Within(if cheapest { 0 } else { Ticks::MAX }),
            ..journey.task(self)
        };
        let mut reversed = Vec::new();
        let search =
            self.search_best::<T>((journey, plan, task), &mut reversed, false, meter)?.search;
        let (best, stats) =
            (search.goals.best.filter(|_| cheapest), search.stats(Algorithm::Sweep, meter.done));
        let routes = Routes::new(
            search.graph(&task),
            &task,
            best.map(|best| best.cost),
            self.lease(),
            meter,
        )?;
        Ok(work(&routes, stats, meter)?)
    }
}
