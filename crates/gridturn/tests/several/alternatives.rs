use gridturn::{AlternativesQuery, Error, Grid, Margin, Query, Route, Router, Site};
use rand::Rng;

use crate::{Case, KINDS, assert_close, assert_legal, assert_refused, open, rules};

fn distance(grid: &Grid, from: Site, to: Site) -> f64 {
    let (width, height) = grid.cell_sides();
    let along = |a: usize, b: usize, side: f64| a.abs_diff(b) as f64 * side;
    let flat = along(from.row, to.row, height).hypot(along(from.col, to.col, width));
    flat.hypot(along(from.layer, to.layer, width))
}

#[test]
fn alternatives_are_legal_within_the_margin_and_apart() {
    // The last kind is the mixes.
    let mut others = [0; KINDS.len() + 1];
    let kinds =
        (0..20 * KINDS.len()).map(|seed| (seed, seed % KINDS.len(), Case::new(seed as u64)));
    let mixes = (0..100).map(|seed| (seed, KINDS.len(), Case::mixed(seed as u64)));
    for (seed, kind, mut case) in kinds.chain(mixes) {
        let via = case.random.random_bool(0.2).then(|| case.end().site);
        let ends = Query::new().from_any(case.ends(1..=2)).to(case.end()).via_all(via);
        let (router, random) = (&case.router, &mut case.random);
        let (percent, most) = (random.random_range(10.0..150.0), random.random_range(0.3..1.0));
        let apart = Some(random.random_range(0..5) as f64 / 2.0 * router.grid().cell_size())
            .filter(|_| seed % 3 > 0);
        let query = AlternativesQuery::new(ends.clone())
            .count(4)
            .within(Margin::Percent(percent))
            .max_overlap(most);
        let query = apart.into_iter().fold(query, AlternativesQuery::apart);
        let (found, best) = match (router.alternatives(&query), router.route(&ends)) {
            (Err(Error::NoRoute { reason, .. }), Err(Error::NoRoute { reason: its, .. }))
                if reason == its =>
            {
                continue;
            }
            (found, best) => (found.unwrap(), best.unwrap()),
        };
        let (routes, line) = (
            found.routes(),
            distance(router.grid(), best.start_position().site, best.goal_position().site),
        );
        assert_close(found.apart(), apart.unwrap_or(line / 20.0));
        assert!(routes[0].sites().eq(best.sites()) && routes.len() <= 4);
        assert_eq!(routes.len(), found.overlaps().len());
        for (at, (route, &overlap)) in routes.iter().zip(found.overlaps()).enumerate() {
            assert_legal(router, route, &ends);
            assert!(route.cost() <= best.cost() * (1.0 + percent / 100.0) + 1e-9);
            assert!(route.crossing().is_none() || best.crossing().is_some());
            let is_near = |&site: &Site| {
                let mut earlier = routes[..at].iter().flat_map(Route::sites);
                earlier.any(|its| distance(router.grid(), site, its) <= found.apart() + 1e-9)
            };
            assert_eq!(
                overlap,
                route.sites().filter(is_near).count() as f64 / route.cells().len() as f64
            );
            assert!(overlap <= most);
        }
        let again = router.alternatives(&query).unwrap().into_routes();
        assert!(again.iter().flat_map(Route::sites).eq(routes.iter().flat_map(Route::sites)));
        others[kind] += routes.len() - 1;
    }
    assert!(others.iter().all(|&count| count >= 5), "{others:?}");
}

#[test]
fn each_pass_through_a_ridge_is_found_in_order_while_the_margin_lasts() {
    let walls: Vec<bool> = (0..41 * 41)
        .map(|at| (3..38).contains(&(at % 41)) && ![20, 10, 35].contains(&(at / 41)))
        .collect();
    let router =
        Router::new(Grid::new(41, 41).unwrap().with_blocked(&walls).unwrap(), rules("")).unwrap();
    let costs = |margin| {
        let query = AlternativesQuery::new(Query::new().from((20, 0)).to((20, 40)));
        let found =
            router.alternatives(&query.count(usize::MAX).within(Margin::Cost(margin))).unwrap();
        found.routes().iter().map(Route::cost).collect::<Vec<_>>()
    };
    assert_eq!([19.0, 20.0, 1e9].map(costs), [&[40.0][..], &[40.0, 60.0], &[40.0, 60.0, 70.0]]);
}

#[test]
fn no_route_is_its_own_alternative() {
    let query = || AlternativesQuery::new(Query::new()).max_overlap(1.0);
    assert_eq!(open(1, 9, "").alternatives(&query()).unwrap().routes().len(), 1);
    assert_eq!(open(1, 1, "").alternatives(&query()).unwrap().routes().len(), 1);
    assert_eq!(open(2, 2, "").alternatives(&query()).unwrap().routes().len(), 2);
    assert_eq!(open(9, 9, "").alternatives(&query().apart(1e300)).unwrap().routes().len(), 1);
}

#[test]
fn options_that_make_no_sense_are_refused() {
    let (router, query) = (open(3, 3, ""), || AlternativesQuery::new(Query::new()));
    assert_refused(router.alternatives(&query().count(0)), "1 or more");
    assert_refused(router.alternatives(&query().max_overlap(50.0)), "from 0 to 1");
    assert_refused(router.alternatives(&query().apart(f64::NAN)), "distance apart");
    assert_refused(router.alternatives(&query().within(Margin::Cost(-1.0))), "margin");
}
