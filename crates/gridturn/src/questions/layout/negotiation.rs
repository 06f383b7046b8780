//! Finds room for all the nets.
//!
//! At first they may run into each other, at a price. Each round raises that price, makes every contested
//! spot dearer for good, and routes again the nets that clash. If that gets nowhere, the worst are taken off.

use std::cell::Cell as Shared;
use std::cmp::Reverse;
use std::rc::Rc;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::RngCore;

use super::board::{Board, CELL};
use super::tree::{Tree, merit};
use super::vacancies::Vacancies;
use super::wiring::{Spacing, Spot, Wiring};
use crate::rules::Minimize;
use crate::support::{Meter, Result};

/// The pressure that a small and a large job start with, and that of later attempts. A lower one takes longer.
const FIRST_PRESSURE: (f64, f64) = (8.0, 128.0);
const LATER_PRESSURE: f64 = 1.0;
/// Between the two, the first pressure grows with the effort of one round.
const EFFORT_PER_PRESSURE: f64 = 65536.0;
/// The factor on the pressure in each round, and where it stops growing.
const GROWTH: f64 = 1.3;
pub(super) const MOST_PRESSURE: f64 = 16.0;
/// The lasting toll for each clash in a spot.
const HISTORY: u32 = CELL / 2;
/// The rounds that go by with hardly fewer clashes before nets are taken off, and one in how many of those that clash.
/// Each time that happens the rounds are halved, down to the least.
const PATIENT: (usize, usize) = (150, 8);
const HURRIED: (usize, usize) = (12, 4);
const LEAST_PATIENCE: usize = 4;
/// In a hurry, the most searches that go by so: the more nets are stuck, the plainer it is that they stay so.
const FUTILE_SEARCHES: usize = 200;
/// Beyond so much effort there is a hurry, and the board is not laid again.
pub(super) const EFFORT: u64 = 1 << 24;
/// While nets are left out of a job whose rounds are quick, so many of the first attempts get that effort anew.
const SECOND_CHANCES: usize = 5;
/// The most times that a board is laid, and the most nets to lay in all. Among many, luck evens out anyway.
const ATTEMPTS: (usize, usize) = (16, 400);

/// A net that can be laid on an empty board.
pub(super) struct Party<'a> {
    pub tree: Tree<'a>,
    pub alone: Rc<Wiring>,
    /// Its ends with nothing between them.
    pub ends: Rc<Wiring>,
}

impl Party<'_> {
    /// A measure of a search for it that depends on no engine, so that it may steer: the squares of its lengths.
    fn effort(&self) -> u64 {
        self.alone.branches.iter().map(|branch| (branch.cells().len() as u64).pow(2)).sum()
    }
}

/// The wiring of each party, if it has one.
pub(super) type Laid = Vec<Option<Rc<Wiring>>>;

/// The nets that are not laid, the turns where they come first, and the cost.
pub(super) type Score = (usize, usize, f64);

