//! Answers as JSON.
//!
//! It is written directly rather than through a tree of values, which for a large field would
//! take several times the field's own memory.

use std::fmt::{self, Display};
use std::io::{self, BufWriter, Write};

use gridturn::{Action, Cell, Pose};

use super::text::{Joined, Number};
use crate::answer::{Answer, Body, CheckData, CountData, FieldData, RouteData, bends};

/// Goes up only when a reader of today's files would misread the new ones.
const FORMAT: u32 = 1;

/// Writes an answer as one JSON object on one line. `out` need not be buffered.
///
/// ```
/// use gridturn_io::{Answer, write_json};
///
/// let mut text = Vec::new();
/// write_json(&mut text, &Answer::no_route(gridturn::Reason::Unreachable))?;
/// assert_eq!(text, b"{\"format\":1,\"cost\":null,\"reason\":\"unreachable\"}\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn write_json(mut out: impl Write, answer: &Answer) -> io::Result<()> {
    let mut object = Object(BufWriter::with_capacity(1 << 16, &mut out));
    write!(object.0, r#"{{"format":{FORMAT}"#)?;
    match &answer.body {
        Body::Map => {}
        Body::NoRoute(reason) => {
            object.put("cost", "null")?;
            object.put("reason", string(reason))?;
        }
        Body::Route(route) => object.route(route)?,
        Body::Field(field) => object.field(field)?,
        Body::Corridor(corridor) => {
            object.put("cost", number(corridor.cost))?;
            object.put("cells", cells(corridor.cells))?;
            object.put("costs", list(corridor.costs.iter().copied().map(number)))?;
        }
        Body::Count(count) => object.count(count)?,
        Body::Check(check) => object.check(check)?,
    }
    if let Some((stats, time)) = &answer.stats {
        let (engine, work, seconds) = (string(stats.engine()), stats.work(), time.as_secs_f64());
        object
            .put("stats", format!(r#"{{"engine":{engine},"work":{work},"seconds":{seconds}}}"#))?;
    }
    object.0.write_all(b"}\n")?;
    object.0.flush()
}

/// An object that already has its first member.
struct Object<'a>(BufWriter<&'a mut dyn Write>);

impl Object<'_> {
    fn put(&mut self, key: &str, value: impl Display) -> io::Result<()> {
        write!(self.0, r#","{key}":{value}"#)
    }

    fn route(&mut self, route: &RouteData) -> io::Result<()> {
        write!(self.0, ",{}", summary(route))?;
        self.put("from", Position(route.start))?;
        self.put("to", Position(route.goal))?;
        self.put("via", cells(&route.via))?;
        self.put("cells", cells(route.cells))?;
        self.put("bends", list(bends(route.cells).map(|cell| Position(cell.into()))))?;
        self.put("actions", list(route.actions.iter().map(action)))
    }

    fn field(&mut self, field: &FieldData) -> io::Result<()> {
        if !field.headings.is_empty() {
            self.put("headings", list(field.headings.iter().map(string)))?;
        }
        self.put("costs", Nested(field.costs, &field.shape()))
    }

    fn count(&mut self, count: &CountData) -> io::Result<()> {
        self.put("count", string(&count.count))?;
        if let Some(modulus) = count.modulus {
            self.put("modulus", modulus)?;
        }
        if let Some(reason) = count.reason {
            self.put("reason", string(reason))?;
        }
        if let Some(samples) = &count.samples {
            self.put("samples", list(samples.iter().map(|sample| cells(sample))))?;
        }
        Ok(())
    }

    fn check(&mut self, check: &CheckData) -> io::Result<()> {
        self.put("valid", check.faults.is_empty())?;
        self.put("cost", number(check.cost.unwrap_or(f64::NAN)))?;
        self.put("steps", check.cells.len().saturating_sub(1))?;
        self.put("turns", check.turns)?;
        let violations = check.faults.iter().map(|fault| {
            let (rule, message) = (string(&fault.rule), string(&fault.message));
            let (cell, index) = (Position(fault.cell.into()), fault.index);
            format!(r#"{{"rule":{rule},"cell":{cell},"index":{index},"message":{message}}}"#)
        });
        self.put("violations", list(violations))
    }
}

/// The members that describe a route in both JSON and GeoJSON.
pub(super) fn summary(route: &RouteData) -> String {
    format!(
        r#""cost":{},"steps":{},"turns":{},"cost_of_steps":{},"cost_of_turns":{},"reached":{}"#,
        number(route.cost),
        route.steps(),
        route.turns(),
        number(route.cost_of_steps),
        number(route.cost_of_turns),
        route.reached
    )
}

pub(super) fn number(value: f64) -> Number {
    Number(value, "null")
}

pub(super) fn string(text: impl Display) -> impl Display {
    serde_json::Value::String(text.to_string())
}

pub(super) fn list(items: impl Iterator<Item: Display> + Clone) -> impl Display {
    List(items)
}

fn cells(cells: &[Cell]) -> impl Display {
    list(cells.iter().map(|&cell| Position(cell.into())))
}

fn action(action: &Action) -> String {
    match action {
        Action::Forward(steps) => format!(r#"{{"action":"forward","steps":{steps}}}"#),
        Action::Left(degrees) => format!(r#"{{"action":"left","degrees":{}}}"#, number(*degrees)),
        Action::Right(degrees) => format!(r#"{{"action":"right","degrees":{}}}"#, number(*degrees)),
        other => format!(r#"{{"action":{}}}"#, string(other)),
    }
}

struct List<I>(I);

impl<I: Iterator<Item: Display> + Clone> Display for List<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}]", Joined(self.0.clone(), ","))
    }
}

struct Position(Pose);

impl Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.heading {
            Some(heading) => write!(f, r#"[{},"{heading}"]"#, self.0.cell),
            None => write!(f, "[{}]", self.0.cell),
        }
    }
}

/// Values as lists within lists of this shape.
struct Nested<'a>(&'a [f64], &'a [usize]);

impl Display for Nested<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Nested(values, [len, inner @ ..]) if !inner.is_empty() => {
                List(values.chunks(values.len() / len).map(|part| Nested(part, inner))).fmt(f)
            }
            Nested(values, _) => List(values.iter().copied().map(number)).fmt(f),
        }
    }
}
