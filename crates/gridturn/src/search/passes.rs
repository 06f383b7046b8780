//! The table laid out for the sweep: each transition becomes a pass over one plane of a tile, or else a leap.
//!
//! A pass always runs from row to row. One that goes mostly east or west is *sideways*: it works
//! on transposed planes, and the plane that it writes is kept that way if it can be.

use crate::lanes::Lane;
use crate::map::Heading;
use crate::model::{Edge, Gates, Model, Motion, Table, Transition, Turn};
use crate::support::{Meter, Result};

/// The heading with which a search arrives by a motion.
pub(super) fn travel(motion: &Motion, backward: bool) -> Heading {
    if backward { motion.first().heading.opposite() } else { motion.last().heading }
}

pub(crate) fn is_sideways(heading: Heading) -> bool {
    let (rows, cols) = heading.offset();
    cols.abs() > rows.abs()
}

/// A plane, and the price of turning from its state.
pub(crate) struct Feed<T> {
    pub state: usize,
    pub price: T,
    pub gates: Gates,
}

impl<T: Lane> Feed<T> {
    #[inline(always)]
    pub fn new(edge: Edge) -> Self {
        Feed { state: edge.index, price: T::clamped(edge.turn.price), gates: edge.turn.gates }
    }
}

/// The planes whose least a pass starts from: those that lie its way, those that lie across, and the loose ones.
pub(crate) struct Feeds<T> {
    pub sideways: bool,
    pub along: Vec<Feed<T>>,
    pub across: Vec<Feed<T>>,
    pub loose: Vec<Feed<T>>,
}

impl<T: Lane> Feeds<T> {
    pub fn new<'a>(
        edges: impl IntoIterator<Item = &'a Edge>,
        planes: &[bool],
        sideways: bool,
    ) -> Self {
        let mut feeds =
            Feeds { sideways, along: Vec::new(), across: Vec::new(), loose: Vec::new() };
        for &edge in edges {
            match planes.get(edge.index) {
                Some(&its) if its == sideways => feeds.along.push(Feed::new(edge)),
                Some(_) => feeds.across.push(Feed::new(edge)),
                None => feeds.loose.push(Feed::new(edge)),
            }
        }
        feeds
    }
}

/// How the steps of a pass go, when it runs toward the higher rows. Going back, they are the opposite ones.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pattern {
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

impl Pattern {
    /// By number, since a constant parameter cannot be an enum.
    pub const ALL: [Pattern; 6] = [
        Pattern::Straight,
        Pattern::Down,
        Pattern::Up,
        Pattern::Fan,
        Pattern::KnightDown,
        Pattern::KnightUp,
    ];

    /// How many rows a step goes ahead.
    #[inline(always)]
    pub const fn reach(self) -> usize {
        if matches!(self, Pattern::KnightDown | Pattern::KnightUp) { 2 } else { 1 }
    }

    /// Whether a step goes this many lanes up.
    #[inline(always)]
    pub const fn goes(self, aside: isize) -> bool {
        match self {
            Pattern::Straight => aside == 0,
            Pattern::Down | Pattern::KnightDown => aside == -1,
            Pattern::Up | Pattern::KnightUp => aside == 1,
            Pattern::Fan => true,
        }
    }
}

/// One run over the rows of a plane, down or up.
#[derive(Clone, Copy, Default)]
pub(crate) struct Crossing {
    /// The steps that go a lane down, straight on and a lane up, so far as the pattern has them.
    pub tracks: [Track; 3],
    /// The outlets into the first and the second row of the tile ahead.
    pub fronts: [usize; 2],
}

/// One step of a crossing.
#[derive(Clone, Copy, Default)]
pub(crate) struct Track {
    /// Its place among the table's transitions, and among the motions.
    pub index: usize,
    pub step: usize,
    /// For a slanted step, the outlet into the tile aside, and those into the tile ahead and aside.
    pub side: usize,
    pub corners: [usize; 2],
}

