//! The router: each method converts its arguments, asks the library and wraps the answer.

#![allow(clippy::too_many_arguments)]

mod edits;
mod fields;
mod routes;
mod several;

use std::path::PathBuf;

use gridturn::Rules;
use gridturn_io::Coordinates;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::engine::{Engine, available_memory};
use crate::error::{OrRaise, wrong_type};
use crate::frame::Frame;
use crate::grid::Grid;
use crate::position::{Any, Real, whole};
use crate::records::{Recipe, construct};
use crate::trip::Scene;
use crate::watch::{Callback, watched};
use crate::{files, rules};

/// Answers questions about routes on one grid under one set of rules.
///
/// The rules are keywords, which override the file `rules`, which overrides the `preset`.
/// `Router.rule_help()` lists them. `max_memory` is the budget in bytes, by default what the
/// process could still take.
///
/// A position is (row, col), or (layer, row, col) on a map with layers, and may end in a heading.
/// A bool mask will do for several ends. An end that is left out is the grid's markers, else the
/// rules' default, else the first or the last cell. `from_heading` and `to_heading` are for the ends
/// that have none. `snap` moves a closed end or waypoint to the nearest open cell within that
/// distance, with a MapWarning. `progress(done, total)` is called during long work, and stops it by
/// raising. Several threads may share a router.
///
/// >>> router = gt.Router(gt.Grid((4, 6)), headings=8, turn_cost={45: 1, 90: 5})
/// >>> router.route((0, 0), (3, 5)).turns
/// 1
#[pyclass(frozen, module = "gridturn")]
pub struct Router {
    engine: Engine,
    /// The map with every edit, for results to draw on. Unlike the engine, it holds no work space.
    grid: Py<Grid>,
    /// The map's shape, with this router's budget.
    frame: Frame,
    /// As it was given, so that a copy on another machine can take that machine's default.
    max_memory: Option<u64>,
}

#[pymethods]
impl Router {
    #[new]
    #[pyo3(signature = (grid, *, preset=None, rules=None, max_memory=None, **keywords))]
    fn new(
        grid: &Bound<'_, PyAny>,
        preset: Option<&str>,
        rules: Option<PathBuf>,
        max_memory: Any<'_, '_>,
        keywords: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Router> {
        let py = grid.py();
        let refusal = |_| wrong_type(grid, "a router takes a Grid, as in Grid(blocked=walls)");
        let grid = grid.cast::<Grid>().map_err(refusal)?.get();
        let rules = rules::resolve(grid.frame, preset, rules, keywords)?;
        let max_memory = max_memory.map(|bytes| whole(bytes, "max_memory")).transpose()?;
        let router =
            watched(py, None, |watch| gridturn::Router::watched(grid.snapshot(), rules, &watch))?;
        files::warn(py, grid.map().warning_on_scale(router.rules()).as_slice())?;
        Router::around(
            py,
            router.with_max_memory(max_memory.unwrap_or_else(available_memory)),
            grid,
            max_memory,
        )
    }

    /// A line on each rule, by its keyword.
    ///
    /// >>> gt.Router.rule_help()["max_turn"]
    /// 'Forbid turns sharper than this'
    #[staticmethod]
    fn rule_help(py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
        rules::help(py)
    }

    /// The names of the presets.
    #[staticmethod]
    fn presets() -> Vec<&'static str> {
        Rules::presets().collect()
    }

    /// The grid as it is now, with every edit so far.
    #[getter]
    fn grid(&self) -> Grid {
        self.grid.get().clone()
    }

