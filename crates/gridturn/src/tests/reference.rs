//! The model written out as plainly as possible, in floating point. It uses nothing of the library.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

pub type Spot = (i32, i32);
pub type Way = (i32, i32);
pub type End = (Spot, Option<Way>);

#[derive(Clone, Debug)]
pub struct World {
    pub rows: i32,
    pub cols: i32,
    pub walls: Vec<bool>,
    pub weights: Option<Vec<f64>>,
    pub no_turn: Vec<bool>,
    pub flows: Vec<(Way, Vec<bool>)>,
    pub ways: Vec<Way>,
    pub step_cost: f64,
    pub turn_cost: f64,
    pub brackets: Vec<(f64, f64)>,
    pub max_turn: f64,
    /// How many of a diagonal's side cells must be open.
    pub sides: usize,
    pub mean: bool,
    pub min_run: Option<usize>,
    pub max_run: Option<usize>,
    pub min_end_run: Option<usize>,
    pub turns_at: (bool, bool),
    pub clearance: f64,
}

/// A route so far. `way` is `None` before the first step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct State {
    pub spot: Spot,
    way: Option<Way>,
    start_way: Option<Way>,
    run: usize,
    first_run: bool,
    passed: usize,
}

/// A cost and a number of turns.
pub type Price = (f64, usize);

pub fn degrees(a: Way, b: Way) -> f64 {
    f64::from(a.0 * b.1 - a.1 * b.0).abs().atan2(f64::from(a.0 * b.0 + a.1 * b.1)).to_degrees()
}

impl World {
    pub fn spots(&self) -> impl Iterator<Item = Spot> + use<> {
        let cols = self.cols;
        (0..self.rows * cols).map(move |at| (at / cols, at % cols))
    }

    pub fn at(&self, spot: Spot) -> usize {
        (spot.0 * self.cols + spot.1) as usize
    }

    pub fn is_open(&self, spot: Spot) -> bool {
        let inside =
            |(row, col): Spot| (0..self.rows).contains(&row) && (0..self.cols).contains(&col);
        let reach = self.clearance as i32;
        let mut near =
            (-reach..=reach).flat_map(|down| (-reach..=reach).map(move |across| (down, across)));
        inside(spot)
            && !near.any(|(down, across)| {
                let other = (spot.0 + down, spot.1 + across);
                f64::from(down * down + across * across).sqrt() <= self.clearance
                    && inside(other)
                    && self.walls[self.at(other)]
            })
    }

    fn step(&self, from: Spot, way: Way) -> Option<f64> {
        let at = |down: i32, across: i32| (from.0 + down, from.1 + across);
        let cells = match (way.0.abs(), way.1.abs()) {
            (1, 2) => vec![from, at(0, way.1 / 2), at(way.0, way.1 / 2), at(way.0, way.1)],
            (2, 1) => vec![from, at(way.0 / 2, 0), at(way.0 / 2, way.1), at(way.0, way.1)],
            _ => vec![from, at(way.0, way.1)],
        };
        let against = |cell: Spot| {
            self.flows
                .iter()
                .any(|(flow, mask)| mask[self.at(cell)] && degrees(*flow, way) > 90.001)
        };
        let open_sides =
            [at(way.0, 0), at(0, way.1)].into_iter().filter(|&side| self.is_open(side)).count();
        if cells.iter().any(|&cell| !self.is_open(cell) || against(cell))
            || (way.0.abs() == way.1.abs() && open_sides < self.sides)
        {
            return None;
        }
        let charged = &cells[usize::from(!self.mean)..];
        let weight: f64 = charged
            .iter()
            .map(|&cell| self.weights.as_ref().map_or(1.0, |weights| weights[self.at(cell)]))
            .sum();
        Some(
            self.step_cost * f64::from(way.0).hypot(f64::from(way.1)) * weight
                / charged.len() as f64,
        )
    }

    fn turn(&self, spot: Spot, from: Option<Way>, to: Option<Way>, allowed: bool) -> Option<Price> {
        let angle = match (from, to) {
            (Some(from), Some(to)) if from != to => degrees(from, to),
            _ => return Some((0.0, 0)),
        };
        if !allowed || self.no_turn[self.at(spot)] || angle > self.max_turn + 1e-9 {
            return None;
        }
        match self.brackets.is_empty() {
            true => Some((self.turn_cost * angle / 90.0, 1)),
            false => self
                .brackets
                .iter()
                .find(|bracket| angle <= bracket.0 + 1e-9)
                .map(|bracket| (bracket.1, 1)),
        }
    }

    pub fn begin(&self, (spot, start_way): End, via: &[Spot]) -> Option<State> {
        let passed = via.iter().take_while(|&&next| next == spot).count();
        self.is_open(spot).then_some(State {
            spot,
            way: None,
            start_way,
            run: 0,
            first_run: true,
            passed,
        })
    }

    pub fn advance(&self, state: State, way: Way, via: &[Spot]) -> Option<(State, Price)> {
        let straight = state.way.is_none_or(|last| last == way);
        let shortest =
            if state.first_run { self.min_end_run.or(self.min_run) } else { self.min_run };
        let run = if straight { state.run + 1 } else { 1 };
        if !self.ways.contains(&way)
            || (!straight && state.run < shortest.unwrap_or(0))
            || self.max_run.is_some_and(|most| run > most)
        {
            return None;
        }
        let turn = self.turn(
            state.spot,
            state.way.or(state.start_way),
            Some(way),
            state.way.is_some() || self.turns_at.0,
        )?;
        let cost = turn.0 + self.step(state.spot, way)?;
        let spot = (state.spot.0 + way.0, state.spot.1 + way.1);
        let passed =
            state.passed + via[state.passed..].iter().take_while(|&&next| next == spot).count();
        // To count further would only multiply the states.
        let run = run.min(self.max_run.max(self.min_run).max(self.min_end_run).unwrap_or(0));
        let first_run = state.first_run && straight && self.min_end_run.is_some();
        Some((
            State { spot, way: Some(way), start_way: None, run, first_run, passed },
            (cost, turn.1),
        ))
    }

