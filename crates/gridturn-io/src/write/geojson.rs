//! Routes and contours as GeoJSON.

use std::io::{self, Write};

use gridturn::Cell;
use serde::Serialize;
use serde_json::{Value, json};

use super::SaveOptions;
use super::json::{self, Summary};
use crate::Map;
use crate::answer::{Answer, Body, Member, Raster, RouteData, outline};
use crate::budget::Budget;
use crate::crs::{Reprojection, System};
use crate::error::{Error, Result};
use crate::message::{Advice, message};
use crate::world::{Point, World};

/// A reader takes GeoJSON for longitude and latitude unless it is told something else.
const LOCAL: &str = r#"LOCAL_CS["map",UNIT["unknown",1]]"#;

#[derive(Serialize)]
#[serde(tag = "type")]
pub(super) struct FeatureCollection<'a> {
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
    Point(Point),
    LineString(Vec<Point>),
    MultiPolygon(Vec<Vec<Vec<Point>>>),
}

/// None of them is a list, which a GIS could not keep in a column.
#[derive(Serialize)]
struct Properties<'a> {
    #[serde(flatten)]
    owner: Owner<'a>,
    #[serde(flatten)]
    facts: Facts,
}

/// Which of several a feature belongs to.
#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
enum Owner<'a> {
    Only {},
    Route {
        route: usize,
        #[serde(skip_serializing_if = "Option::is_none")]
        name: Option<&'a str>,
    },
    Sample {
        sample: usize,
    },
    End {
        end: usize,
    },
}

#[derive(Serialize)]
#[serde(untagged)]
enum Facts {
    Route {
        #[serde(flatten)]
        summary: Summary,
        length: f64,
        #[serde(skip_serializing_if = "Option::is_none")]
        from_heading: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        to_heading: Option<String>,
    },
    Sample {
        steps: usize,
        length: f64,
    },
    Bend {
        bend: usize,
        angle: f64,
        side: &'static str,
        distance: f64,
    },
    Contour {
        cost: f64,
        #[serde(skip_serializing_if = "Option::is_none")]
        heading: Option<String>,
    },
}

impl FeatureCollection<'_> {
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        json::line(out, self)
    }
}

/// Makes features in the coordinates that were asked for.
pub(super) struct Plotter<'a> {
    map: &'a Map,
    world: World<'a>,
    options: &'a SaveOptions,
    to_lonlat: Option<Reprojection>,
}

