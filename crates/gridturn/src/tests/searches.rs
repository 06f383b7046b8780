//! Routes, corridors and checks against the reference.

use std::collections::BTreeMap;

use rand::Rng;

use super::draw::{ALL_WEIGHTS, WEIGHTS_WITH_TIES, pick};
use super::fields::assert_fields;
use super::problem::{Trip, pose, site, spot};
use super::reference::{End, NEVER, Spot, World, plus, ties};
use super::{assert_close, for_seeds, forced};
use crate::lanes::Level;
use crate::{Algorithm, Error, Field, FieldQuery, Margin, Query, Reason, Router};

/// Sides on either side of the tile's 8.
pub const SIDES: [i32; 9] = [1, 2, 5, 7, 8, 9, 12, 17, 26];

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
                assert!(trip.starts.iter().any(|&end| pose(end) == route.start_position()));
                assert!(
                    trip.goals.iter().any(|&end| pose(end) == route.goal_position())
                        && route.reached()
                );
                world.assert_replays(&route, &trip.via);
                let query = Query::new().from(route.start_position()).to(route.goal_position());
                let check = router.check_sites(route.sites(), &query).unwrap();
                assert!(check.is_valid(), "{check:?}");
                // Under another criterion, the same cells may have a cheaper reading.
                let is_same = check.moves() == route.moves() && check.turns() == route.turns();
                assert!(
                    check.cost() == Some(route.cost())
                        || minimize == "turns" && !is_same && check.cost() < Some(route.cost())
                );
            }
            Err(Error::NoRoute { reason, .. }) => {
                let blocked = |ends: &[End]| !ends.iter().any(|end| world.admits(*end));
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
    for_seeds(1000, 0.45, |random| {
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
fn where_steps_can_be_free_a_route_has_the_fewest() {
    for_seeds(500, 0.4, |random| {
        let (mut world, minimize) =
            (World::random(random, &SIDES, 3), pick(random, &["cost", "turns", "cost-then-turns"]));
        match random.random_bool(0.3) {
            true => world.step_cost = 0.0,
            false => {
                world.weights =
                    Some(world.spots().map(|_| pick(random, &[0.0, 0.0, 0.0, 1.0])).collect())
            }
        }
        world.measure();
        let trip = Trip::random(random, &world);
        let network = world.explore(&trip.starts, &trip.via);
        let best =
            network.best_to(&world, &network.prices(minimize), &trip.goals, &trip.via, minimize);
        let route = world.router(minimize).route(&trip.query());
        // A map whose few open cells all weigh 1 has no free step.
        let is_free = world.step_cost == 0.0
            || world.spots().any(|spot| world.is_open(spot) && world.paid[world.at(spot)] == 0.0);
        route
            .inspect(|route| {
                assert!(
                    !is_free || route.steps() == best.2,
                    "{} steps, not {}",
                    route.steps(),
                    best.2
                )
            })
            .is_ok()
    });
}

#[test]
fn a_limit_on_cost_admits_just_the_routes_within_it() {
    for_seeds(400, 0.4, |random| {
        let world = World::random(random, &SIDES, ALL_WEIGHTS);
        let (router, query) = (
            world.router(pick(random, &["cost", "cost-then-turns"])),
            Trip::random(random, &world).query(),
        );
        let Ok(cost) = router.route(&query).map(|route| route.cost()) else { return false };
        assert_eq!(router.route(&query.clone().max_cost(cost)).unwrap().cost(), cost);
        let below = router.route(&query.max_cost(cost * 0.9999));
        assert!(
            cost == 0.0 || matches!(below, Err(Error::NoRoute { reason: Reason::OverMaxCost, .. })),
            "{below:?}"
        );
        true
    });
}

#[test]
fn the_estimate_never_loses_the_best_route_on_larger_maps() {
    for_seeds(50, 0.4, |random| {
        let world = World::random(random, &[26, 33, 48], ALL_WEIGHTS);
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
fn a_search_from_the_goals_may_end_a_long_one() {
    let mut looked_back = 0;
    for_seeds(16, 0.3, |random| {
        let mut world = World::plain(random, (1, 140, 140), 2);
        world.ways = super::problem::compass().step_by(pick(random, &[4, 4, 2])).collect();
        (world.max_run, world.min_run, world.min_end_run, world.step_cost) =
            (None, None, None, 1.0);
        world.reverse = (world.ways.len() == 4 && random.random()).then_some(2.0);
        world.measure();
        let mut trip = Trip::random(random, &world);
        (trip.goals, trip.via) = (trip.goals[..1].to_vec(), trip.via.into_iter().take(1).collect());
        let (goal, near) = (trip.goals[0].0, |spot: Spot| (spot.0, (spot.1 + 6) % 140, spot.2));
        (trip.starts[0].0, trip.starts) = (near(goal), vec![(near(goal), trip.starts[0].1)]);
        trip.via.iter_mut().for_each(|via| *via = near(near(goal)));
        world.links.extend(
            random.random_bool(0.5).then_some(((near(goal), (0, goal.1, (goal.2 + 1) % 140)), 0.5)),
        );
        let (at, len) = (world.at(goal), world.walls.len());
        world.weights.get_or_insert(vec![1.0; len])[at] = 1e5;
        world.measure();
        let router = world.router("cost");
        looked_back +=
            usize::from(router.route(&trip.query()).is_ok_and(|route| route.stats().work() < 400));
        assert_routes(&world, &router, &trip, "cost", &[Algorithm::Auto])
    });
    assert!(looked_back > 3, "only {looked_back} routes came from the goal's side");
}

#[test]
fn maps_longer_than_the_window_of_step_costs() {
    for_seeds(16, 0.2, |random| {
        let size = pick(random, &[(6, 530), (530, 6), (2, 1100)]);
        let mut world = World::sized(random, size, ALL_WEIGHTS);
        world.weights = Some(world.spots().map(|_| super::draw::weight(random, 4)).collect());
        (world.min_run, world.min_run_distance) = (None, 0.0);
        world.measure();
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
                router.route(&trip.query()).ok().map(|route| route.moves().to_vec()),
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

fn assert_random_corridor(random: &mut rand::rngs::StdRng) -> bool {
    let world = World::random(random, &SIDES, WEIGHTS_WITH_TIES);
    let (trip, amount) =
        (Trip::random(random, &world), pick(random, &[0.0, 0.0, 0.3, 2.0, 10.0, 1000.0]));
    assert_corridor(
        &world,
        &world.router("turns"),
        &trip,
        if random.random() { Margin::Cost(amount) } else { Margin::Percent(amount) },
    )
}

pub fn assert_corridor(world: &World, router: &Router, trip: &Trip, margin: Margin) -> bool {
    let network = world.explore(&trip.starts, &trip.via);
    let (before, after) = (network.prices("cost"), network.to_goals(world, &trip.goals, &trip.via));
    let mut through: BTreeMap<Spot, f64> = BTreeMap::new();
    for (at, state) in network.states.iter().enumerate() {
        let cost = through.entry(state.spot).or_insert(f64::INFINITY);
        *cost = cost.min(before[at].0 + after[at].0);
    }
    let best = through.values().fold(f64::INFINITY, |a, &b| a.min(b));
    let limit = match margin {
        Margin::Cost(cost) => best + cost,
        Margin::Percent(percent) => best * (1.0 + percent / 100.0),
    };
    match router.corridor(&trip.query(), margin) {
        Ok(corridor) => {
            through.retain(|_, cost| *cost <= limit || ties(*cost, limit));
            assert_close(corridor.cost(), best);
            assert_eq!(
                corridor.sites().map(spot).collect::<Vec<_>>(),
                through.keys().copied().collect::<Vec<_>>()
            );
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
    for_seeds(900, 0.5, assert_random_corridor);
}

#[test]
fn a_corridor_joins_no_halves_that_only_share_a_transition() {
    // Under these run limits, one forward transition enters two phases with different pasts.
    let rows = "312223313113 133221113213 132111221233 111311131122 312122233133 212222213223 211312311231";
    let mut world = World {
        layers: 1,
        rows: 7,
        cols: 12,
        walls: (0..84).map(|at| at == 76).collect(),
        weights: Some(rows.chars().filter_map(|digit| digit.to_digit(10)).map(f64::from).collect()),
        no_turn: vec![false; 84],
        ways: super::draw::SIDES.into(),
        step_cost: 1.0 / 3.0,
        max_turn: 180.0,
        min_run: Some(2),
        min_end_run: Some(0),
        turns_at: (true, false),
        cell: (1.0, 1.0),
        metres: 1.0,
        size: (1, 1),
        ..World::default()
    };
    world.measure();
    let starts = vec![
        ((0, 6, 9), None),
        ((0, 5, 6), None),
        ((0, 4, 5), Some((0, 0, -1))),
        ((0, 6, 7), None),
    ];
    let goals = vec![
        ((0, 0, 3), Some((0, 1, 0))),
        ((0, 5, 4), None),
        ((0, 0, 11), None),
        ((0, 5, 3), None),
    ];
    assert!(assert_corridor(
        &world,
        &world.router("turns"),
        &Trip { starts, via: Vec::new(), goals },
        Margin::Cost(1000.0)
    ));
}

pub fn assert_closest(world: &World, router: &Router, trip: &Trip) -> bool {
    let network = world.explore(&trip.starts, &trip.via);
    let prices = network.prices("cost");
    let reached = network.best_to(world, &prices, &trip.goals, &trip.via, "cost") != NEVER;
    let gap = |spot: Spot| {
        let layer = world.layer_height.map_or(1.0, |height| height / world.cell.1);
        let gap = |goal: Spot| {
            (f64::from(goal.0 - spot.0) * layer).powi(2)
                + f64::from((goal.1 - spot.1).pow(2) + (goal.2 - spot.2).pow(2))
        };
        trip.goals.iter().map(|goal| (gap(goal.0) * 1e6).round() as u64).min()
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
        assert_eq!(gap(spot(route.goal_position().site)), distance);
        assert_close(route.cost(), f64::from_bits(cost));
    }
    !reached
}

#[test]
fn the_closest_route_ends_as_near_as_any_can() {
    for_seeds(700, 0.2, |random| {
        let mut world = World::random(random, &SIDES, ALL_WEIGHTS);
        world.walls.iter_mut().for_each(|wall| *wall |= random.random_bool(0.2));
        world.settle();
        let mut trip = Trip::random(random, &world);
        // Many goals are looked for in another way than a few.
        let walls =
            world.spots().filter(|&spot| !world.is_open(spot)).take(pick(random, &[0, 0, 12]));
        trip.goals.extend(walls.map(|spot| (spot, None)));
        assert_closest(&world, &world.router("cost"), &trip)
    });
}

#[test]
fn check_accepts_just_the_routes_that_the_reference_does() {
    for_seeds(6000, 0.08, |random| {
        let world = World::random(random, &[3, 6, 9], ALL_WEIGHTS);
        let (mut spots, mut way) = (vec![world.random_spot(random)], pick(random, &world.ways));
        for _ in 0..random.random_range(0..8) {
            match random.random_range(0..30) {
                0 => way = (0, random.random_range(-3..=3), random.random_range(-3..=3)),
                1..10 => way = pick(random, &world.ways),
                10 => way = super::reference::minus((0, 0, 0), way),
                _ => {}
            }
            let last = spots[spots.len() - 1];
            let link = world
                .links
                .keys()
                .find(|link| link.0 == last && random.random())
                .map(|link| link.1);
            spots.extend(link.or(Some(plus(last, way)).filter(|&next| world.contains(next))));
        }
        let mut trip = Trip::random(random, &world);
        (trip.starts[0].0, trip.goals[0].0) = (spots[0], spots[spots.len() - 1]);
        trip.via.iter_mut().for_each(|via| {
            *via = if random.random_bool(0.9) { pick(random, &spots) } else { *via }
        });
        let pairs =
            trip.starts.iter().flat_map(|&start| trip.goals.iter().map(move |&goal| (start, goal)));
        let cost = pairs
            .filter_map(|(start, goal)| {
                Some(world.replay(&spots, [start, goal], &trip.via, |_, _| true)?.0)
            })
            .reduce(f64::min);

        let check =
            world.router("cost").check_sites(spots.into_iter().map(site), &trip.query()).unwrap();
        assert_eq!(check.is_valid(), cost.is_some(), "{check:?}");
        cost.inspect(|&cost| assert_close(check.cost().unwrap(), cost)).is_some()
    });
}
