//! Routes and areas as GeoJSON.

mod several;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::Range;

use gridturn::{Cell, Heading, Move, Route, Site};
use serde::Serialize;

use super::SaveOptions;
use super::json::{self, Entries, Summary};
use crate::Map;
use crate::answer::{Answer, Band, Body, Member, Polygon, Raster, outline};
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
    crs: Option<Crs>,
    features: Vec<Feature<'a>>,
}

#[derive(Serialize)]
#[serde(tag = "type", content = "properties", rename_all = "lowercase")]
enum Crs {
    Name { name: String },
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
    Point(Vertex),
    MultiPoint(Vec<Vertex>),
    LineString(Vec<Vertex>),
    MultiLineString(Vec<Vec<Vertex>>),
    MultiPolygon(Vec<Vec<Vec<Point>>>),
}

/// A position, with the layer as its height on a map that has several.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(untagged)]
enum Vertex {
    Flat(Point),
    Layered(f64, f64, usize),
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
    Branch {
        net: &'a str,
        branch: usize,
    },
    Net {
        net: &'a str,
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
        /// What only an alternative or a branch has.
        #[serde(flatten)]
        more: Entries<String>,
    },
    Pair {
        start: usize,
        goal: usize,
        cost: f64,
    },
    Failure {
        failed: String,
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
    Area {
        #[serde(skip_serializing_if = "Option::is_none")]
        cost: Option<f64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        layer: Option<usize>,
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
    /// The positions so far. All are worked out before a byte is written, so they ask the watch too.
    plotted: std::cell::Cell<u64>,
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
        let plotter = Plotter { map, world, options, to_lonlat, plotted: 1.into() };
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
        let cells: usize = answer.all_routes().iter().map(|route| route.cells().len()).sum();
        let budget = Budget::new(self.map.max_memory);
        let each =
            if self.options.bends { 400 } else { 32 } + if self.options.poses { 200 } else { 0 };
        budget.admit(cells as u64 * each)?;
        match &answer.body {
            Body::Route(route) => {
                self.add_route(&mut features, Owner::Only {}, route, Vec::new())?
            }
            Body::Routes(members) => {
                let figures = self.figures(answer, members);
                for (number, (Member { name, route, .. }, more)) in
                    members.iter().zip(figures).enumerate()
                {
                    let owner = Owner::Route { route: number, name: name.as_deref() };
                    if let Some(route) = route {
                        self.add_route(&mut features, owner, route, more)?;
                    }
                }
            }
            Body::Layout(layout) => features = self.nets(layout)?,
            Body::Matrix(matrix) => features = self.pairs(matrix, &budget)?,
            Body::Field(_) | Body::Corridor(_) => {
                features = self.areas(&Raster::new(self.map.grid(), answer), &budget)?;
            }
            _ => {
                for (sample, route) in answer.all_routes().into_iter().enumerate() {
                    let facts = Facts::Sample { steps: route.steps(), length: self.length(route) };
                    self.add_line(&mut features, Owner::Sample { sample }, facts, route)?;
                }
            }
        }
        let crs = self.crs().map(|name| Crs::Name { name });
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
        route: &Route,
        more: Vec<(String, f64)>,
    ) -> Result<()> {
        let [from_heading, to_heading] =
            [route.start(), route.goal()].map(|end| end.heading.map(|heading| heading.to_string()));
        let (summary, length) = (Summary::of(route), self.length(route));
        let facts = Facts::Route { summary, length, from_heading, to_heading, more: Entries(more) };
        self.add_line(features, owner, facts, route)
    }

    /// Of the steps as seen from above, in the map's units.
    fn length(&self, route: &Route) -> f64 {
        self.world
            .tidy(stretches(route).map(|cells| self.world.length(&route.cells()[cells])).sum())
    }

    fn add_line<'b>(
        &self,
        features: &mut Vec<Feature<'b>>,
        owner: Owner<'b>,
        facts: Facts,
        route: &Route,
    ) -> Result<()> {
        let mut parts = if self.options.poses { self.curve(route)? } else { self.line(route)? };
        // A line needs two positions, so a part of one cell gives its only one twice.
        parts.iter_mut().filter(|part| part.len() == 1).for_each(|part| part.push(part[0]));
        let geometry = match parts.len() {
            1 => Geometry::LineString(parts.remove(0)),
            _ => Geometry::MultiLineString(parts),
        };
        features.push(Feature { properties: Properties { owner, facts }, geometry });
        if self.options.bends {
            self.add_bends(features, owner, route)?;
        }
        Ok(())
    }

    /// The centres of the cells, in parts that the links divide.
    fn line(&self, route: &Route) -> Result<Vec<Vec<Vertex>>> {
        let (moves, mut sites) = (route.moves(), route.sites().enumerate());
        let part = |cells: Range<usize>| {
            let is_inner = |at: usize| cells.start < at && at + 1 < cells.end;
            let is_passed = |at| self.options.bends && is_inner(at) && moves[at - 1] == moves[at];
            let kept = sites.by_ref().take(cells.len()).filter(|&(at, _)| !is_passed(at));
            kept.map(|(_, site)| self.centre(site)).collect()
        };
        stretches(route).map(part).collect()
    }

