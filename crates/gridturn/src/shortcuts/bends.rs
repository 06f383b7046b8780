//! The bend scan: on four headings, the best route of at most two bends, where that is the best of all.
//!
//! A route with three bends costs at least the Manhattan distance and three turns. So one with two is
//! the best if its detour costs no more than a turn, and there is none with fewer.

use std::ops::RangeInclusive;

use crate::map::bits::ones;
use crate::map::{Bits, Cell};

type Span = RangeInclusive<usize>;

/// The ends of that route with two corners between them, which may coincide. A bend may lie `spare`
/// cells outside the box round the ends.
pub(crate) fn few_bends(open: &Bits, start: Cell, goal: Cell, spare: usize) -> Option<[Cell; 4]> {
    let (rows, cols) = (between(start.row, goal.row), between(start.col, goal.col));
    let widened =
        |span: &Span| span.start().saturating_sub(spare)..=span.end().saturating_add(spare);
    let [from_across, to_across] = [start, goal].map(|end| run_across(open, end, widened(&cols)));
    let run_down = |end| run_down(open, end, widened(&rows));
    let by_col = |col| [start, Cell::new(start.row, col), Cell::new(goal.row, col), goal];
    let by_row = |row| [start, Cell::new(row, start.col), Cell::new(row, goal.col), goal];

    let to_down = run_down(goal);
    if from_across.contains(&goal.col) && to_down.contains(&start.row) {
        return Some(by_col(goal.col));
    }
    let from_down = run_down(start);
    if from_down.contains(&goal.row) && to_across.contains(&start.col) {
        return Some(by_col(start.col));
    }

    let (across, down) = (overlap(from_across, to_across), overlap(from_down, to_down));
    let open_cols = across.clone().step_by(64).flat_map(|left| {
        let mut clear = u64::MAX >> 63_usize.saturating_sub(across.end() - left);
        for row in rows.clone() {
            clear &= open.strip(Cell::new(row, left));
            if clear == 0 {
                break;
            }
        }
        ones(clear).map(move |bit| left + bit)
    });
    let col = nearest(open_cols, &cols).map(|(detour, col)| (detour, by_col(col)));
    if let Some((0, corners)) = col {
        return Some(corners);
    }
    let open_rows =
        down.filter(|&row| run_across(open, Cell::new(row, *cols.start()), cols.clone()) == cols);
    let row = nearest(open_rows, &rows).map(|(detour, row)| (detour, by_row(row)));
    col.into_iter().chain(row).min_by_key(|found| found.0).map(|found| found.1)
}

fn between(one: usize, other: usize) -> Span {
    one.min(other)..=one.max(other)
}

fn overlap(one: Span, other: Span) -> Span {
    *one.start().max(other.start())..=*one.end().min(other.end())
}

/// Of some rising places, the one that lies least far outside a span, and how far.
fn nearest(places: impl Iterator<Item = usize>, span: &Span) -> Option<(usize, usize)> {
    let mut below = None;
    for place in places {
        match span.start().checked_sub(place) {
            Some(gap @ 1..) => below = Some((gap, place)),
            _ => {
                return below.into_iter().chain([(place.saturating_sub(*span.end()), place)]).min();
            }
        }
    }
    below
}

/// The columns within a span that a straight run reaches from an open cell.
fn run_across(open: &Bits, Cell { row, col }: Cell, within: Span) -> Span {
    let (mut first, mut last) = (col, col);
    while last < *within.end() && (last - col) % 64 == 0 {
        match open.strip(Cell::new(row, last + 1)).trailing_ones() {
            0 => break,
            run => last += run as usize,
        }
    }
    while first > *within.start() && (col - first) % 64 == 0 {
        match open.strip(Cell::new(row, first.wrapping_sub(64))).leading_ones() {
            0 => break,
            run => first -= run as usize,
        }
    }
    overlap(first..=last, within)
}

/// The same for the rows.
fn run_down(open: &Bits, Cell { row, col }: Cell, within: Span) -> Span {
    let is_open = |&row: &usize| open.contains(Cell::new(row, col));
    let above = (*within.start()..row).rev().take_while(is_open).count();
    row - above..=row + (row..*within.end()).map(|row| row + 1).take_while(is_open).count()
}
