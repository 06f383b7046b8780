//! The choices that a user can make about how a map is read.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use gridturn::Heading;

use super::Legend;
use crate::Error;

/// How to read a map. The defaults tell all that they can from the content.
///
/// ```
/// use gridturn_io::{Cells, ReadOptions};
///
/// let options = ReadOptions::new().cells(Cells::Weights).nodata(-9999.0);
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ReadOptions {
    pub(super) format: Option<Format>,
    pub(super) cells: Option<Cells>,
    pub(super) legend: Legend,
    pub(super) nodata: Vec<f64>,
    pub(super) unknown: Unknown,
    pub(super) skip_lines: Option<usize>,
    pub(super) skip_footer: usize,
    pub(super) separator: Option<Separator>,
    pub(super) band: Option<usize>,
    pub(super) tile_layer: Option<String>,
    pub(super) wall_property: Option<String>,
    pub(super) max_memory: Option<u64>,
    pub(super) layers: Vec<PathBuf>,
    pub(super) links: Vec<PathBuf>,
    pub(super) elevation: Option<PathBuf>,
    pub(super) heading_weights: Vec<(Heading, PathBuf)>,
    pub(super) cell_size: Option<f64>,
    pub(super) layer_height: Option<f64>,
    /// Whether the file's numbers are wanted as they are, and not as the weights of a grid.
    pub(super) numbers_only: bool,
    /// No-data values for a format that cannot declare its own.
    pub(super) spare_nodata: Vec<f64>,
}

impl ReadOptions {
    /// The defaults.
    pub fn new() -> ReadOptions {
        ReadOptions::default()
    }

    /// Reads the file as this format, whatever it looks like.
    pub fn format(mut self, format: Format) -> ReadOptions {
        self.format = Some(format);
        self
    }

    /// Reads numbers and grey levels as classes, weights or heights, whatever is usual for the format.
    pub fn cells(mut self, cells: Cells) -> ReadOptions {
        self.cells = Some(cells);
        self
    }

    /// Gives symbols and values a meaning.
    pub fn legend(mut self, legend: Legend) -> ReadOptions {
        self.legend = legend;
        self
    }

    /// Adds a value that stands for a wall. It may be NaN.
    pub fn nodata(mut self, value: f64) -> ReadOptions {
        self.nodata.push(value);
        self
    }

    /// Says what the unknown cells of a ROS map are.
    pub fn unknown(mut self, unknown: Unknown) -> ReadOptions {
        self.unknown = unknown;
        self
    }

    /// Skips exactly this many lines of a text map, and takes no line after them for a title,
    /// a size line or a header.
    pub fn skip_lines(mut self, lines: usize) -> ReadOptions {
        self.skip_lines = Some(lines);
        self
    }

    /// Leaves out this many lines at the end of a text map. Blank lines after them do not count.
    pub fn skip_footer(mut self, lines: usize) -> ReadOptions {
        self.skip_footer = lines;
        self
    }

    /// Says what stands between the cells of a text map.
    pub fn separator(mut self, separator: Separator) -> ReadOptions {
        self.separator = Some(separator);
        self
    }

    /// Reads this band of a raster, counted from 1.
    pub fn band(mut self, band: usize) -> ReadOptions {
        self.band = Some(band);
        self
    }

    /// Reads this layer of a Tiled map. One in a group may be named as `GROUP/LAYER`.
    pub fn tile_layer(mut self, name: impl Into<String>) -> ReadOptions {
        self.tile_layer = Some(name.into());
        self
    }

    /// Makes walls only of the tiles of a Tiled map for which this property is true.
    pub fn wall_property(mut self, name: impl Into<String>) -> ReadOptions {
        self.wall_property = Some(name.into());
        self
    }

    /// Adds the map in a file as a layer above those so far. It is read with these same options.
    pub fn layer(mut self, path: impl Into<PathBuf>) -> ReadOptions {
        self.layers.push(path.into());
        self
    }

    /// Adds the links in a CSV file with the columns `from_row,from_col,to_row,to_col,cost`, and
    /// perhaps `from_layer,to_layer,one_way`.
    pub fn links(mut self, path: impl Into<PathBuf>) -> ReadOptions {
        self.links.push(path.into());
        self
    }

    /// Takes the height of each cell from a file with the same cells. Its no-data cells are walls.
    pub fn elevation(mut self, path: impl Into<PathBuf>) -> ReadOptions {
        self.elevation = Some(path.into());
        self
    }

    /// Takes a factor on the step that leaves each cell with this heading from a file with the same
    /// cells. Infinity or no-data forbids the step.
    pub fn heading_weights(mut self, heading: Heading, path: impl Into<PathBuf>) -> ReadOptions {
        self.heading_weights.push((heading, path.into()));
        self
    }

