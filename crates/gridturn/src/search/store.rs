//! The costs that a search has found, kept in 8×8 tiles that exist only where it has been.

use rustc_hash::FxHashMap;

use super::Program;
use super::arena::Arena;
use crate::lanes::{Lane, Plane};
use crate::map::{Cell, Offset, Shape};
use crate::support::{Error, Lease, Result};

/// Where a route has come to. Its `leg` is the number of waypoints that it has passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Node {
    pub leg: usize,
    pub cell: Cell,
    pub state: usize,
}

/// A tile of one leg. Its row and column count tiles.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

    /// The cell of a bit in a mask.
    #[inline]
    pub fn cell(self, bit: usize) -> Cell {
        Cell::new(self.row as usize * 8 + bit / 8, self.col as usize * 8 + bit % 8)
    }

    #[inline(always)]
    pub fn shifted(self, (rows, cols): Offset) -> Place {
        Place {
            row: self.row.wrapping_add(rows as u32),
            col: self.col.wrapping_add(cols as u32),
            ..self
        }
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
    /// Where its list of loose planes begins, if it is not 0.
    loose: u32,
}

impl<T: Lane> Tile<T> {
    fn new(place: Place) -> Self {
        Tile { place, key: T::MAX, pending: 0, lead: 0, loose: 0 }
    }

    #[inline(always)]
    pub fn has_loose(&self) -> bool {
        self.loose != 0
    }
}

/// The costs of a loose state in one tile. They are never transposed.
#[derive(Clone)]
pub(super) struct Loose<T> {
    pub costs: Plane<T>,
    /// The cells whose costs have fallen since the tile's last visit.
    pub fallen: u64,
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

    #[inline(always)]
    pub(super) fn at_mut(&mut self, cell: Cell, sideways: bool) -> &mut T {
        let (row, col) = spot(cell, sideways);
        &mut self.0[row][col]
    }
}

/// A tile's slot, the tile, and its costs.
type Touched<'a, T> = (usize, &'a mut Tile<T>, &'a mut [Plane<T>]);

/// The directory lists all places of the first leg, and of so many more as come to this number.
const LISTED: usize = 1 << 20;

pub(crate) struct Store<T> {
    /// For each state with planes, whether they are held transposed.
    pub sideways: Vec<bool>,
    /// By slot. Slot 0 stands for every place without a tile, and has no costs. The next `used` belong
    /// to this search. The rest keep their memory for a later one.
    pub tiles: Vec<Tile<T>>,
    /// Likewise, one plane for each state.
    pub(super) planes: Arena<T>,
    used: usize,
    /// The slot at each place's index. Only many waypoints have places beyond the list.
    directory: Vec<u32>,
    unlisted: FxHashMap<u64, u32>,
    /// For each tile that has any, and each loose state: 0, or one more than its place among the `loose`.
    loose_lists: Vec<u32>,
    loose: Vec<Loose<T>>,
    loose_states: usize,
    shape: (usize, usize),
    /// About the memory that a search needs for each tile.
    pub tile_bytes: u64,
    pub lease: Lease,
}

impl<T: Lane> Store<T> {
    /// `beside` is the bytes that the search needs elsewhere for each tile.
    pub fn new(shape: Shape, program: &Program<T>, beside: usize, lease: Lease) -> Result<Self> {
        let (shape, states) = (shape.tiles(), program.table.planes);
        let mut store = Store {
            sideways: program.sideways.clone(),
            tiles: Vec::new(),
            planes: Arena::new(states, 1 + shape.0 * shape.1),
            used: 0,
            directory: Vec::new(),
            unlisted: FxHashMap::default(),
            loose_lists: Vec::new(),
            loose: Vec::new(),
            loose_states: program.table.states() - states,
            tile_bytes: (states * size_of::<Plane<T>>() + 2 * size_of::<Tile<T>>() + beside) as u64,
            shape,
            lease,
        };
        store.grow()?;
        store.planes.get_mut(0).fill(Plane::filled(T::INF));
        store.lease.push(&mut store.loose_lists, 0)?;
        Ok(store)
    }

