//! The rows for counts by a modulus.

use std::hint::black_box;

use gridturn::{CountQuery, Grid, Router, Rules};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use crate::maps::{Maps, mask};
use crate::measure::{Ratios, best_time};

const SIDE: usize = 4096;

/// Walls and no-turn cells, sparse enough to leave routes.
pub fn city(side: usize) -> (Vec<bool>, Vec<bool>) {
    let mut random = StdRng::seed_from_u64(4);
    let mut scatter = |share| {
        mask(side, side, |row, col| {
            (20..2 * side - 20).contains(&(row + col)) && random.random_bool(share)
        })
    };
    (scatter(0.02), scatter(0.05))
}

pub fn modular(_: &Maps) {
    let (walls, no_turn) = city(SIDE);
    let (mut from_grid, mut from_arrays) = (Ratios::default(), Ratios::default());
    let mut compare =
        |preset: &str, modulus: u64, no_turn: Option<&[bool]>, table: &dyn Fn() -> u32| {
            let build = || {
                let grid = Grid::new(SIDE, SIDE).unwrap().with_blocked(black_box(&walls)).unwrap();
                no_turn.into_iter().fold(grid, |grid, mask| grid.with_no_turn(mask).unwrap())
            };
            let count = |grid: Grid| {
                let router = Router::new(grid, Rules::preset(preset).unwrap()).unwrap();
                router.count(&CountQuery::new().modulus(Some(modulus))).unwrap().to_u64()
            };
            let (grid, (peer, expected)) = (build(), best_time(table));
            let runs = [best_time(|| count(grid.clone())), best_time(|| count(build()))];
            for (ratios, (ours, count)) in [&mut from_grid, &mut from_arrays].into_iter().zip(runs)
            {
                assert!(count == Some(expected.into()) && expected != 0);
                ratios.add(preset, 1, ours, peer);
            }
        };
    compare("pedestrian", 20_170_805, Some(&no_turn), &|| {
        pedestrian::<20_170_805>(black_box(&walls), &no_turn)
    });
    compare("pipe", 1_000_000_007, None, &|| pipe::<1_000_000_007>(black_box(&walls)));
    let peer = "a full table with `%`";
    from_grid.print(
        "pedestrian and pipe counts by a modulus, 4096×4096, new router on a loaded map",
        peer,
    );
    from_arrays.print("the same, with the grid built from arrays inside the clock", peer);
}

/// The table holds the ways to leave each cell eastward and southward, with an empty row and column before them.
fn pedestrian<const MODULUS: u32>(walls: &[bool], no_turn: &[bool]) -> u32 {
    const WIDTH: usize = SIDE + 1;
    let mut leaving = vec![[0; 2]; WIDTH * WIDTH];
    leaving[WIDTH][0] = 1;
    for row in 0..SIDE {
        for col in 0..SIDE {
            let (cell, at) = (row * SIDE + col, (row + 1) * WIDTH + col + 1);
            let (east, south) = (leaving[at - 1][0], leaving[at - WIDTH][1]);
            if !walls[cell] {
                leaving[at] =
                    if no_turn[cell] { [east, south] } else { [(east + south) % MODULUS; 2] };
            }
        }
    }
    leaving[WIDTH * WIDTH - 1][0]
}

/// The table holds the ways to lie in each cell level, diagonal and upright. The sum of three remainders fits.
fn pipe<const MODULUS: u32>(walls: &[bool]) -> u32 {
    let mut ways = vec![[0; 3]; SIDE * SIDE];
    ways[1][0] = 1;
    for row in 0..SIDE {
        for at in (row * SIDE + 2..(row + 1) * SIDE).filter(|&at| !walls[at]) {
            ways[at][0] = (ways[at - 1][0] + ways[at - 1][1]) % MODULUS;
            if row > 0 {
                ways[at][2] = (ways[at - SIDE][2] + ways[at - SIDE][1]) % MODULUS;
                if !walls[at - 1] && !walls[at - SIDE] {
                    ways[at][1] = ways[at - SIDE - 1].iter().sum::<u32>() % MODULUS;
                }
            }
        }
    }
    ways[SIDE * SIDE - 1].iter().sum::<u32>() % MODULUS
}
