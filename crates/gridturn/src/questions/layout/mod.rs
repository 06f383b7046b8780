//! Layouts: many nets that keep out of each other's way.

mod board;
mod improve;
mod negotiation;
mod setbacks;
mod tree;
mod vacancies;
mod wiring;

use std::rc::Rc;

use board::Board;
use negotiation::{Negotiation, Party};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;
use rustc_hash::FxHashSet;
use setbacks::Setback;
use tree::Tree;
use vacancies::Vacancies;
use wiring::{Spacing, Wiring};

use super::several::LayoutQuery;
use crate::answers::{FailedNet, LaidNet, Layout, NetFailure, Route};
use crate::map::{Cell, Pose};
use crate::router::Router;
use crate::support::stats::Stats;
use crate::support::{Error, Lease, Meter, Result};

impl Router {
    /// Lays many nets so that no two share a cell, the cells that a knight step passes included, and no
    /// two diagonals cross.
    ///
    /// It lays as many as it can and then makes them cheap. This is a search for a good layout and no proof
    /// of the best, but it repeats exactly. A net that it cannot lay is among [`Layout::failed`] and takes no
    /// room, not even at its ends. Where a net itself makes no sense, [`Error::net`] tells which.
    ///
    /// ```
    /// use gridturn::{Grid, LayoutQuery, Net, Router, Rules};
    ///
    /// let router = Router::new(Grid::new(5, 5)?, Rules::default())?;
    /// let nets = [Net::new("A", [(2, 0), (2, 4)]), Net::new("B", [(0, 2), (4, 2)])];
    /// assert_eq!(router.layout(&LayoutQuery::new(nets.clone()))?.failed().len(), 1);
    ///
    /// let layout = router.layout(&LayoutQuery::new(nets).crossing_cost(3.0))?;
    /// assert_eq!((layout.cost(), layout.crossings()), (11.0, &[(2, 2).into()][..]));
    /// # Ok::<(), gridturn::Error>(())
    /// ```
    pub fn layout(&self, query: &LayoutQuery) -> Result<Layout> {
        query.check()?;
        self.pool.making_room(|| self.lay_out(query))
    }

    fn lay_out(&self, query: &LayoutQuery) -> Result<Layout> {
        let (clear, total) = (std::cell::Cell::new(0), Some(query.nets.len() as u64));
        let report = |_| query.watch.report(clear.get() as u64, total);
        let (meter, mut lease) = (&mut Meter::new(&report), self.lease());
        let ends = self.place_nets(query, &mut lease, meter)?;
        let spacing = Spacing { gap: query.gap, may_cross: query.crossing_cost.is_some() };

        // The nets that can be laid alone, and their places among all.
        let (mut parties, mut places, mut setbacks) = (Vec::new(), Vec::new(), Vec::new());
        for (index, ends) in ends.iter().enumerate() {
            match self.party(ends, spacing, meter)? {
                Ok(party) => {
                    lease.push(&mut parties, party)?;
                    lease.push(&mut places, index)?;
                }
                Err(setback) => lease.push(&mut setbacks, (index, setback))?,
            }
        }
        let routes = || parties.iter().flat_map(|party| &party.alone.branches);
        let per_cell = self.price_of_a_cell(
            routes().map(Route::cost).sum(),
            routes().map(|route| route.cells().len()).sum(),
        );
        let crossing_cost = query.crossing_cost.unwrap_or(0.0);
        let mut negotiation = Negotiation {
            board: Board::new(self, per_cell, crossing_cost)?,
            vacancies: Vacancies::new(&self.model, parties.len(), self.lease())?,
            laid: lease.filled(parties.len(), None)?,
            random: ChaCha8Rng::seed_from_u64(query.seed),
            parties: &parties,
            effort: 0,
            clear: &clear,
            spacing,
            crossing_cost,
            meter,
        };
        negotiation.run()?;
        for (party, setback) in negotiation.setbacks()? {
            lease.push(&mut setbacks, (places[party], setback))?;
        }
        setbacks.sort_unstable_by_key(|&(index, _)| index);

        let shape = self.model.shape();
        let name = |index: usize| query.nets[index].name().to_owned();
        let positions = |index: usize| ends[index].iter().map(|&end| shape.position(end)).collect();
        let (mut nets, mut crossings) = (Vec::new(), Vec::new());
        for ((wiring, party), &index) in negotiation.laid.iter().zip(&parties).zip(&places) {
            let Some(wiring) = wiring else { continue };
            crossings.extend(negotiation.board.crossings(wiring));
            lease.take::<u8>(wiring.branches.iter().map(Route::bytes).sum())?;
            let (cost, alone) = (wiring.cost(), party.alone.cost());
            nets.push(LaidNet {
                name: name(index),
                ends: positions(index),
                branches: wiring.branches.clone(),
                // Other nets may have pushed a tree into a better shape than it found alone.
                alone: if wiring.branches.len() > 1 { alone.min(cost) } else { alone },
                index,
                cost,
            });
        }
        let sites = |mut cells: Vec<Cell>| {
            cells.sort_unstable();
            cells.dedup();
            cells.into_iter().map(|cell| shape.site(cell)).collect::<Vec<_>>()
        };
        let failed = setbacks.into_iter().map(|(index, setback)| FailedNet {
            name: name(index),
            ends: positions(index),
            reason: setback.reason,
            sites: sites(setback.cells),
            rivals: setback.rivals.into_iter().map(|party| places[party]).collect(),
            index,
        });
        let (crossings, work) = (sites(crossings), negotiation.meter.done);
        query.watch.report(nets.len() as u64, total)?;
        Ok(Layout {
            cost: nets
                .iter()
                .fold(crossing_cost * crossings.len() as f64, |sum, net| sum + net.cost),
            stats: routes().next().map_or(Stats::NO_SEARCH, Route::stats).with_work(work),
            failed: failed.collect(),
            could_allow_crossings: !spacing.may_cross && spacing.gap == 0,
            nets,
            crossings,
        })
    }

