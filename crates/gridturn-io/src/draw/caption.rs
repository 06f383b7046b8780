//! The words over a picture.

use gridturn::Reason;

use super::routes::{MOST_ROUTES, MOST_SAMPLES};
use crate::Map;
use crate::answer::{Answer, Body, CountData, Values};

pub(super) struct Caption {
    /// What is shown.
    pub title: String,
    /// Its figures.
    pub detail: String,
}

pub(super) fn caption(map: &Map, answer: &Answer) -> Caption {
    let size = format!("{} × {} cells", map.grid().rows(), map.grid().cols());
    // On a map with coordinates, two bare numbers would be taken for X and Y.
    let cell = if map.georef().is_some() { "cell " } else { "" };
    let trip = match (&answer.starts[..], &answer.goals[..]) {
        ([start], [goal]) => format!(" from {cell}{start} to {goal}"),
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
            format!("Route from {cell}{} to {}", route.start_position(), route.goal_position())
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
            some(found, "route")
        }
        Body::Field(field) => {
            parts.push(match (field.ends, field.headings.len()) {
                _ if matches!(field.values, Values::Costs(costs) if !costs.iter().any(|cost| cost.is_finite())) => {
                    "no route at any cell".into()
                }
                (None, 0) => "cost of the cheapest route".into(),
                (None, headings) => format!("least cost over {}", some(headings, "heading")),
                (Some(ends), 0) => format!("least cost over {}", some(ends, "end")),
                (Some(ends), _) => {
                    format!("least cost over {} and all headings", some(ends, "end"))
                }
            });
            parts.push(size);
            match (&answer.starts[..], &answer.goals[..]) {
                ([start], []) => format!("Cost from {cell}{start}"),
                ([], [goal]) => format!("Cost to {cell}{goal}"),
                (starts @ [_, ..], []) => {
                    format!("Cost from the nearest of {} starts", starts.len())
                }
                ([], goals @ [_, ..]) => format!("Cost to the nearest of {} goals", goals.len()),
                _ => "Cost field".into(),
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
    Caption { title, detail: parts.join(" · ") }
}

fn why(reason: Reason) -> String {
    match reason {
        Reason::StartBlocked => "the start is blocked".into(),
        Reason::GoalBlocked => "the goal is blocked".into(),
        Reason::Unreachable => "the goal is out of reach".into(),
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
