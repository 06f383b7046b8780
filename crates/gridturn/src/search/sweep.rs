//! The tile sweep: Dijkstra's order over tiles, and vectors inside them.
//!
//! A visit settles one tile and offers the steps that leave it to the neighbours. Those that gain
//! are queued, perhaps not for the first time, so the order affects only the speed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::{Simd, dispatch};

use super::estimate::Aim;
use super::kernel::settle;
use super::lanes::Lane;
use super::store::{Node, Place, Store};
use super::{Search, Task};
use crate::error::Result;
use crate::model::Model;
use crate::watch::Meter;

/// The tiles that await a visit, by key and then by nearness to the goal.
pub(super) struct Queue<T: Lane>(BinaryHeap<Reverse<T::Ranked>>);

impl<T: Lane> Default for Queue<T> {
    fn default() -> Self {
        Queue(BinaryHeap::new())
    }
}

impl<T: Lane> Queue<T> {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Queues a tile, unless it already waits under a key as low.
    #[inline(always)]
    pub fn push(&mut self, store: &mut Store<T>, aim: Option<&Aim<T>>, slot: usize, key: T) {
        let tile = &mut store.tiles[slot];
        if key < tile.key {
            tile.key = key;
            // Where the estimate is exact many tiles tie, and the one nearest the goal ends the search soonest.
            let (rows, cols) =
                aim.map_or((0, 0), |aim| aim.offset_from(tile.place.corner().shifted((4, 4))));
            self.0.push(Reverse(
                key.ranked(
                    u64::from(rows.unsigned_abs() + cols.unsigned_abs()) << 32 | slot as u64,
                ),
            ));
        }
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<(T, usize)> {
        let (key, rest) = T::unranked(self.0.pop()?.0);
        Some((key, rest as u32 as usize))
    }
}

impl<T: Lane> Search<T> {
    /// Gives a node a cost from outside the sweep.
    pub(super) fn enter(&mut self, node: Node, cost: T) -> Result<()> {
        if let Some(slot) = self.store.lower(node, cost)? {
            let aim = self.aims.get(node.leg);
            let key = aim.map_or(cost, |aim| cost + self.estimate.distance(aim, node.cell));
            self.store.tiles[slot].pending |= self.passes.readers[node.state];
            self.queue.push(&mut self.store, aim, slot, key);
        }
        Ok(())
    }

    /// Queues again every tile that the last sweep left unvisited.
    pub(super) fn requeue(&mut self) {
        self.queue.clear();
        for slot in 0..self.store.used().len() {
            let tile = &mut self.store.tiles[slot];
            let (key, aim) =
                (std::mem::replace(&mut tile.key, T::MAX), self.aims.get(tile.place.leg as usize));
            self.queue.push(&mut self.store, aim, slot, key);
        }
    }

    pub(super) fn sweep(
        &mut self,
        model: &Model,
        task: &Task<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        dispatch!(self.level, simd => self.sweep_with(simd, model, task, meter))
    }

    #[inline(always)]
    fn sweep_with<S: Simd>(
        &mut self,
        simd: S,
        model: &Model,
        task: &Task<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let mut bound = self.bound(task);
        // For each leg but the last, the highest key that could still improve a cost at its waypoint.
        let mut leg_bounds = (0..task.via.len())
            .map(|leg| self.pass_waypoint(task, leg))
            .collect::<Result<Vec<T>>>()?;
        while let Some((key, slot)) = self.queue.pop().filter(|&(key, _)| key <= bound) {
            let tile = &mut self.store.tiles[slot];
            let (place, leg) = (tile.place, tile.place.leg as usize);
            if key != tile.key
                || leg_bounds.get(leg).is_some_and(|&bound| key > bound)
                || task
                    .floor
                    .is_some_and(|floor| floor(place).saturating_add(key.ticks()) > task.limit)
            {
                continue;
            }
            meter.tick(4 * self.passes.list.len())?;
            tile.key = T::MAX;
            let patch = self.ground.patch(simd, model, &self.pricing, place)?;
            let pending = std::mem::take(&mut tile.pending);
            let ran =
                settle(simd, &self.passes, &patch, &mut tile.planes, &mut self.exits, pending);
            self.spread(simd, place, ran)?;
            match task.via.get(leg) {
                Some(&cell) if Place::of(leg, cell) == place => {
                    leg_bounds[leg] = self.pass_waypoint(task, leg)?
                }
                None if !self.targets_in(place).is_empty() => {
                    self.collect(model, task, place);
                    bound = self.bound(task);
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Starts the next leg from each state at a waypoint, and gives this leg's new bound.
    fn pass_waypoint(&mut self, task: &Task<'_>, leg: usize) -> Result<T> {
        let (cell, mut dearest) = (task.via[leg], T::from(0));
        for state in 0..self.table.states() {
            let cost = self.store.get(Node { leg, cell, state });
            self.enter(Node { leg: leg + 1, cell, state }, cost)?;
            dearest = dearest.max(cost);
        }
        let key = dearest.plus(self.aims.get(leg).map_or(0.into(), |aim| aim.beyond));
        Ok(if key < T::INF { task.reach.above(key) } else { T::MAX })
    }
}
