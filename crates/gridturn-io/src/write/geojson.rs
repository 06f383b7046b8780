//! Routes as GeoJSON, in the map's own coordinates.

use std::io::{self, Write};

use super::crs;
use super::json::{list, number, string, summary};
use super::world::World;
use crate::answer::{Answer, Body};

/// A reader takes GeoJSON for longitude and latitude unless it is told something else.
const LOCAL: &str = r#"LOCAL_CS["map",UNIT["unknown",1]]"#;

pub(super) fn write(out: &mut impl Write, world: &World, answer: &Answer) -> io::Result<()> {
    write!(out, r#"{{"type":"FeatureCollection","#)?;
    // RFC 7946 dropped `crs` in favour of reprojecting, but GDAL, and so QGIS, still honours it.
    if let Some(name) = crs_name(world) {
        write!(out, r#""crs":{{"type":"name","properties":{{"name":{}}}}},"#, string(name))?;
    }
    write!(out, r#""features":["#)?;
    for (place, &cells) in answer.lines().iter().enumerate() {
        let properties = match &answer.body {
            Body::Route(route) => summary(route),
            _ => format!(r#""sample":{place},"steps":{}"#, cells.len().saturating_sub(1)),
        };
        // A line needs two positions, so a route of one cell gives its only one twice.
        let again = cells.first().filter(|_| cells.len() == 1);
        let position = |&cell| list(world.centre(cell).map(number).into_iter());
        write!(
            out,
            r#"{}{{"type":"Feature","properties":{{{properties},"length":{}}},"geometry":{{"type":"LineString","coordinates":{}}}}}"#,
            if place > 0 { ",\n" } else { "" },
            number(world.length(cells)),
            list(cells.iter().chain(again).map(position)),
        )?;
    }
    writeln!(out, "]}}")
}

fn crs_name(world: &World) -> Option<String> {
    match world.georef.and_then(|georef| georef.epsg()) {
        Some(4326) => None,
        Some(code) => Some(format!("urn:ogc:def:crs:EPSG::{code}")),
        None => Some(world.georef.and_then(crs::wkt).unwrap_or_else(|| LOCAL.into())),
    }
}
