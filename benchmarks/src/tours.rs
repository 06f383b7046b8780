//! The rows for routes with many waypoints.

use gridturn::{Error, Grid, Query, Router};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use crate::growth::tenfold;
use crate::maps::Maps;
use crate::measure::assert_close;
use crate::probe::{Usage, watched};
use crate::release::rules;

pub fn tour(_: &Maps) {
    for (turns, rules, stops) in
        [("free turns", "headings=8", 300), ("turns at a price", "headings=8 turn-cost=2", 40)]
    {
        let work =
            format!("a tour of {stops} and {stops}0 random stops on an open 1000×1000, {turns}");
        tenfold(&work, ("tour", rules), [stops, 10 * stops]);
    }
}

pub fn nearby(_: &Maps) {
    let work = "1000 and 10,000 nearby waypoints on 4000×4000";
    tenfold(work, ("nearby", "headings=8 turn-cost=2"), [1000, 10_000]);
}

pub fn far_stops(_: &Maps, text: &str, stops: usize) -> Result<Usage, Error> {
    wander(text, 1000, stops, 1000)
}

pub fn near_stops(_: &Maps, text: &str, stops: usize) -> Result<Usage, Error> {
    wander(text, 4000, stops, 10)
}

/// A route on eight headings, through stops that each lie within `reach` rows and columns of the last.
fn wander(text: &str, side: usize, count: usize, reach: usize) -> Result<Usage, Error> {
    let mut random = StdRng::seed_from_u64(7);
    let mut near =
        |at: usize| random.random_range(at.saturating_sub(reach)..side.min(at + reach + 1));
    let walk = std::iter::successors(Some((side / 2, side / 2)), |&(row, col)| {
        Some((near(row), near(col)))
    });
    let stops: Vec<_> = walk.take(count + 2).collect();
    let query =
        Query::new().from(stops[0]).via_all(stops[1..=count].iter().copied()).to(stops[count + 1]);
    let router = Router::new(Grid::new(side, side)?, rules(text))?;
    let (usage, route) = watched(|| router.route(&query))?;

    let octile = |leg: &[(usize, usize)]| {
        let (down, across) = (leg[0].0.abs_diff(leg[1].0), leg[0].1.abs_diff(leg[1].1));
        down.abs_diff(across) as f64 + down.min(across) as f64 * std::f64::consts::SQRT_2
    };
    // The shortest way needs at most a U-turn and half a right angle for each leg.
    let shortest: f64 = stops.windows(2).map(octile).sum();
    let turns = if route.cost_of_turns() > 0.0 { 5.0 * stops.len() as f64 } else { 0.0 };
    assert!((shortest * (1.0 - 1e-6)..=(shortest + turns) * (1.0 + 1e-6)).contains(&route.cost()));
    assert_close(&[route.cost()], &[router.check(route.cells(), &query)?.cost().unwrap()]);
    Ok(usage)
}
