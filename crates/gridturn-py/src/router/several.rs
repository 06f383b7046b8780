//! The questions that are about several routes at once.

use std::sync::Arc;

use gridturn::{AlternativesQuery, LayoutQuery, Margin, MatrixQuery};
use gridturn_io::Adviser;
use numpy::PyArrayDyn;
use pyo3::prelude::*;

use super::{Router, thread_count};
use crate::arrays::{list_of, shaped};
use crate::corridor::Within;
use crate::error::wrong_value;
use crate::files::{warn, worded};
use crate::layout::{self, Nets};
use crate::position::{Any, Positions, Real, whole};
use crate::records::Stats;
use crate::route::Route;
use crate::trip::Asked;
use crate::watch::{Callback, Watcher, abandonable, watched};

#[pymethods]
impl Router {
    /// The cost of the cheapest route from each start to each goal, with inf where there is none.
    ///
    /// The array has a row for each start. A closed end comes with a MapWarning. By default every core works.
    ///
    /// >>> router = gt.Router(gt.Grid(blocked=[[0, 0, 0, 1, 0]]))
    /// >>> router.matrix([(0, 0), (0, 1)], [(0, 2), (0, 4)]).tolist()
    /// [[2.0, inf], [1.0, inf]]
    #[pyo3(signature = (
        starts, goals, *, from_heading=None, to_heading=None, snap=None, threads=None, progress=None,
    ))]
    fn matrix<'py>(
        &self,
        starts: &Bound<'py, PyAny>,
        goals: &Bound<'py, PyAny>,
        from_heading: Any<'_, 'py>,
        to_heading: Any<'_, 'py>,
        snap: Option<Real>,
        threads: Any<'_, 'py>,
        progress: Option<Callback>,
    ) -> PyResult<Bound<'py, PyArrayDyn<f64>>> {
        let (py, scene, threads) = (starts.py(), self.scene(), thread_count(threads)?);
        let trip = scene.pairs(starts, goals, [from_heading, to_heading], snap)?;
        let shape = [&trip.starts, &trip.goals].map(Positions::len);
        if shape.contains(&0) {
            return shaped(py, Vec::new(), &shape);
        }
        trip.afford()?;
        let query = MatrixQuery::new(trip.starts.iter(), trip.goals.iter()).snap(trip.snap);
        let ask = |watch| scene.router.matrix(&query.threads(threads).watch(watch));
        let matrix = watched(py, progress, ask)?;
        warn(py, &worded(Adviser::new(&scene.grid.map(), &scene.router).on_matrix(&matrix)))?;
        shaped(py, matrix.into_values(), &shape)
    }

    /// The best route, and others that are really different: at most `count` in all, 3 by default.
    ///
    /// None is dearer than the best by more than `within`: a cost, or a share such as the default
    /// "25%". Of each one's cells, at most the share `max_overlap` (0.5, or "50%") lie within the
    /// distance `apart` of an earlier route, by default a twentieth of that between the ends.
    /// Fewer than `count` come with a MapWarning, and where there is no route it raises NoRoute.
    /// This is a search for good answers and no proof of the best, but it repeats exactly.
    ///
    /// >>> ring = gt.Grid(blocked=[[0, 0, 0], [0, 1, 0], [0, 0, 0]])
    /// >>> [(route.cost, route.overlap) for route in gt.Router(ring).alternatives(count=2)]
    /// [(4.0, 0.0), (4.0, 0.4)]
    #[pyo3(signature = (
        start=None, to=None, *, via=None, from_heading=None, to_heading=None, snap=None, count=None,
        within=None, apart=None, max_overlap=None, progress=None,
    ))]
    fn alternatives<'py>(
        &self,
        py: Python<'py>,
        start: Any<'_, 'py>,
        to: Any<'_, 'py>,
        via: Any<'_, 'py>,
        from_heading: Any<'_, 'py>,
        to_heading: Any<'_, 'py>,
        snap: Option<Real>,
        count: Any<'_, 'py>,
        within: Option<Within>,
        apart: Option<Real>,
        max_overlap: Option<Share>,
        progress: Option<Callback>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (scene, count) = (self.scene(), count.map_or(Ok(3), |count| whole(count, "count"))?);
        let trip = Asked { start, to, via, from_heading, to_heading, snap }.on(py, &scene)?;
        let query = trip.query()?;
        let found = trip.ask(py, &scene, progress, |watch| {
            let query = AlternativesQuery::new(query.watch(watch)).count(count);
            let query = within.into_iter().fold(query, |query, margin| query.within(margin.0));
            let query = apart.into_iter().fold(query, |query, distance| query.apart(distance.0));
            let query =
                max_overlap.into_iter().fold(query, |query, most| query.max_overlap(most.0));
            scene.router.alternatives(&query)
        })?;
        let note = Adviser::new(&scene.grid.map(), &scene.router).on_alternatives(&found, count);
        warn(py, &worded(note))?;
        let (overlaps, apart) = (found.overlaps().to_vec(), found.apart());
        let stats = Stats::from(found.stats());
        let routes = found.into_routes().into_iter().map(|route| Route::new(py, &self.grid, route));
        let routes = routes.zip(overlaps).map(|(route, share)| Ok(route.overlapping(share)));
        let class = py.import("gridturn._routes")?.getattr("Alternatives")?;
        class.call1((list_of(py, routes)?, apart, stats))
    }

    /// Lays many wires, pipes or connectors so that they keep out of each other's way.
    ///
    /// `nets` maps each name to its ends, of which the first is the start; more than two make a
    /// tree. A list of {"name": …, "ends": …} will do too, or the path of a file, whose positions
    /// are x, y where `world` is true. Two nets share no cell. At least `gap` cells lie between
    /// them; or at a `crossing_cost` they may cross, where both go straight at right angles.
    /// A net that cannot be laid is named in `failed`, and a MapWarning says why. This is a search
    /// for a good layout and no proof of the best. The same `seed`, 0 by default, gives the same.
    ///
    /// >>> nets = {"across": [(2, 0), (2, 4)], "down": [(0, 2), (4, 2)]}
    /// >>> layout = gt.Router(gt.Grid((5, 5))).layout(nets, crossing_cost=3)
    /// >>> layout, layout.crossings, layout["down"].cost
    /// (<Layout: 2 of 2 nets, cost 11>, [(2, 2)], 4.0)
    #[pyo3(signature = (
        nets, *, gap=None, crossing_cost=None, seed=None, from_heading=None, to_heading=None,
        snap=None, world=false, progress=None,
    ))]
    fn layout<'py>(
        &self,
        nets: &Bound<'py, PyAny>,
        gap: Any<'_, 'py>,
        crossing_cost: Option<Real>,
        seed: Any<'_, 'py>,
        from_heading: Any<'_, 'py>,
        to_heading: Any<'_, 'py>,
        snap: Option<Real>,
        world: bool,
        progress: Option<Callback>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, scene, snap) = (nets.py(), self.scene(), snap.map_or(0.0, |snap| snap.0));
        let gap = gap.map_or(Ok(0), |gap| whole(gap, "gap"))?;
        let seed = seed.map_or(Ok(0), |seed| whole(seed, "seed"))?;
        let headings = [scene.heading(from_heading)?, scene.heading(to_heading)?];
        let (given, map) = (Nets::read(&scene, nets, world)?, scene.grid.map());
        let (adviser, watcher) = (Adviser::new(&map, &scene.router), Watcher::new(progress));
        let (its_map, router, nets) =
            (map.clone(), Arc::clone(&scene.router), given.all().to_vec());
        let place = move || Adviser::new(&its_map, &router).place_nets(&nets, headings, snap);
        let (nets, moves) = abandonable(py, place)?;
        warn(py, &worded(moves))?;
        let query = LayoutQuery::new(nets).gap(gap).seed(seed).snap(snap).watch(watcher.watch());
        let query = crossing_cost.into_iter().fold(query, |query, it| query.crossing_cost(it.0));
        let found = watcher.run(py, || scene.router.layout(&query))?;
        let found = found.map_err(|error| given.refusal(error))?;
        warn(py, &worded(adviser.on_layout(&found)))?;
        layout::record(self.grid.bind(py), &found)
    }
}

/// A `max_overlap=` argument.
struct Share(f64);

impl<'py> FromPyObject<'_, 'py> for Share {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Share> {
        match value.extract() {
            Ok(Within(Margin::Percent(percent))) => Ok(Share(percent / 100.0)),
            Ok(Within(Margin::Cost(share))) => Ok(Share(share)),
            _ => Err(wrong_value(&value, "max_overlap= is a share, such as 0.3 or '30%'")),
        }
    }
}
