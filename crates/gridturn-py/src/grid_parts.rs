//! A grid from the arrays that `Grid` is given, and back.

use std::collections::BTreeSet;

use gridturn::{Grid, Heading, Link, Router, Rules, Site};
use numpy::{Element, PyReadonlyArrayDyn};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

use crate::arrays::{coercion, collected, list_of};
use crate::error::OrRaise;
use crate::frame::Frame;
use crate::position::{heading, whole};

type Mask<'py> = PyReadonlyArrayDyn<'py, bool>;
type Numbers<'py> = PyReadonlyArrayDyn<'py, f64>;

/// What `_arrays.arrays` returns: arrays of one shape, in C order.
#[derive(FromPyObject)]
pub struct Arrays<'py> {
    shape: Vec<Bound<'py, PyAny>>,
    walls: Vec<Mask<'py>>,
    weights: Option<Numbers<'py>>,
    voids: Vec<Mask<'py>>,
    elevation: Option<Numbers<'py>>,
    no_turn: Option<Mask<'py>>,
    one_way: Vec<(Bound<'py, PyAny>, Mask<'py>)>,
    fences: Vec<(Bound<'py, PyAny>, Mask<'py>)>,
    heading_weights: Vec<(Bound<'py, PyAny>, Numbers<'py>)>,
}

impl Arrays<'_> {
    pub fn build(self) -> PyResult<Grid> {
        let side = |back: usize, name| {
            self.shape.iter().nth_back(back).map_or(Ok(1), |side| whole(side, name))
        };
        self.onto(
            Grid::layered(side(2, "layers")?, side(1, "rows")?, side(0, "columns")?).or_raise()?,
        )
    }

    /// Adds the arrays to a grid of their shape.
    pub fn onto(&self, mut grid: Grid) -> PyResult<Grid> {
        let copy = |numbers: &Numbers| collected(numbers.as_slice()?.iter().copied());
        for walls in &self.walls {
            grid = grid.with_blocked(walls.as_slice()?).or_raise()?;
        }
        // The walls come first, since any weight may lie under one.
        if let Some(heights) = &self.elevation {
            grid = grid.with_elevation(copy(heights)?).or_raise()?;
        }
        if let Some(weights) = &self.weights {
            let mut weights = copy(weights)?;
            for voids in &self.voids {
                for (weight, &void) in weights.iter_mut().zip(voids.as_slice()?) {
                    *weight = if void { f64::INFINITY } else { *weight };
                }
            }
            grid = grid.with_weights(weights).map_err(|error| match error {
                gridturn::Error::Input { .. } => {
                    PyValueError::new_err(format!("{error}, as in nodata=np.nan or nodata=-9999"))
                }
                error => crate::error::Failure::raised(error),
            })?;
        }
        for (way, factors) in &self.heading_weights {
            grid = grid.with_heading_weights(heading(way)?, copy(factors)?).or_raise()?;
        }
        if let Some(mask) = &self.no_turn {
            grid = grid.with_no_turn(mask.as_slice()?).or_raise()?;
        }
        for (flow, mask) in &self.one_way {
            grid = grid.with_one_way(heading(flow)?, mask.as_slice()?).or_raise()?;
        }
        for (side, mask) in &self.fences {
            grid = grid.with_fences(heading(side)?, mask.as_slice()?).or_raise()?;
        }
        Ok(grid)
    }
}

/// An array for each of some headings.
fn by_heading<'py, T: Element>(
    py: Python<'py>,
    grid: &Grid,
    headings: impl IntoIterator<Item = Heading>,
    value: impl Fn(Site, Heading) -> T,
) -> PyResult<Bound<'py, PyDict>> {
    let (frame, arrays) = (Frame::of(grid), PyDict::new(py));
    for heading in headings {
        arrays.set_item(heading.to_string(), frame.by_cell(py, |site| value(site, heading))?)?;
    }
    Ok(arrays)
}

pub fn one_way<'py>(py: Python<'py>, grid: &Grid) -> PyResult<Bound<'py, PyDict>> {
    let mut flows = BTreeSet::new();
    Frame::of(grid).sites().for_each(|site| flows.extend(grid.one_way(site)));
    by_heading(py, grid, flows, |site, flow| grid.one_way(site).any(|other| other == flow))
}

pub fn fences<'py>(py: Python<'py>, grid: &Grid) -> PyResult<Bound<'py, PyDict>> {
    let is_used = |&side: &Heading| {
        grid.has_fences() && Frame::of(grid).sites().any(|site| grid.is_fenced(site, side))
    };
    let sides = [Heading::E, Heading::S].into_iter().filter(is_used);
    by_heading(py, grid, sides, |site, side| grid.is_fenced(site, side))
}

