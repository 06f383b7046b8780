//! A router that has been edited answers as the reference does on the edited map.

use rand::Rng;

use super::for_seeds;
use super::problem::{ALL_WEIGHTS, Trip, cell, pick, weight};
use super::reference::World;
use super::searches::{assert_closest, assert_fields, assert_routes};
use crate::{Algorithm, Error};

#[test]
fn no_answer_is_stale_after_an_edit() {
    for_seeds(120, 0.7, |random| {
        let mut world = World::random(random, &[5, 9, 17, 20], ALL_WEIGHTS);
        let (mut router, mut met) = (world.router("cost"), false);
        for _ in 0..10 {
            met |= assert_routes(
                &world,
                &router,
                &Trip::random(random, &world),
                "cost",
                &[Algorithm::Auto],
            );
            assert_fields(&world, &router, random);
            let spots: Vec<_> = world.spots().filter(|_| random.random_bool(0.02)).collect();
            let (cells, places) = (
                spots.iter().copied().map(cell),
                spots.iter().map(|&spot| world.at(spot)).collect::<Vec<_>>(),
            );
            match random.random_range(0..3) {
                0 => {
                    router.block(cells).unwrap();
                    places.into_iter().for_each(|at| world.walls[at] = true);
                }
                1 => {
                    let walls: Vec<_> = world
                        .spots()
                        .filter(|&spot| world.walls[world.at(spot)] && random.random())
                        .collect();
                    router.unblock(walls.iter().copied().map(cell).chain(cells)).unwrap();
                    let places: Vec<_> =
                        walls.into_iter().map(|spot| world.at(spot)).chain(places).collect();
                    places.into_iter().for_each(|at| world.walls[at] = false);
                }
                _ => {
                    let kind = pick(random, &[0, 0, 0, 1, 2, 4]);
                    let weight = weight(random, kind);
                    router.set_weight(cells, weight).unwrap();
                    let weights = world.weights.get_or_insert(vec![1.0; world.walls.len()]);
                    places.into_iter().for_each(|at| weights[at] = weight);
                }
            }
        }
        met
    });
}

#[test]
fn what_a_router_remembers_of_sealed_rooms_follows_the_doors() {
    let mut remembered = 0;
    for_seeds(12, 0.7, |random| {
        let mut world = World::random(random, &[100], 1);
        world.ways = super::problem::compass().step_by(pick(random, &[4, 2])).collect();
        (world.min_run, world.max_run, world.min_end_run, world.max_turn) =
            (None, None, None, 180.0);
        (world.flows, world.clearance) = (Vec::new(), pick(random, &[0.0, 0.0, 1.0]));
        // Four rooms, parted by a straight wall and by a diagonal one that a step may cut through.
        world.walls = world.spots().map(|(row, col)| row == 50 || row == col).collect();
        let doors = [(50, 20), (50, 80), (20, 20), (80, 80)]
            .map(|(row, col)| [-1, 0, 1].map(|by| (row + by * i32::from(row != 50), col + by)));
        let (mut router, mut met) = (world.router("cost"), false);
        for _ in 0..8 {
            let trip = Trip::random(random, &world);
            met |= assert_routes(&world, &router, &trip, "cost", &[Algorithm::Auto; 2]);
            remembered += usize::from(
                matches!(router.route(&trip.query()), Err(Error::NoRoute { stats, .. }) if stats.work() == 0),
            );
            assert_closest(&world, &router, &trip);
            let (door, shut) = (pick(random, &doors), random.random_bool(0.6));
            if shut { router.block(door.map(cell)) } else { router.unblock(door.map(cell)) }
                .unwrap();
            door.map(|spot| world.at(spot)).into_iter().for_each(|at| world.walls[at] = shut);
        }
        met
    });
    assert!(remembered > 10, "only {remembered} answers came from memory");
}
