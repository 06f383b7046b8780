//! The price of every step, turn and link in whole ticks, so that ties are exact.

use super::cost::Block;
use super::ticks::{Amount, Scale, TOLERANCE};
use super::weights::{F64_SLACK, Quantum, WeightRange};
use super::{Ranges, Step};
use crate::lanes::{Lane, Plane, Ticks, rounded};
use crate::map::heading::{Angle, KNIGHT_DEGREES};
use crate::map::{Grid, Heading, Stride};
use crate::rules::{Charge, Measure, Rules, SlopeCost, TurnCost};
use crate::support::{Error, Result};

/// Real weights are counted in this many parts of the least. It has every divisor up to 10, so
/// that weights in a simple ratio, such as 1/3 and 2/3, keep their ties.
const PARTS: f64 = 2520.0;
/// The fewest ticks to such a part, which keeps the rounding of a weight under 2e-7.
const TICKS_PER_PART: f64 = 2000.0;
/// The fewest ticks to a step that is rounded as a whole, to the same end.
const TICKS_PER_STEP: f64 = 2.5e6;

/// How the numbers of the map turn into whole units of one kind of step, or of a link.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Rate {
    pub per_weight: f64,
    pub per_factor: f64,
    pub per_slope: f64,
    /// The price of a unit.
    pub ticks: Ticks,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Pricing {
    /// Whether each kind of step costs the same everywhere.
    pub is_uniform: bool,
    has_free_steps: bool,
    /// Whether a step's price is rounded as a whole, as under slopes. Otherwise it is a product of whole numbers.
    pub(super) rounds_steps: bool,
    /// One tick is `tick.0 / tick.1`.
    tick: (f64, f64),
    /// How far, relatively, a cost in ticks may be from the true one.
    error: f64,
    /// By kind of step, with a bound that none of its steps is below. A kind that the rules lack has none.
    pub(super) rates: [(Rate, Option<Ticks>); Step::KINDS],
    pub(super) link: Rate,
    /// No step or link costs more.
    pub(super) dearest: Ticks,
    /// The price of each bracket, or of a wedge and of the knight's angle.
    turns: Vec<Ticks>,
    /// The eighths of a circle in a wedge: two where all headings are straight, so that the tick is no finer than it must be.
    wedge: i8,
    switch: Ticks,
    pub(super) ranks: super::ranking::Ranks,
}

/// What is known of one kind of step before the tick is.
struct Tariff {
    step: Step,
    /// Its price where every number of the map is 1, without its length if that differs from row to row.
    price: Amount,
    payers: f64,
    factors: Option<WeightRange>,
    /// The least and the greatest such length.
    lengths: [f64; 2],
}

