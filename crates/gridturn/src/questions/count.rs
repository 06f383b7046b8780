//! How many routes there are, and routes drawn at random from them.

use std::fmt;

use num_bigint::BigUint;

use super::Journey;
use crate::count::{Exact, Graph, Modulo, OneWayCount};
use crate::error::{Error, Result};
use crate::lanes::Lane;
use crate::memory::Lease;
use crate::model::Table;
use crate::pool::widening;
use crate::router::End;
use crate::rules::check_modulus;
use crate::search::{Plan, Reach, Task};
use crate::watch::Meter;
use crate::{Algorithm, CountQuery, Pose, Reason, Route, Router, Stats};

/// A number of routes, of any size. As text it is the number in decimal.
#[derive(Clone, Debug)]
pub struct Count {
    value: BigUint,
    modulus: Option<u64>,
    reason: Option<Reason>,
    stats: Stats,
}

impl Count {
    /// The number, if it is below 2⁶⁴.
    pub fn to_u64(&self) -> Option<u64> {
        u64::try_from(&self.value).ok()
    }

    /// The number in base 256, lowest byte first, for a big-integer library of your choice.
    pub fn to_le_bytes(&self) -> Vec<u8> {
        self.value.to_bytes_le()
    }

    /// The modulus by which the number is reduced, if any.
    pub fn modulus(&self) -> Option<u64> {
        self.modulus
    }

    /// Why there is no route. A count by a modulus reports only a blocked end, since 0 may be a remainder.
    pub fn reason(&self) -> Option<Reason> {
        self.reason
    }

    /// The work that the count took.
    pub fn stats(&self) -> Stats {
        self.stats
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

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
        let routes = self.single_journey(query).and_then(|journey| {
            let (graph, stats) = self.route_graph(&journey, query.cheapest, meter)?;
            let (mut routes, mut lease) = (Vec::new(), Lease::new(&self.pool.budget));
            // To refuse at once gives the size needed, which running out halfway would not.
            let (rows, cols) = journey.starts[0].cell.offset_to(journey.goals[0].cell);
            let least = size_of::<Route>()
                + (rows.unsigned_abs() + cols.unsigned_abs()) / 3 * size_of::<crate::Cell>();
            self.pool.budget.admit((draws as u64).saturating_mul(least as u64))?;
            graph.sample(draws, seed, Lease::new(&self.pool.budget), meter, |cells| {
                lease.take::<crate::Cell>(cells.capacity())?;
                lease.push(
                    &mut routes,
                    Route::new(&self.model, cells, journey.starts[0], journey.goals[0], stats)?,
                )
            })?;
            Ok(routes)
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
        let journey = self.single_journey(query)?;
        let mut lease = Lease::new(&self.pool.budget);
        lease.take::<u8>(Table::bytes(&self.model))?;
        if !query.cheapest
            && let Some(count) = OneWayCount::new(&self.model, journey.starts[0], journey.goals[0])
        {
            return match modulus.is_none() && count.is_narrow() {
                true => count.by_rows(lease, meter),
                false => count.by_wavefront(modulus, self.pool.level, lease, meter),
            };
        }
        let (graph, stats) = self.route_graph(&journey, query.cheapest, meter)?;
        let value = match modulus {
            Some(modulus) => graph.count(&Modulo(modulus), lease, meter)?.into(),
            None => graph.count(&Exact, lease, meter)?,
        };
        Ok((value, stats))
    }

    fn single_journey(&self, query: &CountQuery) -> Result<Journey<'static>> {
        let end = |given: &[Pose], end, name| match self.ends(given, end)? {
            poses if poses.len() == 1 => Ok(self.open_only(poses)),
            poses => Err(Error::input(format!(
                "a count needs one {name}, and the {} {}: say which",
                if given.is_empty() { "map marks" } else { "query gives" },
                poses.len()
            ))),
        };
        let journey = Journey {
            starts: end(&query.starts, End::Start, "start")?,
            via: &[],
            goals: end(&query.goals, End::Goal, "goal")?,
        };
        self.rule_out(&journey)?;
        Ok(journey)
    }

    fn route_graph(
        &self,
        journey: &Journey<'_>,
        cheapest: bool,
        meter: &mut Meter<'_>,
    ) -> Result<(Graph, Stats)> {
        widening!(self.pool, Plan::FORWARD, T => self.route_graph_in::<T>(journey, cheapest, meter))
    }

    fn route_graph_in<T: Lane>(
        &self,
        journey: &Journey<'_>,
        cheapest: bool,
        meter: &mut Meter<'_>,
    ) -> Result<Option<(Graph, Stats)>> {
        let task =
            Task { reach: Reach::Within(if cheapest { 0 } else { u128::MAX }), ..journey.task() };
        let plan = Plan { absorbs: false, ..Plan::FORWARD };
        let Some(search) = self.pool.search::<T>(&self.model, plan, &task, meter)? else {
            return Ok(None);
        };
        let stats = search.stats(Algorithm::Sweep, meter.done);
        let Some(best) = search.best else {
            return Err(self.unreachable(journey, &search, stats, meter));
        };
        let ends = [journey.starts[0], journey.goals[0]];
        let graph = Graph::new(
            &self.model,
            &search,
            ends,
            cheapest.then_some(best.cost),
            Lease::new(&self.pool.budget),
            meter,
        )?;
        Ok(Some((graph, stats)))
    }
}
