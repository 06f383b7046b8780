//! Corridors: the cells on any route that is nearly the cheapest.

use super::Journey;
use crate::error::{Error, Result};
use crate::lanes::Lane;
use crate::memory::Lease;
use crate::model::Ticks;
use crate::pool::widening;
use crate::search::{Place, Plan, Reach, Search, Task};
use crate::watch::Meter;
use crate::{Algorithm, Cell, Margin, Pose, Query, Router, Stats};

/// The cells on the routes that cost at most the best plus a margin.
#[derive(Clone, Debug)]
pub struct Corridor {
    cost: f64,
    cells: Vec<Cell>,
    costs: Vec<f64>,
    stats: Stats,
}

impl Corridor {
    /// The cost of the cheapest route.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// The cells, row by row.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// For each of the cells, the cost of the cheapest route through it.
    pub fn costs(&self) -> &[f64] {
        &self.costs
    }

    /// The work that the corridor took.
    pub fn stats(&self) -> Stats {
        self.stats
    }
}

impl Router {
    /// The cells on any route for the query that costs at most the best plus `margin`.
    ///
    /// A margin admits detours out and back wherever the rules do. Where there is no route, the
    /// error is [`Error::NoRoute`]. The query's `closest` and `algorithm` are not read.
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
        let (Margin::Cost(amount) | Margin::Percent(amount)) = margin;
        if !(amount >= 0.0 && amount.is_finite()) {
            return Err(Error::input(format!("a margin is finite and 0 or more, not {margin}")));
        }
        let journey = self.journey(query)?;
        self.rule_out(&journey)?;
        let report = query.watch.listener();
        let meter = &mut Meter::new(&report);
        widening!(self.pool, Plan::FORWARD, T => self.corridor_in::<T>(&journey, margin, meter))
    }

    fn corridor_in<T: Lane>(
        &self,
        journey: &Journey<'_>,
        margin: Margin,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Corridor>> {
        let (model, pricing, task) = (&self.model, &self.model.pricing, journey.task());
        let Some(mut ahead) = self.pool.search::<T>(model, Plan::FORWARD, &task, meter)? else {
            return Ok(None);
        };
        let Some(best) = ahead.best.map(|best| best.cost.ticks()) else {
            return Err(self.unreachable(
                journey,
                &ahead,
                ahead.stats(Algorithm::Sweep, meter.done),
                meter,
            ));
        };
        let margin = match margin {
            Margin::Cost(cost) => pricing.ticks_within(cost),
            Margin::Percent(percent) => pricing.whole_ticks(best as f64 * percent / 100.0),
        };
        // The cheapest route through a cell is in no node more than twice, so a wider margin adds nothing.
        let nodes = (self.grid().rows() * self.grid().cols()) as Ticks
            * (ahead.table.states() * (task.via.len() + 1)) as Ticks;
        let margin = margin.min(pricing.dearest_move().saturating_mul(2 * nodes + 2));
        let (reach, limit) = (Reach::Within(margin), best.saturating_add(margin));
        if limit >= T::INF.ticks() || !ahead.resume(model, &Task { reach, ..task }, meter)? {
            return Ok(None);
        }

        // The forward costs bound the rest of any route, which keeps the backward search inside the corridor.
        let mut start_tiles: Vec<Place> =
            journey.starts.iter().map(|pose| Place::of(0, pose.cell)).collect();
        start_tiles.sort_unstable();
        let floor = |place: Place| match start_tiles.binary_search(&Place { leg: 0, ..place }) {
            Ok(_) => 0,
            Err(_) => {
                let costs =
                    ahead.extremes(Place { leg: task.via.len() as u32 - place.leg, ..place });
                costs.map_or(Ticks::MAX, |(least, _)| least.ticks())
            }
        };
        let via: Vec<Cell> = task.via.iter().rev().copied().collect();
        let task =
            Task { via: &via, reach, limit, floor: Some(&floor), ..Task::flood(&journey.goals) };
        let plan = Plan { backward: true, ..Plan::FORWARD };
        let Some(behind) = self.pool.search::<T>(model, plan, &task, meter)? else {
            return Ok(None);
        };

        let found = self.cells_within(journey, &ahead, &behind, T::clamped(limit))?;
        let mut lease = Lease::new(&self.pool.budget);
        let (mut cells, mut costs) =
            (lease.filled(found.len(), Cell::new(0, 0))?, lease.filled(found.len(), 0.0)?);
        for (at, (cell, cost)) in found.into_iter().enumerate() {
            (cells[at], costs[at]) = (cell, pricing.cost(cost.ticks())?);
        }
        Ok(Some(Corridor {
            cost: pricing.cost(best)?,
            cells,
            costs,
            stats: ahead.stats(Algorithm::Sweep, meter.done),
        }))
    }

    /// Each cell on a route that costs at most `limit`, in order, with the least such cost.
    fn cells_within<T: Lane>(
        &self,
        journey: &Journey<'_>,
        ahead: &Search<T>,
        behind: &Search<T>,
        limit: T,
    ) -> Result<Vec<(Cell, T)>> {
        let (model, last_leg) = (&self.model, journey.via.len());
        let (mut found, mut lease) = (Vec::new(), Lease::new(&self.pool.budget));
        let mut note =
            |cell, cost| if cost <= limit { lease.push(&mut found, (cell, cost)) } else { Ok(()) };
        ahead.read_joined(model, behind, last_leg + 1, |corner, plane| {
            let mut costs = plane.0.as_flattened().iter().zip(0..);
            costs.try_for_each(|(&cost, at)| note(corner.shifted((at / 8, at % 8)), cost))
        })?;
        // The two halves meet only in inner cells.
        for (search, poses) in [(ahead, &journey.goals), (behind, &journey.starts)] {
            for &pose in poses {
                search
                    .endings(model, last_leg, pose)
                    .try_for_each(|(cost, _)| note(pose.cell, cost))?;
            }
        }
        for &start in
            journey.starts.iter().filter(|start| journey.via.iter().all(|&cell| cell == start.cell))
        {
            let mut here = journey.goals.iter().filter(|goal| goal.cell == start.cell);
            here.try_for_each(|&goal: &Pose| note(goal.cell, ahead.stay(model, start, goal)))?;
        }
        found.sort_unstable();
        found.dedup_by_key(|(cell, _)| *cell);
        Ok(found)
    }
}
