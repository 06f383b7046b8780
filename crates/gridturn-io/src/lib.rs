//! Maps, queries, routes and rules from files, and results to files, for [`gridturn`].
//!
//! ```
//! use gridturn_io::{ReadOptions, read};
//!
//! let map = read(b"S.#\n..G\n", "example", &ReadOptions::new())?;
//! assert!(map.grid().is_blocked((0, 2)));
//! # Ok::<(), gridturn_io::Error>(())
//! ```

mod answer;
mod budget;
mod classes;
#[cfg(feature = "draw")]
mod draw;
mod error;
mod georef;
mod map;
mod memory;
mod message;
mod read;
mod write;

pub use answer::Answer;
#[doc(hidden)]
pub use answer::RouteData;
#[doc(hidden)]
pub use classes::Classes;
#[cfg(feature = "draw")]
pub use draw::svg;
pub use error::{Error, ErrorKind};
pub use georef::{GeoKeys, Georef};
pub use map::{Coordinates, Map};
pub use memory::available_memory;
pub use message::Advice;
pub use read::{
    Cells, Format, Legend, QueryFile, QueryLine, ReadOptions, RouteFile, Separator, Unknown, load,
    load_queries, load_route, load_rules, read, read_queries, read_route, read_rules,
};
pub use write::{Kind, check_output, save, write_json};
