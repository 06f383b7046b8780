//! The rows for routes on the benchmark maps, and their plot.

use gridturn::{Batch, Router};

use crate::maps::{Board, Maps, Pair, query};
use crate::measure::{Ratios, assert_close, best_time};
use crate::peers::{Flat, JumpPoints};
use crate::plot;
use crate::searches::{PAIRS, preset};

fn costs(pairs: &[Pair], cost: impl Fn(Pair) -> f64) -> (f64, Vec<f64>) {
    best_time(|| pairs.iter().copied().map(&cost).collect())
}

fn our_costs(router: &Router, pairs: &[Pair]) -> (f64, Vec<f64>) {
    costs(pairs, |pair| router.route(&query(&pair)).unwrap().cost())
}

pub fn beside_astar(maps: &Maps) {
    let random = maps.chosen().into_iter().map(|board| (board, board.pairs(10_000)));
    let racetrack = compare(("racetrack", "10,000"), random, Flat::racetrack);
    let octile = compare(("octile", "5,000"), maps.repeated_scenarios(5000), Flat::octile);
    plot::by_map(
        "target/by-map.svg",
        [
            ("Four headings, a price for each corner", racetrack),
            ("Eight headings, free turns", octile),
        ],
    )
    .unwrap();
}

/// Times routes one at a time, and all in a batch on a new router. The peer has nothing to prepare, so it gets every 50th.
fn compare<'a>(
    (name, count): (&str, &str),
    boards: impl IntoIterator<Item = (&'a Board, Vec<Pair>)>,
    astar: fn(&Flat, Pair) -> f64,
) -> [Ratios; 2] {
    let [mut singly, mut batched] = [(); 2].map(|()| Ratios::default());
    for (board, pairs) in boards {
        let (flat, few) =
            (Flat::new(&board.grid), pairs.iter().copied().step_by(50).collect::<Vec<_>>());
        let (peer, ours) =
            (costs(&few, |pair| astar(&flat, pair)), our_costs(&board.router(&preset(name)), &few));
        let queries: Vec<_> = pairs.iter().map(query).collect();
        let all = best_time(|| {
            let routes = board.router(&preset(name)).routes(&queries, &Batch::new().threads(1));
            routes
                .unwrap()
                .into_iter()
                .step_by(50)
                .map(|route| route.unwrap().cost())
                .collect::<Vec<_>>()
        });
        assert_close(&ours.1, &peer.1);
        assert_eq!(ours.1, all.1);
        singly.add(&board.name, few.len(), ours.0, peer.0);
        batched.add(&board.name, few.len(), all.0 * few.len() as f64 / pairs.len() as f64, peer.0);
    }
    singly.print(&format!("{name} routes, one at a time"), "`pathfinding::astar`");
    batched.print(
        &format!("{count} of them in a batch, with its preparation"),
        "`pathfinding::astar`",
    );
    [singly, batched]
}

pub fn beside_jump_points(maps: &Maps) {
    let (mut jumping, scenarios) = (Ratios::default(), maps.scenarios(PAIRS));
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
    jumping.print("octile routes, corners cut", "`grid_pathfinding` (jump points)");
}
