//! Answers as JSON, and to files in the format that the extension names.

#[cfg(feature = "save")]
mod asc;
#[cfg(feature = "save")]
mod csv;
#[cfg(feature = "save")]
mod file;
#[cfg(feature = "save")]
mod format;
#[cfg(feature = "save")]
mod geojson;
#[cfg(all(feature = "save", feature = "geotiff"))]
mod geotiff;
mod json;
#[cfg(feature = "save")]
mod npy;
mod options;
#[cfg(feature = "save")]
mod save;
#[cfg(feature = "save")]
mod side;
mod text;

pub use json::{write_json, write_json_with};
pub use options::SaveOptions;
#[cfg(feature = "save")]
pub use {
    format::Kind,
    save::{check_output, check_output_with, save, save_with},
};

/// Stands for no route in a GIS raster. No cost is negative.
const NO_DATA: i16 = -9999;
