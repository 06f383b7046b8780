//! Cancelling, the memory budget, and the router that is left behind.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use gridturn::{AlternativesQuery, Error, LayoutQuery, MatrixQuery, Net, Query, Router, Watch};

use crate::open;

/// The costs that each of the three questions gives.
fn ask(router: &Router, watch: &Watch) -> [Result<Vec<f64>, Error>; 3] {
    let ends = [(5, 150), (295, 150), (150, 5), (150, 295)];
    let nets = [Net::new("A", [ends[0], ends[1]]), Net::new("B", [ends[2], ends[3]])];
    let alternatives = AlternativesQuery::new(Query::new().watch(watch.clone()));
    [
        router
            .matrix(&MatrixQuery::new(ends, ends).watch(watch.clone()))
            .map(|matrix| matrix.into_values()),
        router
            .alternatives(&alternatives)
            .map(|found| found.routes().iter().map(|route| route.cost()).collect()),
        router
            .layout(&LayoutQuery::new(nets).watch(watch.clone()))
            .map(|layout| vec![layout.cost()]),
    ]
}

#[test]
fn cancelled_questions_leave_the_router_as_it_was() {
    let router = open(300, 300, "headings=8 turn-cost=2");
    let before = ask(&router, &Watch::default()).map(Result::unwrap);
    let results = ask(&router, &Watch::new(|_| ControlFlow::Break(())));
    assert!(results.iter().all(|result| matches!(result, Err(Error::Cancelled))), "{results:?}");
    assert_eq!(ask(&router, &Watch::default()).map(Result::unwrap), before);
    assert_eq!(router.route(&Query::new().from((5, 150)).to((295, 150))).unwrap().cost(), 290.0);
}

#[test]
fn a_layout_counts_its_nets_and_stops_at_any_report() {
    let router = open(120, 120, "turn-cost=2");
    let nets = (0..4).map(|at| Net::new(at.to_string(), [(40 + 10 * at, 30), (80 - 10 * at, 90)]));
    let query = LayoutQuery::new(nets);
    let lay = |stop_at: usize| {
        let reports = Arc::new(Mutex::new(Vec::new()));
        let heard = Arc::clone(&reports);
        let watch = Watch::new(move |progress| {
            let mut heard = heard.lock().unwrap();
            heard.push((progress.done(), progress.total()));
            if heard.len() == stop_at { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let cost = router.layout(&query.clone().watch(watch)).map(|layout| layout.cost());
        (cost, reports.lock().unwrap().clone())
    };
    let (cost, reports) = lay(0);
    assert!(reports.len() > 3, "{reports:?}");
    assert!(reports.iter().all(|&(done, all)| done <= 4 && all == Some(4)));
    assert_eq!(reports.last(), Some(&(4, Some(4))));
    for stop_at in [1, reports.len() / 2, reports.len() - 1] {
        let (result, reports) = lay(stop_at);
        assert!(matches!(result, Err(Error::Cancelled)) && reports.len() == stop_at);
    }
    assert_eq!(lay(0).0.unwrap(), cost.unwrap());
}

#[test]
fn a_budget_gives_the_same_answer_or_an_error() {
    let router = open(300, 300, "turn-cost=2");
    let (free, mut refused) = (ask(&router, &Watch::default()).map(Result::unwrap), Vec::new());
    for bytes in [20_000, 400_000, 2_000_000, 20_000_000] {
        let results = ask(&router.clone().with_max_memory(bytes), &Watch::default());
        refused.push(results.iter().filter(|result| result.is_err()).count());
        for (result, free) in results.into_iter().zip(&free) {
            assert!(matches!(result, Err(Error::Memory { .. })) || result.unwrap() == *free);
        }
    }
    assert_eq!((refused[0], refused[3]), (3, 0));
}
