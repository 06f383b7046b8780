//! The questions that a router answers, one to a file.

pub(crate) mod check;
mod closest;
pub(crate) mod corridor;
pub(crate) mod count;
pub(crate) mod field;
mod route;

use std::sync::PoisonError;

use crate::error::{Error, Result};
use crate::lanes::Lane;
use crate::memory::Lease;
use crate::regions::sealed_side;
use crate::router::End;
use crate::search::{Search, Task};
use crate::watch::Meter;
use crate::{Cell, Pose, Query, Reason, Router, Stats};

/// The open starts, the waypoints and the open goals of a query.
struct Journey<'a> {
    starts: Vec<Pose>,
    via: &'a [Cell],
    goals: Vec<Pose>,
}

/// A failed search of fewer tiles than this is as quick to repeat as to remember.
const WORTH_REMEMBERING: usize = 32;

impl Journey<'_> {
    fn task(&self) -> Task<'_> {
        Task { via: self.via, targets: &self.goals, ..Task::flood(&self.starts) }
    }

    fn has_free_ends(&self) -> bool {
        self.via.is_empty()
            && self.starts.iter().chain(&self.goals).all(|pose| pose.heading.is_none())
    }

    /// The sets of cells that a route must touch, in order.
    fn stages(&self) -> Vec<Vec<Cell>> {
        let cells = |poses: &[Pose]| poses.iter().map(|pose| pose.cell).collect();
        let via = self.via.iter().map(|&cell| vec![cell]);
        [cells(&self.starts)].into_iter().chain(via).chain([cells(&self.goals)]).collect()
    }
}

impl Router {
    fn journey<'a>(&self, query: &'a Query) -> Result<Journey<'a>> {
        let (starts, goals) =
            (self.ends(&query.starts, End::Start)?, self.ends(&query.goals, End::Goal)?);
        query.via.iter().try_for_each(|&cell| self.grid().check_cell(cell))?;
        Ok(Journey {
            starts: self.open_only(starts),
            via: &query.via,
            goals: self.open_only(goals),
        })
    }

    /// Fails with the reason, if it is plain without a search that there is no route.
    fn rule_out(&self, journey: &Journey<'_>) -> Result<()> {
        let regions = self.regions.read().unwrap_or_else(PoisonError::into_inner);
        let parted = |pair: &[Vec<Cell>]| {
            !pair[1].iter().copied().any(regions.may_join(&self.model, &pair[0]))
        };
        let reason = if journey.starts.is_empty() {
            Reason::StartBlocked
        } else if journey.goals.is_empty() {
            Reason::GoalBlocked
        } else if journey.via.iter().any(|&cell| !self.model.open().contains(cell))
            || (!regions.is_empty() && journey.stages().windows(2).any(parted))
        {
            Reason::Unreachable
        } else {
            return Ok(());
        };
        Err(Error::NoRoute { reason, stats: Stats::NO_SEARCH })
    }

    /// The error for a search that found nothing. If walls are the cause, the router remembers them.
    fn unreachable<T: Lane>(
        &self,
        journey: &Journey<'_>,
        search: &Search<T>,
        stats: Stats,
        meter: &mut Meter<'_>,
    ) -> Error {
        let tiles = search.store.places().len();
        if tiles >= WORTH_REMEMBERING {
            let (stages, leg) = (
                journey.stages(),
                search.store.places().map(|place| place.leg as usize).max().unwrap_or(0),
            );
            let lease = || Lease::new(&self.pool.budget);
            // To remember is only a saving, so the answer stands if that is cut short.
            if let Ok(Some(cells)) = sealed_side(
                &self.model,
                [&stages[leg], &stages[leg + 1]],
                64 * tiles,
                lease(),
                meter,
            ) {
                let _ = self.regions.write().unwrap_or_else(PoisonError::into_inner).add(
                    &self.model,
                    &cells,
                    lease(),
                );
            }
        }
        Error::NoRoute { reason: Reason::Unreachable, stats }
    }
}
