//! Tables of positions, as people and spreadsheets save them.

use super::{Positions, number};
use crate::Coordinates;
use crate::error::{Error, Result};
use crate::message::{Advice, message};
use crate::read::Notes;
use crate::read::spelling::{bare, nearest, quoted, refuse_slip};
use crate::read::text::lines;

/// The columns that a table must have, by either set of names, and those that it may have.
pub(super) struct Columns {
    pub cells: &'static [&'static str],
    pub world: &'static [&'static str],
    pub optional: &'static [&'static str],
    /// Those that hold layers. Where one is absent, its field is 0.
    pub layers: &'static [&'static str],
    /// Whether they are read on a flat map too. Elsewhere `layer` may be a GIS's name for a file.
    pub flat_too: bool,
}

/// One line of a table: the fields that were asked for, required, optional and then layers.
pub(super) struct Record {
    pub line: usize,
    pub fields: Result<Vec<String>>,
}

/// How far down the header may be.
const MOST_TITLES: usize = 32;

/// The name that we know a column or a key by.
pub(super) fn canonical(name: &str) -> String {
    let name = bare(name).replace("column", "col");
    let renamed = |old, new| Some(format!("{new}{}", name.strip_prefix(old)?));
    renamed("start", "from").or_else(|| renamed("goal", "to")).unwrap_or(name)
}

impl Columns {
    /// The records of a table, and how their positions are to be read.
    pub fn read<'a, 'm>(
        &self,
        text: &'a str,
        positions: Positions<'m>,
        notes: &mut Notes,
    ) -> Result<(impl Iterator<Item = Record> + use<'a>, Positions<'m>)> {
        let (separator, first) = self.find_start(text)?;
        for title in
            lines(text).take(first - 1).filter(|line| line.text.contains(char::is_alphanumeric))
        {
            notes.at_line(title.number, format!("skipped {}", quoted(title.text)));
        }
        let mut rows = rows(text, first, separator).peekable();
        let top = rows.peek().map(|(_, fields)| fields.clone()).unwrap_or_default();
        let (places, positions) = if is_data(&top) {
            let names =
                if positions.coordinates == Coordinates::World { self.world } else { self.cells };
            if filled(&top) != names.len() {
                return Err(self.no_header().at_line(first));
            }
            notes.add(format_args!(
                "there is no header, so the columns were read as {}",
                names.join(",")
            ));
            let required = (0..names.len()).map(Some);
            let absent = self.optional.iter().chain(self.layers).map(|_| None);
            (required.chain(absent).collect::<Vec<_>>(), positions)
        } else {
            rows.next();
            self.places(&top, positions, notes).map_err(|error| error.at_line(first))?
        };
        let (width, first_layer) = (top.len(), places.len() - self.layers.len());
        let unnamed = self.layers.iter().zip(&places[first_layer..]).find(|(_, at)| at.is_none());
        if let Some((name, _)) = unnamed.filter(|_| positions.is_layered()) {
            notes.add(format_args!("there is no column {name}, so its cells are on layer 0"));
        }
        let records = rows.map(move |(line, fields)| {
            let field = |(nth, place): (usize, &Option<usize>)| match place {
                Some(at) => fields.get(*at).cloned().unwrap_or_default(),
                None if nth >= first_layer => "0".into(),
                None => String::new(),
            };
            let fields = match filled(&fields) {
                // An unquoted separator has moved some fields, and we cannot know which.
                len if len > width => {
                    Err(Error::input(format!("there are {len} fields here, and {width} columns")))
                }
                _ => Ok(places.iter().enumerate().map(field).collect()),
            };
            Record { line, fields }
        });
        // An open quote would swallow every line after it.
        let open =
            lines(text).skip(first - 1).filter(|line| line.text.matches('"').count() % 2 == 1);
        match open.enumerate().last() {
            Some((at, line))
                if at % 2 == 0
                    && line
                        .text
                        .split(char::from(separator))
                        .any(|field| field.starts_with('"')) =>
            {
                Err(Error::input("a quote is not closed").at_line(line.number))
            }
            _ => Ok((records, positions)),
        }
    }

    /// Refuses a record that leaves a required field empty.
    pub fn require(&self, fields: &[String], positions: Positions) -> Result<()> {
        let names =
            if positions.coordinates == Coordinates::World { self.world } else { self.cells };
        match names.iter().zip(fields).find(|(_, field)| field.is_empty()) {
            Some((name, _)) => Err(Error::input(format!("{name} is missing"))),
            None => Ok(()),
        }
    }

    /// The separator, and the first line that it splits into our names or into numbers.
    fn find_start(&self, text: &str) -> Result<(u8, usize)> {
        let known = |name: &&String| {
            let name = canonical(name);
            self.cells.iter().chain(self.world).any(|known| bare(known) == name)
        };
        for line in lines(text).take(MOST_TITLES) {
            for separator in *b";\t,| " {
                let fields = tidied(line.text.split(char::from(separator)), separator);
                let named = fields.iter().filter(known).count();
                // In a title, `row` or `x` may be a mere word.
                let enough =
                    if separator == b' ' { self.cells.len() } else { self.cells.len() / 2 };
                if fields.len() > 1 && (named >= enough || is_data(&fields)) {
                    return Ok((separator, line.number));
                }
            }
        }
        Err(self.no_header())
    }

