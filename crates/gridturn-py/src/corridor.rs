//! The cells on the routes that are nearly the cheapest.

use std::path::PathBuf;

use gridturn::Margin;
use gridturn_io::{Answer, Kind};
use numpy::{PyArray1, PyArrayDyn};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyType};

use crate::arrays::{collected, probe};
use crate::error::OrRaise;
use crate::files;
use crate::grid::Grid;
use crate::position::{Positions, real};
use crate::records::{Recipe, Stats, restore};
use crate::route::{counted, rounded};
use crate::trip::Trip;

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
    cost: f64,
    cells: Positions,
    costs: Vec<f64>,
    stats: Stats,
    trip: Trip,
}

impl Corridor {
    pub fn new(grid: Py<Grid>, found: &gridturn::Corridor, trip: Trip) -> PyResult<Corridor> {
        let cells = Positions::packed(trip.frame, found.sites())?;
        let costs = collected(found.costs().iter().copied())?;
        Ok(Corridor { grid, cost: found.cost(), cells, costs, stats: found.stats().into(), trip })
    }

    fn answer(&self) -> PyResult<Answer<'_>> {
        let sites = collected(self.cells.sites())?;
        // The answer makes a copy of them.
        probe(size_of_val(&sites[..]))?;
        self.trip.mark(Answer::corridor(self.cost, &sites, &self.costs).or_raise()?)
    }
}

#[pymethods]
impl Corridor {
    /// The cost of the cheapest route.
    #[getter]
    fn cost(&self) -> f64 {
        self.cost
    }

    /// The cells in reading order, as an (n, 2) array, or (n, 3) with layers.
    #[getter]
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<i64>>> {
        self.trip.frame.array(py, self.cells.sites())
    }

    /// For each of the cells, the cost of the cheapest route through it.
    #[getter]
    fn costs<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<f64>>> {
        Ok(PyArray1::from_vec(py, collected(self.costs.iter().copied())?))
    }

    /// A mask of the map's shape that is true on the cells.
    #[getter]
    fn mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<bool>>> {
        self.trip.frame.mask(py, self.cells.sites())
    }

    /// The engine that found the corridor, and the work that it did.
    #[getter]
    fn stats(&self) -> Stats {
        self.stats.clone()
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
        let cells = counted(self.cells.len(), "cell");
        format!("<Corridor: best cost {}, {cells}>", rounded(self.cost()))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py>> {
        let record = PyDict::new(py);
        record.set_item("cost", self.cost)?;
        record.set_item("cells", self.cells(py)?)?;
        record.set_item("costs", self.costs(py)?)?;
        record.set_item("stats", self.stats())?;
        record.set_item("trip", self.trip.record(py)?)?;
        restore::<Corridor>(py, &self.grid, record)
    }

    #[classmethod]
    fn _restore(
        _: &Bound<'_, PyType>,
        grid: Py<Grid>,
        record: &Bound<'_, PyAny>,
    ) -> PyResult<Corridor> {
        let frame = grid.get().frame;
        Ok(Corridor {
            grid,
            cost: record.get_item("cost")?.extract()?,
            cells: Positions::cells(frame, &record.get_item("cells")?)?,
            costs: record.get_item("costs")?.extract()?,
            stats: record.get_item("stats")?.extract()?,
            trip: Trip::restored(frame, &record.get_item("trip")?)?,
        })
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
