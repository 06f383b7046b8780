//! The `.prj` file of Arc/Info, which ArcGIS still writes beside a grid: a keyword and its value on
//! each line, and then the projection's parameters.

use super::System;
use super::wkt;

pub(super) fn system(text: &str) -> Option<System> {
    let text = text.to_ascii_uppercase();
    let (head, tail) = text.split_once("PARAMETERS").unwrap_or((&text, ""));
    let value = |key| {
        let mut lines = head.lines().map(str::split_whitespace);
        lines.find_map(|mut words| words.next().filter(|word| *word == key).and(words.next()))
    };
    let number = |key| value(key).map_or(Some(0.0), |text| text.parse::<f64>().ok());
    let base = System::from_epsg(match value("DATUM").or(value("SPHEROID"))? {
        "WGS84" => 4326,
        "WGS72" => 4322,
        "NAD83" => 4269,
        "NAD27" => 4267,
        "GDA94" => 4283,
        "ED50" | "EUR" => 4230,
        _ => return None,
    });
    let (projection, shift) = (value("PROJECTION")?, (number("XSHIFT")?, number("YSHIFT")?));
    let metres = match (projection, value("UNITS")) {
        ("GEOGRAPHIC", None | Some("DD")) => return Some(base).filter(|_| shift == (0.0, 0.0)),
        (_, None | Some("METERS")) => 1.0,
        (_, Some("FEET")) => 1200.0 / 3937.0,
        _ => return None,
    };
    if projection == "UTM" {
        let zone: i32 = value("ZONE")?.parse().ok().filter(|zone| (-60..=60).contains(zone))?;
        let zone = match shift {
            (0.0, 0.0) if zone != 0 => zone,
            (0.0, 10_000_000.0) if zone > 0 => -zone,
            _ => return None,
        };
        return Some(match base.is_wgs84() && metres == 1.0 {
            true => System::from_epsg(if zone > 0 { 32600 } else { 32700 } + zone.unsigned_abs()),
            false => wkt::utm(base.tree()?, zone, metres).into(),
        });
    }
    let conic =
        |meridian, latitude| vec!["standard_parallel_1", "standard_parallel_2", meridian, latitude];
    let (method, mut names) = match projection {
        "ALBERS" => ("Albers_Conic_Equal_Area", conic("longitude_of_center", "latitude_of_center")),
        "LAMBERT" => {
            ("Lambert_Conformal_Conic_2SP", conic("central_meridian", "latitude_of_origin"))
        }
        "TRANSVERSE" => {
            ("Transverse_Mercator", vec!["scale_factor", "central_meridian", "latitude_of_origin"])
        }
        _ => return None,
    };
    names.extend(["false_easting", "false_northing"]);
    let lines = tail.lines().map(|line| line.split("/*").next().unwrap_or(line).trim());
    let mut values: Vec<f64> =
        lines.filter(|line| !line.is_empty()).map(parameter).collect::<Option<_>>()?;
    // The false origin is in metres, whatever the unit.
    values.iter_mut().rev().take(2).for_each(|origin| *origin /= metres);
    let is_whole = values.len() == names.len() && shift == (0.0, 0.0);
    let values: Vec<_> = names.into_iter().zip(values).collect();
    Some(wkt::projected(base.tree().filter(|_| is_whole)?, method, &values, metres).into())
}

/// A number, or an angle in degrees, minutes and seconds.
fn parameter(line: &str) -> Option<f64> {
    let parts = line.split_whitespace().zip([1.0, 60.0, 3600.0]);
    let size: Option<f64> =
        parts.map(|(part, per)| Some(part.parse::<f64>().ok()?.abs() / per)).sum();
    size.filter(|size| size.is_finite())
        .map(|size| if line.starts_with('-') { -size } else { size })
}
