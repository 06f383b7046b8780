//! Checks a route that the user brings.
//!
//! The compiled table can only say that a route is wrong. To name each rule that it breaks, and to go
//! on past the first, this reads the rules themselves.

use std::fmt;
use std::ops::Range;

use crate::error::{Error, Result};
use crate::memory::Budget;
use crate::model::{Model, Step};
use crate::route::{Bill, runs};
use crate::rules::EndTurns;
use crate::{Cell, Heading, Pose, Query, Router};

/// The verdict on a route.
#[derive(Clone, Debug)]
pub struct Check {
    cost: Option<f64>,
    steps: usize,
    turns: usize,
    violations: Vec<Violation>,
}

/// One rule broken in one cell. As text it is a sentence for a person.
#[derive(Clone, Debug)]
pub struct Violation {
    rule: &'static str,
    cell: Cell,
    index: usize,
    message: String,
}

impl Check {
    /// Whether the route breaks no rule.
    pub fn is_valid(&self) -> bool {
        self.violations.is_empty()
    }

    /// What the route costs, valid or not. `None` if something in it has no price: a jump, a heading
    /// or a turn that the rules do not know, or a wall on a weighted map.
    pub fn cost(&self) -> Option<f64> {
        self.cost
    }

    /// The number of steps.
    pub fn steps(&self) -> usize {
        self.steps
    }

    /// The number of turns, those in the end cells included.
    pub fn turns(&self) -> usize {
        self.turns
    }

    /// Each broken rule, in order along the route.
    pub fn violations(&self) -> &[Violation] {
        &self.violations
    }
}

impl Violation {
    /// The name of the rule: `headings`, `max-turn`, `turn-cost`, `corners`, `min-run`, `max-run`,
    /// `min-end-run`, `end-turns` or `clearance`; `wall`, `no-turn` or `one-way` for the map; `from`,
    /// `to` or `via` for the query; `step` for two cells that are not one step apart.
    pub fn rule(&self) -> &str {
        self.rule
    }

    /// The cell of the route at which the rule is broken.
    pub fn cell(&self) -> Cell {
        self.cell
    }

    /// That cell's place in the route, from 0.
    pub fn index(&self) -> usize {
        self.index
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl Router {
    /// The cost of a route, and each rule that it breaks.
    ///
    /// Ends that the query does not give are the route's own first and last cells. A cell off the
    /// map is an error.
    ///
    /// ```
    /// use gridturn::{Cell, Grid, Query, Router, Rules};
    ///
    /// let router = Router::new(Grid::new(1, 2)?, Rules::preset("racetrack")?)?;
    /// let there_and_back = [(0, 0), (0, 1), (0, 0)].map(Cell::from);
    /// let check = router.check(&there_and_back, &Query::new())?;
    /// assert_eq!(check.violations()[0].rule(), "max-turn");
    /// # Ok::<(), gridturn::Error>(())
    /// ```
    pub fn check(&self, cells: &[Cell], query: &Query) -> Result<Check> {
        let (Some(&first), Some(&last)) = (cells.first(), cells.last()) else {
            return Err(Error::input("a route has at least one cell"));
        };
        cells.iter().chain(&query.via).try_for_each(|&cell| self.grid().check_cell(cell))?;
        query.starts.iter().chain(&query.goals).try_for_each(|&pose| self.check_pose(pose))?;
        let mut audit = Audit {
            model: &self.model,
            cells,
            found: Vec::new(),
            bytes: 0,
            budget: &self.pool.budget,
        };
        let starts = audit.end_headings("from", &query.starts, first, 0);
        let goals = audit.end_headings("to", &query.goals, last, cells.len() - 1);
        audit.waypoints(&query.via);
        audit.cells();
        audit.steps();
        audit.runs();
        self.pool.budget.admit(audit.bytes)?;

        // Of several poses in an end cell, the route gets the pair that suits it best.
        let unlimited = Budget::new(u64::MAX);
        let judge = |(start, goal)| {
            let mut ends = Audit { found: Vec::new(), budget: &unlimited, ..audit };
            ends.end_turns(start, goal);
            (ends.found, Bill::of(&self.model, cells, start, goal))
        };
        let pairs = starts.iter().flat_map(|&start| goals.iter().map(move |&goal| (start, goal)));
        let best =
            pairs.map(judge).min_by_key(|(found, bill)| (found.len(), bill.total(), bill.turns));
        let (mut violations, bill) = best.unwrap_or_default();
        violations.extend(audit.found);
        violations.sort_by_key(|violation| violation.index);
        let unweighed = self.grid().has_weights()
            && violations.iter().any(|violation| violation.rule == "wall");
        let cost = (!bill.incomplete && !unweighed)
            .then(|| self.model.pricing.cost(bill.total()))
            .transpose()?;
        Ok(Check { cost, steps: cells.len() - 1, turns: bill.turns, violations })
    }
}

struct Audit<'a> {
    model: &'a Model,
    cells: &'a [Cell],
    found: Vec<Violation>,
    /// The bytes that the violations need. Those past the budget are only counted.
    bytes: u64,
    budget: &'a Budget,
}

impl Audit<'_> {
    fn report(&mut self, rule: &'static str, index: usize, message: String) {
        // The list doubles as it grows, and is copied once.
        self.bytes += (3 * size_of::<Violation>() + message.capacity()) as u64;
        if self.budget.admit(self.bytes).is_ok() {
            self.found.push(Violation { rule, cell: self.cells[index], index, message });
        }
    }

    /// The heading of the step out of the cell at `index`.
    fn heading(&self, index: usize) -> Option<Heading> {
        self.cells.get(index)?.heading_to(*self.cells.get(index + 1)?)
    }

