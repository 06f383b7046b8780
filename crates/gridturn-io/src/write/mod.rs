//! Answers to files, in the format that the extension names.

mod asc;
mod crs;
mod csv;
mod file;
mod format;
mod geojson;
mod geotiff;
mod json;
mod npy;
mod text;
mod world;

use std::path::Path;

use crate::answer::Raster;
#[cfg(feature = "draw")]
use crate::draw::Scene;
use crate::error::Result;
use crate::{Answer, Map};
#[cfg(feature = "draw")]
pub(crate) use crs::wkt;
use file::Target;
use format::Format;
pub use format::Kind;
pub use json::write_json;
use world::World;

/// Stands for no route in a GIS raster. No cost is negative.
const NO_DATA: i16 = -9999;

/// Writes an answer to `path`, in the format that its extension names; [`Kind`] lists them.
///
/// An earlier file is replaced only once the new one is complete. The files that the map was
/// read from are never replaced.
///
/// ```no_run
/// use gridturn_io::{Answer, ReadOptions, read, save};
///
/// let map = read(b"S.#\n..G\n", "example", &ReadOptions::new())?;
/// save("map.png", &map, &Answer::map())?;
/// # Ok::<(), gridturn_io::Error>(())
/// ```
pub fn save(path: impl AsRef<Path>, map: &Map, answer: &Answer) -> Result<()> {
    let path = path.as_ref();
    write(path, map, answer).map_err(|error| error.in_file(path.display()))
}

/// Finds out, before any work is done, whether an answer of this kind can be saved to `path`:
/// the extension fits it, the folder exists and is writable, and it is none of the `inputs`.
pub fn check_output(path: impl AsRef<Path>, kind: Kind, inputs: &[impl AsRef<Path>]) -> Result<()> {
    let path = path.as_ref();
    let check = || {
        Format::of(path, Some(kind))?;
        Target::new(path, inputs)?.probe()
    };
    check().map_err(|error| error.in_file(path.display()))
}

fn write(path: &Path, map: &Map, answer: &Answer) -> Result<()> {
    let format = Format::of(path, Kind::of(answer))?;
    answer.check_fits(map.grid())?;
    let target = Target::new(path, map.sources())?;
    let raster = Raster::new(map.grid(), answer);
    let world = World::of(map);
    match format {
        Format::Json => target.write(|out| write_json(out, answer)),
        Format::Csv => target.write(|out| csv::write(out, map, answer)),
        Format::GeoJson => target.write(|out| geojson::write(out, &world, answer)),
        Format::Npy => target.write(|out| npy::write(out, map.grid(), answer)),
        Format::Asc => asc::save(path, &target, map, &raster),
        Format::GeoTiff => geotiff::save(&target, &world, &raster),
        #[cfg(feature = "draw")]
        Format::Svg => {
            Scene::new(map, answer).and_then(|scene| target.write(|out| scene.write_svg(out)))
        }
        #[cfg(feature = "draw")]
        Format::Png => {
            Scene::for_png(map, answer).and_then(|scene| target.write(|out| scene.write_png(out)))
        }
    }
}
