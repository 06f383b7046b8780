//! Alternatives: the cheapest routes that keep away from those already chosen.
//!
//! Every cell near a chosen route bears one toll. The higher that is, the less the best route overlaps
//! and the more it truly costs, so a few searches close in on the least toll that makes it different enough.
//! Where the best route jumps at that toll from one valley to another, the routes between are sought by a
//! higher toll on one stretch at a time.

mod ball;

use ball::{Ball, distance};

use super::journey::Journey;
use super::query::Margin;
use super::several::AlternativesQuery;
use crate::answers::{Alternatives, Route};
use crate::map::Site;
use crate::model::Overlay;
use crate::router::Router;
use crate::search::Algorithm;
use crate::support::{Error, Lease, Meter, Result};

/// The most searches for one alternative under an even toll, and the stretches to try after those.
const SEARCHES: usize = 12;
const STRETCHES: usize = 4;
/// How many times the toll a stretch bears.
const STRETCH_TOLL: u32 = 6;
/// The finest toll and the first to try, as shares of what the best route pays for a cell.
const FINEST: f64 = 1.0 / 256.0;
const FIRST_TOLL: f64 = 0.25;
/// The factor on a toll that was too low.
const GROWTH: f64 = 3.0;
/// The share of a route's cost that is not worth another search.
const NEAR_ENOUGH: f64 = 0.003;

/// What is known of a route that a search gave.
#[derive(Clone, Copy)]
struct Trial {
    cost: f64,
    /// Its cells that overlap, and all its cells.
    near: f64,
    cells: f64,
}

/// The routes so far, and what the next must be like.
struct Choice<'a> {
    router: &'a Router,
    journey: &'a Journey<'a>,
    /// A toll of 1 on each cell near a chosen route.
    overlay: Overlay,
    ball: Ball,
    max_cost: f64,
    max_overlap: f64,
    may_cross: bool,
    /// The toll to try first.
    toll: f64,
    /// The routes found and not chosen, which may yet serve.
    spare: Vec<Route>,
    lease: Lease,
}

impl Router {
    /// The best route, and then others that are really different, each as cheap as could be found.
    ///
    /// Each is within the query's margin and overlap, and meets itself only if the best does. This is a
    /// search for good routes and no proof that there are no better or no more, but it repeats exactly.
    /// Where there is no route at all, the error is [`Error::NoRoute`].
    ///
    /// ```
    /// use gridturn::{AlternativesQuery, Grid, Query, Router, Rules};
    ///
    /// let router = Router::new(Grid::new(9, 9)?, Rules::preset("racetrack")?)?;
    /// let found = router.alternatives(&AlternativesQuery::new(Query::new()).count(2))?;
    /// // One goes by each corner, and they share only their ends.
    /// assert!(found.routes().iter().all(|route| route.cost() == 2100.0));
    /// assert_eq!(found.overlaps(), [0.0, 2.0 / 17.0]);
    /// # Ok::<(), gridturn::Error>(())
    /// ```
    pub fn alternatives(&self, query: &AlternativesQuery) -> Result<Alternatives> {
        query.check()?;
        let report = query.query.watch.listener();
        let meter = &mut Meter::new(&report);
        let journey = self.journey(&query.query, meter)?;
        let best = self.best_route(&journey, Algorithm::Auto, meter)?;
        let ends = [best.start_position().site, best.goal_position().site];
        let sides = self.sides_between(ends);
        let apart = query.apart.unwrap_or(distance(ends, sides) / 20.0);

        let per_cell = self.price_of_a_cell(best.cost(), best.cells().len());
        let mut choice = Choice {
            router: self,
            journey: &journey,
            ball: Ball { shape: self.model.shape(), sides, radius: apart * (1.0 + 1e-9) },
            overlay: (self.pool)
                .making_room(|| Overlay::new(&self.model, per_cell * FINEST, self.lease()))?,
            max_cost: match query.within {
                Margin::Cost(margin) => best.cost() + margin,
                Margin::Percent(percent) => best.cost() + best.cost() * percent / 100.0,
            },
            max_overlap: query.max_overlap,
            may_cross: best.crossing().is_some(),
            toll: per_cell * FIRST_TOLL,
            spare: Vec::new(),
            lease: self.lease(),
        };
        let stats = best.stats();
        let (routes, overlaps) = choice.choose(best, query.count, meter)?.into_iter().unzip();
        Ok(Alternatives { routes, overlaps, apart, stats: stats.with_work(meter.done) })
    }

