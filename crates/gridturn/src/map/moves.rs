//! What takes a route from one cell to the next.

use super::{Heading, Site};

/// One move of a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Move {
    /// A step with this heading, facing the way that it goes.
    Forward(Heading),
    /// A step that faces this way and goes the other.
    Backward(Heading),
    /// A link, which leaves the heading as it is.
    Link,
}

impl Move {
    /// The plainest way from one site to the next: a step forward if they are one apart, and else a link.
    pub fn between(from: Site, to: Site) -> Move {
        from.heading_to(to).map_or(Move::Link, Move::Forward)
    }

    /// The way that a step faces.
    pub fn facing(self) -> Option<Heading> {
        match self {
            Move::Forward(heading) | Move::Backward(heading) => Some(heading),
            Move::Link => None,
        }
    }

    /// The way that a step goes.
    pub fn heading(self) -> Option<Heading> {
        match self {
            Move::Backward(heading) => Some(heading.opposite()),
            _ => self.facing(),
        }
    }
}
