//! The questions that a router answers, one to a file, and what they share.

mod alternatives;
mod audit;
mod bill;
mod check;
mod closest;
mod corridor;
mod count;
mod field;
mod journey;
mod layout;
mod matrix;
pub(crate) mod query;
mod reading;
mod route;
pub(crate) mod several;
mod shortcut;
mod strategy;
mod tour;
