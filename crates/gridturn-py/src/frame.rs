//! The shape of a map, which gives cells and arrays their form in Python: with a layer, or without.

use gridturn::{Position, Site};
use numpy::{Element, PyArrayDyn};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use crate::arrays::{list_of, probe, room_for, shaped};

#[derive(Clone, Copy)]
pub struct Frame {
    layers: usize,
    rows: usize,
    cols: usize,
    /// The bytes that the arguments of one call, or its answer, may take when converted.
    budget: u64,
}

impl Frame {
    pub fn of(grid: &gridturn::Grid) -> Frame {
        Frame { layers: grid.layers(), rows: grid.rows(), cols: grid.cols(), budget: u64::MAX }
    }

    pub fn within(self, budget: u64) -> Frame {
        Frame { budget, ..self }
    }

    /// Refuses bytes that are beyond the budget.
    pub fn admit(self, bytes: usize) -> PyResult<()> {
        match bytes as u64 <= self.budget {
            true => Ok(()),
            false => Err(PyMemoryError::new_err(format!(
                "not enough memory: this needs {bytes} bytes or more, and the budget is {} \
                 (max_memory= sets the budget)",
                self.budget
            ))),
        }
    }

    /// Refuses `len` values that the budget or the system has no room for.
    pub fn afford<T>(self, len: usize) -> PyResult<()> {
        let bytes = len.saturating_mul(size_of::<T>());
        self.admit(bytes).and_then(|()| probe(bytes))
    }

    pub fn is_layered(self) -> bool {
        self.layers > 1
    }

    /// How many numbers name a cell.
    pub fn axes(self) -> usize {
        2 + usize::from(self.is_layered())
    }

    pub fn shape(self) -> Vec<usize> {
        [self.layers, self.rows, self.cols][3 - self.axes()..].to_vec()
    }

    pub fn cols(self) -> usize {
        self.cols
    }

    pub fn len(self) -> usize {
        self.layers * self.rows * self.cols
    }

    /// A cell's place in reading order, if it is on the map.
    pub fn number(self, Site { layer, row, col }: Site) -> Option<usize> {
        (layer < self.layers && row < self.rows && col < self.cols)
            .then(|| (layer * self.rows + row) * self.cols + col)
    }

    pub fn site(self, number: usize) -> Site {
        let (line, col) = (number / self.cols, number % self.cols);
        match self.is_layered() {
            true => Site::new(line / self.rows, line % self.rows, col),
            false => Site::new(0, line, col),
        }
    }

    /// Every cell, in reading order.
    pub fn sites(self) -> impl Iterator<Item = Site> {
        let line = move |layer, row| (0..self.cols).map(move |col| Site::new(layer, row, col));
        (0..self.layers).flat_map(move |layer| (0..self.rows).flat_map(move |row| line(layer, row)))
    }

    pub fn indices(self, site: Site) -> impl ExactSizeIterator<Item = usize> {
        [site.layer, site.row, site.col].into_iter().skip(3 - self.axes())
    }

    /// A position in a message.
    pub fn name(self, position: impl Into<Position>) -> String {
        let position = position.into();
        if self.is_layered() { format!("{position:#}") } else { position.to_string() }
    }

    pub fn tuple<'py>(
        self,
        py: Python<'py>,
        position: impl Into<Position>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let Position { site: site @ Site { layer, row, col }, heading } = position.into();
        match heading.map(|heading| heading.to_string()) {
            None => PyTuple::new(py, self.indices(site)),
            Some(heading) if self.is_layered() => (layer, row, col, heading).into_pyobject(py),
            Some(heading) => (row, col, heading).into_pyobject(py),
        }
    }

    pub fn tuples<'py>(
        self,
        py: Python<'py>,
        positions: impl Iterator<Item = impl Into<Position>>,
    ) -> PyResult<Bound<'py, PyList>> {
        list_of(py, positions.map(|position| self.tuple(py, position)))
    }

    /// An array with a line for each of some cells.
    pub fn array<'py>(
        self,
        py: Python<'py>,
        sites: impl ExactSizeIterator<Item = Site>,
    ) -> PyResult<Bound<'py, PyArrayDyn<i64>>> {
        let shape = [sites.len(), self.axes()];
        let mut indices = room_for(shape[0] * shape[1])?;
        sites.for_each(|site| indices.extend(self.indices(site).map(|index| index as i64)));
        shaped(py, indices, &shape)
    }

    /// An array of the map's shape with a value for each cell.
    pub fn by_cell<'py, T: Element>(
        self,
        py: Python<'py>,
        value: impl Fn(Site) -> T,
    ) -> PyResult<Bound<'py, PyArrayDyn<T>>> {
        let mut values = room_for(self.len())?;
        self.sites().for_each(|site| values.push(value(site)));
        shaped(py, values, &self.shape())
    }

    /// A mask of the map's shape that is true at `sites`.
    pub fn mask<'py>(
        self,
        py: Python<'py>,
        sites: impl Iterator<Item = Site>,
    ) -> PyResult<Bound<'py, PyArrayDyn<bool>>> {
        let mut mask = room_for(self.len())?;
        mask.resize(self.len(), false);
        sites.filter_map(|site| self.number(site)).for_each(|at| mask[at] = true);
        shaped(py, mask, &self.shape())
    }
}
