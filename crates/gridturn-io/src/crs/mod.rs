//! Reference systems: what a map's is, how each format spells it, and the way between two.
//!
//! Whatever cannot be told for sure is `None`: a missing system can be assigned later, but a wrong
//! one misleads.

mod arc_info;
mod keys;
#[cfg_attr(not(feature = "crs"), path = "no_library.rs")]
mod library;
mod wkt;

use library::Projection;
use wkt::Node;

use crate::Georef;
use crate::error::{Error, Result};
use crate::world::Point;

const WGS_84: u32 = 4326;
const WEB_MERCATOR: u32 = 3857;

/// A system on the earth. It has a code, or well-known text, or both.
#[derive(Clone, Debug)]
pub(crate) struct System {
    pub epsg: Option<u32>,
    pub wkt: Option<String>,
}

/// What a map's coordinates are measured in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Unit {
    /// Longitude and latitude, so that a cell's size on the ground depends on where it is.
    Degree,
    /// A length of this many metres: 1, or 0.3048 for a foot.
    Length(f64),
    /// Metres that are true only at the equator.
    WebMercator,
}

impl Georef {
    /// The unit of the coordinates, where the map names its system.
    pub(crate) fn unit(&self) -> Option<Unit> {
        // A GeoTIFF names its unit even where its projection is beyond us.
        let of_keys = || self.geo_keys().and_then(keys::unit);
        let of_local = || library::parse(self.wkt()?)?.unit();
        System::of(self).and_then(|system| system.unit()).or_else(of_keys).or_else(of_local)
    }

    /// Takes the system from the text of a `.prj` file, if that is in a form that we know.
    pub(crate) fn with_prj(&self, text: &str) -> Option<Georef> {
        let text = text.trim();
        let System { epsg, wkt } = match text.ends_with(']') {
            true => System { epsg: wkt::code(text), wkt: Some(text.into()) },
            false => arc_info::system(text)?,
        };
        let georef = epsg.into_iter().fold(self.clone(), Georef::with_epsg);
        Some(wkt.into_iter().fold(georef, Georef::with_wkt))
    }

    /// The map's own keys, else keys that give its EPSG code or carry its text.
    pub(crate) fn to_geo_keys(&self) -> Option<crate::GeoKeys> {
        self.geo_keys().cloned().or_else(|| keys::of(self.epsg(), self.wkt(), self.unit()))
    }

    /// Whether the map says that it is somewhere on the earth, in words that we may not follow.
    pub(crate) fn names_a_system(&self) -> bool {
        System::of(self).is_some() || self.geo_keys().is_some_and(keys::is_on_earth)
    }
}

impl System {
    pub fn of(georef: &Georef) -> Option<System> {
        match (georef.epsg(), georef.wkt(), georef.geo_keys()) {
            (epsg, Some(text), _) => {
                System::from_wkt(text).map(|system| System { epsg: epsg.or(system.epsg), ..system })
            }
            (Some(code), None, keys) => {
                let system = System::from_epsg(code);
                Some(keys.and_then(|keys| keys::in_own_unit(keys, &system)).unwrap_or(system))
            }
            (None, None, keys) => keys::system(keys?),
        }
    }

    pub fn wgs84() -> System {
        System::from_epsg(WGS_84)
    }

    pub fn from_epsg(code: u32) -> System {
        // Web Mercator went by these before it had its present code.
        let code =
            if matches!(code, 3785 | 102_100 | 102_113 | 900_913) { WEB_MERCATOR } else { code };
        System { epsg: Some(code), wkt: library::definition(code).map(wkt::without_shift) }
    }

    /// A local system, such as a floor plan's, is none.
    pub fn from_wkt(text: &str) -> Option<System> {
        let is_local = ["LOCAL_CS", "ENGCRS"].iter().any(|word| text.trim().starts_with(word));
        (!is_local).then(|| System { epsg: wkt::code(text), wkt: Some(text.trim().into()) })
    }

    pub fn is_wgs84(&self) -> bool {
        self.epsg == Some(WGS_84)
    }

    fn tree(&self) -> Option<Node> {
        library::parse(self.wkt.as_deref()?)
    }

    fn unit(&self) -> Option<Unit> {
        match self.epsg {
            Some(WGS_84) => Some(Unit::Degree),
            Some(WEB_MERCATOR) => Some(Unit::WebMercator),
            _ => self.tree()?.unit(),
        }
    }

    /// What to call it in a message.
    pub fn name(&self) -> String {
        let named = || {
            self.wkt
                .as_deref()?
                .split('"')
                .nth(1)
                .map(|name| format!("{:?}", name.chars().take(60).collect::<String>()))
        };
        self.epsg.map(|code| format!("EPSG:{code}")).or_else(named).unwrap_or("a system".into())
    }
}

/// The way from one system to another.
pub(crate) struct Reprojection(Projection, Projection);

impl Reprojection {
    /// None is needed between a system and itself, even one that we could not project.
    pub fn between(from: &System, to: &System) -> Result<Option<Reprojection>> {
        if (from.epsg.is_some() && from.epsg == to.epsg)
            || (from.wkt.is_some() && from.wkt == to.wkt)
        {
            return Ok(None);
        }
        let of = |system: &System| {
            Projection::of(system).map_err(|cause| {
                let name = system.name();
                Error::input(format!("{name} cannot be reprojected, as {cause}; GDAL can do it"))
            })
        };
        Ok(Some(Reprojection(of(from)?, of(to)?)))
    }

    pub fn forward(&self, point: Point) -> Option<Point> {
        self.0.convert(point, &self.1)
    }

    pub fn backward(&self, point: Point) -> Option<Point> {
        self.1.convert(point, &self.0)
    }

    /// What the user should be told, where the way is only roughly known.
    pub fn caveat(&self) -> Option<&'static str> {
        self.0.caveat().or(self.1.caveat())
    }
}
