//! Positions and whole numbers, from whatever holds them in Python, and back.

use gridturn::{Cell, Pose, Query};
use numpy::{PyArrayDyn, PyReadonlyArray2, PyUntypedArray, prelude::*};
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyFloat, PyInt, PySet, PyString, PyTuple};

use crate::arrays::{coercion, room_for, shaped};
use crate::error::{OrRaise, wrong_type, wrong_value};

const POSITION: &str = "a position is (row, col) or (row, col, heading)";

/// A number that is whole and not negative. `what` begins the error's sentence.
pub fn whole<T: TryFrom<u64>>(value: &Bound<'_, PyAny>, what: &str) -> PyResult<T> {
    let wanted = || format!("{what} must be a whole number, 0 or more");
    if !value.is_exact_instance_of::<PyInt>() && value.extract::<bool>().is_ok() {
        return Err(wrong_type(value, &wanted()));
    }
    let number = match value.extract::<u64>() {
        Ok(number) => Some(number),
        // Coordinates often come out of float arrays, so 3.0 will do.
        Err(_) => Some(real(value, &wanted())?)
            .filter(|real| real.fract() == 0.0 && (0.0..u64::MAX as f64).contains(real))
            .map(|real| real as u64),
    };
    number.and_then(|number| number.try_into().ok()).ok_or_else(|| wrong_value(value, &wanted()))
}

/// Any number. Python's own `OverflowError`, for an int beyond a float, is no `ValueError`.
pub fn real(value: &Bound<'_, PyAny>, wanted: &str) -> PyResult<f64> {
    value.extract().map_err(|error: PyErr| {
        match error.is_instance_of::<PyOverflowError>(value.py()) {
            true => PyValueError::new_err(format!("{wanted}, but this one is too large")),
            false => wrong_type(value, wanted),
        }
    })
}

/// A `float` argument.
pub struct Real(pub f64);

impl<'py> FromPyObject<'_, 'py> for Real {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Real> {
        real(&value, "a number is wanted").map(Real)
    }
}

/// One position: `(row, col)` or `(row, col, heading)`.
#[derive(Clone, Copy, PartialEq, Hash)]
pub struct Position(pub Pose);

impl<'py> FromPyObject<'_, 'py> for Position {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Position> {
        pose(&value, &items(&value)?).map(Position)
    }
}

impl<'py> IntoPyObject<'py> for Position {
    type Target = PyTuple;
    type Output = Bound<'py, PyTuple>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let Pose { cell: Cell { row, col }, heading } = self.0;
        match heading {
            Some(heading) => (row, col, heading.to_string()).into_pyobject(py),
            None => (row, col).into_pyobject(py),
        }
    }
}

/// One position, or any number of them.
pub struct Positions {
    pub poses: Vec<Pose>,
    /// Whether it was one position, as against a list of one.
    pub bare: bool,
}

impl Positions {
    /// The starts or the goals of a query. The library reads none as the defaults, which must not
    /// befall a list that happens to be empty.
    pub fn ends(given: Option<Positions>, name: &str) -> PyResult<Vec<Pose>> {
        match given {
            Some(given) if given.poses.is_empty() => Err(PyValueError::new_err(format!(
                "{name}= is empty: give at least one position, or leave it out for the default"
            ))),
            given => Ok(given.map_or(Vec::new(), |given| given.poses)),
        }
    }

    /// The first of these with the first of those, and so on. A bare position goes with each.
    pub fn paired_with(self, goals: Positions) -> PyResult<impl Iterator<Item = (Pose, Pose)>> {
        let (starts, ends) = (self.poses.len(), goals.poses.len());
        if starts != ends && !self.bare && !goals.bare {
            return Err(PyValueError::new_err(format!(
                "{starts} starts cannot be paired with {ends} goals: give as many of each, \
                 or a bare position for one side"
            )));
        }
        let pairs = self.poses.into_iter().cycle().zip(goals.poses.into_iter().cycle());
        Ok(pairs.take(starts.max(ends)))
    }
}

