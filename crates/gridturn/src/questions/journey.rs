//! The ends and waypoints of a question, checked and placed on the sheet.

use std::sync::{Arc, PoisonError};

use super::query::{Ends, Query};
use crate::lanes::Ticks;
use crate::map::{Cell, Heading, Pose, Position, Site};
use crate::model::Overlay;
use crate::router::Router;
use crate::router::regions::sealed_side;
use crate::search::{Landmarks, Task};
use crate::support::error::Reason;
use crate::support::stats::Stats;
use crate::support::{Error, Lease, Meter, Result};

pub(super) struct Journey<'a> {
    /// Those that are open.
    pub starts: Vec<Pose>,
    pub goals: Vec<Pose>,
    pub via: Vec<Cell>,
    /// The most that a route may cost.
    pub limit: Option<Ticks>,
    pub overlay: Option<&'a Overlay>,
    pub landmarks: Option<Arc<Landmarks>>,
    pub lease: Lease,
}

/// A failed search of less work than this is as quick to repeat as to remember.
const WORTH_REMEMBERING: u64 = 128;

impl Journey<'_> {
    pub fn task<'a>(&'a self, router: &'a Router) -> Task<'a> {
        Task {
            via: &self.via,
            targets: &self.goals,
            limit: self.limit.unwrap_or(Ticks::MAX),
            overlay: self.overlay,
            ..Task::flood(&router.model, &self.starts)
        }
    }

    /// The cells of which a route must touch one, after passing so many of its starts and waypoints.
    pub fn stage(&self, at: usize) -> impl Iterator<Item = Cell> + Clone {
        let (poses, via) = match at.checked_sub(1) {
            None => (&self.starts[..], None),
            Some(at) if at < self.via.len() => (&[][..], Some(self.via[at])),
            Some(_) => (&self.goals[..], None),
        };
        poses.iter().map(|pose| pose.cell).chain(via)
    }

    /// With a limit it is not known whether any route exists, and so never said.
    pub fn no_route(&self, stats: Stats) -> Error {
        Error::NoRoute {
            reason: if self.limit.is_some() { Reason::OverMaxCost } else { Reason::Unreachable },
            stats,
        }
    }
}

impl Router {
    /// The position itself if it is open. Otherwise the nearest on its layer that is, with the same
    /// heading, within a distance on the ground. Of several equally near it is the first in reading order.
    ///
    /// ```
    /// use gridturn::{Grid, Router, Rules};
    ///
    /// let router = Router::new(Grid::new(1, 3)?.with_blocked(&[true, true, false])?, Rules::default())?;
    /// assert_eq!((router.snap((0, 0), 2.0)?, router.snap((0, 0), 1.9)?), (Some((0, 2).into()), None));
    /// # Ok::<(), gridturn::Error>(())
    /// ```
    pub fn snap(&self, position: impl Into<Position>, distance: f64) -> Result<Option<Position>> {
        let pose =
            self.snapped(self.place(position.into())?, distance, &mut Meter::new(&|_| Ok(())))?;
        Ok(self.model.admits(pose).then(|| self.model.shape().position(pose)))
    }

    fn snapped(&self, pose: Pose, distance: f64, meter: &mut Meter<'_>) -> Result<Pose> {
        if distance.is_nan() || distance < 0.0 {
            return Err(Error::input(format!("the distance to snap is 0 or more, not {distance}")));
        }
        if distance == 0.0 || self.model.admits(pose) {
            return Ok(pose);
        }
        let sides = self.grid().scale.sides_at(self.model.shape().site(pose.cell).row as f64 + 0.5);
        let is_open = |cell| self.model.admits(Pose { cell, ..pose });
        let nearest =
            self.nearest_cell(pose.cell, sides, (distance * (1.0 + 1e-9)).powi(2), meter, is_open)?;
        Ok(Pose { cell: nearest.map_or(pose.cell, |(_, cell)| cell), ..pose })
    }

    /// The first of the nearest cells of a layer that are `wanted`, and its squared distance, if that is no more than `most`.
    /// It looks in growing squares, where a cell has this height and width.
    pub(super) fn nearest_cell(
        &self,
        centre: Cell,
        (height, width): (f64, f64),
        mut most: f64,
        meter: &mut Meter<'_>,
        wanted: impl Fn(Cell) -> bool,
    ) -> Result<Option<(f64, Cell)>> {
        let (shape, mut best) = (self.model.shape(), None);
        let (site, rows, cols) = (shape.site(centre), shape.rows as isize, shape.cols as isize);
        for radius in 0..rows.max(cols) {
            if (radius as f64 * height.min(width)).powi(2) > most {
                break;
            }
            let span = |at: usize, len: isize| {
                (-radius).max(-(at as isize))..=radius.min(len - 1 - at as isize)
            };
            let sides = |at, len| {
                [-radius, radius].into_iter().filter(move |side| span(at, len).contains(side))
            };
            let level = sides(site.row, rows)
                .flat_map(|down| span(site.col, cols).map(move |across| (down, across)));
            let upright = sides(site.col, cols)
                .flat_map(|across| span(site.row, rows).map(move |down| (down, across)));
            for (down, across) in level.chain(upright) {
                meter.spend(1)?;
                let found = (
                    (down as f64 * height).powi(2) + (across as f64 * width).powi(2),
                    centre.shifted((down, across)),
                );
                if found.0 <= most && best.is_none_or(|best| found < best) && wanted(found.1) {
                    (best, most) = (Some(found), found.0);
                }
            }
        }
        Ok(best)
    }

