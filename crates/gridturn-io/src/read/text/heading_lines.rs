//! What may stand above a table's first row: titles, a size line, and a header with its index.
//!
//! To lose a row is worse than to refuse a title, so a line in doubt is taken for a row.

use std::collections::HashSet;

use super::split::Splitter;
use super::{Line, parse_cell};
use crate::message::{Advice, Message, message};
use crate::read::Separator;
use crate::read::encoding::UNREADABLE;
use crate::read::meaning::Meanings;
use crate::read::spelling::quoted;
use crate::read::value::Value;

/// What the rows look like, to hold the lines above them against.
pub(super) struct Shape<'a> {
    pub splitter: Splitter<'a>,
    pub meanings: &'a Meanings,
    pub width: usize,
}

/// A line that is not a row.
pub(super) struct Skipped {
    pub note: Message,
    /// Whether the first column of each row is its label.
    pub index: bool,
}

/// Enough of a line or of a column to judge it by.
const SAMPLE: usize = 256;

impl Shape<'_> {
    /// What `line` is, if it is not a row. `rows` lines follow it, and `below` yields them.
    pub fn skipped<'t>(
        &self,
        line: Line,
        below: impl Iterator<Item = Line<'t>> + Clone,
        rows: usize,
    ) -> Option<Skipped> {
        let fields: Vec<&str> = self.splitter.fields(line.text).take(SAMPLE).collect();
        let len = self.splitter.fields(line.text).count();
        let full = len == self.width;
        let skipped =
            |what: Message, index| Some(Skipped { note: message!["skipped ", what], index });
        let if_a_row = || message!["; if it is a row, say ", Advice::numeric("skip-lines", 0.0)];
        // A size written COLS ROWS is the rarer, and gives way to a row that reads as it stands.
        let turned = || self.is_turned_size(line, rows) && (!full || self.cannot_be_cells(&fields));
        if size(line.text) == Some((rows, self.width)) || turned() {
            let could_be_row =
                full && fields.iter().all(|field| field.is_empty() || self.is_cell(field));
            let hint = if could_be_row && !turned() { if_a_row() } else { message![] };
            return skipped(message!["the size line ", quoted(line.text), hint], false);
        }
        if self.splitter.separator != Separator::None {
            if self.heads_an_index(line, &fields, len, below.clone()) {
                return skipped("the header row, and the index column below it".into(), true);
            }
            // A short 1, 2, 3 is as likely a row with a typo.
            let numbered = full && counts(&fields) && (fields[0] == "0" || len > 4);
            if numbered
                && (self.cannot_be_cells(&fields) || fields[0] == "0" && self.has_fractions(below))
            {
                return skipped(message!["the header row", if_a_row()], false);
            }
        }
        let cells = fields.iter().filter(|field| self.is_cell(field)).count();
        let is_title = match full {
            _ if line.text.contains(UNREADABLE) && 2 * cells < fields.len() => true,
            true => self.are_labels(&fields),
            false if 2 * cells < fields.len() => has_word(line.text, self.meanings),
            false => cells < self.width && self.begins_with_word(line.text),
        };
        if is_title { skipped(quoted(line.text).into(), false) } else { None }
    }

    /// Whether the line is `COLS ROWS` of the `rows` lines below it, which are no square.
    pub fn is_turned_size(&self, line: Line, rows: usize) -> bool {
        rows != self.width && size(line.text) == Some((self.width, rows))
    }

    /// Above an index stands a name, an empty field or, in a printed table, only spaces.
    fn heads_an_index<'t>(
        &self,
        line: Line,
        fields: &[&str],
        len: usize,
        below: impl Iterator<Item = Line<'t>>,
    ) -> bool {
        let index = self.first_column(below);
        let are_names = |names: &[&str]| counts(names) || self.are_labels(names);
        match fields {
            ["", names @ ..] if len == self.width => {
                are_names(names) && distinct(&index) == index.len()
            }
            [corner, names @ ..] if len == self.width => {
                has_word(corner, self.meanings) && are_names(names) && counts(&index)
            }
            _ => {
                let printed = line.text.starts_with("  ") && counts(fields);
                len + 1 == self.width && (printed || self.are_labels(fields)) && counts(&index)
            }
        }
    }

    /// Whether a line that was kept as a row counts the columns, as a header would.
    pub fn could_be_header(&self, line: Line) -> bool {
        let fields: Vec<&str> = self.splitter.fields(line.text).take(SAMPLE).collect();
        self.splitter.separator != Separator::None
            && fields.first() == Some(&"0")
            && counts(&fields)
    }

    pub fn first_column<'t>(&self, rows: impl Iterator<Item = Line<'t>>) -> Vec<&'t str> {
        rows.take(SAMPLE).filter_map(|row| self.splitter.fields(row.text).next()).collect()
    }

    pub fn cannot_be_cells(&self, fields: &[&str]) -> bool {
        !fields.iter().all(|field| parse_cell(field).is_ok_and(|value| self.meanings.knows(value)))
    }

    /// Any number counts: one with no meaning is a fault in a row, and no sign of a title.
    fn is_cell(&self, field: &str) -> bool {
        parse_cell(field)
            .is_ok_and(|value| matches!(value, Value::Number(_)) || self.meanings.knows(value))
    }

    /// Names that differ from each other, too many of them for slips of the finger.
    fn are_labels(&self, fields: &[&str]) -> bool {
        let is_name = |field: &&str| !self.is_cell(field) && field.contains(is_letter);
        let names: Vec<&str> = fields.iter().copied().filter(is_name).collect();
        let least =
            if self.splitter.separator == Separator::None { 3 } else { fields.len().clamp(2, 3) };
        2 * names.len() > fields.len() && distinct(&names) >= least
    }

    /// A program that writes `1.0` in each cell writes its header without the point.
    fn has_fractions<'t>(&self, rows: impl Iterator<Item = Line<'t>>) -> bool {
        let is_float =
            |field: &str| field == "inf" || field.len() > 1 && field.contains(['.', ',']);
        self.splitter.separator != Separator::Space
            && rows.take(8).all(|row| self.splitter.fields(row.text).all(is_float))
    }

    /// Two letters could be a marker and a slip of the finger.
    fn begins_with_word(&self, line: &str) -> bool {
        let line = line.trim_start_matches(['"', ' ']);
        let line = line.strip_prefix("# ").unwrap_or(line);
        let word = line.split(|symbol| !is_letter(symbol)).next().unwrap_or("");
        word.len() > 2 && has_word(word, self.meanings)
    }
}

