//! Draws random problems for the reference, and puts them to the library.

use rand::Rng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use super::assert_close;
use super::reference::{End, Spot, Way, World};
use crate::{Cell, Grid, Heading, Pose, Query, Route, Router, Rules};

#[rustfmt::skip]
const COMPASS: [(&str, Way); 16] = [
    ("E", (0, 1)), ("ESE", (1, 2)), ("SE", (1, 1)), ("SSE", (2, 1)),
    ("S", (1, 0)), ("SSW", (2, -1)), ("SW", (1, -1)), ("WSW", (1, -2)),
    ("W", (0, -1)), ("WNW", (-1, -2)), ("NW", (-1, -1)), ("NNW", (-2, -1)),
    ("N", (-1, 0)), ("NNE", (-2, 1)), ("NE", (-1, 1)), ("ENE", (-1, 2)),
];

pub fn pick<T: Clone>(random: &mut StdRng, choices: &[T]) -> T {
    choices.choose(random).unwrap().clone()
}

pub fn compass() -> impl Iterator<Item = Way> {
    COMPASS.into_iter().map(|(_, way)| way)
}

fn name(way: Way) -> &'static str {
    COMPASS.iter().find(|entry| entry.1 == way).unwrap().0
}

pub fn cell(spot: Spot) -> Cell {
    Cell::new(spot.0 as usize, spot.1 as usize)
}

pub fn spot(cell: Cell) -> Spot {
    (cell.row as i32, cell.col as i32)
}

pub fn pose(end: End) -> Pose {
    Pose { cell: cell(end.0), heading: end.1.map(|way| name(way).parse().unwrap()) }
}

/// Kinds of weights. Ties among the first four are promised; the rest are arbitrary numbers.
pub const WEIGHTS_WITH_TIES: usize = 4;
pub const ALL_WEIGHTS: usize = 7;

pub fn weight(random: &mut StdRng, kind: usize) -> f64 {
    match kind {
        0 => f64::from(random.random_range(1..4)),
        1 => pick(random, &[0.1, 0.2, 0.3, 0.7, 1.5]),
        2 => pick(random, &[0.0, 1.0, 1.0, 2.0]),
        3 => pick(random, &[1.0, 2.0, 3.0, 5.0]) / 3.0,
        4 => random.random_range(0.01..9.0),
        5 => 10_f64.powf(random.random_range(-4.0..5.0)),
        _ => pick(random, &[1.0, 1.0, 3e8, 1e15]),
    }
}

impl World {
    /// A mix of all the rules, on a map whose sides are among `sides`, with the first `kinds` of weights.
    pub fn random(random: &mut StdRng, sides: &[i32], kinds: usize) -> World {
        let (rows, cols) = (pick(random, sides), pick(random, sides));
        let mask = |random: &mut StdRng, shares: &[f64]| {
            let share = pick(random, shares);
            (0..rows * cols).map(|_| random.random_bool(share)).collect::<Vec<_>>()
        };
        let mut ways: Vec<Way> = compass().step_by(pick(random, &[4, 4, 4, 2, 2, 2, 1])).collect();
        if random.random_bool(0.2) {
            ways.remove(random.random_range(0..ways.len()));
            ways.retain(|&way| way == (1, 0) || way == (0, 1) || random.random_bool(0.7));
        }
        let kind = random.random_range(0..kinds);
        let run = |random: &mut StdRng, runs: &[usize]| {
            random.random_bool(0.2).then(|| pick(random, runs))
        };
        let (min_run, min_end_run) = (run(random, &[1, 2, 3]), run(random, &[0, 1, 2, 3]));
        let clearance = pick(random, &[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.9, 1.0, 1.5, 2.0]);
        let brackets: [&[(f64, f64)]; 4] = [
            &[(45.0, 0.1), (90.0, 0.3)],
            &[(180.0, 7.0)],
            &[(90.0, 5.0), (180.0, 0.0)],
            &[(30.0, 9.0), (135.0, 1.0)],
        ];
        let flow = |random: &mut StdRng| {
            (COMPASS[pick(random, &[0, 4, 8, 12, 2, 7])].1, mask(random, &[0.05, 0.2]))
        };
        World {
            rows,
            cols,
            walls: mask(
                random,
                if clearance < 1.0 { &[0.0, 0.05, 0.15, 0.25] } else { &[0.01, 0.03] },
            ),
            weights: random
                .random_bool(0.5)
                .then(|| (0..rows * cols).map(|_| weight(random, kind)).collect()),
            no_turn: mask(random, &[0.0, 0.0, 0.0, 0.1, 0.3]),
            flows: (0..pick(random, &[0, 0, 0, 1, 3])).map(|_| flow(random)).collect(),
            ways,
            step_cost: pick(random, &[1.0, 1.0, 1.0, 1.0, 100.0, 0.1, 0.0, 1.0 / 3.0]),
            turn_cost: pick(random, &[0.0, 0.0, 1.0, 5.0, 0.3, 500.0]),
            brackets: if random.random_bool(0.25) {
                pick(random, &brackets).to_vec()
            } else {
                Vec::new()
            },
            max_turn: pick(random, &[180.0, 180.0, 180.0, 180.0, 135.0, 90.0, 90.0, 90.0, 45.0]),
            sides: pick(random, &[2, 2, 1, 0]),
            mean: random.random_bool(0.3),
            max_run: run(random, &[1, 2, 3, 5, 9])
                .filter(|&most| Some(most) >= min_run.max(min_end_run)),
            min_run,
            min_end_run,
            turns_at: (random.random_bool(0.8), random.random_bool(0.8)),
            clearance,
        }
    }

