//! Files of nets: JSON Lines, a table with a line for each end, or any file of queries.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use gridturn::{Net, Position};
use unicode_normalization::UnicodeNormalization;

use super::csv::{Columns, has_header};
use super::geojson::is_geojson;
use super::json::{self, Object};
use super::{Positions, queries};
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result};
use crate::message::{Advice, NoteList};
use crate::read::spelling::quoted;
use crate::read::{Notes, encoding, unsupported};
use crate::{Coordinates, Map};

const BY_NET: Columns = Columns {
    cells: &["net", "row", "col"],
    world: &["net", "x", "y"],
    optional: &["heading"],
    layers: &["layer"],
    flat_too: false,
};
const BY_NAME: Columns =
    Columns { cells: &["name", "row", "col"], world: &["name", "x", "y"], ..BY_NET };

/// What a query or an object may call its name. The first that is there counts.
const NAMES: &[&str] = &["net", "name"];

/// The nets of a file, in order.
#[derive(Clone, Debug)]
pub struct NetFile {
    file: String,
    nets: Vec<Net>,
    lines: Vec<usize>,
    notes: NoteList,
}

impl NetFile {
    /// At least one. Each has a name of its own and two ends or more, all on the map.
    pub fn nets(&self) -> &[Net] {
        &self.nets
    }

    /// What the user should be told, such as the lines that were skipped.
    pub fn notes(&self) -> &[String] {
        self.notes.with_flags()
    }

    /// The notes, with each option that they name as `spell` writes it.
    pub fn notes_worded(&self, spell: impl Fn(&Advice) -> String) -> Vec<String> {
        self.notes.worded(spell)
    }

    /// An error in the layout of these nets with the file and the line, if it is about one of them.
    pub fn locate(&self, error: &gridturn::Error) -> Option<Error> {
        Some(Error::input(error).at_line(*self.lines.get(error.net()?)?).in_file(&self.file))
    }
}

/// Reads nets on `map`: JSON Lines with `name` and `ends`, a CSV with the columns `net,row,col`, or
/// any file of [queries](crate::load_queries). A net with no name has its number, from 0.
pub fn load_nets(path: impl AsRef<Path>, map: &Map, coordinates: Coordinates) -> Result<NetFile> {
    let (path, budget) = (path.as_ref(), map.budget()?);
    let name = path.display().to_string();
    decode(&budget.read_file(path)?, &name, Positions { map, coordinates }, &budget)
}

/// Like [`load_nets`], from memory. `name` stands for the file in errors and notes.
///
/// ```
/// use gridturn::{Grid, Net};
/// use gridturn_io::{Coordinates, Map, read_nets};
///
/// let map = Map::new(Grid::new(9, 9)?, None);
/// let file = read_nets(b"net,row,col\nA,0,0\nA,5,8\n", "example", &map, Coordinates::Cells)?;
/// assert_eq!(file.nets(), [Net::new("A", [(0, 0), (5, 8)])]);
/// # Ok::<(), gridturn_io::Error>(())
/// ```
pub fn read_nets(bytes: &[u8], name: &str, map: &Map, coordinates: Coordinates) -> Result<NetFile> {
    decode(bytes, name, Positions { map, coordinates }, &map.budget()?)
}

fn decode(bytes: &[u8], name: &str, positions: Positions, budget: &Budget) -> Result<NetFile> {
    if positions.coordinates == Coordinates::World {
        positions.map.world()?;
    }
    let (notes, drafts, places) = (Notes::new(name), Vec::new(), HashMap::new());
    let mut reader = Reader { positions, budget, notes, drafts, places };
    let read = named_text(bytes, budget).and_then(|text| reader.read(&text));
    read.map_err(|error| error.in_file(name))?;
    let placed = |Draft { name, line, ends }| (Net::new(name, ends), line);
    let (nets, lines) = reader.drafts.into_iter().map(placed).unzip();
    Ok(NetFile { file: name.into(), nets, lines, notes: reader.notes.finished() })
}

