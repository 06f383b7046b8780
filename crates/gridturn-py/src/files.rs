//! Zones, ends and routes from files, and lists of routes to them.

use std::ffi::CString;
use std::path::PathBuf;

use gridturn_io::{Answer, Coordinates, Kind, Map, Note, Paint, SaveOptions};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::arrays::coercion;
use crate::error::{OrRaise, keyword};
use crate::grid::Grid;
use crate::route::Route;
use crate::watch::abandonable;

/// The map with the zones of a `zones=` argument painted over it.
pub fn with_zones(mut map: Map, zones: Option<&Bound<'_, PyAny>>) -> PyResult<Map> {
    let Some(zones) = zones else { return Ok(map) };
    let py = zones.py();
    let zones: Vec<(Bound<'_, PyAny>, String)> =
        py.import("gridturn._load")?.call_method1("zone_list", (zones,))?.extract()?;
    for (number, (source, paint)) in zones.iter().enumerate() {
        let paint: Paint = paint.parse().or_raise()?;
        map = match source.cast::<PyBytes>().map(|text| text.as_bytes().to_vec()) {
            Ok(text) => {
                abandonable(py, move || map.with_zone_from(&text, &format!("zone {number}"), paint))
            }
            Err(_) => {
                let path: PathBuf = source.extract()?;
                abandonable(py, move || map.with_zone(path, paint))
            }
        }?
        .or_raise()?;
    }
    Ok(map)
}

pub fn coordinates(world: bool) -> Coordinates {
    if world { Coordinates::World } else { Coordinates::Cells }
}

/// The options of a `save` that may write contours: one cost, or several.
pub fn contours(costs: Option<&Bound<'_, PyAny>>, lonlat: bool) -> PyResult<SaveOptions> {
    let numbers = |costs: &Bound<'_, PyAny>| -> PyResult<Vec<f64>> {
        coercion(costs.py())?.call_method1("numbers", (costs, "contours"))?.extract()
    };
    Ok(SaveOptions::new().lonlat(lonlat).contours(costs.map_or(Ok(Vec::new()), numbers)?))
}

pub fn worded(notes: impl IntoIterator<Item = Note>) -> Vec<String> {
    notes.into_iter().map(|note| note.worded(keyword)).collect()
}

/// Gives each note as a `MapWarning`.
pub fn warn(py: Python<'_>, notes: &[String]) -> PyResult<()> {
    notes.iter().try_for_each(|note| {
        let category = py.import("gridturn._records")?.getattr("MapWarning")?;
        PyErr::warn(py, &category, &CString::new(note.replace('\0', ""))?, 1)
    })
}

/// The parts of a `gridturn.Routes`.
#[derive(FromPyObject)]
pub struct Listed<'py> {
    routes: Vec<Option<Bound<'py, Route>>>,
    names: Vec<String>,
    /// The map of a list that may hold no route.
    grid: Option<Bound<'py, Grid>>,
    /// Only alternatives have it.
    apart: Option<f64>,
}

impl Listed<'_> {
    fn grid(&self) -> PyResult<&Grid> {
        let routes = self.routes.iter().flatten().map(|route| route.get().grid());
        let mut grids = routes.chain(self.grid.as_ref().map(Bound::get));
        let first = grids.next();
        let first =
            first.ok_or_else(|| PyValueError::new_err("the list has no route, and so no map"))?;
        match grids.all(|grid| grid.lies_as(first)) {
            true => Ok(first),
            false => {
                Err(PyValueError::new_err("the routes are on maps of different size or place"))
            }
        }
    }

    fn answer(&self) -> Answer<'_> {
        let routes = self.routes.iter().map(|route| route.as_ref().map(|route| route.get().data()));
        let answer = Answer::routes(routes).with_names(&self.names);
        let overlaps = self.routes.iter().map(|route| route.as_ref()?.get().overlap());
        match self.apart {
            Some(apart) => answer.with_overlaps(overlaps, apart),
            None => answer,
        }
    }
}

/// Does the work of `Routes.save`.
#[pyfunction]
pub fn save_routes(
    py: Python<'_>,
    list: Listed<'_>,
    path: PathBuf,
    lonlat: bool,
    bends: bool,
    poses: bool,
) -> PyResult<()> {
    let options = SaveOptions::new().lonlat(lonlat).bends(bends).poses(poses);
    list.grid()?.write_with(py, &path, Kind::Routes, &list.answer(), options)
}

/// The picture of a `Routes`.
#[pyfunction]
pub fn draw_routes(py: Python<'_>, list: Listed<'_>) -> PyResult<String> {
    list.grid()?.draw(py, &list.answer())
}

/// A `gridturn.Routes` on this map.
pub fn route_list<'py>(
    grid: &Bound<'py, Grid>,
    routes: impl IntoPyObject<'py>,
) -> PyResult<Bound<'py, PyAny>> {
    let list = grid.py().import("gridturn._routes")?.getattr("Routes")?.call1((routes,))?;
    list.setattr("_grid", grid)?;
    Ok(list)
}
