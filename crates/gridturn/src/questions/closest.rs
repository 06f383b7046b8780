//! Where no goal can be reached: the route to the reachable cell nearest to one.

use std::collections::HashSet;
use std::sync::PoisonError;

use super::Journey;
use crate::error::{Error, Result};
use crate::pool::widening;
use crate::router::End;
use crate::search::{Lane, Plan, Task};
use crate::watch::Meter;
use crate::{Cell, Pose, Query, Route, Router};

impl Router {
    pub(super) fn closest_route(
        &self,
        query: &Query,
        mut journey: Journey<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<Route> {
        let goals = self.ends(&query.goals, End::Goal)?;
        let open = |cell| self.model.open().contains(cell);
        // Mostly the nearest cell that is not known to be sealed off can be reached, and no flood is needed.
        let mut gap = {
            let regions = self.regions.read().unwrap_or_else(PoisonError::into_inner);
            let may_join = regions.may_join(&self.model, &journey.stages()[journey.via.len()]);
            self.nearest(&goals, meter, |cell| open(cell) && may_join(cell))?
        };
        let mut flooded = false;
        loop {
            // Every open cell at that distance is a goal, so that ties do not depend on what is remembered.
            let mut ring = Vec::new();
            self.scan_around(&goals, meter, gap.unwrap_or(0), |cell, distance| {
                ring.extend((Some(distance) == gap && open(cell)).then_some(Pose::from(cell)));
                gap.unwrap_or(0)
            })?;
            // With no ring the waypoints are at fault, and any open goal will bring that out.
            journey.goals = if ring.is_empty() { journey.starts.clone() } else { ring };
            match self.best_route(&journey, query.algorithm, meter) {
                Ok(mut route) => {
                    route.reached = false;
                    return Ok(route);
                }
                Err(Error::NoRoute { .. }) if !flooded => flooded = true,
                Err(error) => return Err(error),
            }
            gap = widening!(self.pool, Plan::FORWARD, T => self.nearest_reached::<T>(&journey, &goals, meter))?;
        }
    }

    fn nearest_reached<T: Lane>(
        &self,
        journey: &Journey<'_>,
        goals: &[Pose],
        meter: &mut Meter<'_>,
    ) -> Result<Option<Option<u64>>> {
        let task = Task { targets: &[], ..journey.task() };
        let Some(search) = self.pool.search::<T>(&self.model, Plan::FORWARD, &task, meter)? else {
            return Ok(None);
        };
        let starts = journey.starts.iter().map(|pose| pose.cell);
        let stays: HashSet<Cell> =
            starts.filter(|&cell| task.via.iter().all(|&other| other == cell)).collect();
        let ends_in = |cell: Cell| {
            search.endings(&self.model, task.via.len(), cell.into()).any(|(cost, _)| cost < T::INF)
        };
        self.nearest(goals, meter, |cell| ends_in(cell) || stays.contains(&cell)).map(Some)
    }

    /// The least squared distance from a goal to a cell that is `wanted`.
    fn nearest(
        &self,
        goals: &[Pose],
        meter: &mut Meter<'_>,
        wanted: impl Fn(Cell) -> bool,
    ) -> Result<Option<u64>> {
        let mut least = u64::MAX;
        self.scan_around(goals, meter, u64::MAX, |cell, distance| {
            if distance < least && wanted(cell) {
                least = distance;
            }
            least
        })?;
        Ok((least < u64::MAX).then_some(least))
    }

    /// Visits the cells round each goal in growing squares, each with its squared distance, while one
    /// could lie within `reach`. Each visit gives the new reach.
    fn scan_around(
        &self,
        goals: &[Pose],
        meter: &mut Meter<'_>,
        mut reach: u64,
        mut visit: impl FnMut(Cell, u64) -> u64,
    ) -> Result<()> {
        let (rows, cols) = (self.grid().rows() as isize, self.grid().cols() as isize);
        for radius in 0..rows.max(cols) {
            if (radius as u64).pow(2) > reach {
                break;
            }
            for goal in goals.iter().map(|goal| goal.cell) {
                let span = |at: usize, len: isize| {
                    (-radius).max(-(at as isize))..=radius.min(len - 1 - at as isize)
                };
                let sides = [-radius, radius].into_iter().take(1 + usize::from(radius > 0));
                let level = sides.clone().filter(|down| span(goal.row, rows).contains(down));
                let upright = sides.filter(|across| span(goal.col, cols).contains(across));
                let level =
                    level.flat_map(|down| span(goal.col, cols).map(move |across| (down, across)));
                let upright =
                    upright.flat_map(|across| span(goal.row, rows).map(move |down| (down, across)));
                for (down, across) in level.chain(upright.filter(|(down, _)| down.abs() < radius)) {
                    reach = visit(
                        goal.shifted((down, across)),
                        (down as i64).pow(2) as u64 + (across as i64).pow(2) as u64,
                    );
                    meter.spend(1)?;
                }
            }
        }
        Ok(())
    }
}