impl Pricing {
    pub(super) fn new(grid: &Grid, rules: &Rules, ranges: &Ranges) -> Pricing {
        let weights = ranges.weights.all();
        let on_ground = rules.measure == Measure::Ground;
        let factors_of = |heading| {
            let at = grid.heading_weights.iter().position(|weights| weights.heading == heading)?;
            Some(ranges.factors[at])
        };
        let rounds_steps = rules.slope_cost.is_some()
            || rules.has_standoff()
            || on_ground && grid.scale.top.is_some()
            || ranges.factors.iter().any(|range| matches!(range.quantum(), Quantum::Real(_)));
        let gears = [Some(1.0), rules.reverse_cost].into_iter().flatten().zip([false, true]);
        let tariffs: Vec<Tariff> = gears
            .flat_map(|(factor, reverse)| {
                rules.headings.iter().map(move |&way| (Step::facing(way, reverse), factor))
            })
            .map(|(step, factor)| {
                let lengths = ranges.sides.map(|sides| {
                    if on_ground { grid.scale.length(step.heading, sides) } else { 1.0 }
                });
                let mut length = priced_length(grid, rules, step.heading, grid.middle_sides());
                if rounds_steps && on_ground {
                    length = Amount::real(
                        length.value() / grid.scale.length(step.heading, grid.middle_sides()),
                    );
                }
                let price = Amount::of(rules.step_cost) * length * Amount::of(factor);
                Tariff {
                    step,
                    price,
                    payers: payers(rules, step.heading.stride()),
                    factors: factors_of(step.heading),
                    lengths,
                }
            })
            .collect();

        let wedge = if rules.is_axial() { 2 } else { 1 };
        let has_knights = rules.headings.iter().any(|way| way.stride() == Stride::Knight);
        let turns = turn_amounts(rules, wedge, has_knights);
        let switch = Amount::of(rules.reverse_cost.map_or(0.0, |_| rules.switch_cost));
        let link = ranges.links.map(|range| unit(range.quantum()));
        let others = || turns.iter().copied().chain([switch]).chain(link);

        // A unit of a step is one charged cell, at the units of its weight and of its factor.
        let share = |price: Amount, payers: f64| {
            price * unit(weights.quantum()) * Amount::fraction(1, payers as u128)
        };
        let amount = |tariff: &Tariff| {
            share(tariff.price, tariff.payers)
                * tariff.factors.map_or(Amount::ONE, |range| unit(range.quantum()))
        };
        let slope = SlopeBounds::new(grid, rules, ranges);
        let mut scale;
        if rounds_steps {
            scale = Scale::fitting([Amount::ONE].into_iter().chain(others()));
            let least = tariffs
                .iter()
                .map(|tariff| slope.step_bounds(tariff, &weights)[1])
                .filter(|&least| least > 0.0);
            scale.refine_by_tens(least.fold(f64::INFINITY, f64::min), TICKS_PER_STEP);
        } else {
            // The plain step comes first, so that decimal prices stay exact whatever the headings.
            let side = if on_ground { Amount::of(grid.scale.sides.1) } else { Amount::ONE };
            let plain = share(Amount::of(rules.step_cost) * side, payers(rules, Stride::Straight));
            let mut steps: Vec<_> = tariffs
                .iter()
                .map(|tariff| (tariff.step.heading.stride() as usize, amount(tariff)))
                .collect();
            steps.sort_by_key(|&(stride, _)| stride);
            scale = Scale::fitting(
                [plain].into_iter().chain(steps.iter().map(|step| step.1)).chain(others()),
            );
            if let Quantum::Real(_) = weights.quantum() {
                let steps = steps.iter().map(|step| (step.1, TICKS_PER_PART * 0.625));
                for (amount, ticks) in [(plain, TICKS_PER_PART)]
                    .into_iter()
                    .chain(steps)
                    .filter(|step| !step.0.is_zero())
                {
                    scale.refine(amount.value(), ticks);
                }
            }
        }
        let has_real_links =
            ranges.links.is_some_and(|range| matches!(range.quantum(), Quantum::Real(_)));
        if let Some(link) = link.filter(|_| has_real_links) {
            scale.refine(link.value(), TICKS_PER_PART);
        }

        let mut pricing = Pricing {
            is_uniform: !rounds_steps && !grid.has_weights() && ranges.factors.is_empty(),
            has_free_steps: false,
            rounds_steps,
            tick: scale.tick(),
            error: match weights.quantum() {
                Quantum::Decimal(_) if !rounds_steps && !has_real_links => {
                    if scale.is_exact() {
                        F64_SLACK
                    } else {
                        TOLERANCE
                    }
                }
                _ => 0.5 / (PARTS * TICKS_PER_PART),
            },
            rates: [Default::default(); Step::KINDS],
            link: ranges
                .links
                .zip(link)
                .map_or(Rate::default(), |(range, unit)| rate(range.quantum(), scale.ticks(unit))),
            dearest: 0,
            turns: turns.iter().map(|&turn| scale.ticks(turn)).collect(),
            wedge,
            switch: scale.ticks(switch),
            ranks: Default::default(),
        };
        pricing.dearest = ranges.links.map_or(0, |range| pricing.link(range.ceiling));
        for tariff in &tariffs {
            let (rate, units) = if rounds_steps {
                let [least, _, most] =
                    slope.step_bounds(tariff, &weights).map(|price| scale.real_ticks(price));
                let units = [(least * (1.0 - 1e-12)).round(), (most * (1.0 + 1e-6)).ceil()];
                (slope.rate(scale.real_ticks(tariff.price.value()), tariff.payers), units)
            } else {
                let per_factor =
                    tariff.factors.map_or(1.0, |range| unit(range.quantum()).value().recip());
                let rate =
                    Rate { per_factor, ..rate(weights.quantum(), scale.ticks(amount(tariff))) };
                let factors = tariff.factors.map_or([1.0; 2], |range| [range.least, range.ceiling]);
                let units = |weight: f64, factor: f64| {
                    let share = rounded(weight * rate.per_weight);
                    (0..tariff.payers as usize).fold(0.0, |sum, _| sum + share)
                        * rounded(factor * per_factor)
                };
                (rate, [units(weights.least, factors[0]), units(weights.ceiling, factors[1])])
            };
            // Beyond the range of floats, no step can be priced.
            let rate = if rate.per_weight.is_finite() {
                rate
            } else {
                Rate { per_weight: f64::MAX, ticks: Ticks::MAX, ..rate }
            };
            let [least, dearest] = units.map(|units| (units as Ticks).saturating_mul(rate.ticks));
            pricing.rates[tariff.step.kind()] = (rate, Some(least));
            pricing.dearest = pricing.dearest.max(dearest);
            pricing.has_free_steps |= least == 0;
        }
        pricing
    }