    /// Mostly an open cell.
    pub fn random_spot(&self, random: &mut StdRng) -> Spot {
        let mut draw = || (random.random_range(0..self.rows), random.random_range(0..self.cols));
        (0..2).map(|_| draw()).find(|&spot| self.is_open(spot)).unwrap_or_else(draw)
    }

    pub fn random_end(&self, random: &mut StdRng) -> End {
        (self.random_spot(random), random.random_bool(0.35).then(|| pick(random, &self.ways)))
    }

    pub fn router(&self, minimize: &str) -> Router {
        let mut grid = Grid::new(self.rows as usize, self.cols as usize).unwrap();
        grid = grid.with_blocked(&self.walls).unwrap().with_no_turn(&self.no_turn).unwrap();
        if let Some(weights) = &self.weights {
            grid = grid.with_weights(weights.clone()).unwrap();
        }
        for (way, mask) in &self.flows {
            grid = grid.with_one_way(name(*way).parse::<Heading>().unwrap(), mask).unwrap();
        }
        let brackets: Vec<_> =
            self.brackets.iter().map(|(angle, price)| format!("{angle}={price}")).collect();
        let run = |run: Option<usize>| run.map_or("none".into(), |run| run.to_string());
        let settings = [
            ("headings", self.ways.iter().map(|&way| name(way)).collect::<Vec<_>>().join(",")),
            ("step-cost", self.step_cost.to_string()),
            (
                "turn-cost",
                if brackets.is_empty() { self.turn_cost.to_string() } else { brackets.join(",") },
            ),
            ("max-turn", self.max_turn.to_string()),
            ("corners", ["cut", "touch", "avoid"][self.sides].into()),
            ("charge", if self.mean { "mean" } else { "enter" }.into()),
            ("min-run", run(self.min_run)),
            ("max-run", run(self.max_run)),
            ("min-end-run", run(self.min_end_run)),
            (
                "end-turns",
                [["none", "goal"], ["start", "both"]][usize::from(self.turns_at.0)]
                    [usize::from(self.turns_at.1)]
                .into(),
            ),
            ("clearance", self.clearance.to_string()),
            ("minimize", minimize.into()),
        ];
        let rules = settings
            .into_iter()
            .try_fold(Rules::default(), |rules, (key, value)| rules.with(key, value))
            .unwrap();
        assert_eq!(Rules::default().with_toml(&rules.to_toml()).unwrap(), rules);
        Router::new(grid, rules).unwrap()
    }

    /// Replays one of the library's routes under the reference's rules, and compares the price.
    pub fn assert_replays(&self, route: &Route, via: &[Spot]) {
        let end =
            |pose: Pose| (spot(pose.cell), pose.heading.map(|heading| COMPASS[heading as usize].1));
        let spots: Vec<Spot> = route.cells().iter().copied().map(spot).collect();
        let (cost, turns) = self
            .replay(&spots, end(route.start()), end(route.goal()), via)
            .expect("the route obeys the rules");
        assert_close(route.cost(), cost);
        assert_close(route.cost_of_steps() + route.cost_of_turns(), cost);
        assert_eq!(route.turns(), turns);
    }
}

#[derive(Debug)]
pub struct Trip {
    pub starts: Vec<End>,
    pub via: Vec<Spot>,
    pub goals: Vec<End>,
}

impl Trip {
    pub fn random(random: &mut StdRng, world: &World) -> Trip {
        let mut ends = || {
            (0..pick(random, &[1, 1, 1, 2, 4]))
                .map(|_| world.random_end(random))
                .collect::<Vec<_>>()
        };
        let (starts, goals) = (ends(), ends());
        let waypoint = |random: &mut StdRng| match random.random_range(0..8) {
            0 => starts[0].0,
            1 => goals[0].0,
            _ => world.random_spot(random),
        };
        let via = (0..pick(random, &[0, 0, 0, 0, 1, 1, 3])).map(|_| waypoint(random)).collect();
        Trip { starts, via, goals }
    }

    pub fn query(&self) -> Query {
        let query = self.starts.iter().fold(Query::new(), |query, &end| query.from(pose(end)));
        let query = self.via.iter().fold(query, |query, &spot| query.via(cell(spot)));
        self.goals.iter().fold(query, |query, &end| query.to(pose(end)))
    }
}