    /// Forgets every cost, in a time that follows the last search and not the map.
    pub fn reset(&mut self, legs: usize) -> Result<()> {
        for slot in 1..1 + std::mem::take(&mut self.used) {
            let at = self.index(self.tiles[slot].place);
            if at < self.directory.len() as u64 {
                self.directory[at as usize] = 0;
            }
        }
        self.unlisted.clear();
        self.loose.clear();
        self.loose_lists.truncate(1);
        let places = self.shape.0 * self.shape.1;
        let places = places * legs.min(LISTED / places).max(1);
        if self.directory.len() < places {
            self.lease.give_back(std::mem::take(&mut self.directory));
            self.directory = self.lease.zeroed(places)?;
        }
        Ok(())
    }

    /// The places that the search has been to.
    pub fn places(&self) -> impl ExactSizeIterator<Item = Place> + '_ {
        self.tiles[1..=self.used].iter().map(|tile| tile.place)
    }

    pub fn all_planes(&self) -> impl Iterator<Item = &Plane<T>> {
        (1..=self.used)
            .flat_map(|slot| self.planes.get(slot))
            .chain(self.loose.iter().map(|loose| &loose.costs))
    }

    #[inline(always)]
    pub fn index(&self, place: Place) -> u64 {
        (u64::from(place.leg) * self.shape.0 as u64 + u64::from(place.row)) * self.shape.1 as u64
            + u64::from(place.col)
    }

    /// The slot at an index, which may be that of no place.
    #[inline(always)]
    pub fn slot_at(&self, index: u64) -> usize {
        match usize::try_from(index).ok().and_then(|index| self.directory.get(index)) {
            Some(&slot) => slot as usize,
            None => self.unlisted_slot(index),
        }
    }

    #[cold]
    fn unlisted_slot(&self, index: u64) -> usize {
        self.unlisted.get(&index).map_or(0, |&slot| slot as usize)
    }

    #[inline(always)]
    pub fn slot(&self, place: Place) -> usize {
        self.slot_at(self.index(place))
    }

    #[inline(always)]
    pub fn costs_at(&self, index: u64) -> &[Plane<T>] {
        self.planes.get(self.slot_at(index))
    }

    /// The tile at a place with its index. It is made if the search has not been there.
    #[inline(always)]
    pub fn touch(&mut self, place: Place, index: u64) -> Result<Touched<'_, T>> {
        let mut slot = self.slot_at(index);
        let is_new = slot == 0;
        if is_new {
            slot = self.used + 1;
            if slot == self.tiles.len() {
                self.grow()?;
            }
            match usize::try_from(index).ok().and_then(|index| self.directory.get_mut(index)) {
                Some(listed) => *listed = slot as u32,
                None => self.add_unlisted(index, slot)?,
            }
            self.used = slot;
        }
        let (tile, planes) = (&mut self.tiles[slot], self.planes.get_mut(slot));
        if is_new {
            *tile = Tile::new(place);
            planes.iter_mut().for_each(|plane| plane.0 = [[T::INF; 8]; 8]);
        }
        Ok((slot, tile, planes))
    }

    #[cold]
    fn add_unlisted(&mut self, index: u64, slot: usize) -> Result<()> {
        if self.unlisted.len() == self.unlisted.capacity() {
            let more = self.unlisted.len().max(16);
            self.lease.reserve::<[u64; 3]>(more, |more| self.unlisted.try_reserve(more))?;
        }
        self.unlisted.insert(index, slot as u32);
        Ok(())
    }

    #[cold]
    fn grow(&mut self) -> Result<()> {
        let tile = Tile::new(Place::default());
        let grown = self
            .lease
            .make_room(&mut self.tiles, 1)
            .and_then(|()| self.planes.push(&mut self.lease));
        grown.map(|_| self.tiles.push(tile)).map_err(|error| self.whole_map_needs(error))
    }

    /// To say what has been used so far would not tell the caller how much to allow.
    #[cold]
    pub fn whole_map_needs(&self, error: Error) -> Error {
        let Error::Memory { needed, budget } = error else { return error };
        let untouched =
            self.directory.len().max(self.shape.0 * self.shape.1).saturating_sub(self.used);
        let beside = self.tile_bytes - (self.sideways.len() * size_of::<Plane<T>>()) as u64;
        Error::Memory {
            needed: needed + untouched as u64 * self.tile_bytes + self.used as u64 * beside / 2,
            budget,
        }
    }

    /// The place among all loose planes of a state's in a tile, if it has one.
    #[inline(always)]
    fn loose_place(&self, slot: usize, state: usize) -> Option<usize> {
        let list = Some(self.tiles[slot].loose as usize).filter(|&list| list > 0)?;
        (self.loose_lists[list + state - self.sideways.len()] as usize).checked_sub(1)
    }

    #[inline(always)]
    pub(super) fn loose(&self, slot: usize, state: usize) -> Option<&Loose<T>> {
        self.loose_place(slot, state).map(|at| &self.loose[at])
    }

    pub(super) fn loose_mut(&mut self, slot: usize, state: usize) -> Option<&mut Loose<T>> {
        self.loose_place(slot, state).map(|at| &mut self.loose[at])
    }

    /// The states that may have costs in a tile.
    #[inline]
    pub fn states_in(&self, slot: usize) -> std::ops::Range<usize> {
        0..self.sideways.len() + if self.tiles[slot].has_loose() { self.loose_states } else { 0 }
    }

    /// The cost of a node, whose cell must be on the sheet.
    #[inline(always)]
    pub fn get(&self, node: Node) -> T {
        self.get_in(self.slot(Place::of(node.leg, node.cell)), node.cell, node.state)
    }

    #[inline(always)]
    pub fn get_in(&self, slot: usize, cell: Cell, state: usize) -> T {
        match self.sideways.get(state) {
            Some(&sideways) => self.planes.get(slot)[state].at(cell, sideways),
            None => self.loose(slot, state).map_or(T::INF, |loose| loose.costs.at(cell, false)),
        }
    }

    /// Records a cost if it is lower than the one known, and then gives the tile's slot.
    #[inline]
    pub fn lower(&mut self, node: Node, cost: T) -> Result<Option<usize>> {
        if cost >= self.get(node) {
            return Ok(None);
        }
        let (place, sideways) =
            (Place::of(node.leg, node.cell), self.sideways.get(node.state).copied());
        let (row, col) = spot(node.cell, sideways == Some(true));
        let (slot, _, planes) = self.touch(place, self.index(place))?;
        if sideways.is_some() {
            planes[node.state].0[row][col] = cost;
        } else {
            let at = self
                .loose_place(slot, node.state)
                .map_or_else(|| self.add_loose(slot, node.state), Ok)?;
            let loose = &mut self.loose[at];
            (loose.costs.0[row][col], loose.fallen) = (cost, loose.fallen | 1 << (8 * row + col));
        }
        Ok(Some(slot))
    }

    fn add_loose(&mut self, slot: usize, state: usize) -> Result<usize> {
        if !self.tiles[slot].has_loose() {
            self.lease.make_room(&mut self.loose_lists, self.loose_states)?;
            self.tiles[slot].loose =
                u32::try_from(self.loose_lists.len()).map_err(|_| self.lease.refusal())?;
            self.loose_lists.resize(self.loose_lists.len() + self.loose_states, 0);
        }
        self.lease.push(&mut self.loose, Loose { costs: Plane::filled(T::INF), fallen: 0 })?;
        self.loose_lists[self.tiles[slot].loose as usize + state - self.sideways.len()] =
            self.loose.len() as u32;
        Ok(self.loose.len() - 1)
    }

    /// A bound on the [`Store::number`] of any node with a cost.
    pub fn nodes(&self) -> usize {
        64 * ((1 + self.used) * self.sideways.len() + self.loose.len())
    }

    /// A number for a node with a cost, which no other has.
    #[inline]
    pub fn number(&self, node: Node) -> usize {
        let (slot, planes) = (self.slot(Place::of(node.leg, node.cell)), self.sideways.len());
        let plane = match node.state < planes {
            true => slot * planes + node.state,
            false => (1 + self.used) * planes + self.loose_place(slot, node.state).unwrap_or(0),
        };
        64 * plane + node.cell.row % 8 * 8 + node.cell.col % 8
    }
}
