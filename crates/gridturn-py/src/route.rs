//! A route. Its arrays and lists are made when they are asked for, so that a query pays for none.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use gridturn::{Action, Move, Router, Rules, Site};
use gridturn_io::{Adviser, Kind, MapPose, SaveOptions};
use numpy::PyArrayDyn;
use pyo3::exceptions::PyValueError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyList, PyTuple, PyType};

use crate::arrays::{coercion, collected, list_of, probe, room_for, shaped};
use crate::error::{OrRaise, detached};
use crate::files::worded;
use crate::frame::Frame;
use crate::grid::Grid;
use crate::position::{Positions, position};
use crate::records::{Recipe, Stats, added, restore};

/// A sequence of moves from a start to a goal, with its cost.
///
/// >>> route = gt.Router(gt.Grid((3, 4)), preset="robot").route((0, 0, "E"), (2, 3))
/// >>> route
/// <Route from 0,0,E to 2,3: cost 6, 5 steps, 1 turn>
/// >>> route.bends.tolist()
/// [[0, 3]]
/// >>> route.actions
/// [('forward', 3), ('right', 90.0), ('forward', 2)]
#[pyclass(frozen, module = "gridturn")]
pub struct Route {
    grid: Py<Grid>,
    route: gridturn::Route,
    /// Those of a pickled route. Only a search can give the library's route its own.
    stats: Option<Stats>,
    overlap: Option<f64>,
}

impl Route {
    pub fn new(py: Python<'_>, grid: &Py<Grid>, route: gridturn::Route) -> Route {
        Route { grid: grid.clone_ref(py), route, stats: None, overlap: None }
    }

    pub fn overlapping(self, share: f64) -> Route {
        Route { overlap: Some(share), ..self }
    }

    pub fn data(&self) -> &gridturn::Route {
        &self.route
    }

    pub fn grid(&self) -> &Grid {
        self.grid.get()
    }

    /// About the memory that it holds, with what Python and the allocator add.
    pub fn bytes(&self) -> usize {
        let layers =
            if self.route.is_layered() { size_of::<u32>() * self.route.cells().len() } else { 0 };
        size_of::<Route>()
            + size_of_val(self.route.cells())
            + size_of_val(self.route.moves())
            + layers
            + 80
    }

    fn frame(&self) -> Frame {
        self.grid().frame
    }

    /// Ahead of a list with up to `each` entries for a cell, which the library grows by doubling.
    fn probe_for<T>(&self, each: usize) -> PyResult<()> {
        probe(2 * each * size_of::<T>() * self.route.cells().len())
    }

    fn identity(&self) -> impl Hash + PartialEq {
        let route = &self.route;
        (
            route.cells(),
            route.moves(),
            route.cost().to_bits(),
            route.start_position(),
            route.goal_position(),
        )
    }

    fn order<'py>(&self, py: Python<'py>, action: Action) -> PyResult<Bound<'py, PyTuple>> {
        match action {
            Action::Forward(steps) => (intern!(py, "forward"), steps).into_pyobject(py),
            Action::Backward(steps) => (intern!(py, "backward"), steps).into_pyobject(py),
            Action::Left(degrees) => (intern!(py, "left"), degrees).into_pyobject(py),
            Action::Right(degrees) => (intern!(py, "right"), degrees).into_pyobject(py),
            Action::Pitch(degrees, to) => {
                (intern!(py, "pitch"), degrees, to.to_string()).into_pyobject(py)
            }
            Action::Link(to) => {
                (intern!(py, "link"), self.frame().tuple(py, to)?).into_pyobject(py)
            }
            other => Err(PyValueError::new_err(format!("unknown action {other}"))),
        }
    }
}

#[pymethods]
impl Route {
    /// The cost of the steps and the turns.
    #[getter]
    fn cost(&self) -> f64 {
        self.route.cost()
    }

    /// The part of the cost that pays for steps and links.
    #[getter]
    fn cost_of_steps(&self) -> f64 {
        self.route.cost_of_steps()
    }

    /// The part of the cost that pays for turns, and for switches between forward and backward.
    #[getter]
    fn cost_of_turns(&self) -> f64 {
        self.route.cost_of_turns()
    }

    /// The number of steps. A link is none.
    #[getter]
    fn steps(&self) -> usize {
        self.route.steps()
    }

    /// The number of turns, those in the end cells included.
    #[getter]
    fn turns(&self) -> usize {
        self.route.turns()
    }

    /// The cells in order, both ends included, as an (n, 2) array, or (n, 3) with layers.
    #[getter]
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<i64>>> {
        self.frame().array(py, self.route.sites())
    }

