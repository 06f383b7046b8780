//! A reference system in the form that each format wants: GeoTIFF keys or well-known text.
//!
//! With no database of systems to hand, only the common ones can be turned from keys into text.
//! The rest give `None`: a missing system can be assigned later, a wrong one misleads.

use crate::{GeoKeys, Georef};

// The numbers of the keys, from the GeoTIFF standard.
const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const GEOGRAPHIC_CRS: u16 = 2048;
const DATUM: u16 = 2050;
const ANGULAR_UNITS: u16 = 2054;
const PROJECTED_CRS: u16 = 3072;
const PROJECTED_CITATION: u16 = 3073;
const PROJECTION: u16 = 3074;
const METHOD: u16 = 3075;
const LINEAR_UNITS: u16 = 3076;

// Where a key keeps its value, and some values.
const INLINE: u16 = 0;
const DOUBLES: u16 = 34736;
const ASCII: u16 = 34737;
const PROJECTED: u16 = 1;
const GEOGRAPHIC: u16 = 2;
const USER_DEFINED: u16 = 32767;
const PIXEL_IS_AREA: u16 = 1;
const DEGREE: u16 = 9102;

/// A projection's parameter, and the keys that writers keep it under.
type Parameter = (&'static str, &'static [u16]);

const EASTING: Parameter = ("False_Easting", &[3082, 3086, 3090]);
const NORTHING: Parameter = ("False_Northing", &[3083, 3087, 3091]);
const MERIDIAN: Parameter = ("Central_Meridian", &[3080, 3084, 3088]);
const LATITUDE: Parameter = ("Latitude_Of_Origin", &[3081, 3085, 3089]);
const PARALLEL_1: Parameter = ("Standard_Parallel_1", &[3078]);
const PARALLEL_2: Parameter = ("Standard_Parallel_2", &[3079]);
const SCALE: Parameter = ("Scale_Factor", &[3092, 3093]);

