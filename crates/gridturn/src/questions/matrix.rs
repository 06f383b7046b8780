//! Cost matrices: one search for each end of the shorter side, which stops once it knows all of the other.

use std::sync::{Arc, Mutex, PoisonError};

use super::query::Ends;
use super::several::MatrixQuery;
use crate::answers::Matrix;
use crate::lanes::Lane;
use crate::map::Pose;
use crate::router::Router;
use crate::router::pool::widening;
use crate::search::{Algorithm, Attempt, Landmarks, Plan, Reach, Task};
use crate::support::stats::Stats;
use crate::support::{Error, Meter, Result};

impl Router {
    /// The cost of the cheapest route from each start to each goal. An end that is closed has no route.
    ///
    /// Beside the answer, it holds one search for each thread. Where the ends of the longer side lie together,
    /// it prepares for itself if that pays, as [`Router::prepare`] does.
    ///
    /// ```
    /// use gridturn::{Grid, MatrixQuery, Router, Rules};
    ///
    /// let router = Router::new(Grid::new(3, 3)?, Rules::preset("racetrack")?)?;
    /// let matrix = router.matrix(&MatrixQuery::new([(0, 0), (2, 0)], [(0, 2), (2, 2), (2, 0)]))?;
    /// assert_eq!(matrix.values(), [200.0, 900.0, 200.0, 900.0, 200.0, 0.0]);
    /// assert_eq!(matrix.cost(0, 1), Some(900.0));
    /// # Ok::<(), gridturn::Error>(())
    /// ```
    pub fn matrix(&self, query: &MatrixQuery) -> Result<Matrix> {
        if query.starts.given.is_empty() || query.goals.given.is_empty() {
            return Err(Error::input("a matrix needs at least one start and one goal"));
        }
        match self.pool.making_room(|| self.matrix_on_threads(query)) {
            // The searches may fit one at a time.
            Err(Error::Memory { .. }) if query.batch.threads != 1 => {
                self.matrix_on_threads(&query.clone().threads(1))
            }
            result => result,
        }
    }

    fn matrix_on_threads(&self, query: &MatrixQuery) -> Result<Matrix> {
        let (mut lease, report) = (self.lease(), query.batch.watch.listener());
        let mut place = |ends: &Ends| {
            let (given, meter) = (ends.given.iter().copied(), &mut Meter::new(&report));
            self.place_all(given, (ends.heading, query.snap), &mut lease, meter)
        };
        let (starts, goals) = (place(&query.starts)?, place(&query.goals)?);
        let position = |&pose: &Pose| self.model.shape().position(pose);
        let matrix = Mutex::new(Matrix {
            starts: lease.collect(starts.iter().map(position))?,
            goals: lease.collect(goals.iter().map(position))?,
            costs: lease.filled(starts.len().saturating_mul(goals.len()), f64::INFINITY)?,
            stats: Stats::NO_SEARCH,
        });

        let backward = goals.len() < starts.len();
        let (sources, others) = if backward { (&goals, &starts) } else { (&starts, &goals) };
        let open = lease.collect((0..others.len()).filter(|&at| self.model.admits(others[at])))?;
        let targets = lease.collect(open.iter().map(|&at| others[at]))?;
        let is_headed = targets.iter().any(|pose| pose.heading.is_some());
        let costs_from = |pose, landmarks, meter: &mut Meter<'_>| {
            let plan = self.field_plan(pose, backward, is_headed);
            let task =
                Task { targets: &targets, reach: Reach::Each, ..Task::flood(&self.model, pose) };
            widening!(self.pool, plan, T => self.costs_of_each::<T>((plan, &task), landmarks, meter))
                .map_err(|error| self.explain(error, None, meter))
        };
        let is_steered = !targets.is_empty() && self.lie_together(&targets);
        let tries = if is_steered { self.tries_before_preparing(sources.len()) } else { 0 };
        let poll = || query.batch.watch.report(0, Some(sources.len() as u64));
        let report = |_| poll();
        let meter = &mut Meter::new(&report);
        for pose in sources.chunks(1).step_by(32).take(tries) {
            costs_from(pose, None, meter)?;
        }
        let prepares =
            tries > 0 && self.repays_landmarks(meter.effort() / tries as u64, sources.len());
        let prepared = self.landmarks_for(prepares, &poll)?;
        let landmarks = prepared.as_deref().or(self.prepared.as_ref()).filter(|_| is_steered);
        query.batch.spread(sources.chunks(1).enumerate(), |(source, pose), poll| {
            if targets.is_empty() {
                return Ok(());
            }
            let landmarks = landmarks.map(|prepared| &prepared.table);
            let (costs, stats) = costs_from(pose, landmarks, &mut Meter::new(&|_| poll()))?;
            let mut matrix = matrix.lock().unwrap_or_else(PoisonError::into_inner);
            for (&other, cost) in open.iter().zip(costs) {
                let (start, goal) = if backward { (other, source) } else { (source, other) };
                matrix.costs[start * goals.len() + goal] = cost;
            }
            matrix.stats = stats.with_work(stats.work() + matrix.stats.work());
            Ok(())
        })?;
        Ok(matrix.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    fn costs_of_each<T: Lane>(
        &self,
        (plan, task): (Plan, &Task<'_>),
        landmarks: Option<&Arc<Landmarks>>,
        meter: &mut Meter<'_>,
    ) -> Attempt<(Vec<f64>, Stats)> {
        let mut search = self.begin_steered::<T>((plan, task), landmarks, meter)?;
        search.finish(task, meter)?;
        let costs = search.goals.costs.iter().map(|&cost| match cost < T::INF {
            true => self.model.pricing.cost(cost.ticks()),
            false => Ok(f64::INFINITY),
        });
        Ok((costs.collect::<Result<_>>()?, search.stats(Algorithm::Sweep, meter.done)))
    }
}
