//! Fields of costs, of next cells and of nearest ends, as arrays.

use gridturn::{FieldQuery, FieldValue, Position, Router};
use numpy::{Element, PyArrayDescr, PyArrayDescrMethods, PyArrayDyn};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::arrays::{room_for, shaped};
use crate::error::wrong_value;
use crate::frame::Frame;
use crate::position::Real;
use crate::trip::{Asked, Scene};
use crate::watch::{Callback, watched};

/// A call of `field`, `flow` or `nearest` or, with `each`, of `fields`.
pub struct Request {
    pub query: FieldQuery,
    pub each: bool,
    pub progress: Option<Callback>,
}

impl Request {
    pub fn new(
        py: Python<'_>,
        scene: &Scene,
        asked: Asked<'_, '_>,
        by_heading: bool,
        max_cost: Option<Real>,
        progress: Option<Callback>,
    ) -> PyResult<Request> {
        let is_outward = asked.start.is_some();
        if is_outward && asked.to.is_some() {
            return Err(PyTypeError::new_err("a field takes to= or start=, not both"));
        }
        if if is_outward { asked.to_heading } else { asked.from_heading }.is_some() {
            return Err(PyTypeError::new_err(
                "from_heading= goes with start=, and to_heading= with to=; \
                 by_heading=True gives each heading at the other end",
            ));
        }
        let trip = asked.or(
            py,
            scene,
            [],
            scene.router.default_goal_positions().filter(|_| !is_outward),
            [],
        )?;
        scene.frame.afford::<Position>(trip.starts.len() + trip.goals.len())?;
        let query = match is_outward {
            true => FieldQuery::from(trip.starts.iter()),
            false => FieldQuery::to(trip.goals.iter()),
        };
        let query = query.snap(trip.snap).by_heading(by_heading);
        let query = query.max_cost(max_cost.map_or(f64::INFINITY, |cost| cost.0));
        Ok(Request { query, each: false, progress })
    }

    pub fn answer<'py>(
        self,
        py: Python<'py>,
        router: &Router,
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
        router: &Router,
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

/// The next cell of each cell along a last axis, with −1 for none.
pub fn flow<'py>(
    py: Python<'py>,
    router: &Router,
    frame: Frame,
    Request { query, progress, .. }: Request,
) -> PyResult<Bound<'py, PyArrayDyn<i32>>> {
    let flow = watched(py, progress, |watch| router.flow(&query.watch(watch)))?;
    let (numbers, axes) = (flow.numbers().values(), frame.axes());
    frame.admit(numbers.len() * size_of::<i32>() * (1 + axes))?;
    let mut next = room_for(numbers.len() * axes)?;
    next.resize(numbers.len() * axes, -1);
    let [rows, cols] = [flow.numbers().rows(), flow.numbers().cols()].map(|side| side as u32);
    for (&number, cell) in
        numbers.iter().zip(next.chunks_exact_mut(axes)).filter(|it| *it.0 != u32::MAX)
    {
        let (line, col) = (number / cols, number % cols);
        match cell {
            [row, column] => (*row, *column) = (line as i32, col as i32),
            _ => cell.copy_from_slice(&[line / rows, line % rows, col].map(|index| index as i32)),
        }
    }
    shaped(py, next, &[flow.numbers().shape(), &[axes]].concat())
}

/// The index of each cell's nearest end, with −1 for none.
pub fn nearest<'py>(
    py: Python<'py>,
    router: &Router,
    Request { query, progress, .. }: Request,
) -> PyResult<Bound<'py, PyAny>> {
    let field = watched(py, progress, |watch| router.nearest(&query.watch(watch)))?;
    let shape = field.shape().to_vec();
    // The bits of the library's "none" are those of −1.
    shaped(py, field.into_values(), &shape)?.call_method1("view", ("int32",))
}
