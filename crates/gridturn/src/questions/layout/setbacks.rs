//! Tells why the nets that were left out found no room.

use std::rc::Rc;

use super::negotiation::{MOST_PRESSURE, Negotiation};
use super::wiring::Wiring;
use crate::answers::NetFailure;
use crate::map::Cell;
use crate::support::Result;

/// Why a net is not laid, where, and the parties in its way.
pub(super) struct Setback {
    pub reason: NetFailure,
    pub cells: Vec<Cell>,
    pub rivals: Vec<usize>,
}

impl Negotiation<'_, '_> {
    /// What stands in the way of each party that is not laid, on the route of its that clashes least.
    pub fn setbacks(&mut self) -> Result<Vec<(usize, Setback)>> {
        let (laid, mut setbacks) = (self.laid.clone(), Vec::new());
        let failed: Vec<usize> = (0..laid.len()).filter(|&net| laid[net].is_none()).collect();
        if failed.is_empty() {
            return Ok(setbacks);
        }
        self.press(Some(MOST_PRESSURE))?;
        let mut wishes = Vec::new();
        for &net in &failed {
            let wish = self.route(net, f64::INFINITY)?;
            let wish = wish.filter(|wish| self.board.clashes(wish).next().is_some());
            wishes.push(wish.unwrap_or_else(|| Rc::clone(&self.parties[net].alone)));
        }
        // Each wish is held against every laid net on a board of its own.
        self.replace_all(&[])?;
        for (net, wish) in failed.into_iter().zip(wishes) {
            let mut setback =
                self.clashes_with(&self.parties[net].ends, NetFailure::EndsClash, &laid)?;
            if setback.rivals.is_empty() {
                setback = self.clashes_with(&wish, NetFailure::Crowded, &laid)?;
            }
            setbacks.push((net, setback));
        }
        self.replace_all(&laid)?;
        Ok(setbacks)
    }

    /// Where a wiring clashes with the laid nets or, for [`NetFailure::EndsClash`], with their ends.
    fn clashes_with(
        &mut self,
        wiring: &Wiring,
        reason: NetFailure,
        laid: &[Option<Rc<Wiring>>],
    ) -> Result<Setback> {
        let mut setback = Setback { reason, cells: Vec::new(), rivals: Vec::new() };
        for (rival, theirs) in laid.iter().enumerate() {
            let Some(theirs) =
                theirs.as_ref().filter(|theirs| theirs.is_near(wiring, self.spacing))
            else {
                continue;
            };
            let theirs =
                if reason == NetFailure::EndsClash { &self.parties[rival].ends } else { theirs };
            let known = setback.cells.len();
            self.meter.spend(theirs.claims.len() + wiring.solid.len())?;
            self.board.count(theirs, 1)?;
            setback.cells.extend(self.board.clashes(wiring).map(|(cell, _)| cell));
            self.board.count(theirs, -1)?;
            setback.rivals.extend((setback.cells.len() > known).then_some(rival));
        }
        if setback.cells.is_empty() {
            setback.cells.extend(wiring.solid.first());
        }
        Ok(setback)
    }
}
