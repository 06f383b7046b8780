//! Seeded jobs of the kinds that layouts are for.

use gridturn::{
    Grid, Heading, LaidNet, Layout, MatrixQuery, Net, Position, Query, Route, Router, Site,
};
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};

use crate::checker::{Spacing, checked};
use crate::{open, rules};

/// 40 connectors between the ports of 30 boxes, which they leave and enter straight.
fn diagram(seed: u64) -> (Router, Vec<Net>) {
    let (mut random, mut ports) = (StdRng::seed_from_u64(seed), Vec::new());
    let mut router =
        Router::new(Grid::new(80, 120).unwrap(), rules("turn-cost=5 min-end-run=2 end-turns=none"))
            .unwrap();
    for at in 0..30 {
        let row = at / 6 * 16 + random.random_range(4..8);
        let col = at % 6 * 20 + random.random_range(4..8);
        router.block((0..5 * 9).map(|at| (row + at / 9, col + at % 9))).unwrap();
        for along in [1, 3] {
            ports.push((row - 1, col + 2 * along, Heading::N));
            ports.push((row + 5, col + 2 * along, Heading::S));
            ports.push((row + along, col - 1, Heading::W));
            ports.push((row + along, col + 9, Heading::E));
        }
    }
    ports.shuffle(&mut random);
    let nets = ports.chunks(2).take(40).enumerate().map(|(at, pair)| {
        let (row, col, out) = pair[1];
        Net::new(at.to_string(), [pair[0], (row, col, out.opposite())].map(Position::from))
    });
    (router, nets.collect())
}

/// 12 nets of two to five pins on the top of two layers.
fn board(seed: u64) -> (Router, Vec<Net>) {
    let rules = rules("headings=10 turn-cost=1 lengths=U=8,D=8");
    let mut pins: Vec<Site> =
        (0..12 * 16).map(|at| Site::new(0, 2 + at / 16 * 4, 2 + at % 16 * 4)).collect();
    pins.shuffle(&mut StdRng::seed_from_u64(seed));
    let nets = pins.chunks(5).take(12).enumerate();
    let nets = nets.map(|(at, pins)| Net::new(at.to_string(), pins[..2 + at % 4].iter().copied()));
    (Router::new(Grid::layered(2, 49, 65).unwrap(), rules).unwrap(), nets.collect())
}

fn branches(layout: &Layout) -> impl Iterator<Item = &Route> {
    layout.nets().iter().flat_map(LaidNet::branches)
}

/// What the nets cost without their crossings, as a multiple of what they would alone.
fn detour(layout: &Layout) -> f64 {
    let sum = |of: fn(&LaidNet) -> f64| layout.nets().iter().map(of).sum::<f64>();
    sum(LaidNet::cost) / sum(LaidNet::alone)
}

#[test]
fn a_diagram_has_few_bends_and_fewer_crossings_at_a_price() {
    let (router, nets) = diagram(0);
    let [free, priced] = [0.0, 10.0].map(|price| checked(&router, &nets, Spacing::Crossing(price)));
    assert_eq!((free.nets().len(), priced.nets().len()), (40, 40));
    let crossings = [&free, &priced].map(|layout| layout.crossings().len());
    let bends: usize = branches(&priced).map(Route::turns).sum();
    assert!(3 * crossings[1] < 2 * crossings[0], "{crossings:?}");
    assert!(bends <= 4 * 40 && detour(&free) < 1.03 && detour(&priced) < 1.15);
}

#[test]
fn a_board_of_two_layers_is_laid_whole_with_a_gap() {
    let (router, nets) = board(0);
    let layout = checked(&router, &nets, Spacing::Gap(1));
    assert_eq!((layout.nets().len(), branches(&layout).count()), (12, 30));
    assert!(branches(&layout).flat_map(Route::sites).any(|site| site.layer == 1));
    assert!(detour(&layout) < 1.4, "{}", detour(&layout));
}

#[test]
fn ten_turbines_are_joined_for_less_than_by_cables_from_one_to_another() {
    for seed in 0..4 {
        let mut random = StdRng::seed_from_u64(seed);
        let patches: Vec<f64> =
            (0..100).map(|_| [1.0, 1.0, 3.0, 8.0][random.random_range(0..4)]).collect();
        let weights = (0..80 * 80).map(|at| patches[at / 640 * 10 + at % 80 / 8]).collect();
        let grid = Grid::new(80, 80).unwrap().with_weights(weights).unwrap();
        let router = Router::new(grid, rules("headings=8 turn-cost=1 charge=mean")).unwrap();
        let ends = [(); 11].map(|()| (random.random_range(0..80), random.random_range(0..80)));
        let cost = checked(&router, &[Net::new("farm", ends)], Spacing::Gap(0)).nets()[0].cost();

        // The least spanning tree, by Prim's method.
        let matrix = router.matrix(&MatrixQuery::new(ends, ends)).unwrap();
        let (mut joined, mut spanning) = (vec![0], 0.0);
        while joined.len() < ends.len() {
            let rest = (0..ends.len()).filter(|end| !joined.contains(end));
            let cables = rest.flat_map(|to| joined.iter().map(move |&from| (from, to)));
            let priced = cables.map(|(from, to)| (matrix.cost(from, to).unwrap(), to));
            let (least, to) = priced.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
            joined.push(to);
            spanning += least;
        }
        assert!(cost < spanning, "{cost} against {spanning}");
    }
}

#[test]
fn planted_boards_are_laid_whole_and_no_dearer() {
    for seed in 1000..1004 {
        let (router, mut random) = (open(32, 32, "turn-cost=2"), StdRng::seed_from_u64(seed));
        let (mut taken, mut nets, mut planted) = (router.clone(), Vec::new(), 0.0);
        while nets.len() < 16 {
            let ends = [(); 2].map(|()| (random.random_range(0..32), random.random_range(0..32)));
            if let Ok(route) = taken.route(&Query::new().from(ends[0]).to(ends[1])) {
                taken.block(route.sites()).unwrap();
                nets.push(Net::new(nets.len().to_string(), ends));
                planted += route.cost();
            }
        }
        nets.shuffle(&mut random);
        let layout = checked(&router, &nets, Spacing::Gap(0));
        assert!(layout.failed().is_empty() && layout.cost() <= planted, "{seed}");
    }
}
