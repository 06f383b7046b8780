//! Mazes drawn with fences between posts, as `+--+--+` or `o---o---o` with `|`.

use gridturn::Heading;

use super::{Line, kept_lines, parse_cell, without_blank_end};
use crate::Map;
use crate::error::{Error, Result};
use crate::message::{Advice, message};
use crate::read::canvas::Canvas;
use crate::read::meaning::{Convention, Meanings};
use crate::read::spelling::quoted;
use crate::read::value::Value;
use crate::read::{Context, ReadOptions};

const POSTS: [char; 2] = ['+', 'o'];

/// How far down the top of a maze may be, if it is to be told from the content.
const MOST_TITLES: usize = 32;

/// The most lines that one row may be drawn in. Each takes as long as the widest.
const TALLEST_ROW: usize = 100;

/// Whether a text that is no table begins like a maze.
pub fn is_maze(text: &str, options: &ReadOptions) -> bool {
    kept_lines(text, options).take(MOST_TITLES).any(|line| is_top(&line) && line.text.contains('-'))
}

/// Whether a line holds two or more posts, and only fences or gaps between them.
fn is_top(line: &Line) -> bool {
    let between = row(line).trim().strip_prefix(POSTS).and_then(|rest| rest.strip_suffix(POSTS));
    let is_side = |side: &str| !side.is_empty() && side.chars().all(|it| it == '-' || it == ' ');
    between.is_some_and(|sides| sides.split(POSTS).all(is_side))
}

/// Without the empty columns that a spreadsheet adds.
fn row<'a>(line: &Line<'a>) -> &'a str {
    without_blank_end(line.text)
}

pub fn decode(text: &str, context: &mut Context) -> Result<Map> {
    let mut lines = kept_lines(without_blank_end(text), context.options);
    let top = loop {
        match lines.next() {
            Some(line) if is_top(&line) => break line,
            // To skip a damaged line of the drawing would lose a row.
            Some(line)
                if row(&line).trim_start().starts_with(['+', '|']) || line.text.contains("o-") =>
            {
                return Err(no_top().at_line(line.number));
            }
            Some(line) if row(&line).is_empty() => {}
            Some(line) => {
                context.notes.at_line(line.number, format!("skipped {}", quoted(line.text)))
            }
            None => return Err(no_top()),
        }
    };
    let budget = context.budget;
    budget.claim(16 * top.text.len() as u64)?;
    let posts: Vec<usize> = top.text.match_indices(POSTS).map(|(at, _)| at).collect();
    let mut maze = Maze {
        canvas: Canvas::new(Meanings::new(Convention::Maze, context.options), budget),
        cells: vec![None; posts.len() - 1],
        sides: Vec::new(),
        posts,
        east: Vec::new(),
        south: Vec::new(),
    };
    let (mut last_posts, mut last, mut symbols) = (top, top, Vec::new());
    for line in lines {
        let is_posts = line.text.chars().nth(maze.posts[0]).is_some_and(|it| POSTS.contains(&it));
        let mut read = || {
            maze.spread(row(&line), &mut symbols)?;
            match is_posts {
                true => maze.read_posts(&symbols),
                false if line.number > last_posts.number + TALLEST_ROW => Err(Error::input(
                    format!("none of the {TALLEST_ROW} lines above this one has posts"),
                )),
                false => maze.read_cells(&symbols),
            }
        };
        // A blank line is a row with no fences, unless the row has other lines.
        if !row(&line).is_empty() {
            read().map_err(|error| footer(error, line, text, last_posts).at_line(line.number))?;
            last = line;
        }
        if is_posts {
            if line.number == last_posts.number + 1 {
                let cause = "there is no row of cells between this line of posts and the one above";
                return Err(Error::input(cause).at_line(line.number));
            }
            last_posts = line;
        }
    }
    if last.number > last_posts.number || last_posts.number == top.number {
        let error = Error::input("the maze does not end in a line of posts, such as +--+--+");
        return Err(footer(error, last, text, last_posts).at_line(last.number));
    }
    let Maze { canvas, east, south, .. } = maze;
    if east.len() > 2 && !east.contains(&false) && !south.contains(&false) {
        context
            .notes
            .add("every cell is fenced in; if this is a table, save it without its borders");
    }
    let map = canvas.finish(&mut context.found)?;
    map.edited(|grid| grid.with_fences(Heading::E, &east)?.with_fences(Heading::S, &south))
}

fn no_top() -> Error {
    Error::input("a maze begins with a line of posts and fences, such as +--+--+ or o---o---o")
}