pub(crate) struct Pass<T> {
    pub state: usize,
    /// Whether the state's plane lies across this pass.
    pub crosswise: bool,
    /// Whether the state may take the step again, so that a run crosses the tile in one pass.
    pub repeats: bool,
    /// Whether it also takes the feeds' costs for its own, and so needs no others; see [`Table::may_absorb`].
    pub absorbs: bool,
    pub feeds: Feeds<T>,
    pub pattern: Pattern,
    /// Toward the higher rows, and back. Only a pass that absorbs may have both.
    pub crossings: [Option<Crossing>; 2],
    /// The other passes that read its plane.
    pub wakes: u64,
    /// Its bit in a set of passes, and whether the next pass has the same.
    pub bit: u32,
    pub shares_bit: bool,
}

/// A transition that the kernel does not take.
pub(crate) struct Leap<T> {
    pub transition: usize,
    pub feeds: Feeds<T>,
    pub bit: u32,
}

pub(crate) struct Passes<T> {
    pub list: Vec<Pass<T>>,
    /// Their bits follow those of the passes.
    pub leaps: Vec<Leap<T>>,
    pub leap_bits: u64,
    /// For each state, the passes and leaps that read it.
    pub readers: Vec<u64>,
    /// A set of passes is one word, in which each bit stands for this many.
    per_bit: usize,
}

/// For each state, whether its planes are kept transposed.
pub(crate) fn sideways_states(model: &Model, table: &Table) -> Vec<bool> {
    let is_sideways = |&index: &usize| {
        is_sideways(travel(&model.motions[table.transitions[index].motion], table.backward))
    };
    table.into[..table.planes].iter().map(|into| into.iter().all(is_sideways)).collect()
}

impl<T: Lane> Passes<T> {
    /// Unless `absorbing`, a plane holds only the costs of arriving in its state.
    pub fn new(
        model: &Model,
        table: &Table,
        planes: &[bool],
        absorbing: bool,
        meter: &mut Meter<'_>,
    ) -> Result<Self> {
        // Each pass, with the states that its steps may be taken from.
        let (mut list, mut leaps) = (Vec::<(Pass<T>, &[Edge])>::new(), Vec::new());
        for into in &table.into {
            let mut of_state: Vec<(Pass<T>, &[Edge])> = Vec::new();
            for &index in into {
                let Transition { from, motion, .. } = &table.transitions[index];
                meter.spend(from.len())?;
                let (motion, heading) =
                    (&model.motions[*motion], travel(&model.motions[*motion], table.backward));
                if motion.is_bend() || heading.rise() != 0 {
                    leaps.push(Leap {
                        transition: index,
                        feeds: Feeds::new(from, planes, is_sideways(heading)),
                        bit: 0,
                    });
                    continue;
                }
                let pass = Pass::new(table, index, heading, planes, absorbing);
                match of_state.iter_mut().find(|(other, its)| its == from && other.mirrors(&pass)) {
                    Some((other, _)) => other.join(&pass),
                    None => of_state.push((pass, from)),
                }
            }
            fan_out(&mut of_state);
            list.append(&mut of_state);
        }
        // No bit stands for both passes and leaps, which may leave one unused.
        let (count, per_bit) =
            (list.len(), (list.len() + leaps.len()).div_ceil(64 - usize::from(!leaps.is_empty())));
        let (mut readers, mut leap_bits) = (vec![0; table.planes], 0);
        for (at, (pass, from)) in list.iter_mut().enumerate() {
            pass.bit = (at / per_bit) as u32;
            pass.shares_bit = (at + 1) % per_bit != 0 && at + 1 < count;
            from.iter().for_each(|edge| readers[edge.index] |= 1 << pass.bit);
        }
        for (at, leap) in leaps.iter_mut().enumerate() {
            leap.bit = (count.div_ceil(per_bit) + at / per_bit) as u32;
            leap_bits |= 1 << leap.bit;
            table.transitions[leap.transition]
                .from
                .iter()
                .for_each(|edge| readers[edge.index] |= 1 << leap.bit);
        }
        for (pass, _) in &mut list {
            pass.wakes = readers[pass.state] & !(u64::from(per_bit == 1) << pass.bit);
        }
        Ok(Passes {
            list: list.into_iter().map(|(pass, _)| pass).collect(),
            leaps,
            leap_bits,
            readers,
            per_bit,
        })
    }

