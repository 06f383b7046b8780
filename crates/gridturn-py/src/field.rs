//! Fields as arrays, and such an array laid over its map.

use std::path::PathBuf;

use gridturn::{FieldQuery, FieldValue, Heading};
use gridturn_io::{Answer, Kind};
use numpy::{Element, PyArrayDescr, PyArrayDescrMethods, PyArrayDyn, prelude::*};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::arrays::{coercion, shaped};
use crate::error::{OrRaise, wrong_value};
use crate::files;
use crate::grid::Grid;
use crate::position::{Positions, Real};
use crate::records::{Recipe, restore};
use crate::watch::{Callback, watched};

/// A call of `field` or, with `each`, of `fields`.
pub struct Request {
    pub query: FieldQuery,
    pub each: bool,
    pub progress: Option<Callback>,
}

pub fn query(
    router: &gridturn::Router,
    to: Option<Positions>,
    start: Option<Positions>,
    by_heading: bool,
    max_cost: Option<Real>,
) -> PyResult<FieldQuery> {
    let query = match (to, start) {
        (None, None) => FieldQuery::to(router.default_goals()),
        (to, None) => FieldQuery::to(Positions::ends(to, "to")?),
        (None, start) => FieldQuery::from(Positions::ends(start, "start")?),
        _ => return Err(PyTypeError::new_err("a field takes to= or start=, not both")),
    };
    Ok(query.by_heading(by_heading).max_cost(max_cost.map_or(f64::INFINITY, |cost| cost.0)))
}

impl Request {
    pub fn answer<'py>(
        self,
        py: Python<'py>,
        router: &gridturn::Router,
        dtype: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let Some(asked) = dtype else { return self.answer_in::<f64>(py, router) };
        let dtype = PyArrayDescr::new(py, asked)?;
        let answer = match (dtype.kind(), dtype.itemsize()) {
            (b'f', 8) => Request::answer_in::<f64>,
            (b'f', 4) => Request::answer_in::<f32>,
            (b'u', 1) => Request::answer_in::<u8>,
            (b'u', 2) => Request::answer_in::<u16>,
            (b'u', 4) => Request::answer_in::<u32>,
            (b'u', 8) => Request::answer_in::<u64>,
            (b'i', 1) => Request::answer_in::<i8>,
            (b'i', 2) => Request::answer_in::<i16>,
            (b'i', 4) => Request::answer_in::<i32>,
            (b'i', 8) => Request::answer_in::<i64>,
            _ => return Err(wrong_value(asked, "dtype= is float64, float32 or an integer type")),
        };
        let array = answer(self, py, router)?;
        match dtype.is_native_byteorder() {
            Some(false) => array.call_method1("astype", (dtype,)),
            _ => Ok(array),
        }
    }

    fn answer_in<'py, V: FieldValue + Element>(
        self,
        py: Python<'py>,
        router: &gridturn::Router,
    ) -> PyResult<Bound<'py, PyAny>> {
        let Request { query, each, progress } = self;
        let field = watched(py, progress, |watch| match each {
            true => router.fields::<V>(&query.watch(watch)),
            false => router.field::<V>(&query.watch(watch)),
        })?;
        let shape = field.shape().to_vec();
        Ok(shaped(py, field.into_values(), &shape)?.into_any())
    }
}

/// A field laid over its map, to be shown in a notebook or saved. `Router.overlay` makes one.
#[pyclass(frozen, module = "gridturn")]
pub struct Overlay {
    grid: Py<Grid>,
    /// A copy that nobody else can reach.
    costs: Py<PyArrayDyn<f64>>,
    headings: Vec<Heading>,
}

impl Overlay {
    pub fn new(
        grid: Py<Grid>,
        field: &Bound<'_, PyAny>,
        headings: &[Heading],
        by_heading: Option<bool>,
    ) -> PyResult<Overlay> {
        let costs = coercion(field.py())?.call_method1("costs", (field,))?;
        let costs = costs.cast_into::<PyArrayDyn<f64>>()?;
        let (rows, cols) = grid.get().shape();
        let fits = |by_heading| {
            let axes = &[rows, cols, headings.len()][..2 + usize::from(by_heading)];
            costs.shape().strip_suffix(axes).is_some_and(|ends| ends.len() <= 1)
        };
        let by_heading = by_heading.unwrap_or_else(|| fits(true));
        if !fits(by_heading) {
            return Err(PyValueError::new_err(format!(
                "an array of shape {:?} is not a field of this router: the shape is \
                 ([ends,] {rows}, {cols} [, {}])",
                costs.shape(),
                headings.len()
            )));
        }
        let headings = if by_heading { headings.to_vec() } else { Vec::new() };
        Ok(Overlay { grid, costs: costs.unbind(), headings })
    }

    fn with_answer<T>(
        &self,
        py: Python<'_>,
        act: impl FnOnce(&Grid, &Answer<'_>) -> PyResult<T>,
    ) -> PyResult<T> {
        let costs = self.costs.bind(py).try_readonly()?;
        let answer = Answer::field(costs.as_slice()?, costs.shape(), &self.headings);
        act(self.grid.get(), &answer.or_raise()?)
    }
}

#[pymethods]
impl Overlay {
    /// Writes the field as .json, .csv, .npy, .asc or .tif, or a picture as .png or .svg.
    ///
    /// A .geojson file holds the area within each of the costs `contours`, in the map's coordinates
    /// or with `lonlat` in longitude and latitude.
    #[pyo3(signature = (path, *, contours=None, lonlat=false))]
    fn save(
        &self,
        py: Python<'_>,
        path: PathBuf,
        contours: Option<&Bound<'_, PyAny>>,
        lonlat: bool,
    ) -> PyResult<()> {
        let options = files::contours(contours, lonlat)?;
        let kind = if self.costs.bind(py).ndim() > 2 { Kind::LayeredField } else { Kind::Field };
        self.with_answer(py, |grid, answer| grid.write_with(py, &path, kind, answer, options))
    }

    fn _repr_svg_(&self, py: Python<'_>) -> PyResult<String> {
        self.with_answer(py, |grid, answer| grid.draw(py, answer))
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        let axes: Vec<_> = self.costs.bind(py).shape().iter().map(usize::to_string).collect();
        format!("<Overlay of a field of {}>", axes.join("×"))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py>> {
        let names: Vec<_> = self.headings.iter().map(Heading::to_string).collect();
        restore::<Overlay>(py, &self.grid, (self.costs.call_method0(py, "copy")?, names))
    }

    #[classmethod]
    fn _restore(
        _: &Bound<'_, PyType>,
        grid: Py<Grid>,
        record: (Bound<'_, PyAny>, Vec<String>),
    ) -> PyResult<Overlay> {
        let headings: Result<Vec<Heading>, _> = record.1.iter().map(|name| name.parse()).collect();
        let headings = headings.or_raise()?;
        Overlay::new(grid, &record.0, &headings, Some(!headings.is_empty()))
    }
}
