//! Reads routes back out of the costs. No parents are stored: a node's parent is any node whose cost,
//! with the edge between them, adds up to its own.

use std::ops::ControlFlow::{self, Break, Continue};

use rustc_hash::FxHashSet;

use super::{Graph, Node, Place, Search, Task, Via};
use crate::lanes::Lane;
use crate::map::{Cell, Move, Pose};
use crate::model::Gates;
use crate::support::{Lease, Meter, Result};

/// The cells of a route on the sheet, and the moves between them.
pub(crate) struct Walk {
    pub cells: Vec<Cell>,
    pub moves: Vec<Move>,
    pub lease: Lease,
}

impl Walk {
    /// A walk that begins at a cell, with room for so many moves. A search reads it from its last node back.
    pub fn from(cell: Cell, moves: usize, mut lease: Lease) -> Result<Walk> {
        let mut walk = Walk {
            cells: lease.with_capacity(moves + 1)?,
            moves: lease.with_capacity(moves)?,
            lease,
        };
        walk.cells.push(cell);
        Ok(walk)
    }

    #[inline(always)]
    fn push(&mut self, cell: Cell, by: Move) -> Result<()> {
        self.lease.push(&mut self.cells, cell)?;
        self.lease.push(&mut self.moves, by)
    }

    /// Goes back along one edge, to a parent.
    #[inline]
    pub fn retreat<T: Lane>(&mut self, graph: &Graph<'_, T>, parent: Node, via: Via) -> Result<()> {
        let (table, model) = (graph.pricer.table, graph.pricer.model);
        let transition = match via {
            Via::InPlace => return Ok(()),
            Via::Link => return self.push(parent.cell, Move::Link),
            Via::Transition(index) => &table.transitions[index],
        };
        let (origin, mut steps) =
            (parent.cell.shifted(transition.origin), model.motions[transition.motion].steps());
        match table.backward {
            true => steps.try_for_each(|(step, at)| {
                self.push(
                    origin.shifted(at).shifted(model.shape().offset(step.heading)),
                    step.into(),
                )
            }),
            false => {
                steps.rev().try_for_each(|(step, at)| self.push(origin.shifted(at), step.into()))
            }
        }
    }

    /// One walk of some, given from the last back, of which each ends where the next begins.
    pub fn joined(parts: &[Walk], lease: Lease) -> Result<Walk> {
        let moves = parts.iter().map(|part| part.moves.len()).sum();
        let mut walk = Walk::from(parts[parts.len() - 1].cells[0], moves, lease)?;
        for part in parts.iter().rev() {
            walk.cells.extend(&part.cells[1..]);
            walk.moves.extend(&part.moves);
        }
        Ok(walk)
    }

    /// Puts it in the order of the route.
    pub fn finished(mut self, backward: bool) -> Walk {
        if !backward {
            self.cells.reverse();
            self.moves.reverse();
        }
        self
    }
}

/// A parent, its cost, and the edge from it.
type Earlier<T> = (Node, T, Via);

impl<T: Lane> Search<T> {
    /// The route that ends in a node, and the state that it starts in.
    pub fn trace(
        &self,
        task: &Task<'_>,
        mut node: Node,
        meter: &mut Meter<'_>,
    ) -> Result<(Walk, usize)> {
        let (graph, shape) = (self.graph(task), task.model.shape());
        let (rows, cols) =
            shape.site(task.sources[0].cell).cell().offset_to(shape.site(node.cell).cell());
        let mut walk = Walk::from(
            node.cell,
            16 + rows.unsigned_abs() + cols.unsigned_abs(),
            self.store.lease.another(),
        )?;
        let (mut cost, mut straight) = (self.store.get(node), 0);
        loop {
            if self.begins_in(task, node, cost) {
                return Ok((walk.finished(self.program.plan.backward), node.state));
            }
            meter.spend(2)?;
            if self.follow_runs(&graph, &mut node, &mut cost, &mut walk)? {
                continue;
            }
            match earlier(&graph, node, cost, &mut straight) {
                Some((parent, parent_cost, via)) => {
                    walk.retreat(&graph, parent, via)?;
                    (node, cost) = (parent, parent_cost);
                }
                None => node = self.cross_plateau(task, node, &mut walk, meter)?,
            }
        }
    }

    /// Whether a node has had its cost from the start of the search.
    #[inline(always)]
    fn begins_in(&self, task: &Task<'_>, node: Node, cost: T) -> bool {
        let table = &self.program.table;
        // Links that cost nothing lead to nodes that look the same.
        let is_source = |heading| {
            table.across.is_empty() || task.sources.contains(&Pose { cell: node.cell, heading })
        };
        node.leg == 0
            && match task.handed.get(node.state) {
                Some(&handed) => handed == cost.ticks() && node.cell == task.sources[0].cell,
                None => cost == 0.into() && table.source_heading(node.state).is_some_and(is_source),
            }
    }

    /// Goes back along a run, and through a turn that was absorbed before it. Says whether there was either.
    /// Most of a route is found so, far quicker than by `earlier`.
    #[inline(always)]
    fn follow_runs(
        &self,
        graph: &Graph<'_, T>,
        node: &mut Node,
        cost: &mut T,
        walk: &mut Walk,
    ) -> Result<bool> {
        let (table, before) = (&self.program.table, *cost);
        for &index in &table.into[node.state] {
            if table.transitions[index].repeats {
                *cost = self.follow_run(graph, index, node, *cost, walk)?;
            }
        }
        let mut feeds = self.program.passes.absorbed_by(node.state);
        let slot = self.store.slot(Place::of(node.leg, node.cell));
        let turned = feeds.find(|feed| {
            self.store.get_in(slot, node.cell, feed.state) + feed.price == *cost
                && feed.price > 0.into()
                && feed.gates == Gates::NONE
        });
        if let Some(feed) = turned {
            (node.state, *cost) = (feed.state, *cost - feed.price);
        }
        Ok(*cost < before)
    }

