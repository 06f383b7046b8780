//! The one place where a value gets its meaning, whatever the format.

use gridturn::Heading;

use super::legend::Other;
use super::value::Value;
use super::{Cells, ReadOptions, Unknown};
use crate::error::{Error, Result};

/// What a cell is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Terrain {
    Open,
    Wall,
    NoTurn,
    OneWay(Heading),
    Start,
    Goal,
    Weight(f64),
}

/// What values mean in a kind of file, where the user says nothing.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Convention {
    /// Our own symbols, and numbers as classes.
    Plain,
    MovingAi,
    /// Weights, with NaN and infinity for walls.
    Raster,
    /// Grey levels, with NaN for a pixel that has none.
    Image {
        white: f64,
    },
    /// Grey levels, with NaN for a pixel that is not opaque.
    Ros {
        white: f64,
        occupancy: Occupancy,
    },
}

/// How a ROS map turns grey levels into occupancy.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Occupancy {
    /// Between the thresholds a cell is open if `graded`, else unknown.
    Thresholds {
        free: f64,
        occupied: f64,
        negate: bool,
        graded: bool,
    },
    Raw,
}

#[derive(Clone)]
pub(super) struct Meanings {
    convention: Convention,
    weights: bool,
    /// The legend, then the no-data values.
    listed: Vec<(Value, Terrain)>,
    other: Option<Other>,
    has_legend: bool,
    unknown: Terrain,
}

impl Meanings {
    pub fn new(convention: Convention, options: &ReadOptions) -> Meanings {
        let usual = if convention == Convention::Raster { Cells::Weights } else { Cells::Classes };
        let meanings = Meanings {
            convention,
            weights: options.cells.unwrap_or(usual) == Cells::Weights,
            listed: options.legend.entries.clone(),
            other: options.legend.other,
            has_legend: !options.legend.is_empty(),
            unknown: if options.unknown == Unknown::Open { Terrain::Open } else { Terrain::Wall },
        };
        meanings.with_nodata(options.nodata.iter().copied())
    }

    pub fn with_nodata(mut self, values: impl IntoIterator<Item = f64>) -> Meanings {
        self.listed.extend(values.into_iter().map(|value| (Value::Number(value), Terrain::Wall)));
        self
    }

    /// Rounds the listed numbers as the file's own were rounded, or 0.1 would match nothing.
    pub fn rounded(mut self, round: impl Fn(f64) -> f64) -> Meanings {
        for (value, _) in &mut self.listed {
            if let Value::Number(number) = value {
                *number = round(*number);
            }
        }
        self
    }

    pub fn knows(&self, value: Value) -> bool {
        self.find(value).is_some()
    }

    #[inline]
    pub fn of(&self, value: Value) -> Result<Terrain> {
        self.find(value).ok_or_else(|| self.refusal(value))
    }

    #[inline]
    pub fn find(&self, value: Value) -> Option<Terrain> {
        if let Some((_, terrain)) = self.listed.iter().find(|(listed, _)| listed.is(value)) {
            return Some(*terrain);
        }
        match (value, self.other) {
            _ if self.is_gap(value) => Some(Terrain::Wall),
            (Value::Number(number), _) if number.is_nan() && self.is_ros() => Some(self.unknown),
            (_, Some(Other::Is(terrain))) => Some(terrain),
            (Value::Symbol(symbol), _) => self.symbol(symbol),
            (Value::Number(number), Some(Other::Keep)) => weight(number),
            (Value::Number(number), None) => self.number(number),
        }
    }

    fn is_ros(&self) -> bool {
        matches!(self.convention, Convention::Ros { .. })
    }

    /// A gap among weights is a wall, and no part of a legend's `other`.
    #[inline]
    fn is_gap(&self, value: Value) -> bool {
        match (value, self.convention) {
            (Value::Number(number), Convention::Raster | Convention::Image { .. }) => {
                !number.is_finite()
            }
            (Value::Number(number), _) => self.weights && number == f64::INFINITY,
            (Value::Symbol(symbol), _) => self.weights && symbol == '#',
        }
    }

