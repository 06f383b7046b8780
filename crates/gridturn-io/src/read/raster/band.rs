//! What a raster says about one of its bands: its no-data value, its scale and its offset.

use crate::error::{Error, Result};
use crate::message::{Advice, message};
use crate::read::ReadOptions;
use crate::read::meaning::Meanings;
use crate::read::spelling::quoted;
use crate::read::value::Precision;

#[derive(Clone, Copy, Default)]
pub(in crate::read) struct Band {
    pub nodata: Option<f64>,
    pub scale: Option<f64>,
    pub offset: Option<f64>,
}

/// Turns the numbers that a band stores into those that they stand for.
#[derive(Clone, Copy)]
pub(in crate::read) struct Scaling {
    scale: f64,
    offset: f64,
    /// The power of ten by which both were made whole, so that 3 × 0.1 is 0.3 and ties are kept.
    divisor: f64,
    nodata: f64,
    precision: Precision,
}

impl Band {
    /// What this says, and where it is silent, what `other` says.
    pub fn or(self, other: Band) -> Band {
        Band {
            nodata: self.nodata.or(other.nodata),
            scale: self.scale.or(other.scale),
            offset: self.offset.or(other.offset),
        }
    }

    /// `None` where the numbers stand for themselves.
    pub fn scaling(self, precision: Precision) -> Option<Scaling> {
        let (scale, offset) = (self.scale.unwrap_or(1.0), self.offset.unwrap_or(0.0));
        let whole = |divisor: f64| {
            let [a, b] = [scale, offset].map(|term| (term * divisor).round());
            (a / divisor == scale && b / divisor == offset).then_some((a, b, divisor))
        };
        let is_plain = (scale, offset) == (1.0, 0.0);
        let decimal = (0..10).find_map(|digits| whole(10f64.powi(digits)));
        let (scale, offset, divisor) = decimal.unwrap_or((scale, offset, 1.0));
        let nodata = self.nodata.unwrap_or(f64::NAN);
        (!is_plain).then_some(Scaling { scale, offset, divisor, nodata, precision })
    }

    /// Adds the no-data value to the meanings, unless the scaling will have dealt with it.
    pub fn declare(self, meanings: Meanings, precision: Precision) -> Meanings {
        match self.scaling(precision) {
            Some(_) => meanings,
            None => meanings.with_nodata(self.nodata, precision),
        }
    }
}

impl Scaling {
    /// No-data is declared as it is stored, and becomes NaN.
    #[inline]
    pub fn apply(self, stored: f64) -> f64 {
        match self.precision.matches(stored, self.nodata) {
            true => f64::NAN,
            false => (stored * self.scale + self.offset) / self.divisor,
        }
    }
}

/// A number in a raster's metadata, as C programs of any age and locale print it.
pub(super) fn number(text: &str, what: &str) -> Result<f64> {
    let text = text.trim();
    match text.replace(',', ".").parse::<f64>() {
        // The largest float, rounded up to fewer digits, is past the largest float.
        Ok(number) if text.ends_with("308") => Ok(number.clamp(f64::MIN, f64::MAX)),
        Ok(number) => Ok(number),
        // Microsoft's infinities and NaNs, such as -1.#INF, which are walls in any case.
        Err(_) if text.contains("1.#") => Ok(f64::NAN),
        Err(_) => Err(Error::input(format!("the {what} {} is not a number", quoted(text)))),
    }
}

/// The band that the options ask for among `count`, counted from 0.
pub(in crate::read) fn chosen(options: &ReadOptions, count: usize) -> Result<Option<usize>> {
    match options.band {
        Some(band) if !(1..=count).contains(&band) => Err(Error::input(message![
            Advice::numeric("band", band as f64),
            match count {
                1 => " is not in this file, whose only band is 1".into(),
                _ => format!(" is not in this file, whose bands are 1 to {count}"),
            }
        ])),
        band => Ok(band.map(|band| band - 1)),
    }
}
