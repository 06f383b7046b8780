//! Saving an answer: the checks before it, and the choice of a writer.

use std::path::{Path, PathBuf};

use super::file::Target;
use super::format::Format;
use super::geojson::Plotter;
use super::side::SideFiles;
use super::{Kind, SaveOptions, asc, csv, npy, write_json_with};
use crate::answer::Raster;
#[cfg(feature = "draw")]
use crate::draw::Scene;
use crate::error::{Error, Result};
use crate::world::World;
use crate::{Answer, Map};

/// Writes an answer to `path`, in the format that its extension names; [`Kind`] lists them.
///
/// An earlier file is replaced only once the new one is complete, and the side files that a GIS
/// kept beside it go with it. The files that the map was read from are never replaced.
///
/// ```no_run
/// use gridturn_io::{Answer, ReadOptions, read, save};
///
/// let map = read(b"S.#\n..G\n", "example", &ReadOptions::new())?;
/// save("map.png", &map, &Answer::map())?;
/// # Ok::<(), gridturn_io::Error>(())
/// ```
pub fn save(path: impl AsRef<Path>, map: &Map, answer: &Answer) -> Result<()> {
    save_with(path, map, answer, &SaveOptions::new()).map(drop)
}

/// Like [`save`], with options. It gives what the user should be told, such as that the format
/// could not name the map's reference system. Each note names the file.
pub fn save_with(
    path: impl AsRef<Path>,
    map: &Map,
    answer: &Answer,
    options: &SaveOptions,
) -> Result<Vec<String>> {
    let path = path.as_ref();
    let notes = write(path, map, answer, options).map_err(|error| error.in_file(path.display()))?;
    Ok(notes.into_iter().map(|note| format!("{}: {note}", path.display())).collect())
}

/// Finds out, before any work is done, whether an answer of this kind can be saved to `path`:
/// the extension fits it, the folder exists and is writable, and it is none of the `inputs`.
pub fn check_output(path: impl AsRef<Path>, kind: Kind, inputs: &[impl AsRef<Path>]) -> Result<()> {
    let path = path.as_ref();
    let check = || {
        Format::of(path, Some(kind), &SaveOptions::new())?;
        Target::new(path, inputs)?.probe()
    };
    check().map_err(|error| error.in_file(path.display()))
}

/// Like [`check_output`], for [`save_with`]. It also finds out whether the format and the options
/// suit the map.
pub fn check_output_with(
    path: impl AsRef<Path>,
    map: &Map,
    kind: Kind,
    options: &SaveOptions,
) -> Result<()> {
    let path = path.as_ref();
    let check = || {
        match Format::of(path, Some(kind), options)? {
            Format::GeoJson => drop(Plotter::new(map, options)?),
            Format::Asc => asc::check(&World::of(map), map.grid().layers())?,
            _ => {}
        }
        Target::new(path, &inputs(map, options))?.probe()
    };
    check().map_err(|error: Error| error.in_file(path.display()))
}

fn inputs(map: &Map, options: &SaveOptions) -> Vec<PathBuf> {
    [map.sources(), &options.inputs].concat()
}

fn write(path: &Path, map: &Map, answer: &Answer, options: &SaveOptions) -> Result<Vec<String>> {
    let format = Format::of(path, Kind::of(answer), options)?;
    answer.check_fits(map.grid())?;
    let inputs = inputs(map, options);
    let target = Target::new(path, &inputs)?.watched(options.watch.clone());
    let (raster, world) = (Raster::new(map.grid(), answer), World::of(map));
    #[cfg(feature = "draw")]
    let drawn = || Answer { contours: &options.contours, ..answer.clone() };
    let mut notes = Vec::new();
    let mut side_files = None;
    match format {
        Format::Json => target.write(|out| write_json_with(out, map, answer, options)),
        Format::Csv => target.write(|out| csv::write(out, map, answer, options)),
        Format::GeoJson => {
            let plotter = Plotter::new(map, options)?;
            let collection = plotter.collection(answer)?;
            notes.extend(plotter.note());
            target.write(|out| collection.write(out))
        }
        Format::Npy => target.write(|out| npy::write(out, map.grid(), answer)),
        Format::Asc => {
            asc::check(&world, raster.layers)?;
            let wkt = world.wkt();
            notes.extend(world.note_of_loss().filter(|_| wkt.is_none()));
            side_files = Some(SideFiles::of_grid(path, &inputs, wkt.as_deref())?);
            target.write(|out| asc::write(out, &world, &raster))
        }
        #[cfg(feature = "geotiff")]
        Format::GeoTiff => {
            let keys = map.georef().and_then(|georef| georef.to_geo_keys());
            notes.extend(world.note_of_loss().filter(|_| keys.is_none()));
            side_files = Some(SideFiles::of_image(path, &inputs));
            super::geotiff::save(&target, &world, keys.as_ref(), &raster)
        }
        #[cfg(feature = "draw")]
        Format::Svg => {
            Scene::new(map, &drawn()).and_then(|scene| target.write(|out| scene.write_svg(out)))
        }
        #[cfg(feature = "draw")]
        Format::Png => {
            side_files = Some(SideFiles::of_image(path, &inputs));
            Scene::for_png(map, &drawn()).and_then(|scene| target.write(|out| scene.write_png(out)))
        }
    }?;
    if let Some(side_files) = side_files {
        notes.extend(side_files.renew()?);
    }
    Ok(notes)
}
