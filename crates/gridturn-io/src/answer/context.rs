//! What a picture asks of the router that gave an answer. Nothing is asked for any other format.

use gridturn::{FieldQuery, Query, Reason, Route, Router};

use super::{Answer, Body};

/// On a larger map, finding all that a start can reach would take far longer than the answer did.
const MOST_FLOODED: usize = 1 << 24;

// Each of these only adds to a picture, which is drawn without it where the router cannot tell.
impl Answer<'_> {
    /// The router, if its rules may close cells that are no walls.
    pub(crate) fn closer(&self) -> Option<&Router> {
        self.router.filter(|router| {
            let rules = router.rules();
            let has_clearance = rules.clearance() > 0.0 || rules.clearance_distance() > 0.0;
            has_clearance || rules.size() != (1, 1) || rules.body().is_some()
        })
    }

    /// A cheapest route of a corridor, unless the map has changed so that none costs what it did.
    pub(crate) fn best_route(&self) -> Option<Route> {
        let Body::Corridor(corridor) = &self.body else { return None };
        let query = self.starts.iter().copied().fold(Query::new(), Query::from);
        let query = self.goals.iter().copied().fold(query, Query::to);
        let route = self.router?.route(&self.via.iter().copied().fold(query, Query::via)).ok()?;
        let is_inside = |site| {
            let at = corridor.sites.first_from(site);
            at < corridor.costs.len() && corridor.sites.get(at) == site
        };
        let is_best = (route.cost() - corridor.cost).abs() <= 2e-6 * corridor.cost;
        (is_best && route.sites().all(is_inside)).then_some(route)
    }

    /// Where a goal was out of reach, the cost from the starts to each cell, in reading order.
    pub(crate) fn reach(&self) -> Option<Vec<f32>> {
        let starts = match &self.body {
            Body::NoRoute(Reason::Unreachable) => self.starts.to_vec(),
            Body::Route(route) if !route.reached() => vec![route.start_position()],
            _ => return None,
        };
        let is_small =
            |grid: &gridturn::Grid| grid.layers() * grid.rows() * grid.cols() <= MOST_FLOODED;
        let router = self.router.filter(|router| is_small(router.grid()) && !starts.is_empty())?;
        router.field(&FieldQuery::from(starts)).ok().map(|field| field.into_values())
    }
}
