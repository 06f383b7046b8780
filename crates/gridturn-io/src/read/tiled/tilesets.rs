//! The tiles that a property makes walls.

use std::collections::BTreeSet;

use super::listed;
use super::tree::Element;
use crate::error::{Error, Result};
use crate::message::{Advice, message};
use crate::read::spelling::quoted;
use crate::read::{Context, encoding};

/// The ids, in order, of the tiles for which `property` is true.
pub(super) fn walls(map: &Element, property: &str, context: &mut Context) -> Result<Vec<u32>> {
    let (mut walls, mut names) = (Vec::new(), BTreeSet::new());
    for entry in map.all("tileset") {
        let first: u32 = entry.number("firstgid")?;
        let outside = entry.get("source").map(|name| open(name, context)).transpose()?;
        for (id, name, value) in properties(outside.as_ref().unwrap_or(entry)) {
            let is_true = value.eq_ignore_ascii_case("true") || value == "1";
            if !is_true && !value.eq_ignore_ascii_case("false") && value != "0" {
                continue;
            }
            names.insert(name.to_owned());
            if is_true && name == property {
                let id = id.parse().ok().and_then(|id| first.checked_add(id)).ok_or_else(|| {
                    Error::input(format!("the id of a tile cannot be {}", quoted(id)))
                })?;
                context.budget.push(&mut walls, id)?;
            }
        }
    }
    // A slip in the name must not leave a level with no walls.
    if !names.contains(property) {
        let known = match names.is_empty() {
            true => "no tile has any that is true or false".into(),
            false => format!("they have {}", listed(names.iter().map(String::as_str))),
        };
        let advice = Advice::text("wall-property", property);
        return Err(Error::input(message![advice, " names no property of the tiles; ", known]));
    }
    walls.sort_unstable();
    Ok(walls)
}

fn open(name: &str, context: &mut Context) -> Result<Element> {
    let budget = context.budget;
    context.named_file(name)?.read(|bytes| Element::parse(&encoding::text(bytes, budget)?, budget))
}

/// Each property of each tile: the tile's id in its set, the name and the value.
fn properties(tileset: &Element) -> impl Iterator<Item = (&str, &str, &str)> {
    let listed = tileset.all("tile").flat_map(|tile| {
        let properties = tile.inside("properties").all("property");
        properties
            .filter_map(|entry| Some((tile.get("id")?, entry.get("name")?, entry.get("value")?)))
    });
    // Before Tiled 1.2, JSON had an object of objects, by id and then by name.
    let keyed = tileset.all("tileproperties").flat_map(|tiles| &tiles.children).flat_map(|tile| {
        tile.attributes.iter().map(|(name, value)| (&*tile.name, &**name, &**value))
    });
    listed.chain(keyed)
}
