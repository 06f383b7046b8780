//! The sixteen compass headings, up and down, and the angles between them.

use std::fmt;
use std::str::FromStr;

use crate::support::Error;

/// A direction of travel. North is row − 1, and the order is clockwise from east.
///
/// The three-letter headings are knight steps: `ESE` is row + 1, col + 2. `U` leads to the next
/// layer and `D` to the one before; each is 90° from every compass heading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[rustfmt::skip]
#[allow(missing_docs, clippy::upper_case_acronyms)]
pub enum Heading { E, ESE, SE, SSE, S, SSW, SW, WSW, W, WNW, NW, NNW, N, NNE, NE, ENE, U, D }

#[rustfmt::skip]
const NAMES: [&str; Heading::COUNT] = [
    "E", "ESE", "SE", "SSE", "S", "SSW", "SW", "WSW", "W", "WNW", "NW", "NNW", "N", "NNE", "NE", "ENE",
    "U", "D",
];

#[rustfmt::skip]
const OFFSETS: [(i8, i8); Heading::COUNT] = [
    (0, 1), (1, 2), (1, 1), (2, 1), (1, 0), (2, -1), (1, -1), (1, -2),
    (0, -1), (-1, -2), (-1, -1), (-2, -1), (-1, 0), (-2, 1), (-1, 1), (-1, 2),
    (0, 0), (0, 0),
];

/// The angle between a knight step and the nearest axis, atan(1/2), in degrees.
pub(crate) const KNIGHT_DEGREES: f64 = 26.565_051_177_077_99;

impl Heading {
    /// Every compass heading, clockwise from east.
    #[rustfmt::skip]
    pub const ALL: &'static [Heading] = {
        use Heading::*;
        &[E, ESE, SE, SSE, S, SSW, SW, WSW, W, WNW, NW, NNW, N, NNE, NE, ENE]
    };

    pub(crate) const COUNT: usize = 18;

    /// The compass headings, and then up and down.
    pub(crate) fn every() -> impl Iterator<Item = Heading> {
        Heading::ALL.iter().copied().chain([Heading::U, Heading::D])
    }

    /// The change of layer in one step.
    pub const fn rise(self) -> isize {
        match self {
            Heading::U => 1,
            Heading::D => -1,
            _ => 0,
        }
    }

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
        match self {
            Heading::U => Heading::D,
            Heading::D => Heading::U,
            _ => Heading::ALL[(self as usize + 8) % 16],
        }
    }

    /// The smaller angle to another heading, in degrees.
    pub fn degrees_to(self, other: Heading) -> f64 {
        self.angle_to(other).degrees()
    }

    /// The angle of a compass heading in radians, counter-clockwise from east, above −π and up to π.
    pub(crate) fn yaw(self) -> f64 {
        let (rows, cols) = self.offset();
        (-rows as f64).atan2(cols as f64)
    }

    /// The angle of the turn to another compass heading, in radians counter-clockwise.
    pub(crate) fn yaw_to(self, other: Heading) -> f64 {
        self.degrees_to(other).to_radians() * if self.turns_right_to(other) { -1.0 } else { 1.0 }
    }

    /// The gaps between neighbouring compass headings that the turn to `other` crosses. Each is a
    /// bit, at the place of the heading that it lies clockwise from.
    pub(crate) fn wedges_to(self, other: Heading) -> u16 {
        let (from, to) = if self.turns_right_to(other) { (self, other) } else { (other, self) };
        ((1_u16 << from.places_to(to)) - 1).rotate_left(from as u32)
    }

    pub(crate) const fn stride(self) -> Stride {
        match self as usize % 4 {
            _ if self.rise() != 0 => Stride::Vertical,
            0 => Stride::Straight,
            2 => Stride::Diagonal,
            _ => Stride::Knight,
        }
    }

    /// Positive where the two headings are less than 90° apart, negative where they are more.
    pub(crate) fn dot(self, other: Heading) -> isize {
        let (a, b) = (self.offset(), other.offset());
        a.0 * b.0 + a.1 * b.1 + self.rise() * other.rise()
    }

    /// Whether the shorter way round to `other` is to the right. A U-turn goes right.
    pub(crate) fn turns_right_to(self, other: Heading) -> bool {
        self.places_to(other) <= 8
    }

    /// The smaller angle between two headings.
    pub(crate) fn angle_to(self, other: Heading) -> Angle {
        if self.rise() != 0 || other.rise() != 0 {
            return Angle { eighths: 2 - 2 * self.dot(other) as i8, knights: 0 };
        }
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

/// The kinds of step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stride {
    Straight,
    Diagonal,
    Knight,
    Vertical,
}

impl Stride {
    /// In cells, where layers are one cell apart.
    pub fn length(self) -> f64 {
        [1.0_f64, 2.0, 5.0, 1.0][self as usize].sqrt()
    }
}

impl fmt::Display for Heading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMES[*self as usize])
    }
}

impl FromStr for Heading {
    type Err = Error;

    /// Reads a name in either case.
    fn from_str(text: &str) -> Result<Self, Error> {
        let name = text.trim();
        let is_named = |&heading: &Heading| NAMES[heading as usize].eq_ignore_ascii_case(name);
        Heading::every().find(is_named).ok_or_else(|| {
            Error::input(format!(
                "{name:?} is not a heading: use a compass name such as E, SE or ESE, or U or D"
            ))
        })
    }
}
