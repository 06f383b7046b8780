//! A reference system as GeoTIFF keys. The numbers are those of the GeoTIFF standard.

use super::wkt::{self, Node};
use super::{System, Unit, library};
use crate::GeoKeys;

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const GEOGRAPHIC_CRS: u16 = 2048;
const DATUM: u16 = 2050;
const PRIME_MERIDIAN: u16 = 2051;
const ANGULAR_UNITS: u16 = 2054;
const SEMI_MAJOR_AXIS: u16 = 2057;
const SEMI_MINOR_AXIS: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const PRIME_MERIDIAN_LONGITUDE: u16 = 2061;
const SHIFT_TO_WGS_84: u16 = 2062;
const PROJECTED_CRS: u16 = 3072;
const PROJECTED_CITATION: u16 = 3073;
const PROJECTION: u16 = 3074;
const METHOD: u16 = 3075;
const LINEAR_UNITS: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;

// Where a key keeps its value, and some values.
const INLINE: u16 = 0;
const ASCII: u16 = 34737;
const PROJECTED: u16 = 1;
const GEOGRAPHIC: u16 = 2;
const USER_DEFINED: u16 = 32767;
const PIXEL_IS_AREA: u16 = 1;
const GREENWICH: u32 = 8901;
const DEGREES: [u16; 2] = [9102, 9122];

/// ESRI's convention for a system that has only text, which GDAL follows.
const CARRIED_TEXT: &str = "ESRI PE String = ";

/// A projection's parameter, and the keys that writers keep it under.
type Parameter = (&'static str, &'static [u16]);

const EASTING: Parameter = ("false_easting", &[3082, 3086, 3090]);
const NORTHING: Parameter = ("false_northing", &[3083, 3087, 3091]);
const MERIDIAN: Parameter = ("central_meridian", &[3080, 3084, 3088, 3095]);
const LATITUDE: Parameter = ("latitude_of_origin", &[3081, 3085, 3089]);
const CENTRE: [Parameter; 2] =
    [("longitude_of_center", MERIDIAN.1), ("latitude_of_center", LATITUDE.1)];
const PARALLEL_1: Parameter = ("standard_parallel_1", &[3078]);
const PARALLEL_2: Parameter = ("standard_parallel_2", &[3079]);
const SCALE: Parameter = ("scale_factor", &[3092, 3093]);

/// The name and the parameters of a projection that a file spells out for itself.
fn method(keys: &GeoKeys) -> Option<(&'static str, &'static [Parameter])> {
    Some(match keys.code(METHOD)? {
        1 => ("Transverse_Mercator", &[MERIDIAN, LATITUDE, SCALE]),
        7 if real(keys, PARALLEL_1.1[0]).is_some() => ("Mercator_2SP", &[MERIDIAN, PARALLEL_1]),
        7 => ("Mercator_1SP", &[MERIDIAN, SCALE]),
        8 => ("Lambert_Conformal_Conic_2SP", &[MERIDIAN, LATITUDE, PARALLEL_1, PARALLEL_2]),
        9 => ("Lambert_Conformal_Conic_1SP", &[MERIDIAN, LATITUDE, SCALE]),
        10 => ("Lambert_Azimuthal_Equal_Area", &CENTRE),
        11 => ("Albers_Conic_Equal_Area", &[CENTRE[0], CENTRE[1], PARALLEL_1, PARALLEL_2]),
        12 => ("Azimuthal_Equidistant", &CENTRE),
        13 => ("Equidistant_Conic", &[CENTRE[0], CENTRE[1], PARALLEL_1, PARALLEL_2]),
        14 => ("Stereographic", &[MERIDIAN, LATITUDE, SCALE]),
        15 => ("Polar_Stereographic", &[MERIDIAN, LATITUDE, SCALE]),
        16 => ("Oblique_Stereographic", &[MERIDIAN, LATITUDE, SCALE]),
        17 => ("Equirectangular", &[MERIDIAN, LATITUDE, PARALLEL_1]),
        18 => ("Cassini_Soldner", &[MERIDIAN, LATITUDE]),
        22 => ("Polyconic", &[MERIDIAN, LATITUDE]),
        24 => ("Sinusoidal", &[CENTRE[0]]),
        _ => return None,
    })
}

/// Keys that give a code or, where they cannot, that carry the text.
pub(super) fn of(epsg: Option<u32>, text: Option<&str>, unit: Option<Unit>) -> Option<GeoKeys> {
    let code = epsg.and_then(|code| u16::try_from(code).ok()).filter(|&code| code < USER_DEFINED);
    // With no definition to say so, it goes by the block of codes that such systems began with.
    let is_geographic =
        |code| unit.map_or((4000..5000).contains(&code), |unit| unit == Unit::Degree);
    let (model, key, ascii) = match code {
        Some(code) if is_geographic(code) => {
            (GEOGRAPHIC, [GEOGRAPHIC_CRS, INLINE, 1, code], String::new())
        }
        Some(code) => (PROJECTED, [PROJECTED_CRS, INLINE, 1, code], String::new()),
        None => {
            let text = format!("{CARRIED_TEXT}{}|", text?.trim());
            (USER_DEFINED, [PROJECTED_CITATION, ASCII, text.len().try_into().ok()?, 0], text)
        }
    };
    let directory = [
        [1, 1, 0, 3],
        [MODEL_TYPE, INLINE, 1, model],
        [RASTER_TYPE, INLINE, 1, PIXEL_IS_AREA],
        key,
    ];
    Some(GeoKeys::new(directory.concat(), Vec::new(), ascii))
}

