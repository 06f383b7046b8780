//! The lines of routes: one, a few that can be told apart, or a crowd.

use std::collections::HashMap;

use gridturn::{Cell, Move, Placement, Route};

use super::bodies::Outline;
use super::caption::{cost, rounded, some};
use super::font;
use super::frame::{Frame, Point, distance, toward};
use super::key::{Block, Key};
use super::page::Panel;
use super::palette::{BACKWARD, BEST, Colour, ROUTE, ROUTES, WHITE};
use super::ruler::Units;
use super::svg::{Anchor, Stroke, Svg};
use super::track::{FINEST, Hop, Piece, Track};
use crate::answer::{Answer, Body, Line};

/// More than these would only darken the picture and swell the file.
pub(super) const MOST_SAMPLES: usize = 100;
pub(super) const MOST_ROUTES: usize = 1000;
/// Up to this many routes of a list, or samples, each get a look and a number of their own.
const FEW_ROUTES: usize = 24;
const FEW_SAMPLES: usize = 6;
/// With the colours, whose count shares no factor with theirs, these make 40 looks.
const DASHES: [&[f32]; 5] = [&[], &[3.0, 2.0], &[0.05, 1.8], &[4.0, 1.8, 0.05, 1.8], &[1.0, 2.0]];
const BACKWARD_DASHES: &[f32] = &[1.2, 1.7];
/// More bends on other layers than this would hide those on a panel's own.
const MOST_ELSEWHERE: usize = 500;
const BADGE: f32 = 8.5;

/// A route of a list.
struct Entry<'a> {
    /// Empty where there is no route.
    cells: &'a [Cell],
    track: &'a Track,
    label: String,
    note: String,
}

/// The routes of an answer, worked out once for all panels.
pub(super) struct Routes<'a> {
    answer: &'a Answer<'a>,
    lines: &'a [Line<'a>],
    pub tracks: Vec<Track>,
    units: Units,
    /// The shape of a single route's vehicle, and where it passes.
    body: Option<(Outline, Vec<Placement>)>,
}

/// Those that are drawn. `best` is that of a corridor.
pub(super) fn lines<'a>(answer: &'a Answer, best: Option<&'a Route>) -> Vec<Line<'a>> {
    let most = match answer.body {
        Body::Count(_) => MOST_SAMPLES,
        // Nets keep apart, so the map itself bounds them.
        Body::Layout(_) => usize::MAX,
        _ => MOST_ROUTES,
    };
    answer.lines().into_iter().take(most).chain(best.map(Line::Route)).collect()
}

/// The memory that drawing them may take: a little for each stretch, text for those far enough
/// apart to be kept, and the placements of a vehicle.
pub(super) fn bytes(answer: &Answer, lines: &[Line], frame: Frame) -> u64 {
    let has_body = answer.router.and_then(|router| Outline::of(router, frame)).is_some();
    let of_line = |&line: &Line| {
        let (moves, mut bytes) = (line.moves(), 0);
        for stretch in moves.chunk_by(|a, b| a == b && *a != Move::Link) {
            let is_flat = stretch[0].heading().is_some_and(|heading| heading.rise() == 0);
            let seen = (2.0 * stretch.len() as f32 * frame.cell() / FINEST).min(1.0);
            bytes += if is_flat { 16 + (128.0 * seen) as u64 } else { 400 };
        }
        let is_rounded = matches!(line, Line::Route(route) if route.turn_radius() > 0.0);
        let placed = if has_body || is_rounded { 4 * moves.len() } else { 0 };
        bytes + (placed * size_of::<Placement>()) as u64
    };
    lines.iter().map(of_line).sum()
}

