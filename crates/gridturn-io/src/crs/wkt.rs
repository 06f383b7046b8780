//! Well-known text, as a tree to look into and to build.

use std::fmt;

use super::{System, Unit, WEB_MERCATOR, WGS_84};

/// `KEYWORD[values, children]`. A value that is a name keeps its quotes.
#[derive(Clone)]
pub(super) struct Node {
    pub keyword: String,
    pub values: Vec<String>,
    pub children: Vec<Node>,
}

impl Node {
    pub fn new(keyword: &str, children: impl IntoIterator<Item = Node>) -> Node {
        Node {
            keyword: keyword.into(),
            values: Vec::new(),
            children: children.into_iter().collect(),
        }
    }

    pub fn named(mut self, name: &str, numbers: &[f64]) -> Node {
        self.values = vec![format!("\"{name}\"")];
        self.values.extend(numbers.iter().map(|number| format!("{number:?}")));
        self
    }

    pub fn name(&self) -> &str {
        self.values.first().map_or("", |name| name.trim_matches('"'))
    }

    /// The number after the name.
    pub fn number(&self) -> Option<f64> {
        self.values.get(1)?.trim_matches('"').parse().ok()
    }

    /// The first node of this keyword, at any depth.
    pub fn find(&self, keyword: &str) -> Option<&Node> {
        let inside = || self.children.iter().find_map(|child| child.find(keyword));
        if self.keyword == keyword { Some(self) } else { inside() }
    }

    /// The unit on the ground, in either version of the text.
    pub fn unit(&self) -> Option<Unit> {
        let projected = ["PROJCS", "PROJCRS", "LOCAL_CS", "ENGCRS"]
            .iter()
            .find_map(|keyword| self.find(keyword));
        let geographic = || ["GEOGCS", "GEOGCRS"].iter().find_map(|keyword| self.find(keyword));
        let system = projected.or_else(geographic)?;
        let axes = system.children.iter().filter(|child| child.keyword == "AXIS");
        let mut near = system.children.iter().chain(axes.flat_map(|axis| &axis.children));
        let unit = near.find(|node| node.keyword.ends_with("UNIT"))?;
        // GDAL gives a unit that it does not know the size 1.
        let size =
            unit.number().filter(|&size| size > 0.0 && (size, unit.name()) != (1.0, "unknown"))?;
        if projected.is_none() {
            return ((size.to_degrees() - 1.0).abs() < 1e-6).then_some(Unit::Degree);
        }
        let method = system.find("PROJECTION").or(system.find("METHOD")).map_or("", Node::name);
        let names = plain(system.name()) + &plain(method);
        let is_web = ["pseudomercator", "webmercator", "mercatorauxiliarysphere"];
        Some(if is_web.iter().any(|name| names.contains(name)) {
            Unit::WebMercator
        } else {
            Unit::Length(size)
        })
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = self.values.iter().cloned().chain(self.children.iter().map(Node::to_string));
        write!(f, "{}[{}]", self.keyword, parts.collect::<Vec<_>>().join(","))
    }
}

impl From<Node> for System {
    fn from(node: Node) -> System {
        System { epsg: None, wkt: Some(node.to_string()) }
    }
}

/// A projected system, with its parameters in degrees and in its own unit of so many metres.
pub(super) fn projected(base: Node, method: &str, values: &[(&str, f64)], metres: f64) -> Node {
    let leaf = |keyword, name, numbers: &[f64]| Node::new(keyword, []).named(name, numbers);
    let mut parts = vec![base, leaf("PROJECTION", method, &[])];
    parts.extend(values.iter().map(|&(name, value)| leaf("PARAMETER", name, &[value])));
    parts.push(length_unit(metres));
    Node::new("PROJCS", parts).named(method, &[])
}

pub(super) fn length_unit(metres: f64) -> Node {
    let names = [("metre", 1.0), ("foot", 0.3048), ("US survey foot", 1200.0 / 3937.0)];
    let known = names.iter().find(|(_, size)| (size - metres).abs() < 1e-9);
    Node::new("UNIT", []).named(known.map_or("unknown", |(name, _)| name), &[metres])
}

/// A zone of UTM, which is negative in the south.
pub(super) fn utm(base: Node, zone: i32, metres: f64) -> Node {
    let values = [
        ("latitude_of_origin", 0.0),
        ("central_meridian", f64::from(zone.abs()) * 6.0 - 183.0),
        ("scale_factor", 0.9996),
        ("false_easting", 500_000.0 / metres),
        ("false_northing", if zone < 0 { 10_000_000.0 / metres } else { 0.0 }),
    ];
    projected(base, "Transverse_Mercator", &values, metres)
}

/// The EPSG code that a text gives itself.
pub(super) fn code(text: &str) -> Option<u32> {
    // The system's own code is the last thing inside the outer brackets; deeper ones name its parts.
    if let Some((_, last)) = text.trim().rsplit_once("[\"EPSG\",")
        && let Some(code) = last.strip_suffix(']')?.trim_end().strip_suffix(']')
        && let Ok(code) = code.trim().trim_matches('"').parse()
    {
        return Some(code);
    }
    // ESRI's dialect has no codes, but fixed names for the commonest systems.
    match text.split('"').nth(1)? {
        "GCS_WGS_1984" => Some(WGS_84),
        "WGS_1984_Web_Mercator_Auxiliary_Sphere" => Some(WEB_MERCATOR),
        name => {
            let zone = name.strip_prefix("WGS_1984_UTM_Zone_")?;
            let north = zone.strip_suffix('N').map(|zone| (32600, zone));
            let (base, zone) = north.or(zone.strip_suffix('S').map(|zone| (32700, zone)))?;
            zone.parse().ok().filter(|zone| (1..=60).contains(zone)).map(|zone: u32| base + zone)
        }
    }
}

/// A GIS that is told a datum's shift uses that one, where it would otherwise choose the best.
pub(super) fn without_shift(text: &str) -> String {
    let parts = text.split_once(",TOWGS84[").and_then(|(a, b)| Some([a, b.split_once(']')?.1]));
    parts.map_or(text.into(), |parts| parts.concat())
}

/// A name without what differs between dialects: `D_North_American_1927` is
/// `North_American_Datum_1927`.
pub(super) fn plain(name: &str) -> String {
    let name = name.strip_prefix("D_").unwrap_or(name).to_ascii_lowercase().replace("datum", "");
    name.replace(|symbol: char| !symbol.is_ascii_alphanumeric(), "")
}
