//! Leaps: transitions that carry a whole plane at once, by any offset.
//!
//! The kernel takes the steps that stay near. A leap takes the rest: a step to another layer, a rounded
//! bend, and the first motion out of a tile with many sources.

use std::ops::Range;

use fearless_simd::Simd;
use prefetch_index::prefetch_index;

use super::ground::Ready;
use super::passes::Feeds;
use super::{Graph, Node, Place, Search, Task};
use crate::lanes::{Lane, Plane, Row};
use crate::map::Offset;
use crate::map::bits::ones;
use crate::model::Edge;
use crate::support::Result;

/// Fewer new cells in a loose plane than this are quicker taken one by one.
const MANY: u32 = 4;

/// Where a leap's rows come to lie, in planes that are `sideways` or not.
#[derive(Clone, Copy)]
struct Landing {
    sideways: bool,
    /// How many rows and lanes on they are.
    ahead: isize,
    aside: isize,
}

impl Landing {
    fn new((rows, cols): Offset, sideways: bool) -> Landing {
        let (ahead, aside) = if sideways { (cols, rows) } else { (rows, cols) };
        Landing { sideways, ahead, aside }
    }

    /// How many of the four tiles that [`Landing::part`] numbers it comes into.
    #[inline(always)]
    fn parts(self) -> usize {
        if self.aside & 7 == 0 { 2 } else { 4 }
    }

    /// One of those tiles with its rows, of which there may be none. Those from 2 on lie beside the others.
    #[inline(always)]
    fn part(self, from: Place, part: usize) -> (Place, Range<usize>) {
        let hop = ((self.ahead >> 3) + part as isize % 2, (self.aside >> 3) + part as isize / 2);
        let rows_on = (self.ahead & 7) as usize;
        let rows = if part.is_multiple_of(2) { rows_on..8 } else { 0..rows_on };
        (from.shifted(if self.sideways { (hop.1, hop.0) } else { hop }), rows)
    }
}

impl<T: Lane> Search<T> {
    /// Takes the motions out of the loose states of a tile, where their costs have fallen.
    #[inline(never)]
    pub(super) fn launch<S: Simd>(
        &mut self,
        simd: S,
        task: &Task<'_>,
        slot: usize,
        ready: Ready,
    ) -> Result<()> {
        for state in self.program.table.planes..self.program.table.states() {
            let Some(loose) = self.store.loose_mut(slot, state).filter(|loose| loose.fallen != 0)
            else {
                continue;
            };
            let (fallen, costs) = (std::mem::take(&mut loose.fallen), loose.costs);
            if fallen.count_ones() < MANY {
                let graph = Graph::new(&self.program, &self.store, task);
                for cell in ones(fallen).map(|bit| ready.place.cell(bit)) {
                    let (node, cost) = (
                        Node { leg: ready.place.leg as usize, cell, state },
                        costs.at(cell, false),
                    );
                    for &edge in &self.program.table.out[state] {
                        graph.take(node, edge, |next, price| {
                            self.spare.reached.push((next, cost.plus(price)))
                        });
                    }
                }
                self.enter_reached()?;
                continue;
            }
            for at in 0..self.program.table.out[state].len() {
                let edge = self.program.table.out[state][at];
                let sideways =
                    self.ground.course(self.program.table.transitions[edge.index].motion).sideways;
                let (from, mut fed) = (Edge { index: state, ..edge }, costs);
                let feeds = Feeds::new([&from], &self.store.sideways, sideways);
                self.gather(simd, &feeds, slot, &self.ground.patch(task, ready).gates, &mut fed);
                self.carry(simd, task, ready, edge.index, &fed)?;
            }
        }
        Ok(())
    }

    /// Takes the leaps whose bits are among those that `ran`.
    #[inline(never)]
    pub(super) fn leap<S: Simd>(
        &mut self,
        simd: S,
        task: &Task<'_>,
        slot: usize,
        ready: Ready,
        ran: u64,
    ) -> Result<()> {
        for at in 0..self.program.passes.leaps.len() {
            let leap = &self.program.passes.leaps[at];
            if ran >> leap.bit & 1 == 1 {
                let mut fed = Plane::filled(T::INF);
                self.gather(
                    simd,
                    &leap.feeds,
                    slot,
                    &self.ground.patch(task, ready).gates,
                    &mut fed,
                );
                self.carry(simd, task, ready, leap.transition, &fed)?;
            }
        }
        Ok(())
    }

