//! Corridors: the cells on any route that is nearly the cheapest.

use super::journey::Journey;
use super::query::{Margin, Query};
use super::strategy::Searched;
use crate::answers::Corridor;
use crate::lanes::{Lane, Ticks};
use crate::map::Cell;
use crate::router::Router;
use crate::router::pool::widening;
use crate::search::{Algorithm, Attempt, Place, Plan, Reach, Setback, Task};
use crate::support::{Error, Meter, Result};

impl Router {
    /// The cells on any route for the query that costs at most the best plus `margin`.
    ///
    /// A margin admits detours out and back wherever the rules do. Where there is no route, the
    /// error is [`Error::NoRoute`]. The query's `closest`, `max_cost` and `algorithm` are not read.
    ///
    /// ```
    /// use gridturn::{Grid, Margin, Query, Router, Rules};
    ///
    /// let router = Router::new(Grid::new(3, 3)?, Rules::preset("racetrack")?)?;
    /// // The two tracks with one corner go round the middle cell.
    /// assert_eq!(router.corridor(&Query::new(), Margin::Cost(0.0))?.cells().len(), 8);
    /// assert_eq!(router.corridor(&Query::new(), Margin::Cost(500.0))?.cells().len(), 9);
    /// # Ok::<(), gridturn::Error>(())
    /// ```
    pub fn corridor(&self, query: &Query, margin: Margin) -> Result<Corridor> {
        margin.check()?;
        let report = query.watch.listener();
        let meter = &mut Meter::new(&report);
        let (journey, plan) = (self.journey(query, meter)?, Plan::default());
        self.rule_out(&journey)?;
        widening!(self.pool, plan, T => self.corridor_in::<T>(plan, &journey, margin, meter))
            .map_err(|error| self.explain(error, Some(&journey), meter))
    }

    fn corridor_in<T: Lane>(
        &self,
        plan: Plan,
        journey: &Journey<'_>,
        margin: Margin,
        meter: &mut Meter<'_>,
    ) -> Attempt<Corridor> {
        let (pricing, shape, mut reversed) = (&self.model.pricing, self.model.shape(), Vec::new());
        let Searched { search: mut ahead, task } = self.search_best::<T>(
            (journey, plan, journey.task(self)),
            &mut reversed,
            false,
            meter,
        )?;
        let best = ahead.goals.best.map_or(0, |best| best.cost.ticks());
        let margin = match margin {
            Margin::Cost(cost) => pricing.ticks_within(cost),
            Margin::Percent(percent) => pricing.whole_ticks(best as f64 * percent / 100.0),
        };
        // The cheapest route through a cell is in no node more than twice, so a wider margin adds nothing.
        let nodes =
            shape.len() as Ticks * (ahead.program.table.states() * (task.via.len() + 1)) as Ticks;
        let margin = margin.min(ahead.program.dearest_move(&task).saturating_mul(2 * nodes + 2));
        let (reach, limit) = (Reach::Within(margin), best.saturating_add(margin));
        if limit >= T::INF.ticks() {
            return Err(Setback::Narrow);
        }
        ahead.resume(&Task { reach, ..task }, meter)?;

        // The forward costs bound the rest of any route, which keeps the backward search inside the corridor.
        let floor = |place: Place| {
            let costs = ahead.extremes(Place { leg: task.via.len() as u32 - place.leg, ..place });
            costs.map_or(Ticks::MAX, |(least, _)| least.ticks())
        };
        let mut lease = self.lease();
        let via: Vec<Cell> = lease.collect(task.via.iter().rev().copied())?;
        let back = Task {
            sources: task.targets,
            via: &via,
            targets: &[],
            reach,
            limit,
            floor: Some(&floor),
            ..task
        };
        let behind = self.pool.search::<T>(Plan { backward: true, ..plan }, &back, meter)?;

        let found = ahead.joined(&task, &behind, T::clamped(limit), &mut lease, meter)?;
        let mut costs = lease.with_capacity(found.len())?;
        found
            .iter()
            .try_for_each(|&(_, cost)| pricing.cost(cost.ticks()).map(|cost| costs.push(cost)))?;
        let sites = shape.sites(lease.collect(found.iter().map(|&(cell, _)| cell))?, &mut lease)?;
        Ok(Corridor {
            cost: pricing.cost(best)?,
            sites,
            costs,
            stats: ahead.stats(Algorithm::Sweep, meter.done),
        })
    }
}

impl Margin {
    pub(super) fn check(self) -> Result<()> {
        let (Margin::Cost(amount) | Margin::Percent(amount)) = self;
        match amount >= 0.0 && amount.is_finite() {
            true => Ok(()),
            false => Err(Error::input(format!("a margin is finite and 0 or more, not {self}"))),
        }
    }
}
