//! Where no goal can be reached: the route to the reachable cell nearest to one.

use std::sync::PoisonError;

use super::Journey;
use crate::error::{Error, Result};
use crate::lanes::Lane;
use crate::model::Offset;
use crate::pool::widening;
use crate::router::End;
use crate::search::{Plan, Task};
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
            let ring = goals
                .iter()
                .flat_map(|goal| gap.into_iter().flat_map(|gap| circle(goal.cell, gap)));
            let ring: Vec<Pose> = ring.filter(|&cell| open(cell)).map(Pose::from).collect();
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
        let stays = starts.filter(|&cell| task.via.iter().all(|&other| other == cell));
        let leg = task.via.len();
        let tiles = search.store.places().filter(|tile| tile.leg as usize == leg);
        let cells =
            tiles.flat_map(|tile| (0..64).map(move |at| tile.corner().shifted((at / 8, at % 8))));
        let ends_in = |&cell: &Cell| {
            search.endings(&self.model, leg, cell.into()).any(|(cost, _)| cost < T::INF)
        };
        let mut least = u64::MAX;
        for cell in cells.filter(ends_in).chain(stays) {
            meter.spend(1 + goals.len() / 16)?;
            least =
                goals.iter().map(|goal| squared(cell.offset_to(goal.cell))).fold(least, u64::min);
        }
        Ok(Some((least < u64::MAX).then_some(least)))
    }

    /// The least squared distance from a goal to a cell that is `wanted`, found in growing squares round each.
    fn nearest(
        &self,
        goals: &[Pose],
        meter: &mut Meter<'_>,
        wanted: impl Fn(Cell) -> bool,
    ) -> Result<Option<u64>> {
        let (rows, cols, mut least) =
            (self.grid().rows() as isize, self.grid().cols() as isize, u64::MAX);
        for radius in 0..rows.max(cols) {
            if squared((radius, 0)) >= least {
                break;
            }
            for goal in goals.iter().map(|goal| goal.cell) {
                let span = |at: usize, len: isize| {
                    (-radius).max(-(at as isize))..=radius.min(len - 1 - at as isize)
                };
                let sides = |at, len| {
                    [-radius, radius].into_iter().filter(move |side| span(at, len).contains(side))
                };
                let level = sides(goal.row, rows)
                    .flat_map(|down| span(goal.col, cols).map(move |across| (down, across)));
                let upright = sides(goal.col, cols)
                    .flat_map(|across| span(goal.row, rows).map(move |down| (down, across)));
                for offset in level.chain(upright) {
                    meter.spend(1)?;
                    if squared(offset) < least && wanted(goal.shifted(offset)) {
                        least = squared(offset);
                    }
                }
            }
        }
        Ok((least < u64::MAX).then_some(least))
    }
}

fn squared((down, across): Offset) -> u64 {
    (down.unsigned_abs() as u64).pow(2) + (across.unsigned_abs() as u64).pow(2)
}

/// The cells at just this squared distance from a centre, on the map or off it.
fn circle(centre: Cell, gap: u64) -> impl Iterator<Item = Cell> {
    let radius = gap.isqrt() as isize;
    let offsets = (-radius..=radius).flat_map(move |down| {
        let across = (gap - squared((down, 0))).isqrt() as isize;
        [(down, -across), (down, across)]
    });
    offsets.filter(move |&offset| squared(offset) == gap).map(move |offset| centre.shifted(offset))
}