    /// Takes a transition from every cell of a tile at the costs `fed`, which lie as its course does.
    #[inline(never)]
    fn carry<S: Simd>(
        &mut self,
        simd: S,
        task: &Task<'_>,
        ready: Ready,
        index: usize,
        fed: &Plane<T>,
    ) -> Result<()> {
        simd.vectorize(
            #[inline(always)]
            || {
                let transition = &self.program.table.transitions[index];
                let (motion, sideways) = (transition.motion, self.store.sideways[transition.to]);
                let landing = Landing::new(transition.offset, sideways);
                // With many states, to wait for each tile in turn would take half of a leap's time.
                for part in 0..landing.parts() {
                    let (place, rows) = landing.part(ready.place, part);
                    let plane = &self.store.costs_at(self.store.index(place))[transition.to].0;
                    rows.for_each(|row| prefetch_index(plane, row));
                }
                let Some(mut rows) = self.ground.after(
                    simd,
                    (task, &self.program.pricing),
                    ready,
                    motion,
                    fed.load(simd, false),
                ) else {
                    return Ok(());
                };
                if sideways != self.ground.course(motion).sideways {
                    rows = T::Row::transposed(rows);
                }
                for (padded, row) in self.spare.padded.iter_mut().zip(rows) {
                    padded[8..16].copy_from_slice(&row.lanes());
                }
                self.land(simd, ready.place, index, landing)
            },
        )
    }

    /// Offers the padded rows to the one, two or four tiles that a transition carries them into.
    #[inline(always)]
    fn land<S: Simd>(
        &mut self,
        simd: S,
        from: Place,
        index: usize,
        landing: Landing,
    ) -> Result<()> {
        let Search { program, store, queue, goals, spare, .. } = self;
        let (state, sideways) = (program.table.transitions[index].to, landing.sideways);
        let (rows_on, lanes_on) = ((landing.ahead & 7) as usize, (landing.aside & 7) as usize);
        let (aim, turning) = (
            goals.aims.get(from.leg as usize),
            program.estimate.turning[index].seen_along(sideways),
        );
        for part in 0..landing.parts() {
            let ((place, rows), beside) = (landing.part(from, part), part / 2);
            let offered = |row: usize| {
                let lanes = &spare.padded[(row + 8 - rows_on) % 8][8 - lanes_on + 8 * beside..];
                lanes.first_chunk().unwrap_or(&[T::INF; 8]).to_owned()
            };
            // A place off the map leads to some other tile or to none, but no motion does.
            let (at, mut gains) = (store.index(place), 0_u32);
            let known = &store.costs_at(at)[state];
            for row in rows.clone() {
                gains |= u32::from(
                    T::Row::load(simd, &offered(row))
                        .any_below(T::Row::load(simd, &known.0[row % 8])),
                ) << row;
            }
            if gains == 0 {
                continue;
            }
            let (slot, tile, planes) = store.touch(place, at)?;
            let (none, mut least) = (T::Row::all(simd, T::MAX), T::Row::all(simd, T::MAX));
            for row in ones(gains.into()) {
                let lanes = &mut planes[state].0[row % 8];
                let (costs, known) = (T::Row::load(simd, &offered(row)), T::Row::load(simd, lanes));
                *lanes = costs.lesser(known).lanes();
                let keys = match aim {
                    Some(aim) => {
                        let (side, guide) = ((place, row, sideways), goals.guidance());
                        program.keys(simd, (aim, guide), (side, state), &turning, costs)
                    }
                    None => costs,
                };
                let keys = costs.if_below(known, keys, none);
                least = keys.if_below(least, keys, least);
            }
            tile.pending |= program.passes.readers[state];
            tile.wait(queue, slot, least.least())?;
        }
        Ok(())
    }
}
