//! The instruction set that vector code runs on, chosen at run time.
//!
//! Each set is another copy of every kernel to compile and to test. So x86-64 has two: AVX2, whose
//! vectors just fit a row of a tile, and SSE2, which every such CPU has.

#[derive(Clone, Copy, Debug)]
pub(crate) enum Level {
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2, fearless_simd::Sse2),
    #[cfg(target_arch = "x86_64")]
    Sse2(fearless_simd::Sse2),
    /// The best that another kind of CPU has.
    #[cfg(not(target_arch = "x86_64"))]
    Native(fearless_simd::Level),
}

impl Level {
    /// Each set that this CPU has, the fastest first.
    pub fn all() -> impl Iterator<Item = Level> {
        let best = fearless_simd::Level::new();
        let levels = [
            #[cfg(target_arch = "x86_64")]
            best.as_avx2().zip(best.as_sse2()).map(|(avx2, sse2)| Level::Avx2(avx2, sse2)),
            #[cfg(target_arch = "x86_64")]
            best.as_sse2().map(Level::Sse2),
            #[cfg(not(target_arch = "x86_64"))]
            Some(Level::Native(best)),
        ];
        levels.into_iter().flatten()
    }

    pub fn fastest() -> Level {
        Level::all().next().expect("every CPU has its baseline")
    }

    pub fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(..) => "AVX2",
            #[cfg(target_arch = "x86_64")]
            Level::Sse2(_) => "SSE2",
            #[cfg(not(target_arch = "x86_64"))]
            Level::Native(_) if cfg!(target_arch = "aarch64") => "NEON",
            #[cfg(not(target_arch = "x86_64"))]
            Level::Native(_) => "portable",
        }
    }
}

/// Evaluates `$work` with the instructions of `$level`, and its token as `$simd`. Only what is inlined into it gets them.
///
/// Work on a `$lane` that no vector holds is compiled once, for the baseline.
macro_rules! dispatch {
    ($level:expr, $simd:pat => $work:expr) => {
        dispatch!($level, $simd in i32 => $work)
    };
    ($level:expr, $simd:pat in $lane:ty => $work:expr) => {
        match $level {
            #[cfg(target_arch = "x86_64")]
            $crate::lanes::Level::Avx2(token, _) if const { size_of::<$lane>() <= 8 } => dispatch!(@with token, $simd => $work),
            #[cfg(target_arch = "x86_64")]
            $crate::lanes::Level::Avx2(_, token) | $crate::lanes::Level::Sse2(token) => dispatch!(@with token, $simd => $work),
            #[cfg(not(target_arch = "x86_64"))]
            $crate::lanes::Level::Native(level) => fearless_simd::dispatch!(level, $simd => $work),
        }
    };
    (@with $token:ident, $simd:pat => $work:expr) => {{
        let $simd = $token;
        fearless_simd::Simd::vectorize($token, #[inline(always)] || $work)
    }};
}
pub(crate) use dispatch;
