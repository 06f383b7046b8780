//! The automaton made small and laid out for one direction of search. Every engine and counter reads it.
//!
//! A *state* says all that matters of how a route came to its cell, and a *transition* is a motion into
//! one. The states that motions lead to come first, and fill whole planes. The rest are *loose*, since few
//! cells are ever in them: a source before its first motion, and a backward search in the middle of links.

use super::automaton::Automaton;
use super::{Gates, Model, Pricing, Relaxed, Turn};
use crate::lanes::Ticks;
use crate::map::{Heading, Offset};
use crate::support::{Meter, Result};

/// A state or a transition, as the list that holds it says, and the turn that leads to or from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Edge {
    pub turn: Turn,
    pub index: usize,
}

pub(crate) struct Transition {
    pub motion: usize,
    /// From the cell that the search leaves: where it arrives, and where the route's own motion begins.
    pub offset: Offset,
    pub origin: Offset,
    pub to: usize,
    /// Whether it is a step that its own state may take again, with no turn.
    pub repeats: bool,
    /// The states that may take it, cheapest first: those with planes, and the loose ones.
    pub from: Vec<Edge>,
    pub from_loose: Vec<Edge>,
}

/// Which of a model's tables is meant. The default searches from the starts, under just its rules.
#[derive(Clone, Copy, Default)]
pub(crate) struct Variant {
    pub backward: bool,
    /// See [`Automaton::new`] and [`Automaton::relaxed`].
    pub by_axis: bool,
    pub gated: bool,
    pub relaxed: Option<Relaxed>,
}

pub(crate) struct Table {
    pub backward: bool,
    pub transitions: Vec<Transition>,
    /// For each state, the transitions that lead into it, and those that lead out.
    pub into: Vec<Vec<usize>>,
    pub out: Vec<Vec<Edge>>,
    /// The number of states with planes. The sources follow, in the order of the poses.
    pub planes: usize,
    /// On a map with links: for each state, those that it may be in after a link, and those that it may have been in before.
    pub across: Vec<Vec<Edge>>,
    pub before: Vec<Vec<Edge>>,
    /// For each state, the way that a body faces in it.
    pub facing: Vec<Option<Heading>>,
    /// The least price of a turn that has one.
    pub least_price: Ticks,
    poses: Vec<Option<Heading>>,
    /// For each pose, the states that a search may end in.
    last: Vec<Vec<Edge>>,
    /// For each state, one of the automaton's vertices that it stands for; and the state of each phase.
    vertices: Vec<usize>,
    state_of: Vec<usize>,
    /// Each phase with each state that may lead to it. A transition does not tell which of its phases that is.
    entries: Vec<(usize, Edge)>,
}

