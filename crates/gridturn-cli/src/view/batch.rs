//! The line that a batch prints for each query.

use std::io::{self, Write};

use gridturn::{Reason, Route, Stats};
use gridturn_io::QueryLine;
use serde_json::Value;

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

    /// Written by hand, so that a whole cost has no decimal point, as in every other answer.
    fn json(&self, out: &mut Vec<u8>, outcome: &Outcome) -> io::Result<()> {
        match outcome {
            Outcome::Route(route) => {
                let (cost, steps, turns) = (route.cost(), route.steps(), route.turns());
                write!(out, r#"{{"cost":{cost},"steps":{steps},"turns":{turns}"#)?;
                if self.with_cells {
                    let cells: Vec<_> =
                        route.cells().iter().map(|cell| (cell.row, cell.col)).collect();
                    write!(out, r#","cells":"#)?;
                    serde_json::to_writer(&mut *out, &cells)?;
                }
            }
            Outcome::NoRoute(reason, _) => {
                write!(out, r#"{{"cost":null,"steps":null,"turns":null,"reason":"{reason}""#)?;
            }
            Outcome::Bad(error) => write!(out, r#"{{"error":{}"#, Value::from(error.as_str()))?,
        }
        if let Some(stats) = outcome.stats().filter(|_| self.print.stats) {
            write!(out, r#","stats":{{"engine":"{}","work":{}}}"#, stats.engine(), stats.work())?;
        }
        write!(out, "}}")
    }
}
