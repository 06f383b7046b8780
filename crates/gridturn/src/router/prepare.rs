//! Chooses landmarks and floods the map from them, so that later routes are found sooner.

use std::sync::Arc;

use super::Router;
use super::pool::widening;
use crate::lanes::{Lane, Ticks};
use crate::map::bits::ones;
use crate::map::{Cell, Pose};
use crate::model::Relaxed;
use crate::search::{Attempt, CAP, Landmarks, Place, Plan, Task, unit_for};
use crate::support::watch::Watch;
use crate::support::{Error, Lease, Meter, Result};

/// A table of landmarks, and its share of a router's budget.
pub(crate) struct Prepared {
    pub table: Arc<Landmarks>,
    lease: Lease,
}

impl Prepared {
    /// The same table on another budget, if it fits.
    pub(super) fn shared(&self, mut lease: Lease) -> Option<Prepared> {
        lease.take::<u8>(self.lease.bytes() as usize).ok()?;
        Some(Prepared { table: Arc::clone(&self.table), lease })
    }
}

/// A cell that stands for its tile in the choice of landmarks.
struct Post {
    cell: Cell,
    /// Its cost from where its region was found.
    cost: Ticks,
    /// The greatest [`Landmarks::nearness`] so far.
    nearness: i32,
}

/// Routes within fewer tiles than this are quick without landmarks.
const SMALLEST_REGION: usize = 9;

impl Router {
    /// Makes later routes, corridors and counts of cheapest routes several times as fast, with the same costs.
    ///
    /// It takes about as long as twenty fields, and keeps up to 64 bytes for each cell, or 96 with steps
    /// between layers, within the memory budget. [`Router::routes`] does it for itself where that pays.
    /// Of several equally good routes, a prepared router may return another.
    ///
    /// An edit that can make a route cheaper undoes it, and so may one that changes the least weight or the decimals of the weights.
    ///
    /// ```
    /// use gridturn::{Grid, Query, Router, Rules};
    ///
    /// let mut router = Router::new(Grid::new(50, 50)?, Rules::preset("robot")?)?;
    /// router.prepare()?;
    /// router.block([(0, 1)])?;
    /// assert!(router.is_prepared() && router.route(&Query::new())?.cost() == 99.0);
    /// router.unblock([(0, 1)])?;
    /// assert!(!router.is_prepared());
    /// # Ok::<(), gridturn::Error>(())
    /// ```
    pub fn prepare(&mut self) -> Result<()> {
        self.prepare_watched(&Watch::default())
    }

    /// The same under a `watch`, which hears of each landmark and may cancel it.
    pub fn prepare_watched(&mut self, watch: &Watch) -> Result<()> {
        if self.prepared.is_none() {
            let report = |done| watch.report(done, Some(Landmarks::COUNT as u64));
            self.prepared = Some(self.pool.making_room(|| self.find_landmarks(&report))?);
        }
        Ok(())
    }

    /// Whether [`Router::prepare`] has been called, and no edit has undone it.
    pub fn is_prepared(&self) -> bool {
        self.prepared.is_some()
    }

    /// Landmarks for a batch that `prepares`, unless the router has its own. They are only a saving, so it does without any that do not fit.
    pub(crate) fn landmarks_for(
        &self,
        prepares: bool,
        poll: &dyn Fn() -> Result<()>,
    ) -> Result<Option<Arc<Prepared>>> {
        if !prepares || self.is_prepared() {
            return Ok(None);
        }
        match self.pool.landmarks(|| self.find_landmarks(&|_| poll())) {
            Err(Error::Memory { .. } | Error::Limit { .. }) => Ok(None),
            found => found.map(Some),
        }
    }

