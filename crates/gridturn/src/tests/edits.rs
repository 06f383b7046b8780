//! A router that has been edited answers as the reference does on the edited map.

use rand::Rng;
use rand::rngs::StdRng;

use super::draw::{ALL_WEIGHTS, SIDES, pick, weight};
use super::fields::assert_fields;
use super::for_seeds;
use super::problem::{Trip, heading, pose, site};
use super::reference::World;
use super::searches::{assert_closest, assert_routes};
use crate::{Algorithm, CountQuery, Error, Field, FieldQuery, Link, Margin, Router};

/// Makes one random edit to both.
pub fn edit(world: &mut World, router: &mut Router, random: &mut StdRng) {
    let mut spots: Vec<_> = world.spots().filter(|_| random.random_bool(0.02)).collect();
    let has_fences = world.size == (1, 1) && world.body.is_none() && world.radius == 0.0;
    match random.random_range(0..8) {
        kind @ 0..3 => {
            let open = kind > 0;
            spots.extend(
                world
                    .spots()
                    .filter(|&spot| open && world.walls[world.at(spot)] && random.random_bool(0.3)),
            );
            let sites = spots.iter().copied().map(site);
            if open { router.unblock(sites) } else { router.block(sites) }.unwrap();
            spots
                .iter()
                .map(|&spot| world.at(spot))
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|at| world.walls[at] = !open);
        }
        3 if has_fences => {
            let (side, fenced) = (pick(random, &SIDES), random.random_bool(0.6));
            spots.extend(world.spots().filter(|_| !fenced && random.random()));
            let sites = spots.iter().copied().map(site);
            if fenced {
                router.fence(sites, heading(side))
            } else {
                router.unfence(sites, heading(side))
            }
            .unwrap();
            spots.into_iter().for_each(|spot| world.set_fence(spot, side, fenced));
        }
        4 if world.radius == 0.0 => {
            match world.links.keys().next().copied().filter(|_| random.random()) {
                Some((from, to)) => {
                    router.unlink([(site(to), site(from))]).unwrap();
                    world.links.retain(|&link, _| link != (from, to) && link != (to, from));
                }
                None => {
                    let link = |(from, to, cost, one_way)| {
                        if one_way {
                            Link::one_way(site(from), site(to), cost)
                        } else {
                            Link::new(site(from), site(to), cost)
                        }
                    };
                    router.link(world.add_link(random).map(link)).unwrap();
                }
            }
        }
        _ if !spots.is_empty() => {
            // To make every cell alike again undoes what odd weights did to the prices.
            let (kind, is_all) = (pick(random, &[0, 0, 0, 1, 2, 3, 4, 6]), random.random_bool(0.2));
            spots = if is_all { world.spots().collect() } else { spots };
            let new: Vec<f64> =
                spots.iter().map(|_| weight(random, if is_all { 0 } else { kind })).collect();
            router.set_weights(spots.iter().copied().map(site), &new).unwrap();
            let places: Vec<_> = spots.iter().map(|&spot| world.at(spot)).collect();
            let weights = world.weights.get_or_insert(vec![1.0; world.walls.len()]);
            places.into_iter().zip(new).for_each(|(at, weight)| weights[at] = weight);
        }
        _ => {}
    }
}

#[test]
fn no_answer_is_stale_after_an_edit() {
    for_seeds(120, 0.6, |random| {
        // An edit could bring a rotation so near a wall that the reference cannot judge it.
        let mut worlds =
            std::iter::repeat_with(|| World::random(random, &[5, 9, 17, 20], ALL_WEIGHTS));
        let mut world = worlds.find(|world| world.bends.is_empty()).unwrap();
        let (mut router, mut met) = (world.router("cost"), false);
        for _ in 0..8 {
            met |= assert_routes(
                &world,
                &router,
                &Trip::random(random, &world),
                "cost",
                &[Algorithm::Auto],
            );
            assert_fields(&world, &router, random);
            edit(&mut world, &mut router, random);
            world.measure();
        }
        met
    });
}

#[test]
fn an_edited_router_answers_every_question_just_as_a_new_one() {
    for_seeds(90, 0.6, |random| {
        let (mut world, minimize) = (
            World::random(random, &[6, 20, 75, 140], ALL_WEIGHTS),
            pick(random, &["cost", "cost-then-turns"]),
        );
        (world.max_run, world.min_end_run) = (None, None);
        let (mut router, mut met) = (world.router(minimize), false);
        for _ in 0..if world.walls.len() > 2000 { 2 } else { 6 } {
            let (trip, before) = (Trip::random(random, &world), router.clone());
            let answers = |router: &Router| {
                let goals = FieldQuery::to(trip.goals.iter().copied().map(pose));
                let counted = CountQuery::new()
                    .from(pose(trip.starts[0]))
                    .to(pose(trip.goals[0]))
                    .cheapest(true);
                (
                    router
                        .route(&trip.query())
                        .ok()
                        .map(|route| (route.cost(), route.moves().to_vec())),
                    router.route(&trip.query().closest(true)).ok().map(|route| route.cost()),
                    router.field(&goals).ok().map(Field::<f64>::into_values),
                    router.flow(&goals).ok().map(|flow| flow.numbers().values().to_vec()),
                    router
                        .corridor(&trip.query(), Margin::Percent(1.0))
                        .ok()
                        .map(|corridor| corridor.costs().to_vec()),
                    router.count(&counted).ok().map(|count| count.to_string()),
                )
            };
            let earlier = answers(&router);
            edit(&mut world, &mut router, random);
            let now = answers(&router);
            assert!(now == answers(&world.router(minimize)), "the edit has left a trace");
            assert!(
                world.walls.len() > 2000 || earlier == answers(&before),
                "the edit has reached a clone"
            );
            met |= now.0.is_some();
        }
        met
    });
}

#[test]
fn what_a_router_remembers_of_sealed_rooms_follows_the_doors() {
    let mut remembered = 0;
    for_seeds(6, 0.6, |random| {
        let mut world = World::plain(random, (1, 100, 100), 1);
        world.ways = super::problem::compass().step_by(pick(random, &[4, 2])).collect();
        (world.min_run, world.max_run, world.min_end_run, world.max_turn) =
            (None, None, None, 180.0);
        (world.flows, world.clearance) = (Vec::new(), pick(random, &[0.0, 0.0, 1.0]));
        // Four rooms, parted by a straight wall and by a diagonal one that a step may cut through.
        world.walls = world.spots().map(|(_, row, col)| row == 50 || row == col).collect();
        let doors = [(50, 20), (50, 80), (20, 20), (80, 80)]
            .map(|(row, col)| [-1, 0, 1].map(|by| (0, row + by * i32::from(row != 50), col + by)));
        let (mut router, mut met) = (world.router("cost"), false);
        for _ in 0..8 {
            world.measure();
            let trip = Trip::random(random, &world);
            met |= assert_routes(&world, &router, &trip, "cost", &[Algorithm::Auto; 2]);
            remembered += usize::from(
                matches!(router.route(&trip.query()), Err(Error::NoRoute { stats, .. }) if stats.work() == 0),
            );
            assert_closest(&world, &router, &trip);
            let (door, shut) = (pick(random, &doors), random.random_bool(0.6));
            if shut { router.block(door.map(site)) } else { router.unblock(door.map(site)) }
                .unwrap();
            door.map(|spot| world.at(spot)).into_iter().for_each(|at| world.walls[at] = shut);
        }
        met
    });
    assert!(remembered > 4, "only {remembered} answers came from memory");
}
