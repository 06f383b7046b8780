//! Ends each leg as soon as it can teach the next nothing more, so that a tour takes time in line with its stops.
//!
//! A leg hands over at its *doors*: the nodes at its waypoint, and those from which a bend passes it.
//! It is done when the cost of each door is final, or when no route could ever reach that door.

use std::ops::ControlFlow::{Break, Continue};

use super::{Graph, Node, Place, Program, Search, Task};
use crate::lanes::{Lane, Ticks};
use crate::support::{Meter, Result};

/// A leg that has had this many visits looks for doors that are out of reach, through so many nodes from each.
const PATIENCE: u32 = 24;
const LOOK: usize = 64;

pub(super) struct Leg<T> {
    /// The highest key that could still lower the cost of a door.
    pub bound: T,
    /// The keys on the way to a door are below its own by at least this, or above by at most its opposite.
    /// It is what any step into the waypoint costs beyond the estimate.
    surplus: T,
    visits: u32,
    /// The places among the doors of those that no route reaches, in order.
    hopeless: Vec<u32>,
}

impl<T: Lane> Leg<T> {
    pub fn new(program: &Program<T>, task: &Task<'_>, leg: usize) -> Self {
        let (pricer, table) = (program.pricer(task), &program.table);
        let is_plain =
            !program.pricing.is_uniform && program.insides.is_empty() && table.across.is_empty();
        let surpluses = task.model.motions.iter().enumerate().filter(|_| is_plain).filter_map(
            |(motion, kind)| {
                let from =
                    if table.backward { task.via[leg] } else { task.via[leg].back(kind.offset) };
                let price = task
                    .model
                    .allows(from, motion)
                    .then(|| task.model.motion_ticks(pricer.pricing, from, motion))?;
                Some(price.saturating_sub(pricer.pricing.least_step(kind.first())))
            },
        );
        Leg {
            bound: T::MAX,
            surplus: T::clamped(surpluses.min().unwrap_or(0)),
            visits: 0,
            hopeless: Vec::new(),
        }
    }

    /// One that is not to be searched.
    pub fn ended() -> Self {
        Leg { bound: (-1).into(), surplus: 0.into(), visits: 0, hopeless: Vec::new() }
    }

    /// A guide may know what the last step costs, and what it costs to the waypoint from the start of a bend.
    pub fn allow_for_guide(&mut self, program: &Program<T>, task: &Task<'_>) {
        let bend = if program.insides.is_empty() { 0 } else { program.dearest_move(task) };
        self.surplus = T::from(0) - T::clamped(bend);
    }
}

impl<T: Lane> Program<T> {
    /// Each node from which a bend passes a leg's waypoint, with the edge that it takes.
    fn bends_through<'a>(
        &'a self,
        task: &Task<'a>,
        leg: usize,
    ) -> impl Iterator<Item = (Node, crate::model::Edge)> + use<'a, T> {
        let (waypoint, shape) = (task.via[leg], task.model.shape());
        let cells = self.insides.iter().map(move |&(index, at)| (index, waypoint.back(at)));
        cells.filter(move |&(_, cell)| shape.contains(cell)).flat_map(move |(index, cell)| {
            let transition = &self.table.transitions[index];
            let edges = transition.from.iter().chain(&transition.from_loose);
            edges.map(move |edge| {
                (Node { leg, cell, state: edge.index }, crate::model::Edge { index, ..*edge })
            })
        })
    }

    fn doors<'a>(&'a self, task: &Task<'a>, leg: usize) -> impl Iterator<Item = Node> + use<'a, T> {
        // Without links, a loose state has its cost from the first.
        let states =
            if self.table.across.is_empty() { self.table.planes } else { self.table.states() };
        let cell = task.via[leg];
        let here = (0..states).map(move |state| Node { leg, cell, state });
        here.chain(
            self.bends_through(task, leg)
                .map(|(node, _)| node)
                .filter(move |node| node.state < states),
        )
    }
}

impl<T: Lane> Search<T> {
    /// The nodes at the first waypoint that a route within the limit has come to, with their costs.
    pub fn arrivals(&self, task: &Task<'_>) -> impl Iterator<Item = (Node, Ticks)> {
        let states = self.program.table.states();
        let at = move |&cell| (0..states).map(move |state| Node { leg: 0, cell, state });
        let nodes = task.via.first().map(at).into_iter().flatten();
        let costs = nodes.map(|node| (node, self.store.get(node)));
        costs
            .filter(|&(_, cost)| cost <= self.goals.limit())
            .map(|(node, cost)| (node, cost.ticks()))
    }

    /// Ends a visit on a leg that has a waypoint. The nodes at the waypoint itself have been handed over.
    pub(super) fn tend_leg(
        &mut self,
        task: &Task<'_>,
        place: Place,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let (leg, graph) = (place.leg as usize, Graph::new(&self.program, &self.store, task));
        let mut is_near = Place::of(leg, task.via[leg]) == place;
        for (node, edge) in self
            .program
            .bends_through(task, leg)
            .filter(|(node, _)| Place::of(leg, node.cell) == place)
        {
            is_near = true;
            let cost = self.store.get(node);
            if cost < T::INF {
                meter.spend(16)?;
                graph.take(node, edge, |next, price| {
                    self.spare.reached.push((next, cost.plus(price)))
                });
            }
        }
        let state = &mut self.goals.legs[leg];
        state.visits += 1;
        if state.visits == PATIENCE {
            for (at, door) in (0..).zip(self.program.doors(task, leg)) {
                meter.spend(LOOK)?;
                state.hopeless.extend(is_hopeless(graph, door).then_some(at));
            }
        }
        if is_near || state.visits == PATIENCE {
            self.goals.legs[leg].bound = self.leg_bound(task, leg);
        }
        self.enter_reached()
    }

    pub(super) fn leg_bound(&self, task: &Task<'_>, leg: usize) -> T {
        let (state, aim) = (&self.goals.legs[leg], self.goals.aims.get(leg));
        let mut highest = None;
        for (at, door) in (0..).zip(self.program.doors(task, leg)) {
            match self
                .store
                .get(door)
                .plus(aim.map_or(0.into(), |aim| self.program.estimate.distance(aim, door.cell)))
            {
                key if key < T::INF => highest = highest.max(Some(key)),
                _ if state.hopeless.binary_search(&at).is_err() => return T::MAX,
                _ => {}
            }
        }
        // A door outside the waypoint's tile may still wait for its own visit.
        let patience = T::from(i32::from(!self.program.insides.is_empty()));
        let key = |key: T| (key - state.surplus).clamp(0.into(), T::INF) + patience;
        highest.map_or((-1).into(), |highest| task.reach.above(key(highest)))
    }
}

/// Whether a short look back from a node shows that no route leads to it.
fn is_hopeless<T: Lane>(graph: Graph<'_, T>, door: Node) -> bool {
    let (mut seen, mut at) = (vec![door], 0);
    while let Some(&node) = seen.get(at) {
        let may_be_reached = graph.store.get(node) < T::INF
            || graph
                .parents(node, true, |parent, _, _| {
                    seen.extend((!seen.contains(&parent)).then_some(parent));
                    if parent.leg < door.leg || seen.len() > LOOK {
                        Break(())
                    } else {
                        Continue(())
                    }
                })
                .is_break();
        if may_be_reached {
            return false;
        }
        at += 1;
    }
    true
}
