//! The rows for fields, small boards, threads and the choice of algorithm.

use std::time::Instant;

use gridturn::{Algorithm, Batch, Cell, FieldQuery, Query, Router, Rules};
use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::maps::{Maps, query, scattered};
use crate::measure::{Ratios, best_time, timed};
use crate::peers::Flat;

pub const PAIRS: usize = 100;

pub fn preset(name: &str) -> Rules {
    Rules::preset(name).unwrap()
}

pub fn fields(maps: &Maps) {
    let (rules, mut ratios) = (Rules::default().with("turn-cost", 5).unwrap(), Ratios::default());
    for board in maps.chosen() {
        let (router, flat) = (board.router(&rules), Flat::new(&board.grid));
        let (starts, mut times) = (board.pairs(5), (0.0, 0.0));
        for &(start, _) in &starts {
            let ours = best_time(|| {
                router.field::<u32>(&FieldQuery::from([start])).unwrap().into_values()
            });
            let peer = best_time(|| {
                flat.least_by_cell(&flat.dijkstra(start, None, [(0, 1), (1, 6), (2, 11), (3, 6)]))
            });
            assert_eq!(ours.1, peer.1);
            times = (times.0 + ours.0, times.1 + peer.0);
        }
        ratios.add(&board.name, starts.len(), times.0, times.1);
    }
    ratios.print("four-heading fields", "Dijkstra with `BinaryHeap` on flat arrays");
}

pub fn small_board(_: &Maps) {
    let (rules, random) = (preset("racetrack"), &mut StdRng::seed_from_u64(3));
    let (start, goal) = (Cell::new(0, 0), Cell::new(24, 24));
    let cost = |grid: &gridturn::Grid| {
        Some(Router::new(grid.clone(), rules.clone()).unwrap().route(&Query::new()).ok()?.cost())
    };
    let grids: Vec<_> = std::iter::repeat_with(|| scattered(25, 0.2, random))
        .filter(|grid| cost(grid).is_some())
        .take(500)
        .collect();
    let ours = best_time(|| grids.iter().map(cost).collect::<Vec<_>>());
    let solve = |grid| {
        let flat = Flat::new(grid);
        Some(f64::from(
            flat.least(goal, &flat.dijkstra(start, Some(goal), [(0, 100), (1, 600), (3, 600)])),
        ))
    };
    let peer = best_time(|| grids.iter().map(solve).collect::<Vec<_>>());
    assert_eq!(ours.1, peer.1);
    let mut ratios = Ratios::default();
    ratios.add("25×25", grids.len(), ours.0, peer.0);
    ratios.print("one 25×25 racetrack board, set-up included", "Dijkstra with `BinaryHeap`");
}

pub fn two_threads(maps: &Maps) {
    let board = maps.chosen()[0];
    let (router, pairs) = (board.router(&preset("racetrack")), board.pairs(PAIRS));
    let queries: Vec<Query> = pairs.iter().cycle().take(2000).map(query).collect();
    let run = |threads| {
        let started = Instant::now();
        let routes = router.routes(&queries, &Batch::new().threads(threads)).unwrap();
        (
            started.elapsed().as_secs_f64(),
            routes.into_iter().map(|route| route.unwrap().cells().to_vec()).collect::<Vec<_>>(),
        )
    };
    let [one, two] = [1, 2]
        .map(|threads| (0..3).map(|_| run(threads)).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap());
    assert_eq!(one.1, two.1);
    let mut ratios = Ratios::default();
    ratios.add(&board.name, queries.len(), two.0, one.0);
    ratios.print("a batch on two threads", "ours on one");
}

pub fn auto_against_forced(maps: &Maps) {
    let mut ratios = Ratios::default();
    for (name, board) in ["racetrack", "octile"]
        .into_iter()
        .flat_map(|name| maps.chosen().into_iter().map(move |board| (name, board)))
    {
        let (router, pairs) = (board.router(&preset(name)), board.pairs(10));
        let run = |algorithm| {
            let costs = || {
                pairs
                    .iter()
                    .map(|pair| router.route(&query(pair).algorithm(algorithm)).unwrap().cost())
                    .collect::<Vec<_>>()
            };
            costs();
            timed(costs)
        };
        let (auto, forced) =
            (run(Algorithm::Auto), [Algorithm::AStar, Algorithm::Dijkstra].map(run));
        assert!(forced.iter().all(|run| run.1 == auto.1));
        ratios.add(
            &format!("{name} on {}", board.name),
            pairs.len(),
            auto.0,
            forced[0].0.min(forced[1].0),
        );
    }
    ratios.print("`auto`", "the better of our `astar` and `dijkstra`");
}
