//! The vector kernel: settles the costs inside one tile, eight cells to an instruction.
//!
//! It relies on three things. No stored cost or price is above `INF`, so the sum of two fits a lane.
//! `INF` is a run of ones, so `|` makes any of them infinite. And no step that would leave the map is legal.

use fearless_simd::Simd;

use super::ground::{Patch, TileGates};
use super::passes::{Crossing, Feed, Feeds, Pass, Passes, Pattern};
use crate::lanes::{Lane, Line, Plane, Row, Rows};
use crate::model::Gates;

/// What a visit works on.
pub(crate) struct Visit<'a, T> {
    pub patch: Patch<'a, T>,
    pub planes: &'a mut [Plane<T>],
    /// For each outlet, the least costs of the steps that leave the tile by it.
    pub exits: &'a mut [Line<T>],
}

/// Runs the `pending` passes from the `lead` on, and those that they wake, until nothing changes.
/// Returns those that ran, and the leaps that were woken.
#[inline(always)]
pub(crate) fn settle<S: Simd, T: Lane>(
    simd: S,
    passes: &Passes<T>,
    visit: &mut Visit<'_, T>,
    (mut pending, lead): (u64, u32),
) -> u64 {
    let (mut ran, mut bit) = (0, lead);
    while pending != 0 {
        // Going round in order lets a cost pass through a chain of states in one round.
        bit = (bit + pending.rotate_right(bit).trailing_zeros()) % 64;
        pending &= !(1 << bit);
        ran |= 1 << bit;
        for pass in passes.starting_at(bit) {
            pending |= run_by_kind(simd, pass, visit);
            if !pass.shares_bit {
                break;
            }
        }
    }
    ran
}

/// Runs a pass by a copy of the loops in which its kind is a constant.
#[inline(always)]
fn run_by_kind<S: Simd, T: Lane>(simd: S, pass: &Pass<T>, visit: &mut Visit<'_, T>) -> u64 {
    // A fan is just a straight pass on a tile without diagonal steps, as among one-cell corridors.
    let is_flat = pass.pattern == Pattern::Fan && !visit.patch.has_diagonals;
    macro_rules! copy {
        ($pattern:ident, $absorbs:literal) => {
            run_copy::<S, T, { Pattern::$pattern as usize }, $absorbs>(simd, pass, visit)
        };
    }
    match (if is_flat { Pattern::Straight } else { pass.pattern }, pass.absorbs) {
        (Pattern::Fan, _) => copy!(Fan, true),
        (Pattern::Straight, true) => copy!(Straight, true),
        (Pattern::Straight, false) => copy!(Straight, false),
        (Pattern::Down, true) => copy!(Down, true),
        (Pattern::Down, false) => copy!(Down, false),
        (Pattern::Up, true) => copy!(Up, true),
        (Pattern::Up, false) => copy!(Up, false),
        (Pattern::KnightDown, true) => copy!(KnightDown, true),
        (Pattern::KnightDown, false) => copy!(KnightDown, false),
        (Pattern::KnightUp, true) => copy!(KnightUp, true),
        (Pattern::KnightUp, false) => copy!(KnightUp, false),
    }
}

/// Each copy is a function of its own, because as one they take the compiler many minutes.
#[inline(never)]
fn run_copy<S: Simd, T: Lane, const PATTERN: usize, const ABSORBS: bool>(
    simd: S,
    pass: &Pass<T>,
    visit: &mut Visit<'_, T>,
) -> u64 {
    simd.vectorize(
        #[inline(always)]
        move || run::<S, T, PATTERN, ABSORBS>(simd, pass, visit),
    )
}

/// For each cell, the least of the feeds that have planes, with their prices. It may pass `INF`.
#[inline(always)]
pub(crate) fn gather<S: Simd, T: Lane>(
    simd: S,
    feeds: &Feeds<T>,
    planes: &[Plane<T>],
    gates: &TileGates<'_>,
) -> Rows<S, T> {
    let mut rows = [T::Row::all(simd, T::INF); 8];
    if let [first, rest @ ..] = &feeds.across[..] {
        rows = turned(simd, first, &planes[first.state], gates, !feeds.sideways);
        for feed in rest {
            take_least::<S, T>(
                &mut rows,
                turned(simd, feed, &planes[feed.state], gates, !feeds.sideways),
            );
        }
        rows = T::Row::transposed(rows);
    }
    for feed in &feeds.along {
        take_least::<S, T>(
            &mut rows,
            turned(simd, feed, &planes[feed.state], gates, feeds.sideways),
        );
    }
    rows
}

/// The costs in a feed's plane, which is `sideways` or not, with its price. They may pass `INF`.
#[inline(always)]
pub(super) fn turned<S: Simd, T: Lane>(
    simd: S,
    feed: &Feed<T>,
    plane: &Plane<T>,
    gates: &TileGates<'_>,
    sideways: bool,
) -> Rows<S, T> {
    let (price, mut rows) = (T::Row::all(simd, feed.price), plane.load(simd, false));
    for row in &mut rows {
        *row = *row + price;
    }
    if feed.gates != Gates::NONE {
        let open = gates.open(feed.gates, sideways);
        if open != u64::MAX {
            for (row, open) in rows.iter_mut().zip(open.to_le_bytes()) {
                *row = *row | T::Row::load(simd, T::barriers().row(open));
            }
        }
    }
    rows
}

#[inline(always)]
pub(super) fn take_least<S: Simd, T: Lane>(rows: &mut Rows<S, T>, others: Rows<S, T>) {
    for (row, other) in rows.iter_mut().zip(others) {
        *row = row.lesser(other);
    }
}

