//! What the questions give back. These types hold plain data, and need no router.

mod actions;
mod check;
mod corridor;
mod count;
mod crossing;
mod field;
mod placements;
mod route;

pub use actions::Action;
pub use check::{Check, Violation};
pub use corridor::Corridor;
pub use count::Count;
pub use field::{Field, Flow};
pub use placements::Placement;
pub use route::Route;
pub(crate) use route::stretches;