impl<'a> Routes<'a> {
    pub fn new(answer: &'a Answer, lines: &'a [Line], frame: Frame, units: Units) -> Routes<'a> {
        let tracks = lines.iter().map(|&line| Track::of(frame, line)).collect();
        let outline = answer.router.and_then(|router| Outline::of(router, frame));
        let body = match answer.body {
            Body::Route(route) => outline.map(|outline| (outline, route.placements())),
            _ => None,
        };
        Routes { answer, lines, tracks, units, body }
    }

    pub fn draw(&self, panel: &mut Panel, key: &mut Key) {
        let Routes { answer, lines, tracks, .. } = self;
        let mut found = lines.iter().map(|line| line.cells()).zip(tracks);
        if let Some((outline, placements)) = &self.body {
            outline.draw_along(panel, key, placements);
        }
        match (&answer.body, &tracks[..]) {
            (Body::Route(route), [track]) => one(panel, key, track, route.turn_radius() == 0.0),
            (Body::Check(_), [track]) => one(panel, key, track, true),
            (Body::Corridor(corridor), [track]) => {
                best(
                    panel,
                    key,
                    track,
                    corridor.costs.len() as f32 / lines[0].cells().len() as f32,
                );
            }
            (Body::Routes(members), _) if members.len() <= FEW_ROUTES => {
                let none = Track::default();
                let entries = members.iter().map(|member| {
                    let (cells, track) =
                        member.route.and_then(|_| found.next()).unwrap_or((&[], &none));
                    let note = match &member.route {
                        Some(route) if member.overlap.is_some() => {
                            self.figures(route, member.overlap)
                        }
                        Some(route) if route.reached() => cost(route.cost()),
                        Some(route) => format!("{}, goal not reached", cost(route.cost())),
                        None => "no route".into(),
                    };
                    Entry { cells, track, label: member.name.clone().unwrap_or_default(), note }
                });
                few(panel, key, &entries.collect::<Vec<_>>());
            }
            (Body::Routes(_), _) => crowd(panel, key, tracks, "routes"),
            (Body::Count(count), _) if tracks.len() <= FEW_SAMPLES => {
                let entries = count.samples.unwrap_or_default().iter().zip(found).map(
                    |(sample, (cells, track))| Entry {
                        cells,
                        track,
                        label: String::new(),
                        note: some(sample.steps(), "step"),
                    },
                );
                few(panel, key, &entries.collect::<Vec<_>>());
            }
            (Body::Count(_), _) => crowd(panel, key, tracks, "samples"),
            _ => {}
        }
    }

    /// What alternatives are compared by.
    fn figures(&self, route: &Route, overlap: Option<f64>) -> String {
        let (cost, bends) = (rounded(route.cost(), 5), some(route.bend_places().count(), "bend"));
        let length = self.units.length(route.ground_length(), route.ground_length());
        let overlap = 100.0 * overlap.unwrap_or(0.0);
        format!("cost {cost}, {length} long, {bends}, {overlap:.0}% overlap")
    }

    pub fn hops(&self) -> Vec<Hop> {
        self.tracks.iter().flat_map(|track| &track.hops).copied().collect()
    }
}

fn one(panel: &mut Panel, key: &mut Key, track: &Track, has_corners: bool) {
    let (width, own) = (width(panel.frame), track.on(panel.layer));
    elsewhere(panel, key, track, ROUTE);
    panel.svg.lines(own.clone(), casing(width));
    let forward =
        if track.pieces.iter().any(|piece| piece.is_backward) { "forward" } else { "route" };
    for (is_backward, colour, dashes, label) in
        [(false, ROUTE, DASHES[0], forward), (true, BACKWARD, BACKWARD_DASHES, "backward")]
    {
        let in_gear = |piece: &&Piece| piece.is_backward == is_backward;
        let look = |width| Stroke { dashes, ..Stroke::new(colour, width) };
        panel.svg.lines(own.clone().filter(in_gear), look(width));
        if track.pieces.iter().any(|piece| in_gear(&piece)) {
            key.marks.push(entry(look(3.5), label));
        }
    }

    // Dots that would run together are left out, as they would hide the line. Where that is many
    // of them, the rest would mislead.
    let apart = |a, b| distance(a, b) > 3.0 * width;
    let corners = own.flat_map(|piece| piece.points.windows(3)).filter(|_| has_corners);
    let clear = corners.clone().filter(|w| apart(w[0], w[1]) && apart(w[1], w[2]));
    let dots: Vec<_> = clear.map(|w| w[1]).collect();
    if 4 * dots.len() > 3 * corners.count() {
        let dotted = |svg: &mut Svg, dots: &[Point], width: f32| {
            svg.discs(dots, 0.75 * width + 1.3, ROUTE);
            svg.discs(dots, 0.4 * width + 0.5, WHITE);
        };
        dotted(&mut panel.svg, &dots, width);
        key.marks.push(Block::entry(10.0, |svg, at| dotted(svg, &[at], 4.0), "bend"));
    }
}