pub fn heading_weights<'py>(py: Python<'py>, grid: &Grid) -> PyResult<Bound<'py, PyDict>> {
    let factor = |site, heading| grid.heading_weight(site, heading).unwrap_or(1.0);
    by_heading(py, grid, grid.weighted_headings(), factor)
}

pub fn elevation<'py>(py: Python<'py>, grid: &Grid) -> PyResult<Option<Bound<'py, PyAny>>> {
    let heights = || Frame::of(grid).by_cell(py, |site| grid.elevation(site).unwrap_or(f64::NAN));
    grid.has_elevation().then(|| heights().map(Bound::into_any)).transpose()
}

pub fn links<'py>(py: Python<'py>, grid: &Grid, one_way: bool) -> PyResult<Bound<'py, PyList>> {
    let frame = Frame::of(grid);
    let triple = |link: Link| {
        Ok((frame.tuple(py, link.ends().0)?, frame.tuple(py, link.ends().1)?, link.cost()))
    };
    list_of(py, grid.links().filter(|link| link.is_one_way() == one_way).map(triple))
}

/// The keywords of `Grid` that give the same cells, for a pickle.
pub fn keywords<'py>(py: Python<'py>, grid: &Grid) -> PyResult<Bound<'py, PyDict>> {
    let (frame, keywords) = (Frame::of(grid), PyDict::new(py));
    let pack = coercion(py)?.getattr("PackedMask")?;
    for (keyword, masks) in [("one_way", one_way(py, grid)?), ("fences", fences(py, grid)?)] {
        let packed = PyDict::new(py);
        masks.iter().try_for_each(|(name, mask)| packed.set_item(name, pack.call1((mask,))?))?;
        keywords.set_item(keyword, packed)?;
    }
    keywords.set_item("shape", frame.shape())?;
    keywords.set_item("blocked", pack.call1((frame.by_cell(py, |at| grid.is_blocked(at))?,))?)?;
    keywords.set_item("no_turn", pack.call1((frame.by_cell(py, |at| grid.is_no_turn(at))?,))?)?;
    // A wall's own weight comes back when it is unblocked.
    let weights = || frame.by_cell(py, |site| grid.weight(site).unwrap_or(1.0));
    keywords.set_item("weights", grid.has_weights().then(weights).transpose()?)?;
    keywords.set_item("heading_weights", heading_weights(py, grid)?)?;
    keywords.set_item("elevation", elevation(py, grid)?)?;
    keywords.set_item("links", links(py, grid, false)?)?;
    keywords.set_item("one_way_links", links(py, grid, true)?)?;
    keywords.set_item("starts", frame.array(py, grid.start_sites())?)?;
    keywords.set_item("goals", frame.array(py, grid.goal_sites())?)?;
    keywords.set_item("layer_height", grid.layer_height())?;
    Ok(keywords)
}

/// What a pickle holds that no keyword can say.
#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub struct Rest {
    cell_size: f64,
    sides: (f64, f64),
    degrees: Option<(f64, f64, f64)>,
    metres_per_unit: f64,
    /// The cells that were unblocked though they have no height.
    heightless: Vec<(usize, usize)>,
}

impl Rest {
    pub fn of(grid: &Grid) -> Rest {
        let sites = grid.has_elevation().then(|| Frame::of(grid).sites()).into_iter().flatten();
        let heightless = sites.filter(|&at| grid.elevation(at).is_none() && !grid.is_blocked(at));
        Rest {
            cell_size: grid.cell_size(),
            sides: grid.cell_sides(),
            degrees: grid.degrees(),
            metres_per_unit: grid.metres_per_unit(),
            heightless: heightless.map(|site| (site.row, site.col)).collect(),
        }
    }

    pub fn apply(self, grid: Grid) -> Result<Grid, gridturn::Error> {
        let grid = grid.with_cell_size(self.cell_size)?;
        let grid = match self.degrees {
            Some((top, per_row, per_col)) => grid.with_degrees(top, per_row, per_col),
            None => grid.with_cell_sides(self.sides.0, self.sides.1),
        }?;
        let grid = grid.with_metres_per_unit(self.metres_per_unit)?;
        if self.heightless.is_empty() {
            return Ok(grid);
        }
        let mut router = Router::new(grid, Rules::default())?;
        router.unblock(self.heightless)?;
        Ok(router.grid().clone())
    }
}
