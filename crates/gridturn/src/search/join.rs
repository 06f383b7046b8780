//! Joins a forward and a backward search into the cheapest route through each cell.

use fearless_simd::Simd;

use super::ground::TileGates;
use super::kernel::take_least;
use super::passes::Feeds;
use super::{Node, Place, Search, Task};
use crate::lanes::{Lane, Plane, Row, dispatch};
use crate::map::Cell;
use crate::model::Edge;
use crate::support::{Lease, Meter, Result};

impl<T: Lane> Search<T> {
    /// Each cell on a route that costs at most `limit`, in order, with the least such cost.
    pub fn joined(
        &self,
        task: &Task<'_>,
        behind: &Search<T>,
        limit: T,
        lease: &mut Lease,
        meter: &mut Meter<'_>,
    ) -> Result<Vec<(Cell, T)>> {
        let joints = self.program.table.joints(&behind.program.table);
        let feeds = |(state, edges)| {
            Feeds::new(edges, &self.store.sideways, behind.store.sideways.get(state) == Some(&true))
        };
        let feeds: Vec<Feeds<T>> = joints.iter().enumerate().map(feeds).collect();
        let mut onward = vec![Vec::new(); self.program.table.states()];
        for (index, edges) in joints.iter().enumerate().filter(|_| !self.program.insides.is_empty())
        {
            edges.iter().for_each(|edge| onward[edge.index].push(Edge { index, ..*edge }));
        }
        let (mut found, mut masks) = (Vec::new(), Vec::new());
        for (its_slot, theirs) in (1..).zip(behind.store.places()) {
            let place = Place { leg: task.via.len() as u32 - theirs.leg, ..theirs };
            let slot = self.store.slot(place);
            meter.spend(4 * feeds.len())?;
            let gates = TileGates::of(task, place.corner(), &mut masks);
            let sums = dispatch!(self.level, simd in T => self.join(simd, &feeds, slot, (behind, its_slot), &gates));
            for (bit, &cost) in
                sums.0.as_flattened().iter().enumerate().filter(|(_, cost)| **cost <= limit)
            {
                lease.push(&mut found, (place.cell(bit), cost))?;
                for state in self.store.states_in(slot).filter(|_| !self.program.insides.is_empty())
                {
                    meter.spend(4)?;
                    let node = Node { leg: place.leg as usize, cell: place.cell(bit), state };
                    self.inside_bends(task, (behind, &onward), node, limit, |cell, cost| {
                        lease.push(&mut found, (cell, cost))
                    })?;
                }
            }
        }
        found.sort_unstable();
        found.dedup_by_key(|(cell, _)| *cell);
        Ok(found)
    }

    #[inline(always)]
    fn join<S: Simd>(
        &self,
        simd: S,
        feeds: &[Feeds<T>],
        slot: usize,
        (behind, its_slot): (&Search<T>, usize),
        gates: &TileGates<'_>,
    ) -> Plane<T> {
        // The least sums so far of the upright states, and of the sideways ones.
        let inf = T::Row::all(simd, T::INF);
        let (mut least, mut before) = ([[inf; 8]; 2], Plane::filled(T::INF));
        for (state, feeds) in behind.store.states_in(its_slot).zip(feeds) {
            let plane = behind.store.planes.get(its_slot).get(state);
            let Some(after) = plane.or_else(|| Some(&behind.store.loose(its_slot, state)?.costs))
            else {
                continue;
            };
            self.gather(simd, feeds, slot, gates, &mut before);
            let (before, after) = (before.load(simd, false), after.load(simd, false));
            for (row, least) in least[usize::from(feeds.sideways)].iter_mut().enumerate() {
                *least = least.lesser(before[row].lesser(inf) + after[row]);
            }
        }
        let [mut upright, sideways] = least;
        take_least::<S, T>(&mut upright, T::Row::transposed(sideways));
        Plane::of::<S>(upright)
    }

    /// Gives `take` the cells inside the bends out of a node, which no node stands for. `onward` has for
    /// each of our states those of the backward search that may follow it.
    fn inside_bends(
        &self,
        task: &Task<'_>,
        (behind, onward): (&Search<T>, &[Vec<Edge>]),
        node: Node,
        limit: T,
        mut take: impl FnMut(Cell, T) -> Result<()>,
    ) -> Result<()> {
        let (graph, table, cost) = (self.graph(task), &self.program.table, self.store.get(node));
        for &edge in table.out[node.state].iter().filter(|_| cost <= limit) {
            let (transition, mut least) = (&table.transitions[edge.index], T::INF);
            if task.model.motions[transition.motion].is_bend() {
                graph.take(node, edge, |next, price| {
                    for after in &onward[next.state] {
                        let rest = behind.store.get(Node {
                            leg: task.via.len() - next.leg,
                            cell: next.cell,
                            state: after.index,
                        });
                        least = least.min(
                            cost.plus(price).plus(graph.turn(after.turn, next.cell)).plus(rest),
                        );
                    }
                });
            }
            graph
                .inside(node.cell, transition)
                .filter(|_| least <= limit)
                .try_for_each(|cell| take(cell, least))?;
        }
        Ok(())
    }
}