/// The best route in a corridor of so many cells across. It is thin, as the corridor may be hardly wider.
fn best(panel: &mut Panel, key: &mut Key, track: &Track, across: f32) {
    let (width, own) = (0.7 * width(panel.frame), track.on(panel.layer));
    elsewhere(panel, key, track, BEST);
    if across * panel.frame.cell() > 2.0 * casing(width).width {
        panel.svg.lines(own.clone(), casing(width));
    }
    panel.svg.lines(own, Stroke::new(BEST, width));
    key.marks.push(entry(Stroke::new(BEST, 3.0), "best route"));
}

/// The parts of a route on other layers, as seen from above.
fn elsewhere(panel: &mut Panel, key: &mut Key, track: &Track, colour: Colour) {
    let (layer, stroke) = (panel.layer, Stroke::new(colour, 1.5).faint(0.45));
    let others = track.pieces.iter().filter(|piece| piece.layer != layer);
    if others.clone().map(|piece| piece.points.len()).sum::<usize>() <= MOST_ELSEWHERE
        && others.clone().next().is_some()
    {
        panel.svg.lines(others, stroke);
        key.hops.push(entry(stroke, "on another layer"));
    }
}

/// Each has a colour, dashes and a number, which is its place in the list as in the other formats.
fn few(panel: &mut Panel, key: &mut Key, entries: &[Entry]) {
    let frame = panel.frame;
    let width = (0.62 * width(frame)).clamp(2.8, 4.5);
    let look = |place: usize, width| Stroke {
        dashes: DASHES[place % DASHES.len()],
        ..Stroke::new(ROUTES[place % ROUTES.len()], width)
    };
    let lanes = lanes(entries, frame);
    let count = lanes.iter().max().map_or(1, |last| last + 1) as f32;
    let gap = (1.4 * width).min(0.75 * frame.cell() / count);
    let shift = |lane: usize| gap * (lane as f32 - (count - 1.0) / 2.0);
    let beside = |(entry, &lane): (&Entry, _)| {
        Vec::from_iter(entry.track.on(panel.layer).map(|piece| shifted(&piece.points, shift(lane))))
    };
    let lines: Vec<_> = entries.iter().zip(&lanes).map(beside).collect();

    // With all casings and solid lines beneath, a route shows between the dashes of another on
    // the same cells.
    panel.svg.lines(lines.iter().flatten(), casing(width));
    let mut order: Vec<_> = (0..lines.len()).filter(|&place| !lines[place].is_empty()).collect();
    order.sort_by_key(|&place| !look(place, width).dashes.is_empty());
    order.into_iter().for_each(|place| panel.svg.lines(&lines[place], look(place, width)));
    for (place, at) in badge_places(&lines) {
        badge(&mut panel.svg, at, place);
    }
    for (place, entry) in entries.iter().enumerate() {
        let symbol = |svg: &mut Svg, [x, y]: Point| {
            if !entry.cells.is_empty() {
                stretch(svg, [x + 11.0, y], 16.0, look(place, 2.6));
            }
            badge(svg, [x - 19.5, y], place);
        };
        key.routes.push(Block::entry(56.0, symbol, &entry.label).noted(&entry.note));
    }
}

/// Faint, so that the ways that most of them take stand out.
fn crowd(panel: &mut Panel, key: &mut Key, routes: &[Track], label: &str) {
    let opacity = (1.2 / (routes.len() as f32).sqrt()).clamp(0.16, 0.6);
    let stroke = Stroke::new(ROUTE, 0.7 * width(panel.frame)).faint(opacity);
    routes.iter().for_each(|track| panel.svg.lines(track.on(panel.layer), stroke));
    key.marks
        .push(entry(Stroke::new(ROUTE, 3.0).faint(0.4), label).noted("(darker where more pass)"));
}

fn width(frame: Frame) -> f32 {
    (0.11 * frame.cell()).max((0.25 * frame.cell()).clamp(2.6, 4.5))
}

/// A pale edge, which sets a line off from any ground.
pub(super) fn casing(width: f32) -> Stroke {
    Stroke::new(WHITE, 1.3 * width + 1.0).faint(0.85)
}

fn entry(stroke: Stroke, label: &str) -> Block {
    Block::entry(24.0, |svg, at| stretch(svg, at, 10.0, stroke), label)
}

