//! Names each rule that some moves break.
//!
//! The compiled table can only say that a route is wrong. To name each rule, and to go on past the
//! first, this reads the rules themselves, and asks the model about each obstacle in turn.

use crate::answers::Violation;
use crate::map::{Cell, Heading, Move, Pose};
use crate::model::{Closed, Gates, Model, Obstacle, One, Step};
use crate::rules::EndTurns;
use crate::support::{Lease, Meter, Result};

pub(super) struct Audit<'a> {
    pub model: &'a Model,
    pub cells: &'a [Cell],
    pub moves: &'a [Move],
    pub found: Vec<Violation>,
    pub lease: Lease,
}

/// Equal steps in a row, with any links among them.
#[derive(Clone, Copy)]
struct Run {
    step: Step,
    /// The places of the cells that it leaves and ends in.
    first: usize,
    end: usize,
    steps: usize,
    is_first: bool,
    /// The steps that a rounded bend before it has taken.
    taken: usize,
}

impl Audit<'_> {
    pub fn report(&mut self, rule: &'static str, index: usize, message: String) -> Result<()> {
        self.lease.take::<u8>(message.capacity() + 16)?;
        self.lease.push(
            &mut self.found,
            Violation { rule, site: self.model.shape().site(self.cells[index]), index, message },
        )
    }

    pub fn name(&self, index: usize) -> String {
        self.model.shape().name(self.cells[index])
    }

    /// All but what depends on the headings at the ends.
    pub fn route(&mut self, meter: &mut Meter<'_>) -> Result<()> {
        self.must_be_open(self.cells[0], 0)?;
        let (mut run, mut has_stepped) = (None::<Run>, false);
        for (at, &by) in self.moves.iter().enumerate() {
            meter.spend(2)?;
            self.must_be_open(self.cells[at + 1], at + 1)?;
            let Some(step) = Step::of(by) else {
                if self.is_jump(at) {
                    self.report(
                        "step",
                        at + 1,
                        format!("{} is not one step from {}", self.name(at + 1), self.name(at)),
                    )?;
                    run.take().map_or(Ok(()), |run| self.end_run(run, false))?;
                    has_stepped = true;
                } else if let Some(run) = run {
                    self.must_fit(at..at + 2, Some(run.step.front()))?;
                }
                continue;
            };
            self.step(at, step)?;
            let mut now = Run {
                step,
                first: at,
                end: at + 1,
                steps: 1,
                is_first: !std::mem::replace(&mut has_stepped, true),
                taken: 0,
            };
            match run {
                Some(run) if run.step == step => {
                    now = Run { end: at + 1, steps: run.steps + 1, ..run }
                }
                Some(run) => {
                    self.end_run(run, false)?;
                    self.turn(at, run.step.front(), step.front())?;
                    now.taken = self.bend(at, run, step)?;
                }
                None => {}
            }
            if let Some(longest) =
                self.model.rules.max_run.filter(|&longest| now.steps == longest + 1)
            {
                self.report(
                    "max-run",
                    at + 1,
                    format!("the run from {} has more than {longest} steps", self.name(now.first)),
                )?;
            }
            run = Some(now);
        }
        run.map_or(Ok(()), |run| self.end_run(run, true))
    }

    /// The turns in the end cells, and whether the body fits until the first step.
    pub fn ends(&mut self, start: Option<Heading>, goal: Option<Heading>) -> Result<()> {
        let (rules, last) = (&self.model.rules, self.moves.len());
        let is_decisive = |&at: &usize| self.moves[at] != Move::Link || self.is_jump(at);
        let (first, latest) = ((0..last).find(is_decisive), (0..last).rev().find(is_decisive));
        if first != Some(0) {
            self.must_fit(0..first.unwrap_or(last) + 1, start)?;
        }
        let turns = match first.zip(latest) {
            Some((first, latest)) => vec![
                (first, start, self.moves[first].facing(), rules.turns_at_start()),
                (last, self.moves[latest].facing(), goal, rules.turns_at_goal()),
            ],
            None => {
                self.must_fit(last..last + usize::from(start.is_none() && goal.is_some()), goal)?;
                vec![(last, start, goal, rules.end_turns == EndTurns::Both)]
            }
        };
        for (at, from, to, allowed) in turns {
            let Some((from, to)) = from.zip(to).filter(|(from, to)| from != to) else { continue };
            if !allowed || rules.rounds_bends() {
                let rule = if allowed { "turn-radius" } else { "end-turns" };
                self.report(
                    rule,
                    at,
                    format!(
                        "the route may not turn from {from} to {to} in the end cell {}",
                        self.name(at)
                    ),
                )?;
            }
            self.turn(at, from, to)?;
        }
        Ok(())
    }

    fn is_jump(&self, at: usize) -> bool {
        self.moves[at] == Move::Link
            && self.model.grid.links.cost(self.cells[at], self.cells[at + 1]).is_none()
    }

    fn must_be_open(&mut self, cell: Cell, index: usize) -> Result<()> {
        let Some(cause) =
            self.model.closed_by(cell.into()).filter(|_| !self.model.open().contains(cell))
        else {
            return Ok(());
        };
        let fault = match cause {
            Closed::Wall => "is a wall",
            Closed::Clearance => "is too near a wall",
            _ => "has no room for the unit",
        };
        self.report(cause.name(), index, format!("{} {fault}", self.model.shape().name(cell)))
    }

    /// For cells that no step leaves or enters.
    fn must_fit(&mut self, places: std::ops::Range<usize>, heading: Option<Heading>) -> Result<()> {
        for at in places {
            if self.model.closed_by(Pose { cell: self.cells[at], heading }) == Some(Closed::Body) {
                self.report("body", at, format!("the body does not fit at {}", self.name(at)))?;
            }
        }
        Ok(())
    }

    fn step(&mut self, at: usize, step: Step) -> Result<()> {
        let (model, from, heading) = (self.model, self.cells[at], step.heading);
        let (shape, to, here) = (model.shape(), self.cells[at + 1], One(from));
        let what = || format!("the step from {} to {}", shape.name(from), shape.name(to));
        if !model.pricing.has(step) {
            self.report(
                "headings",
                at + 1,
                format!("{} goes {heading}, which is not among the headings", what()),
            )?;
        }
        let (path, len) = step.path(shape);
        path[1..len - 1]
            .iter()
            .try_for_each(|&offset| self.must_be_open(from.shifted(offset), at + 1))?;
        for &obstacle in
            model.obstacles.iter().filter(|&&obstacle| !model.clears(obstacle, step, &here))
        {
            let (rule, index, fault) = match obstacle {
                Obstacle::OneWay => {
                    let cells = path[..len].iter().map(|&offset| from.shifted(offset));
                    let mut flows = cells.flat_map(|cell| {
                        model.grid.one_way(shape.site(cell)).map(move |flow| (cell, flow))
                    });
                    let (cell, flow) = flows
                        .find(|(_, flow)| flow.dot(heading) < 0)
                        .unwrap_or((to, heading.opposite()));
                    (
                        "one-way",
                        at + usize::from(cell != from),
                        format!("goes {heading}, against the flow {flow} of {}", shape.name(cell)),
                    )
                }
                // Where no way round the corner is open, that is the fault.
                Obstacle::Fence if !model.corner_allows(heading, &here) => continue,
                Obstacle::Fence => ("fence", at + 1, "meets a fence".into()),
                Obstacle::HeadingWeights => {
                    ("heading-weights", at, format!("goes {heading}, which that cell forbids"))
                }
                Obstacle::MaxGrade => (
                    "max-grade",
                    at + 1,
                    format!(
                        "has a grade of {:.2}%, beyond the limit",
                        100.0 * model.grade(heading, from)
                    ),
                ),
                Obstacle::SlopeCost => (
                    "slope-cost",
                    at + 1,
                    format!(
                        "has a grade of {:.2}%, which has no price",
                        100.0 * model.grade(heading, from)
                    ),
                ),
                Obstacle::Body => {
                    ("body", at + 1, "takes the body into a wall or off the map".into())
                }
            };
            self.report(rule, index, format!("{} {fault}", what()))?;
        }
        if model.corner_allows(heading, &here) {
            Ok(())
        } else {
            self.report("corners", at + 1, format!("{} cuts a corner", what()))
        }
    }

    fn turn(&mut self, at: usize, from: Heading, to: Heading) -> Result<()> {
        let (model, here, angle) = (self.model, One(self.cells[at]), from.angle_to(to));
        let (rules, is_flat) = (&model.rules, (from.rise(), to.rise()) == (0, 0));
        let faults = [
            ("no-turn", !model.passes(Gates::NO_TURN, &here), "is in a cell that forbids turning"),
            ("max-turn", rules.is_too_sharp(angle), "is sharper than the limit"),
            (
                "turn-cost",
                model.pricing.turn(rules, from, to).is_none(),
                "is sharper than the last bracket",
            ),
            (
                "body",
                is_flat && rules.body.is_some() && !model.passes(Gates::rotation(from, to), &here),
                "swings the body into a wall or off the map",
            ),
        ];
        for (rule, _, fault) in
            faults.into_iter().filter(|&(_, is_broken, _)| is_broken && from != to)
        {
            let turn = format!(
                "the turn of {}° at {}",
                (angle.degrees() * 100.0).round() / 100.0,
                self.name(at)
            );
            self.report(
                rule,
                at,
                if rule == "max-turn" {
                    format!("{turn} is sharper than {}°", rules.max_turn)
                } else {
                    format!("{turn} {fault}")
                },
            )?;
        }
        Ok(())
    }

    /// Under a turn radius, checks the bend after a run. Gives the steps that it takes from the next.
    fn bend(&mut self, at: usize, run: Run, next: Step) -> Result<usize> {
        let (model, from, to) = (self.model, run.step.front(), next.front());
        if !model.rules.rounds_bends() || from == to || !model.rules.allows_turn(from, to) {
            return Ok(0);
        }
        let is_it = |motion: &crate::model::Motion| {
            motion.is_bend() && (motion.first(), motion.last()) == (run.step, next)
        };
        let bend = model.motions.iter().position(is_it).map(|index| (index, model.motions[index]));
        let fault = match bend {
            None if run.step.reverse != next.reverse => {
                "is at a switch between forward and backward".into()
            }
            None => format!("goes from {from} to {to}, which are not neighbouring headings"),
            Some((_, motion)) if run.steps < run.taken + motion.runs[0].1 => {
                format!("needs {} steps before it that no other bend takes", motion.runs[0].1)
            }
            Some((index, motion))
                if !model.clears_bend(index, &One(self.cells[at].back(motion.vertex()))) =>
            {
                "has no room for its arc".into()
            }
            Some((_, motion)) => return Ok(motion.runs[1].1),
        };
        self.report("turn-radius", at, format!("the bend at {} {fault}", self.name(at)))?;
        Ok(0)
    }

    fn end_run(&mut self, run: Run, is_last: bool) -> Result<()> {
        let (rules, at_end) = (&self.model.rules, run.is_first || is_last);
        let shortest = self.model.shortest_run(run.step.heading, at_end);
        let (rule, fewest) = match run.steps {
            steps if steps < run.taken => ("turn-radius", run.taken),
            steps if steps >= shortest => return Ok(()),
            _ if at_end && rules.min_end_run.is_some() => ("min-end-run", shortest),
            _ if rules.min_run == Some(shortest) => ("min-run", shortest),
            _ => ("min-run-distance", shortest),
        };
        let (from, to, plural) =
            (self.name(run.first), self.name(run.end), if run.steps == 1 { "" } else { "s" });
        self.report(
            rule,
            run.end,
            format!(
                "the run from {from} to {to} has {} step{plural}, fewer than {fewest}",
                run.steps
            ),
        )
    }
}