/// The system of keys that have no code for it.
pub(super) fn system(keys: &GeoKeys) -> Option<System> {
    if let Some(text) = keys.text(PROJECTED_CITATION).and_then(|all| all.strip_prefix(CARRIED_TEXT))
    {
        return System::from_wkt(text);
    }
    let base = base(keys)?;
    let Unit::Length(metres) = unit(keys)? else { return Some(base.into()) };
    match keys.code(PROJECTION).map(i32::from) {
        Some(code @ 16001..=16060) => return Some(wkt::utm(base, code - 16000, metres).into()),
        Some(code @ 16101..=16160) => return Some(wkt::utm(base, 16100 - code, metres).into()),
        _ => {}
    }
    let (name, parameters) = method(keys)?;
    let value = |&(name, ids): &Parameter| {
        let neutral = if name == SCALE.0 { 1.0 } else { 0.0 };
        (name, ids.iter().find_map(|&id| real(keys, id)).unwrap_or(neutral))
    };
    let values: Vec<_> = parameters.iter().chain(&[EASTING, NORTHING]).map(value).collect();
    Some(wkt::projected(base, name, &values, metres).into())
}

/// The system that a code names, where the keys measure it in another unit, as in UTM in feet.
pub(super) fn in_own_unit(keys: &GeoKeys, coded: &System) -> Option<System> {
    let (Unit::Length(own), Unit::Length(usual)) = (unit(keys)?, coded.unit()?) else {
        return None;
    };
    let mut tree = coded.tree().filter(|_| (own / usual - 1.0).abs() > 1e-9)?;
    tree.children.retain(|child| child.keyword != "AUTHORITY");
    for child in &mut tree.children {
        if child.keyword == "UNIT" {
            *child = wkt::length_unit(own);
        } else if [EASTING.0, NORTHING.0].contains(&child.name()) {
            *child =
                Node::new("PARAMETER", []).named(child.name(), &[child.number()? * usual / own]);
        }
    }
    Some(tree.into())
}

pub(super) fn is_on_earth(keys: &GeoKeys) -> bool {
    matches!(keys.code(MODEL_TYPE), Some(PROJECTED | GEOGRAPHIC))
}

pub(super) fn unit(keys: &GeoKeys) -> Option<Unit> {
    Some(Unit::Length(match (keys.code(MODEL_TYPE)?, keys.code(LINEAR_UNITS)) {
        (GEOGRAPHIC, _) => return has_degrees(keys).then_some(Unit::Degree),
        (_, Some(9001)) => 1.0,
        (_, Some(9002)) => 0.3048,
        (_, Some(9003)) => 1200.0 / 3937.0,
        (_, Some(9036)) => 1000.0,
        _ => real(keys, LINEAR_UNIT_SIZE).filter(|size| *size > 0.0)?,
    }))
}

fn has_degrees(keys: &GeoKeys) -> bool {
    keys.code(ANGULAR_UNITS).is_none_or(|unit| DEGREES.contains(&unit))
}

/// The geographic system beneath a projection: by its code, its datum's code, or its ellipsoid.
fn base(keys: &GeoKeys) -> Option<Node> {
    let coded = |id| keys.code(id).filter(|&code| code != USER_DEFINED).map(u32::from);
    // A datum of the first block has the code of its geographic system and 2000 more.
    let of_datum = || Some(coded(DATUM).filter(|code| (6000..7000).contains(code))? - 2000);
    if !has_degrees(keys) {
        return None;
    }
    if let Some(code) = coded(GEOGRAPHIC_CRS).or_else(of_datum) {
        let base = library::parse(&wkt::without_shift(library::definition(code)?))?;
        return Some(base).filter(|base| base.unit() == Some(Unit::Degree));
    }
    let at_greenwich = coded(PRIME_MERIDIAN).is_none_or(|code| code == GREENWICH)
        && real(keys, PRIME_MERIDIAN_LONGITUDE).is_none_or(|longitude| longitude == 0.0);
    let major = real(keys, SEMI_MAJOR_AXIS).filter(|_| at_greenwich)?;
    let of_minor = |minor| if minor == major { 0.0 } else { major / (major - minor) };
    let flattening = real(keys, INVERSE_FLATTENING).or(real(keys, SEMI_MINOR_AXIS).map(of_minor))?;
    let leaf = |keyword, name, numbers: &[f64]| Node::new(keyword, []).named(name, numbers);
    let shift = keys.reals(SHIFT_TO_WGS_84).map(|numbers| Node {
        values: numbers.iter().map(f64::to_string).collect(),
        ..Node::new("TOWGS84", [])
    });
    let datum = [leaf("SPHEROID", "unknown", &[major, flattening])].into_iter().chain(shift);
    let parts = [
        Node::new("DATUM", datum).named("unknown", &[]),
        leaf("PRIMEM", "Greenwich", &[0.0]),
        leaf("UNIT", "degree", &[1_f64.to_radians()]),
    ];
    Some(Node::new("GEOGCS", parts).named("unknown", &[]))
}

fn real(keys: &GeoKeys, id: u16) -> Option<f64> {
    keys.reals(id)?.first().copied().filter(|value| value.is_finite())
}
