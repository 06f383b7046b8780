//! The map, and the ways to name a place on it. Nothing here knows the rules.

pub(crate) mod bits;
mod grid;
pub(crate) mod heading;
mod layers;
mod links;
mod lookup;
mod moves;
mod position;
mod scale;
mod shape;
mod site;

pub(crate) use bits::Bits;
pub use grid::Grid;
pub(crate) use grid::is_weight;
pub use heading::Heading;
pub(crate) use heading::Stride;
pub use links::Link;
pub(crate) use links::Links;
pub use moves::Move;
pub(crate) use position::Offset;
pub use position::{Cell, Pose};
pub(crate) use scale::Scale;
pub(crate) use shape::{Area, Shape};
pub(crate) use site::Sites;
pub use site::{Position, Site};
