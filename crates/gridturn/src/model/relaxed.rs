//! The relaxed model, in which a route may take any legal step after any other. No route costs less than it does there.

use super::automaton::{Automaton, Phase};
use super::{Model, Obstacle, Pricing, Step, Turn};
use crate::lanes::Ticks;
use crate::map::{Heading, Stride};
use crate::rules::Charge;

impl Automaton {
    /// Turns cost nothing, but for the [`Model::axis_price`] if it is `by_axis`. Ends have no heading.
    pub fn relaxed(model: &Model, pricing: &Pricing, by_axis: bool) -> Automaton {
        let (steps, price) = (model.steps(), if by_axis { model.axis_price(pricing) } else { 0 });
        let (start, goal) = (steps.len(), steps.len() + 1);
        let mut edges = vec![(start, goal, Turn::NONE)];
        for (from, last) in steps.iter().map(|step| step.first().heading).enumerate() {
            edges.extend(steps.iter().enumerate().map(|(to, step)| {
                let is_along = [last, last.opposite()].contains(&step.first().heading);
                (from, to, Turn { price: if is_along { 0 } else { price }, ..Turn::NONE })
            }));
            edges.extend([(start, from, Turn::NONE), (from, goal, Turn::NONE)]);
        }
        Automaton {
            phases: (0..steps.len()).map(Phase::of_step).collect(),
            poses: vec![None],
            edges,
        }
    }
}

impl Model {
    /// Whether every step goes along a row, a column or the layers.
    pub fn is_axial(&self) -> bool {
        let is_axial =
            |heading: &Heading| matches!(heading.stride(), Stride::Straight | Stride::Vertical);
        self.rules.headings.iter().all(is_axial)
    }

    /// What every change from one axis to another costs at least, where steps keep to the axes.
    pub fn axis_price(&self, pricing: &Pricing) -> Ticks {
        let applies = self.is_axial() && self.grid.links.is_empty();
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
