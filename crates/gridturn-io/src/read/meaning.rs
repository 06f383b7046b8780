//! The one place where a value gets its meaning, whatever the format.

use gridturn::Heading;

use super::encoding::UNREADABLE;
use super::legend::Other;
use super::value::{Precision, Value};
use super::{Cells, ReadOptions, Unknown};
use crate::error::{Error, Result};
use crate::message::{Advice, message};

/// What a cell is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Terrain {
    Open,
    Wall,
    NoTurn,
    OneWay(Heading),
    Start,
    Goal,
    /// A start the first time, and a goal the second.
    End,
    /// Or a height.
    Weight(f64),
}

/// What values mean in a kind of file, where the user says nothing.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Convention {
    /// Our own symbols, and numbers as classes.
    Plain,
    /// The same, and a blank is open.
    Maze,
    MovingAi,
    /// The ids of tiles, with 0 for none.
    Tiled,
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

#[derive(Clone, Copy)]
struct Listed {
    value: Value,
    terrain: Terrain,
    /// Its place in the legend.
    key: usize,
}

#[derive(Clone)]
pub(super) struct Meanings {
    convention: Convention,
    cells: Cells,
    numbers_only: bool,
    /// The legend's keys, and then other ways in which the file may hold them.
    listed: Vec<Listed>,
    keys: usize,
    nodata: Vec<f64>,
    /// How near to a no-data value a number must be.
    precision: Precision,
    other: Option<Other>,
    unknown: Terrain,
    /// In order. Without them, every tile is a wall.
    wall_tiles: Option<Vec<u32>>,
}

impl Meanings {
    pub fn new(convention: Convention, options: &ReadOptions) -> Meanings {
        let usual = if convention == Convention::Raster { Cells::Weights } else { Cells::Classes };
        let listed = |(key, &(value, terrain))| Listed { value, terrain, key };
        let is_bare = matches!(convention, Convention::Plain | Convention::Maze);
        let spare = options.spare_nodata.iter().filter(|_| is_bare);
        Meanings {
            convention,
            numbers_only: options.numbers_only || options.cells == Some(Cells::Elevation),
            cells: options.cells.unwrap_or(usual),
            wall_tiles: None,
            listed: options.legend.entries.iter().enumerate().map(listed).collect(),
            keys: options.legend.entries.len(),
            nodata: options.nodata.iter().chain(spare).copied().collect(),
            precision: Precision::Exact,
            other: options.legend.other,
            unknown: if options.unknown == Unknown::Open { Terrain::Open } else { Terrain::Wall },
        }
    }

    /// Adds the file's own no-data value. The user's are matched as closely as it is.
    pub fn with_nodata(mut self, value: Option<f64>, precision: Precision) -> Meanings {
        self.nodata.extend(value);
        Meanings { precision, ..self }
    }

    pub fn with_wall_tiles(self, ids: Vec<u32>) -> Meanings {
        Meanings { wall_tiles: Some(ids), ..self }
    }

    /// Lists each number also as the file would have stored it, or 0.1 would match nothing.
    pub fn rounded(mut self, stored: impl Fn(f64) -> [f64; 2]) -> Meanings {
        let forms = |number: f64| {
            let [near, far] = stored(number);
            [(near != number).then_some(near), (far != near).then_some(far)].into_iter().flatten()
        };
        for listed in self.listed.clone() {
            if let Value::Number(number) = listed.value {
                let as_stored = |number| Listed { value: Value::Number(number), ..listed };
                self.listed.extend(forms(number).map(as_stored));
            }
        }
        self.nodata.extend(self.nodata.clone().into_iter().flat_map(forms));
        self
    }

    /// The legend's keys as text, with `other` last.
    pub fn keys(&self) -> Vec<String> {
        let listed = self.listed[..self.keys].iter().map(|listed| listed.value.to_string());
        listed.chain(self.other.map(|_| "other".into())).collect()
    }

    /// Which of [`Meanings::keys`] gives the value its meaning.
    pub fn key(&self, value: Value) -> Option<usize> {
        let is_other = || self.other.is_some() && self.before_other(value).is_none();
        self.entry(value).map(|listed| listed.key).or_else(|| is_other().then_some(self.keys))
    }

    /// Whether the legend or the no-data values name it.
    pub fn names(&self, value: Value) -> bool {
        self.entry(value).is_some() || self.is_nodata(value)
    }

