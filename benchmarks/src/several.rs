//! The rows for layouts, alternatives and matrices.

use std::collections::HashSet;

use gridturn::{
    AlternativesQuery, Cell, Field, FieldQuery, Grid, LayoutQuery, Margin, MatrixQuery, Net, Query,
    Route, Router, Site,
};
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};

use crate::land::land_cover;
use crate::maps::{Maps, Pair, query};
use crate::measure::{Ratios, assert_close, duration, interleaved, print_row, timed};
use crate::release::rules;

const WIRES: &str = "turn-cost=2";
const LINES: &str = "headings=8 turn-cost=45=5 charge=mean";

/// Lays routes between random cells, each round those before it. Gives their ends in another order, and their cost.
fn planted(side: usize, count: usize, random: &mut StdRng) -> (Vec<Net>, f64) {
    let mut router = Router::new(Grid::new(side, side).unwrap(), rules(WIRES)).unwrap();
    let (mut nets, mut cost) = (Vec::new(), 0.0);
    while nets.len() < count {
        let ends = [(); 2].map(|()| (random.random_range(0..side), random.random_range(0..side)));
        let route = router.route(&Query::new().from(ends[0]).to(ends[1]));
        let Some(route) = route.ok().filter(|route| route.steps() >= 6) else { continue };
        router.block(route.sites()).unwrap();
        nets.push(Net::new(nets.len().to_string(), ends));
        cost += route.cost();
    }
    nets.shuffle(random);
    (nets, cost)
}

/// Whether all the nets find room if each goes round those before it and the ends of the rest.
fn fit_in_turn(router: &Router, nets: &[Net]) -> bool {
    let (mut router, sites) = (router.clone(), |net: &Net| [0, 1].map(|at| net.ends()[at].site));
    router.block(nets.iter().flat_map(sites)).unwrap();
    nets.iter().map(sites).all(|[from, to]| {
        router.unblock([from, to]).unwrap();
        let route = router.route(&Query::new().from(from).to(to));
        route.is_ok_and(|route| router.block(route.sites()).is_ok())
    })
}

pub fn crowded(_: &Maps) {
    let (mut laid, mut in_turn, mut dearest, mut spent) = (0, 0, 0.0_f64, 0.0);
    for (seed, (side, count)) in (0..16).zip([(48, 24), (64, 40)].into_iter().cycle()) {
        let (nets, cost) = planted(side, count, &mut StdRng::seed_from_u64(seed));
        let router = Router::new(Grid::new(side, side).unwrap(), rules(WIRES)).unwrap();
        in_turn += usize::from(fit_in_turn(&router, &nets));
        let (time, layout) = timed(|| router.layout(&LayoutQuery::new(nets)).unwrap());
        let (failed, ours) = (layout.failed().len(), layout.cost());
        eprintln!(
            "  {count} nets: {failed} failed, {ours} against {cost} planted, {}",
            duration(time)
        );
        laid += usize::from(failed == 0);
        (dearest, spent) = (dearest.max(ours / cost), spent + time);
    }
    print_row(
        "16 crowded boards: 24 nets on 48×48, 40 on 64×64",
        &format!("the planted routes; one net after another lays {in_turn}"),
        &format!("{laid} laid, at most {dearest:.3}× the cost, {} each", duration(spent / 16.0)),
    );
}

pub fn many_nets(_: &Maps) {
    let rules = rules("headings=6 turn-cost=2 lengths=U=8,D=8");
    let router = Router::new(Grid::layered(2, 512, 512).unwrap(), rules).unwrap();
    for span in [32, 64, 128, 256] {
        let (mut random, mut taken) = (StdRng::seed_from_u64(5), HashSet::new());
        let draws = std::iter::repeat_with(|| {
            let corner = [(); 2].map(|()| random.random_range(0..=512 - span));
            [(); 2].map(|()| {
                let [row, col] = corner.map(|first| first + random.random_range(0..span));
                Site::new(0, row, col)
            })
        });
        let ends: Vec<[Site; 2]> =
            draws.filter(|ends| ends.iter().all(|&end| taken.insert(end))).take(500).collect();
        let nets = ends.iter().enumerate().map(|(at, &ends)| Net::new(at.to_string(), ends));
        let all = LayoutQuery::new(nets);
        let alone =
            |&[from, to]: &[Site; 2]| router.route(&Query::new().from(from).to(to)).unwrap().cost();
        let ((ours, layout), (theirs, least)) =
            interleaved(|| router.layout(&all).unwrap(), || ends.iter().map(alone).sum::<f64>());
        let (laid, ratio) = (layout.nets().len(), ours / theirs);
        eprintln!(
            "  {} against {}, {:.3}× the cost alone; {}",
            duration(ours),
            duration(theirs),
            layout.cost() / least,
            layout.stats()
        );
        print_row(
            &format!("500 nets on two layers of 512×512, each within {span}×{span}"),
            "each net alone",
            &format!("{laid} laid, {ratio:.0}× the time"),
        );
    }
}

/// Seeded pairs of cells far apart that have a route.
fn far_pairs(router: &Router, count: usize) -> Vec<Pair> {
    let (grid, mut random) = (router.grid(), StdRng::seed_from_u64(7));
    let mut cell =
        || Cell::new(random.random_range(0..grid.rows()), random.random_range(0..grid.cols()));
    let is_far = |(from, to): &Pair| from.row.abs_diff(to.row) + from.col.abs_diff(to.col) > 300;
    let draws = std::iter::repeat_with(|| (cell(), cell())).filter(is_far);
    draws.filter(|pair| router.route(&query(pair)).is_ok()).take(count).collect()
}

