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
    let mut ratios = Ratios::default();
    let mut compare =
        |preset: &str, modulus: u64, no_turn: Option<&[bool]>, table: &dyn Fn() -> u32| {
            let (ours, count) = best_time(|| {
                let mut grid =
                    Grid::new(SIDE, SIDE).unwrap().with_walls(black_box(&walls)).unwrap();
                if let Some(no_turn) = no_turn {
                    grid = grid.with_no_turn(no_turn).unwrap();
                }
                let router = Router::new(grid, Rules::preset(preset).unwrap()).unwrap();
                router.count(&CountQuery::new().modulus(Some(modulus))).unwrap()
            });
            let (peer, expected) = best_time(table);
            assert!(count.to_u64() == Some(expected.into()) && expected != 0);
            ratios.add(preset, 1, ours, peer);
        };
    compare("pedestrian", 20_170_805, Some(&no_turn), &|| {
        pedestrian::<20_170_805>(black_box(&walls), &no_turn)
    });
    compare("pipe", 1_000_000_007, None, &|| pipe::<1_000_000_007>(black_box(&walls)));
    ratios.print(
        "pedestrian and pipe counts, 4096×4096, set-up included",
        "a full table with `%`",
        "15×",
        (15.0, 15.0),
    );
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
