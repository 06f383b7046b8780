//! The price of one turn, transition or link in one cell, for all that goes a state at a time.

use super::{Gates, Model, One, Overlay, Pricing, Table, Transition, Turn};
use crate::lanes::Ticks;
use crate::map::{Cell, Pose};

/// What is forbidden costs `Ticks::MAX`.
#[derive(Clone, Copy)]
pub(crate) struct Pricer<'a> {
    pub model: &'a Model,
    pub pricing: &'a Pricing,
    pub table: &'a Table,
    pub overlay: Option<&'a Overlay>,
}

impl Pricer<'_> {
    #[inline(always)]
    pub fn turn(&self, turn: Turn, cell: Cell) -> Ticks {
        if turn.gates == Gates::NONE || self.passes(turn.gates, cell) {
            turn.price
        } else {
            Ticks::MAX
        }
    }

    fn passes(&self, gates: Gates, cell: Cell) -> bool {
        let forbids =
            |overlay: &Overlay| gates.0 & Gates::NO_TURN.0 != 0 && overlay.no_turn.contains(cell);
        self.model.passes(gates, &One(cell)) && !self.overlay.is_some_and(forbids)
    }

    /// A transition out of the cell that the search is in.
    #[inline]
    pub fn transition(&self, transition: &Transition, cell: Cell) -> Ticks {
        match self.model.allows(cell.shifted(transition.origin), transition.motion) {
            true => self.legal_transition(transition, cell),
            false => Ticks::MAX,
        }
    }

    /// The same, without asking whether the map allows it.
    #[inline(always)]
    pub fn legal_transition(&self, transition: &Transition, cell: Cell) -> Ticks {
        let from = cell.shifted(transition.origin);
        let price = self.model.motion_ticks(self.pricing, from, transition.motion);
        self.overlay.map_or(price, |overlay| {
            price.saturating_add(overlay.ticks(
                self.pricing,
                overlay.tolls::<1>(&self.model.motions[transition.motion], from)[0][0],
            ))
        })
    }

    /// A link from the cell that the search is in, after which it is in `state`.
    pub fn link(&self, (near, far): (Cell, Cell), cost: f64, state: usize) -> Ticks {
        let admits = |cell| self.model.admits(Pose { cell, heading: self.table.facing[state] });
        let entered = if self.table.backward { near } else { far };
        match admits(near) && admits(far) {
            true => self.pricing.link(cost).saturating_add(
                self.overlay
                    .map_or(0, |overlay| overlay.ticks(self.pricing, overlay.toll(entered))),
            ),
            false => Ticks::MAX,
        }
    }
}
