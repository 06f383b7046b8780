//! Cost fields: what the cheapest route costs from, or to, every cell.

use std::sync::Mutex;
use std::sync::PoisonError;

use crate::error::{Error, Result};
use crate::memory::Lease;
use crate::model::Ticks;
use crate::pool::widening;
use crate::router::End;
use crate::search::{Lane, Place, Plan, Plane, Task};
use crate::watch::Meter;
use crate::{Algorithm, Cell, FieldQuery, Heading, Pose, Router, Stats};

/// Costs by cell, and perhaps by end and by heading.
///
/// The axes are the end (only from [`Router::fields`]), the row, the column and the heading (only
/// if asked for). Where there is no route the value is infinity, or an integer type's maximum.
#[derive(Clone, Debug)]
pub struct Field<V = f64> {
    shape: Vec<usize>,
    size: (usize, usize),
    headings: Vec<Heading>,
    ends: Vec<Pose>,
    values: Vec<V>,
    stats: Stats,
}

/// A type that a field can be stored in: `f64`, `f32`, or an integer of 8 to 64 bits.
///
/// A cost that is too large for the type, or a fraction where it is an integer, is an error.
pub trait FieldValue: sealed::Value {}

mod sealed {
    pub trait Value: Copy + PartialEq + Send + Sync + 'static {
        const NO_ROUTE: Self;
        /// The nearest value, and whether it will do.
        fn from_cost(cost: f64) -> (Self, bool);
    }
}

macro_rules! field_values {
    ($no_route:ident, $fits:expr, $($value:ty),*) => {$(
        impl FieldValue for $value {}

        impl sealed::Value for $value {
            const NO_ROUTE: Self = <$value>::$no_route;

            #[inline(always)]
            fn from_cost(cost: f64) -> (Self, bool) {
                let value = cost as Self;
                (value, (value < Self::NO_ROUTE) & $fits(value as f64, cost))
            }
        }
    )*};
}

field_values!(INFINITY, |_, _| true, f32, f64);
field_values!(
    MAX,
    |value, cost| (value == cost) & (cost <= (1_u64 << 53) as f64),
    u8,
    u16,
    u32,
    u64,
    i8,
    i16,
    i32,
    i64
);

impl<V: FieldValue> Field<V> {
    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The map's number of rows.
    pub fn rows(&self) -> usize {
        self.size.0
    }

    /// The map's number of columns.
    pub fn cols(&self) -> usize {
        self.size.1
    }

    /// The headings along the last axis, clockwise from east; none unless the field is by heading.
    pub fn headings(&self) -> &[Heading] {
        &self.headings
    }

    /// The goals or the starts, blocked ones included.
    pub fn ends(&self) -> &[Pose] {
        &self.ends
    }

    /// All the values, with the last axis varying fastest.
    pub fn values(&self) -> &[V] {
        &self.values
    }

    /// The same, without a copy.
    pub fn into_values(self) -> Vec<V> {
        self.values
    }

    /// The cost at an index with one entry for each axis. `None` if there is no route, or no such index.
    pub fn get(&self, index: &[usize]) -> Option<V> {
        let at = index
            .iter()
            .zip(&self.shape)
            .try_fold(0, |at, (&i, &len)| (i < len).then(|| at * len + i))?;
        Some(self.values[at])
            .filter(|&value| index.len() == self.shape.len() && value != V::NO_ROUTE)
    }

    /// The work that the field took.
    pub fn stats(&self) -> Stats {
        self.stats
    }
}

impl Router {
    /// For each cell, what [`Router::route`] would cost from there to the nearest goal, or from the
    /// nearest start to there. A field is an answer even where it holds no route at all.
    ///
    /// ```
    /// use gridturn::{Field, FieldQuery, Grid, Router, Rules};
    ///
    /// let router = Router::new(Grid::new(2, 3)?, Rules::preset("robot")?)?;
    /// let field: Field = router.field(&FieldQuery::to([(0, 2)]).by_heading(true))?;
    /// // From 0,0, facing east, south, west and north.
    /// assert_eq!(field.values()[..4], [2.0, 3.0, 4.0, 3.0]);
    /// # Ok::<(), gridturn::Error>(())
    /// ```
    pub fn field<V: FieldValue>(&self, query: &FieldQuery) -> Result<Field<V>> {
        let (mut field, _lease) = self.blank_field(query, false)?;
        let report = query.batch.watch.listener();
        field.stats =
            self.fill(query, field.ends.clone(), &mut field.values, &mut Meter::new(&report))?;
        Ok(field)
    }

    /// One field for each goal or start of the query, computed in parallel.
    pub fn fields<V: FieldValue>(&self, query: &FieldQuery) -> Result<Field<V>> {
        let (mut field, _lease) = self.blank_field(query, true)?;
        let (len, total) = (field.values.len() / field.ends.len(), Mutex::new(Stats::NO_SEARCH));
        query.batch.spread(
            field.ends.iter().zip(field.values.chunks_mut(len)),
            |(&end, values), poll| {
                let stats = self.fill(query, vec![end], values, &mut Meter::new(&|_| poll()))?;
                let mut total = total.lock().unwrap_or_else(PoisonError::into_inner);
                *total = stats.with_work(stats.work() + total.work());
                Ok(())
            },
        )?;
        field.stats = total.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok(field)
    }

