//! ESRI ASCII grids, and the `.prj` beside one.

use super::{Header, parse_cell};
use crate::error::{Error, Result};
use crate::read::canvas::Canvas;
use crate::read::meaning::{Convention, Meanings};
use crate::read::value::Precision;
use crate::read::{Context, encoding, raster};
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

pub fn decode(text: &str, context: &mut Context) -> Result<Map> {
    let header = Header::read(text, KEYS, context)?;
    let (rows, cols) = (header.count("nrows")?, header.count("ncols")?);
    let georef = with_projection(georef(&header, rows)?, context)?;
    let meanings = Meanings::new(Convention::Raster, context.options)
        .with_nodata(header.number("NODATA_value")?, Precision::Written);
    let mut canvas = Canvas::new(meanings, context.budget).expecting(rows, cols)?;
    // The format lets a row run over several lines, so only the count of values ends one.
    for line in header.body(text, context) {
        let read_value = |word| {
            if canvas.cell().row == rows {
                return Err(Error::input(format!(
                    "there are more values than nrows × ncols, {rows}×{cols}"
                )));
            }
            canvas.push(parse_cell(word).map_err(|cause| canvas.here(cause))?)?;
            if canvas.cell().col == cols { canvas.end_row() } else { Ok(()) }
        };
        let mut words = line.text.split_ascii_whitespace();
        words.try_for_each(read_value).map_err(|error| error.at_line(line.number))?;
    }
    if canvas.cell().row < rows {
        let cause = format!("the values end here, short of nrows × ncols, {rows}×{cols}");
        return Err(canvas.here(Error::input(cause)));
    }
    canvas.finish()?.placed(Some(georef))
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

fn with_projection(georef: Georef, context: &mut Context) -> Result<Georef> {
    let beside = |extension| context.path.map(|path| path.with_extension(extension));
    let Some(path) = ["prj", "PRJ"].into_iter().filter_map(beside).find(|path| path.is_file())
    else {
        return Ok(georef);
    };
    let bytes = context.budget.read_file(&path)?;
    let wkt = encoding::text(&bytes, context.budget).unwrap_or_default();
    let wkt = wkt.trim();
    context.companions.push(path);
    if !wkt.ends_with(']') {
        context
            .notes
            .add("the .prj file is not well-known text, so the reference system is unknown");
        return Ok(georef);
    }
    if wkt.starts_with("GEOG") {
        context.notes.add(raster::IN_DEGREES);
    }
    Ok(epsg(wkt).into_iter().fold(georef.with_wkt(wkt), Georef::with_epsg))
}

fn epsg(wkt: &str) -> Option<u32> {
    // The system's own code is the last thing inside the outer brackets; deeper ones name its parts.
    if let Some((_, last)) = wkt.rsplit_once("[\"EPSG\",")
        && let Some(code) = last.strip_suffix(']')?.trim_end().strip_suffix(']')
    {
        return code.trim().trim_matches('"').parse().ok();
    }
    // ESRI's dialect has no codes, but fixed names for the commonest systems.
    let name = wkt.split('"').nth(1)?;
    let Some(zone) = name.strip_prefix("WGS_1984_UTM_Zone_") else {
        return (name == "GCS_WGS_1984").then_some(4326);
    };
    let (base, zone) = match zone.strip_suffix('N') {
        Some(zone) => (32600, zone),
        None => (32700, zone.strip_suffix('S')?),
    };
    zone.parse().ok().filter(|zone| (1..=60).contains(zone)).map(|zone: u32| base + zone)
}
