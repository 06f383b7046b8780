//! Exact routing on grids where the way you face matters.
//!
//! A state is a cell *and a heading*, so turns can have a price, a limit or be forbidden. Build a
//! [`Grid`], choose [`Rules`], and ask a [`Router`] for the best route, a field of costs, a corridor,
//! a count of routes, a uniform sample of them, or a verdict on a route of your own.
//!
//! ```
//! use gridturn::{Grid, Query, Router, Rules};
//!
//! let board = [
//!     [0, 0, 1, 0],
//!     [0, 0, 0, 0],
//!     [0, 1, 0, 1],
//!     [1, 0, 0, 0],
//! ];
//! let walls: Vec<bool> = board.as_flattened().iter().map(|&cell| cell == 1).collect();
//! let grid = Grid::new(4, 4)?.with_blocked(&walls)?;
//!
//! // A step costs 100 and a corner 500.
//! let router = Router::new(grid, Rules::preset("racetrack")?)?;
//! let route = router.route(&Query::new().from((0, 0)).to((3, 3)))?;
//! assert_eq!((route.cost(), route.steps(), route.turns()), (2100.0, 6, 3));
//! # Ok::<(), gridturn::Error>(())
//! ```
//!
//! Whole numbers and decimals of up to six places are added exactly. Other costs are within 1e-6 of
//! the true optimum, relative to it. This crate reads and writes no files; `gridturn-io` does.

mod answers;
mod count;
mod lanes;
mod map;
mod model;
mod questions;
mod router;
mod rules;
mod search;
mod shortcuts;
mod support;
#[cfg(test)]
mod tests;

pub use answers::{Action, Check, Corridor, Count, Field, Flow, Placement, Route, Violation};
pub use answers::{Alternatives, FailedNet, LaidNet, Layout, Matrix, NetFailure};
pub use map::{Cell, Grid, Heading, Link, Move, Pose, Position, Site};
pub use model::Closed;
pub use questions::query::{CountQuery, FieldQuery, Margin, Query};
pub use questions::several::{AlternativesQuery, LayoutQuery, MatrixQuery, Net};
pub use router::Router;
pub use rules::{
    Body, Charge, Corners, EndTurns, GradeLimit, Lengths, Measure, Minimize, RuleInfo, Rules,
    SlopeCost, TurnCost,
};
pub use search::{Algorithm, FieldValue};
pub use support::error::{Error, Reason};
pub use support::stats::Stats;
pub use support::threads::Batch;
pub use support::watch::{Progress, Watch};

/// Runs the Rust example of the repository's README among the tests.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;
