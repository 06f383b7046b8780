//! The cells on any route that is nearly the cheapest.

use crate::map::{Cell, Site, Sites};
use crate::support::stats::Stats;

/// The cells on the routes that cost at most the best plus a margin.
#[derive(Clone, Debug)]
pub struct Corridor {
    pub(crate) cost: f64,
    pub(crate) sites: Sites,
    pub(crate) costs: Vec<f64>,
    pub(crate) stats: Stats,
}

impl Corridor {
    /// The cost of the cheapest route.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// The cells, in reading order.
    pub fn cells(&self) -> &[Cell] {
        &self.sites.cells
    }

    /// The same with their layers.
    pub fn sites(&self) -> impl ExactSizeIterator<Item = Site> + Clone + '_ {
        self.sites.iter()
    }

    /// For each of the cells, the cost of the cheapest route through it.
    pub fn costs(&self) -> &[f64] {
        &self.costs
    }

    /// The work that the corridor took.
    pub fn stats(&self) -> Stats {
        self.stats
    }
}
