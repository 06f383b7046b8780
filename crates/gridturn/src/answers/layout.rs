//! Nets that keep out of each other's way, and those that found no room.

use std::fmt;

use super::Route;
use crate::map::{Position, Site};
use crate::support::stats::Stats;

/// The nets that were laid, all legal together, and those that were not.
#[derive(Clone, Debug)]
pub struct Layout {
    pub(crate) nets: Vec<LaidNet>,
    pub(crate) failed: Vec<FailedNet>,
    pub(crate) crossings: Vec<Site>,
    pub(crate) cost: f64,
    pub(crate) stats: Stats,
    pub(crate) could_allow_crossings: bool,
}

impl Layout {
    /// Whether its query had no price for crossings, and would have taken one.
    #[doc(hidden)]
    pub fn could_allow_crossings(&self) -> bool {
        self.could_allow_crossings
    }

    /// The nets that were laid, in the query's order.
    pub fn nets(&self) -> &[LaidNet] {
        &self.nets
    }

    /// The others, in the query's order.
    pub fn failed(&self) -> &[FailedNet] {
        &self.failed
    }

    /// The cells in which two nets cross, in reading order.
    pub fn crossings(&self) -> &[Site] {
        &self.crossings
    }

    /// The costs of the nets that were laid, and of each crossing once.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// The work that all its searches took.
    pub fn stats(&self) -> Stats {
        self.stats
    }
}

/// A net of a [`Layout`], with its routes.
#[derive(Clone, Debug)]
pub struct LaidNet {
    pub(crate) index: usize,
    pub(crate) name: String,
    pub(crate) ends: Vec<Position>,
    pub(crate) branches: Vec<Route>,
    pub(crate) cost: f64,
    pub(crate) alone: f64,
}

impl LaidNet {
    /// Its place among the query's nets, from 0.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its ends, as the query gave them or as `snap` moved them.
    pub fn ends(&self) -> &[Position] {
        &self.ends
    }

    /// One route to each end but the first, in the order in which they join. The first leaves the net's
    /// start, and each of the others a cell of those before it, in any heading.
    pub fn branches(&self) -> &[Route] {
        &self.branches
    }

    /// The cost of its branches, without that of crossings.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// Its cost with no other net on the map. For a tree it is the least that was found.
    pub fn alone(&self) -> f64 {
        self.alone
    }

    /// The steps of all its branches.
    pub fn steps(&self) -> usize {
        self.branches.iter().map(Route::steps).sum()
    }

    /// Their turns.
    pub fn turns(&self) -> usize {
        self.branches.iter().map(Route::turns).sum()
    }

    /// Their length on the ground.
    pub fn ground_length(&self) -> f64 {
        self.branches.iter().map(Route::ground_length).sum()
    }
}

/// A net that could not be laid.
#[derive(Clone, Debug)]
pub struct FailedNet {
    pub(crate) index: usize,
    pub(crate) name: String,
    pub(crate) ends: Vec<Position>,
    pub(crate) reason: NetFailure,
    pub(crate) sites: Vec<Site>,
    pub(crate) rivals: Vec<usize>,
}

impl FailedNet {
    /// Its place among the query's nets, from 0.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its ends, as the query gave them or as `snap` moved them.
    pub fn ends(&self) -> &[Position] {
        &self.ends
    }

    /// Why it was not laid.
    pub fn reason(&self) -> NetFailure {
        self.reason
    }

    /// Where the trouble is, in reading order: the ends at fault, or the cells that it competes for. There is at least one.
    pub fn sites(&self) -> &[Site] {
        &self.sites
    }

    /// The laid nets that are in its way there, by their places among the query's nets.
    pub fn rivals(&self) -> &[usize] {
        &self.rivals
    }
}

/// Why a net was not laid. As text: `end-blocked`, `unreachable`, `ends-clash` or `crowded`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NetFailure {
    /// One of its ends is closed. [`Router::closed_by`](crate::Router::closed_by) says by what.
    EndBlocked,
    /// The map or the rules keep its ends apart, even with no other net.
    Unreachable,
    /// One of its ends is on an end of a net that was laid, or within the gap of it.
    EndsClash,
    /// No room was found for it beside the nets that were laid.
    Crowded,
}

impl fmt::Display for NetFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            NetFailure::EndBlocked => "end-blocked",
            NetFailure::Unreachable => "unreachable",
            NetFailure::EndsClash => "ends-clash",
            NetFailure::Crowded => "crowded",
        })
    }
}
