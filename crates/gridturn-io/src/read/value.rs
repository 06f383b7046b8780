//! What a file holds for one cell, before it has a meaning.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Value {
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
