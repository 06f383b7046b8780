//! Routes, fields, corridors and checks against the reference.

use std::collections::BTreeMap;

use rand::Rng;

use super::problem::{ALL_WEIGHTS, Trip, WEIGHTS_WITH_TIES, cell, pick, pose, spot};
use super::reference::{End, NEVER, Spot, World, ties};
use super::{assert_close, close, for_seeds, forced};
use crate::lanes::Level;
use crate::{Algorithm, Error, Field, FieldQuery, Margin, Query, Reason, Router};

/// Sides on either side of the tile's 8.
const SIDES: [i32; 9] = [1, 2, 5, 7, 8, 9, 12, 17, 26];

/// Asks for a route and holds the answer against the reference's. Returns whether there is one.
pub fn assert_routes(
    world: &World,
    router: &Router,
    trip: &Trip,
    minimize: &str,
    algorithms: &[Algorithm],
) -> bool {
    let network = world.explore(&trip.starts, &trip.via);
    let best = network.best_to(world, &network.prices(minimize), &trip.goals, &trip.via, minimize);
    for &algorithm in algorithms {
        match router.route(&trip.query().algorithm(algorithm)) {
            Ok(route) => {
                assert_close(route.cost(), best.0);
                assert!(
                    minimize == "cost" || route.turns() == best.1,
                    "{} turns, not {}",
                    route.turns(),
                    best.1
                );
                assert!(trip.starts.iter().any(|&end| pose(end) == route.start()));
                assert!(trip.goals.iter().any(|&end| pose(end) == route.goal()) && route.reached());
                world.assert_replays(&route, &trip.via);
                let check = router
                    .check(route.cells(), &Query::new().from(route.start()).to(route.goal()))
                    .unwrap();
                assert_eq!(
                    (check.is_valid(), check.cost(), check.turns()),
                    (true, Some(route.cost()), route.turns())
                );
            }
            Err(Error::NoRoute { reason, .. }) => {
                let blocked = |ends: &[End]| !ends.iter().any(|end| world.is_open(end.0));
                let expected = match (blocked(&trip.starts), blocked(&trip.goals)) {
                    (true, _) => Reason::StartBlocked,
                    (_, true) => Reason::GoalBlocked,
                    _ => Reason::Unreachable,
                };
                assert_eq!((reason, best), (expected, NEVER));
            }
            Err(error) => panic!("{error}"),
        }
    }
    best != NEVER
}

#[test]
fn every_algorithm_finds_the_best_route() {
    use Algorithm::{AStar, Auto, Bfs, Dfs, Dijkstra, Sweep};
    for_seeds(1200, 0.5, |random| {
        let minimize = pick(random, &["cost", "cost", "turns", "cost-then-turns"]);
        let world = World::random(
            random,
            &SIDES,
            if minimize == "cost-then-turns" { WEIGHTS_WITH_TIES } else { ALL_WEIGHTS },
        );
        let algorithms = [Auto, Sweep, AStar, Dijkstra, Bfs, Dfs];
        let algorithms = &algorithms[..if world.rows * world.cols <= 45 { 6 } else { 5 }];
        let router = world.router(minimize);
        // The second question finds the first one's costs in the router's memory.
        assert_routes(&world, &router, &Trip::random(random, &world), minimize, &[Auto]);
        assert_routes(&world, &router, &Trip::random(random, &world), minimize, algorithms)
    });
}

#[test]
fn the_estimate_never_loses_the_best_route_on_larger_maps() {
    for_seeds(150, 0.6, |random| {
        let mut world = World::random(random, &[33, 48, 70], 2);
        (world.max_run, world.min_end_run) = (None, None);
        assert_routes(
            &world,
            &world.router("cost"),
            &Trip::random(random, &world),
            "cost",
            &[Algorithm::Sweep, Algorithm::AStar],
        )
    });
}

#[test]
fn maps_longer_than_the_window_of_step_costs() {
    for_seeds(24, 0.3, |random| {
        let mut worlds = std::iter::repeat_with(|| World::random(random, &[6, 530], ALL_WEIGHTS));
        let mut world =
            worlds.find(|world| world.rows != world.cols && world.weights.is_some()).unwrap();
        (world.max_run, world.min_end_run) = (None, None);
        assert_fields(&world, &world.router("cost"), random)
    });
}