    /// The ground from one layer, row and column to the next, midway between two sites.
    fn sides_between(&self, [from, to]: [Site; 2]) -> [f64; 3] {
        let scale = &self.grid().scale;
        let (height, width) = scale.sides_at((from.row + to.row + 1) as f64 / 2.0);
        [scale.layer_height.unwrap_or(width), height, width]
    }

    /// A cost shared among some cells, by which to scale tolls. Where they are free, it is the least price there is.
    pub(super) fn price_of_a_cell(&self, cost: f64, cells: usize) -> f64 {
        let (tick, parts) = self.model.pricing.tick();
        if cost > 0.0 { cost / cells as f64 } else { tick / parts }
    }
}

impl AlternativesQuery {
    fn check(&self) -> Result<()> {
        let (share, apart) = (self.max_overlap, self.apart.unwrap_or(0.0));
        if self.count == 0 {
            Err(Error::input("the count of alternatives is 1 or more, not 0"))
        } else if !(0.0..=1.0).contains(&share) {
            Err(Error::input(format!("max-overlap is a share from 0 to 1, or 100%, not {share}")))
        } else if !(0.0..f64::INFINITY).contains(&apart) {
            Err(Error::input(format!("the distance apart is finite and 0 or more, not {apart}")))
        } else {
            self.within.check()
        }
    }
}

impl Trial {
    fn overlap(self) -> f64 {
        self.near / self.cells
    }
}

