//! What is drawn in and between the cells, where they are large enough.

use gridturn::{Grid, Site};

use super::caption::rounded;
use super::font;
use super::frame::{Frame, Point, direction, placed};
use super::key::Block;
use super::page::Panel;
use super::palette::{Colour, INK, WHITE};
use super::svg::{Anchor, Stroke, Svg};
use super::tiles::Tiles;

/// The points that a cell needs before it gets an outline and a sign.
const ROOMY: f32 = 7.0;
/// The points that a cell needs before its cost is written in it.
const LABELLED: f32 = 36.0;

type Sign = [&'static [Point]; 2];
const PLUS: Sign = [&[[-1.0, 0.0], [1.0, 0.0]], &[[0.0, -1.0], [0.0, 1.0]]];
pub(super) const ARROW: Sign =
    [&[[-1.0, 0.0], [1.0, 0.0]], &[[0.35, -0.65], [1.0, 0.0], [0.35, 0.65]]];
const EAST: Point = [1.0, 0.0];

pub(super) fn have_room(frame: Frame) -> bool {
    frame.cell() >= ROOMY
}

/// The mesh, a plus where turning is forbidden, and an arrow for each flow.
pub(super) fn cells(panel: &mut Panel, grid: &Grid) {
    let frame = panel.frame;
    if !have_room(frame) {
        return;
    }
    let at = |index: usize| index as f32 * frame.tile;
    let across = (1..frame.rows).map(|row| [[0.0, at(row)], [frame.width(), at(row)]]);
    let down = (1..frame.cols).map(|col| [[at(col), 0.0], [at(col), frame.height()]]);
    panel.svg.lines(across.chain(down), Stroke::new(INK, 0.8).faint(0.1));

    let size = (0.3 * frame.cell()).min(0.19 * frame.cell().max(LABELLED));
    let mut signs = [Vec::new(), Vec::new()];
    for (place, colour) in panel.ground.iter().enumerate() {
        let cell = Site { layer: panel.layer, ..frame.corner(place).into() };
        let plus = grid.is_no_turn(cell).then_some((PLUS, EAST));
        let arrows = grid.one_way(cell).filter_map(|flow| Some((ARROW, direction(flow)?)));
        for (sign, toward) in arrows.chain(plus).filter(|_| !grid.is_blocked(cell)) {
            let lines = sign.map(|line| placed(line, frame.centre(cell.cell()), toward, size));
            signs[usize::from(colour.ink() == INK)].extend(lines);
        }
    }
    for (lines, ink) in signs.into_iter().zip([WHITE, INK]) {
        panel.svg.lines(lines, Stroke::new(ink, (0.03 * frame.cell()).max(0.9)).faint(0.55));
    }
}

pub(super) fn no_turn_entry(colour: Colour, has_sign: bool) -> Block {
    entry(colour, has_sign.then_some(PLUS), "no turning")
}

pub(super) fn one_way_entry(colour: Colour, has_sign: bool) -> Block {
    entry(colour, has_sign.then_some(ARROW), "one way")
}

fn entry(colour: Colour, sign: Option<Sign>, label: &str) -> Block {
    let draw = |svg: &mut Svg, at| {
        let lines = sign.into_iter().flatten().map(|line| placed(line, at, EAST, 4.2));
        svg.lines(lines, Stroke::new(INK, 1.1).faint(0.55));
    };
    Block::signed_swatch(colour, draw, label)
}

/// Each cell's cost, at its foot. Where a route may pass there, it stands on a patch of the
/// cell's colour.
pub(super) fn costs(panel: &mut Panel, tiles: &Tiles, is_crossed: bool) {
    let (frame, cell) = (panel.frame, panel.frame.cell());
    if cell < LABELLED {
        return;
    }
    let costs = tiles.all.iter().enumerate().filter(|(_, tile)| tile.value.is_finite());
    let labels: Vec<_> = costs.map(|(place, tile)| (place, rounded(tile.value, 3))).collect();
    let widest = labels.iter().map(|(_, text)| font::width(text, 1.0)).fold(0.0, f32::max);
    let size = (0.85 * cell / widest).min(0.26 * cell).min(16.0);
    for (place, text) in labels {
        let [x, y] = frame.centre(frame.corner(place));
        let (y, colour) = (y + 0.47 * cell - 0.55 * size, panel.ground[place]);
        if is_crossed {
            let width = font::width(&text, size) + 2.0;
            panel.svg.rectangle([x - width / 2.0, y - size / 2.0], [width, size], colour);
        }
        panel.svg.text([x, y], Anchor::Middle, size, colour.ink(), &text);
    }
}
