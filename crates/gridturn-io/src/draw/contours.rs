//! The lines at which a field passes chosen costs.

use super::caption::rounded;
use super::frame::Point;
use super::key::{Block, Key};
use super::page::Panel;
use super::palette::{INK, WHITE};
use super::svg::{Stroke, Svg};
use super::tiles::{Tile, Tiles};

const LABEL: f32 = 11.0;

pub(super) fn draw(panel: &mut Panel, key: &mut Key, tiles: &Tiles, costs: &[f64]) {
    let cased = |svg: &mut Svg, sides: &[[Point; 2]]| {
        svg.lines(sides, Stroke::new(WHITE, 2.8).faint(0.7));
        svg.lines(sides, Stroke::new(INK, 1.2));
    };
    let mut labels = Vec::new();
    for &cost in costs {
        let sides = sides(tiles, cost);
        // The middle one in row order, which for a ring is at its widest and so clear of the next.
        labels.extend(sides.get(sides.len() / 2).map(|side| (side[0], rounded(cost, 7))));
        if !sides.is_empty() {
            cased(&mut panel.svg, &sides);
        }
    }
    labels.iter().for_each(|(at, text)| panel.label(*at, LABEL, INK, text));
    if !labels.is_empty() {
        let symbol = |svg: &mut Svg, [x, y]: Point| cased(svg, &[[[x - 10.0, y], [x + 10.0, y]]]);
        key.marks.push(Block::entry(24.0, symbol, "contour"));
    }
}

/// The sides between a tile within the cost and an open one beyond it. A wall needs no outline.
fn sides(tiles: &Tiles, cost: f64) -> Vec<[Point; 2]> {
    let (cols, size) = (tiles.frame.cols, tiles.frame.tile);
    let parts =
        |a: &Tile, b: &Tile| a.is_open() && b.is_open() && (a.value <= cost) != (b.value <= cost);
    let mut sides = Vec::new();
    for (place, tile) in tiles.all.iter().enumerate() {
        let [x, y] = [place % cols, place / cols].map(|index| index as f32 * size);
        if place % cols > 0 && parts(tile, &tiles.all[place - 1]) {
            sides.push([[x, y], [x, y + size]]);
        }
        if place >= cols && parts(tile, &tiles.all[place - cols]) {
            sides.push([[x, y], [x + size, y]]);
        }
    }
    sides
}
