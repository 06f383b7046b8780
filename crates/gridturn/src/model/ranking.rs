//! Ranks routes by several criteria at once, by giving each its own bits of one number.
//!
//! A lesser criterion must not carry into a greater. The bits that would rule that out beforehand often
//! do not fit a vector, so it may get fewer, with a *guard* bit on top. No sum can pass over that bit
//! without setting it, so a search that finds it clear in all its costs has ranked them rightly.

use super::{Model, Pricing};
use crate::lanes::Ticks;
use crate::rules::Minimize;

/// The bits that a coarse pricing keeps of the least step.
const COARSE_BITS: u32 = 13;

/// What a search minimises.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Ranking {
    pub minimize: Minimize,
    /// Whether the fewest steps break the ties that are left, and whether links count among them.
    pub steps: bool,
    pub links: bool,
    /// Whether every price is taken for nothing, to learn only where a route can go.
    pub free: bool,
    /// Whether prices are rounded down to fewer bits, which is enough for a bound and mostly fits the narrowest lanes.
    pub coarse: bool,
    /// The lowest bits, which stay as a source has set them.
    pub label_bits: u32,
    /// Bits below the tick, for the tolls of an overlay.
    pub fine_bits: u32,
    /// The most legs that a route has, as a power of two, and the bits to add to each guarded criterion.
    pub leg_bits: u32,
    pub more_bits: u32,
}

/// Where a pricing has put each criterion.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Ranks {
    /// The bits below a tick.
    pub shift: u32,
    /// The bits of a price in ticks that a coarse pricing leaves out.
    pub dropped: u32,
    pub per_step: Ticks,
    pub per_turn: Ticks,
    pub per_link: Ticks,
    guard: Ticks,
}

impl Ranks {
    /// A price in ticks, with what its step, turn or link adds to the other criteria.
    #[inline(always)]
    pub fn lifted(&self, ticks: Ticks, extra: Ticks) -> Ticks {
        match (self.shift, self.dropped) {
            (0, 0) => ticks,
            (0, dropped) if ticks < Ticks::MAX => ticks >> dropped,
            (shift, _) => shifted(ticks, shift),
        }
        .saturating_add(extra)
    }
}

#[inline]
fn shifted(ticks: Ticks, by: u32) -> Ticks {
    if ticks == 0 {
        0
    } else if ticks.leading_zeros() > by {
        ticks << by
    } else {
        Ticks::MAX
    }
}

fn bits(value: Ticks) -> u32 {
    Ticks::BITS - value.leading_zeros()
}

impl Pricing {
    /// Prices under which the cheapest route is the best by `ranking`.
    pub fn ranked(&self, model: &Model, ranking: Ranking) -> Pricing {
        let mut pricing = if ranking.free { self.free() } else { self.clone() };
        if ranking.coarse {
            let least = model.steps().iter().map(|step| self.least_step(step.first())).min();
            // Where every step of a kind costs the same, rounding would break the many ties.
            let dropped = least
                .filter(|_| !self.is_uniform)
                .map_or(0, |least| bits(least).saturating_sub(COARSE_BITS));
            pricing.ranks.dropped = dropped.min(32);
            return pricing;
        }
        let (shape, rules) = (model.shape(), &model.rules);
        let longest = model.motions.iter().map(|motion| motion.len()).max().unwrap_or(1);
        // A best route is in no state twice on one leg.
        let runs = if model.limits_runs() { 2 * model.counted_run() } else { 1 };
        let states = model.motions.len() * runs + rules.headings.len() + 1;
        let surely = bits(shape.len() as Ticks * (states * longest) as Ticks) + ranking.leg_bits;
        // The guard needs room above the estimate, which is of a route across the map.
        let across = bits((shape.layers + shape.rows + shape.cols + 16 * longest) as Ticks)
            + ranking.leg_bits;
        let move_bits = bits(pricing.dearest_move()) + ranking.fine_bits;
        let counts = u32::from(ranking.steps) + u32::from(ranking.minimize != Minimize::Cost);
        let spare = 60_u32.saturating_sub(move_bits + across + ranking.label_bits) / counts.max(1);
        let room = (spare.max(across + 3) + ranking.more_bits).min(surely);

        let (mut ranks, mut used) = (Ranks::default(), ranking.label_bits);
        let mut take = |width: u32| {
            used += width;
            ranks.guard |= if room < surely { shifted(1, used - 1) } else { 0 };
            used - width
        };
        let steps = ranking.steps.then(|| take(room));
        let (turns, cost) = match ranking.minimize {
            Minimize::Turns => {
                let cost = take(move_bits + room);
                (Some(used), cost)
            }
            Minimize::CostThenTurns => (Some(take(room)), used),
            Minimize::Cost => (None, used),
        };
        let [per_step, per_turn] =
            [steps, turns].map(|place| place.map_or(0, |place| shifted(1, place)));
        let per_link = if ranking.links { per_step } else { 0 };
        pricing.ranks =
            Ranks { shift: cost + ranking.fine_bits, per_step, per_turn, per_link, ..ranks };
        pricing
    }

    /// The bits that no cost of a search may have, if it is to be trusted.
    pub fn guard(&self) -> Ticks {
        self.ranks.guard
    }

    /// The bits below a tick.
    pub fn lift(&self) -> u32 {
        self.ranks.shift
    }

    /// The bits of a tick count that a coarse pricing leaves out.
    pub fn dropped(&self) -> u32 {
        self.ranks.dropped
    }

    /// A tick divided by two to the power of the ranking's fine bits.
    #[inline(always)]
    pub fn finest_tick(&self, fine_bits: u32) -> Ticks {
        shifted(1, self.ranks.shift - fine_bits)
    }

    /// The highest ranked cost of a route that costs no more than so many plain ticks, where cost comes first.
    pub fn ranked_limit(&self, ticks: Ticks) -> Ticks {
        match self.ranks.lifted(ticks.saturating_add(1), 0) {
            Ticks::MAX => Ticks::MAX,
            within if self.ranks.dropped > 0 => within,
            above => above - 1,
        }
    }
}
