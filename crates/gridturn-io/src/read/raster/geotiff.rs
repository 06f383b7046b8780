//! GeoTIFF rasters of one band.

use std::io::Cursor;

use tiff::decoder::Decoder;
use tiff::decoder::ifd::Value;
use tiff::tags::Tag;

use super::geokeys::georef;
use super::tiff_cells::Layout;
use super::tiff_tags::{Tiff, damaged, number, optional};
use crate::Map;
use crate::error::{Error, Result};
use crate::read::canvas::Canvas;
use crate::read::meaning::{Convention, Meanings};
use crate::read::spelling::quoted;
use crate::read::{Context, Notes, unsupported};

const GDAL_METADATA: Tag = Tag::Unknown(42112);

pub fn decode(bytes: &[u8], context: &mut Context) -> Result<Map> {
    let mut tiff = Decoder::new(Cursor::new(bytes)).map_err(damaged)?;
    refuse_unsupported(&mut tiff)?;
    let layout = Layout::read(&mut tiff, bytes)?;
    let georef = georef(&mut tiff, &mut context.notes)?;
    let nodata = match optional(&mut tiff, Tag::GdalNodata, Value::into_string)?.trim() {
        "" => None,
        text => Some(text.parse().map_err(|_| {
            Error::input(format!("the no-data value {} is not a number", quoted(text)))
        })?),
    };
    let meanings = Meanings::new(Convention::Raster, context.options)
        .with_nodata(nodata, layout.sample.precision())
        .rounded(|number| layout.sample.stored(number));
    let mut canvas = Canvas::new(meanings, context.budget)
        .with_palette(palette(&mut tiff)?)
        .expecting(layout.rows, layout.cols)?;
    layout.paint(nodata.unwrap_or(0.0), &mut canvas, context.budget)?;
    look_at_later_images(&mut tiff, &mut context.notes)?;
    canvas.finish()?.placed(georef)
}

/// The colours of a raster of bytes. The tag holds every red, then every green and every blue.
fn palette(tiff: &mut Tiff) -> Result<Vec<[u8; 3]>> {
    if number(tiff, Tag::BitsPerSample, 1)? > 8 {
        return Ok(Vec::new());
    }
    let levels = optional(tiff, Tag::ColorMap, Value::into_u16_vec).unwrap_or_default();
    // Some writers store 8 bits where the standard wants 16.
    let shift = if levels.iter().all(|&level| level < 256) { 0 } else { 8 };
    let len = levels.len() / 3;
    Ok((0..len)
        .map(|at| [0, 1, 2].map(|plane| (levels[plane * len + at] >> shift) as u8))
        .collect())
}

fn refuse_unsupported(tiff: &mut Tiff) -> Result<()> {
    let bands = number(tiff, Tag::SamplesPerPixel, 1)?;
    if bands != 1 {
        return Err(unsupported(
            format!("a TIFF of {bands} bands"),
            "pick one with `gdal_translate -b 1`",
        ));
    }
    if number(tiff, Tag::Orientation, 1)? != 1 || number(tiff, Tag::FillOrder, 1)? != 1 {
        return Err(unsupported("a TIFF in an unusual orientation or bit order", "save it again"));
    }
    let metadata = optional(tiff, GDAL_METADATA, Value::into_string).unwrap_or_default();
    let differs = |role: &str, usual: f64| {
        let value = metadata.split_once(role).and_then(|(_, rest)| rest.split(['>', '<']).nth(1));
        value.is_some_and(|value| value.trim().parse() != Ok(usual))
    };
    if differs("role=\"scale\"", 1.0) || differs("role=\"offset\"", 0.0) {
        let remedy = "apply them with `gdal_translate -unscale -ot Float32`";
        return Err(unsupported("a band with a scale or an offset", remedy));
    }
    Ok(())
}

/// Overviews do not matter, but a mask would hold walls.
fn look_at_later_images(tiff: &mut Tiff, notes: &mut Notes) -> Result<()> {
    let mut pages = 1;
    for _ in 0..64 {
        if !tiff.more_images() || tiff.next_image().is_err() {
            break;
        }
        match number(tiff, Tag::NewSubfileType, 0)? {
            kind if kind & 4 != 0 => {
                let remedy = "turn it into no-data with `gdalwarp -dstnodata VALUE`";
                return Err(unsupported("a mask band", remedy));
            }
            kind => pages += 1 - (kind & 1),
        }
    }
    if pages > 1 {
        notes.add(format_args!("read only the first of {pages} pages"));
    }
    Ok(())
}
