//! What the prices need to know of a grid's weights: their range and their common divisor.

use num_integer::Integer;

use crate::lanes::{Level, dispatch};
use crate::{Cell, Grid};

/// How far an `f64` or an `f32` may lie from the decimal that it stands for, relative to it.
pub(super) const F64_SLACK: f64 = 2.0 * f64::EPSILON;
const F32_SLACK: f64 = f32::EPSILON as f64 / 2.0;

/// `value` in millionths, if it is within `slack` of a decimal with at most six places.
pub(super) fn millionths(value: f64, slack: f64) -> Option<u128> {
    (0..=6).find_map(|places| {
        let scaled = value * f64::from(10_u32.pow(places));
        (scaled < 2_f64.powi(53) && is_whole(scaled, slack))
            .then(|| scaled.round() as u128 * 10_u128.pow(6 - places))
    })
}

/// To add this to a smaller number rounds it, and leaves it in the low bits. Unlike `round` and
/// casts, that takes one instruction on every CPU.
pub(crate) const WHOLE: f64 = (1_u64 << 52) as f64;

#[inline(always)]
fn is_round(weight: f64) -> bool {
    (weight < 1e6) & is_whole(weight * 1e3, F64_SLACK)
}

#[inline(always)]
fn is_whole(value: f64, slack: f64) -> bool {
    (value + WHOLE - WHOLE - value).abs() <= slack * value
}

/// A summary that takes in one weight at a time, so an edit updates it without a look at the other cells.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct WeightRange {
    pub least: f64,
    least_above_zero: f64,
    /// Whether some weight has at most three places.
    has_round: bool,
    /// A power of two that no weight is above.
    pub ceiling: f64,
    /// The greatest common divisor in millionths, while every weight is a decimal.
    divisor: Option<u128>,
    /// The same as a number, for a quick test of the next weight.
    unit: f64,
    slack: f64,
}

/// What the weights are counted in.
pub(super) enum Quantum {
    /// Every weight is a whole multiple of this many millionths.
    Decimal(u128),
    /// The weights are arbitrary, and none above zero is less than this.
    Real(f64),
}

impl WeightRange {
    pub fn of(grid: &Grid) -> WeightRange {
        let (least, unit, level) = (f64::INFINITY, 0.0, Level::fastest());
        let mut range = WeightRange {
            least,
            least_above_zero: least,
            ceiling: 0.0,
            has_round: false,
            divisor: Some(0),
            unit,
            slack: F64_SLACK,
        };
        for (row, weights) in
            grid.weights.iter().flat_map(|all| all.chunks(grid.cols())).enumerate()
        {
            for (first, weights) in (0..).step_by(64).zip(weights.chunks(64)) {
                // A test of many weights vectorises, and most tell nothing new.
                if dispatch!(level, _ => weights.iter().fold(true, |all, &weight| all & range.covers(weight)))
                {
                    continue;
                }
                for (col, &weight) in (first..).zip(weights) {
                    if grid.open.contains(Cell::new(row, col)) {
                        range.add(weight);
                    }
                }
            }
        }
        if range.least_above_zero.is_infinite() {
            range.add(1.0);
        }
        range
    }

    /// Whether to add this weight would surely change nothing.
    #[inline(always)]
    fn covers(&self, weight: f64) -> bool {
        (weight >= self.least_above_zero)
            & (weight <= self.ceiling)
            & (self.has_round | !is_round(weight))
            & (self.divisor.is_none() | self.divides(weight))
    }

    #[inline(always)]
    fn divides(&self, weight: f64) -> bool {
        // Past a billion the slack could hide a difference in the sixth place.
        (weight <= 1e9) & is_whole(weight / self.unit, self.slack)
    }

    #[inline]
    pub fn add(&mut self, weight: f64) {
        if weight < self.least_above_zero {
            self.least = self.least.min(weight);
            if weight == 0.0 {
                return;
            }
            self.least_above_zero = weight;
        }
        if self.ceiling < weight {
            const FRACTION: u64 = (1 << 52) - 1;
            self.ceiling = f64::from_bits((weight.to_bits() + FRACTION) & !FRACTION).min(f64::MAX);
        }
        self.has_round |= is_round(weight);
        if let Some(divisor) = self.divisor
            && !self.divides(weight)
        {
            let decimal = millionths(weight, self.slack).or_else(|| {
                self.slack = F32_SLACK;
                millionths(weight, F32_SLACK)
            });
            self.divisor = decimal.map(|decimal| decimal.gcd(&divisor));
            self.unit = self.divisor.unwrap_or(1) as f64 / 1e6;
        }
    }

    pub fn quantum(&self) -> Quantum {
        // Above 10 or so, any number passes for a decimal in single precision; its divisor then means nothing.
        let by_chance = self.slack == F32_SLACK && self.least_above_zero > 1e6 * self.unit;
        match self.divisor {
            Some(divisor) if !by_chance => Quantum::Decimal(divisor),
            // A stray real weight must not break the ties among round ones.
            _ if self.has_round => {
                let tenths = std::iter::successors(Some(1e6), |power| Some(power / 10.0));
                Quantum::Real(
                    tenths
                        .take(300)
                        .find(|&power| power <= self.least_above_zero)
                        .unwrap_or(self.least_above_zero),
                )
            }
            _ => Quantum::Real(self.least_above_zero),
        }
    }
}
