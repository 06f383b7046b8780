//! The numbers that a search counts in. The modules below put them in vectors.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod level;
mod plane;
mod row;

use std::fmt::Debug;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

use bytemuck::Pod;
use fearless_simd::{Simd, i32x8, i64x8};

pub(crate) use level::{Level, dispatch};
pub(crate) use plane::{Line, Plane, Rows};
pub(crate) use row::Row;
use row::Unpacked;

/// A cost as a whole number. Sums saturate, and no search accepts a cost near the top of this type.
pub(crate) type Ticks = u128;

/// To add this to a smaller number rounds it, and leaves it in the low bits. Unlike `round` and
/// casts, that takes one instruction on every CPU.
pub(crate) const WHOLE: f64 = (1_u64 << 52) as f64;

/// The nearest whole number to one that is not negative, by a way that vectorises.
#[inline(always)]
pub(crate) fn rounded(value: f64) -> f64 {
    if value < WHOLE { value + WHOLE - WHOLE } else { value }
}

/// For each byte, a row that is 0 where the bit is set and infinite where it is not.
#[repr(align(64))]
pub(crate) struct Barriers<T>([[T; 8]; 256]);

impl<T> Barriers<T> {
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
    + BitAnd<Output = Self>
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
    fn ticks(self) -> Ticks;
    fn real(self) -> f64;
    fn barriers() -> &'static Barriers<Self>;

    /// A whole number from 0 to 2⁵¹ without its lowest bits, by a way that vectorises.
    fn small(value: f64, dropped: u32) -> Self;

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
            fn small(value: f64, dropped: u32) -> Self {
                (((value + WHOLE).to_bits() - WHOLE.to_bits()) >> dropped) as Self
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
            fn barriers() -> &'static Barriers<Self> {
                static BARRIERS: Barriers<$lane> = {
                    let mut rows = [[<$lane>::INF; 8]; 256];
                    let mut at = 0;
                    while at < 256 * 8 {
                        if (at / 8) >> (at % 8) & 1 == 1 {
                            rows[at / 8][at % 8] = 0;
                        }
                        at += 1;
                    }
                    Barriers(rows)
                };
                &BARRIERS
            }
        }
    };
}

lane!(i32, i32x8<S>);
lane!(i64, i64x8<S>);
lane!(i128, Unpacked);