    #[inline(always)]
    pub(super) fn rate(&self, step: Step) -> &Rate {
        &self.rates[step.kind()].0
    }

    /// Whether the rules have a step.
    pub fn has(&self, step: Step) -> bool {
        self.rates[step.kind()].1.is_some()
    }

    /// The price of a step that pays its rate so often. A NaN, which is 0 times an overflow, costs nothing.
    #[inline(always)]
    pub(super) fn step(&self, step: Step, units: f64) -> Ticks {
        // The cast to 128 bits is a call, and slow.
        let units = if units < 1e19 { Ticks::from(units as u64) } else { units as Ticks };
        self.ranks.lifted(units.saturating_mul(self.rate(step).ticks), self.ranks.per_step)
    }

    /// The same for a tile, each at most `INF`.
    #[inline(always)]
    pub(super) fn steps<T: Lane>(&self, step: Step, units: &Block<8>) -> Plane<T> {
        let (mut plane, shift) = (Plane::filled(T::INF), self.ranks.shift);
        let dropped = self.ranks.dropped;
        let pairs = plane.0.as_flattened_mut().iter_mut().zip(units.as_flattened());
        let extra = T::clamped(self.ranks.per_step);
        let most = ((T::INF - extra).ticks().checked_shr(shift).unwrap_or(0).min(1 << 51)
            << dropped)
            .min(1 << 51) as u64 as f64;
        let ticks = self.rate(step).ticks.min(u64::MAX.into()) as u64 as f64;
        // Mostly every product is small enough to be exact as a float.
        if units.as_flattened().iter().fold(true, |all, &units| all & (units * ticks < most)) {
            pairs.for_each(|(cost, &units)| {
                *cost = (T::small(units * ticks, dropped) << shift) + extra
            });
        } else {
            pairs.for_each(|(cost, &units)| *cost = T::clamped(self.step(step, units)));
        }
        plane
    }

    /// No step of this kind costs less; where the pricing is uniform, each costs just this.
    #[inline]
    pub fn least_step(&self, step: Step) -> Ticks {
        self.ranks.lifted(self.rates[step.kind()].1.unwrap_or(Ticks::MAX), self.ranks.per_step)
    }

