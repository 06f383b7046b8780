//! What may follow what: the rules that depend on the route so far, as an automaton.
//!
//! Its vertices are *phases*, each a motion and the progress of its run, and the poses that a route
//! may start and end in. Each route is exactly one walk through it.

use super::{Model, Pricing, Step};
use crate::lanes::Ticks;
use crate::map::Heading;
use crate::map::bits::ones;
use crate::rules::EndTurns;
use crate::support::{Meter, Result};

/// The conditions that a cell must meet for a turn in it, a bit for each: that it is no no-turn cell,
/// that the body can rotate through each of the sixteen wedges, and that it can rest with each heading.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Gates(pub u64);

impl Gates {
    pub const COUNT: usize = 33;
    pub const NONE: Gates = Gates(0);
    pub const NO_TURN: Gates = Gates(1);

    pub fn rotation(from: Heading, to: Heading) -> Gates {
        Gates(u64::from(from.wedges_to(to)) << 1)
    }

    pub fn rest(heading: Heading) -> Gates {
        Gates(1 << (17 + heading as usize))
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        ones(self.0)
    }
}

/// What happens inside a cell, between two motions or at an end: a turn, a switch of gear, both or neither.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Turn {
    pub price: Ticks,
    pub gates: Gates,
}

impl Turn {
    pub const NONE: Turn = Turn { price: 0, gates: Gates::NONE };
}

#[derive(Clone, Copy)]
pub(super) struct Phase {
    pub motion: usize,
    /// The steps so far of the run that the motion ends in, as far as they are counted.
    run: usize,
    in_first_run: bool,
}

impl Phase {
    /// The only phase of a step whose run is not counted.
    pub fn of_step(motion: usize) -> Phase {
        Phase { motion, run: 1, in_first_run: false }
    }
}

/// The vertices are numbered: the phases, then the start in each pose, then the goal in each.
pub(super) struct Automaton {
    pub phases: Vec<Phase>,
    /// The headings that an end may have, and last the free one.
    pub poses: Vec<Option<Heading>>,
    pub edges: Vec<(usize, usize, Turn)>,
}

