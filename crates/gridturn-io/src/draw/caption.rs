//! The words over a picture.

use gridturn::{Position, Reason, Route};

use super::matrix::MOST_SHOWN;
use super::nets::MOST_NAMED;
use super::routes::{MOST_ROUTES, MOST_SAMPLES};
use super::ruler::Units;
use crate::Map;
use crate::answer::{Answer, Body, CountData, FieldData, Values};

pub(super) struct Caption {
    /// What is shown.
    pub title: String,
    /// Its figures.
    pub detail: String,
}

/// For a picture that shows so many of the map's layers.
pub(super) fn caption(map: &Map, answer: &Answer, shown: usize) -> Caption {
    let (grid, layers) = (map.grid(), map.grid().layers());
    let size = format!("{} × {} cells", grid.rows(), grid.cols());
    // On a map with coordinates, two bare numbers would be taken for X and Y.
    let cell = if map.georef().is_some() { "cell " } else { "" };
    let name = |at: Position| if layers > 1 { format!("{at:#}") } else { at.to_string() };
    let between = |start, goal| format!(" from {cell}{} to {}", name(start), name(goal));
    let trip = match (&answer.starts[..], &answer.goals[..]) {
        (&[start], &[goal]) => between(start, goal),
        _ => String::new(),
    };
    let mut parts = Vec::new();
    let title = match &answer.body {
        Body::Map => {
            parts.push(size);
            "Map".into()
        }
        Body::NoRoute(reason) => {
            parts.push(why(*reason));
            format!("No route{trip}")
        }
        Body::Route(route) => {
            parts =
                vec![cost(route.cost()), some(route.steps(), "step"), some(route.turns(), "turn")];
            parts.extend((!route.reached()).then(|| "goal not reached".into()));
            parts.extend(on_the_ground(map, route));
            format!("Route{}", between(route.start_position(), route.goal_position()))
        }
        Body::Routes(members) => {
            let costs = members.iter().flat_map(|member| &member.route).map(|route| route.cost());
            let found = costs.clone().count();
            if let Some((low, high)) = costs.clone().reduce(f64::min).zip(costs.reduce(f64::max)) {
                let high = (low < high).then(|| format!(" to {}", rounded(high, 7)));
                parts.push(cost(low) + &high.unwrap_or_default());
            }
            let missing = members.len() - found;
            parts.extend((missing > 0).then(|| format!("{missing} with no route")));
            parts.extend((found > MOST_ROUTES).then(|| format!("the first {MOST_ROUTES} drawn")));
            let apart = answer.apart.map(|apart| Units::of(map).length(apart, apart));
            parts.extend(
                apart.map(|apart| format!("overlap is within {apart} of an earlier route")),
            );
            some(found, if answer.apart.is_some() { "alternative" } else { "route" })
        }
        Body::Matrix(matrix) => {
            let (starts, goals) = (matrix.starts().len(), matrix.goals().len());
            let joined = matrix.values().iter().filter(|cost| cost.is_finite()).count();
            parts.push(format!("a route for {joined} of {}", some(starts * goals, "pair")));
            let is_cut = starts.max(goals) > MOST_SHOWN;
            parts.extend(is_cut.then(|| format!("the first {MOST_SHOWN} of each in the table")));
            format!("Costs from {} to {}", some(starts, "start"), some(goals, "goal"))
        }
        Body::Layout(layout) => {
            let (laid, crossings) = (layout.nets.len(), layout.crossings.len());
            let turns: usize = layout.nets.iter().map(|net| net.turns()).sum();
            parts = vec![cost(layout.cost), some(turns, "turn")];
            parts.extend((crossings > 0).then(|| some(crossings, "crossing")));
            parts.extend((laid > MOST_NAMED).then(|| "too many to name".into()));
            match layout.failed.len() {
                0 => format!("Layout of {}", some(laid, "net")),
                failed => format!("Layout of {laid} of {}", some(laid + failed, "net")),
            }
        }
        Body::Field(field) => {
            parts = vec![meaning(field), size];
            let (side, ends, noun) = match answer.goals.is_empty() {
                true => ("from", &answer.starts, "start"),
                false => ("to", &answer.goals, "goal"),
            };
            let ends = match ends[..] {
                [] => None,
                [end] => Some(format!("{side} {cell}{}", name(end))),
                _ => Some(format!("{side} the nearest of {}", some(ends.len(), noun))),
            };
            match (field.values, ends) {
                (Values::Costs(_), Some(ends)) => format!("Cost {ends}"),
                (Values::Costs(_), None) => "Cost field".into(),
                (Values::Next(_), Some(ends)) => format!("The way {ends}"),
                (Values::Next(_), None) => "Flow field".into(),
                (Values::Nearest(_), Some(ends)) => format!("Zones by cost {ends}"),
                (Values::Nearest(_), None) => "Zones of the nearest ends".into(),
            }
        }
        Body::Corridor(corridor) => {
            parts =
                vec![format!("best {}", cost(corridor.cost)), some(corridor.costs.len(), "cell")];
            format!("Corridor{trip}")
        }
        Body::Count(count) => {
            parts.extend(count.reason.map(why));
            parts.push(match count.samples.map(<[_]>::len) {
                Some(len) if len > MOST_SAMPLES => format!("{MOST_SAMPLES} of {len} samples"),
                Some(len @ 1..) => some(len, "sample"),
                _ => size,
            });
            routes(count) + &trip
        }
        Body::Check(check) => {
            parts.extend((!check.faults.is_empty()).then(|| some(check.faults.len(), "violation")));
            parts.extend(check.cost.map(cost));
            parts.push(some(check.steps, "step"));
            parts.push(some(check.turns, "turn"));
            if check.faults.is_empty() { "Valid route" } else { "Invalid route" }.into()
        }
    };
    parts.extend((shown < layers).then(|| format!("{shown} of {layers} layers shown")));
    Caption { title, detail: parts.join(" · ") }
}

