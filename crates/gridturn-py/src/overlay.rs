//! An array laid over its map.

use std::path::PathBuf;

use gridturn::Heading;
use gridturn_io::{Answer, Kind, Values};
use numpy::{PyReadonlyArrayDyn, PyUntypedArray, prelude::*};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};

use crate::arrays::coercion;
use crate::error::OrRaise;
use crate::files;
use crate::grid::Grid;
use crate::records::{Recipe, restore};

/// A field laid over its map, to be shown in a notebook or saved. `Router.overlay` makes one.
#[pyclass(frozen, module = "gridturn")]
pub struct Overlay {
    grid: Py<Grid>,
    /// A copy that nobody else can reach, in the form of `Values`.
    array: Py<PyUntypedArray>,
    /// `cost`, `next` or `nearest`.
    values: String,
    headings: Vec<Heading>,
}

impl Overlay {
    pub fn new(
        grid: Py<Grid>,
        field: &Bound<'_, PyAny>,
        values: &str,
        headings: &[Heading],
        by_heading: Option<bool>,
    ) -> PyResult<Overlay> {
        let map = grid.get().frame.shape();
        let array = coercion(field.py())?.call_method1("overlaid", (field, values, &map))?;
        let array = array.cast_into::<PyUntypedArray>()?;
        let fits = |by_heading: bool| {
            let axes = [&map[..], by_heading.then_some(headings.len()).as_slice()].concat();
            let most = usize::from(values == "cost");
            array.shape().strip_suffix(&axes[..]).is_some_and(|ends| ends.len() <= most)
        };
        let by_heading = by_heading.unwrap_or_else(|| fits(true));
        if !fits(by_heading) {
            let map: Vec<_> = map.iter().map(usize::to_string).collect();
            return Err(PyValueError::new_err(format!(
                "an array of shape {:?} is not a field of this router: the shape is \
                 ([ends,] {} [, {}]), and a flow needs values='next'",
                array.shape(),
                map.join(", "),
                headings.len()
            )));
        }
        let headings = if by_heading { headings.to_vec() } else { Vec::new() };
        Ok(Overlay { grid, array: array.unbind(), values: values.into(), headings })
    }

    fn with_answer<T>(
        &self,
        py: Python<'_>,
        act: impl FnOnce(&Grid, Kind, &Answer<'_>) -> PyResult<T>,
    ) -> PyResult<T> {
        let (grid, array) = (self.grid.get(), self.array.bind(py));
        let act = |values, kinds: [Kind; 2]| {
            let answer = Answer::field_on(&grid.snapshot(), values, array.shape(), &self.headings);
            act(grid, kinds[usize::from(array.ndim() > grid.frame.axes())], &answer.or_raise()?)
        };
        if self.values == "cost" {
            let costs: PyReadonlyArrayDyn<f64> = array.extract()?;
            return act(Values::Costs(costs.as_slice()?), [Kind::Field, Kind::LayeredField]);
        }
        let numbers: PyReadonlyArrayDyn<u32> = array.extract()?;
        match self.values.as_str() {
            "next" => act(Values::Next(numbers.as_slice()?), [Kind::Flow; 2]),
            _ => act(Values::Nearest(numbers.as_slice()?), [Kind::Nearest, Kind::LayeredNearest]),
        }
    }
}

#[pymethods]
impl Overlay {
    /// Writes the field as .json, .csv, .npy, .asc or .tif, or a picture as .png or .svg.
    ///
    /// A .geojson file holds the area within each of the costs `contours`, or that of each nearest
    /// end, in the map's coordinates or with `lonlat` in longitude and latitude.
    #[pyo3(signature = (path, *, contours=None, lonlat=false))]
    fn save(
        &self,
        py: Python<'_>,
        path: PathBuf,
        contours: Option<&Bound<'_, PyAny>>,
        lonlat: bool,
    ) -> PyResult<()> {
        let options = files::contours(contours, lonlat)?;
        self.with_answer(py, |grid, kind, answer| grid.write_with(py, &path, kind, answer, options))
    }

    fn _repr_svg_(&self, py: Python<'_>) -> PyResult<String> {
        self.with_answer(py, |grid, _, answer| grid.draw(py, answer))
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        let axes: Vec<_> = self.array.bind(py).shape().iter().map(usize::to_string).collect();
        let noun = if self.values == "next" { "flow" } else { "field" };
        format!("<Overlay of a {noun} of {}>", axes.join("×"))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py>> {
        let names: Vec<_> = self.headings.iter().map(Heading::to_string).collect();
        restore::<Overlay>(
            py,
            &self.grid,
            (self.array.call_method0(py, "copy")?, names, &self.values),
        )
    }

    #[classmethod]
    fn _restore(
        _: &Bound<'_, PyType>,
        grid: Py<Grid>,
        record: &Bound<'_, PyTuple>,
    ) -> PyResult<Overlay> {
        let names: Vec<String> = record.get_item(1)?.extract()?;
        let headings = names
            .iter()
            .map(|name| name.parse::<Heading>())
            .collect::<Result<_, _>>()
            .or_raise()?;
        // The first release had only costs, and does not say so.
        let values = record.get_item(2).map_or(Ok("cost".into()), |values| values.extract())?;
        let array = record.get_item(0)?.call_method0("copy")?.cast_into()?.unbind();
        Ok(Overlay { grid, array, values, headings })
    }
}
