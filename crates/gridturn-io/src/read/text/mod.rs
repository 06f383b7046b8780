//! Maps that are text.

pub mod asc;
mod faults;
mod heading_lines;
pub mod list;
pub mod maze;
pub mod movingai;
mod split;
pub mod table;

use super::spelling::{bare, quoted, refuse_slip};
use super::value::Value;
use super::{Context, ReadOptions};
use crate::error::{Error, Result};

/// One line, without its end.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    text.lines().zip(1..).map(|(text, number)| Line { number, text })
}

pub(super) fn after_lines(text: &str, count: usize) -> &str {
    text.splitn(count.saturating_add(1), '\n').nth(count).unwrap_or("")
}

/// Editors leave blank lines unseen at the end of a file, and spreadsheets rows of separators.
fn without_blank_end(text: &str) -> &str {
    text.trim_end_matches(|symbol: char| symbol.is_whitespace() || ",;\"".contains(symbol))
}

/// The text without its last `count` lines, of which blank ones at the very end are not counted.
fn before_lines(text: &str, count: usize) -> &str {
    match count {
        0 => text,
        _ => without_blank_end(text)
            .rsplitn(count.saturating_add(1), '\n')
            .nth(count)
            .map_or("", |kept| kept.trim_end_matches('\r')),
    }
}

/// The lines that the options leave.
fn kept_lines<'a>(
    text: &'a str,
    options: &ReadOptions,
) -> impl Iterator<Item = Line<'a>> + Clone + use<'a> {
    lines(before_lines(text, options.skip_footer)).skip(options.skip_lines.unwrap_or(0))
}

/// Reads a cell that may have a decimal comma.
#[inline]
fn parse_cell(text: &str) -> Result<Value> {
    Value::parse(text).or_else(|| with_decimal_comma(text)).ok_or_else(|| match text {
        "" => Error::input("it is empty, and every cell needs a value"),
        _ => Error::input(format!("{} is neither a number nor one character", quoted(text))),
    })
}

fn with_decimal_comma(text: &str) -> Option<Value> {
    let (whole, fraction) = text.split_once(',')?;
    format!("{whole}.{fraction}").parse().ok().map(Value::Number)
}

/// The `KEY VALUE` lines at the top of a file.
struct Header<'a> {
    entries: Vec<(&'static str, Line<'a>)>,
    /// The number of its last line.
    end: usize,
}

impl<'a> Header<'a> {
    /// Reads from the first of the `keys` to the last; lines above the first are a title.
    fn read(text: &'a str, keys: &[&'static str], context: &mut Context) -> Result<Header<'a>> {
        let mut header = Header { entries: Vec::new(), end: 0 };
        for line in kept_lines(text, context.options).take(100) {
            let Some(word) = line.text.split_whitespace().next() else { continue };
            let absent = keys.iter().copied().filter(|key| header.get(key).is_none());
            let name = bare(word);
            match keys.iter().find(|key| bare(key) == name) {
                Some(key) if header.get(key).is_some() => {
                    return Err(Error::input(format!("{key} is given twice")).at_line(line.number));
                }
                Some(key) => {
                    let text = line.text.trim()[word.len()..].trim();
                    header.entries.push((key, Line { text, ..line }));
                    header.end = line.number;
                    if *key == "map" {
                        break;
                    }
                }
                None if header.entries.is_empty() => {
                    context.notes.at_line(line.number, format!("skipped {}", quoted(line.text)));
                }
                None => {
                    refuse_slip(word, absent).map_err(|error| error.at_line(line.number))?;
                    break;
                }
            }
        }
        Ok(header)
    }

    /// The lines below the header.
    fn body(&self, text: &'a str, context: &Context) -> impl Iterator<Item = Line<'a>> + use<'a> {
        lines(before_lines(text, context.options.skip_footer)).skip(self.end)
    }

    fn get(&self, key: &str) -> Option<Line<'a>> {
        self.entries.iter().find(|(name, _)| *name == key).map(|(_, line)| *line)
    }

    fn number(&self, key: &str) -> Result<Option<f64>> {
        let number = |line: Line| match parse_cell(line.text) {
            Ok(Value::Number(number)) => Ok(number),
            _ => Err(Error::input(format!("{key} must be a number, not {}", quoted(line.text)))
                .at_line(line.number)),
        };
        self.get(key).map(number).transpose()
    }

    fn count(&self, key: &str) -> Result<usize> {
        match self.number(key)? {
            Some(count) if count >= 1.0 && count.fract() == 0.0 => Ok(count as usize),
            _ => Err(Error::input(format!("the header needs {key}, a whole number above 0"))),
        }
    }
}