    fn no_header(&self) -> Error {
        Error::input(format!("a header must name the columns {}", self.cells.join(",")))
    }

    fn places<'m>(
        &self,
        header: &[String],
        positions: Positions<'m>,
        notes: &mut Notes,
    ) -> Result<(Vec<Option<usize>>, Positions<'m>)> {
        let names: Vec<String> = header.iter().map(|name| canonical(name)).collect();
        let place = |name: &str| names.iter().position(|other| *other == bare(name));
        let found = |set: &[&str]| set.iter().filter_map(|name| place(name)).count();
        let world = positions.coordinates == Coordinates::World;
        let (required, positions) = match found(self.world).cmp(&found(self.cells)) {
            order if world && order.is_ge() => (self.world, positions),
            order if order.is_gt() => {
                return Err(Error::input(message![
                    format_args!(
                        "the columns {} are in the map's own units and need ",
                        self.world.join(",")
                    ),
                    Advice::named("world"),
                    format_args!("; cells are {}", self.cells.join(",")),
                ]));
            }
            _ => (self.cells, positions.in_cells()),
        };
        if world && positions.coordinates == Coordinates::Cells {
            let (cells, world) = (self.cells.join(","), self.world.join(","));
            notes.add(message![
                cells,
                " were read as cells; ",
                Advice::named("world"),
                " reads ",
                world
            ]);
        }
        let (layers, idle) = match self.flat_too || positions.is_layered() {
            true => (self.layers, &[][..]),
            false => (&[][..], self.layers),
        };
        if let Some(name) = idle.iter().find(|name| place(name).is_some()) {
            notes.add(format_args!("the map has one layer, so the column {name} was not read"));
        }
        let wanted = || required.iter().chain(self.optional).chain(layers).copied();
        if let Some(missing) = required.iter().find(|name| place(name).is_none()) {
            let slip = header.iter().find(|name| nearest(name, wanted()) == Some(missing));
            let hint =
                slip.map_or(String::new(), |slip| format!("; is {} meant for it?", quoted(slip)));
            return Err(Error::input(format!("the header has no column {missing}{hint}")));
        }
        let absent: Vec<&str> = wanted().filter(|name| place(name).is_none()).collect();
        for (at, name) in names.iter().enumerate() {
            match wanted().find(|known| bare(known) == *name) {
                Some(known) if place(known) != Some(at) => {
                    return Err(Error::input(format!("the header has {known} twice")));
                }
                Some(_) => {}
                None => refuse_slip(name, absent.iter().copied())?,
            }
        }
        Ok((wanted().map(place).chain(idle.iter().map(|_| None)).collect(), positions))
    }
}

/// Whether a line near the top has all of these as columns.
pub(super) fn has_header(text: &str, names: &[&str]) -> bool {
    text.lines().take(MOST_TITLES).any(|line| {
        let splits = [&[',', ';', '\t', '|'][..], &[',', ';', '\t', '|', ' ']];
        let columns = || splits.into_iter().flat_map(|at| line.split(at)).map(canonical);
        names.iter().all(|name| columns().any(|column| column == bare(name)))
    })
}

/// A line that begins with a number, and holds another, is never skipped as a title.
fn is_data(fields: &[String]) -> bool {
    let numbers = fields.iter().filter(|field| number(field).is_some()).count();
    let is_word =
        |field: &String| field.chars().filter(|symbol| symbol.is_alphabetic()).count() > 3;
    numbers > 0 && 2 * numbers >= filled(fields) && (numbers > 1 || !fields.iter().any(is_word))
}

/// The number of fields, without the empty ones at the end.
fn filled(fields: &[String]) -> usize {
    fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)
}

/// The rows that are not empty, from line `first` on, each with its line.
fn rows(text: &str, first: usize, separator: u8) -> impl Iterator<Item = (usize, Vec<String>)> {
    let text = crate::read::text::after_lines(text, first - 1).as_bytes();
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text);
    let (mut counted, mut line) = (0, first);
    // Text that is already UTF-8, read from memory into rows of any length, cannot fail.
    reader.into_records().flatten().filter_map(move |record| {
        // The reader's position is before any empty lines that it passed.
        let after = record.position()?.byte() as usize;
        let start = after + text[after..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        line += memchr::memchr_iter(b'\n', &text[counted..start]).count();
        counted = start;
        let fields = tidied(record.iter(), separator);
        (filled(&fields) > 0).then_some((line, fields))
    })
}

/// Without spaces and quotes around them. A run of spaces is one separator.
fn tidied<'a>(fields: impl Iterator<Item = &'a str>, separator: u8) -> Vec<String> {
    const QUOTES: [char; 2] = ['"', '\''];
    // The net A' is not the net A.
    let fields = fields.map(str::trim).map(|field| match field.starts_with(QUOTES) {
        true => field.trim_matches(QUOTES).trim(),
        false => field,
    });
    fields.filter(|field| separator != b' ' || !field.is_empty()).map(String::from).collect()
}
