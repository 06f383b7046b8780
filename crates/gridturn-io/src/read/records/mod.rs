//! Files of positions: queries, nets, routes, ends, links and shapes.

mod csv;
mod ends;
mod geojson;
mod json;
mod line;
mod links;
mod nets;
mod queries;
mod route;

pub use ends::{EndFile, load_ends, read_ends};
pub(crate) use geojson::{Figure, Vectors, geojson_text};
use gridturn::{Cell, Heading, Position, Site};
pub(super) use links::with_links;
pub use nets::{NetFile, load_nets, read_nets};
pub use queries::{QueryFile, QueryLine, load_queries, read_queries};
pub use route::{RouteFile, load_route, read_route};

use super::Notes;
use super::spelling::quoted;
use super::text::{Line, lines};
use crate::error::{Error, Result};
use crate::message::{Advice, message};
use crate::position::DEGREE_SIGNS;
use crate::{Coordinates, Map};

/// Turns pairs of numbers into cells of one map.
#[derive(Clone, Copy)]
struct Positions<'a> {
    map: &'a Map,
    coordinates: Coordinates,
}

impl Positions<'_> {
    fn in_cells(self) -> Self {
        Positions { coordinates: Coordinates::Cells, ..self }
    }

    /// Whether a cell is on the map is for the router to say, but a world position has to be.
    fn cell(self, first: &str, second: &str) -> Result<Cell> {
        match self.coordinates {
            Coordinates::World => self.map.cell_at(coordinate(first)?, coordinate(second)?),
            Coordinates::Cells => Ok(Cell::new(index(first)?, index(second)?)),
        }
    }

    fn is_layered(self) -> bool {
        self.map.grid().layers() > 1
    }

    fn layer(self, text: &str) -> Result<usize> {
        match text.trim() {
            "" if self.is_layered() => Err(Error::input("the layer is missing")),
            "" | "0" => Ok(0),
            text => self.map.parse_layer(text),
        }
    }

    fn site(self, layer: &str, first: &str, second: &str) -> Result<Site> {
        Ok(Site { layer: self.layer(layer)?, ..self.cell(first, second)?.into() })
    }

    fn position(self, layer: &str, first: &str, second: &str, facing: &str) -> Result<Position> {
        Ok(Position { site: self.site(layer, first, second)?, heading: self.heading(facing)? })
    }

    /// A table has a blank, or its program's word for one, where the heading is free.
    fn heading(self, text: &str) -> Result<Option<Heading>> {
        match text.trim().to_ascii_lowercase().as_str() {
            "" | "nan" | "na" | "null" | "none" => Ok(None),
            _ => self.map.parse_heading(text, self.coordinates).map(Some),
        }
    }

    fn in_world(self) -> Self {
        Positions { coordinates: Coordinates::World, ..self }
    }

    /// One note for all the angles of a file, which may hold millions.
    fn note_angles(self, text: &str, notes: &mut Notes) {
        let may_hold_one = |text: &str| DEGREE_SIGNS.iter().any(|sign| text.contains(sign));
        if !may_hold_one(text) {
            return;
        }
        let rounded = |line: Line| {
            let mut words = line.text.split([',', ';', '\t', '|', ' ', '"', ']']);
            Some((line.number, words.find_map(|word| self.map.note_on_position(word))?))
        };
        let mut found = lines(text).filter(|line| may_hold_one(line.text)).filter_map(rounded);
        if let Some((line, note)) = found.next() {
            let more = if found.next().is_some() { "; later angles were rounded too" } else { "" };
            notes.at_line(line, note + more);
        }
    }
}

fn number(text: &str) -> Option<f64> {
    text.trim().replacen(',', ".", 1).parse().ok().filter(|number: &f64| number.is_finite())
}

fn coordinate(text: &str) -> Result<f64> {
    number(text).ok_or_else(|| Error::input(format!("{} is not a coordinate", quoted(text))))
}

/// Programs that keep numbers as floats write 3 as `3.0`. But `3,000` and `3.000` may be three
/// thousand.
fn index(text: &str) -> Result<usize> {
    let grouped = text
        .trim()
        .split_once([',', '.'])
        .is_some_and(|(whole, digits)| digits == "000" && whole != "0");
    let whole = number(text).filter(|number| *number >= 0.0 && number.fract() == 0.0 && !grouped);
    whole.map(|number| number as usize).ok_or_else(|| {
        Error::input(message![
            quoted(text),
            " is not a row or a column, which is a plain whole number counted from 0; \
             positions in the map's own units need ",
            Advice::named("world"),
        ])
    })
}
