//! Names as people type them, and their text as messages quote it.

use crate::error::{Error, Result};

/// A name without its case, its punctuation and a unit in brackets: `From Row (m)` is `fromrow`.
pub(super) fn bare(name: &str) -> String {
    let name = name.split(['(', '[']).next().unwrap_or(name);
    name.chars().filter(|symbol| symbol.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The known name that `name` is probably a slip for.
pub(super) fn nearest<'k>(name: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    let name = bare(name);
    let slips = |known: &str| {
        let known = bare(known);
        // Lengths first: the distance takes time and memory in proportion to their product.
        let near = known.len() >= 3 && name.len().abs_diff(known.len()) <= 2;
        near.then(|| strsim::osa_distance(&name, &known))
            .filter(|&slips| slips <= 1 + known.len() / 8)
    };
    known.into_iter().filter_map(|known| Some((slips(known)?, known))).min().map(|(_, known)| known)
}

/// Other programs add keys of their own, so only one that looks like a slip is an error.
pub(super) fn refuse_slip<'k>(name: &str, absent: impl IntoIterator<Item = &'k str>) -> Result<()> {
    match nearest(name, absent) {
        Some(known) => {
            Err(Error::input(format!("{} is unknown; did you mean {known}?", quoted(name))))
        }
        None => Ok(()),
    }
}

/// A user's text for a message: short, and with no control characters.
pub(crate) fn quoted(text: &str) -> String {
    let text = text.trim();
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}
