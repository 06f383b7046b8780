//! The kinds of number that routes are counted in.

use num_bigint::BigUint;

/// A kind of number to count in.
pub(crate) trait Tally {
    type Number: Clone + Default;

    fn one(&self) -> Self::Number;
    fn add(&self, sum: &mut Self::Number, more: &Self::Number);
    /// The bytes that a number holds on the heap.
    fn bytes(number: &Self::Number) -> usize;
}

pub(crate) struct Modulo(pub u64);
pub(crate) struct Exact;

impl Tally for Modulo {
    type Number = u64;

    fn one(&self) -> u64 {
        1 % self.0
    }

    fn add(&self, sum: &mut u64, more: &u64) {
        *sum = (*sum + more).min((*sum + more).wrapping_sub(self.0));
    }

    fn bytes(_: &u64) -> usize {
        0
    }
}

impl Tally for Exact {
    type Number = BigUint;

    fn one(&self) -> BigUint {
        1_u8.into()
    }

    fn add(&self, sum: &mut BigUint, more: &BigUint) {
        *sum += more;
    }

    fn bytes(number: &BigUint) -> usize {
        32 + number.bits() as usize / 8
    }
}

/// Counts to sixteen digits, at any size and in a fixed space. That is all that the odds of a draw need.
pub(super) struct Rough;

/// A float times a power of [`Rough::BASE`].
#[derive(Clone, Copy, Default)]
pub(super) struct Large(f64, i32);

impl Rough {
    const BASE: f64 = 1e150;
}

impl Large {
    /// This number in units of the other's power of the base, which is no lower.
    pub fn beside(self, other: Large) -> f64 {
        if self.1 == other.1 { self.0 } else { self.0 * Rough::BASE.powi(self.1 - other.1) }
    }
}

impl Tally for Rough {
    type Number = Large;

    fn one(&self) -> Large {
        Large(1.0, 0)
    }

    fn add(&self, sum: &mut Large, &more: &Large) {
        let (greater, lesser) = if sum.1 >= more.1 { (*sum, more) } else { (more, *sum) };
        let value = greater.0 + lesser.beside(greater);
        *sum = if value < Rough::BASE {
            Large(value, greater.1)
        } else {
            Large(value / Rough::BASE, greater.1 + 1)
        };
    }

    fn bytes(_: &Large) -> usize {
        0
    }
}