    pub fn has_free_steps(&self) -> bool {
        self.has_free_steps
    }

    pub fn link(&self, cost: f64) -> Ticks {
        let ticks = (rounded(cost * self.link.per_weight) as Ticks).saturating_mul(self.link.ticks);
        self.ranks.lifted(ticks, self.ranks.per_link)
    }

    pub fn switch(&self) -> Ticks {
        self.ranks.lifted(self.switch, 0)
    }

    /// No turn and switch in one cell cost more.
    pub fn dearest_turn(&self) -> Ticks {
        let turn = self.turns.iter().max().map_or(0, |price| price.saturating_mul(4));
        self.ranks.lifted(turn.saturating_add(self.switch), self.ranks.per_turn)
    }

    /// No turn and step, and no link, cost more.
    pub fn dearest_move(&self) -> Ticks {
        self.ranks.lifted(self.dearest, self.ranks.per_step).saturating_add(self.dearest_turn())
    }

    /// The price of a turn, whatever `max-turn` says; `None` where no bracket holds it.
    pub fn turn(&self, rules: &Rules, from: Heading, to: Heading) -> Option<Ticks> {
        if from == to {
            return Some(0);
        }
        let angle @ Angle { eighths, knights } = from.angle_to(to);
        let price = match (&rules.turn_cost, &self.turns[..]) {
            (TurnCost::PerRightAngle(_), &[wedge, knight]) if wedge >> 124 == 0 => {
                let part =
                    |times: i8, price: Ticks| i128::from(times) * price.min(1 << 124) as i128;
                (part(eighths / self.wedge, wedge) + part(knights, knight)) as Ticks
            }
            (TurnCost::PerRightAngle(_), _) => Ticks::MAX,
            (TurnCost::Brackets(_), prices) => prices[rules.bracket(angle)?],
        };
        Some(self.ranks.lifted(price, self.ranks.per_turn))
    }

    /// Whether both make the same ticks of the same numbers.
    pub fn counts_as(&self, other: &Pricing) -> bool {
        let terms = |pricing: &Pricing| {
            (pricing.rounds_steps, pricing.rates.map(|rate| rate.0), pricing.link)
        };
        terms(self) == terms(other) && self.turns == other.turns
    }

