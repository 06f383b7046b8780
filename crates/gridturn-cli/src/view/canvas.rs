//! A map drawn in characters, with routes and marks laid over it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Range;

use anstyle::{AnsiColor, Style};
use gridturn::{Grid, Heading, Site};

use super::{DIM, Screen};
use crate::args::Ends;

pub const ROUTE: Style = AnsiColor::Cyan.on_default().bold();
const START: Style = AnsiColor::Green.on_default().bold();
const GOAL: Style = AnsiColor::Magenta.on_default().bold();
const WAYPOINT: Style = AnsiColor::Yellow.on_default().bold();
const LINK: Style = AnsiColor::Blue.on_default().bold();
const WALL: Style = AnsiColor::BrightBlack.on_default();

/// That of one among several routes or nets.
pub fn colour(place: usize) -> Style {
    use AnsiColor::*;
    [Cyan, Yellow, Magenta, Green, Blue][place % 5].on_default().bold()
}

/// Characters to a cell. Two make a cell about square.
const WIDE: usize = 2;

/// The cells shown around a subject where the whole map does not fit.
const MARGIN: usize = 3;

/// The box-drawing character for each set of arms: east 1, south 2, west 4 and north 8.
const JOINTS: [char; 16] =
    ['●', '╶', '╷', '╭', '╴', '─', '╮', '┬', '╵', '╰', '│', '├', '╯', '┴', '┤', '┼'];

/// The same for fences, and nothing where none meet.
const POSTS: [char; 16] =
    [' ', '╺', '╻', '┏', '╸', '━', '┓', '┳', '╹', '┗', '┃', '┣', '┛', '┻', '┫', '╋'];

/// The names of links. They stop short of `v`, which is a one-way cell.
const LETTERS: &str = "abcdefghijklmnopqrstu";

/// The arms that reach a cell's corners, in opposite pairs.
const FALLING: u16 = arm(Heading::SE) | arm(Heading::NW);
const RISING: u16 = arm(Heading::SW) | arm(Heading::NE);

type Glyph = (char, Style);

/// A window on a map, through some of its layers.
pub struct Canvas {
    window: Window,
    /// How many layers stand side by side.
    across: usize,
    is_cropped: bool,
    is_layered: bool,
    sheets: BTreeMap<usize, Vec<Glyph>>,
    /// The character of each end of a link that is in view.
    links: BTreeMap<Site, char>,
}

/// Some rows and columns, drawn as squares. Where there are fences, a square between each two cells
/// makes room for them.
struct Window {
    rows: Range<usize>,
    cols: Range<usize>,
    /// The squares from one cell to the next.
    pitch: usize,
}

impl Window {
    /// In squares, down and across.
    fn size(&self) -> [usize; 2] {
        [&self.rows, &self.cols]
            .map(|side| (side.len() * self.pitch + 1).saturating_sub(self.pitch))
    }

    /// How many of so many layers stand side by side, if they all fit the screen.
    fn across(&self, layers: usize, has_names: bool, screen: Screen) -> Option<usize> {
        // The frame takes a character on each side, and a space parts two frames.
        let [lines, width] =
            [self.size()[0] + 2 + usize::from(has_names), self.size()[1] * WIDE + 3];
        let across = ((screen.width + 1) / width).clamp(1, layers.max(1));
        let fits = screen.fits(layers.div_ceil(across) * lines, across * width - 1);
        (fits && !self.size().contains(&0)).then_some(across)
    }

    fn square(&self, site: Site) -> Site {
        let [row, col] = [site.row, site.col].map(|index| index.saturating_mul(self.pitch));
        Site { row, col, ..site }
    }
}

impl Canvas {
    /// The whole map if it fits the screen, else the layers of `subject`, else the part of them around it.
    pub fn new(
        grid: &Grid,
        subject: impl Iterator<Item = Site> + Clone,
        screen: Screen,
    ) -> Option<Canvas> {
        let (pitch, is_layered) = (1 + usize::from(grid.has_fences()), grid.layers() > 1);
        let around = |index: fn(Site) -> usize, len: usize| {
            let indices = subject.clone().map(index);
            let (low, high) = (indices.clone().min()?, indices.max()?);
            Some(low.saturating_sub(MARGIN).min(len)..high.saturating_add(MARGIN + 1).min(len))
        };
        let fitted = |(rows, cols), layers: Vec<usize>| {
            let window = Window { rows, cols, pitch };
            let across = window.across(layers.len(), is_layered, screen)?;
            (!layers.is_empty()).then_some((window, layers, across))
        };
        let whole = || (0..grid.rows(), 0..grid.cols());
        let part = || around(|at| at.row, grid.rows()).zip(around(|at| at.col, grid.cols()));
        // No screen has room for more layers than it has characters.
        let all = (0..grid.layers().min(screen.lines * screen.width)).collect();
        let (window, layers, across) = fitted(whole(), all).or_else(|| {
            let layers = layers_of(subject.clone(), grid.layers());
            fitted(whole(), layers.clone()).or_else(|| fitted(part()?, layers))
        })?;

        let [down, along] = window.size();
        let corner = window.square(Site::new(0, window.rows.start, window.cols.start));
        let sheet = |layer| {
            let square = |at| Site::new(layer, corner.row + at / along, corner.col + at % along);
            let glyphs =
                |square| if pitch == 1 { terrain(grid, square) } else { fenced(grid, square) };
            (layer, (0..down * along).map(square).flat_map(glyphs).collect())
        };
        let mut canvas = Canvas {
            is_cropped: (window.rows.len(), window.cols.len()) != (grid.rows(), grid.cols()),
            sheets: layers.into_iter().map(sheet).collect(),
            links: BTreeMap::new(),
            window,
            across,
            is_layered,
        };
        canvas.name_links(grid);
        Some(canvas)
    }

