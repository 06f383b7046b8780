//! A route. Its arrays and lists are made when they are asked for, so that a query pays for none.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use gridturn::{Action, Cell, Move, Pose};
use gridturn_io::{Answer, Kind, SaveOptions};
use numpy::PyArrayDyn;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};

use crate::error::OrRaise;
use crate::grid::Grid;
use crate::position::{Cells, Position, cell_array, pairs};
use crate::records::{Recipe, Stats, restore};

/// A sequence of cells from a start to a goal, with its cost.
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
    body: Body,
}

/// One that was pickled keeps the record of its parts too.
enum Body {
    Found(gridturn::Route),
    Restored(Box<Record>, gridturn::Route),
}

#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
struct Record {
    cost: f64,
    cost_of_steps: f64,
    cost_of_turns: f64,
    turns: usize,
    cells: Cells,
    bends: Cells,
    actions: Vec<Order>,
    start: Position,
    goal: Position,
    via: Cells,
    reached: bool,
    crossing: Option<(usize, usize)>,
    stats: Stats,
}

/// The part of this name, from either kind of body. `$convert` gives it the record's type.
macro_rules! part {
    ($self:ident.$name:ident) => {
        part!($self.$name, std::convert::identity)
    };
    ($self:ident.$name:ident, $convert:expr) => {
        match &$self.body {
            Body::Found(route) => $convert(route.$name()),
            Body::Restored(record, _) => Clone::clone(&record.$name),
        }
    };
}

impl Route {
    pub fn new(py: Python<'_>, grid: &Py<Grid>, route: gridturn::Route) -> Route {
        Route { grid: grid.clone_ref(py), body: Body::Found(route) }
    }

    pub fn path(&self) -> &[Cell] {
        match &self.body {
            Body::Found(route) => route.cells(),
            Body::Restored(record, _) => &record.cells.0,
        }
    }

    pub fn waypoints(&self) -> Cells {
        part!(self.via, |via: &[Cell]| Cells(via.to_vec()))
    }

    fn identity(&self) -> (&[Cell], u64, Pose, Pose) {
        (self.path(), self.cost().to_bits(), self.start().0, self.goal().0)
    }

    pub fn grid(&self) -> &Grid {
        self.grid.get()
    }

    fn answer(&self) -> PyResult<Answer<'_>> {
        Ok(self.data().into())
    }

    pub fn data(&self) -> &gridturn::Route {
        let (Body::Found(route) | Body::Restored(_, route)) = &self.body;
        route
    }
}

#[pymethods]
impl Route {
    /// The cost of the steps and the turns.
    #[getter]
    fn cost(&self) -> f64 {
        part!(self.cost)
    }

    /// The part of the cost that pays for steps.
    #[getter]
    fn cost_of_steps(&self) -> f64 {
        part!(self.cost_of_steps)
    }

    /// The part of the cost that pays for turns.
    #[getter]
    fn cost_of_turns(&self) -> f64 {
        part!(self.cost_of_turns)
    }

    /// The number of steps: one fewer than the cells.
    #[getter]
    fn steps(&self) -> usize {
        self.path().len().saturating_sub(1)
    }

    /// The number of turns, those in the end cells included.
    #[getter]
    fn turns(&self) -> usize {
        part!(self.turns)
    }

    /// The cells in order, both ends included, as an (n, 2) array of rows and columns.
    #[getter]
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<i64>>> {
        cell_array(py, self.path())
    }

    /// The inner cells in which the route turns, as an (n, 2) array.
    #[getter]
    fn bends(&self) -> Cells {
        part!(self.bends, Cells)
    }

    /// A robot's orders: ("forward", steps), ("left", degrees) and ("right", degrees).
    #[getter]
    fn actions(&self) -> Vec<Order> {
        part!(self.actions, |actions: Vec<Action>| actions.into_iter().map(Order).collect())
    }

    /// The start that was used, as it was given.
    #[getter]
    pub fn start(&self) -> Position {
        part!(self.start, Position)
    }

    /// The goal that was used; or, if none was reached, the cell where the route ends.
    #[getter]
    pub fn goal(&self) -> Position {
        part!(self.goal, Position)
    }

    /// The waypoints.
    #[getter]
    fn via(&self) -> Vec<(usize, usize)> {
        pairs(&self.waypoints().0)
    }

    /// False if the route only comes as close to a goal as it can.
    #[getter]
    fn reached(&self) -> bool {
        part!(self.reached)
    }

