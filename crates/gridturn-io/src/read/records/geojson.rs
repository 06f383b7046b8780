//! The shapes in a GeoJSON file, and where they lie on a map.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;

use super::json::{self, LineFinder, Object};
use crate::Map;
use crate::budget::Budget;
use crate::crs::System;
use crate::error::{Error, Result};
use crate::read::encoding;
use crate::read::spelling::quoted;
use crate::world::{Placement, Point};

/// What a GeoJSON file holds, in its own coordinates.
pub(crate) struct Vectors<'a> {
    pub shapes: Vec<Shape<'a>>,
    /// What its `crs` member names, which may be no system on the earth.
    declared: Option<Option<System>>,
}

/// A geometry, or one part of a multiple one.
pub(crate) struct Shape<'a> {
    pub figure: Figure,
    /// One for a point or a line. A polygon has its outline and then its holes.
    pub paths: Vec<Vec<Point>>,
    /// The third number of each point or vertex, or 0. A polygon has none.
    pub heights: Vec<f64>,
    /// Its line in the file.
    pub line: usize,
    properties: Option<&'a RawValue>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Figure {
    Point,
    Line,
    Polygon,
}

/// Any GeoJSON object. Its type says which of the members count.
#[derive(Deserialize)]
struct Node<'a> {
    #[serde(rename = "type")]
    kind: String,
    crs: Option<Value>,
    #[serde(borrow, alias = "geometries")]
    features: Option<Vec<Node<'a>>>,
    #[serde(borrow)]
    geometry: Option<Box<Node<'a>>>,
    #[serde(borrow)]
    properties: Option<&'a RawValue>,
    #[serde(borrow)]
    coordinates: Option<&'a RawValue>,
}

/// A position, and the height after it or 0.
#[derive(Deserialize)]
#[serde(try_from = "Vec<f64>")]
struct Position(Point, f64);

impl TryFrom<Vec<f64>> for Position {
    type Error = &'static str;

    fn try_from(numbers: Vec<f64>) -> Result<Position, &'static str> {
        let point = numbers.first_chunk().ok_or("a position needs an X and a Y")?;
        Ok(Position(*point, numbers.get(2).copied().unwrap_or(0.0)))
    }
}

/// The text in `bytes`, if that is GeoJSON. A map is not decoded only to find that it is not.
pub(crate) fn geojson_text<'a>(bytes: &'a [u8], budget: &Budget) -> Result<Option<Cow<'a, str>>> {
    if !encoding::glimpse(bytes, budget).is_ok_and(|start| start.contains('{')) {
        return Ok(None);
    }
    Ok(Some(encoding::plain_text(bytes, budget)?).filter(|text| is_geojson(text)))
}

/// Whether a text has GeoJSON's words, which none of our other inputs has.
pub(super) fn is_geojson(text: &str) -> bool {
    let has = |word: &str| text.contains(&format!("\"{word}\""));
    text.contains('{')
        && has("type")
        && ["coordinates", "Feature", "FeatureCollection"].into_iter().any(has)
}

