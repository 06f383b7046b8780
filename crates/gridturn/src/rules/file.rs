//! Rules files, and the presets, which are rules files built into the library.

use toml::de::{DeTable, DeValue};

use super::declare::{Role, unknown};
use super::values::joined;
use super::{RuleInfo, Rules};
use crate::support::{Error, Result};

macro_rules! presets {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../presets/", $name, ".toml")))),*] };
}

const PRESETS: &[(&str, &str)] =
    &presets!("racetrack", "pipe", "pedestrian", "robot", "octile", "r-cost", "r-walk", "hike");

impl Rules {
    /// The rules of a preset: `racetrack`, `pipe`, `pedestrian`, `robot`, `octile`, `r-cost`, `r-walk` or `hike`.
    pub fn preset(name: &str) -> Result<Rules> {
        match PRESETS
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(&name.replace(['_', '.'], "-")))
        {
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
        let line =
            |offset: usize| 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        let table = DeTable::parse(text).map_err(|error| {
            Error::input(error.message()).at_line(line(error.span().map_or(0, |span| span.start)))
        })?;
        let mut entries: Vec<_> = table.get_ref().iter().collect();
        entries.sort_unstable_by_key(|(key, _)| key.span().start);
        for (key, value) in entries {
            let rule = match key.get_ref().as_ref() {
                "start" => "from",
                "goal" => "to",
                rule => rule,
            };
            self = self
                .with(rule, flatten(value.get_ref()))
                .map_err(|error| error.at_line(line(key.span().start)))?;
        }
        Ok(self)
    }

    /// These rules as a rules file.
    pub fn to_toml(&self) -> String {
        let line = |(name, value): (&str, String)| {
            // TOML's integers end at 2^63.
            let is_bare = value.parse::<i64>().is_ok()
                || value.contains(['.', 'e']) && value.parse::<f64>().is_ok();
            if is_bare { format!("{name} = {value}\n") } else { format!("{name} = \"{value}\"\n") }
        };
        self.settings().map(line).collect()
    }

    /// The name and the text of each rule that [`Rules::to_toml`] writes: the basic ones, and all that are not at their default.
    pub fn settings(&self) -> impl Iterator<Item = (&'static str, String)> {
        let usual = Rules::default();
        Rules::all().iter().filter_map(move |rule: &RuleInfo| {
            let value = rule.value(self)?;
            (rule.role == Role::Always || Some(&value) != rule.value(&usual).as_ref())
                .then_some((rule.name, value))
        })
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
        DeValue::Table(table) => {
            let mut entries: Vec<_> = table.iter().collect();
            entries.sort_unstable_by_key(|(key, _)| key.span().start);
            joined(
                entries
                    .iter()
                    .map(|(key, item)| format!("{}={}", key.get_ref(), flatten(item.get_ref()))),
            )
        }
    }
}
