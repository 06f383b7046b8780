//! Rules files, and the presets, which are rules files built into the library.

use std::fmt::Display;

use toml::de::{DeTable, DeValue};

use super::{Rules, TurnCost, every, unknown};
use crate::error::{Error, Result};

macro_rules! presets {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../presets/", $name, ".toml")))),*] };
}

const PRESETS: [(&str, &str); 5] = presets!("racetrack", "pipe", "pedestrian", "robot", "octile");

impl Rules {
    /// The rules of a preset: `racetrack`, `pipe`, `pedestrian`, `robot` or `octile`.
    pub fn preset(name: &str) -> Result<Rules> {
        match PRESETS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some((_, text)) => Rules::default().with_toml(text),
            None => Err(unknown("preset", name, Rules::presets())),
        }
    }

    /// The names of the presets.
    pub fn presets() -> impl Iterator<Item = &'static str> {
        PRESETS.iter().map(|(name, _)| *name)
    }

    /// Sets the rules that a rules file names, and keeps the others.
    ///
    /// The file is TOML with the rules' names as keys. A list may be written as an array and
    /// brackets as a table. `start` and `goal` may stand for `from` and `to`.
    pub fn with_toml(mut self, text: &str) -> Result<Rules> {
        let at = |offset: usize, cause: &dyn Display| {
            let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
            Error::input(format!("line {line}: {cause}"))
        };
        let table = DeTable::parse(text)
            .map_err(|error| at(error.span().map_or(0, |span| span.start), &error.message()))?;
        let mut entries: Vec<_> = table.get_ref().iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        for (key, value) in entries {
            let rule = match key.get_ref().as_ref() {
                "start" => "from",
                "goal" => "to",
                rule => rule,
            };
            self = self
                .with(rule, flatten(value.get_ref()))
                .map_err(|cause| at(key.span().start, &cause))?;
        }
        Ok(self)
    }

    /// These rules as a rules file.
    pub fn to_toml(&self) -> String {
        let line = |(key, value): (&str, Option<String>)| Some(format!("{key} = {}\n", value?));
        self.entries().into_iter().filter_map(line).collect()
    }

    /// The name of every rule, with its value in TOML if it has one.
    pub(super) fn entries(&self) -> [(&'static str, Option<String>); 16] {
        let number = |value: f64| match value < 1e15 {
            true => value.to_string(),
            // TOML's integers end at 2^63.
            false => format!("{value:e}"),
        };
        let headings = match self.headings.len() {
            count @ (4 | 8 | 16) if self.headings == every(count) => count.to_string(),
            _ => quoted(joined(&self.headings)),
        };
        let turn_cost = match &self.turn_cost {
            TurnCost::PerRightAngle(price) => number(*price),
            TurnCost::Brackets(list) => {
                quoted(joined(list.iter().map(|(angle, price)| format!("{angle}={price}"))))
            }
        };
        let steps = |run: Option<usize>| run.map(|steps| steps.to_string());
        let modulus = self.modulus.map(|m| if m < 1 << 63 { m.to_string() } else { quoted(m) });
        [
            ("headings", Some(headings)),
            ("step-cost", Some(number(self.step_cost))),
            ("turn-cost", Some(turn_cost)),
            ("max-turn", Some(number(self.max_turn))),
            ("corners", Some(quoted(self.corners))),
            ("charge", Some(quoted(self.charge))),
            ("min-run", steps(self.min_run)),
            ("max-run", steps(self.max_run)),
            ("min-end-run", steps(self.min_end_run)),
            ("end-turns", Some(quoted(self.end_turns))),
            ("clearance", Some(number(self.clearance))),
            ("clearance-distance", Some(number(self.clearance_distance))),
            ("minimize", Some(quoted(self.minimize))),
            ("from", self.start.map(quoted)),
            ("to", self.goal.map(quoted)),
            ("modulus", modulus),
        ]
    }
}

/// A TOML value as it would be written on the command line.
fn flatten(value: &DeValue<'_>) -> String {
    match value {
        DeValue::String(text) => text.to_string(),
        DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
            .map_or_else(|_| number.to_string(), |number| number.to_string()),
        DeValue::Float(number) => number.to_string(),
        DeValue::Boolean(flag) => flag.to_string(),
        DeValue::Datetime(time) => time.to_string(),
        DeValue::Array(items) => joined(items.iter().map(|item| flatten(item.get_ref()))),
        DeValue::Table(table) => joined(
            table
                .iter()
                .map(|(key, item)| format!("{}={}", key.get_ref(), flatten(item.get_ref()))),
        ),
    }
}

fn joined(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(",")
}

fn quoted(text: impl Display) -> String {
    format!("\"{text}\"")
}