/// What a field's picture shows of each cell.
fn meaning(field: &FieldData) -> String {
    let has_route = match field.values {
        Values::Costs(costs) => costs.iter().any(|cost| cost.is_finite()),
        Values::Next(numbers) | Values::Nearest(numbers) => {
            numbers.iter().any(|&it| it != u32::MAX)
        }
    };
    match (field.values, field.ends, &field.headings[..]) {
        _ if !has_route => "no route at any cell".into(),
        (Values::Next(_), _, []) => "the next cell of a cheapest route".into(),
        (Values::Next(_), _, [first, ..]) => format!("the next cell for a unit that faces {first}"),
        (Values::Nearest(_), ..) => "the end that each cell is cheapest for".into(),
        (_, None, []) => "cost of the cheapest route".into(),
        (_, None, headings) => format!("least cost over {}", some(headings.len(), "heading")),
        (_, Some(ends), []) => format!("least cost over {}", some(ends, "end")),
        (_, Some(ends), _) => format!("least cost over {} and all headings", some(ends, "end")),
    }
}

/// A route's length where the map has units, and its relief where it has heights.
fn on_the_ground(map: &Map, route: &Route) -> Vec<String> {
    let (units, length) = (Units::of(map), route.ground_length());
    let has_units = map.georef().is_some() || map.grid().cell_size() != 1.0;
    let height = |height: f64| units.length(height, 0.0);
    let parts = [
        has_units.then(|| format!("length {}", units.length(length, length))),
        route
            .climb()
            .zip(route.descent())
            .map(|(up, down)| format!("{} up, {} down", height(up), height(down))),
        route.steepest().map(|grade| format!("steepest {}%", rounded(grade, 3))),
    ];
    parts.into_iter().flatten().collect()
}

fn why(reason: Reason) -> String {
    match reason {
        Reason::StartBlocked => "the start is blocked".into(),
        Reason::GoalBlocked => "the goal is blocked".into(),
        Reason::Unreachable => "the goal is out of reach".into(),
        Reason::OverMaxCost => "no route is within the greatest cost".into(),
        other => other.to_string(),
    }
}

pub(super) fn cost(cost: f64) -> String {
    format!("cost {}", rounded(cost, 7))
}

fn routes(CountData { count, modulus, .. }: &CountData) -> String {
    match modulus {
        Some(modulus) => format!("{count} routes modulo {modulus}"),
        None if count.len() > 30 => {
            let (lead, rest) = (count.chars().take(1), count.chars().skip(1).take(3));
            let (lead, rest): (String, String) = (lead.collect(), rest.collect());
            format!("About {lead}.{rest}e{} routes", count.len() - 1)
        }
        None => some(count, "route"),
    }
}

pub(super) fn some(count: impl ToString, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// A number to so many significant digits, though the whole part of a modest one is kept.
pub(super) fn rounded(value: f64, digits: usize) -> String {
    let scientific = format!("{value:.*e}", digits - 1);
    let short: f64 = scientific.parse().unwrap_or(value);
    // The largest numbers round up to infinity.
    if short.is_infinite() {
        return scientific;
    }
    match value.abs() {
        0.0 => "0".into(),
        size if !(1e-4..1e9).contains(&size) => format!("{short:e}"),
        size if size >= 10_f64.powi(digits as i32) => format!("{value:.0}"),
        _ => short.to_string(),
    }
}
