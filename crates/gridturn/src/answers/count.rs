//! How many routes there are.

use std::fmt;

use num_bigint::BigUint;

use crate::support::error::Reason;
use crate::support::stats::Stats;

/// A number of routes, of any size. As text it is the number in decimal.
#[derive(Clone, Debug)]
pub struct Count {
    pub(crate) value: BigUint,
    pub(crate) modulus: Option<u64>,
    pub(crate) reason: Option<Reason>,
    pub(crate) stats: Stats,
}

impl Count {
    /// The number, if it is below 2⁶⁴.
    pub fn to_u64(&self) -> Option<u64> {
        u64::try_from(&self.value).ok()
    }

    /// The number in base 256, lowest byte first, for a big-integer library of your choice.
    pub fn to_le_bytes(&self) -> Vec<u8> {
        self.value.to_bytes_le()
    }

    /// The modulus by which the number is reduced, if any.
    pub fn modulus(&self) -> Option<u64> {
        self.modulus
    }

    /// Why there is no route. A count by a modulus reports only a blocked end, since 0 may be a remainder.
    pub fn reason(&self) -> Option<Reason> {
        self.reason
    }

    /// The work that the count took.
    pub fn stats(&self) -> Stats {
        self.stats
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}
