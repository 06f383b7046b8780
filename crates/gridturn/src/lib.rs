//! Exact routing on grids where the way you face matters.
#![allow(dead_code)]

mod bits;
mod error;
mod grid;
mod heading;
mod memory;
mod pose;
mod query;
mod rules;
mod stats;
mod watch;

pub use error::{Error, Reason};
pub use grid::Grid;
pub use heading::Heading;
pub use pose::{Cell, Pose};
pub use query::{Algorithm, Batch, CountQuery, FieldQuery, Margin, Query};
pub use rules::Rules;
pub use stats::Stats;
pub use watch::{Progress, Watch};
