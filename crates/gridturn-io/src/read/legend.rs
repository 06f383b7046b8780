//! The meanings that a user gives to symbols and values.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

/// Meanings for the symbols or values of a map, written as `0=wall,1=open` or
/// `11=100,23=wall,other=1`.
///
/// A meaning is `open`, `wall`, `no-turn` or a weight. `other` covers whatever is not listed,
/// and `other=keep` reads it as a weight.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Legend {
    entries: Vec<(Key, Meaning)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Key {
    Number(f64),
    Symbol(char),
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Meaning {
    Open,
    Wall,
    NoTurn,
    Weight(f64),
    /// The value itself, as a weight.
    Keep,
}

impl Legend {
    pub(super) fn get(&self, key: Key) -> Option<Meaning> {
        let nan = |key| matches!(key, Key::Number(value) if value.is_nan());
        let entry = self.entries.iter().find(|entry| entry.0 == key || (nan(entry.0) && nan(key)));
        entry.map(|entry| entry.1)
    }

    pub(super) fn entries(&self) -> &[(Key, Meaning)] {
        &self.entries
    }
}

impl FromStr for Legend {
    type Err = Error;

    fn from_str(text: &str) -> Result<Legend> {
        let mut legend = Legend::default();
        let mut rest = text;
        while !rest.trim().is_empty() {
            // A key has at least one character, so a comma or an equals sign can be one.
            let equals = rest.char_indices().skip(1).find(|&(_, symbol)| symbol == '=');
            let (equals, _) = equals.ok_or_else(|| refusal(rest, "an entry"))?;
            let (key, after) = (&rest[..equals], &rest[equals + 1..]);
            let (meaning, next) = after.split_once(',').unwrap_or((after, ""));
            let (key, meaning) = (key.parse()?, meaning.parse()?);
            if legend.get(key).is_some() {
                return Err(Error::input(format!("the legend lists {key} twice")));
            }
            legend.entries.push((key, meaning));
            rest = next;
        }
        Ok(legend)
    }
}

fn refusal(text: &str, what: &str) -> Error {
    Error::input(format!(
        "{text:?} is not {what} of a legend: write VALUE=MEANING,… where VALUE is a number, one \
         character or other, and MEANING is open, wall, no-turn, keep or a weight of 0 or more"
    ))
}

impl FromStr for Key {
    type Err = Error;

    fn from_str(text: &str) -> Result<Key> {
        let word = text.trim();
        match (word.to_ascii_lowercase().as_str(), word.parse(), word.parse()) {
            ("other", ..) => Ok(Key::Other),
            ("" | "space", ..) => Ok(Key::Symbol(' ')),
            (_, Ok(number), _) => Ok(Key::Number(number)),
            (_, _, Ok(symbol)) => Ok(Key::Symbol(symbol)),
            _ => Err(refusal(text, "a value")),
        }
    }
}

impl FromStr for Meaning {
    type Err = Error;

    fn from_str(text: &str) -> Result<Meaning> {
        match text.trim().to_ascii_lowercase().as_str() {
            "open" => Ok(Meaning::Open),
            "wall" | "inf" => Ok(Meaning::Wall),
            "no-turn" | "no_turn" => Ok(Meaning::NoTurn),
            "keep" => Ok(Meaning::Keep),
            weight => match weight.parse() {
                Ok(weight) if (0.0..f64::INFINITY).contains(&weight) => Ok(Meaning::Weight(weight)),
                _ => Err(refusal(text, "a meaning")),
            },
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Key::Number(number) if number.abs() >= 1e16 => write!(f, "{number:e}"),
            Key::Number(number) => write!(f, "{number}"),
            Key::Symbol(' ') => f.write_str("space"),
            Key::Symbol(symbol) => write!(f, "{symbol}"),
            Key::Other => f.write_str("other"),
        }
    }
}

impl fmt::Display for Legend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (at, (key, meaning)) in self.entries.iter().enumerate() {
            write!(f, "{}{key}=", if at == 0 { "" } else { "," })?;
            match meaning {
                Meaning::Open => f.write_str("open"),
                Meaning::Wall => f.write_str("wall"),
                Meaning::NoTurn => f.write_str("no-turn"),
                Meaning::Weight(weight) => write!(f, "{weight}"),
                Meaning::Keep => f.write_str("keep"),
            }?;
        }
        Ok(())
    }
}
