//! Runs the engines of `shortcuts/`, and makes a route of the corners that they give.

use super::bill::Bill;
use super::journey::Journey;
use super::strategy::{Shortcut, before_looking, race};
use crate::answers::Route;
use crate::map::{Cell, Heading, Move};
use crate::router::Router;
use crate::search::{Bearings, Walk};
use crate::shortcuts::{Jumps, Terms, few_bends};
use crate::support::stats::Stats;
use crate::support::{Meter, Result};

impl Router {
    /// The best route of a journey between two cells, unless the shortcut cannot tell.
    pub(super) fn take_shortcut(
        &self,
        shortcut: Shortcut,
        journey: &Journey<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Route>> {
        let (start, goal) = (journey.starts[0].cell, journey.goals[0].cell);
        match shortcut {
            Shortcut::BendScan { spare } => few_bends(self.model.open(), start, goal, spare)
                .map(|corners| {
                    self.by_corners(journey, &corners, Stats::new("bend scan", 1, "scan"))
                })
                .transpose(),
            Shortcut::JumpPoints { prices } => {
                self.pool.making_room(|| self.jump(journey, prices, meter)).map(Some)
            }
        }
    }

    fn jump(
        &self,
        journey: &Journey<'_>,
        prices: [u64; 2],
        meter: &mut Meter<'_>,
    ) -> Result<Route> {
        let (start, goal) = (journey.starts[0].cell, journey.goals[0].cell);
        let bearings = journey
            .landmarks
            .as_ref()
            .map(|table| Bearings::new(table, (&[], [goal].into_iter()), false, self.lease()));
        let bearings = bearings.transpose()?;
        let limit = journey.limit.and_then(|limit| limit.try_into().ok()).unwrap_or(u64::MAX);
        let terms = Terms {
            open: self.model.open(),
            prices,
            start,
            goal,
            limit,
            bearings: bearings.as_ref(),
        };
        let back = Terms { start: goal, goal: start, bearings: None, ..terms };
        let begun = |terms| -> Result<_> {
            let mut jumps =
                self.pool.lend(|_| true, || Jumps::new(self.model.shape(), self.lease()))?;
            jumps.begin(terms)?;
            Ok(jumps)
        };

        let (mut ahead, mut lease, level) = (begun(&terms)?, self.lease(), self.pool.level);
        let corners = if ahead.advance(level, &terms, before_looking(start, goal), meter)? {
            ahead.corners(&terms, &mut lease)?
        } else {
            let mut behind = begun(&back)?;
            let is_behind = race(|is_behind, points| match is_behind {
                true => behind.advance(level, &back, points, meter),
                false => ahead.advance(level, &terms, points, meter),
            })?;
            let (first, its_terms) = if is_behind { (&behind, &back) } else { (&ahead, &terms) };
            first.corners(its_terms, &mut lease)?
        };
        let stats = Stats::new("jump points", meter.done, "points expanded")
            .guided_by(bearings.as_ref().map(|_| "landmarks"));
        let Some(mut corners) = corners else {
            let tiles = ahead.tiles();
            drop(ahead);
            return Err(self.unreachable(journey, (0, tiles), stats, meter));
        };
        if corners[0] != start {
            corners.reverse();
        }
        self.by_corners(journey, &corners, stats)
    }

    /// The route that runs straight from each cell to the next, if it is within the journey's limit.
    fn by_corners(&self, journey: &Journey<'_>, corners: &[Cell], stats: Stats) -> Result<Route> {
        let runs = corners.windows(2).filter_map(|pair| {
            let (rows, cols) = pair[0].offset_to(pair[1]);
            Some((
                pair[0],
                Heading::from_offset(rows.signum(), cols.signum())?,
                rows.abs().max(cols.abs()),
            ))
        });
        let steps = runs.clone().map(|run| run.2 as usize).sum();
        let mut walk = self.pool.making_room(|| Walk::from(corners[0], steps, self.lease()))?;
        for (from, heading, steps) in runs {
            let (rows, cols) = heading.offset();
            walk.cells.extend((1..=steps).map(|step| from.shifted((rows * step, cols * step))));
            walk.moves.resize(walk.cells.len() - 1, Move::Forward(heading));
        }
        let cost = || Bill::of(&self.model, &walk.cells, &walk.moves, [None; 2]).total();
        match journey.limit.is_some_and(|limit| cost() > limit) {
            true => Err(journey.no_route(stats)),
            false => walk.into_route(&self.model, [None; 2], stats),
        }
    }
}
