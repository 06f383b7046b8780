//! A route, and what can be read from it.

use std::fmt;
use std::ops::Range;

use crate::error::Result;
use crate::model::{Model, Ticks};
use crate::{Cell, Heading, Pose, Stats};

/// A sequence of cells from a start to a goal, with its cost.
#[derive(Clone, Debug)]
pub struct Route {
    cells: Vec<Cell>,
    start: Pose,
    goal: Pose,
    /// In all, for the steps, and for the turns.
    costs: [f64; 3],
    turns: usize,
    pub(crate) via: Vec<Cell>,
    pub(crate) reached: bool,
    pub(crate) stats: Stats,
}

/// One order to a robot.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Action {
    /// Go straight on for this many steps.
    Forward(usize),
    /// Turn anticlockwise by this many degrees.
    Left(f64),
    /// Turn clockwise by this many degrees. A U-turn goes right.
    Right(f64),
}

impl Route {
    /// `cells` must obey the rules.
    pub(crate) fn new(
        model: &Model,
        cells: Vec<Cell>,
        start: Pose,
        goal: Pose,
        stats: Stats,
    ) -> Result<Route> {
        let bill = Bill::of(model, &cells, start.heading, goal.heading);
        let cost = |ticks| model.pricing.cost(ticks);
        let costs = [cost(bill.total())?, cost(bill.for_steps)?, cost(bill.for_turns)?];
        Ok(Route {
            cells,
            start,
            goal,
            costs,
            turns: bill.turns,
            via: Vec::new(),
            reached: true,
            stats,
        })
    }

    /// The cost of the steps and the turns.
    pub fn cost(&self) -> f64 {
        self.costs[0]
    }

    /// The part of the cost that pays for steps.
    pub fn cost_of_steps(&self) -> f64 {
        self.costs[1]
    }

    /// The part of the cost that pays for turns.
    pub fn cost_of_turns(&self) -> f64 {
        self.costs[2]
    }

    /// The number of steps: one fewer than the cells.
    pub fn steps(&self) -> usize {
        self.cells.len() - 1
    }

    /// The number of turns, those in the end cells included.
    pub fn turns(&self) -> usize {
        self.turns
    }

    /// The cells in order, both ends included.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The inner cells in which the route turns.
    pub fn bends(&self) -> Vec<Cell> {
        runs(&self.cells).skip(1).map(|(_, run)| self.cells[run.start]).collect()
    }

    /// The orders that take a robot along the route, turns in the end cells included.
    pub fn actions(&self) -> Vec<Action> {
        let steps = runs(&self.cells).map(|(heading, run)| (heading, run.len()));
        let (mut actions, mut facing) = (Vec::new(), self.start.heading);
        for (heading, steps) in steps.chain([(self.goal.heading, 0)]) {
            if let Some((from, to)) = facing.zip(heading).filter(|(from, to)| from != to) {
                let turn = if from.turns_right_to(to) { Action::Right } else { Action::Left };
                actions.push(turn(from.angle_to(to).degrees()));
            }
            actions.extend((steps > 0).then_some(Action::Forward(steps)));
            facing = heading;
        }
        actions
    }

    /// The start that was used, as the query gave it.
    pub fn start(&self) -> Pose {
        self.start
    }

    /// The goal that was used, as the query gave it; or, if none was reached, the cell where the route ends.
    pub fn goal(&self) -> Pose {
        self.goal
    }

    /// The waypoints of the query.
    pub fn via(&self) -> &[Cell] {
        &self.via
    }

    /// False if no goal could be reached and the route ends as close to one as it can.
    pub fn reached(&self) -> bool {
        self.reached
    }

