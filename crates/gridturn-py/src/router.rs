//! The router: each method converts its arguments, asks the library and wraps the answer.

#![allow(clippy::too_many_arguments)]

use std::path::PathBuf;

use gridturn::{Batch, Cell, CountQuery, Error, Margin, Query, Rules};
use gridturn_io::Coordinates;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyInt, PyString};

use crate::arrays::coercion;
use crate::check::Check;
use crate::corridor::{Corridor, Within};
use crate::engine::Engine;
use crate::error::{Failure, OrRaise, detached, wrong_type};
use crate::field::{self, Overlay, Request};
use crate::files;
use crate::grid::Grid;
use crate::position::{Cells, Ends, Position, Positions, Real, Trip, whole};
use crate::records::{Recipe, construct};
use crate::route::Route;
use crate::rules::{self, Modulus};
use crate::watch::{Callback, watched};

type Any<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

/// Answers questions about routes on one grid under one set of rules.
///
/// The rules are keywords, which override the file `rules`, which overrides the `preset`:
/// headings, step_cost, turn_cost, max_turn, corners, charge, min_run, max_run, min_end_run,
/// end_turns, clearance, clearance_distance and minimize, and the defaults start, to and modulus.
/// `max_memory` is the budget in bytes, by default what the process could still take.
///
/// A position is (row, col) or (row, col, heading), and a bool mask will do for several ends. An end
/// that is left out is the grid's markers, else the rules' default, else the top-left or the
/// bottom-right cell. `progress(done, total)` is called during long work, and stops it by raising.
/// Several threads may share a router.
///
/// >>> router = gt.Router(gt.Grid((4, 6)), headings=8, turn_cost={45: 1, 90: 5})
/// >>> router.route((0, 0), (3, 5)).turns
/// 1
#[pyclass(frozen, module = "gridturn")]
pub struct Router {
    engine: Engine,
    /// The map with every edit, for results to draw on. Unlike the engine, it holds no work space.
    grid: Py<Grid>,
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
        let rules = rules::resolve(preset, rules, keywords)?;
        let max_memory = max_memory.map(|bytes| whole(bytes, "max_memory")).transpose()?;
        let mirror = Py::new(py, grid.under(rules.clone(), max_memory))?;
        let engine =
            detached(py, || Engine::new(grid.snapshot(), rules, max_memory))?.or_raise()?;
        Ok(Router { engine, grid: mirror, max_memory })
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

    /// The headings clockwise from east, which is their order in a field.
    #[getter]
    fn headings(&self) -> Vec<String> {
        self.engine.current().rules().headings().iter().map(ToString::to_string).collect()
    }

    /// The best route from any of the starts to any of the goals, through `via` in order.
    ///
    /// Where there is none it raises NoRoute or, with `closest`, goes as near to a goal as it can.
    /// `algorithm` is auto, sweep, astar, dijkstra, bfs or dfs; each finds an optimum.
    ///
    /// >>> router = gt.Router(gt.Grid((5, 5)), preset="robot")
    /// >>> router.route((0, 0, "S"), [(0, 3), (3, 0)]).goal
    /// (3, 0)
    #[pyo3(signature = (start=None, to=None, *, via=None, closest=false, algorithm="auto", progress=None))]
    fn route(
        &self,
        py: Python<'_>,
        start: Option<Ends>,
        to: Option<Ends>,
        via: Option<Cells>,
        closest: bool,
        algorithm: &str,
        progress: Option<Callback>,
    ) -> PyResult<Route> {
        let query = self.trip(start, to, via)?.query();
        let query = query.closest(closest).algorithm(algorithm.parse().or_raise()?);
        let route = watched(py, progress, |watch| self.engine.current().route(&query.watch(watch)));
        Ok(Route::new(py, &self.grid, route?))
    }

