//! The verdict on a route.

use std::path::PathBuf;

use gridturn::Site;
use gridturn_io::{Answer, Coordinates, Kind};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyType};

use crate::arrays::{collected, list_of, probe};
use crate::error::{OrRaise, detached, keyword};
use crate::files;
use crate::grid::Grid;
use crate::position::Positions;
use crate::records::{Recipe, Violation, added, restore};
use crate::route::{Route, counted, gears, moves_between, rounded};
use crate::trip::{Asked, Scene, Trip};
use crate::watch::Callback;

/// The verdict on a route. It is true if the route breaks no rule.
///
/// >>> check = gt.Router(gt.Grid((1, 2)), preset="racetrack").check([(0, 0), (0, 1), (0, 0)])
/// >>> bool(check), [(fault.rule, fault.cell) for fault in check.violations]
/// (False, [('max-turn', (0, 1))])
#[pyclass(frozen, module = "gridturn")]
pub struct Check {
    grid: Py<Grid>,
    cost: Option<f64>,
    steps: usize,
    turns: usize,
    gears: Vec<u8>,
    faults: Faults,
    cells: Positions,
    trip: Trip,
}

/// The library's are not copied, since they may fill the budget by themselves.
enum Faults {
    Found(gridturn::Check),
    Restored(Vec<Violation>),
}

impl Check {
    /// Does the work of `Router.check`.
    pub fn new(
        grid: Py<Grid>,
        scene: &Scene,
        route: &Bound<'_, PyAny>,
        asked: Asked<'_, '_>,
        progress: Option<Callback>,
    ) -> PyResult<Check> {
        let (py, frame, router) = (route.py(), scene.frame, &scene.router);
        let (cells, trip) = if let Ok(route) = route.cast::<Route>().map(|it| it.get().data()) {
            if route.is_layered() != frame.is_layered() {
                return Err(PyValueError::new_err(
                    "the route is from another map: one of the two has layers, and the other has none",
                ));
            }
            let (start, goal) = (route.start_position(), route.goal_position());
            (
                Positions::packed(frame, route.sites())?,
                asked.or(py, scene, [start], [goal], route.via_sites())?,
            )
        } else if route.is_instance_of::<PyString>() || route.hasattr("__fspath__")? {
            let (path, map): (PathBuf, _) = (route.extract()?, grid.get().map());
            let read = || {
                gridturn_io::load_route(path, &map, Coordinates::Cells)?
                    .along(router.rules().headings())
            };
            let file = detached(py, read)?.or_raise()?;
            files::warn(py, &file.notes_worded(keyword))?;
            let cells = Positions::of(py, frame, file.sites())?;
            let start = file.start_position().or(cells.iter().next());
            // A route that only came as close as it could never claimed to end at its goal.
            let goal = file.goal_position().filter(|_| file.reached()).or(cells.iter().last());
            (cells, asked.or(py, scene, start, goal, file.via_sites())?)
        } else {
            let cells = Positions::cells(frame, route)?;
            let (start, goal) = (cells.iter().next(), cells.iter().last());
            (cells, asked.or(py, scene, start, goal, [])?)
        };
        let query = trip.query()?;
        let check = trip.ask(py, scene, progress, |watch| {
            router.check_sites(cells.sites(), &query.watch(watch))
        })?;
        let (cost, steps, turns) = (check.cost(), check.steps(), check.turns());
        let gears = gears(check.moves())?;
        Ok(Check { grid, cost, steps, turns, gears, faults: Faults::Found(check), cells, trip })
    }

    fn faults(&self) -> impl ExactSizeIterator<Item = Violation> {
        let len = match &self.faults {
            Faults::Found(check) => check.violations().len(),
            Faults::Restored(faults) => faults.len(),
        };
        (0..len).map(|at| match &self.faults {
            Faults::Found(check) => {
                let fault = &check.violations()[at];
                let (rule, cell) =
                    (fault.rule().into(), self.trip.frame.indices(fault.site()).collect());
                Violation { rule, cell, index: fault.index(), message: fault.to_string() }
            }
            Faults::Restored(faults) => faults[at].clone(),
        })
    }

