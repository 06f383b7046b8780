//! Long tours, searched a leg at a time, so that the memory stays that of one leg, and mostly the sums do too.
//!
//! A leg ends with the final cost of every state at its waypoint, and the next goes on from those. Which of them the
//! best route passes is known only later, so the way into each is kept for as long as a later one goes on from it.

use super::journey::Journey;
use crate::lanes::{Lane, Ticks};
use crate::map::{Heading, Pose};
use crate::model::Ranking;
use crate::router::Router;
use crate::search::{Attempt, Plan, Reach, Task, Walk};
use crate::support::Meter;
use crate::support::stats::Stats;

/// The moves of a best route, and the headings in its end cells.
pub(super) struct Traced {
    pub walk: Walk,
    pub headings: [Option<Heading>; 2],
    pub stats: Stats,
}

/// The best way over one leg into a state, and the state that it begins in.
struct Way {
    walk: Walk,
    first: usize,
    last: usize,
}

impl Router {
    /// The best route of a task with waypoints. There is none if a leg has shown that it is quicker to search them all at once.
    pub(super) fn tour<T: Lane>(
        &self,
        journey: &Journey<'_>,
        (plan, whole): (Plan, &Task<'_>),
        meter: &mut Meter<'_>,
    ) -> Attempt<Option<Traced>> {
        let (mut lease, mut legs) = (self.lease(), Vec::<Vec<Way>>::new());
        let (mut handed, mut limit, before) = (Vec::new(), whole.limit, meter.done);
        let stops = lease.collect(whole.via.iter().copied().map(Pose::from))?;
        loop {
            let leg = legs.len();
            let sources = leg.checked_sub(1).map_or(whole.sources, |at| &stops[at..=at]);
            let mut task = Task { sources, handed: &handed, via: &[], limit, ..*whole };
            if leg < stops.len() {
                (task.via, task.targets) = (&whole.via[leg..=leg], &stops[leg..=leg]);
                task.reach = Reach::Waypoint;
            }
            let mut search =
                self.begin_steered::<T>((plan, &task), journey.landmarks.as_ref(), meter)?;
            if !Router::finish_leg(&mut search, &task, meter.done - before, meter)? {
                return Ok(None);
            }
            let stats = search.stats(task.algorithm, meter.done).in_unit("tile visits, leg by leg");
            if let Some(finish) = search.goals.finish() {
                let (walk, mut first) = search.trace(&task, finish.last, meter)?;
                let mut walks = lease.with_capacity(legs.len() + 1)?;
                walks.push(walk);
                for ways in legs.into_iter().rev() {
                    let way = ways.into_iter().find(|way| way.last == first);
                    let way = way.expect("every cost that is handed on has its way");
                    walks.push(way.walk);
                    first = way.first;
                }
                let source = search.program.table.source_heading(first).flatten();
                let headings = [source, task.targets[finish.target].heading];
                return Ok(Some(Traced {
                    walk: Walk::joined(&walks, self.lease())?,
                    headings,
                    stats,
                }));
            }

            let (mut costs, mut ways) =
                (vec![Ticks::MAX; search.program.table.states()], Vec::new());
            for (node, cost) in search.arrivals(&task) {
                let (walk, first) = search.trace(&task, node, meter)?;
                costs[node.state] = cost;
                ways.push(Way { walk, first, last: node.state });
            }
            let Some(least) = costs.iter().copied().min().filter(|_| !ways.is_empty()) else {
                let tiles = search.store.places().len();
                return Err(self.unreachable(journey, (leg, tiles), stats, meter).into());
            };
            // From a cost that ranks by several criteria, nothing can be taken away.
            if plan.ranking == Ranking::default() {
                costs.iter_mut().filter(|cost| **cost < Ticks::MAX).for_each(|cost| *cost -= least);
                limit -= least;
            }
            drop_dead_ends(&mut legs, &ways);
            lease.take::<Way>(2)?;
            lease.push(&mut legs, ways)?;
            handed = costs;
        }
    }
}

/// Drops the ways over some legs that lead to none of those over the next.
fn drop_dead_ends<'a>(legs: &'a mut [Vec<Way>], mut next: &'a [Way]) {
    for ways in legs.iter_mut().rev() {
        let count = ways.len();
        ways.retain(|way| next.iter().any(|onward| onward.first == way.last));
        if ways.len() == count {
            break;
        }
        ways.shrink_to_fit();
        next = ways;
    }
}
