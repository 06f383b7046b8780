//! Work and memory follow the job. They are counted, and never timed.

use gridturn::Heading::{E, S};
use gridturn::{Cell, CountQuery, Error, Field, FieldQuery, Grid, Margin, Query, Reason, Router};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use crate::{assert_refused, open, rules, weighted};

fn work(router: &Router, query: &Query) -> u64 {
    match router.route(query) {
        Ok(route) => route.stats().work(),
        Err(Error::NoRoute { stats, .. }) => stats.work(),
        Err(error) => panic!("{error}"),
    }
}

fn field_work(router: &Router) -> u64 {
    router.field::<f64>(&FieldQuery::from([(0, 0)])).unwrap().stats().work()
}

#[test]
fn a_tour_grows_in_line_with_its_stops() {
    for settings in ["headings=8", "headings=8 turn-cost=2", "headings=8 max-turn=45"] {
        let mut router = open(1000, 1000, settings);
        // Some stops lie against a wall, so that they cannot be entered every way.
        router
            .block(
                (0..1000)
                    .step_by(7)
                    .flat_map(|row| (0..1000).step_by(97).map(move |col| (row, col))),
            )
            .unwrap();
        let tour = |stops: usize| {
            let mut random = StdRng::seed_from_u64(1);
            let mut stop = |at: usize| match at % 5 {
                0 => (7 * random.random_range(1..140), 97 * random.random_range(1..10) + 1),
                _ => (7 * random.random_range(1..140) + 3, random.random_range(10..990)),
            };
            work(&router, &Query::new().from((3, 3)).via_all((0..stops).map(&mut stop)))
        };
        let (few, many) = (tour(10), tour(100));
        assert!(many < 20 * few, "{few} visits for 10 stops, and {many} for 100 with {settings}");
    }
}

#[test]
fn a_long_tour_holds_the_tiles_of_one_leg_in_the_narrowest_lanes() {
    let (router, mut random) =
        (open(1000, 1000, "headings=8 turn-cost=2"), StdRng::seed_from_u64(2));
    let stops = (0..400).map(|_| (random.random_range(0..1000), random.random_range(0..1000)));
    let route = router.with_max_memory(50_000_000).route(&Query::new().via_all(stops)).unwrap();
    assert!(route.stats().to_string().contains("32-bit"), "{}", route.stats());
}

#[test]
fn a_waypoint_that_can_be_entered_one_way_only_floods_nothing() {
    // A lane with a dead end in the west, too long for a short look to see that.
    let mut router = open(3000, 3000, "max-turn=90");
    router
        .block((1000..1100).flat_map(|col| [(999, col), (1001, col)]).chain([(1000, 999)]))
        .unwrap();
    let stops = (0..20).map(|at| (1000, 1120 - at - at / 19 * 10));
    let tour = Query::new().from((1000, 1130)).via_all(stops).to((1000, 1080));
    assert_eq!(router.route(&tour).unwrap().cost(), 50.0);
    assert!(5 * work(&router, &tour) < field_work(&router));
}

#[test]
fn a_long_tour_floods_nothing_for_a_dear_side_of_a_waypoint_or_a_hard_goal() {
    let stops = || (0..16).map(|at| (20, 14 + 4 * at));
    let tour = Query::new().from((5, 5)).via_all(stops()).to((40, 90));
    let mut beside = open(700, 700, "max-turn=90");
    beside.set_weight(stops().map(|(row, col)| (row, col - 1)), 5000.0).unwrap();
    let (mut dear, mut walled) = (open(700, 700, "turn-cost=1"), open(700, 700, "turn-cost=1"));
    dear.set_weight([(40, 90)], 5000.0).unwrap();
    walled.block([(39, 90), (41, 90), (40, 89), (40, 91)]).unwrap();
    for (at, router) in [beside, dear, walled].iter().enumerate() {
        let (visits, whole) = (work(router, &tour), field_work(router));
        assert!(2 * visits < whole, "case {at} takes {visits} visits, and a field {whole}");
    }
}

#[test]
fn many_near_waypoints_take_memory_for_the_area_searched() {
    let router = open(4000, 4000, "turn-cost=1").with_max_memory(150_000_000);
    let stops = (0..10_000).map(|at| (2000 + at % 7 * 2, 2000 + at % 5 * 3));
    let route =
        router.route(&Query::new().from((2000, 2000)).via_all(stops).to((2000, 2000))).unwrap();
    assert!(route.via().len() == 10_000 && route.stats().work() < 100_000, "{}", route.stats());
}

