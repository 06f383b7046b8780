//! Eight costs as one vector, for each width of lane.

use std::ops::{Add, BitOr, BitXor, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f64x8, i32x8, i64x8};

use super::Arithmetic;

/// Eight costs, worked on together.
pub(crate) trait Row<S: Simd, T>: Arithmetic {
    fn load(simd: S, lanes: &[T; 8]) -> Self;
    fn all(simd: S, value: T) -> Self;
    fn lanes(self) -> [T; 8];
    /// Only for costs, and sums of two: no lane may be negative.
    fn lesser(self, other: Self) -> Self;
    fn greater(self, other: Self) -> Self;
    /// `yes` in the lanes where `self < other`, and `no` in the rest.
    fn if_below(self, other: Self, yes: Self, no: Self) -> Self;
    fn any_below(self, other: Self) -> bool;
    fn least(self) -> T;
    /// The eight lanes from `BY` on, of `self` followed by `next`.
    fn window<const BY: usize>(self, next: Self) -> Self;
    fn transposed(rows: [Self; 8]) -> [Self; 8];
}

macro_rules! vector_row {
    ($vector:ident, $lane:ty, $float:ident, $on_avx2:ident) => {
        impl<S: Simd> Row<S, $lane> for $vector<S> {
            #[inline(always)]
            fn load(simd: S, lanes: &[$lane; 8]) -> Self {
                Self::load_array_ref(simd, lanes)
            }

            #[inline(always)]
            fn all(simd: S, value: $lane) -> Self {
                Self::splat(simd, value)
            }

            #[inline(always)]
            fn lanes(self) -> [$lane; 8] {
                self.to_array()
            }

            #[inline(always)]
            fn lesser(self, other: Self) -> Self {
                // WebAssembly's minimum of floats looks for NaN, and is slower than to compare and choose.
                if <$lane>::BITS == 64 && cfg!(target_arch = "wasm32") {
                    return self.if_below(other, self, other);
                }
                // AVX2 has no minimum of 64-bit integers, but costs are ordered as the floats with their bits are.
                if <$lane>::BITS == 64 {
                    return self.bitcast::<$float<S>>().min(other.bitcast::<$float<S>>()).bitcast();
                }
                self.min(other)
            }

            #[inline(always)]
            fn greater(self, other: Self) -> Self {
                self.max(other)
            }

            #[inline(always)]
            fn if_below(self, other: Self, yes: Self, no: Self) -> Self {
                self.simd_lt(other).select(yes, no)
            }

            #[inline(always)]
            fn any_below(self, other: Self) -> bool {
                self.simd_lt(other).any_true()
            }

            #[inline(always)]
            fn least(self) -> $lane {
                self.reduce_min()
            }

            #[inline(always)]
            fn window<const BY: usize>(self, next: Self) -> Self {
                self.slide::<BY>(next)
            }

            #[inline(always)]
            fn transposed(mut rows: [Self; 8]) -> [Self; 8] {
                #[cfg(target_arch = "x86_64")]
                if let fearless_simd::Level::Avx2(avx2) = rows[0].token().level() {
                    return super::avx2::$on_avx2(avx2, rows);
                }
                for _ in 0..3 {
                    let before = rows;
                    for i in 0..4 {
                        (rows[2 * i], rows[2 * i + 1]) = before[i].interleave(before[i + 4]);
                    }
                }
                rows
            }
        }
    };
}

vector_row!(i32x8, i32, f32x8, transposed_32);
vector_row!(i64x8, i64, f64x8, transposed_64);

/// A row of 128-bit costs, for which no CPU has vectors. Inlined, its operations would be much code for a rare case.
#[derive(Clone, Copy)]
pub(crate) struct Unpacked([i128; 8]);

impl Unpacked {
    fn zip(self, other: Self, with: impl Fn(i128, i128) -> i128) -> Self {
        Unpacked(std::array::from_fn(|i| with(self.0[i], other.0[i])))
    }
}

macro_rules! unpacked_operators {
    ($($operator:ident::$method:ident),*) => {$(
        impl $operator for Unpacked {
            type Output = Self;

            #[inline(never)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, $operator::$method)
            }
        }
    )*};
}

unpacked_operators!(Add::add, Sub::sub, Mul::mul, BitOr::bitor, BitXor::bitxor);

impl<S: Simd> Row<S, i128> for Unpacked {
    fn load(_: S, lanes: &[i128; 8]) -> Self {
        Unpacked(*lanes)
    }

    fn all(_: S, value: i128) -> Self {
        Unpacked([value; 8])
    }

    fn lanes(self) -> [i128; 8] {
        self.0
    }

    #[inline(never)]
    fn lesser(self, other: Self) -> Self {
        self.zip(other, i128::min)
    }

    #[inline(never)]
    fn greater(self, other: Self) -> Self {
        self.zip(other, i128::max)
    }

    #[inline(never)]
    fn if_below(self, other: Self, yes: Self, no: Self) -> Self {
        Unpacked(std::array::from_fn(|i| if self.0[i] < other.0[i] { yes.0[i] } else { no.0[i] }))
    }

    #[inline(never)]
    fn any_below(self, other: Self) -> bool {
        (0..8).any(|i| self.0[i] < other.0[i])
    }

    #[inline(never)]
    fn least(self) -> i128 {
        self.0.into_iter().fold(i128::MAX, i128::min)
    }

    #[inline(never)]
    fn window<const BY: usize>(self, next: Self) -> Self {
        Unpacked(std::array::from_fn(
            |i| if i + BY < 8 { self.0[i + BY] } else { next.0[i + BY - 8] },
        ))
    }

    #[inline(never)]
    fn transposed(rows: [Self; 8]) -> [Self; 8] {
        std::array::from_fn(|row| Unpacked(rows.map(|other| other.0[row])))
    }
}
