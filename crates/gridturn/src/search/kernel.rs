//! The vector kernel: settles the costs inside one tile, eight cells to an instruction.

use fearless_simd::Simd;

use super::ground::Patch;
use super::lanes::{Lane, Plane, Row, Rows};
use super::passes::{Feed, Feeds, Pass, Passes};

/// Runs the `pending` passes, and those that they wake, until nothing changes. Returns those that ran.
///
/// The costs of steps that leave the tile are put in `exits`, by move and by the cell that they
/// leave. One more plane follows them as scratch space.
#[inline(always)]
pub(crate) fn settle<S: Simd, T: Lane>(
    simd: S,
    passes: &Passes<T>,
    patch: &Patch<'_, T>,
    planes: &mut [Plane<T>],
    exits: &mut [Plane<T>],
    mut pending: u64,
) -> u64 {
    let (turned, exits) = exits.split_last_mut().expect("there is a scratch plane");
    let (mut ran, mut bit) = (0, 0);
    while pending != 0 {
        // Going round in order lets a cost pass through a chain of states in one round.
        bit = (bit + pending.rotate_right(bit).trailing_zeros()) % 64;
        pending &= !(1 << bit);
        ran |= 1 << bit;
        for pass in &passes.list[passes.of_bit(bit)] {
            if run(simd, pass, patch, planes, exits, turned) {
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
    // Most tiles allow turning everywhere, and get a loop that does not even prepare for the gates.
    if turning == u64::MAX {
        for feed in feeds {
            let price = T::Row::all(simd, feed.price);
            for (row, costs) in rows.iter_mut().zip(&planes[feed.state].0) {
                *row = row.lesser(T::Row::load(simd, costs) + price);
            }
        }
        return;
    }
    for feed in feeds {
        let (price, allowed) =
            (T::Row::all(simd, feed.price), if feed.barred { turning } else { u64::MAX });
        for (at, (row, costs)) in rows.iter_mut().zip(&planes[feed.state].0).enumerate() {
            let gate = T::Row::load(simd, T::gates().row(allowed.to_le_bytes()[at]));
            *row = row.lesser((T::Row::load(simd, costs) + price) | gate);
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
    turned: &mut Plane<T>,
) -> bool {
    let mut starts = gather(simd, &pass.feeds, planes, patch.turning);
    if pass.crosswise {
        turned.store(planes[pass.state].load(simd, true), false);
    }
    let own = if pass.crosswise { &mut *turned } else { &mut planes[pass.state] };
    let (zero, inf) = (T::Row::all(simd, 0.into()), T::Row::all(simd, T::INF));
    if pass.repeats {
        for (start, own) in starts.iter_mut().zip(&own.0) {
            *start = start.lesser(T::Row::load(simd, own));
        }
    }
    let (mut arrivals, brake) = ([inf; 8], if pass.repeats { zero } else { inf });
    for stroke in &pass.strokes {
        let (ground, exit) =
            ((&patch.legal[stroke.step], &patch.costs[stroke.step]), &mut exits[stroke.index]);
        // Each common shape gets its own copy of the loop, in which the shape is a constant.
        macro_rules! by_shape {
            ($($shape:tt),*) => {
                match (stroke.ahead, stroke.aside) {
                    (1, 0) if pass.repeats => advance(simd, (1, 0), &starts, zero, &mut arrivals, ground, exit),
                    (-1, 0) if pass.repeats => advance(simd, (-1, 0), &starts, zero, &mut arrivals, ground, exit),
                    $($shape => advance(simd, $shape, &starts, brake, &mut arrivals, ground, exit),)*
                    (2, aside) => advance(simd, (2, aside), &starts, brake, &mut arrivals, ground, exit),
                    (_, aside) => advance(simd, (-2, aside), &starts, brake, &mut arrivals, ground, exit),
                }
            };
        }
        by_shape!((1, 0), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1));
    }
    let mut gain = zero;
    for (lanes, arrival) in own.0.iter_mut().zip(&arrivals) {
        let known = T::Row::load(simd, lanes);
        let least = known.lesser(*arrival);
        (gain, *lanes) = (gain | (known ^ least), least.lanes());
    }
    let lowered = zero.any_below(gain);
    if pass.crosswise && lowered {
        planes[pass.state].store(turned.load(simd, true), false);
    }
    lowered
}

/// Takes one step from every cell, row after row, and lowers `arrivals` to what that costs.
///
/// `brake` is 0 if what arrives in a cell may take the step again, and infinite if it may not.
#[inline(always)]
fn advance<S: Simd, T: Lane>(
    simd: S,
    (ahead, aside): (isize, isize),
    starts: &Rows<S, T>,
    brake: T::Row<S>,
    arrivals: &mut Rows<S, T>,
    (legal, costs): (&[u8; 8], &Plane<T>),
    exit: &mut Plane<T>,
) {
    let inf = T::Row::all(simd, T::INF);
    // What arrives in this row, and in the next.
    let mut incoming = [inf; 2];
    for turn in 0..8 {
        let row = if ahead > 0 { turn } else { 7 - turn };
        let mut start = starts[row];
        if turn > 0 {
            (start, arrivals[row]) =
                (start.lesser(incoming[0] | brake), arrivals[row].lesser(incoming[0]));
        }
        let step =
            T::Row::load(simd, &costs.0[row]) | T::Row::load(simd, T::gates().row(legal[row]));
        let leaving = start + step;
        let arriving = shifted(leaving, inf, aside);
        incoming = [if ahead.abs() == 1 { arriving } else { incoming[1] }, arriving];
        if aside != 0 || turn == 7 {
            exit.0[row] = leaving.lanes();
        }
    }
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
