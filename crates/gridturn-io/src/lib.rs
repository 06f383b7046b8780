//! Maps, queries, routes and rules from files, and results to files, for [`gridturn`].
//!
//! ```
//! use gridturn_io::{ReadOptions, read};
//!
//! let map = read(b"S.#\n..G\n", "example", &ReadOptions::new())?;
//! assert!(map.grid().is_blocked((0, 2)));
//! # Ok::<(), gridturn_io::Error>(())
//! ```

// Much of an answer is read only by the pictures and the writers.
#![cfg_attr(
    not(all(feature = "crs", feature = "draw", feature = "geotiff", feature = "save")),
    allow(dead_code, unused)
)]

mod adviser;
mod answer;
mod budget;
mod classes;
mod crs;
#[cfg(feature = "draw")]
mod draw;
mod error;
mod georef;
mod ground;
mod map;
mod memory;
mod message;
mod position;
mod read;
mod world;
mod write;
mod zone;

pub use adviser::{Adviser, Note};
pub use answer::{Answer, MapPose};
#[doc(hidden)]
pub use answer::{FailedData, LaidData, LayoutData, Values};
#[doc(hidden)]
pub use classes::Classes;
#[cfg(feature = "draw")]
pub use draw::svg;
pub use error::{Error, ErrorKind};
pub use georef::{GeoKeys, Georef};
pub use map::Map;
pub use memory::available_memory;
pub use message::Advice;
pub use position::Coordinates;
#[doc(hidden)]
pub use read::read_layers;
pub use read::{
    Cells, EndFile, Format, Legend, NetFile, QueryFile, QueryLine, ReadOptions, RouteFile,
    Separator, Unknown, load, load_ends, load_nets, load_queries, load_route, load_rules, read,
    read_ends, read_nets, read_queries, read_route, read_rules,
};
#[cfg(feature = "save")]
pub use write::{Kind, check_output, check_output_with, save, save_with};
pub use write::{SaveOptions, write_json, write_json_with};
pub use zone::Paint;
