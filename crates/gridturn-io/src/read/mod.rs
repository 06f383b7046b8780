//! Reading maps, queries, routes and rules.
//!
//! `detect` tells a map's format. The format's decoder, in `text`, `raster` or `tiled`, only finds
//! values and hands them to a `Canvas`, where `meaning` alone decides what each stands for.
//! `parts` then adds what other files hold: layers, heights, weights by heading and links.

// The formats share their helpers, so a build that leaves some out has a few to spare.
#![cfg_attr(not(all(feature = "geotiff", feature = "npy", feature = "ros")), allow(dead_code))]

mod canvas;
mod companions;
mod detect;
mod encoding;
mod fit;
mod geo_keys;
mod legend;
mod mask;
mod meaning;
mod options;
mod parts;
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

use canvas::Found;
use gridturn::Rules;
pub use legend::Legend;
pub use options::{Cells, Format, ReadOptions, Separator, Unknown};
pub use records::{EndFile, NetFile, load_ends, load_nets, read_ends, read_nets};
pub(crate) use records::{Figure, Vectors, geojson_text};
pub use records::{QueryFile, QueryLine, RouteFile};
pub use records::{load_queries, load_route, read_queries, read_route};
pub(crate) use spelling::quoted;
pub(crate) use value::Value;

use crate::Map;
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result};
use crate::message::{Advice, Message, NoteList, message};

/// Reads the map in a file, and any file that belongs with it.
pub fn load(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Map> {
    let path = path.as_ref();
    let budget = Budget::new(options.max_memory);
    parts::assemble(load_piece(path, options, &budget)?, &[], options, &budget)
}

/// Reads a map that is already in memory. `name` stands for the file in errors and notes.
///
/// The image of a ROS map is looked for from the current directory.
pub fn read(bytes: &[u8], name: &str, options: &ReadOptions) -> Result<Map> {
    read_map(bytes, name, None, options, &Budget::new(options.max_memory))
}

/// The same with the contents of further files, each a layer above the last.
#[doc(hidden)]
pub fn read_layers(
    bytes: &[u8],
    name: &str,
    layers: &[Vec<u8>],
    options: &ReadOptions,
) -> Result<Map> {
    let budget = Budget::new(options.max_memory);
    let ground = read_piece(bytes, name, None, options, &budget.rest())?.kept_on(&budget)?;
    parts::assemble(ground, layers, options, &budget)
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
    base.with_toml(&text).map_err(|error| Error::from(error).in_file(name))
}

/// What one file holds.
struct Piece {
    name: String,
    format: Format,
    map: Map,
    found: Found,
}

impl Piece {
    /// Only what a piece holds stays on the budget, and not what it took to read it.
    fn kept_on(self, budget: &Budget) -> Result<Piece> {
        let held = self.map.bytes_held() + size_of_val(&self.found.numbers[..]) as u64;
        budget.take(held, || true).map_err(|error| error.in_file(&self.name))?;
        Ok(self)
    }
}

/// What a decoder works with, and where it leaves its remarks.
struct Context<'a> {
    options: &'a ReadOptions,
    budget: &'a Budget,
    path: Option<&'a Path>,
    notes: Notes<'a>,
    /// Files that were read beside the one at `path`.
    companions: Vec<PathBuf>,
    found: Found,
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

    fn finished(self) -> NoteList {
        let mut notes = NoteList::default();
        notes.extend(self.list);
        notes
    }
}

pub(crate) fn read_map(
    bytes: &[u8],
    name: &str,
    path: Option<&Path>,
    options: &ReadOptions,
    budget: &Budget,
) -> Result<Map> {
    parts::assemble(read_piece(bytes, name, path, options, budget)?, &[], options, budget)
}

fn load_piece(path: &Path, options: &ReadOptions, budget: &Budget) -> Result<Piece> {
    let reading = budget.rest();
    let (bytes, name) = (reading.read_file(path)?, path.display().to_string());
    read_piece(&bytes, &name, Some(path), options, &reading)?.kept_on(budget)
}

fn read_piece(
    bytes: &[u8],
    name: &str,
    path: Option<&Path>,
    options: &ReadOptions,
    budget: &Budget,
) -> Result<Piece> {
    let (notes, companions, found) = (Notes::new(name), Vec::new(), Found::default());
    let mut context = Context { options, budget, path, notes, companions, found };
    let format = options.format.map_or_else(|| detect::format(bytes, &context), Ok);
    let format = format.map_err(|error| error.in_file(name))?;
    let mut map = decode(bytes, format, &mut context).map_err(|error| error.in_file(name))?;
    map.add_notes(context.notes.list);
    map.max_memory = options.max_memory;
    map.sources = path.map(PathBuf::from).into_iter().chain(context.companions).collect();
    Ok(Piece { name: name.into(), format, map, found: context.found })
}

fn decode(bytes: &[u8], format: Format, context: &mut Context) -> Result<Map> {
    refuse_idle_options(format, context.options)?;
    let budget = context.budget;
    let text = || encoding::plain_text(bytes, budget);
    match format {
        Format::Text => table_or_maze(&text()?, context),
        Format::Maze => text::maze::decode(&text()?, context),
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

/// A maze's posts are symbols of a table too, so a text is a maze only where it can be no table.
fn table_or_maze(text: &str, context: &mut Context) -> Result<Map> {
    match text::table::decode(text, context) {
        Err(error)
            if error.kind() == ErrorKind::Input
                && context.options.format.is_none()
                && text::maze::is_maze(text, context.options) =>
        {
            context.notes.list.clear();
            text::maze::decode(text, context)
        }
        table => table,
    }
}

/// To pass over these in silence would give the user other cells than were asked for.
fn refuse_idle_options(format: Format, options: &ReadOptions) -> Result<()> {
    use Format::{Bmp, GeoTiff, Npy, Pgm, Png, Ros};
    if options.cells == Some(Cells::Occupancy) && format != Ros {
        let fault = format!(" needs the YAML of a ROS map, but this file's format is {format}");
        return Err(Error::input(message![Advice::text("cells", Cells::Occupancy), fault]));
    }
    if options.cells == Some(Cells::Elevation)
        && matches!(format, Ros | Format::Tiled | Format::MovingAi)
    {
        return Err(Error::input(format!("a file of the format {format} holds no heights")));
    }
    if !matches!(format, GeoTiff | Npy | Png | Pgm | Bmp) {
        raster::band::chosen(options, 1)?;
    }
    Ok(())
}

/// The refusal of a format whose Cargo feature is off.
fn left_out(format: Format) -> Error {
    Error::input(format!(
        "this build of gridturn leaves out the format {format}; save the map as text, .asc or PNG"
    ))
}

fn unsupported(feature: impl Display, remedy: impl Into<Message>) -> Error {
    Error::input(message![feature, " is not supported; ", remedy])
}
