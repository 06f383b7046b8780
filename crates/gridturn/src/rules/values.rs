//! The values of rules, and how each kind is read, checked and written.

use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::str::FromStr;

use super::MAX_RUN;
use crate::map::{Heading, Position, Stride};
use crate::support::{Error, Result, named};

/// How values of one kind are read, checked and written.
pub(super) trait Form<T> {
    const CHOICES: &'static [&'static str] = &[];

    fn read(text: &str) -> Result<T>;
    fn write(value: &T) -> Option<String>;

    /// The value in its usual form, if it is one that the rule may have.
    fn checked(value: T) -> Result<T> {
        Ok(value)
    }
}

/// The form of a type that reads and writes itself.
pub(super) struct Parsed;

pub(super) trait Value: FromStr<Err = Error> + Display {
    fn checked(self) -> Result<Self> {
        Ok(self)
    }
}

impl Value for Position {}

impl<T: Value> Form<T> for Parsed {
    fn read(text: &str) -> Result<T> {
        text.parse()
    }

    fn write(value: &T) -> Option<String> {
        Some(value.to_string())
    }

    fn checked(value: T) -> Result<T> {
        value.checked()
    }
}

pub(super) struct Optional<F>(PhantomData<F>);

impl<T, F: Form<T>> Form<Option<T>> for Optional<F> {
    fn read(text: &str) -> Result<Option<T>> {
        (!text.eq_ignore_ascii_case("none")).then(|| F::read(text)).transpose()
    }

    fn write(value: &Option<T>) -> Option<String> {
        F::write(value.as_ref()?)
    }

    fn checked(value: Option<T>) -> Result<Option<T>> {
        value.map(F::checked).transpose()
    }
}

/// The form of one of a few names.
pub(super) struct Choice;

macro_rules! choices {
    ($($(#[$doc:meta])* $name:ident $variants:tt)*) => {$(
        named!($(#[$doc])* $name $variants);

        impl Form<$name> for Choice {
            const CHOICES: &'static [&'static str] = $name::NAMES;

            fn read(text: &str) -> Result<$name> {
                text.parse()
            }

            fn write(value: &$name) -> Option<String> {
                Some(value.to_string())
            }
        }
    )*};
}

choices! {
    /// What a diagonal step needs of the two ways round its corner.
    Corners {
        /// Both are open and unfenced.
        #[default]
        Avoid = "avoid",
        /// One is open and unfenced.
        Touch = "touch",
        /// One is unfenced.
        Cut = "cut",
    }

    /// The cells whose mean weight a step pays.
    Charge {
        /// Those that it enters.
        #[default]
        Enter = "enter",
        /// The one that it leaves too.
        Mean = "mean",
    }

    /// The end cells in which a route may turn.
    EndTurns {
        /// The start and the goal.
        #[default]
        Both = "both",
        /// The start alone.
        Start = "start",
        /// The goal alone.
        Goal = "goal",
        /// Neither.
        None = "none",
    }

    /// What makes one route better than another.
    Minimize {
        /// It costs less.
        #[default]
        Cost = "cost",
        /// It has fewer turns, or as many and costs less.
        Turns = "turns",
        /// It costs less, or as much and has fewer turns.
        CostThenTurns = "cost-then-turns",
    }

    /// What the length of a step is priced in.
    Measure {
        /// Sides of a cell.
        #[default]
        Cells = "cells",
        /// The map's own units, or metres on a map in degrees.
        Ground = "ground",
    }
}

/// The form of a finite number that is 0 or more.
pub(super) struct Amount;

impl Form<f64> for Amount {
    fn read(text: &str) -> Result<f64> {
        number(text)
    }

    fn write(&value: &f64) -> Option<String> {
        Some(if value < 1e15 { value.to_string() } else { format!("{value:e}") })
    }

    fn checked(value: f64) -> Result<f64> {
        amount(value)
    }
}

pub(super) fn number(text: &str) -> Result<f64> {
    text.trim().parse().map_err(|_| Error::input(format!("{text:?} is not a number")))
}

pub(super) fn finite(value: f64) -> Result<f64> {
    if value.is_finite() { Ok(value) } else { Err(Error::input(format!("{value} is not finite"))) }
}

pub(super) fn amount(value: f64) -> Result<f64> {
    match value < 0.0 {
        true => Err(Error::input(format!("{value} is negative; it must be 0 or more"))),
        // `abs` turns −0 into 0.
        false => finite(value.abs()),
    }
}

fn whole(text: &str, unit: &str) -> Result<usize> {
    match amount(number(text)?)? {
        count if count.fract() == 0.0 => Ok(count as usize),
        _ => Err(Error::input(format!("{text} is not a whole number of {unit}"))),
    }
}

/// The entries of a list such as `45=5,90=20`. `how` says how one is written.
pub(super) fn pairs<'a>(text: &'a str, how: &str) -> Result<Vec<(&'a str, f64)>> {
    let pair = |part: &'a str| match part.split_once('=') {
        Some((key, value)) => Ok((key.trim(), number(value)?)),
        None => Err(Error::input(format!("{part:?} is not {how}"))),
    };
    text.split(',').map(pair).collect()
}

