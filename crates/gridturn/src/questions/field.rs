//! Fields: for every cell the cost of its cheapest route, the next cell of that, or the end that it leads to.

use std::sync::{Mutex, PoisonError};

use super::query::FieldQuery;
use crate::answers::{Field, Flow};
use crate::lanes::Lane;
use crate::map::{Heading, Pose};
use crate::model::Ranking;
use crate::router::Router;
use crate::router::pool::widening;
use crate::search::{Algorithm, Attempt, FieldValue, Plan, Slots, Task};
use crate::support::stats::Stats;
use crate::support::{Error, Lease, Meter, Result};

/// Where a search is read out to.
enum Readout<'a> {
    Costs(Slots<'a>),
    Next(&'a mut [u32]),
}

impl<V> Field<V> {
    /// Gives its ends the rows of their own layers.
    fn finished(mut self) -> Self {
        self.ends[..self.layers.len()].iter_mut().for_each(|end| end.cell.row %= self.map.pitch);
        self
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
        let readout = &mut Readout::Costs(V::slots(&mut field.values));
        field.stats = self.fill(
            query,
            &field.ends,
            Ranking::default(),
            readout,
            &mut Meter::new(&query.batch.watch.listener()),
        )?;
        Ok(field.finished())
    }

    /// For each cell, the place among the query's ends of one that gives the cell its cost in
    /// [`Router::field`]: the first, where several do. It takes one search, however many they are.
    ///
    /// ```
    /// use gridturn::{FieldQuery, Grid, Router, Rules};
    ///
    /// let router = Router::new(Grid::new(1, 5)?, Rules::default())?;
    /// assert_eq!(router.nearest(&FieldQuery::to([(0, 4), (0, 0)]))?.values(), [1, 1, 0, 0, 0]);
    /// # Ok::<(), gridturn::Error>(())
    /// ```
    pub fn nearest(&self, query: &FieldQuery) -> Result<Field<u32>> {
        let (mut field, _lease) = self.blank_field::<u32>(query, false)?;
        // Each end starts with its own number in the lowest bits of its cost, which no step changes.
        let label_bits = field.ends.len().next_power_of_two().ilog2();
        let (ranking, readout) = (
            Ranking { label_bits, ..Ranking::default() },
            Slots::Labels(&mut field.values, label_bits),
        );
        field.stats = self.fill(
            query,
            &field.ends,
            ranking,
            &mut Readout::Costs(readout),
            &mut Meter::new(&query.batch.watch.listener()),
        )?;
        Ok(field.finished())
    }

    /// For each cell the next one of a cheapest route to the query's goals, for any number of units to follow.
    ///
    /// The way on must depend on the cell and the heading alone. So it is refused under limits on runs, a
    /// turn radius or reversing, and where a route may not turn at its start.
    ///
    /// ```
    /// use gridturn::{FieldQuery, Grid, Router, Rules};
    ///
    /// let router = Router::new(Grid::new(2, 2)?.with_blocked(&[false, true, false, false])?, Rules::default())?;
    /// let flow = router.flow(&FieldQuery::to([(1, 1)]))?;
    /// assert_eq!([(0, 0), (1, 1), (0, 1)].map(|cell| flow.next(cell)), [Some((1, 0).into()), Some((1, 1).into()), None]);
    /// # Ok::<(), gridturn::Error>(())
    /// ```
    pub fn flow(&self, query: &FieldQuery) -> Result<Flow> {
        let (rules, model) = (self.rules(), &self.model);
        if !query.to_goals {
            return Err(Error::input("a flow leads to goals, and cannot be from starts"));
        }
        let limits = [
            ("max-run", rules.max_run.is_some()),
            ("min-run", rules.min_run > Some(1)),
            ("min-end-run", rules.min_end_run > Some(1)),
            ("min-run-distance", model.limits_runs()),
            ("end-turns", !rules.turns_at_start()),
            ("turn-radius", rules.rounds_bends()),
            ("reverse-cost", rules.reverse_cost.is_some()),
        ];
        if let Some((rule, _)) = limits.into_iter().find(|&(_, applies)| applies) {
            return Err(Error::input("it does not work with a flow, where the way on depends on the cell and the heading alone").in_rule(rule));
        }
        let (mut field, _lease) = self.blank_field::<u32>(query, false)?;
        // Among moves that cost nothing, only the fewest keep a flow from going round in circles.
        let is_free =
            model.pricing.has_free_steps() || model.grid.links.iter().any(|(.., cost)| cost == 0.0);
        let (ranking, readout) = (
            Ranking { steps: is_free, links: is_free, ..Ranking::default() },
            &mut Readout::Next(&mut field.values),
        );
        field.stats = self.fill(
            query,
            &field.ends,
            ranking,
            readout,
            &mut Meter::new(&query.batch.watch.listener()),
        )?;
        Ok(Flow(field.finished()))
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
            field.ends.chunks(1).zip(field.values.chunks_mut(len)),
            |(end, values), poll| {
                let readout = &mut Readout::Costs(V::slots(values));
                let stats = self.fill(
                    query,
                    end,
                    Ranking::default(),
                    readout,
                    &mut Meter::new(&|_| poll()),
                )?;
                let mut total = total.lock().unwrap_or_else(PoisonError::into_inner);
                *total = stats.with_work(stats.work() + total.work());
                Ok(())
            },
        )?;
        field.stats = total.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok(field.finished())
    }

    /// A field to be filled in. Its ends are on the sheet until it is finished.
    fn blank_field<V: FieldValue>(
        &self,
        query: &FieldQuery,
        each: bool,
    ) -> Result<(Field<V>, Lease)> {
        self.cost_limit(query.max_cost)?;
        if query.ends.is_empty() {
            return Err(Error::input("a field needs at least one goal or start"));
        }
        let (map, report) = (self.model.shape(), query.batch.watch.listener());
        let headings = if query.by_heading { self.rules().headings().to_vec() } else { Vec::new() };
        let axes = [
            each.then_some(query.ends.len()),
            map.is_layered().then_some(map.layers),
            Some(map.rows),
            Some(map.cols),
            query.by_heading.then_some(headings.len()),
        ];
        let shape: Vec<usize> = axes.into_iter().flatten().collect();
        let len = shape.iter().fold(1, |len: usize, &axis| len.saturating_mul(axis));
        self.pool.making_room(|| {
            let mut lease = self.lease();
            lease.take::<V>(len)?;
            let placed = self.place_all(
                query.ends.iter().copied(),
                (None, query.snap),
                &mut lease,
                &mut Meter::new(&report),
            )?;
            let on_layers = if map.is_layered() { &placed[..] } else { &[] };
            let field = Field {
                layers: lease
                    .collect(on_layers.iter().map(|pose| map.site(pose.cell).layer as u32))?,
                ends: placed,
                values: V::zeroed(len).map_err(|_| lease.refusal())?,
                shape: shape.clone(),
                headings: headings.clone(),
                stats: Stats::NO_SEARCH,
                map,
            };
            Ok((field, lease))
        })
    }

    fn fill(
        &self,
        query: &FieldQuery,
        ends: &[Pose],
        ranking: Ranking,
        readout: &mut Readout<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<Stats> {
        let plan = Plan { ranking, ..self.field_plan(ends, query.to_goals, query.by_heading) };
        let task =
            Task { limit: self.cost_limit(query.max_cost)?, ..Task::flood(&self.model, ends) };
        let headings: Vec<_> = match query.by_heading {
            true => self.rules().headings().iter().copied().map(Some).collect(),
            false => vec![None],
        };
        widening!(self.pool, plan, T => self.fill_in::<T>(plan, &task, &headings, readout, meter))
            .map_err(|error| self.explain(error, None, meter))
    }

    fn fill_in<T: Lane>(
        &self,
        plan: Plan,
        task: &Task<'_>,
        headings: &[Option<Heading>],
        readout: &mut Readout<'_>,
        meter: &mut Meter<'_>,
    ) -> Attempt<Stats> {
        let mut search = self.pool.begin::<T>(plan, task, meter)?;
        search.flood(task, meter)?;
        match readout {
            Readout::Costs(slots) => search.read_costs(task, headings, slots, meter)?,
            Readout::Next(next) => search.read_flow(task, headings, next, meter)?,
        }
        Ok(search.stats(Algorithm::Sweep, meter.done))
    }
}
