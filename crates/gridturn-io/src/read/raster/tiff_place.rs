//! The tags that place a GeoTIFF in the world.

use tiff::decoder::ifd::Value;
use tiff::tags::Tag;

use super::side::Auxiliary;
use super::tiff_tags::{Tiff, optional};
use crate::error::Result;
use crate::read::Context;
use crate::{GeoKeys, Georef};

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const GEOGRAPHIC_SYSTEM: u16 = 2048;
const PROJECTED_SYSTEM: u16 = 3072;
const GEOGRAPHIC_MODEL: u16 = 2;
const PIXEL_IS_AREA: u16 = 1;
const PIXEL_IS_POINT: u16 = 2;
const USER_DEFINED: u16 = 32767;

pub(super) fn georef(
    tiff: &mut Tiff,
    auxiliary: &Auxiliary,
    context: &mut Context,
) -> Result<Option<Georef>> {
    let mut doubles = |tag| optional(tiff, tag, Value::into_f64_vec);
    let (scale, ties) = (doubles(Tag::ModelPixelScaleTag)?, doubles(Tag::ModelTiepointTag)?);
    let (matrix, parameters) =
        (doubles(Tag::ModelTransformationTag)?, doubles(Tag::GeoDoubleParamsTag)?);
    let mut own = match (&scale[..], &ties[..], &matrix[..]) {
        (&[width, height, ..], &[col, row, _, x, y, ..], _) => {
            Some([x - col * width, width, 0.0, y + row * height, 0.0, -height])
        }
        (_, _, &[a, b, _, x, c, d, _, y, ..]) => Some([x, a, b, y, c, d]),
        _ => None,
    };
    let directory = optional(tiff, Tag::GeoKeyDirectoryTag, Value::into_u16_vec)?;
    // A name in an old code page is no reason to refuse the map.
    let ascii = optional(tiff, Tag::GeoAsciiParamsTag, Value::into_string).unwrap_or_default();
    let mut keys = GeoKeys::new(directory, parameters, ascii);
    if keys.code(RASTER_TYPE) == Some(PIXEL_IS_POINT) {
        // The tags give the centre of the first cell, and we keep its corner.
        keys = keys.with_code(RASTER_TYPE, PIXEL_IS_AREA);
        if let Some(t) = &mut own {
            t[0] -= (t[1] + t[2]) / 2.0;
            t[3] -= (t[4] + t[5]) / 2.0;
        }
    }
    let Some(mut georef) = auxiliary.place(own, context)? else {
        if !ties.is_empty() {
            context.notes.add(
                "ground control points are not supported, so the map has no coordinates; gdalwarp \
                 applies them",
            );
        }
        return Ok(None);
    };
    // A .prj may be that of an .asc of the same name, so it counts only beside a world file.
    if auxiliary.system.is_some() || own.is_none() && keys.directory().is_empty() {
        return auxiliary.with_system(georef, context).map(Some);
    }
    let in_degrees = keys.code(MODEL_TYPE) == Some(GEOGRAPHIC_MODEL);
    // A projection of the file's own also names a geographic system, which is only its base.
    let system = if in_degrees { GEOGRAPHIC_SYSTEM } else { PROJECTED_SYSTEM };
    if let Some(code @ 1..USER_DEFINED) = keys.code(system) {
        georef = georef.with_epsg(code.into());
    }
    Ok(Some(if keys.directory().is_empty() { georef } else { georef.with_geo_keys(keys) }))
}