    /// Goes back by a step from a state to itself for as long as the costs add up, on the masks that the sweep has.
    #[inline(always)]
    fn follow_run(
        &self,
        graph: &Graph<'_, T>,
        index: usize,
        node: &mut Node,
        mut cost: T,
        walk: &mut Walk,
    ) -> Result<T> {
        let (pricer, transition) = (graph.pricer, &self.program.table.transitions[index]);
        let (shape, motion) = (pricer.model.shape(), &pricer.model.motions[transition.motion]);
        let is_uniform = pricer.pricing.is_uniform && pricer.overlay.is_none();
        let uniform = is_uniform.then(|| T::clamped(pricer.pricing.least_step(motion.first())));
        let (by, sideways) = (motion.first().into(), self.store.sideways[node.state]);
        loop {
            let mut cell = node.cell.back(transition.offset);
            let place = Place::of(node.leg, cell);
            if !shape.contains(cell) {
                return Ok(cost);
            }
            let plane = &self.store.planes.get(self.store.slot(place))[node.state];
            if plane.at(cell, sideways) >= cost {
                return Ok(cost);
            }
            let legal = self.ground.legal(pricer.model, place, transition.motion);
            while Place::of(node.leg, cell) == place {
                let before = plane.at(cell, sideways);
                if before >= cost
                    || legal >> (cell.row % 8 * 8 + cell.col % 8) & 1 == 0
                    || before
                        + uniform.unwrap_or_else(|| {
                            T::clamped(pricer.legal_transition(transition, cell))
                        })
                        != cost
                {
                    return Ok(cost);
                }
                walk.push(cell, by)?;
                (node.cell, cost, cell) = (cell, before, cell.back(transition.offset));
            }
        }
    }

    /// Goes back along edges that cost nothing, by the fewest, to a node that has a way on.
    #[cold]
    fn cross_plateau(
        &self,
        task: &Task<'_>,
        start: Node,
        walk: &mut Walk,
        meter: &mut Meter<'_>,
    ) -> Result<Node> {
        let (graph, cost, mut lease) =
            (self.graph(task), self.store.get(start), self.store.lease.another());
        // Each node found, with the edge to its child and that child's place in this list.
        let (mut found, mut seen, mut parents) =
            (Vec::new(), FxHashSet::from_iter([start]), Vec::new());
        lease.push(&mut found, (start, Via::InPlace, 0))?;
        let mut at = 0;
        loop {
            let (node, ..) = *found.get(at).expect("every cost comes from a source");
            if self.begins_in(task, node, cost) || earlier(&graph, node, cost, &mut 0).is_some() {
                let way = lease.collect(
                    std::iter::successors(Some(at), |&at| Some(found[at].2))
                        .take_while(|&at| at > 0),
                )?;
                way.into_iter()
                    .rev()
                    .try_for_each(|at| walk.retreat(&graph, found[at].0, found[at].1))?;
                return Ok(node);
            }
            meter.spend(8)?;
            let _: ControlFlow<()> = graph.parents(node, false, |parent, sum, via| {
                parents.extend((sum == cost).then_some((parent, via)));
                Continue(())
            });
            for (parent, via) in parents.drain(..) {
                seen.try_reserve(1).map_err(|_| lease.refusal())?;
                if seen.insert(parent) {
                    // A hash table may be twice as large as what it holds.
                    lease.take::<Node>(2)?;
                    lease.push(&mut found, (parent, via, at))?;
                }
            }
            at += 1;
        }
    }
}

/// A parent that is cheaper, on an earlier leg or before the first motion, so that following it cannot go round in circles.
///
/// `straight` is the place of the last transition taken among those into its state. To try it first keeps
/// runs long where turns are free.
#[inline(always)]
pub(super) fn earlier<T: Lane>(
    graph: &Graph<'_, T>,
    node: Node,
    cost: T,
    straight: &mut usize,
) -> Option<Earlier<T>> {
    let (table, store) = (graph.pricer.table, graph.store);
    let tight = |parent: Node, sum: T, via: Via| {
        if sum != cost {
            return Continue(());
        }
        let its_cost = store.get(parent);
        let is_first = node.state < table.planes && table.source_heading(parent.state).is_some();
        if its_cost < cost || parent.leg < node.leg || is_first {
            Break((parent, its_cost, via))
        } else {
            Continue(())
        }
    };
    if let Break(parent) = graph.parents_across(node, false, tight) {
        return Some(parent);
    }
    let into = &table.into[node.state];
    for _ in 0..into.len() {
        if *straight >= into.len() {
            *straight = 0;
        }
        if let Break(parent) = graph.parents_by(node, into[*straight], false, tight) {
            return Some(parent);
        }
        *straight += 1;
    }
    // No motion explains a cost that was absorbed.
    into.iter().flat_map(|&index| &table.transitions[index].from).find_map(|&edge| {
        let parent = Node { state: edge.index, ..node };
        let its_cost = store.get(parent);
        let is_tight = its_cost.plus(graph.turn(edge.turn, node.cell)) == cost;
        (is_tight && table.may_absorb(node.state, edge)).then_some((parent, its_cost, Via::InPlace))
    })
}
