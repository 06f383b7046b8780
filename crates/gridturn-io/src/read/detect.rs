//! Tells a map's format from its content.

use super::{Context, Format, encoding, text, unsupported};
use crate::error::Result;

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
    Ok(if begins_line("ncols") || begins_line("nrows") {
        Format::Asc
    } else if begins_line("height")
        && begins_line("map")
        && (begins_line("type") || begins_line("width"))
    {
        Format::MovingAi
    } else if ["image", "resolution", "origin", "free_thresh"].into_iter().filter(has_key).count()
        > 2
    {
        Format::Ros
    } else if text::list::start(start).is_some() && !context.options.legend.lists('[') {
        Format::List
    } else {
        Format::Text
    })
}

/// The format that a file's first bytes announce, if any.
pub(super) fn binary(bytes: &[u8]) -> Result<Option<Format>> {
    let image = |name| Err(unsupported(name, "convert it to PNG"));
    let packed = |name| Err(unsupported(name, "unpack it, or save the map as CSV or .npy"));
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
        [b'P', b'7', b'\n', b'W', ..] => image("a PAM image"),
        [0xff, 0xd8, 0xff, ..] => image("a JPEG image"),
        [b'G', b'I', b'F', b'8', ..] => image("a GIF image"),
        [b'B', b'M', _, _, _, _, 0, 0, ..] => image("a BMP image"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => image("a WebP image"),
        [b'P', b'K', 3, 4, ..] => packed("a zip archive (such as .xlsx or .npz)"),
        [0x1f, 0x8b, ..] => packed("a gzip file"),
        [0x89, b'H', b'D', b'F', ..] | [b'C', b'D', b'F', 1 | 2, ..] => {
            Err(unsupported("an HDF5 or netCDF file", "convert it to GeoTIFF with gdal_translate"))
        }
        _ => Ok(None),
    }
}
