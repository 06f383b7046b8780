//! What one question is after: where it steers, the best that it has found, and how far it must still look.

use std::ops::Range;

use super::estimate::Aim;
use super::waypoints::Leg;
use super::{Algorithm, Graph, Guide, Node, Place, Program, Reach, Steering, Task};
use crate::lanes::{Lane, Level};
use crate::support::{Lease, Result};

/// The best route found to a target.
#[derive(Clone, Copy)]
pub(crate) struct Finish<T> {
    pub cost: T,
    pub target: usize,
    pub last: Node,
}

pub(crate) struct Goals<T> {
    pub best: Option<Finish<T>>,
    /// Under [`Reach::Each`]: the cost of each target, how many have none, and then a bound on them all.
    pub costs: Vec<T>,
    unreached: usize,
    dearest: T,
    /// The task's limit in the search's own ticks.
    limit: T,
    /// What each leg is steered toward; empty for a search that spreads evenly.
    pub(super) aims: Vec<Aim<T>>,
    pub guide: Option<(Guide, Steering<T>)>,
    /// Each leg that ends at a waypoint.
    pub(super) legs: Vec<Leg<T>>,
    /// The places of the task's targets, in order of their tiles.
    targets: Vec<(Place, u32)>,
    lease: Lease,
}

impl<T: Lane> Goals<T> {
    pub(super) fn new(lease: Lease) -> Self {
        let (costs, aims, legs, targets) = Default::default();
        Goals {
            best: None,
            costs,
            unreached: 0,
            dearest: T::MAX,
            limit: T::MAX,
            aims,
            guide: None,
            legs,
            targets,
            lease,
        }
    }

    /// Takes on a new task.
    pub(super) fn aim(&mut self, program: &Program<T>, task: &Task<'_>) -> Result<()> {
        let (legs, each) =
            (task.via.len(), if task.reach == Reach::Each { task.targets.len() } else { 0 });
        let limit = program.pricing.ranked_limit(task.limit);
        (self.best, self.guide, self.unreached, self.dearest) = (None, None, each, T::MAX);
        self.limit = if limit < T::INF.ticks() { T::clamped(limit) } else { T::MAX };
        let places = task
            .targets
            .iter()
            .enumerate()
            .map(|(at, pose)| (Place::of(legs, pose.cell), at as u32));
        self.lease.refill(&mut self.targets, places)?;
        // One number is quicker to compare than its parts.
        self.targets.sort_unstable_by_key(|&(Place { row, col, .. }, at)| {
            u128::from(row) << 64 | u128::from(col) << 32 | u128::from(at)
        });
        self.lease.refill(&mut self.costs, std::iter::repeat_n(T::INF, each))?;
        self.lease.refill(&mut self.legs, (0..legs).map(|leg| Leg::new(program, task, leg)))?;
        if task.reach == Reach::Waypoint {
            self.lease.push(&mut self.legs, Leg::ended())?;
        }
        self.aims.clear();
        if matches!(task.algorithm, Algorithm::Auto | Algorithm::Sweep | Algorithm::AStar) {
            let (estimate, pricer) = (&program.estimate, program.pricer(task));
            let mut next =
                estimate.aim(pricer, task.targets.iter().map(|pose| pose.cell), 0.into());
            let mut earlier = task.via.iter().rev();
            while let Some(aim) = next {
                self.lease.push(&mut self.aims, aim)?;
                next = earlier.next().and_then(|&cell| {
                    estimate.aim(pricer, [cell].into_iter(), estimate.distance(&aim, cell))
                });
            }
            self.aims.reverse();
            // From among targets that are all wanted, an aim would steer nowhere and still take time.
            let is_among = |aim: &Aim<T>| {
                task.sources.iter().all(|source| estimate.distance(aim, source.cell) == 0.into())
            };
            if task.reach == Reach::Each && self.aims.iter().all(is_among) {
                self.aims.clear();
            }
        }
        Ok(())
    }

    /// Takes on a guide, which may raise the bounds on the later legs too.
    pub(super) fn steer(
        &mut self,
        (program, level): (&Program<T>, Level),
        task: &Task<'_>,
        guide: Guide,
        steering: Steering<T>,
    ) {
        for (leg, &waypoint) in task.via.iter().enumerate().rev() {
            let (next, aim) = (self.aims[leg + 1], &mut self.aims[leg]);
            let guided = guide
                .at::<T>(level, (leg + 1, waypoint), program.pricing.lift())
                .plus(next.guided_beyond);
            aim.guided_beyond = guided.max(program.estimate.distance(&next, waypoint));
            if !matches!(steering, Steering::Prune(_)) {
                aim.beyond = aim.guided_beyond;
                self.legs[leg].allow_for_guide(program, task);
            }
        }
        self.guide = Some((guide, steering));
    }

    /// The guide, if there is one, and how it is used.
    #[inline(always)]
    pub(super) fn guidance(&self) -> Option<(&Guide, Steering<T>)> {
        self.guide.as_ref().map(|(guide, steering)| (guide, *steering))
    }

    #[inline]
    pub(super) fn targets_in(&self, place: Place) -> Range<usize> {
        let first = self.targets.partition_point(|target| target.0 < place);
        first..first + self.targets[first..].iter().take_while(|target| target.0 == place).count()
    }

    /// Looks for better routes to those targets of a tile that are `wanted`.
    pub(super) fn collect(
        &mut self,
        graph: Graph<'_, T>,
        task: &Task<'_>,
        place: Place,
        wanted: impl Fn(crate::Cell) -> bool,
    ) {
        for at in self.targets_in(place) {
            let target = self.targets[at].1 as usize;
            let pose = Some(task.targets[target]).filter(|pose| wanted(pose.cell));
            let Some((cost, last)) =
                pose.and_then(|pose| graph.endings(task.via.len(), pose).min())
            else {
                continue;
            };
            if self.best.is_none_or(|best| cost < best.cost) {
                self.best = Some(Finish { cost, target, last });
            }
            if let Some(known) = self.costs.get_mut(target) {
                let is_first = std::mem::replace(known, cost) == T::INF;
                self.unreached -= usize::from(is_first);
                // Costs only fall from here, so the bound is worked out once.
                if is_first && self.unreached == 0 {
                    self.dearest = self.costs.iter().copied().fold(cost, T::max);
                }
            }
        }
    }

    /// The highest estimate that is still worth following.
    pub(super) fn bound(&self, task: &Task<'_>) -> T {
        self.limit.min(match (task.reach, self.best) {
            (Reach::Each, _) => self.dearest,
            (reach, Some(best)) => reach.above(best.cost),
            (_, None) => T::MAX,
        })
    }

    /// The highest cost that is within the task's limit.
    pub fn limit(&self) -> T {
        self.limit.min(T::INF - 1.into())
    }

    /// The best route, if it is within the limit.
    pub fn finish(&self) -> Option<Finish<T>> {
        self.best.filter(|best| best.cost <= self.limit)
    }
}

impl Reach {
    /// The highest cost of interest, once a route of cost `best` is known.
    pub(super) fn above<T: Lane>(self, best: T) -> T {
        match self {
            Reach::Best | Reach::Each | Reach::Waypoint => best - 1.into(),
            Reach::Within(margin) => {
                Some(best + T::clamped(margin)).filter(|&sum| sum < T::INF).unwrap_or(T::MAX)
            }
        }
    }
}
