//! The map, and answers drawn on it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf, absolute};
use std::sync::Mutex;

use gridturn::Cell;
use gridturn_io::{Answer, Kind, Map, SaveOptions};
use numpy::{PyArrayDyn, PyReadonlyArray2};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyType};

use crate::arrays::{by_cell, coercion, copied, room_for, shaped};
use crate::engine::lock;
use crate::error::{OrRaise, detached};
use crate::files;
use crate::position::{Cells, Position, Positions, Real, heading, pairs, whole};
use crate::records::{Georef, Recipe, construct, restore};

type Any<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

/// A rectangle of cells, each a wall or open. It copies its arrays and never changes.
///
/// Walls come from `blocked` (true is a wall), `passable` (true is open), infinite `weights`,
/// weights equal to `nodata` (a number or several, NaN too) and the mask of any masked array.
/// `no_turn` forbids turning, and `one_way` maps a heading to the cells that flow that way.
/// `starts` and `goals` mark the ends that a question uses where it names none. `zones` are painted
/// over all that, as in `load`.
///
/// >>> gt.Grid(blocked=[[0, 1, 0], [0, 0, 0]])
/// <Grid 2×3>
/// >>> gt.Grid(weights=[[1.5, -9999], [2, 4]], nodata=-9999).blocked.tolist()
/// [[False, True], [False, False]]
/// >>> gt.Grid((20, 30)).shape
/// (20, 30)
#[pyclass(frozen, module = "gridturn")]
pub struct Grid {
    /// Only a router's private grid changes. Its results draw on that one: a snapshot for each
    /// result would make the next edit copy the map.
    pub cells: Mutex<gridturn::Grid>,
    georef: Option<gridturn_io::Georef>,
    classes: Option<gridturn_io::Classes>,
    /// The files that must not be overwritten.
    sources: Vec<PathBuf>,
    /// A router's private grid has its rules and its `max_memory`, for pictures.
    rules: Option<(gridturn::Rules, Option<u64>)>,
}

/// What `_arrays.layers` returns: arrays of one shape, in C order.
#[derive(FromPyObject)]
struct Layers<'py> {
    shape: (Bound<'py, PyAny>, Bound<'py, PyAny>),
    walls: Vec<PyReadonlyArray2<'py, bool>>,
    weights: Option<PyReadonlyArray2<'py, f64>>,
    voids: Vec<PyReadonlyArray2<'py, bool>>,
    no_turn: Option<PyReadonlyArray2<'py, bool>>,
    one_way: Vec<(Bound<'py, PyAny>, PyReadonlyArray2<'py, bool>)>,
}

impl Layers<'_> {
    fn build(self) -> PyResult<gridturn::Grid> {
        let (rows, cols) = (whole(&self.shape.0, "rows")?, whole(&self.shape.1, "columns")?);
        let mut grid = gridturn::Grid::new(rows, cols).or_raise()?;
        for walls in self.walls {
            grid = grid.with_blocked(walls.as_slice()?).or_raise()?;
        }
        if let Some(weights) = self.weights {
            let mut weights = copied(weights.as_slice()?)?;
            for voids in self.voids {
                for (weight, &void) in weights.iter_mut().zip(voids.as_slice()?) {
                    *weight = if void { f64::INFINITY } else { *weight };
                }
            }
            grid = grid.with_weights(weights).map_err(|error| {
                PyValueError::new_err(format!("{error}, as in nodata=np.nan or nodata=-9999"))
            })?;
        }
        if let Some(mask) = self.no_turn {
            grid = grid.with_no_turn(mask.as_slice()?).or_raise()?;
        }
        for (flow, mask) in self.one_way {
            grid = grid.with_one_way(heading(&flow)?, mask.as_slice()?).or_raise()?;
        }
        Ok(grid)
    }
}

impl From<&Map> for Grid {
    fn from(map: &Map) -> Grid {
        Grid {
            cells: Mutex::new(map.grid().clone()),
            georef: map.georef().cloned(),
            classes: map.classes().cloned(),
            sources: map.sources().iter().filter_map(|path| absolute(path).ok()).collect(),
            rules: None,
        }
    }
}

impl Clone for Grid {
    fn clone(&self) -> Grid {
        let cells = Mutex::new(self.snapshot());
        Grid {
            cells,
            georef: self.georef.clone(),
            classes: self.classes.clone(),
            sources: self.sources.clone(),
            rules: None,
        }
    }
}

impl Grid {
    pub fn snapshot(&self) -> gridturn::Grid {
        lock(&self.cells).clone()
    }

    pub fn draw(&self, py: Python<'_>, answer: &Answer<'_>) -> PyResult<String> {
        detached(py, || self.pictured(answer, gridturn_io::svg))?.or_raise()
    }

    pub fn write(&self, py: Python<'_>, path: &Path, kind: Kind, answer: &Answer) -> PyResult<()> {
        self.write_with(py, path, kind, answer, SaveOptions::new())
    }

