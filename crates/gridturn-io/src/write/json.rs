//! Answers as JSON.
//!
//! The types here borrow from the answer and are serialised as they are walked. A tree of values
//! would take several times a large field's own memory.

use std::io::{self, BufWriter, Write};

use gridturn::{Action, Cell, Pose};
use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;

use super::text::Number;
use crate::answer::{Answer, Body, Fault, Member, RouteData, bends};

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
    let stats = answer.stats.as_ref().map(|(stats, time)| Effort {
        engine: stats.engine(),
        work: stats.work(),
        seconds: time.as_secs_f64(),
    });
    line(&mut out, &Document { format: FORMAT, content: Content::of(&answer.body), stats })
}

/// Writes a value and ends the line.
pub(super) fn line(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut out, PlainNumbers))?;
    writeln!(out)?;
    out.flush()
}

/// Spells numbers as our other text formats do. One that is not finite is `null` before it gets here.
struct PlainNumbers;

impl Formatter for PlainNumbers {
    fn write_f64<W: Write + ?Sized>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
        write!(out, "{}", Number(value, "null"))
    }
}

#[derive(Serialize)]
struct Document<'a> {
    format: u32,
    #[serde(flatten)]
    content: Content<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stats: Option<Effort<'a>>,
}

#[derive(Serialize)]
struct Effort<'a> {
    engine: &'a str,
    work: u64,
    seconds: f64,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Content<'a> {
    Map {},
    NoRoute {
        cost: (),
        #[serde(skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
    },
    Route {
        #[serde(flatten)]
        summary: Summary,
        from: Position,
        to: Position,
        via: Cells<'a>,
        cells: Cells<'a>,
        bends: Vec<Position>,
        actions: Vec<Order>,
    },
    Routes {
        routes: Vec<Named<'a>>,
    },
    Field {
        #[serde(skip_serializing_if = "Vec::is_empty")]
        headings: Vec<String>,
        costs: Nested<'a, Vec<usize>>,
    },
    Corridor {
        cost: f64,
        cells: Cells<'a>,
        costs: &'a [f64],
    },
    Count {
        count: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        modulus: Option<u64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        samples: Option<Vec<Cells<'a>>>,
    },
    Check {
        valid: bool,
        cost: Option<f64>,
        steps: usize,
        turns: usize,
        violations: Vec<Violation<'a>>,
    },
}

impl<'a> Content<'a> {
    fn of(body: &'a Body) -> Content<'a> {
        match body {
            Body::Map => Content::Map {},
            Body::NoRoute(reason) => {
                Content::NoRoute { cost: (), reason: Some(reason.to_string()) }
            }
            Body::Route(route) => Content::route(route),
            Body::Routes(members) => {
                Content::Routes { routes: members.iter().map(Named::of).collect() }
            }
            Body::Field(field) => Content::Field {
                headings: field.headings.iter().map(ToString::to_string).collect(),
                costs: Nested(field.costs, field.shape()),
            },
            Body::Corridor(corridor) => Content::Corridor {
                cost: corridor.cost,
                cells: Cells(corridor.cells),
                costs: corridor.costs,
            },
            Body::Count(count) => Content::Count {
                count: &count.count,
                modulus: count.modulus,
                reason: count.reason.map(|reason| reason.to_string()),
                samples: count.samples.as_ref().map(|all| all.iter().copied().map(Cells).collect()),
            },
            Body::Check(check) => Content::Check {
                valid: check.faults.is_empty(),
                cost: check.cost,
                steps: check.cells.len().saturating_sub(1),
                turns: check.turns,
                violations: check.faults.iter().map(Violation::of).collect(),
            },
        }
    }

    fn route(route: &'a RouteData) -> Content<'a> {
        Content::Route {
            summary: Summary::of(route),
            from: Position(route.start),
            to: Position(route.goal),
            via: Cells(&route.via),
            cells: Cells(route.cells),
            bends: bends(route.cells).map(|cell| Position(cell.into())).collect(),
            actions: route.actions.iter().map(Order::of).collect(),
        }
    }
}

/// The members that describe a route in both JSON and GeoJSON.
#[derive(Serialize)]
pub(super) struct Summary {
    cost: f64,
    steps: usize,
    turns: usize,
    cost_of_steps: f64,
    cost_of_turns: f64,
    reached: bool,
}

impl Summary {
    pub fn of(route: &RouteData) -> Summary {
        let RouteData { cost, cost_of_steps, cost_of_turns, reached, .. } = *route;
        let (steps, turns) = (route.steps(), route.turns());
        Summary { cost, steps, turns, cost_of_steps, cost_of_turns, reached }
    }
}

#[derive(Serialize)]
struct Named<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(flatten)]
    content: Content<'a>,
}

impl<'a> Named<'a> {
    fn of(member: &'a Member) -> Named<'a> {
        let none = Content::NoRoute { cost: (), reason: None };
        let content = member.route.as_ref().map_or(none, Content::route);
        Named { name: member.name.as_deref(), content }
    }
}

#[derive(Serialize)]
#[serde(tag = "action", rename_all = "lowercase")]
enum Order {
    Forward {
        steps: usize,
    },
    Left {
        degrees: f64,
    },
    Right {
        degrees: f64,
    },
    #[serde(untagged)]
    Other {
        action: String,
    },
}

impl Order {
    fn of(action: &Action) -> Order {
        match *action {
            Action::Forward(steps) => Order::Forward { steps },
            Action::Left(degrees) => Order::Left { degrees },
            Action::Right(degrees) => Order::Right { degrees },
            other => Order::Other { action: other.to_string() },
        }
    }
}

#[derive(Serialize)]
struct Violation<'a> {
    rule: &'a str,
    cell: Position,
    index: usize,
    message: &'a str,
}

impl Violation<'_> {
    fn of(Fault { rule, cell, index, message }: &Fault) -> Violation<'_> {
        Violation { rule, cell: Position((*cell).into()), index: *index, message }
    }
}

/// `[row, col]`, or `[row, col, "E"]`.
struct Position(Pose);

impl Serialize for Position {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Pose { cell: Cell { row, col }, heading } = self.0;
        match heading {
            Some(heading) => (row, col, heading.to_string()).serialize(out),
            None => (row, col).serialize(out),
        }
    }
}

struct Cells<'a>(&'a [Cell]);

impl Serialize for Cells<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.0.iter().map(|&cell| Position(cell.into())))
    }
}

/// Values as lists within lists of this shape.
struct Nested<'a, Shape>(&'a [f64], Shape);

impl<Shape: AsRef<[usize]>> Serialize for Nested<'_, Shape> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match (self.0, self.1.as_ref()) {
            (values, [len, inner @ ..]) if !inner.is_empty() => {
                out.collect_seq(values.chunks(values.len() / len).map(|part| Nested(part, inner)))
            }
            (values, _) => values.serialize(out),
        }
    }
}
