//! A map drawn in characters, with routes and marks laid over it.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use anstyle::{AnsiColor, Style};
use gridturn::{Cell, Grid, Heading};

use super::{DIM, Screen};
use crate::args::Ends;

pub const ROUTE: Style = AnsiColor::Cyan.on_default().bold();
const START: Style = AnsiColor::Green.on_default().bold();
const GOAL: Style = AnsiColor::Magenta.on_default().bold();
const WAYPOINT: Style = AnsiColor::Yellow.on_default().bold();
const WALL: Style = AnsiColor::BrightBlack.on_default();

/// Characters to a cell. Two make a cell about square.
const WIDE: usize = 2;

/// The cells shown around a subject where the whole map does not fit.
const MARGIN: usize = 3;

/// The box-drawing character for each set of arms: east 1, south 2, west 4 and north 8.
const JOINTS: [char; 16] =
    ['●', '╶', '╷', '╭', '╴', '─', '╮', '┬', '╵', '╰', '│', '├', '╯', '┴', '┤', '┼'];

/// The arms that reach a cell's corners, in opposite pairs.
const FALLING: u16 = arm(Heading::SE) | arm(Heading::NW);
const RISING: u16 = arm(Heading::SW) | arm(Heading::NE);

/// A window on a map.
pub struct Canvas {
    rows: Range<usize>,
    cols: Range<usize>,
    cropped: bool,
    glyphs: Vec<(char, Style)>,
}

impl Canvas {
    /// The whole map if it fits the screen, else the part around `subject` if that does.
    pub fn new(grid: &Grid, subject: &[Cell], screen: Screen) -> Option<Canvas> {
        // The frame takes a character on each side.
        let fits = |(rows, cols): &(Range<usize>, Range<usize>)| {
            screen.fits(rows.len() + 2, cols.len() * WIDE + 2)
        };
        let around = |index: fn(&Cell) -> usize, len: usize| {
            let (low, high) = (subject.iter().map(index).min()?, subject.iter().map(index).max()?);
            Some(low.saturating_sub(MARGIN).min(len)..high.saturating_add(MARGIN + 1).min(len))
        };
        let part =
            || around(|cell| cell.row, grid.rows()).zip(around(|cell| cell.col, grid.cols()));
        let whole = Some((0..grid.rows(), 0..grid.cols())).filter(fits);
        let cropped = whole.is_none();
        let (rows, cols) = whole.or_else(|| part().filter(fits))?;
        let cells = rows.clone().flat_map(|row| cols.clone().map(move |col| Cell::new(row, col)));
        let glyphs = cells.flat_map(|cell| terrain(grid, cell)).collect();
        Some(Canvas { rows, cols, cropped, glyphs })
    }

    /// Draws a line through the cells. It breaks where two of them are not a step apart.
    pub fn route(&mut self, cells: &[Cell]) {
        let mut arms = BTreeMap::<Cell, u16>::new();
        for pair in cells.windows(2) {
            let (from, to) = (pair[0], pair[1]);
            let change = |from: usize, to: usize| to.wrapping_sub(from) as isize;
            let heading = Heading::from_offset(change(from.row, to.row), change(from.col, to.col));
            *arms.entry(from).or_default() |= heading.map_or(0, arm);
            *arms.entry(to).or_default() |= heading.map_or(0, |heading| arm(heading.opposite()));
            match heading {
                Some(heading) if from < to => self.link(from, heading),
                Some(heading) => self.link(to, heading.opposite()),
                None => {}
            }
        }
        for (cell, arms) in arms {
            let glyph = match arms {
                FALLING => '╲',
                RISING => '╱',
                _ if arms == FALLING | RISING => '╳',
                _ => *JOINTS.get(usize::from(arms)).unwrap_or(&'●'),
            };
            self.mark(cell, glyph, ROUTE);
        }
    }

