//! Reads routes back out of the costs. No parents are stored: a node's parent is any node whose cost,
//! with the move between them, adds up to its own.

use std::collections::HashSet;
use std::ops::ControlFlow::{self, Break, Continue};

use super::store::{Node, Place};
use super::{Finish, Last, Search, Seed, Task, price};
use crate::Cell;
use crate::error::Result;
use crate::heading::Stride;
use crate::lanes::Lane;
use crate::model::Model;
use crate::watch::Meter;

impl<T: Lane> Search<T> {
    /// The cells of the route that ends in `finish`, and the source that it starts from.
    pub fn trace(
        &self,
        model: &Model,
        task: &Task<'_>,
        finish: Finish<T>,
        meter: &mut Meter<'_>,
    ) -> Result<(Vec<Cell>, usize)> {
        let mut node = match finish.last {
            Last::Source(source) => return Ok((vec![task.sources[source].cell], source)),
            Last::Node(node) => node,
        };
        let dearest_seed = self.seeds.iter().map(|seed| seed.cost).max().unwrap_or(T::INF);
        let (rows, cols) = task.sources[0].cell.offset_to(node.cell);
        let mut cells = Vec::with_capacity(16 + rows.unsigned_abs() + cols.unsigned_abs());
        cells.push(node.cell);
        let (mut cost, mut straight) = (self.store.get(node), 0);
        loop {
            if cost <= dearest_seed
                && let Some(source) = self.source_of(node, cost)
            {
                cells.push(task.sources[source].cell);
                cells.reverse();
                return Ok((cells, source));
            }
            match self.earlier(model, task, node, cost, &mut straight) {
                Some((parent, parent_cost)) => {
                    cells.extend((parent.cell != node.cell).then_some(parent.cell));
                    let repeats = parent.state == node.state && parent.leg == node.leg;
                    (node, cost) = (parent, parent_cost);
                    if repeats {
                        let index = self.table.into[node.state][straight];
                        cost = self.follow_run(
                            model,
                            index,
                            &mut node,
                            cost,
                            dearest_seed,
                            &mut cells,
                        );
                    }
                }
                None => node = self.cross_plateau(model, task, node, &mut cells, meter)?,
            }
        }
    }

    /// Goes back by a move from a state to itself for as long as the costs add up and stay above `floor`.
    /// It is what `earlier` would do, in a tight loop: most of a route is runs.
    #[inline(always)]
    fn follow_run(
        &self,
        model: &Model,
        index: usize,
        node: &mut Node,
        mut cost: T,
        floor: T,
        cells: &mut Vec<Cell>,
    ) -> T {
        let step = self.table.moves[index].step;
        let (back, stride) = (step.heading.opposite().offset(), step.heading.stride());
        let uniform =
            (!model.grid.has_weights()).then(|| T::clamped(self.pricing.least_step(stride)));
        // Cells that have costs are open, so most steps need only their corners looked at.
        let (open, is_plain) =
            (model.open(), stride != Stride::Knight && model.grid.flows.is_empty());
        let is_legal = |cell: Cell| match is_plain {
            true => model.corners_allow(step.heading, |at| open.contains(cell.shifted(at))),
            false => model.allows(cell, step),
        };
        let (mut place, mut plane) = (Place::of(node.leg, node.cell), self.store.plane(*node));
        let (mut last, sideways) = (node.cell, self.store.sideways[node.state]);
        while cost > floor {
            let cell = last.shifted(back);
            if Place::of(node.leg, cell) != place {
                if !model.grid.contains(cell) {
                    break;
                }
                (place, plane) =
                    (Place::of(node.leg, cell), self.store.plane(Node { cell, ..*node }));
            }
            let before = plane.at(cell, sideways);
            let step_cost =
                uniform.unwrap_or_else(|| T::clamped(model.step_ticks(&self.pricing, cell, step)));
            if before + step_cost != cost || before == cost || !is_legal(cell) {
                break;
            }
            (last, cost) = (cell, before);
            cells.push(cell);
        }
        node.cell = last;
        cost
    }

    /// Calls `visit` with each node that a move leads from to `node`, and the cost of `node` that way.
    pub fn parents(&self, model: &Model, node: Node, mut visit: impl FnMut(Node, T)) {
        for &index in &self.table.into[node.state] {
            let _: ControlFlow<()> = self.parents_by(model, node, index, |parent, _, sum| {
                if sum < T::INF && model.allows(parent.cell, self.table.moves[index].step) {
                    visit(parent, sum);
                }
                Continue(())
            });
        }
    }