    fn blank_field<V: FieldValue>(
        &self,
        query: &FieldQuery,
        each: bool,
    ) -> Result<(Field<V>, Lease)> {
        if query.max_cost.is_nan() || query.max_cost < 0.0 {
            return Err(Error::input(format!("max-cost is 0 or more, not {}", query.max_cost)));
        }
        let ends = self.ends(&query.ends, if query.to_goals { End::Goal } else { End::Start })?;
        let headings = if query.by_heading { self.rules().headings().to_vec() } else { Vec::new() };
        let size = (self.grid().rows(), self.grid().cols());
        let axes = [
            each.then_some(ends.len()),
            Some(size.0),
            Some(size.1),
            query.by_heading.then_some(headings.len()),
        ];
        let shape: Vec<usize> = axes.into_iter().flatten().collect();
        let len = shape.iter().fold(1, |len: usize, &axis| len.saturating_mul(axis));
        let (values, lease) = self.pool.making_room(|| {
            let mut lease = Lease::new(&self.pool.budget);
            Ok((lease.filled(len, V::NO_ROUTE)?, lease))
        })?;
        Ok((Field { shape, size, headings, ends, values, stats: Stats::NO_SEARCH }, lease))
    }

    fn fill<V: FieldValue>(
        &self,
        query: &FieldQuery,
        ends: Vec<Pose>,
        values: &mut [V],
        meter: &mut Meter<'_>,
    ) -> Result<Stats> {
        let mut ends = self.open_only(ends);
        ends.sort_by_key(|pose| Place::of(0, pose.cell));
        let free = !query.by_heading && ends.iter().all(|pose| pose.heading.is_none());
        let plan = Plan {
            backward: query.to_goals,
            by_axis: free && self.model.never_reverses(),
            ..Plan::FORWARD
        };
        let limit = if query.max_cost.is_finite() {
            self.model.pricing.ticks_within(query.max_cost)
        } else {
            Ticks::MAX
        };
        let task = Task { limit, ..Task::flood(&ends) };
        let headings: Vec<_> = match query.by_heading {
            true => self.rules().headings().iter().copied().map(Some).collect(),
            false => vec![None],
        };
        widening!(self.pool, plan, T => self.fill_in::<T, V>(plan, &task, &headings, values, meter))
    }

    fn fill_in<T: Lane, V: FieldValue>(
        &self,
        plan: Plan,
        task: &Task<'_>,
        headings: &[Option<Heading>],
        values: &mut [V],
        meter: &mut Meter<'_>,
    ) -> Result<Option<Stats>> {
        let Some(mut search) = self.pool.search::<T>(&self.model, plan, task, meter)? else {
            return Ok(None);
        };
        for pose in task.sources {
            search.store.touch(Place::of(0, pose.cell))?;
        }
        let limit = T::clamped(task.limit).min(T::INF - 1.into());
        let mut sources = task.sources.iter().peekable();
        search.read_ends(&self.model, 0, headings, |corner, planes| {
            // The search knows only of routes with steps.
            while let Some(&source) =
                sources.next_if(|pose| Place::of(0, pose.cell).corner() == corner)
            {
                for (plane, &heading) in planes.iter_mut().zip(headings) {
                    let cost = &mut plane.0[source.cell.row % 8][source.cell.col % 8];
                    *cost = search.stay(&self.model, source, Pose { heading, ..source }).min(*cost);
                }
            }
            meter.spend(4 * planes.len())?;
            self.copy_tile(corner, planes, limit, values)
        })?;
        Ok(Some(search.stats(Algorithm::Sweep, meter.done)))
    }

    fn copy_tile<T: Lane, V: FieldValue>(
        &self,
        corner: Cell,
        planes: &[Plane<T>],
        limit: T,
        values: &mut [V],
    ) -> Result<()> {
        let (grid, (amount, parts)) = (self.grid(), self.model.pricing.tick());
        let (rows, cols) = (8.min(grid.rows() - corner.row), 8.min(grid.cols() - corner.col));
        for (heading, plane) in planes.iter().enumerate() {
            for (row, ticks) in plane.0[..rows].iter().enumerate() {
                let first = ((corner.row + row) * grid.cols() + corner.col) * planes.len();
                for (slots, &ticks) in
                    values[first..].chunks_exact_mut(planes.len()).zip(&ticks[..cols])
                {
                    if ticks <= limit {
                        let cost = ticks.real() * amount / parts;
                        let (value, fits) = V::from_cost(cost);
                        if !fits {
                            return Err(does_not_fit::<V>(cost));
                        }
                        slots[heading] = value;
                    }
                }
            }
        }
        Ok(())
    }
}

#[cold]
fn does_not_fit<V>(cost: f64) -> Error {
    let name = std::any::type_name::<V>();
    Error::input(format!(
        "the cost {cost} does not fit the type {name}: ask for a wider type, a float, or a maximum cost"
    ))
}
