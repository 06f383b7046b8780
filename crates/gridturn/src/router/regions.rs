//! Remembers parts of the map that walls seal off, so that "no route" need not flood the map twice.
//!
//! A region is a set of open cells that no step or link can leave or enter. A new wall cannot spoil that, and an opened
//! cell can only spoil the regions that it touches.

use crate::map::{Bits, Cell, Heading, Stride};
use crate::model::Model;
use crate::rules::Corners;
use crate::support::{Error, Lease, Meter, Result};

#[derive(Default)]
pub(crate) struct Regions {
    /// For each cell, 0 or one more than its region's place in `sealed`. Empty until a region is found.
    labels: Vec<u32>,
    /// Whether each region is still sealed.
    sealed: Vec<bool>,
    _lease: Option<Lease>,
}

impl Regions {
    fn label(&self, model: &Model, cell: Cell) -> u32 {
        let label = self.labels.get(model.shape().index(cell)).map_or(0, |&label| label);
        if label > 0 && self.sealed[label as usize - 1] { label } else { 0 }
    }

    /// A test for whether a cell may be joined to any of `cells`.
    pub fn may_join<'a, I: Iterator<Item = Cell>>(
        &'a self,
        model: &'a Model,
        cells: I,
    ) -> impl Fn(Cell) -> bool + use<'a, I> {
        let mut labels: Vec<u32> = cells.map(|cell| self.label(model, cell)).collect();
        labels.sort_unstable();
        move |cell| labels.binary_search(&self.label(model, cell)).is_ok()
    }

    pub fn is_empty(&self) -> bool {
        self.sealed.is_empty()
    }

    /// Notes a set of cells that [`sealed_side`] found.
    pub fn add(&mut self, model: &Model, cells: &[Cell], mut lease: Lease) -> Result<()> {
        if self.labels.is_empty() || self.sealed.len() == u32::MAX as usize {
            let labels = lease.zeroed(model.shape().height() * model.shape().cols)?;
            *self = Regions { labels, sealed: Vec::new(), _lease: Some(lease) };
        }
        self.sealed.push(true);
        for &cell in cells {
            self.labels[model.shape().index(cell)] = self.sealed.len() as u32;
        }
        Ok(())
    }

    /// Lets a cell that has just been opened join its surroundings, or unseals the regions that it joins.
    pub fn opened(&mut self, model: &Model, cell: Cell) {
        if self.is_empty() {
            return;
        }
        let mut around = Vec::new();
        neighbours(model, cell, |next| around.push(self.label(model, next)));
        let shared =
            around.first().copied().filter(|&first| around.iter().all(|&label| label == first));
        self.labels[model.shape().index(cell)] = shared.unwrap_or(0);
        for label in around.into_iter().filter(|&label| shared.is_none() && label > 0) {
            self.sealed[label as usize - 1] = false;
        }
    }
}

/// Gives `visit` the open cells next to `cell`, or linked to it. Every step but a diagonal that cuts corners can be made of straight ones.
#[inline(always)]
fn neighbours(model: &Model, cell: Cell, mut visit: impl FnMut(Cell)) {
    use Heading::{D, E, N, NE, NW, S, SE, SW, U, W};
    let cuts = model.rules.corners == Corners::Cut
        && model.rules.headings.iter().any(|heading| heading.stride() == Stride::Diagonal);
    let flat: &[Heading] = if cuts { &[E, SE, S, SW, W, NW, N, NE] } else { &[E, S, W, N] };
    let vertical: &[Heading] = if model.rules.changes_layers() { &[U, D] } else { &[] };
    let near = flat.iter().chain(vertical).map(|&way| cell.shifted(model.shape().offset(way)));
    near.filter(|&next| model.open().contains(next)).for_each(&mut visit);
    for backward in [false, true].into_iter().filter(|_| !model.grid.links.is_empty()) {
        let linked = model.grid.links.at(cell, backward).map(|(far, _)| far);
        linked.filter(|&far| model.open().contains(far)).for_each(&mut visit);
    }
}

/// If walls part two sets of open cells, all the cells joined to one of them. Gives up after about `most` cells.
///
/// Both sides grow in turn, so the time follows the smaller.
pub(crate) fn sealed_side(
    model: &Model,
    sides: [impl Iterator<Item = Cell>; 2],
    most: usize,
    mut lease: Lease,
    meter: &mut Meter<'_>,
) -> Result<Option<Vec<Cell>>> {
    let (mut one, mut other) = (Bits::empty(model.shape())?, Bits::empty(model.shape())?);
    let (mut seen, mut found) = ([one.edit()?, other.edit()?], [Vec::new(), Vec::new()]);
    let mut reach = |side: usize, cell: Cell, found: &mut Vec<Cell>| {
        if !seen[side].contains(cell) {
            seen[side].set(cell, true);
            lease.push(found, cell)?;
        }
        Ok(seen[1 - side].contains(cell))
    };
    for (side, cells) in sides.into_iter().enumerate() {
        for cell in cells {
            if reach(side, cell, &mut found[side])? {
                return Ok(None);
            }
        }
    }
    let mut around = Vec::new();
    for at in 0..=most {
        meter.spend(1)?;
        for side in [1, 0] {
            let Some(&cell) = found[side].get(at) else {
                return Ok(Some(std::mem::take(&mut found[side])));
            };
            neighbours(model, cell, |next| around.push(next));
            for next in around.drain(..) {
                if reach(side, next, &mut found[side])? {
                    return Ok::<_, Error>(None);
                }
            }
        }
    }
    Ok(None)
}
