//! Draws random worlds: mixes of every rule and every property of a map.

use rand::Rng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use super::problem::{DOWN, UP, compass};
use super::reference::{End, Slope, Spot, Way, World, plus};

pub fn pick<T: Clone>(random: &mut StdRng, choices: &[T]) -> T {
    choices.choose(random).unwrap().clone()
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

pub const SIDES: [Way; 4] = [(0, 0, 1), (0, 1, 0), (0, 0, -1), (0, -1, 0)];

impl World {
    /// A mix of all the rules, on a map whose sides are among `sides`, with the first `kinds` of weights.
    /// Unless that is all kinds, every tie is promised.
    pub fn random(random: &mut StdRng, sides: &[i32], kinds: usize) -> World {
        let (rows, cols) = (pick(random, sides), pick(random, sides));
        World::sized(random, (rows, cols), kinds)
    }

    pub fn sized(random: &mut StdRng, (rows, cols): (i32, i32), kinds: usize) -> World {
        let layers = if rows * cols > 500 { 1 } else { pick(random, &[1, 1, 1, 1, 1, 2, 3]) };
        let mut world = World::plain(random, (layers, rows, cols), kinds);
        if random.random_bool(0.7) {
            world.add_steps(random, kinds);
            world.add_ground(random, kinds == ALL_WEIGHTS);
            world.add_vehicle(random, kinds == ALL_WEIGHTS);
        }
        if world.layers > 1
            && world.body.is_none()
            && world.radius == 0.0
            && world.reverse.is_none()
            && random.random_bool(0.8)
        {
            world.ways.extend(pick(random, &[&[UP, DOWN][..], &[UP, DOWN], &[UP, DOWN], &[UP]]));
        }
        if world.radius == 0.0 && random.random_bool(if world.layers > 1 { 0.6 } else { 0.15 }) {
            for _ in 0..pick(random, &[1, 3, 8]) {
                world.add_link(random);
            }
        }
        // The reference is slow where a large map has many states.
        if world.walls.len() * world.ways.len() > 10_000 {
            (world.max_run, world.min_end_run, world.radius) = (None, None, world.radius.min(2.0));
        }
        world.settle();
        world
    }

    /// Measures the world, and forbids turning where a cautious judge and an exact one might differ.
    pub fn settle(&mut self) {
        self.measure();
        for spot in self.spots() {
            let is_doubtful = self.bends.values().any(|swept| {
                self.has_room(spot, &swept.surely) != self.has_room(spot, &swept.perhaps)
            });
            let at = self.at(spot);
            self.no_turn[at] |= is_doubtful;
        }
    }

    /// Walls, weights, special cells, and the rules about turns and runs. It is not yet measured.
    pub fn plain(random: &mut StdRng, (layers, rows, cols): Spot, kinds: usize) -> World {
        let mask = |random: &mut StdRng, shares: &[f64]| {
            let share = pick(random, shares);
            (0..layers * rows * cols).map(|_| random.random_bool(share)).collect::<Vec<_>>()
        };
        let mut ways: Vec<Way> = compass().step_by(pick(random, &[4, 4, 4, 2, 2, 2, 1])).collect();
        if random.random_bool(0.2) {
            ways.remove(random.random_range(0..ways.len()));
            ways.retain(|&way| SIDES[..2].contains(&way) || random.random_bool(0.7));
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
            (compass().nth(pick(random, &[0, 4, 8, 12, 2, 7])).unwrap(), mask(random, &[0.05, 0.2]))
        };
        World {
            layers,
            rows,
            cols,
            walls: mask(
                random,
                if clearance < 1.0 { &[0.0, 0.05, 0.15, 0.25] } else { &[0.01, 0.03] },
            ),
            weights: random
                .random_bool(0.5)
                .then(|| (0..layers * rows * cols).map(|_| weight(random, kind)).collect()),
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
            cell: (1.0, 1.0),
            metres: 1.0,
            size: (1, 1),
            ..World::default()
        }
    }

    fn add_steps(&mut self, random: &mut StdRng, kinds: usize) {
        let some = |random: &mut StdRng| {
            compass().chain([UP, DOWN]).filter(|_| random.random_bool(0.4)).collect::<Vec<_>>()
        };
        if random.random_bool(0.25) {
            self.lengths = some(random)
                .into_iter()
                .map(|way| (way, pick(random, &[0.0, 0.5, 1.0, 1.5, 1.5, 2.2, 8.0])))
                .collect();
        }
        if random.random_bool(0.2) {
            let kind = pick(random, &[0, 1, 2, if kinds == ALL_WEIGHTS { 4 } else { 0 }]);
            for way in some(random) {
                let factor =
                    |_| if random.random_bool(0.05) { f64::INFINITY } else { weight(random, kind) };
                self.factors.push((way, self.spots().map(factor).collect()));
            }
        }
        let share = pick(random, &[0.0, 0.0, 0.0, 0.0, 0.03, 0.2]);
        for spot in self.spots().filter(|_| random.random_bool(share)).collect::<Vec<_>>() {
            self.set_fence(spot, pick(random, &SIDES), true);
        }
    }

    pub fn set_fence(&mut self, spot: Spot, side: Way, fenced: bool) {
        for pair in [(spot, plus(spot, side)), (plus(spot, side), spot)] {
            if fenced {
                self.fences.insert(pair)
            } else {
                self.fences.remove(&pair)
            };
        }
    }

    /// Gives its ends, its price and whether it is one-way.
    pub fn add_link(&mut self, random: &mut StdRng) -> Option<(Spot, Spot, f64, bool)> {
        // Links like to meet, and to join cells that a step joins too.
        let end = |random: &mut StdRng| match self.links.keys().next_back() {
            Some(&(from, to)) if random.random_bool(0.3) => pick(random, &[from, to]),
            _ => self.any_spot(random),
        };
        let from = end(random);
        let to =
            if random.random_bool(0.15) { plus(from, pick(random, &SIDES)) } else { end(random) };
        let (cost, one_way) =
            (pick(random, &[0.0, 0.5, 1.0, 2.0, 7.0, 300.0]), random.random_bool(0.5));
        (from != to && self.contains(to)).then(|| {
            for pair in [(from, to), (to, from)].into_iter().take(2 - usize::from(one_way)) {
                let known = self.links.entry(pair).or_insert(cost);
                *known = known.min(cost);
            }
            (from, to, cost, one_way)
        })
    }

    fn add_ground(&mut self, random: &mut StdRng, may_round: bool) {
        self.cell = pick(
            random,
            &[(1.0, 1.0), (1.0, 1.0), (0.05, 0.05), (30.0, 30.0), (30.0, 30.0), (3.0, 2.0)],
        );
        if may_round && random.random_bool(0.1) {
            (self.cell, self.latitude) = ((0.01, 0.02), Some(pick(random, &[5.0, 60.0, -40.0])));
        }
        let side = self.ground(SIDES[0], 0.0);
        (self.on_ground, self.metres) = (
            random.random_bool(0.3),
            if self.latitude.is_none() { pick(random, &[1.0, 0.3048]) } else { 1.0 },
        );
        self.layer_height = (self.latitude.is_none() && random.random())
            .then(|| side * pick(random, &[0.5, 1.0, 3.0]));
        self.min_run_distance = if random.random_bool(0.1) { side * 2.3 } else { 0.0 };
        if self.layers == 1 && random.random_bool(0.3) {
            let rise = side * pick(random, &[0.02, 0.1, 0.7]);
            self.heights =
                Some(self.spots().map(|_| rise * f64::from(random.random_range(-2..3))).collect());
            self.max_grade =
                pick(random, &[None, Some((30.0, 30.0)), Some((10.0, 400.0)), Some((150.0, 20.0))]);
            let table = Slope::Table(vec![
                (-130.0, 4.0),
                (-5.0, 0.5),
                (0.0, 1.0),
                (30.0, 6.0),
                (90.0, 7.0),
            ]);
            self.slope =
                pick(random, &[None, Some(Slope::Tobler), Some(Slope::Langmuir), Some(table)])
                    .filter(|_| may_round);
            self.friction = pick(random, &[None, None, Some(0.0), Some(1.5)]);
        }
        if may_round && random.random_bool(0.15) {
            self.standoff = (side * pick(random, &[1.5, 3.0]), pick(random, &[1.0, 4.0]));
        }
    }

    fn add_vehicle(&mut self, random: &mut StdRng, may_round: bool) {
        if random.random_bool(0.25) {
            (self.reverse, self.switch_cost) =
                (Some(pick(random, &[1.0, 2.0, 0.5])), pick(random, &[0.0, 3.0, 0.1]));
        }
        if self.rows.min(self.cols) < 4 || random.random_bool(0.65) {
            return;
        }
        self.fences.clear();
        self.walls.iter_mut().for_each(|wall| *wall &= random.random_bool(0.3));
        self.size = pick(random, &[(1, 1), (1, 1), (1, 1), (1, 1), (2, 2), (1, 3)]);
        if self.cell.0 == self.cell.1 {
            let rectangle = |x: f64, y: f64| Some(vec![(x, y), (-x, y), (-x, -y), (x, -y)]);
            let (fork, trailer) = (
                vec![(1.6, 0.0), (-0.3, 0.4), (-0.3, -0.6)],
                vec![(-0.8, 0.2), (-1.9, 0.2), (-1.9, -0.3)],
            );
            self.body = pick(
                random,
                &[
                    None,
                    None,
                    None,
                    rectangle(0.3, 0.2),
                    rectangle(1.25, 0.4),
                    rectangle(1.5, 0.5),
                    Some(fork),
                    Some(trailer),
                ],
            );
            self.radius = pick(random, &[0.0, 0.0, 0.7, 2.0, if may_round { 4.3 } else { 1.0 }]);
        }
    }

    pub fn any_spot(&self, random: &mut StdRng) -> Spot {
        (
            random.random_range(0..self.layers),
            random.random_range(0..self.rows),
            random.random_range(0..self.cols),
        )
    }

    /// Mostly an open cell.
    pub fn random_spot(&self, random: &mut StdRng) -> Spot {
        (0..2)
            .map(|_| self.any_spot(random))
            .find(|&spot| self.admits((spot, None)))
            .unwrap_or_else(|| self.any_spot(random))
    }

    pub fn random_end(&self, random: &mut StdRng) -> End {
        (self.random_spot(random), random.random_bool(0.35).then(|| pick(random, &self.ways)))
    }
}