impl<'a> Vectors<'a> {
    pub fn parse(text: &'a str, budget: &Budget) -> Result<Vectors<'a>> {
        // The shortest position has six bytes, and is held twice in lists that grow by doubling.
        // An object is a node in such a list, or in a box.
        let count = |opener| memchr::memchr_iter(opener, text.as_bytes()).count() as u64;
        budget.claim(64 * count(b'[') + 160 * count(b'{'))?;
        let mut vectors = Vectors { shapes: Vec::new(), declared: None };
        let mut lines = LineFinder::new(text);
        // There may be a feature on each line, with no collection around them.
        for node in serde_json::Deserializer::from_str(text).into_iter::<Node>() {
            let node = node.map_err(|error| {
                let line = error.line();
                json::malformed(error).at_line(line)
            })?;
            if let Some(crs) = &node.crs {
                vectors.declared = Some(system(crs)?);
            }
            vectors.add(node, None, &mut lines, budget)?;
        }
        Ok(vectors)
    }

    fn add(
        &mut self,
        node: Node<'a>,
        properties: Option<&'a RawValue>,
        lines: &mut LineFinder,
        budget: &Budget,
    ) -> Result<()> {
        let properties = node.properties.or(properties);
        let Some(list) = node.coordinates else {
            if !matches!(&*node.kind, "Feature" | "FeatureCollection" | "GeometryCollection") {
                return Err(Error::input(format!(
                    "{} is no type of GeoJSON, or lacks its coordinates",
                    quoted(&node.kind)
                )));
            }
            let inner = node.features.into_iter().flatten().chain(node.geometry.map(|one| *one));
            return inner
                .into_iter()
                .try_for_each(|node| self.add(node, properties, lines, budget));
        };
        let line = lines.line_of(list);
        let (figure, parts) = parts(&node.kind, list).map_err(|error| error.at_line(line))?;
        for part in parts.into_iter().filter(|part| part.iter().any(|path| !path.is_empty())) {
            let path = if figure == Figure::Polygon { &[][..] } else { &part[0] };
            let heights = path.iter().map(|at| at.1).collect();
            let points = |path: Vec<Position>| path.into_iter().map(|at| at.0).collect();
            let paths = part.into_iter().map(points).collect();
            budget.take(96, || true)?;
            budget.push(&mut self.shapes, Shape { figure, paths, heights, line, properties })?;
        }
        Ok(())
    }

    /// How the file's coordinates become places on `map`.
    pub fn placement<'m>(&self, map: &'m Map) -> Result<Placement<'m>> {
        // RFC 7946 has only longitude and latitude. But GDAL names no system that lacks a code, and
        // neither do most scripts, so what cannot be degrees is taken to be in the map's own units.
        let could_be_degrees = || self.points().all(|[x, y]| x.abs() <= 360.0 && y.abs() <= 90.0);
        let system =
            self.declared.clone().unwrap_or_else(|| could_be_degrees().then(System::wgs84));
        Placement::new(map, system)
    }

    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.shapes.iter().flat_map(Shape::points)
    }
}

impl Shape<'_> {
    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.paths.iter().flatten().copied()
    }

    /// The layer of a vertex: on a map that has several, its third number.
    pub fn layer(&self, vertex: usize, map: &Map) -> Result<usize> {
        match map.grid().layers() {
            1 => Ok(0),
            _ => map.parse_layer(&self.heights[vertex].to_string()),
        }
    }

    /// A property of its feature, as text; empty where there is none.
    pub fn property(&self, key: &str) -> String {
        let object = self.properties.and_then(|object| Object::parse(object.get()).ok());
        object.and_then(|object| object.get(key)).map(json::scalar).unwrap_or_default()
    }
}

/// The paths of each part of a geometry.
fn parts(kind: &str, list: &RawValue) -> Result<(Figure, Vec<Vec<Vec<Position>>>)> {
    fn each<T: DeserializeOwned>(kind: &str, list: &RawValue) -> Result<Vec<T>> {
        let parts = match kind.starts_with("Multi") || list.get() == "[]" {
            true => serde_json::from_str(list.get()),
            false => serde_json::from_str(list.get()).map(|part| vec![part]),
        };
        parts.map_err(|_| {
            Error::input(format!("{} are not the coordinates of a {kind}", quoted(list.get())))
        })
    }
    Ok(match kind.strip_prefix("Multi").unwrap_or(kind) {
        "Point" => {
            (Figure::Point, each(kind, list)?.into_iter().map(|at| vec![vec![at]]).collect())
        }
        "LineString" => (Figure::Line, each(kind, list)?.into_iter().map(|at| vec![at]).collect()),
        "Polygon" => (Figure::Polygon, each(kind, list)?),
        _ => return Err(Error::input(format!("{} is no GeoJSON geometry", quoted(kind)))),
    })
}

/// The system that a `crs` member names, in the GeoJSON of 2008 or as GDAL extends it.
fn system(crs: &Value) -> Result<Option<System>> {
    let properties = &crs["properties"];
    let code = properties["code"].to_string();
    let name = properties["name"].as_str().unwrap_or(&code).trim();
    // With a height, as `crs,crs:EPSG::27700,crs:EPSG::5701`, the first is the one on the ground.
    let flat = name.split(",crs:").nth(1).unwrap_or(name);
    match flat.rsplit([':', '/']).next().unwrap_or(flat) {
        _ if name.ends_with(']') => Ok(System::from_wkt(name)),
        "CRS84" | "CRS84h" => Ok(Some(System::wgs84())),
        code => code.parse().map(|code| Some(System::from_epsg(code))).map_err(|_| {
            let name = quoted(&crs["properties"].to_string());
            Error::input(format!("its crs, {name}, is neither an EPSG code nor well-known text"))
        }),
    }
}
