//! Checks a route that the user brings.

use super::audit::Audit;
use super::bill::Bill;
use super::query::{Ends, Query};
use super::reading::read_moves;
use crate::answers::Check;
use crate::map::{Cell, Heading, Pose, Site};
use crate::router::Router;
use crate::support::{Error, Lease, Meter, Result};

impl Router {
    /// The cost of a route, and each rule that it breaks.
    ///
    /// Ends that the query does not give are the route's own first and last cells. A cell off the
    /// map is an error. Where the cells can be read in several ways, as steps forward or backward or as
    /// links, it takes the cheapest that is legal.
    ///
    /// ```
    /// use gridturn::{Cell, Grid, Query, Router, Rules};
    ///
    /// let router = Router::new(Grid::new(1, 2)?, Rules::preset("racetrack")?)?;
    /// let there_and_back = [(0, 0), (0, 1), (0, 0)].map(Cell::from);
    /// let check = router.check(&there_and_back, &Query::new())?;
    /// assert_eq!(check.violations()[0].rule(), "max-turn");
    /// # Ok::<(), gridturn::Error>(())
    /// ```
    pub fn check(&self, cells: &[Cell], query: &Query) -> Result<Check> {
        self.check_sites(cells.iter().copied(), query)
    }

    /// The same for cells on any layer.
    pub fn check_sites(
        &self,
        sites: impl IntoIterator<Item = impl Into<Site>>,
        query: &Query,
    ) -> Result<Check> {
        let (report, shape, mut lease, mut cells) =
            (query.watch.listener(), self.model.shape(), self.lease(), Vec::new());
        let mut sites = sites.into_iter();
        self.pool.making_room(|| lease.make_room(&mut cells, sites.size_hint().0))?;
        sites.try_for_each(|site| lease.push(&mut cells, shape.place(site.into())?))?;
        if cells.is_empty() {
            return Err(Error::input("a route has at least one cell"));
        }
        self.pool.making_room(|| self.check_cells(&cells, query, &mut Meter::new(&report)))
    }

    fn check_cells(&self, cells: &[Cell], query: &Query, meter: &mut Meter<'_>) -> Result<Check> {
        let (model, last, mut lease) = (&self.model, cells.len() - 1, self.lease());
        let mut audit = Audit { model, cells, moves: &[], found: Vec::new(), lease: self.lease() };
        let starts =
            self.end_headings(&mut audit, ("from", 0), &query.starts, query.snap, meter)?;
        let goals = self.end_headings(&mut audit, ("to", last), &query.goals, query.snap, meter)?;
        miss_waypoints(
            &mut audit,
            &self.waypoints(&query.via, query.snap, &mut lease, meter)?,
            &mut lease,
        )?;
        let moves = read_moves(model, cells, [&starts, &goals], &mut lease, meter)?;
        audit.moves = &moves;
        audit.route(meter)?;

        // Of several poses in an end cell, the route gets the pair that suits it best.
        let mut judged = Vec::new();
        for (start, goal) in
            starts.iter().flat_map(|&start| goals.iter().map(move |&goal| (start, goal)))
        {
            meter.spend(cells.len())?;
            let mut ends = Audit { found: Vec::new(), lease: self.lease(), ..audit };
            ends.ends(start, goal)?;
            judged.push((ends.found, Bill::of(model, cells, &moves, [start, goal])));
        }
        let (at_ends, bill) = judged
            .into_iter()
            .min_by_key(|(found, bill)| (found.len(), bill.total(), bill.turns))
            .unwrap_or_default();
        let Audit { found: mut violations, lease: mut held, .. } = audit;
        held.make_room(&mut violations, at_ends.len())?;
        violations.splice(..0, at_ends);
        // The sort needs room for half of them.
        held.take::<crate::Violation>(violations.len() / 2)?;
        violations.sort_by_key(|violation| violation.index);
        let has_no_price = |rule| match rule {
            "wall" => model.grid.has_weights() || model.rules.slope_cost.is_some(),
            _ => ["heading-weights", "slope-cost"].contains(&rule),
        };
        let is_priced =
            !bill.incomplete && !violations.iter().any(|violation| has_no_price(violation.rule));
        let cost = is_priced.then(|| model.pricing.cost(bill.total())).transpose()?;
        Ok(Check { cost, links: bill.links, turns: bill.turns, moves, violations })
    }

    /// The headings that the query offers in the end cell at a place; at least one.
    fn end_headings(
        &self,
        audit: &mut Audit<'_>,
        (rule, at): (&'static str, usize),
        ends: &Ends,
        snap: f64,
        meter: &mut Meter<'_>,
    ) -> Result<Vec<Option<Heading>>> {
        let (shape, cell, mut lease) = (self.model.shape(), audit.cells[at], self.lease());
        let poses: Vec<Pose> = match ends.given.is_empty() {
            true => self.place_all(
                [shape.site(cell).into()].into_iter(),
                (ends.heading, 0.0),
                &mut lease,
                meter,
            )?,
            false => {
                self.place_all(ends.given.iter().copied(), (ends.heading, snap), &mut lease, meter)?
            }
        };
        let mut headings = lease
            .collect(poses.iter().filter(|pose| pose.cell == cell).map(|pose| pose.heading))?;
        if headings.is_empty() {
            let verb = if rule == "from" { "starts" } else { "ends" };
            let others = if poses.len() > 1 { " or another of those given" } else { "" };
            audit.report(
                rule,
                at,
                format!(
                    "the route {verb} at {}, not at {}{others}",
                    audit.name(at),
                    shape.name(poses[0].cell)
                ),
            )?;
            headings.push(None);
        }
        headings.sort_unstable();
        headings.dedup();
        Ok(headings)
    }
}

fn miss_waypoints(audit: &mut Audit<'_>, via: &[Cell], lease: &mut Lease) -> Result<()> {
    // A scan for each waypoint that is missed would take the route's length every time.
    let mut by_cell =
        lease.collect(audit.cells.iter().copied().zip(0_usize..).filter(|_| !via.is_empty()))?;
    by_cell.sort_unstable();
    let mut at = 0;
    for &waypoint in via {
        match by_cell.get(by_cell.partition_point(|&entry| entry < (waypoint, at))) {
            Some(&(cell, further)) if cell == waypoint => at = further,
            _ => {
                let message = format!(
                    "from {} on, the route misses the waypoint {}",
                    audit.name(at),
                    audit.model.shape().name(waypoint)
                );
                audit.report("via", at, message)?;
            }
        }
    }
    Ok(())
}