impl<'py> FromPyObject<'_, 'py> for Positions {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Positions> {
        if let Some(poses) = from_index_array(&value)? {
            return Ok(Positions { poses, bare: false });
        }
        let parts = items(&value)?;
        if parts.first().is_some_and(is_number) {
            return Ok(Positions { poses: vec![pose(&value, &parts)?], bare: true });
        }
        // With exactly two cells, what `np.where` gives would pass for two other cells.
        let is_array = |part: &Bound<'_, PyAny>| part.is_instance_of::<PyUntypedArray>();
        if value.is_instance_of::<PyTuple>() && parts.len() == 2 && parts.iter().all(is_array) {
            return Err(PyTypeError::new_err(
                "a tuple of two arrays could be rows and columns, or two positions: \
                 use np.argwhere in place of np.where, or put the positions in a list",
            ));
        }
        let poses = parts.iter().map(|part| pose(part, &items(part)?));
        Ok(Positions { poses: poses.collect::<PyResult<_>>()?, bare: false })
    }
}

/// Starts or goals: positions, or a bool mask, which keeps its shape until the map is known.
pub struct Ends(Positions, Option<(usize, usize)>);

impl Ends {
    pub fn on(self, shape: impl FnOnce() -> (usize, usize)) -> PyResult<Positions> {
        match self.1.map(|mask| (mask, shape())) {
            Some((mask, grid)) if mask != grid => Err(PyValueError::new_err(format!(
                "the shapes differ: the mask is {mask:?} and the grid is {grid:?}"
            ))),
            _ => Ok(self.0),
        }
    }
}

impl<'py> FromPyObject<'_, 'py> for Ends {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Ends> {
        // Asking for an array would import numpy, which a plain position has no need of.
        let array =
            (!value.is_instance_of::<PyTuple>()).then(|| value.cast::<PyUntypedArray>().ok());
        match array
            .flatten()
            .filter(|array| array.dtype().kind() == b'b')
            .as_ref()
            .map(|it| it.shape())
        {
            Some(&[rows, cols]) => {
                let cells =
                    coercion(value.py())?.call_method1("chosen", (&*value, (rows, cols)))?;
                Ok(Ends(cells.extract()?, Some((rows, cols))))
            }
            _ => Ok(Ends(value.extract()?, None)),
        }
    }
}

/// Positions without headings. To Python they are an `(n, 2)` array.
#[derive(Clone, Default)]
pub struct Cells(pub Vec<Cell>);

impl TryFrom<Positions> for Cells {
    type Error = PyErr;

    fn try_from(positions: Positions) -> PyResult<Cells> {
        let cells = positions.poses.into_iter().map(|pose| match pose.heading {
            None => Ok(pose.cell),
            Some(_) => Err(PyValueError::new_err(format!(
                "{pose} has a heading where only (row, col) is wanted"
            ))),
        });
        cells.collect::<PyResult<_>>().map(Cells)
    }
}

impl<'py> FromPyObject<'_, 'py> for Cells {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Cells> {
        value.extract::<Positions>()?.try_into()
    }
}

impl<'py> IntoPyObject<'py> for Cells {
    type Target = PyArrayDyn<i64>;
    type Output = Bound<'py, PyArrayDyn<i64>>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        cell_array(py, &self.0)
    }
}

pub fn cell_array<'py>(py: Python<'py>, cells: &[Cell]) -> PyResult<Bound<'py, PyArrayDyn<i64>>> {
    let mut indices = room_for(2 * cells.len())?;
    indices.extend(cells.iter().flat_map(|cell| [cell.row as i64, cell.col as i64]));
    shaped(py, indices, &[cells.len(), 2])
}

pub fn pairs(cells: &[Cell]) -> Vec<(usize, usize)> {
    cells.iter().map(|cell| (cell.row, cell.col)).collect()
}

/// The ends and the waypoints of a question.
#[derive(Clone, FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub struct Trip {
    starts: Vec<Position>,
    goals: Vec<Position>,
    via: Cells,
}

impl Trip {
    pub fn new(
        start: Option<Positions>,
        to: Option<Positions>,
        via: Option<Cells>,
    ) -> PyResult<Trip> {
        let ends = |given, name| {
            PyResult::Ok(Positions::ends(given, name)?.into_iter().map(Position).collect())
        };
        let via = via.unwrap_or_default();
        Ok(Trip { starts: ends(start, "start")?, goals: ends(to, "to")?, via })
    }

