//! The rows for bodies, turning radii, `size` and `standoff`.

use gridturn::{Algorithm, Error, Grid, Heading, Query, Router};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use crate::floors::{depot, warehouse};
use crate::maps::{Board, Maps, route_costs, walled};
use crate::measure::{Ratios, assert_close, interleaved};
use crate::probe::{Usage, alone, print_peak, watched};
use crate::release::{Sheet, Trip, ours, rules, theirs};

const FORKLIFT: &str =
    "headings=16 body=1.2x0.7 turn-radius=1 standoff=1 reverse-cost=2 switch-cost=20";
/// The nearest that the first release comes to the forklift.
const STAND_IN: &str = "headings=16 max-turn=27 min-run=6 clearance=7";

/// Seeded pairs of random poses, at both of which the body fits.
fn trips(router: &Router) -> impl Iterator<Item = Trip> {
    let (mut random, grid) = (StdRng::seed_from_u64(11), router.grid());
    let mut pose = move || loop {
        let (row, col) = (random.random_range(0..grid.rows()), random.random_range(0..grid.cols()));
        let heading = random.random_range(0..Heading::ALL.len());
        if router.closed_by((row, col, Heading::ALL[heading])).is_none() {
            return ((row, col), heading);
        }
    };
    std::iter::repeat_with(move || {
        let ((start, first), (goal, last)) = (pose(), pose());
        Trip { start, goal, via: None, headings: Some([first, last]) }
    })
}

/// The cost on a new router, or infinity where there is no route.
fn drive(board: &Board, text: &str, query: &Query) -> Result<f64, Error> {
    match board.router(&rules(text)).route(query) {
        Err(Error::NoRoute { .. }) => Ok(f64::INFINITY),
        route => Ok(route?.cost()),
    }
}

pub fn forklift(maps: &Maps) {
    let board = depot(maps);
    let cost = |text, trip: &Trip, algorithm| {
        drive(&board, text, &ours::work::query(trip).algorithm(algorithm)).unwrap()
    };
    let costs = |text, trips: &[Trip], algorithm| -> Vec<f64> {
        trips.iter().map(|trip| cost(text, trip, algorithm)).collect()
    };
    let has_routes = |trip: &Trip| {
        [STAND_IN, FORKLIFT].iter().all(|text| cost(text, trip, Algorithm::Auto).is_finite())
    };
    let trips: Vec<Trip> =
        trips(&board.router(&rules(FORKLIFT))).take(200).filter(has_routes).take(10).collect();
    assert!(!trips.is_empty(), "no trip has a route");

    let (sheet, ours) = (Sheet::walls_of(&board.grid), || costs(FORKLIFT, &trips, Algorithm::Auto));
    let (mut released, mut scalar) = (Ratios::default(), Ratios::default());
    let (forklift, stand_in) =
        interleaved(ours, theirs::work::first_routes(&sheet, STAND_IN, &trips));
    assert_close(&costs(STAND_IN, &trips, Algorithm::Auto), &stand_in.1);
    released.add(&board.name, trips.len(), forklift.0, stand_in.0);
    let work = "the forklift between random poses, on a new router";
    released.print_time(work, "the first release, with run limits and a clearance in its place");

    let (auto, astar) = interleaved(ours, || costs(FORKLIFT, &trips, Algorithm::AStar));
    assert_close(&auto.1, &astar.1);
    scalar.add(&board.name, trips.len(), auto.0, astar.0);
    scalar.print(work, "our own `astar`");
}

pub fn memory(_: &Maps) {
    let work = "ten forklift trips in the ROS warehouse, each on a new router";
    print_peak(work, alone("drive", FORKLIFT, 10));
}

pub fn some_drives(maps: &Maps, text: &str, count: usize) -> Result<Usage, Error> {
    let board = warehouse(maps);
    let trips: Vec<Trip> = trips(&board.router(&rules(text))).take(count).collect();
    let drives = trips.iter().map(|trip| drive(&board, text, &ours::work::query(trip)));
    let (usage, costs): (_, Vec<f64>) = watched(|| drives.collect())?;
    assert!(costs.iter().any(|cost| cost.is_finite()), "no trip has a route");
    Ok(usage)
}

pub fn prepared(maps: &Maps) {
    for (rule, prepare) in
        [("size=8", for_size as fn(&Grid) -> Grid), ("standoff=0.5", for_standoff)]
    {
        let mut ratios = Ratios::default();
        for board in [depot(maps), warehouse(maps)] {
            let (by_hand, text) = (Board::new("", prepare(&board.grid)), "headings=8 turn-cost=2");
            let pairs = by_hand.pairs(20);
            let routers =
                [board.router(&rules(&format!("{text} {rule}"))), by_hand.router(&rules(text))];
            let costs = |router| route_costs(router, &pairs, Algorithm::Auto);
            // The first round derives what the rule needs, and the least time leaves that out.
            let (ours, peer) = interleaved(|| costs(&routers[0]), || costs(&routers[1]));
            assert_close(&ours.1, &peer.1);
            ratios.add(&board.name, pairs.len(), ours.0, peer.0);
        }
        ratios.print_time(
            &format!("routes with `{rule}`, after the first"),
            "a map prepared by hand",
        );
    }
}

fn for_size(grid: &Grid) -> Grid {
    walled(grid.rows(), grid.cols(), |row, col| {
        (0..64).any(|at| grid.is_blocked((row + at / 8, col + at % 8)))
    })
}

fn for_standoff(grid: &Grid) -> Grid {
    let (rows, cols, radius) = (grid.rows(), grid.cols(), 0.5 / grid.cell_size());
    let (mut weights, reach) = (vec![1.0_f64; rows * cols], radius as usize);
    let square = |(row, col): (usize, usize), reach: usize| {
        let span = move |at: usize, len: usize| at.saturating_sub(reach)..len.min(at + reach + 1);
        span(row, rows).flat_map(move |row| span(col, cols).map(move |col| (row, col)))
    };
    let walls =
        (0..rows * cols).map(|at| (at / cols, at % cols)).filter(|&cell| grid.is_blocked(cell));
    // The wall nearest to an open cell has an open neighbour.
    for wall in walls.filter(|&wall| square(wall, 1).any(|cell| !grid.is_blocked(cell))) {
        for (row, col) in square(wall, reach) {
            let distance = (row.abs_diff(wall.0) as f64).hypot(col.abs_diff(wall.1) as f64);
            weights[row * cols + col] = weights[row * cols + col].max(2.0 - distance / radius);
        }
    }
    grid.clone().with_weights(weights).unwrap()
}
