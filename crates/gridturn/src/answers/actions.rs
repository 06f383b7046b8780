//! A route as orders to a robot.

use std::fmt;

use super::{Route, stretches};
use crate::map::{Heading, Move, Site};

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
    /// Go this many steps backward, facing the same way.
    Backward(usize),
    /// Turn into or out of the vertical by this many degrees, to this heading.
    Pitch(f64, Heading),
    /// Take the link to this cell.
    Link(Site),
}

impl Route {
    /// The orders that take a robot along the route, turns in the end cells included.
    pub fn actions(&self) -> Vec<Action> {
        let turn = |(_, from, to): (usize, Heading, Heading)| match from.degrees_to(to) {
            degrees if from.rise() != 0 || to.rise() != 0 => Action::Pitch(degrees, to),
            degrees if from.turns_right_to(to) => Action::Right(degrees),
            degrees => Action::Left(degrees),
        };
        let (mut actions, mut turns) = (Vec::new(), self.turnings().peekable());
        for (by, places) in stretches(self.moves()) {
            actions.extend(turns.next_if(|turn| turn.0 == places.start).map(turn));
            match by {
                Move::Forward(_) => actions.push(Action::Forward(places.len())),
                Move::Backward(_) => actions.push(Action::Backward(places.len())),
                Move::Link => actions.extend(places.map(|at| Action::Link(self.sites.get(at + 1)))),
            }
        }
        actions.extend(turns.map(turn));
        actions
    }
}

impl fmt::Display for Action {
    /// `{:#}` gives the layer of a link's cell even where it is 0.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rounded = |degrees: f64| (degrees * 100.0).round() / 100.0;
        match *self {
            Action::Forward(steps) => write!(f, "forward {steps}"),
            Action::Backward(steps) => write!(f, "backward {steps}"),
            Action::Left(degrees) => write!(f, "left {}", rounded(degrees)),
            Action::Right(degrees) => write!(f, "right {}", rounded(degrees)),
            Action::Pitch(degrees, heading) => write!(f, "pitch {} to {heading}", rounded(degrees)),
            Action::Link(site) => f.write_str("link to ").and_then(|()| site.fmt(f)),
        }
    }
}
