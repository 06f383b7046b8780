//! The meanings that a user gives to symbols and values.

use std::str::FromStr;

use super::encoding::simplified;
use super::meaning::Terrain;
use super::value::Value;
use crate::error::{Error, Result};

/// Meanings for the symbols or values of a map, written as `0=wall,1=open` or
/// `11=100,23=wall,other=1`.
///
/// A meaning is `open`, `wall`, `no-turn`, `start`, `goal`, `end` or a weight. Of the two cells
/// that are an `end`, the first in reading order is the start and the other the goal. `other`
/// covers whatever is not listed, and `other=keep` reads it as a weight.
#[derive(Clone, Debug, Default)]
pub struct Legend {
    pub(super) entries: Vec<(Value, Terrain)>,
    pub(super) other: Option<Other>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Other {
    Is(Terrain),
    Keep,
}

impl Legend {
    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.other.is_none()
    }

    /// A symbol that the user lists is a cell, whatever else it might have been.
    pub(super) fn lists(&self, symbol: char) -> bool {
        self.entries.iter().any(|(value, _)| *value == Value::Symbol(symbol))
    }

    fn add(&mut self, key: &str, meaning: &str) -> Result<()> {
        let (key, meaning) = (key.trim(), meaning.trim().to_ascii_lowercase());
        let repeated = if key.eq_ignore_ascii_case("other") {
            let other = if meaning == "keep" { Other::Keep } else { Other::Is(terrain(&meaning)?) };
            self.other.replace(other).is_some()
        } else {
            let value = match key {
                "" | "space" => Value::Symbol(' '),
                _ => Value::parse(key).ok_or_else(|| refusal(key, "a value"))?,
            };
            let repeated = self.entries.iter().any(|(listed, _)| listed.is(value));
            self.entries.push((value, terrain(&meaning)?));
            repeated
        };
        match repeated {
            true => Err(Error::input(format!("the legend lists {key:?} twice"))),
            false => Ok(()),
        }
    }
}

impl FromStr for Legend {
    type Err = Error;

    fn from_str(text: &str) -> Result<Legend> {
        let text: String = text.chars().filter_map(simplified).collect();
        let (mut legend, mut rest) = (Legend::default(), text.as_str());
        while !rest.trim().is_empty() {
            // A key has at least one character, so a comma or an equals sign can be one.
            let equals = rest.char_indices().skip(1).find(|&(_, symbol)| symbol == '=');
            let (equals, _) = equals.ok_or_else(|| refusal(rest, "an entry"))?;
            let after = &rest[equals + 1..];
            let (meaning, next) = after.split_once(',').unwrap_or((after, ""));
            legend.add(&rest[..equals], meaning)?;
            rest = next;
        }
        Ok(legend)
    }
}

fn terrain(meaning: &str) -> Result<Terrain> {
    match (meaning, meaning.parse::<f64>()) {
        ("open", _) => Ok(Terrain::Open),
        ("wall", _) | (_, Ok(f64::INFINITY)) => Ok(Terrain::Wall),
        ("no-turn" | "no_turn", _) => Ok(Terrain::NoTurn),
        ("start", _) => Ok(Terrain::Start),
        ("goal", _) => Ok(Terrain::Goal),
        ("end", _) => Ok(Terrain::End),
        (_, Ok(weight)) if weight >= 0.0 => Ok(Terrain::Weight(weight.abs())),
        _ => Err(refusal(meaning, "a meaning")),
    }
}

fn refusal(text: &str, what: &str) -> Error {
    Error::input(format!(
        "{text:?} is not {what} of a legend: write VALUE=MEANING,… where VALUE is a number, one \
         character or other, and MEANING is open, wall, no-turn, start, goal, end or a weight of \
         0 or more; other may also be keep"
    ))
}
