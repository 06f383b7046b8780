//! Rust's errors as Python's exceptions.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use gridturn::Error;
use gridturn_io::{Advice, ErrorKind};
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;

pyo3::import_exception!(gridturn, NoRoute);

/// An error of one of our crates.
pub trait Failure {
    fn raised(self) -> PyErr;
}

impl Failure for Error {
    fn raised(self) -> PyErr {
        match self {
            Error::NoRoute { reason, .. } => NoRoute::new_err(reason.to_string()),
            Error::Memory { budget: Some(_), .. } => {
                PyMemoryError::new_err(format!("{self} (max_memory= sets the budget)"))
            }
            Error::Memory { .. } => PyMemoryError::new_err(self.to_string()),
            Error::Infinite { cheapest: false, .. } => {
                PyValueError::new_err(format!("{self} (cheapest=True counts the cheapest)"))
            }
            Error::Limit { weight: Some(weight), .. } => PyValueError::new_err(format!(
                "{self} (if that weight stands for a wall, say nodata={weight:?})"
            )),
            _ => PyValueError::new_err(worded(&self)),
        }
    }
}

/// The text of an error, with the rule at fault as its keyword.
pub fn worded(error: &Error) -> String {
    match (error.rule(), error.line()) {
        (Some(rule), None) => format!("{}: {}", crate::rules::keyword(rule), error.problem()),
        _ => error.to_string(),
    }
}

impl Failure for gridturn_io::Error {
    fn raised(self) -> PyErr {
        let text = self.worded(keyword);
        match self.kind() {
            ErrorKind::Memory => PyMemoryError::new_err(text),
            ErrorKind::Os(kind) => io::Error::new(kind, text).into(),
            _ => PyValueError::new_err(text),
        }
    }
}

/// An option as it is typed in a call: `nodata=205`.
pub fn keyword(advice: &Advice) -> String {
    let value = match (advice.value(), advice.number()) {
        (None, _) => String::new(),
        (Some(value), Some(number)) if number.is_finite() => value.into(),
        (Some(value), Some(_)) => format!("float('{value}')"),
        (Some(value), None) => format!("'{}'", value.replace('\\', r"\\").replace('\'', r"\'")),
    };
    format!("{}={value}", advice.option().replace('-', "_"))
}

/// Stands in for `From`, which cannot be written between the types of two other crates.
pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T, E: Failure> OrRaise<T> for Result<T, E> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(Failure::raised)
    }
}

/// Does work while other Python threads run.
///
/// A panic would be a bug of ours. PyO3 would raise it as a `BaseException`, which passes every
/// `except Exception` and ends a server or a Dask worker.
pub fn detached<T: Send>(py: Python<'_>, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    py.detach(|| catch_unwind(AssertUnwindSafe(work))).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let cause = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
        PyRuntimeError::new_err(format!("a bug in gridturn; please report it: {cause}"))
    })
}

/// The `TypeError` for a value that is not what `wanted` describes.
pub fn wrong_type(value: &Bound<'_, PyAny>, wanted: &str) -> PyErr {
    PyTypeError::new_err(format!("{wanted}, not {}", shown(value)))
}

/// The `ValueError` for a value that is not what `wanted` describes.
pub fn wrong_value(value: &Bound<'_, PyAny>, wanted: &str) -> PyErr {
    PyValueError::new_err(format!("{wanted}, not {}", shown(value)))
}

/// A `repr` that stays short, even of a whole map.
fn shown(value: &Bound<'_, PyAny>) -> String {
    let text = value.py().import("reprlib").and_then(|lib| lib.call_method1("repr", (value,)));
    text.map_or_else(|_| "that".into(), |text| text.to_string())
}
