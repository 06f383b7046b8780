//! The questions that a router answers, one to a file, and what they share.

mod audit;
mod bill;
mod check;
mod closest;
mod corridor;
mod count;
mod field;
mod journey;
pub(crate) mod query;
mod reading;
mod route;
mod strategy;
