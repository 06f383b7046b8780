//! The links of the map, and the vias and links that routes take.

use std::collections::HashSet;

use gridturn::{Grid, Site};

use super::font;
use super::frame::{Point, distance, placed, toward};
use super::key::{Block, Key, SMALL_SIZE};
use super::marks::{Ends, IN_KEY, radius};
use super::nets::Nets;
use super::page::Panel;
use super::palette::{Colour, INK, LINK, WHITE};
use super::svg::{Anchor, Stroke, Svg};
use super::track::Hop;

const LETTERS: &str = "abcdefghijklmnopqrstuvwxyz";
/// More hops on a panel than this would be hidden by their words.
const MOST_WORDED: usize = 12;
/// More links than this would cover the map with their lines.
const MOST_JOINED: usize = 100;
const UP: Point = [0.0, -1.0];
const DOWN: Point = [0.0, 1.0];
const DOTS: &[f32] = &[0.05, 2.2];
const SQUARE: &[Point] = &[[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
const TRIANGLE: &[Point] = &[[1.15, 0.0], [-0.75, 1.05], [-0.75, -1.05]];

/// The cells that links join, as squares. Where there are few, both ends have the same letter.
pub(super) fn links(panel: &mut Panel, key: &mut Key, grid: &Grid) {
    let (frame, count) = (panel.frame, grid.links().count());
    let (size, is_lettered) = (0.9 * radius(frame, 2 * count), count <= LETTERS.len());
    let (mut seen, mut bows) = (HashSet::new(), Vec::new());
    let mut squares = Vec::<(Point, bool, String)>::new();
    for (place, link) in grid.links().enumerate() {
        let (from, to) = link.ends();
        if count <= MOST_JOINED && [from.layer, to.layer] == [panel.layer; 2] {
            bows.push(bow(frame.centre(from.cell()), frame.centre(to.cell())));
        }
        for (site, is_entry) in [(from, true), (to, !link.is_one_way())] {
            let at = frame.centre(site.cell());
            let letter = if is_lettered { &LETTERS[place..=place] } else { "" };
            if site.layer != panel.layer {
                continue;
            } else if seen.insert(at.map(|x| x as u32 / 3)) {
                squares.push((at, is_entry, letter.into()));
            } else if let Some(other) = squares.iter_mut().take(60).find(|other| other.0 == at) {
                other.1 |= is_entry;
                other.2 += letter;
            }
        }
    }
    panel.svg.lines(bows, Stroke { dashes: DOTS, ..Stroke::new(LINK, 1.8).faint(0.7) });
    for (is_entry, label) in [(true, "link"), (false, "far end of a one-way link")] {
        let own: Vec<_> = squares.iter().filter(|square| square.1 == is_entry).collect();
        let spots: Vec<_> = own.iter().map(|square| (square.0, size)).collect();
        figures(&mut panel.svg, SQUARE, &spots, UP, LINK, is_entry);
        for (at, _, letters) in own.iter().filter(|_| is_lettered) {
            let size = (1.7 * size / font::width(letters, 1.0)).min(1.5 * size);
            panel.svg.text(*at, Anchor::Middle, size, if is_entry { WHITE } else { LINK }, letters);
        }
        if !own.is_empty() {
            let draw = |svg: &mut Svg, at| figures(svg, SQUARE, &[(at, 5.5)], UP, LINK, is_entry);
            let note = if is_entry && is_lettered { "(to the same letter)" } else { "" };
            key.hops.push(Block::entry(14.0, draw, label).noted(note));
        }
    }
}

/// A triangle at each end of a via, solid where it is entered, and a ring round each end of a link.
/// With `are_worded` they name the layer at their other end. Among `nets`, a triangle has
/// its net's colour, and is small enough to leave the next net clear.
pub(super) fn taken(
    panel: &mut Panel,
    key: &mut Key,
    hops: &[Hop],
    colour: Colour,
    nets: Option<&Nets>,
    marks: &Ends,
    are_worded: bool,
) {
    let (frame, layer) = (panel.frame, panel.layer);
    let centre = |site: Site| frame.centre(site.cell());
    // A via from below this layer to above it leaves no mark here.
    let mut seen = HashSet::new();
    let ends: Vec<_> = hops
        .iter()
        .flat_map(|hop| [(hop, hop.from, true), (hop, hop.to, false)])
        .filter(|(_, site, _)| site.layer == layer)
        .filter(|&(hop, site, leaves)| {
            seen.insert((centre(site).map(|x| x as u32 / 3), hop.is_link, leaves))
        })
        .collect();
    let size = radius(frame, ends.len()).min(nets.map_or(f32::MAX, Nets::via_size));
    let colour_at = |site| nets.and_then(|nets| nets.colour_of_hop(site)).unwrap_or(colour);

    let links = ends.iter().filter(|end| end.0.is_link);
    let joined = links.clone().filter(|(hop, _, leaves)| *leaves && hop.to.layer == layer);
    let bows = joined.take(MOST_JOINED).map(|(hop, ..)| bow(centre(hop.from), centre(hop.to)));
    panel.svg.lines(bows, Stroke { dashes: DOTS, ..Stroke::new(colour, 3.2) });
    let ringed = |svg: &mut Svg, centres: &[Point], size: f32| {
        svg.discs(centres, size, colour);
        svg.discs(centres, 0.8 * size, WHITE);
    };
    let rings: Vec<_> = links.map(|end| centre(end.1)).collect();
    ringed(&mut panel.svg, &rings, 1.85 * size);
    if !rings.is_empty() {
        key.hops.push(Block::entry(16.0, |svg, at| ringed(svg, &[at], 8.0), "link taken"));
    }

    // Under a start or a goal, a triangle is large enough to show round it.
    let marked: HashSet<_> = marks.sites().take(MOST_JOINED).collect();
    let scale = |site: &Site| if marked.contains(site) { 2.2 } else { 1.0 };
    for (leaves, label) in [(true, "leaves up or down"), (false, "arrives")] {
        let vias = ends.iter().filter(|end| !end.0.is_link && end.2 == leaves);
        for (is_up, way) in [(true, UP), (false, DOWN)] {
            let own = vias.clone().filter(|(hop, ..)| (hop.to.layer > hop.from.layer) == is_up);
            let own: Vec<_> = own.map(|end| (end.1, colour_at(end.1))).collect();
            for alike in own.chunk_by(|a, b| a.1 == b.1) {
                let spots: Vec<_> =
                    alike.iter().map(|(at, _)| (centre(*at), scale(at) * size)).collect();
                figures(&mut panel.svg, TRIANGLE, &spots, way, alike[0].1, leaves);
            }
        }
        let draw = |svg: &mut Svg, [x, y]: Point| {
            figures(svg, TRIANGLE, &[([x - 7.0, y + 1.0], IN_KEY)], UP, colour, leaves);
            figures(svg, TRIANGLE, &[([x + 6.0, y - 1.0], IN_KEY)], DOWN, colour, leaves);
        };
        key.hops.extend(vias.clone().next().map(|_| Block::entry(26.0, draw, label)));
    }

    if are_worded && ends.len() <= MOST_WORDED {
        for (hop, site, leaves) in ends.iter().filter(|end| end.0.from.layer != end.0.to.layer) {
            let (text, rise) = match leaves {
                true => (format!("to {}", hop.to.layer), -1.0),
                false => (format!("from {}", hop.from.layer), 1.0),
            };
            let [x, y] = centre(*site);
            let away = if hop.is_link { 1.85 } else { 1.2 * scale(site) } * size + 0.8 * SMALL_SIZE;
            panel.label([x, y + rise * away], SMALL_SIZE, INK, &text);
        }
    }
}

/// Each spot is a centre and a size.
fn figures(
    svg: &mut Svg,
    figure: &[Point],
    spots: &[(Point, f32)],
    way: Point,
    colour: Colour,
    is_solid: bool,
) {
    let coats = [(1.15, WHITE), (1.0, colour), (if figure == SQUARE { 0.8 } else { 0.5 }, WHITE)];
    for &(share, colour) in &coats[..3 - usize::from(is_solid)] {
        svg.polygons(spots.iter().map(|&(at, size)| placed(figure, at, way, share * size)), colour);
    }
}

/// A curve, so that it is not taken for steps. It is the same from either end.
fn bow(a: Point, b: Point) -> Vec<Point> {
    let (from, to) = if a < b { (a, b) } else { (b, a) };
    let length = distance(from, to);
    let rise = (18.0 / length).min(0.25);
    let stops = (0..=16).map(|stop| stop as f32 / 16.0);
    let curve: Vec<_> = stops.map(|along| [along, -4.0 * rise * along * (1.0 - along)]).collect();
    placed(&curve, from, toward(from, to), length)
}
