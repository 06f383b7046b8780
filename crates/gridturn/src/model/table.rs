//! The rules compiled into a small automaton, which every search and every counter reads.
//!
//! A state says all that matters of how a route came to its cell. A move is a turn, which may be
//! none, and then a step. Each route is exactly one walk through the forward table.

use super::{Model, Pricing, Step, Ticks};
use crate::rules::EndTurns;
use crate::{Cell, Heading, Pose};

/// What happens inside a cell, between two steps or at an end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Turn {
    pub price: Ticks,
    /// Whether a no-turn cell forbids it. On a grid without such cells, never.
    pub barred: bool,
}

/// A state or a move, as the list that holds it says, and the turn that leads to or from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Link {
    pub turn: Turn,
    pub index: usize,
}

pub(crate) struct Move {
    pub step: Step,
    pub to: usize,
    /// The states that may take this move, cheapest first.
    pub from: Vec<Link>,
}

pub(crate) struct Table {
    pub moves: Vec<Move>,
    /// For each state, the moves that lead into it, and those that lead out.
    pub into: Vec<Vec<usize>>,
    pub out: Vec<Vec<Link>>,
    /// The least price of a turn that has one.
    pub least_price: Ticks,
    /// For each phase, the move that enters it.
    move_of: Vec<usize>,
    /// Each phase with each state that may lead to it. A move does not tell which of its phases that is.
    entries: Vec<(usize, Link)>,
    /// By the place of a pose's heading, the free pose last: the moves that a search may begin
    /// with, and the states that it may end in.
    first: Vec<Vec<Link>>,
    last: Vec<Vec<Link>>,
    poses: Vec<Option<Heading>>,
}

/// A state before any merging: the heading of the last step, and how far its run has come.
#[derive(Clone, Copy)]
struct Phase {
    heading: Heading,
    run: usize,
    in_first_run: bool,
}

impl Model {
    /// The turn from one heading to another, if the rules allow it anywhere.
    pub fn turn(&self, pricing: &Pricing, from: Heading, to: Heading) -> Option<Turn> {
        let price = pricing.turn(&self.rules, from, to)?;
        let barred = from != to && self.grid.no_turn.is_some();
        (!self.rules.is_too_sharp(from.angle_to(to))).then_some(Turn { price, barred })
    }

    /// The turn in an end cell, where either heading may be free.
    fn end_turn(
        &self,
        pricing: &Pricing,
        from: Option<Heading>,
        to: Option<Heading>,
        allowed: bool,
    ) -> Option<Turn> {
        match from.zip(to) {
            Some((from, to)) if from != to => self.turn(pricing, from, to).filter(|_| allowed),
            _ => Some(Turn::NONE),
        }
    }

    /// Whether a cell forbids a turn.
    #[inline(always)]
    pub fn bars(&self, turn: Turn, cell: Cell) -> bool {
        turn.barred && self.grid.is_no_turn(cell)
    }

    /// The price of the route of no steps between two poses, if there is one.
    pub fn stay(&self, pricing: &Pricing, from: Pose, to: Pose) -> Option<Ticks> {
        let allowed = self.rules.end_turns == EndTurns::Both;
        let turn = self.end_turn(pricing, from.heading, to.heading, allowed)?;
        (from.cell == to.cell && !self.bars(turn, to.cell)).then_some(turn.price)
    }

    /// Whether a best route between free ends never reverses, even if reversing were free.
    ///
    /// With steps along the axes only, a step there and back can be cut from any such route, and
    /// that saves cost and adds no turn.
    pub fn never_reverses(&self) -> bool {
        let rules = &self.rules;
        rules.headings.iter().all(|heading| heading.offset().0 * heading.offset().1 == 0)
            && rules.shortest_run(true).max(rules.shortest_run(false)) == 1
            && rules.max_run.is_none()
            && self.grid.no_turn.is_none()
            && self.pricing.least_step(Heading::E.stride()) > 0
    }
}

impl Turn {
    pub const NONE: Turn = Turn { price: 0, barred: false };
}

