//! Maps that are binary arrays or images.

mod geokeys;
pub mod geotiff;
pub mod image;
pub mod npy;
mod png;
mod pnm;
pub mod ros;
mod sample;
mod tiff_cells;
mod tiff_tags;

use crate::error::Error;

pub(super) const IN_DEGREES: &str = "the map is in degrees, so its cells are not square on the ground, \
    but steps and turns are priced as if they were; project it first, as `gdalwarp -t_srs` does";

fn cut_short() -> Error {
    Error::input("the file is cut short: it holds fewer cells than its header says")
}
