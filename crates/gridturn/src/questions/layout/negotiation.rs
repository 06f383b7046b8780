//! Finds room for all the nets.
//!
//! At first they may run into each other, at a price. Each round raises that price, makes every contested
//! spot dearer for good, and routes again the nets that clash. If that gets nowhere, the worst are taken off.
//! Then each net in turn takes the best route that the others leave it, until none gains.

use std::cell::Cell as Shared;
use std::cmp::Reverse;
use std::rc::Rc;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::RngCore;

use super::board::{Board, CELL};
use super::tree::{Tree, merit};
use super::wiring::{Spacing, Spot, Wiring};
use crate::support::{Meter, Result};

/// The pressure at first, its factor in each round, and the most that it comes to.
const FIRST_PRESSURE: f64 = 0.5;
const GROWTH: f64 = 1.2;
const MOST_PRESSURE: f64 = 64.0;
/// The lasting toll for each clash in a spot.
const HISTORY: u32 = CELL / 4;
/// The rounds that may go by with no fewer clashes before a net is taken off.
const PATIENCE: usize = 60;
/// A small board is laid again in other orders, up to so many times or so much effort; eight times that while a net is left out.
const ATTEMPTS: usize = 16;
const EFFORT: u64 = 1_000_000;
/// The most passes in which every net may improve.
const PASSES: usize = 32;

/// A net that can be laid on an empty board.
pub(super) struct Party<'a> {
    pub tree: Tree<'a>,
    pub alone: Rc<Wiring>,
    /// Its ends with nothing between them.
    pub ends: Rc<Wiring>,
}

/// The wiring of each party, if it has one.
pub(super) type Laid = Vec<Option<Rc<Wiring>>>;

pub(super) struct Negotiation<'a, 'm> {
    pub parties: &'a [Party<'a>],
    pub spacing: Spacing,
    pub crossing_cost: f64,
    pub board: Board,
    pub laid: Laid,
    pub random: ChaCha8Rng,
    /// A measure of the searching so far that depends on the answers alone, so that it may steer: the sum of their squared lengths.
    pub effort: u64,
    /// How many nets are clear of all others, for the watch.
    pub clear: &'a Shared<usize>,
    pub meter: &'a mut Meter<'m>,
}

impl Negotiation<'_, '_> {
    /// Leaves the best layout that it finds on the board.
    pub fn run(&mut self) -> Result<()> {
        let ideal =
            self.parties.iter().map(|party| merit(party.tree.router, &party.alone.branches));
        let ideal = ideal.fold((0, 0, 0.0), |sum, (turns, cost)| (0, sum.1 + turns, sum.2 + cost));
        let (mut best, mut least) = (Vec::new(), (usize::MAX, 0, 0.0));
        for _ in 0..ATTEMPTS {
            self.replace_all(&[])?;
            self.negotiate()?;
            self.improve()?;
            let score = self.score()?;
            if score < least {
                (best, least) = (self.laid.clone(), score);
            }
            if least <= ideal || self.effort > EFFORT * if least.0 > 0 { 8 } else { 1 } {
                break;
            }
        }
        self.replace_all(&best)
    }

    /// The nets that are not laid, the turns where they come first, and the cost.
    fn score(&mut self) -> Result<(usize, usize, f64)> {
        let mut score = (0, 0, 0.0);
        for net in 0..self.laid.len() {
            let Some(wiring) = self.laid[net].clone() else {
                score.0 += 1;
                continue;
            };
            let (turns, cost) = merit(self.parties[net].tree.router, &wiring.branches);
            let crossings = self.board.beside(&wiring, |board| board.crossings(&wiring).count())?;
            score = (
                score.0,
                score.1 + turns,
                score.2 + cost + self.crossing_cost * crossings as f64 / 2.0,
            );
        }
        Ok(score)
    }

    /// Lays as many nets as it can, with no clash.
    fn negotiate(&mut self) -> Result<()> {
        // The ends go down first, so that all know of them. A net with no room for those waits.
        for net in self.shuffled() {
            let ends = &self.parties[net].ends;
            if self.board.clashes(ends).next().is_none() {
                self.replace(net, Some(Rc::clone(ends)))?;
            }
        }
        let mut pressure = FIRST_PRESSURE;
        self.board.press(Some(pressure), self.laid.iter().flatten().map(|wiring| &**wiring))?;
        for net in self.shuffled() {
            self.reroute(net)?;
        }
        let (mut fewest, mut stalled, mut patience) = (usize::MAX, 0, PATIENCE);
        loop {
            let mut clashing = 0;
            for net in self.shuffled() {
                let clashes = self.clashes(net)?;
                if !clashes.is_empty() {
                    clashing += 1;
                    clashes.into_iter().try_for_each(|spot| self.board.contest(spot, HISTORY))?;
                    self.reroute(net)?;
                }
            }
            self.clear.set(self.laid.iter().flatten().count() - clashing);
            if clashing == 0 {
                return Ok(());
            }
            (fewest, stalled) =
                if clashing < fewest { (clashing, 0) } else { (fewest, stalled + 1) };
            if stalled > patience {
                self.take_off_worst(clashing.div_ceil(8))?;
                (fewest, stalled, patience) = (usize::MAX, 0, (patience / 2).max(4));
            }
            if pressure < MOST_PRESSURE {
                pressure *= GROWTH;
                self.board
                    .press(Some(pressure), self.laid.iter().flatten().map(|wiring| &**wiring))?;
            }
        }
    }