impl Table {
    /// Compiles the rules for a search from the starts or, `backward`, from the goals.
    ///
    /// A table `by_axis` takes reversing to be free and serves free ends only. Opposite headings then
    /// merge, which halves the states; see [`Model::never_reverses`].
    pub fn new(model: &Model, pricing: &Pricing, backward: bool, by_axis: bool) -> Table {
        let rules = &model.rules;
        let (phases, edges) = phases(model, |from, to| match by_axis && from == to.opposite() {
            true => Some(Turn::NONE),
            false => model.turn(pricing, from, to),
        });
        let headed = rules.headings.iter().filter(|_| !by_axis);
        let poses: Vec<_> = headed.copied().map(Some).chain([None]).collect();
        let end_turn = |phase: Phase, pose: Option<Heading>, at_start: bool| {
            let (may_be_here, may_turn) = match at_start {
                true => (
                    phase.run == 1 && phase.in_first_run == first_run_differs(model),
                    rules.turns_at_start(),
                ),
                false => (phase.run >= rules.shortest_run(true), rules.turns_at_goal()),
            };
            model.end_turn(pricing, pose, Some(phase.heading), may_turn).filter(|_| may_be_here)
        };

        // What each phase may do next: go on to another phase, or end in a pose, numbered after them.
        let mut futures = vec![Vec::new(); phases.len()];
        for (from, to, turn) in edges {
            let (from, index) = if backward { (to, from) } else { (from, to) };
            futures[from].push(Link { turn, index });
        }
        for (future, &phase) in futures.iter_mut().zip(&phases) {
            let ends = poses.iter().zip(phases.len()..);
            future.extend(ends.filter_map(|(&pose, index)| {
                Some(Link { turn: end_turn(phase, pose, backward)?, index })
            }));
        }

        // Phases with the same future are one state, and those that also share a step are one move.
        let (state_of, state_phases) = numbered(&futures);
        let steps: Vec<_> =
            phases.iter().zip(&state_of).map(|(phase, &state)| (phase.heading, state)).collect();
        let (move_of, move_phases) = numbered(&steps);
        let new_move = |&phase: &usize| {
            let (heading, to) = steps[phase];
            let heading = if backward { heading.opposite() } else { heading };
            Move { step: Step { heading, backward }, to, from: Vec::new() }
        };
        let first_moves = |&pose: &Option<Heading>| {
            let link =
                |(&phase, &index)| Some(Link { turn: end_turn(phase, pose, !backward)?, index });
            phases.iter().zip(&move_of).filter_map(link).collect()
        };
        let prices = futures.iter().flatten().map(|link| link.turn.price);
        let mut table = Table {
            least_price: prices.filter(|&price| price > 0).min().unwrap_or(Ticks::MAX),
            moves: move_phases.iter().map(new_move).collect(),
            into: vec![Vec::new(); state_phases.len()],
            out: vec![Vec::new(); state_phases.len()],
            first: poses.iter().map(first_moves).collect(),
            last: vec![Vec::new(); poses.len()],
            entries: Vec::new(),
            move_of,
            poses,
        };
        for (state, &phase) in state_phases.iter().enumerate() {
            for &Link { turn, index } in &futures[phase] {
                match table.move_of.get(index) {
                    Some(&next) => {
                        table.moves[next].from.push(Link { turn, index: state });
                        table.out[state].push(Link { turn, index: next });
                        table.entries.push((index, Link { turn, index: state }));
                    }
                    None => table.last[index - phases.len()].push(Link { turn, index: state }),
                }
            }
        }
        for (index, step) in table.moves.iter_mut().enumerate() {
            step.from.sort_unstable();
            table.into[step.to].push(index);
        }
        table
    }

    /// About the most memory that a table takes, with all that a search derives from it.
    pub fn bytes(model: &Model) -> usize {
        let headings = model.rules.headings.len();
        let phases = headings * run_lengths(model).0 * (1 + usize::from(first_run_differs(model)));
        400 * phases * headings
    }

    pub fn states(&self) -> usize {
        self.into.len()
    }