pub(super) fn write_pairs(
    f: &mut fmt::Formatter<'_>,
    pairs: impl IntoIterator<Item = (impl Display, f64)>,
) -> fmt::Result {
    f.write_str(&joined(pairs.into_iter().map(|(key, value)| format!("{key}={value}"))))
}

pub(super) fn joined(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(",")
}

pub(super) struct Run;

impl Form<usize> for Run {
    fn read(text: &str) -> Result<usize> {
        whole(text, "steps")
    }

    fn write(steps: &usize) -> Option<String> {
        Some(steps.to_string())
    }

    fn checked(steps: usize) -> Result<usize> {
        match steps <= MAX_RUN {
            true => Ok(steps),
            false => Err(Error::input(format!("{steps} is above the limit of {MAX_RUN} steps"))),
        }
    }
}

pub(super) struct Size;

impl Form<(usize, usize)> for Size {
    fn read(text: &str) -> Result<(usize, usize)> {
        let (rows, cols) = text.split_once(['x', 'X', '×', ',']).unwrap_or((text, text));
        Ok((whole(rows, "cells")?, whole(cols, "cells")?))
    }

    fn write(&(rows, cols): &(usize, usize)) -> Option<String> {
        Some(if rows == cols { rows.to_string() } else { format!("{rows}x{cols}") })
    }

    fn checked(size: (usize, usize)) -> Result<(usize, usize)> {
        if size.0.min(size.1) > 0 {
            Ok(size)
        } else {
            Err(Error::input("a unit covers at least one cell"))
        }
    }
}

pub(super) struct Modulus;

impl Form<u64> for Modulus {
    fn read(text: &str) -> Result<u64> {
        text.parse().map_err(|_| bad_modulus(text))
    }

    fn write(modulus: &u64) -> Option<String> {
        Some(modulus.to_string())
    }

    fn checked(modulus: u64) -> Result<u64> {
        check_modulus(modulus)
    }
}

pub(crate) fn check_modulus(modulus: u64) -> Result<u64> {
    if (1..=1 << 63).contains(&modulus) { Ok(modulus) } else { Err(bad_modulus(modulus)) }
}

fn bad_modulus(value: impl Display) -> Error {
    Error::input(format!("a modulus is a whole number from 1 to 2^63, not {value}"))
}

pub(super) struct Headings;

const HEADING_COUNTS: [usize; 5] = [4, 8, 16, 6, 10];

/// The usual set of this many headings.
pub(super) fn every(count: usize) -> Vec<Heading> {
    let flat = Heading::ALL.iter().copied().step_by(16 / (count / 4 * 4));
    flat.chain([Heading::U, Heading::D]).take(count).collect()
}

impl Form<Vec<Heading>> for Headings {
    fn read(text: &str) -> Result<Vec<Heading>> {
        let Ok(count) = text.parse::<f64>() else {
            return text.split(',').map(str::parse).collect();
        };
        HEADING_COUNTS.into_iter().find(|&known| known as f64 == count).map(every).ok_or_else(
            || {
                Error::input(format!(
                    "{text} is not 4, 8, 16, 6 or 10 with up and down, or a list such as E,SE,S"
                ))
            },
        )
    }

    fn write(list: &Vec<Heading>) -> Option<String> {
        let is_usual = HEADING_COUNTS.contains(&list.len()) && *list == every(list.len());
        Some(if is_usual { list.len().to_string() } else { joined(list) })
    }

    fn checked(mut list: Vec<Heading>) -> Result<Vec<Heading>> {
        list.sort_unstable();
        list.dedup();
        if list.is_empty() {
            Err(Error::input("a route needs at least one heading"))
        } else {
            Ok(list)
        }
    }
}

/// What a turn costs. A number converts into the price of 90°.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum TurnCost {
    /// The price of 90°, and of other angles in proportion.
    PerRightAngle(f64),
    /// Pairs of an angle in degrees and the price of the turns up to it. Sharper turns are forbidden.
    Brackets(Vec<(f64, f64)>),
}

impl<T: Into<f64>> From<T> for TurnCost {
    fn from(price: T) -> TurnCost {
        TurnCost::PerRightAngle(price.into())
    }
}

