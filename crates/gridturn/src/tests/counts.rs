//! Counts and samples against the listing of every route, and against a plain recurrence.

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::BigUint;
use rand::Rng;
use rand::rngs::StdRng;

use super::draw::{WEIGHTS_WITH_TIES, pick};
use super::problem::{UP, compass, pose, spot};
use super::reference::{End, Spot, State, World, ties};
use super::{for_seeds, forced};
use crate::lanes::Level;
use crate::{CountQuery, Error};

/// Each route, or each cheapest one, found by walking them all. `None` if a walk can go on for ever.
fn list_routes(world: &World, start: End, goal: End, cheapest: bool) -> Option<Vec<Vec<Spot>>> {
    let network = world.explore(&[start], &[]);
    let ahead = network.to_goals(world, &[goal], &[]);
    let counts = |cost: f64| cost.is_finite() && (!cheapest || ties(cost, ahead[0].0));
    let (mut routes, mut walks) = (Vec::new(), vec![(vec![0], 0.0); network.sources]);
    // A loop is looked for first, since the walks that come before it may be very many.
    let before = network.prices("cost");
    let mut live: BTreeSet<usize> = (0..network.states.len()).collect();
    let leads_on = |live: &BTreeSet<usize>, &from: &usize| {
        network.moves[from].iter().any(|&(to, price)| {
            live.contains(&to) && counts(before[from].0 + price.0 + ahead[to].0)
        })
    };
    while let Some(dead) = live.iter().copied().find(|state| !leads_on(&live, state)) {
        live.remove(&dead);
    }
    if !live.is_empty() {
        return None;
    }
    while let Some((walk, cost)) = walks.pop() {
        let last = walk[walk.len() - 1];
        if world.finish(network.states[last], goal, &[]).is_some_and(|price| counts(cost + price.0))
        {
            routes.push(walk.iter().map(|&state| network.states[state].spot).collect());
        }
        for &(next, price) in network.moves[last]
            .iter()
            .filter(|(next, price)| counts(cost + price.0 + ahead[*next].0))
        {
            walks.push(([&walk[..], &[next]].concat(), cost + price.0));
        }
    }
    Some(routes)
}

/// Keeps only headings on one side of a random line, and puts the ends far apart along its normal.
fn make_one_way(world: &mut World, random: &mut StdRng) -> (End, End) {
    let normal = pick(
        random,
        &[(9, 1), (9, -1), (-9, 1), (-9, -1), (1, 9), (1, -9), (-1, 9), (-1, -9), (5, 4), (-4, 5)],
    );
    let along = |spot: Spot| spot.0 + spot.1 * normal.0 + spot.2 * normal.1;
    world.ways =
        compass().step_by(pick(random, &[4, 4, 2, 2, 1])).filter(|&way| along(way) > 0).collect();
    world.reverse = None;
    world
        .ways
        .extend((world.layers > 1 && world.body.is_none() && world.radius == 0.0).then_some(UP));
    world.links.retain(|link, _| along(link.0) < along(link.1));
    world.settle();
    let mut ends = [world.random_end(random), world.random_end(random)];
    if random.random_bool(0.7) {
        ends[0].0 = world.spots().min_by_key(|&spot| along(spot)).unwrap();
        ends[1].0 = world.spots().max_by_key(|&spot| along(spot)).unwrap();
    }
    (ends[0], ends[1])
}