pub(super) struct Negotiation<'a, 'm> {
    pub parties: &'a [Party<'a>],
    pub spacing: Spacing,
    pub crossing_cost: f64,
    pub board: Board,
    pub laid: Laid,
    pub vacancies: Vacancies,
    pub random: ChaCha8Rng,
    /// The sum of [`Party::effort`] over the searches so far.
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
        let one_round = self.parties.iter().map(Party::effort).sum::<u64>() as f64;
        let haste = (one_round / EFFORT_PER_PRESSURE).clamp(FIRST_PRESSURE.0, FIRST_PRESSURE.1);
        let second_chances = if one_round * 32.0 < EFFORT as f64 { SECOND_CHANCES } else { 0 };
        for attempt in 1..=ATTEMPTS.0 {
            let (mut order, mut pressure) = (self.shuffled(), LATER_PRESSURE);
            if attempt == 1 {
                // A long net has more ways round a short one than that has round it.
                order.sort_by_key(|&net| self.parties[net].effort());
                pressure = haste;
            }
            self.begin(&order, pressure)?;
            self.negotiate(pressure)?;
            self.improve()?;
            let score = self.score();
            if score < least {
                (best, least) = (self.laid.clone(), score);
            }
            let has_tried = least.0 == 0 && (attempt + 1) * self.laid.len() > ATTEMPTS.1;
            if least.0 > 0 && self.effort > EFFORT && attempt <= second_chances {
                self.effort = 0;
            }
            if least <= ideal || has_tried || self.effort > EFFORT {
                break;
            }
        }
        self.replace_all(&best)?;
        if least > ideal && self.laid.len() <= ATTEMPTS.1 / 2 && self.shove_all(least)? {
            self.improve()?;
        }
        Ok(())
    }

    pub fn score(&self) -> Score {
        let mut score = (0, 0, 0.0);
        for (wiring, party) in self.laid.iter().zip(self.parties) {
            let Some(wiring) = wiring else {
                score.0 += 1;
                continue;
            };
            let (turns, cost) = merit(party.tree.router, &wiring.branches);
            score.1 += turns;
            score.2 +=
                cost + self.crossing_cost * self.board.crossings(wiring).count() as f64 / 2.0;
        }
        score
    }

    /// What a net's own wiring is worth to it: the turns where they come first, and the cost with its crossings.
    pub fn standing(&self, net: usize) -> (usize, f64) {
        self.laid[net].as_ref().map_or((usize::MAX, f64::INFINITY), |wiring| {
            let (turns, cost) = merit(self.parties[net].tree.router, &wiring.branches);
            (turns, cost + self.crossing_cost * self.board.crossings(wiring).count() as f64)
        })
    }

    /// Notes that a net has the cheapest wiring that the others leave it.
    pub fn settle(&mut self, net: usize) {
        // Where turns come first, a better wiring may be dearer, and so lie anywhere.
        if self.parties[net].tree.router.rules().minimize != Minimize::Turns {
            self.vacancies.settle(net, self.standing(net).1);
        }
    }

    /// Clears the board, and routes each net once.
    fn begin(&mut self, order: &[usize], pressure: f64) -> Result<()> {
        self.replace_all(&[])?;
        self.press(Some(pressure))?;
        // The ends go down first, so that all know of them. A net with no room for those waits.
        for &net in order {
            let ends = &self.parties[net].ends;
            if self.board.clashes(ends).next().is_none() {
                self.replace(net, Some(Rc::clone(ends)))?;
            }
        }
        let mut clear = 0;
        for &net in order {
            // With no history yet, a route that runs into nothing has paid only for its crossings.
            if self.reroute(net, 0)? {
                self.settle(net);
                clear += 1;
                self.clear.set(self.clear.get().max(clear));
            }
        }
        Ok(())
    }

    /// Goes on until no nets clash, with as many as it can keep.
    fn negotiate(&mut self, mut pressure: f64) -> Result<()> {
        let (mut fewest, mut stalled, (mut patience, mut one_in)) = (usize::MAX, 0, PATIENT);
        loop {
            let mut clashing = 0;
            for net in self.shuffled() {
                let clashes = self.clashes(net)?;
                if !clashes.is_empty() {
                    clashing += 1;
                    clashes.into_iter().try_for_each(|spot| self.board.contest(spot, HISTORY))?;
                    self.reroute(net, u32::from(stalled >= 2))?;
                }
            }
            self.clear.set(self.laid.iter().flatten().count().saturating_sub(clashing));
            if clashing == 0 {
                return Ok(());
            }
            let has_gained = clashing + clashing / 16 < fewest;
            (fewest, stalled) = if has_gained { (clashing, 0) } else { (fewest, stalled + 1) };
            let is_hurried = self.effort > EFFORT;
            if is_hurried {
                (patience, one_in) = (patience.min(HURRIED.0), HURRIED.1);
            }
            if stalled > patience || is_hurried && stalled > FUTILE_SEARCHES / clashing + 1 {
                self.take_off_worst(clashing.div_ceil(one_in))?;
                (fewest, stalled, patience) = (usize::MAX, 0, (patience / 2).max(LEAST_PATIENCE));
            }
            if pressure < MOST_PRESSURE {
                pressure *= GROWTH;
                self.press(Some(pressure))?;
            }
        }
    }

    pub fn press(&mut self, pressure: Option<f64>) -> Result<()> {
        self.board.press(pressure, self.laid.iter().flatten().map(|wiring| &**wiring))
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

    /// Moves a net that is on the board to the route of the least tolls, and adds to its weight.
    /// Says whether it is then clear of the others.
    ///
    /// Two nets that must cross would otherwise slide their clash along each other, away from its history,
    /// and never try to push a third aside.
    fn reroute(&mut self, net: usize, more_weight: u32) -> Result<bool> {
        let Some(weight) = self.laid[net].as_ref().map(|old| old.weight.get()) else {
            return Ok(false);
        };
        let old = self.lift(net)?;
        let new = self.route(net, f64::INFINITY)?;
        let is_clear = new.as_ref().is_some_and(|new| self.board.clashes(new).next().is_none());
        new.iter().for_each(|new| new.weight.set(weight + more_weight));
        self.put(net, old.as_ref(), new).map(|()| is_clear)
    }

    /// The best wiring for a net that is off the board, if it costs less than `below`.
    pub fn route(&mut self, net: usize, below: f64) -> Result<Option<Rc<Wiring>>> {
        let Party { tree, alone, .. } = &self.parties[net];
        let board = &self.board;
        if board.clashes(alone).next().is_none() && board.would_cross(alone).next().is_none() {
            return Ok(Some(Rc::clone(alone)));
        }
        self.effort = self.effort.saturating_add(self.parties[net].effort());
        let Ok(branches) = tree.grow(Some(board), below, self.meter)? else { return Ok(None) };
        let wiring = Wiring::new(tree.router, self.spacing, tree.ends, branches)?;
        self.meter.spend(wiring.claims.len())?;
        Ok(Some(Rc::new(wiring)))
    }

    pub fn clashes(&mut self, net: usize) -> Result<Vec<Spot>> {
        let Some(wiring) = &self.laid[net] else { return Ok(Vec::new()) };
        self.meter.spend(wiring.claims.len())?;
        self.board.clashes_of_laid(wiring)
    }

    /// Takes a net's wiring off the board, until [`Negotiation::put`].
    pub fn lift(&mut self, net: usize) -> Result<Option<Rc<Wiring>>> {
        if let Some(old) = &self.laid[net] {
            self.board.lift(old)?;
            old.weight.set(0);
        }
        Ok(self.laid[net].take())
    }

    /// Lays a wiring in place of the one that was lifted.
    pub fn put(
        &mut self,
        net: usize,
        old: Option<&Rc<Wiring>>,
        new: Option<Rc<Wiring>>,
    ) -> Result<()> {
        if !is_same(old, new.as_ref()) {
            self.vacancies.moved(net, old.map(|old| &**old), new.as_deref());
        }
        new.iter().try_for_each(|new| self.board.lay(new))?;
        self.laid[net] = new;
        Ok(())
    }

    /// Does both, and gives the wiring that the net had.
    pub fn replace(&mut self, net: usize, new: Option<Rc<Wiring>>) -> Result<Option<Rc<Wiring>>> {
        let old = self.lift(net)?;
        self.put(net, old.as_ref(), new).map(|()| old)
    }

    pub fn replace_all(&mut self, laid: &[Option<Rc<Wiring>>]) -> Result<()> {
        for net in 0..self.laid.len() {
            let new = laid.get(net).cloned().flatten();
            if !is_same(self.laid[net].as_ref(), new.as_ref()) {
                self.replace(net, new)?;
            }
        }
        Ok(())
    }

    pub fn shuffled(&mut self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.laid.len()).collect();
        order.sort_by_cached_key(|_| self.random.next_u32());
        order
    }
}

fn is_same(one: Option<&Rc<Wiring>>, other: Option<&Rc<Wiring>>) -> bool {
    one.map(Rc::as_ptr) == other.map(Rc::as_ptr)
}