    pub fn write_with(
        &self,
        py: Python<'_>,
        path: &Path,
        kind: Kind,
        answer: &Answer,
        options: SaveOptions,
    ) -> PyResult<()> {
        let write = || {
            let options = options.inputs(&self.sources);
            gridturn_io::check_output_with(path, &self.map(), kind, &options)?;
            let save =
                |map: &Map, answer: &Answer| gridturn_io::save_with(path, map, answer, &options);
            let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
            match extension == "png" || extension == "svg" {
                true => self.pictured(answer, save),
                false => save(&self.map(), answer),
            }
        };
        files::warn(py, &detached(py, write)?.or_raise()?)
    }

    /// Whether the two are of one size and in one place.
    pub fn lies_as(&self, other: &Grid) -> bool {
        self.shape() == other.shape() && self.georef == other.georef
    }

    /// A copy for a router with these rules.
    pub fn under(&self, rules: gridturn::Rules, max_memory: Option<u64>) -> Grid {
        Grid { rules: Some((rules, max_memory)), ..self.clone() }
    }

    /// A result keeps no router, whose work space is large, so a picture gets one of its own.
    fn pictured<T>(
        &self,
        answer: &Answer,
        draw: impl FnOnce(&Map, &Answer) -> Result<T, gridturn_io::Error>,
    ) -> Result<T, gridturn_io::Error> {
        // They tell a ROS map, whose units are metres.
        let map = self.map().with_sources(self.sources.clone());
        let Some((rules, budget)) = self.rules.clone() else { return draw(&map, answer) };
        let router = gridturn::Router::new(map.grid().clone(), rules)?;
        let router = router.with_max_memory(budget.unwrap_or_else(gridturn_io::available_memory));
        draw(&map, &answer.clone().with_router(&router))
    }

    pub fn map(&self) -> Map {
        Map::new(self.snapshot(), self.georef.clone()).with_classes(self.classes.clone())
    }

    fn world(&self) -> PyResult<&gridturn_io::Georef> {
        self.georef.as_ref().ok_or_else(|| {
            PyValueError::new_err(
                "this grid has no coordinates: load a ROS map, an ESRI ASCII grid or a GeoTIFF, \
                 or pass georef= to Grid",
            )
        })
    }
}

