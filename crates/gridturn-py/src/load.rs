//! Maps from files. `gridturn.load` wraps this, and turns the notes into warnings.

use std::path::PathBuf;

use gridturn_io::{Map, ReadOptions};
use pyo3::prelude::*;

use crate::arrays::coercion;
use crate::edits;
use crate::error::{OrRaise, keyword};
use crate::frame::Frame;
use crate::grid::Grid;
use crate::grid_parts::Arrays;
use crate::position::{Real, heading, whole};
use crate::rules::text;
use crate::watch::abandonable;

/// What `_load.Parts` holds: all that is added to the map's own file.
#[derive(FromPyObject)]
pub struct Parts<'py> {
    layers: Vec<PathBuf>,
    link_files: Vec<PathBuf>,
    elevation_file: Option<PathBuf>,
    weight_files: Vec<(Bound<'py, PyAny>, PathBuf)>,
    cell_size: Option<Real>,
    layer_height: Option<Real>,
    links: Bound<'py, PyAny>,
    one_way_links: Bound<'py, PyAny>,
    /// Gives the arrays, for a map of some shape.
    arrays: Bound<'py, PyAny>,
}

impl Parts<'_> {
    fn add_files(&self, mut options: ReadOptions) -> PyResult<ReadOptions> {
        options = self.layers.iter().fold(options, ReadOptions::layer);
        options = self.link_files.iter().fold(options, ReadOptions::links);
        options = self.elevation_file.iter().fold(options, ReadOptions::elevation);
        options = self.cell_size.iter().fold(options, |options, size| options.cell_size(size.0));
        options = self.layer_height.iter().fold(options, |options, it| options.layer_height(it.0));
        let weigh = |options: ReadOptions, (way, path): &(Bound<'_, PyAny>, PathBuf)| {
            Ok(options.heading_weights(heading(way)?, path))
        };
        self.weight_files.iter().try_fold(options, weigh)
    }

    fn add_arrays(&self, map: Map) -> PyResult<Map> {
        let frame = Frame::of(map.grid());
        let arrays: Arrays = self.arrays.call1((frame.shape(),))?.extract()?;
        let mut grid = arrays.onto(map.grid().clone())?;
        for (links, one_way) in [(&self.links, false), (&self.one_way_links, true)] {
            grid = grid.with_links(edits::links(frame, links, one_way)?).or_raise()?;
        }
        Ok(map.with_grid(grid))
    }
}

/// The grid in a file, and the reader's notes.
#[pyfunction]
#[allow(clippy::too_many_arguments)]
pub fn load(
    py: Python<'_>,
    path: PathBuf,
    format: Option<&str>,
    cells: Option<&str>,
    legend: Option<&Bound<'_, PyAny>>,
    nodata: &Bound<'_, PyAny>,
    unknown: &str,
    skip_lines: Option<&Bound<'_, PyAny>>,
    skip_footer: &Bound<'_, PyAny>,
    separator: Option<&str>,
    band: Option<&Bound<'_, PyAny>>,
    tile_layer: Option<&str>,
    wall_property: Option<&str>,
    max_memory: Option<&Bound<'_, PyAny>>,
    zones: Option<&Bound<'_, PyAny>>,
    parts: Parts<'_>,
) -> PyResult<(Grid, Vec<String>)> {
    let nodata: Vec<f64> = coercion(py)?.call_method1("numbers", (nodata,))?.extract()?;
    let mut options = nodata.into_iter().fold(ReadOptions::new(), ReadOptions::nodata);
    options = options.unknown(unknown.parse().or_raise()?);
    if let Some(format) = format {
        options = options.format(format.parse().or_raise()?);
    }
    if let Some(cells) = cells {
        options = options.cells(cells.parse().or_raise()?);
    }
    if let Some(legend) = legend {
        options = options.legend(text(legend)?.parse().or_raise()?);
    }
    if let Some(lines) = skip_lines {
        options = options.skip_lines(whole(lines, "skip_lines")?);
    }
    if let Some(separator) = separator {
        options = options.separator(separator.parse().or_raise()?);
    }
    if let Some(band) = band {
        options = options.band(whole(band, "band")?);
    }
    options = options.skip_footer(whole(skip_footer, "skip_footer")?);
    options = tile_layer.into_iter().fold(options, ReadOptions::tile_layer);
    options = wall_property.into_iter().fold(options, ReadOptions::wall_property);
    if let Some(bytes) = max_memory {
        options = options.max_memory(whole(bytes, "max_memory")?);
    }
    let options = parts.add_files(options)?;
    let map = abandonable(py, move || gridturn_io::load(path, &options))?.or_raise()?;
    let map = crate::files::with_zones(parts.add_arrays(map)?, zones)?;
    Ok((Grid::from(&map), map.notes_worded(keyword)))
}
