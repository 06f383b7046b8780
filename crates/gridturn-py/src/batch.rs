//! A route for each of many pairs.

use gridturn::{Batch, Error, Query, Router};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::arrays::probe;
use crate::error::{Failure, OrRaise, worded};
use crate::grid::Grid;
use crate::route::Route;
use crate::trip::Trip;
use crate::watch::{Callback, Watcher};

/// A query is ten times the size of its pair, so only this many exist at once.
const PART: usize = 4096;

/// What must be free before each further part, beside twice what the earlier ones took on average.
const SPARE: usize = 16 << 20;

/// Pairs the first start with the first goal, and so on. A bare position goes with each.
pub fn routes<'py>(
    grid: &Bound<'py, Grid>,
    router: &Router,
    trip: &Trip,
    (query, batch): (Query, Batch),
    progress: Option<Callback>,
) -> PyResult<Bound<'py, PyList>> {
    let (py, Trip { starts, goals, frame, .. }) = (grid.py(), trip);
    if starts.len() != goals.len() && !starts.bare && !goals.bare {
        return Err(PyValueError::new_err(format!(
            "{} starts cannot be paired with {} goals: give as many of each, \
             or a bare position for one side",
            starts.len(),
            goals.len()
        )));
    }
    let total = if starts.bare { goals.len() } else { starts.len() };
    let mut pairs = starts.iter().cycle().zip(goals.iter().cycle()).take(total);
    let (watcher, routes, mut held) = (Watcher::new(progress), PyList::empty(py), 0);
    let ask = |(start, goal)| query.clone().from(start).to(goal).snap(trip.snap);
    // One answer for all the parts, so that the routes do not depend on where those are cut.
    let sample = |at| pairs.clone().nth(at).map_or_else(Query::new, ask);
    let judge = || router.is_worth_preparing(total, sample, &watcher.watch_before(total));
    let batch = batch.prepare(watcher.run(py, judge)?.or_raise()?);
    for first in (0..total.max(1)).step_by(PART) {
        let len = PART.min(total - first);
        // Neither a route nor a new thread can fail for want of memory but by aborting.
        probe(
            len * 4 * size_of::<Route>()
                + if first == 0 { 0 } else { 2 * held / (first / PART) + SPARE },
        )?;
        let queries: Vec<_> = pairs.by_ref().take(len).map(ask).collect();
        let batch = batch.clone().watch(watcher.watch_part(first, total));
        let results = watcher.run(py, || router.routes(&queries, &batch))?.or_raise()?;
        probe(len * 2 * size_of::<Route>())?;
        for (at, result) in (first..).zip(results) {
            let route = match result {
                Ok(route) => Some(Route::new(py, grid.as_unbound(), route)),
                Err(Error::NoRoute { .. }) => None,
                Err(error @ Error::Input { .. }) => {
                    return Err(PyValueError::new_err(format!("pair {at}: {}", worded(&error))));
                }
                Err(error) => return Err(error.raised()),
            };
            held += size_of::<usize>() + route.as_ref().map_or(0, Route::bytes);
            frame.admit(held)?;
            routes.append(route)?;
        }
    }
    watcher.finish(py).map(|()| routes)
}
