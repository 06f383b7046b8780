//! What a file holds for one cell, before it has a meaning.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Value {
    Number(f64),
    Symbol(char),
}

impl Value {
    #[inline]
    pub fn of_char(symbol: char) -> Value {
        symbol.to_digit(10).map_or(Value::Symbol(symbol), |digit| Value::Number(digit.into()))
    }

    /// Reads one character, a number, or a word that programs write for one.
    #[inline]
    pub fn parse(text: &str) -> Option<Value> {
        match text.as_bytes() {
            &[byte] => Some(Value::of_char(byte.into())),
            _ => text.parse().map(Value::Number).ok().or_else(|| Value::parse_rare(text)),
        }
    }

    fn parse_rare(text: &str) -> Option<Value> {
        let is = |word: &str| text.eq_ignore_ascii_case(word);
        match text.parse() {
            Ok(symbol) => Some(Value::Symbol(symbol)),
            _ if is("false") => Some(Value::Number(0.0)),
            _ if is("true") => Some(Value::Number(1.0)),
            _ if is("null") || is("none") || is("na") => Some(Value::Number(f64::NAN)),
            _ => None,
        }
    }

    /// Like `==`, but NaN is NaN.
    pub fn is(self, other: Value) -> bool {
        match (self, other) {
            (Value::Number(a), Value::Number(b)) => a == b || (a.is_nan() && b.is_nan()),
            _ => self == other,
        }
    }
}

/// How closely a number must match a no-data value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Precision {
    Exact,
    Single,
    Double,
    /// Text has no type of its own: integers are exact, and the rest are as their size allows.
    Written,
}

impl Precision {
    /// Programs write a float's no-data value with fewer digits than it has, so GDAL allows a few
    /// steps of a 32-bit float, whatever the width. Its sum overflows near the largest float, which
    /// makes all the spellings of that one equal, and files rely on it.
    #[inline]
    pub fn matches(self, number: f64, nodata: f64) -> bool {
        const SLACK: f32 = 2.0 * f32::EPSILON;
        let single = || {
            let (a, b) = (number as f32, nodata as f32);
            a == b || (a - b).abs() < SLACK * (a + b).abs()
        };
        let double = || (number - nodata).abs() < f64::from(SLACK) * (number + nodata).abs();
        let is_integer = |number: f64| number == f64::from(number as i32);
        Value::Number(number).is(Value::Number(nodata))
            || match self {
                Precision::Exact => false,
                Precision::Single => single(),
                Precision::Double => double(),
                Precision::Written if is_integer(nodata) && is_integer(number) => false,
                Precision::Written if (nodata as f32).is_normal() => single(),
                Precision::Written => double(),
            }
    }
}

/// As it is written in a legend.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Value::Number(number) if number != 0.0 && !(1e-9..1e16).contains(&number.abs()) => {
                write!(f, "{number:e}")
            }
            Value::Number(number) => write!(f, "{number}"),
            Value::Symbol(' ') => f.write_str("space"),
            Value::Symbol(symbol) if symbol.is_control() => write!(f, "{}", symbol.escape_debug()),
            Value::Symbol(symbol) => write!(f, "{symbol}"),
        }
    }
}
