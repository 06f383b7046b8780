//! Matrices, alternatives and layouts, held to checkers that know only the public interface.

mod alternatives;
mod brute_force;
mod checker;
mod jobs;
mod layouts;
mod limits;
mod matrices;

use gridturn::{Grid, Link, Position, Query, Route, Router, Rules, Site};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

/// Rules from `key=value` settings with spaces between them.
fn rules(settings: &str) -> Rules {
    let set = |rules: Rules, setting: &str| {
        setting.split_once('=').map(|(key, value)| rules.with(key, value).unwrap()).unwrap()
    };
    settings.split_whitespace().fold(Rules::default(), set)
}

fn open(rows: usize, cols: usize, settings: &str) -> Router {
    Router::new(Grid::new(rows, cols).unwrap(), rules(settings)).unwrap()
}

/// Rules of every kind, each with what its map has: layers, weights, links (`k`), heights, or free cells (`0`).
const KINDS: &[(&str, &str)] = &[
    ("", ""),
    ("step-cost=100 turn-cost=500 max-turn=90", ""),
    ("headings=8", ""),
    ("headings=8 corners=cut turn-cost=1 charge=mean", "w"),
    ("headings=16 turn-cost=0.5", "w"),
    ("headings=8 max-turn=45 min-run=2", "w"),
    ("turn-cost=2 min-end-run=2 end-turns=none max-run=6", ""),
    ("headings=6 lengths=U=4,D=4 turn-cost=1", "l"),
    ("headings=10 turn-cost=0.3", "lw"),
    ("turn-cost=1", "lk"),
    ("headings=8 turn-cost=1", "k"),
    ("headings=16 measure=ground slope-cost=tobler", "h"),
    ("turn-cost=1 max-turn=90 reverse-cost=1.5 switch-cost=1 body=1.2x0.6", ""),
    ("headings=8 turn-radius=1.5 reverse-cost=2", "w"),
    ("size=2 standoff=2", ""),
    ("minimize=turns", "w"),
    ("minimize=cost-then-turns headings=8", ""),
    ("turn-cost=1", "w0"),
    ("step-cost=0 turn-cost=1", ""),
];

/// Settings that are drawn one from each line, or none, to make a mix.
const INGREDIENTS: &[&[&str]] = &[
    &["headings=6", "headings=8", "headings=8 corners=cut", "headings=10", "headings=16"],
    &["turn-cost=0.7", "turn-cost=3"],
    &["max-turn=90", "min-run=2", "max-run=5", "min-end-run=2", "end-turns=none"],
    &["charge=mean", "standoff=2", "size=2", "reverse-cost=2 switch-cost=1"],
    &["minimize=turns", "minimize=cost-then-turns", "measure=ground"],
];

/// A seeded map under one kind of rules, and the dice that made it.
struct Case {
    router: Router,
    random: StdRng,
}

impl Case {
    fn new(seed: u64) -> Case {
        let (settings, has) = KINDS[seed as usize % KINDS.len()];
        Case::with(settings, has, StdRng::seed_from_u64(seed)).unwrap()
    }

    /// Under rules and on a map that are mixed at random, until they go together.
    fn mixed(seed: u64) -> Case {
        let mut random = StdRng::seed_from_u64(seed);
        loop {
            let drawn =
                INGREDIENTS.iter().filter_map(|line| line.get(random.random_range(0..=line.len())));
            let mut settings = drawn.copied().collect::<Vec<_>>().join(" ");
            let has: String = "lwkh".chars().filter(|_| random.random_bool(0.35)).collect();
            if has.contains('h') {
                settings += " slope-cost=tobler";
            }
            if let Some(case) = Case::with(&settings, &has, StdRng::from_rng(&mut random)) {
                return case;
            }
        }
    }

    fn with(settings: &str, has: &str, mut random: StdRng) -> Option<Case> {
        let layers = if has.contains('l') { 2 } else { 1 };
        let (rows, cols) = (random.random_range(11..21), random.random_range(11..21));
        let cells = 0..layers * rows * cols;
        let walls: Vec<bool> = cells.clone().map(|_| random.random_bool(0.04)).collect();
        let mut grid = Grid::layered(layers, rows, cols).unwrap().with_blocked(&walls).unwrap();
        if has.contains('w') {
            let weights = [if has.contains('0') { 0.0 } else { 1.0 }, 1.0, 1.5, 4.0];
            let weights = cells.clone().map(|_| *weights.choose(&mut random).unwrap());
            grid = grid.with_weights(weights.collect()).unwrap();
        }
        if has.contains('h') {
            let heights = cells.map(|_| random.random_range(0.0..3.0)).collect();
            grid = grid.with_elevation(heights).ok()?.with_cell_sides(10.0, 15.0).unwrap();
        }
        for _ in 0..if has.contains('k') { 8 } else { 0 } {
            let [from, to] = [(); 2].map(|()| any_site(&grid, &mut random));
            grid = grid.with_links((from != to).then(|| Link::new(from, to, 3.0))).unwrap();
        }
        Some(Case { router: Router::new(grid, rules(settings)).ok()?, random })
    }

    /// Any position, which may be closed, and now and then has a heading.
    fn end(&mut self) -> Position {
        let site = any_site(self.router.grid(), &mut self.random);
        let heading = self.router.rules().headings().choose(&mut self.random).copied();
        Position { site, heading: heading.filter(|_| self.random.random_bool(0.15)) }
    }

    fn ends(&mut self, count: std::ops::RangeInclusive<usize>) -> Vec<Position> {
        (0..self.random.random_range(count)).map(|_| self.end()).collect()
    }
}

fn any_site(grid: &Grid, random: &mut StdRng) -> Site {
    let [layer, row, col] =
        [grid.layers(), grid.rows(), grid.cols()].map(|len| random.random_range(0..len));
    Site { layer, row, col }
}

#[track_caller]
fn assert_close(ours: f64, theirs: f64) {
    assert!(
        ours == theirs || (ours - theirs).abs() <= 2e-6 * ours.min(theirs),
        "{ours} is not {theirs}"
    );
}

/// A route must be legal for a query, at the cost that it states.
#[track_caller]
fn assert_legal(router: &Router, route: &Route, query: &Query) {
    let check = router.check_sites(route.sites(), query).unwrap();
    assert!(check.is_valid(), "{:?} in {route:?}", check.violations());
    // Tolls may have made a dearer reading of the same cells the better, where a link lies beside a step.
    match check.moves() == route.moves() {
        true => assert_close(route.cost(), check.cost().unwrap()),
        false => assert!(route.cost() >= check.cost().unwrap() * (1.0 - 2e-6)),
    }
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, gridturn::Error>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}
