//! A search seen a node at a time: the edges out of each node, and into it.
//!
//! The sweep takes motions on vectors and only the rare edges from here. The classic algorithms, the
//! trace and the counter take them all.

use std::ops::ControlFlow::{self, Continue};

use super::store::{Node, Place, Store};
use super::{Program, Task};
use crate::lanes::Lane;
use crate::map::{Cell, Pose};
use crate::model::{Edge, Pricer, Transition, Turn};

/// What leads from a node to the next.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Via {
    /// The transition with this place in the table.
    Transition(usize),
    Link,
    /// Nothing moves: a waypoint is passed, or a turn was absorbed.
    InPlace,
}

#[derive(Clone, Copy)]
pub(crate) struct Graph<'a, T> {
    pub pricer: Pricer<'a>,
    pub store: &'a Store<T>,
    via: &'a [Cell],
}

impl<'a, T: Lane> Graph<'a, T> {
    #[inline(always)]
    pub(super) fn new(program: &'a Program<T>, store: &'a Store<T>, task: &Task<'a>) -> Self {
        Graph { pricer: program.pricer(task), store, via: task.via }
    }

    #[inline(always)]
    pub fn turn(&self, turn: Turn, cell: Cell) -> T {
        T::clamped(self.pricer.turn(turn, cell))
    }

    /// Each node in which a route may end at `pose`, with that route's cost.
    pub fn endings(self, leg: usize, pose: Pose) -> impl Iterator<Item = (T, Node)> {
        let slot = self.store.slot(Place::of(leg, pose.cell));
        self.pricer.table.last(pose.heading).iter().filter_map(move |edge| {
            let cost = Some(self.store.get_in(slot, pose.cell, edge.index))
                .filter(|&cost| cost < T::INF)?;
            let cost = cost.plus(self.turn(edge.turn, pose.cell));
            (cost < T::INF).then_some((cost, Node { leg, cell: pose.cell, state: edge.index }))
        })
    }

    /// Gives `visit` each node that one edge out of a node's state leads to, with the price.
    /// There are several where a bend passes waypoints.
    #[inline]
    pub fn take(&self, node: Node, edge: Edge, mut visit: impl FnMut(Node, T)) {
        let transition = &self.pricer.table.transitions[edge.index];
        let price = T::clamped(self.pricer.transition(transition, node.cell));
        let price =
            if price < T::INF { price.plus(self.turn(edge.turn, node.cell)) } else { price };
        if price < T::INF {
            for leg in node.leg..=node.leg + self.passed(node.leg, node.cell, transition) {
                visit(
                    Node { leg, cell: node.cell.shifted(transition.offset), state: transition.to },
                    price,
                );
            }
        }
    }

    /// The same for the edges that are no motions: past a waypoint, and along links.
    pub fn cross(&self, node: Node, mut visit: impl FnMut(Node, T)) {
        if self.via.get(node.leg) == Some(&node.cell) {
            visit(Node { leg: node.leg + 1, ..node }, 0.into());
        }
        let Pricer { model, table, .. } = self.pricer;
        let Some(edges) = table.across.get(node.state) else { return };
        for (cell, cost) in model.grid.links.at(node.cell, table.backward) {
            for edge in edges {
                let price = T::clamped(self.pricer.link((node.cell, cell), cost, edge.index));
                visit(
                    Node { leg: node.leg, cell, state: edge.index },
                    price.plus(self.turn(edge.turn, node.cell)),
                );
            }
        }
    }

    /// The cells inside a transition out of a cell, in the order of the search.
    pub fn inside(
        &self,
        cell: Cell,
        transition: &Transition,
    ) -> impl Iterator<Item = Cell> + use<T> {
        let (motion, origin) =
            (self.pricer.model.motions[transition.motion], cell.shifted(transition.origin));
        let (mut steps, backward) = (motion.steps(), self.pricer.table.backward);
        steps.next();
        std::iter::from_fn(move || if backward { steps.next_back() } else { steps.next() })
            .map(move |(_, at)| origin.shifted(at))
    }

    /// How many waypoints a transition passes in the cells inside it.
    #[inline(always)]
    fn passed(&self, leg: usize, cell: Cell, transition: &Transition) -> usize {
        if leg == self.via.len() {
            return 0;
        }
        let pass = |passed: usize, cell| {
            passed + self.via[leg + passed..].iter().take_while(|&&next| next == cell).count()
        };
        self.inside(cell, transition).fold(0, pass)
    }

    /// Gives `visit` each node with a cost that an edge leads from to `node`, and the cost of `node` that way.
    /// With `all`, it gets those without a cost too, if they may yet have one.
    pub fn parents<B>(
        &self,
        node: Node,
        all: bool,
        mut visit: impl FnMut(Node, T, Via) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.parents_across(node, all, &mut visit)?;
        self.pricer.table.into[node.state]
            .iter()
            .try_for_each(|&index| self.parents_by(node, index, all, &mut visit))
    }

    /// Those by one transition.
    #[inline(always)]
    pub fn parents_by<B>(
        &self,
        node: Node,
        index: usize,
        all: bool,
        mut visit: impl FnMut(Node, T, Via) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let Pricer { model, table, .. } = self.pricer;
        let transition = &table.transitions[index];
        let (cell, mut price) = (node.cell.back(transition.offset), None);
        if !model.shape().contains(cell) {
            return Continue(());
        }
        for leg in (0..=node.leg).rev() {
            if leg < node.leg && leg + self.passed(leg, cell, transition) < node.leg {
                break;
            }
            let slot = self.store.slot(Place::of(leg, cell));
            let may_come =
                all && (!table.across.is_empty() || leg > 0 && self.via[leg - 1] == cell);
            let loose = if may_come || self.store.tiles[slot].has_loose() {
                &transition.from_loose[..]
            } else {
                &[]
            };
            for (edges, all) in [(loose, may_come), (&transition.from[..], all)] {
                for edge in edges {
                    let cost = self.store.get_in(slot, cell, edge.index);
                    if cost < T::INF || all {
                        let price = *price.get_or_insert_with(|| {
                            T::clamped(self.pricer.transition(transition, cell))
                        });
                        let price = price.plus(self.turn(edge.turn, cell));
                        if price < T::INF {
                            visit(
                                Node { leg, cell, state: edge.index },
                                cost.plus(price),
                                Via::Transition(index),
                            )?;
                        }
                    }
                }
            }
        }
        Continue(())
    }

    /// Those by a waypoint or a link.
    #[inline(always)]
    pub fn parents_across<B>(
        &self,
        node: Node,
        all: bool,
        mut visit: impl FnMut(Node, T, Via) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut offer = |parent: Node, price: T, via: Via| match self.store.get(parent) {
            cost if price < T::INF && (all || cost < T::INF) => {
                visit(parent, cost.plus(price), via)
            }
            _ => Continue(()),
        };
        if node.leg > 0 && self.via[node.leg - 1] == node.cell {
            offer(Node { leg: node.leg - 1, ..node }, 0.into(), Via::InPlace)?;
        }
        let Pricer { model, table, .. } = self.pricer;
        let Some(edges) = table.before.get(node.state).filter(|edges| !edges.is_empty()) else {
            return Continue(());
        };
        for (cell, cost) in model.grid.links.at(node.cell, !table.backward) {
            let price = T::clamped(self.pricer.link((cell, node.cell), cost, node.state));
            for edge in edges {
                offer(
                    Node { leg: node.leg, cell, state: edge.index },
                    price.plus(self.turn(edge.turn, cell)),
                    Via::Link,
                )?;
            }
        }
        Continue(())
    }
}