    /// How many of the first numbers are weights as they stand, as most of a raster's are.
    pub fn leading_weights(&self, numbers: &[f64]) -> usize {
        let has_legend = self.keys > 0 || self.other.is_some();
        if self.convention != Convention::Raster || !self.weights() || has_legend {
            return 0;
        }
        let is_weight = |&&number: &&f64| {
            (0.0..f64::INFINITY).contains(&number) && !self.is_nodata(Value::Number(number))
        };
        numbers.iter().take_while(is_weight).count()
    }

    /// Whether the numbers are wanted as they are, and not as the weights of a grid.
    pub fn numbers_only(&self) -> bool {
        self.numbers_only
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
        let has_height = |terrain: &Terrain| matches!(terrain, Terrain::Wall | Terrain::Weight(_));
        self.look_up(value).filter(|terrain| !self.heights() || has_height(terrain))
    }

    #[inline]
    fn look_up(&self, value: Value) -> Option<Terrain> {
        if let Some(listed) = self.entry(value) {
            return Some(listed.terrain);
        }
        if let Some(terrain) = self.before_other(value) {
            return Some(terrain);
        }
        match (value, self.other) {
            (Value::Symbol(UNREADABLE), _) => None,
            (_, Some(Other::Is(terrain))) => Some(terrain),
            (Value::Symbol(symbol), _) => self.symbol(symbol),
            (Value::Number(number), _) if self.heights() => Some(Terrain::Weight(number)),
            (Value::Number(number), Some(Other::Keep)) => weight(number),
            (Value::Number(number), None) => self.number(number),
        }
    }

    /// Whether each number stands for itself, as a weight or a height.
    #[inline]
    fn weights(&self) -> bool {
        self.cells == Cells::Weights || self.heights()
    }

    #[inline]
    fn heights(&self) -> bool {
        self.cells == Cells::Elevation
    }

    #[inline]
    fn entry(&self, value: Value) -> Option<&Listed> {
        self.listed.iter().find(|listed| listed.value.is(value))
    }

    /// The meanings that a legend's `other` leaves alone.
    #[inline]
    fn before_other(&self, value: Value) -> Option<Terrain> {
        match (value, self.convention) {
            _ if self.is_nodata(value) || self.is_gap(value) => Some(Terrain::Wall),
            (Value::Number(number), Convention::Ros { .. }) if number.is_nan() => {
                Some(self.unknown)
            }
            (Value::Symbol(' '), Convention::Maze) => Some(Terrain::Open),
            _ => None,
        }
    }

    #[inline]
    fn is_nodata(&self, value: Value) -> bool {
        let Value::Number(number) = value else { return false };
        self.nodata.iter().any(|&nodata| self.precision.matches(number, nodata))
    }

    #[inline]
    fn is_gap(&self, value: Value) -> bool {
        match (value, self.convention) {
            (Value::Number(number), Convention::Raster | Convention::Image { .. }) => {
                !number.is_finite()
            }
            (Value::Number(number), _) if self.heights() => !number.is_finite(),
            (Value::Number(number), _) => self.weights() && number == f64::INFINITY,
            (Value::Symbol(symbol), _) => self.weights() && symbol == '#',
        }
    }

    fn symbol(&self, symbol: char) -> Option<Terrain> {
        Some(match (self.convention, symbol) {
            (Convention::MovingAi, '.' | 'G' | 'S' | 'E') => Terrain::Open,
            (Convention::MovingAi, '@' | 'O' | 'T' | 'W') => Terrain::Wall,
            (Convention::Plain | Convention::Maze, '.') => Terrain::Open,
            (Convention::Plain | Convention::Maze, '#') => Terrain::Wall,
            (Convention::Plain | Convention::Maze, '+') => Terrain::NoTurn,
            (Convention::Plain | Convention::Maze, '>') => Terrain::OneWay(Heading::E),
            (Convention::Plain | Convention::Maze, 'v') => Terrain::OneWay(Heading::S),
            (Convention::Plain | Convention::Maze, '<') => Terrain::OneWay(Heading::W),
            (Convention::Plain | Convention::Maze, '^') => Terrain::OneWay(Heading::N),
            (Convention::Plain | Convention::Maze, 'S') => Terrain::Start,
            (Convention::Plain | Convention::Maze, 'E' | 'G') => Terrain::Goal,
            _ => return None,
        })
    }