/// Runs one pass, and gives the passes that it wakes.
#[inline(always)]
fn run<S: Simd, T: Lane, const PATTERN: usize, const ABSORBS: bool>(
    simd: S,
    pass: &Pass<T>,
    Visit { patch, planes, exits }: &mut Visit<'_, T>,
) -> u64 {
    let (zero, inf) = (T::Row::all(simd, 0.into()), T::Row::all(simd, T::INF));
    let fed = gather(simd, &pass.feeds, planes, &patch.gates);
    let plane = &mut planes[pass.state];
    // A copy that is sure to be made can stay in registers.
    let (is_copied, mut copy) = (ABSORBS || pass.crosswise, None);
    let own = match is_copied {
        true => {
            let mut rows = plane.load(simd, pass.crosswise);
            if ABSORBS {
                take_least::<S, T>(&mut rows, fed);
            }
            copy.insert(Plane::of::<S>(rows))
        }
        false => &mut *plane,
    };
    let fed = (!ABSORBS).then_some((&fed, if pass.repeats { zero } else { inf }));
    let mut woken = 0;
    unrolled!(BACK in [0, 1] {
        if let Some(crossing) = &pass.crossings[BACK] {
            let gain = advance::<S, T, PATTERN, { 1 - 2 * BACK as isize }>(simd, crossing, own, fed, patch, exits);
            // To go there and back again along a line gains nothing, but a fan can zigzag.
            let wakes = pass.wakes | u64::from(PATTERN == Pattern::Fan as usize && BACK == 1) << pass.bit;
            woken |= if zero.any_below(gain) { wakes } else { 0 };
        }
    });
    if let Some(copy) = &copy {
        plane.store(copy.load(simd, false), pass.crosswise);
    }
    woken
}

/// For a pass that does not absorb: the least of its feeds, and a barrier that is 0 if the state may
/// take the step again and infinite if it may not.
type Fed<'a, S, T> = (&'a Rows<S, T>, <T as Lane>::Row<S>);

/// Takes the steps of a crossing from every cell, row after row, and lowers the plane to what they cost.
/// Gives a row that is not zero if it lowered one.
#[inline(always)]
fn advance<S: Simd, T: Lane, const PATTERN: usize, const AHEAD: isize>(
    simd: S,
    crossing: &Crossing,
    own: &mut Plane<T>,
    fed: Option<Fed<'_, S, T>>,
    patch: &Patch<'_, T>,
    exits: &mut [Line<T>],
) -> T::Row<S> {
    let (inf, reach) = (T::Row::all(simd, T::INF), Pattern::ALL[PATTERN].reach());
    let row_at = |turn: usize| if AHEAD > 0 { turn } else { 7 - turn };
    // For each track, the costs of its steps by the cell that they leave.
    let mut leaving = [[inf; 8]; 3];
    // What arrives in this row, and in the next.
    let (mut incoming, mut gain) = ([inf; 2], T::Row::all(simd, 0.into()));
    unrolled!(TURN in [0, 1, 2, 3, 4, 5, 6, 7] {
        let row = row_at(TURN);
        let mut start = T::Row::load(simd, &own.0[row]);
        if (reach..8).contains(&TURN) {
            let least = start.lesser(incoming[0]);
            (gain, start, own.0[row]) = (gain | (start ^ least), least, least.lanes());
        }
        if let Some((fed, barrier)) = fed {
            start = fed[row].lesser(start | barrier);
        }
        let mut arriving = None::<T::Row<S>>;
        unrolled!(TRACK in [0, 2, 1] {
            if const { Pattern::ALL[PATTERN].goes((TRACK as isize - 1) * AHEAD) } {
                let step = crossing.tracks[TRACK].step;
                let walls = T::Row::load(simd, T::barriers().row(patch.legal[step][row]));
                leaving[TRACK][row] = start + (T::Row::load(simd, &patch.costs[step].0[row]) | walls);
                let moved = shifted(leaving[TRACK][row], inf, TRACK as isize - 1);
                arriving = Some(match arriving {
                    Some(others) => others.lesser(moved),
                    None => moved,
                });
            }
        });
        let arriving = arriving.unwrap_or(inf);
        incoming = [if reach == 1 { arriving } else { incoming[1] }, arriving];
    });
    for (&front, costs) in crossing.fronts[..reach].iter().zip(incoming) {
        exits[front].lower(simd, costs);
    }
    unrolled!(TRACK in [0, 2] {
        if const { Pattern::ALL[PATTERN].goes((TRACK as isize - 1) * AHEAD) } {
            let (aside, outlets) = (TRACK as isize - 1, &crossing.tracks[TRACK]);
            let mut edge = T::Row::transposed(leaving[TRACK])[if aside > 0 { 7 } else { 0 }];
            for past in 0..reach {
                edge = shifted(edge, inf, AHEAD);
                let last = leaving[TRACK][row_at(8 - reach + past)];
                exits[outlets.corners[past]].lower(simd, shifted(inf, last, aside));
            }
            exits[outlets.side].lower(simd, edge);
        }
    });
    gain
}

/// A loop whose every round is compiled for itself, so that arrays of vectors can stay in registers.
macro_rules! unrolled {
    ($name:ident in [$($value:literal),*] $body:block) => {
        $({
            const $name: usize = $value;
            $body
        })*
    };
}
use unrolled;

/// Moves each lane up or down by one, or not at all, and takes the vacant lane from `fill`.
#[inline(always)]
fn shifted<S: Simd, T, R: Row<S, T>>(row: R, fill: R, aside: isize) -> R {
    match aside {
        1 => fill.window::<7>(row),
        -1 => row.window::<1>(fill),
        _ => row,
    }
}
