//! The colour of each tile: walls, closed cells, special cells, and what the answer says of it.

use super::key::{Block, Key};
use super::palette::{CLOSED, Colour, FLOOR, NO_TURN, ONE_WAY, OUT_OF_REACH, WALL, ZONE_WALL};
use super::scale::Scale;
use super::shading::{Over, Shading};
use super::signs;
use super::tiles::{CAUSES, Tile, Tiles};
use super::zones::Zones;
use crate::Map;
use crate::classes::ZONE;

/// How much a special cell takes of its kind's colour.
const SPECIAL: f32 = 0.17;

/// What the tiles' values are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tint {
    /// There are none, and nothing is drawn on the map but its ends.
    Map,
    /// There are none.
    Lines,
    /// Finite where a start can get to, or where a flow has a way.
    Reach,
    Field,
    Corridor,
    /// The index of the nearest end.
    Zones,
}

/// The colours of each panel, on scales that they share.
pub(super) fn paint(map: &Map, panels: &[Tiles], tint: Tint, key: &mut Key) -> Vec<Vec<Colour>> {
    let tiles = || panels.iter().flat_map(|tiles| &tiles.all);
    let values = tiles().map(|tile| tile.value);
    let heat = match tint {
        Tint::Field => Scale::of_field(values).map(|scale| (scale, "cost")),
        Tint::Corridor => Scale::of_corridor(values).map(|scale| (scale, "cost through a cell")),
        _ => None,
    };
    let zones = (tint == Tint::Zones).then(|| Zones::of(panels));
    let is_tinted = heat.is_some() || zones.is_some();
    // Where the answer has a word on every cell, one with no value is out of reach.
    let is_whole = matches!(tint, Tint::Field | Tint::Reach | Tint::Zones);
    let is_cut_off = |tile: &Tile| is_whole && tile.is_open() && !tile.value.is_finite();
    let is_bare =
        |tile: &Tile| tile.is_open() && if tile.value.is_finite() { !is_tinted } else { !is_whole };
    let bare = panels.iter().flat_map(Tiles::with_cells).filter(|(_, tile)| is_bare(tile));
    let over = match tint {
        Tint::Map => Over::Nothing,
        Tint::Lines => Over::Lines,
        _ => Over::Colours,
    };
    let shading = Shading::of(map, bare, over);

    let wall = |cell| {
        if map.legend_key(cell) == Some(ZONE) && map.grid().is_blocked(cell) {
            ZONE_WALL
        } else {
            WALL
        }
    };
    let colour = |(cell, tile): (_, &Tile)| {
        let plain = || shading.colour(map, cell, tile.weight);
        let closed = CLOSED[usize::from(tile.cause)];
        let open = match (&heat, &zones) {
            _ if !tile.is_open() => closed,
            _ if is_cut_off(tile) => OUT_OF_REACH,
            (Some((scale, _)), _) if !is_bare(tile) => scale.colour(tile.value),
            (_, Some(zones)) => zones.colour(tile.value),
            _ if tile.no_turn => plain().mix(NO_TURN, SPECIAL),
            _ if tile.one_way => plain().mix(ONE_WAY, SPECIAL),
            _ => plain(),
        };
        let open = covered(open, closed, tile.closed, tile.cells - tile.walls);
        if tile.walls == 0 { open } else { covered(open, wall(cell), tile.walls, tile.cells) }
    };
    let colours = panels.iter().map(|tiles| tiles.with_cells().map(colour).collect()).collect();

    let mut list = |is_so: bool, entry| key.cells.extend(is_so.then_some(entry));
    for (colour, name) in [(WALL, "wall"), (ZONE_WALL, "closed zone")] {
        let mut all = panels.iter().flat_map(Tiles::with_cells);
        list(
            all.any(|(cell, tile)| tile.walls > 0 && wall(cell) == colour),
            Block::swatch(colour, name),
        );
    }
    for ((cause, (_, name)), colour) in (0..).zip(CAUSES).zip(CLOSED) {
        list(
            tiles().any(|tile| tile.closed > 0 && tile.cause == cause),
            Block::swatch(colour, name),
        );
    }
    list(tiles().any(is_cut_off), Block::swatch(OUT_OF_REACH, "out of reach"));
    // Under a tint a special cell has only its sign, and where cells are small only its colour.
    let has_signs = panels.iter().any(|tiles| signs::have_room(tiles.frame));
    let shown = || tiles().filter(|tile| has_signs || is_bare(tile));
    let swatch = |colour| if is_tinted && is_whole { FLOOR } else { FLOOR.mix(colour, SPECIAL) };
    list(shown().any(|tile| tile.no_turn), signs::no_turn_entry(swatch(NO_TURN), has_signs));
    list(shown().any(|tile| tile.one_way), signs::one_way_entry(swatch(ONE_WAY), has_signs));
    key.bars.extend(heat.map(|(scale, title)| scale.bar(title)));
    key.classes.extend(zones.iter().flat_map(Zones::entries));
    shading.explain(map, key);
    colours
}

/// The root keeps a thin wall on a large map in sight, and eighths compress well.
fn covered(under: Colour, over: Colour, part: u32, whole: u32) -> Colour {
    match part {
        0 => under,
        _ => under.mix(over, (8.0 * (part as f32 / whole as f32).sqrt()).ceil() / 8.0),
    }
}
