//! The reference's search: every state that a route can be in, and the best price of each.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::{End, FREE, Price, Spot, State, World};

impl World {
    /// Every state that the starts lead to, and the moves between them.
    pub fn explore(&self, starts: &[End], via: &[Spot]) -> Network {
        let mut states: Vec<State> =
            starts.iter().filter_map(|&start| self.begin(start, via)).collect();
        let (sources, mut numbers, mut moves) = (states.len(), FxHashMap::default(), Vec::new());
        while let Some(&state) = states.get(moves.len()) {
            let next = self.acts(state.spot).filter_map(|act| self.advance(state, act, via)).map(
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
    (a.0 + b.0, a.1 + b.1, a.2 + b.2)
}

pub const NEVER: Price = (f64::INFINITY, usize::MAX / 2, usize::MAX / 2);

pub fn ties(a: f64, b: f64) -> bool {
    a == b || (a - b).abs() <= 1e-13 * a.min(b)
}

/// Whether one price beats another under a value of `minimize`. The steps break what ties are left.
pub fn beats(minimize: &str, a: Price, b: Price) -> bool {
    match minimize {
        "turns" if a.1 != b.1 => a.1 < b.1,
        "cost-then-turns" if ties(a.0, b.0) && a.1 != b.1 => a.1 < b.1,
        _ if ties(a.0, b.0) => a.2 < b.2 && a.0.is_finite(),
        _ => a.0 < b.0,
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
            (0..self.states.len()).map(|state| if state < self.sources { FREE } else { NEVER });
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

pub fn best(minimize: &str, prices: impl Iterator<Item = Price>) -> Price {
    prices.fold(NEVER, |best, price| if beats(minimize, price, best) { price } else { best })
}

/// Lowers prices along the moves until none falls. The heap only makes that quicker.
fn settle(moves: &[Vec<(usize, Price)>], mut prices: Vec<Price>, minimize: &str) -> Vec<Price> {
    let entry = |price: Price, state| {
        Reverse((if minimize == "turns" { price.1 } else { 0 }, price.0.to_bits(), price.2, state))
    };
    let mut queue: BinaryHeap<_> = (0..prices.len())
        .filter(|&at| prices[at] != NEVER)
        .map(|at| entry(prices[at], at))
        .collect();
    while let Some(Reverse((.., state))) = queue.pop() {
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