    /// The first cell at or just before which the route meets itself. A robot may; a pipe cannot.
    pub fn crossing(&self) -> Option<Cell> {
        let cells = &self.cells;
        let mut by_cell: Vec<usize> = (0..cells.len()).collect();
        by_cell.sort_unstable_by_key(|&at| (cells[at], at));
        // It takes a slanted step to cross between cells, and one step then starts near the other's end.
        let is_slanted = |pair: &[Cell]| pair[0].row != pair[1].row && pair[0].col != pair[1].col;
        let reach = if cells.windows(2).any(is_slanted) { 3 } else { 0 };
        let meets = |&last: &usize| {
            let (step, to) = ([cells[last - 1], cells[last]], cells[last]);
            (to.row.saturating_sub(reach)..=to.row + reach).any(|row| {
                let first = by_cell.partition_point(|&at| {
                    cells[at] < Cell::new(row, to.col.saturating_sub(reach))
                });
                let near = by_cell[first..]
                    .iter()
                    .take_while(|&&at| cells[at] <= Cell::new(row, to.col + reach));
                near.filter(|&&at| at < last)
                    .any(|&at| cells[at] == to || cross([cells[at], cells[at + 1]], step))
            })
        };
        (1..cells.len()).find(meets).map(|last| cells[last])
    }

    /// The work that finding the route took.
    pub fn stats(&self) -> Stats {
        self.stats
    }
}

/// Each straight run: its heading, which a jump lacks, and the places of the cells that its steps leave.
pub(crate) fn runs(cells: &[Cell]) -> impl Iterator<Item = (Option<Heading>, Range<usize>)> {
    let mut first = 0;
    std::iter::from_fn(move || {
        let offset = cells.get(first)?.offset_to(*cells.get(first + 1)?);
        let steps = cells[first..]
            .windows(2)
            .take_while(|pair| pair[0].offset_to(pair[1]) == offset)
            .count();
        first += steps;
        Some((Heading::from_offset(offset.0, offset.1), first - steps..first))
    })
}

/// Whether two steps cross between their ends.
fn cross(one: [Cell; 2], other: [Cell; 2]) -> bool {
    let parts = |[from, to]: [Cell; 2], ends: [Cell; 2]| {
        let along = from.offset_to(to);
        let [a, b] =
            ends.map(|end| from.offset_to(end)).map(|end| along.0 * end.1 - along.1 * end.0);
        a * b < 0
    };
    parts(one, other) && parts(other, one)
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rounded = |degrees: f64| (degrees * 100.0).round() / 100.0;
        match *self {
            Action::Forward(steps) => write!(f, "forward {steps}"),
            Action::Left(degrees) => write!(f, "left {}", rounded(degrees)),
            Action::Right(degrees) => write!(f, "right {}", rounded(degrees)),
        }
    }
}

/// What a sequence of cells on the map costs, whether or not it obeys the rules.
#[derive(Default)]
pub(crate) struct Bill {
    for_steps: Ticks,
    for_turns: Ticks,
    pub turns: usize,
    /// Whether some step or turn has no price, and so is left out.
    pub incomplete: bool,
}

impl Bill {
    pub fn of(
        model: &Model,
        cells: &[Cell],
        start: Option<Heading>,
        goal: Option<Heading>,
    ) -> Bill {
        let (mut bill, mut facing) = (Bill::default(), start);
        for (heading, run) in runs(cells) {
            bill.turn(model, facing, heading);
            facing = heading;
            match heading.filter(|heading| model.rules.headings.contains(heading)) {
                Some(heading) => {
                    bill.for_steps =
                        bill.for_steps.saturating_add(model.run_ticks(&cells[run], heading))
                }
                None => bill.incomplete = true,
            }
        }
        bill.turn(model, facing, goal);
        bill
    }

    pub fn total(&self) -> Ticks {
        self.for_steps.saturating_add(self.for_turns)
    }

    fn turn(&mut self, model: &Model, from: Option<Heading>, to: Option<Heading>) {
        if let Some((from, to)) = from.zip(to).filter(|(from, to)| from != to) {
            let price = model.pricing.turn(&model.rules, from, to);
            self.for_turns = self.for_turns.saturating_add(price.unwrap_or(0));
            self.incomplete |= price.is_none();
            self.turns += 1;
        }
    }
}