/// What an old code page holds beyond ASCII is mostly letters.
fn is_letter(symbol: char) -> bool {
    symbol.is_alphabetic() || symbol == UNREADABLE
}

/// Whether there are letters side by side that are neither cells nor a number such as `inf`.
pub(super) fn has_word(line: &str, meanings: &Meanings) -> bool {
    line.split(|symbol| !is_letter(symbol)).any(|word| {
        !word.is_empty()
            && Value::parse(word).is_none()
            && !word.chars().all(|letter| meanings.knows(Value::Symbol(letter)))
    })
}

/// The rows and columns that `N` or `ROWS COLS` gives.
pub(super) fn size(line: &str) -> Option<(usize, usize)> {
    let words = line.split([' ', '\t', ',', ';', '"']).filter(|word| !word.is_empty());
    let number = |word: &str| word.parse().ok().filter(|_| !word.starts_with(['0', '+']));
    match words.take(3).map(number).collect::<Option<Vec<usize>>>()?[..] {
        [side] => Some((side, side)),
        [rows, cols] => Some((rows, cols)),
        _ => None,
    }
}

/// Whether the fields are 0, 1, 2, … or 1, 2, 3, ….
pub(super) fn counts(fields: &[&str]) -> bool {
    let from = |first: usize| fields.iter().zip(first..).all(|(field, at)| field.parse() == Ok(at));
    !fields.is_empty() && (from(0) || from(1))
}

fn distinct(fields: &[&str]) -> usize {
    fields.iter().collect::<HashSet<_>>().len()
}
