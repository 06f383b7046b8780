//! The costs that a search has found, kept in 8×8 tiles that exist only where it has been.

use super::arena::Arena;
use crate::error::{Error, Result};
use crate::lanes::{Lane, Plane};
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
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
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

/// What the sweep knows of a tile, beside its costs.
pub(crate) struct Tile<T> {
    pub place: Place,
    /// The least estimate of a whole route through the costs that came in since the last visit.
    pub key: T,
    /// The passes that have not yet seen those costs.
    pub pending: u64,
    /// The pass to run first, which carries on the way that the best of them came.
    pub lead: u32,
}

impl<T: Lane> Tile<T> {
    fn new(place: Place) -> Self {
        Tile { place, key: T::MAX, pending: 0, lead: 0 }
    }
}

/// Where a cell's cost lies in its tile's plane.
#[inline(always)]
fn spot(cell: Cell, sideways: bool) -> (usize, usize) {
    let (row, col) = (cell.row % 8, cell.col % 8);
    if sideways { (col, row) } else { (row, col) }
}

impl<T: Lane> Plane<T> {
    #[inline(always)]
    pub(super) fn at(&self, cell: Cell, sideways: bool) -> T {
        let (row, col) = spot(cell, sideways);
        self.0[row][col]
    }
}

/// A tile's slot, the tile, and its costs.
type Touched<'a, T> = (usize, &'a mut Tile<T>, &'a mut [Plane<T>]);

pub(crate) struct Store<T> {
    /// For each state, whether its planes are held transposed.
    pub sideways: Vec<bool>,
    /// By slot. Slot 0 stands for every place without a tile, and has no costs. The next `used` belong
    /// to this search. The rest keep their memory for a later one.
    pub tiles: Vec<Tile<T>>,
    /// Likewise, one plane for each state.
    pub(super) planes: Arena<T>,
    used: usize,
    /// The slot at each place's index.
    slots: Vec<u32>,
    shape: (usize, usize),
    pub lease: Lease,
}

impl<T: Lane> Store<T> {
    pub fn new(grid: &Grid, sideways: Vec<bool>, lease: Lease) -> Result<Self> {
        let shape = (grid.rows().div_ceil(8), grid.cols().div_ceil(8));
        let planes = Arena::new(sideways.len(), 1 + shape.0 * shape.1);
        let mut store =
            Store { sideways, tiles: Vec::new(), planes, used: 0, slots: Vec::new(), shape, lease };
        store.grow()?;
        store.planes.get_mut(0).fill(Plane::filled(T::INF));
        Ok(store)
    }

    /// Forgets every cost, in a time that follows the last search and not the map.
    pub fn reset(&mut self, legs: usize) -> Result<()> {
        for slot in 1..1 + std::mem::take(&mut self.used) {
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

    /// The places that the search has been to.
    pub fn places(&self) -> impl ExactSizeIterator<Item = Place> {
        self.tiles[1..=self.used].iter().map(|tile| tile.place)
    }

    #[inline(always)]
    pub fn index(&self, place: Place) -> usize {
        (place.leg as usize * self.shape.0 + place.row as usize) * self.shape.1 + place.col as usize
    }

    /// How far the index of a neighbouring place is.
    pub fn hop(&self, (rows, cols): (i32, i32)) -> isize {
        rows as isize * self.shape.1 as isize + cols as isize
    }

    /// The costs at an index, which may be that of no place.
    #[inline(always)]
    pub fn costs_at(&self, index: usize) -> &[Plane<T>] {
        self.planes.get(self.slots.get(index).map_or(0, |&slot| slot as usize))
    }

    /// Gives the plane of a state at an index, like `costs_at` but more quickly for many reads.
    #[inline(always)]
    pub fn reader<'a>(&'a self) -> impl Fn(usize, usize) -> &'a Plane<T> {
        let (slots, plane) = (&self.slots[..], self.planes.reader());
        #[inline(always)]
        move |index, state| plane(slots.get(index).map_or(0, |&slot| slot as usize), state)
    }

    #[inline(always)]
    pub fn slot(&self, place: Place) -> usize {
        self.slots[self.index(place)] as usize
    }

    /// The costs at a place, if the search has been there.
    #[inline(always)]
    pub fn costs(&self, place: Place) -> Option<&[Plane<T>]> {
        let slot = self.slot(place);
        if slot > 0 { Some(self.planes.get(slot)) } else { None }
    }

    /// The tile at a place with its index. It is made if the search has not been there.
    #[inline(always)]
    pub fn touch(&mut self, place: Place, index: usize) -> Result<Touched<'_, T>> {
        let mut slot = self.slots[index] as usize;
        let is_new = slot == 0;
        if is_new {
            slot = self.used + 1;
            if slot == self.tiles.len() {
                self.grow()?;
            }
            (self.slots[index], self.used) = (slot as u32, slot);
        }
        let (tile, planes) = (&mut self.tiles[slot], self.planes.get_mut(slot));
        if is_new {
            *tile = Tile::new(place);
            planes.iter_mut().for_each(|plane| plane.0 = [[T::INF; 8]; 8]);
        }
        Ok((slot, tile, planes))
    }

    #[cold]
    fn grow(&mut self) -> Result<()> {
        let tile = Tile::new(Place::default());
        let grown =
            self.planes.push(&mut self.lease).and_then(|_| self.lease.push(&mut self.tiles, tile));
        // To say what has been used so far would not tell the caller how much to allow.
        grown.map_err(|error| match error {
            Error::Memory { needed, budget } => {
                let tile = self.sideways.len() * size_of::<Plane<T>>() + 2 * size_of::<Tile<T>>();
                let untouched = self.slots.len().max(self.shape.0 * self.shape.1) - self.used;
                Error::Memory { needed: needed + untouched as u64 * tile as u64, budget }
            }
            other => other,
        })
    }

    /// The plane that holds the cost of a node, whose cell must be on the map.
    #[inline(always)]
    pub fn plane(&self, node: Node) -> &Plane<T> {
        &self.costs_at(self.index(Place::of(node.leg, node.cell)))[node.state]
    }

    #[inline(always)]
    pub fn get(&self, node: Node) -> T {
        self.plane(node).at(node.cell, self.sideways[node.state])
    }

    /// Records a cost if it is lower than the one known, and then gives the tile's slot.
    #[inline]
    pub fn lower(&mut self, node: Node, cost: T) -> Result<Option<usize>> {
        if cost >= self.get(node) {
            return Ok(None);
        }
        let (place, (row, col)) =
            (Place::of(node.leg, node.cell), spot(node.cell, self.sideways[node.state]));
        let (slot, _, planes) = self.touch(place, self.index(place))?;
        planes[node.state].0[row][col] = cost;
        Ok(Some(slot))
    }
}