#[test]
fn a_goal_that_is_hard_to_enter_floods_nothing() {
    let near = Query::new().from((500, 490));
    let mut heavy = open(1000, 1000, "");
    heavy.set_weight([(500, 500)], 5000.0).unwrap();
    let mut dock = open(1000, 1000, "end-turns=none");
    dock.block([(500, 499)]).unwrap();
    // A lane that turns a right angle into the goal.
    let mut bend = open(1000, 1000, "headings=8 max-turn=45");
    bend.block([
        (499, 499),
        (499, 500),
        (499, 501),
        (500, 499),
        (500, 501),
        (501, 499),
        (501, 501),
        (502, 499),
        (503, 499),
        (503, 500),
        (503, 501),
    ])
    .unwrap();
    let mut walled = open(1000, 1000, "");
    walled.block([(499, 500), (501, 500), (500, 499), (500, 501)]).unwrap();
    let cases = [
        (&heavy, near.clone().to((500, 500)), Some(5009.0)),
        (&heavy, near.clone().via((500, 500)).to((500, 510)), Some(5019.0)),
        (&dock, near.clone().to((500, 500, E)), None),
        (&bend, near.clone().to((500, 500)), None),
        (&walled, near.clone().to((500, 500)), None),
        (&walled, near.clone().via((500, 500)), None),
    ];
    for (at, (router, query, cost)) in cases.into_iter().enumerate() {
        let (first, whole) = (work(&router.clone(), &query), field_work(router));
        assert_eq!(router.route(&query).ok().map(|route| route.cost()), cost);
        assert!(30 * first < whole, "case {at} takes {first} visits, and a field {whole}");
    }
    let corridor = walled.clone().corridor(&near.to((500, 500)), Margin::Cost(1.0));
    assert!(matches!(corridor, Err(Error::NoRoute { stats, .. }) if stats.work() < 500));
}

#[test]
fn a_route_over_free_cells_is_short_and_quick() {
    let router = weighted(1000, &vec![0.0; 1_000_000], "");
    let route = router.route(&Query::new()).unwrap();
    assert_eq!((route.cost(), route.steps()), (0.0, 1998));
    assert!(route.stats().work() < field_work(&router));
}

#[test]
fn a_route_of_very_many_turns_over_real_weights_is_still_ranked_rightly() {
    // A comb forces more turns and steps than a first search allows bits for; a door offers fewer, for a little more.
    let (side, wall) = (700, f64::INFINITY);
    let weight = |at: usize| match (at / side, at % side) {
        (row, col) if row % 2 == 0 || col == [side - 1, 0][row / 2 % 2] => 0.0,
        (_, 1) => std::f64::consts::PI * 1e-9,
        (1, 2) => std::f64::consts::E,
        _ => wall,
    };
    let weights: Vec<f64> = (0..side * side).map(weight).collect();
    let route = weighted(side, &weights, "minimize=cost-then-turns")
        .route(&Query::new().to((side - 2, 0)))
        .unwrap();
    assert_eq!((route.cost(), route.steps()), (0.0, side / 2 * (side + 1) - 2));
}

#[test]
fn many_ends_cost_about_one_field() {
    let mut router = open(400, 400, "");
    let some = |from: usize, to: usize| {
        (from..to).flat_map(|row| (0..400).map(move |col| Cell::new(row, col)))
    };
    let whole = field_work(&router);
    let field: Field = router
        .field(&FieldQuery::from(some(0, 400).filter(|cell| (cell.row * 7 + cell.col * 3) % 5 < 2)))
        .unwrap();
    assert!(field.stats().work() < 3 * whole, "{}", field.stats());
    assert!(field.values().iter().all(|&cost| cost <= 2.0));
    let query = Query::new().from_any(some(0, 150)).to_any(some(250, 400));
    let corridor = router.corridor(&query, Margin::Cost(0.0)).unwrap();
    assert!(corridor.cells().len() == 102 * 400 && corridor.stats().work() < 3 * whole);
    router.block(some(200, 201)).unwrap();
    let route = router.route(&query.closest(true)).unwrap();
    assert!(
        (route.goal().cell.row, route.cost()) == (199, 50.0) && route.stats().work() < 4 * whole
    );
}

