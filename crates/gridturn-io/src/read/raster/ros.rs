//! ROS maps: YAML that names an image and says how to read it.

use std::borrow::Cow;
use std::path::Path;

use serde_json::{Map as Object, Value};

use super::image::Image;
use crate::error::{Error, Result};
use crate::read::meaning::{Convention, Meanings, Occupancy};
use crate::read::spelling::refuse_slip;
use crate::read::{Context, Format, detect, encoding, unsupported};
use crate::{Georef, Map};

const KEYS: [&str; 7] =
    ["image", "resolution", "origin", "occupied_thresh", "free_thresh", "negate", "mode"];

pub fn decode(bytes: &[u8], context: &mut Context) -> Result<Map> {
    let yaml = Yaml::parse(encoding::text(bytes, context.budget)?)?;
    let name = yaml.get("image", "the name of a PGM or PNG file", Value::as_str)?;
    let side = yaml
        .get("resolution", "a number above 0", |value| number(value).filter(|&side| side > 0.0))?;
    let [x, y, yaw] = yaml.get("origin", "[x, y, yaw]", |value| {
        value.as_array()?.iter().map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
    })?;
    let occupancy = yaml.occupancy()?;

    let path = context.path.and_then(Path::parent).unwrap_or(Path::new("")).join(name);
    // A device or a pipe could keep us waiting for ever.
    if path.exists() && !path.is_file() {
        return Err(Error::input(format!("the image {path:?} is not a file")));
    }
    let bytes = context.budget.read_file(&path)?;
    let read_image = || {
        let Some(format @ (Format::Png | Format::Pgm)) = detect::binary(&bytes)? else {
            return Err(unsupported(
                "a ROS map whose image is not PGM or PNG",
                "convert the image",
            ));
        };
        let image = Image::open(&bytes, format, context.budget)?;
        let opaque = image.white;
        let meanings =
            Meanings::new(Convention::Ros { white: opaque.into(), occupancy }, context.options);
        let canvas = image.paint(meanings, context.budget, |[red, green, blue, opacity]| {
            match opacity == opaque || occupancy == Occupancy::Raw {
                true => (f64::from(red) + f64::from(green) + f64::from(blue)) / 3.0,
                false => f64::NAN,
            }
        })?;
        canvas.finish()
    };
    let map = read_image().map_err(|error| error.in_file(path.display()))?;
    context.companions.push(path);

    // The origin is the bottom-left corner, and the map is turned about it.
    let (sin, cos, rows) = (side * yaw.sin(), side * yaw.cos(), map.grid().rows() as f64);
    let georef = Georef::new([x - rows * sin, cos, sin, y + rows * cos, sin, -cos])?;
    map.placed(Some(georef))
}

struct Yaml<'a> {
    text: Cow<'a, str>,
    entries: Object<String, Value>,
}

impl Yaml<'_> {
    fn parse(text: Cow<'_, str>) -> Result<Yaml<'_>> {
        let entries = serde_saphyr::from_str(&text).map_err(|error| {
            let text = error.without_snippet().to_string();
            Error::input(format!(
                "this is not the YAML of a ROS map: {}",
                text.replace(char::is_control, " ")
            ))
        })?;
        let yaml = Yaml { text, entries };
        for key in yaml.entries.keys().filter(|key| !KEYS.contains(&key.as_str())) {
            let absent = KEYS.into_iter().filter(|key| !yaml.entries.contains_key(*key));
            refuse_slip(key, absent).map_err(|error| yaml.at_key(key, error))?;
        }
        Ok(yaml)
    }

    fn at_key(&self, key: &str, error: Error) -> Error {
        let line = self.text.lines().position(|line| line.trim_start().starts_with(key));
        line.into_iter().fold(error, |error, line| error.at_line(line + 1))
    }

    fn get<'y, T>(
        &'y self,
        key: &str,
        what: &str,
        read: impl Fn(&'y Value) -> Option<T>,
    ) -> Result<T> {
        let refusal = || self.at_key(key, Error::input(format!("a ROS map needs {key}: {what}")));
        self.entries.get(key).and_then(read).ok_or_else(refusal)
    }

    fn occupancy(&self) -> Result<Occupancy> {
        let given = |key| self.entries.contains_key(key);
        let mode = |value: &Value| {
            ["trinary", "scale", "raw"]
                .into_iter()
                .find(|mode| value.as_str().is_some_and(|text| text.eq_ignore_ascii_case(mode)))
        };
        let mode = if given("mode") {
            self.get("mode", "trinary, scale or raw", mode)?
        } else {
            "trinary"
        };
        if mode == "raw" {
            return Ok(Occupancy::Raw);
        }
        let share = |key| {
            self.get(key, "a number from 0 to 1", |value| {
                number(value).filter(|share| (0.0..=1.0).contains(share))
            })
        };
        let flag = |value: &Value| match value.as_str().map(str::to_ascii_lowercase).as_deref() {
            Some("true") => Some(true),
            Some("false") => Some(false),
            _ => value.as_bool().or_else(|| Some(number(value)? != 0.0)),
        };
        Ok(Occupancy::Thresholds {
            occupied: share("occupied_thresh")?,
            free: share("free_thresh")?,
            negate: given("negate") && self.get("negate", "0 or 1", flag)?,
            graded: mode == "scale",
        })
    }
}

/// ROS reads a number in quotes too.
fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())
}
