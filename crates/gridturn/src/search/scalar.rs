//! The classic searches, one cell and state at a time. They differ only in which node they take next.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::store::{Node, Place};
use super::{Search, Task, price};
use crate::Algorithm;
use crate::error::Result;
use crate::lanes::Lane;
use crate::memory::Lease;
use crate::model::Model;
use crate::watch::Meter;

/// A node to expand: its cost with the estimate, then its cost, so that ties go to the one furthest on.
type Entry<T> = (Reverse<T>, T, Node);

enum Frontier<T> {
    /// Dijkstra's algorithm and A*: the first cost taken for a node is final.
    Cheapest(BinaryHeap<Entry<T>>),
    /// Label correcting: a node goes to the back of the queue whenever its cost falls.
    Oldest(VecDeque<Entry<T>>),
    /// Branch and bound: go deep, and give up a branch that beats no known cost.
    Newest(Vec<Entry<T>>),
}

impl<T: Lane> Frontier<T> {
    fn push(&mut self, entry: Entry<T>, lease: &mut Lease) -> Result<()> {
        let (len, capacity) = match self {
            Frontier::Cheapest(heap) => (heap.len(), heap.capacity()),
            Frontier::Oldest(queue) => (queue.len(), queue.capacity()),
            Frontier::Newest(stack) => (stack.len(), stack.capacity()),
        };
        if len == capacity {
            lease.take::<Entry<T>>(len)?;
        }
        match self {
            Frontier::Cheapest(heap) => heap.try_reserve(1).map(|()| heap.push(entry)),
            Frontier::Oldest(queue) => queue.try_reserve(1).map(|()| queue.push_back(entry)),
            Frontier::Newest(stack) => stack.try_reserve(1).map(|()| stack.push(entry)),
        }
        .map_err(|_| lease.refusal())
    }

    /// The next entry whose estimate is within the bound.
    fn pop(&mut self, bound: T) -> Option<Entry<T>> {
        let within = |entry: &Entry<T>| entry.0.0 <= bound;
        match self {
            Frontier::Cheapest(heap) => heap.pop().filter(within),
            Frontier::Oldest(queue) => std::iter::from_fn(|| queue.pop_front()).find(within),
            Frontier::Newest(stack) => std::iter::from_fn(|| stack.pop()).find(within),
        }
    }
}

impl<T: Lane> Search<T> {
    pub(super) fn search_by_node(
        &mut self,
        model: &Model,
        task: &Task<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let mut frontier = match task.algorithm {
            Algorithm::Bfs => Frontier::Oldest(VecDeque::new()),
            Algorithm::Dfs => Frontier::Newest(Vec::new()),
            _ => Frontier::Cheapest(BinaryHeap::new()),
        };
        // The nodes just reached, each with its cost and the move that led there.
        let mut reached: Vec<_> =
            self.seeds.iter().map(|seed| (seed.node, seed.cost, Some(seed.index))).collect();
        let (mut bound, mut lease) = (self.bound(task), self.store.lease.another());
        loop {
            for (node, cost, index) in reached.drain(..) {
                if self.store.lower(node, cost)?.is_some() {
                    let ahead = self.aims.get(node.leg).map_or(0.into(), |aim| match index {
                        Some(index) => self.estimate.after(aim, node.cell, index),
                        None => self.estimate.distance(aim, node.cell),
                    });
                    frontier.push((Reverse(cost + ahead), cost, node), &mut lease)?;
                }
            }
            let Some((_, cost, node @ Node { leg, cell, state })) = frontier.pop(bound) else {
                return Ok(());
            };
            if cost > self.store.get(node) {
                continue;
            }
            meter.tick(self.table.out[state].len() + 1)?;
            if task.via.get(leg) == Some(&cell) {
                reached.push((Node { leg: leg + 1, ..node }, cost, None));
            }
            let place = Place::of(leg, cell);
            if self.targets_in(place).any(|at| task.targets[self.targets[at].1].cell == cell) {
                self.collect(model, task, place);
                bound = self.bound(task);
            }
            for link in &self.table.out[state] {
                let (step, state) =
                    (self.table.moves[link.index].step, self.table.moves[link.index].to);
                if model.allows(cell, step) {
                    let cost = cost
                        .plus(price(model, link.turn, cell))
                        .plus(T::clamped(model.step_ticks(&self.pricing, cell, step)));
                    reached.push((
                        Node { leg, cell: cell.step(step.heading), state },
                        cost,
                        Some(link.index),
                    ));
                }
            }
        }
    }
}
