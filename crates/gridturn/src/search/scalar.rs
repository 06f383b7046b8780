//! The classic searches, one cell and state at a time. They differ only in which node they take next.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::{Algorithm, Graph, Node, Place, Search, Task};
use crate::lanes::Lane;
use crate::support::{Lease, Meter, Result};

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
    pub(super) fn search_by_node(&mut self, task: &Task<'_>, meter: &mut Meter<'_>) -> Result<()> {
        let Search { program, store, goals, .. } = self;
        let mut frontier = match task.algorithm {
            Algorithm::Bfs => Frontier::Oldest(VecDeque::new()),
            Algorithm::Dfs => Frontier::Newest(Vec::new()),
            _ => Frontier::Cheapest(BinaryHeap::new()),
        };
        let (mut bound, mut lease) = (goals.bound(task), store.lease.another());
        // The nodes just reached, each with its cost and the transition that led there.
        let sources = task
            .sources
            .iter()
            .enumerate()
            .filter_map(|(index, &pose)| program.source(task.model, index, pose));
        let mut reached = lease.collect(sources.map(|(node, cost)| (node, cost, None)))?;
        loop {
            for (node, cost, index) in reached.drain(..) {
                if store.lower(node, cost)?.is_some() {
                    let ahead = goals.aims.get(node.leg).map_or(0.into(), |aim| match index {
                        Some(index) => program.estimate.after(aim, node.cell, index),
                        None => program.estimate.distance(aim, node.cell),
                    });
                    frontier.push((Reverse(cost + ahead), cost, node), &mut lease)?;
                }
            }
            let Some((_, cost, node)) = frontier.pop(bound) else { return Ok(()) };
            if cost > store.get(node) {
                continue;
            }
            let (graph, place, edges) = (
                Graph::new(program, store, task),
                Place::of(node.leg, node.cell),
                &program.table.out[node.state],
            );
            meter.count(edges.len() + 1)?;
            if !goals.targets_in(place).is_empty() {
                goals.collect(graph, task, place, |cell| cell == node.cell);
                bound = goals.bound(task);
            }
            graph.cross(node, |next, price| reached.push((next, cost.plus(price), None)));
            for &edge in edges {
                graph.take(node, edge, |next, price| {
                    reached.push((next, cost.plus(price), Some(edge.index)))
                });
            }
        }
    }
}
