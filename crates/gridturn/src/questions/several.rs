//! The questions that are about several routes at once.

use super::query::{Ends, Margin, Query, end_options};
use crate::map::{Heading, Position};
use crate::support::threads::Batch;
use crate::support::watch::Watch;

/// The starts and goals of a [`matrix`](crate::Router::matrix).
#[derive(Clone, Debug)]
#[must_use]
pub struct MatrixQuery {
    pub(super) starts: Ends,
    pub(super) goals: Ends,
    pub(super) snap: f64,
    pub(super) batch: Batch,
}

impl MatrixQuery {
    /// The cost from each of these starts to each of these goals. There must be at least one of each.
    pub fn new(
        starts: impl IntoIterator<Item = impl Into<Position>>,
        goals: impl IntoIterator<Item = impl Into<Position>>,
    ) -> MatrixQuery {
        MatrixQuery {
            starts: Ends { given: starts.into_iter().map(Into::into).collect(), heading: None },
            goals: Ends { given: goals.into_iter().map(Into::into).collect(), heading: None },
            snap: 0.0,
            batch: Batch::new(),
        }
    }

    end_options!();

    /// Uses at most this many threads; 0, the default, means one for each core.
    pub fn threads(mut self, threads: usize) -> MatrixQuery {
        self.batch.threads = threads;
        self
    }

    /// Reports the searches done to `watch`, which may cancel the rest.
    pub fn watch(mut self, watch: Watch) -> MatrixQuery {
        self.batch.watch = watch;
        self
    }
}

/// How many [`alternatives`](crate::Router::alternatives) to look for, and how different they must be.
#[derive(Clone, Debug)]
#[must_use]
pub struct AlternativesQuery {
    pub(super) query: Query,
    pub(super) count: usize,
    pub(super) within: Margin,
    pub(super) apart: Option<f64>,
    pub(super) max_overlap: f64,
}

impl AlternativesQuery {
    /// Routes for the ends and waypoints of `query`, under its `snap` and its `watch`. Its `closest`,
    /// `max_cost` and `algorithm` are not read.
    pub fn new(query: Query) -> AlternativesQuery {
        let within = Margin::Percent(25.0);
        AlternativesQuery { query, count: 3, within, apart: None, max_overlap: 0.5 }
    }

    /// The most routes to give, the best included: 1 or more, and 3 by default.
    pub fn count(mut self, count: usize) -> AlternativesQuery {
        self.count = count;
        self
    }

    /// How much dearer than the best a route may be: 25% by default.
    pub fn within(mut self, margin: Margin) -> AlternativesQuery {
        self.within = margin;
        self
    }

    /// A cell overlaps an earlier route if it is within this distance of it on the ground. The default is
    /// a twentieth of the straight line between the ends of the best route.
    pub fn apart(mut self, distance: f64) -> AlternativesQuery {
        self.apart = Some(distance);
        self
    }

    /// The greatest share of a route's cells that may overlap, from 0 to 1: 0.5 by default.
    pub fn max_overlap(mut self, share: f64) -> AlternativesQuery {
        self.max_overlap = share;
        self
    }
}

/// A wire, pipe or connector to be laid: a name, and the ends that it joins.
///
/// The first end is its start and the others are goals. With more than two it is a tree.
#[derive(Clone, Debug, PartialEq)]
pub struct Net {
    name: String,
    ends: Vec<Position>,
}

impl Net {
    /// A net of these ends. [`Router::layout`](crate::Router::layout) wants at least two, and a name that no other net has.
    pub fn new(
        name: impl Into<String>,
        ends: impl IntoIterator<Item = impl Into<Position>>,
    ) -> Net {
        Net { name: name.into(), ends: ends.into_iter().map(Into::into).collect() }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its ends, the start first.
    pub fn ends(&self) -> &[Position] {
        &self.ends
    }
}

/// The nets of a [`layout`](crate::Router::layout), and how they keep out of each other's way.
#[derive(Clone, Debug)]
#[must_use]
pub struct LayoutQuery {
    pub(super) nets: Vec<Net>,
    pub(super) gap: usize,
    pub(super) crossing_cost: Option<f64>,
    pub(super) seed: u64,
    pub(super) snap: f64,
    pub(super) watch: Watch,
}

impl LayoutQuery {
    /// These nets, of which no two may share a cell or cross between cells.
    pub fn new(nets: impl IntoIterator<Item = Net>) -> LayoutQuery {
        let (nets, watch) = (nets.into_iter().collect(), Watch::default());
        LayoutQuery { nets, gap: 0, crossing_cost: None, seed: 0, snap: 0.0, watch }
    }

    /// Keeps at least so many cells between two nets within a layer, diagonally too.
    pub fn gap(mut self, cells: usize) -> LayoutQuery {
        self.gap = cells;
        self
    }

    /// Lets two nets share a cell, at this price, where both go straight through it at right angles.
    /// It is refused with a gap.
    pub fn crossing_cost(mut self, cost: f64) -> LayoutQuery {
        self.crossing_cost = Some(cost);
        self
    }

    /// Chooses the orders in which the nets are tried. The same seed gives the same layout; the default is 0.
    pub fn seed(mut self, seed: u64) -> LayoutQuery {
        self.seed = seed;
        self
    }

    /// Moves each end that is closed as [`Router::snap`](crate::Router::snap) does.
    pub fn snap(mut self, distance: f64) -> LayoutQuery {
        self.snap = distance;
        self
    }

    /// Reports to `watch`, which may cancel the work, how many of the nets are clear of all others.
    /// That number may fall as well as rise.
    pub fn watch(mut self, watch: Watch) -> LayoutQuery {
        self.watch = watch;
        self
    }
}
