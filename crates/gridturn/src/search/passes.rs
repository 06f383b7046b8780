//! The table laid out for the sweep: each move becomes a pass over one plane of a tile.
//!
//! A pass always runs from row to row. One that goes mostly east or west is *sideways*: it works
//! on transposed planes, and the plane that it writes is kept that way if it can be.

use std::ops::Range;

use super::lanes::Lane;
use crate::Heading;
use crate::model::{Link, Move, Step, Table, Turn};

pub(crate) fn is_sideways(heading: Heading) -> bool {
    let (rows, cols) = heading.offset();
    cols.abs() > rows.abs()
}

/// A plane, and the price of turning from its state.
pub(crate) struct Feed<T> {
    pub state: usize,
    pub price: T,
    pub barred: bool,
}

/// The planes whose least a pass starts from: those that lie its way, and those that lie across.
pub(crate) struct Feeds<T> {
    pub sideways: bool,
    pub along: Vec<Feed<T>>,
    pub across: Vec<Feed<T>>,
}

impl<T: Lane> Feeds<T> {
    pub fn new<'a>(
        links: impl IntoIterator<Item = &'a Link>,
        planes: &[bool],
        sideways: bool,
    ) -> Self {
        let feed = |link: &Link| Feed {
            state: link.index,
            price: T::clamped(link.turn.price),
            barred: link.turn.barred,
        };
        let (along, across) =
            links.into_iter().map(feed).partition(|feed| planes[feed.state] == sideways);
        Feeds { sideways, along, across }
    }
}

/// One move, as seen in its pass: it goes `ahead` by ±1 or ±2 rows and `aside` by up to one lane.
#[derive(Clone, Copy)]
pub(crate) struct Stroke {
    pub ahead: isize,
    pub aside: isize,
    /// Its place among the table's moves, and among the ground's steps.
    pub index: usize,
    pub step: usize,
}

pub(crate) struct Pass<T> {
    pub state: usize,
    /// Whether the state's plane lies across this pass.
    pub crosswise: bool,
    /// Whether the state may take the move again, so that a run crosses the tile in one pass.
    pub repeats: bool,
    pub feeds: Feeds<T>,
    /// One move, or two opposite ones that share all of the above.
    pub strokes: Vec<Stroke>,
    /// The other passes that read the plane.
    pub wakes: u64,
}

pub(crate) struct Passes<T> {
    pub list: Vec<Pass<T>>,
    /// For each state, the passes that read it.
    pub readers: Vec<u64>,
    /// A set of passes is one word, in which each bit stands for this many.
    per_bit: usize,
}

/// For each state, whether its planes are kept transposed.
pub(crate) fn sideways_states(table: &Table) -> Vec<bool> {
    table
        .into
        .iter()
        .map(|moves| moves.iter().all(|&index| is_sideways(table.moves[index].step.heading)))
        .collect()
}

impl<T: Lane> Passes<T> {
    pub fn new(table: &Table, steps: &[Step], planes: &[bool], by_axis: bool) -> Self {
        let mut list: Vec<Pass<T>> = Vec::new();
        for (state, moves) in table.into.iter().enumerate() {
            let first = list.len();
            for &index in moves {
                let Move { step, from, .. } = &table.moves[index];
                let (sideways, (rows, cols)) = (is_sideways(step.heading), step.heading.offset());
                let (ahead, aside) = if sideways { (cols, rows) } else { (rows, cols) };
                let place = steps.iter().take_while(|other| other.heading != step.heading).count();
                let stroke = Stroke { ahead, aside, index, step: place };
                let own = Link { turn: Turn::NONE, index: state };
                // There and back in one pass misses only a route that is fed in and then reverses.
                let twin =
                    list[first..].iter_mut().filter(|_| by_axis || *from == [own]).find(|pass| {
                        let other = &table.moves[pass.strokes[0].index];
                        other.step.heading == step.heading.opposite() && other.from == *from
                    });
                match twin {
                    Some(pass) => pass.strokes.push(stroke),
                    None => list.push(Pass {
                        state,
                        crosswise: planes[state] != sideways,
                        repeats: from.contains(&own),
                        feeds: Feeds::new(
                            from.iter().filter(|&&link| link != own),
                            planes,
                            sideways,
                        ),
                        strokes: vec![stroke],
                        wakes: 0,
                    }),
                }
            }
        }
        let per_bit = list.len().div_ceil(64);
        let mut readers = vec![0; table.states()];
        for (at, pass) in list.iter().enumerate() {
            for link in &table.moves[pass.strokes[0].index].from {
                readers[link.index] |= 1 << (at / per_bit);
            }
        }
        for (at, pass) in list.iter_mut().enumerate() {
            let itself = if per_bit == 1 { 1 << at } else { 0 };
            pass.wakes = readers[pass.state] & !itself;
        }
        Passes { list, readers, per_bit }
    }

    /// The bit that stands for the pass at this place in the list.
    pub fn bit(&self, place: usize) -> u64 {
        1 << (place / self.per_bit)
    }

    /// The passes that one bit stands for.
    #[inline(always)]
    pub fn of_bit(&self, bit: u32) -> Range<usize> {
        let first = bit as usize * self.per_bit;
        first..(first + self.per_bit).min(self.list.len())
    }
}
