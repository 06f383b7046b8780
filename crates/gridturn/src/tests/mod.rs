//! Seeded property tests: random maps and rules, answered by the library and by a plain reference.
//!
//! They live inside the crate only so that they can force a width of lanes and an instruction set.

mod counts;
mod draw;
mod edits;
mod engines;
mod fields;
mod problem;
mod reference;
mod searches;
mod shapes;

use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::Router;
use crate::lanes::Level;

/// Runs `case` once for each seed, and fails if fewer than `share` of the runs say that they met a route.
///
/// `GRIDTURN_ROUNDS` multiplies the number of runs, for a deeper look, and `GRIDTURN_SEED` picks one.
fn for_seeds(runs: u64, share: f64, mut case: impl FnMut(&mut StdRng) -> bool) {
    let runs = runs * std::env::var("GRIDTURN_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let mut met = 0;
    let only = std::env::var("GRIDTURN_SEED").ok().map(|seed| seed.parse().unwrap());
    for seed in only.map_or(0..runs, |seed| seed..seed + 1) {
        let run = std::panic::AssertUnwindSafe(|| case(&mut StdRng::seed_from_u64(seed)));
        met += u64::from(
            std::panic::catch_unwind(run).unwrap_or_else(|_| panic!("with the seed {seed}")),
        );
    }
    assert!(met as f64 >= share * runs as f64, "only {met} of {runs} problems had a route");
}

/// Makes a router use one instruction set, and lanes of 32, 64 or 128 bits at least for a `width` of 0, 1 or 2.
fn forced(mut router: Router, level: Level, width: u8) -> Router {
    router.pool.level = level;
    router.pool.narrowest = [width; 4].map(Into::into);
    router
}

fn close(a: f64, b: f64) -> bool {
    a == b || (a - b).abs() <= 1e-6 * a.min(b)
}

#[track_caller]
fn assert_close(ours: f64, reference: f64) {
    assert!(close(ours, reference), "we say {ours}, and the reference {reference}");
}
