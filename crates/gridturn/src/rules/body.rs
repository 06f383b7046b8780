//! The shape of a vehicle.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::values::{Value, amount, finite, joined, number};
use crate::support::polygon::{Point, hull};
use crate::support::{Error, Result};

/// A convex shape that rotates with a route's heading, in the units of ground distances.
///
/// As text it is `LENGTHxWIDTH`, or points such as `[[0.6, 0.35], [0.6, -0.35], [-0.4, 0]]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Body(Vec<Point>);

impl Body {
    /// A rectangle, centred on the cell.
    pub fn rectangle(length: f64, width: f64) -> Result<Body> {
        let (x, y) = (amount(length)? / 2.0, amount(width)? / 2.0);
        Body::around([(x, y), (-x, y), (-x, -y), (x, -y)])
    }

    /// The convex hull of points, with x ahead of the cell's centre and y to its left.
    pub fn around(points: impl IntoIterator<Item = (f64, f64)>) -> Result<Body> {
        const MOST: usize = 1000;
        let points = points.into_iter().map(|(x, y)| Ok((finite(x)?, finite(y)?)));
        match hull(points.collect::<Result<_>>()?) {
            corners if corners.len() < 3 => Err(Error::input("the body has no area")),
            corners if corners.len() > MOST => {
                Err(Error::input(format!("a body may have {MOST} corners")))
            }
            corners => Ok(Body(corners)),
        }
    }

    /// Its corners, counter-clockwise.
    pub fn corners(&self) -> &[(f64, f64)] {
        &self.0
    }
}

impl FromStr for Body {
    type Err = Error;

    fn from_str(text: &str) -> Result<Body> {
        if let Some((length, width)) = text.split_once(['x', 'X', '×']) {
            return Body::rectangle(number(length)?, number(width)?);
        }
        let parts = text.split(['[', ']', '(', ')', ',']).filter(|part| !part.trim().is_empty());
        match parts.map(number).collect::<Result<Vec<f64>>>()?.as_chunks() {
            (&[[length, width]], []) => Body::rectangle(length, width),
            (points, []) => Body::around(points.iter().map(|&[x, y]| (x, y))),
            _ => Err(Error::input(format!(
                "{text:?} is not a body: write LENGTHxWIDTH such as 1.2x0.7, or points such as [[1,0],[0,1],[0,-1]]"
            ))),
        }
    }
}

impl Display for Body {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (length, width) = (2.0 * self.0[0].0.abs(), 2.0 * self.0[0].1.abs());
        match Body::rectangle(length, width).is_ok_and(|rectangle| rectangle == *self) {
            true => write!(f, "{length}x{width}"),
            false => write!(f, "[{}]", joined(self.0.iter().map(|(x, y)| format!("[{x},{y}]")))),
        }
    }
}

impl Value for Body {}
