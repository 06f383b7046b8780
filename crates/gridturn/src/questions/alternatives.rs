//! Alternatives: the cheapest routes that keep away from those already chosen.
//!
//! Every cell near a chosen route bears one toll. The higher that is, the less the best route overlaps
//! and the more it truly costs, so a few searches close in on the least toll that makes it different enough.

use std::ops::Range;

use super::journey::Journey;
use super::query::Margin;
use super::several::AlternativesQuery;
use crate::answers::{Alternatives, Route};
use crate::map::{Shape, Site};
use crate::model::Overlay;
use crate::router::Router;
use crate::search::Algorithm;
use crate::support::{Error, Lease, Meter, Result};

/// The most searches for one alternative.
const SEARCHES: usize = 12;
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
        let (mut routes, mut overlaps) = (vec![best], vec![0.0]);
        while let Some(last) = routes.last().filter(|_| routes.len() < query.count) {
            choice.keep_from(last, apart, sides, meter)?;
            let Some(next) = choice.next(choice.trial(last), meter)? else { break };
            overlaps.push(choice.trial(&next).overlap());
            routes.push(next);
        }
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
    fn trial(&self, route: &Route) -> Trial {
        let shape = self.router.model.shape();
        let near = route.sites().filter(|&site| self.overlay.toll(shape.cell(site)) > 0).count();
        Trial { cost: route.cost(), near: near as f64, cells: route.cells().len() as f64 }
    }

    fn differs(&self, trial: Trial) -> bool {
        trial.overlap() <= self.max_overlap && trial.near < trial.cells
    }

    /// The margin forgives what rounding has added to a cost.
    fn is_affordable(&self, cost: f64) -> bool {
        cost <= self.max_cost * (1.0 + 1e-12)
    }

    /// The next alternative, if one is found. `alike` is the route that was chosen last.
    fn next(&mut self, mut alike: Trial, meter: &mut Meter<'_>) -> Result<Option<Route>> {
        // The toll that is wanted lies between that of a route too like the others and that of one which differs.
        let (mut unlike, mut toll): (Option<Trial>, _) = (None, self.toll);
        for _ in 0..SEARCHES {
            let trial = self.search(toll, meter)?;
            let tolled = |trial: Trial| trial.cost + toll * trial.near;
            if unlike.is_some_and(|unlike| tolled(trial) >= tolled(unlike) * (1.0 - 1e-9)) {
                break;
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
            // No mixture of the two would save more than this.
            let spare = self.max_overlap * unlike.cells - unlike.near;
            toll = (unlike.cost - alike.cost) / (alike.near - unlike.near).max(1.0);
            if toll <= 0.0
                || self.is_affordable(unlike.cost) && toll * spare < unlike.cost * NEAR_ENOUGH
            {
                break;
            }
        }
        let fits = |&at: &usize| self.differs(self.trial(&self.spare[at]));
        let by_cost =
            |&a: &usize, &b: &usize| self.spare[a].cost().total_cmp(&self.spare[b].cost());
        Ok((0..self.spare.len()).filter(fits).min_by(by_cost).map(|at| self.spare.remove(at)))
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

    /// Puts the toll on every cell within a distance of a route.
    fn keep_from(
        &mut self,
        route: &Route,
        apart: f64,
        sides: [f64; 3],
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let shape = self.router.model.shape();
        let (ball, mut before) = (Ball { shape, sides, radius: apart * (1.0 + 1e-9) }, None);
        for site in route.sites() {
            for (layer, row) in ball.lines(site) {
                // The cell before has done most of the line.
                let cols = ball.cols(site, layer, row);
                let done = before.map_or(0..0, |before| ball.cols(before, layer, row));
                let fresh = (cols.start..cols.end.min(done.start))
                    .chain(cols.start.max(done.end)..cols.end);
                meter.spend(1)?;
                for col in fresh {
                    meter.spend(1)?;
                    self.overlay.set_toll(shape.cell(Site { layer, row, col }), None, 1)?;
                }
            }
            before = Some(site);
        }
        Ok(())
    }
}

fn distance([from, to]: [Site; 2], sides: [f64; 3]) -> f64 {
    let apart = [(from.layer, to.layer), (from.row, to.row), (from.col, to.col)];
    let squares =
        apart.iter().zip(sides).map(|(&(a, b), side)| (a.abs_diff(b) as f64 * side).powi(2));
    squares.sum::<f64>().sqrt()
}

/// The cells of a map within a radius of some centre.
struct Ball {
    shape: Shape,
    sides: [f64; 3],
    radius: f64,
}

impl Ball {
    /// The layers and rows that it may reach.
    fn lines(&self, centre: Site) -> impl Iterator<Item = (usize, usize)> {
        let rows = around(centre.row, self.radius / self.sides[1], self.shape.rows);
        around(centre.layer, self.radius / self.sides[0], self.shape.layers)
            .flat_map(move |layer| rows.clone().map(move |row| (layer, row)))
    }

    fn cols(&self, centre: Site, layer: usize, row: usize) -> Range<usize> {
        let off = distance([centre, Site { layer, row, ..centre }], self.sides);
        let half = ((self.radius - off) * (self.radius + off)).sqrt() / self.sides[2];
        if off <= self.radius { around(centre.col, half, self.shape.cols) } else { 0..0 }
    }
}

fn around(centre: usize, reach: f64, len: usize) -> Range<usize> {
    let reach = (reach as usize).min(len);
    centre.saturating_sub(reach)..(centre + reach + 1).min(len)
}
