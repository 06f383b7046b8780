//! The verdict on a route that the user brings.

use std::fmt;

use crate::map::{Cell, Move, Site};

/// The verdict on a route.
#[derive(Clone, Debug)]
pub struct Check {
    pub(crate) cost: Option<f64>,
    pub(crate) moves: Vec<Move>,
    pub(crate) links: usize,
    pub(crate) turns: usize,
    pub(crate) violations: Vec<Violation>,
}

/// One rule broken in one cell. As text it is a sentence for a person.
#[derive(Clone, Debug)]
pub struct Violation {
    pub(crate) rule: &'static str,
    pub(crate) site: Site,
    pub(crate) index: usize,
    pub(crate) message: String,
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
        self.moves.len() - self.links
    }

    /// How the cells were read: the cheapest legal way, if there is one. A jump is given as a link.
    pub fn moves(&self) -> &[Move] {
        &self.moves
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
    /// The name of the rule, as in a rules file; `wall`, `no-turn`, `one-way`, `fence` or `heading-weights`
    /// for the map; `from`, `to` or `via` for the query; `step` for two cells that neither a step nor a link joins.
    pub fn rule(&self) -> &str {
        self.rule
    }

    /// The cell of the route at which the rule is broken.
    pub fn cell(&self) -> Cell {
        self.site.cell()
    }

    /// The same with its layer.
    pub fn site(&self) -> Site {
        self.site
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