/// Adds the option that would leave out a faulty line, if that is below the drawing.
fn footer(error: Error, line: Line, text: &str, last_posts: Line) -> Error {
    let below = super::lines(without_blank_end(text)).skip(last_posts.number);
    if below.clone().any(|line| line.text.contains('|') || is_top(&line))
        || line.number == last_posts.number
    {
        return error;
    }
    let skip = Advice::numeric("skip-footer", below.count() as f64);
    error.then(message![
        format_args!("; if the maze ends at line {}, say ", last_posts.number),
        skip
    ])
}

struct Maze<'a> {
    canvas: Canvas<'a>,
    /// The columns of the text at which the top line has its posts.
    posts: Vec<usize>,
    /// What the cells of the row in hand hold. It may be drawn several lines high.
    cells: Vec<Option<Value>>,
    /// Whether each has a fence to its east. Empty until a line of the row is read.
    sides: Vec<bool>,
    east: Vec<bool>,
    south: Vec<bool>,
}

impl Maze<'_> {
    /// The characters of a line up to the last post, with the spaces that an editor has trimmed.
    fn spread(&self, line: &str, symbols: &mut Vec<char>) -> Result<()> {
        let (first, last) = (self.posts[0], self.posts[self.posts.len() - 1]);
        symbols.clear();
        symbols.extend(line.chars().chain(std::iter::repeat(' ')).take(last + 2));
        match symbols[..first].iter().all(|it| it.is_whitespace())
            && line.chars().count() <= last + 1
        {
            true => Ok(()),
            false => Err(Error::input("this line reaches beyond the posts of the maze's top line")),
        }
    }

    fn read_cells(&mut self, symbols: &[char]) -> Result<()> {
        if let Some(&at) = self.posts.iter().find(|&&at| !matches!(symbols[at], '|' | ' ')) {
            return Err(misplaced(symbols, at, "below a post, where only | or a space can be"));
        }
        let sides = self.posts[1..].iter().map(|&at| symbols[at] == '|');
        if self.sides.is_empty() {
            self.sides.extend(sides);
        } else if !sides.eq(self.sides.iter().copied()) {
            return Err(Error::input(
                "the fences differ from those in the line above; is a line of posts missing between them?",
            ));
        }
        for (ends, cell) in self.posts.windows(2).zip(&mut self.cells) {
            let inside = &symbols[ends[0] + 1..ends[1]];
            if let Some(at) = inside.iter().position(|&it| it == '|') {
                return Err(misplaced(
                    symbols,
                    ends[0] + 1 + at,
                    "between the columns of the posts",
                ));
            }
            let Some(&first) = inside.iter().find(|&&it| it != ' ') else { continue };
            // A wall is often drawn across its whole cell, as `###`.
            let value = match !first.is_ascii_digit()
                && inside.iter().all(|&it| it == first || it == ' ')
            {
                true => Value::Symbol(first),
                false => parse_cell(String::from_iter(inside).trim())?,
            };
            self.canvas.check(value)?;
            if cell.replace(value).is_some_and(|earlier| !earlier.is(value)) {
                return Err(misplaced(
                    symbols,
                    ends[0] + 1,
                    "in a cell that the line above has filled",
                ));
            }
        }
        Ok(())
    }

    /// Ends the row above.
    fn read_posts(&mut self, symbols: &[char]) -> Result<()> {
        let budget = self.canvas.budget();
        if let Some(&at) = self.posts.last().filter(|&&at| !POSTS.contains(&symbols[at])) {
            return Err(misplaced(symbols, at, "where the top line has its last post"));
        }
        for (col, ends) in self.posts.windows(2).enumerate() {
            let side = &symbols[ends[0] + 1..ends[1]];
            if let Some(at) = side.iter().position(|it| !matches!(it, '-' | ' ')) {
                return Err(misplaced(
                    symbols,
                    ends[0] + 1 + at,
                    "between posts, where only - or a space can be",
                ));
            }
            budget.push(&mut self.south, side.contains(&'-'))?;
            budget.push(&mut self.east, self.sides.get(col) == Some(&true))?;
            self.canvas.push(self.cells[col].take().unwrap_or(Value::Symbol(' ')))?;
        }
        self.sides.clear();
        self.canvas.end_row()
    }
}

fn misplaced(symbols: &[char], at: usize, place: &str) -> Error {
    Error::input(format!("{:?} at character {} stands {place}", symbols[at], at + 1))
}