impl Table {
    /// Compiles the rules for one kind of search.
    pub fn new(
        model: &Model,
        pricing: &Pricing,
        Variant { backward, by_axis, gated, relaxed }: Variant,
        meter: &mut Meter<'_>,
    ) -> Result<Table> {
        let Automaton { phases, poses, edges } = match relaxed {
            Some(relaxed) => Automaton::relaxed(model, pricing, relaxed),
            None => Automaton::new(model, pricing, by_axis, gated, meter)?,
        };
        let (sources, targets) = (phases.len(), phases.len() + poses.len());
        // What may come next at each phase and each source. Going backward, the goals are the sources.
        let mut futures = vec![Vec::new(); targets];
        for (from, to, turn) in edges {
            let swapped = |vertex: usize| match vertex {
                _ if vertex < sources => vertex,
                _ if vertex < targets => vertex + poses.len(),
                _ => vertex - poses.len(),
            };
            let (from, index) = if backward { (swapped(to), swapped(from)) } else { (from, to) };
            futures[from].push(Edge { turn, index });
        }

        // Phases with the same future are one state, and those that also share a motion are one transition.
        meter.spend(futures.len() * 16)?;
        let (state_of, mut vertices) = numbered(&futures[..sources]);
        let motions: Vec<_> =
            phases.iter().zip(&state_of).map(|(phase, &state)| (phase.motion, state)).collect();
        let (transition_of, transition_phases) = numbered(&motions);
        let new_transition = |&phase: &usize| {
            let (motion, to) = motions[phase];
            let (rows, cols) = model.motions[motion].offset;
            let (offset, origin) =
                if backward { ((-rows, -cols), (-rows, -cols)) } else { ((rows, cols), (0, 0)) };
            Transition {
                motion,
                offset,
                origin,
                to,
                repeats: false,
                from: Vec::new(),
                from_loose: Vec::new(),
            }
        };
        let planes = vertices.len();
        vertices.extend(sources..targets);
        // Going backward, a turn is made before the links that follow, so the state there is what comes after the turn.
        let has_links = !model.grid.links.is_empty();
        if backward && has_links {
            for index in transition_phases.iter().copied().chain(targets..targets + poses.len()) {
                futures.push(vec![Edge { turn: Turn::NONE, index }]);
                vertices.push(index);
            }
        }
        let facing = |&vertex: &usize| match phases.get(vertex) {
            _ if relaxed.is_some() => None,
            Some(phase) => Some(model.motions[phase.motion].last().front()),
            None => poses[(vertex - sources) % poses.len()],
        };
        let prices = futures.iter().flatten().map(|edge| edge.turn.price);
        let (states, midway) = (vertices.len(), planes + poses.len());
        let mut table = Table {
            least_price: prices.filter(|&price| price > 0).min().unwrap_or(Ticks::MAX),
            transitions: transition_phases.iter().map(new_transition).collect(),
            into: vec![Vec::new(); states],
            out: vec![Vec::new(); states],
            across: vec![Vec::new(); if has_links { states } else { 0 }],
            before: vec![Vec::new(); if has_links { states } else { 0 }],
            facing: vertices.iter().map(facing).collect(),
            last: vec![Vec::new(); poses.len()],
            entries: Vec::new(),
            backward,
            planes,
            poses,
            vertices,
            state_of,
        };
        for state in 0..states {
            meter.spend(16)?;
            let future = &futures
                [if state < midway { table.vertices[state] } else { targets + state - midway }];
            for &Edge { turn, index } in future {
                let ours = Edge { turn, index: state };
                let outcome = match transition_of.get(index) {
                    Some(&next) => {
                        let Transition { from, from_loose, .. } = &mut table.transitions[next];
                        if state < planes { from } else { from_loose }.push(ours);
                        table.out[state].push(Edge { turn, index: next });
                        table.entries.push((index, ours));
                        next
                    }
                    None => {
                        table.last[index - targets].push(ours);
                        table.transitions.len() + index - targets
                    }
                };
                if backward && has_links {
                    table.across[state].push(Edge { turn, index: midway + outcome });
                    table.before[midway + outcome].push(ours);
                }
            }
            if !backward && has_links {
                table.across[state].push(Edge { turn: Turn::NONE, index: state });
                table.before[state].push(Edge { turn: Turn::NONE, index: state });
            }
        }
        for (index, transition) in table.transitions.iter_mut().enumerate() {
            transition.from.sort_unstable();
            transition.repeats = !model.motions[transition.motion].is_bend()
                && transition.from.contains(&Edge { turn: Turn::NONE, index: transition.to });
            table.into[transition.to].push(index);
        }
        Ok(table)
    }

    /// About the most memory that a table takes, with all that a search derives from it.
    pub fn bytes(model: &Model, variant: Variant) -> usize {
        let steps = model.steps().len();
        if variant.relaxed.is_some() {
            return 400 * steps * steps;
        }
        let phases = steps * model.counted_run() * (1 + usize::from(model.first_run_differs()));
        400 * (phases + model.motions.len() - steps) * steps
    }

    pub fn states(&self) -> usize {
        self.into.len()
    }

    /// The state of a source with this heading.
    pub fn source(&self, heading: Option<Heading>) -> usize {
        self.planes + self.place(heading)
    }

