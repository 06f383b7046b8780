//! Vectors to and from numpy.

use numpy::{Element, IntoPyArray, PyArrayDyn, PyArrayMethods};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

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
        PyMemoryError::new_err(format!("not enough memory for an array of {bytes} bytes"))
    })?;
    Ok(values)
}

pub fn copied<T: Copy>(values: &[T]) -> PyResult<Vec<T>> {
    let mut copy = room_for(values.len())?;
    copy.extend_from_slice(values);
    Ok(copy)
}

/// An array of the grid's shape with a value for each cell.
pub fn by_cell<'py, T: Element>(
    py: Python<'py>,
    grid: &gridturn::Grid,
    value: impl Fn(gridturn::Cell) -> T,
) -> PyResult<Bound<'py, PyArrayDyn<T>>> {
    let mut values = room_for(grid.rows() * grid.cols())?;
    for row in 0..grid.rows() {
        values.extend((0..grid.cols()).map(|col| value((row, col).into())));
    }
    shaped(py, values, &[grid.rows(), grid.cols()])
}

/// A mask of the grid's shape that is true at `cells`.
pub fn mask_of<'py>(
    py: Python<'py>,
    grid: &gridturn::Grid,
    cells: impl Iterator<Item = gridturn::Cell>,
) -> PyResult<Bound<'py, PyArrayDyn<bool>>> {
    let mut mask = room_for(grid.rows() * grid.cols())?;
    mask.resize(grid.rows() * grid.cols(), false);
    for cell in cells.filter(|cell| cell.row < grid.rows() && cell.col < grid.cols()) {
        mask[cell.row * grid.cols() + cell.col] = true;
    }
    shaped(py, mask, &[grid.rows(), grid.cols()])
}
