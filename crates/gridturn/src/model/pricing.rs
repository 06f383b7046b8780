//! Where steps and turns are priced. Every cost is a whole number of ticks, so ties are exact.
//!
//! The tick is the largest amount that divides every decimal price. It is then divided further
//! until each price that is no decimal (√2, √5, the knight's angle) lies close to a whole number of
//! ticks. Each is rounded once and multiplied by the weights afterwards, so 2√2 ties with √2 + √2.

use num_integer::Integer;

use super::weights::{F64_SLACK, Quantum, WeightRange, millionths};
use crate::error::{Error, Result};
use crate::heading::{Angle, KNIGHT_DEGREES, Stride};
use crate::rules::{Charge, Minimize, TurnCost, bracket_of};
use crate::{Grid, Heading, Rules};

/// Sums saturate, and no search accepts a cost near the top of this type.
pub(crate) type Ticks = u128;

/// The relative error allowed in a rounded price.
const TOLERANCE: f64 = 1e-8;
/// Real weights are counted in this many parts of the least. It has every divisor up to 10, so
/// that weights in a simple ratio, such as 1/3 and 2/3, keep their ties.
const PARTS: f64 = 2520.0;
/// The fewest ticks to such a part, which keeps the rounding of a weight under 2e-7.
const TICKS_PER_PART: f64 = 2000.0;

#[derive(Clone, PartialEq)]
pub(crate) struct Pricing {
    /// One tick is `tick.0 / tick.1`. Two whole numbers give a correctly rounded decimal.
    tick: (f64, f64),
    /// How far, relatively, a cost in ticks may be from the true one.
    error: f64,
    /// By stride: a charged cell of weight w costs `round(w / unit) × ticks`.
    cells: [(f64, Ticks); 3],
    /// By stride: bounds on the cost of a whole step.
    least_steps: [Ticks; 3],
    dearest_step: Ticks,
    /// The price of each bracket, or of a wedge and of the knight's angle.
    turns: Vec<Ticks>,
    /// The eighths of a circle in a wedge: two where all headings are straight, so that the tick is no finer than it must be.
    wedge: i8,
    /// Added to every turn, where the number of turns is ranked.
    per_turn: Ticks,
}

/// An amount to be expressed in ticks, and the same in halves of a trillionth if it is a decimal.
#[derive(Clone, Copy)]
struct Amount {
    value: f64,
    exact: Option<u128>,
}

const EXACT_ONE: u128 = 2_000_000_000_000;

impl Pricing {
    pub(super) fn new(rules: &Rules, weights: &WeightRange) -> Pricing {
        let (quantum, decimal) = match weights.quantum() {
            Quantum::Decimal(millionths) => (millionths as f64 / 1e6, Some(millionths)),
            Quantum::Real(least) => (least / PARTS, None),
        };
        let payers = |stride| {
            1 + 2 * u32::from(stride == Stride::Knight) + u32::from(rules.charge == Charge::Mean)
        };
        let share = |stride: Stride| {
            rules.step_cost * quantum * stride.length() / f64::from(payers(stride))
        };
        let exact =
            millionths(rules.step_cost, F64_SLACK).zip(decimal).and_then(|(step, weight)| {
                step.checked_mul(weight)?.checked_mul(u128::from(2 / payers(Stride::Straight)))
            });
        let straight = Amount { value: share(Stride::Straight), exact };
        let longest =
            rules.headings.iter().map(|heading| heading.stride() as usize).max().unwrap_or(0);
        let strides = &Stride::ALL[..=longest];
        let slanted =
            strides[1..].iter().map(|&stride| Amount { value: share(stride), exact: None });
        let wedge = if longest == Stride::Straight as usize { 2 } else { 1 };
        let turns = turn_amounts(rules, wedge, longest == Stride::Knight as usize);

        let amounts: Vec<Amount> =
            [straight].into_iter().chain(slanted).chain(turns.iter().map(|turn| turn.0)).collect();
        let scale = Scale::fitting(&amounts, if decimal.is_some() { 1.0 } else { TICKS_PER_PART });
        let mut pricing = Pricing {
            tick: scale.tick(),
            error: match amounts.iter().all(|amount| scale.divides(amount) || amount.value == 0.0) {
                true => F64_SLACK,
                false if decimal.is_some() => TOLERANCE,
                false => 0.5 / (PARTS * TICKS_PER_PART),
            },
            cells: [(1.0, 0); 3],
            least_steps: [0; 3],
            dearest_step: 0,
            turns: turns
                .iter()
                .map(|(unit, times)| scale.ticks(unit).saturating_mul(*times))
                .collect(),
            wedge,
            per_turn: 0,
        };
        for (&stride, amount) in strides.iter().zip(&amounts) {
            pricing.cells[stride as usize] = match (decimal, scale.ticks(amount)) {
                (Some(_), ticks) | (None, ticks @ 0) => (quantum, ticks),
                // To round the weight before the length would double the bits that a step needs.
                (None, ticks) => (quantum / ticks as f64, 1),
            };
            let step = |weight| pricing.cell(stride, weight).saturating_mul(payers(stride).into());
            let (least, dearest) = (step(weights.least), step(weights.ceiling));
            pricing.least_steps[stride as usize] = least;
            pricing.dearest_step = pricing.dearest_step.max(dearest);
        }
        pricing
    }