#[test]
fn counts_and_samples_agree_with_the_list_of_all_routes() {
    let mut infinite = 0;
    for_seeds(3000, 0.3, |random| {
        let cheapest = random.random();
        let mut world = World::random(
            random,
            if cheapest { &[1, 2, 4, 5] } else { &[1, 2, 3, 4] },
            WEIGHTS_WITH_TIES,
        );
        let (start, goal) = match random.random() {
            true => make_one_way(&mut world, random),
            false => (world.random_end(random), world.random_end(random)),
        };
        let (router, query) = (
            world.router("turns"),
            CountQuery::new().from(pose(start)).to(pose(goal)).cheapest(cheapest),
        );
        let Some(routes) = list_routes(&world, start, goal, cheapest) else {
            assert!(matches!(router.count(&query), Err(Error::Infinite { .. })));
            assert!(matches!(router.sample(&query, 1, 0), Err(Error::Infinite { .. })));
            infinite += 1;
            return false;
        };
        let count = router.count(&query).unwrap();
        assert_eq!(
            (count.to_u64(), count.reason().is_some()),
            (Some(routes.len() as u64), routes.is_empty())
        );
        let modulus = pick(random, &[1, 2, 7]);
        assert_eq!(
            router.count(&query.clone().modulus(Some(modulus))).unwrap().to_u64(),
            Some(routes.len() as u64 % modulus)
        );
        let samples = router.sample(&query, 3, 1).unwrap();
        assert_eq!(samples.len(), if routes.is_empty() { 0 } else { 3 });
        for route in samples {
            world.assert_replays(&route, &[]);
            assert!(routes.contains(&route.sites().map(spot).collect()));
        }
        !routes.is_empty()
    });
    assert!(infinite > 100, "only {infinite} problems had infinitely many routes");
}

/// The number of routes from a state, where no walk can loop.
fn routes_from(
    world: &World,
    state: State,
    goal: End,
    known: &mut BTreeMap<State, BigUint>,
) -> BigUint {
    if let Some(count) = known.get(&state) {
        return count.clone();
    }
    let next = world.acts(state.spot).filter_map(|act| world.advance(state, act, &[]));
    let count = next.map(|(next, _)| routes_from(world, next, goal, known)).sum::<BigUint>()
        + u8::from(world.finish(state, goal, &[]).is_some());
    known.insert(state, count.clone());
    count
}

#[test]
fn one_way_counts_agree_with_a_plain_recurrence_at_every_modulus_and_instruction_set() {
    const MODULI: [u64; 8] =
        [1, 2, 20_170_805, (1 << 31) - 1, 1 << 31, (1 << 31) + 1, (1 << 63) - 25, 1 << 63];
    for_seeds(260, 0.3, |random| {
        // Sides cross the 8 lanes, the 32 and 64 bits of a mask, the 64 and 256 rows of a band, and the 1024 cells read at once.
        const SIDES: [i32; 17] =
            [1, 4, 7, 8, 9, 17, 33, 33, 64, 65, 70, 130, 256, 257, 258, 520, 1030];
        let mut sizes = std::iter::repeat_with(|| (pick(random, &SIDES), pick(random, &SIDES)));
        let size = sizes.find(|(rows, cols)| rows * cols <= 5000).unwrap();
        let mut world = World::sized(random, size, 1);
        (world.body, world.radius) = (None, 0.0);
        world.walls.iter_mut().for_each(|wall| *wall &= random.random_bool(0.1));
        world.flows.iter_mut().for_each(|(_, mask)| {
            mask.iter_mut().for_each(|flow| *flow &= random.random_bool(0.2))
        });
        let (start, goal) = make_one_way(&mut world, random);
        let expected = world
            .begin(start, &[])
            .map_or(BigUint::ZERO, |state| routes_from(&world, state, goal, &mut BTreeMap::new()));
        let query = CountQuery::new().from(pose(start)).to(pose(goal));
        for level in Level::all() {
            let router = forced(world.router("cost"), level, 0);
            assert_eq!(
                router.count(&query).unwrap().to_string(),
                expected.to_string(),
                "{level:?}"
            );
            for modulus in [pick(random, &MODULI[..5]), pick(random, &MODULI[5..])] {
                let count = router.count(&query.clone().modulus(Some(modulus))).unwrap();
                assert_eq!(
                    BigUint::from_bytes_le(&count.to_le_bytes()),
                    &expected % modulus,
                    "{level:?} modulo {modulus}"
                );
            }
        }
        expected > BigUint::from(1_u8)
    });
}
