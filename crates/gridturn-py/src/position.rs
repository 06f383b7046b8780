//! Positions and numbers, from whatever holds them in Python.

use gridturn::{Heading, Position, Site};
use numpy::{PyReadonlyArray1, PyReadonlyArray2, PyUntypedArray, prelude::*};
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyFloat, PyInt, PyIterator, PySet, PyString, PyTuple};

use crate::arrays::{coercion, collected, room_for};
use crate::error::{OrRaise, wrong_type, wrong_value};
use crate::frame::Frame;

/// An argument that may be left out.
pub type Any<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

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

pub fn heading(name: &Bound<'_, PyAny>) -> PyResult<Heading> {
    let text = name.cast::<PyString>();
    let text = text.map_err(|_| wrong_type(name, "a heading is a compass name such as 'E'"))?;
    text.to_str()?.parse::<Heading>().or_raise()
}

/// One position or any number of them, held about as tightly as they were given.
#[derive(Clone)]
pub struct Positions {
    frame: Frame,
    store: Store,
    len: usize,
    /// The heading of each that has none.
    heading: Option<Heading>,
    /// Whether it was one position, as against a list of one.
    pub bare: bool,
}

#[derive(Clone)]
enum Store {
    Listed(Vec<Position>),
    /// The indices of one cell after another.
    Indices(Vec<u32>),
    /// A bit for each cell of the map, the lowest first.
    Mask(Vec<u8>),
}

impl Positions {
    /// From a position, any iterable of them, an array of indices or a bool mask.
    pub fn read(frame: Frame, value: &Bound<'_, PyAny>) -> PyResult<Positions> {
        if let Some(array) = as_array(value)
            && let Some((store, len)) = Store::of_array(frame, array)?
        {
            return Ok(Positions { frame, store, len, heading: None, bare: false });
        }
        // With exactly two cells, what `np.where` gives would pass for two other cells.
        let is_indices = |part: Bound<'_, PyAny>| !is_number(&part) && as_array(&part).is_some();
        if let Ok(tuple) = value.cast::<PyTuple>()
            && tuple.len() == frame.axes()
            && tuple.iter().all(is_indices)
        {
            return Err(PyTypeError::new_err(
                "a tuple of arrays could be rows and columns, or positions: \
                 use np.argwhere in place of np.where, or put the positions in a list",
            ));
        }
        let mut parts = items(frame, value)?.peekable();
        if matches!(parts.peek(), Some(Ok(first)) if is_number(first)) {
            let position = position_of(frame, value, parts)?;
            return Ok(Positions { bare: true, ..Positions::listed(frame, vec![position]) });
        }
        let positions = parts.map(|part| position(frame, &part?));
        Ok(Positions::listed(frame, gathered(value.py(), frame, positions)?))
    }

    /// The same where none may have a heading.
    pub fn cells(frame: Frame, value: &Bound<'_, PyAny>) -> PyResult<Positions> {
        let cells = Positions::read(frame, value)?;
        if let Store::Listed(positions) = &cells.store {
            positions.iter().try_for_each(|&position| headless(frame, position).map(drop))?;
        }
        Ok(cells)
    }

    /// Starts or goals. The library reads none as the defaults, which must not befall a list that
    /// happens to be empty.
    pub fn ends(frame: Frame, value: &Bound<'_, PyAny>, name: &str) -> PyResult<Positions> {
        Some(Positions::read(frame, value)?).filter(|ends| ends.len > 0).ok_or_else(|| {
            PyValueError::new_err(format!(
                "{name}= is empty: give at least one position, or leave it out for the default"
            ))
        })
    }

    pub fn of(
        py: Python<'_>,
        frame: Frame,
        positions: impl IntoIterator<Item = impl Into<Position>>,
    ) -> PyResult<Positions> {
        let positions = positions.into_iter().map(|position| Ok(position.into()));
        Ok(Positions::listed(frame, gathered(py, frame, positions)?))
    }

