//! Answers as JSON.
//!
//! The types here borrow from the answer and are serialised as they are walked. A tree of values
//! would take several times a large field's own memory.

mod several;

use std::io::{self, BufWriter, Write};

use gridturn::{Action, Position, Route, Site};
use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;

use super::SaveOptions;
use super::text::Number;
use crate::Map;
use crate::answer::{Answer, Body, Fault, FieldData, MapPose, Member, Values};

/// Goes up only when a reader of today's files would misread the new ones.
const FORMAT: u32 = 1;

/// Writes an answer as one JSON object on one line. `out` need not be buffered.
///
/// A corridor or a check that keeps to layer 0 is written as on a flat map, unless it has its
/// [router](Answer::with_router). [`write_json_with`] knows the map, and so its legend too.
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
    write(&mut out, answer, Form { is_layered: answer.is_layered(), ..Form::default() })
}

/// The same for an answer on this map, with the [poses](SaveOptions::poses) if they are asked for.
pub fn write_json_with(
    mut out: impl Write,
    map: &Map,
    answer: &Answer,
    options: &SaveOptions,
) -> io::Result<()> {
    let form = Form {
        is_layered: map.grid().layers() > 1,
        map: Some(map),
        has_poses: options.poses,
        without_lists: options.without_lists,
    };
    write(&mut out, answer, form)
}

