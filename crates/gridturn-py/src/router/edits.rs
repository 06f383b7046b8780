//! Changes to a router's own map.

use gridturn::Error;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use super::Router;
use crate::edits::{self, Weights};
use crate::error::{OrRaise, detached};
use crate::position::{Any, Positions, heading};

#[pymethods]
impl Router {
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
}

impl Router {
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