#[test]
fn every_instruction_set_and_lane_width_gives_the_same_route_and_field() {
    for_seeds(250, 0.5, |random| {
        let world = World::random(random, &SIDES, ALL_WEIGHTS);
        let trip = Trip::random(random, &world);
        let answers = |router: Router| {
            let field: Field = router
                .field(&FieldQuery::to(trip.goals.iter().copied().map(pose)).by_heading(true))
                .unwrap();
            (
                router.route(&trip.query()).ok().map(|route| route.cells().to_vec()),
                field.into_values(),
            )
        };
        let expected = answers(world.router("cost"));
        assert_routes(&world, &world.router("cost"), &trip, "cost", &[Algorithm::Auto]);
        for (level, width) in Level::all().flat_map(|level| [0, 1, 2].map(|width| (level, width))) {
            assert!(
                answers(forced(world.router("cost"), level, width)) == expected,
                "{level:?} at width {width}"
            );
        }
        expected.0.is_some()
    });
}

/// What the reference says of a field, in the order of its values.
fn reference_field(
    world: &World,
    ends: &[End],
    to_goals: bool,
    by_heading: bool,
) -> (Vec<End>, Vec<f64>) {
    let ways = if by_heading { world.ways.iter().copied().map(Some).collect() } else { vec![None] };
    let poses: Vec<End> =
        world.spots().flat_map(|spot| ways.iter().map(move |&way| (spot, way))).collect();
    let mut costs: BTreeMap<End, f64> = poses.iter().map(|&end| (end, f64::INFINITY)).collect();
    if to_goals {
        let prices = world.explore(&poses, &[]).to_goals(world, ends, &[]);
        costs.extend(
            poses
                .iter()
                .filter(|end| world.is_open(end.0))
                .zip(prices)
                .map(|(&end, price)| (end, price.0)),
        );
    } else {
        let network = world.explore(ends, &[]);
        for (&state, price) in network.states.iter().zip(network.prices("cost")) {
            for end in ways.iter().map(|&way| (state.spot, way)) {
                let cost = price.0 + world.finish(state, end, &[]).unwrap_or(NEVER).0;
                costs.insert(end, cost.min(costs[&end]));
            }
        }
    }
    let costs = poses.iter().map(|end| costs[end]).collect();
    (poses, costs)
}

pub fn assert_fields(world: &World, router: &Router, random: &mut rand::rngs::StdRng) -> bool {
    let (ends, to_goals, by_heading) =
        (Trip::random(random, world).goals, random.random(), random.random());
    let poses = ends.iter().copied().map(pose);
    let query = if to_goals { FieldQuery::to(poses) } else { FieldQuery::from(poses) }
        .by_heading(by_heading);
    let field: Field = router.field(&query).unwrap();
    let (poses, costs) = reference_field(world, &ends, to_goals, by_heading);
    assert_eq!(field.values().len(), costs.len());
    field.values().iter().zip(&costs).for_each(|(&ours, &cost)| assert_close(ours, cost));

    for at in (0..4).map(|_| random.random_range(0..poses.len())) {
        let (starts, goals) = if to_goals {
            (vec![poses[at]], ends.clone())
        } else {
            (ends.clone(), vec![poses[at]])
        };
        let route = router.route(&Trip { starts, via: Vec::new(), goals }.query());
        assert_eq!(route.map_or(f64::INFINITY, |route| route.cost()), field.values()[at]);
    }

    let each: Field = router.fields(&query.clone().threads(2)).unwrap();
    for (at, &cost) in field.values().iter().enumerate() {
        assert_eq!(
            each.values()[at..].iter().step_by(costs.len()).fold(f64::INFINITY, |a, &b| a.min(b)),
            cost
        );
    }

    let most = pick(random, field.values());
    let cut: Field = router.field(&query.max_cost(most)).unwrap();
    for (&cut, &cost) in cut.values().iter().zip(field.values()) {
        assert!(
            cut == if cost <= most { cost } else { f64::INFINITY }
                || (cut == cost && close(cost, most))
        );
    }
    costs.iter().filter(|cost| cost.is_finite()).count() > ends.len() * world.ways.len()
}

#[test]
fn a_field_holds_the_cost_of_the_route_for_each_pose() {
    for_seeds(600, 0.5, |random| {
        let world = World::random(random, &SIDES, ALL_WEIGHTS);
        assert_fields(&world, &world.router("cost"), random)
    });
}

