//! Numbers and lists as the text formats write them.

use std::fmt::{self, Display};

/// A number in the fewest digits that read back the same, and so with no decimal point where it
/// is whole. The text stands in for one that is not finite.
#[derive(Clone, Copy)]
pub(super) struct Number(pub f64, pub &'static str);

impl Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Number(value, otherwise) = *self;
        if !value.is_finite() {
            f.write_str(otherwise)
        } else if f64::from(value as i32) == value {
            // Several times faster than the general case, and it drops the sign of a zero.
            (value as i32).fmt(f)
        } else {
            value.fmt(f)
        }
    }
}

/// Items with a separator between them, written as they come.
pub(super) struct Joined<I>(pub I, pub &'static str);

impl<I: IntoIterator<Item: Display> + Clone> Display for Joined<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (place, item) in self.0.clone().into_iter().enumerate() {
            if place > 0 {
                f.write_str(self.1)?;
            }
            item.fmt(f)?;
        }
        Ok(())
    }
}

/// What a table calls the length of a route in one class of the legend.
pub(super) fn class_column(key: &str) -> String {
    format!("length_in_{key}")
}