fn write(out: &mut dyn Write, answer: &Answer, form: Form) -> io::Result<()> {
    let stats = answer.stats.as_ref().map(|(stats, time)| Effort {
        engine: stats.engine(),
        work: stats.work(),
        seconds: time.as_secs_f64(),
    });
    line(out, &Document { format: FORMAT, content: form.content(answer), stats })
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
    Route(Box<Whole<'a>>),
    Routes {
        /// Of the first, where they are alternatives.
        #[serde(skip_serializing_if = "Option::is_none")]
        cost: Option<f64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        apart: Option<f64>,
        routes: List<'a, Named<'a>>,
    },
    Field {
        #[serde(skip_serializing_if = "Vec::is_empty")]
        headings: Vec<String>,
        #[serde(flatten)]
        values: Keyed<'a>,
    },
    Corridor {
        cost: f64,
        cells: List<'a, Place>,
        costs: &'a [f64],
    },
    Count {
        count: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        modulus: Option<u64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        samples: Option<List<'a, List<'a, Place>>>,
    },
    Check {
        valid: bool,
        cost: Option<f64>,
        steps: usize,
        turns: usize,
        violations: List<'a, Violation<'a>>,
    },
    Matrix(several::Costs<'a>),
    Layout(several::Nets<'a>),
}

#[derive(Serialize)]
struct Whole<'a> {
    #[serde(flatten)]
    summary: Summary,
    from: Place,
    to: Place,
    via: List<'a, Place>,
    cells: List<'a, Place>,
    bends: List<'a, Place>,
    actions: List<'a, Order>,
    #[serde(skip_serializing_if = "Option::is_none")]
    poses: Option<List<'a, Pose>>,
}

/// How cells and routes are written.
#[derive(Clone, Copy, Default)]
struct Form<'a> {
    is_layered: bool,
    map: Option<&'a Map>,
    has_poses: bool,
    without_lists: bool,
}

impl<'a> Form<'a> {
    fn content(self, answer: &'a Answer) -> Content<'a> {
        match &answer.body {
            Body::Map => Content::Map {},
            Body::NoRoute(reason) => {
                Content::NoRoute { cost: (), reason: Some(reason.to_string()) }
            }
            Body::Route(route) => self.route(route),
            Body::Routes(members) => Content::Routes {
                cost: answer.apart.and_then(|_| Some(members.first()?.route?.cost())),
                apart: answer.apart,
                routes: List::of(move || members.iter().map(move |member| self.named(member))),
            },
            Body::Field(field) => Content::Field {
                headings: field.headings.iter().map(ToString::to_string).collect(),
                values: Keyed::of(field),
            },
            Body::Corridor(corridor) => Content::Corridor {
                cost: corridor.cost,
                cells: self.cells(corridor.sites.iter()),
                costs: corridor.costs,
            },
            Body::Count(count) => Content::Count {
                count: &count.count,
                modulus: count.modulus,
                reason: count.reason.map(|reason| reason.to_string()),
                samples: count.samples.map(|all| {
                    List::of(move || all.iter().map(move |sample| self.cells(sample.sites())))
                }),
            },
            Body::Matrix(matrix) => Content::Matrix(self.matrix(matrix)),
            Body::Layout(layout) => Content::Layout(self.layout(layout)),
            Body::Check(check) => Content::Check {
                valid: check.faults.is_empty(),
                cost: check.cost,
                steps: check.steps,
                turns: check.turns,
                violations: List::of(move || check.faults.iter().map(move |it| self.violation(it))),
            },
        }
    }

    fn route(self, route: &'a Route) -> Content<'a> {
        let bends = move || {
            let (mut sites, mut passed) = (route.sites(), 0);
            let site = move |at| sites.nth(at - std::mem::replace(&mut passed, at + 1));
            route.bend_places().filter_map(site).map(move |site| self.place(site))
        };
        Content::Route(Box::new(Whole {
            summary: Summary::of(route),
            from: self.place(route.start_position()),
            to: self.place(route.goal_position()),
            via: self.cells(route.via_sites()),
            cells: self.listed(move || route.sites().map(move |site| self.place(site))),
            bends: self.listed(bends),
            actions: self.listed(move || route.actions().into_iter().map(move |it| self.order(it))),
            poses: self.poses(route),
        }))
    }

    /// One of the lists that grow with a route.
    fn listed<T: 'a, I: Iterator<Item = T> + 'a>(self, items: impl Fn() -> I + 'a) -> List<'a, T> {
        if self.without_lists { List::of(std::iter::empty) } else { List::of(items) }
    }

    fn poses(self, route: &'a Route) -> Option<List<'a, Pose>> {
        let pose = move |MapPose { layer, x, y, yaw, reverse }| Pose {
            layer: self.is_layered.then_some(layer),
            x,
            y,
            yaw,
            reverse,
        };
        let map = self.map.filter(|_| self.has_poses)?;
        Some(List::of(move || map.poses(route).into_iter().map(pose)))
    }

    fn named(self, member: &'a Member) -> Named<'a> {
        let none = Content::NoRoute { cost: (), reason: None };
        let content = member.route.map_or(none, |route| self.route(route));
        let alternative = member.route.filter(|_| member.overlap.is_some());
        let lengths = self.map.zip(alternative).and_then(|(map, route)| map.length_by_class(route));
        let (name, length_by_class) = (member.name.as_deref(), lengths.map(Entries));
        Named { name, overlap: member.overlap, length_by_class, content }
    }

    fn order(self, action: Action) -> Order {
        match action {
            Action::Forward(steps) => Order::Forward { steps },
            Action::Backward(steps) => Order::Backward { steps },
            Action::Left(degrees) => Order::Left { degrees },
            Action::Right(degrees) => Order::Right { degrees },
            Action::Pitch(degrees, to) => Order::Pitch { degrees, heading: to.to_string() },
            Action::Link(site) => Order::Link { to: self.place(site) },
            other => Order::Other { action: other.to_string() },
        }
    }

    fn violation(self, Fault { rule, site, index, message }: &'a Fault) -> Violation<'a> {
        Violation { rule, cell: self.place(*site), index: *index, message }
    }

    fn place(self, position: impl Into<Position>) -> Place {
        Place { position: position.into(), is_layered: self.is_layered }
    }

    fn cells(self, sites: impl Iterator<Item = Site> + Clone + 'a) -> List<'a, Place> {
        List::of(move || sites.clone().map(move |site| self.place(site)))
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
    ground_length: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    climb: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    descent: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    steepest: Option<f64>,
}

impl Summary {
    pub fn of(route: &Route) -> Summary {
        Summary {
            cost: route.cost(),
            steps: route.steps(),
            turns: route.turns(),
            cost_of_steps: route.cost_of_steps(),
            cost_of_turns: route.cost_of_turns(),
            reached: route.reached(),
            ground_length: route.ground_length(),
            climb: route.climb(),
            descent: route.descent(),
            steepest: route.steepest(),
        }
    }
}

#[derive(Serialize)]
struct Named<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    overlap: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    length_by_class: Option<Entries<&'a str>>,
    #[serde(flatten)]
    content: Content<'a>,
}

/// An object of numbers, whose keys keep their order.
pub(super) struct Entries<Key>(pub Vec<(Key, f64)>);

impl<Key: Serialize> Serialize for Entries<Key> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

#[derive(Serialize)]
#[serde(tag = "action", rename_all = "lowercase")]
enum Order {
    Forward {
        steps: usize,
    },
    Backward {
        steps: usize,
    },
    Left {
        degrees: f64,
    },
    Right {
        degrees: f64,
    },
    Pitch {
        degrees: f64,
        heading: String,
    },
    Link {
        to: Place,
    },
    #[serde(untagged)]
    Other {
        action: String,
    },
}

#[derive(Serialize)]
struct Pose {
    #[serde(skip_serializing_if = "Option::is_none")]
    layer: Option<usize>,
    x: f64,
    y: f64,
    yaw: f64,
    reverse: bool,
}

#[derive(Serialize)]
struct Violation<'a> {
    rule: &'a str,
    cell: Place,
    index: usize,
    message: &'a str,
}

/// `[row, col]`, perhaps with a layer before them and a heading after.
struct Place {
    position: Position,
    is_layered: bool,
}

impl Serialize for Place {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Position { site: Site { layer, row, col }, heading } = self.position;
        match (self.is_layered, heading.map(|heading| heading.to_string())) {
            (false, None) => (row, col).serialize(out),
            (false, Some(heading)) => (row, col, heading).serialize(out),
            (true, None) => (layer, row, col).serialize(out),
            (true, Some(heading)) => (layer, row, col, heading).serialize(out),
        }
    }
}

/// A list whose items are made as they are written.
struct List<'a, T>(Box<dyn Fn() -> Box<dyn Iterator<Item = T> + 'a> + 'a>);

impl<'a, T> List<'a, T> {
    fn of<I: Iterator<Item = T> + 'a>(items: impl Fn() -> I + 'a) -> List<'a, T> {
        List(Box::new(move || Box::new(items())))
    }
}

impl<T: Serialize> Serialize for List<'_, T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.0())
    }
}

/// A field's values, under the key for their kind.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Keyed<'a> {
    Costs(Nested<'a, Vec<usize>>),
    Next(Nested<'a, Vec<usize>>),
    Nearest(Nested<'a, Vec<usize>>),
}

impl<'a> Keyed<'a> {
    fn of(field: &'a FieldData) -> Keyed<'a> {
        let all = Nested { field, first: 0, shape: field.shape() };
        match field.values {
            Values::Costs(_) => Keyed::Costs(all),
            Values::Next(_) => Keyed::Next(all),
            Values::Nearest(_) => Keyed::Nearest(all),
        }
    }
}

/// A field's values from one on, as lists within lists of this shape.
struct Nested<'a, Shape> {
    field: &'a FieldData<'a>,
    first: usize,
    shape: Shape,
}

impl<Shape: AsRef<[usize]>> Serialize for Nested<'_, Shape> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let (Nested { field, first, .. }, shape) = (self, self.shape.as_ref());
        let (all, inner) = (*first..first + shape.iter().product::<usize>(), &shape[1..]);
        let place = |site: Site| Place { position: site.into(), is_layered: field.layers > 1 };
        match field.values {
            _ if !inner.is_empty() => {
                out.collect_seq(all.step_by(inner.iter().product()).map(|first| Nested {
                    field,
                    first,
                    shape: inner,
                }))
            }
            Values::Costs(costs) => costs[all].serialize(out),
            Values::Next(next) => {
                out.collect_seq(next[all].iter().map(|&it| field.site(it).map(place)))
            }
            Values::Nearest(ends) => {
                out.collect_seq(ends[all].iter().map(|&end| (end != u32::MAX).then_some(end)))
            }
        }
    }
}
