//! Splits the lines of a table into cells, and tells what separates them.

use super::parse_cell;
use crate::read::value::Value;
use crate::read::{Legend, Separator};

/// How the lines of one table are split.
#[derive(Clone, Copy)]
pub(super) struct Splitter<'a> {
    pub separator: Separator,
    /// Empty columns, or spaces before cells that run together, at the left of every row.
    pub margin: usize,
    pub legend: &'a Legend,
}

impl Splitter<'_> {
    /// Whether a character is mere padding, and so not a cell.
    fn pads(&self, symbol: char) -> bool {
        matches!(symbol, ' ' | '\t' | ',' | ';') && !self.legend.lists(symbol)
    }

    pub fn is_blank(&self, line: &str) -> bool {
        line.chars().all(|symbol| self.pads(symbol))
            || line.chars().all(|c| ",;\t\"".contains(c)) && line.contains("\"\"")
    }

    /// The number of empty fields at the start of a line.
    pub fn indent(&self, line: &str) -> usize {
        match self.separator {
            Separator::None => line.chars().take_while(|&symbol| self.pads(symbol)).count(),
            _ => self.fields(line).take_while(|field| field.is_empty()).count(),
        }
    }

    /// The fields of a line, without the margin, their quotes and any empty ones at the end.
    pub fn fields<'t>(&self, line: &'t str) -> Fields<'t> {
        let mut fields = Fields {
            rest: line.trim_end_matches(|symbol| self.pads(symbol)),
            separator: self.separator,
        };
        if self.separator == Separator::None {
            let line = &fields.rest[self.indent(fields.rest).min(self.margin)..];
            let inside = |quote| {
                line.strip_prefix(quote)?.strip_suffix(quote).filter(|_| !self.legend.lists(quote))
            };
            fields.rest = inside('"').or_else(|| inside('\'')).unwrap_or(line);
            return fields;
        }
        while let Some(rest) = fields
            .rest
            .strip_suffix("\"\"")
            .or_else(|| fields.rest.strip_suffix('|').filter(|_| self.separator == Separator::Bar))
        {
            fields.rest = rest.trim_end_matches(|symbol| self.pads(symbol));
        }
        for _ in 0..self.margin {
            let mut after = fields.clone();
            if after.next() != Some("") {
                break;
            }
            fields = after;
        }
        fields
    }

    /// The separator that makes the most sense of one line.
    pub fn guess(line: &str, legend: &Legend) -> Separator {
        // A comma comes late, as it may be a decimal comma between other separators.
        let candidates = [
            (';', Separator::Semicolon),
            ('\t', Separator::Tab),
            ('|', Separator::Bar),
            (',', Separator::Comma),
            (' ', Separator::Space),
            ('\t', Separator::Space),
        ];
        let score = |&(symbol, separator): &(char, Separator)| {
            // Without digits, bars are more likely the walls of a drawing.
            let drawn = symbol == '|' && !line.contains(|symbol: char| symbol.is_ascii_digit());
            if legend.lists(symbol) || drawn || !line.contains(symbol) {
                return None;
            }
            let fields = Splitter { separator, margin: 0, legend }.fields(line).take(64);
            let (mut all, mut cells) = (0, 0);
            for field in fields.filter(|field| !field.is_empty()) {
                all += 1;
                cells += usize::from(!field.ends_with(',') && parse_cell(field).is_ok());
            }
            (all > 1 && 2 * cells >= all).then_some((cells * 100 / all.max(1), separator))
        };
        let best = candidates.iter().filter_map(score).rev().max_by_key(|(score, _)| *score);
        best.map_or(Separator::None, |(_, separator)| separator)
    }
}

#[derive(Clone)]
pub(super) struct Fields<'t> {
    rest: &'t str,
    separator: Separator,
}

impl<'t> Fields<'t> {
    /// Where each character is a cell, those that are left: reading them needs no splitting.
    pub fn run_together(&self) -> Option<impl Iterator<Item = Value> + use<'t>> {
        (self.separator == Separator::None).then(|| self.rest.chars().map(Value::of_char))
    }

    #[inline]
    fn up_to(&mut self, separates: impl Fn(u8) -> bool) -> &'t str {
        let bytes = self.rest.as_bytes();
        let start = bytes.iter().position(|&byte| byte != b' ').unwrap_or(bytes.len());
        let closing = match bytes[start..] {
            [quote @ (b'"' | b'\''), ..] => {
                bytes[start + 1..].iter().position(|&byte| byte == quote)
            }
            _ => None,
        };
        let from = closing.map_or(start, |len| start + len + 2);
        let end = bytes[from..]
            .iter()
            .position(|&byte| separates(byte))
            .map_or(bytes.len(), |len| from + len);
        let field = self.rest[start..end].trim_ascii();
        self.rest = self.rest.get(end + 1..).unwrap_or("");
        match closing {
            Some(len) if field.len() == len + 2 => field[1..=len].trim_ascii(),
            _ => field,
        }
    }
}

impl<'t> Iterator for Fields<'t> {
    type Item = &'t str;

    #[inline]
    fn next(&mut self) -> Option<&'t str> {
        if self.separator == Separator::Space {
            self.rest = self.rest.trim_ascii_start();
        }
        let first = self.rest.chars().next()?;
        let separator = match self.separator {
            Separator::None => {
                let (field, rest) = self.rest.split_at(first.len_utf8());
                self.rest = rest;
                return Some(field);
            }
            Separator::Space => return Some(self.up_to(|byte| byte == b' ' || byte == b'\t')),
            Separator::Comma => b',',
            Separator::Semicolon => b';',
            Separator::Tab => b'\t',
            Separator::Bar => b'|',
        };
        Some(self.up_to(|byte| byte == separator))
    }
}