    /// Cells that are known to lie on a map with as many axes as this one.
    pub fn packed(frame: Frame, sites: impl ExactSizeIterator<Item = Site>) -> PyResult<Positions> {
        let (len, mut indices) = (sites.len(), room_for(sites.len() * frame.axes())?);
        sites.for_each(|site| indices.extend(frame.indices(site).map(|index| index as u32)));
        Ok(Positions { frame, store: Store::Indices(indices), len, heading: None, bare: false })
    }

    pub fn none(frame: Frame) -> Positions {
        Positions::listed(frame, Vec::new())
    }

    fn listed(frame: Frame, positions: Vec<Position>) -> Positions {
        let (len, store) = (positions.len(), Store::Listed(positions));
        Positions { frame, store, len, heading: None, bare: false }
    }

    /// As many other positions, given in the same way.
    pub fn moved_to(self, positions: Vec<Position>) -> Positions {
        Positions { store: Store::Listed(positions), ..self }
    }

    /// Gives a heading to each that has none.
    pub fn facing(self, heading: Option<Heading>) -> Positions {
        Positions { heading, ..self }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// It knows its length, so that what collects it takes no more room than it needs.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Position> + Clone + Send + Sync + '_ {
        // A mask's next bit, and its row with the bit at which that begins. It saves a division for each cell.
        let (frame, mut bit, mut row) = (self.frame, 0, (Site::new(0, 0, 0), 0));
        (0..self.len).map(move |at| {
            let position = match &self.store {
                Store::Listed(positions) => positions[at],
                Store::Indices(indices) => {
                    let index = |back: usize| indices[(at + 1) * frame.axes() - back] as usize;
                    let layer = if frame.is_layered() { index(3) } else { 0 };
                    Site::new(layer, index(2), index(1)).into()
                }
                Store::Mask(bytes) => {
                    while bytes[bit / 8] >> (bit % 8) == 0 {
                        bit = (bit / 8 + 1) * 8;
                    }
                    bit += (bytes[bit / 8] >> (bit % 8)).trailing_zeros() as usize + 1;
                    if bit - row.1 > frame.cols() {
                        let site = frame.site(bit - 1);
                        row = (site, bit - 1 - site.col);
                    }
                    Site { col: bit - 1 - row.1, ..row.0 }.into()
                }
            };
            Position { heading: position.heading.or(self.heading), ..position }
        })
    }

    pub fn sites(&self) -> impl ExactSizeIterator<Item = Site> + Clone + Send + '_ {
        self.iter().map(|position| position.site)
    }
}

impl Store {
    /// `None` for an array that must go the general way, as one with a fault in it does.
    fn of_array(
        frame: Frame,
        array: &Bound<'_, PyUntypedArray>,
    ) -> PyResult<Option<(Store, usize)>> {
        if array.ndim() < 2 {
            return Ok(None);
        }
        let coercion = coercion(array.py())?;
        if array.dtype().kind() == b'b' {
            let bits = coercion.call_method1("bits", (array, frame.shape()))?;
            let bytes =
                collected(bits.extract::<PyReadonlyArray1<u8>>()?.as_slice()?.iter().copied())?;
            let len = bytes.iter().map(|byte| byte.count_ones() as usize).sum();
            return Ok(Some((Store::Mask(bytes), len)));
        }
        frame.admit(array.len().saturating_mul(size_of::<u32>()))?;
        let indices = coercion.call_method1("indices", (array, frame.axes()))?;
        let Some(indices) = indices.extract::<Option<PyReadonlyArray2<u32>>>()? else {
            return Ok(None);
        };
        let store = Store::Indices(collected(indices.as_slice()?.iter().copied())?);
        Ok(Some((store, indices.shape()[0])))
    }
}