    /// The first cell at which the route meets itself, or None. A robot may; a pipe cannot.
    #[getter]
    fn crossing(&self) -> Option<(usize, usize)> {
        part!(self.crossing, |cell: Option<Cell>| cell.map(|cell| (cell.row, cell.col)))
    }

    /// The engine that found the route, and the work that it did.
    #[getter]
    fn stats(&self) -> Stats {
        part!(self.stats, Stats::from)
    }

    /// Writes the route as .json, .csv or .geojson, or a picture of it as .png or .svg.
    ///
    /// GeoJSON is in the map's coordinates, or with `lonlat` in longitude and latitude. With `bends`
    /// only the bends are vertices, and each is a point too.
    #[pyo3(signature = (path, *, lonlat=false, bends=false))]
    fn save(&self, py: Python<'_>, path: PathBuf, lonlat: bool, bends: bool) -> PyResult<()> {
        let options = SaveOptions::new().lonlat(lonlat).bends(bends);
        self.grid().write_with(py, &path, Kind::Route, &self.answer()?, options)
    }

    fn _repr_svg_(&self, py: Python<'_>) -> PyResult<String> {
        self.grid.get().draw(py, &self.answer()?)
    }

    fn __repr__(&self) -> String {
        let short = if self.reached() { "" } else { ", short of the goal" };
        let crossing = self.crossing().map(|(row, col)| format!(", crosses itself at {row},{col}"));
        format!(
            "<Route from {} to {}: cost {}, {}, {}{short}{}>",
            self.start().0,
            self.goal().0,
            rounded(self.cost()),
            counted(self.steps(), "step"),
            counted(self.turns(), "turn"),
            crossing.unwrap_or_default()
        )
    }

    fn __eq__(&self, other: &Route) -> bool {
        self.identity() == other.identity()
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.identity().hash(&mut hasher);
        hasher.finish()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py>> {
        let record = Record {
            cost: self.cost(),
            cost_of_steps: self.cost_of_steps(),
            cost_of_turns: self.cost_of_turns(),
            turns: self.turns(),
            cells: Cells(self.path().to_vec()),
            bends: self.bends(),
            actions: self.actions(),
            start: self.start(),
            goal: self.goal(),
            via: self.waypoints(),
            reached: self.reached(),
            crossing: self.crossing(),
            stats: self.stats(),
        };
        restore::<Route>(py, &self.grid, record)
    }

    #[classmethod]
    fn _restore(_: &Bound<'_, PyType>, grid: Py<Grid>, record: Record) -> PyResult<Route> {
        let cells = &record.cells.0;
        let moves = cells.windows(2).map(|pair| Move::between(pair[0].into(), pair[1].into()));
        let route = gridturn::Route::new(&grid.get().snapshot(), cells.iter().copied(), moves)
            .or_raise()?
            .with_costs(record.cost, record.cost_of_steps, record.cost_of_turns)
            .with_end_headings(record.start.0.heading, record.goal.0.heading)
            .with_via(record.via.0.iter().copied())
            .with_reached(record.reached);
        Ok(Route { grid, body: Body::Restored(Box::new(record), route) })
    }
}

/// A cost for a `repr`, without the last digits of a sum of square roots.
pub fn rounded(cost: f64) -> f64 {
    format!("{cost:.9e}").parse().unwrap_or(cost)
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// An action as a pair of its name and its amount.
#[derive(Clone)]
struct Order(Action);

impl<'py> IntoPyObject<'py> for Order {
    type Target = PyTuple;
    type Output = Bound<'py, PyTuple>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        match self.0 {
            Action::Forward(steps) => (pyo3::intern!(py, "forward"), steps).into_pyobject(py),
            Action::Left(degrees) => (pyo3::intern!(py, "left"), degrees).into_pyobject(py),
            Action::Right(degrees) => (pyo3::intern!(py, "right"), degrees).into_pyobject(py),
            other => Err(PyValueError::new_err(format!("unknown action {other}"))),
        }
    }
}

impl<'py> FromPyObject<'_, 'py> for Order {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Order> {
        let (name, amount): (String, f64) = value.extract()?;
        match name.as_str() {
            "forward" => Ok(Order(Action::Forward(amount as usize))),
            "left" => Ok(Order(Action::Left(amount))),
            "right" => Ok(Order(Action::Right(amount))),
            _ => Err(PyValueError::new_err(format!("unknown action {name}"))),
        }
    }
}