    fn answer(&self) -> PyResult<Answer<'_>> {
        const BYTES_OF_A_FAULT: usize = 300;
        let sites = collected(self.cells.sites())?;
        let moves = moves_between(sites.iter().copied(), &self.gears)?;
        // The answer makes a copy of it all.
        probe(size_of_val(&sites[..]) + BYTES_OF_A_FAULT * self.faults().len())?;
        let parts =
            |fault: Violation| (fault.rule, site_of(&fault.cell), fault.index, fault.message);
        let totals = (self.cost, self.steps, self.turns);
        self.trip.mark(Answer::check(&sites, &moves, totals, self.faults().map(parts)))
    }
}

fn site_of(indices: &[usize]) -> Site {
    let index = |back| indices.iter().nth_back(back).copied().unwrap_or(0);
    Site::new(index(2), index(1), index(0))
}

#[pymethods]
impl Check {
    /// Whether the route breaks no rule.
    #[getter]
    fn is_valid(&self) -> bool {
        self.faults().len() == 0
    }

    /// What the route costs, valid or not; None if some step or turn in it has no price.
    #[getter]
    fn cost(&self) -> Option<f64> {
        self.cost
    }

    /// The number of steps.
    #[getter]
    fn steps(&self) -> usize {
        self.steps
    }

    /// The number of turns, those in the end cells included.
    #[getter]
    fn turns(&self) -> usize {
        self.turns
    }

    /// Each broken rule, in order along the route.
    #[getter]
    fn violations<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        list_of(py, self.faults().map(Ok))
    }

    /// Writes the verdict as .json, or a picture of it as .png or .svg.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        self.grid.get().write(py, &path, Kind::Check, &self.answer()?)
    }

    fn _repr_svg_(&self, py: Python<'_>) -> PyResult<String> {
        self.grid.get().draw(py, &self.answer()?)
    }

    fn __bool__(&self) -> bool {
        self.is_valid()
    }

    fn __repr__(&self) -> String {
        let cost = self.cost().map(|cost| format!(", cost {}", rounded(cost))).unwrap_or_default();
        match self.faults().next() {
            None => format!("<Check: valid{cost}>"),
            Some(Violation { rule, cell, .. }) => {
                let count = counted(self.faults().len(), "violation");
                format!(
                    "<Check: {count}, first {rule} at {}{cost}>",
                    self.trip.frame.name(site_of(&cell))
                )
            }
        }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py>> {
        let record = PyDict::new(py);
        record.set_item("cost", self.cost)?;
        record.set_item("steps", self.steps)?;
        record.set_item("turns", self.turns)?;
        record.set_item("gears", &self.gears[..])?;
        record.set_item("violations", self.violations(py)?)?;
        record.set_item("cells", self.trip.frame.array(py, self.cells.sites())?)?;
        record.set_item("trip", self.trip.record(py)?)?;
        restore::<Check>(py, &self.grid, record)
    }

    #[classmethod]
    fn _restore(
        _: &Bound<'_, PyType>,
        grid: Py<Grid>,
        record: &Bound<'_, PyAny>,
    ) -> PyResult<Check> {
        let frame = grid.get().frame;
        Ok(Check {
            grid,
            cost: record.get_item("cost")?.extract()?,
            steps: record.get_item("steps")?.extract()?,
            turns: record.get_item("turns")?.extract()?,
            gears: added(record, "gears")?,
            faults: Faults::Restored(record.get_item("violations")?.extract()?),
            cells: Positions::cells(frame, &record.get_item("cells")?)?,
            trip: Trip::restored(frame, &record.get_item("trip")?)?,
        })
    }
}