    /// The planes whose costs a state takes for its own, with a turn; see [`Table::may_absorb`].
    #[inline(always)]
    pub fn absorbed_by(&self, state: usize) -> impl Iterator<Item = &Feed<T>> {
        let pass = self.list.get(self.list.partition_point(|pass| pass.state < state));
        let feeds = pass.filter(|pass| pass.state == state && pass.absorbs).map(|pass| &pass.feeds);
        let [across, along] =
            feeds.map_or([&[][..]; 2], |feeds| [&feeds.across[..], &feeds.along[..]]);
        across.iter().chain(along)
    }

    /// The passes from the first with this bit on; none for the bit of a leap.
    #[inline(always)]
    pub fn starting_at(&self, bit: u32) -> &[Pass<T>] {
        self.list.get(bit as usize * self.per_bit..).unwrap_or_default()
    }
}

impl<T: Lane> Pass<T> {
    /// The pass for one transition. It has no place among the others yet, and no outlets.
    fn new(
        table: &Table,
        index: usize,
        heading: Heading,
        planes: &[bool],
        absorbing: bool,
    ) -> Self {
        let Transition { motion: step, to: state, from, repeats, .. } = &table.transitions[index];
        let (sideways, (rows, cols)) = (is_sideways(heading), heading.offset());
        let (ahead, aside) = if sideways { (cols, rows) } else { (rows, cols) };
        let mut crossing = Crossing::default();
        crossing.tracks[(aside + 1) as usize] = Track { index, step: *step, ..Track::default() };
        let own = Edge { turn: Turn::NONE, index: *state };
        let (repeats, feeds) = (*repeats, || from.iter().filter(|&&edge| edge != own));
        Pass {
            state: *state,
            crosswise: planes[*state] != sideways,
            repeats,
            absorbs: repeats && feeds().all(|&edge| absorbing && table.may_absorb(*state, edge)),
            feeds: Feeds::new(feeds(), planes, sideways),
            pattern: match ahead * aside {
                0 => Pattern::Straight,
                -1 => Pattern::Down,
                1 => Pattern::Up,
                -2 => Pattern::KnightDown,
                _ => Pattern::KnightUp,
            },
            crossings: [ahead > 0, ahead < 0].map(|goes| goes.then_some(crossing)),
            wakes: 0,
            bit: 0,
            shares_bit: false,
        }
    }

    /// Whether another pass from the same states can be this one's way back.
    fn mirrors(&self, other: &Pass<T>) -> bool {
        // A step forward and a step backward can go the same way.
        let is_free = self
            .crossings
            .iter()
            .zip(&other.crossings)
            .all(|(ours, its)| ours.is_none() || its.is_none());
        self.absorbs
            && is_free
            && (self.pattern, self.feeds.sideways) == (other.pattern, other.feeds.sideways)
    }

    /// Takes on the steps of another pass.
    fn join(&mut self, other: &Pass<T>) {
        for ((ours, theirs), sign) in self.crossings.iter_mut().zip(other.crossings).zip([1, -1]) {
            let Some(theirs) = theirs else { continue };
            let tracks = ours.get_or_insert(theirs).tracks.iter_mut().zip(theirs.tracks).zip(-1..);
            for ((track, theirs), _) in tracks.filter(|(_, aside)| other.pattern.goes(sign * aside))
            {
                *track = theirs;
            }
        }
    }
}

/// Where a state goes to and fro by all six upright steps, as it does with free turns, makes them one pass.
/// A route that mixes straight and diagonal steps then crosses the tile at once.
fn fan_out<T: Lane>(passes: &mut Vec<(Pass<T>, &[Edge])>) {
    let fits = |(pass, _): &mut (Pass<T>, &[Edge])| {
        !pass.feeds.sideways
            && pass.pattern.reach() == 1
            && pass.crossings.iter().all(Option::is_some)
    };
    let mut upright: Vec<_> = passes.extract_if(.., fits).collect();
    if let [(fan, from), second, third] = &mut upright[..]
        && *from == second.1
        && *from == third.1
        && fan.pattern != second.0.pattern
        && ![fan.pattern, second.0.pattern].contains(&third.0.pattern)
    {
        fan.join(&second.0);
        fan.join(&third.0);
        fan.pattern = Pattern::Fan;
        upright.truncate(1);
    }
    passes.append(&mut upright);
}
