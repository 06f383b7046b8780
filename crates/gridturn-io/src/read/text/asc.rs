//! ESRI ASCII grids, and the `.prj` beside one.

use super::{Header, parse_cell};
use crate::error::{Error, Result};
use crate::message::{Advice, message};
use crate::read::canvas::Canvas;
use crate::read::meaning::{Convention, Meanings};
use crate::read::raster::band::Band;
use crate::read::raster::side;
use crate::read::value::{Precision, Value};
use crate::read::{Context, Notes, encoding};
use crate::{Georef, Map};

/// `dx` and `dy` are what GDAL writes for cells that are not square.
const KEYS: &[&str] = &[
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "NODATA_value",
];

/// What ESRI's programs take for no-data where the header names none.
const USUAL_NODATA: f64 = -9999.0;

pub fn decode(text: &str, context: &mut Context) -> Result<Map> {
    let header = Header::read(text, KEYS, context)?;
    let (rows, cols) = (header.count("nrows")?, header.count("ncols")?);
    let auxiliary = side::auxiliary(0, context)?;
    let georef = match (with_projection(georef(&header, rows)?, context)?, &auxiliary.system) {
        (georef, Some(text)) if georef.wkt().is_none() => {
            with_system(georef, text, &mut context.notes)
        }
        (georef, _) => georef,
    };
    let band =
        Band { nodata: header.number("NODATA_value")?, ..Band::default() }.or(auxiliary.band);
    let meanings = Meanings::new(Convention::Raster, context.options);
    let mut is_unsaid = band.nodata.is_none() && !meanings.names(Value::Number(USUAL_NODATA));
    let band = band.or(Band { nodata: Some(USUAL_NODATA), ..Band::default() });
    let scaling = band.scaling(Precision::Written);
    let mut canvas = Canvas::new(band.declare(meanings, Precision::Written), context.budget)
        .expecting(rows, cols)?
        .with_mask(side::mask(0, (rows, cols), context)?);
    // The format lets a row run over several lines, so only the count of values ends one.
    for line in header.body(text, context) {
        let read_value = |word| {
            if canvas.cell().row == rows {
                return Err(Error::input(format!(
                    "there are more values than nrows × ncols, {rows}×{cols}"
                )));
            }
            let value = parse_cell(word).map_err(|cause| canvas.here(cause))?;
            if is_unsaid && value == Value::Number(USUAL_NODATA) {
                is_unsaid = false;
                context.notes.add(message![
                    "the header has no NODATA_value, so -9999 is a wall, as it is to ESRI; ",
                    Advice::numeric("nodata", USUAL_NODATA),
                    " agrees",
                ]);
            }
            canvas.push(match (value, scaling) {
                (Value::Number(stored), Some(scaling)) => Value::Number(scaling.apply(stored)),
                _ => value,
            })?;
            if canvas.cell().col == cols { canvas.end_row() } else { Ok(()) }
        };
        let mut words = line.text.split_ascii_whitespace();
        words.try_for_each(read_value).map_err(|error| error.at_line(line.number))?;
    }
    if canvas.cell().row < rows {
        let cause = format!("the values end here, short of nrows × ncols, {rows}×{cols}");
        return Err(canvas.here(Error::input(cause)));
    }
    canvas.finish(&mut context.found)?.placed(Some(georef))
}

fn georef(header: &Header, rows: usize) -> Result<Georef> {
    let side = |key| match header.number(key)?.or(header.number("cellsize")?) {
        Some(side) if side > 0.0 => Ok(side),
        _ => Err(Error::input("the header needs cellsize, a number above 0")),
    };
    let edge = |corner, centre, side: f64| match (header.number(corner)?, header.number(centre)?) {
        (Some(edge), None) => Ok(edge),
        (None, Some(centre)) => Ok(centre - side / 2.0),
        _ => Err(Error::input(format!("the header needs one of {corner} and {centre}"))),
    };
    let (width, height) = (side("dx")?, side("dy")?);
    let left = edge("xllcorner", "xllcenter", width)?;
    let bottom = edge("yllcorner", "yllcenter", height)?;
    Georef::new([left, width, 0.0, bottom + rows as f64 * height, 0.0, -height])
}

/// Adds the reference system in the `.prj` beside the map, if there is one.
pub fn with_projection(georef: Georef, context: &mut Context) -> Result<Georef> {
    let Some(file) = context.side_file(&["prj"])? else { return Ok(georef) };
    let text = file.read(|bytes| encoding::text(bytes, context.budget)).unwrap_or_default();
    Ok(with_system(georef, text.trim(), &mut context.notes))
}

pub fn with_system(georef: Georef, text: &str, notes: &mut Notes) -> Georef {
    let Some(georef) = georef.with_prj(text) else {
        notes.add("the .prj file is in no known form, so the reference system is unknown");
        return georef;
    };
    georef
}
