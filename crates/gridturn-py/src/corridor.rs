//! The cells on the routes that are nearly the cheapest.

use std::path::PathBuf;

use gridturn::Margin;
use gridturn_io::{Answer, Kind};
use numpy::{PyArray1, PyArrayDyn};
use pyo3::prelude::*;
use pyo3::types::{PyString, PyType};

use crate::arrays::{copied, mask_of};
use crate::error::OrRaise;
use crate::files;
use crate::grid::Grid;
use crate::position::{Cells, Trip, cell_array, real};
use crate::records::{Recipe, Stats, restore};
use crate::route::{counted, rounded};

/// The cells on any route that costs at most the best plus a margin.
///
/// >>> corridor = gt.Router(gt.Grid((3, 3)), preset="racetrack").corridor()
/// >>> corridor
/// <Corridor: best cost 900, 8 cells>
/// >>> corridor.mask.astype(int).tolist()
/// [[1, 1, 1], [1, 0, 1], [1, 1, 1]]
#[pyclass(frozen, module = "gridturn")]
pub struct Corridor {
    grid: Py<Grid>,
    record: Record,
}

#[derive(Clone, FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
struct Record {
    cost: f64,
    cells: Cells,
    costs: Vec<f64>,
    stats: Stats,
    trip: Trip,
}

impl Corridor {
    pub fn new(grid: Py<Grid>, found: &gridturn::Corridor, trip: Trip) -> PyResult<Corridor> {
        let (cells, costs) = (Cells(copied(found.cells())?), copied(found.costs())?);
        let record = Record { cost: found.cost(), cells, costs, stats: found.stats().into(), trip };
        Ok(Corridor { grid, record })
    }

    fn answer(&self) -> PyResult<Answer<'_>> {
        let Record { cost, cells, costs, trip, .. } = &self.record;
        Ok(trip.mark(Answer::corridor(*cost, &cells.0, costs).or_raise()?))
    }
}

#[pymethods]
impl Corridor {
    /// The cost of the cheapest route.
    #[getter]
    fn cost(&self) -> f64 {
        self.record.cost
    }

    /// The cells row by row, as an (n, 2) array.
    #[getter]
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<i64>>> {
        cell_array(py, &self.record.cells.0)
    }

    /// For each of the cells, the cost of the cheapest route through it.
    #[getter]
    fn costs<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<f64>>> {
        Ok(PyArray1::from_vec(py, copied(&self.record.costs)?))
    }

    /// A mask of the map's shape that is true on the cells.
    #[getter]
    fn mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<bool>>> {
        mask_of(py, &self.grid.get().snapshot(), self.record.cells.0.iter().copied())
    }

    /// The engine that found the corridor, and the work that it did.
    #[getter]
    fn stats(&self) -> Stats {
        self.record.stats.clone()
    }

    /// Writes the corridor as .json, .csv, .npy, .asc or .tif, or a picture as .png or .svg.
    ///
    /// A .geojson file holds the area within each of the costs `contours`, in the map's coordinates
    /// or with `lonlat` in longitude and latitude.
    #[pyo3(signature = (path, *, contours=None, lonlat=false))]
    fn save(
        &self,
        py: Python<'_>,
        path: PathBuf,
        contours: Option<&Bound<'_, PyAny>>,
        lonlat: bool,
    ) -> PyResult<()> {
        let options = files::contours(contours, lonlat)?;
        self.grid.get().write_with(py, &path, Kind::Corridor, &self.answer()?, options)
    }

    fn _repr_svg_(&self, py: Python<'_>) -> PyResult<String> {
        self.grid.get().draw(py, &self.answer()?)
    }

    fn __repr__(&self) -> String {
        let cells = counted(self.record.cells.0.len(), "cell");
        format!("<Corridor: best cost {}, {cells}>", rounded(self.cost()))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py>> {
        restore::<Corridor>(py, &self.grid, self.record.clone())
    }

    #[classmethod]
    fn _restore(_: &Bound<'_, PyType>, grid: Py<Grid>, record: Record) -> Corridor {
        Corridor { grid, record }
    }
}

/// A `within=` argument.
pub struct Within(pub Margin);

impl<'py> FromPyObject<'_, 'py> for Within {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Within> {
        Ok(Within(match value.cast::<PyString>() {
            Ok(text) => text.to_str()?.parse().or_raise()?,
            Err(_) => Margin::Cost(real(&value, "within= is a cost, or a share such as '2%'")?),
        }))
    }
}
