//! Maps that are binary arrays or images.

pub mod band;
#[cfg(feature = "bmp")]
mod bmp;
#[cfg(feature = "geotiff")]
pub mod geotiff;
pub mod image;
#[cfg(feature = "npy")]
pub mod npy;
mod png;
#[cfg(feature = "pgm")]
mod pnm;
#[cfg(feature = "ros")]
pub mod ros;
#[cfg(any(feature = "geotiff", feature = "npy"))]
mod sample;
pub mod side;
#[cfg(feature = "geotiff")]
mod tiff_cells;
#[cfg(feature = "geotiff")]
mod tiff_picture;
#[cfg(feature = "geotiff")]
mod tiff_place;
#[cfg(feature = "geotiff")]
mod tiff_tags;

use crate::error::Error;

fn cut_short() -> Error {
    Error::input("the file is cut short: it holds fewer cells than its header says")
}