    fn symbol(&self, symbol: char) -> Option<Terrain> {
        Some(match (self.convention, symbol) {
            (Convention::MovingAi, '.' | 'G' | 'S' | 'E') => Terrain::Open,
            (Convention::MovingAi, '@' | 'O' | 'T' | 'W') => Terrain::Wall,
            (Convention::Plain, '.') => Terrain::Open,
            (Convention::Plain, '#') => Terrain::Wall,
            (Convention::Plain, '+') => Terrain::NoTurn,
            (Convention::Plain, '>') => Terrain::OneWay(Heading::E),
            (Convention::Plain, 'v') => Terrain::OneWay(Heading::S),
            (Convention::Plain, '<') => Terrain::OneWay(Heading::W),
            (Convention::Plain, '^') => Terrain::OneWay(Heading::N),
            (Convention::Plain, 'S') => Terrain::Start,
            (Convention::Plain, 'E' | 'G') => Terrain::Goal,
            _ => return None,
        })
    }

    #[inline]
    fn number(&self, number: f64) -> Option<Terrain> {
        // Beside a legend, a forgotten land-cover code must not become a price.
        let price = || weight(number).filter(|_| !self.has_legend);
        match (self.convention, number) {
            (Convention::Ros { white, occupancy }, _) => match occupancy.of(number, white) {
                Some(Terrain::Open) if self.weights => price(),
                terrain => terrain.or(Some(self.unknown)),
            },
            _ if self.weights => price(),
            (Convention::Image { white }, _) if 2.0 * number < white => Some(Terrain::Wall),
            (Convention::Image { .. }, _) | (_, 0.0) => Some(Terrain::Open),
            (_, 1.0) => Some(Terrain::Wall),
            (_, 2.0) => Some(Terrain::NoTurn),
            _ => None,
        }
    }

    #[cold]
    fn refusal(&self, value: Value) -> Error {
        let weights = self.weights || self.other.is_some();
        Error::input(match value {
            Value::Symbol(symbol) => {
                let usual = match self.convention {
                    Convention::MovingAi => ". G S E open; @ O T W walls",
                    Convention::Plain => {
                        ". open, # wall, + no turning, > v < ^ one-way, S start, E or G goal"
                    }
                    _ => "this format holds numbers",
                };
                format!(
                    "the symbol {symbol:?} has no meaning ({usual}); give it one, as in \
                     --legend '{value}=open' or '{value}=wall'"
                )
            }
            Value::Number(number) if weights && weight(number).is_none() => format!(
                "{value} is not a weight, which is 0 or more; if it stands for a wall, say \
                 --nodata={value}, or give it a meaning with --legend"
            ),
            Value::Number(_) if weights => format!(
                "the value {value} is not in the legend; add it to --legend, or add other=MEANING \
                 for the rest (other=keep reads them as weights)"
            ),
            Value::Number(_) => format!(
                "the value {value} has no meaning (0 open, 1 wall, 2 no turning); read the numbers \
                 as weights with --cells weights, make it a wall with --nodata={value}, or give it \
                 a meaning, as in --legend '{value}=open'"
            ),
        })
    }
}

#[inline]
fn weight(number: f64) -> Option<Terrain> {
    match number {
        f64::INFINITY => Some(Terrain::Wall),
        // `abs` takes the sign off -0.
        _ => (number >= 0.0).then_some(Terrain::Weight(number.abs())),
    }
}

impl Occupancy {
    /// `None` is unknown.
    fn of(self, grey: f64, white: f64) -> Option<Terrain> {
        match self {
            Occupancy::Raw => match (grey * 255.0 / white).round() {
                100.0 => Some(Terrain::Wall),
                percent => (percent < 100.0).then_some(Terrain::Open),
            },
            Occupancy::Thresholds { free, occupied, negate, graded } => {
                match if negate { grey } else { white - grey } / white {
                    share if share >= occupied => Some(Terrain::Wall),
                    share => (graded || share <= free).then_some(Terrain::Open),
                }
            }
        }
    }
}
