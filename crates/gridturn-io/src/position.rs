//! Positions as users write them: in cells or in the map's own units, with a layer and a way to face.

use gridturn::{Cell, Heading, Pose, Position, Site};

use crate::error::{Error, Result};
use crate::message::{Advice, message};
use crate::{Georef, Map};

/// An angle this near to a heading, in degrees, is that heading as people round it.
const ROUNDING: f64 = 0.05;

/// What an angle ends in.
pub(crate) const DEGREE_SIGNS: [&str; 4] = ["deg", "DEG", "Deg", "°"];

/// How positions are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Coordinates {
    /// `ROW,COL`, counted from 0 at the top left.
    #[default]
    Cells,
    /// `X,Y` in the map's own units.
    World,
}

impl Map {
    /// The cell that holds X,Y. It is an error if that is off the map, or if the map has no
    /// place in the world.
    pub fn cell_at(&self, x: f64, y: f64) -> Result<Cell> {
        let georef = self.world()?;
        let (rows, cols) = (self.grid().rows(), self.grid().cols());
        georef.to_cell(x, y).filter(|cell| cell.row < rows && cell.col < cols).ok_or_else(|| {
            let (left, top) = georef.point(0.0, 0.0);
            let (right, bottom) = georef.point(rows as f64, cols as f64);
            let [left, top, right, bottom] =
                [left, top, right, bottom].map(|v| (v * 1e6).round() / 1e6);
            Error::input(format!(
                "{x},{y} is off the map, whose top-left corner is at {left},{top} and whose \
                 bottom-right is at {right},{bottom}; the order is X,Y"
            ))
        })
    }

    /// Reads `ROW,COL` or `X,Y`, with or without a `,HEADING` after it.
    pub fn parse_pose(&self, text: &str, coordinates: Coordinates) -> Result<Pose> {
        if coordinates == Coordinates::Cells {
            angle(last_part(text), coordinates)?;
            return Ok(text.parse()?);
        }
        let mut parts = text.trim().trim_matches(BRACKETS).splitn(3, ',');
        let mut number = || parts.next().and_then(|part| part.trim().parse().ok());
        let (x, y) = number().zip(number()).ok_or_else(|| {
            Error::input(message![
                format_args!("{text:?} is not a position: with "),
                Advice::named("world"),
                ", write X,Y or X,Y,HEADING or X,Y,90deg",
            ])
        })?;
        let cell = self.cell_at(x, y)?;
        let heading = parts.next().map(|text| self.parse_heading(text, coordinates)).transpose()?;
        Ok(Pose { cell, heading })
    }

    /// Like [`Map::parse_pose`], with or without a `LAYER:` before it.
    ///
    /// After `X,Y` the heading may be an angle such as `90deg`, counter-clockwise from +X. It takes
    /// the nearest heading on the map as it lies, of those that [`Map::with_rules`] has left.
    ///
    /// ```
    /// use gridturn::{Grid, Heading};
    /// use gridturn_io::{Coordinates, Georef, Map};
    ///
    /// let georef = Georef::new([0.0, 1.0, 0.0, 3.0, 0.0, -1.0])?;
    /// let map = Map::new(Grid::layered(2, 3, 3)?, Some(georef));
    /// let position = map.parse_position("1:2.5,0.5,90deg", Coordinates::World)?;
    /// assert_eq!(position, (1, 2, 2, Heading::N).into());
    /// # Ok::<(), gridturn_io::Error>(())
    /// ```
    pub fn parse_position(&self, text: &str, coordinates: Coordinates) -> Result<Position> {
        let (layer, rest) = match text.split_once(':') {
            Some((layer, rest)) => (self.parse_layer(layer.trim().trim_matches(BRACKETS))?, rest),
            None => (0, text),
        };
        let Pose { cell, heading } = self.parse_pose(rest, coordinates)?;
        Ok(Position { site: Site { layer, ..cell.into() }, heading })
    }