    pub fn finish(&self, state: State, (spot, way): End, via: &[Spot]) -> Option<Price> {
        match state.way {
            _ if state.spot != spot || state.passed < via.len() => None,
            None => self.turn(spot, state.start_way, way, self.turns_at == (true, true)),
            Some(_) if state.run < self.min_end_run.or(self.min_run).unwrap_or(0) => None,
            last => self.turn(spot, last, way, self.turns_at.1),
        }
    }

    /// The price of a route, or `None` if it breaks a rule.
    pub fn replay(&self, spots: &[Spot], start: End, goal: End, via: &[Spot]) -> Option<Price> {
        let (mut state, mut total) =
            (self.begin(start, via).filter(|_| spots[0] == start.0)?, (0.0, 0));
        for next in &spots[1..] {
            let (after, price) =
                self.advance(state, (next.0 - state.spot.0, next.1 - state.spot.1), via)?;
            (state, total) = (after, add(total, price));
        }
        Some(add(total, self.finish(state, goal, via)?))
    }

    /// Every state that the starts lead to, and the moves between them.
    pub fn explore(&self, starts: &[End], via: &[Spot]) -> Network {
        let mut states: Vec<State> =
            starts.iter().filter_map(|&start| self.begin(start, via)).collect();
        let (sources, mut numbers, mut moves) = (states.len(), BTreeMap::new(), Vec::new());
        while let Some(&state) = states.get(moves.len()) {
            let next = self.ways.iter().filter_map(|&way| self.advance(state, way, via)).map(
                |(next, price)| {
                    let number = *numbers.entry(next).or_insert_with(|| {
                        states.push(next);
                        states.len() - 1
                    });
                    (number, price)
                },
            );
            moves.push(next.collect());
        }
        Network { states, sources, moves }
    }
}

pub fn add(a: Price, b: Price) -> Price {
    (a.0 + b.0, a.1 + b.1)
}

pub const NEVER: Price = (f64::INFINITY, usize::MAX / 2);

pub fn ties(a: f64, b: f64) -> bool {
    a == b || (a - b).abs() <= 1e-13 * a.min(b)
}

/// Whether one price beats another under a value of `minimize`.
pub fn beats(minimize: &str, a: Price, b: Price) -> bool {
    match minimize {
        "turns" if a.1 != b.1 => a.1 < b.1,
        "cost-then-turns" if ties(a.0, b.0) => a.1 < b.1,
        _ => a.0 < b.0 && !ties(a.0, b.0),
    }
}

pub struct Network {
    /// The first `sources` are the starts.
    pub states: Vec<State>,
    pub sources: usize,
    pub moves: Vec<Vec<(usize, Price)>>,
}

impl Network {
    /// The best price from the starts to each state.
    pub fn prices(&self, minimize: &str) -> Vec<Price> {
        let first =
            (0..self.states.len()).map(|state| if state < self.sources { (0.0, 0) } else { NEVER });
        settle(&self.moves, first.collect(), minimize)
    }

    /// The least cost from each state to the goals.
    pub fn to_goals(&self, world: &World, goals: &[End], via: &[Spot]) -> Vec<Price> {
        let mut reversed = vec![Vec::new(); self.states.len()];
        for (from, moves) in self.moves.iter().enumerate() {
            moves.iter().for_each(|&(to, price)| reversed[to].push((from, price)));
        }
        let finish = |&state: &State| {
            best("cost", goals.iter().filter_map(|&goal| world.finish(state, goal, via)))
        };
        settle(&reversed, self.states.iter().map(finish).collect(), "cost")
    }

    /// The best price to any of the goals, given the prices from the starts.
    pub fn best_to(
        &self,
        world: &World,
        prices: &[Price],
        goals: &[End],
        via: &[Spot],
        minimize: &str,
    ) -> Price {
        let ends = goals.iter().flat_map(|&goal| {
            self.states.iter().zip(prices).filter_map(move |(&state, &price)| {
                Some(add(price, world.finish(state, goal, via)?))
            })
        });
        best(minimize, ends)
    }
}

fn best(minimize: &str, prices: impl Iterator<Item = Price>) -> Price {
    prices.fold(NEVER, |best, price| if beats(minimize, price, best) { price } else { best })
}

/// Lowers prices along the moves until none falls. The heap only makes that quicker.
fn settle(moves: &[Vec<(usize, Price)>], mut prices: Vec<Price>, minimize: &str) -> Vec<Price> {
    let entry = |price: Price, state| {
        Reverse((if minimize == "turns" { price.1 } else { 0 }, price.0.to_bits(), state))
    };
    let mut queue: BinaryHeap<_> = (0..prices.len())
        .filter(|&at| prices[at] != NEVER)
        .map(|at| entry(prices[at], at))
        .collect();
    while let Some(Reverse((_, _, state))) = queue.pop() {
        for &(next, price) in &moves[state] {
            let price = add(prices[state], price);
            if beats(minimize, price, prices[next]) {
                prices[next] = price;
                queue.push(entry(price, next));
            }
        }
    }
    prices
}