    /// Fills in the ends that were left out.
    pub fn or(mut self, starts: Vec<Pose>, goals: Vec<Pose>) -> Trip {
        for (ends, others) in [(&mut self.starts, starts), (&mut self.goals, goals)] {
            if ends.is_empty() {
                ends.extend(others.into_iter().map(Position));
            }
        }
        self
    }

    pub fn via(self, via: Cells) -> Trip {
        Trip { via, ..self }
    }

    pub fn query(&self) -> Query {
        let query = self.starts.iter().fold(Query::new(), |query, start| query.from(start.0));
        let query = self.goals.iter().fold(query, |query, goal| query.to(goal.0));
        self.via.0.iter().copied().fold(query, Query::via)
    }

    /// Has a picture of the answer show these ends and waypoints.
    pub fn mark<'a>(&self, answer: gridturn_io::Answer<'a>) -> gridturn_io::Answer<'a> {
        let poses = |ends: &[Position]| ends.iter().map(|end| end.0).collect::<Vec<_>>();
        answer.with_marks(&poses(&self.starts), &poses(&self.goals), &self.via.0)
    }
}

fn is_number(value: &Bound<'_, PyAny>) -> bool {
    let is_scalar_array = || value.cast::<PyUntypedArray>().is_ok_and(|array| array.ndim() == 0);
    value.is_instance_of::<PyInt>()
        || value.is_instance_of::<PyFloat>()
        || (!value.is_instance_of::<PyTuple>()
            && (is_scalar_array() || !value.hasattr("__iter__").unwrap_or(false)))
}

fn items<'py>(value: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
    if let Ok(tuple) = value.cast::<PyTuple>() {
        return Ok(tuple.iter().collect());
    }
    if value.is_instance_of::<PyString>()
        || value.is_instance_of::<PyBytes>()
        || value.is_instance_of::<PyDict>()
    {
        return Err(wrong_type(value, POSITION));
    }
    // As lists, an array's bools are Python's own and its masked entries are None: both are refused.
    let listed = match value.is_instance_of::<PyUntypedArray>() {
        true => &value.call_method0("tolist")?,
        false => value,
    };
    let mut parts = Vec::new();
    for part in listed.try_iter().map_err(|_| wrong_type(value, POSITION))? {
        parts.push(part?);
    }
    Ok(parts)
}

fn pose(value: &Bound<'_, PyAny>, parts: &[Bound<'_, PyAny>]) -> PyResult<Pose> {
    let ([row, col] | [row, col, _]) = parts else {
        return Err(wrong_value(value, POSITION));
    };
    if value.is_instance_of::<PySet>() {
        return Err(wrong_type(value, POSITION));
    }
    let cell = Cell::new(whole(row, "a position's row")?, whole(col, "a position's column")?);
    let heading = parts.get(2).filter(|name| !name.is_none()).map(heading).transpose()?;
    Ok(Pose { cell, heading })
}

pub fn heading(name: &Bound<'_, PyAny>) -> PyResult<gridturn::Heading> {
    let text = name.cast::<PyString>();
    let text = text.map_err(|_| wrong_type(name, "a heading is a compass name such as 'E'"))?;
    text.to_str()?.parse::<gridturn::Heading>().or_raise()
}

/// The quick way through the `(n, 2)` arrays that we and `np.argwhere` make. Any other array, and
/// one with a fault in it, takes the general way.
fn from_index_array(value: &Bound<'_, PyAny>) -> PyResult<Option<Vec<Pose>>> {
    if value.is_instance_of::<PyTuple>() || !value.is_exact_instance_of::<PyUntypedArray>() {
        return Ok(None);
    }
    let Ok(array) = value.extract::<PyReadonlyArray2<'_, i64>>() else { return Ok(None) };
    let (&[len, 2], Ok(indices)) = (array.shape(), array.as_slice()) else { return Ok(None) };
    if indices.iter().any(|&index| index < 0) {
        return Ok(None);
    }
    let (stride, to_col) = if array.is_c_contiguous() { (2, 1) } else { (1, len) };
    let index = |at: usize| indices[at] as usize;
    let mut poses = room_for(len)?;
    poses.extend((0..len).map(|at| Pose::from((index(at * stride), index(at * stride + to_col)))));
    Ok(Some(poses))
}
