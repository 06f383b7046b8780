//! Tables of links.

use std::path::Path;

use gridturn::Link;

use super::csv::{Columns, has_header};
use super::{Positions, number};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::read::spelling::quoted;
use crate::read::{Notes, encoding};
use crate::{Coordinates, Map};

/// The most that a grid takes for a link: both its ways, by either end, in trees that may be half empty.
const LINK_BYTES: u64 = 400;

const COLUMNS: Columns = Columns {
    cells: &["from_row", "from_col", "to_row", "to_col", "cost"],
    world: &["from_x", "from_y", "to_x", "to_y", "cost"],
    optional: &["one_way"],
    layers: &["from_layer", "to_layer"],
    flat_too: true,
};

/// The map with the links in a file.
pub(in crate::read) fn with_links(mut map: Map, path: &Path, budget: &Budget) -> Result<Map> {
    let (name, reading) = (path.display().to_string(), budget.rest());
    let mut notes = Notes::new(&name);
    let links = read(&reading.read_file(path)?, &map, &reading, &mut notes);
    let links = links.map_err(|error| error.in_file(&name))?;
    let bytes = LINK_BYTES * links.len() as u64;
    reading.claim(bytes).and(budget.take(bytes, || true)).map_err(|error| error.in_file(&name))?;
    for (line, link) in links {
        let linked = map.edited(|grid| grid.with_links([link]));
        map = linked.map_err(|error| error.at_line(line).in_file(&name))?;
    }
    map.add_notes(notes.list);
    map.sources.push(path.into());
    Ok(map)
}

/// Each link, with its line.
fn read(bytes: &[u8], map: &Map, budget: &Budget, notes: &mut Notes) -> Result<Vec<(usize, Link)>> {
    let text = encoding::plain_text(bytes, budget)?;
    let is_world = has_header(&text, COLUMNS.world) && !has_header(&text, COLUMNS.cells);
    let coordinates = if is_world { Coordinates::World } else { Coordinates::Cells };
    if is_world && map.georef().is_none() {
        return Err(Error::input("the columns from_x and so on need a map that has coordinates"));
    }
    let (records, positions) = COLUMNS.read(&text, Positions { map, coordinates }, notes)?;
    let (mut links, mut is_noted) = (Vec::new(), false);
    for record in records {
        let fields = record.fields.map_err(|error| error.at_line(record.line))?;
        let link = link(&fields, positions).map_err(|error| error.at_line(record.line))?;
        let cost = &fields[4];
        let could_be_thousands =
            cost.split_once(',').is_some_and(|(whole, rest)| whole != "0" && rest.len() == 3);
        if could_be_thousands && !std::mem::replace(&mut is_noted, true) {
            let note = format!("the comma in {} was read as a decimal comma", quoted(cost));
            notes.at_line(record.line, note);
        }
        budget.push(&mut links, (record.line, link))?;
    }
    if links.is_empty() {
        notes.add("there are no links below the header");
    }
    Ok(links)
}

fn link(fields: &[String], positions: Positions) -> Result<Link> {
    COLUMNS.require(fields, positions)?;
    let from = positions.site(&fields[6], &fields[0], &fields[1])?;
    let to = positions.site(&fields[7], &fields[2], &fields[3])?;
    let cost = number(&fields[4]).ok_or_else(|| {
        Error::input(format!("the cost {} is not a finite number", quoted(&fields[4])))
    })?;
    match (&*fields[5].to_lowercase(), number(&fields[5])) {
        ("true" | "yes", _) | (_, Some(1.0)) => Ok(Link::one_way(from, to, cost)),
        ("false" | "no" | "" | "na" | "nan", _) | (_, Some(0.0)) => Ok(Link::new(from, to, cost)),
        _ => Err(Error::input(format!("one_way is true or false, not {}", quoted(&fields[5])))),
    }
}
