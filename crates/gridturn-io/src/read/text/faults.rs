//! Why a table could not be read, and which option would mend it.
//!
//! Advice to skip lines is tried before it is given, and advice on a legend waits until the rows
//! are even, so that no message sends the user after an option that cannot help.

use super::heading_lines::size;
use super::table::{Table, find};
use super::{Line, kept_lines, parse_cell, without_blank_end};
use crate::error::Error;
use crate::message::{Advice, Message, message};
use crate::read::{Notes, ReadOptions, Separator};

/// Lines to leave out: the first `top` of the file, and all after the line numbered `bottom`.
#[derive(Clone, Copy)]
struct Cut {
    top: Option<usize>,
    bottom: Option<usize>,
}

/// Completes or replaces the `error` that reading `row` gave.
pub(super) fn blame<'a>(
    error: Error,
    row: Line<'a>,
    table: &Table<'a, impl Iterator<Item = Line<'a>> + Clone>,
    text: &str,
    options: &ReadOptions,
) -> Error {
    let advise = |cut: Cut| cut.advice(text, table, options);
    let Some(odd) = table.first_odd_row() else {
        // A value has no meaning. Its line may be no row, if it is the only such and at an edge.
        let mut others = table.rows.clone().filter(|other| other.number != row.number);
        let cut = match others.clone().last() {
            Some(_) if row.number == table.first.number => {
                Some(Cut { top: Some(row.number), bottom: None })
            }
            Some(last) if last.number < row.number && table.count > 2 => {
                Some(Cut { top: None, bottom: Some(last.number) })
            }
            _ => None,
        };
        let cut = cut.filter(|_| others.all(|other| table.has_meaning(other)));
        return error.then(cut.and_then(advise).unwrap_or_default()).at_line(row.number);
    };
    let digits = table.shape.splitter.separator == Separator::None
        && table.rows.clone().all(|row| row.text.trim().parse::<u64>().is_ok());
    let mut advice = table.cuts(text, options).into_iter().find_map(advise).unwrap_or_default();
    if digits {
        let separator = Advice::text("separator", "space");
        advice = message![advice, "; if each line is one number, say ", separator];
    }
    table.fault(odd).then(advice).at_line(odd.number)
}

