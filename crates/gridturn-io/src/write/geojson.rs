//! Routes as GeoJSON, in the map's own coordinates.

use std::io::{self, Write};

use gridturn::Cell;
use serde::Serialize;
use serde_json::{Value, json};

use super::crs;
use super::json::{self, Summary};
use super::world::World;
use crate::answer::{Answer, Body, Member};

/// A reader takes GeoJSON for longitude and latitude unless it is told something else.
const LOCAL: &str = r#"LOCAL_CS["map",UNIT["unknown",1]]"#;

#[derive(Serialize)]
#[serde(tag = "type")]
struct FeatureCollection<'a> {
    /// RFC 7946 dropped this in favour of reprojecting, but GDAL, and so QGIS, still honours it.
    #[serde(skip_serializing_if = "Option::is_none")]
    crs: Option<Value>,
    features: Vec<Feature<'a>>,
}

#[derive(Serialize)]
#[serde(tag = "type")]
struct Feature<'a> {
    properties: Properties<'a>,
    geometry: Geometry,
}

#[derive(Serialize)]
#[serde(tag = "type", content = "coordinates")]
enum Geometry {
    LineString(Vec<[f64; 2]>),
}

#[derive(Default, Serialize)]
struct Properties<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    route: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sample: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<usize>,
    #[serde(flatten)]
    summary: Option<Summary>,
    length: f64,
}

pub(super) fn write(out: &mut impl Write, world: &World, answer: &Answer) -> io::Result<()> {
    let line = |cells: &[Cell], properties| {
        // A line needs two positions, so a route of one cell gives its only one twice.
        let again = cells.first().filter(|_| cells.len() == 1);
        let points = cells.iter().chain(again).map(|&cell| world.centre(cell)).collect();
        let properties = Properties { length: world.length(cells), ..properties };
        Feature { properties, geometry: Geometry::LineString(points) }
    };
    let of = |route| Properties { summary: Some(Summary::of(route)), ..Properties::default() };
    let features = match &answer.body {
        Body::Route(route) => vec![line(route.cells, of(route))],
        Body::Routes(members) => (members.iter().enumerate())
            .filter_map(|(number, Member { name, route })| {
                let (route, name) = (route.as_ref()?, name.as_deref());
                Some(line(route.cells, Properties { route: Some(number), name, ..of(route) }))
            })
            .collect(),
        _ => (answer.lines().into_iter().enumerate())
            .map(|(number, cells)| {
                let (sample, steps) = (Some(number), Some(cells.len().saturating_sub(1)));
                line(cells, Properties { sample, steps, ..Properties::default() })
            })
            .collect(),
    };
    let crs = crs_name(world).map(|name| json!({"type": "name", "properties": {"name": name}}));
    json::line(out, &FeatureCollection { crs, features })
}

fn crs_name(world: &World) -> Option<String> {
    match world.georef.and_then(|georef| georef.epsg()) {
        Some(4326) => None,
        Some(code) => Some(format!("urn:ogc:def:crs:EPSG::{code}")),
        None => Some(world.georef.and_then(crs::wkt).unwrap_or_else(|| LOCAL.into())),
    }
}