    /// A position that a user gave, on the sheet.
    #[inline]
    pub(super) fn place(&self, position: Position) -> Result<Pose> {
        let (cell, headings) = (self.model.shape().place(position.site)?, self.rules().headings());
        match position.heading.filter(|heading| !headings.contains(heading)) {
            None => Ok(Pose { cell, heading: position.heading }),
            Some(heading) => Err(unknown_heading(position, heading, headings)),
        }
    }

    pub(super) fn place_all(
        &self,
        positions: impl Iterator<Item = Position>,
        (heading, snap): (Option<Heading>, f64),
        lease: &mut Lease,
        meter: &mut Meter<'_>,
    ) -> Result<Vec<Pose>> {
        let mut poses = lease.with_capacity(positions.size_hint().0)?;
        for position in positions {
            let pose =
                self.place(Position { heading: position.heading.or(heading), ..position })?;
            lease.push(
                &mut poses,
                if snap == 0.0 { pose } else { self.snapped(pose, snap, meter)? },
            )?;
        }
        Ok(poses)
    }

    /// The starts given or, if there are none, the default ones. Closed ones are among them.
    pub(super) fn starts(
        &self,
        ends: &Ends,
        snap: f64,
        lease: &mut Lease,
        meter: &mut Meter<'_>,
    ) -> Result<Vec<Pose>> {
        match ends.given.is_empty() {
            true => {
                self.place_all(self.default_start_positions(), (ends.heading, snap), lease, meter)
            }
            false => self.place_all(ends.given.iter().copied(), (ends.heading, snap), lease, meter),
        }
    }

    pub(super) fn goals(
        &self,
        ends: &Ends,
        snap: f64,
        lease: &mut Lease,
        meter: &mut Meter<'_>,
    ) -> Result<Vec<Pose>> {
        match ends.given.is_empty() {
            true => {
                self.place_all(self.default_goal_positions(), (ends.heading, snap), lease, meter)
            }
            false => self.place_all(ends.given.iter().copied(), (ends.heading, snap), lease, meter),
        }
    }

    pub(super) fn waypoints(
        &self,
        via: &[Site],
        snap: f64,
        lease: &mut Lease,
        meter: &mut Meter<'_>,
    ) -> Result<Vec<Cell>> {
        let poses =
            self.place_all(via.iter().map(|&site| site.into()), (None, snap), lease, meter)?;
        lease.collect(poses.into_iter().map(|pose| pose.cell))
    }

    /// The journey of a query, without its limit.
    pub(super) fn journey(&self, query: &Query, meter: &mut Meter<'_>) -> Result<Journey<'static>> {
        self.pool.making_room(|| {
            let mut lease = self.lease();
            let starts = self.starts(&query.starts, query.snap, &mut lease, meter)?;
            let goals = self.goals(&query.goals, query.snap, &mut lease, meter)?;
            let via = self.waypoints(&query.via, query.snap, &mut lease, meter)?;
            Ok(Journey { via, ..self.between(starts, goals, lease) })
        })
    }

    /// The journey between those of some poses that are open.
    pub(super) fn between<'a>(
        &self,
        mut starts: Vec<Pose>,
        mut goals: Vec<Pose>,
        lease: Lease,
    ) -> Journey<'a> {
        starts.retain(|&pose| self.model.admits(pose));
        goals.retain(|&pose| self.model.admits(pose));
        let landmarks = self.prepared.as_ref().map(|prepared| Arc::clone(&prepared.table));
        Journey { starts, goals, via: Vec::new(), limit: None, overlay: None, landmarks, lease }
    }

    /// Fails with the reason, if it is plain without a search that there is no route.
    pub(super) fn rule_out(&self, journey: &Journey<'_>) -> Result<()> {
        let regions = self.regions.read().unwrap_or_else(PoisonError::into_inner);
        let is_parted = |leg: usize| {
            !journey.stage(leg + 1).any(regions.may_join(&self.model, journey.stage(leg)))
        };
        let blocked = |reason| Err(Error::NoRoute { reason, stats: Stats::NO_SEARCH });
        if journey.starts.is_empty() {
            blocked(Reason::StartBlocked)
        } else if journey.goals.is_empty() {
            blocked(Reason::GoalBlocked)
        } else if journey.via.iter().any(|&cell| !self.model.open().contains(cell))
            || (!regions.is_empty() && (0..=journey.via.len()).any(is_parted))
        {
            Err(journey.no_route(Stats::NO_SEARCH))
        } else {
            Ok(())
        }
    }

    /// The error for a search that died out on a leg after so many tiles. If walls are the cause, the router remembers them.
    pub(super) fn unreachable(
        &self,
        journey: &Journey<'_>,
        (leg, tiles): (usize, usize),
        stats: Stats,
        meter: &mut Meter<'_>,
    ) -> Error {
        if stats.work() >= WORTH_REMEMBERING && journey.limit.is_none() && journey.overlay.is_none()
        {
            let sides = [journey.stage(leg), journey.stage(leg + 1)];
            // To remember is only a saving, so the answer stands if that is cut short.
            if let Ok(Some(cells)) =
                sealed_side(&self.model, sides, 64 * tiles, self.lease(), meter)
            {
                let _ = self.regions.write().unwrap_or_else(PoisonError::into_inner).add(
                    &self.model,
                    &cells,
                    self.lease(),
                );
            }
        }
        journey.no_route(stats)
    }
}

#[cold]
fn unknown_heading(position: Position, heading: Heading, headings: &[Heading]) -> Error {
    let known: Vec<_> = headings.iter().map(ToString::to_string).collect();
    Error::input(format!(
        "{position} faces {heading}, which is not among the rules' headings: {}",
        known.join(", ")
    ))
}
