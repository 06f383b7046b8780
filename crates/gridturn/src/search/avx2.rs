//! Transposition on AVX2, where the portable way by `interleave` takes two to three times the shuffles.

use std::arch::x86_64::*;

use bytemuck::cast;

fearless_simd::kernel!(
    #[inline(always)]
    pub(super) fn transposed_32(_avx2: Avx2, rows: [[i32; 8]; 8]) -> [[i32; 8]; 8] {
        let mut rows: [__m256i; 8] = cast(rows);
        for (a, b) in [(0, 2), (1, 3), (4, 6), (5, 7), (0, 1), (2, 3), (4, 5), (6, 7)] {
            (rows[a], rows[b]) =
                (_mm256_unpacklo_epi32(rows[a], rows[b]), _mm256_unpackhi_epi32(rows[a], rows[b]));
        }
        for a in 0..4 {
            let (top, bottom) = (rows[a], rows[a + 4]);
            rows[a] = _mm256_permute2x128_si256::<0x20>(top, bottom);
            rows[a + 4] = _mm256_permute2x128_si256::<0x31>(top, bottom);
        }
        cast(rows)
    }
);

fearless_simd::kernel!(
    #[inline(always)]
    pub(super) fn transposed_64(_avx2: Avx2, rows: [[i64; 8]; 8]) -> [[i64; 8]; 8] {
        let rows: [[__m256i; 2]; 8] = cast(rows);
        let mut columns = rows;
        for (top, half) in [(0, 0), (0, 1), (4, 0), (4, 1)] {
            let [a, b, c, d] =
                [rows[top][half], rows[top + 1][half], rows[top + 2][half], rows[top + 3][half]];
            let even = (_mm256_unpacklo_epi64(a, b), _mm256_unpacklo_epi64(c, d));
            let odd = (_mm256_unpackhi_epi64(a, b), _mm256_unpackhi_epi64(c, d));
            for (col, (upper, lower)) in [(4 * half, even), (4 * half + 1, odd)] {
                columns[col][top / 4] = _mm256_permute2x128_si256::<0x20>(upper, lower);
                columns[col + 2][top / 4] = _mm256_permute2x128_si256::<0x31>(upper, lower);
            }
        }
        cast(columns)
    }
);
