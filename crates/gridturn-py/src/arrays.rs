//! Vectors to and from numpy, and allocation that raises `MemoryError` where Rust would abort.

use numpy::{Element, IntoPyArray, PyArrayDyn, PyArrayMethods};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::PyList;

/// More than any one tuple or record of ours takes in Python.
const OBJECT_BYTES: usize = 400;

/// The Python module that brings any array into the one form that is read here.
pub fn coercion(py: Python<'_>) -> PyResult<Bound<'_, PyModule>> {
    py.import("gridturn._arrays")
}

/// An array that takes over `values` without a copy.
pub fn shaped<'py, T: Element>(
    py: Python<'py>,
    values: Vec<T>,
    shape: &[usize],
) -> PyResult<Bound<'py, PyArrayDyn<T>>> {
    values.into_pyarray(py).reshape(shape)
}

/// Like `Vec::with_capacity`, with a `MemoryError` in place of an abort.
pub fn room_for<T>(len: usize) -> PyResult<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(len).map_err(|_| {
        let bytes = len.saturating_mul(size_of::<T>());
        PyMemoryError::new_err(format!("not enough memory for {bytes} more bytes"))
    })?;
    Ok(values)
}

pub fn collected<T>(values: impl ExactSizeIterator<Item = T>) -> PyResult<Vec<T>> {
    let mut all = room_for(values.len())?;
    all.extend(values);
    Ok(all)
}

/// Asks the system for memory and gives it back, ahead of code that would abort without it.
pub fn probe(bytes: usize) -> PyResult<()> {
    if bytes >= 1 << 20 {
        std::hint::black_box(room_for::<u8>(bytes)?);
    }
    Ok(())
}

/// A list of any length. PyO3 panics where Python has no memory for an object, so that is probed for.
pub fn list_of<'py, T: IntoPyObject<'py>>(
    py: Python<'py>,
    items: impl IntoIterator<Item = PyResult<T>>,
) -> PyResult<Bound<'py, PyList>> {
    const STRIDE: usize = 1 << 13;
    let list = PyList::empty(py);
    for (at, item) in items.into_iter().enumerate() {
        if at % STRIDE == STRIDE - 1 {
            py.check_signals()?;
            probe(STRIDE * OBJECT_BYTES)?;
        }
        list.append(item?)?;
    }
    Ok(list)
}