#[test]
fn what_plainly_cannot_fit_is_refused_before_the_budget_is_full() {
    let router = open(1000, 1000, "headings=16 max-run=40").with_max_memory(400_000_000);
    let work = std::sync::Arc::new(std::sync::atomic::AtomicU64::new(0));
    let seen = work.clone();
    let watch = gridturn::Watch::new(move |progress| {
        seen.store(progress.done(), std::sync::atomic::Ordering::Relaxed);
        std::ops::ControlFlow::Continue(())
    });
    let refused = router.field::<f32>(&FieldQuery::to([(500, 500)]).by_heading(true).watch(watch));
    assert!(
        matches!(refused, Err(Error::Memory { needed: 5_000_000_000..6_000_000_000, .. })),
        "{:?}",
        refused.err()
    );
    // The budget would hold over a thousand tiles.
    assert!(work.load(std::sync::atomic::Ordering::Relaxed) < 600);
}

#[test]
fn a_sample_takes_memory_in_line_with_the_map() {
    let router = open(1000, 1000, "headings=E,S").with_max_memory(60_000_000);
    assert_eq!(router.sample(&CountQuery::new(), 1, 0).unwrap()[0].steps(), 1998);
}

#[test]
fn samples_are_uniform_where_the_counts_outgrow_a_float() {
    // The first step goes south in a third of all routes, of which there are about 10⁸²⁷.
    let routes = open(1001, 2001, "headings=E,S").sample(&CountQuery::new(), 900, 1).unwrap();
    let south = routes.iter().filter(|route| route.moves()[0].heading() == Some(S)).count();
    assert!((255..345).contains(&south), "{south}");
}

#[test]
fn a_batch_keeps_its_results_within_the_budget() {
    let router = open(100, 100, "").with_max_memory(1_000_000);
    assert!(router.routes(&vec![Query::new(); 100], &Default::default()).is_ok());
    assert_refused(
        router.routes(&vec![Query::new(); 1000], &Default::default()),
        "not enough memory",
    );
}

#[test]
fn an_edit_leaves_no_trace_of_odd_weights() -> Result<(), Error> {
    // Two routes that cost 0.123457 + 0.1 and 0.223457 + 0.
    let mut router = weighted(2, &[1.0 / 3.0, 0.123457, 0.1, 0.223457, 0.0, 0.0], "headings=E,S");
    router.block([(1, 1)])?;
    router.unblock([(1, 1)])?;
    router.set_weight([(0, 0)], 1.0)?;
    router.set_weight([(1, 1)], 0.1)?;
    router.set_weight([(1, 0)], 0.123457)?;
    assert_eq!(router.count(&CountQuery::new().cheapest(true))?.to_u64(), Some(3));

    let mut router = weighted(1, &[0.5, 3.4e38, 1.0], "");
    let refused = router.field::<f64>(&FieldQuery::from([(0, 0)]));
    assert!(
        matches!(&refused, Err(Error::Limit { weight: Some(3.4e38), message, .. }) if message.contains("at 0,1")),
        "{refused:?}"
    );
    router.block([(0, 1)])?;
    assert_eq!(router.field::<f64>(&FieldQuery::from([(0, 0)]))?.values()[0], 0.0);
    Ok(())
}

#[test]
fn no_route_is_not_taken_for_too_dear_a_one() -> Result<(), Error> {
    let grid = Grid::new(1, 4)?.with_weights(vec![1.0, f64::MAX, f64::INFINITY, 1.0])?;
    let answer = Router::new(grid, rules(""))?.route(&Query::new());
    assert!(
        matches!(answer, Err(Error::NoRoute { reason: Reason::Unreachable, .. })),
        "{answer:?}"
    );
    Ok(())
}

#[test]
fn a_spike_in_the_heights_closes_only_itself() -> Result<(), Error> {
    let grid = Grid::new(2, 2)?.with_elevation(vec![0.0, 3.4e38, 0.0, 0.0])?;
    let field: Field =
        Router::new(grid, rules("slope-cost=langmuir"))?.field(&FieldQuery::from([(0, 0)]))?;
    assert_eq!(field.values(), [0.0, f64::INFINITY, 0.72, 1.44]);
    Ok(())
}
