//! The extension module of the Python package. It converts arguments and answers, and nothing more.
//!
//! What is simpler in Python is in `python/gridturn`: the coercion of arrays, and the plain records.
//! The doc comments of the classes here are their Python docstrings, and `_native.pyi` types them.

mod arrays;
mod batch;
mod check;
mod corridor;
mod edits;
mod engine;
mod error;
mod field;
mod files;
mod frame;
mod grid;
mod grid_parts;
mod layout;
mod load;
mod overlay;
mod position;
mod records;
mod route;
mod router;
mod rules;
mod trip;
mod watch;

use pyo3::prelude::*;

/// The compiled part of gridturn. Import its names from the package.
#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        check::Check, corridor::Corridor, grid::Grid, load::load, overlay::Overlay, route::Route,
        router::Router,
    };

    #[pymodule_export]
    use crate::{
        files::{draw_routes, save_routes},
        layout::{draw_layout, save_layout},
    };

    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command, and returns its exit status.
    #[pyfunction]
    fn run(py: Python<'_>, args: Vec<OsString>) -> PyResult<u8> {
        crate::error::detached(py, || gridturn_cli::run(args))
    }
}