    /// Prices under which the cheapest route is the best by `minimize`, for routes of up to `legs` legs.
    ///
    /// The first criterion is weighted by more than the second can amount to on a best route, which
    /// is in no state twice on one leg.
    pub fn ranked(&self, minimize: Minimize, rules: &Rules, grid: &Grid, legs: usize) -> Pricing {
        let poses =
            (grid.rows() * grid.cols()) as Ticks * (rules.headings.len() * legs) as Ticks + 2;
        let mut ranked = self.clone();
        match minimize {
            Minimize::Cost => {}
            Minimize::Turns => {
                let run =
                    [rules.min_run, rules.max_run, rules.min_end_run].into_iter().flatten().max();
                let steps = poses * run.map_or(1, |run| 2 * run.max(1)) as Ticks;
                ranked.per_turn = self.dearest_move().saturating_mul(steps).saturating_add(1);
            }
            Minimize::CostThenTurns => {
                let prices = ranked.cells.iter_mut().map(|(_, ticks)| ticks);
                let prices = prices.chain(&mut ranked.least_steps).chain(&mut ranked.turns);
                prices
                    .chain([&mut ranked.dearest_step])
                    .for_each(|ticks| *ticks = ticks.saturating_mul(poses));
                ranked.per_turn = 1;
            }
        }
        ranked
    }

    /// The weight that is rounded to, and the ticks for each such unit, in one charged cell.
    #[inline]
    pub fn cell_rate(&self, stride: Stride) -> (f64, Ticks) {
        self.cells[stride as usize]
    }

    #[inline]
    pub fn cell(&self, stride: Stride, weight: f64) -> Ticks {
        let (unit, ticks) = self.cell_rate(stride);
        ((weight / unit).round_ties_even() as Ticks).saturating_mul(ticks)
    }

    /// No step of this stride costs less; on a grid without weights, each costs just this.
    #[inline]
    pub fn least_step(&self, stride: Stride) -> Ticks {
        self.least_steps[stride as usize]
    }

    /// No turn costs more.
    pub fn dearest_turn(&self) -> Ticks {
        self.turns
            .iter()
            .max()
            .map_or(0, |price| price.saturating_mul(4))
            .saturating_add(self.per_turn)
    }

    /// No turn and step together cost more.
    pub fn dearest_move(&self) -> Ticks {
        self.dearest_step.saturating_add(self.dearest_turn())
    }

    /// The price of a turn, whatever `max-turn` says; `None` where no bracket holds it.
    pub fn turn(&self, rules: &Rules, from: Heading, to: Heading) -> Option<Ticks> {
        if from == to {
            return Some(0);
        }
        let angle @ Angle { eighths, knights } = from.angle_to(to);
        let price = match &rules.turn_cost {
            TurnCost::Brackets(brackets) => self.turns[bracket_of(brackets, angle)?],
            TurnCost::PerRightAngle(_) => {
                let part =
                    |times: i8, price: Ticks| i128::from(times) * price.min(1 << 124) as i128;
                match self.turns[0] >> 124 {
                    0 => {
                        (part(eighths / self.wedge, self.turns[0]) + part(knights, self.turns[1]))
                            as Ticks
                    }
                    _ => Ticks::MAX,
                }
            }
        };
        Some(price.saturating_add(self.per_turn))
    }

    #[inline]
    pub fn tick(&self) -> (f64, f64) {
        self.tick
    }

    pub fn cost(&self, ticks: Ticks) -> Result<f64> {
        Some(ticks as f64 * self.tick.0 / self.tick.1)
            .filter(|cost| ticks < Ticks::MAX && cost.is_finite())
            .ok_or_else(too_large)
    }

