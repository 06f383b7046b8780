//! Maps at the edges of size and shape, memory budgets, and cancelling.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use gridturn::{
    Algorithm, Batch, CountQuery, Error, Field, FieldQuery, Grid, Heading, Margin, Query, Reason,
    Router, Rules, Watch,
};

use crate::{assert_refused, open, weighted};

#[test]
fn a_short_route_on_a_huge_map_visits_few_tiles() {
    let route =
        open(20_000, 20_000, "turn-cost=5").route(&Query::new().from((19_990, 19_990))).unwrap();
    assert_eq!(route.cost(), 23.0);
    assert!(route.stats().work() < 10);
    assert!(
        matches!(Grid::new(100_000, 100_000), Err(Error::Limit { message, .. }) if message.contains("100000×100000"))
    );
    assert_refused(Grid::new(0, 5), "no cells");
}

#[test]
fn a_map_of_walls_has_no_route_and_an_empty_field() {
    let router =
        Router::new(Grid::new(9, 9).unwrap().with_blocked(&[true; 81]).unwrap(), Rules::default())
            .unwrap();
    assert_refused(router.route(&Query::new().closest(true)), "start-blocked");
    assert_refused(router.corridor(&Query::new(), Margin::Cost(1.0)), "start-blocked");
    let field: Field = router.field(&FieldQuery::to([(4, 4)])).unwrap();
    assert_eq!(field.values(), [f64::INFINITY; 81]);
    let count = router.count(&CountQuery::new()).unwrap();
    assert_eq!((count.to_u64(), count.reason()), (Some(0), Some(Reason::StartBlocked)));
}

#[test]
fn one_row_and_one_column() {
    for (rows, cols) in [(1, 100_001), (100_001, 1)] {
        let router = open(rows, cols, "headings=E,SE,S turn-cost=3");
        assert_eq!(router.route(&Query::new()).unwrap().cost(), 100_000.0);
        for modulus in [None, Some(7)] {
            assert_eq!(
                router.count(&CountQuery::new().modulus(modulus)).unwrap().to_u64(),
                Some(1)
            );
        }
    }
}

#[test]
fn the_longest_runs_allowed() {
    // A run may have 1000 steps, so the row of 1001 needs one step aside and back.
    let route = |cols| {
        open(2, cols, "max-run=1000 max-turn=90")
            .route(&Query::new().to((0, cols - 1)))
            .unwrap()
            .cost()
    };
    assert_eq!((route(1001), route(1002)), (1000.0, 1003.0));
    assert_eq!(open(1, 1001, "min-run=1000").route(&Query::new()).unwrap().cost(), 1000.0);
    assert_refused(open(1, 1000, "min-run=1000").route(&Query::new()), "unreachable");
}

#[test]
fn many_queries_leave_nothing_behind() {
    let router = open(20, 20, "turn-cost=2").with_max_memory(100_000);
    for n in 0..70_000 {
        let (row, col) = (n % 20, n / 20 % 20);
        let cost = router.route(&Query::new().to((row, col))).unwrap().cost();
        assert_eq!(cost as usize, row + col + 2 * usize::from(row * col > 0));
    }
}

#[test]
fn a_budget_refuses_with_the_size_that_would_do() {
    let query = FieldQuery::to([(0, 0, gridturn::Heading::N)]);
    let field = |budget| open(500, 500, "turn-cost=1").with_max_memory(budget).field::<u16>(&query);
    let Err(Error::Memory { needed, budget: Some(1_500_000), .. }) = field(1_500_000) else {
        panic!("1.5 MB is too little")
    };
    assert!(needed < 10_000_000 && field(needed).is_ok(), "{needed}");
    assert_refused(field(1000), "500.0 kB");

    // What lies idle after one question makes room for the next.
    let router = open(500, 500, "turn-cost=1").with_max_memory(needed);
    let from_corner = FieldQuery::from([(0, 0, gridturn::Heading::S)]);
    for query in [&query, &from_corner, &query] {
        assert_eq!(router.field::<u16>(query).unwrap().get(&[499, 0]), Some(499));
    }
    assert_refused(
        open(9, 9, "headings=E,S").with_max_memory(1 << 30).sample(
            &CountQuery::new(),
            usize::MAX,
            0,
        ),
        "not enough memory",
    );
}

#[test]
fn a_count_by_a_modulus_needs_memory_for_the_width_alone() {
    let count = |rows| {
        open(rows, 3000, "headings=E,S modulus=1000003")
            .with_max_memory(200_000)
            .count(&CountQuery::new())
    };
    assert_eq!(count(2).unwrap().to_u64(), Some(3000));
    assert!(count(30_000).is_ok());
}

