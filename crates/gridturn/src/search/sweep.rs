//! The tile sweep: Dijkstra's order over tiles, and vectors inside them.
//!
//! A visit settles one tile and offers the steps that leave it to the neighbours. Those that gain
//! are queued, perhaps not for the first time, so the order affects only the speed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::{Simd, dispatch};

use super::estimate::{Aim, Estimate};
use super::kernel::{settle, shifted};
use super::lanes::{Lane, Row};
use super::passes::{Pass, Stroke};
use super::store::{Node, Place, Store};
use super::{Search, Task};
use crate::Heading;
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
    fn push(&mut self, store: &mut Store<T>, aim: Option<&Aim<T>>, slot: usize, key: T) {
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

    /// Offers the steps that left a tile, in the passes that `ran`, to the tiles that they reach.
    #[inline(always)]
    fn spread<S: Simd>(&mut self, simd: S, place: Place, mut ran: u64) -> Result<()> {
        let inf = T::Row::<S>::all(simd, T::INF);
        let aim = self.aims.get(place.leg as usize);
        while ran != 0 {
            for pass in &self.passes.list[self.passes.of_bit(ran.trailing_zeros())] {
                for &stroke in &pass.strokes {
                    let mut border = Border {
                        store: &mut self.store,
                        queue: &mut self.queue,
                        estimate: &self.estimate,
                        readers: self.passes.readers[pass.state],
                        heading: self.table.moves[stroke.index].step.heading,
                        aim,
                        place,
                        pass,
                        stroke,
                    };
                    let exit = &self.exits[stroke.index].0;
                    let (ahead, aside) = (stroke.ahead, stroke.aside);
                    let beyond = if ahead > 0 { 8 - ahead as usize..8 } else { 0..-ahead as usize };
                    for row in beyond {
                        let (costs, next) =
                            (T::Row::load(simd, &exit[row]), row.wrapping_add_signed(ahead) % 8);
                        border.offer(
                            simd,
                            (ahead.signum(), 0),
                            Line::Row(next),
                            shifted(costs, inf, aside),
                        )?;
                        if aside != 0 {
                            border.offer(
                                simd,
                                (ahead.signum(), aside),
                                Line::Row(next),
                                shifted(inf, costs, aside),
                            )?;
                        }
                    }
                    if aside != 0 {
                        let edge = if aside > 0 { 7 } else { 0 };
                        let costs = std::array::from_fn(|row| {
                            exit.get(row.wrapping_add_signed(-ahead))
                                .map_or(T::INF, |row| row[edge])
                        });
                        border.offer(
                            simd,
                            (0, aside),
                            Line::Column(7 - edge),
                            T::Row::load(simd, &costs),
                        )?;
                    }
                }
            }
            ran &= ran - 1;
        }
        Ok(())
    }
}

/// Eight cells of a tile, as a pass sees them.
#[derive(Clone, Copy)]
enum Line {
    Row(usize),
    Column(usize),
}

/// One move on its way out of one tile.
struct Border<'a, T: Lane> {
    store: &'a mut Store<T>,
    queue: &'a mut Queue<T>,
    estimate: &'a Estimate<T>,
    aim: Option<&'a Aim<T>>,
    place: Place,
    pass: &'a Pass<T>,
    stroke: Stroke,
    heading: Heading,
    readers: u64,
}

impl<T: Lane> Border<'_, T> {
    /// Offers costs to a line of the tile that lies this far ahead and aside, and queues it if it gains.
    #[inline(always)]
    fn offer<S: Simd>(
        &mut self,
        simd: S,
        (ahead, aside): (isize, isize),
        line: Line,
        costs: T::Row<S>,
    ) -> Result<()> {
        let inf = T::Row::all(simd, T::INF);
        if !costs.any_below(inf) {
            return Ok(());
        }
        // A finite cost comes from a legal step, so the tile is on the map.
        let sideways = self.pass.feeds.sideways;
        let (rows, cols) =
            if sideways { (aside as i32, ahead as i32) } else { (ahead as i32, aside as i32) };
        let Place { leg, row, col } = self.place;
        let place =
            Place { leg, row: row.wrapping_add_signed(rows), col: col.wrapping_add_signed(cols) };
        let slot = self.store.touch(place)?;
        let tile = &mut self.store.tiles[slot];
        let plane = &mut tile.planes[self.pass.state].0;
        let (Line::Row(at) | Line::Column(at)) = line;
        let (at, is_column) = (at % 8, matches!(line, Line::Column(_)));
        let gathered = is_column != self.pass.crosswise;
        let known = match gathered {
            true => T::Row::load(simd, &std::array::from_fn(|row| plane[row][at])),
            false => T::Row::load(simd, &plane[at]),
        };
        if !costs.any_below(known) {
            return Ok(());
        }
        let least = costs.lesser(known).lanes();
        match gathered {
            true => plane.iter_mut().zip(least).for_each(|(row, cost)| row[at] = cost),
            false => plane[at] = least,
        }
        tile.pending |= self.readers;
        let mut keys = costs.lesser(inf);
        if let Some(aim) = self.aim {
            let down = is_column != sideways;
            let first =
                place.corner().shifted(if down { (0, at as isize) } else { (at as isize, 0) });
            keys = keys
                + self.estimate.after_each(simd, aim, first, down, self.stroke.index, self.heading);
        }
        let key = costs.if_below(known, keys, T::Row::all(simd, T::MAX)).least();
        self.queue.push(self.store, self.aim, slot, key);
        Ok(())
    }
}