    /// The same with every price at nothing.
    pub(super) fn free(&self) -> Pricing {
        let rates = self.rates.map(|(_, least)| (Rate::default(), least.map(|_| 0)));
        let turns = vec![0; self.turns.len()];
        Pricing {
            is_uniform: true,
            has_free_steps: true,
            rates,
            link: Rate::default(),
            dearest: 0,
            turns,
            switch: 0,
            ..*self
        }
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

/// What the slope, the friction and the standoff make of a step's weight, where steps are rounded.
struct SlopeBounds {
    /// The slope's least factor, its least that must be priced closely, and its greatest, each for a unit of length.
    factors: [f64; 3],
    metres: f64,
    friction: Option<f64>,
    standoff: f64,
}

impl SlopeBounds {
    fn new(grid: &Grid, rules: &Rules, ranges: &Ranges) -> SlopeBounds {
        let is_timed = matches!(rules.slope_cost, Some(SlopeCost::Tobler | SlopeCost::Langmuir));
        let metres =
            if is_timed && rules.measure == Measure::Ground { grid.scale.metres } else { 1.0 };
        let steepest = ranges.relief / ranges.sides[0].0.min(ranges.sides[0].1);
        SlopeBounds {
            factors: rules
                .slope_cost
                .as_ref()
                .map_or([1.0; 3], |slope| slope.bounds(steepest))
                .map(|factor| factor * metres),
            metres,
            friction: rules.friction.filter(|_| rules.slope_cost.is_some()),
            standoff: if rules.has_standoff() { 1.0 + rules.standoff_cost } else { 1.0 },
        }
    }

    /// The least price of a step, its least above zero, and its greatest.
    fn step_bounds(&self, tariff: &Tariff, weights: &WeightRange) -> [f64; 3] {
        let bounds = |range: &WeightRange| {
            [range.least, range.least_above_zero.min(range.ceiling), range.ceiling]
        };
        let ([least, small, most], factors) =
            (bounds(weights), tariff.factors.as_ref().map_or([1.0; 3], bounds));
        // Of the cells that pay for a step, all but one may weigh nothing.
        let weights = [least, least.max(small / tariff.payers), most * self.standoff];
        std::array::from_fn(|at| {
            let weight = match self.friction {
                Some(_) if at == 1 => self.factors[at],
                Some(friction) => self.factors[at] + friction * weights[at],
                None => self.factors[at] * weights[at],
            };
            tariff.price.value() * tariff.lengths[at / 2] * weight * factors[at]
        })
    }

    fn rate(&self, ticks: f64, payers: f64) -> Rate {
        let (per_weight, per_slope) = match self.friction {
            Some(friction) => (ticks * friction / payers, ticks * self.metres),
            None => (ticks / payers, self.metres),
        };
        Rate { per_weight, per_slope, per_factor: 1.0, ticks: 1 }
    }
}

/// The cells whose mean weight a step pays.
fn payers(rules: &Rules, stride: Stride) -> f64 {
    f64::from(1 + 2 * u8::from(stride == Stride::Knight) + u8::from(rules.charge == Charge::Mean))
}

/// The length that a step is priced at, in cells or on the ground, where a cell has these sides.
fn priced_length(
    grid: &Grid,
    rules: &Rules,
    heading: Heading,
    sides @ (height, width): (f64, f64),
) -> Amount {
    let (given, stride) =
        (rules.lengths.as_ref().and_then(|lengths| lengths.of(heading)), heading.stride());
    let ground = grid.scale.length(heading, sides);
    let cells = match grid.scale.layer_height.filter(|_| stride == Stride::Vertical) {
        Some(height) => Amount::of(height / width),
        None => Amount::of(stride.length()),
    };
    match (rules.measure, given) {
        (Measure::Cells, _) => given.map_or(cells, Amount::of),
        (_, _) if height == width || stride == Stride::Vertical => {
            given.map_or(cells, Amount::of) * Amount::of(width)
        }
        (_, Some(given)) => Amount::of(given) * Amount::of(ground / cells.value()),
        (_, None) => Amount::of(ground),
    }
}

fn unit(quantum: Quantum) -> Amount {
    match quantum {
        Quantum::Decimal(millionths) => Amount::fraction(millionths, 1_000_000),
        Quantum::Real(least) => Amount::real(least / PARTS),
    }
}

/// The rate for numbers that are counted in `quantum`, one unit of which has this price.
fn rate(quantum: Quantum, ticks: Ticks) -> Rate {
    let per_weight = unit(quantum).value().recip();
    match (quantum, ticks) {
        (Quantum::Decimal(_), _) | (_, 0) => Rate { per_weight, ticks, ..Rate::default() },
        // To round the weight before the length would double the bits that a step needs.
        (Quantum::Real(_), _) => {
            Rate { per_weight: per_weight * ticks as f64, ticks: 1, ..Rate::default() }
        }
    }
}

/// The price of each bracket, or of a wedge and of the knight's angle.
fn turn_amounts(rules: &Rules, wedge: i8, has_knights: bool) -> Vec<Amount> {
    match &rules.turn_cost {
        &TurnCost::PerRightAngle(price) => {
            let knight = Amount::real(if has_knights { KNIGHT_DEGREES / 90.0 } else { 0.0 });
            vec![Amount::of(price) * Amount::fraction(wedge as u128, 2), Amount::of(price) * knight]
        }
        TurnCost::Brackets(brackets) => {
            brackets.iter().map(|bracket| Amount::of(bracket.1)).collect()
        }
    }
}
