//! Makes a legal layout fuller and cheaper, and keeps it legal.

use std::rc::Rc;

use super::negotiation::{EFFORT, Negotiation, Score};
use super::tree::merit;
use super::wiring::Wiring;
use crate::support::Result;

/// The most passes over all the nets.
const PASSES: usize = 32;
/// The most nets that are lifted to let one go first, and the passes that may gain nothing by that.
const RIVALS: usize = 5;
const IDLE_PASSES: usize = 3;

impl Negotiation<'_, '_> {
    /// Gives each net the best that the others leave it until none gains, those that are not laid too.
    pub fn improve(&mut self) -> Result<()> {
        self.press(None)?;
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
        let (party, (turns, cost)) = (&self.parties[net], self.standing(net));
        // A gain that is only rounding would be no reason to go round again.
        let to_beat = (turns, cost * (1.0 - 1e-12));
        if merit(party.tree.router, &party.alone.branches) >= to_beat
            || !self.vacancies.may_gain(net, party.tree.ends, cost)
        {
            return Ok(false);
        }
        let old = self.lift(net)?;
        let new = self.route_clear(net, cost)?.filter(|new| {
            let (turns, cost) = merit(party.tree.router, &new.branches);
            (turns, cost + self.crossing_cost * self.board.would_cross(new).count() as f64)
                < to_beat
        });
        let gains = new.is_some();
        self.put(net, old.as_ref(), new.or(old.clone()))?;
        self.settle(net);
        Ok(gains)
    }

    /// Lets each net go before those in its way, where the whole gains by that. Says whether it ever did.
    pub fn shove_all(&mut self, first: Score) -> Result<bool> {
        let (mut score, mut idle, most) = (first, 0, self.effort.saturating_add(EFFORT));
        for _ in 0..PASSES {
            let before = score;
            for net in self.shuffled() {
                if self.effort < most {
                    score = self.shove(net, score)?;
                }
            }
            idle = if score < before { 0 } else { idle + 1 };
            if idle == IDLE_PASSES {
                break;
            }
        }
        Ok(score < first)
    }

    fn shove(&mut self, net: usize, score: Score) -> Result<Score> {
        let (parties, mut nets) = (self.parties, vec![net]);
        let alone = &parties[net].alone;
        let mut old = vec![self.replace(net, Some(Rc::clone(alone)))?];
        for other in self.shuffled() {
            let is_near =
                self.laid[other].as_ref().is_some_and(|its| its.is_near(alone, self.spacing));
            if other != net && is_near && nets.len() <= RIVALS && !self.clashes(other)?.is_empty() {
                old.push(self.replace(other, Some(Rc::clone(&parties[other].ends)))?);
                nets.push(other);
            }
        }
        if nets.len() > 1 && self.lay_in_order(&nets)? {
            let new = self.score();
            if new < (score.0, score.1, score.2 * (1.0 - 1e-12)) {
                return Ok(new);
            }
        }
        nets.into_iter().zip(old).try_for_each(|(net, old)| self.replace(net, old).map(drop))?;
        Ok(score)
    }

    /// Routes some nets anew, one after another, and says whether all found room.
    fn lay_in_order(&mut self, nets: &[usize]) -> Result<bool> {
        for &net in nets {
            self.replace(net, None)?;
            let new = self.route_clear(net, f64::INFINITY)?;
            if new.is_none() {
                return Ok(false);
            }
            self.replace(net, new)?;
        }
        Ok(true)
    }

    /// The best wiring that clashes with none, for a net that is off the board.
    fn route_clear(&mut self, net: usize, below: f64) -> Result<Option<Rc<Wiring>>> {
        if self.board.clashes(&self.parties[net].ends).next().is_some() {
            return Ok(None);
        }
        Ok(self.route(net, below)?.filter(|new| self.board.clashes(new).next().is_none()))
    }
}