/// The map's own keys, else keys that give its EPSG code or carry its text.
pub(super) fn geo_keys(georef: &Georef) -> Option<GeoKeys> {
    if let Some(keys) = georef.geo_keys() {
        return Some(keys.clone());
    }
    let code = georef.epsg().and_then(|code| u16::try_from(code).ok());
    let (model, key, ascii) = match code {
        Some(code) if is_geographic(georef, code) => {
            (GEOGRAPHIC, [GEOGRAPHIC_CRS, INLINE, 1, code], String::new())
        }
        Some(code) => (PROJECTED, [PROJECTED_CRS, INLINE, 1, code], String::new()),
        None => {
            // ESRI's convention for a system that has only text, which GDAL follows.
            let text = format!("ESRI PE String = {}|", georef.wkt()?.trim());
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

/// Without text to say so, it goes by the block of codes that GeoTIFF gives to such systems.
fn is_geographic(georef: &Georef, code: u16) -> bool {
    georef.wkt().map_or((4000..5000).contains(&code), |wkt| wkt.trim_start().starts_with("GEOG"))
}

/// The map's own text, else text made from its EPSG code or its keys, in ESRI's dialect.
pub(crate) fn wkt(georef: &Georef) -> Option<String> {
    match (georef.wkt(), georef.epsg()) {
        (Some(wkt), _) => Some(wkt.into()),
        (None, Some(code)) => from_code(code.try_into().ok()?),
        (None, None) => from_keys(georef.geo_keys()?),
    }
}

fn from_code(code: u16) -> Option<String> {
    match code {
        32601..=32660 => utm(4326, code - 32600, false),
        32701..=32760 => utm(4326, code - 32700, true),
        26901..=26923 => utm(4269, code - 26900, false),
        25828..=25837 => utm(4258, code - 25800, false),
        _ => geographic(code),
    }
}

fn from_keys(keys: &GeoKeys) -> Option<String> {
    let short = |key| find(keys, key, INLINE).map(|(value, _)| value);
    let double = |key| keys.doubles().get(usize::from(find(keys, key, DOUBLES)?.0)).copied();
    if let Some(text) = carried_text(keys) {
        return Some(text.into());
    }
    // The code of one of these datums is that of its geographic system and 2000 more.
    let base = short(GEOGRAPHIC_CRS).filter(|&code| code != USER_DEFINED);
    let base = base.or_else(|| short(DATUM)?.checked_sub(2000))?;
    if short(ANGULAR_UNITS).is_some_and(|unit| unit != DEGREE) {
        return None;
    }
    let unit = match (short(MODEL_TYPE)?, short(LINEAR_UNITS)) {
        (GEOGRAPHIC, _) => return geographic(base),
        (PROJECTED, Some(9001)) => ("Meter", 1.0),
        (PROJECTED, Some(9002)) => ("Foot", 0.3048),
        (PROJECTED, Some(9003)) => ("Foot_US", 1200.0 / 3937.0),
        _ => return None,
    };
    match short(PROJECTION) {
        Some(code @ 16001..=16060) if unit.1 == 1.0 => return utm(base, code - 16000, false),
        Some(code @ 16101..=16160) if unit.1 == 1.0 => return utm(base, code - 16100, true),
        _ => {}
    }
    let (method, more): (_, &[Parameter]) = match short(METHOD)? {
        1 => ("Transverse_Mercator", &[SCALE]),
        8 => ("Lambert_Conformal_Conic", &[PARALLEL_1, PARALLEL_2]),
        10 => ("Lambert_Azimuthal_Equal_Area", &[]),
        11 => ("Albers", &[PARALLEL_1, PARALLEL_2]),
        _ => return None,
    };
    let value = |&(name, keys): &Parameter| Some((name, keys.iter().copied().find_map(double)?));
    let values = [EASTING, NORTHING, MERIDIAN, LATITUDE].iter().chain(more).map(value);
    projected(base, method, &values.collect::<Option<Vec<_>>>()?, unit)
}

fn carried_text(keys: &GeoKeys) -> Option<&str> {
    let (first, len) = find(keys, PROJECTED_CITATION, ASCII)?;
    let citation = keys.ascii().get(first.into()..usize::from(first) + usize::from(len))?;
    Some(citation.strip_prefix("ESRI PE String = ")?.trim_end_matches('|'))
}

/// The value or offset, and the count, of a key that is kept in `location`.
fn find(keys: &GeoKeys, key: u16, location: u16) -> Option<(u16, u16)> {
    let mut entries = keys.directory().chunks_exact(4).skip(1);
    entries.find(|entry| entry[..2] == [key, location]).map(|entry| (entry[3], entry[2]))
}

fn geographic(code: u16) -> Option<String> {
    let grs80 = r#""GRS_1980",6378137.0,298.257222101"#;
    let (name, spheroid) = match code {
        4326 => ("WGS_1984", r#""WGS_1984",6378137.0,298.257223563"#),
        4269 => ("North_American_1983", grs80),
        4258 => ("ETRS_1989", grs80),
        _ => return None,
    };
    Some(format!(
        r#"GEOGCS["GCS_{name}",DATUM["D_{name}",SPHEROID[{spheroid}]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]]"#
    ))
}

fn utm(base: u16, zone: u16, south: bool) -> Option<String> {
    let values = [
        (EASTING.0, 500_000.0),
        (NORTHING.0, if south { 10_000_000.0 } else { 0.0 }),
        (MERIDIAN.0, f64::from(zone) * 6.0 - 183.0),
        (SCALE.0, 0.9996),
        (LATITUDE.0, 0.0),
    ];
    projected(base, "Transverse_Mercator", &values, ("Meter", 1.0))
}

fn projected(
    base: u16,
    method: &str,
    values: &[(&str, f64)],
    (unit, metres): (&str, f64),
) -> Option<String> {
    let base = geographic(base)?;
    let parameter = |(name, value): &(&str, f64)| format!(r#"PARAMETER["{name}",{value:?}],"#);
    let parameters: String = values.iter().map(parameter).collect();
    Some(format!(
        r#"PROJCS["{method}",{base},PROJECTION["{method}"],{parameters}UNIT["{unit}",{metres:?}]]"#
    ))
}