#[pymethods]
impl Grid {
    #[new]
    #[pyo3(signature = (
        shape=None, *, blocked=None, passable=None, weights=None, nodata=None, no_turn=None,
        one_way=None, starts=None, goals=None, cell_size=None, georef=None, zones=None,
    ))]
    #[allow(clippy::too_many_arguments)]
    fn new<'py>(
        py: Python<'py>,
        shape: Any<'_, 'py>,
        blocked: Any<'_, 'py>,
        passable: Any<'_, 'py>,
        weights: Any<'_, 'py>,
        nodata: Any<'_, 'py>,
        no_turn: Any<'_, 'py>,
        one_way: Any<'_, 'py>,
        starts: Option<Cells>,
        goals: Option<Cells>,
        cell_size: Option<Real>,
        georef: Option<Georef>,
        zones: Any<'_, 'py>,
    ) -> PyResult<Grid> {
        let arrays = (shape, blocked, passable, weights, nodata, no_turn, one_way);
        let layers: Layers = coercion(py)?.call_method1("layers", arrays)?.extract()?;
        let georef = georef.map(gridturn_io::Georef::try_from).transpose()?;
        let cell_size =
            cell_size.map(|size| size.0).or(georef.as_ref().map(|georef| georef.cell_size().0));
        let grid = (layers.build()?)
            .with_markers(&starts.unwrap_or_default().0, &goals.unwrap_or_default().0)
            .and_then(|grid| grid.with_cell_size(cell_size.unwrap_or(1.0)));
        let map = files::with_zones(Map::new(grid.or_raise()?, georef), zones)?;
        files::warn(py, map.notes())?;
        Ok(Grid::from(&map))
    }

    /// The numbers of rows and columns.
    #[getter]
    pub fn shape(&self) -> (usize, usize) {
        let grid = lock(&self.cells);
        (grid.rows(), grid.cols())
    }

    /// A mask that is true on the walls.
    #[getter]
    fn blocked<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<bool>>> {
        let grid = self.snapshot();
        by_cell(py, &grid, |cell| grid.is_blocked(cell))
    }

    /// The weights, or None if it has none. A wall keeps one for when it is unblocked.
    #[getter]
    fn weights<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyArrayDyn<f64>>>> {
        let grid = self.snapshot();
        let weights = || by_cell(py, &grid, |cell| grid.weight(cell).unwrap_or(1.0));
        grid.has_weights().then(weights).transpose()
    }

    /// A mask that is true where turning is forbidden.
    #[getter]
    fn no_turn<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<bool>>> {
        let grid = self.snapshot();
        by_cell(py, &grid, |cell| grid.is_no_turn(cell))
    }

    /// For each heading that some cell flows in, the mask of those cells.
    #[getter]
    fn one_way<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (grid, masks, mut flows) = (self.snapshot(), PyDict::new(py), BTreeSet::new());
        for row in 0..grid.rows() {
            (0..grid.cols()).for_each(|col| flows.extend(grid.one_way((row, col))));
        }
        for flow in flows {
            let mask = by_cell(py, &grid, |cell| grid.one_way(cell).any(|other| other == flow))?;
            masks.set_item(flow.to_string(), mask)?;
        }
        Ok(masks)
    }

    /// The cells marked as starts.
    #[getter]
    fn starts(&self) -> Vec<(usize, usize)> {
        pairs(self.snapshot().starts())
    }

    /// The cells marked as goals.
    #[getter]
    fn goals(&self) -> Vec<(usize, usize)> {
        pairs(self.snapshot().goals())
    }

    /// The side of a cell in the map's own units. Only `clearance_distance` reads it.
    #[getter]
    fn cell_size(&self) -> f64 {
        self.snapshot().cell_size()
    }

    /// Where the map lies in the world, or None.
    #[getter]
    fn georef(&self) -> Option<Georef> {
        self.georef.as_ref().map(Georef::from)
    }

    /// The (row, col) of the cell that holds a point in the map's own units.
    ///
    /// >>> grid = gt.Grid((4, 4), georef=gt.Georef((500, 10, 0, 900, 0, -10)))
    /// >>> grid.to_cell(519, 891)
    /// (0, 1)
    fn to_cell(&self, x: Real, y: Real) -> PyResult<(usize, usize)> {
        self.world()?;
        let Cell { row, col } = self.map().cell_at(x.0, y.0).or_raise()?;
        Ok((row, col))
    }

    /// The (x, y) of a cell's centre; for several cells, an (n, 2) array.
    ///
    /// >>> grid = gt.Grid((4, 4), georef=gt.Georef((500, 10, 0, 900, 0, -10)))
    /// >>> grid.to_world((0, 1))
    /// (515.0, 895.0)
    fn to_world<'py>(&self, py: Python<'py>, cells: Positions) -> PyResult<Bound<'py, PyAny>> {
        let georef = self.world()?;
        if let ([pose], true) = (&cells.poses[..], cells.bare) {
            return georef.to_world(pose.cell).into_bound_py_any(py);
        }
        let mut points = room_for(2 * cells.poses.len())?;
        points.extend(cells.poses.iter().flat_map(|at| <[f64; 2]>::from(georef.to_world(at.cell))));
        Ok(shaped(py, points, &[cells.poses.len(), 2])?.into_any())
    }

    /// The positions in a file of GeoJSON points, or in a CSV with `row,col` or `lon,lat`, or with
    /// `x,y` where `world` is true.
    #[pyo3(signature = (path, *, world=false))]
    fn load_ends(&self, py: Python<'_>, path: PathBuf, world: bool) -> PyResult<Vec<Position>> {
        let read = || gridturn_io::load_ends(path, &self.map(), files::coordinates(world));
        let file = detached(py, read)?.or_raise()?;
        files::warn(py, file.notes())?;
        Ok(file.ends().iter().copied().map(Position).collect())
    }

    /// Writes a picture of the map, as .png or .svg.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        self.write(py, &path, Kind::Map, &Answer::map())
    }

    fn _repr_svg_(&self, py: Python<'_>) -> PyResult<String> {
        self.draw(py, &Answer::map())
    }

    pub fn __repr__(&self) -> String {
        let (rows, cols) = self.shape();
        let weighted = if self.snapshot().has_weights() { ", weighted" } else { "" };
        let placed = if self.georef.is_some() { ", georeferenced" } else { "" };
        format!("<Grid {rows}×{cols}{weighted}{placed}>")
    }

    fn __eq__(&self, other: &Grid) -> bool {
        self.snapshot() == other.snapshot() && self.georef == other.georef
    }

    fn __hash__(&self) -> usize {
        let (rows, cols) = self.shape();
        rows.rotate_left(24) ^ cols
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py>> {
        if let Some((rules, budget)) = &self.rules {
            return restore::<Grid>(py, &Py::new(py, self.clone())?, (rules.to_toml(), *budget));
        }
        // Another thread may edit a router's grid between two of the layers.
        let (grid, pack) = (self.clone(), coercion(py)?.getattr("PackedMask")?);
        let (keywords, flows) = (PyDict::new(py), PyDict::new(py));
        for (flow, mask) in grid.one_way(py)? {
            flows.set_item(flow, pack.call1((mask,))?)?;
        }
        keywords.set_item("blocked", pack.call1((grid.blocked(py)?,))?)?;
        keywords.set_item("no_turn", pack.call1((grid.no_turn(py)?,))?)?;
        keywords.set_item("one_way", flows)?;
        keywords.set_item("weights", grid.weights(py)?)?;
        keywords.set_item("starts", grid.starts())?;
        keywords.set_item("goals", grid.goals())?;
        keywords.set_item("cell_size", grid.cell_size())?;
        keywords.set_item("georef", grid.georef())?;
        construct::<Grid>(grid.shape().into_bound_py_any(py)?, &keywords)
    }

    #[classmethod]
    fn _restore(
        _: &Bound<'_, PyType>,
        grid: &Grid,
        record: (String, Option<u64>),
    ) -> PyResult<Grid> {
        Ok(grid.under(gridturn::Rules::default().with_toml(&record.0).or_raise()?, record.1))
    }
}
