//! Positions in JSON. Values stay as text until they are needed, which keeps a long route small
//! and lets an error name its line.

use std::collections::BTreeMap;

use gridturn::{Position, Site};
use serde_json::Value;
use serde_json::value::RawValue;

use super::Positions;
use super::csv::canonical;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::read::spelling::{quoted, refuse_slip};

/// An object, by the names that we know its keys by. A null counts as absent.
pub(super) struct Object<'a>(BTreeMap<String, &'a RawValue>);

impl<'a> Object<'a> {
    pub fn parse(text: &'a str) -> Result<Object<'a>> {
        let entries: BTreeMap<String, &RawValue> = serde_json::from_str(text).map_err(malformed)?;
        Ok(Object(entries.into_iter().map(|(key, value)| (canonical(&key), value)).collect()))
    }

    pub fn get(&self, key: &str) -> Option<&'a RawValue> {
        self.0.get(&canonical(key)).copied().filter(|value| value.get() != "null")
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub fn refuse_slips(&self, known: &[&str]) -> Result<()> {
        let absent = known.iter().copied().filter(|key| !self.0.contains_key(&canonical(key)));
        let mut unknown =
            self.0.keys().filter(|key| !known.iter().any(|known| canonical(known) == **key));
        unknown.try_for_each(|key| refuse_slip(key, absent.clone()))
    }
}

pub(super) fn malformed(error: serde_json::Error) -> Error {
    let text = error.to_string();
    let cause = text.rsplit_once(" at line ").map_or(&*text, |(cause, _)| cause);
    Error::input(format!("this is not the JSON expected: {cause} at column {}", error.column()))
}

/// Refuses a value whose lists might not fit. They grow by doubling, at 16 bytes an item.
pub(super) fn admit(value: &RawValue, budget: &Budget) -> Result<()> {
    budget.admit(32 * memchr::memchr_iter(b',', value.get().as_bytes()).count() as u64)
}

pub(super) fn list(value: &RawValue) -> Result<Vec<&RawValue>> {
    serde_json::from_str(value.get())
        .map_err(|_| Error::input(format!("{} is not a list of positions", quoted(value.get()))))
}

/// A number or a string, as text.
pub(super) fn scalar(value: &RawValue) -> String {
    serde_json::from_str(value.get()).unwrap_or_else(|_| value.get().into())
}

/// `[row, col]`, `[row, col, "E"]` or `"row,col,E"`. On a map with layers, the layer may come first.
pub(super) fn position(value: &RawValue, positions: Positions) -> Result<Position> {
    if let Ok(Value::String(text)) = serde_json::from_str(value.get()) {
        return positions.map.parse_position(&text, positions.coordinates);
    }
    let parts: Vec<_> = list(value).unwrap_or_default().into_iter().take(5).map(scalar).collect();
    let has_layer = parts.get(2).is_some_and(|third| super::number(third).is_some());
    let refusal =
        |why| Err(Error::input(format!("{} is not a position{why}", quoted(value.get()))));
    match (&parts[..], has_layer) {
        (_, true) if !positions.is_layered() => {
            refusal(": the map has no layers, and a heading is a name such as \"E\"")
        }
        ([first, second], _) => positions.position("0", first, second, ""),
        ([first, second, heading], false) => positions.position("0", first, second, heading),
        ([layer, first, second], true) => positions.position(layer, first, second, ""),
        ([layer, first, second, heading], true) => {
            positions.position(layer, first, second, heading)
        }
        _ if positions.is_layered() => refusal(", such as [1, 3, 7] or [1, 3, 7, \"E\"]"),
        _ => refusal(", such as [3, 7] or [3, 7, \"E\"]"),
    }
}

pub(super) fn site(value: &RawValue, positions: Positions) -> Result<Site> {
    match position(value, positions)? {
        Position { site, heading: None } => Ok(site),
        _ => Err(Error::input(format!(
            "{} has a heading, where only a cell is wanted",
            quoted(value.get())
        ))),
    }
}

/// Finds the lines of values that were borrowed from one text.
pub(super) struct LineFinder<'a> {
    text: &'a str,
    counted: usize,
    line: usize,
}

impl LineFinder<'_> {
    pub fn new(text: &str) -> LineFinder<'_> {
        LineFinder { text, counted: 0, line: 1 }
    }

    /// Values must be asked for in the order of the text.
    pub fn line_of(&mut self, value: &RawValue) -> usize {
        let start = value.get().as_ptr().addr() - self.text.as_ptr().addr();
        self.line += memchr::memchr_iter(b'\n', &self.text.as_bytes()[self.counted..start]).count();
        self.counted = start;
        self.line
    }
}
