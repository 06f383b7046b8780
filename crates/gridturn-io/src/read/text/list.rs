//! Nested lists, as JSON, Python, NumPy and C write them, with whatever was pasted around them.

use super::{after_lines, before_lines, parse_cell};
use crate::Map;
use crate::error::{Error, Result};
use crate::read::Context;
use crate::read::canvas::Canvas;
use crate::read::meaning::{Convention, Meanings};
use crate::read::spelling::quoted;
use crate::read::value::Value;

const OPENERS: [char; 3] = ['[', '(', '{'];
const CLOSERS: [char; 3] = [']', ')', '}'];
const QUOTES: [char; 2] = ['"', '\''];

/// Where the map begins: at a list of lists or of strings, or at a first row of numbers.
pub fn start(text: &str) -> Option<usize> {
    let opens_map = |&(at, opener): &(usize, &str)| {
        let mut inside = Scanner { rest: &text[at + 1..] };
        inside.skip_gaps();
        match (opener, inside.rest.chars().next()) {
            ("[", Some('[' | '(' | '"' | '\'')) | ("(", Some('(')) | ("{", Some('{')) => true,
            ("[", Some('0'..='9')) => {
                let row = inside.rest.split(']').next().unwrap_or("");
                text[..at].trim_end().is_empty()
                    && !row.contains(|c: char| c.is_alphabetic() && !"einfaEINFA".contains(c))
            }
            _ => false,
        }
    };
    // A bound on the tries keeps a text of nothing but brackets and comments from taking long.
    text.match_indices(OPENERS).take(100).find(opens_map).map(|(at, _)| at)
}

pub fn decode(text: &str, context: &mut Context) -> Result<Map> {
    let text = before_lines(text, context.options.skip_footer);
    let kept = after_lines(text, context.options.skip_lines.unwrap_or(0));
    let (before, list) = kept.split_at(
        start(kept)
            .or_else(|| kept.find('['))
            .ok_or_else(|| Error::input("there is no list here, such as [[0, 1], [0, 0]]"))?,
    );
    let line_at = |rest: &str| {
        1 + memchr::memchr_iter(b'\n', &text.as_bytes()[..text.len() - rest.len()]).count()
    };
    let mut canvas = Canvas::new(Meanings::new(Convention::Plain, context.options), context.budget);
    let mut scanner = Scanner { rest: list };
    scanner.map(&mut canvas).map_err(|error| error.at_line(line_at(scanner.rest)))?;
    let after = scanner.rest.trim_start();
    // After a closing bracket too many, the rest of the map would be lost.
    if start(after.trim_start_matches([',', ' ', '\r', '\n'])).is_some() {
        return Err(Error::input("a second list follows the map; a file holds one map")
            .at_line(line_at(after)));
    }
    for (skipped, rest, place) in [(before, kept, "before"), (after, after, "after")] {
        if skipped.contains(|symbol: char| !symbol.is_whitespace() && !",;".contains(symbol)) {
            let note = format!("skipped {} {place} the list", quoted(skipped));
            context.notes.at_line(line_at(rest.trim_start()), note);
        }
    }
    canvas.finish(&mut context.found)
}

/// A map is three lists deep at most, so nothing here recurses.
struct Scanner<'a> {
    rest: &'a str,
}

impl<'a> Scanner<'a> {
    fn map(&mut self, canvas: &mut Canvas) -> Result<()> {
        self.take(&OPENERS);
        self.skip_gaps();
        if !self.rest.starts_with(OPENERS) && !self.rest.starts_with(QUOTES) {
            // Rows with no list around them, as a loop prints them.
            self.row(canvas)?;
            while self.take(&['[']) {
                self.row(canvas)?;
            }
            return Ok(());
        }
        if !self.has_layers() {
            return self.rows(canvas);
        }
        while !self.take(&CLOSERS) {
            if !self.take(&OPENERS) {
                let found = quoted(self.word()?);
                return Err(Error::input(format!("{found} stands where a layer should begin")));
            }
            self.rows(canvas)?;
            canvas.end_layer()?;
        }
        Ok(())
    }

    /// Whether the first item holds rows: lists, or strings that are more than one cell.
    fn has_layers(&self) -> bool {
        let mut ahead = Scanner { rest: self.rest };
        if !ahead.take(&OPENERS) {
            return false;
        }
        ahead.skip_gaps();
        ahead.rest.starts_with(OPENERS)
            || ahead.rest.starts_with(QUOTES)
                && ahead.word().is_ok_and(|word| !word.is_empty() && parse_cell(word).is_err())
    }

    fn rows(&mut self, canvas: &mut Canvas) -> Result<()> {
        while !self.take(&CLOSERS) {
            if self.take(&OPENERS) {
                self.row(canvas)?;
            } else if self.rest.starts_with(QUOTES) {
                self.word()?.chars().try_for_each(|symbol| canvas.push(Value::of_char(symbol)))?;
                canvas.end_row()?;
            } else {
                let found = quoted(self.word()?);
                return Err(Error::input(format!("{found} stands where a row should begin")));
            }
        }
        Ok(())
    }

    fn row(&mut self, canvas: &mut Canvas) -> Result<()> {
        while !self.take(&CLOSERS) {
            if self.rest.starts_with(OPENERS) {
                return Err(Error::input(
                    "a list stands where a cell should: a row is not closed, or the lists are nested too deep",
                ));
            }
            canvas.push(parse_cell(self.word()?).map_err(|cause| canvas.here(cause))?)?;
        }
        canvas.end_row()
    }

    /// The inside of a string, or whatever stands before the next comma, space or bracket.
    fn word(&mut self) -> Result<&'a str> {
        let unclosed = || Error::input("the file ends before the list or a string in it is closed");
        let first = self.rest.chars().next().ok_or_else(unclosed)?;
        let (word, rest) = if QUOTES.contains(&first) {
            self.rest[1..].split_once(first).ok_or_else(unclosed)?
        } else {
            let ends = |byte| matches!(byte, b',' | b']' | b')' | b'}' | ..=b' ');
            let end = self.rest.bytes().skip(1).position(ends).map_or(self.rest.len(), |at| at + 1);
            self.rest.split_at(end)
        };
        self.rest = rest;
        Ok(word)
    }

    #[inline]
    fn take(&mut self, symbols: &[char]) -> bool {
        self.skip_gaps();
        self.rest.strip_prefix(symbols).map(|rest| self.rest = rest).is_some()
    }

    /// Passes spaces, commas and comments. A `#` is a wall unless a word follows it.
    #[inline]
    fn skip_gaps(&mut self) {
        loop {
            match self.rest.as_bytes() {
                [b',' | b' ' | b'\t' | b'\r' | b'\n', ..] => self.rest = &self.rest[1..],
                [b'/', b'/', ..] | [b'#', b' ', b'A'..=b'Z' | b'a'..=b'z', b'a'..=b'z', ..]
                    if !self.rest.starts_with("# inf") =>
                {
                    self.rest = after_lines(self.rest, 1);
                }
                _ => return,
            }
        }
    }
}
