//! Engines for one route between free ends on a [`Floor`](crate::model::Floor), which read the walls as bits.
//!
//! Each gives the corners of its route. `questions/strategy.rs` says when they are tried.

mod bends;
mod jumps;
mod stops;

pub(crate) use bends::few_bends;
pub(crate) use jumps::{Jumps, Terms, is_cluttered};
