//! The costs from each of some starts to each of some goals.

use crate::map::Position;
use crate::support::stats::Stats;

/// What the cheapest route costs from each start to each goal.
#[derive(Clone, Debug)]
pub struct Matrix {
    pub(crate) starts: Vec<Position>,
    pub(crate) goals: Vec<Position>,
    pub(crate) costs: Vec<f64>,
    pub(crate) stats: Stats,
}

impl Matrix {
    /// The starts, as the query gave them or as `snap` moved them.
    pub fn starts(&self) -> &[Position] {
        &self.starts
    }

    /// The goals, likewise.
    pub fn goals(&self) -> &[Position] {
        &self.goals
    }

    /// The cost from the start with one index to the goal with another; `None` for no route, or no such end.
    pub fn cost(&self, start: usize, goal: usize) -> Option<f64> {
        let row = self.costs.chunks(self.goals.len()).nth(start)?;
        row.get(goal).copied().filter(|cost| cost.is_finite())
    }

    /// All the costs, a row for each start, with infinity for no route.
    pub fn values(&self) -> &[f64] {
        &self.costs
    }

    /// The same, without a copy.
    pub fn into_values(self) -> Vec<f64> {
        self.costs
    }

    /// The work that all its searches took.
    pub fn stats(&self) -> Stats {
        self.stats
    }
}
