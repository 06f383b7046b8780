//! The map, and answers drawn on it.

use std::path::{Path, PathBuf, absolute};
use std::sync::Mutex;

use gridturn::{Site, Watch};
use gridturn_io::{Answer, Classes, Kind, Map, SaveOptions};
use numpy::PyArrayDyn;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple, PyType};

use crate::arrays::{coercion, probe, room_for, shaped};
use crate::engine::{available_memory, lock};
use crate::error::{OrRaise, detached, keyword};
use crate::frame::Frame;
use crate::grid_parts::{self, Arrays, Rest};
use crate::position::{Any, Positions, Real, whole};
use crate::records::{Georef, Recipe, restore};
use crate::watch::Watcher;
use crate::{edits, files};

/// A rectangle of cells, each a wall or open, or layers of such. It copies its arrays and never changes.
///
/// Every array is (rows, cols) or (layers, rows, cols). Walls come from `blocked` (true is a wall),
/// `passable` (true is open), infinite `weights`, weights equal to `nodata` (a number or several, NaN
/// too), an `elevation` that is NaN, and the mask of any masked array. `no_turn` forbids turning.
/// Three map a heading to an array: `one_way` to the cells that flow that way, `fences` to those with
/// a thin wall on that side, and `heading_weights` to a factor on the step that leaves each cell so.
/// `links` and `one_way_links` are lists of (cell, cell, cost). `starts` and `goals` mark the ends that
/// a question uses where it names none. `cell_size` and `layer_height` are distances on the ground.
/// `zones` are painted over all that, as in `load`.
///
/// >>> gt.Grid(blocked=[[0, 1, 0], [0, 0, 0]])
/// <Grid 2×3>
/// >>> gt.Grid(weights=[[1.5, -9999], [2, 4]], nodata=-9999).blocked.tolist()
/// [[False, True], [False, False]]
/// >>> gt.Grid((2, 20, 30), links=[((0, 5, 5), (1, 5, 5), 8)]).shape
/// (2, 20, 30)
#[pyclass(frozen, module = "gridturn")]
pub struct Grid {
    /// Only a router's private grid changes. Its results draw on that one: a snapshot for each
    /// result would make the next edit copy the map.
    pub cells: Mutex<gridturn::Grid>,
    pub frame: Frame,
    georef: Option<gridturn_io::Georef>,
    classes: Option<Classes>,
    /// The files that must not be overwritten.
    sources: Vec<PathBuf>,
    /// A router's private grid has its rules and its `max_memory`, for pictures.
    rules: Option<(gridturn::Rules, Option<u64>)>,
}

