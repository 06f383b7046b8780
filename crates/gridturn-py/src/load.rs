//! Maps from files. `gridturn.load` wraps this, and turns the notes into warnings.

use std::path::PathBuf;

use gridturn_io::ReadOptions;
use pyo3::prelude::*;

use crate::arrays::coercion;
use crate::error::{OrRaise, detached, keyword};
use crate::grid::Grid;
use crate::position::whole;
use crate::rules::text;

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
    let map = detached(py, || gridturn_io::load(path, &options))?.or_raise()?;
    let map = crate::files::with_zones(map, zones)?;
    Ok((Grid::from(&map), map.notes_worded(keyword)))
}
