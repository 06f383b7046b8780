//! Where no goal can be reached: the route to the reachable cell nearest to one.

use std::sync::PoisonError;

use super::journey::Journey;
use super::query::Query;
use crate::answers::Route;
use crate::lanes::Lane;
use crate::map::bits::ones;
use crate::map::{Cell, Pose};
use crate::router::Router;
use crate::router::pool::widening;
use crate::search::{Attempt, Plan, Task};
use crate::support::nearby::{Nearby, Point};
use crate::support::{Error, Meter, Result};

/// With no more goals than this, a look round each is quicker than a flood.
const FEW: usize = 8;

impl Router {
    pub(super) fn closest_route(
        &self,
        query: &Query,
        mut journey: Journey<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<Route> {
        let goals = self.goals(&query.goals, query.snap, &mut journey.lease, meter)?;
        // Mostly the nearest cell that is not known to be sealed off can be reached, and no flood is needed.
        if goals.len() <= FEW && !self.model.shape().is_layered() {
            journey.goals = self.nearest_unsealed(&journey, &goals, meter)?;
            match self.best_route(&journey, query.algorithm, meter) {
                Err(Error::NoRoute { .. }) => {}
                result => return Ok(result?.with_reached(false)),
            }
        }
        let goals =
            Nearby::new(journey.lease.collect(goals.iter().map(|goal| self.point(goal.cell)))?);
        let plan = self.field_plan(&journey.starts, false, !journey.via.is_empty());
        let nearest = widening!(self.pool, plan, T => self.nearest_reached::<T>(plan, &journey, &goals, meter));
        let nearest = nearest.map_err(|error| self.explain(error, None, meter))?;
        // With none, the waypoints are at fault, and any open goal will bring that out.
        journey.goals = if nearest.is_empty() { journey.starts.clone() } else { nearest };
        Ok(self.best_route(&journey, query.algorithm, meter)?.with_reached(false))
    }

    /// A cell's place in space, in cells.
    pub(super) fn point(&self, cell: Cell) -> Point {
        let (site, grid) = (self.model.shape().site(cell), self.grid());
        let layer = grid.scale.layer_height.map_or(1.0, |height| height / grid.middle_sides().1);
        [site.layer as f64 * layer, site.row as f64, site.col as f64]
    }

    /// Every open cell that is as near to a goal as the nearest that may be reached. To take them all
    /// keeps ties from depending on what the router remembers.
    fn nearest_unsealed(
        &self,
        journey: &Journey<'_>,
        goals: &[Pose],
        meter: &mut Meter<'_>,
    ) -> Result<Vec<Pose>> {
        let regions = self.regions.read().unwrap_or_else(PoisonError::into_inner);
        let may_join = regions.may_join(&self.model, journey.stage(journey.via.len()));
        let (is_open, mut gap) = (|cell: Cell| self.model.admits(cell.into()), f64::INFINITY);
        for goal in goals {
            let nearest = self.nearest_cell(goal.cell, (1.0, 1.0), gap, meter, |cell| {
                is_open(cell) && may_join(cell)
            })?;
            gap = nearest.map_or(gap, |(gap, _)| gap);
        }
        let ring =
            goals.iter().filter(|_| gap.is_finite()).flat_map(|goal| circle(goal.cell, gap as u64));
        Ok(ring.filter(|&cell| is_open(cell)).map(Pose::from).collect())
    }

    /// Of all cells that a route can end in, those nearest to a goal.
    fn nearest_reached<T: Lane>(
        &self,
        plan: Plan,
        journey: &Journey<'_>,
        goals: &Nearby,
        meter: &mut Meter<'_>,
    ) -> Attempt<Vec<Pose>> {
        let task = Task { targets: &[], ..journey.task(self) };
        let search = self.pool.search::<T>(plan, &task, meter)?;
        let (mut lease, mut tiles, mut least) = (self.lease(), Vec::new(), f64::INFINITY);
        // First each tile as a whole, so that few need a look at their cells.
        search.read_reached(&task, |place, cells| {
            meter.spend(8)?;
            let Some(any) = ones(cells).next().map(|bit| self.point(place.cell(bit))) else {
                return Ok(());
            };
            let [layer, row, col] = self.point(place.corner());
            let Some(gap) = goals.gap([[layer, row, col], [layer, row + 7.0, col + 7.0]], least)
            else {
                return Ok(());
            };
            least = goals.gap([any; 2], least).unwrap_or(least);
            lease.push(&mut tiles, (gap, place, cells))
        })?;
        let mut nearest = Vec::new();
        for (gap, place, cells) in tiles {
            for cell in ones(if gap <= least { cells } else { 0 }).map(|bit| place.cell(bit)) {
                meter.spend(4)?;
                if let Some(gap) = goals.gap([self.point(cell); 2], least) {
                    if std::mem::replace(&mut least, gap) > gap {
                        nearest.clear();
                    }
                    lease.push(&mut nearest, Pose::from(cell))?;
                }
            }
        }
        nearest.sort_unstable_by_key(|pose| pose.cell);
        Ok(nearest)
    }
}

/// The cells at just this squared distance from a centre, on the map or off it.
fn circle(centre: Cell, gap: u64) -> impl Iterator<Item = Cell> {
    let (radius, squared) =
        (gap.isqrt() as isize, |side: isize| (side.unsigned_abs() as u64).pow(2));
    let offsets = (-radius..=radius).flat_map(move |down| {
        let across = (gap - squared(down)).isqrt() as isize;
        [(down, -across), (down, across)]
    });
    offsets
        .filter(move |&(down, across)| squared(down) + squared(across) == gap)
        .map(move |offset| centre.shifted(offset))
}