    #[inline]
    fn number(&self, number: f64) -> Option<Terrain> {
        // Beside a legend, a forgotten land-cover code must not become a price.
        let price = || weight(number).filter(|_| self.keys == 0);
        match (self.convention, number) {
            (Convention::Ros { white, occupancy }, _) => {
                match (occupancy.of(number, white), self.cells) {
                    (Reading::Unknown, _) => Some(self.unknown),
                    // A grade that rounds up to 100 is one that Nav2 takes for occupied.
                    (Reading::Occupied, _) | (Reading::Open(100..), Cells::Occupancy) => {
                        Some(Terrain::Wall)
                    }
                    (Reading::Open(percent @ 1..), Cells::Occupancy) => {
                        Some(Terrain::Weight(1.0 + f64::from(percent)))
                    }
                    (_, Cells::Weights) => price(),
                    _ => Some(Terrain::Open),
                }
            }
            (Convention::Tiled, _) if self.is_wall_tile(number as u32) => Some(Terrain::Wall),
            _ if self.weights() => price(),
            (Convention::Tiled, _) => Some(Terrain::Open),
            (Convention::Image { white }, _) if 2.0 * number < white => Some(Terrain::Wall),
            (Convention::Image { .. }, _) | (_, 0.0) => Some(Terrain::Open),
            (_, 1.0) => Some(Terrain::Wall),
            (_, 2.0) => Some(Terrain::NoTurn),
            _ => None,
        }
    }

    fn is_wall_tile(&self, id: u32) -> bool {
        match &self.wall_tiles {
            Some(ids) => ids.binary_search(&id).is_ok(),
            None => id != 0 && !self.weights(),
        }
    }

    #[cold]
    fn refusal(&self, value: Value) -> Error {
        let weights = self.weights() || self.other.is_some();
        let legend = |meaning| Advice::text("legend", format!("{value}={meaning}"));
        Error::input(match value {
            Value::Symbol(UNREADABLE) => "this symbol is not UTF-8; save the file as UTF-8".into(),
            _ if self.heights() => {
                message![value, " gives no height; a cell holds a number, or # for a wall"]
            }
            Value::Symbol(symbol) => {
                let usual = match self.convention {
                    Convention::MovingAi => ". G S E open; @ O T W walls",
                    Convention::Plain | Convention::Maze => {
                        ". open, # wall, + no turning, > v < ^ one-way, S start, E or G goal"
                    }
                    _ => "this format holds numbers",
                };
                let cause = format!("the symbol {symbol:?} has no meaning ({usual})");
                message![cause, "; give it one, as in ", legend("open"), " or ", legend("wall")]
            }
            Value::Number(number) if weights && weight(number).is_none() => message![
                value,
                " is not a weight, which is 0 or more; if it stands for a wall, say ",
                Advice::numeric("nodata", number),
                ", or give it a meaning with ",
                Advice::named("legend"),
            ],
            Value::Number(_) if weights => message![
                format_args!("the value {value} is not in the legend; add it to "),
                Advice::named("legend"),
                ", or add other=MEANING for the rest (other=keep reads them as weights)",
            ],
            Value::Number(number) => message![
                format_args!("the value {value} has no meaning (0 open, 1 wall, 2 no turning); "),
                match weight(number).filter(|_| self.keys == 0) {
                    Some(_) => message![
                        "read the numbers as weights with ",
                        Advice::text("cells", "weights"),
                        ", ",
                    ],
                    None => message![],
                },
                "make it a wall with ",
                Advice::numeric("nodata", number),
                ", or give it a meaning, as in ",
                legend("open"),
            ],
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

/// What a ROS map says about a cell.
#[derive(PartialEq)]
pub(super) enum Reading {
    /// With its occupancy in percent.
    Open(u8),
    Occupied,
    Unknown,
}

impl Occupancy {
    pub fn of(self, grey: f64, white: f64) -> Reading {
        match self {
            Occupancy::Raw => match (grey * 255.0 / white).round() as u8 {
                percent @ ..100 => Reading::Open(percent),
                100 => Reading::Occupied,
                _ => Reading::Unknown,
            },
            Occupancy::Thresholds { free, occupied, negate, graded } => {
                match if negate { grey } else { white - grey } / white {
                    share if share >= occupied => Reading::Occupied,
                    share if share <= free => Reading::Open(0),
                    share if graded => {
                        let percent = (share - free) / (occupied - free) * 100.0;
                        Reading::Open(percent.round_ties_even() as u8)
                    }
                    _ => Reading::Unknown,
                }
            }
        }
    }
}
