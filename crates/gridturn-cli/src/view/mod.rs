//! Answers as text for a person. Styles are always written; the stream strips them for a pipe.

pub mod alternatives;
pub mod batch;
mod canvas;
pub mod check;
pub mod corridor;
pub mod count;
pub mod field;
pub mod layout;
pub mod matrix;
pub mod route;
mod table;

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use gridturn::{Grid, Position, Site};
use gridturn_io::{Adviser, Georef};

use crate::args::Ends;
use canvas::Canvas;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();

/// The room for a drawing, in lines and characters.
#[derive(Clone, Copy)]
pub struct Screen {
    lines: usize,
    width: usize,
}

impl Screen {
    /// The terminal behind standard output, or a roomy one for a pipe.
    pub fn detect() -> Screen {
        // A line that wraps ruins a drawing, but a little scrolling does not.
        const LINES: usize = 60;
        match terminal_size::terminal_size_of(io::stdout()) {
            Some((width, lines)) => {
                Screen { lines: LINES.max(lines.0.into()), width: width.0.into() }
            }
            None => Screen { lines: LINES, width: 120 },
        }
    }

    fn fits(self, lines: usize, width: usize) -> bool {
        lines <= self.lines && width <= self.width
    }
}

/// A cost as a person would write it: to six places, unless it is too small or too large for that.
pub fn number(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        ..1e-3 => format!("{value:.6e}").parse().unwrap_or(value).to_string(),
        // Six places would show more digits than a float holds.
        1e9.. => value.to_string(),
        _ => format!("{value:.6}").trim_end_matches('0').trim_end_matches('.').into(),
    }
}

/// Two places are enough to read a figure by, unless they would hide the whole of it.
fn rounded(value: f64) -> String {
    number(if value < 0.1 { value } else { format!("{value:.2}").parse().unwrap_or(value) })
}

/// A number with its noun, such as `1 step` or `2 steps`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A position or a link, with its layer only on a map that has several.
pub fn named(grid: &Grid, place: impl Display) -> String {
    if grid.layers() > 1 { format!("{place:#}") } else { place.to_string() }
}

/// What an answer is shown against.
pub struct Scene<'a> {
    pub grid: &'a Grid,
    /// Set where the user gives positions in the map's own units.
    pub world: Option<&'a Georef>,
    pub adviser: Adviser<'a>,
    pub ends: &'a Ends,
    pub screen: Screen,
}

impl Scene<'_> {
    /// A line of positions, left out where there are none.
    fn places(&self, out: &mut dyn Write, label: &str, poses: &[Position]) -> io::Result<()> {
        const MOST: usize = 8;
        let place = |pose: &Position| match self.world.map(|world| world.to_world(pose.site.cell()))
        {
            Some((x, y)) => {
                format!("{} (x {}, y {})", named(self.grid, pose), number(x), number(y))
            }
            None => named(self.grid, pose),
        };
        let mut places: Vec<_> = poses.iter().take(MOST).map(place).collect();
        if poses.len() > MOST {
            places.push(format!("and {} more", poses.len() - MOST));
        }
        if places.is_empty() { Ok(()) } else { fact(out, label, places.join("  ")) }
    }

    /// The map around `subject`, with what `paint` puts on it and the ends on top.
    fn canvas(
        &self,
        subject: impl Iterator<Item = Site> + Clone,
        paint: impl FnOnce(&mut Canvas),
    ) -> Option<Canvas> {
        let mut canvas = Canvas::new(self.grid, subject, self.screen)?;
        paint(&mut canvas);
        canvas.ends(self.ends);
        Some(canvas)
    }
}

/// The first line of an answer.
fn headline(out: &mut dyn Write, label: &str, value: impl Display) -> io::Result<()> {
    fact(out, label, format_args!("{BOLD}{value}{BOLD:#}"))
}

/// One line of an answer, under the others of its kind.
fn fact(out: &mut dyn Write, label: &str, value: impl Display) -> io::Result<()> {
    writeln!(out, "{DIM}{label:<8}{DIM:#} {value}")
}

/// Shows a drawing below the answer, or says how to get a picture where none fitted.
fn show(out: &mut dyn Write, canvas: Option<Canvas>) -> io::Result<()> {
    match canvas {
        Some(canvas) => write!(out, "\n{canvas}"),
        None => writeln!(out, "{DIM}too large to draw here; -o FILE.png makes a picture{DIM:#}"),
    }
}

#[cfg(test)]
mod tests {
    use super::number;

    #[test]
    fn numbers_lose_their_noise_but_never_their_size() {
        let shown = [0.0, 100.0, 0.1 + 0.2, 2f64.sqrt(), 6e9 + 0.1, 2f64.sqrt() * 1e-9].map(number);
        assert_eq!(shown, ["0", "100", "0.3", "1.414214", "6000000000.1", "0.000000001414214"]);
    }
}