    /// The costs at which `node` is the first step of a route.
    pub fn first_step_costs(&self, node: Node) -> impl Iterator<Item = T> {
        self.seeds_at(node).map(|seed| seed.cost)
    }

    /// Like `parents` for one move, but leaves it to `visit` to ask whether the step is legal.
    #[inline(always)]
    fn parents_by<B>(
        &self,
        model: &Model,
        node: Node,
        index: usize,
        mut visit: impl FnMut(Node, T, T) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let step = &self.table.moves[index];
        let cell = node.cell.step(step.step.heading.opposite());
        if model.grid.contains(cell) {
            let step_cost = T::clamped(model.step_ticks(&self.pricing, cell, step.step));
            for link in &step.from {
                let parent = Node { leg: node.leg, cell, state: link.index };
                let cost = self.store.get(parent);
                visit(parent, cost, cost.plus(price(model, link.turn, cell)).plus(step_cost))?;
            }
        }
        Continue(())
    }

    fn seeds_at(&self, node: Node) -> impl Iterator<Item = &Seed<T>> {
        let first = self.seeds.partition_point(|seed| seed.node < node);
        self.seeds[first..].iter().take_while(move |seed| seed.node == node)
    }

    fn source_of(&self, node: Node, cost: T) -> Option<usize> {
        self.seeds_at(node).find(|seed| seed.cost == cost).map(|seed| seed.source)
    }

    /// A parent that is cheaper or on an earlier leg, so that following it cannot go round in circles.
    ///
    /// `straight` is the place of the last move taken among those into its state. To try it first keeps
    /// runs long where turns are free.
    #[inline(always)]
    fn earlier(
        &self,
        model: &Model,
        task: &Task<'_>,
        node: Node,
        cost: T,
        straight: &mut usize,
    ) -> Option<(Node, T)> {
        if let Some(leg) = node.leg.checked_sub(1)
            && task.via[leg] == node.cell
            && self.store.get(Node { leg, ..node }) == cost
        {
            return Some((Node { leg, ..node }, cost));
        }
        let moves = &self.table.into[node.state];
        for _ in 0..moves.len() {
            if *straight >= moves.len() {
                *straight = 0;
            }
            let index = moves[*straight];
            let found = self.parents_by(model, node, index, |parent, parent_cost, sum| {
                let tight = sum == cost
                    && parent_cost < cost
                    && model.allows(parent.cell, self.table.moves[index].step);
                if tight { Break((parent, parent_cost)) } else { Continue(()) }
            });
            if let Break(parent) = found {
                return Some(parent);
            }
            *straight += 1;
        }
        // No step explains a cost that was absorbed.
        let links = moves.iter().flat_map(|&index| &self.table.moves[index].from);
        links.copied().find_map(|link| {
            let parent = Node { state: link.index, ..node };
            let parent_cost = self.store.get(parent);
            let tight = parent_cost.plus(price(model, link.turn, node.cell)) == cost;
            (tight && self.table.may_absorb(node.state, link)).then_some((parent, parent_cost))
        })
    }

    /// Goes back through moves that cost nothing, by the fewest steps, to a node that has a way on.
    #[cold]
    fn cross_plateau(
        &self,
        model: &Model,
        task: &Task<'_>,
        start: Node,
        cells: &mut Vec<Cell>,
        meter: &mut Meter<'_>,
    ) -> Result<Node> {
        let (cost, mut lease) = (self.store.get(start), self.store.lease.another());
        // Each node found, with the place in this list of its child.
        let (mut found, mut seen, mut parents) = (Vec::new(), HashSet::from([start]), Vec::new());
        lease.push(&mut found, (start, 0))?;
        let mut at = 0;
        loop {
            let (node, _) = *found.get(at).expect("every cost comes from a source");
            if self.source_of(node, cost).is_some()
                || self.earlier(model, task, node, cost, &mut 0).is_some()
            {
                let crossed = cells.len();
                let way = std::iter::successors(Some(at), |&at| Some(found[at].1));
                cells.extend(way.take_while(|&at| at > 0).map(|at| found[at].0.cell));
                cells[crossed..].reverse();
                return Ok(node);
            }
            meter.spend(8)?;
            self.parents(model, node, |parent, sum| {
                parents.extend((sum == cost).then_some(parent))
            });
            for parent in parents.drain(..) {
                seen.try_reserve(1).map_err(|_| lease.refusal())?;
                if seen.insert(parent) {
                    // A hash table may be twice as large as what it holds.
                    lease.take::<Node>(2)?;
                    lease.push(&mut found, (parent, at))?;
                }
            }
            at += 1;
        }
    }
}