#[test]
fn every_question_can_be_cancelled_and_the_router_lives_on() {
    let router = open(900, 900, "turn-cost=0");
    let stop = || Watch::new(|_| ControlFlow::Break(()));
    let results = [
        router.route(&Query::new().algorithm(Algorithm::Bfs).watch(stop())).err(),
        router.routes(&vec![Query::new(); 9], &Batch::new().threads(2).watch(stop())).err(),
        router.field::<f64>(&FieldQuery::to([(0, 0)]).watch(stop())).err(),
        router.fields::<f64>(&FieldQuery::to([(0, 0), (1, 1)]).threads(2).watch(stop())).err(),
        router.corridor(&Query::new().watch(stop()), Margin::Cost(0.0)).err(),
        router.count(&CountQuery::new().cheapest(true).watch(stop())).err(),
        router.sample(&CountQuery::new().cheapest(true).watch(stop()), 1, 0).err(),
        open(900, 900, "headings=E,S").count(&CountQuery::new().watch(stop())).err(),
        open(4000, 4000, "headings=E,S modulus=7").count(&CountQuery::new().watch(stop())).err(),
    ];
    assert!(results.iter().all(|error| matches!(error, Some(Error::Cancelled))), "{results:?}");
    assert_eq!(router.route(&Query::new()).unwrap().cost(), 1798.0);
}

#[test]
fn a_batch_reports_its_progress_and_gives_the_same_routes_on_any_threads() {
    let router = open(60, 60, "headings=8");
    let queries: Vec<_> = (0..50).map(|n| Query::new().from((n, 0)).to((59 - n, 59))).collect();
    let done = Arc::new(AtomicU64::new(0));
    let seen = Arc::clone(&done);
    let watch = Watch::new(move |progress| {
        assert_eq!(progress.total(), Some(50));
        seen.fetch_max(progress.done(), SeqCst);
        ControlFlow::Continue(())
    });
    let cells = |threads| {
        let routes =
            router.routes(&queries, &Batch::new().threads(threads).watch(watch.clone())).unwrap();
        routes.into_iter().map(|route| route.unwrap().cells().to_vec()).collect::<Vec<_>>()
    };
    assert_eq!(cells(1), cells(3));
    assert_eq!(done.load(SeqCst), 50);
}

#[test]
fn tracing_checking_and_compiling_keep_to_the_budget() {
    let jumps: Vec<_> = (0..1000).map(|at| gridturn::Cell::new(0, at % 2 * 5)).collect();
    assert_refused(
        open(1, 9, "").with_max_memory(50_000).check(&jumps, &Query::new()),
        "not enough memory",
    );
    // The route itself takes 3.6 MB, and a sweep 7 MB more.
    let long = |budget| open(1, 200_000, "").with_max_memory(budget);
    assert!(long(4_000_000).route(&Query::new()).is_ok());
    assert_refused(long(3_000_000).route(&Query::new()), "not enough memory");
    let swept = Query::new().algorithm(gridturn::Algorithm::Sweep);
    assert_refused(long(9_000_000).route(&swept), "not enough memory");
    let many_states =
        open(1000, 1000, "headings=16 max-run=999 min-end-run=2").with_max_memory(20_000_000);
    assert_refused(many_states.route(&Query::new()), "204.6 MB");
}

#[test]
fn what_fits_on_one_thread_is_answered_on_several() {
    let mut router = open(600, 600, "turn-cost=5").with_max_memory(5_500_000);
    router.block((0..599).map(|row| (row, 597))).unwrap();
    let routes =
        router.routes(&vec![Query::new().to((0, 599)); 12], &Batch::new().threads(4)).unwrap();
    assert!(
        routes.iter().all(|route| route.as_ref().is_ok_and(|route| route.cost() == 1807.0)),
        "{:?}",
        routes[0]
    );
    let fields = router.fields::<u16>(&FieldQuery::to([(0, 0), (1, 0)]).threads(2)).unwrap();
    assert_eq!(fields.get(&[0, 0, 599]), Some(1807));
}

#[test]
fn tiles_keep_their_order_where_the_estimate_falls() -> Result<(), Error> {
    // The route must leave an aisle eastward, under the threat of a dear turn back that a diagonal lifts.
    let (rows, cols) = (500, 300);
    let weight = |at: usize| match at.wrapping_sub(cols) {
        0..60 => f64::INFINITY,
        _ => (1 + at * at % 1009 % 9) as f64,
    };
    let weights: Vec<f64> = (0..rows * cols).map(weight).collect();
    let router =
        weighted(rows, &weights, "headings=E,SE,S,W turn-cost=45=0,180=100000 end-turns=none");
    let query = Query::new().from((0, 20, Heading::E)).to((490, 5));
    let (route, plain) =
        (router.route(&query)?, router.route(&query.algorithm(Algorithm::Dijkstra))?);
    assert_eq!(route.cost(), plain.cost());
    assert!(route.stats().work() < 3 * (rows * cols / 64) as u64, "{}", route.stats());
    Ok(())
}
