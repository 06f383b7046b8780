//! Fields of costs, of next cells and of nearest ends against the reference.

use std::collections::BTreeMap;

use rand::Rng;

use super::draw::{ALL_WEIGHTS, pick};
use super::problem::{Trip, pose, spot};
use super::reference::{End, NEVER, World, plus};
use super::searches::SIDES;
use super::{assert_close, close, for_seeds};
use crate::{Field, FieldQuery, Router};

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
                .filter(|end| world.admits(**end))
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
    let (mut ends, to_goals, by_heading) =
        (Trip::random(random, world).goals, random.random(), random.random());
    // Many ends in one tile start together.
    let crowd = (0..pick(random, &[0, 0, 0, 6]))
        .map(|at| (plus(ends[0].0, (0, at / 3, at % 3)), ends[0].1));
    ends.extend(crowd.filter(|end| world.contains(end.0)).collect::<Vec<_>>());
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

    let nearest = router.nearest(&query).unwrap();
    for (at, (&end, &cost)) in nearest.values().iter().zip(field.values()).enumerate() {
        let first = each.values()[at..]
            .iter()
            .step_by(costs.len())
            .position(|&own| own == cost && cost.is_finite());
        // Very large costs can differ by less than a float shows.
        let is_as_near = (1e6..f64::INFINITY).contains(&cost)
            && each.values()[end as usize * costs.len() + at] == cost;
        assert!(
            is_as_near || end == first.map_or(u32::MAX, |first| first as u32),
            "{end}, not {first:?}"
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

#[test]
fn a_flow_never_loops_and_each_of_its_moves_begins_a_cheapest_route() {
    for_seeds(600, 0.5, |random| {
        let mut world = World::random(random, &SIDES, ALL_WEIGHTS);
        (world.min_run, world.max_run, world.min_end_run, world.min_run_distance) =
            (None, None, None, 0.0);
        (world.turns_at.0, world.radius, world.reverse) = (true, 0.0, None);
        world.settle();
        let (goals, by_heading) = (Trip::random(random, &world).goals, random.random());
        let query = FieldQuery::to(goals.iter().copied().map(pose)).by_heading(by_heading);
        let flow = world.router("turns").flow(&query).unwrap();
        let (poses, costs) = reference_field(&world, &goals, true, by_heading);
        let network = world.explore(&poses, &[]);
        let (ahead, mut sources, mut onward) =
            (network.to_goals(&world, &goals, &[]), 0.., BTreeMap::new());
        for (&end, &cost) in poses.iter().zip(&costs) {
            let (next, source) = (
                flow.next(pose(end)).map(spot),
                world.admits(end).then(|| sources.next().unwrap()),
            );
            assert_eq!(next.is_some(), cost.is_finite(), "{end:?}");
            let Some((next, source)) = next.zip(source) else { continue };
            let stays =
                goals.iter().filter_map(|&goal| world.finish(network.states[source], goal, &[]));
            if next == end.0 {
                assert_close(stays.map(|price| price.0).fold(f64::INFINITY, f64::min), cost);
                continue;
            }
            assert!(by_heading || stays.count() == 0, "the goal {end:?} does not name itself");
            let ways = network.moves[source]
                .iter()
                .filter(|(state, _)| network.states[*state].spot == next);
            assert_close(
                ways.map(|(state, price)| price.0 + ahead[*state].0).fold(f64::INFINITY, f64::min),
                cost,
            );
            // Where a link and a step join the same cells, the heading is not known.
            let by = super::reference::minus(next, end.0);
            let way = if world.links.contains_key(&(end.0, next)) {
                (!world.ways.contains(&by)).then_some(end.1)
            } else {
                Some(Some(by))
            };
            onward.extend(if by_heading { way } else { Some(None) }.map(|way| (end, (next, way))));
        }
        for &end in onward.keys() {
            let followed = std::iter::successors(Some(end), |end| onward.get(end).copied());
            assert!(
                followed.take(poses.len() + 1).count() <= poses.len(),
                "the flow from {end:?} loops"
            );
        }
        onward.len() > 1
    });
}