    /// What to tell the user where the angle in a position is not that of the heading that it takes.
    pub fn note_on_position(&self, text: &str) -> Option<String> {
        let asked = angle(last_part(text), Coordinates::World).ok()??;
        let (heading, angle) = self.nearest_heading(asked).ok()?;
        (apart(asked, angle) > ROUNDING).then(|| {
            let angle = (angle * 10.0).round() / 10.0 + 0.0;
            format!("{asked}° was taken as the nearest heading, {heading}, which is {angle}° on this map")
        })
    }

    /// Reads the last part of a position alone: a heading's name or, in the world, an angle.
    /// [`Map::note_on_position`] takes the same text.
    pub fn parse_heading(&self, text: &str, coordinates: Coordinates) -> Result<Heading> {
        match angle(text, coordinates)? {
            Some(angle) => Ok(self.nearest_heading(angle)?.0),
            None => Ok(text.parse()?),
        }
    }

    pub(crate) fn parse_layer(&self, text: &str) -> Result<usize> {
        let number = text.trim().replace(',', ".").parse::<f64>().ok();
        let whole = number.filter(|number| *number >= 0.0 && number.fract() == 0.0);
        match (whole.map(|number| number as usize), self.grid().layers()) {
            (Some(layer), layers) if layer < layers => Ok(layer),
            (Some(layer), 1) => {
                Err(Error::input(format!("layer {layer} is off the map, which has only layer 0")))
            }
            (Some(layer), layers) => Err(Error::input(format!(
                "layer {layer} is off the map, whose layers are 0 to {}",
                layers - 1
            ))),
            (None, _) => Err(Error::input(format!(
                "{} is not a layer, which is a whole number counted from 0",
                crate::read::quoted(text)
            ))),
        }
    }

    pub(crate) fn world(&self) -> Result<&Georef> {
        self.georef().ok_or_else(|| {
            Error::input(message![
                Advice::named("world"),
                " needs a map that has coordinates: a ROS map, an ESRI ASCII grid or a GeoTIFF",
            ])
        })
    }

    /// With the angle that it has in the world.
    fn nearest_heading(&self, degrees: f64) -> Result<(Heading, f64)> {
        let georef = self.georef().ok_or_else(|| {
            Error::input("an angle needs a map that has coordinates; name a heading such as N")
        })?;
        let t = georef.transform();
        let lying = |&heading: &Heading| {
            let (rows, cols) = (heading.offset().0 as f64, heading.offset().1 as f64);
            (heading, (cols * t[4] + rows * t[5]).atan2(cols * t[1] + rows * t[2]).to_degrees())
        };
        let flat = self.headings.iter().filter(|heading| heading.rise() == 0).map(lying);
        flat.min_by(|a, b| apart(a.1, degrees).total_cmp(&apart(b.1, degrees))).ok_or_else(|| {
            Error::input("an angle needs a heading within a layer, and the rules have none")
        })
    }
}

const BRACKETS: [char; 4] = ['(', ')', '[', ']'];

/// The degrees in `90deg` or `90°`, if the text is of that kind.
fn angle(text: &str, coordinates: Coordinates) -> Result<Option<f64>> {
    let text = text.trim();
    let Some(number) = DEGREE_SIGNS.iter().find_map(|it| text.strip_suffix(it)) else {
        return Ok(None);
    };
    match number.trim().replace(',', ".").parse::<f64>() {
        _ if coordinates != Coordinates::World => Err(Error::input(message![
            format_args!("an angle such as {text:?} goes with X,Y and "),
            Advice::named("world"),
            "; after a row and a column, name a heading such as N",
        ])),
        Ok(degrees) if degrees.is_finite() => Ok(Some(degrees)),
        _ => Err(Error::input(format!("{text:?} is not an angle, such as 90deg"))),
    }
}

fn last_part(text: &str) -> &str {
    text.rsplit(',').next().unwrap_or(text).trim().trim_matches(BRACKETS)
}

/// The degrees between two directions.
fn apart(one: f64, other: f64) -> f64 {
    ((one - other + 180.0).rem_euclid(360.0) - 180.0).abs()
}
