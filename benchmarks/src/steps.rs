//! The rows for fences and for weights by heading.

use gridturn::{Algorithm, Grid, Heading, Router};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use crate::maps::{Maps, mask, route_costs};
use crate::measure::{Ratios, assert_close, interleaved};
use crate::release::rules;

/// `change` must leave all cells joined that were, and make no step cheaper.
fn compare(maps: &Maps, what: &str, change: impl Fn(&Grid) -> Grid) {
    let (mut plain, mut scalar) = (Ratios::default(), Ratios::default());
    for board in maps.chosen() {
        let (before, pairs) = (board.router(&rules("racetrack")), board.pairs(20));
        let router = Router::new(change(&board.grid), rules("racetrack")).unwrap();
        let ours = || route_costs(&router, &pairs, Algorithm::Auto);
        let (with, without) = interleaved(ours, || route_costs(&before, &pairs, Algorithm::Auto));
        assert!(with.1.iter().zip(&without.1).all(|(with, without)| with >= without));
        plain.add(&format!("{}, without", board.name), pairs.len(), with.0, without.0);
        let (auto, astar) = interleaved(ours, || route_costs(&router, &pairs, Algorithm::AStar));
        assert_close(&auto.1, &astar.1);
        scalar.add(&format!("{}, astar", board.name), pairs.len(), auto.0, astar.0);
    }
    let work = format!("racetrack routes with {what}");
    plain.print_time(&work, "the same maps without");
    scalar.print(&work, "our own `astar`");
}

pub fn fences(maps: &Maps) {
    compare(maps, "fences", |grid| {
        let mut random = StdRng::seed_from_u64(6);
        // A square of four cells has one fence at most. It lies along a wall, or the square has a way round it.
        let fenced = |fenced: Grid, (side, phase)| {
            let sides = mask(grid.rows(), grid.cols(), |row, col| {
                let square = [(0, 0), (0, 1), (1, 0), (1, 1)]
                    .map(|(down, across)| grid.is_blocked((row + down, col + across)));
                (row % 4, col % 4) == (phase, phase)
                    && (square[0] || square == [false; 4])
                    && random.random_bool(0.5)
            });
            fenced.with_fences(side, &sides).unwrap()
        };
        [(Heading::E, 0), (Heading::S, 2)].into_iter().fold(grid.clone(), fenced)
    });
}

pub fn heading_weights(maps: &Maps) {
    compare(maps, "weights by heading", |grid| {
        // A head wind that shifts from one patch of the map to the next.
        let windy = |windy: Grid, (shift, heading): (usize, Heading)| {
            let patches = (0..grid.rows() * grid.cols())
                .map(|at| at / grid.cols() / 30 + at % grid.cols() / 50);
            let factors = patches.map(|patch| [1.0, 1.25, 2.0, 1.25][(patch + shift) % 4]);
            windy.with_heading_weights(heading, factors.collect()).unwrap()
        };
        [Heading::E, Heading::S, Heading::W, Heading::N]
            .into_iter()
            .enumerate()
            .fold(grid.clone(), windy)
    });
}
