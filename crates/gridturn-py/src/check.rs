//! The verdict on a route.

use std::path::PathBuf;

use gridturn_io::{Answer, Kind};
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::grid::Grid;
use crate::position::{Cells, Trip};
use crate::records::{Recipe, Violation, restore};
use crate::route::{counted, rounded};

/// The verdict on a route. It is true if the route breaks no rule.
///
/// >>> check = gt.Router(gt.Grid((1, 2)), preset="racetrack").check([(0, 0), (0, 1), (0, 0)])
/// >>> bool(check), [(fault.rule, fault.cell) for fault in check.violations]
/// (False, [('max-turn', (0, 1))])
#[pyclass(frozen, module = "gridturn")]
pub struct Check {
    grid: Py<Grid>,
    record: Record,
}

#[derive(Clone, FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
struct Record {
    cost: Option<f64>,
    steps: usize,
    turns: usize,
    violations: Vec<Violation>,
    cells: Cells,
    trip: Trip,
}

impl Check {
    pub fn new(grid: Py<Grid>, check: &gridturn::Check, cells: Cells, trip: Trip) -> Check {
        let violations = check.violations().iter().map(Violation::from).collect();
        let (cost, steps, turns) = (check.cost(), check.steps(), check.turns());
        Check { grid, record: Record { cost, steps, turns, violations, cells, trip } }
    }

    fn answer(&self) -> Answer<'_> {
        let Record { cost, steps, turns, cells, trip, .. } = &self.record;
        let parts = |fault: Violation| (fault.rule, fault.cell.into(), fault.index, fault.message);
        trip.mark(Answer::check(
            &cells.0,
            &[],
            (*cost, *steps, *turns),
            self.violations().into_iter().map(parts),
        ))
    }
}

#[pymethods]
impl Check {
    /// Whether the route breaks no rule.
    #[getter]
    fn is_valid(&self) -> bool {
        self.record.violations.is_empty()
    }

    /// What the route costs, valid or not; None if some step or turn in it has no price.
    #[getter]
    fn cost(&self) -> Option<f64> {
        self.record.cost
    }

    /// The number of steps.
    #[getter]
    fn steps(&self) -> usize {
        self.record.steps
    }

    /// The number of turns, those in the end cells included.
    #[getter]
    fn turns(&self) -> usize {
        self.record.turns
    }

    /// Each broken rule, in order along the route.
    #[getter]
    fn violations(&self) -> Vec<Violation> {
        self.record.violations.clone()
    }

    /// Writes the verdict as .json, or a picture of it as .png or .svg.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        self.grid.get().write(py, &path, Kind::Check, &self.answer())
    }

    fn _repr_svg_(&self, py: Python<'_>) -> PyResult<String> {
        self.grid.get().draw(py, &self.answer())
    }

    fn __bool__(&self) -> bool {
        self.is_valid()
    }

    fn __repr__(&self) -> String {
        let cost = self.cost().map(|cost| format!(", cost {}", rounded(cost))).unwrap_or_default();
        match self.record.violations.as_slice() {
            [] => format!("<Check: valid{cost}>"),
            all @ [Violation { rule, cell: (row, col), .. }, ..] => {
                let count = counted(all.len(), "violation");
                format!("<Check: {count}, first {rule} at {row},{col}{cost}>")
            }
        }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py>> {
        restore::<Check>(py, &self.grid, self.record.clone())
    }

    #[classmethod]
    fn _restore(_: &Bound<'_, PyType>, grid: Py<Grid>, record: Record) -> Check {
        Check { grid, record }
    }
}
