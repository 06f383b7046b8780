//! Chooses the tick: the amount in which every cost is a whole number.
//!
//! It is the largest amount that divides every decimal price. It is then divided further until each
//! price that is no decimal (√2, √5, the knight's angle) lies close to a whole number of ticks. Each
//! such number is rounded once, and its decimal multiples are counted from that, so 2√2 ties with √2 + √2.

use num_integer::Integer;

use super::weights::{F64_SLACK, millionths};
use crate::lanes::Ticks;

/// The relative error allowed in a rounded price.
pub(super) const TOLERANCE: f64 = 1e-8;

/// A price, as a fraction times a `basis` that is 1 for a decimal.
#[derive(Clone, Copy, Debug)]
pub(super) struct Amount {
    above: u128,
    below: u128,
    basis: f64,
}

impl Amount {
    pub const ONE: Amount = Amount { above: 1, below: 1, basis: 1.0 };

    pub fn fraction(above: u128, below: u128) -> Amount {
        let common = above.gcd(&below);
        Amount { above: above / common, below: below / common, basis: 1.0 }
    }

    /// A number that is never taken for a decimal.
    pub fn real(basis: f64) -> Amount {
        Amount { basis, ..Amount::ONE }
    }

    pub fn of(value: f64) -> Amount {
        millionths(value, F64_SLACK)
            .map_or(Amount::real(value), |parts| Amount::fraction(parts, 1_000_000))
    }

    pub fn value(self) -> f64 {
        self.above as f64 / self.below as f64 * self.basis
    }

    pub fn is_zero(self) -> bool {
        self.above == 0 || self.basis == 0.0
    }

    /// The largest amount that divides this one and another of the same basis.
    fn common(self, other: Amount) -> Option<Amount> {
        let below = (self.below / self.below.gcd(&other.below)).checked_mul(other.below)?;
        (self.basis == other.basis).then(|| Amount {
            above: self.above.gcd(&other.above),
            below,
            ..self
        })
    }
}

impl std::ops::Mul for Amount {
    type Output = Amount;

    fn mul(self, other: Amount) -> Amount {
        match self.above.checked_mul(other.above).zip(self.below.checked_mul(other.below)) {
            _ if self.is_zero() || other.is_zero() => Amount::fraction(0, 1),
            Some((above, below)) => {
                Amount { basis: self.basis * other.basis, ..Amount::fraction(above, below) }
            }
            None => Amount::real(self.value() * other.value()),
        }
    }
}

/// A tick, as the first of some units divided into a whole number of parts.
pub(super) struct Scale {
    /// For each basis, the largest amount that divides all prices with it.
    units: Vec<Amount>,
    parts: f64,
}

impl Scale {
    pub fn fitting(amounts: impl IntoIterator<Item = Amount>) -> Scale {
        let mut units: Vec<Amount> = Vec::new();
        for amount in amounts.into_iter().filter(|amount| !amount.is_zero()) {
            match units.iter_mut().find_map(|unit| unit.common(amount).map(|common| (unit, common)))
            {
                Some((unit, common)) => *unit = common,
                None => units.push(amount),
            }
        }
        let base = *units.first().unwrap_or(&Amount::ONE);
        let parts = units
            .iter()
            .skip(1)
            .fold(1.0, |parts, unit| parts * denominator(unit.value() / base.value() * parts));
        Scale { units, parts }
    }

    fn base(&self) -> Amount {
        *self.units.first().unwrap_or(&Amount::ONE)
    }

    /// Whether no price is rounded.
    pub fn is_exact(&self) -> bool {
        self.units.iter().all(|unit| unit.basis == 1.0)
    }

    /// How many ticks a value is, not rounded.
    pub fn real_ticks(&self, value: f64) -> f64 {
        value / self.base().value() * self.parts
    }

    /// Divides the tick until a value above zero has at least so many.
    pub fn refine(&mut self, value: f64, ticks: f64) {
        self.parts *= (ticks / self.real_ticks(value) * (1.0 - 1e-12)).ceil().clamp(1.0, f64::MAX);
    }

    /// The same by tens, which keeps more decimals whole.
    pub fn refine_by_tens(&mut self, value: f64, ticks: f64) {
        while self.real_ticks(value) < ticks && self.parts < 1e300 {
            self.parts *= 10.0;
        }
    }

    /// The amount must be one of those that the scale was fitted to.
    pub fn ticks(&self, amount: Amount) -> Ticks {
        let divides = |unit: &&Amount| {
            unit.basis == amount.basis
                && amount.above.is_multiple_of(unit.above)
                && unit.below.is_multiple_of(amount.below)
        };
        match self.units.iter().find(divides).filter(|_| !amount.is_zero()) {
            // `min` turns the NaN of two overflowed amounts into a cost that no search accepts.
            Some(unit) => (self.real_ticks(unit.value()).round().min(f64::MAX) as Ticks)
                .saturating_mul(amount.above / unit.above)
                .saturating_mul(unit.below / amount.below),
            None if amount.is_zero() => 0,
            None => Ticks::MAX,
        }
    }

    /// The tick as a quotient. Two whole numbers give a correctly rounded decimal.
    pub fn tick(&self) -> (f64, f64) {
        let base = self.base();
        if base.basis != 1.0 {
            return (base.value(), self.parts);
        }
        let parts = base.below as f64 * self.parts;
        // Halving is exact, and a divisor of 1 saves a field its divisions.
        let twos = f64::from(1 << (parts as u128).trailing_zeros().min(30));
        (base.above as f64 / twos, parts / twos)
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
