//! The vector kernel: settles the costs inside one tile, eight cells to an instruction.

use fearless_simd::Simd;

use super::ground::Patch;
use super::lanes::{Lane, Plane, Row, Rows};
use super::passes::{Feed, Feeds, Pass, Passes};

/// Runs the `pending` passes, and those that they wake, until nothing changes. Returns those that ran.
///
/// The costs of steps that leave the tile are put in `exits`, by move and by the cell that they leave.
#[inline(always)]
pub(crate) fn settle<S: Simd, T: Lane>(
    simd: S,
    passes: &Passes<T>,
    patch: &Patch<'_, T>,
    planes: &mut [Plane<T>],
    exits: &mut [Plane<T>],
    mut pending: u64,
) -> u64 {
    let (mut ran, mut bit) = (0, 0);
    while pending != 0 {
        // Going round in order lets a cost pass through a chain of states in one round.
        bit = (bit + pending.rotate_right(bit).trailing_zeros()) % 64;
        pending &= !(1 << bit);
        ran |= 1 << bit;
        for pass in &passes.list[passes.of_bit(bit)] {
            if run(simd, pass, patch, planes, exits) {
                pending |= pass.wakes;
            }
        }
    }
    ran
}

/// For each cell, the least of the feeds with their prices, and at most `INF`.
#[inline(always)]
pub(crate) fn gather<S: Simd, T: Lane>(
    simd: S,
    feeds: &Feeds<T>,
    planes: &[Plane<T>],
    turning: [u64; 2],
) -> Rows<S, T> {
    let mut rows = [T::Row::all(simd, T::INF); 8];
    if !feeds.across.is_empty() {
        take_least(simd, &mut rows, &feeds.across, planes, turning[usize::from(!feeds.sideways)]);
        rows = T::Row::transposed(rows);
    }
    take_least(simd, &mut rows, &feeds.along, planes, turning[usize::from(feeds.sideways)]);
    rows
}

#[inline(always)]
fn take_least<S: Simd, T: Lane>(
    simd: S,
    rows: &mut Rows<S, T>,
    feeds: &[Feed<T>],
    planes: &[Plane<T>],
    turning: u64,
) {
    for feed in feeds {
        let (price, plane) = (T::Row::all(simd, feed.price), &planes[feed.state].0);
        if feed.barred && turning != u64::MAX {
            for (at, (row, costs)) in rows.iter_mut().zip(plane).enumerate() {
                let gate = T::Row::load(simd, T::gates().row(turning, at));
                *row = row.lesser((T::Row::load(simd, costs) + price) | gate);
            }
        } else {
            for (row, costs) in rows.iter_mut().zip(plane) {
                *row = row.lesser(T::Row::load(simd, costs) + price);
            }
        }
    }
}

/// Runs one pass, and says whether it lowered a cost.
#[inline(always)]
fn run<S: Simd, T: Lane>(
    simd: S,
    pass: &Pass<T>,
    patch: &Patch<'_, T>,
    planes: &mut [Plane<T>],
    exits: &mut [Plane<T>],
) -> bool {
    let fed = gather(simd, &pass.feeds, planes, patch.turning);
    let plane = &mut planes[pass.state];
    let mut turned;
    let own = match pass.crosswise {
        true => {
            turned = Plane::filled(T::INF);
            turned.store(plane.load(simd, true), false);
            &mut turned
        }
        false => &mut *plane,
    };
    let zero = T::Row::all(simd, 0.into());
    let mut gain = zero;
    let carry = T::Row::all(simd, if pass.repeats { 0.into() } else { T::INF });
    for stroke in &pass.strokes {
        let (legal, costs, exit) =
            (patch.legal[stroke.step], &patch.costs[stroke.step], &mut exits[stroke.index]);
        // Each common shape gets its own copy of the loop, in which the shape is a constant.
        macro_rules! by_shape {
            ($($shape:tt),*) => {
                match (stroke.ahead, stroke.aside) {
                    $($shape => advance(simd, $shape, &fed, carry, own, (legal, costs), exit),)*
                    knight => advance(simd, knight, &fed, carry, own, (legal, costs), exit),
                }
            };
        }
        gain = gain | by_shape!((1, 0), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1));
    }
    let lowered = zero.any_below(gain);
    if pass.crosswise && lowered {
        let rows = own.load(simd, true);
        planes[pass.state].store(rows, false);
    }
    lowered
}

/// Takes one step from every cell, row after row. The result is nonzero if a cost fell.
///
/// `carry` is 0 if the plane's own costs may take the step too, and infinite if only `fed` may.
#[inline(always)]
fn advance<S: Simd, T: Lane>(
    simd: S,
    (ahead, aside): (isize, isize),
    fed: &Rows<S, T>,
    carry: T::Row<S>,
    own: &mut Plane<T>,
    (legal, costs): (u64, &Plane<T>),
    exit: &mut Plane<T>,
) -> T::Row<S> {
    let inf = T::Row::all(simd, T::INF);
    let mut gain = T::Row::all(simd, 0.into());
    for turn in 0..8 {
        let row = if ahead > 0 { turn } else { 7 - turn };
        let start = fed[row].lesser(T::Row::load(simd, &own.0[row]) | carry);
        let step =
            T::Row::load(simd, &costs.0[row]) | T::Row::load(simd, T::gates().row(legal, row));
        let arrival = start + step;
        let next = row.wrapping_add_signed(ahead);
        if aside != 0 || next >= 8 {
            exit.0[row] = arrival.lanes();
        }
        if next < 8 {
            let known = T::Row::load(simd, &own.0[next]);
            let least = known.lesser(shifted(arrival, inf, aside));
            gain = gain | (known ^ least);
            own.0[next] = least.lanes();
        }
    }
    gain
}

/// Moves each lane up or down by one, or not at all, and takes the vacant lane from `fill`.
#[inline(always)]
pub(crate) fn shifted<S: Simd, T, R: Row<S, T>>(row: R, fill: R, aside: isize) -> R {
    match aside {
        1 => fill.window::<7>(row),
        -1 => row.window::<1>(fill),
        _ => row,
    }
}