/// Sound JSON needs no tidying, which could change its names.
fn named_text<'a>(bytes: &'a [u8], budget: &Budget) -> Result<Cow<'a, str>> {
    let text = encoding::text(bytes, budget)?;
    match queries::is_json(&text) && queries::json_values(&text).all(|value| value.is_ok()) {
        true => Ok(text),
        false => encoding::named_text(text, budget),
    }
}

/// Which of [`NAMES`] the header of a table has.
fn name_column(text: &str) -> Option<&'static [&'static str]> {
    let is_column =
        |name| ["row", "x", "from_row", "from_x"].map(|it| has_header(text, &[name, it]));
    NAMES.chunks(1).find(|name| is_column(name[0]).contains(&true))
}

struct Draft {
    name: String,
    /// Where it begins.
    line: usize,
    ends: Vec<Position>,
}

struct Reader<'a> {
    positions: Positions<'a>,
    budget: &'a Budget,
    notes: Notes<'a>,
    drafts: Vec<Draft>,
    /// Of each name among the drafts, by its composed form: macOS writes é as two characters, and Windows as one.
    places: HashMap<String, usize>,
}

impl Reader<'_> {
    fn read(&mut self, text: &str) -> Result<()> {
        if text.trim().is_empty() {
            return Err(Error::input("the file is empty"));
        } else if is_geojson(text) {
            return Err(unsupported("GeoJSON for nets", "save the points as a CSV of net,x,y"));
        } else if queries::is_json(text) {
            queries::each_object(text, self.budget, |line, object| {
                self.add_object(line, object).map_err(|error| error.at_line(line))
            })?;
        } else {
            self.read_table(text)?;
        }
        self.positions.note_angles(text, &mut self.notes);
        match self.drafts.iter().find(|draft| draft.ends.len() < 2) {
            Some(Draft { name, line, ends }) => {
                let count = if ends.is_empty() { "no ends" } else { "one end" };
                let cause = format!("net {} has {count}, and needs two or more", quoted(name));
                Err(Error::input(cause).at_line(*line))
            }
            None if self.drafts.is_empty() => Err(Error::input("there are no nets here")),
            None => Ok(()),
        }
    }

    fn add_object(&mut self, line: usize, text: &str) -> Result<()> {
        let object = Object::parse(text)?;
        object.refuse_slips(&["name", "ends"])?;
        let name = NAMES.iter().find_map(|key| object.get(key)).map(json::scalar);
        let name = name.unwrap_or_default();
        let is_query = ["from", "to", "from_row", "from_x"].iter().any(|&key| object.has(key));
        match object.get("ends") {
            None if is_query => {
                self.add_query(line, &name, queries::ends_of_object(text, self.positions)?)
            }
            None => Err(Error::input(
                r#"ends is missing: a net is like {"name": "A", "ends": [[0, 0, "E"], [5, 9]]}"#,
            )),
            Some(_) if object.has("via") => Err(no_waypoints()),
            Some(ends) => {
                json::admit(ends, self.budget)?;
                let net = self.begin(line, &name)?;
                let mut ends = json::list(ends)?.into_iter();
                ends.try_for_each(|end| self.add_end(net, json::position(end, self.positions)?))
            }
        }
    }

    fn read_table(&mut self, text: &str) -> Result<()> {
        let columns = if name_column(text) == Some(&["name"]) { BY_NAME } else { BY_NET };
        let mut notes = Notes::new(self.notes.file);
        let (records, positions) = match columns.read(text, self.positions, &mut notes) {
            Ok(table) => table,
            Err(fault) => return self.read_queries(text, fault),
        };
        self.notes = notes;
        let (mut last, mut is_noted) = (0, false);
        for record in records {
            let add = |fields: Vec<String>| {
                columns.require(&fields, positions)?;
                let known = self.places.get(&String::from_iter(fields[0].nfc())).copied();
                if known.is_some_and(|net| net != last) && !std::mem::replace(&mut is_noted, true) {
                    let name = quoted(&fields[0]);
                    let note = format!("{name} comes again; all the lines of a name are one net");
                    self.notes.at_line(record.line, note);
                }
                last = known.map_or_else(|| self.begin(record.line, &fields[0]), Ok)?;
                let end = positions.position(&fields[4], &fields[1], &fields[2], &fields[3])?;
                self.add_end(last, end)
            };
            record.fields.and_then(add).map_err(|error| error.at_line(record.line))?;
        }
        self.note_namesakes();
        Ok(())
    }

    /// In a table of ends, a slip of case would cut a net in two. Single letters often differ by it.
    fn note_namesakes(&mut self) {
        let mut seen = HashMap::new();
        for Draft { name, line, .. } in self.drafts.iter().filter(|draft| draft.name.len() > 1) {
            if let Some(other) = seen.insert(name.to_lowercase(), name) {
                let (name, other) = (quoted(name), quoted(other));
                return self.notes.at_line(*line, format!("{name} and {other} are two nets"));
            }
        }
    }

    /// `fault` is why the text is no table of ends.
    fn read_queries(&mut self, text: &str, fault: Error) -> Result<()> {
        let mut columns = queries::COLUMNS.cells.iter().chain(queries::COLUMNS.world);
        let is_headed = columns.any(|name| has_header(text, &[name]));
        // The reader of queries would skip this header as a title.
        if !is_headed && [["row", "col"], ["x", "y"]].iter().any(|ends| has_header(text, ends)) {
            return Err(fault);
        }
        let found = match queries::read(text, self.positions, self.budget, &mut self.notes) {
            Err(error) if !is_headed && error.kind() != ErrorKind::Memory => Err(fault),
            found => found,
        }?;
        let named = Columns {
            optional: name_column(text).unwrap_or(NAMES),
            layers: &[],
            ..queries::COLUMNS
        };
        let table = is_headed.then(|| named.read(text, self.positions, &mut Notes::new("")));
        let table = table.transpose()?;
        let mut records = table.into_iter().flat_map(|(records, _)| records);
        for query in found {
            let (query, fields) = (query?, records.next().and_then(|record| record.fields.ok()));
            let mut names = fields.into_iter().flatten().skip(named.cells.len());
            let name = names.find(|name| !name.is_empty()).unwrap_or_default();
            let ends = (query.start_position(), query.goal_position(), query.via_sites().to_vec());
            self.add_query(query.line(), &name, ends).map_err(|it| it.at_line(query.line()))?;
        }
        Ok(())
    }

    fn add_query(&mut self, line: usize, name: &str, ends: queries::Ends) -> Result<()> {
        let (start, goal, via) = ends;
        if !via.is_empty() {
            return Err(no_waypoints());
        }
        let net = self.begin(line, name)?;
        self.add_end(net, start).and_then(|()| self.add_end(net, goal))
    }

    /// Adds a net with no ends yet, and gives its place.
    fn begin(&mut self, line: usize, name: &str) -> Result<usize> {
        // Two such names could look the same, and make one net of two.
        if name.contains(encoding::UNREADABLE) {
            return Err(Error::input("this name is not UTF-8; save the file as UTF-8"));
        }
        let place = self.drafts.len();
        let name = if name.is_empty() { place.to_string() } else { name.into() };
        // The name is held here and in two tables, which may be half empty.
        self.budget.take(3 * name.len() as u64 + 256, || true)?;
        if let Some(earlier) = self.places.insert(name.nfc().collect(), place) {
            let (name, line) = (quoted(&name), self.drafts[earlier].line);
            return Err(Error::input(format!("{name} already names the net on line {line}")));
        }
        self.budget.push(&mut self.drafts, Draft { name, line, ends: Vec::new() })?;
        Ok(place)
    }

    fn add_end(&mut self, net: usize, end: Position) -> Result<()> {
        let (rows, cols) = (self.positions.map.grid().rows(), self.positions.map.grid().cols());
        if end.site.row >= rows || end.site.col >= cols {
            return Err(Error::input(format!(
                "the end {} of net {} is off the map, which has {rows} rows and {cols} columns; \
                 the order is row, col, counted from 0",
                end.site.cell(),
                quoted(&self.drafts[net].name)
            )));
        }
        self.budget.push(&mut self.drafts[net].ends, end)
    }
}

fn no_waypoints() -> Error {
    Error::input("a net takes no waypoints; to join more cells, list them all as its ends")
}
