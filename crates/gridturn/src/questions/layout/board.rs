//! Who claims what, and the tolls that follow from that.

use rustc_hash::FxHashMap;

use super::wiring::{Spot, Wiring};
use crate::map::{Cell, Shape};
use crate::model::Overlay;
use crate::router::Router;
use crate::support::{Lease, Result};

/// The toll that is worth an ordinary cell of a route.
pub(super) const CELL: u32 = 16;
/// No toll is higher unless it closes a spot, so that those of one motion can be added.
const HIGHEST: u32 = 1 << 24;

#[derive(Clone, Copy, Default)]
struct Tally {
    claims: u32,
    /// The nets that go straight through a cell.
    crossers: u32,
    /// The lasting toll that it has earned by being contested.
    history: u32,
}

pub(super) struct Board {
    pub overlay: Overlay,
    shape: Shape,
    /// By [`Board::key`], for the spots that have ever been claimed.
    tallies: FxHashMap<u64, Tally>,
    /// What each claim adds to a spot's price, as a share of that. `None` closes all that is claimed.
    pressure: Option<f64>,
    crossing: u32,
    /// The spots that have a history.
    contested: Vec<Spot>,
    lease: Lease,
}

impl Board {
    /// An empty one, given what an ordinary cell of a route costs.
    pub fn new(router: &Router, per_cell: f64, crossing_cost: f64) -> Result<Board> {
        let overlay = Overlay::new(&router.model, per_cell / f64::from(CELL), router.lease())?;
        let crossing = overlay.worth(&router.model, crossing_cost) as u32;
        Ok(Board {
            overlay,
            shape: router.model.shape(),
            tallies: Default::default(),
            pressure: None,
            crossing: crossing.clamp(u32::from(crossing_cost > 0.0), HIGHEST / 16),
            contested: Vec::new(),
            lease: router.lease(),
        })
    }

    pub fn lay(&mut self, wiring: &Wiring) -> Result<()> {
        self.count(wiring, 1)?;
        self.post(wiring)
    }

    pub fn lift(&mut self, wiring: &Wiring) -> Result<()> {
        self.count(wiring, -1)?;
        self.post(wiring)
    }

    /// Adds a wiring to the tallies or takes it off, and leaves the tolls as they are.
    pub fn count(&mut self, wiring: &Wiring, change: i32) -> Result<()> {
        let weight = 1 + wiring.weight.get() as i32;
        for &spot in &wiring.claims {
            let claims = &mut self.tally_mut(spot)?.claims;
            *claims = claims.wrapping_add_signed(change * weight);
        }
        for &cell in &wiring.crossable {
            let crossers = &mut self.tally_mut((cell, None))?.crossers;
            *crossers = crossers.wrapping_add_signed(change);
        }
        Ok(())
    }

    /// Where a wiring that is counted runs into the others.
    pub fn clashes_of_laid(&mut self, wiring: &Wiring) -> Result<Vec<Spot>> {
        self.count(wiring, -1)?;
        let clashes = self.clashes(wiring).collect();
        self.count(wiring, 1).map(|()| clashes)
    }

    /// Where a wiring that is not counted runs into those that are.
    pub fn clashes(&self, wiring: &Wiring) -> impl Iterator<Item = Spot> {
        let solid = wiring.solid.iter().map(|&cell| ((cell, None), 0));
        let crossable = wiring.crossable.iter().map(|&cell| ((cell, None), 1));
        let uses = solid.chain(crossable).chain(wiring.steps.iter().map(|&step| (step, 0)));
        uses.filter_map(|(spot, most_crossers)| {
            let tally = self.tally(spot);
            (tally.claims > 0 || tally.crossers > most_crossers).then_some(spot)
        })
    }

    /// Where it would cross them.
    pub fn would_cross(&self, wiring: &Wiring) -> impl Iterator<Item = Cell> {
        wiring.crossable.iter().copied().filter(|&cell| self.is_crossed(cell))
    }

    /// Where a wiring that is counted crosses the others.
    pub fn crossings(&self, wiring: &Wiring) -> impl Iterator<Item = Cell> {
        wiring.crossable.iter().copied().filter(|&cell| self.tally((cell, None)).crossers > 1)
    }

    pub fn is_crossed(&self, cell: Cell) -> bool {
        self.tally((cell, None)).crossers > 0
    }

    /// Makes a spot dearer for as long as there is pressure.
    pub fn contest(&mut self, spot: Spot, toll: u32) -> Result<()> {
        let tally = self.tally_mut(spot)?;
        let is_first = tally.history == 0;
        tally.history = (tally.history + toll).min(HIGHEST);
        if is_first {
            self.lease.push(&mut self.contested, spot)?;
        }
        self.post_spot(spot)
    }

    /// Sets the pressure, given all that is laid. With none, the history is forgotten.
    pub fn press<'a>(
        &mut self,
        pressure: Option<f64>,
        mut laid: impl Iterator<Item = &'a Wiring>,
    ) -> Result<()> {
        (self.pressure, self.overlay.by_cost) = (pressure, pressure.is_some());
        while let Some(spot) = self.contested.pop_if(|_| pressure.is_none()) {
            self.tally_mut(spot)?.history = 0;
            self.post_spot(spot)?;
        }
        laid.try_for_each(|wiring| self.post(wiring))
    }

    fn post(&mut self, wiring: &Wiring) -> Result<()> {
        let crossable = wiring.crossable.iter().map(|&cell| (cell, None));
        wiring.claims.iter().copied().chain(crossable).try_for_each(|spot| self.post_spot(spot))
    }

    fn post_spot(&mut self, spot: Spot) -> Result<()> {
        let Tally { claims, crossers, history } = self.tally(spot);
        let claims = claims + crossers.saturating_sub(1);
        // To run into a net is never cheaper than to cross it.
        let crossing = if claims + crossers > 0 { self.crossing } else { 0 };
        let toll = match self.pressure {
            None if claims > 0 => Overlay::CLOSED,
            None => crossing,
            Some(pressure) => {
                let sharing = f64::from(CELL + history) * pressure * f64::from(claims);
                (sharing as u32).saturating_add(history + crossing).min(HIGHEST)
            }
        };
        self.overlay.set_toll(spot.0, spot.1, toll)
    }

    fn key(&self, (cell, leaving): Spot) -> u64 {
        (self.shape.index(cell) as u64) << 8 | leaving.map_or(0, |heading| 1 + heading as u64)
    }

    fn tally(&self, spot: Spot) -> Tally {
        self.tallies.get(&self.key(spot)).copied().unwrap_or_default()
    }

    fn tally_mut(&mut self, spot: Spot) -> Result<&mut Tally> {
        let (key, tallies) = (self.key(spot), &mut self.tallies);
        if tallies.len() == tallies.capacity() {
            // A table has some empty places, and a byte for each.
            let more = tallies.len().max(64);
            self.lease.reserve::<[u8; 32]>(more, |more| tallies.try_reserve(more))?;
        }
        Ok(tallies.entry(key).or_default())
    }
}
