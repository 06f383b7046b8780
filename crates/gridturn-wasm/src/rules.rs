//! Rules as options. The library reads each value as text, so that an option, a flag and a key in a
//! rules file cannot come to differ.

use gridturn::{RuleInfo, Rules};
use js_sys::{Array, Object};
use wasm_bindgen::prelude::*;

use crate::failure::Result;
use crate::packed::object;

/// The option for a rule or a flag: `turnCost` for `turn-cost`. `from` is `start`, as in Python.
pub fn key(name: &str) -> String {
    let mut words = if name == "from" { "start" } else { name }.split('-');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |key, word| key + &word[..1].to_ascii_uppercase() + &word[1..])
}

/// The options that give these rules.
pub fn options(rules: &Rules) -> Object {
    object(rules.settings().map(|(name, text)| (key(name), text.into())))
}

#[wasm_bindgen(js_name = ruleInfo)]
pub fn rule_info() -> Vec<Object> {
    let defaults = Rules::default();
    let describe = |rule: &RuleInfo| {
        let choices: Array = rule.choices().iter().copied().map(JsValue::from).collect();
        object([
            ("key", key(rule.name()).into()),
            ("name", rule.name().into()),
            ("valueName", rule.value_name().into()),
            ("help", rule.help().into()),
            ("choices", choices.into()),
            ("default", rule.value(&defaults).map_or(JsValue::NULL, JsValue::from)),
            ("forQueries", rule.is_for_queries().into()),
        ])
    };
    Rules::all().iter().map(describe).collect()
}

#[wasm_bindgen]
pub fn presets() -> Vec<String> {
    Rules::presets().map(String::from).collect()
}

#[wasm_bindgen]
pub fn preset(name: &str) -> Result<Object> {
    Ok(options(&Rules::preset(name)?))
}
