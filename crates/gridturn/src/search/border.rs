//! Where steps leave a tile: hands their costs to the neighbouring tiles.

use fearless_simd::Simd;

use super::Search;
use super::estimate::{Estimate, Turning};
use super::kernel::shifted;
use super::lanes::{Lane, Plane, Row};
use super::passes::Passes;
use super::store::Place;
use crate::error::Result;

/// Eight cells of a neighbouring tile that steps lead into, all in one state.
pub(super) struct Outlet<T> {
    line: Line,
    /// Whether the line runs across the rows of its state's plane, so that its cells lie apart.
    scattered: bool,
    /// The passes that lead here, and those that read the state.
    passes: u64,
    readers: u64,
    sources: Vec<Source>,
    turning: Turning<T>,
}

#[derive(Clone, Copy, PartialEq)]
struct Line {
    state: usize,
    /// The neighbour, as a change of row and of column in tiles.
    toward: (i32, i32),
    /// Whether the line is a column of the map, and its place in the tile.
    down: bool,
    at: usize,
}

/// Some of the costs that one move left among the exits.
#[derive(Clone, Copy)]
struct Source {
    pass: u64,
    index: usize,
    part: Part,
}

/// Rows and lanes are those of the move's pass.
#[derive(Clone, Copy)]
enum Part {
    /// The steps from a row that come to the tile ahead, and the one that comes to the tile ahead and aside.
    Front {
        row: usize,
        aside: isize,
    },
    Corner {
        row: usize,
        aside: isize,
    },
    /// The steps from the lane at one edge that come to the tile aside.
    Side {
        lane: usize,
        ahead: isize,
    },
}

/// The outlets of all passes. Moves into one state share theirs, which halves the work where turns are free.
pub(super) fn outlets<T: Lane>(passes: &Passes<T>, estimate: &Estimate<T>) -> Vec<Outlet<T>> {
    let mut outlets: Vec<Outlet<T>> = Vec::new();
    for (place, pass) in passes.list.iter().enumerate() {
        let (state, sideways) = (pass.state, pass.feeds.sideways);
        for stroke in &pass.strokes {
            let (ahead, aside) = (stroke.ahead, stroke.aside);
            let mut add = |part: Part, (ahead, aside): (isize, isize), at: usize| {
                let toward = if sideways {
                    (aside as i32, ahead as i32)
                } else {
                    (ahead as i32, aside as i32)
                };
                let is_side = matches!(part, Part::Side { .. });
                let line = Line { state, toward, down: is_side != sideways, at };
                let source = Source { pass: passes.bit(place), index: stroke.index, part };
                let mut of_state =
                    outlets.iter_mut().rev().take_while(|outlet| outlet.line.state == state);
                match of_state.find(|outlet| outlet.line == line) {
                    Some(shared) => {
                        shared.sources.push(source);
                        (shared.passes, shared.turning) =
                            (shared.passes | source.pass, Turning::none());
                    }
                    None => outlets.push(Outlet {
                        line,
                        scattered: is_side != pass.crosswise,
                        passes: source.pass,
                        readers: passes.readers[state],
                        sources: vec![source],
                        turning: estimate.turning[stroke.index],
                    }),
                }
            };
            for row in (0..8_usize).filter(|row| row.wrapping_add_signed(ahead) >= 8) {
                let next = row.wrapping_add_signed(ahead) % 8;
                add(Part::Front { row, aside }, (ahead.signum(), 0), next);
                if aside != 0 {
                    add(Part::Corner { row, aside }, (ahead.signum(), aside), next);
                }
            }
            if aside != 0 {
                let lane = if aside > 0 { 7 } else { 0 };
                add(Part::Side { lane, ahead }, (0, aside), 7 - lane);
            }
        }
    }
    outlets
}

impl Part {
    #[inline(always)]
    fn read<S: Simd, T: Lane>(self, simd: S, exit: &Plane<T>) -> T::Row<S> {
        let (inf, exit) = (T::Row::all(simd, T::INF), &exit.0);
        match self {
            Part::Front { row, aside } => shifted(T::Row::load(simd, &exit[row % 8]), inf, aside),
            Part::Corner { row, aside } => shifted(inf, T::Row::load(simd, &exit[row % 8]), aside),
            Part::Side { lane, ahead } => {
                let mut edge = T::Row::load(simd, &std::array::from_fn(|row| exit[row][lane % 8]));
                for _ in 0..ahead.abs() {
                    edge = shifted(edge, inf, ahead.signum());
                }
                edge
            }
        }
    }
}

impl<T: Lane> Search<T> {
    /// Offers the steps that left a tile, in the passes that `ran`, to its neighbours. Queues those that gain.
    #[inline(always)]
    pub(super) fn spread<S: Simd>(&mut self, simd: S, from: Place, ran: u64) -> Result<()> {
        let (inf, aim) = (T::Row::<S>::all(simd, T::INF), self.aims.get(from.leg as usize));
        for outlet in self.outlets.iter().filter(|outlet| outlet.passes & ran != 0) {
            let mut costs = inf;
            for source in outlet.sources.iter().filter(|source| source.pass & ran != 0) {
                costs = costs.lesser(source.part.read(simd, &self.exits[source.index]));
            }
            if !costs.any_below(inf) {
                continue;
            }
            // A finite cost comes from a legal step, so the tile is on the map.
            let Line { state, toward: (rows, cols), down, at } = outlet.line;
            let place = Place {
                row: from.row.wrapping_add_signed(rows),
                col: from.col.wrapping_add_signed(cols),
                ..from
            };
            let slot = self.store.touch(place)?;
            let tile = &mut self.store.tiles[slot];
            let (plane, at) = (&mut tile.planes[state].0, at % 8);
            let known = match outlet.scattered {
                true => T::Row::load(simd, &std::array::from_fn(|row| plane[row][at])),
                false => T::Row::load(simd, &plane[at]),
            };
            if !costs.any_below(known) {
                continue;
            }
            let least = costs.lesser(known).lanes();
            match outlet.scattered {
                true => plane.iter_mut().zip(least).for_each(|(row, cost)| row[at] = cost),
                false => plane[at] = least,
            }
            tile.pending |= outlet.readers;
            let mut keys = costs;
            if let Some(aim) = aim {
                let first =
                    place.corner().shifted(if down { (0, at as isize) } else { (at as isize, 0) });
                keys = keys + self.estimate.along_line(simd, aim, first, down, &outlet.turning);
            }
            let key = costs.if_below(known, keys, T::Row::all(simd, T::MAX)).least();
            self.queue.push(&mut self.store, aim, slot, key);
        }
        Ok(())
    }
}