impl<'a, Rows: Iterator<Item = Line<'a>> + Clone> Table<'a, Rows> {
    fn len(&self, line: Line) -> usize {
        self.shape.splitter.fields(line.text).count()
    }

    fn cells(&self, line: Line<'a>) -> impl Iterator<Item = &'a str> + use<'a, Rows> {
        self.shape.splitter.fields(line.text).skip(self.index.into())
    }

    /// Whether it could be a row of this width under some legend.
    fn fits(&self, line: Line<'a>, width: usize) -> bool {
        self.len(line) == width && self.cells(line).all(|cell| parse_cell(cell).is_ok())
    }

    fn has_meaning(&self, line: Line<'a>) -> bool {
        self.cells(line).all(|cell| !self.shape.cannot_be_cells(&[cell]))
    }

    fn first_odd_row(&self) -> Option<Line<'a>> {
        // Where the map begins with two even rows, they count for more than a longer footer.
        let width = match self.run(0) {
            Some((_, _, width)) => width,
            None => self.shape.width,
        };
        self.rows.clone().find(|&row| !self.fits(row, width))
    }

    /// The first and last of two or more even rows from row `start` on, and their width.
    fn run(&self, start: usize) -> Option<(Line<'a>, Line<'a>, usize)> {
        let rows = self.rows.clone().skip(start);
        let first = rows.clone().next()?;
        let width = self.len(first);
        let last = rows.take_while(|&row| self.fits(row, width)).skip(1).last()?;
        Some((first, last, width))
    }

    fn fault(&self, odd: Line<'a>) -> Error {
        let row = self.rows.clone().take_while(|row| row.number < odd.number).count();
        let mut cells = self.cells(odd).map(parse_cell).enumerate();
        if let Some((col, Err(error))) = cells.find(|(_, cell)| cell.is_err()) {
            return error.after(format_args!("cell {row},{col}: "));
        }
        let (len, index) = (self.len(odd), usize::from(self.index));
        if row > 0 {
            return Error::input(format!(
                "the rows differ in length: row {row} has {}, and those above it have {} cells",
                len.saturating_sub(index),
                self.len(self.first).saturating_sub(index)
            ));
        }
        let width = self.shape.width;
        let usual = self.rows.clone().find(|&row| self.len(row) == width).unwrap_or(odd);
        let as_size = size(odd.text).map_or(String::new(), |(rows, cols)| {
            format!(", and as a size it says {rows}×{cols} where {}×{width} follow", self.count - 1)
        });
        Error::input(format!(
            "the rows differ in length: this one has {len} and line {} has {width} cells{as_size}",
            usual.number
        ))
    }

    /// The ways to an even table that lose no line which looks like one of its rows, the likeliest
    /// first.
    fn cuts(&self, text: &str, options: &ReadOptions) -> Vec<Cut> {
        let mut cuts = Vec::new();
        // A size line says where the map ends, whatever follows it.
        let mut filled = kept_lines(text, options).filter(|line| !line.text.trim().is_empty());
        let sized = filled.by_ref().take(4).find_map(|line| size(line.text));
        if let Some((rows, cols)) = sized.filter(|_| options.skip_lines.is_none()) {
            for (rows, cols) in [(rows, cols), (cols, rows)] {
                let last = filled.clone().nth(rows - 1).filter(|last| {
                    last.text.split_whitespace().count() == cols
                        || self.len(*last) == cols
                        || last.text.trim().chars().count() == cols
                });
                cuts.extend(last.map(|last| Cut { top: None, bottom: Some(last.number) }));
            }
        }
        let odd =
            self.rows.clone().enumerate().filter(|(_, row)| !self.fits(*row, self.shape.width));
        let below_all_odd = odd.last().map_or(0, |(at, _)| at + 1);
        for start in [0, 1, below_all_odd] {
            let Some((first, last, width)) = self.run(start) else { continue };
            let inside = first.number..=last.number;
            let mut outside = self.rows.clone().filter(|row| !inside.contains(&row.number));
            if !outside.any(|row| self.fits(row, width)) {
                let above = self.rows.clone().take(start).last();
                cuts.push(Cut { top: above.map(|line| line.number), bottom: Some(last.number) });
            }
        }
        cuts.push(Cut { top: Some(self.first.number), bottom: None });
        cuts
    }
}

impl Cut {
    /// The options that make this cut, if even rows are left after it.
    fn advice<Rows>(
        self,
        text: &str,
        table: &Table<Rows>,
        options: &ReadOptions,
    ) -> Option<Message> {
        let end = without_blank_end(text).lines().count();
        // Blank lines between the map and its footer go with the footer.
        let footer = self.bottom.map_or(0, |bottom| end.saturating_sub(bottom));
        let mut tried = options.clone().skip_footer(footer.max(options.skip_footer));
        tried.skip_lines = self.top.or(options.skip_lines);
        let left = find(text, table.shape.meanings, &tried, &mut Notes::new("")).ok()?;
        if left.first_odd_row().is_some() {
            return None;
        }
        let top = self.top.map(|lines| Advice::numeric("skip-lines", lines as f64));
        let bottom = Advice::numeric("skip-footer", footer as f64);
        let last = self.bottom.unwrap_or(end);
        Some(match (top, footer > options.skip_footer) {
            (Some(top), true) => {
                let lines = format!("; if the map is lines {} to {last}, say ", left.first.number);
                message![lines, top, " and ", bottom]
            }
            (None, true) => {
                message![format_args!("; if the map ends at line {last}, say "), bottom]
            }
            (Some(top), false) if self.top == Some(table.first.number) => {
                message!["; if it is not a row, say ", top]
            }
            (Some(top), false) => {
                message![
                    format_args!("; if the map begins at line {}, say ", left.first.number),
                    top
                ]
            }
            (None, false) => return None,
        })
    }
}