/// The cells within 20 of a route, as a mask.
fn near(grid: &Grid, route: &Route) -> Vec<bool> {
    let mut mask = vec![false; grid.rows() * grid.cols()];
    for &Cell { row, col } in route.cells() {
        for line in row.saturating_sub(20)..grid.rows().min(row + 21) {
            let half = (400 - line.abs_diff(row).pow(2)).isqrt();
            mask[line * grid.cols()..][col.saturating_sub(half)..grid.cols().min(col + half + 1)]
                .fill(true);
        }
    }
    mask
}

/// Raises the weights near each route by a quarter and routes again, 12 times; then takes the cheapest that
/// qualify. Gives the time of its searches alone, and the costs.
fn by_penalties(router: &Router, pair: &Pair) -> (f64, Vec<f64>) {
    let (grid, mut penalised, mut time, mut found) =
        (router.grid(), router.clone(), 0.0, Vec::new());
    for _ in 0..=12 {
        let (spent, route) = timed(|| penalised.route(&query(pair)).unwrap());
        let mask = near(grid, &route);
        let cells = (0..mask.len())
            .filter(|&at| mask[at])
            .map(|at| Cell::new(at / grid.cols(), at % grid.cols()));
        let raised = |cell| {
            Some((cell, 1.25 * penalised.grid().weight(cell).filter(|weight| weight.is_finite())?))
        };
        let (cells, weights): (Vec<Cell>, Vec<f64>) = cells.filter_map(raised).unzip();
        penalised.set_weights(cells, &weights).unwrap();
        found.push((
            router.check(route.cells(), &Query::new()).unwrap().cost().unwrap(),
            route,
            mask,
        ));
        time += spent;
    }
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut chosen: Vec<&(f64, Route, Vec<bool>)> = Vec::new();
    for next @ (cost, route, _) in &found {
        let overlaps = |cell: &&Cell| {
            chosen.iter().any(|earlier| earlier.2[cell.row * grid.cols() + cell.col])
        };
        let differs = 2 * route.cells().iter().filter(overlaps).count() <= route.cells().len();
        if differs && *cost <= 1.3 * found[0].0 && chosen.len() < 3 {
            chosen.push(next);
        }
    }
    (time, chosen.iter().map(|chosen| chosen.0).collect())
}

pub fn alternatives(maps: &Maps) {
    let router = Router::new(land_cover(maps), rules(LINES)).unwrap();
    let (mut times, mut counts, mut costs) = ([0.0; 2], [0; 2], [0.0; 2]);
    for pair in far_pairs(&router, 10) {
        let wanted = AlternativesQuery::new(query(&pair)).apart(20.0 * router.grid().cell_size());
        let (time, found) =
            timed(|| router.alternatives(&wanted.within(Margin::Percent(30.0))).unwrap());
        let both = [
            (time, found.routes().iter().map(Route::cost).collect()),
            by_penalties(&router, &pair),
        ];
        eprintln!("  ours {:.2?}   peer {:.2?}", both[0], both[1]);
        let common = both[0].1.len().min(both[1].1.len());
        for (side, (time, found)) in both.iter().enumerate() {
            times[side] += time;
            counts[side] += found.len();
            costs[side] += found[1..common].iter().sum::<f64>() / found[0];
        }
    }
    let (cost, time) = (costs[0] / costs[1], times[0] / times[1]);
    print_row(
        "three alternatives over land cover, 20 cells apart, within 30%",
        "12 rounds of penalties",
        &format!(
            "{} routes against {}, {cost:.3}× the cost, {time:.2}× the time",
            counts[0], counts[1]
        ),
    );
}

pub fn matrix(maps: &Maps) {
    let router = Router::new(land_cover(maps), rules(LINES)).unwrap();
    let (starts, goals): (Vec<Cell>, Vec<Cell>) = far_pairs(&router, 30).into_iter().unzip();
    let (all, each) = (
        MatrixQuery::new(starts.clone(), goals.clone()).threads(1),
        FieldQuery::from(starts).threads(1),
    );
    let by_fields = || {
        let fields: Field = router.fields(&each).unwrap();
        let ends =
            (0..30).flat_map(|start| goals.iter().map(move |goal| [start, goal.row, goal.col]));
        ends.map(|at| fields.get(&at).unwrap_or(f64::INFINITY)).collect::<Vec<_>>()
    };
    let (ours, theirs) = interleaved(|| router.matrix(&all).unwrap().into_values(), by_fields);
    assert_close(&ours.1, &theirs.1);
    let mut ratios = Ratios::default();
    ratios.add("land cover", 1, ours.0, theirs.0);
    ratios.print_time("a 30×30 matrix over land cover", "`fields`, then indexing");

    // The least budget that one field fits in, to a megabyte.
    let within = |megabytes: u64| router.clone().with_max_memory(megabytes << 20);
    let one = (1..)
        .find(|&budget| within(budget).field::<f64>(&FieldQuery::from([goals[0]])).is_ok())
        .unwrap();
    let fits = within(one).matrix(&all).is_ok();
    let measured = format!("{} in {one} MiB", if fits { "fits" } else { "does not fit" });
    print_row("its memory, on one thread", "one field", &measured);
}
