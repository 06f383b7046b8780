//! Numbers as binary files store them.

use half::f16;

use crate::read::value::Precision;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Unsigned,
    Signed,
    Float,
}

#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub kind: Kind,
    pub size: usize,
    pub big_endian: bool,
}

impl Sample {
    pub fn new(kind: Kind, size: usize, big_endian: bool) -> Option<Sample> {
        let known = matches!(size, 2 | 4 | 8) || (size == 1 && kind != Kind::Float);
        known.then_some(Sample { kind, size, big_endian })
    }

    /// The number at place `at` in an array of them.
    #[inline(always)]
    pub fn get(self, array: &[u8], at: usize) -> f64 {
        let bytes = &array[at * self.size..][..self.size];
        let append = |bits: u64, byte: &u8| bits << 8 | u64::from(*byte);
        let bits = match self.big_endian {
            true => bytes.iter().fold(0, append),
            false => bytes.iter().rfold(0, append),
        };
        let unused = 64 - 8 * self.size;
        match (self.kind, self.size) {
            (Kind::Unsigned, _) => bits as f64,
            (Kind::Signed, _) => ((bits << unused) as i64 >> unused) as f64,
            (Kind::Float, 2) => f16::from_bits(bits as u16).into(),
            (Kind::Float, 4) => f32::from_bits(bits as u32).into(),
            (Kind::Float, _) => f64::from_bits(bits),
        }
    }

    /// Fills `numbers` with every `step`th in the array.
    pub fn fill(self, array: &[u8], step: usize, numbers: &mut [f64]) {
        #[inline(always)]
        fn fill(sample: Sample, array: &[u8], step: usize, numbers: &mut [f64]) {
            numbers.iter_mut().zip(0..).for_each(|(to, at)| *to = sample.get(array, at * step));
        }
        // A loop for each size is several times as fast as one for all.
        match self.size {
            1 => fill(Sample { size: 1, ..self }, array, step, numbers),
            2 => fill(Sample { size: 2, ..self }, array, step, numbers),
            4 => fill(Sample { size: 4, ..self }, array, step, numbers),
            _ => fill(Sample { size: 8, ..self }, array, step, numbers),
        }
    }

    /// What `number` becomes when it is stored as one of these, and what it may have stood for:
    /// the largest float is often written with few digits.
    pub fn stored(self, number: f64) -> [f64; 2] {
        let largest = f64::from(f32::MAX).copysign(number);
        match (self.kind, self.size) {
            (Kind::Float, 2) => [f16::from_f64(number).into(); 2],
            (Kind::Float, 4) if (number / largest - 1.0).abs() < 1e-5 => {
                [(number as f32).into(), largest]
            }
            (Kind::Float, 4) => [(number as f32).into(); 2],
            _ => [number; 2],
        }
    }

    pub fn precision(self) -> Precision {
        match (self.kind, self.size) {
            (Kind::Float, 8) => Precision::Double,
            (Kind::Float, _) => Precision::Single,
            _ => Precision::Exact,
        }
    }
}
