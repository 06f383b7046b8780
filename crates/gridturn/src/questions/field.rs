//! Cost fields: what the cheapest route costs from, or to, every cell.

use std::sync::Mutex;
use std::sync::PoisonError;

use crate::error::{Error, Result};
use crate::field_value::Slots;
use crate::lanes::Lane;
use crate::memory::Lease;
use crate::model::Ticks;
use crate::pool::widening;
use crate::search::{Place, Plan, Task};
use crate::watch::Meter;
use crate::{Algorithm, FieldQuery, FieldValue, Heading, Pose, Router, Stats};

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
        let (mut field, _lease) = self.blank_field::<V>(query, false)?;
        let report = query.batch.watch.listener();
        let slots = &mut V::slots(&mut field.values);
        field.stats = self.fill(query, field.ends.clone(), slots, &mut Meter::new(&report))?;
        Ok(field)
    }

    /// One field for each goal or start of the query, computed in parallel.
    pub fn fields<V: FieldValue>(&self, query: &FieldQuery) -> Result<Field<V>> {
        match self.fields_on_threads(query) {
            // The searches may fit one at a time.
            Err(Error::Memory { .. }) if query.batch.threads != 1 => {
                self.fields_on_threads(&query.clone().threads(1))
            }
            result => result,
        }
    }

    fn fields_on_threads<V: FieldValue>(&self, query: &FieldQuery) -> Result<Field<V>> {
        let (mut field, _lease) = self.blank_field::<V>(query, true)?;
        let (len, total) = (field.values.len() / field.ends.len(), Mutex::new(Stats::NO_SEARCH));
        query.batch.spread(
            field.ends.iter().zip(field.values.chunks_mut(len)),
            |(&end, values), poll| {
                let slots = &mut V::slots(values);
                let stats = self.fill(query, vec![end], slots, &mut Meter::new(&|_| poll()))?;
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
        if query.ends.is_empty() {
            return Err(Error::input("a field needs at least one goal or start"));
        }
        query.ends.iter().try_for_each(|&pose| self.check_pose(pose))?;
        let ends = query.ends.clone();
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
            lease.take::<V>(len)?;
            Ok((V::zeroed(len).map_err(|_| lease.refusal())?, lease))
        })?;
        Ok((Field { shape, size, headings, ends, values, stats: Stats::NO_SEARCH }, lease))
    }

    fn fill(
        &self,
        query: &FieldQuery,
        ends: Vec<Pose>,
        slots: &mut Slots<'_>,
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
        widening!(self.pool, plan, T => self.fill_in::<T>(plan, &task, &headings, slots, meter))
    }

    fn fill_in<T: Lane>(
        &self,
        plan: Plan,
        task: &Task<'_>,
        headings: &[Option<Heading>],
        slots: &mut Slots<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Stats>> {
        let Some(mut search) = self.pool.search::<T>(&self.model, plan, task, meter)? else {
            return Ok(None);
        };
        search.read_costs(&self.model, task, headings, slots, meter)?;
        Ok(Some(search.stats(Algorithm::Sweep, meter.done)))
    }
}
