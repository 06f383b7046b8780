//! The questions that give a value to every cell.

use numpy::PyArrayDyn;
use pyo3::prelude::*;

use super::{Router, thread_count};
use crate::field::{self, Request};
use crate::overlay::Overlay;
use crate::position::{Any, Real};
use crate::trip::Asked;
use crate::watch::Callback;

#[pymethods]
impl Router {
    /// What the cheapest route costs from each cell `to` the goals, or from the `start`s to it.
    ///
    /// The shape is the map's, and then the headings if asked for. Where there is no route within
    /// `max_cost` it holds inf, or an integer `dtype`'s maximum. A cost that does not fit is an error.
    ///
    /// >>> router = gt.Router(gt.Grid((2, 3)), preset="robot")
    /// >>> router.headings, router.field(to=(0, 2), by_heading=True)[0, 0].tolist()
    /// (['E', 'S', 'W', 'N'], [2.0, 3.0, 4.0, 3.0])
    #[pyo3(signature = (
        *, to=None, start=None, from_heading=None, to_heading=None, snap=None, by_heading=false,
        max_cost=None, dtype=None, progress=None,
    ))]
    fn field<'py>(
        &self,
        py: Python<'py>,
        to: Any<'_, 'py>,
        start: Any<'_, 'py>,
        from_heading: Any<'_, 'py>,
        to_heading: Any<'_, 'py>,
        snap: Option<Real>,
        by_heading: bool,
        max_cost: Option<Real>,
        dtype: Any<'_, 'py>,
        progress: Option<Callback>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let scene = self.scene();
        let asked = Asked { start, to, via: None, from_heading, to_heading, snap };
        let request = Request::new(py, &scene, asked, by_heading, max_cost, progress)?;
        request.answer(py, &scene.router, dtype)
    }

    /// One field for each goal or start, along a first axis. By default every core works.
    ///
    /// >>> gt.Router(gt.Grid((1, 3))).fields(to=[(0, 0), (0, 2)], dtype="uint8").tolist()
    /// [[[0, 1, 2]], [[2, 1, 0]]]
    #[pyo3(signature = (
        *, to=None, start=None, from_heading=None, to_heading=None, snap=None, by_heading=false,
        max_cost=None, dtype=None, threads=None, progress=None,
    ))]
    fn fields<'py>(
        &self,
        py: Python<'py>,
        to: Any<'_, 'py>,
        start: Any<'_, 'py>,
        from_heading: Any<'_, 'py>,
        to_heading: Any<'_, 'py>,
        snap: Option<Real>,
        by_heading: bool,
        max_cost: Option<Real>,
        dtype: Any<'_, 'py>,
        threads: Any<'_, 'py>,
        progress: Option<Callback>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let scene = self.scene();
        let asked = Asked { start, to, via: None, from_heading, to_heading, snap };
        let request = Request::new(py, &scene, asked, by_heading, max_cost, progress)?;
        let query = request.query.threads(thread_count(threads)?);
        Request { query, each: true, ..request }.answer(py, &scene.router, dtype)
    }

    /// For each cell, or cell and heading, the next cell of a cheapest route `to` the goals.
    ///
    /// That cell lies along a last axis. A goal names itself, and no route is −1. To follow it never
    /// loops, and by heading it gives a cheapest route.
    ///
    /// >>> gt.Router(gt.Grid(blocked=[[0, 0, 1]])).flow(to=(0, 1)).tolist()
    /// [[[0, 1], [0, 1], [-1, -1]]]
    #[pyo3(signature = (*, to=None, to_heading=None, snap=None, by_heading=false, max_cost=None, progress=None))]
    fn flow<'py>(
        &self,
        py: Python<'py>,
        to: Any<'_, 'py>,
        to_heading: Any<'_, 'py>,
        snap: Option<Real>,
        by_heading: bool,
        max_cost: Option<Real>,
        progress: Option<Callback>,
    ) -> PyResult<Bound<'py, PyArrayDyn<i32>>> {
        let (scene, asked) = (self.scene(), Asked { to, to_heading, snap, ..Asked::default() });
        let request = Request::new(py, &scene, asked, by_heading, max_cost, progress)?;
        field::flow(py, &scene.router, self.frame, request)
    }

    /// For each cell, the index of the end that gives its cost in `field`; −1 where there is no route.
    ///
    /// Of ends that tie it is the first, and a mask's ends count in reading order. It takes one search.
    ///
    /// >>> gt.Router(gt.Grid((1, 5))).nearest(to=[(0, 4), (0, 0)]).tolist()
    /// [[1, 1, 0, 0, 0]]
    #[pyo3(signature = (
        *, to=None, start=None, from_heading=None, to_heading=None, snap=None, by_heading=false,
        max_cost=None, progress=None,
    ))]
    fn nearest<'py>(
        &self,
        py: Python<'py>,
        to: Any<'_, 'py>,
        start: Any<'_, 'py>,
        from_heading: Any<'_, 'py>,
        to_heading: Any<'_, 'py>,
        snap: Option<Real>,
        by_heading: bool,
        max_cost: Option<Real>,
        progress: Option<Callback>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let scene = self.scene();
        let asked = Asked { start, to, via: None, from_heading, to_heading, snap };
        let request = Request::new(py, &scene, asked, by_heading, max_cost, progress)?;
        field::nearest(py, &scene.router, request)
    }

    /// Lays a field over the map, to show it in a notebook or to save it with its coordinates.
    ///
    /// `values` is "cost", "next" for a flow, or "nearest". `by_heading` is needed only where the
    /// shape does not tell what the axes are.
    ///
    /// >>> router = gt.Router(gt.Grid((20, 30)))
    /// >>> router.overlay(router.field(to=(5, 5))).save("field.png")
    /// >>> router.overlay(router.flow(to=(5, 5)), values="next").save("flow.png")
    #[pyo3(signature = (field, *, values="cost", by_heading=None))]
    fn overlay(
        &self,
        field: &Bound<'_, PyAny>,
        values: &str,
        by_heading: Option<bool>,
    ) -> PyResult<Overlay> {
        let grid = self.grid.clone_ref(field.py());
        Overlay::new(grid, field, values, self.engine.current().rules().headings(), by_heading)
    }
}
