//! What the prices need to know of a grid's weights: their range and their common divisor.

use std::collections::BTreeSet;

use num_integer::Integer;

use crate::lanes::{Level, WHOLE, dispatch};
use crate::map::{Area, Cell, Grid, Shape};
use crate::support::{Meter, Result, memory};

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

#[inline(always)]
fn is_round(weight: f64) -> bool {
    (weight < 1e6) & is_whole(weight * 1e3, F64_SLACK)
}

#[inline(always)]
fn is_whole(value: f64, slack: f64) -> bool {
    (value + WHOLE - WHOLE - value).abs() <= slack * value
}

/// A summary of some weights.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct WeightRange {
    pub least: f64,
    pub least_above_zero: f64,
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
#[derive(Clone, Copy)]
pub(super) enum Quantum {
    /// Every weight is a whole multiple of this many millionths.
    Decimal(u128),
    /// The weights are arbitrary, and none above zero is less than this.
    Real(f64),
}

impl WeightRange {
    const EMPTY: WeightRange = WeightRange {
        least: f64::INFINITY,
        least_above_zero: f64::INFINITY,
        ceiling: 0.0,
        has_round: false,
        divisor: Some(0),
        unit: 0.0,
        slack: F64_SLACK,
    };

    /// The range of the weights whose places `count`.
    pub fn of(weights: &[f64], counts: impl Fn(usize) -> bool) -> WeightRange {
        WeightRange::of_some(weights, counts).or_one()
    }

    fn of_some(weights: &[f64], counts: impl Fn(usize) -> bool) -> WeightRange {
        let (mut range, level) = (WeightRange::EMPTY, Level::fastest());
        for (first, weights) in (0..).step_by(64).zip(weights.chunks(64)) {
            // A test of many weights vectorises, and most tell nothing new.
            if !dispatch!(level, _ => weights.iter().fold(true, |all, &weight| all & range.covers(weight)))
            {
                for (at, &weight) in (first..).zip(weights) {
                    if !range.covers(weight) && counts(at) {
                        range.add(weight);
                    }
                }
            }
        }
        range
    }

    /// Prices need some weight above zero to be counted in.
    fn or_one(mut self) -> WeightRange {
        if self.least_above_zero.is_infinite() {
            self.add(1.0);
        }
        self
    }

    fn join(self, other: WeightRange) -> WeightRange {
        let divisor = self.divisor.zip(other.divisor).map(|(a, b)| a.gcd(&b));
        WeightRange {
            least: self.least.min(other.least),
            least_above_zero: self.least_above_zero.min(other.least_above_zero),
            has_round: self.has_round | other.has_round,
            ceiling: self.ceiling.max(other.ceiling),
            divisor,
            unit: divisor.unwrap_or(1) as f64 / 1e6,
            slack: self.slack.max(other.slack),
        }
    }

    /// Whether to add this weight would surely change nothing.
    #[inline(always)]
    fn covers(&self, weight: f64) -> bool {
        (weight >= self.least_above_zero)
            & (weight <= self.ceiling)
            & (self.has_round | !is_round(weight))
            & (self.divisor.is_none() | self.divides(weight))
            | (weight == 0.0) & (self.least == 0.0)
    }

    #[inline(always)]
    fn divides(&self, weight: f64) -> bool {
        // Past a billion the slack could hide a difference in the sixth place.
        (weight <= 1e9) & is_whole(weight / self.unit, self.slack)
    }

    #[inline]
    fn add(&mut self, weight: f64) {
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

/// The weights that are summed up together.
const CHUNK: usize = 1 << 13;

/// The range of a grid's open cells, as a tree over chunks of them.
///
/// An edit sums up its chunks again and joins the results as a new grid would. So it leaves no trace
/// of what was there before, and takes no look at the rest of the map.
#[derive(Clone)]
pub(super) struct WeightRanges {
    /// A node at `n` joins those at `2n` and `2n + 1`, and the chunks are the second half. Empty without weights.
    tree: Vec<WeightRange>,
    stale: Vec<usize>,
}

impl WeightRanges {
    pub fn of(grid: &Grid, meter: &mut Meter<'_>) -> Result<WeightRanges> {
        let chunks = grid.weights.as_ref().map_or(0, |weights| weights.len().div_ceil(CHUNK));
        let mut ranges = WeightRanges {
            tree: memory::filled(2 * chunks, WeightRange::EMPTY)?,
            stale: Vec::new(),
        };
        for node in (1..2 * chunks).rev() {
            ranges.sum_up(grid, node);
            meter.spend(CHUNK / 64)?;
        }
        Ok(ranges)
    }

    pub fn all(&self) -> WeightRange {
        self.tree.get(1).unwrap_or(&WeightRange::EMPTY).or_one()
    }

    /// Notes that weights or walls have changed in an area.
    pub fn touch(&mut self, shape: Shape, area: &Area) {
        for row in area.bands(shape).flatten().filter(|_| !self.tree.is_empty()) {
            let [first, last] = [area.cols.start, area.cols.end - 1]
                .map(|col| shape.index(Cell::new(row, col)) / CHUNK);
            let known = usize::from(self.stale.last() == Some(&first));
            self.stale.extend(first + known..=last);
        }
    }

    /// Takes in all such changes.
    pub fn update(&mut self, grid: &Grid) {
        let chunks = grid.weights.as_ref().map_or(0, |weights| weights.len().div_ceil(CHUNK));
        if self.tree.len() != 2 * chunks {
            (self.tree, self.stale) = (vec![WeightRange::EMPTY; 2 * chunks], (0..chunks).collect());
        }
        let mut stale: BTreeSet<usize> = self.stale.drain(..).map(|chunk| chunks + chunk).collect();
        while let Some(node) = stale.pop_last() {
            self.sum_up(grid, node);
            stale.extend((node > 1).then_some(node / 2));
        }
    }

    fn sum_up(&mut self, grid: &Grid, node: usize) {
        self.tree[node] = match node.checked_sub(self.tree.len() / 2).zip(grid.weights.as_ref()) {
            Some((chunk, weights)) => {
                let (first, cols) = (chunk * CHUNK, grid.cols());
                let is_open = |at: usize| {
                    grid.open.contains(Cell::new((first + at) / cols, (first + at) % cols))
                };
                WeightRange::of_some(&weights[first..weights.len().min(first + CHUNK)], is_open)
            }
            None => self.tree[2 * node].join(self.tree[2 * node + 1]),
        };
    }
}