    /// The ends of each net on the sheet.
    fn place_nets(
        &self,
        query: &LayoutQuery,
        lease: &mut Lease,
        meter: &mut Meter<'_>,
    ) -> Result<Vec<Vec<Pose>>> {
        let (mut names, mut placed) = (FxHashSet::default(), Vec::new());
        for (index, net) in query.nets.iter().enumerate() {
            let ends = match net.ends() {
                _ if !names.insert(net.name()) => Err(Error::input("an earlier net has this name")),
                ends @ ([] | [_]) => {
                    Err(Error::input(format!("a net has two ends or more, not {}", ends.len())))
                }
                ends => self.place_all(ends.iter().copied(), (None, query.snap), lease, meter),
            };
            lease.push(&mut placed, ends.map_err(|error| error.in_net(index, net.name()))?)?;
        }
        Ok(placed)
    }

    /// Lays a net alone.
    fn party<'a>(
        &'a self,
        ends: &'a [Pose],
        spacing: Spacing,
        meter: &mut Meter<'_>,
    ) -> Result<Result<Party<'a>, Setback>> {
        let setback = |reason, ends: Vec<Pose>| {
            let cells = ends.into_iter().map(|end| end.cell).collect();
            Ok(Err(Setback { reason, cells, rivals: Vec::new() }))
        };
        let closed: Vec<Pose> =
            ends.iter().copied().filter(|&end| !self.model.admits(end)).collect();
        if !closed.is_empty() {
            return setback(NetFailure::EndBlocked, closed);
        }
        let mut tree = Tree { router: self, ends, first: None };
        let wiring = |branches| Wiring::new(self, spacing, ends, branches).map(Rc::new);
        match tree.grow_alone(meter)? {
            Ok(branches) => {
                Ok(Ok(Party { tree, alone: wiring(branches)?, ends: wiring(Vec::new())? }))
            }
            Err(goals) => setback(NetFailure::Unreachable, goals),
        }
    }
}

impl LayoutQuery {
    fn check(&self) -> Result<()> {
        match self.crossing_cost {
            _ if self.snap.is_nan() || self.snap < 0.0 => {
                Err(Error::input(format!("the distance to snap is 0 or more, not {}", self.snap)))
            }
            Some(cost) if !(0.0..f64::INFINITY).contains(&cost) => {
                Err(Error::input(format!("crossing-cost is finite and 0 or more, not {cost}")))
            }
            Some(_) if self.gap > 0 => Err(Error::input(
                "gap does not work with crossing-cost: nets that cross have no cells between them",
            )),
            _ => Ok(()),
        }
    }
}
