//! Nets from Python, and a layout to and from the records of `gridturn._layout`.

use std::path::PathBuf;

use gridturn::{Error, Layout, Net, Position, Site};
use gridturn_io::{Answer, FailedData, Kind, LaidData, LayoutData, NetFile, SaveOptions};
use pyo3::prelude::*;

use crate::arrays::{collected, list_of};
use crate::error::{Failure, OrRaise, keyword};
use crate::files::{coordinates, warn};
use crate::grid::Grid;
use crate::position::{Positions, gathered};
use crate::records::Stats;
use crate::route::Route;
use crate::trip::Scene;
use crate::watch::abandonable;

const RECORDS: &str = "gridturn._layout";

/// A `nets` argument.
pub enum Nets {
    File(NetFile),
    Listed(Vec<Net>),
}

impl Nets {
    pub fn read(scene: &Scene, nets: &Bound<'_, PyAny>, world: bool) -> PyResult<Nets> {
        let (py, frame) = (nets.py(), scene.frame);
        if let Ok(path) = nets.extract::<PathBuf>() {
            let map = scene.grid.map().with_rules(scene.router.rules());
            let load = move || gridturn_io::load_nets(path, &map, coordinates(world));
            let file = abandonable(py, load)?.or_raise()?;
            return warn(py, &file.notes_worded(keyword)).map(|()| Nets::File(file));
        }
        let mut held = 0;
        let net = |pair: PyResult<Bound<'_, PyAny>>| {
            let (name, ends): (String, Bound<'_, PyAny>) = pair?.extract()?;
            let ends = Positions::read(frame, &ends).map_err(|error| {
                PyErr::from_type(error.get_type(py), format!("net {name:?}: {}", error.value(py)))
            })?;
            // Each is held here, in the query and in the answer.
            held += 3 * (name.len() + ends.len() * size_of::<Position>());
            frame.admit(held)?;
            frame.afford::<Position>(3 * ends.len())?;
            Ok(Net::new(name, ends.iter()))
        };
        let pairs = py.import(RECORDS)?.call_method1("named_ends", (nets, world))?;
        gathered(py, frame, pairs.try_iter()?.map(net)).map(Nets::Listed)
    }

    pub fn all(&self) -> &[Net] {
        match self {
            Nets::File(file) => file.nets(),
            Nets::Listed(nets) => nets,
        }
    }

    /// An error in laying them, with its line where they came from a file.
    pub fn refusal(&self, error: Error) -> PyErr {
        match self {
            Nets::File(file) => file.locate(&error).map(Failure::raised),
            Nets::Listed(_) => None,
        }
        .unwrap_or_else(|| error.raised())
    }
}

/// A `gridturn.Layout` on this map.
pub fn record<'py>(grid: &Bound<'py, Grid>, found: &Layout) -> PyResult<Bound<'py, PyAny>> {
    let (py, frame, data) = (grid.py(), grid.get().frame, LayoutData::from(found));
    let records = py.import(RECORDS)?;
    let laid = |net: &LaidData| {
        let route = |&branch| Ok(Route::new(py, grid.as_unbound(), Clone::clone(branch)));
        let branches = list_of(py, net.branches.iter().map(route))?;
        let ends = frame.tuples(py, net.ends.iter().copied())?;
        records.call_method1("LaidNet", (net.name, net.cost, net.alone, ends, branches))
    };
    let failed = |net: &FailedData| {
        let ends = frame.tuples(py, net.ends.iter().copied())?;
        let cells = frame.tuples(py, net.sites.iter().copied())?;
        records.call_method1("FailedNet", (net.name, &net.reason, ends, cells, &net.rivals))
    };
    let nets = list_of(py, data.nets.iter().map(laid))?;
    let failures = list_of(py, data.failed.iter().map(failed))?;
    let crossings = frame.tuples(py, data.crossings.iter().copied())?;
    let stats = Stats::from(found.stats());
    records.call_method1("Layout", (data.cost, nets, crossings, failures, stats, grid))
}

/// The parts of a `gridturn.Layout`.
#[derive(FromPyObject)]
pub struct Parts<'py> {
    cost: f64,
    nets: Vec<Laid<'py>>,
    crossings: Bound<'py, PyAny>,
    failures: Vec<Failed<'py>>,
    #[pyo3(attribute("_grid"))]
    grid: Bound<'py, Grid>,
}

#[derive(FromPyObject)]
struct Laid<'py> {
    name: String,
    cost: f64,
    alone: f64,
    ends: Bound<'py, PyAny>,
    branches: Vec<Bound<'py, Route>>,
}

#[derive(FromPyObject)]
struct Failed<'py> {
    name: String,
    reason: String,
    ends: Bound<'py, PyAny>,
    cells: Bound<'py, PyAny>,
    rivals: Vec<String>,
}

impl Parts<'_> {
    fn with_answer<T>(&self, act: impl FnOnce(&Grid, &Answer) -> PyResult<T>) -> PyResult<T> {
        let grid = self.grid.get();
        let ends = |list| collected(Positions::read(grid.frame, list)?.iter());
        let sites = |list| collected(Positions::cells(grid.frame, list)?.sites());
        let laid: Vec<_> = self.nets.iter().map(|net| ends(&net.ends)).collect::<PyResult<_>>()?;
        let failed = self.failures.iter().map(|net| Ok((ends(&net.ends)?, sites(&net.cells)?)));
        let failed: Vec<(Vec<Position>, Vec<Site>)> = failed.collect::<PyResult<_>>()?;
        let nets = self.nets.iter().zip(&laid).map(|(net, ends)| LaidData {
            name: &net.name,
            branches: net.branches.iter().map(|branch| branch.get().data()).collect(),
            cost: net.cost,
            alone: net.alone,
            ends,
        });
        let failed = self.failures.iter().zip(&failed).map(|(net, (ends, sites))| FailedData {
            name: &net.name,
            reason: net.reason.clone(),
            rivals: net.rivals.iter().map(String::as_str).collect(),
            ends,
            sites,
        });
        let (nets, failed, crossings) =
            (nets.collect(), failed.collect(), &sites(&self.crossings)?);
        act(grid, &Answer::layout(LayoutData { cost: self.cost, nets, failed, crossings }))
    }
}

/// Does the work of `Layout.save`.
#[pyfunction]
pub fn save_layout(
    py: Python<'_>,
    layout: Parts<'_>,
    path: PathBuf,
    lonlat: bool,
    bends: bool,
    poses: bool,
) -> PyResult<()> {
    let options = SaveOptions::new().lonlat(lonlat).bends(bends).poses(poses);
    layout.with_answer(|grid, answer| grid.write_with(py, &path, Kind::Layout, answer, options))
}

/// The picture of a `Layout`.
#[pyfunction]
pub fn draw_layout(py: Python<'_>, layout: Parts<'_>) -> PyResult<String> {
    layout.with_answer(|grid, answer| grid.draw(py, answer))
}
