//! Maps of characters or numbers, one row to a line.

use std::collections::HashMap;
use std::hash::Hash;

use super::heading_lines::{self, Shape};
use super::split::Splitter;
use super::{Line, faults, kept_lines, parse_cell, with_decimal_comma};
use crate::Map;
use crate::error::{Error, ErrorKind, Result};
use crate::message::{Advice, message};
use crate::read::canvas::Canvas;
use crate::read::meaning::{Convention, Meanings};
use crate::read::spelling::quoted;
use crate::read::value::Value;
use crate::read::{Context, Notes, ReadOptions, Separator};

/// The lines from which the layout is told. More than this above the map need `--skip-lines`.
const SAMPLE: usize = 32;

/// The lines that hold the map, and what they look like.
pub(super) struct Table<'a, Rows> {
    pub shape: Shape<'a>,
    pub rows: Rows,
    pub first: Line<'a>,
    pub count: usize,
    /// Whether the first field of each row is its label.
    pub index: bool,
}

pub fn decode(text: &str, context: &mut Context) -> Result<Map> {
    let meanings = Meanings::new(Convention::Plain, context.options);
    let table = find(text, &meanings, context.options, &mut context.notes)?;
    note_other_readings(&table.shape, table.rows.clone(), context)?;
    // A short row is bad input, and must not pass for a map that is too large.
    let width = (table.shape.width - usize::from(table.index)).min(text.len() / table.count).max(1);
    let mut canvas = Canvas::new(meanings.clone(), context.budget).expecting(table.count, width)?;
    for row in table.rows.clone() {
        read_row(&table.shape.splitter, row, table.index, &mut canvas).map_err(
            |error| match error.kind() {
                ErrorKind::Input => faults::blame(error, row, &table, text, context.options),
                _ => error,
            },
        )?;
    }
    canvas.finish(&mut context.found)
}

/// Tells the rows from the other lines, without reading their cells.
pub(super) fn find<'a>(
    text: &'a str,
    meanings: &'a Meanings,
    options: &'a ReadOptions,
    notes: &mut Notes,
) -> Result<Table<'a, impl Iterator<Item = Line<'a>> + Clone + use<'a>>> {
    let lines = kept_lines(text, options);
    let blanks = Splitter { separator: Separator::None, margin: 0, legend: &options.legend };
    let mut rows = lines.clone().filter(move |line| !blanks.is_blank(line.text));
    let (mut count, last) = rows.clone().fold((0, 0), |(count, _), row| (count + 1, row.number));
    let sample: Vec<Line> = rows.clone().take(SAMPLE).collect();
    let shape = shape(&sample, meanings, options)?;

    let mut index = false;
    let guessing = options.skip_lines.is_none();
    for &line in sample.iter().take(count - 1).take_while(|_| guessing) {
        let mut below = rows.clone();
        below.next();
        let Some(skipped) = shape.skipped(line, below.clone(), count - 1) else { break };
        notes.at_line(line.number, skipped.note);
        (rows, count, index) = (below, count - 1, skipped.index);
        // Only rows follow a size line or an index's header, however much one looks like them.
        if index || heading_lines::size(line.text).is_some() {
            break;
        }
    }
    let first = rows.clone().next().unwrap_or(sample[0]);
    index = index || has_bare_index(&shape, rows.clone(), notes);
    let likeness = match guessing && !index && count > 1 {
        true if shape.width > 2 && shape.could_be_header(first) => Some("counts like a header"),
        true if shape.is_turned_size(first, count - 1) => Some("could be a size line"),
        _ => None,
    };
    if let Some(likeness) = likeness {
        let skip = Advice::numeric("skip-lines", first.number as f64);
        let note = message!["read as a row, though it ", likeness, "; ", skip, " skips it"];
        notes.at_line(first.number, note);
    }
    // A blank line above or below the map could not have been a row of it.
    let could_be_row =
        |line: &Line| (first.number..last).contains(&line.number) || !line.text.trim().is_empty();
    let mut gaps = lines.filter(|line| blanks.is_blank(line.text) && could_be_row(line));
    if let Some(gap) = gaps.next() {
        let note = format!("skipped empty rows, {} in all", 1 + gaps.count());
        notes.at_line(gap.number, note);
    }
    Ok(Table { shape, rows, first, count, index })
}

fn read_row(splitter: &Splitter, row: Line, index: bool, canvas: &mut Canvas) -> Result<()> {
    let fields = splitter.fields(row.text);
    match fields.run_together() {
        Some(mut values) => values.try_for_each(|value| canvas.push(value))?,
        None => {
            for field in fields.skip(usize::from(index)) {
                canvas.push(parse_cell(field).map_err(|cause| canvas.here(cause))?)?;
            }
        }
    }
    canvas.end_row()
}