    /// Gives both ends of each link a letter, or a lozenge where there are too many.
    fn name_links(&mut self, grid: &Grid) {
        let is_few = grid.links().nth(LETTERS.len()).is_none();
        let names = LETTERS.chars().filter(|_| is_few).chain(std::iter::repeat('◊'));
        for ((from, to), name) in grid.links().map(|link| link.ends()).zip(names) {
            for site in [from, to].into_iter().filter(|&site| !grid.is_blocked(site)) {
                if self.put(self.window.square(site), (0, 0), name, LINK) {
                    self.links.insert(site, name);
                }
            }
        }
    }

    /// Draws a line through the cells. It breaks where two of them are not a step apart, and a
    /// triangle stands where it goes up or down, hollow where it has come from another layer.
    pub fn route(&mut self, sites: impl Iterator<Item = Site> + Clone) {
        self.lines([sites], ROUTE);
    }

    /// The same for several lines, which are joined where they meet.
    pub fn lines(
        &mut self,
        lines: impl IntoIterator<Item = impl Iterator<Item = Site> + Clone>,
        style: Style,
    ) {
        let (mut arms, mut hops) = (BTreeMap::<Site, u16>::new(), BTreeMap::new());
        for (from, to) in lines.into_iter().flat_map(|sites| sites.clone().zip(sites.skip(1))) {
            let mut square = self.window.square(from);
            if let Some(heading) = from.heading_to(to).filter(|heading| heading.rise() == 0) {
                for _ in 0..self.window.pitch {
                    let (rows, cols) = heading.offset();
                    let row = square.row.saturating_add_signed(rows);
                    let next = Site { row, col: square.col.saturating_add_signed(cols), ..square };
                    *arms.entry(square).or_default() |= arm(heading);
                    *arms.entry(next).or_default() |= arm(heading.opposite());
                    match square < next {
                        true => self.join(square, heading, style),
                        false => self.join(next, heading.opposite(), style),
                    }
                    square = next;
                }
                continue;
            }
            let [leaves, arrives] = match (self.links.get(&from), self.links.get(&to)) {
                (Some(&a), Some(&b)) => [a, b],
                _ if to.layer > from.layer => ['▲', '△'],
                _ if to.layer < from.layer => ['▼', '▽'],
                _ => [JOINTS[0]; 2],
            };
            hops.extend([(from, leaves), (to, arrives)]);
        }
        for (square, arms) in arms {
            let glyph = match arms {
                FALLING => '╲',
                RISING => '╱',
                _ if arms == FALLING | RISING => '╳',
                _ => *JOINTS.get(usize::from(arms)).unwrap_or(&'●'),
            };
            self.put(square, (0, 0), glyph, style);
        }
        hops.into_iter().for_each(|(site, glyph)| self.mark(site, glyph, style));
    }

    /// Marks starts with `S`, goals with `G`, and waypoints with their numbers.
    pub fn ends(&mut self, ends: &Ends) {
        for (number, &cell) in (1..).zip(&ends.via) {
            self.mark(cell, char::from_digit(number, 10).unwrap_or('*'), WAYPOINT);
        }
        ends.goals.iter().for_each(|goal| self.mark(goal.site, 'G', GOAL));
        ends.starts.iter().for_each(|start| self.mark(start.site, 'S', START));
    }

    /// Puts a character in a cell.
    pub fn mark(&mut self, site: impl Into<Site>, glyph: char, style: Style) {
        self.put(self.window.square(site.into()), (0, 0), glyph, style);
    }

    /// Draws what lies between the two squares of a step that goes east or down.
    fn join(&mut self, from: Site, heading: Heading, style: Style) {
        let strokes: &[_] = match heading {
            Heading::E => &[((0, 1), '─')],
            Heading::ESE => &[((0, 1), '─'), ((0, 2), '╲'), ((1, 3), '╲')],
            Heading::SSE => &[((1, 1), '╲')],
            Heading::SSW => &[((1, -1), '╱')],
            Heading::WSW => &[((0, -1), '─'), ((0, -2), '╱'), ((1, -3), '╱')],
            _ => &[],
        };
        for &(offset, glyph) in strokes {
            self.put(from, offset, glyph, style);
        }
    }