    /// The places of the poses, in the same parts.
    fn curve(&self, route: &Route) -> Result<Vec<Vec<Vertex>>> {
        let sites: Vec<_> = route.sites().collect();
        let mut links =
            stretches(route).skip(1).map(|part| [part.start - 1, part.start]).peekable();
        let (mut parts, mut part) = (Vec::new(), Vec::new());
        for pose in self.map.poses(route) {
            let vertex = self.vertex([pose.x, pose.y], pose.layer)?;
            if let Some(&[from, to]) = links.peek()
                && part.last() == Some(&self.centre(sites[from])?)
                && vertex == self.centre(sites[to])?
            {
                links.next();
                parts.push(std::mem::take(&mut part));
            }
            part.extend(Some(vertex).filter(|vertex| part.last() != Some(vertex)));
        }
        parts.push(part);
        Ok(parts)
    }

    fn add_bends<'b>(
        &self,
        features: &mut Vec<Feature<'b>>,
        owner: Owner<'b>,
        route: &Route,
    ) -> Result<()> {
        let (mut bend, mut facing, mut distance) = (0, None, 0.0);
        for ((site, next), by) in route.sites().zip(route.sites().skip(1)).zip(route.moves()) {
            let Some(to) = by.facing() else { continue };
            if let Some(from) = facing.replace(to).filter(|&from| from != to) {
                let facts = Facts::Bend {
                    bend,
                    angle: (from.degrees_to(to) * 1e9).round() / 1e9,
                    side: self.side(from, to),
                    distance: self.world.tidy(distance),
                };
                let geometry = Geometry::Point(self.centre(site)?);
                features.push(Feature { properties: Properties { owner, facts }, geometry });
                bend += 1;
            }
            distance += match to.rise() {
                0 => self.world.ground_distance(site.cell(), next.cell()),
                _ => self.map.grid().ground_length(site, to),
            };
        }
        Ok(())
    }

    /// The way that a turn goes in the world. A U-turn goes right.
    fn side(&self, from: Heading, to: Heading) -> &'static str {
        let (a, b) = (from.offset(), to.offset());
        let clockwise = a.1 * b.0 - a.0 * b.1;
        match (from.rise(), to.rise()) {
            (_, 1) => "up",
            (_, -1) => "down",
            (1 | -1, _) => "level",
            _ if clockwise == 0 || (clockwise > 0) != self.world.is_mirrored() => "right",
            _ => "left",
        }
    }

    /// The area that each end serves, or that within each cost. The dearest comes first, so that a
    /// GIS draws the smaller areas over the larger.
    fn areas<'b>(&self, raster: &Raster, budget: &Budget) -> Result<Vec<Feature<'b>>> {
        let (mut features, mut levels) = (Vec::new(), self.options.contours.clone());
        levels.sort_by(|a, b| b.total_cmp(a));
        levels.dedup();
        let limits = (budget, &self.options.watch);
        for band in raster.bands() {
            if raster.has_costs() {
                for &level in &levels {
                    let within =
                        outline(raster, band, |cost| (cost <= level).then_some(0), limits)?;
                    let polygons = within.into_iter().map(|(_, polygon)| polygon).collect();
                    features.push(self.area(band, Some(level), polygons)?);
                }
                continue;
            }
            let mut served = BTreeMap::<u32, Vec<Polygon>>::new();
            let end_of = |value: f64| value.is_finite().then_some(value as u32);
            for (end, polygon) in outline(raster, band, end_of, limits)? {
                served.entry(end).or_default().push(polygon);
            }
            for (end, polygons) in served {
                features.push(self.area(
                    Band { end: Some(end as usize), ..band },
                    None,
                    polygons,
                )?);
            }
        }
        Ok(features)
    }

    fn area<'b>(
        &self,
        band: Band,
        cost: Option<f64>,
        polygons: Vec<Polygon>,
    ) -> Result<Feature<'b>> {
        let ring = |mut corners: Vec<[usize; 2]>| {
            // RFC 7946 has the area on the left.
            if self.world.is_mirrored() {
                corners.reverse();
            }
            let points = corners.into_iter().map(|at| self.world.point(at.map(|part| part as f64)));
            points.map(|point| self.position(point)).collect::<Result<Vec<_>>>()
        };
        let polygons = polygons.into_iter().map(|rings| rings.into_iter().map(ring).collect());
        let geometry = Geometry::MultiPolygon(polygons.collect::<Result<_>>()?);
        let owner = band.end.map_or(Owner::Only {}, |end| Owner::End { end });
        let heading = band.heading.map(|(_, heading)| heading.to_string());
        let facts = Facts::Area { cost, layer: band.layer, heading };
        Ok(Feature { properties: Properties { owner, facts }, geometry })
    }

    fn centre(&self, site: Site) -> Result<Vertex> {
        self.vertex(self.world.centre(site.cell()), site.layer)
    }

    fn vertex(&self, point: Point, layer: usize) -> Result<Vertex> {
        let [x, y] = self.position(point)?;
        Ok(if self.map.grid().layers() > 1 {
            Vertex::Layered(x, y, layer)
        } else {
            Vertex::Flat([x, y])
        })
    }

    fn position(&self, [x, y]: Point) -> Result<Point> {
        if self.plotted.replace(self.plotted.get() + 1).is_multiple_of(4096) {
            self.options.watch.report(0, None)?;
        }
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

/// The places of a route's cells, from each link to the next.
fn stretches(route: &Route) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    route.moves().split(|&by| by == Move::Link).map(move |steps| {
        let start = end;
        end += steps.len() + 1;
        start..end
    })
}