    /// The best route for each pair of a start and a goal; None where there is none.
    ///
    /// A bare position on either side is paired with each on the other. By default every core works.
    ///
    /// >>> router = gt.Router(gt.Grid(blocked=[[0, 0, 1, 0]]))
    /// >>> router.routes([(0, 0), (0, 0)], [(0, 1), (0, 3)], threads=2)
    /// [<Route from 0,0 to 0,1: cost 1, 1 step, 0 turns>, None]
    #[pyo3(signature = (starts, goals, *, closest=false, algorithm="auto", threads=None, progress=None))]
    fn routes<'py>(
        &self,
        py: Python<'py>,
        starts: Positions,
        goals: Positions,
        closest: bool,
        algorithm: &str,
        threads: Any<'_, '_>,
        progress: Option<Callback>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let query = Query::new().closest(closest).algorithm(algorithm.parse().or_raise()?);
        let pairs = starts.paired_with(goals)?;
        let queries: Vec<_> = pairs.map(|(start, to)| query.clone().from(start).to(to)).collect();
        let batch = Batch::new().threads(thread_count(threads)?);
        let results = watched(py, progress, |watch| {
            self.engine.current().routes(&queries, &batch.watch(watch))
        })?;
        let wrap = |(at, result)| match result {
            Ok(route) => Ok(Some(Route::new(py, &self.grid, route))),
            Err(Error::NoRoute { .. }) => Ok(None),
            Err(error @ Error::Input { .. }) => {
                Err(PyValueError::new_err(format!("pair {at}: {error}")))
            }
            Err(error) => Err(error.raised()),
        };
        let routes: PyResult<Vec<_>> = results.into_iter().enumerate().map(wrap).collect();
        files::route_list(self.grid.bind(py), routes?)
    }

    /// What the cheapest route costs from each cell `to` the goals, or from the `start`s to it.
    ///
    /// The shape is (rows, cols), or (rows, cols, headings). Where there is no route within
    /// `max_cost` it holds inf, or an integer `dtype`'s maximum. A cost that does not fit is an error.
    ///
    /// >>> router = gt.Router(gt.Grid((2, 3)), preset="robot")
    /// >>> router.headings, router.field(to=(0, 2), by_heading=True)[0, 0].tolist()
    /// (['E', 'S', 'W', 'N'], [2.0, 3.0, 4.0, 3.0])
    #[pyo3(signature = (*, to=None, start=None, by_heading=false, max_cost=None, dtype=None, progress=None))]
    fn field<'py>(
        &self,
        py: Python<'py>,
        to: Option<Ends>,
        start: Option<Ends>,
        by_heading: bool,
        max_cost: Option<Real>,
        dtype: Any<'_, 'py>,
        progress: Option<Callback>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let router = self.engine.current();
        let query = field::query(&router, self.ends(to)?, self.ends(start)?, by_heading, max_cost)?;
        Request { query, each: false, progress }.answer(py, &router, dtype)
    }

    /// One field for each goal or start, along a first axis. By default every core works.
    ///
    /// >>> gt.Router(gt.Grid((1, 3))).fields(to=[(0, 0), (0, 2)], dtype="uint8").tolist()
    /// [[[0, 1, 2]], [[2, 1, 0]]]
    #[pyo3(signature = (
        *, to=None, start=None, by_heading=false, max_cost=None, dtype=None, threads=None, progress=None,
    ))]
    fn fields<'py>(
        &self,
        py: Python<'py>,
        to: Option<Ends>,
        start: Option<Ends>,
        by_heading: bool,
        max_cost: Option<Real>,
        dtype: Any<'_, 'py>,
        threads: Any<'_, 'py>,
        progress: Option<Callback>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let router = self.engine.current();
        let query = field::query(&router, self.ends(to)?, self.ends(start)?, by_heading, max_cost)?
            .threads(thread_count(threads)?);
        Request { query, each: true, progress }.answer(py, &router, dtype)
    }

    /// Lays a field over the map, to show it in a notebook or to save it with its coordinates.
    ///
    /// `by_heading` is needed only where the shape does not tell what the axes are.
    ///
    /// >>> router = gt.Router(gt.Grid((20, 30)))
    /// >>> router.overlay(router.field(to=(5, 5))).save("field.png")
    #[pyo3(signature = (field, *, by_heading=None))]
    fn overlay(&self, field: &Bound<'_, PyAny>, by_heading: Option<bool>) -> PyResult<Overlay> {
        let grid = self.grid.clone_ref(field.py());
        Overlay::new(grid, field, self.engine.current().rules().headings(), by_heading)
    }

    /// How many routes join one start and one goal: all of them, or the `cheapest`.
    ///
    /// `modulus=None` is exact; left out, it is the rules' own. Infinitely many is a ValueError.
    ///
    /// >>> router = gt.Router(gt.Grid((35, 35)), preset="pedestrian")
    /// >>> router.count(modulus=None), router.count(modulus=1000)
    /// (28453041475240576740, 740)
    #[pyo3(signature = (start=None, to=None, *, cheapest=false, modulus=Modulus(None), progress=None))]
    fn count<'py>(
        &self,
        py: Python<'py>,
        start: Option<Position>,
        to: Option<Position>,
        cheapest: bool,
        modulus: Modulus,
        progress: Option<Callback>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let query =
            modulus.0.into_iter().fold(count_query(start, to, cheapest), CountQuery::modulus);
        let count = watched(py, progress, |watch| self.engine.current().count(&query.watch(watch)));
        let digits = PyBytes::new(py, &count?.to_le_bytes());
        py.get_type::<PyInt>().call_method1("from_bytes", (digits, "little"))
    }

    /// Draws `k` routes, each uniformly from those that `count` counts; none if there is no route.
    ///
    /// The same `seed` gives the same routes. Without one, each call draws afresh.
    ///
    /// >>> routes = gt.Router(gt.Grid((5, 5))).sample(k=3, cheapest=True, seed=1)
    /// >>> [route.steps for route in routes]
    /// [8, 8, 8]
    #[pyo3(
        signature = (start=None, to=None, k=Draws(1), *, cheapest=false, seed=None, progress=None),
        text_signature = "($self, start=None, to=None, k=1, *, cheapest=False, seed=None, progress=None)"
    )]
    fn sample<'py>(
        &self,
        py: Python<'py>,
        start: Option<Position>,
        to: Option<Position>,
        k: Draws,
        cheapest: bool,
        seed: Any<'_, '_>,
        progress: Option<Callback>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let fresh = || py.import("secrets")?.call_method1("randbits", (64,))?.extract();
        let seed = seed.map_or_else(fresh, |seed| whole(seed, "seed"))?;
        let routes = watched(py, progress, |watch| {
            self.engine.current().sample(&count_query(start, to, cheapest).watch(watch), k.0, seed)
        })?;
        let routes = routes.into_iter().map(|route| Route::new(py, &self.grid, route));
        files::route_list(self.grid.bind(py), routes.collect::<Vec<_>>())
    }

    /// The cells on any route that costs at most the best plus `within`: a cost, or such as "2%".
    ///
    /// By default, those on any cheapest route. Where there is no route it raises NoRoute.
    ///
    /// >>> gt.Router(gt.Grid((3, 3)), preset="racetrack").corridor(within=500)
    /// <Corridor: best cost 900, 9 cells>
    #[pyo3(signature = (start=None, to=None, *, via=None, within=None, progress=None))]
    fn corridor(
        &self,
        py: Python<'_>,
        start: Option<Ends>,
        to: Option<Ends>,
        via: Option<Cells>,
        within: Option<Within>,
        progress: Option<Callback>,
    ) -> PyResult<Corridor> {
        let router = self.engine.current();
        let trip = self.trip(start, to, via)?.or(router.default_starts(), router.default_goals());
        let margin = within.map_or(Margin::Cost(0.0), |within| within.0);
        let found =
            watched(py, progress, |watch| router.corridor(&trip.query().watch(watch), margin))?;
        Corridor::new(self.grid.clone_ref(py), &found, trip)
    }

    /// What a route costs, and each rule that it breaks. `route` is a Route, its cells, or the
    /// path of its JSON, CSV or GeoJSON line.
    ///
    /// Ends and waypoints that are left out are the route's own.
    ///
    /// >>> gt.Router(gt.Grid(blocked=[[0, 1, 0]])).check([(0, 0), (0, 1), (0, 2)])
    /// <Check: 1 violation, first wall at 0,1, cost 2>
    #[pyo3(signature = (route, start=None, to=None, *, via=None))]
    fn check(
        &self,
        route: &Bound<'_, PyAny>,
        start: Option<Ends>,
        to: Option<Ends>,
        via: Option<Cells>,
    ) -> PyResult<Check> {
        let (py, has_via) = (route.py(), via.is_some());
        let trip = self.trip(start, to, via)?;
        let (cells, trip) = if let Ok(route) = route.cast::<Route>().map(Bound::get) {
            let trip = trip.or(vec![route.start().0], vec![route.goal().0]);
            (Cells(route.path().to_vec()), if has_via { trip } else { trip.via(route.waypoints()) })
        } else if route.is_instance_of::<PyString>() || route.hasattr("__fspath__")? {
            let (path, map): (PathBuf, _) = (route.extract()?, self.grid.get().map());
            let read = || {
                gridturn_io::load_route(path, &map, Coordinates::Cells)?
                    .along(self.engine.current().rules().headings())
            };
            let file = detached(py, read)?.or_raise()?;
            files::warn(py, file.notes())?;
            // A route that only came as close as it could never claimed to end at its goal.
            let goal = file.goal().filter(|_| file.reached());
            let trip = trip.or(Vec::from_iter(file.start()), Vec::from_iter(goal));
            (
                Cells(file.cells().to_vec()),
                if has_via { trip } else { trip.via(Cells(file.via().to_vec())) },
            )
        } else {
            (route.extract()?, trip)
        };
        let check = detached(py, || self.engine.current().check(&cells.0, &trip.query()))?;
        Ok(Check::new(self.grid.clone_ref(py), &check.or_raise()?, cells, trip))
    }

    /// Makes walls of a cell, of several, or of those where a bool mask is true.
    ///
    /// As with every edit, the grid that the router was made from stays as it was, and a question
    /// under way in another thread finishes on the map that it began with.
    ///
    /// >>> router = gt.Router(gt.Grid((3, 3)), preset="racetrack")
    /// >>> router.block([(0, 2), (2, 0)])
    /// >>> router.route().cost
    /// 1400.0
    fn block(&self, cells: &Bound<'_, PyAny>) -> PyResult<()> {
        self.edit(cells, |router, cells| router.block(cells))
    }

    /// Opens cells, each with the weight that it had.
    fn unblock(&self, cells: &Bound<'_, PyAny>) -> PyResult<()> {
        self.edit(cells, |router, cells| router.unblock(cells))
    }

    /// Gives cells a weight, which is finite and 0 or more. A wall stays a wall.
    fn set_weight(&self, cells: &Bound<'_, PyAny>, weight: Real) -> PyResult<()> {
        self.edit(cells, |router, cells| router.set_weight(cells, weight.0))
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
    fn ends(&self, given: Option<Ends>) -> PyResult<Option<Positions>> {
        given.map(|ends| ends.on(|| self.grid.get().shape())).transpose()
    }

    fn trip(&self, start: Option<Ends>, to: Option<Ends>, via: Option<Cells>) -> PyResult<Trip> {
        Trip::new(self.ends(start)?, self.ends(to)?, via)
    }

    fn edit(
        &self,
        cells: &Bound<'_, PyAny>,
        change: impl FnOnce(&mut gridturn::Router, Vec<Cell>) -> Result<(), Error> + Send,
    ) -> PyResult<()> {
        let (py, grid) = (cells.py(), self.grid.get());
        let Cells(cells) =
            coercion(py)?.call_method1("chosen", (cells, grid.shape()))?.extract()?;
        detached(py, || self.engine.edit(&grid.cells, |router| change(router, cells)))?.or_raise()
    }
}

fn count_query(start: Option<Position>, to: Option<Position>, cheapest: bool) -> CountQuery {
    let query = start.iter().fold(CountQuery::new(), |query, start| query.from(start.0));
    to.iter().fold(query, |query, to| query.to(to.0)).cheapest(cheapest)
}

fn thread_count(threads: Any<'_, '_>) -> PyResult<usize> {
    threads.map_or(Ok(0), |threads| whole(threads, "threads"))
}

struct Draws(usize);

impl<'py> FromPyObject<'_, 'py> for Draws {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Draws> {
        whole(&value, "k").map(Draws)
    }
}
