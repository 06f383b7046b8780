//! Files of starts or goals: a table, or GeoJSON points.

use std::path::Path;

use gridturn::{Position, Site};

use super::csv::{Columns, has_header};
use super::geojson::{Figure, Vectors, is_geojson};
use super::{Positions, coordinate};
use crate::budget::Budget;
use crate::crs::System;
use crate::error::{Error, Result};
use crate::message::{Advice, NoteList};
use crate::read::{Notes, encoding};
use crate::world::Placement;
use crate::{Coordinates, Map};

const COLUMNS: Columns = Columns {
    cells: &["row", "col"],
    world: &["x", "y"],
    optional: &["heading"],
    layers: &["layer"],
    flat_too: false,
};

/// What tables call longitude and latitude.
const DEGREES: [&[&str]; 4] =
    [&["lon", "lat"], &["lng", "lat"], &["long", "lat"], &["longitude", "latitude"]];

/// The starts or the goals in a file.
#[derive(Clone, Debug)]
pub struct EndFile {
    ends: Vec<Position>,
    notes: NoteList,
}

impl EndFile {
    /// The ends in the order of the file; there is at least one.
    pub fn positions(&self) -> &[Position] {
        &self.ends
    }

    /// The same, with no copy made.
    pub fn into_positions(self) -> Vec<Position> {
        self.ends
    }

    /// What the user should be told, such as the lines that were skipped.
    pub fn notes(&self) -> &[String] {
        self.notes.with_flags()
    }

    /// The notes, with each option that they name as `spell` writes it.
    pub fn notes_worded(&self, spell: impl Fn(&Advice) -> String) -> Vec<String> {
        self.notes.worded(spell)
    }
}

/// Reads ends on `map`: GeoJSON points, or a CSV with the columns `row,col`, `x,y` or `lon,lat`.
/// Either may give each a `heading` and a `layer`.
pub fn load_ends(path: impl AsRef<Path>, map: &Map, coordinates: Coordinates) -> Result<EndFile> {
    let (path, budget) = (path.as_ref(), map.budget()?);
    let name = path.display().to_string();
    decode(&budget.read_file(path)?, &name, Positions { map, coordinates }, &budget)
}

/// Like [`load_ends`], from memory. `name` stands for the file in errors and notes.
pub fn read_ends(bytes: &[u8], name: &str, map: &Map, coordinates: Coordinates) -> Result<EndFile> {
    decode(bytes, name, Positions { map, coordinates }, &map.budget()?)
}

fn decode(bytes: &[u8], name: &str, positions: Positions, budget: &Budget) -> Result<EndFile> {
    let mut notes = Notes::new(name);
    let mut read = || {
        let text = encoding::plain_text(bytes, budget)?;
        let ends = match &*text {
            text if text.trim().is_empty() => return Err(Error::input("the file is empty")),
            text if is_geojson(text) => {
                from_points(text, positions.in_world(), budget, &mut notes)?
            }
            text => from_table(text, positions, budget, &mut notes)?,
        };
        positions.note_angles(&text, &mut notes);
        // The library reads no ends as the default ones.
        if ends.is_empty() { Err(Error::input("there are no points here")) } else { Ok(ends) }
    };
    let ends = read().map_err(|error| error.in_file(name))?;
    Ok(EndFile { ends, notes: notes.finished() })
}

fn from_points(
    text: &str,
    positions: Positions,
    budget: &Budget,
    notes: &mut Notes,
) -> Result<Vec<Position>> {
    let vectors = Vectors::parse(text, budget)?;
    let placement = vectors.placement(positions.map)?;
    placement.caveat().into_iter().for_each(|caveat| notes.add(caveat));
    let (points, others): (Vec<_>, Vec<_>) =
        vectors.shapes.iter().partition(|shape| shape.figure == Figure::Point);
    if let Some(first) = others.first() {
        notes.at_line(first.line, format!("skipped what is not a point, {} in all", others.len()));
    }
    let mut ends = Vec::new();
    for shape in points {
        let end = || -> Result<Position> {
            let layer = match shape.property("layer") {
                text if positions.is_layered() && !text.is_empty() => positions.layer(&text)?,
                _ => shape.layer(0, positions.map)?,
            };
            let site = Site { layer, ..placement.cell(shape.paths[0][0])?.into() };
            Ok(Position { site, heading: positions.heading(&shape.property("heading"))? })
        };
        budget.push(&mut ends, end().map_err(|error| error.at_line(shape.line))?)?;
    }
    Ok(ends)
}

fn from_table(
    text: &str,
    positions: Positions,
    budget: &Budget,
    notes: &mut Notes,
) -> Result<Vec<Position>> {
    let degrees = DEGREES.into_iter().find(|names| has_header(text, names));
    let degrees = degrees.filter(|_| !has_header(text, COLUMNS.cells));
    let columns =
        degrees.map_or(COLUMNS, |names| Columns { cells: names, world: names, ..COLUMNS });
    let lonlat = degrees.map(|_| Placement::new(positions.map, Some(System::wgs84())));
    let lonlat = lonlat.transpose()?;
    let (records, positions) = columns.read(text, positions, notes)?;
    let pose = |fields: Vec<String>| {
        let cell = match &lonlat {
            Some(placement) => {
                placement.cell([coordinate(&fields[0])?, coordinate(&fields[1])?])?
            }
            None => positions.cell(&fields[0], &fields[1])?,
        };
        let site = Site { layer: positions.layer(&fields[3])?, ..cell.into() };
        let facing = if lonlat.is_some() { positions.in_world() } else { positions };
        Ok(Position { site, heading: facing.heading(&fields[2])? })
    };
    let mut ends = Vec::new();
    for record in records {
        let pose = record.fields.and_then(pose).map_err(|error| error.at_line(record.line))?;
        budget.push(&mut ends, pose)?;
    }
    Ok(ends)
}
