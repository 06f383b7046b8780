//! The table laid out for the sweep: each move becomes a pass over one plane of a tile.
//!
//! A pass always runs from row to row. One that goes mostly east or west is *sideways*: it works
//! on transposed planes, and the plane that it writes is kept that way if it can be.

use crate::Heading;
use crate::lanes::Lane;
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

/// How the steps of a pass go, when it runs toward the higher rows. Going back, they are the opposite ones.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    Straight,
    /// One row ahead, and one lane down or up.
    Down,
    Up,
    /// All three of those.
    Fan,
    /// Two rows ahead, and one lane down or up.
    KnightDown,
    KnightUp,
}

impl Shape {
    /// By number, since a constant parameter cannot be an enum.
    pub const ALL: [Shape; 6] =
        [Shape::Straight, Shape::Down, Shape::Up, Shape::Fan, Shape::KnightDown, Shape::KnightUp];

    /// How many rows a step goes ahead.
    #[inline(always)]
    pub const fn reach(self) -> usize {
        if matches!(self, Shape::KnightDown | Shape::KnightUp) { 2 } else { 1 }
    }

    /// Whether a step goes this many lanes up.
    #[inline(always)]
    pub const fn goes(self, aside: isize) -> bool {
        match self {
            Shape::Straight => aside == 0,
            Shape::Down | Shape::KnightDown => aside == -1,
            Shape::Up | Shape::KnightUp => aside == 1,
            Shape::Fan => true,
        }
    }
}

/// One crossing of a plane.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stroke {
    /// The moves that go a lane down, straight on and a lane up, so far as the shape has them.
    pub ways: [Way; 3],
    /// The outlets into the first and the second row of the tile ahead.
    pub fronts: [usize; 2],
}

/// One move of a stroke.
#[derive(Clone, Copy, Default)]
pub(crate) struct Way {
    /// Its place among the table's moves, and among the ground's steps.
    pub index: usize,
    pub step: usize,
    /// For a slanted move, the outlet into the tile aside, and those into the tile ahead and aside.
    pub side: usize,
    pub corners: [usize; 2],
}

pub(crate) struct Pass<T> {
    pub state: usize,
    /// Whether the state's plane lies across this pass.
    pub crosswise: bool,
    /// Whether the state may take the move again, so that a run crosses the tile in one pass.
    pub repeats: bool,
    /// Whether it also takes the feeds' costs for its own, and so needs no others; see [`Table::may_absorb`].
    pub absorbs: bool,
    pub feeds: Feeds<T>,
    pub shape: Shape,
    /// Toward the higher rows, and back. Only a pass that absorbs may have both.
    pub strokes: [Option<Stroke>; 2],
    /// The other passes that read its plane.
    pub wakes: u64,
    /// Its bit in a set of passes, and whether the next pass has the same.
    pub bit: u32,
    pub shares_bit: bool,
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
    /// Unless `absorbing`, a plane holds only the costs of arriving in its state.
    pub fn new(table: &Table, steps: &[Step], planes: &[bool], absorbing: bool) -> Self {
        // Each pass, with the states that its moves may be taken from.
        let mut list: Vec<(Pass<T>, &[Link])> = Vec::new();
        for moves in &table.into {
            let mut of_state: Vec<(Pass<T>, &[Link])> = Vec::new();
            for &index in moves {
                let from = &table.moves[index].from;
                let pass = Pass::new(table, index, steps, planes, absorbing);
                match of_state.iter_mut().find(|(other, its)| its == from && other.mirrors(&pass)) {
                    Some((other, _)) => other.join(&pass),
                    None => of_state.push((pass, from)),
                }
            }
            fan_out(&mut of_state);
            list.append(&mut of_state);
        }
        let (count, per_bit) = (list.len(), list.len().div_ceil(64));
        let mut readers = vec![0; table.states()];
        for (at, (pass, from)) in list.iter_mut().enumerate() {
            pass.bit = (at / per_bit) as u32;
            pass.shares_bit = (at + 1) % per_bit != 0 && at + 1 < count;
            from.iter().for_each(|link| readers[link.index] |= 1 << pass.bit);
        }
        for (pass, _) in &mut list {
            pass.wakes = readers[pass.state] & !(u64::from(per_bit == 1) << pass.bit);
        }
        Passes { list: list.into_iter().map(|(pass, _)| pass).collect(), readers, per_bit }
    }

    /// The place in the list of the first pass with this bit.
    #[inline(always)]
    pub fn first_of(&self, bit: u32) -> usize {
        bit as usize * self.per_bit
    }
}

impl<T: Lane> Pass<T> {
    /// The pass for one move. It has no place among the others yet, and no outlets.
    fn new(table: &Table, index: usize, steps: &[Step], planes: &[bool], absorbing: bool) -> Self {
        let Move { step, to: state, from } = &table.moves[index];
        let (sideways, (rows, cols)) = (is_sideways(step.heading), step.heading.offset());
        let (ahead, aside) = if sideways { (cols, rows) } else { (rows, cols) };
        let mut stroke = Stroke::default();
        let step = steps.iter().take_while(|other| other.heading != step.heading).count();
        stroke.ways[(aside + 1) as usize] = Way { index, step, ..Way::default() };
        let own = Link { turn: Turn::NONE, index: *state };
        let (repeats, feeds) = (from.contains(&own), || from.iter().filter(|&&link| link != own));
        Pass {
            state: *state,
            crosswise: planes[*state] != sideways,
            repeats,
            absorbs: repeats && feeds().all(|&link| absorbing && table.may_absorb(*state, link)),
            feeds: Feeds::new(feeds(), planes, sideways),
            shape: match ahead * aside {
                0 => Shape::Straight,
                -1 => Shape::Down,
                1 => Shape::Up,
                -2 => Shape::KnightDown,
                _ => Shape::KnightUp,
            },
            strokes: [ahead > 0, ahead < 0].map(|goes| goes.then_some(stroke)),
            wakes: 0,
            bit: 0,
            shares_bit: false,
        }
    }

    /// Whether another pass from the same states can be this one's way back.
    fn mirrors(&self, other: &Pass<T>) -> bool {
        self.absorbs && (self.shape, self.feeds.sideways) == (other.shape, other.feeds.sideways)
    }

    /// Takes on the moves of another pass.
    fn join(&mut self, other: &Pass<T>) {
        for ((ours, theirs), sign) in self.strokes.iter_mut().zip(other.strokes).zip([1, -1]) {
            let Some(theirs) = theirs else { continue };
            let ways = ours.get_or_insert(theirs).ways.iter_mut().zip(theirs.ways).zip(-1..);
            for ((way, theirs), _) in ways.filter(|(_, aside)| other.shape.goes(sign * aside)) {
                *way = theirs;
            }
        }
    }
}

/// Where a state goes to and fro by all six upright moves, as it does with free turns, makes them one pass.
/// A route that mixes straight and diagonal steps then crosses the tile at once.
fn fan_out<T: Lane>(passes: &mut Vec<(Pass<T>, &[Link])>) {
    let fits = |(pass, _): &mut (Pass<T>, &[Link])| {
        !pass.feeds.sideways && pass.shape.reach() == 1 && pass.strokes.iter().all(Option::is_some)
    };
    let mut upright: Vec<_> = passes.extract_if(.., fits).collect();
    if let [(fan, from), second, third] = &mut upright[..]
        && *from == second.1
        && *from == third.1
    {
        fan.join(&second.0);
        fan.join(&third.0);
        fan.shape = Shape::Fan;
        upright.truncate(1);
    }
    passes.append(&mut upright);
}
