//! The tile sweep: Dijkstra's order over tiles, and vectors inside them.
//!
//! A visit settles one tile and offers the steps that leave it to the neighbours. Those that gain
//! are queued, perhaps not for the first time, so the order affects only the speed.

use fearless_simd::Simd;

use super::kernel::{Visit, settle};
use super::queue::Queue;
use super::store::{Node, Place, Tile};
use super::{Search, Task};
use crate::error::Result;
use crate::heading::Stride;
use crate::lanes::{Lane, Plane, dispatch};
use crate::model::Model;
use crate::watch::Meter;

impl<T: Lane> Tile<T> {
    /// Queues the tile, unless it already waits under a key as low.
    #[inline(always)]
    pub(super) fn wait(&mut self, queue: &mut Queue<T>, slot: usize, key: T) -> Result<()> {
        if key < self.key {
            self.key = key;
            queue.push(key, slot as u32)?;
        }
        Ok(())
    }
}

impl<T: Lane> Search<T> {
    /// Gives a node a cost from outside the sweep.
    pub(super) fn enter(&mut self, node: Node, cost: T) -> Result<()> {
        if let Some(slot) = self.store.lower(node, cost)? {
            let aim = self.aims.get(node.leg);
            let key = aim.map_or(cost, |aim| cost + self.estimate.distance(aim, node.cell));
            let tile = &mut self.store.tiles[slot];
            tile.pending |= self.passes.readers[node.state];
            tile.wait(&mut self.queue, slot, key)?;
        }
        Ok(())
    }

    /// How far out of order the tiles may come.
    ///
    /// It is less than a step or a turn can add to a key, or else tiles could improve one another over and
    /// over before the queue moves on. Under an estimate, a step over weights can add next to nothing.
    pub(super) fn slack(&self, model: &Model) -> T {
        let step = self.pricing.least_step(Stride::Straight);
        T::clamped(match self.aims.is_empty() {
            true => step,
            false if model.grid.has_weights() => 0,
            false => self.table.least_price.min(step / 8),
        })
    }

    /// Queues again every tile that the last sweep left unvisited.
    pub(super) fn requeue(&mut self, model: &Model) -> Result<()> {
        self.queue.clear(self.slack(model));
        let used = self.store.places().len();
        for slot in 1..=used {
            let tile = &mut self.store.tiles[slot];
            let key = std::mem::replace(&mut tile.key, T::MAX);
            tile.wait(&mut self.queue, slot, key)?;
        }
        Ok(())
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
        while let Some((key, slot)) = self.queue.pop(bound)? {
            let tile = &mut self.store.tiles[slot];
            let (place, leg) = (tile.place, tile.place.leg as usize);
            if key != tile.key
                || key > bound
                || leg_bounds.get(leg).is_some_and(|&bound| key > bound)
                || task
                    .floor
                    .is_some_and(|floor| floor(place).saturating_add(key.ticks()) > task.limit)
            {
                continue;
            }
            meter.tick(4 * self.passes.list.len())?;
            // Small tiles stay in the cache by themselves.
            if size_of::<Plane<T>>() * self.table.states() >= 2048 {
                let next = self.queue.peek();
                Plane::prefetch(self.store.planes.get(next));
                self.ground.prefetch_costs(model, self.store.tiles[next].place);
                self.prefetch_neighbours(place);
            }
            let tile = &mut self.store.tiles[slot];
            tile.key = T::MAX;
            let patch = self.ground.patch(simd, model, &self.pricing, place)?;
            let pending = (std::mem::take(&mut tile.pending), tile.lead);
            let planes = self.store.planes.get_mut(slot);
            let visit = &mut Visit { patch, planes, exits: &mut self.exits };
            let ran = settle(simd, &self.passes, visit, pending);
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
