//! The rows for routes and fields.

use std::time::Instant;

use gridturn::{Algorithm, Batch, Cell, FieldQuery, Query, Router, Rules};
use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::maps::{Maps, Pair, query, scattered};
use crate::measure::{Ratios, best_time, timed};
use crate::peers::{Flat, JumpPoints};

const PAIRS: usize = 100;

fn preset(name: &str) -> Rules {
    Rules::preset(name).unwrap()
}

fn costs(pairs: &[Pair], cost: impl Fn(Pair) -> f64) -> (f64, Vec<f64>) {
    best_time(|| pairs.iter().copied().map(&cost).collect())
}

fn our_costs(router: &Router, pairs: &[Pair]) -> (f64, Vec<f64>) {
    costs(pairs, |pair| router.route(&query(&pair)).unwrap().cost())
}

pub fn racetrack(maps: &Maps) {
    let mut ratios = Ratios::default();
    for board in maps.chosen() {
        let (pairs, flat) = (board.pairs(PAIRS), Flat::new(&board.grid));
        let (ours, peer) = (
            our_costs(&board.router(&preset("racetrack")), &pairs),
            costs(&pairs, |pair| flat.racetrack(pair)),
        );
        assert_eq!(ours.1, peer.1);
        ratios.add(&board.name, pairs.len(), ours.0, peer.0);
    }
    ratios.print(
        "racetrack routes",
        "`pathfinding::astar`, same heuristic",
        "45×, no map under 3×",
        (45.0, 3.0),
    );
}

/// The peer has nothing to prepare, so it is timed on the first of the queries alone.
pub fn racetrack_batch(maps: &Maps) {
    let mut ratios = Ratios::default();
    for board in maps.chosen() {
        let (pairs, flat) = (board.pairs(100 * PAIRS), Flat::new(&board.grid));
        let (queries, few) = (pairs.iter().map(query).collect::<Vec<_>>(), &pairs[..2 * PAIRS]);
        let ours = best_time(|| {
            let routes =
                board.router(&preset("racetrack")).routes(&queries, &Batch::new().threads(1));
            routes.unwrap().into_iter().map(|route| route.unwrap().cost()).collect::<Vec<_>>()
        });
        let peer = costs(few, |pair| flat.racetrack(pair));
        assert_eq!(ours.1[..few.len()], peer.1);
        ratios.add(&board.name, 1, ours.0 / pairs.len() as f64, peer.0 / few.len() as f64);
    }
    ratios.print(
        "10,000 racetrack routes in a batch, preparation included",
        "`pathfinding::astar`",
        "220×",
        (220.0, 15.0),
    );
}

pub fn octile(maps: &Maps) {
    let (mut plain, mut jumping) = (Ratios::default(), Ratios::default());
    let scenarios = maps.scenarios(PAIRS);
    for (board, pairs) in &scenarios {
        let flat = Flat::new(&board.grid);
        let (ours, peer) = (
            our_costs(&board.router(&preset("octile")), pairs),
            costs(pairs, |pair| flat.octile(pair)),
        );
        assert!(
            ours.1.iter().zip(&peer.1).all(|(ours, theirs)| (ours - theirs).abs() <= 1e-9 * ours)
        );
        plain.add(&board.name, pairs.len(), ours.0, peer.0);
    }
    plain.print("octile routes", "`pathfinding::astar`", "20×", (20.0, 0.0));
    for (board, pairs) in &scenarios {
        let ours =
            our_costs(&board.router(&preset("octile").with("corners", "cut").unwrap()), pairs);
        // The peer gets the faster of its two settings. It takes √2 to be 99/70.
        let runs = [false, true].map(|pruning| {
            let peer = JumpPoints::new(&board.grid, pruning);
            costs(pairs, |pair| peer.length(pair))
        });
        for (_, lengths) in &runs {
            let gaps: Vec<f64> =
                lengths.iter().zip(&ours.1).map(|(theirs, ours)| theirs / ours - 1.0).collect();
            assert!(gaps.iter().all(|&gap| gap > -1e-7), "the peer found a shorter route");
            let longer = gaps.iter().filter(|&&gap| gap > 1e-4).count();
            if longer > 0 {
                eprintln!(
                    "  in one setting, {longer} of the peer's routes on {} are not the shortest",
                    board.name
                );
            }
        }
        jumping.add(&board.name, pairs.len(), ours.0, runs[0].0.min(runs[1].0));
    }
    jumping.print(
        "octile routes, corners cut",
        "`grid_pathfinding` (jump points)",
        "ahead",
        (1.0, 0.0),
    );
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
    ratios.print(
        "four-heading fields",
        "Dijkstra with `BinaryHeap` on flat arrays",
        "25×",
        (25.0, 0.0),
    );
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
    ratios.print(
        "one 25×25 racetrack board, set-up included",
        "Dijkstra with `BinaryHeap`",
        "not slower",
        (1.0, 0.0),
    );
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
    ratios.print("a batch on two threads", "ours on one", "1.7×", (1.7, 0.0));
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
    ratios.print(
        "`auto`",
        "the better of our `astar` and `dijkstra`",
        "never much slower",
        (1.0, 0.8),
    );
}
