//! Errors and notes, with the options that they name spelled as JavaScript has them.

use gridturn::Error;
use gridturn_io::Advice;
use wasm_bindgen::prelude::*;

use crate::rules::key;

pub type Result<T, E = Failure> = std::result::Result<T, E>;

/// The message of an `Error` to be thrown.
pub struct Failure(pub String);

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> JsValue {
        JsError::new(&failure.0).into()
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure(match (&error, error.rule()) {
            (Error::Memory { budget: Some(_), .. }, _) => {
                format!("{error} (maxMemory sets the budget)")
            }
            (Error::Memory { needed, .. }, _) => return Failure::memory(*needed),
            (Error::Infinite { cheapest: false, .. }, _) => {
                format!("{error} (cheapest: true counts the cheapest)")
            }
            (_, Some(rule)) => format!("{}: {}", key(rule), error.problem()),
            _ => error.to_string(),
        })
    }
}

impl From<gridturn_io::Error> for Failure {
    fn from(error: gridturn_io::Error) -> Failure {
        Failure(error.worded(spelled))
    }
}

impl Failure {
    pub fn memory(needed: u64) -> Failure {
        Failure(format!(
            "not enough memory: this needs about {} MB. WebAssembly has 4 GB at most, and 2 GB in \
             one piece; free() gives back what a grid or a router holds",
            needed.div_ceil(1_000_000)
        ))
    }
}

/// An option as it is typed in an object: `nodata: 205`.
pub fn spelled(advice: &Advice) -> String {
    let name = key(advice.option());
    match (advice.value(), advice.number()) {
        (None, _) => name,
        (_, Some(number)) => {
            format!("{name}: {}", number.to_string().replace("inf", "Infinity"))
        }
        (Some(text), None) => format!("{name}: {text:?}"),
    }
}
