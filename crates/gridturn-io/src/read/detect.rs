//! Tells a map's format from its content, and names the formats that are not read.

use super::{Context, Format, encoding, text, unsupported};
use crate::error::{Error, Result};

/// The GeoTIFF keeps the raster's values, its no-data and its place.
const BY_GDAL: &str = "convert it with `gdal_translate IN OUT.tif`";
const RASTERISE: &str = "make a raster of it with gdal_rasterize";

pub(super) fn format(bytes: &[u8], context: &Context) -> Result<Format> {
    if let Some(format) = binary(bytes)? {
        return Ok(format);
    }
    let start = encoding::glimpse(bytes, context.budget)?;
    let start = start.replace("\r\n", "\n").replace('\r', "\n");
    let start = text::after_lines(&start, context.options.skip_lines.unwrap_or(0));
    let begins_line = |key: &str| {
        let mut words = start.lines().filter_map(|line| line.split_whitespace().next());
        words.any(|word| word.eq_ignore_ascii_case(key))
    };
    let has_key =
        |key: &&str| ["", " ", "\"", "'"].iter().any(|end| start.contains(&format!("{key}{end}:")));
    let is_list = text::list::start(start).is_some() && !context.options.legend.lists('[');
    Ok(if begins_line("byteorder") && begins_line("ncols") {
        return Err(unsupported("an ESRI binary grid (.hdr with .flt or .bil)", BY_GDAL));
    } else if begins_line("ncols") || begins_line("nrows") {
        Format::Asc
    } else if begins_line("north:") && begins_line("rows:") {
        return Err(unsupported("a GRASS ASCII grid", BY_GDAL));
    } else if start.starts_with("DSAA\n") {
        return Err(unsupported("a Surfer grid", BY_GDAL));
    } else if begins_line("height")
        && begins_line("map")
        && (begins_line("type") || begins_line("width"))
    {
        Format::MovingAi
    } else if ["image", "resolution", "origin", "free_thresh"].into_iter().filter(has_key).count()
        > 2
    {
        Format::Ros
    } else if is_tiled(start, is_list)? {
        Format::Tiled
    } else if is_list {
        Format::List
    } else {
        Format::Text
    })
}

/// Any other XML, and any JSON object without a list, is refused: no option could make it a map.
fn is_tiled(start: &str, is_list: bool) -> Result<bool> {
    let packed: String = start.split_whitespace().collect();
    let has = |marks: &[&str]| marks.iter().any(|mark| packed.contains(mark));
    // A row of one-way cells begins with `<` too, but has no attribute and no closing tag.
    if packed.starts_with('<') && has(&["=\"", "='", "</"]) {
        return match () {
            _ if has(&["<VRTDataset"]) => Err(unsupported("a GDAL virtual raster (VRT)", BY_GDAL)),
            _ if has(&["<PAMDataset"]) => Err(Error::input(
                "this is the side file of a raster; give the raster, and it is read too",
            )),
            _ if has(&["<svg"]) => Err(unsupported("an SVG picture", "save it as PNG")),
            _ if has(&["tilewidth="]) => Ok(true),
            _ => Err(Error::input("this is XML or HTML, but not a Tiled map")),
        };
    }
    match () {
        _ if !packed.starts_with("{\"") => Ok(false),
        _ if has(&[r#""layers":[{"#]) && has(&[r#""data":"#, r#""objects":"#, "\"tile"]) => {
            Ok(true)
        }
        _ if has(&[r#""FeatureCollection""#, r#""coordinates":["#]) && has(&[r#""type":"#]) => {
            Err(unsupported("GeoJSON as a map", RASTERISE))
        }
        _ if has(&["\"LDtk"]) => Err(unsupported("an LDtk project", "export it for Tiled")),
        _ if has(&[r#""tiledversion":"#]) => Ok(true),
        _ if is_list => Ok(false),
        _ if has(&[r#""tilewidth":"#]) => Ok(true),
        _ => Err(Error::input(
            "this JSON is not a Tiled map, and does not begin with a list of rows",
        )),
    }
}

/// The format that a file's first bytes announce, if any.
pub(super) fn binary(bytes: &[u8]) -> Result<Option<Format>> {
    let image = |name| Err(unsupported(name, "convert it to PNG"));
    let packed = |name| Err(unsupported(name, "unpack it first"));
    let raster = |name| Err(unsupported(name, BY_GDAL));
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Ok(Some(Format::Png)),
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Ok(Some(Format::Npy)),
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Ok(Some(Format::GeoTiff)),
        [b'P', b'1'..=b'6', space, rest @ ..]
            if space.is_ascii_whitespace()
                && matches!(rest.trim_ascii_start(), [b'#' | b'1'..=b'9', ..]) =>
        {
            Ok(Some(Format::Pgm))
        }
        [b'B', b'M', _, _, _, _, _, _, _, _, _, _, _, _, _, 0, 0, 0, ..] => Ok(Some(Format::Bmp)),
        [b'P', b'7', b'\n', b'W', ..] => image("a PAM image"),
        [0xff, 0xd8, 0xff, ..] => image("a JPEG image"),
        [b'G', b'I', b'F', b'8', ..] => image("a GIF image"),
        [b'%', b'P', b'D', b'F', ..] => image("a PDF"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => image("a WebP image"),
        [b'P', b'K', 3, 4, ..] => Err(unsupported(
            "a zip archive (such as .xlsx or .npz)",
            "unpack it, or save the map as CSV or .npy",
        )),
        [0x1f, 0x8b, ..] => Err(unsupported("a gzip file", "unpack it with `gunzip -k`")),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => packed("a Zstandard file"),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => packed("an xz file"),
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => packed("a bzip2 file"),
        [b'7', b'z', 0xbc, 0xaf, ..] => packed("a 7z archive"),
        [0x89, b'H', b'D', b'F', ..] | [b'C', b'D', b'F', 1 | 2, ..] => {
            raster("an HDF5 or netCDF file")
        }
        [0, 0, 0, 12, b'j', b'P', ..] => raster("a JPEG 2000 image"),
        [0, 0, 0x27, 0x0a, 0, ..] => Err(unsupported("a shapefile", RASTERISE)),
        _ if bytes.starts_with(b"EHFA_HEADER_TAG") => raster("an ERDAS Imagine file"),
        _ if bytes.starts_with(b"GRID1.2\0") => raster("an Arc/Info binary grid"),
        _ if bytes.starts_with(b"SQLite format 3\0") => raster("a GeoPackage or SQLite file"),
        _ => Ok(None),
    }
}
