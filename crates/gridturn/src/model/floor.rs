//! The plainest models, on which a route can be found by reading the walls alone.

use super::{Model, Step};
use crate::map::{Heading, Stride};
use crate::rules::{Corners, Minimize};

/// A map on which only walls are in the way and every step of a kind costs the same, in ticks.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Floor {
    /// Four headings, and a price for a right angle.
    Square { step: u64, turn: u64 },
    /// Eight headings that avoid corners and turn for nothing. A diagonal is between one step and two.
    Octile { straight: u64, diagonal: u64 },
}

/// No route over four billion cells at this price outgrows 64 bits.
const DEAREST: u128 = 1 << 30;

impl Floor {
    pub(super) fn of(model: &Model) -> Option<Floor> {
        let Model { rules, pricing, .. } = model;
        let is_plain = pricing.is_uniform
            && rules.minimize == Minimize::Cost
            && model.motions.len() == rules.headings.len()
            && model.obstacles.is_empty()
            && model.gates() == 0
            && model.grid.links.is_empty()
            && !model.limits_runs()
            && !rules.rounds_bends();
        // The one price of all four steps with a stride.
        let price = |stride: Stride| {
            let ways = Heading::ALL.iter().filter(|way| way.stride() == stride);
            let mut prices = ways.map(|&way| pricing.least_step(Step::facing(way, false)));
            let first = prices.next().filter(|price| (1..DEAREST).contains(price))?;
            prices.all(|price| price == first).then_some(first as u64)
        };
        let turn = |to: Heading| {
            let price = pricing.turn(rules, Heading::E, to).filter(|&price| price < DEAREST)?;
            rules.allows_turn(Heading::E, to).then_some(price as u64)
        };
        match rules.headings.len() {
            4 if is_plain => {
                Some(Floor::Square { step: price(Stride::Straight)?, turn: turn(Heading::S)? })
            }
            8 if is_plain && rules.corners == Corners::Avoid => {
                let (straight, diagonal) = (price(Stride::Straight)?, price(Stride::Diagonal)?);
                let turns_freely = rules.headings[1..].iter().all(|&to| turn(to) == Some(0));
                (turns_freely && (straight + 1..2 * straight).contains(&diagonal))
                    .then_some(Floor::Octile { straight, diagonal })
            }
            _ => None,
        }
    }
}
