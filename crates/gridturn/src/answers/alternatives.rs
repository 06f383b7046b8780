//! The best route, and others that are really different.

use super::Route;
use crate::support::stats::Stats;

/// The best route, and then others that keep away from those before them.
#[derive(Clone, Debug)]
pub struct Alternatives {
    pub(crate) routes: Vec<Route>,
    pub(crate) overlaps: Vec<f64>,
    pub(crate) apart: f64,
    pub(crate) stats: Stats,
}

impl Alternatives {
    /// The routes, each at its true cost. There is at least one, and there may be fewer than were asked for.
    pub fn routes(&self) -> &[Route] {
        &self.routes
    }

    /// The same, without a copy.
    pub fn into_routes(self) -> Vec<Route> {
        self.routes
    }

    /// For each route, the share of its cells that lie within [`Alternatives::apart`] of an earlier one,
    /// from 0 to 1. It is 0 for the first.
    pub fn overlaps(&self) -> &[f64] {
        &self.overlaps
    }

    /// The distance on the ground by which overlap was measured: the query's, or the default.
    pub fn apart(&self) -> f64 {
        self.apart
    }

    /// The work that all its searches took.
    pub fn stats(&self) -> Stats {
        self.stats
    }
}
