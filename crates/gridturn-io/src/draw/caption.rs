//! The line of text under a picture.

use gridturn::Grid;

use super::marks::MOST_SAMPLES;
use crate::answer::{Answer, Body, CountData};

pub(super) fn caption(grid: &Grid, answer: &Answer) -> String {
    let cost = |cost: f64| format!("cost {}", rounded(cost, 7));
    let mut parts = Vec::new();
    match &answer.body {
        Body::Map => parts.push(format!("{} × {} cells", grid.rows(), grid.cols())),
        Body::NoRoute(reason) => parts.push(format!("no route: {reason}")),
        Body::Route(route) => {
            parts =
                vec![cost(route.cost), some(route.steps(), "step"), some(route.turns(), "turn")];
            parts.extend((!route.reached).then(|| "goal not reached".into()));
        }
        Body::Routes(_) => parts.push(some(answer.lines().len(), "route")),
        Body::Field(field) => parts.push(match (field.ends, field.headings.len()) {
            _ if !field.costs.iter().any(|cost| cost.is_finite()) => "no route at any cell".into(),
            (None, 0) => "cost of the cheapest route".into(),
            (None, headings) => format!("least cost over {}", some(headings, "heading")),
            (Some(ends), 0) => format!("least cost over {}", some(ends, "end")),
            (Some(ends), _) => format!("least cost over {} and all headings", some(ends, "end")),
        }),
        Body::Corridor(corridor) => {
            parts =
                vec![format!("best {}", cost(corridor.cost)), some(corridor.cells.len(), "cell")];
        }
        Body::Count(count) => {
            parts.push(routes(count));
            parts.extend(count.samples.as_ref().map(|samples| match samples.len() {
                len if len > MOST_SAMPLES => format!("{MOST_SAMPLES} of {len} samples"),
                len => some(len, "sample"),
            }));
        }
        Body::Check(check) => {
            parts.push(match check.faults.len() {
                0 => "valid".into(),
                faults => some(faults, "violation"),
            });
            parts.extend(check.cost.map(cost));
        }
    }
    parts.join(" · ")
}

fn routes(CountData { count, modulus, .. }: &CountData) -> String {
    match modulus {
        Some(modulus) => format!("{count} routes modulo {modulus}"),
        None if count.len() > 30 => format!("a count of {} digits", count.len()),
        None => some(count, "route"),
    }
}

fn some(count: impl ToString, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// A number to so many significant digits, though the whole part of a modest one is kept.
pub(super) fn rounded(value: f64, digits: usize) -> String {
    let scientific = format!("{value:.*e}", digits - 1);
    let short: f64 = scientific.parse().unwrap_or(value);
    match value.abs() {
        0.0 => "0".into(),
        size if !(1e-4..1e9).contains(&size) => format!("{short:e}"),
        size if size >= 10_f64.powi(digits as i32) => format!("{value:.0}"),
        _ => short.to_string(),
    }
}
