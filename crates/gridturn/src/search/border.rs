//! Where steps leave a tile: hands their costs to the neighbouring tiles.

use fearless_simd::Simd;
use prefetch_index::prefetch_index;

use super::Search;
use super::estimate::{Estimate, Turning};
use super::passes::Passes;
use super::store::Place;
use crate::lanes::{Lane, Line, Plane, Row};
use crate::map::Shape;
use crate::support::Result;

/// Eight cells of a neighbouring tile that steps lead into, all in one state.
pub(super) struct Outlet<T> {
    cells: Cells,
    /// How far the neighbour is in the store's index of places.
    hop: i64,
    /// Whether the cells run across the rows of their state's plane, and so lie apart.
    scattered: bool,
    /// The passes that lead here, those that read the state, and the one to run first.
    passes: u64,
    readers: u64,
    lead: u32,
    turning: Turning<T>,
}

#[derive(Clone, Copy, PartialEq)]
struct Cells {
    state: usize,
    /// The neighbour, as a change of row and of column in tiles.
    toward: (i32, i32),
    /// Whether the cells are in a column of the map or in a row, and its place in the tile.
    down: bool,
    at: usize,
}

/// Gives every crossing its outlets. Steps into one state share theirs, which halves the work where turns are free.
pub(super) fn outlets<T: Lane>(
    passes: &mut Passes<T>,
    estimate: &Estimate<T>,
    shape: Shape,
) -> Vec<Outlet<T>> {
    let mut outlets: Vec<Outlet<T>> = Vec::new();
    for pass in &mut passes.list {
        let (state, sideways, lead) = (pass.state, pass.feeds.sideways, pass.bit);
        for (crossing, ahead) in pass.crossings.iter_mut().zip([1, -1]) {
            let Some(crossing) = crossing else { continue };
            for (track, aside) in crossing.tracks.iter_mut().zip(-1..) {
                if !pass.pattern.goes((aside * ahead) as isize) {
                    continue;
                }
                // The cells are `depth` rows or lanes into the neighbour.
                let mut outlet = |(ahead, aside): (i32, i32), depth: usize| {
                    let (is_side, inward) = (ahead == 0, if ahead == 0 { aside } else { ahead });
                    let toward = if sideways { (aside, ahead) } else { (ahead, aside) };
                    let at = if inward > 0 { depth } else { 7 - depth };
                    let cells = Cells { state, toward, down: is_side != sideways, at };
                    let others =
                        outlets.iter().rev().take_while(|other| other.cells.state == state);
                    if let Some(back) = others.into_iter().position(|other| other.cells == cells) {
                        let at = outlets.len() - 1 - back;
                        let shared = &mut outlets[at];
                        (shared.passes, shared.turning) =
                            (shared.passes | 1 << lead, Turning::none());
                        shared.lead = if is_side { shared.lead } else { lead };
                        return at;
                    }
                    outlets.push(Outlet {
                        cells,
                        hop: i64::from(toward.0) * shape.tiles().1 as i64 + i64::from(toward.1),
                        scattered: is_side != pass.crosswise,
                        passes: 1 << lead,
                        readers: passes.readers[state],
                        lead,
                        turning: estimate.turning[track.index].seen_along(cells.down),
                    });
                    outlets.len() - 1
                };
                for depth in 0..pass.pattern.reach() {
                    crossing.fronts[depth] = outlet((ahead, 0), depth);
                    if aside != 0 {
                        track.corners[depth] = outlet((ahead, aside), depth);
                        track.side = outlet((0, aside), 0);
                    }
                }
            }
        }
    }
    outlets
}

impl<T: Lane> Outlet<T> {
    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, Plane(plane): &Plane<T>) -> T::Row<S> {
        let at = self.cells.at % 8;
        match self.scattered {
            true => T::Row::load(simd, &std::array::from_fn(|row| plane[row][at])),
            false => T::Row::load(simd, &plane[at]),
        }
    }

    #[inline(always)]
    fn write(&self, Plane(plane): &mut Plane<T>, costs: [T; 8]) {
        let at = self.cells.at % 8;
        match self.scattered {
            true => plane.iter_mut().zip(costs).for_each(|(row, cost)| row[at] = cost),
            false => plane[at] = costs,
        }
    }
}

impl<T: Lane> Search<T> {
    /// Has the cells that a tile's outlets lead to brought into the cache while it is settled.
    #[inline(always)]
    pub(super) fn prefetch_neighbours(&self, place: Place) {
        let home = self.store.index(place);
        for Outlet { cells, hop, scattered, .. } in &self.program.outlets {
            let plane = &self.store.costs_at(home.wrapping_add_signed(*hop))[cells.state].0;
            match scattered {
                true => plane.iter().for_each(|row| prefetch_index(row, cells.at)),
                false => prefetch_index(plane, cells.at),
            }
        }
    }

    /// Offers the steps that left a tile, in the passes that `ran`, to its neighbours. Queues those that gain.
    #[inline(always)]
    pub(super) fn spread<S: Simd>(&mut self, simd: S, from: Place, ran: u64) -> Result<()> {
        let Search { store, queue, program, spare, goals, .. } = self;
        let (outlets, gains) = (&program.outlets[..], &mut spare.gains[..]);
        let (home, aim) = (store.index(from), goals.aims.get(from.leg as usize));
        // No branch here hangs on a cost, so the neighbours are fetched from memory together.
        let (mut gained, plane_at) = (0, store.planes.reader());
        for (at, (outlet, exit)) in outlets.iter().zip(&mut spare.exits).enumerate() {
            if outlet.passes & ran != 0 {
                // A hop off the map leads to some other tile, but no step does.
                let known = outlet.read(
                    simd,
                    plane_at(
                        store.slot_at(home.wrapping_add_signed(outlet.hop)),
                        outlet.cells.state,
                    ),
                );
                let costs = T::Row::load(simd, &exit.0);
                (gains[gained], *exit) = ((at, Line(costs.lanes())), Line([T::INF; 8]));
                gained += usize::from(costs.any_below(known));
            }
        }
        drop(plane_at);
        for (at, exit) in &gains[..gained] {
            let (outlet, costs) = (&outlets[*at], T::Row::load(simd, &exit.0));
            let Cells { toward: (rows, cols), down, at, .. } = outlet.cells;
            let place = from.shifted((rows as isize, cols as isize));
            let mut keys = costs;
            if let Some(aim) = aim {
                let (side, guide) = ((place, at, down), goals.guidance());
                keys = program.keys(
                    simd,
                    (aim, guide),
                    (side, outlet.cells.state),
                    &outlet.turning,
                    costs,
                );
                // What is pruned needs no tile.
                if guide.is_some() && !keys.any_below(T::Row::all(simd, T::MAX)) {
                    continue;
                }
            }
            let (slot, tile, planes) = store.touch(place, home.wrapping_add_signed(outlet.hop))?;
            let plane = &mut planes[outlet.cells.state];
            let known = outlet.read(simd, plane);
            outlet.write(plane, costs.lesser(known).lanes());
            tile.pending |= outlet.readers;
            let key = costs.if_below(known, keys, T::Row::all(simd, T::MAX)).least();
            tile.lead = if key < tile.key { outlet.lead } else { tile.lead };
            tile.wait(queue, slot, key)?;
        }
        Ok(())
    }
}
