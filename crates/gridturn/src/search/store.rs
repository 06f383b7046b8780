//! The costs that a search has found, kept in 8×8 tiles that exist only where it has been.

use super::lanes::{Lane, Plane};
use crate::error::{Error, Result};
use crate::memory::Lease;
use crate::{Cell, Grid};

/// Where a route has come to. Its `leg` is the number of waypoints that it has passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Node {
    pub leg: usize,
    pub cell: Cell,
    pub state: usize,
}

/// A tile of one leg. Its row and column count tiles.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub leg: u32,
    pub row: u32,
    pub col: u32,
}

impl Place {
    #[inline]
    pub fn of(leg: usize, cell: Cell) -> Place {
        Place { leg: leg as u32, row: (cell.row / 8) as u32, col: (cell.col / 8) as u32 }
    }

    #[inline]
    pub fn corner(self) -> Cell {
        Cell::new(self.row as usize * 8, self.col as usize * 8)
    }
}

pub(crate) struct Tile<T> {
    /// One plane for each state.
    pub planes: Box<[Plane<T>]>,
    pub place: Place,
    /// The least estimate of a whole route through the costs that came in since the last visit.
    pub key: T,
    /// The passes that have not yet seen those costs.
    pub pending: u64,
}

pub(crate) struct Store<T> {
    /// For each state, whether its planes are held transposed.
    pub sideways: Vec<bool>,
    /// The first `used` belong to this search. The rest keep their memory for a later one.
    pub tiles: Vec<Tile<T>>,
    used: usize,
    /// For each place, one more than the slot of its tile, or 0.
    slots: Vec<u32>,
    shape: (usize, usize),
    pub lease: Lease,
}

impl<T: Lane> Store<T> {
    pub fn new(grid: &Grid, sideways: Vec<bool>, lease: Lease) -> Self {
        let shape = (grid.rows().div_ceil(8), grid.cols().div_ceil(8));
        Store { sideways, tiles: Vec::new(), used: 0, slots: Vec::new(), shape, lease }
    }

    /// Forgets every cost, in a time that follows the last search and not the map.
    pub fn reset(&mut self, legs: usize) -> Result<()> {
        for slot in 0..std::mem::take(&mut self.used) {
            let at = self.index(self.tiles[slot].place);
            self.slots[at] = 0;
        }
        let places = self.shape.0 * self.shape.1 * legs;
        if self.slots.len() < places {
            self.lease.give_back(std::mem::take(&mut self.slots));
            self.slots = self.lease.zeroed(places)?;
        }
        Ok(())
    }

    pub fn used(&self) -> &[Tile<T>] {
        &self.tiles[..self.used]
    }

    #[inline(always)]
    fn index(&self, place: Place) -> usize {
        (place.leg as usize * self.shape.0 + place.row as usize) * self.shape.1 + place.col as usize
    }

    #[inline(always)]
    pub fn slot(&self, place: Place) -> Option<usize> {
        (self.slots[self.index(place)] as usize).checked_sub(1)
    }

    pub fn tile(&self, place: Place) -> Option<&Tile<T>> {
        self.slot(place).map(|slot| &self.tiles[slot])
    }

    /// The slot of the tile at a place, which is made if the search has not been there.
    #[inline(always)]
    pub fn touch(&mut self, place: Place) -> Result<usize> {
        if let Some(slot) = self.slot(place) {
            return Ok(slot);
        }
        let (slot, at) = (self.used, self.index(place));
        if slot == self.tiles.len() {
            self.grow(place)?;
        }
        let tile = &mut self.tiles[slot];
        tile.planes.iter_mut().for_each(|plane| plane.0 = [[T::INF; 8]; 8]);
        (tile.place, tile.key, tile.pending) = (place, T::MAX, 0);
        self.used += 1;
        self.slots[at] = self.used as u32;
        Ok(slot)
    }

    #[cold]
    fn grow(&mut self, place: Place) -> Result<()> {
        let states = self.sideways.len();
        let grown = self.lease.filled(states, Plane::filled(T::INF)).and_then(|planes| {
            self.lease.push(
                &mut self.tiles,
                Tile { planes: planes.into(), place, key: T::MAX, pending: 0 },
            )
        });
        // To say what has been used so far would not tell the caller how much to allow.
        grown.map_err(|error| match error {
            Error::Memory { needed, budget } => {
                let tile = states * size_of::<Plane<T>>() + 2 * size_of::<Tile<T>>();
                Error::Memory {
                    needed: needed + (self.slots.len() - self.used) as u64 * tile as u64,
                    budget,
                }
            }
            other => other,
        })
    }

    /// Where a node's cost lies in its state's plane.
    #[inline(always)]
    pub fn spot(&self, node: Node) -> (usize, usize) {
        let (row, col) = (node.cell.row % 8, node.cell.col % 8);
        if self.sideways[node.state] { (col, row) } else { (row, col) }
    }

    /// The cost of a node, whose cell must be on the map.
    #[inline(always)]
    pub fn get(&self, node: Node) -> T {
        let (row, col) = self.spot(node);
        match self.slot(Place::of(node.leg, node.cell)) {
            Some(slot) => self.tiles[slot].planes[node.state].0[row][col],
            None => T::INF,
        }
    }

    /// Records a cost if it is lower than the one known, and then gives the tile's slot.
    #[inline]
    pub fn lower(&mut self, node: Node, cost: T) -> Result<Option<usize>> {
        if cost >= self.get(node) {
            return Ok(None);
        }
        let (slot, (row, col)) = (self.touch(Place::of(node.leg, node.cell))?, self.spot(node));
        self.tiles[slot].planes[node.state].0[row][col] = cost;
        Ok(Some(slot))
    }
}
