//! Prices a sequence of moves, whether or not it obeys the rules.

use crate::answers::{Route, stretches};
use crate::lanes::Ticks;
use crate::map::{Cell, Heading, Move};
use crate::model::{Model, Step};
use crate::search::Walk;
use crate::support::Result;
use crate::support::stats::Stats;

#[derive(Default)]
pub(super) struct Bill {
    for_steps: Ticks,
    for_turns: Ticks,
    pub turns: usize,
    pub links: usize,
    /// Whether some move or turn has no price, and so is left out.
    pub incomplete: bool,
}

impl Bill {
    /// The headings are those in the first and the last cell.
    pub fn of(
        model: &Model,
        cells: &[Cell],
        moves: &[Move],
        [start, goal]: [Option<Heading>; 2],
    ) -> Bill {
        let (pricing, mut bill, mut facing, mut gear) =
            (&model.pricing, Bill::default(), start, None);
        for (by, places) in stretches(moves) {
            let Some(step) = Step::of(by) else {
                for cost in places.map(|at| model.grid.links.cost(cells[at], cells[at + 1])) {
                    bill.add(cost.map(|cost| pricing.link(cost)));
                    bill.links += usize::from(cost.is_some());
                    // After a jump, nothing is known of the heading.
                    facing = facing.filter(|_| cost.is_some());
                }
                continue;
            };
            bill.turn(model, facing.replace(step.front()), Some(step.front()));
            if gear.replace(step.reverse) == Some(!step.reverse) {
                bill.for_turns = bill.for_turns.saturating_add(pricing.switch());
            }
            bill.add(pricing.has(step).then(|| {
                match pricing.is_uniform {
                    true => pricing.least_step(step).saturating_mul(places.len() as Ticks),
                    false => places
                        .map(|at| model.step_ticks(pricing, cells[at], step))
                        .fold(0, Ticks::saturating_add),
                }
            }));
        }
        bill.turn(model, facing, goal);
        bill
    }

    pub fn total(&self) -> Ticks {
        self.for_steps.saturating_add(self.for_turns)
    }

    fn add(&mut self, price: Option<Ticks>) {
        self.for_steps = self.for_steps.saturating_add(price.unwrap_or(0));
        self.incomplete |= price.is_none();
    }

    fn turn(&mut self, model: &Model, from: Option<Heading>, to: Option<Heading>) {
        if let Some((from, to)) = from.zip(to).filter(|(from, to)| from != to) {
            let price = model.pricing.turn(&model.rules, from, to);
            self.for_turns = self.for_turns.saturating_add(price.unwrap_or(0));
            self.incomplete |= price.is_none();
            self.turns += 1;
        }
    }
}

impl Walk {
    /// The route that a legal walk is, at the map's own prices, with these headings in its end cells.
    pub(super) fn into_route(
        self,
        model: &Model,
        headings: [Option<Heading>; 2],
        stats: Stats,
    ) -> Result<Route> {
        let Walk { cells, moves, mut lease } = self;
        let (bill, cost) =
            (Bill::of(model, &cells, &moves, headings), |ticks| model.pricing.cost(ticks));
        let mut route = Route::over(&model.grid, model.shape().sites(cells, &mut lease)?, moves);
        route.costs = [cost(bill.total())?, cost(bill.for_steps)?, cost(bill.for_turns)?];
        (route.start.heading, route.goal.heading) = (headings[0], headings[1]);
        (route.turn_radius, route.stats) = (model.rules.turn_radius, stats);
        Ok(route)
    }
}
