//! One tile layer of a map from the Tiled editor, in XML or JSON.

mod data;
mod tilesets;
mod tree;

use std::ops::Range;

use tree::Element;

use super::canvas::Canvas;
use super::meaning::{Convention, Meanings};
use super::spelling::quoted;
use super::{Context, unsupported};
use crate::Map;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::message::{Advice, message};

/// A layer of any kind, under the names of its groups and its own, as in `Ground/Walls`.
struct Layer<'a> {
    groups: Vec<&'a str>,
    element: &'a Element,
}

pub fn decode(text: &str, context: &mut Context) -> Result<Map> {
    let (options, budget) = (context.options, context.budget);
    let map = Element::parse(text, budget)?;
    refuse_unsupported(&map)?;
    let mut layers = Vec::new();
    gather(&map, &mut Vec::new(), &mut layers, budget)?;
    let layer = choose(&layers, context)?;
    let mut meanings = Meanings::new(Convention::Tiled, options);
    if let Some(property) = &options.wall_property {
        meanings = meanings.with_wall_tiles(tilesets::walls(&map, property, context)?);
    }
    let canvas = Canvas::new(meanings, budget);
    let canvas = match matches!(map.get("infinite"), Some("1" | "true")) {
        true => paint_chunks(layer, &layers, canvas, context)?,
        false => paint(&map, layer, canvas, budget)?,
    };
    if canvas.is_all_walls() && options.wall_property.is_none() && !options.gives_meanings() {
        context.notes.add(message![
            "every cell has a tile, and so is a wall; ",
            Advice::named("wall-property"),
            " or ",
            Advice::named("legend"),
            " says which tiles are walls",
        ]);
    }
    canvas.finish(&mut context.found)
}

fn refuse_unsupported(map: &Element) -> Result<()> {
    if map.name != "map" || map.get("type") == Some("tileset") {
        return Err(Error::input(
            "this is not a Tiled map; for a tileset, give a map that uses it",
        ));
    }
    match map.get("orientation") {
        None | Some("orthogonal") => Ok(()),
        Some(other) => Err(unsupported(
            format!("the orientation {}", quoted(other)),
            "only orthogonal Tiled maps are read",
        )),
    }
}

fn gather<'a>(
    parent: &'a Element,
    groups: &mut Vec<&'a str>,
    layers: &mut Vec<Layer<'a>>,
    budget: &Budget,
) -> Result<()> {
    for element in &parent.children {
        match element.name.as_str() {
            "group" => {
                groups.push(element.get("name").unwrap_or(""));
                gather(element, groups, layers, budget)?;
                groups.pop();
            }
            "layer" | "objectgroup" | "imagelayer" => {
                budget.claim(size_of_val(&groups[..]) as u64)?;
                budget.push(layers, Layer { groups: groups.clone(), element })?;
            }
            _ => {}
        }
    }
    Ok(())
}

impl Layer<'_> {
    fn name(&self) -> &str {
        self.element.get("name").unwrap_or("")
    }

    fn path(&self) -> String {
        [&self.groups[..], &[self.name()]].concat().join("/")
    }

    fn has_path(&self, path: &str) -> bool {
        let mut groups = self.groups.iter();
        let rest =
            groups.try_fold(path, |rest, group| rest.strip_prefix(*group)?.strip_prefix('/'));
        rest == Some(self.name())
    }

    fn has_tiles(&self) -> bool {
        self.element.name == "layer"
    }
}

