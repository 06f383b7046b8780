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

mod bits;
mod count;
mod error;
mod field_value;
mod grid;
mod heading;
mod lanes;
mod memory;
mod model;
mod pool;
mod pose;
mod query;
mod questions;
mod regions;
mod route;
mod router;
mod rules;
mod search;
mod stats;
#[cfg(test)]
mod tests;
mod threads;
mod watch;

pub use error::{Error, Reason};
pub use field_value::FieldValue;
pub use grid::Grid;
pub use heading::Heading;
pub use pose::{Cell, Pose};
pub use query::{Algorithm, Batch, CountQuery, FieldQuery, Margin, Query};
pub use questions::check::{Check, Violation};
pub use questions::corridor::Corridor;
pub use questions::count::Count;
pub use questions::field::Field;
pub use route::{Action, Route};
pub use router::Router;
pub use rules::Rules;
pub use stats::Stats;
pub use watch::{Progress, Watch};

/// Runs the Rust example of the repository's README among the tests.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;
