//! Plumbing that knows nothing of grids: errors, memory, progress and threads.

pub(crate) mod error;
pub(crate) mod memory;
pub(crate) mod names;
pub(crate) mod nearby;
pub(crate) mod polygon;
pub(crate) mod stats;
pub(crate) mod threads;
pub(crate) mod watch;

pub(crate) use error::{Error, Result};
pub(crate) use memory::{Budget, Lease};
pub(crate) use names::named;
pub(crate) use watch::Meter;