impl Automaton {
    /// `by_axis` takes reversing to be free, and serves free ends only; see [`Model::never_reverses`].
    /// `gated` gives each turn the no-turn gate, even if the map has no such cell.
    pub fn new(
        model: &Model,
        pricing: &Pricing,
        by_axis: bool,
        gated: bool,
        meter: &mut Meter<'_>,
    ) -> Result<Automaton> {
        let (rules, longest) = (&model.rules, model.longest_run());
        let counted = |step: Step| model.counted_run_of(step.heading);
        let first_run_differs = model.first_run_differs();
        let mut phases = Vec::new();
        // Where the phases of each motion begin, outside the first run and in it.
        let mut firsts = vec![[0; 2]; model.motions.len()];
        for in_first_run in [false, true].into_iter().take(1 + usize::from(first_run_differs)) {
            for (index, motion) in model.motions.iter().enumerate() {
                let after = motion.runs[1].1;
                let runs = match motion.is_bend() {
                    false => 1..counted(motion.last()) + 1,
                    true if in_first_run => 0..0,
                    true => {
                        after.min(counted(motion.last()))..after.min(counted(motion.last())) + 1
                    }
                };
                firsts[index][usize::from(in_first_run)] = phases.len();
                phases.extend(runs.map(|run| Phase { motion: index, run, in_first_run }));
            }
        }
        // The phase that a motion leads to, when its first step's run has come so far.
        let after = |index: usize, run: usize, in_first_run: bool| {
            let motion = &model.motions[index];
            let (run, rest) = (run + motion.runs[0].1, motion.runs[1].1);
            match motion.is_bend() {
                _ if longest.is_some_and(|longest| run.max(rest) > longest) => None,
                true => (run >= model.shortest_run(motion.first().heading, in_first_run))
                    .then_some(firsts[index][0]),
                false => Some(
                    firsts[index][usize::from(in_first_run)] + run.min(counted(motion.first())) - 1,
                ),
            }
        };
        let (mut turns, mut places) =
            (Vec::with_capacity(rules.headings.len().pow(2)), [0; Heading::COUNT]);
        for (place, &from) in rules.headings.iter().enumerate() {
            places[from as usize] = place;
            turns.extend(rules.headings.iter().map(|&to| match by_axis && from == to.opposite() {
                true => Some(Turn::NONE),
                false => model.turn(pricing, from, to, gated),
            }));
        }
        let turn = |from: Heading, to: Heading| {
            turns[places[from as usize] * rules.headings.len() + places[to as usize]]
        };
        let end_turn =
            |from: Option<Heading>, to: Option<Heading>, allowed: bool| match from.zip(to) {
                Some((from, to)) => turn(from, to).filter(|_| allowed || from == to),
                None => Some(Turn::NONE),
            };

        let headed = rules.headings.iter().filter(|_| !by_axis);
        let poses: Vec<_> = headed.copied().map(Some).chain([None]).collect();
        let (starts, goals, mut edges) =
            (phases.len(), phases.len() + poses.len(), Vec::with_capacity(64));
        for (from, phase) in phases.iter().enumerate() {
            meter.spend(model.motions.len())?;
            let last = model.motions[phase.motion].last();
            let may_end_run = phase.run >= model.shortest_run(last.heading, phase.in_first_run);
            for (index, next) in model.motions.iter().map(|motion| motion.first()).enumerate() {
                let switch = if next.reverse == last.reverse { 0 } else { pricing.switch() };
                let edge = match turn(last.front(), next.front()) {
                    _ if next == last => {
                        after(index, phase.run, phase.in_first_run).map(|to| (to, Turn::NONE))
                    }
                    Some(turn) if may_end_run => after(index, 0, false)
                        .map(|to| (to, Turn { price: turn.price.saturating_add(switch), ..turn })),
                    _ => None,
                };
                edges.extend(edge.map(|(to, turn)| (from, to, turn)));
            }
            for (goal, &pose) in (goals..)
                .zip(&poses)
                .filter(|_| phase.run >= model.shortest_run(last.heading, true))
            {
                edges.extend(
                    end_turn(Some(last.front()), pose, rules.turns_at_goal())
                        .map(|turn| (from, goal, turn)),
                );
            }
        }
        for (start, &pose) in (starts..).zip(&poses) {
            for (index, motion) in model.motions.iter().enumerate() {
                let turn = end_turn(pose, Some(motion.first().front()), rules.turns_at_start());
                edges.extend(
                    after(index, 0, first_run_differs)
                        .zip(turn)
                        .map(|(to, turn)| (start, to, turn)),
                );
            }
            for (goal, &other) in (goals..).zip(&poses) {
                // With no step to show that the body fits, the cell itself is asked.
                let rest = pose
                    .or(other)
                    .filter(|_| rules.body.is_some())
                    .map_or(Gates::NONE, Gates::rest);
                let turn = end_turn(pose, other, rules.end_turns == EndTurns::Both);
                edges.extend(turn.map(|turn| {
                    (start, goal, Turn { gates: Gates(turn.gates.0 | rest.0), ..turn })
                }));
            }
        }
        Ok(Automaton { phases, poses, edges })
    }
}

impl Model {
    /// The turn on the spot from one heading to another, if the rules allow it anywhere.
    fn turn(&self, pricing: &Pricing, from: Heading, to: Heading, gated: bool) -> Option<Turn> {
        if from == to {
            return Some(Turn::NONE);
        }
        let price = pricing.turn(&self.rules, from, to)?;
        let rotation =
            if self.rules.body.is_some() { Gates::rotation(from, to) } else { Gates::NONE };
        let gates = Gates(rotation.0 | u64::from(gated || self.grid.no_turn.is_some()));
        (self.rules.allows_turn(from, to) && !self.rules.rounds_bends())
            .then_some(Turn { price, gates })
    }

    /// No run is this long. Links can lead one round and round.
    fn impossible_run(&self) -> usize {
        let shape = self.shape();
        if self.grid.links.is_empty() {
            shape.layers.max(shape.rows).max(shape.cols)
        } else {
            usize::MAX
        }
    }

    /// The limit on the steps of a run, if it can bind.
    fn longest_run(&self) -> Option<usize> {
        self.rules.max_run.filter(|&longest| longest < self.impossible_run())
    }

    /// How far the steps of a run are counted.
    fn counted_run_of(&self, heading: Heading) -> usize {
        let shortest = self.shortest_run(heading, true).max(self.shortest_run(heading, false));
        self.longest_run().unwrap_or(shortest.min(self.impossible_run()))
    }

    pub(super) fn counted_run(&self) -> usize {
        self.rules.headings.iter().map(|&heading| self.counted_run_of(heading)).max().unwrap_or(1)
    }

    /// Only then does a phase need to know whether its run is the first.
    pub(super) fn first_run_differs(&self) -> bool {
        self.rules
            .headings
            .iter()
            .any(|&heading| self.shortest_run(heading, true) != self.shortest_run(heading, false))
    }
}