impl From<&Map> for Grid {
    fn from(map: &Map) -> Grid {
        Grid {
            cells: Mutex::new(map.grid().clone()),
            frame: Frame::of(map.grid()),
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
            frame: self.frame,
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
        let watcher = Watcher::new(None);
        watcher.run(py, || self.pictured(answer, &watcher.watch(), gridturn_io::svg))?.or_raise()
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
        let watcher = Watcher::new(None);
        let write = || {
            let options = options.inputs(&self.sources).watch(watcher.watch());
            gridturn_io::check_output_with(path, &self.map(), kind, &options)?;
            let save =
                |map: &Map, answer: &Answer| gridturn_io::save_with(path, map, answer, &options);
            let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
            match extension == "png" || extension == "svg" {
                true => self.pictured(answer, &watcher.watch(), save),
                false => save(&self.map(), answer),
            }
        };
        files::warn(py, &watcher.run(py, write)?.or_raise()?)
    }

    /// Whether the two are of one size and in one place.
    pub fn lies_as(&self, other: &Grid) -> bool {
        self.frame.shape() == other.frame.shape() && self.georef == other.georef
    }

    /// A copy for a router with these rules.
    pub fn under(&self, rules: gridturn::Rules, max_memory: Option<u64>) -> Grid {
        Grid { rules: Some((rules, max_memory)), ..self.clone() }
    }

    /// A result keeps no router, whose work space is large, so a picture gets one of its own.
    fn pictured<T>(
        &self,
        answer: &Answer,
        watch: &Watch,
        draw: impl FnOnce(&Map, &Answer) -> Result<T, gridturn_io::Error>,
    ) -> Result<T, gridturn_io::Error> {
        // They tell a ROS map, whose units are metres.
        let map = self.map().with_sources(self.sources.clone());
        let Some((rules, budget)) = self.rules.clone() else { return draw(&map, answer) };
        let router = gridturn::Router::watched(map.grid().clone(), rules, watch)?;
        let router = router.with_max_memory(budget.unwrap_or_else(available_memory));
        draw(&map, &answer.clone().with_router(&router))
    }

    pub fn map(&self) -> Map {
        Map::new(self.snapshot(), self.georef.clone()).with_classes(self.classes.clone())
    }

    /// A `layer=` argument.
    pub fn layer(&self, given: Any<'_, '_>) -> PyResult<usize> {
        let layer = given.map_or(Ok(0), |layer| whole(layer, "layer"))?;
        let refusal =
            || PyValueError::new_err(format!("layer {layer} is off the map; they count from 0"));
        self.frame.number(Site::new(layer, 0, 0)).map(|_| layer).ok_or_else(refusal)
    }

    pub fn world(&self) -> PyResult<&gridturn_io::Georef> {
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
        shape=None, *, blocked=None, passable=None, weights=None, nodata=None, elevation=None,
        no_turn=None, one_way=None, fences=None, heading_weights=None, links=None,
        one_way_links=None, starts=None, goals=None, cell_size=None, layer_height=None, georef=None,
        zones=None,
    ))]
    #[allow(clippy::too_many_arguments)]
    fn new<'py>(
        py: Python<'py>,
        shape: Any<'_, 'py>,
        blocked: Any<'_, 'py>,
        passable: Any<'_, 'py>,
        weights: Any<'_, 'py>,
        nodata: Any<'_, 'py>,
        elevation: Any<'_, 'py>,
        no_turn: Any<'_, 'py>,
        one_way: Any<'_, 'py>,
        fences: Any<'_, 'py>,
        heading_weights: Any<'_, 'py>,
        links: Any<'_, 'py>,
        one_way_links: Any<'_, 'py>,
        starts: Any<'_, 'py>,
        goals: Any<'_, 'py>,
        cell_size: Option<Real>,
        layer_height: Option<Real>,
        georef: Option<Georef>,
        zones: Any<'_, 'py>,
    ) -> PyResult<Grid> {
        let arrays = (
            shape,
            blocked,
            passable,
            weights,
            nodata,
            elevation,
            no_turn,
            one_way,
            fences,
            heading_weights,
        );
        let mut grid =
            coercion(py)?.call_method1("arrays", arrays)?.extract::<Arrays>()?.build()?;
        let frame = Frame::of(&grid);
        for (links, one_way) in [(links, false), (one_way_links, true)] {
            let links =
                links.map_or(Ok(Vec::new()), |links| edits::links(frame, links, one_way))?;
            grid = grid.with_links(links).or_raise()?;
        }
        let marked =
            |cells: Any| cells.map_or(Ok(Positions::none(frame)), |it| Positions::cells(frame, it));
        let (starts, goals) = (marked(starts)?, marked(goals)?);
        probe(2 * size_of::<Site>() * (starts.len() + goals.len()))?;
        grid = grid.with_marked_sites(starts.sites(), goals.sites()).or_raise()?;
        if let Some(height) = layer_height {
            grid = grid.with_layer_height(height.0).or_raise()?;
        }
        let georef = georef.map(gridturn_io::Georef::try_from).transpose()?;
        let mut map = Map::new(grid, None).placed(georef).or_raise()?;
        // The size that the coordinates give leaves their other side, or their degrees, as they are.
        if let Some(Real(size)) = cell_size.filter(|size| size.0 != map.grid().cell_size()) {
            let grid = map.grid().clone().with_cell_size(size).or_raise()?;
            map = map.with_grid(grid);
        }
        let map = files::with_zones(map, zones)?;
        files::warn(py, &map.notes_worded(keyword))?;
        Ok(Grid::from(&map))
    }

    /// The numbers of rows and columns, after that of the layers if there are several.
    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.frame.shape())
    }

    /// A mask that is true on the walls.
    #[getter]
    fn blocked<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<bool>>> {
        let grid = self.snapshot();
        self.frame.by_cell(py, |site| grid.is_blocked(site))
    }

    /// The weights, with infinity on the walls, or None if it has none.
    #[getter]
    fn weights<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyArrayDyn<f64>>>> {
        let grid = self.snapshot();
        let weight =
            |site| grid.weight(site).filter(|_| !grid.is_blocked(site)).unwrap_or(f64::INFINITY);
        grid.has_weights().then(|| self.frame.by_cell(py, weight)).transpose()
    }

    /// The heights, with NaN where there is none, or None if it has no elevation.
    #[getter]
    fn elevation<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        grid_parts::elevation(py, &self.snapshot())
    }

    /// A mask that is true where turning is forbidden.
    #[getter]
    fn no_turn<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<bool>>> {
        let grid = self.snapshot();
        self.frame.by_cell(py, |site| grid.is_no_turn(site))
    }

    /// For each heading that some cell flows in, the mask of those cells.
    #[getter]
    fn one_way<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        grid_parts::one_way(py, &self.snapshot())
    }

    /// The masks of the cells with a fence on their side "E" or "S". That names each fence once.
    #[getter]
    fn fences<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        grid_parts::fences(py, &self.snapshot())
    }

    /// For each heading that has them, the factors on the step that leaves each cell that way.
    #[getter]
    fn heading_weights<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        grid_parts::heading_weights(py, &self.snapshot())
    }

    /// The (cell, cell, cost) of each link that has one price both ways.
    #[getter]
    fn links<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        grid_parts::links(py, &self.snapshot(), false)
    }

    /// The (from, to, cost) of each other way that a link leads.
    #[getter]
    fn one_way_links<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        grid_parts::links(py, &self.snapshot(), true)
    }

    /// The cells marked as starts.
    #[getter]
    fn starts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.frame.tuples(py, self.snapshot().start_sites())
    }

    /// The cells marked as goals.
    #[getter]
    fn goals<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.frame.tuples(py, self.snapshot().goal_sites())
    }

    /// The side of a cell in the map's own units.
    #[getter]
    fn cell_size(&self) -> f64 {
        lock(&self.cells).cell_size()
    }

    /// A cell's width and height on the ground; for a map in degrees, in metres at its middle latitude.
    #[getter]
    fn cell_sides(&self) -> (f64, f64) {
        lock(&self.cells).cell_sides()
    }

    /// The distance between two layers, or None if it was not given.
    #[getter]
    fn layer_height(&self) -> Option<f64> {
        lock(&self.cells).layer_height()
    }

    /// Where the map lies in the world, or None.
    #[getter]
    fn georef(&self) -> Option<Georef> {
        self.georef.as_ref().map(Georef::from)
    }

    /// The cell that holds a point in the map's own units, on the first layer unless `layer` is given.
    ///
    /// >>> grid = gt.Grid((4, 4), georef=gt.Georef((500, 10, 0, 900, 0, -10)))
    /// >>> grid.to_cell(519, 891)
    /// (0, 1)
    #[pyo3(signature = (x, y, *, layer=None))]
    fn to_cell<'py>(
        &self,
        py: Python<'py>,
        x: Real,
        y: Real,
        layer: Any<'_, 'py>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        self.world()?;
        let cell = self.map().cell_at(x.0, y.0).or_raise()?;
        self.frame.tuple(py, Site { layer: self.layer(layer)?, ..cell.into() })
    }

    /// The (x, y) of a cell's centre; for several cells, an (n, 2) array.
    ///
    /// >>> grid = gt.Grid((4, 4), georef=gt.Georef((500, 10, 0, 900, 0, -10)))
    /// >>> grid.to_world((0, 1))
    /// (515.0, 895.0)
    fn to_world<'py>(&self, cells: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let (py, georef, cells) = (cells.py(), self.world()?, Positions::read(self.frame, cells)?);
        let mut points = room_for(2 * cells.len())?;
        points.extend(cells.sites().flat_map(|at| <[f64; 2]>::from(georef.to_world(at.cell()))));
        match cells.bare {
            true => (points[0], points[1]).into_bound_py_any(py),
            false => Ok(shaped(py, points, &[cells.len(), 2])?.into_any()),
        }
    }

    /// The positions in a file of GeoJSON points, or in a CSV with `row,col` or `lon,lat`, or with
    /// `x,y` where `world` is true.
    #[pyo3(signature = (path, *, world=false))]
    fn load_ends<'py>(
        &self,
        py: Python<'py>,
        path: PathBuf,
        world: bool,
    ) -> PyResult<Bound<'py, PyList>> {
        let read = || gridturn_io::load_ends(path, &self.map(), files::coordinates(world));
        let file = detached(py, read)?.or_raise()?;
        files::warn(py, &file.notes_worded(keyword))?;
        self.frame.tuples(py, file.positions().iter().copied())
    }

    /// Writes a picture of the map, as .png or .svg.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        self.write(py, &path, Kind::Map, &Answer::map())
    }

    fn _repr_svg_(&self, py: Python<'_>) -> PyResult<String> {
        self.draw(py, &Answer::map())
    }

    pub fn __repr__(&self) -> String {
        let sides: Vec<_> = self.frame.shape().iter().map(usize::to_string).collect();
        let grid = lock(&self.cells);
        let traits = [
            (grid.has_weights(), ", weighted"),
            (grid.has_elevation(), ", with elevation"),
            (grid.has_fences(), ", fenced"),
            (grid.links().next().is_some(), ", linked"),
            (self.georef.is_some(), ", georeferenced"),
        ];
        let traits: String =
            traits.into_iter().filter_map(|(has, word)| has.then_some(word)).collect();
        format!("<Grid {}{traits}>", sides.join("×"))
    }

    fn __eq__(&self, other: &Grid) -> bool {
        self.snapshot() == other.snapshot() && self.georef == other.georef
    }

    fn __hash__(&self) -> usize {
        self.frame.shape().into_iter().fold(0, |hash: usize, side| hash.rotate_left(24) ^ side)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py>> {
        if let Some((rules, budget)) = &self.rules {
            return restore::<Grid>(py, &Py::new(py, self.clone())?, (rules.to_toml(), *budget));
        }
        let grid = self.snapshot();
        let classes = self.classes.as_ref().map(Classes::parts);
        let parts = (grid_parts::keywords(py, &grid)?, Rest::of(&grid), self.georef(), classes);
        Ok((py.get_type::<Grid>().getattr("_from_parts")?, parts.into_pyobject(py)?))
    }

    #[classmethod]
    #[pyo3(signature = (keywords, rest, georef, classes=None))]
    fn _from_parts(
        class: &Bound<'_, PyType>,
        keywords: &Bound<'_, PyDict>,
        rest: Rest,
        georef: Option<Georef>,
        classes: Any<'_, '_>,
    ) -> PyResult<Grid> {
        let classes = classes.map(|parts| Classes::from_parts(parts.extract()?).or_raise());
        let cells = class.call((), Some(keywords))?.cast::<Grid>()?.get().snapshot();
        let georef = georef.map(gridturn_io::Georef::try_from).transpose()?;
        let map = Map::new(rest.apply(cells).or_raise()?, georef);
        Ok(Grid::from(&map.with_classes(classes.transpose()?)))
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