fn choose<'a>(layers: &[Layer<'a>], context: &mut Context) -> Result<&'a Element> {
    let tiled: Vec<&Layer> = layers.iter().filter(|layer| layer.has_tiles()).collect();
    let paths = |layers: &[&Layer]| listed(layers.iter().map(|layer| layer.path()));
    let Some(last) = tiled.last() else {
        return Err(Error::input("this Tiled map has no tile layer"));
    };
    let Some(name) = context.options.tile_layer.as_deref() else {
        if tiled.len() > 1 {
            return Err(Error::input(message![
                format_args!("this map has the tile layers {}; pick one, as in ", paths(&tiled)),
                Advice::text("tile-layer", last.path()),
            ]));
        }
        let has_objects = |layer: &&Layer| layer.element.all("object").next().is_some();
        let skipped: Vec<&Layer> = layers.iter().filter(has_objects).collect();
        if !skipped.is_empty() {
            let note = format!("skipped the objects in {}; only tiles are read", paths(&skipped));
            context.notes.add(note);
        }
        return Ok(last.element);
    };
    let matching = |matches: &dyn Fn(&Layer) -> bool| -> Vec<&Layer> {
        tiled.iter().copied().filter(|layer| matches(layer)).collect()
    };
    let mut found = matching(&|layer| layer.has_path(name));
    if found.is_empty() {
        found = matching(&|layer| layer.name() == name);
    }
    let fault = match found[..] {
        [layer] => return Ok(layer.element),
        [] if layers.iter().any(|layer| layer.name() == name || layer.has_path(name)) => {
            format!(" names a layer with no tiles; the tile layers are {}", paths(&tiled))
        }
        [] => format!(" names no layer; the tile layers are {}", paths(&tiled)),
        _ => format!(" names several layers, {}; give its group too, or rename it", paths(&found)),
    };
    Err(Error::input(message![Advice::text("tile-layer", name), fault]))
}

/// Names for a message, of which there may be any number.
fn listed(mut names: impl Iterator<Item = impl AsRef<str>>) -> String {
    let shown: Vec<String> = names.by_ref().take(20).map(|name| quoted(name.as_ref())).collect();
    shown.join(", ") + if names.next().is_some() { ", …" } else { "" }
}

fn paint<'a>(
    map: &Element,
    layer: &Element,
    canvas: Canvas<'a>,
    budget: &Budget,
) -> Result<Canvas<'a>> {
    let (rows, cols) = (map.number("height")?, map.number("width")?);
    let (mut canvas, data) = (canvas.expecting(rows, cols)?, layer.inside("data"));
    data::ids(data, data, rows * cols, budget, |id| canvas.part_of_row(&[id.into()], cols))?;
    Ok(canvas)
}

/// An infinite map keeps its tiles in chunks, and reaches as far as those of any layer do.
fn paint_chunks<'a>(
    layer: &Element,
    layers: &[Layer],
    canvas: Canvas<'a>,
    context: &mut Context,
) -> Result<Canvas<'a>> {
    let budget = context.budget;
    let mut chunks = layers.iter().flat_map(|layer| layer.element.inside("data").all("chunk"));
    let first = chunks.next().ok_or_else(|| Error::input("this infinite map has no tiles"))?;
    let [ys, xs] = chunks.try_fold(extent(first)?, |[ys, xs], chunk| {
        let join = |a: Range<i64>, b: Range<i64>| a.start.min(b.start)..a.end.max(b.end);
        extent(chunk).map(|[y, x]| [join(ys, y), join(xs, x)])
    })?;
    let len = |range: &Range<i64>| usize::try_from(range.end - range.start).unwrap_or(usize::MAX);
    let (rows, cols) = (len(&ys), len(&xs));
    let mut canvas = canvas.expecting(rows, cols)?;
    let mut ids = Vec::new();
    budget.reserve(&mut ids, rows * cols)?;
    ids.resize(rows * cols, 0);
    let data = layer.inside("data");
    for chunk in data.all("chunk") {
        let [y, x] = extent(chunk)?;
        let (corner, width) =
            (len(&(ys.start..y.start)) * cols + len(&(xs.start..x.start)), len(&x));
        let mut at = 0;
        data::ids(data, chunk, len(&y) * width, budget, |id| {
            ids[corner + at / width * cols + at % width] = id;
            at += 1;
            Ok(())
        })?;
    }
    ids.chunks(cols).try_for_each(|row| canvas.row(row.iter().map(|&id| id.into())))?;
    if (xs.start, ys.start) != (0, 0) {
        let (x, y) = (xs.start, ys.start);
        context.notes.add(format_args!("the map is infinite, and cell 0,0 is its x {x}, y {y}"));
    }
    Ok(canvas)
}

/// The rows and the columns of a chunk.
fn extent(chunk: &Element) -> Result<[Range<i64>; 2]> {
    let span = |start, len| -> Result<Range<i64>> {
        let start = i64::from(chunk.number::<i32>(start)?);
        Ok(start..start + i64::from(chunk.number::<u32>(len)?))
    };
    Ok([span("y", "height")?, span("x", "width")?])
}