    /// The inner cells in which the route turns, as such an array.
    #[getter]
    fn bends<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<i64>>> {
        let mut places = self.route.bend_places().peekable();
        let mut bends = room_for(self.route.turns())?;
        let is_bend = |(at, site)| places.next_if_eq(&at).map(|_| site);
        bends.extend(self.route.sites().enumerate().filter_map(is_bend));
        self.frame().array(py, bends.into_iter())
    }

    /// A robot's orders: ("forward", steps), ("backward", steps), ("left", degrees),
    /// ("right", degrees), ("pitch", degrees, heading) and ("link", cell).
    #[getter]
    fn actions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        probe(4 * size_of::<Action>() * self.route.moves().chunk_by(PartialEq::eq).count())?;
        list_of(py, self.route.actions().into_iter().map(|action| self.order(py, action)))
    }

    /// The line that a vehicle drives, at most a step apart and along the arcs, as a record array.
    ///
    /// `x` and `y` are in the map's coordinates, `yaw` is the way it faces in radians
    /// counter-clockwise from +x, and `reverse` is true going backward. With layers there is `layer`.
    ///
    /// >>> poses = gt.Router(gt.Grid((1, 2), cell_size=10)).route().poses
    /// >>> poses.x.tolist(), poses[-1].tolist()
    /// ([5.0, 15.0], (15.0, 5.0, 0.0, False))
    #[getter]
    fn poses<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.probe_for::<MapPose>(2)?;
        let poses = detached(py, || self.grid().map().poses(&self.route))?;
        let line = |at: &MapPose| [at.x, at.y, at.yaw, f64::from(at.reverse), at.layer as f64];
        let lines = collected(poses.iter().map(line))?.into_flattened();
        let lines = shaped(py, lines, &[poses.len(), 5])?;
        coercion(py)?.call_method1("poses", (lines, self.route.is_layered()))
    }

    /// The start that was used, as it was given or as `snap` moved it.
    #[getter]
    fn start<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        self.frame().tuple(py, self.route.start_position())
    }

    /// The goal that was used; or, if none was reached, the cell where the route ends.
    #[getter]
    fn goal<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        self.frame().tuple(py, self.route.goal_position())
    }

    /// The waypoints.
    #[getter]
    fn via<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.frame().tuples(py, self.route.via_sites())
    }

    /// False if the route only comes as close to a goal as it can.
    #[getter]
    fn reached(&self) -> bool {
        self.route.reached()
    }

    /// The first cell at which the route meets itself, or None. A robot may; a pipe cannot.
    #[getter]
    fn crossing<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        self.probe_for::<Site>(2)?;
        self.route.crossing_site().map(|site| self.frame().tuple(py, site)).transpose()
    }

    /// What the command would warn of: that the route crosses itself, or that it runs along the edge
    /// of a map with coordinates, whose extent may have shaped it.
    #[getter]
    fn notes(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.probe_for::<Site>(2)?;
        let map = self.grid().map();
        let router =
            detached(py, || Router::new(map.grid().clone(), Rules::default()))?.or_raise()?;
        Ok(worded(Adviser::new(&map, &router).on_route(&self.route)))
    }

    /// The length of the steps on the ground, as seen from above. A link has none.
    #[getter]
    fn ground_length(&self) -> f64 {
        self.route.ground_length()
    }

    /// The ground length in each class that the route meets, by the keys of the map's legend; None
    /// on a map without one.
    ///
    /// >>> cover = gt.load("examples/maps/cover.tif", legend="3=1,other=2")
    /// >>> gt.Router(cover).route((150, 20), (150, 22)).length_by_class
    /// {'3': 60.0}
    #[getter]
    fn length_by_class<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        let map = self.grid().map();
        map.length_by_class(&self.route).map(|lengths| lengths.into_py_dict(py)).transpose()
    }

    /// For one of `Router.alternatives`, the share of its cells that lie near an earlier one, from
    /// 0 to 1; otherwise None.
    #[getter]
    pub fn overlap(&self) -> Option<f64> {
        self.overlap
    }

    /// The sum of all rises, or None on a map without elevation.
    #[getter]
    fn climb(&self) -> Option<f64> {
        self.route.climb()
    }

    /// The sum of all falls, or None on a map without elevation.
    #[getter]
    fn descent(&self) -> Option<f64> {
        self.route.descent()
    }

    /// The grade of the steepest step in percent, up or down, or None on a map without elevation.
    #[getter]
    fn steepest(&self) -> Option<f64> {
        self.route.steepest()
    }

    /// The engine that found the route, and the work that it did.
    #[getter]
    fn stats(&self) -> Stats {
        self.stats.clone().unwrap_or_else(|| self.route.stats().into())
    }

    /// Writes the route as .json, .csv or .geojson, or a picture of it as .png or .svg.
    ///
    /// GeoJSON is in the map's coordinates, or with `lonlat` in longitude and latitude. With `bends`
    /// only the bends are vertices, and each is a point too. With `poses` the file holds those.
    #[pyo3(signature = (path, *, lonlat=false, bends=false, poses=false))]
    fn save(
        &self,
        py: Python<'_>,
        path: PathBuf,
        lonlat: bool,
        bends: bool,
        poses: bool,
    ) -> PyResult<()> {
        let options = SaveOptions::new().lonlat(lonlat).bends(bends).poses(poses);
        self.grid().write_with(py, &path, Kind::Route, &self.data().into(), options)
    }

    fn _repr_svg_(&self, py: Python<'_>) -> PyResult<String> {
        self.grid().draw(py, &self.data().into())
    }

    fn __repr__(&self) -> PyResult<String> {
        let (route, frame) = (&self.route, self.frame());
        let short = if route.reached() { "" } else { ", short of the goal" };
        self.probe_for::<Site>(2)?;
        let crossing =
            route.crossing_site().map(|at| format!(", crosses itself at {}", frame.name(at)));
        Ok(format!(
            "<Route from {} to {}: cost {}, {}, {}{short}{}>",
            frame.name(route.start_position()),
            frame.name(route.goal_position()),
            rounded(route.cost()),
            counted(route.steps(), "step"),
            counted(route.turns(), "turn"),
            crossing.unwrap_or_default()
        ))
    }

    fn __eq__(&self, other: &Route) -> bool {
        self.identity() == other.identity() && self.route.sites().eq(other.route.sites())
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.identity().hash(&mut hasher);
        hasher.finish()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py>> {
        let record = PyDict::new(py);
        record.set_item("cost", self.cost())?;
        record.set_item("cost_of_steps", self.cost_of_steps())?;
        record.set_item("cost_of_turns", self.cost_of_turns())?;
        record.set_item("cells", self.cells(py)?)?;
        record.set_item("gears", gears(self.route.moves())?)?;
        record.set_item("start", self.start(py)?)?;
        record.set_item("goal", self.goal(py)?)?;
        record.set_item("via", self.frame().array(py, self.route.via_sites())?)?;
        record.set_item("reached", self.reached())?;
        record.set_item("turn_radius", self.route.turn_radius())?;
        record.set_item("overlap", self.overlap)?;
        record.set_item("stats", self.stats())?;
        restore::<Route>(py, &self.grid, record)
    }

    #[classmethod]
    fn _restore(
        _: &Bound<'_, PyType>,
        grid: Py<Grid>,
        record: &Bound<'_, PyAny>,
    ) -> PyResult<Route> {
        let frame = grid.get().frame;
        let cost = |key| record.get_item(key)?.extract::<f64>();
        let cells = |key| Positions::cells(frame, &record.get_item(key)?);
        let heading = |key| position(frame, &record.get_item(key)?).map(|end| end.heading);
        let path = cells("cells")?;
        let moves = moves_between(path.sites(), &added::<Vec<u8>>(record, "gears")?)?;
        probe(4 * size_of::<Site>() * path.len())?;
        let route = gridturn::Route::new(&grid.get().snapshot(), path.sites(), moves)
            .or_raise()?
            .with_costs(cost("cost")?, cost("cost_of_steps")?, cost("cost_of_turns")?)
            .with_end_headings(heading("start")?, heading("goal")?)
            .with_via(cells("via")?.sites())
            .with_reached(record.get_item("reached")?.extract()?)
            .with_turn_radius(added(record, "turn_radius")?);
        let stats = Some(record.get_item("stats")?.extract()?);
        Ok(Route { grid, route, stats, overlap: added(record, "overlap")? })
    }
}

/// A letter for each move, which with the cells tells it: forward, backward or link.
pub fn gears(moves: &[Move]) -> PyResult<Vec<u8>> {
    collected(moves.iter().map(|by| match by {
        Move::Backward(_) => b'b',
        Move::Link => b'l',
        _ => b'f',
    }))
}

/// The moves again. Those with no letter go forward.
pub fn moves_between(
    sites: impl ExactSizeIterator<Item = Site> + Clone,
    gears: &[u8],
) -> PyResult<Vec<Move>> {
    let plain = sites.clone().zip(sites.skip(1)).map(|(from, to)| Move::between(from, to));
    collected(plain.enumerate().map(|(at, plain)| match (gears.get(at), plain) {
        (Some(b'b'), Move::Forward(heading)) => Move::Backward(heading.opposite()),
        (Some(b'l'), _) => Move::Link,
        _ => plain,
    }))
}

/// A cost for a `repr`, without the last digits of a sum of square roots.
pub fn rounded(cost: f64) -> f64 {
    format!("{cost:.9e}").parse().unwrap_or(cost)
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