    /// The heading of the sources that are in a state, if any are.
    pub fn source_heading(&self, state: usize) -> Option<Option<Heading>> {
        self.poses.get(state.checked_sub(self.planes)?).copied()
    }

    /// The states in which a search may end in a pose with this heading.
    pub fn last(&self, heading: Option<Heading>) -> &[Edge] {
        &self.last[self.place(heading)]
    }

    /// Whether a source with no heading can do just what all the states with planes can together, at the same prices.
    pub fn free_source_is_every_state(&self) -> bool {
        let source = Edge { turn: Turn::NONE, index: self.source(None) };
        let is_free = |edge: &Edge| edge.turn == Turn::NONE && edge.index < self.planes;
        let agree =
            |loose: &[Edge], all: &[Edge]| loose.contains(&source) && all.iter().any(is_free);
        self.across.is_empty()
            && self.transitions.iter().all(|next| agree(&next.from_loose, &next.from))
            && self.last.iter().all(|edges| agree(edges, edges))
    }

    /// Whether a state may take for its own the cost of the `other` plus that turn, with no step between.
    ///
    /// That is so if the other can do whatever this one can, for no more than the turn on top. Arrivals
    /// that cost more than turning on the spot are then dropped, and need not be passed on.
    pub fn may_absorb(&self, state: usize, other: Edge) -> bool {
        let covers = |its: &Turn, ours: &Turn| {
            its.price <= ours.price.saturating_add(other.turn.price)
                && its.gates.0 & !(ours.gates.0 | other.turn.gates.0) == 0
        };
        let turn_of =
            |edges: &[Edge], index| Some(edges.iter().find(|edge| edge.index == index)?.turn);
        let moves = self.out[state]
            .iter()
            .map(|edge| (edge.turn, turn_of(&self.out[other.index], edge.index)));
        let ends = self
            .last
            .iter()
            .filter_map(|edges| Some((turn_of(edges, state)?, turn_of(edges, other.index))));
        // With turns that cost nothing, a trace could go round and round in one cell. And a link
        // could carry a turn to a cell that forbids it.
        other.turn.price > 0
            && (self.across.is_empty() || other.turn.gates == Gates::NONE)
            && moves.chain(ends).all(|(ours, its)| its.is_some_and(|its| covers(&its, &ours)))
    }

    #[inline]
    fn place(&self, heading: Option<Heading>) -> usize {
        let free = self.poses.len() - 1;
        // A relaxed table has the free pose alone.
        heading.and_then(|_| self.poses.iter().position(|&pose| pose == heading)).unwrap_or(free)
    }

    /// Where the two halves of a route may meet in a cell: for each state of the `backward` table,
    /// the states of this one that it may follow.
    pub fn joints(&self, backward: &Table) -> Vec<Vec<Edge>> {
        let (phases, poses) = (self.state_of.len(), self.poses.len());
        let mut joints = vec![Vec::new(); backward.states()];
        for &(phase, edge) in &self.entries {
            joints[backward.state_of[phase]].push(edge);
        }
        for (state, joints) in joints.iter_mut().enumerate().skip(backward.planes) {
            let same = |index| vec![Edge { turn: Turn::NONE, index }];
            *joints = match (backward.source_heading(state), backward.vertices[state]) {
                (Some(heading), _) => self.last(heading).to_vec(),
                (None, phase) if phase < phases => same(self.state_of[phase]),
                (None, start) => same(self.planes + start - phases - poses),
            };
        }
        for edges in &mut joints {
            edges.sort_unstable();
            edges.dedup();
        }
        joints
    }
}

/// Numbers equal items alike, in order of first appearance. Gives each item's number, and each number's first item.
fn numbered<T: Ord>(items: &[T]) -> (Vec<usize>, Vec<usize>) {
    let mut numbers = std::collections::BTreeMap::new();
    let mut firsts = Vec::new();
    let number = |(at, item)| {
        *numbers.entry(item).or_insert_with(|| {
            firsts.push(at);
            firsts.len() - 1
        })
    };
    (items.iter().enumerate().map(number).collect(), firsts)
}