/// What most lines look like, leaving out those with words where there are others.
fn shape<'a>(
    sample: &[Line],
    meanings: &'a Meanings,
    options: &'a ReadOptions,
) -> Result<Shape<'a>> {
    let legend = &options.legend;
    let last = sample.last().ok_or_else(|| Error::input("there is no map here: it has no rows"))?;
    let mut rows: Vec<&str> = sample.iter().map(|line| line.text).collect();
    rows.retain(|row| !heading_lines::has_word(row, meanings));
    if rows.is_empty() {
        rows.push(last.text);
    }
    let guess = commonest(rows.iter().map(|row| Splitter::guess(row, legend)));
    let separator = match (options.separator, guess) {
        (Some(separator), _) => separator,
        (None, Some(Separator::None)) if is_one_column(&rows) => Separator::Space,
        (None, guess) => guess.unwrap_or(Separator::None),
    };
    let mut splitter = Splitter { separator, margin: 0, legend };
    splitter.margin = rows.iter().map(|row| splitter.indent(row)).min().unwrap_or(0);
    let width = commonest(rows.iter().map(|row| splitter.fields(row).count())).unwrap_or(0);
    Ok(Shape { splitter, meanings, width })
}

/// A tie goes to the later line, as what is not a row stands at the top.
fn commonest<T: Copy + Eq + Hash>(values: impl Iterator<Item = T> + Clone) -> Option<T> {
    let mut votes = HashMap::new();
    values.clone().for_each(|value| *votes.entry(value).or_insert(0) += 1);
    values.max_by_key(|value| votes[value])
}

/// `1.5` alone on a line is one number, and not a 1, an open cell and a 5.
fn is_one_column(rows: &[&str]) -> bool {
    let is_number = |row: &&str| *row == "#" || matches!(Value::parse(row), Some(Value::Number(_)));
    let mut rows = rows.iter().map(|row| row.trim_matches([' ', '\t', ',', ';', '"']));
    rows.clone().all(|row| is_number(&row))
        && rows.any(|row| row.len() > 2 && row.contains(|c: char| !c.is_ascii_digit() && c != 'E'))
}

/// An index with no header above it is dropped only where its numbers cannot be cells.
fn has_bare_index<'t>(
    shape: &Shape,
    rows: impl Iterator<Item = Line<'t>>,
    notes: &mut Notes,
) -> bool {
    let column = shape.first_column(rows);
    let separated = shape.splitter.separator != Separator::None && shape.width > 1;
    if !(separated && column.len() > 3 && column[0] == "0" && heading_lines::counts(&column)) {
        return false;
    }
    let index = shape.cannot_be_cells(&column);
    notes.add(match index {
        true => "skipped the first column, which counts the rows",
        false => "the first column counts like an index, but was read as cells; if it is one, save the map with its header row or without the index",
    });
    index
}

fn note_other_readings<'t>(
    shape: &Shape,
    rows: impl Iterator<Item = Line<'t>> + Clone,
    context: &mut Context,
) -> Result<()> {
    let separator = shape.splitter.separator;
    if separator == Separator::None {
        let is_one_cell = |row: Line| {
            let text = row.text.trim();
            !text.starts_with('0')
                && text.parse().is_ok_and(|number| shape.meanings.knows(Value::Number(number)))
        };
        if context.options.separator.is_none()
            && shape.width > 1
            && rows.take(SAMPLE).all(is_one_cell)
        {
            context.notes.add(message![
                "each digit was read as a cell; ",
                Advice::text("separator", "space"),
                " reads each line as one number, and ",
                Advice::text("separator", "none"),
                " agrees"
            ]);
        }
        return Ok(());
    }
    // A comma inside a cell needs quotes where commas separate.
    let mark = if separator == Separator::Comma { '"' } else { ',' };
    let cells = |mark: char| {
        let marked = rows.clone().filter(move |row| row.text.contains(mark));
        marked.flat_map(|row| shape.splitter.fields(row.text).map(move |cell| (row.number, cell)))
    };
    let Some((line, comma)) = cells(mark).find(|(_, cell)| with_decimal_comma(cell).is_some())
    else {
        return Ok(());
    };
    if let Some((_, point)) = cells('.').find(|(_, cell)| cell.len() > 1 && cell.contains('.')) {
        let cause = format!(
            "{} has a comma and {} a point, so one may mark thousands; write numbers without such marks",
            quoted(comma),
            quoted(point)
        );
        return Err(Error::input(cause).at_line(line));
    }
    let thousands = |cell: &str| cell.split_once(',').is_none_or(|(_, digits)| digits.len() == 3);
    if cells(mark).all(|(_, cell)| thousands(cell)) {
        context
            .notes
            .at_line(line, format!("the comma in {} was read as a decimal comma", quoted(comma)));
    }
    Ok(())
}