    /// Takes off so many of the nets that clash most. One that is clear once others have gone stays.
    fn take_off_worst(&mut self, count: usize) -> Result<()> {
        let mut worst = Vec::new();
        for net in self.shuffled() {
            worst.push((self.clashes(net)?.len(), net));
        }
        worst.sort_by_key(|&(clashes, _)| Reverse(clashes));
        for &(_, net) in &worst[..count] {
            if !self.clashes(net)?.is_empty() {
                self.replace(net, None)?;
            }
        }
        Ok(())
    }

    /// Gives each net the best that the others leave it until none gains, those that are not laid too.
    fn improve(&mut self) -> Result<()> {
        self.board.press(None, self.laid.iter().flatten().map(|wiring| &**wiring))?;
        let (order, mut unchanged) = (self.shuffled(), 0);
        for &net in order.iter().cycle().take(PASSES * order.len()) {
            if unchanged == order.len() {
                break;
            }
            unchanged = if self.improve_one(net)? { 1 } else { unchanged + 1 };
        }
        self.clear.set(self.laid.iter().flatten().count());
        Ok(())
    }

    fn improve_one(&mut self, net: usize) -> Result<bool> {
        let (party, price) = (&self.parties[net], self.crossing_cost);
        let judge = |board: &Board, wiring: &Wiring| {
            let (turns, cost) = merit(party.tree.router, &wiring.branches);
            (turns, cost + price * board.crossings(wiring).count() as f64)
        };
        let (turns, cost) = match &self.laid[net] {
            Some(wiring) => self.board.beside(wiring, |board| judge(board, wiring))?,
            None => (usize::MAX, f64::INFINITY),
        };
        // A gain that is only rounding would be no reason to go round again.
        let to_beat = (turns, cost * (1.0 - 1e-12));
        if merit(party.tree.router, &party.alone.branches) >= to_beat {
            return Ok(false);
        }
        let old = self.replace(net, None)?;
        let has_room = self.board.clashes(&party.ends).next().is_none();
        let new = if has_room { self.route(net, cost)? } else { None }.filter(|new| {
            self.board.clashes(new).next().is_none() && judge(&self.board, new) < to_beat
        });
        let gains = new.is_some();
        self.replace(net, new.or(old))?;
        Ok(gains)
    }

    /// Moves a net that is on the board to the route of the least tolls.
    fn reroute(&mut self, net: usize) -> Result<()> {
        if self.replace(net, None)?.is_some() {
            let new = self.route(net, f64::INFINITY)?;
            self.replace(net, new)?;
        }
        Ok(())
    }

    /// The best wiring for a net that is off the board, if it costs less than `below`.
    pub fn route(&mut self, net: usize, below: f64) -> Result<Option<Rc<Wiring>>> {
        let Party { tree, alone, .. } = &self.parties[net];
        let board = &self.board;
        if board.clashes(alone).next().is_none() && board.crossings(alone).next().is_none() {
            return Ok(Some(Rc::clone(alone)));
        }
        let squared = |branch: &crate::Route| (branch.cells().len() as u64).pow(2);
        self.effort += alone.branches.iter().map(squared).sum::<u64>();
        let Ok(branches) = tree.grow(Some(board), below, self.meter)? else { return Ok(None) };
        let wiring = Wiring::new(tree.router, self.spacing, tree.ends, branches)?;
        self.meter.spend(wiring.claims.len())?;
        Ok(Some(Rc::new(wiring)))
    }

    fn clashes(&mut self, net: usize) -> Result<Vec<Spot>> {
        let Some(wiring) = &self.laid[net] else { return Ok(Vec::new()) };
        self.meter.spend(wiring.claims.len())?;
        self.board.beside(wiring, |board| board.clashes(wiring).collect())
    }

    /// Puts a wiring in place of a net's, and gives the one that it had.
    fn replace(&mut self, net: usize, new: Option<Rc<Wiring>>) -> Result<Option<Rc<Wiring>>> {
        self.laid[net].iter().try_for_each(|old| self.board.lift(old))?;
        new.iter().try_for_each(|new| self.board.lay(new))?;
        Ok(std::mem::replace(&mut self.laid[net], new))
    }

    pub fn replace_all(&mut self, laid: &[Option<Rc<Wiring>>]) -> Result<()> {
        (0..self.laid.len())
            .try_for_each(|net| self.replace(net, laid.get(net).cloned().flatten()).map(drop))
    }

    fn shuffled(&mut self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.laid.len()).collect();
        order.sort_by_cached_key(|_| self.random.next_u32());
        order
    }
}