    /// The most ticks that cost no more than `cost`.
    pub fn ticks_within(&self, cost: f64) -> Ticks {
        self.whole_ticks(cost * self.tick.1 / self.tick.0)
    }

    /// Rounds down, yet keeps a tie that rounding has put just below a whole number.
    pub fn whole_ticks(&self, ticks: f64) -> Ticks {
        (ticks * (1.0 + 2.0 * self.error)) as Ticks
    }
}

pub(crate) fn too_large() -> Error {
    Error::limit(
        "the costs are too large to add up exactly: the dearest route may cost about 1e30 times the least \
         weight or price above zero; round tiny weights to 0, or make huge ones walls",
    )
}

/// Each turn price as a multiple of an amount. Decimal brackets share one, so that they keep their ties.
fn turn_amounts(rules: &Rules, wedge: i8, knights: bool) -> Vec<(Amount, Ticks)> {
    let decimal = |price: f64| millionths(price, F64_SLACK);
    match &rules.turn_cost {
        &TurnCost::PerRightAngle(price) => {
            let wedge = Amount {
                value: price / 2.0 * f64::from(wedge),
                exact: decimal(price).map(|price| price * 1_000_000 * wedge as u128),
            };
            let knight = Amount {
                value: if knights { price * (KNIGHT_DEGREES / 90.0) } else { 0.0 },
                exact: None,
            };
            vec![(wedge, 1), (knight, 1)]
        }
        TurnCost::Brackets(brackets) => {
            let common =
                brackets.iter().filter_map(|bracket| decimal(bracket.1)).fold(0, |a, b| b.gcd(&a));
            let unit = Amount { value: common as f64 / 1e6, exact: Some(common * 2_000_000) };
            let amount = |&(_, value): &(f64, f64)| match decimal(value) {
                Some(price) => (unit, price / common.max(1)),
                None => (Amount { value, exact: None }, 1),
            };
            brackets.iter().map(amount).collect()
        }
    }
}

/// A tick, as a base amount divided into a whole number of parts.
struct Scale {
    base: Amount,
    parts: f64,
}

impl Scale {
    fn fitting(amounts: &[Amount], fewest_parts: f64) -> Scale {
        let priced =
            || amounts.iter().filter(|amount| amount.value > 0.0 || amount.exact > Some(0));
        let base = match priced().next() {
            None => Amount { value: 1.0, exact: Some(EXACT_ONE) },
            Some(&first @ Amount { exact: None, .. }) => first,
            Some(_) => {
                let common = priced().filter_map(|amount| amount.exact).fold(0, |a, b| b.gcd(&a));
                Amount { value: common as f64 / EXACT_ONE as f64, exact: Some(common) }
            }
        };
        let mut scale = Scale { base, parts: 1.0 };
        for amount in priced() {
            if !scale.divides(amount) {
                scale.parts *= denominator(amount.value / base.value * scale.parts);
            }
        }
        scale.parts *= (fewest_parts / scale.parts).ceil();
        scale
    }

    fn divides(&self, amount: &Amount) -> bool {
        self.base.exact.is_some() && amount.exact.is_some()
    }

    fn ticks(&self, amount: &Amount) -> Ticks {
        match amount.exact.zip(self.base.exact) {
            Some((exact, base)) => (exact / base).saturating_mul(self.parts as Ticks),
            None if amount.value == 0.0 => 0,
            // `min` turns the NaN of two overflowed amounts into a cost that no search accepts.
            None => (amount.value / self.base.value * self.parts).round().min(f64::MAX) as Ticks,
        }
    }

    fn tick(&self) -> (f64, f64) {
        let Some(base) = self.base.exact else { return (self.base.value, self.parts) };
        let common = base.gcd(&EXACT_ONE);
        let parts = (EXACT_ONE / common) as f64 * self.parts;
        // Halving is exact, and a divisor of 1 saves a field its divisions.
        let twos = f64::from(1 << (parts as u128).trailing_zeros().min(30));
        ((base / common) as f64 / twos, parts / twos)
    }
}

/// A small whole number that makes `ratio` whole within the tolerance, by continued fractions.
fn denominator(ratio: f64) -> f64 {
    let (mut rest, mut earlier, mut times) = (ratio, 0.0, 1.0);
    while ((ratio * times).round() - ratio * times).abs() > TOLERANCE * ratio * times {
        rest = rest.fract().recip();
        (earlier, times) = (times, rest.floor() * times + earlier);
    }
    times
}
