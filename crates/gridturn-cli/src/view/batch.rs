//! The line that a batch prints for each query.

use std::io::{self, Write};

use gridturn::{Reason, Route, Stats};
use gridturn_io::QueryLine;
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{counted, number};
use crate::args::PrintArgs;

/// What came of one query.
pub enum Outcome {
    Route(Route),
    NoRoute(Reason, Stats),
    Bad(String),
}

impl Outcome {
    pub fn stats(&self) -> Option<Stats> {
        match self {
            Outcome::Route(route) => Some(route.stats()),
            Outcome::NoRoute(_, stats) => Some(*stats),
            Outcome::Bad(_) => None,
        }
    }
}

/// The form of the lines.
pub struct Lines {
    pub print: PrintArgs,
    pub with_cells: bool,
}

impl Lines {
    /// Writes the line for a query, which is `None` if it could not be read.
    pub fn write(
        &self,
        out: &mut Vec<u8>,
        query: Option<&QueryLine>,
        outcome: &Outcome,
    ) -> io::Result<()> {
        match outcome {
            _ if self.print.json => self.json(out, outcome),
            _ if !self.print.quiet => self.plain(out, query, outcome),
            Outcome::Route(route) => write!(out, "{}", route.cost()),
            Outcome::NoRoute(..) => write!(out, "inf"),
            Outcome::Bad(_) => write!(out, "error"),
        }?;
        writeln!(out)
    }

    fn plain(
        &self,
        out: &mut Vec<u8>,
        query: Option<&QueryLine>,
        outcome: &Outcome,
    ) -> io::Result<()> {
        let ends = query.map(|query| format!("{} to {}", query.start(), query.goal()));
        let ends = ends.unwrap_or_default();
        match outcome {
            Outcome::Route(route) => {
                let (steps, turns) =
                    (counted(route.steps(), "step"), counted(route.turns(), "turn"));
                write!(out, "{ends}: cost {}, {steps}, {turns}", number(route.cost()))?;
                if self.with_cells {
                    write!(out, ":")?;
                    route.cells().iter().try_for_each(|cell| write!(out, " {cell}"))?;
                }
                Ok(())
            }
            Outcome::NoRoute(reason, _) => write!(out, "{ends}: no route ({reason})"),
            Outcome::Bad(error) => write!(out, "error: {error}"),
        }
    }

    fn json(&self, out: &mut Vec<u8>, outcome: &Outcome) -> io::Result<()> {
        let fate = match outcome {
            Outcome::Route(route) => Fate::Route {
                // A whole cost has no decimal point, as in every other answer.
                cost: RawValue::from_string(route.cost().to_string())?,
                steps: route.steps(),
                turns: route.turns(),
                cells: self
                    .with_cells
                    .then(|| route.cells().iter().map(|at| (at.row, at.col)).collect()),
            },
            Outcome::NoRoute(reason, _) => {
                Fate::NoRoute { cost: (), steps: (), turns: (), reason: reason.to_string() }
            }
            Outcome::Bad(error) => Fate::Bad { error },
        };
        let stats = outcome.stats().filter(|_| self.print.stats);
        let stats = stats.map(|stats| json!({"engine": stats.engine(), "work": stats.work()}));
        Ok(serde_json::to_writer(out, &JsonLine { fate, stats })?)
    }
}

#[derive(Serialize)]
struct JsonLine<'a> {
    #[serde(flatten)]
    fate: Fate<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stats: Option<Value>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Fate<'a> {
    Route {
        cost: Box<RawValue>,
        steps: usize,
        turns: usize,
        #[serde(skip_serializing_if = "Option::is_none")]
        cells: Option<Vec<(usize, usize)>>,
    },
    NoRoute {
        cost: (),
        steps: (),
        turns: (),
        reason: String,
    },
    Bad {
        error: &'a str,
    },
}