impl FromStr for TurnCost {
    type Err = Error;

    fn from_str(text: &str) -> Result<TurnCost> {
        if !text.contains('=') {
            return number(text).map(TurnCost::PerRightAngle);
        }
        let brackets = pairs(text, "a bracket: write ANGLE=PRICE, as in 45=5,90=20")?.into_iter();
        brackets
            .map(|(angle, price)| Ok((number(angle)?, price)))
            .collect::<Result<_>>()
            .map(TurnCost::Brackets)
    }
}

impl Display for TurnCost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            TurnCost::PerRightAngle(price) => {
                f.write_str(&Amount::write(price).unwrap_or_default())
            }
            TurnCost::Brackets(brackets) => write_pairs(f, brackets.iter().copied()),
        }
    }
}

impl Value for TurnCost {
    fn checked(self) -> Result<TurnCost> {
        let mut brackets = match self {
            TurnCost::PerRightAngle(price) => return amount(price).map(TurnCost::PerRightAngle),
            TurnCost::Brackets(brackets) => brackets,
        };
        for (angle, price) in &mut brackets {
            (*angle, *price) = (amount(*angle)?, amount(*price)?);
        }
        brackets.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        match brackets.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => Err(Error::input(format!("the angle {} has two prices", pair[0].0))),
            None if brackets.is_empty() => Err(Error::input("brackets need at least one angle")),
            None => Ok(TurnCost::Brackets(brackets)),
        }
    }
}

/// The lengths in cells that steps are priced at. A heading's own overrides that of its group.
///
/// ```
/// use gridturn::{Heading, Lengths};
///
/// let lengths = Lengths::new().diagonal(1.5).heading(Heading::U, 8.0);
/// assert_eq!(lengths, "U=8,diagonal=1.5".parse()?);
/// # Ok::<(), gridturn::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Lengths {
    groups: [Option<f64>; 3],
    headings: [Option<f64>; Heading::COUNT],
}

const GROUPS: [&str; 3] = ["straight", "diagonal", "knight"];

impl Lengths {
    /// Every step at its true length.
    pub fn new() -> Lengths {
        Lengths::default()
    }

    /// Sets the length of E, S, W and N.
    pub fn straight(self, length: f64) -> Lengths {
        self.group(Stride::Straight as usize, length)
    }

    /// Sets the length of the four diagonals.
    pub fn diagonal(self, length: f64) -> Lengths {
        self.group(Stride::Diagonal as usize, length)
    }

    /// Sets the length of the eight knight steps.
    pub fn knight(self, length: f64) -> Lengths {
        self.group(Stride::Knight as usize, length)
    }

    /// Sets the length of one heading.
    pub fn heading(mut self, heading: Heading, length: f64) -> Lengths {
        self.headings[heading as usize] = Some(length);
        self
    }

    /// The length that a heading was given, by itself or in its group.
    pub fn of(&self, heading: Heading) -> Option<f64> {
        self.headings[heading as usize].or(self
            .groups
            .get(heading.stride() as usize)
            .copied()
            .flatten())
    }

    fn group(mut self, group: usize, length: f64) -> Lengths {
        self.groups[group] = Some(length);
        self
    }
}

impl FromStr for Lengths {
    type Err = Error;

    fn from_str(text: &str) -> Result<Lengths> {
        let mut lengths = Lengths::new();
        for (name, length) in
            pairs(text, "a length: write NAME=LENGTH, as in diagonal=1.5 or N=3,S=3")?
        {
            let slot = match (
                GROUPS.iter().position(|group| group.eq_ignore_ascii_case(name)),
                name.parse::<Heading>(),
            ) {
                (Some(group), _) => &mut lengths.groups[group],
                (_, Ok(heading)) => &mut lengths.headings[heading as usize],
                _ => {
                    return Err(Error::input(format!(
                        "{name:?} is not straight, diagonal, knight or a heading"
                    )));
                }
            };
            if slot.replace(length).is_some() {
                return Err(Error::input(format!("{name} has two lengths")));
            }
        }
        Ok(lengths)
    }
}

impl Display for Lengths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = GROUPS
            .map(String::from)
            .into_iter()
            .chain(Heading::every().map(|heading| heading.to_string()));
        let lengths = names.zip(self.groups.iter().chain(&self.headings));
        write_pairs(f, lengths.filter_map(|(name, &length)| Some((name, length?))))
    }
}

impl Value for Lengths {
    fn checked(mut self) -> Result<Lengths> {
        for length in self.groups.iter_mut().chain(&mut self.headings).flatten() {
            *length = amount(*length)?;
        }
        if self == Lengths::new() { Err(Error::input("no length is given")) } else { Ok(self) }
    }
}
