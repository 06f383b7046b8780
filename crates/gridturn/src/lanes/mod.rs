//! The numbers that a search counts in, and rows of eight of them as vectors.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod level;

use std::fmt::Debug;
use std::ops::{Add, BitOr, BitXor, Mul, Shl, Shr, Sub};

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f64x8, i32x8, i64x8};
use prefetch_index::prefetch_index;

pub(crate) use level::{Level, dispatch};

use crate::model::{Ticks, WHOLE};

/// One cost for each cell of a tile, a row to a vector.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Plane<T>(pub [[T; 8]; 8]);

/// The costs of eight cells in a line.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(crate) struct Line<T>(pub [T; 8]);

impl<T: Lane> Line<T> {
    #[inline(always)]
    pub fn lower<S: Simd>(&mut self, simd: S, costs: T::Row<S>) {
        self.0 = costs.lesser(T::Row::load(simd, &self.0)).lanes();
    }
}

/// For each byte, a row that is 0 where the bit is set and infinite where it is not.
#[repr(align(64))]
pub(crate) struct Gates<T>([[T; 8]; 256]);

impl<T> Gates<T> {
    #[inline(always)]
    pub fn row(&self, cells: u8) -> &[T; 8] {
        &self.0[usize::from(cells)]
    }
}

pub(crate) trait Arithmetic:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
{
}

impl<
    T: Copy
        + Add<Output = T>
        + Sub<Output = T>
        + Mul<Output = T>
        + BitOr<Output = T>
        + BitXor<Output = T>,
> Arithmetic for T
{
}

/// A cost in ticks.
pub(crate) trait Lane:
    Arithmetic
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
    + Pod
    + Ord
    + From<i32>
    + Debug
    + Send
    + Sync
    + 'static
{
    /// No route. It is a run of ones, so that `|` applies it, and the sum of two still fits.
    const INF: Self;
    const MAX: Self;
    const BITS: u32;
    type Row<S: Simd>: Row<S, Self>;

    /// `ticks`, or `INF` if that is less.
    fn clamped(ticks: Ticks) -> Self;
    /// `times × self` for a whole `times`, or `INF` if that is less.
    fn times(self, times: f64) -> Self;
    fn ticks(self) -> Ticks;
    fn real(self) -> f64;
    fn gates() -> &'static Gates<Self>;

    /// A whole number from 0 to 2⁵¹, by a way that vectorises.
    fn small(value: f64) -> Self;

    /// False if this thread takes tiny floats for zero, as some libraries make it, and these lanes would suffer.
    fn is_usable() -> bool {
        Self::BITS != 64 || std::hint::black_box(f64::from_bits(1)) > 0.0
    }

    /// The sum of two costs of at most `INF`, likewise at most `INF`.
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        (self + other).min(Self::INF)
    }
}

macro_rules! lane {
    ($lane:ty, $row:ty) => {
        impl Lane for $lane {
            // As a float, no sum of two 64-bit costs may look like a NaN.
            const INF: Self = <$lane>::MAX / if <$lane>::BITS == 64 { 4 } else { 2 };
            const MAX: Self = <$lane>::MAX;
            const BITS: u32 = <$lane>::BITS;
            type Row<S: Simd> = $row;

            #[inline(always)]
            fn clamped(ticks: Ticks) -> Self {
                ticks.min(Self::INF as Ticks) as Self
            }

            #[inline(always)]
            fn times(self, times: f64) -> Self {
                self.checked_mul(times as Self).map_or(Self::INF, |product| product.min(Self::INF))
            }

            #[inline(always)]
            fn small(value: f64) -> Self {
                ((value + WHOLE).to_bits() - WHOLE.to_bits()) as Self
            }

            #[inline(always)]
            fn ticks(self) -> Ticks {
                self as Ticks
            }

            #[inline(always)]
            fn real(self) -> f64 {
                self as f64
            }

            #[inline(always)]
            fn gates() -> &'static Gates<Self> {
                static GATES: Gates<$lane> = {
                    let mut rows = [[<$lane>::INF; 8]; 256];
                    let mut at = 0;
                    while at < 256 * 8 {
                        if (at / 8) >> (at % 8) & 1 == 1 {
                            rows[at / 8][at % 8] = 0;
                        }
                        at += 1;
                    }
                    Gates(rows)
                };
                &GATES
            }
        }
    };
}

lane!(i32, i32x8<S>);
lane!(i64, i64x8<S>);
lane!(i128, Unpacked);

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
                    return avx2::$on_avx2(avx2, rows);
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

/// A row of 128-bit costs, for which no CPU has vectors.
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

    fn greater(self, other: Self) -> Self {
        self.zip(other, i128::max)
    }

    fn if_below(self, other: Self, yes: Self, no: Self) -> Self {
        Unpacked(std::array::from_fn(|i| if self.0[i] < other.0[i] { yes.0[i] } else { no.0[i] }))
    }

    fn any_below(self, other: Self) -> bool {
        (0..8).any(|i| self.0[i] < other.0[i])
    }

    fn least(self) -> i128 {
        self.0.into_iter().fold(i128::MAX, i128::min)
    }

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

/// The rows of a plane, as vectors.
pub(crate) type Rows<S, T> = [<T as Lane>::Row<S>; 8];

impl<T: Lane> Plane<T> {
    pub fn filled(value: T) -> Self {
        Plane([[value; 8]; 8])
    }

    #[inline(always)]
    pub fn of<S: Simd>(rows: Rows<S, T>) -> Self {
        let mut plane = Plane::filled(T::INF);
        plane.store(rows, false);
        plane
    }

    /// Has planes brought into the cache, for use a little later.
    #[inline(always)]
    pub fn prefetch(planes: &[Self]) {
        for plane in planes {
            (0..64)
                .step_by(64 / size_of::<T>())
                .for_each(|at| prefetch_index(plane.0.as_flattened(), at));
        }
    }

    // These are plain loops because a closure would not inherit the caller's instruction set.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, transposed: bool) -> Rows<S, T> {
        let mut rows = [T::Row::all(simd, T::INF); 8];
        for (row, lanes) in rows.iter_mut().zip(&self.0) {
            *row = T::Row::load(simd, lanes);
        }
        if transposed { T::Row::transposed(rows) } else { rows }
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, rows: Rows<S, T>, transposed: bool) {
        let rows = if transposed { T::Row::transposed(rows) } else { rows };
        for (lanes, row) in self.0.iter_mut().zip(&rows) {
            *lanes = row.lanes();
        }
    }
}
