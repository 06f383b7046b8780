//! The tile sweep: Dijkstra's order over tiles, and vectors inside them.
//!
//! A visit settles one tile and offers all that leaves it to other tiles. Those that gain are queued,
//! perhaps not for the first time, so the order affects only the speed.

use fearless_simd::Simd;

use super::estimate::Aim;
use super::kernel::{Visit, settle};
use super::queue::Queue;
use super::store::{Node, Place, Tile};
use super::{Attempt, Graph, Guide, Search, Setback, Steering, Task};
use crate::lanes::{Lane, Plane, dispatch};
use crate::map::Cell;
use crate::map::bits::ones;
use crate::support::{Meter, Result};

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
    /// Gives one node a cost.
    pub(super) fn enter(&mut self, node: Node, cost: T) -> Result<()> {
        if let Some(slot) = self.store.lower(node, cost)? {
            let Search { goals, program, level, .. } = self;
            let rest = |aim: &Aim<T>| {
                let plain = program.estimate.distance(aim, node.cell);
                match goals.guidance() {
                    None | Some((_, Steering::Prune(_))) => plain,
                    Some((guide, _)) => {
                        let guided =
                            guide.at::<T>(*level, (node.leg, node.cell), program.pricing.lift());
                        plain.max(guided.plus(aim.guided_beyond))
                    }
                }
            };
            let key = cost + goals.aims.get(node.leg).map_or(0.into(), rest);
            let tile = &mut self.store.tiles[slot];
            tile.pending |= self.program.passes.readers.get(node.state).unwrap_or(&0);
            tile.wait(&mut self.queue, slot, key)?;
        }
        Ok(())
    }

    /// Gives a cost to every state with planes in a cell of the first leg, for a search with no aim.
    #[inline]
    pub(super) fn enter_every_state(&mut self, cell: Cell, cost: T) -> Result<()> {
        let (place, program) = (Place::of(0, cell), &*self.program);
        let (slot, tile, planes) = self.store.touch(place, self.store.index(place))?;
        for (state, plane) in planes.iter_mut().enumerate() {
            let known = plane.at_mut(cell, program.sideways[state]);
            *known = cost.min(*known);
            tile.pending |= program.passes.readers[state];
        }
        tile.wait(&mut self.queue, slot, cost)
    }

    /// Enters the nodes that were listed while the costs were being read.
    pub(super) fn enter_reached(&mut self) -> Result<()> {
        let mut reached = std::mem::take(&mut self.spare.reached);
        let entered = reached.drain(..).try_for_each(|(node, cost)| self.enter(node, cost));
        self.spare.reached = reached;
        entered
    }

    /// How far out of order the tiles may come.
    ///
    /// It is less than a step or a turn can add to a key, or else tiles could improve one another over and
    /// over before the queue moves on. Under an estimate, a step over weights can add next to nothing.
    pub(super) fn slack(&self) -> T {
        let step = self.program.estimate.least_step;
        T::clamped(match self.goals.aims.is_empty() {
            true => step,
            false if self.program.pricing.is_uniform => {
                self.program.table.least_price.min(step / 8)
            }
            false => 0,
        })
    }

    /// Queues again every tile that the last sweep left unvisited.
    pub(super) fn requeue(&mut self, task: &Task<'_>) -> Result<()> {
        self.queue.clear(self.slack());
        let used = self.store.places().len();
        for slot in 1..=used {
            let tile = &mut self.store.tiles[slot];
            let key = std::mem::replace(&mut tile.key, T::MAX);
            tile.wait(&mut self.queue, slot, key)?;
        }
        for leg in 0..task.via.len() {
            self.goals.legs[leg].bound = self.leg_bound(task, leg);
        }
        Ok(())
    }

    /// Makes at most so many visits, and says whether no more are needed.
    pub(super) fn sweep(
        &mut self,
        task: &Task<'_>,
        visits: u64,
        meter: &mut Meter<'_>,
    ) -> Attempt<bool> {
        dispatch!(self.level, simd in T => self.sweep_with(simd, task, visits, meter))
    }

    #[inline(always)]
    fn sweep_with<S: Simd>(
        &mut self,
        simd: S,
        task: &Task<'_>,
        mut visits: u64,
        meter: &mut Meter<'_>,
    ) -> Attempt<bool> {
        let (mut bound, effort) =
            (self.goals.bound(task), 4 * self.program.table.transitions.len());
        // Small tiles stay in the cache by themselves.
        let prefetches = size_of::<Plane<T>>() * self.program.table.planes >= 2048;
        while visits > 0 {
            let Some((key, slot)) = self.queue.pop(bound)? else { return Ok(true) };
            let tile = &self.store.tiles[slot];
            let (place, leg) = (tile.place, tile.place.leg as usize);
            let waypoint = task.via.get(leg).copied().filter(|&cell| Place::of(leg, cell) == place);
            if key != tile.key
                || key > bound
                || self.goals.legs.get(leg).is_some_and(|leg| key > leg.bound && waypoint.is_none())
                || task
                    .floor
                    .is_some_and(|floor| floor(place).saturating_add(key.ticks()) > task.limit)
            {
                continue;
            }
            // All that is left is beyond the lanes, and would be flooded for nothing.
            if key >= T::INF {
                return Err(Setback::Narrow);
            }
            visits -= 1;
            meter.count(effort)?;
            if prefetches {
                let next = self.queue.peek();
                Plane::prefetch(self.store.planes.get(next));
                self.ground.prefetch_costs(task.model, self.store.tiles[next].place);
                self.prefetch_neighbours(place);
            }
            if let Some((Guide::Landmarks(bearings), _)) = &self.goals.guide {
                bearings.prefetch(place);
            }
            let ready = self
                .ground
                .prepare(simd, task, &self.program, place)
                .map_err(|error| self.store.whole_map_needs(error))?;
            if self.store.tiles[slot].has_loose() {
                self.launch(simd, task, slot, ready)?;
            }
            let tile = &mut self.store.tiles[slot];
            tile.key = T::MAX;
            let pending = (std::mem::take(&mut tile.pending), tile.lead);
            let (patch, planes) = (self.ground.patch(task, ready), self.store.planes.get_mut(slot));
            let ran = settle(
                simd,
                &self.program.passes,
                &mut Visit { patch, planes, exits: &mut self.spare.exits },
                pending,
            );
            self.spread(simd, place, ran)?;
            if ran & self.program.passes.leap_bits != 0 {
                self.leap(simd, task, slot, ready, ran)?;
            }
            let portals = self.ground.links(ready)
                | waypoint.map_or(0, |cell| 1 << (cell.row % 8 * 8 + cell.col % 8));
            if portals != 0 {
                self.cross(task, slot, portals, meter)?;
            }
            if leg < task.via.len() {
                self.tend_leg(task, place, meter)?;
            } else if !self.goals.targets_in(place).is_empty() {
                self.goals.collect(
                    Graph::new(&self.program, &self.store, task),
                    task,
                    place,
                    |_| true,
                );
                bound = self.goals.bound(task);
            }
        }
        Ok(false)
    }

    /// Takes the links and the waypoint out of some cells of a tile.
    #[inline(never)]
    fn cross(
        &mut self,
        task: &Task<'_>,
        slot: usize,
        cells: u64,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let place = self.store.tiles[slot].place;
        for cell in ones(cells).map(|bit| place.cell(bit)) {
            for state in self.store.states_in(slot) {
                let (node, cost) = (
                    Node { leg: place.leg as usize, cell, state },
                    self.store.get_in(slot, cell, state),
                );
                if cost < T::INF {
                    let reached = &mut self.spare.reached;
                    Graph::new(&self.program, &self.store, task)
                        .cross(node, |next, price| reached.push((next, cost.plus(price))));
                    meter.spend(1 + reached.len())?;
                    self.enter_reached()?;
                }
            }
        }
        Ok(())
    }
}
