//! What a step costs where it is taken. Every engine and the checker ask here.
//!
//! It is written once for N×N cells: one for a single step, and eight for a tile, where it vectorises.

use fearless_simd::Simd;

use super::{Model, Pricing, Step};
use crate::lanes::{Lane, Plane, Row, Rows, Ticks, rounded};
use crate::map::{Cell, Offset, Shape};
use crate::rules::{Charge, Measure};

pub(super) type Block<const N: usize> = [[f64; N]; N];

/// The values of N×N cells. Where a cell is off the map it gets some other's, or 0.
#[inline(always)]
pub(super) fn read<V: Copy + Default, const N: usize>(
    values: &[V],
    shape: Shape,
    corner: Cell,
) -> [[V; N]; N] {
    let mut block = [[V::default(); N]; N];
    for (down, row) in block.iter_mut().enumerate() {
        let first = shape.index(corner).wrapping_add(down * shape.cols);
        match values.get(first..).and_then(<[V]>::first_chunk) {
            Some(whole) => *row = *whole,
            None => *row = read_edge(values, first),
        }
    }
    block
}

#[cold]
fn read_edge<V: Copy + Default, const N: usize>(values: &[V], first: usize) -> [V; N] {
    std::array::from_fn(|col| values.get(first.wrapping_add(col)).copied().unwrap_or_default())
}

#[inline(always)]
pub(super) fn each<V: Copy, const N: usize>(
    values: &mut [[V; N]; N],
    others: &[[V; N]; N],
    with: impl Fn(V, V) -> V,
) {
    for (value, &other) in values.as_flattened_mut().iter_mut().zip(others.as_flattened()) {
        *value = with(*value, other);
    }
}

impl Model {
    /// The weights that steps pay, the standoff included.
    #[inline(always)]
    pub fn weights(&self) -> Option<&[f64]> {
        self.derived.weights.as_ref().or(self.grid.weights.as_ref()).map(|weights| &weights[..])
    }

    /// The cells that pay for a step, as offsets from the cell that it leaves.
    #[inline(always)]
    fn charged(&self, step: Step) -> impl Iterator<Item = Offset> + use<> {
        let (cells, len) = step.path(self.shape());
        (usize::from(self.rules.charge == Charge::Enter)..len).map(move |at| cells[at % 4])
    }

    /// For the step from each of N×N cells, how often it pays its [`Rate`](super::pricing::Rate): a whole number.
    #[inline(always)]
    fn units<const N: usize>(&self, pricing: &Pricing, step: Step, corner: Cell) -> Block<N> {
        let (rate, shape, mut units) = (pricing.rate(step), self.shape(), [[0.0; N]; N]);
        for at in self.charged(step) {
            // A closure would not inherit the caller's instruction set.
            let weights = match self.weights() {
                Some(weights) => read(weights, shape, corner.shifted(at)),
                None => [[1.0; N]; N],
            };
            // To round each weight by itself keeps the ties among them.
            match pricing.rounds_steps {
                false => each(&mut units, &weights, |sum, weight| {
                    sum + rounded(weight * rate.per_weight)
                }),
                true => each(&mut units, &weights, |sum, weight| sum + weight * rate.per_weight),
            }
        }
        if let Some(slope) = &self.rules.slope_cost {
            let mut factors = self.grades(step.heading, corner);
            slope.apply(&mut factors);
            match self.rules.friction {
                Some(_) => {
                    each(&mut units, &factors, |weight, factor| weight + factor * rate.per_slope)
                }
                None => {
                    each(&mut units, &factors, |weight, factor| weight * factor * rate.per_slope)
                }
            }
        }
        if let Some(weights) = self.grid.weights_for(step.heading) {
            let factors = read(&weights.factors, shape, corner);
            match pricing.rounds_steps {
                false => each(&mut units, &factors, |units, factor| {
                    units * rounded(factor * rate.per_factor)
                }),
                true => each(&mut units, &factors, |units, factor| units * factor),
            }
        }
        if pricing.rounds_steps {
            if self.rules.measure == Measure::Ground {
                self.by_ground_length(&mut units, step.heading, corner, |length| length);
            }
            units.as_flattened_mut().iter_mut().for_each(|units| *units = rounded(*units));
        }
        units
    }

    #[inline]
    pub fn step_ticks(&self, pricing: &Pricing, from: Cell, step: Step) -> Ticks {
        match pricing.is_uniform {
            true => pricing.least_step(step),
            false => self.weighed_step_ticks(pricing, from, step),
        }
    }

    fn weighed_step_ticks(&self, pricing: &Pricing, from: Cell, step: Step) -> Ticks {
        pricing.step(step, self.units::<1>(pricing, step, from)[0][0])
    }

    /// The cost of the motion with this number, the turn inside a bend included.
    #[inline]
    pub fn motion_ticks(&self, pricing: &Pricing, from: Cell, motion: usize) -> Ticks {
        let motion = &self.motions[motion];
        if !motion.is_bend() {
            return self.step_ticks(pricing, from, motion.first());
        }
        let steps =
            motion.steps().map(|(step, at)| self.step_ticks(pricing, from.shifted(at), step));
        steps.fold(self.bend_turn(pricing, motion), Ticks::saturating_add)
    }

    pub fn bend_turn(&self, pricing: &Pricing, motion: &super::Motion) -> Ticks {
        pricing.turn(&self.rules, motion.first().front(), motion.last().front()).unwrap_or(0)
    }

    /// [`Model::motion_ticks`] for the 8×8 cells from `corner` on, each at most `INF`.
    #[inline(always)]
    pub fn motion_costs<S: Simd, T: Lane>(
        &self,
        simd: S,
        pricing: &Pricing,
        corner: Cell,
        motion: usize,
    ) -> Rows<S, T> {
        let (motion, inf) = (&self.motions[motion], T::Row::<S>::all(simd, T::INF));
        let turn = if motion.is_bend() { self.bend_turn(pricing, motion) } else { 0 };
        let mut sums = [T::Row::all(simd, T::clamped(turn)); 8];
        for (step, at) in motion.steps() {
            let costs: Plane<T> = match pricing.is_uniform {
                true => Plane::filled(T::clamped(pricing.least_step(step))),
                false => pricing.steps(step, &self.units::<8>(pricing, step, corner.shifted(at))),
            };
            for (sum, costs) in sums.iter_mut().zip(&costs.0) {
                *sum = (*sum + T::Row::load(simd, costs)).lesser(inf);
            }
        }
        sums
    }
}