fn assert_corridor(random: &mut rand::rngs::StdRng) -> bool {
    let world = World::random(random, &SIDES, WEIGHTS_WITH_TIES);
    let trip = Trip::random(random, &world);
    let network = world.explore(&trip.starts, &trip.via);
    let (before, after) =
        (network.prices("cost"), network.to_goals(&world, &trip.goals, &trip.via));
    let mut through: BTreeMap<Spot, f64> = BTreeMap::new();
    for (at, state) in network.states.iter().enumerate() {
        let cost = through.entry(state.spot).or_insert(f64::INFINITY);
        *cost = cost.min(before[at].0 + after[at].0);
    }
    let best = through.values().fold(f64::INFINITY, |a, &b| a.min(b));
    let (margin, limit) = match (pick(random, &[0.0, 0.0, 0.3, 2.0, 10.0, 1000.0]), random.random())
    {
        (cost, true) => (Margin::Cost(cost), best + cost),
        (percent, false) => (Margin::Percent(percent), best * (1.0 + percent / 100.0)),
    };
    match world.router("turns").corridor(&trip.query(), margin) {
        Ok(corridor) => {
            through.retain(|_, cost| *cost <= limit || ties(*cost, limit));
            assert_close(corridor.cost(), best);
            assert_eq!(corridor.cells(), through.keys().copied().map(cell).collect::<Vec<_>>());
            corridor
                .costs()
                .iter()
                .zip(through.values())
                .for_each(|(&ours, &cost)| assert_close(ours, cost));
        }
        Err(error) => {
            assert!(matches!(error, Error::NoRoute { .. }) && best.is_infinite(), "{error}")
        }
    }
    best.is_finite()
}

#[test]
fn a_corridor_holds_the_cells_of_the_routes_within_the_margin() {
    for_seeds(900, 0.5, assert_corridor);
}

#[test]
fn a_corridor_joins_no_halves_that_only_share_a_move() {
    // This seed draws run limits under which one forward move enters two phases with different pasts.
    assert!(assert_corridor(&mut rand::SeedableRng::seed_from_u64(4051)));
}

pub fn assert_closest(world: &World, router: &Router, trip: &Trip) -> bool {
    let network = world.explore(&trip.starts, &trip.via);
    let prices = network.prices("cost");
    let reached = network.best_to(world, &prices, &trip.goals, &trip.via, "cost") != NEVER;
    let gap = |spot: Spot| {
        trip.goals.iter().map(|(goal, _)| (goal.0 - spot.0).pow(2) + (goal.1 - spot.1).pow(2)).min()
    };
    let stops = network
        .states
        .iter()
        .zip(&prices)
        .filter(|(state, _)| world.finish(**state, (state.spot, None), &trip.via).is_some());
    let nearest = stops.map(|(state, price)| (gap(state.spot), price.0.to_bits())).min();
    let result = router.route(&trip.query().closest(true));
    assert_eq!(result.is_ok(), nearest.is_some());
    let (Ok(route), Some((distance, cost))) = (result, nearest) else { return false };
    world.assert_replays(&route, &trip.via);
    assert_eq!(route.reached(), reached);
    if !reached {
        assert_eq!(gap(spot(route.goal().cell)), distance);
        assert_close(route.cost(), f64::from_bits(cost));
    }
    !reached
}

#[test]
fn the_closest_route_ends_as_near_as_any_can() {
    for_seeds(700, 0.2, |random| {
        let mut world = World::random(random, &SIDES, ALL_WEIGHTS);
        world.walls.iter_mut().for_each(|wall| *wall |= random.random_bool(0.2));
        assert_closest(&world, &world.router("cost"), &Trip::random(random, &world))
    });
}

#[test]
fn check_accepts_just_the_routes_that_the_reference_does() {
    for_seeds(6000, 0.1, |random| {
        let world = World::random(random, &[3, 6, 9], ALL_WEIGHTS);
        let (mut spots, mut way) = (vec![world.random_spot(random)], pick(random, &world.ways));
        for _ in 0..random.random_range(0..8) {
            match random.random_range(0..30) {
                0 => way = (random.random_range(-3..=3), random.random_range(-3..=3)),
                1..10 => way = pick(random, &world.ways),
                _ => {}
            }
            let last = spots[spots.len() - 1];
            spots.extend(world.spots().find(|&next| next == (last.0 + way.0, last.1 + way.1)));
        }
        let mut trip = Trip::random(random, &world);
        (trip.starts[0].0, trip.goals[0].0) = (spots[0], spots[spots.len() - 1]);
        trip.via.iter_mut().for_each(|via| {
            *via = if random.random_bool(0.9) { pick(random, &spots) } else { *via }
        });
        let pairs =
            trip.starts.iter().flat_map(|&start| trip.goals.iter().map(move |&goal| (start, goal)));
        let cost = pairs
            .filter_map(|(start, goal)| Some(world.replay(&spots, start, goal, &trip.via)?.0))
            .reduce(f64::min);

        let cells: Vec<_> = spots.into_iter().map(cell).collect();
        let check = world.router("cost").check(&cells, &trip.query()).unwrap();
        assert_eq!(check.is_valid(), cost.is_some(), "{check:?}");
        cost.inspect(|&cost| assert_close(check.cost().unwrap(), cost)).is_some()
    });
}
