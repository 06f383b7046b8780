//! The files that a GIS keeps beside a raster. It believes them over the raster itself, so those of
//! an earlier one would misplace the new one, or show the old costs.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use super::file::{Target, is_same_file};
use crate::error::{Error, Result};

/// Added to the whole name: metadata, overviews, masks and attribute tables.
const SUFFIXES: [&str; 10] = [
    "aux.xml",
    "aux",
    "ovr",
    "ovr.aux.xml",
    "ovr.ovr",
    "msk",
    "msk.aux.xml",
    "msk.ovr",
    "vat.dbf",
    "vat.cpg",
];

/// The other formats that take a `.prj` file of their own name.
const SHARE_A_PRJ: [&str; 4] = ["shp", "flt", "bil", "xyz"];

/// What is to become of the side files of one raster, once that is written.
pub(super) struct SideFiles {
    stale: Vec<PathBuf>,
    prj: Option<(PathBuf, Target, String)>,
    notes: Vec<String>,
}

impl SideFiles {
    /// Those of a GeoTIFF or a picture, which needs none.
    pub fn of_image(path: &Path, inputs: &[PathBuf]) -> SideFiles {
        let mut files = SideFiles::named_after(path, inputs);
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        // A world file of `.tif` is `.tfw` or `.tifw`. The short name may also be a `.tiff`'s.
        let short = if extension == "png" { "pgw" } else { "tfw" };
        let worlds = [short.into(), extension + "w"].map(|world| spellings(path, &world));
        let is_free = |world: &PathBuf| namesake(world, inputs).is_none();
        files.stale.extend(worlds.into_iter().flatten().filter(is_free));
        files
    }

    /// Those of an ASCII grid, whose reference system goes in a `.prj` file.
    pub fn of_grid(path: &Path, inputs: &[PathBuf], wkt: Option<&str>) -> Result<SideFiles> {
        let mut files = SideFiles::named_after(path, inputs);
        let earlier: Vec<_> = spellings(path, "prj").collect();
        let prj = earlier.first().cloned().unwrap_or_else(|| path.with_extension("prj"));
        let says = |wkt: &str| fs::read_to_string(&prj).is_ok_and(|old| old.trim() == wkt.trim());
        let owner = earlier.first().and_then(|prj| {
            let mut neighbours = SHARE_A_PRJ.iter().flat_map(|format| spellings(path, format));
            reader(prj, inputs).cloned().or_else(|| neighbours.next())
        });
        match (wkt, owner) {
            (Some(wkt), _) if says(wkt) => {}
            (_, Some(owner)) => files.notes.push(format!(
                "{} belongs to {}, so it stays as it is, and a GIS will take it for this file's too",
                prj.display(),
                owner.display()
            )),
            (Some(wkt), None) => {
                let target = Target::new(&prj, inputs).map_err(|e| e.in_file(prj.display()))?;
                files.prj = Some((prj, target, wkt.into()));
            }
            (None, None) => files.stale.extend(earlier),
        }
        Ok(files)
    }

    fn named_after(path: &Path, inputs: &[PathBuf]) -> SideFiles {
        // The extension that is added here is the one that each suffix replaces.
        let mut longer = path.as_os_str().to_owned();
        longer.push(".x");
        let mut stale: Vec<_> =
            SUFFIXES.iter().flat_map(|suffix| spellings(longer.as_ref(), suffix)).collect();
        // Erdas overviews share their extension with LaTeX's files.
        let is_erdas = |aux: &PathBuf| begins_with(aux, b"EHFA_HEADER_TAG");
        let erdas = spellings(path, "aux").filter(is_erdas);
        stale.extend(erdas.filter(|aux| namesake(aux, inputs).is_none()));
        stale.retain(|side| !inputs.iter().any(|input| is_same_file(input, side)));
        SideFiles { stale, prj: None, notes: Vec::new() }
    }

    /// Writes and removes them, and gives the notes for the user.
    pub fn renew(self) -> Result<Vec<String>> {
        if let Some((path, target, wkt)) = &self.prj {
            let written = target.write(|out| out.write_all(wkt.as_bytes()));
            written.map_err(|error| error.in_file(path.display()))?;
        }
        // Where case does not count, two of the names are one file.
        for path in self.stale.iter().filter(|path| path.is_file()) {
            fs::remove_file(path).map_err(|error| Error::os(error).in_file(path.display()))?;
        }
        Ok(self.notes)
    }
}

/// The files that there are with this extension, in small letters or in capitals.
fn spellings(path: &Path, extension: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let paths = [extension.into(), extension.to_uppercase()].map(|end| path.with_extension(end));
    paths.into_iter().filter(|path| path.is_file())
}

/// The input that a side file was read with.
fn reader<'a>(side: &Path, inputs: &'a [PathBuf]) -> Option<&'a PathBuf> {
    let itself = inputs.iter().find(|input| is_same_file(input, side))?;
    namesake(side, inputs).or(Some(itself))
}

/// The first input whose name differs from that of a side file only in the extension.
fn namesake<'a>(side: &Path, inputs: &'a [PathBuf]) -> Option<&'a PathBuf> {
    let extension = side.extension()?;
    inputs.iter().find(|input| is_same_file(&input.with_extension(extension), side))
}

fn begins_with(path: &Path, signature: &[u8]) -> bool {
    let mut start = vec![0; signature.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == signature
}
