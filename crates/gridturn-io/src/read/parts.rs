//! Puts a map together from its own file and those that the options name.

use std::path::Path;

use gridturn::{Grid, Site};

use super::fit::{self, Resampling};
use super::{Cells, Format, Piece, ReadOptions, load_piece, read_piece, records};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::message::{Advice, message};
use crate::{Classes, Map};

/// `layers` holds the contents of those that are no files.
pub(super) fn assemble(
    mut whole: Piece,
    layers: &[Vec<u8>],
    options: &ReadOptions,
    budget: &Budget,
) -> Result<Map> {
    let name = whole.name.clone();
    let in_map = |error: Error| error.in_file(&name);
    if options.cells == Some(Cells::Elevation) && options.elevation.is_some() {
        let (own, other) = (Advice::text("cells", Cells::Elevation), Advice::named("elevation"));
        return Err(Error::input(message![
            own,
            " and ",
            other,
            " both give the heights; keep one"
        ]));
    }
    let read = (1..).zip(layers).map(|(layer, bytes)| {
        read_piece(bytes, &format!("layer {layer}"), None, options, &budget.rest())?.kept_on(budget)
    });
    let loaded = options.layers.iter().map(|path| load_piece(path, options, budget));
    let above: Vec<Piece> = read.chain(loaded).collect::<Result<_>>()?;
    if !above.iter().chain([&whole]).any(|piece| piece.format == Format::Tiled) {
        refuse_options_for_tiles(whole.format, options).map_err(in_map)?;
    }
    whole = stacked(whole, above, options, budget)?;
    whole.map = with_ends(whole.map, &whole.found.ends).map_err(in_map)?;
    if options.cells == Some(Cells::Elevation) {
        let heights = std::mem::take(&mut whole.found.numbers);
        whole.map = whole.map.edited(|grid| grid.with_elevation(heights)).map_err(in_map)?;
    }
    if let Some(path) = &options.elevation {
        let mut piece = numbers(path, Cells::Elevation, &whole, options, budget)?;
        let heights = std::mem::take(&mut piece.found.numbers);
        let map = whole.map.edited(|grid| grid.with_elevation(heights));
        whole.map = map.map_err(|error| error.in_file(&piece.name))?;
        // Grades need the size of a cell, which a map without coordinates could not give.
        if whole.map.georef().is_none() {
            whole.map = whole.map.placed(piece.map.georef().cloned())?;
        }
        whole.map.take_in(piece.map);
    }
    for (at, (heading, path)) in options.heading_weights.iter().enumerate() {
        if options.heading_weights[..at].iter().any(|(earlier, _)| earlier == heading) {
            let fault = format!(" gives heading {heading} twice");
            return Err(Error::input(message![Advice::named("heading-weights"), fault]));
        }
        let mut piece = numbers(path, Cells::Weights, &whole, options, budget)?;
        let mut factors = std::mem::take(&mut piece.found.numbers);
        // A flat file serves every layer.
        let (sheet, all) =
            (factors.len(), factors.len() / piece.map.grid().layers() * whole.map.grid().layers());
        budget.reserve(&mut factors, all)?;
        (sheet..all).step_by(sheet).for_each(|_| factors.extend_from_within(..sheet));
        let map = whole.map.edited(|grid| grid.with_heading_weights(*heading, factors));
        whole.map = map.map_err(|error| error.in_file(&piece.name))?;
        whole.map.take_in(piece.map);
    }
    let mut map = whole.map;
    if let Some(size) = options.cell_size {
        map = map.with_cell_size(size)?;
    }
    if let Some(height) = options.layer_height {
        map = map.edited(|grid| grid.with_layer_height(height))?;
    }
    let notes = map.note_on_sides().into_iter().chain(map.note_on_place().map(Into::into));
    map.add_notes(notes.map(|note| message![&name, ": ", note]).collect::<Vec<_>>());
    options.links.iter().try_fold(map, |map, path| records::with_links(map, path, budget))
}

/// To pass over these in silence would give the user other cells than were asked for.
fn refuse_options_for_tiles(format: Format, options: &ReadOptions) -> Result<()> {
    let of_tiles = [("tile-layer", &options.tile_layer), ("wall-property", &options.wall_property)];
    let Some((option, _)) = of_tiles.iter().find(|it| it.1.is_some()) else { return Ok(()) };
    let fault = format!(" needs a Tiled map, but this file's format is {format}");
    Err(Error::input(message![Advice::named(option), fault]))
}

fn stacked(
    mut whole: Piece,
    pieces: Vec<Piece>,
    options: &ReadOptions,
    budget: &Budget,
) -> Result<Piece> {
    let Some(first) = pieces.first() else { return Ok(whole) };
    if options.cells == Some(Cells::Elevation) {
        return Err(no_layers().in_file(&first.name));
    }
    let (mut above, mut bottom) = (Vec::new(), whole.map.grid().layers());
    for piece in pieces {
        fit::check(&piece, &whole, Resampling::Nearest)?;
        let raised = |end: &Site| Site { layer: bottom + end.layer, ..*end };
        whole.found.ends.extend(piece.found.ends.iter().map(raised));
        bottom += piece.map.grid().layers();
        above.push(piece.map);
    }
    let maps = || std::iter::once(&whole.map).chain(&above);
    // The stack is a copy, in which one layer with weights gives them to all.
    let per_layer = maps().map(|map| map.bytes_held() / map.grid().layers() as u64).max();
    budget.rest().claim(per_layer.unwrap_or(0).saturating_mul(bottom as u64))?;
    let grid = Grid::stack(maps().map(Map::grid))?;
    let classes = maps().map(Map::classes).collect::<Option<Vec<_>>>();
    let classes = classes.and_then(|classes| Classes::stack(&classes));
    whole.map = whole.map.with_grid(grid).with_classes(classes);
    above.into_iter().for_each(|map| whole.map.take_in(map));
    Ok(whole)
}

fn no_layers() -> Error {
    Error::input("elevation does not work with layers: it gives the heights of one sheet")
}

/// Reads a number for each cell of the map.
fn numbers(
    path: &Path,
    cells: Cells,
    whole: &Piece,
    options: &ReadOptions,
    budget: &Budget,
) -> Result<Piece> {
    let layers = whole.map.grid().layers();
    if cells == Cells::Elevation && layers > 1 {
        return Err(no_layers().in_file(path.display()));
    }
    let mut own = ReadOptions::new().cells(cells);
    (own.numbers_only, own.spare_nodata) = (true, options.nodata.clone());
    let piece = load_piece(path, &own, budget).map_err(Error::beyond_options)?;
    fit::check(&piece, whole, Resampling::Bilinear)?;
    match piece.map.grid().layers() {
        its if its == 1 || its == layers => Ok(piece),
        its => Err(Error::input(format!("it has {its} layers, and the map has {layers}"))
            .in_file(&piece.name)),
    }
}

/// Of the two cells that the legend calls `end`, the first is a start and the other a goal.
fn with_ends(map: Map, ends: &[Site]) -> Result<Map> {
    match *ends {
        [] => Ok(map),
        [start, goal] => map.edited(|grid| {
            let (mut starts, mut goals): (Vec<_>, Vec<_>) = (
                grid.start_sites().chain([start]).collect(),
                grid.goal_sites().chain([goal]).collect(),
            );
            starts.sort_unstable();
            goals.sort_unstable();
            grid.with_marked_sites(starts, goals)
        }),
        _ => Err(Error::input(format!(
            "the legend's end must mark two cells, the start and the goal, but it marks {}",
            ends.len()
        ))),
    }
}
