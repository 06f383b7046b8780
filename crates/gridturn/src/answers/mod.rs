//! What the questions give back. These types hold plain data, and need no router.

mod actions;
mod alternatives;
mod check;
mod corridor;
mod count;
mod crossing;
mod field;
mod layout;
mod matrix;
mod placements;
mod route;

pub use actions::Action;
pub use alternatives::Alternatives;
pub use check::{Check, Violation};
pub use corridor::Corridor;
pub use count::Count;
pub use field::{Field, Flow};
pub use layout::{FailedNet, LaidNet, Layout, NetFailure};
pub use matrix::Matrix;
pub use placements::Placement;
pub use route::Route;
pub(crate) use route::stretches;