    /// Sets the character some lines and characters away from a square's first. False if it is out of view.
    fn put(
        &mut self,
        square: Site,
        (down, right): (isize, isize),
        glyph: char,
        style: Style,
    ) -> bool {
        let Window { rows, cols, pitch } = &self.window;
        let [lines, squares] = self.window.size();
        let within = |index: usize, first: usize, len| {
            index.checked_sub(first * pitch).filter(|&at| at < len)
        };
        let place = || {
            let line = within(square.row, rows.start, lines)?.checked_add_signed(down)?;
            let place =
                (within(square.col, cols.start, squares)? * WIDE).checked_add_signed(right)?;
            (line < lines && place < squares * WIDE).then_some(line * squares * WIDE + place)
        };
        let found = self.sheets.get_mut(&square.layer).zip(place());
        found.map(|(sheet, place)| sheet[place] = (glyph, style)).is_some()
    }
}

impl fmt::Display for Canvas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Window { rows, cols, .. } = &self.window;
        if self.is_cropped {
            let span = |range: &Range<usize>| format!("{} to {}", range.start, range.end - 1);
            writeln!(f, "{DIM}rows {}, columns {}{DIM:#}", span(rows), span(cols))?;
        }
        let [lines, width] = [self.window.size()[0], self.window.size()[1] * WIDE];
        let edge = "─".repeat(width);
        for shelf in Vec::from_iter(&self.sheets).chunks(self.across) {
            let mut line = |part: &dyn Fn(usize, &[Glyph]) -> String| {
                let parts: Vec<_> =
                    shelf.iter().map(|(layer, sheet)| part(**layer, sheet)).collect();
                writeln!(f, "{}", parts.join(" ").trim_end())
            };
            if self.is_layered {
                let word = if width < 8 { "" } else { "layer " };
                line(&|layer, _| format!("{:1$}", format!("{word}{layer}"), width + 2))?;
            }
            line(&|_, _| format!("{DIM}┌{edge}┐{DIM:#}"))?;
            for at in 0..lines {
                line(&|_, sheet| {
                    format!("{DIM}│{DIM:#}{}{DIM}│{DIM:#}", styled(&sheet[at * width..][..width]))
                })?;
            }
            line(&|_, _| format!("{DIM}└{edge}┘{DIM:#}"))?;
        }
        Ok(())
    }
}

fn styled(glyphs: &[Glyph]) -> String {
    let run = |run: &[Glyph]| {
        let (text, style) = (run.iter().map(|(glyph, _)| glyph).collect::<String>(), run[0].1);
        format!("{style}{text}{style:#}")
    };
    glyphs.chunk_by(|a, b| a.1 == b.1).map(run).collect()
}

/// The layers of a subject, but for those that it only goes straight up or down through.
fn layers_of(subject: impl Iterator<Item = Site> + Clone, layers: usize) -> Vec<usize> {
    let pairs = subject.clone().zip(subject.clone().skip(1));
    let along = pairs.filter(|(a, b)| a.cell() != b.cell()).flat_map(|(a, b)| [a, b]);
    let sites = subject.clone().next().into_iter().chain(subject.last()).chain(along);
    let mut found = BTreeSet::new();
    found.extend(sites.map(|site| site.layer).filter(|&layer| layer < layers));
    found.into_iter().collect()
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

/// A square of a map with fences: a cell, a side between two cells, or a post between four.
fn fenced(grid: &Grid, square: Site) -> [Glyph; WIDE] {
    let near = |down: usize, right: usize| {
        Site::new(square.layer, (square.row + down) / 2, (square.col + right) / 2)
    };
    let has = |down, right, side| grid.is_fenced(near(down, right), side);
    let is_walled =
        [(0, 0), (0, 1), (1, 0), (1, 1)].iter().all(|&(a, b)| grid.is_blocked(near(a, b)));
    let arms = match (square.row % 2, square.col % 2) {
        (0, 0) => return terrain(grid, near(0, 0)),
        _ if is_walled => return [('█', WALL); WIDE],
        (0, _) => [false, true, false, true].map(|is_arm| is_arm && has(0, 0, Heading::E)),
        (_, 0) => [true, false, true, false].map(|is_arm| is_arm && has(0, 0, Heading::S)),
        _ => [
            has(0, 1, Heading::S),
            has(1, 0, Heading::E),
            has(0, 0, Heading::S),
            has(0, 0, Heading::E),
        ],
    };
    let post = POSTS[arms.iter().rev().fold(0, |bits, &arm| 2 * bits + usize::from(arm))];
    [(post, WALL), (if arms[0] { '━' } else { ' ' }, WALL)]
}

fn terrain(grid: &Grid, cell: Site) -> [Glyph; WIDE] {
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