    /// Marks starts with `S`, goals with `G`, and waypoints with their numbers.
    pub fn ends(&mut self, ends: &Ends) {
        for (number, &cell) in (1..).zip(&ends.via) {
            self.mark(cell, char::from_digit(number, 10).unwrap_or('*'), WAYPOINT);
        }
        ends.goals.iter().for_each(|goal| self.mark(goal.cell, 'G', GOAL));
        ends.starts.iter().for_each(|start| self.mark(start.cell, 'S', START));
    }

    /// Puts a character in a cell.
    pub fn mark(&mut self, cell: Cell, glyph: char, style: Style) {
        self.put(cell, (0, 0), glyph, style);
    }

    /// Draws what lies between the two cells of a step that goes east or down.
    fn link(&mut self, from: Cell, heading: Heading) {
        let strokes: &[_] = match heading {
            Heading::E => &[((0, 1), '─')],
            Heading::ESE => &[((0, 1), '─'), ((0, 2), '╲'), ((1, 3), '╲')],
            Heading::SSE => &[((1, 1), '╲')],
            Heading::SSW => &[((1, -1), '╱')],
            Heading::WSW => &[((0, -1), '─'), ((0, -2), '╱'), ((1, -3), '╱')],
            _ => &[],
        };
        strokes.iter().for_each(|&(offset, glyph)| self.put(from, offset, glyph, ROUTE));
    }

    /// Sets the character some lines and characters away from a cell's first, if it is in view.
    fn put(&mut self, cell: Cell, (down, right): (isize, isize), glyph: char, style: Style) {
        if self.rows.contains(&cell.row) && self.cols.contains(&cell.col) {
            let line = (cell.row - self.rows.start).wrapping_add_signed(down);
            let place = ((cell.col - self.cols.start) * WIDE).wrapping_add_signed(right);
            let width = self.cols.len() * WIDE;
            if line < self.rows.len() && place < width {
                self.glyphs[line * width + place] = (glyph, style);
            }
        }
    }
}

impl fmt::Display for Canvas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Canvas { rows, cols, .. } = self;
        if self.cropped {
            let span = |range: &Range<usize>| format!("{} to {}", range.start, range.end - 1);
            writeln!(f, "{DIM}rows {}, columns {}{DIM:#}", span(rows), span(cols))?;
        }
        let edge = "─".repeat(cols.len() * WIDE);
        writeln!(f, "{DIM}┌{edge}┐{DIM:#}")?;
        for line in self.glyphs.chunks(cols.len() * WIDE) {
            write!(f, "{DIM}│{DIM:#}")?;
            for run in line.chunk_by(|a, b| a.1 == b.1) {
                let (text, style) =
                    (run.iter().map(|(glyph, _)| glyph).collect::<String>(), run[0].1);
                write!(f, "{style}{text}{style:#}")?;
            }
            writeln!(f, "{DIM}│{DIM:#}")?;
        }
        writeln!(f, "{DIM}└{edge}┘{DIM:#}")
    }
}

/// A bit for each way out of a cell. Knight steps share one, as no character shows them.
const fn arm(heading: Heading) -> u16 {
    match heading {
        Heading::E => 1,
        Heading::S => 2,
        Heading::W => 4,
        Heading::N => 8,
        Heading::SE => 16,
        Heading::SW => 32,
        Heading::NW => 64,
        Heading::NE => 128,
        _ => 256,
    }
}

fn terrain(grid: &Grid, cell: Cell) -> [(char, Style); WIDE] {
    if grid.is_blocked(cell) {
        return [('█', WALL); WIDE];
    }
    let flows: Vec<_> = grid.one_way(cell).collect();
    let weight = grid.weight(cell).filter(|_| grid.has_weights());
    let glyph = match (flows.as_slice(), weight) {
        ([Heading::E], _) => '>',
        ([Heading::S], _) => 'v',
        ([Heading::W], _) => '<',
        ([Heading::N], _) => '^',
        ([_, ..], _) => '*',
        _ if grid.is_no_turn(cell) => '+',
        (_, Some(weight)) if weight.fract() == 0.0 => {
            char::from_digit(weight as u32, 10).unwrap_or('·')
        }
        _ => '·',
    };
    [(glyph, DIM), (' ', DIM)]
}
