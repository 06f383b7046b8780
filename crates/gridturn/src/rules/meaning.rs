//! What the rules say when taken together, whatever the map.

use super::{EndTurns, Rules, TurnCost};
use crate::map::heading::Angle;
use crate::map::{Heading, Stride};
use crate::support::{Error, Result};

/// Lets a limit such as 26.565 mean the knight's angle, 26.56505…°.
const ANGLE_SLACK: f64 = 1e-4;

impl Rules {
    /// Checks that the rules agree with one another. A router does this when it is built.
    pub fn validate(&self) -> Result<()> {
        if self.max_run == Some(0) {
            return Err(Error::input("max-run 0 allows no step; leave it out for no limit"));
        }
        for (name, shortest) in [("min-run", self.min_run), ("min-end-run", self.min_end_run)] {
            if let Some((shortest, longest)) = shortest.zip(self.max_run).filter(|(a, b)| a > b) {
                return Err(Error::input(format!(
                    "{name} {shortest} is above max-run {longest}, so no run could meet both"
                )));
            }
        }
        let flat_only = [
            ("body", self.body.is_some()),
            ("turn-radius", self.rounds_bends()),
            ("reverse-cost", self.reverse_cost.is_some()),
        ];
        match flat_only.into_iter().find(|&(_, given)| given && self.changes_layers()) {
            Some((rule, _)) => {
                Err(Error::input("it does not work with the headings U and D").in_rule(rule))
            }
            None => Ok(()),
        }
    }

    /// Two neighbouring headings between which no route may turn, if there are any and other turns
    /// are allowed at all. Sixteen headings are 18.43° and 26.57° apart, so a limit of 22.5° does this.
    pub fn forbidden_neighbours(&self) -> Option<(Heading, Heading)> {
        let pairs =
            self.headings.iter().flat_map(|&from| self.headings.iter().map(move |&to| (from, to)));
        let mut forbidden = pairs
            .filter(|&(from, to)| self.are_neighbours(from, to) && !self.allows_turn(from, to));
        forbidden.next().filter(|_| self.max_turn > 0.0)
    }

    /// Whether two compass headings are less than 180° apart, with no other of the rules between them.
    pub(crate) fn are_neighbours(&self, from: Heading, to: Heading) -> bool {
        let between = |&other: &Heading| {
            other.rise() == 0
                && other != from
                && other != to
                && from.wedges_to(other) & !from.wedges_to(to) == 0
        };
        (from.rise(), to.rise()) == (0, 0)
            && from != to
            && from != to.opposite()
            && !self.headings.iter().any(between)
    }

    /// Whether `max-turn` and the brackets allow a turn.
    pub(crate) fn allows_turn(&self, from: Heading, to: Heading) -> bool {
        let angle = from.angle_to(to);
        from == to
            || !self.is_too_sharp(angle)
                && (matches!(self.turn_cost, TurnCost::PerRightAngle(_))
                    || self.bracket(angle).is_some())
    }

    pub(crate) fn is_too_sharp(&self, angle: Angle) -> bool {
        angle.degrees() > self.max_turn + ANGLE_SLACK
    }

    /// The place of the bracket that prices `angle`, if one does.
    pub(crate) fn bracket(&self, angle: Angle) -> Option<usize> {
        let TurnCost::Brackets(brackets) = &self.turn_cost else { return None };
        brackets.iter().position(|(limit, _)| angle.degrees() <= limit + ANGLE_SLACK)
    }

    pub(crate) fn turns_at_start(&self) -> bool {
        matches!(self.end_turns, EndTurns::Both | EndTurns::Start)
    }

    pub(crate) fn turns_at_goal(&self) -> bool {
        matches!(self.end_turns, EndTurns::Both | EndTurns::Goal)
    }

    pub(crate) fn rounds_bends(&self) -> bool {
        self.turn_radius > 0.0
    }

    /// Whether every step goes along a row, a column or the layers.
    pub(crate) fn is_axial(&self) -> bool {
        self.headings.iter().all(|way| matches!(way.stride(), Stride::Straight | Stride::Vertical))
    }

    pub(crate) fn changes_layers(&self) -> bool {
        self.headings.last().is_some_and(|heading| heading.rise() != 0)
    }

    pub(crate) fn has_standoff(&self) -> bool {
        self.standoff > 0.0 && self.standoff_cost > 0.0
    }
}
