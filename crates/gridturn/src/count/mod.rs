//! The counters. Each adds up walks through the forward table, which are the routes.
//!
//! Where the headings cannot lead back, the map is swept once and few rows are kept. Otherwise a
//! search finds the moves that lie on the routes, and those are counted as a graph.

mod graph;
mod one_way;
mod rows;
mod schedule;
mod slant;
mod tally;
mod wavefront;

pub(crate) use graph::Routes;
pub(crate) use one_way::OneWayCount;
pub(crate) use tally::{Exact, Modulo};
