//! Relaxed models, which keep the steps and forget most of what may follow what. No route costs more there.

use super::automaton::{Automaton, Phase};
use super::{Model, Obstacle, Pricing, Step, Turn};
use crate::lanes::Ticks;
use crate::map::Heading;
use crate::rules::Charge;

/// What a relaxed model makes of turns. It allows any in every cell and after any run, and its ends have no heading.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Relaxed {
    FreeTurns,
    /// The [`Model::axis_price`] is paid.
    ByAxis,
}

impl Automaton {
    pub fn relaxed(model: &Model, pricing: &Pricing, relaxed: Relaxed) -> Automaton {
        let across = if relaxed == Relaxed::ByAxis { model.axis_price(pricing) } else { 0 };
        let ways = || model.steps().iter().map(|step| step.first().heading).enumerate();
        let (steps, mut edges) = (model.steps().len(), Vec::new());
        for (from, last) in ways() {
            edges.extend(ways().map(|(to, next)| {
                let is_along = next == last || next == last.opposite();
                (from, to, Turn { price: if is_along { 0 } else { across }, ..Turn::NONE })
            }));
        }
        // These come last, so that phases with the same edges list them in one order, whichever way they are read.
        let (start, goal) = (steps, steps + 1);
        edges.extend((0..steps).map(|phase| (phase, goal, Turn::NONE)));
        edges.extend((0..steps).chain([goal]).map(|next| (start, next, Turn::NONE)));
        Automaton { phases: (0..steps).map(Phase::of_step).collect(), poses: vec![None], edges }
    }
}

impl Model {
    /// What every change from one axis to another costs at least, where steps keep to the axes.
    pub fn axis_price(&self, pricing: &Pricing) -> Ticks {
        let applies = self.rules.is_axial() && self.grid.links.is_empty();
        pricing.turn(&self.rules, Heading::E, Heading::S).filter(|_| applies).unwrap_or(0)
    }

    /// Whether every step and link can be taken back at the same price.
    pub fn is_symmetric(&self) -> bool {
        let Model { pricing, rules, grid, .. } = self;
        let rate = |way| pricing.rates[Step::facing(way, false).kind()];
        self.obstacles.iter().all(|&obstacle| obstacle == Obstacle::Fence)
            && (pricing.is_uniform || rules.charge == Charge::Mean && !pricing.rounds_steps)
            && rules.reverse_cost.is_none()
            && rules.headings.iter().all(|&way| rate(way) == rate(way.opposite()))
            && grid.links.iter().all(|(from, to, cost)| grid.links.cost(to, from) == Some(cost))
    }
}