impl Choice<'_> {
    fn is_near(&self, site: Site) -> bool {
        self.overlay.toll(self.ball.shape.cell(site)) > 0
    }

    fn trial(&self, route: &Route) -> Trial {
        let near = route.sites().filter(|&site| self.is_near(site)).count();
        Trial { cost: route.cost(), near: near as f64, cells: route.cells().len() as f64 }
    }

    fn differs(&self, trial: Trial) -> bool {
        trial.overlap() <= self.max_overlap && trial.near < trial.cells
    }

    /// The margin forgives what rounding has added to a cost.
    fn is_affordable(&self, cost: f64) -> bool {
        cost <= self.max_cost * (1.0 + 1e-12)
    }

    /// Up to so many routes from the best on, each with its overlap.
    fn choose(
        &mut self,
        best: Route,
        count: usize,
        meter: &mut Meter<'_>,
    ) -> Result<Vec<(Route, f64)>> {
        let (mut chosen, mut fullest) = (vec![(best, 0.0)], Vec::new());
        while chosen.len() < count {
            self.change_tolls(chosen[chosen.len() - 1].0.sites(), |_| 1, meter)?;
            let Some(next) = self.next(&chosen[0].0, meter)? else { break };
            // It differs from fewer routes too, so it goes before those that are dearer. They must qualify
            // again, and if too few do, the order that has room for all of them stands.
            let place = 1 + chosen[1..].partition_point(|(route, _)| route.cost() <= next.cost());
            if place < chosen.len() {
                if chosen.len() >= fullest.len() {
                    fullest =
                        [&chosen[..], &[(next.clone(), self.trial(&next).overlap())]].concat();
                }
                for (dearer, _) in chosen.drain(place..) {
                    self.change_tolls(dearer.sites(), |_| 0, meter)?;
                    self.spare.push(dearer);
                }
                self.change_tolls(
                    chosen.iter().flat_map(|(route, _)| route.sites()),
                    |_| 1,
                    meter,
                )?;
            }
            let overlap = self.trial(&next).overlap();
            chosen.push((next, overlap));
        }
        Ok(if fullest.len() > chosen.len() { fullest } else { chosen })
    }

    /// The next alternative, if one is found.
    fn next(&mut self, best: &Route, meter: &mut Meter<'_>) -> Result<Option<Route>> {
        if let Some(toll) = self.close_in(self.trial(best), meter)? {
            self.try_stretches(best, toll / 2.0, meter)?;
        }
        Ok(self.cheapest().map(|at| self.spare.remove(at)))
    }

    /// The place among the spare routes of the cheapest that would do.
    fn cheapest(&self) -> Option<usize> {
        let fits = |&at: &usize| self.differs(self.trial(&self.spare[at]));
        let by_cost =
            |&a: &usize, &b: &usize| self.spare[a].cost().total_cmp(&self.spare[b].cost());
        (0..self.spare.len()).filter(fits).min_by(by_cost)
    }

    /// Searches under even tolls. Gives the one at which the best route jumps, if a better may lie in that gap.
    fn close_in(&mut self, mut alike: Trial, meter: &mut Meter<'_>) -> Result<Option<f64>> {
        // The toll that is wanted lies between that of a route too like the others and that of one which differs.
        let (mut unlike, mut toll): (Option<Trial>, _) = (None, self.toll);
        for _ in 0..SEARCHES {
            let trial = self.search(toll, meter)?;
            let tolled = |trial: Trial| trial.cost + toll * trial.near;
            if unlike.is_some_and(|unlike| tolled(trial) >= tolled(unlike) * (1.0 - 1e-9)) {
                return Ok(Some(toll));
            }
            match self.differs(trial) {
                true => (unlike, self.toll) = (Some(trial), toll),
                false if self.is_affordable(trial.cost) => alike = trial,
                false => break,
            }
            let Some(unlike) = unlike else {
                // At such a toll, no route within the margin overlaps by a cell less.
                if toll > self.max_cost {
                    break;
                }
                toll *= GROWTH;
                continue;
            };
            // More overlap cannot save more than the toll that it would have borne.
            let room = self.max_overlap * unlike.cells - unlike.near;
            let gain = (self.toll * room).min(unlike.cost - alike.cost);
            // At this toll the two would tie, so any route that lies between them wins.
            toll = (unlike.cost - alike.cost) / (alike.near - unlike.near).max(1.0);
            if toll <= 0.0 || self.is_affordable(unlike.cost) && gain < unlike.cost * NEAR_ENOUGH {
                break;
            }
        }
        Ok(None)
    }

    /// Takes the route that comes closest to being different enough, and pushes it off as much as it lacks.
    fn try_stretches(&mut self, best: &Route, toll: f64, meter: &mut Meter<'_>) -> Result<()> {
        let to_beat = self.cheapest().map_or(f64::INFINITY, |at| self.spare[at].cost());
        let cheaper = self.spare.iter().filter(|route| route.cost() < to_beat);
        let overlap = |route: &Route| self.trial(route).overlap();
        let alike = cheaper.min_by(|a, b| overlap(a).total_cmp(&overlap(b))).unwrap_or(best);
        let mut lease = self.router.lease();
        let near = lease.collect(alike.sites().filter(|&site| self.is_near(site)))?;
        let allowed = (self.max_overlap * alike.cells().len() as f64) as usize;
        let (len, leeway) = (near.len().saturating_sub(allowed), allowed.min(near.len()));
        for stretch in 0..if len > 0 { STRETCHES.min(leeway + 1) } else { 0 } {
            let sites = near[leeway * stretch / (STRETCHES - 1)..][..len].iter().copied();
            self.change_tolls(sites.clone(), |toll| toll.min(1) * STRETCH_TOLL, meter)?;
            self.search(toll, meter)?;
            self.change_tolls(sites, |toll| toll.min(1), meter)?;
        }
        Ok(())
    }

    /// Finds the best route under a toll, and keeps it if it could be an alternative.
    fn search(&mut self, toll: f64, meter: &mut Meter<'_>) -> Result<Trial> {
        let (router, mut lease) = (self.router, self.router.lease());
        self.overlay.set_price(&router.model, toll);
        let journey = Journey {
            landmarks: self.journey.landmarks.clone(),
            starts: lease.collect(self.journey.starts.iter().copied())?,
            goals: lease.collect(self.journey.goals.iter().copied())?,
            via: lease.collect(self.journey.via.iter().copied())?,
            limit: None,
            overlay: Some(&self.overlay),
            lease,
        };
        let route = router.best_route(&journey, Algorithm::Auto, meter)?;
        let trial = self.trial(&route);
        if self.is_affordable(trial.cost) && (self.may_cross || route.crossing().is_none()) {
            router.pool.making_room(|| self.lease.take::<u8>(route.bytes()))?;
            self.spare.push(route);
        }
        Ok(trial)
    }

    /// Changes the toll on every cell that is near some sites, perhaps more than once.
    fn change_tolls(
        &mut self,
        sites: impl Iterator<Item = Site>,
        change: impl Fn(u32) -> u32,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let overlay = &mut self.overlay;
        self.ball
            .sweep(sites, meter, |cell| overlay.set_toll(cell, None, change(overlay.toll(cell))))
    }
}