    /// The headings that the query offers in an end cell; at least one.
    fn end_headings(
        &mut self,
        rule: &'static str,
        poses: &[Pose],
        cell: Cell,
        index: usize,
    ) -> Vec<Option<Heading>> {
        let mut headings: Vec<_> =
            poses.iter().filter(|pose| pose.cell == cell).map(|pose| pose.heading).collect();
        if headings.is_empty() {
            if let Some(pose) = poses.first() {
                let verb = if rule == "from" { "starts" } else { "ends" };
                let others = if poses.len() > 1 { " or another of those given" } else { "" };
                self.report(
                    rule,
                    index,
                    format!("the route {verb} at {cell}, not at {}{others}", pose.cell),
                );
            }
            headings.push(None);
        }
        headings.sort();
        headings.dedup();
        headings
    }

    fn waypoints(&mut self, via: &[Cell]) {
        let mut index = 0;
        for waypoint in via {
            match self.cells[index..].iter().position(|cell| cell == waypoint) {
                Some(further) => index += further,
                None => self.report(
                    "via",
                    index,
                    format!(
                        "from {} on, the route misses the waypoint {waypoint}",
                        self.cells[index]
                    ),
                ),
            }
        }
    }

    fn cells(&mut self) {
        for (index, &cell) in self.cells.iter().enumerate() {
            self.must_be_open(cell, index);
            if let Some((from, to)) = index
                .checked_sub(1)
                .and_then(|before| self.heading(before).zip(self.heading(index)))
            {
                self.turn(index, from, to);
            }
        }
    }

    fn must_be_open(&mut self, cell: Cell, index: usize) {
        if self.model.grid.is_blocked(cell) {
            self.report("wall", index, format!("{cell} is a wall"));
        } else if !self.model.open().contains(cell) {
            self.report("clearance", index, format!("{cell} is too near a wall"));
        }
    }

    fn steps(&mut self) {
        let model = self.model;
        for (index, pair) in self.cells.windows(2).enumerate() {
            let (from, to) = (pair[0], pair[1]);
            let Some(heading) = self.heading(index) else {
                self.report("step", index + 1, format!("{to} is not one step from {from}"));
                continue;
            };
            if !model.rules.headings.contains(&heading) {
                self.report("headings", index + 1, format!("the step from {from} to {to} goes {heading}, which is not among the headings"));
            }
            let (path, len) = Step::from(heading).path();
            let path: Vec<Cell> = path[..len].iter().map(|&at| from.shifted(at)).collect();
            path[1..len - 1].iter().for_each(|&cell| self.must_be_open(cell, index + 1));
            let against = |&cell: &Cell| {
                Some((cell, model.grid.one_way(cell).find(|flow| flow.dot(heading) < 0)?))
            };
            if let Some((cell, flow)) = path.iter().find_map(against) {
                let index = if cell == from { index } else { index + 1 };
                self.report("one-way", index, format!("the step from {from} to {to} goes {heading}, against the flow {flow} of {cell}"));
            }
            if !model.corners_allow(heading, |at| model.open().contains(from.shifted(at))) {
                self.report(
                    "corners",
                    index + 1,
                    format!("the step from {from} to {to} cuts a corner"),
                );
            }
        }
    }

    fn turn(&mut self, index: usize, from: Heading, to: Heading) {
        if from == to {
            return;
        }
        let (rules, cell, angle) = (&self.model.rules, self.cells[index], from.angle_to(to));
        let turn = format!("the turn of {}° at {cell}", (angle.degrees() * 100.0).round() / 100.0);
        if self.model.grid.is_no_turn(cell) {
            self.report("no-turn", index, format!("{turn} is in a cell that forbids turning"));
        }
        if rules.is_too_sharp(angle) {
            self.report("max-turn", index, format!("{turn} is sharper than {}°", rules.max_turn));
        }
        if self.model.pricing.turn(rules, from, to).is_none() {
            self.report("turn-cost", index, format!("{turn} is sharper than the last bracket"));
        }
    }

    fn end_turns(&mut self, start: Option<Heading>, goal: Option<Heading>) {
        let (rules, last) = (&self.model.rules, self.cells.len() - 1);
        let ends = match last {
            0 => vec![(0, start, goal, rules.end_turns == EndTurns::Both)],
            _ => vec![
                (0, start, self.heading(0), rules.turns_at_start()),
                (last, self.heading(last - 1), goal, rules.turns_at_goal()),
            ],
        };
        for (index, from, to, allowed) in ends {
            if let Some((from, to)) = from.zip(to).filter(|(from, to)| from != to) {
                if !allowed {
                    self.report(
                        "end-turns",
                        index,
                        format!(
                            "the route may not turn from {from} to {to} in the end cell {}",
                            self.cells[index]
                        ),
                    );
                }
                self.turn(index, from, to);
            }
        }
    }

    fn runs(&mut self) {
        let (rules, last) = (&self.model.rules, self.cells.len() - 1);
        for (_, Range { start: first, end }) in
            runs(self.cells).filter(|(heading, _)| heading.is_some())
        {
            let (steps, at_end) = (end - first, first == 0 || end == last);
            let (from, to, plural) =
                (self.cells[first], self.cells[end], if steps == 1 { "" } else { "s" });
            let run = format!("the run from {from} to {to} has {steps} step{plural}");
            if steps < rules.shortest_run(at_end) {
                let rule =
                    if at_end && rules.min_end_run.is_some() { "min-end-run" } else { "min-run" };
                self.report(rule, end, format!("{run}, fewer than {}", rules.shortest_run(at_end)));
            }
            if let Some(longest) = rules.max_run.filter(|&longest| steps > longest) {
                self.report("max-run", first + longest + 1, format!("{run}, more than {longest}"));
            }
        }
    }
}
