//! The plain records of `gridturn._records`, and how our classes are pickled.

use gridturn_io::GeoKeys;
use pyo3::PyTypeInfo;
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::error::OrRaise;

/// What `__reduce__` returns: something to call, and its arguments.
pub type Recipe<'py> = (Bound<'py, PyAny>, Bound<'py, PyTuple>);

/// The recipe that calls the constructor of `T`.
pub fn construct<'py, T: PyTypeInfo>(
    argument: Bound<'py, PyAny>,
    keywords: &Bound<'py, PyDict>,
) -> PyResult<Recipe<'py>> {
    let py = argument.py();
    let partial = py.import("functools")?.getattr("partial")?;
    Ok((partial.call((py.get_type::<T>(),), Some(keywords))?, (argument,).into_pyobject(py)?))
}

/// The recipe that calls `T._restore`, for a result: those have no constructor.
pub fn restore<'py, T: PyTypeInfo>(
    py: Python<'py>,
    grid: &Py<crate::grid::Grid>,
    record: impl IntoPyObject<'py>,
) -> PyResult<Recipe<'py>> {
    Ok((py.get_type::<T>().getattr("_restore")?, (grid, record).into_pyobject(py)?))
}

/// An entry of a pickled record that the first release did not write.
pub fn added<'py, T: Default + FromPyObjectOwned<'py>>(
    record: &Bound<'py, PyAny>,
    key: &str,
) -> PyResult<T> {
    match record.contains(key)? {
        true => record.get_item(key)?.extract().map_err(Into::into),
        false => Ok(T::default()),
    }
}

fn record<'py>(
    py: Python<'py>,
    class: &str,
    fields: impl PyCallArgs<'py>,
    keywords: &Bound<'py, PyDict>,
) -> PyResult<Bound<'py, PyAny>> {
    py.import("gridturn._records")?.getattr(class)?.call(fields, Some(keywords))
}

macro_rules! into_record {
    ($class:ident, |$this:ident $(, $py:ident)?| $fields:expr $(, $keyword:ident = $value:expr)?) => {
        impl<'py> IntoPyObject<'py> for $class {
            type Target = PyAny;
            type Output = Bound<'py, PyAny>;
            type Error = PyErr;

            fn into_pyobject(self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
                let ($this, keywords) = (self, PyDict::new(py));
                $(let $py = py;)?
                $(keywords.set_item(stringify!($keyword), $value)?;)?
                record(py, stringify!($class), $fields, &keywords)
            }
        }
    };
}

#[derive(Clone, FromPyObject)]
pub struct Stats {
    engine: String,
    work: u64,
}

impl From<gridturn::Stats> for Stats {
    fn from(stats: gridturn::Stats) -> Stats {
        Stats { engine: stats.engine().into(), work: stats.work() }
    }
}

into_record!(Stats, |stats| (stats.engine, stats.work));

#[derive(Clone, FromPyObject)]
pub struct Violation {
    pub rule: String,
    pub cell: Vec<usize>,
    pub index: usize,
    pub message: String,
}

into_record!(Violation, |fault, py| (
    fault.rule,
    PyTuple::new(py, fault.cell)?,
    fault.index,
    fault.message
));

#[derive(FromPyObject)]
pub struct Georef {
    transform: [f64; 6],
    epsg: Option<u32>,
    wkt: Option<String>,
    #[pyo3(attribute("_geo_keys"))]
    geo_keys: Option<(Vec<u16>, Vec<f64>, String)>,
}

impl From<&gridturn_io::Georef> for Georef {
    fn from(georef: &gridturn_io::Georef) -> Georef {
        let parts = |keys: &GeoKeys| {
            (keys.directory().to_vec(), keys.doubles().to_vec(), keys.ascii().to_owned())
        };
        Georef {
            transform: georef.transform(),
            epsg: georef.epsg(),
            wkt: georef.wkt().map(str::to_owned),
            geo_keys: georef.geo_keys().map(parts),
        }
    }
}

impl TryFrom<Georef> for gridturn_io::Georef {
    type Error = PyErr;

    fn try_from(record: Georef) -> PyResult<Self> {
        let keys = record.geo_keys.map(|(keys, doubles, text)| GeoKeys::new(keys, doubles, text));
        let georef = Self::new(record.transform).or_raise()?;
        let georef = record.epsg.into_iter().fold(georef, Self::with_epsg);
        let georef = record.wkt.into_iter().fold(georef, Self::with_wkt);
        Ok(keys.into_iter().fold(georef, Self::with_geo_keys))
    }
}

into_record!(
    Georef,
    |georef| (georef.transform, georef.epsg, georef.wkt),
    _geo_keys = georef.geo_keys
);