impl<'a> Plotter<'a> {
    pub fn new(map: &'a Map, options: &'a SaveOptions) -> Result<Plotter<'a>> {
        let world = World::of(map);
        let refusal = |cause| Error::input(message![Advice::named("lonlat"), cause]);
        let to_lonlat = match world.system() {
            _ if !options.lonlat => None,
            Some(system) => Reprojection::between(&system, &System::wgs84())?,
            None if world.names_a_system() => {
                return Err(refusal(
                    " cannot follow the reference system that this map spells out",
                ));
            }
            None => {
                return Err(refusal(
                    " needs a map that names its reference system, as a GeoTIFF or a .prj file does",
                ));
            }
        };
        let plotter = Plotter { map, world, options, to_lonlat };
        let middle = Cell::new(map.grid().rows() / 2, map.grid().cols() / 2);
        plotter.position(plotter.world.centre(middle))?;
        Ok(plotter)
    }

    /// What the user should be told about the positions.
    pub fn note(&self) -> Option<String> {
        match self.world.system() {
            None => self.world.note_of_loss(),
            Some(_) => self.to_lonlat.as_ref()?.caveat().map(String::from),
        }
    }

    pub fn collection<'b>(&self, answer: &'b Answer) -> Result<FeatureCollection<'b>> {
        let mut features = Vec::new();
        let cells: usize = answer.lines().iter().map(|cells| cells.len()).sum();
        let budget = Budget::new(self.map.max_memory);
        budget.admit(cells as u64 * if self.options.bends { 400 } else { 32 })?;
        match &answer.body {
            Body::Route(route) => self.add_route(&mut features, Owner::Only {}, route)?,
            Body::Routes(members) => {
                for (number, Member { name, route }) in members.iter().enumerate() {
                    let owner = Owner::Route { route: number, name: name.as_deref() };
                    route
                        .iter()
                        .try_for_each(|route| self.add_route(&mut features, owner, route))?;
                }
            }
            Body::Field(_) | Body::Corridor(_) => {
                features = self.contours(&Raster::new(self.map.grid(), answer), &budget)?;
            }
            _ => {
                for (sample, cells) in answer.lines().into_iter().enumerate() {
                    let steps = cells.len().saturating_sub(1);
                    let facts = Facts::Sample { steps, length: self.world.length(cells) };
                    self.add_line(&mut features, Owner::Sample { sample }, facts, cells)?;
                }
            }
        }
        let crs = self.crs().map(|name| json!({"type": "name", "properties": {"name": name}}));
        Ok(FeatureCollection { crs, features })
    }

    fn crs(&self) -> Option<String> {
        match self.world.system() {
            Some(system) if self.options.lonlat || system.is_wgs84() => None,
            Some(System { epsg: Some(code), .. }) => Some(format!("urn:ogc:def:crs:EPSG::{code}")),
            Some(System { wkt, .. }) => wkt,
            None => Some(self.world.georef.and_then(|georef| georef.wkt()).unwrap_or(LOCAL).into()),
        }
    }

    fn add_route<'b>(
        &self,
        features: &mut Vec<Feature<'b>>,
        owner: Owner<'b>,
        route: &RouteData,
    ) -> Result<()> {
        let [from_heading, to_heading] =
            [route.start, route.goal].map(|end| end.heading.map(|heading| heading.to_string()));
        let (summary, length) = (Summary::of(route), self.world.length(route.cells));
        let facts = Facts::Route { summary, length, from_heading, to_heading };
        self.add_line(features, owner, facts, route.cells)
    }

    fn add_line<'b>(
        &self,
        features: &mut Vec<Feature<'b>>,
        owner: Owner<'b>,
        facts: Facts,
        cells: &[Cell],
    ) -> Result<()> {
        let feature =
            |facts, geometry| Feature { properties: Properties { owner, facts }, geometry };
        let (mut vertices, mut bends, mut distance) = (Vec::new(), Vec::new(), 0.0);
        for (place, &cell) in cells.iter().enumerate() {
            let position = || self.position(self.world.centre(cell));
            let around = place.checked_sub(1).map(|before| cells[before]).zip(cells.get(place + 1));
            let Some((before, &after)) = around.filter(|_| self.options.bends) else {
                vertices.push(position()?);
                continue;
            };
            distance += self.world.ground_distance(before, cell);
            let turn = turn(before, cell, after);
            if turn != 0.0 {
                let is_right = turn.abs() == 180.0 || (turn > 0.0) != self.world.is_mirrored();
                let facts = Facts::Bend {
                    bend: bends.len(),
                    angle: turn.abs(),
                    side: if is_right { "right" } else { "left" },
                    distance: self.world.tidy(distance),
                };
                let position = position()?;
                vertices.push(position);
                bends.push(feature(facts, Geometry::Point(position)));
            }
        }
        // A line needs two positions, so a route of one cell gives its only one twice.
        if let [only] = vertices[..] {
            vertices.push(only);
        }
        features.push(feature(facts, Geometry::LineString(vertices)));
        features.extend(bends);
        Ok(())
    }

    /// The dearest comes first, so that a GIS draws the smaller areas over the larger.
    fn contours<'b>(&self, raster: &Raster, budget: &Budget) -> Result<Vec<Feature<'b>>> {
        let (mut features, mut levels) = (Vec::new(), self.options.contours.clone());
        levels.sort_by(|a, b| b.total_cmp(a));
        levels.dedup();
        let ring = |mut corners: Vec<[usize; 2]>| {
            // RFC 7946 has the area on the left.
            if self.world.is_mirrored() {
                corners.reverse();
            }
            let points = corners.into_iter().map(|at| self.world.point(at.map(|part| part as f64)));
            points.map(|point| self.position(point)).collect::<Result<Vec<_>>>()
        };
        for band in raster.bands() {
            for &cost in &levels {
                let polygons = outline(raster, band, cost, budget)?.into_iter();
                let polygons = polygons.map(|rings| rings.into_iter().map(ring).collect());
                let geometry = Geometry::MultiPolygon(polygons.collect::<Result<_>>()?);
                let owner = band.end.map_or(Owner::Only {}, |end| Owner::End { end });
                let heading = band.heading.map(|(_, heading)| heading.to_string());
                let properties = Properties { owner, facts: Facts::Contour { cost, heading } };
                features.push(Feature { properties, geometry });
            }
        }
        Ok(features)
    }

    fn position(&self, [x, y]: Point) -> Result<Point> {
        if !self.options.lonlat {
            return Ok([x, y]);
        }
        let point = self.to_lonlat.as_ref().map_or(Some([x, y]), |into| into.forward([x, y]));
        let [longitude, latitude] = point.filter(|at| at[1].abs() <= 90.0).ok_or_else(|| {
            Error::input(format!(
                "{x},{y} has no longitude and latitude; is the map's reference system the right one?"
            ))
        })?;
        let turns = if longitude.abs() > 180.0 { (longitude / 360.0).round() } else { 0.0 };
        // Eight places are a millimetre.
        Ok([longitude - 360.0 * turns, latitude].map(|degrees| (degrees * 1e8).round() / 1e8))
    }
}

/// The degrees by which a line turns clockwise in the middle cell, as the map is printed.
fn turn(before: Cell, cell: Cell, after: Cell) -> f64 {
    let step = |a: Cell, b: Cell| [b.col as f64 - a.col as f64, b.row as f64 - a.row as f64];
    let (a, b) = (step(before, cell), step(cell, after));
    let degrees = (a[0] * b[1] - a[1] * b[0]).atan2(a[0] * b[0] + a[1] * b[1]).to_degrees();
    (degrees * 1e9).round() / 1e9
}