    /// Each region gets its own, each as far as can be from the earlier ones. One flood serves all regions.
    fn find_landmarks(&self, report: &dyn Fn(u64) -> Result<()>) -> Result<Prepared> {
        let (mut scratch, mut lease) = (self.lease(), self.lease());
        let mut regions = self.find_regions(&mut scratch, &mut Meter::new(&|_| report(0)))?;
        let farthest = regions.iter().flatten().map(|post| post.cost).max().unwrap_or(0);
        let mut table = Landmarks::new(&self.model, farthest + farthest / 4, &mut lease)?;
        let mut sources = scratch.with_capacity(regions.len())?;
        for number in 0..Landmarks::COUNT {
            let report = |_| report(number as u64);
            let remotest = |posts: &Vec<Post>| {
                let post = posts.iter().min_by_key(|post| (post.nearness, !post.cost))?;
                Some(Pose::from(post.cell))
            };
            sources.clear();
            sources.extend(regions.iter().filter_map(remotest));
            let plan = Plan { backward: table.is_backward(number), ..self.flood_plan() };
            let (task, meter) = (Task::flood(&self.model, &sources), &mut Meter::new(&report));
            widening!(self.pool, plan, T => self.pool.search::<T>(plan, &task, meter).and_then(|search| {
                Ok(table.add((&self.model, number), &search, &mut lease, meter)?)
            }))?;
            for post in regions.iter_mut().flatten() {
                post.nearness = post.nearness.max(table.nearness(number, post.cell));
            }
            report(0)?;
        }
        let report = |_| report(Landmarks::COUNT as u64);
        let table = Arc::new(table.finished(&mut Meter::new(&report))?);
        report(0).map(|()| Prepared { table, lease })
    }

    /// The plan for a flood, which tells the axes apart where that has a price.
    fn flood_plan(&self) -> Plan {
        let by_axis = self.model.axis_price(&self.model.pricing) > 0;
        Plan {
            relaxed: Some(if by_axis { Relaxed::ByAxis } else { Relaxed::FreeTurns }),
            ..Plan::default()
        }
    }

    /// The posts of each large part of the map that routes can join.
    fn find_regions(&self, lease: &mut Lease, meter: &mut Meter<'_>) -> Result<Vec<Vec<Post>>> {
        let (shape, plan) = (self.model.shape(), self.flood_plan());
        let (rows, cols) = shape.tiles();
        let (mut regions, mut posted) = (Vec::new(), lease.zeroed::<bool>(rows * cols)?);
        let tile = |cell: Cell| cell.row / 8 * cols + cell.col / 8;
        // Where steps go one way, each flood may cover the last and little more.
        let mut patience = 8 * rows * cols;
        for corner in shape.whole().tiles(shape) {
            meter.spend(1)?;
            let open = || {
                ones(self.model.open().block(corner))
                    .map(|bit| Pose::from(Place::of(0, corner).cell(bit)))
            };
            let seed =
                (!posted[tile(corner)]).then(|| open().find(|&pose| self.model.admits(pose)));
            let Some(seed) = seed.flatten().filter(|_| patience > 0) else { continue };
            let task = Task::flood(&self.model, std::slice::from_ref(&seed));
            let mut posts =
                widening!(self.pool, plan, T => self.posts::<T>(plan, &task, lease, meter))?;
            patience = patience.saturating_sub(posts.len());
            posts.retain(|post| !posted[tile(post.cell)]);
            if posts.len() < SMALLEST_REGION.min(rows * cols / 2).max(1) {
                lease.give_back(posts);
                continue;
            }
            posts.iter().for_each(|post| posted[tile(post.cell)] = true);
            // Zones that weigh nearly as walls do would draw every landmark, and blur all other costs.
            let usual = posts.len() * 7 / 8;
            let usual =
                posts.select_nth_unstable_by_key(usual, |post| (post.cost, post.cell)).1.cost;
            posts.retain(|post| post.cost / 4 <= usual);
            lease.push(&mut regions, posts)?;
        }
        Ok(regions)
    }

    /// The cheapest cell of each tile that a flood reaches.
    fn posts<T: Lane>(
        &self,
        plan: Plan,
        task: &Task<'_>,
        lease: &mut Lease,
        meter: &mut Meter<'_>,
    ) -> Attempt<Vec<Post>> {
        let search = self.pool.search::<T>(plan, task, meter)?;
        let least = |place| search.extremes(place).map_or(0, |(least, _)| least.ticks());
        let unit = unit_for(search.store.places().map(least).max().unwrap_or(0));
        let mut posts = lease.with_capacity(search.store.places().len())?;
        search.read_relaxed(&self.model, (1, unit), meter, &mut |place, planes| {
            let costs = planes[0].0.as_flattened();
            let cheapest = costs.iter().fold(CAP, |least, &cost| least.min(cost));
            let bit = costs.iter().position(|&cost| cost == cheapest).filter(|_| cheapest < CAP);
            posts.extend(bit.map(|bit| Post {
                cell: place.cell(bit),
                cost: least(place),
                nearness: 0,
            }));
            Ok(())
        })?;
        Ok(posts)
    }
}
