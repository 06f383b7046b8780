//! Files of queries: Moving AI `.scen`, CSV and JSON Lines.

use std::path::Path;

use gridturn::{Pose, Position, Query, Site};
use serde_json::value::RawValue;

use super::csv::Columns;
use super::json::{self, LineFinder, Object};
use super::{Positions, index, number};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::message::{Advice, NoteList, message};
use crate::read::spelling::quoted;
use crate::read::text::{Line, lines};
use crate::read::{Notes, encoding, unsupported};
use crate::{Coordinates, Map};

/// The queries of a file, in order.
#[derive(Clone, Debug)]
pub struct QueryFile {
    queries: Vec<Result<QueryLine>>,
    notes: NoteList,
}

impl QueryFile {
    /// Each query, or what is wrong with it; such an error names its line.
    pub fn queries(&self) -> &[Result<QueryLine>] {
        &self.queries
    }

    /// What the user should be told, such as the lines that were skipped.
    pub fn notes(&self) -> &[String] {
        self.notes.with_flags()
    }
}

/// One query of a file.
#[derive(Clone, Debug)]
pub struct QueryLine {
    line: usize,
    start: Position,
    goal: Position,
    via: Vec<Site>,
}

impl QueryLine {
    /// Its line in the file, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Where it starts.
    pub fn start(&self) -> Pose {
        self.start.pose()
    }

    /// Where it ends.
    pub fn goal(&self) -> Pose {
        self.goal.pose()
    }

    /// The start with its layer.
    pub fn start_position(&self) -> Position {
        self.start
    }

    /// The goal with its layer.
    pub fn goal_position(&self) -> Position {
        self.goal
    }

    /// The waypoints, in order.
    pub fn via_sites(&self) -> &[Site] {
        &self.via
    }

    /// The query to give a router: the start, the goal and any waypoints.
    pub fn to_query(&self) -> Query {
        Query::new().from(self.start).to(self.goal).via_all(self.via.iter().copied())
    }
}

/// Reads the queries in a Moving AI `.scen`, a CSV or JSON Lines, for use on `map`.
pub fn load_queries(
    path: impl AsRef<Path>,
    map: &Map,
    coordinates: Coordinates,
) -> Result<QueryFile> {
    let (path, budget) = (path.as_ref(), map.budget()?);
    let name = path.display().to_string();
    decode(&budget.read_file(path)?, &name, Positions { map, coordinates }, &budget)
}

/// Like [`load_queries`], from memory. `name` stands for the file in errors and notes.
pub fn read_queries(
    bytes: &[u8],
    name: &str,
    map: &Map,
    coordinates: Coordinates,
) -> Result<QueryFile> {
    decode(bytes, name, Positions { map, coordinates }, &map.budget()?)
}

fn decode(bytes: &[u8], name: &str, positions: Positions, budget: &Budget) -> Result<QueryFile> {
    if positions.coordinates == Coordinates::World {
        positions.map.world()?;
    }
    let mut notes = Notes::new(name);
    let text = encoding::plain_text(bytes, budget);
    let text = text.map_err(|error| error.in_file(name))?;
    let queries =
        read(&text, positions, budget, &mut notes).map_err(|error| error.in_file(name))?;
    positions.note_angles(&text, &mut notes);
    Ok(QueryFile { queries, notes: notes.finished() })
}

pub(super) fn read(
    text: &str,
    positions: Positions,
    budget: &Budget,
    notes: &mut Notes,
) -> Result<Vec<Result<QueryLine>>> {
    let mut reader = Reader { positions, budget, notes, queries: Vec::new() };
    reader.read(text)?;
    Ok(reader.queries)
}

pub(super) const COLUMNS: Columns = Columns {
    cells: &["from_row", "from_col", "to_row", "to_col"],
    world: &["from_x", "from_y", "to_x", "to_y"],
    optional: &["from_heading", "to_heading"],
    layers: &["from_layer", "to_layer"],
    flat_too: false,
};

pub(super) type Ends = (Position, Position, Vec<Site>);

