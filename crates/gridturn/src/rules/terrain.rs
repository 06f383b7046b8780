//! The values of the rules about slopes.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::values::{Value, amount, finite, number, pairs, write_pairs};
use crate::support::{Error, Result};

/// The steepest grades allowed, in percent. Infinity is no limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GradeLimit {
    /// Going up.
    pub up: f64,
    /// Going down, also as a number that is 0 or more.
    pub down: f64,
}

impl GradeLimit {
    /// One limit for both ways.
    pub fn new(percent: f64) -> GradeLimit {
        GradeLimit { up: percent, down: percent }
    }
}

impl FromStr for GradeLimit {
    type Err = Error;

    fn from_str(text: &str) -> Result<GradeLimit> {
        let text = text.replace('%', "");
        if !text.contains('=') {
            return number(&text).map(GradeLimit::new);
        }
        let mut limit = GradeLimit::new(f64::INFINITY);
        for (way, percent) in pairs(&text, "a limit: write 10, or up=8,down=12")? {
            match way.to_ascii_lowercase().as_str() {
                "up" => limit.up = percent,
                "down" => limit.down = percent,
                _ => return Err(Error::input(format!("{way:?} is not up or down"))),
            }
        }
        Ok(limit)
    }
}

impl Display for GradeLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ways = [("up", self.up), ("down", self.down)].into_iter();
        match self.up == self.down {
            true => self.up.fmt(f),
            false => write_pairs(f, ways.filter(|(_, percent)| percent.is_finite())),
        }
    }
}

impl Value for GradeLimit {
    fn checked(self) -> Result<GradeLimit> {
        let check =
            |percent: f64| if percent == f64::INFINITY { Ok(percent) } else { amount(percent) };
        let limit = GradeLimit { up: check(self.up)?, down: check(self.down)? };
        finite(limit.up.min(limit.down)).map(|_| limit)
    }
}

/// A factor on a step's price, by its grade g: the rise over the length on the ground.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SlopeCost {
    /// Tobler's hiking function: 0.6·exp(3.5·|g + 0.05|) seconds a metre, and beyond ±200% forbidden.
    Tobler,
    /// Langmuir's rule, as GRASS `r.walk` has it: 0.72 + k·g seconds a metre, where k is 6 uphill,
    /// 1.9998 down to g = −0.2125, and −1.9998 below.
    Langmuir,
    /// Pairs of a grade in percent and a factor, by rising grade. It is linear between them, and forbidden beyond.
    Table(Vec<(f64, f64)>),
}

impl FromStr for SlopeCost {
    type Err = Error;

    fn from_str(text: &str) -> Result<SlopeCost> {
        match text.trim().to_ascii_lowercase().as_str() {
            "tobler" => Ok(SlopeCost::Tobler),
            "langmuir" => Ok(SlopeCost::Langmuir),
            _ => {
                let table = pairs(
                    text,
                    "tobler, langmuir or a table of GRADE=FACTOR such as -30=4,0=1,30=6",
                )?;
                let entry = |(grade, factor): (&str, f64)| {
                    Ok((number(grade.trim_end_matches('%'))?, factor))
                };
                table.into_iter().map(entry).collect::<Result<_>>().map(SlopeCost::Table)
            }
        }
    }
}

impl Display for SlopeCost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SlopeCost::Tobler => f.write_str("tobler"),
            SlopeCost::Langmuir => f.write_str("langmuir"),
            SlopeCost::Table(table) => write_pairs(f, table.iter().copied()),
        }
    }
}

impl Value for SlopeCost {
    fn checked(self) -> Result<SlopeCost> {
        const MOST: usize = 1000;
        let SlopeCost::Table(table) = &self else { return Ok(self) };
        if !(2..=MOST).contains(&table.len()) {
            return Err(Error::input(format!(
                "a table has from 2 to {MOST} entries, not {}",
                table.len()
            )));
        }
        table
            .iter()
            .try_for_each(|&(grade, factor)| finite(grade).and(amount(factor)).map(drop))?;
        match table.windows(2).find(|pair| pair[0].0 >= pair[1].0) {
            Some(pair) => Err(Error::input(format!(
                "the table is out of order: the grade {} follows {}, and each must be above the last",
                pair[1].0, pair[0].0
            ))),
            None => Ok(self),
        }
    }
}