/// Collects an argument of any length, within the budget and until Ctrl-C.
pub fn gathered<T>(
    py: Python<'_>,
    frame: Frame,
    items: impl Iterator<Item = PyResult<T>>,
) -> PyResult<Vec<T>> {
    let mut all = Vec::new();
    for item in items {
        if all.len() % (1 << 14) == (1 << 14) - 1 {
            py.check_signals()?;
        }
        if all.len() == all.capacity() && !all.is_empty() {
            let more = all.len() / 2;
            frame.afford::<T>(all.len() + more)?;
            all.reserve_exact(more);
        }
        all.push(item?);
    }
    Ok(all)
}

pub fn position(frame: Frame, value: &Bound<'_, PyAny>) -> PyResult<Position> {
    match value.cast::<PyTuple>() {
        Ok(tuple) => position_of(frame, value, tuple.iter().map(Ok)),
        Err(_) => position_of(frame, value, items(frame, value)?),
    }
}

/// A position with no heading.
pub fn site(frame: Frame, value: &Bound<'_, PyAny>) -> PyResult<Site> {
    headless(frame, position(frame, value)?)
}

fn headless(frame: Frame, position: Position) -> PyResult<Site> {
    match position.heading {
        None => Ok(position.site),
        Some(_) => Err(PyValueError::new_err(format!(
            "{} has a heading where only a cell is wanted",
            frame.name(position)
        ))),
    }
}

fn position_of<'py>(
    frame: Frame,
    value: &Bound<'py, PyAny>,
    parts: impl Iterator<Item = PyResult<Bound<'py, PyAny>>>,
) -> PyResult<Position> {
    let parts: Vec<_> = parts.take(5).collect::<PyResult<_>>()?;
    let (layer, rest) = match parts.split_first() {
        Some((layer, rest)) if frame.is_layered() => (Some(layer), rest),
        _ => (None, &parts[..]),
    };
    let ([row, col] | [row, col, _]) = rest else { return Err(wrong_value(value, form(frame))) };
    if value.is_instance_of::<PySet>() || frame.is_layered() && col.is_instance_of::<PyString>() {
        return Err(wrong_type(value, form(frame)));
    }
    let site = Site::new(
        layer.map_or(Ok(0), |layer| whole(layer, "a position's layer"))?,
        whole(row, "a position's row")?,
        whole(col, "a position's column")?,
    );
    let heading = match rest.get(2).filter(|name| !name.is_none()) {
        Some(name) if !frame.is_layered() && is_number(name) => {
            let wanted = "this map has no layers, and a heading is a compass name such as 'E'";
            return Err(wrong_type(name, wanted));
        }
        name => name.map(heading).transpose()?,
    };
    Ok(Position { site, heading })
}

fn form(frame: Frame) -> &'static str {
    match frame.is_layered() {
        true => {
            "on a map with layers, a position is (layer, row, col) or (layer, row, col, heading)"
        }
        false => "a position is (row, col) or (row, col, heading)",
    }
}

/// Asking for an array imports numpy, which a plain position has no need of.
fn as_array<'a, 'py>(value: &'a Bound<'py, PyAny>) -> Option<&'a Bound<'py, PyUntypedArray>> {
    (!value.is_instance_of::<PyTuple>()).then(|| value.cast().ok())?
}

fn is_number(value: &Bound<'_, PyAny>) -> bool {
    value.is_instance_of::<PyInt>()
        || value.is_instance_of::<PyFloat>()
        || (!value.is_instance_of::<PyTuple>()
            && (as_array(value).is_some_and(|array| array.ndim() == 0)
                || !value.hasattr("__iter__").unwrap_or(false)))
}

fn items<'py>(frame: Frame, value: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyIterator>> {
    if value.is_instance_of::<PyString>()
        || value.is_instance_of::<PyBytes>()
        || value.is_instance_of::<PyDict>()
    {
        return Err(wrong_type(value, form(frame)));
    }
    // As lists, an array's bools are Python's own and its masked entries are None: both are refused.
    let listed = match as_array(value) {
        Some(array) => &array.call_method0("tolist")?,
        None => value,
    };
    listed.try_iter().map_err(|_| wrong_type(value, form(frame)))
}