    /// Gives the side of a cell on the ground, for a map that has no coordinates.
    pub fn cell_size(mut self, size: f64) -> ReadOptions {
        self.cell_size = Some(size);
        self
    }

    /// Gives the distance on the ground between two layers, which is otherwise one cell.
    pub fn layer_height(mut self, height: f64) -> ReadOptions {
        self.layer_height = Some(height);
        self
    }

    /// Refuses a map that takes more than this many bytes to read. The default is
    /// [`available_memory`](crate::available_memory).
    ///
    /// The same limit binds each file of queries, route and picture that goes with the map.
    pub fn max_memory(mut self, bytes: u64) -> ReadOptions {
        self.max_memory = Some(bytes);
        self
    }

    /// Whether the user has said what the values mean, and so needs no hint about that.
    pub(super) fn gives_meanings(&self) -> bool {
        self.cells.is_some() || !self.legend.is_empty() || !self.nodata.is_empty()
    }
}

/// The values of one option, with every spelling that users know them by, such as a format's extensions.
macro_rules! option_values {
    ($(#[$doc:meta])* $type:ident, $what:literal {
        $($(#[$attribute:meta])* $variant:ident = $name:literal $(| $alias:literal)*,)*
    }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $(#[$doc])*
        #[non_exhaustive]
        pub enum $type {
            $($(#[$attribute])* #[doc = concat!("\n\nAs text: `", $name, "`.")] $variant,)*
        }

        impl $type {
            /// The name of each choice.
            pub const NAMES: &'static [&'static str] = &[$($name),*];
        }

        impl FromStr for $type {
            type Err = Error;

            fn from_str(text: &str) -> Result<$type, Error> {
                match text.to_ascii_lowercase().as_str() {
                    $($name $(| $alias)* => Ok($type::$variant),)*
                    _ => Err(Error::input(format!(
                        "{text:?} is not {}: the choices are {}", $what, $type::NAMES.join(", ")
                    ))),
                }
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self { $($type::$variant => $name,)* })
            }
        }
    };
}

option_values! {
    /// A kind of map file.
    Format, "a map format" {
        /// Characters or numbers, one row to a line.
        Text = "text" | "txt" | "csv" | "tsv",
        /// A JSON or Python nested list.
        List = "list" | "json",
        /// A Moving AI `.map`.
        MovingAi = "movingai" | "map",
        /// A NumPy array.
        Npy = "npy",
        /// A PNG image.
        Png = "png",
        /// A PGM image, or its relatives PBM and PPM.
        Pgm = "pgm" | "pbm" | "ppm" | "pnm",
        /// A ROS map: YAML that names an image.
        Ros = "ros" | "yaml" | "yml",
        /// An ESRI ASCII grid.
        Asc = "asc",
        /// A GeoTIFF, or a plain TIFF.
        GeoTiff = "geotiff" | "tiff" | "tif",
        /// A BMP image.
        Bmp = "bmp",
        /// An orthogonal map from the Tiled editor, in XML or JSON.
        Tiled = "tiled" | "tmx" | "tmj",
        /// Fences drawn between posts, as `+--+--+` or `o---o---o` with `|`.
        Maze = "maze",
    }
}

option_values! {
    /// What the numbers of a map stand for.
    Cells, "a reading of cells" {
        /// 0 is open, 1 a wall and 2 a cell with no turning. In an image, dark is a wall.
        Classes = "classes",
        /// The cost of a step into the cell.
        Weights = "weights",
        /// For a ROS map: an open cell weighs 1 + the occupancy, from 0 to 99, that Nav2 gives it.
        Occupancy = "occupancy",
        /// Heights, in the units of ground distances. Every cell that has one weighs 1.
        Elevation = "elevation",
    }
}

option_values! {
    /// What the unknown cells of a ROS map are.
    #[derive(Default)]
    Unknown, "a meaning for unknown cells" {
        /// No route enters them.
        #[default]
        Wall = "wall",
        /// They are like free cells.
        Open = "open",
    }
}

option_values! {
    /// What stands between the cells of a text map.
    Separator, "a separator" {
        /// Nothing: each character is a cell.
        None = "none" | "",
        /// Any run of spaces and tabs.
        Space = "space" | " ",
        /// A comma.
        Comma = "comma" | ",",
        /// A semicolon.
        Semicolon = "semicolon" | ";",
        /// One tab.
        Tab = "tab" | "\t" | "\\t",
        /// A vertical bar.
        Bar = "bar" | "|",
    }
}
