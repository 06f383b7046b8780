//! Rules as keywords. The library reads each value as text, so that a keyword, a flag and a key in a
//! rules file cannot come to differ.

use std::path::PathBuf;

use gridturn::{RuleInfo, Rules};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyMapping, PyString};

use crate::error::{OrRaise, wrong_type};
use crate::frame::Frame;
use crate::position::position;

/// The keyword of a rule. `from` cannot be one in Python.
pub fn keyword(rule: &str) -> String {
    if rule == "from" { "start".into() } else { rule.replace('-', "_") }
}

/// Keywords override the file, and the file the preset.
pub fn resolve(
    frame: Frame,
    preset: Option<&str>,
    file: Option<PathBuf>,
    keywords: Option<&Bound<'_, PyDict>>,
) -> PyResult<Rules> {
    let mut rules = preset.map_or(Ok(Rules::default()), Rules::preset).or_raise()?;
    if let Some(file) = file {
        rules = gridturn_io::load_rules(file, rules).or_raise()?;
    }
    for (key, value) in keywords.into_iter().flatten() {
        let key = key.to_string();
        let rule = Rules::all().iter().find(|rule| keyword(rule.name()) == key);
        let text = match (rule.map(RuleInfo::value_name), listed(&value)) {
            (Some("POSE"), Some(_)) if frame.is_layered() => position(frame, &value)?.to_string(),
            (Some("SHAPE"), Some(points)) => {
                points.map(|point| text(&point?)).collect::<PyResult<Vec<_>>>()?.join(",")
            }
            _ => text(&value)?,
        };
        rules = rules.with(rule.map_or(&*key, |rule| rule.name()), text).or_raise()?;
    }
    Ok(rules)
}

/// The keywords that give these rules.
pub fn keywords<'py>(py: Python<'py>, rules: &Rules) -> PyResult<Bound<'py, PyDict>> {
    let keywords = PyDict::new(py);
    for (rule, text) in rules.settings() {
        // Digits beyond an `i64` may be a modulus, which a float would round.
        match (text.parse::<i64>(), text.parse::<f64>()) {
            (Ok(number), _) => keywords.set_item(keyword(rule), number),
            (_, Ok(number)) if text.contains(['.', 'e']) => {
                keywords.set_item(keyword(rule), number)
            }
            _ => keywords.set_item(keyword(rule), text),
        }?;
    }
    Ok(keywords)
}

/// A line on each rule, by its keyword.
pub fn help(py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
    let lines = PyDict::new(py);
    for rule in Rules::all() {
        let choices = match rule.choices() {
            [] => String::new(),
            choices => format!(": {}", choices.join(", ")),
        };
        lines.set_item(keyword(rule.name()), format!("{}{choices}", rule.help()))?;
    }
    Ok(lines)
}

/// The keywords that differ from the defaults, each after a comma.
pub fn unusual(py: Python<'_>, rules: &Rules) -> PyResult<String> {
    let (defaults, mut text) = (keywords(py, &Rules::default())?, String::new());
    for (key, value) in keywords(py, rules)? {
        if !value.eq(defaults.get_item(&key)?)? {
            text += &format!(", {key}={value:?}");
        }
    }
    Ok(text)
}

/// A value as it would be written on the command line.
pub fn text(value: &Bound<'_, PyAny>) -> PyResult<String> {
    let parts: PyResult<Vec<_>> = if let Ok(mapping) = value.cast::<PyMapping>() {
        let entry = |item: Bound<'_, PyAny>| {
            Ok(format!("{}={}", word(&item.get_item(0)?)?, word(&item.get_item(1)?)?))
        };
        mapping.items()?.iter().map(entry).collect()
    } else if let Some(items) = listed(value) {
        items.map(|item| word(&item?)).collect()
    } else {
        return word(value);
    };
    Ok(parts?.join(","))
}

fn word(value: &Bound<'_, PyAny>) -> PyResult<String> {
    match listed(value) {
        Some(_) => Err(wrong_type(value, "an entry here is a number or a name")),
        None => Ok(value.str()?.to_str()?.to_owned()),
    }
}

fn listed<'py>(value: &Bound<'py, PyAny>) -> Option<Bound<'py, pyo3::types::PyIterator>> {
    (!value.is_instance_of::<PyString>()).then(|| value.try_iter().ok())?
}

/// The `modulus` of a count, where to leave it out differs from `None`.
pub struct Modulus(pub Option<Option<u64>>);

impl<'py> FromPyObject<'_, 'py> for Modulus {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Modulus> {
        let modulus = (!value.is_none()).then(|| crate::position::whole(&value, "a modulus"));
        Ok(Modulus(Some(modulus.transpose()?)))
    }
}
