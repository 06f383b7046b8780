//! The questions about the routes from a start to a goal.

use gridturn::{Batch, CountQuery, Margin, Query};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyInt};

use super::{Router, thread_count};
use crate::arrays::list_of;
use crate::check::Check;
use crate::corridor::{Corridor, Within};
use crate::error::OrRaise;
use crate::position::{Any, Real, whole};
use crate::route::Route;
use crate::rules::Modulus;
use crate::trip::Asked;
use crate::watch::Callback;
use crate::{batch, files};

#[pymethods]
impl Router {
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
        let (grid, scene) = (self.grid.bind(starts.py()), self.scene());
        let trip = scene.pairs(starts, goals, [from_heading, to_heading], snap)?;
        let query = with_options(Query::new(), max_cost, closest, algorithm)?;
        let options = (query, Batch::new().threads(thread_count(threads)?));
        files::route_list(grid, batch::routes(grid, &scene.router, &trip, options, progress)?)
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

struct Draws(usize);

impl<'py> FromPyObject<'_, 'py> for Draws {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Draws> {
        whole(&value, "k").map(Draws)
    }
}
