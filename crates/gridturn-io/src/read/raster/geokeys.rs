//! The tags that place a GeoTIFF in the world.

use tiff::decoder::ifd::Value;
use tiff::tags::Tag;

use super::IN_DEGREES;
use super::tiff_tags::{Tiff, optional};
use crate::error::Result;
use crate::read::Notes;
use crate::{GeoKeys, Georef};

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const GEOGRAPHIC_SYSTEM: u16 = 2048;
const PROJECTED_SYSTEM: u16 = 3072;
const GEOGRAPHIC_MODEL: u16 = 2;
const PIXEL_IS_AREA: u16 = 1;
const PIXEL_IS_POINT: u16 = 2;
const USER_DEFINED: u16 = 32767;

pub(super) fn georef(tiff: &mut Tiff, notes: &mut Notes) -> Result<Option<Georef>> {
    let mut doubles = |tag| optional(tiff, tag, Value::into_f64_vec);
    let (scale, ties) = (doubles(Tag::ModelPixelScaleTag)?, doubles(Tag::ModelTiepointTag)?);
    let (matrix, parameters) =
        (doubles(Tag::ModelTransformationTag)?, doubles(Tag::GeoDoubleParamsTag)?);
    let mut t = match (&scale[..], &ties[..], &matrix[..]) {
        (&[width, height, ..], &[col, row, _, x, y, ..], _) => {
            [x - col * width, width, 0.0, y + row * height, 0.0, -height]
        }
        (_, _, &[a, b, _, x, c, d, _, y, ..]) => [x, a, b, y, c, d],
        _ => {
            if !ties.is_empty() {
                notes.add("ground control points are not supported, so the map has no coordinates; gdalwarp applies them");
            }
            return Ok(None);
        }
    };
    let mut directory = optional(tiff, Tag::GeoKeyDirectoryTag, Value::into_u16_vec)?;
    if let Some(raster) =
        key(&mut directory, RASTER_TYPE).filter(|raster| **raster == PIXEL_IS_POINT)
    {
        // The tags give the centre of the first cell, and we keep its corner.
        *raster = PIXEL_IS_AREA;
        t[0] -= (t[1] + t[2]) / 2.0;
        t[3] -= (t[4] + t[5]) / 2.0;
    }
    let mut georef = Georef::new(t)?;
    let in_degrees =
        key(&mut directory, MODEL_TYPE).is_some_and(|model| *model == GEOGRAPHIC_MODEL);
    if in_degrees {
        notes.add(IN_DEGREES);
    }
    // A projection of the file's own also names a geographic system, which is only its base.
    let system = if in_degrees { GEOGRAPHIC_SYSTEM } else { PROJECTED_SYSTEM };
    if let Some(&mut code @ 1..USER_DEFINED) = key(&mut directory, system) {
        georef = georef.with_epsg(code.into());
    }
    if !directory.is_empty() {
        // A name in an old code page is no reason to refuse the map.
        let ascii = optional(tiff, Tag::GeoAsciiParamsTag, Value::into_string).unwrap_or_default();
        georef = georef.with_geo_keys(GeoKeys::new(directory, parameters, ascii));
    }
    Ok(Some(georef))
}

/// After a header of four numbers, each key has four: its id, where its value is (0 for here),
/// a count and the value.
fn key(directory: &mut [u16], id: u16) -> Option<&mut u16> {
    let mut keys = directory.as_chunks_mut::<4>().0.iter_mut().skip(1);
    keys.find(|key| key[0] == id && key[1] == 0).map(|key| &mut key[3])
}