    /// The moves that a search from a pose with this heading may begin with.
    pub fn first(&self, heading: Option<Heading>) -> &[Link] {
        &self.first[self.place(heading)]
    }

    /// The states in which a search may end in a pose with this heading.
    pub fn last(&self, heading: Option<Heading>) -> &[Link] {
        &self.last[self.place(heading)]
    }

    /// Whether a state may take for its own the cost of the `other` plus that turn, with no step between.
    ///
    /// That is so if the other can do whatever this one can, for no more than the turn on top. Arrivals
    /// that cost more than turning on the spot are then dropped, and need not be passed on.
    pub fn may_absorb(&self, state: usize, other: Link) -> bool {
        let covers = |its: &Turn, ours: &Turn| {
            its.price <= ours.price.saturating_add(other.turn.price)
                && (!its.barred || ours.barred || other.turn.barred)
        };
        let turn_of =
            |links: &[Link], index| Some(links.iter().find(|link| link.index == index)?.turn);
        let moves = self.out[state]
            .iter()
            .map(|link| (link.turn, turn_of(&self.out[other.index], link.index)));
        let ends = self
            .last
            .iter()
            .filter_map(|links| Some((turn_of(links, state)?, turn_of(links, other.index))));
        // With turns that cost nothing, a trace could go round and round in one cell.
        other.turn.price > 0
            && moves.chain(ends).all(|(ours, its)| its.is_some_and(|its| covers(&its, &ours)))
    }

    fn place(&self, heading: Option<Heading>) -> usize {
        self.poses
            .iter()
            .position(|&pose| pose == heading)
            .expect("a router checks each pose's heading")
    }

    /// Where the two halves of a route may meet in a cell: for each state of the `backward` table,
    /// the states of this one that it may follow.
    pub fn joints(&self, backward: &Table) -> Vec<Vec<Link>> {
        let mut joints = vec![Vec::new(); backward.states()];
        for &(phase, link) in &self.entries {
            joints[backward.moves[backward.move_of[phase]].to].push(link);
        }
        for links in &mut joints {
            links.sort_unstable();
            links.dedup();
        }
        joints
    }
}

/// Only then does a state need to know whether its run is the first.
fn first_run_differs(model: &Model) -> bool {
    model.rules.shortest_run(true) != model.rules.shortest_run(false)
}

/// How far the steps of a run are counted, and the limit on them if it can bind.
fn run_lengths(model: &Model) -> (usize, Option<usize>) {
    // No run is as long as the map's side, so to count further tells nothing.
    let (rules, side) = (&model.rules, model.grid.rows().max(model.grid.cols()));
    let longest = rules.max_run.filter(|&longest| longest < side);
    (longest.unwrap_or(rules.shortest_run(true).max(rules.shortest_run(false)).min(side)), longest)
}

/// Every phase, and each pair of phases that may follow one another with the turn between them.
fn phases(
    model: &Model,
    turn: impl Fn(Heading, Heading) -> Option<Turn>,
) -> (Vec<Phase>, Vec<(usize, usize, Turn)>) {
    let rules = &model.rules;
    let (counted, longest) = run_lengths(model);
    let mut phases = Vec::new();
    for &in_first_run in &[false, true][..=usize::from(first_run_differs(model))] {
        for &heading in &rules.headings {
            phases.extend((1..=counted).map(|run| Phase { heading, run, in_first_run }));
        }
    }
    let mut edges = Vec::new();
    for (from, phase) in phases.iter().enumerate() {
        for (place, &heading) in rules.headings.iter().enumerate() {
            if heading != phase.heading {
                let turn = turn(phase.heading, heading)
                    .filter(|_| phase.run >= rules.shortest_run(phase.in_first_run));
                edges.extend(turn.map(|turn| (from, place * counted, turn)));
            } else if phase.run < counted {
                edges.push((from, from + 1, Turn::NONE));
            } else if longest.is_none() {
                edges.push((from, from, Turn::NONE));
            }
        }
    }
    (phases, edges)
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
