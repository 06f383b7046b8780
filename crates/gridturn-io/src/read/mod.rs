//! Reading maps, queries, routes and rules.
//!
//! `detect` tells a map's format. The format's decoder, in `text`, `raster` or `tiled`, only finds
//! values and hands them to a `Canvas`, where `meaning` alone decides what each stands for.

// The formats share their helpers, so a build that leaves some out has a few to spare.
#![cfg_attr(not(all(feature = "geotiff", feature = "npy", feature = "ros")), allow(dead_code))]

mod canvas;
mod companions;
mod detect;
mod encoding;
mod geo_keys;
mod legend;
mod mask;
mod meaning;
mod options;
mod raster;
mod records;
mod spelling;
mod text;
mod tiled;
mod value;
mod xml;
mod zstd;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use gridturn::Rules;
pub use legend::Legend;
pub use options::{Cells, Format, ReadOptions, Separator, Unknown};
pub use records::{EndFile, load_ends, read_ends};
pub(crate) use records::{Figure, Vectors, geojson_text};
pub use records::{QueryFile, QueryLine, RouteFile};
pub use records::{load_queries, load_route, read_queries, read_route};
pub(crate) use value::Value;

use crate::Map;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::message::{Advice, Message, message};

/// Reads the map in a file, and any file that belongs with it.
pub fn load(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Map> {
    let path = path.as_ref();
    let budget = Budget::new(options.max_memory);
    let bytes = budget.read_file(path)?;
    read_map(&bytes, &path.display().to_string(), Some(path), options, &budget)
}

/// Reads a map that is already in memory. `name` stands for the file in errors and notes.
///
/// The image of a ROS map is looked for from the current directory.
pub fn read(bytes: &[u8], name: &str, options: &ReadOptions) -> Result<Map> {
    read_map(bytes, name, None, options, &Budget::new(options.max_memory))
}

/// Lays the rules in a file over `base`.
pub fn load_rules(path: impl AsRef<Path>, base: Rules) -> Result<Rules> {
    let path = path.as_ref();
    read_rules(&Budget::new(None).read_file(path)?, &path.display().to_string(), base)
}

/// Like [`load_rules`], from memory. `name` stands for the file in errors.
pub fn read_rules(bytes: &[u8], name: &str, base: Rules) -> Result<Rules> {
    let text =
        encoding::plain_text(bytes, &Budget::new(None)).map_err(|error| error.in_file(name))?;
    base.with_toml(&text).map_err(|error| {
        // The library has no files, and puts the line in its text.
        let text = error.to_string();
        let parts = text.strip_prefix("line ").and_then(|rest| rest.split_once(": "));
        let placed =
            parts.and_then(|(line, cause)| Some(Error::input(cause).at_line(line.parse().ok()?)));
        placed.unwrap_or_else(|| error.into()).in_file(name)
    })
}

/// What a decoder works with, and where it leaves its remarks.
struct Context<'a> {
    options: &'a ReadOptions,
    budget: &'a Budget,
    path: Option<&'a Path>,
    notes: Notes<'a>,
    /// Files that were read beside the one at `path`.
    companions: Vec<PathBuf>,
}

/// Remarks for the user about one file.
struct Notes<'a> {
    file: &'a str,
    list: Vec<Message>,
}

impl Notes<'_> {
    fn new(file: &str) -> Notes<'_> {
        Notes { file, list: Vec::new() }
    }

    fn add(&mut self, note: impl Into<Message>) {
        self.list.push(message![self.file, ": ", note]);
    }

    fn at_line(&mut self, line: usize, note: impl Into<Message>) {
        self.add(message![format_args!("line {line}: "), note]);
    }

    fn into_texts(self) -> Vec<String> {
        self.list.iter().map(|note| note.worded(Advice::flag)).collect()
    }
}

pub(crate) fn read_map(
    bytes: &[u8],
    name: &str,
    path: Option<&Path>,
    options: &ReadOptions,
    budget: &Budget,
) -> Result<Map> {
    let mut context =
        Context { options, budget, path, notes: Notes::new(name), companions: Vec::new() };
    let map = decode(bytes, &mut context).map_err(|error| error.in_file(name))?;
    note_odd_cells(&map, &mut context.notes);
    let mut map = map.with_notes(context.notes.list);
    map.max_memory = options.max_memory;
    map.sources = path.map(PathBuf::from).into_iter().chain(context.companions).collect();
    Ok(map)
}

fn decode(bytes: &[u8], context: &mut Context) -> Result<Map> {
    let format = match context.options.format {
        Some(format) => format,
        None => detect::format(bytes, context)?,
    };
    refuse_idle_options(format, context.options)?;
    let budget = context.budget;
    let text = || encoding::plain_text(bytes, budget);
    match format {
        Format::Text => text::table::decode(&text()?, context),
        Format::List => text::list::decode(&text()?, context),
        Format::MovingAi => text::movingai::decode(&text()?, context),
        Format::Asc => text::asc::decode(&text()?, context),
        // These two name layers and files, which making the text plain could change.
        Format::Tiled => tiled::decode(&encoding::text(bytes, budget)?, context),
        #[cfg(feature = "ros")]
        Format::Ros => raster::ros::decode(&encoding::text(bytes, budget)?, context),
        Format::Png | Format::Pgm | Format::Bmp => raster::image::decode(bytes, format, context),
        #[cfg(feature = "npy")]
        Format::Npy => raster::npy::decode(bytes, context),
        #[cfg(feature = "geotiff")]
        Format::GeoTiff => raster::geotiff::decode(bytes, context),
        #[allow(unreachable_patterns)]
        _ => Err(left_out(format)),
    }
}

/// To pass over these in silence would give the user other cells than were asked for.
fn refuse_idle_options(format: Format, options: &ReadOptions) -> Result<()> {
    use Format::{Bmp, GeoTiff, Npy, Pgm, Png, Ros};
    if options.cells == Some(Cells::Occupancy) && format != Ros {
        let fault = format!(" needs the YAML of a ROS map, but this file's format is {format}");
        return Err(Error::input(message![Advice::text("cells", Cells::Occupancy), fault]));
    }
    if !matches!(format, GeoTiff | Npy | Png | Pgm | Bmp) {
        raster::band::chosen(options, 1)?;
    }
    Ok(())
}

/// The refusal of a format whose Cargo feature is off.
fn left_out(format: Format) -> Error {
    Error::input(format!(
        "this build of gridturn does not read the format {format}; save the map as text, .asc or \
         PNG, or build with the feature `{format}`"
    ))
}

/// A grid has one cell size, so the user must hear of cells that are not square.
fn note_odd_cells(map: &Map, notes: &mut Notes) {
    let Some(georef) = map.georef() else { return };
    let ((width, height), t) = (georef.cell_size(), georef.transform());
    let slanted = (t[1] * t[2] + t[4] * t[5]).abs() > 1e-6 * width * height;
    if slanted || (width - height).abs() > 1e-6 * width {
        notes.add(format_args!(
            "the cells are not square ({width} wide, {height} high{}), but steps and turns are \
             priced as if they were; resample the map, as `gdalwarp -tr {width} {width}` does",
            if slanted { ", slanted" } else { "" }
        ));
    }
}

fn unsupported(feature: impl Display, remedy: impl Into<Message>) -> Error {
    Error::input(message![feature, " is not supported; ", remedy])
}
