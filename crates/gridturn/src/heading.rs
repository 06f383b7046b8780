//! The sixteen compass headings and the angles between them.

use std::fmt;
use std::str::FromStr;

use crate::Error;

/// A direction of travel. North is row − 1, and the order is clockwise from east.
///
/// The three-letter headings are knight steps: `ESE` is row + 1, col + 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[rustfmt::skip]
#[allow(missing_docs, clippy::upper_case_acronyms)]
pub enum Heading { E, ESE, SE, SSE, S, SSW, SW, WSW, W, WNW, NW, NNW, N, NNE, NE, ENE }

#[rustfmt::skip]
const NAMES: [&str; 16] = [
    "E", "ESE", "SE", "SSE", "S", "SSW", "SW", "WSW", "W", "WNW", "NW", "NNW", "N", "NNE", "NE", "ENE",
];

#[rustfmt::skip]
const OFFSETS: [(i8, i8); 16] = [
    (0, 1), (1, 2), (1, 1), (2, 1), (1, 0), (2, -1), (1, -1), (1, -2),
    (0, -1), (-1, -2), (-1, -1), (-2, -1), (-1, 0), (-2, 1), (-1, 1), (-1, 2),
];

/// The angle between a knight step and the nearest axis, atan(1/2), in degrees.
pub(crate) const KNIGHT_DEGREES: f64 = 26.565_051_177_077_99;

impl Heading {
    /// Every heading, clockwise from east.
    #[rustfmt::skip]
    pub const ALL: &'static [Heading] = {
        use Heading::*;
        &[E, ESE, SE, SSE, S, SSW, SW, WSW, W, WNW, NW, NNW, N, NNE, NE, ENE]
    };

    /// The change of row and of column in one step.
    pub const fn offset(self) -> (isize, isize) {
        let (rows, cols) = OFFSETS[self as usize];
        (rows as isize, cols as isize)
    }

    /// The heading of a step that changes the row and the column by this much, if there is one.
    pub fn from_offset(rows: isize, cols: isize) -> Option<Heading> {
        const BY_OFFSET: [[Option<Heading>; 5]; 5] = {
            let mut table = [[None; 5]; 5];
            let mut i = 0;
            while i < 16 {
                let (rows, cols) = OFFSETS[i];
                table[(rows + 2) as usize][(cols + 2) as usize] = Some(Heading::ALL[i]);
                i += 1;
            }
            table
        };
        let row = BY_OFFSET.get(rows.wrapping_add(2) as usize)?;
        *row.get(cols.wrapping_add(2) as usize)?
    }

    /// The heading that points the other way.
    pub const fn opposite(self) -> Heading {
        Heading::ALL[(self as usize + 8) % 16]
    }

    pub(crate) const fn stride(self) -> Stride {
        match self as usize % 4 {
            0 => Stride::Straight,
            2 => Stride::Diagonal,
            _ => Stride::Knight,
        }
    }

    /// Positive where the two headings are less than 90° apart, negative where they are more.
    pub(crate) fn dot(self, other: Heading) -> isize {
        let (a, b) = (self.offset(), other.offset());
        a.0 * b.0 + a.1 * b.1
    }

    /// Whether the shorter way round to `other` is to the right. A U-turn goes right.
    pub(crate) fn turns_right_to(self, other: Heading) -> bool {
        self.places_to(other) <= 8
    }

    /// The smaller angle between two headings.
    pub(crate) fn angle_to(self, other: Heading) -> Angle {
        let (from, to) = match self.turns_right_to(other) {
            true => (self, other),
            false => (other, self),
        };
        let start = bearing(from as usize);
        let end = bearing(from as usize + from.places_to(to));
        Angle { eighths: end.eighths - start.eighths, knights: end.knights - start.knights }
    }

    fn places_to(self, other: Heading) -> usize {
        (other as usize + 16 - self as usize) % 16
    }
}

/// The clockwise angle from east of the heading at `place`, which may go past a full circle.
fn bearing(place: usize) -> Angle {
    let (eighths, knights) = [(0, 0), (0, 1), (1, 0), (2, -1)][place % 4];
    Angle { eighths: eighths + 2 * (place / 4) as i8, knights }
}

/// An angle as `eighths` × 45° + `knights` × atan(1/2), so that equal sums of angles stay equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Angle {
    pub eighths: i8,
    pub knights: i8,
}

impl Angle {
    pub fn degrees(self) -> f64 {
        f64::from(self.eighths) * 45.0 + f64::from(self.knights) * KNIGHT_DEGREES
    }
}

/// The three kinds of step, by length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stride {
    Straight,
    Diagonal,
    Knight,
}

impl Stride {
    pub const ALL: [Stride; 3] = [Stride::Straight, Stride::Diagonal, Stride::Knight];

    pub fn length(self) -> f64 {
        [1.0_f64, 2.0, 5.0][self as usize].sqrt()
    }
}

impl fmt::Display for Heading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMES[*self as usize])
    }
}

impl FromStr for Heading {
    type Err = Error;

    /// Reads a compass name in either case.
    fn from_str(text: &str) -> Result<Self, Error> {
        let name = text.trim();
        let place = NAMES.iter().position(|n| n.eq_ignore_ascii_case(name));
        place.map(|i| Heading::ALL[i]).ok_or_else(|| {
            Error::input(format!(
                "{name:?} is not a heading: use a compass name such as E, SE or ESE"
            ))
        })
    }
}