/// A piece of a route for the key.
pub(super) fn stretch(svg: &mut Svg, [x, y]: Point, half: f32, stroke: Stroke) {
    svg.lines([[[x - half, y], [x + half, y]]], stroke);
}

fn badge(svg: &mut Svg, at: Point, place: usize) {
    let number = place.to_string();
    svg.discs(&[at], BADGE + 1.2, WHITE);
    svg.discs(&[at], BADGE, ROUTES[place % ROUTES.len()]);
    let size = (1.4 * BADGE / font::width(&number, 1.0)).min(12.0);
    svg.text(at, Anchor::Middle, size, WHITE, &number);
}

/// For each line, the point near its middle that is clearest of the other lines, of the numbers
/// so far and of all ends.
fn badge_places(lines: &[Vec<Vec<Point>>]) -> Vec<(usize, Point)> {
    const STOPS: usize = 100;
    let stops: Vec<_> = lines.iter().map(|line| evenly(line, STOPS)).collect();
    let mut taken: Vec<_> = lines
        .iter()
        .flatten()
        .take(STOPS)
        .flat_map(|line| [line[0], line[line.len() - 1]])
        .collect();
    let mut places = Vec::new();
    for (place, own) in stops.iter().enumerate() {
        let merit = |&(stop, &at): &(usize, &Point)| {
            let others = stops.iter().enumerate().filter(|(other, _)| *other != place);
            let room = |least: f32, &other: &Point| least.min(distance(at, other));
            let clear = others.flat_map(|(_, stops)| stops).fold(3.0 * BADGE, room);
            let free = taken.iter().fold(3.0 * BADGE, room);
            (100.0 * (clear + 4.0 * free)) as i64 - stop.abs_diff(STOPS / 2) as i64
        };
        if let Some((_, &at)) = own.iter().enumerate().step_by(2).max_by_key(merit) {
            taken.push(at);
            places.push((place, at));
        }
    }
    places
}

/// About so many points at even distances along the pieces of a line.
pub(super) fn evenly(pieces: &[Vec<Point>], count: usize) -> Vec<Point> {
    let runs = pieces.iter().flat_map(|piece| piece.windows(2));
    let length: f32 = runs.clone().map(|w| distance(w[0], w[1])).sum();
    let (step, mut ahead) = ((length / count as f32).max(0.1), 0.0);
    let mut points = Vec::new();
    for w in runs {
        let (span, [x, y]) = (distance(w[0], w[1]), toward(w[0], w[1]));
        while ahead <= span {
            points.push([w[0][0] + ahead * x, w[0][1] + ahead * y]);
            ahead += step;
        }
        ahead -= span;
    }
    points
}

/// For each route, the first lane that no earlier one on any of its steps has.
fn lanes(entries: &[Entry], frame: Frame) -> Vec<usize> {
    let mut used = HashMap::<[Cell; 2], u32>::new();
    let lane = |entry: &Entry| {
        // Small cells have no room for lanes.
        let cells = if frame.cell() >= 4.0 { entry.cells } else { &[] };
        let steps = cells.windows(2).map(|w| [w[0].min(w[1]), w[0].max(w[1])]);
        let busy = steps.clone().filter_map(|step| used.get(&step)).fold(0, |all, one| all | one);
        let lane = u32::trailing_ones(busy);
        steps.for_each(|step| *used.entry(step).or_default() |= 1 << lane);
        lane as usize
    };
    entries.iter().map(lane).collect()
}

/// The line moved by `shift` across each of its runs, to the same side whichever way it goes.
fn shifted(line: &[Point], shift: f32) -> Vec<Point> {
    let normal = |w: &[Point]| {
        let [x, y] = toward(w[0], w[1]);
        if x + 0.3 * y > 0.0 { [-y, x] } else { [y, -x] }
    };
    let moved = |(place, &[x, y]): (usize, &Point)| {
        let mut normals = line[place.saturating_sub(1)..].windows(2).map(normal);
        let a = normals.next().unwrap_or_default();
        let b = normals.next().filter(|_| place > 0).unwrap_or(a);
        // Where the two runs meet once moved, unless that is far off.
        let reach = shift / (1.0 + a[0] * b[0] + a[1] * b[1]).max(0.5);
        [x + reach * (a[0] + b[0]), y + reach * (a[1] + b[1])]
    };
    line.iter().enumerate().map(moved).collect()
}
