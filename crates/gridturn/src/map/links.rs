//! Links: ways from one cell to any other, at a price.

use std::collections::BTreeMap;

use super::{Cell, Shape, Site, is_weight};
use crate::support::{Error, Result};

/// A way between two cells that is no step and no turn: stairs, a lift, a teleporter or a ferry.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    from: Site,
    to: Site,
    cost: f64,
    one_way: bool,
}

impl Link {
    /// A link that may be taken either way.
    pub fn new(from: impl Into<Site>, to: impl Into<Site>, cost: f64) -> Link {
        Link { from: from.into(), to: to.into(), cost, one_way: false }
    }

    /// A link that leads only from the first cell to the second.
    pub fn one_way(from: impl Into<Site>, to: impl Into<Site>, cost: f64) -> Link {
        Link { one_way: true, ..Link::new(from, to, cost) }
    }

    /// Its two cells, from and to.
    pub fn ends(&self) -> (Site, Site) {
        (self.from, self.to)
    }

    /// The price of taking it.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// Whether it cannot be taken back.
    pub fn is_one_way(&self) -> bool {
        self.one_way
    }

    /// Each way that it leads, on a map where it is sound.
    pub(crate) fn ways(
        &self,
        shape: Shape,
    ) -> Result<impl Iterator<Item = (Cell, Cell, f64)> + use<>> {
        let (from, to, cost) = (shape.place(self.from)?, shape.place(self.to)?, self.cost);
        if !is_weight(cost) {
            let (from, to) = (shape.name(from), shape.name(to));
            return Err(Error::input(format!(
                "the link from {from} to {to} costs {cost}: a price is finite and 0 or more"
            )));
        }
        if from == to {
            return Err(Error::input(format!(
                "the link at {} leads to the cell that it leaves",
                shape.name(from)
            )));
        }
        Ok([(from, to, cost.abs()), (to, from, cost.abs())]
            .into_iter()
            .take(2 - usize::from(self.one_way)))
    }
}

/// A link's near cell, by its tile and its place there, and then its far cell.
type Key = (Cell, u8, Cell);

/// The price of each way that a link leads, in order of tiles: by the cell that it leaves, and by the cell that it enters.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Links([BTreeMap<Key, f64>; 2]);

fn key(near: Cell, far: Cell) -> Key {
    (Cell::new(near.row / 8 * 8, near.col / 8 * 8), (near.row % 8 * 8 + near.col % 8) as u8, far)
}

fn entry((&(corner, at, far), &cost): (&Key, &f64)) -> (Cell, Cell, f64) {
    (corner.shifted(((at / 8).into(), (at % 8).into())), far, cost)
}

const FIRST: Cell = Cell::new(0, 0);
const LAST: Cell = Cell::new(usize::MAX, usize::MAX);

impl Links {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0[0].is_empty()
    }

    /// A tree's nodes are at least half full.
    pub fn bytes(&self) -> usize {
        4 * self.0[0].len() * size_of::<(Key, f64)>()
    }

    pub fn cost(&self, from: Cell, to: Cell) -> Option<f64> {
        self.0[0].get(&key(from, to)).copied()
    }

    /// Of two links between the same cells, the cheaper stands.
    pub fn add(&mut self, from: Cell, to: Cell, cost: f64) {
        let cost = self.cost(from, to).map_or(cost, |known| known.min(cost));
        self.0[0].insert(key(from, to), cost);
        self.0[1].insert(key(to, from), cost);
    }

    pub fn remove(&mut self, from: Cell, to: Cell) {
        self.0[0].remove(&key(from, to));
        self.0[1].remove(&key(to, from));
    }

    /// Each way, as its two cells and its price.
    pub fn iter(&self) -> impl Iterator<Item = (Cell, Cell, f64)> + '_ {
        self.0[0].iter().map(entry)
    }

    /// The far cell and the price of each link out of a cell or, `backward`, into it.
    pub fn at(&self, cell: Cell, backward: bool) -> impl Iterator<Item = (Cell, f64)> + '_ {
        let ways = self.0[usize::from(backward)].range(key(cell, FIRST)..=key(cell, LAST));
        ways.map(|(key, &cost)| (key.2, cost))
    }

    /// The cells of a tile that links lead out of or, `backward`, into, a bit for each.
    pub fn in_tile(&self, corner: Cell, backward: bool) -> u64 {
        let ways = self.0[usize::from(backward)].range((corner, 0, FIRST)..=(corner, 63, LAST));
        ways.fold(0, |cells, (key, _)| cells | 1 << key.1)
    }
}