struct Reader<'a, 'n> {
    positions: Positions<'a>,
    budget: &'a Budget,
    notes: &'a mut Notes<'n>,
    queries: Vec<Result<QueryLine>>,
}

impl Reader<'_, '_> {
    fn read(&mut self, text: &str) -> Result<()> {
        let filled = lines(text).filter(|line| !line.text.trim().is_empty());
        let top = filled.clone().take(32);
        let is_version = |line: &Line| {
            let words: Vec<&str> = line.text.split_whitespace().take(3).collect();
            matches!(words[..], [word, version] if word.eq_ignore_ascii_case("version") && number(version).is_some())
        };
        let is_scenario = |line: &Line| scenario_numbers(line.text).is_some();
        if top.clone().next().is_none() {
            Err(Error::input("the file is empty"))
        } else if is_json(text) {
            each_object(text, self.budget, |line, object| {
                self.add(line, ends_of_object(object, self.positions))
            })
        } else if top.clone().next().is_some_and(|line| is_version(&line) || is_scenario(&line))
            || (top.clone().any(|line| is_version(&line))
                && top.clone().any(|line| is_scenario(&line)))
        {
            let start = top.clone().position(|line| is_version(&line)).map_or(0, |at| at + 1);
            for title in top.take(start.saturating_sub(1)) {
                self.notes.at_line(title.number, format!("skipped {}", quoted(title.text)));
            }
            self.read_scenario(filled.skip(start))
        } else if text.contains('\0') && !text.contains(',') {
            Err(unsupported("a binary file of queries", "save it as CSV"))
        } else {
            self.read_csv(text)
        }
    }

    fn add(&mut self, line: usize, ends: Result<Ends>) -> Result<()> {
        let query = match ends {
            Ok((start, goal, via)) => Ok(QueryLine { line, start, goal, via }),
            Err(error) => Err(error.at_line(line).in_file(self.notes.file)),
        };
        // An error's text and a query's waypoints are held outside the list.
        self.budget.take(if query.is_err() { 256 } else { 32 }, || true)?;
        self.budget.push(&mut self.queries, query)
    }

    fn read_scenario<'t>(&mut self, lines: impl Iterator<Item = Line<'t>>) -> Result<()> {
        let grid = self.positions.map.grid();
        let mut noted = false;
        for line in lines {
            let ends = scenario_numbers(line.text).map(|[cols, rows, x, y, to_x, to_y]| {
                if (rows, cols) != (grid.rows(), grid.cols()) && !std::mem::replace(&mut noted, true) {
                    let note = format!(
                        "this is for a map of {rows} rows and {cols} columns, but the map has {} and {}",
                        grid.rows(), grid.cols()
                    );
                    self.notes.at_line(line.number, note);
                }
                ((y, x).into(), (to_y, to_x).into(), Vec::new())
            });
            let refusal = || {
                Error::input(
                    "a scenario has a bucket, a map, then whole numbers for its width, height, start x, start y, goal x and goal y, and a length",
                )
            };
            self.add(line.number, ends.ok_or_else(refusal))?;
        }
        Ok(())
    }

    fn read_csv(&mut self, text: &str) -> Result<()> {
        let (records, positions) = COLUMNS.read(text, self.positions, self.notes)?;
        for record in records {
            self.add(
                record.line,
                record.fields.and_then(|fields| ends_of_fields(&fields, positions)),
            )?;
        }
        Ok(())
    }
}

pub(super) fn is_json(text: &str) -> bool {
    let mut top = lines(text).filter(|line| !line.text.trim().is_empty()).take(32);
    top.any(|line| line.text.trim_start_matches(['[', ' ', '\t']).starts_with('{'))
}

pub(super) fn json_values(text: &str) -> impl Iterator<Item = serde_json::Result<&RawValue>> {
    serde_json::Deserializer::from_str(text).into_iter()
}

