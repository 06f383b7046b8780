//! Numbers as binary files store them.

use half::f16;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Unsigned,
    Signed,
    Float,
}

#[derive(Clone, Copy)]
pub(super) struct Sample {
    kind: Kind,
    pub size: usize,
    pub big_endian: bool,
}

impl Sample {
    pub fn new(kind: Kind, size: usize, big_endian: bool) -> Option<Sample> {
        let known = matches!(size, 2 | 4 | 8) || (size == 1 && kind != Kind::Float);
        known.then_some(Sample { kind, size, big_endian })
    }

    /// The number at place `at` in an array of them.
    #[inline]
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

    /// What `number` becomes when it is stored in a float of this size.
    pub fn round(self, number: f64) -> f64 {
        match (self.kind, self.size) {
            (Kind::Float, 2) => f16::from_f64(number).into(),
            // The largest float is a usual no-data value, and is often written with few digits.
            (Kind::Float, 4) if (number.abs() / f64::from(f32::MAX) - 1.0).abs() < 1e-5 => {
                f64::from(f32::MAX).copysign(number)
            }
            (Kind::Float, 4) => (number as f32).into(),
            _ => number,
        }
    }
}
