//! The shortcuts and the guides against the reference. Each test also counts that its engine has run.

use std::cell::Cell;

use rand::Rng;
use rand::rngs::StdRng;

use super::draw::{ALL_WEIGHTS, WEIGHTS_WITH_TIES, pick};
use super::edits::edit;
use super::for_seeds;
use super::problem::{Trip, compass, pose, spot};
use super::reference::World;
use super::searches::{SIDES, assert_closest, assert_corridor, assert_routes};
use crate::Algorithm::{Auto, Sweep};
use crate::{Batch, CountQuery, Error, Margin, MatrixQuery, Query, Reason, Router, Watch};

fn prepared(mut router: Router) -> Router {
    router.prepare().unwrap();
    router
}

fn surveying<const PATIENCE: u64>(mut router: Router) -> Router {
    router.pool.patience = Some(PATIENCE);
    router
}

/// Counts the queries whose statistics have some words.
struct Tally(&'static str, Cell<usize>);

impl Tally {
    fn of(words: &'static str) -> Tally {
        Tally(words, Cell::new(0))
    }

    fn note(&self, router: &Router, query: &Query) {
        let is_named =
            router.route(query).is_ok_and(|route| route.stats().to_string().contains(self.0));
        self.1.set(self.1.get() + usize::from(is_named));
    }

    fn assert_at_least(&self, least: usize) {
        assert!(self.1.get() >= least, "only {} routes came by {}", self.1.get(), self.0);
    }
}

/// Holds every question that takes a guide against the reference, or against the router without it.
fn assert_guided(
    random: &mut StdRng,
    sides: &[i32],
    guide: fn(Router) -> Router,
    tally: &Tally,
) -> bool {
    let minimize = pick(random, &["cost", "cost", "cost-then-turns", "turns"]);
    let has_ties = minimize == "cost-then-turns" || random.random();
    let world =
        World::random(random, sides, if has_ties { WEIGHTS_WITH_TIES } else { ALL_WEIGHTS });
    let (plain, trip) = (world.router(minimize), Trip::random(random, &world));
    let router = guide(plain.clone());
    tally.note(&router, &trip.query());
    match random.random_range(0..4) {
        0 if has_ties => drop(assert_corridor(
            &world,
            &router,
            &trip,
            Margin::Percent(pick(random, &[0.0, 20.0])),
        )),
        1 if minimize == "cost" => drop(assert_closest(&world, &router, &trip)),
        _ => {
            let query =
                CountQuery::new().from(pose(trip.starts[0])).to(pose(trip.goals[0])).cheapest(true);
            let count = |router: &Router| router.count(&query).ok().map(|count| count.to_string());
            assert_eq!(count(&router), count(&plain));
            let [starts, goals] =
                [&trip.starts, &trip.goals].map(|ends| ends.iter().copied().map(pose));
            let query = MatrixQuery::new(starts, goals.take(1)).threads(1);
            assert_eq!(
                router.matrix(&query).unwrap().values(),
                plain.matrix(&query).unwrap().values()
            );
        }
    }
    assert_routes(&world, &router, &trip, minimize, &[Auto, Sweep])
}

#[test]
fn landmarks_never_lose_the_best_route() {
    let tally = Tally::of("landmarks");
    for_seeds(400, 0.4, |random| assert_guided(random, &SIDES, prepared, &tally));
    for_seeds(20, 0.3, |random| assert_guided(random, &[26, 33], prepared, &tally));
    tally.assert_at_least(100);
}

#[test]
fn a_survey_never_loses_the_best_route() {
    let tally = Tally::of("survey");
    let sides = [9, 12, 17, 26];
    for_seeds(300, 0.4, |random| {
        let guide = pick(random, &[surveying::<1>, surveying::<6>, surveying::<999>]);
        assert_guided(random, &sides, guide, &tally)
    });
    tally.assert_at_least(60);
}

#[test]
fn landmarks_that_outlive_an_edit_are_still_true() {
    let mut kept = 0;
    for_seeds(60, 0.6, |random| {
        let mut worlds =
            std::iter::repeat_with(|| World::random(random, &[9, 17, 20], ALL_WEIGHTS));
        let mut world = worlds.find(|world| world.bends.is_empty()).unwrap();
        let (mut router, mut met) = (world.router("cost"), false);
        for _ in 0..8 {
            router.prepare().unwrap();
            edit(&mut world, &mut router, random);
            world.measure();
            kept += usize::from(router.is_prepared());
            met |= assert_routes(&world, &router, &Trip::random(random, &world), "cost", &[Auto]);
        }
        met
    });
    assert!(kept > 60, "only {kept} edits kept the landmarks");
}

#[test]
fn a_tour_that_goes_leg_by_leg_is_the_best() {
    let tally = Tally::of("leg by leg");
    for_seeds(250, 0.3, |random| {
        let minimize = pick(random, &["cost", "cost", "turns", "cost-then-turns"]);
        let weights = if minimize == "cost-then-turns" { WEIGHTS_WITH_TIES } else { ALL_WEIGHTS };
        let world = World::random(random, &[2, 5, 9, 12], weights);
        let (mut router, mut trip) = (world.router(minimize), Trip::random(random, &world));
        let Ok(route) = router.route(&trip.query()) else { return false };
        // Most stops lie along a route, in order, so that many tours can be made.
        let mut places: Vec<_> =
            (0..16).map(|_| random.random_range(0..=route.moves().len())).collect();
        places.sort_unstable();
        trip.via = places.iter().filter_map(|&at| route.sites().nth(at)).map(spot).collect();
        for _ in 0..random.random_range(0..4) {
            trip.via.insert(random.random_range(0..=16), world.random_spot(random));
        }
        if random.random_bool(0.3) {
            router.prepare().unwrap();
        }
        tally.note(&router, &trip.query());
        let cost = router.route(&trip.query()).map_or(0.0, |route| route.cost());
        if cost > 0.0 && minimize != "turns" {
            assert_eq!(router.route(&trip.query().max_cost(cost)).unwrap().cost(), cost);
            let below = router.route(&trip.query().max_cost(cost * 0.9999));
            assert!(matches!(below, Err(Error::NoRoute { reason: Reason::OverMaxCost, .. })));
        }
        assert_routes(&world, &router, &trip, minimize, &[Auto])
    });
    tally.assert_at_least(60);
}

/// A map with only walls on it: boxes, long thin walls and some noise.
fn floor(random: &mut StdRng, headings: usize, sides: &[i32]) -> World {
    let (rows, cols, noise) =
        (pick(random, sides), pick(random, sides), pick(random, &[0.0, 0.0, 0.01, 0.06]));
    let boxes: Vec<[i32; 4]> = (0..random.random_range(0..=(rows * cols / 150).clamp(1, 20)))
        .map(|_| {
            let (top, left) = (random.random_range(0..rows), random.random_range(0..cols));
            let (height, width) =
                pick(random, &[(1, cols / 2), (rows / 2, 1), (3, 5), (rows / 5, cols / 5)]);
            [top, top + height, left, left + width]
        })
        .collect();
    let is_boxed = |row, col| {
        boxes
            .iter()
            .any(|sides| (sides[0]..sides[1]).contains(&row) && (sides[2]..sides[3]).contains(&col))
    };
    let walls: Vec<bool> = (0..rows * cols)
        .map(|at| is_boxed(at / cols, at % cols) || random.random_bool(noise))
        .collect();
    let mut world = World {
        layers: 1,
        rows,
        cols,
        no_turn: vec![false; walls.len()],
        walls,
        ways: compass().step_by(16 / headings).collect(),
        step_cost: pick(random, &[1.0, 100.0, 0.3]),
        turn_cost: if headings == 4 { pick(random, &[0.0, 1.0, 5.0, 500.0]) } else { 0.0 },
        max_turn: if headings == 4 { pick(random, &[90.0, 180.0]) } else { 180.0 },
        sides: 2,
        turns_at: (true, true),
        clearance: pick(random, &[0.0, 0.0, 0.0, 1.0]),
        cell: (1.0, 1.0),
        metres: 1.0,
        size: (1, 1),
        ..World::default()
    };
    world.measure();
    world
}

fn assert_shortcut(headings: usize, tally: &Tally) {
    let case = |random: &mut StdRng, sides: &[i32]| {
        let mut world = floor(random, headings, sides);
        let (mut router, mut met) = (world.router("cost"), false);
        for _ in 0..4 {
            let [starts, goals] = [(); 2].map(|()| vec![(world.random_spot(random), None)]);
            let trip = Trip { starts, via: Vec::new(), goals };
            tally.note(&router, &trip.query());
            met |= assert_routes(&world, &router, &trip, "cost", &[Auto]);
            if let Some(cost) = router
                .route(&trip.query())
                .ok()
                .map(|route| route.cost())
                .filter(|&cost| cost > 0.0)
            {
                assert_eq!(router.route(&trip.query().max_cost(cost)).unwrap().cost(), cost);
                let below = router.route(&trip.query().max_cost(cost * 0.9999));
                assert!(matches!(below, Err(Error::NoRoute { reason: Reason::OverMaxCost, .. })));
            }
            match random.random_range(0..3) {
                0 => router.prepare().unwrap(),
                1 => edit(&mut world, &mut router, random),
                _ => {}
            }
            world.measure();
        }
        met
    };
    for_seeds(400, 0.7, |random| case(random, &[1, 3, 9, 20]));
    for_seeds(30, 0.7, |random| case(random, &[2, 5, 9, 62, 63, 64, 65]));
}

#[test]
fn the_bend_scan_gives_the_best_route_or_none() {
    let tally = Tally::of("bend scan");
    assert_shortcut(4, &tally);
    tally.assert_at_least(400);
}

#[test]
fn jump_points_give_the_best_route() {
    let tally = Tally::of("jump points");
    assert_shortcut(8, &tally);
    tally.assert_at_least(400);
}

/// Runs pause, diagonals wait and the search from the goal has its turns only on maps too large for the reference.
#[test]
fn on_large_floors_the_shortcuts_agree_with_the_sweep() {
    let tally = Tally::of("jump points");
    for_seeds(12, 0.9, |random| {
        let headings = pick(random, &[4, 8, 8]);
        let world = floor(random, headings, &[100, 300, 600]);
        let (plain, mut met) = (world.router("cost"), false);
        for router in [&plain, &prepared(plain.clone())] {
            for _ in 0..20 {
                let [start, goal] = [(); 2].map(|()| pose((world.random_spot(random), None)));
                let query = Query::new().from(start).to(goal);
                tally.note(router, &query);
                let (route, swept) =
                    (router.route(&query).ok(), plain.route(&query.algorithm(Sweep)).ok());
                route.iter().for_each(|route| world.assert_replays(route, &[]));
                assert_eq!(
                    route.map(|route| route.cost()),
                    swept.as_ref().map(|route| route.cost())
                );
                met |= swept.is_some();
            }
        }
        met
    });
    tally.assert_at_least(100);
}

#[test]
fn a_batch_prepares_where_it_pays_and_the_same_on_any_threads() {
    for_seeds(3, 1.0, |random| {
        let mut world = floor(random, 4, &[96]);
        world.walls.iter_mut().for_each(|wall| *wall = random.random_bool(0.25));
        (world.turn_cost, world.clearance) = (5.0 * world.step_cost, 0.0);
        world.measure();
        let mut end = || pose((world.random_spot(random), None));
        let queries: Vec<Query> = (0..1500).map(|_| Query::new().from(end()).to(end())).collect();
        let router = world.router("cost");
        let answers = |queries: &[Query], batch: Batch| -> Vec<_> {
            let routes = router.routes(queries, &batch).unwrap().into_iter().flatten();
            routes
                .map(|route| {
                    (
                        route.cost(),
                        route.stats().to_string().contains("landmarks"),
                        route.cells().to_vec(),
                    )
                })
                .collect()
        };
        let (first, unprepared) = (
            answers(&queries, Batch::new().threads(1)),
            answers(&queries, Batch::new().prepare(false)),
        );
        assert!(first.iter().any(|route| route.1) && !unprepared.iter().any(|route| route.1));
        assert!(first.iter().map(|route| route.0).eq(unprepared.iter().map(|route| route.0)));
        assert!(first == answers(&queries, Batch::new().threads(2)));
        assert!(
            !router.is_prepared()
                && !answers(&queries[..50], Batch::new()).iter().any(|route| route.1)
        );

        let still = |at: usize| Query::new().from((at % 96, 0)).to((at % 96, 1));
        assert!(!router.is_worth_preparing(200, still, &Watch::default()).unwrap());
        // A budget without room for the table still answers, and refuses to prepare.
        let (mut small, few) = (router.clone().with_max_memory(300_000), &queries[..20]);
        let routes = small.routes(few, &Batch::new().prepare(true)).unwrap().into_iter().flatten();
        assert!(
            routes
                .map(|route| route.cost())
                .eq(answers(few, Batch::new()).iter().map(|route| route.0))
        );
        matches!(small.prepare(), Err(Error::Memory { .. }))
    });
}