/// One object to a line, so that a bad line spoils no other; or any JSON that is sound as a
/// whole, such as an indented list of objects.
pub(super) fn each_object(
    text: &str,
    budget: &Budget,
    mut add: impl FnMut(usize, &str) -> Result<()>,
) -> Result<()> {
    let Some(fault) = json_values(text).find_map(|value| value.err()) else {
        let mut finder = LineFinder::new(text);
        for value in json_values(text).flatten() {
            json::admit(value, budget)?;
            let objects = json::list(value)
                .ok()
                .filter(|list| list.iter().all(|item| item.get().starts_with('{')));
            for object in objects.unwrap_or_else(|| vec![value]) {
                add(finder.line_of(object), object.get())?;
            }
        }
        return Ok(());
    };
    let mut lines = lines(text).filter(|line| !line.text.trim().is_empty());
    if lines
        .clone()
        .next()
        .is_some_and(|line| line.text.trim() == "{" || line.text.trim_start().starts_with('['))
    {
        let line = fault.line();
        return Err(json::malformed(fault).at_line(line));
    }
    lines.try_for_each(|line| match line.text.trim() {
        comment if comment.starts_with('#') || comment.starts_with("//") => Ok(()),
        object => add(line.number, object.trim_end_matches(',')),
    })
}

/// The width, the height and the two ends, counted from the right as the map's name may hold spaces.
fn scenario_numbers(line: &str) -> Option<[usize; 6]> {
    let mut words = line.split_whitespace();
    index(words.next()?).ok().and(number(words.next_back()?))?;
    let mut numbers = [0; 6];
    for place in numbers.iter_mut().rev() {
        *place = index(words.next_back()?).ok()?;
    }
    words.next().map(|_| numbers)
}

fn ends_of_fields(fields: &[String], positions: Positions) -> Result<Ends> {
    COLUMNS.require(fields, positions)?;
    let start = positions.position(&fields[6], &fields[0], &fields[1], &fields[4])?;
    Ok((start, positions.position(&fields[7], &fields[2], &fields[3], &fields[5])?, Vec::new()))
}

/// An object has `from` and `to`, or the columns of a CSV as its keys.
pub(super) fn ends_of_object(text: &str, positions: Positions) -> Result<Ends> {
    let object = Object::parse(text)?;
    let field = |key: &&str| object.get(key).map(json::scalar).unwrap_or_default();
    let has = |keys: &[&str]| keys.iter().any(|key| object.get(key).is_some());
    let flat = if positions.coordinates == Coordinates::World && has(COLUMNS.world) {
        Some((COLUMNS.world, positions))
    } else {
        has(COLUMNS.cells).then_some((COLUMNS.cells, positions.in_cells()))
    };
    let required = flat.map_or(&["from", "to"][..], |(names, _)| names);
    let layers = if positions.is_layered() { COLUMNS.layers } else { &[] };
    object.refuse_slips(&[required, COLUMNS.optional, layers, &["via"]].concat())?;
    let layer = |key: &&str| object.get(key).filter(|_| positions.is_layered()).map(json::scalar);
    let (start, goal) = if let Some((names, positions)) = flat {
        let layers = COLUMNS.layers.iter().map(|key| layer(key).unwrap_or("0".into()));
        let fields: Vec<_> =
            names.iter().chain(COLUMNS.optional).map(field).chain(layers).collect();
        let (start, goal, _) = ends_of_fields(&fields, positions)?;
        (start, goal)
    } else {
        let end = |key: &str, heading_key: &str, layer_key: &str| {
            let missing = || {
                Error::input(message![
                    key,
                    r#" is missing: a query is like {"from": [0, 0], "to": [3, 7, "E"]}; X and Y need "#,
                    Advice::named("world"),
                ])
            };
            let mut end = json::position(object.get(key).ok_or_else(missing)?, positions)?;
            end.heading = end.heading.or(positions.heading(&field(&heading_key))?);
            if let Some(layer) = layer(&layer_key) {
                end.site.layer = positions.layer(&layer)?;
            }
            Ok::<Position, Error>(end)
        };
        (end("from", "from_heading", "from_layer")?, end("to", "to_heading", "to_layer")?)
    };
    let via = object.get("via").map(json::list).transpose()?.unwrap_or_default();
    Ok((
        start,
        goal,
        via.into_iter().map(|cell| json::site(cell, positions)).collect::<Result<_>>()?,
    ))
}
