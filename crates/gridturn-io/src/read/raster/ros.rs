//! ROS maps: YAML that names an image and says how to read it.

use serde_json::{Map as Object, Value};

use super::image::Image;
use crate::error::{Error, Result};
use crate::message::{Advice, message};
use crate::read::canvas::Canvas;
use crate::read::meaning::{Convention, Meanings, Occupancy, Reading};
use crate::read::spelling::{quoted, refuse_slip};
use crate::read::{Cells, Context, Format, Unknown, detect, unsupported};
use crate::{Georef, Map};

const KEYS: [&str; 7] =
    ["image", "resolution", "origin", "occupied_thresh", "free_thresh", "negate", "mode"];

/// The grey in which ROS saves what was never explored.
const UNEXPLORED: f64 = 205.0;

pub fn decode(text: &str, context: &mut Context) -> Result<Map> {
    // The parser takes far more than the text, which for a ROS map is a few lines.
    context.budget.rest().claim(64 * text.len() as u64)?;
    let yaml = Yaml::parse(text)?;
    let name = yaml.get("image", "the name of a PGM, PNG or BMP file", Value::as_str)?;
    let side = yaml
        .get("resolution", "a number above 0", |value| number(value).filter(|&side| side > 0.0))?;
    let [x, y, yaw] = yaml.origin()?;
    let occupancy = yaml.occupancy()?;
    let map = context.named_file(name)?.read(|bytes| read_image(bytes, occupancy, context))?;

    // The origin is the bottom-left corner, and the map is turned about it.
    let (sin, cos, rows) = (side * yaw.sin(), side * yaw.cos(), map.grid().rows() as f64);
    let georef = Georef::new([x - rows * sin, cos, sin, y + rows * cos, sin, -cos])?;
    map.placed(Some(georef))
}

fn read_image(bytes: &[u8], occupancy: Occupancy, context: &mut Context) -> Result<Map> {
    let Some(format @ (Format::Png | Format::Pgm | Format::Bmp)) = detect::binary(bytes)? else {
        return Err(unsupported(
            "a ROS map whose image is not PGM, PNG or BMP",
            "convert it to PNG",
        ));
    };
    let (options, budget) = (context.options, context.budget);
    let image = Image::open(bytes, format, budget)?;
    let (opaque, white, cells) = (image.white, f64::from(image.white), image.rows * image.cols);
    let meanings = Meanings::new(Convention::Ros { white, occupancy }, options);
    let unexplored = (UNEXPLORED * white / 255.0).round();
    let is_decided = options.unknown == Unknown::Open
        || meanings.names(crate::read::Value::Number(unexplored))
        || options.legend.other.is_some();
    let mut count = 0usize;
    let canvas =
        image.paint(Canvas::new(meanings, budget), budget, |[red, green, blue, opacity]| {
            let grey = match opacity == opaque || occupancy == Occupancy::Raw {
                true => (f64::from(red) + f64::from(green) + f64::from(blue)) / 3.0,
                false => f64::NAN,
            };
            count += usize::from(grey == unexplored);
            grey
        })?;

    if let Occupancy::Thresholds { free, negate: false, graded, .. } = occupancy {
        let is_free = !graded && occupancy.of(unexplored, white) == Reading::Open(0);
        if is_free && count > 0 && !is_decided {
            context.notes.add(message![
                format_args!(
                    "grey {unexplored} usually marks what is unexplored, but under free_thresh \
                     {free} it is open, as it is to Nav2 ({count} of the {cells} cells); "
                ),
                Advice::numeric("nodata", unexplored),
                " keeps routes out of it",
            ]);
        }
        if options.cells == Some(Cells::Weights) && options.legend.is_empty() {
            context.notes.add(message![
                "an open cell weighs its grey level, so the darker are the cheaper; ",
                Advice::text("cells", Cells::Occupancy),
                " makes them the dearer",
            ]);
        }
    }
    if canvas.is_all_walls() {
        context.notes.add("no cell is open; see whether mode, negate and the thresholds are right");
    }
    canvas.finish(&mut context.found)
}

struct Yaml<'a> {
    text: &'a str,
    entries: Object<String, Value>,
}

impl Yaml<'_> {
    fn parse(text: &str) -> Result<Yaml<'_>> {
        let entries = serde_saphyr::from_str(text).map_err(|error| {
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

    fn origin(&self) -> Result<[f64; 3]> {
        let terms: &[Value; 3] =
            self.get("origin", "[x, y, yaw]", |value| value.as_array()?[..].try_into().ok())?;
        let term = |at: usize, name| {
            number(&terms[at]).ok_or_else(|| {
                let found = quoted(terms[at].to_string().trim_matches('"'));
                let cause = format!("the {name} of the origin must be a number, not {found}");
                let remedy =
                    if name == "yaw" { "; write 0 for a map that is not turned" } else { "" };
                self.at_key("origin", Error::input(cause + remedy))
            })
        };
        Ok([term(0, "x")?, term(1, "y")?, term(2, "yaw")?])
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
    value
        .as_f64()
        .or_else(|| value.as_str()?.trim().parse().ok())
        .filter(|number| number.is_finite())
}
