//! The arguments that hold links and weights.

use gridturn::{Link, Site};
use numpy::{PyReadonlyArrayDyn, prelude::*};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arrays::{coercion, collected};
use crate::error::{wrong_type, wrong_value};
use crate::frame::Frame;
use crate::position::{Positions, gathered, real, site};

/// What a link takes in a grid: each of its two ways is in two trees, whose nodes may be half empty.
type StoredLink = [u8; 4 * 2 * 48];

/// The links in an iterable of `(a, b, cost)`.
pub fn links(frame: Frame, triples: &Bound<'_, PyAny>, one_way: bool) -> PyResult<Vec<Link>> {
    const WANTED: &str = "links are a list of (cell, cell, cost)";
    let join = if one_way { Link::one_way } else { Link::new };
    let links = records(frame, triples, WANTED, |record, parts| match parts {
        [a, b, cost] => {
            Ok(join(site(frame, a)?, site(frame, b)?, real(cost, "a link's cost is a number")?))
        }
        _ => Err(wrong_value(record, WANTED)),
    })?;
    frame.afford::<StoredLink>(links.len()).map(|()| links)
}

/// The cells in an iterable of `(a, b)`. A cost after them is passed over, so that links will do.
pub fn pairs(frame: Frame, pairs: &Bound<'_, PyAny>) -> PyResult<Vec<(Site, Site)>> {
    const WANTED: &str = "pairs are a list of (cell, cell)";
    records(frame, pairs, WANTED, |record, parts| match parts {
        [a, b] | [a, b, _] => Ok((site(frame, a)?, site(frame, b)?)),
        _ => Err(wrong_value(record, WANTED)),
    })
}

fn records<'py, T>(
    frame: Frame,
    list: &Bound<'py, PyAny>,
    wanted: &str,
    read: impl Fn(&Bound<'py, PyAny>, &[Bound<'py, PyAny>]) -> PyResult<T>,
) -> PyResult<Vec<T>> {
    let items = |value: &Bound<'py, PyAny>| value.try_iter().map_err(|_| wrong_type(value, wanted));
    let record = |record: PyResult<Bound<'py, PyAny>>| {
        let record = record?;
        read(&record, &items(&record)?.take(4).collect::<PyResult<Vec<_>>>()?)
    };
    gathered(list.py(), frame, items(list)?.map(record))
}

pub enum Weights {
    One(f64),
    Each(Vec<f64>),
}

impl Weights {
    /// From a number, one for each of the cells, or an array of the map's shape.
    pub fn read(frame: Frame, cells: &Positions, value: &Bound<'_, PyAny>) -> PyResult<Weights> {
        if !value.hasattr("__len__")? || value.is_instance_of::<pyo3::types::PyString>() {
            return real(value, "a weight is a number").map(Weights::One);
        }
        let array = coercion(value.py())?.call_method1("new_weights", (value,))?;
        let array: PyReadonlyArrayDyn<f64> = array.extract()?;
        let (shape, values) = (array.shape(), array.as_slice()?);
        if shape.is_empty() {
            return Ok(Weights::One(values[0]));
        }
        frame.admit(cells.len() * size_of::<f64>())?;
        if shape == [cells.len()] {
            collected(values.iter().copied()).map(Weights::Each)
        } else if shape == frame.shape() {
            // A cell off the map is the library's to refuse.
            let weight = |site| frame.number(site).map_or(1.0, |at| values[at]);
            collected(cells.sites().map(weight)).map(Weights::Each)
        } else {
            Err(PyValueError::new_err(format!(
                "weights of shape {shape:?} fit neither the {} cells nor the map, which is {:?}",
                cells.len(),
                frame.shape()
            )))
        }
    }
}