    /// The rules in force, as keywords for another router.
    #[getter]
    fn rules<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        rules::keywords(py, self.engine.current().rules())
    }

    /// The headings clockwise from east and then U and D, which is their order in a field.
    #[getter]
    fn headings(&self) -> Vec<String> {
        self.engine.current().rules().headings().iter().map(ToString::to_string).collect()
    }

    /// The position at a point in the map's own units.
    ///
    /// `heading` is a name, or an angle counter-clockwise from +x such as "90deg". That takes the
    /// nearest of the router's headings on the map as it lies, with a MapWarning if the two differ.
    ///
    /// >>> grid = gt.Grid((4, 4), georef=gt.Georef((500, 10, 0, 900, 0, -10)))
    /// >>> gt.Router(grid).locate(519, 891, "90deg")
    /// (0, 1, 'N')
    #[pyo3(signature = (x, y, heading=None, *, layer=None))]
    fn locate<'py>(
        &self,
        py: Python<'py>,
        x: Real,
        y: Real,
        heading: Option<&str>,
        layer: Any<'_, 'py>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let grid = self.grid.get();
        grid.world()?;
        let map = grid.map().with_rules(self.engine.current().rules());
        let heading = heading.map_or(String::new(), |heading| format!(",{heading}"));
        let text = format!("{}:{},{}{heading}", grid.layer(layer)?, x.0, y.0);
        let position = map.parse_position(&text, Coordinates::World).or_raise()?;
        files::warn(py, map.note_on_position(&text).as_slice())?;
        self.frame.tuple(py, position)
    }

    /// Makes later routes, corridors and counts of cheapest routes faster, with the same costs.
    ///
    /// It takes about as long as twenty fields, and keeps up to 64 bytes a cell, or 96 with steps
    /// between layers. `routes` and `matrix` do it for themselves where that pays. An edit that can
    /// make a route cheaper undoes it, and so does any edit made while it runs.
    ///
    /// >>> router = gt.Router(gt.Grid((50, 50)), preset="robot")
    /// >>> router.prepare()
    /// >>> router.block((0, 1))
    /// >>> router.prepared, router.route().cost
    /// (True, 99.0)
    #[pyo3(signature = (*, progress=None))]
    fn prepare(&self, py: Python<'_>, progress: Option<Callback>) -> PyResult<()> {
        watched(py, progress, |watch| self.engine.prepare(&watch))
    }

    /// Whether `prepare` has been called, and no edit has undone it. A copy keeps it; a pickle does not.
    #[getter]
    fn prepared(&self) -> bool {
        self.engine.current().is_prepared()
    }

    /// Another router on the map as it is now. The two share it until one is edited.
    fn copy(&self, py: Python<'_>) -> PyResult<Router> {
        let router = gridturn::Router::clone(&self.engine.current());
        Router::around(py, router, self.grid.get(), self.max_memory)
    }

    fn __copy__(&self, py: Python<'_>) -> PyResult<Router> {
        self.copy(py)
    }

    fn __deepcopy__(&self, memo: &Bound<'_, PyAny>) -> PyResult<Router> {
        self.copy(memo.py())
    }

    fn _repr_svg_(&self, py: Python<'_>) -> PyResult<String> {
        self.grid.get().draw(py, &gridturn_io::Answer::map())
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let rules = rules::unusual(py, self.engine.current().rules())?;
        Ok(format!("Router({}{rules})", self.grid.get().__repr__()))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py>> {
        let keywords = self.rules(py)?;
        keywords.set_item("max_memory", self.max_memory)?;
        construct::<Router>(self.grid.bind(py).into_bound_py_any(py)?, &keywords)
    }
}

impl Router {
    /// `grid` gives all that the library's router does not know of the map.
    fn around(
        py: Python<'_>,
        router: gridturn::Router,
        grid: &Grid,
        max_memory: Option<u64>,
    ) -> PyResult<Router> {
        let mut mirror = grid.under(router.rules().clone(), max_memory);
        mirror.cells = router.grid().clone().into();
        let frame = grid.frame.within(router.max_memory());
        Ok(Router { engine: Engine::new(router), grid: Py::new(py, mirror)?, frame, max_memory })
    }

    fn scene(&self) -> Scene<'_> {
        Scene { router: self.engine.current(), grid: self.grid.get(), frame: self.frame }
    }
}

fn thread_count(threads: Any<'_, '_>) -> PyResult<usize> {
    threads.map_or(Ok(0), |threads| whole(threads, "threads"))
}
