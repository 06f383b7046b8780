//! The line that a batch prints for each query.

use std::collections::BTreeMap;
use std::io::{self, Write};

use gridturn::{Position, Reason, Route, Site, Stats};
use gridturn_io::{Answer, Map, QueryLine, write_json_with};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use super::{counted, named, number};
use crate::args::BatchArgs;

/// What came of one query.
pub enum Outcome {
    Route(Box<Route>),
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
pub struct Lines<'a> {
    pub args: &'a BatchArgs,
    pub map: &'a Map,
}

impl Lines<'_> {
    /// Writes the line for a query, which is `None` if it could not be read.
    pub fn write(
        &self,
        out: &mut Vec<u8>,
        query: Option<&QueryLine>,
        outcome: &Outcome,
    ) -> io::Result<()> {
        match outcome {
            _ if self.args.common.print.json => self.json(out, outcome),
            _ if !self.args.common.print.quiet => self.plain(out, query, outcome),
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
        let name = |position: Position| named(self.map.grid(), position);
        let ends = match outcome {
            Outcome::Route(route) => Some([route.start_position(), route.goal_position()]),
            _ => query.map(|query| [query.start_position(), query.goal_position()]),
        };
        let ends = ends.map(|ends| ends.map(name).join(" to ")).unwrap_or_default();
        match outcome {
            Outcome::Route(route) => {
                let (steps, turns) =
                    (counted(route.steps(), "step"), counted(route.turns(), "turn"));
                write!(out, "{ends}: cost {}, {steps}, {turns}", number(route.cost()))?;
                if self.args.with_cells {
                    write!(out, ":")?;
                    route.sites().try_for_each(|site| write!(out, " {}", name(site.into())))?;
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
                cost: plain_number(route.cost())?,
                steps: route.steps(),
                turns: route.turns(),
                ground_length: plain_number(route.ground_length())?,
                climb: route.climb().map(plain_number).transpose()?,
                descent: route.descent().map(plain_number).transpose()?,
                steepest: route.steepest().map(plain_number).transpose()?,
                details: self.details(route)?,
                cells: self
                    .args
                    .with_cells
                    .then(|| route.sites().map(|site| self.cell(site)).collect()),
            },
            Outcome::NoRoute(reason, _) => {
                Fate::NoRoute { cost: (), steps: (), turns: (), reason: reason.to_string() }
            }
            Outcome::Bad(error) => Fate::Bad { error },
        };
        let stats = outcome.stats().filter(|_| self.args.common.print.stats);
        let stats = stats.map(|stats| json!({"engine": stats.engine(), "work": stats.work()}));
        Ok(serde_json::to_writer(out, &JsonLine { fate, stats })?)
    }

    fn cell(&self, Site { layer, row, col }: Site) -> Cell {
        if self.map.grid().layers() > 1 {
            Cell::Layered(layer, row, col)
        } else {
            Cell::Flat(row, col)
        }
    }

    /// The members of the route's own JSON that the flags ask for.
    fn details(&self, route: &Route) -> io::Result<Members> {
        let ends = if self.args.placing.snap.is_some() { &["from", "to"][..] } else { &[] };
        if ends.is_empty() && !self.args.files.poses {
            return Ok(Members::new());
        }
        let mut whole = Vec::new();
        write_json_with(&mut whole, self.map, &Answer::from(route), &self.args.files.options())?;
        let mut members: Members = serde_json::from_slice(&whole)?;
        members.retain(|key, _| key == "poses" || ends.contains(&key.as_str()));
        Ok(members)
    }
}

/// A whole number has no decimal point, as in every other answer.
fn plain_number(value: f64) -> serde_json::Result<Box<RawValue>> {
    if value.is_finite() { RawValue::from_string(value.to_string()) } else { to_raw_value(&()) }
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
        cells: Option<Vec<Cell>>,
        ground_length: Box<RawValue>,
        #[serde(skip_serializing_if = "Option::is_none")]
        climb: Option<Box<RawValue>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        descent: Option<Box<RawValue>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        steepest: Option<Box<RawValue>>,
        #[serde(flatten)]
        details: Members,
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

#[derive(Serialize)]
#[serde(untagged)]
enum Cell {
    Flat(usize, usize),
    Layered(usize, usize, usize),
}

type Members = BTreeMap<String, Box<RawValue>>;
