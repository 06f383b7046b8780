//! Where the portable vector operations are slow on AVX2. Each kernel is small, so that it is inlined.

use std::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::{Avx2, i32x8, i64x4, i64x8};

/// Transposes in half the shuffles that three rounds of `interleave` take.
#[inline(always)]
pub(super) fn transposed_32<S: Simd>(avx2: Avx2, mut rows: [i32x8<S>; 8]) -> [i32x8<S>; 8] {
    for (a, b) in [(0, 2), (1, 3), (4, 6), (5, 7), (0, 1), (2, 3), (4, 5), (6, 7)] {
        (*rows[a], *rows[b]) =
            cast_pair(zip_32(avx2, bytemuck::cast(*rows[a]), bytemuck::cast(*rows[b])));
    }
    for a in 0..4 {
        (*rows[a], *rows[a + 4]) =
            cast_pair(zip_128(avx2, bytemuck::cast(*rows[a]), bytemuck::cast(*rows[a + 4])));
    }
    rows
}

/// Transposes four blocks of 4×4, and swaps two of them.
#[inline(always)]
pub(super) fn transposed_64<S: Simd>(avx2: Avx2, rows: [i64x8<S>; 8]) -> [i64x8<S>; 8] {
    let mut halves = [[*rows[0].split().0; 2]; 8];
    for (top, half) in [(0, 0), (0, 1), (4, 0), (4, 1)] {
        let mut block = [bytemuck::Zeroable::zeroed(); 4];
        for (lanes, row) in block.iter_mut().zip(&rows[top..]) {
            *lanes = bytemuck::cast::<_, [__m256i; 2]>(**row)[half];
        }
        let (upper, lower) = (zip_64(avx2, block[0], block[1]), zip_64(avx2, block[2], block[3]));
        let (col, side) = (4 * half, top / 4);
        (halves[col][side], halves[col + 2][side]) = cast_pair(zip_128(avx2, upper.0, lower.0));
        (halves[col + 1][side], halves[col + 3][side]) = cast_pair(zip_128(avx2, upper.1, lower.1));
    }
    let (simd, mut columns) = (rows[0].token(), rows);
    for (column, [left, right]) in columns.iter_mut().zip(halves) {
        *column = i64x4::load_array(simd, left).combine(i64x4::load_array(simd, right));
    }
    columns
}

#[inline(always)]
fn cast_pair<T: bytemuck::Pod>((a, b): (__m256i, __m256i)) -> (T, T) {
    (bytemuck::cast(a), bytemuck::cast(b))
}

macro_rules! zips {
    ($($name:ident: $low:expr, $high:expr;)*) => {$(
        fearless_simd::kernel!(
            #[inline(always)]
            fn $name(_avx2: Avx2, a: __m256i, b: __m256i) -> (__m256i, __m256i) {
                ($low(a, b), $high(a, b))
            }
        );
    )*};
}

zips! {
    zip_32: _mm256_unpacklo_epi32, _mm256_unpackhi_epi32;
    zip_64: _mm256_unpacklo_epi64, _mm256_unpackhi_epi64;
    zip_128: _mm256_permute2x128_si256::<0x20>, _mm256_permute2x128_si256::<0x31>;
}
