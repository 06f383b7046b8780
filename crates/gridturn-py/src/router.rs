//! The router: each method converts its arguments, asks the library and wraps the answer.

#![allow(clippy::too_many_arguments)]

use std::path::PathBuf;

use gridturn::{Batch, CountQuery, Error, Margin, Query, Rules};
use gridturn_io::Coordinates;
use numpy::PyArrayDyn;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyInt, PyTuple};

use crate::arrays::list_of;
use crate::check::Check;
use crate::corridor::{Corridor, Within};
use crate::edits::{self, Weights};
use crate::engine::{Engine, available_memory};
use crate::error::{OrRaise, detached, wrong_type};
use crate::field::{self, Request};
use crate::frame::Frame;
use crate::grid::Grid;
use crate::overlay::Overlay;
use crate::position::{Any, Positions, Real, heading, whole};
use crate::records::{Recipe, construct};
use crate::route::Route;
use crate::rules::{self, Modulus};
use crate::trip::{Asked, Scene, Trip};
use crate::watch::{Callback, watched};
use crate::{batch, files};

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

    /// The best route from any of the starts to any of the goals, through `via` in order.
    ///
    /// Where there is none it raises NoRoute or, with `closest`, goes as near to a goal as it can.
    /// It looks for no route dearer than `max_cost`.
    /// `algorithm` is auto, sweep, astar, dijkstra, bfs or dfs; each finds an optimum.
    ///
    /// >>> router = gt.Router(gt.Grid((5, 5)), preset="robot")
    /// >>> router.route((0, 0, "S"), [(0, 3), (3, 0)]).goal
    /// (3, 0)
    #[pyo3(signature = (
        start=None, to=None, *, via=None, from_heading=None, to_heading=None, snap=None,
        max_cost=None, closest=false, algorithm="auto", progress=None,
    ))]
    fn route<'py>(
        &self,
        py: Python<'py>,
        start: Any<'_, 'py>,
        to: Any<'_, 'py>,
        via: Any<'_, 'py>,
        from_heading: Any<'_, 'py>,
        to_heading: Any<'_, 'py>,
        snap: Option<Real>,
        max_cost: Option<Real>,
        closest: bool,
        algorithm: &str,
        progress: Option<Callback>,
    ) -> PyResult<Route> {
        let scene = self.scene();
        let trip = Asked { start, to, via, from_heading, to_heading, snap }.on(py, &scene)?;
        let query = with_options(trip.query()?, max_cost, closest, algorithm)?;
        let route =
            trip.ask(py, &scene, progress, |watch| scene.router.route(&query.watch(watch)))?;
        Ok(Route::new(py, &self.grid, route))
    }

    /// The best route for each pair of a start and a goal; None where there is none.
    ///
    /// A bare position on either side is paired with each on the other. By default every core works.
    ///
    /// >>> router = gt.Router(gt.Grid(blocked=[[0, 0, 1, 0]]))
    /// >>> router.routes([(0, 0), (0, 0)], [(0, 1), (0, 3)], threads=2)
    /// [<Route from 0,0 to 0,1: cost 1, 1 step, 0 turns>, None]
    #[pyo3(signature = (
        starts, goals, *, from_heading=None, to_heading=None, snap=None, max_cost=None,
        closest=false, algorithm="auto", threads=None, progress=None,
    ))]
    fn routes<'py>(
        &self,
        starts: &Bound<'py, PyAny>,
        goals: &Bound<'py, PyAny>,
        from_heading: Any<'_, 'py>,
        to_heading: Any<'_, 'py>,
        snap: Option<Real>,
        max_cost: Option<Real>,
        closest: bool,
        algorithm: &str,
        threads: Any<'_, 'py>,
        progress: Option<Callback>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (grid, frame, scene) = (self.grid.bind(starts.py()), self.frame, self.scene());
        let trip = Trip {
            frame,
            starts: Positions::read(frame, starts)?.facing(scene.heading(from_heading)?),
            goals: Positions::read(frame, goals)?.facing(scene.heading(to_heading)?),
            via: Positions::none(frame),
            snap: snap.map_or(0.0, |snap| snap.0),
        }
        .snapped(grid.py(), &scene)?;
        let query = with_options(Query::new(), max_cost, closest, algorithm)?;
        let options = (query, Batch::new().threads(thread_count(threads)?));
        files::route_list(grid, batch::routes(grid, &scene.router, &trip, options, progress)?)
    }

    /// What the cheapest route costs from each cell `to` the goals, or from the `start`s to it.
    ///
    /// The shape is the map's, and then the headings if asked for. Where there is no route within
    /// `max_cost` it holds inf, or an integer `dtype`'s maximum. A cost that does not fit is an error.
    ///
    /// >>> router = gt.Router(gt.Grid((2, 3)), preset="robot")
    /// >>> router.headings, router.field(to=(0, 2), by_heading=True)[0, 0].tolist()
    /// (['E', 'S', 'W', 'N'], [2.0, 3.0, 4.0, 3.0])
    #[pyo3(signature = (
        *, to=None, start=None, from_heading=None, to_heading=None, snap=None, by_heading=false,
        max_cost=None, dtype=None, progress=None,
    ))]
    fn field<'py>(
        &self,
        py: Python<'py>,
        to: Any<'_, 'py>,
        start: Any<'_, 'py>,
        from_heading: Any<'_, 'py>,
        to_heading: Any<'_, 'py>,
        snap: Option<Real>,
        by_heading: bool,
        max_cost: Option<Real>,
        dtype: Any<'_, 'py>,
        progress: Option<Callback>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let scene = self.scene();
        let asked = Asked { start, to, via: None, from_heading, to_heading, snap };
        let request = Request::new(py, &scene, asked, by_heading, max_cost, progress)?;
        request.answer(py, &scene.router, dtype)
    }

    /// One field for each goal or start, along a first axis. By default every core works.
    ///
    /// >>> gt.Router(gt.Grid((1, 3))).fields(to=[(0, 0), (0, 2)], dtype="uint8").tolist()
    /// [[[0, 1, 2]], [[2, 1, 0]]]
    #[pyo3(signature = (
        *, to=None, start=None, from_heading=None, to_heading=None, snap=None, by_heading=false,
        max_cost=None, dtype=None, threads=None, progress=None,
    ))]
    fn fields<'py>(
        &self,
        py: Python<'py>,
        to: Any<'_, 'py>,
        start: Any<'_, 'py>,
        from_heading: Any<'_, 'py>,
        to_heading: Any<'_, 'py>,
        snap: Option<Real>,
        by_heading: bool,
        max_cost: Option<Real>,
        dtype: Any<'_, 'py>,
        threads: Any<'_, 'py>,
        progress: Option<Callback>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let scene = self.scene();
        let asked = Asked { start, to, via: None, from_heading, to_heading, snap };
        let request = Request::new(py, &scene, asked, by_heading, max_cost, progress)?;
        let query = request.query.threads(thread_count(threads)?);
        Request { query, each: true, ..request }.answer(py, &scene.router, dtype)
    }

    /// For each cell, or cell and heading, the next cell of a cheapest route `to` the goals.
    ///
    /// That cell lies along a last axis. A goal names itself, and no route is −1. To follow it never
    /// loops, and by heading it gives a cheapest route.
    ///
    /// >>> gt.Router(gt.Grid(blocked=[[0, 0, 1]])).flow(to=(0, 1)).tolist()
    /// [[[0, 1], [0, 1], [-1, -1]]]
    #[pyo3(signature = (*, to=None, to_heading=None, snap=None, by_heading=false, max_cost=None, progress=None))]
    fn flow<'py>(
        &self,
        py: Python<'py>,
        to: Any<'_, 'py>,
        to_heading: Any<'_, 'py>,
        snap: Option<Real>,
        by_heading: bool,
        max_cost: Option<Real>,
        progress: Option<Callback>,
    ) -> PyResult<Bound<'py, PyArrayDyn<i32>>> {
        let (scene, asked) = (self.scene(), Asked { to, to_heading, snap, ..Asked::default() });
        let request = Request::new(py, &scene, asked, by_heading, max_cost, progress)?;
        field::flow(py, &scene.router, self.frame, request)
    }

    /// For each cell, the index of the end that gives its cost in `field`; −1 where there is no route.
    ///
    /// Of ends that tie it is the first, and a mask's ends count in reading order. It takes one search.
    ///
    /// >>> gt.Router(gt.Grid((1, 5))).nearest(to=[(0, 4), (0, 0)]).tolist()
    /// [[1, 1, 0, 0, 0]]
    #[pyo3(signature = (
        *, to=None, start=None, from_heading=None, to_heading=None, snap=None, by_heading=false,
        max_cost=None, progress=None,
    ))]
    fn nearest<'py>(
        &self,
        py: Python<'py>,
        to: Any<'_, 'py>,
        start: Any<'_, 'py>,
        from_heading: Any<'_, 'py>,
        to_heading: Any<'_, 'py>,
        snap: Option<Real>,
        by_heading: bool,
        max_cost: Option<Real>,
        progress: Option<Callback>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let scene = self.scene();
        let asked = Asked { start, to, via: None, from_heading, to_heading, snap };
        let request = Request::new(py, &scene, asked, by_heading, max_cost, progress)?;
        field::nearest(py, &scene.router, request)
    }

    /// Lays a field over the map, to show it in a notebook or to save it with its coordinates.
    ///
    /// `values` is "cost", "next" for a flow, or "nearest". `by_heading` is needed only where the
    /// shape does not tell what the axes are.
    ///
    /// >>> router = gt.Router(gt.Grid((20, 30)))
    /// >>> router.overlay(router.field(to=(5, 5))).save("field.png")
    /// >>> router.overlay(router.flow(to=(5, 5)), values="next").save("flow.png")
    #[pyo3(signature = (field, *, values="cost", by_heading=None))]
    fn overlay(
        &self,
        field: &Bound<'_, PyAny>,
        values: &str,
        by_heading: Option<bool>,
    ) -> PyResult<Overlay> {
        let grid = self.grid.clone_ref(field.py());
        Overlay::new(grid, field, values, self.engine.current().rules().headings(), by_heading)
    }

    /// How many routes join one start and one goal: all of them, or the `cheapest`.
    ///
    /// `modulus=None` is exact; left out, it is the rules' own. Infinitely many is a ValueError.
    ///
    /// >>> router = gt.Router(gt.Grid((35, 35)), preset="pedestrian")
    /// >>> router.count(modulus=None), router.count(modulus=1000)
    /// (28453041475240576740, 740)
    #[pyo3(signature = (
        start=None, to=None, *, from_heading=None, to_heading=None, snap=None, cheapest=false,
        modulus=Modulus(None), progress=None,
    ))]
    fn count<'py>(
        &self,
        py: Python<'py>,
        start: Any<'_, 'py>,
        to: Any<'_, 'py>,
        from_heading: Any<'_, 'py>,
        to_heading: Any<'_, 'py>,
        snap: Option<Real>,
        cheapest: bool,
        modulus: Modulus,
        progress: Option<Callback>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let scene = self.scene();
        let trip = Asked { start, to, via: None, from_heading, to_heading, snap }.on(py, &scene)?;
        let query = modulus.0.into_iter().fold(trip.count_query(cheapest), CountQuery::modulus);
        let count =
            trip.ask(py, &scene, progress, |watch| scene.router.count(&query.watch(watch)))?;
        let digits = PyBytes::new(py, &count.to_le_bytes());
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
        signature = (
            start=None, to=None, k=Draws(1), *, from_heading=None, to_heading=None, snap=None,
            cheapest=false, seed=None, progress=None,
        ),
        text_signature = "($self, start=None, to=None, k=1, *, from_heading=None, to_heading=None, snap=None, cheapest=False, seed=None, progress=None)"
    )]
    fn sample<'py>(
        &self,
        py: Python<'py>,
        start: Any<'_, 'py>,
        to: Any<'_, 'py>,
        k: Draws,
        from_heading: Any<'_, 'py>,
        to_heading: Any<'_, 'py>,
        snap: Option<Real>,
        cheapest: bool,
        seed: Any<'_, 'py>,
        progress: Option<Callback>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let fresh = || py.import("secrets")?.call_method1("randbits", (64,))?.extract();
        let (scene, seed) = (self.scene(), seed.map_or_else(fresh, |seed| whole(seed, "seed"))?);
        let trip = Asked { start, to, via: None, from_heading, to_heading, snap }.on(py, &scene)?;
        let query = trip.count_query(cheapest);
        let routes = trip.ask(py, &scene, progress, |watch| {
            scene.router.sample(&query.watch(watch), k.0, seed)
        })?;
        let routes = routes.into_iter().map(|route| Ok(Route::new(py, &self.grid, route)));
        files::route_list(self.grid.bind(py), list_of(py, routes)?)
    }

    /// The cells on any route that costs at most the best plus `within`: a cost, or such as "2%".
    ///
    /// By default, those on any cheapest route. Where there is no route it raises NoRoute.
    ///
    /// >>> gt.Router(gt.Grid((3, 3)), preset="racetrack").corridor(within=500)
    /// <Corridor: best cost 900, 9 cells>
    #[pyo3(signature = (
        start=None, to=None, *, via=None, from_heading=None, to_heading=None, snap=None,
        within=None, progress=None,
    ))]
    fn corridor<'py>(
        &self,
        py: Python<'py>,
        start: Any<'_, 'py>,
        to: Any<'_, 'py>,
        via: Any<'_, 'py>,
        from_heading: Any<'_, 'py>,
        to_heading: Any<'_, 'py>,
        snap: Option<Real>,
        within: Option<Within>,
        progress: Option<Callback>,
    ) -> PyResult<Corridor> {
        let scene = self.scene();
        let trip = Asked { start, to, via, from_heading, to_heading, snap }.on(py, &scene)?;
        let (query, margin) = (trip.query()?, within.map_or(Margin::Cost(0.0), |within| within.0));
        let found = trip.ask(py, &scene, progress, |watch| {
            scene.router.corridor(&query.watch(watch), margin)
        })?;
        Corridor::new(self.grid.clone_ref(py), &found, trip)
    }

    /// What a route costs, and each rule that it breaks. `route` is a Route, its cells, or the
    /// path of its JSON, CSV or GeoJSON line.
    ///
    /// Ends and waypoints that are left out are the route's own.
    ///
    /// >>> gt.Router(gt.Grid(blocked=[[0, 1, 0]])).check([(0, 0), (0, 1), (0, 2)])
    /// <Check: 1 violation, first wall at 0,1, cost 2>
    #[pyo3(signature = (
        route, start=None, to=None, *, via=None, from_heading=None, to_heading=None, snap=None,
        progress=None,
    ))]
    fn check<'py>(
        &self,
        route: &Bound<'py, PyAny>,
        start: Any<'_, 'py>,
        to: Any<'_, 'py>,
        via: Any<'_, 'py>,
        from_heading: Any<'_, 'py>,
        to_heading: Any<'_, 'py>,
        snap: Option<Real>,
        progress: Option<Callback>,
    ) -> PyResult<Check> {
        let (grid, scene) = (self.grid.clone_ref(route.py()), self.scene());
        let asked = Asked { start, to, via, from_heading, to_heading, snap };
        Check::new(grid, &scene, route, asked, progress)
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
        self.edit(cells, |router, cells| router.block(cells.sites()))
    }

    /// Opens cells, each with the weight that it had.
    fn unblock(&self, cells: &Bound<'_, PyAny>) -> PyResult<()> {
        self.edit(cells, |router, cells| router.unblock(cells.sites()))
    }

    /// Gives cells a weight, which is finite and 0 or more. A wall stays a wall.
    ///
    /// `weight` is a number, one for each of the cells, or an array of the map's shape to take them from.
    ///
    /// >>> router = gt.Router(gt.Grid((1, 3)))
    /// >>> router.set_weight([(0, 1), (0, 2)], [4, 0.5])
    /// >>> router.route().cost
    /// 4.5
    fn set_weight(&self, cells: &Bound<'_, PyAny>, weight: &Bound<'_, PyAny>) -> PyResult<()> {
        let cells = Positions::cells(self.frame, cells)?;
        let weights = Weights::read(self.frame, &cells, weight)?;
        self.change(weight.py(), |router| match weights {
            Weights::One(weight) => router.set_weight(cells.sites(), weight),
            Weights::Each(weights) => router.set_weights(cells.sites(), &weights),
        })
    }

    /// Puts a thin wall on the side "E", "S", "W" or "N" of each cell.
    ///
    /// >>> router = gt.Router(gt.Grid((2, 2)))
    /// >>> router.fence((0, 0), "E")
    /// >>> router.route((0, 0), (0, 1)).steps
    /// 3
    fn fence(&self, cells: &Bound<'_, PyAny>, side: &Bound<'_, PyAny>) -> PyResult<()> {
        let side = heading(side)?;
        self.edit(cells, |router, cells| router.fence(cells.sites(), side))
    }

    /// Takes away the fence on that side of each cell, where there is one.
    fn unfence(&self, cells: &Bound<'_, PyAny>, side: &Bound<'_, PyAny>) -> PyResult<()> {
        let side = heading(side)?;
        self.edit(cells, |router, cells| router.unfence(cells.sites(), side))
    }

    /// Joins two cells at a cost, or each in a list of (a, b, cost).
    ///
    /// Of two links between the same cells the cheaper stands, so to raise a price, unlink first.
    ///
    /// >>> router = gt.Router(gt.Grid((1, 9)))
    /// >>> router.link((0, 1), (0, 8), 2)
    /// >>> router.route().actions
    /// [('forward', 1), ('link', (0, 8))]
    #[pyo3(signature = (a, b=None, cost=None, *, one_way=false))]
    fn link<'py>(
        &self,
        a: &Bound<'py, PyAny>,
        b: Any<'_, 'py>,
        cost: Any<'_, 'py>,
        one_way: bool,
    ) -> PyResult<()> {
        let links = match (b, cost) {
            (None, None) => a.clone(),
            (Some(b), Some(cost)) => [(a, b, cost)].into_bound_py_any(a.py())?,
            _ => {
                return Err(PyTypeError::new_err(
                    "link takes two cells and a cost, or a list of such",
                ));
            }
        };
        let links = edits::links(self.frame, &links, one_way)?;
        self.change(a.py(), |router| router.link(links))
    }

    /// Takes away the links between two cells in both directions, or between each in a list of (a, b).
    #[pyo3(signature = (a, b=None))]
    fn unlink<'py>(&self, a: &Bound<'py, PyAny>, b: Any<'_, 'py>) -> PyResult<()> {
        let pairs = b.map_or(Ok(a.clone()), |b| [(a, b)].into_bound_py_any(a.py()))?;
        let pairs = edits::pairs(self.frame, &pairs)?;
        self.change(a.py(), |router| router.unlink(pairs))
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

    fn edit(
        &self,
        cells: &Bound<'_, PyAny>,
        change: impl FnOnce(&mut gridturn::Router, Positions) -> Result<(), Error> + Send,
    ) -> PyResult<()> {
        let positions = Positions::cells(self.frame, cells)?;
        self.change(cells.py(), |router| change(router, positions))
    }

    fn change(
        &self,
        py: Python<'_>,
        change: impl FnOnce(&mut gridturn::Router) -> Result<(), Error> + Send,
    ) -> PyResult<()> {
        detached(py, || self.engine.edit(&self.grid.get().cells, change))?.or_raise()
    }
}

fn with_options(
    query: Query,
    max_cost: Option<Real>,
    closest: bool,
    algorithm: &str,
) -> PyResult<Query> {
    let query = max_cost.into_iter().fold(query, |query, cost| query.max_cost(cost.0));
    Ok(query.closest(closest).algorithm(algorithm.parse().or_raise()?))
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
