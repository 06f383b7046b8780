//! The ends, the waypoints and the faults.

use std::collections::{BTreeSet, HashSet};

use gridturn::{Grid, Position, Site};

use super::bodies::Outline;
use super::frame::{Frame, Point, direction, placed};
use super::key::{Block, Key, SMALL_SIZE};
use super::page::Panel;
use super::palette::{Colour, FAULT, GOAL, INK, ROUTE, START, WAYPOINT, WHITE};
use super::svg::{Anchor, Stroke, Svg};
use crate::answer::{Answer, Body, Fault, FieldData, Values};

/// Beyond this many, marks shrink so as not to hide the map.
const MANY: usize = 24;
/// More cells of no cost than this are an area of free steps, not a field's ends.
const MOST_ZEROS: usize = 100;
const MOST_NUMBERED: usize = 100;
/// The radius of a mark in the key.
pub(super) const IN_KEY: f32 = 6.0;

/// A mark's place, and the way that it faces.
type Spot = (Point, Option<Point>);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mark {
    Start,
    Goal,
    /// An end that may be either.
    Zero,
    Waypoint,
    Fault,
}

pub(super) struct Ends {
    starts: Vec<Position>,
    goals: Vec<Position>,
    via: Vec<Site>,
    /// Where a field that came without its ends costs nothing.
    zeros: Vec<Site>,
    /// Whether the waypoints are those of one route, and so have an order.
    is_one_trip: bool,
}

impl Ends {
    pub fn of(grid: &Grid, answer: &Answer) -> Ends {
        let mut ends = Ends {
            starts: answer.starts.to_vec(),
            goals: answer.goals.to_vec(),
            via: answer.via.to_vec(),
            zeros: Vec::new(),
            is_one_trip: !matches!(answer.body, Body::Routes(_)),
        };
        match &answer.body {
            Body::Map => {
                ends.starts.extend(grid.start_sites().map(Position::from));
                ends.goals.extend(grid.goal_sites().map(Position::from));
            }
            Body::Field(field) if ends.outer().next().is_none() => match field.values {
                Values::Costs(costs) => ends.zeros = few_where(field, |at, _| costs[at] == 0.0),
                Values::Next(next) => {
                    let goals = few_where(field, |at, cell| next[at] as usize == cell);
                    ends.goals.extend(goals.into_iter().map(Position::from));
                }
                Values::Nearest(_) => {}
            },
            Body::Matrix(matrix) => {
                (ends.starts, ends.goals) = (matrix.starts().into(), matrix.goals().into());
            }
            // Each net marks its own.
            Body::Layout(_) => {}
            Body::Check(_) | Body::Count(_) => {
                for line in answer.lines().into_iter().take(1) {
                    ends.starts.extend(line.sites().next().map(Position::from));
                    ends.goals.extend(line.sites().last().map(Position::from));
                }
            }
            _ => {
                for route in answer.all_routes() {
                    ends.starts.push(route.start_position());
                    ends.goals.extend(route.reached().then_some(route.goal_position()));
                    if !route.via_sites().eq(ends.via.iter().copied()) {
                        ends.via.extend(route.via_sites());
                    }
                }
            }
        }
        ends
    }

    fn outer(&self) -> impl Iterator<Item = Position> {
        self.starts.iter().chain(&self.goals).copied()
    }

    pub fn sites(&self) -> impl Iterator<Item = Site> {
        self.outer().map(|end| end.site).chain(self.via.iter().chain(&self.zeros).copied())
    }

    /// Where there is no route, a vehicle at each end shows what is in its way.
    pub fn draw_bodies(&self, panel: &mut Panel, key: &mut Key, outline: &Outline) {
        let spots = spots(panel, self.outer()).into_iter().take(MANY);
        let known = spots.filter_map(|(at, way)| Some((at, way.or(outline.fixed_way())?)));
        outline.draw(panel, key, &known.collect::<Vec<_>>(), ROUTE);
    }

    /// Each end's place in its list, as in a matrix or a field of the nearest ends. Where there are
    /// both kinds, a start has it above and a goal below.
    pub fn draw_numbers(&self, panel: &mut Panel) {
        let frame = panel.frame;
        let away = radius(frame, self.outer().count()) + 0.9 * SMALL_SIZE;
        let goals = if self.goals == self.starts { &[][..] } else { &self.goals };
        for (ends, is_above) in [(&self.starts[..], true), (goals, self.starts.is_empty())] {
            let shown = if ends.len() <= MOST_NUMBERED { ends } else { &[] };
            for (number, Position { site, .. }) in shown.iter().enumerate() {
                let [x, y] = frame.centre(site.cell());
                let room = if is_above { y } else { frame.height() - y };
                let y = if is_above == (room > away + SMALL_SIZE) { y - away } else { y + away };
                if site.layer == panel.layer {
                    panel.label([x, y], SMALL_SIZE, INK, &number.to_string());
                }
            }
        }
    }

    pub fn draw(&self, panel: &mut Panel, key: &mut Key) {
        let frame = panel.frame;
        let bare = |sites: &[Site]| spots(panel, sites.iter().copied().map(Position::from));
        let kinds = [
            (Mark::Start, spots(panel, self.starts.iter().copied()), "start"),
            (Mark::Waypoint, bare(&self.via), "waypoint"),
            (Mark::Goal, spots(panel, self.goals.iter().copied()), "goal"),
            (Mark::Zero, bare(&self.zeros), "cost 0"),
        ];
        let radius = radius(frame, kinds.iter().map(|(_, spots, _)| spots.len()).sum());
        for (mark, spots, label) in kinds.iter().filter(|(_, spots, _)| !spots.is_empty()) {
            mark.draw(&mut panel.svg, spots, radius);
            key.marks.push(mark.entry(label));
        }
        // A goal's hole would hide the start of a round trip, which shows through it instead.
        let goals: HashSet<_> = self.goals.iter().map(|goal| goal.site).collect();
        let both = spots(panel, self.starts.iter().copied().filter(|at| goals.contains(&at.site)));
        let both: Vec<_> = both.into_iter().map(|spot| spot.0).collect();
        panel.svg.discs(&both, 0.5 * radius, START);

        let own = self.via.iter().zip(1..).filter(|(site, _)| site.layer == panel.layer);
        let are_apart = kinds[1].1.len() == own.clone().count();
        if self.is_one_trip && (2..=MANY).contains(&self.via.len()) && are_apart {
            for (site, number) in own {
                let at = frame.centre(site.cell());
                panel.svg.text(at, Anchor::Middle, 1.2 * radius, INK, &number.to_string());
            }
        }
    }
}

/// The cells that pass a test of a value's place and its cell's number, unless there are many.
fn few_where(field: &FieldData, test: impl Fn(usize, usize) -> bool) -> Vec<Site> {
    let cells = (0..field.layers * field.rows * field.cols).cycle();
    let owners = cells.flat_map(|cell| std::iter::repeat_n(cell, field.headings.len().max(1)));
    let mut found = BTreeSet::new();
    for (_, cell) in (0..field.values.len()).zip(owners).filter(|&(at, cell)| test(at, cell)) {
        found.insert(cell);
        if found.len() > MOST_ZEROS {
            return Vec::new();
        }
    }
    found.into_iter().filter_map(|cell| field.site(cell as u32)).collect()
}

pub(super) fn faults(panel: &mut Panel, key: &mut Key, faults: &[Fault]) {
    if faults.is_empty() {
        return;
    }
    let spots = spots(panel, faults.iter().map(|fault| fault.site.into()));
    Mark::Fault.draw(&mut panel.svg, &spots, radius(panel.frame, spots.len()));
    let rules: BTreeSet<_> = faults.iter().map(|fault| fault.rule.as_str()).collect();
    key.marks.push(
        Mark::Fault.entry("violation").noted(&format!("({})", Vec::from_iter(rules).join(", "))),
    );
}

impl Mark {
    /// Each has a shape of its own, so that none differs from another by colour alone.
    pub fn draw(self, svg: &mut Svg, spots: &[Spot], radius: f32) {
        let (rim, centres) =
            ((0.25 * radius).min(2.0), Vec::from_iter(spots.iter().map(|at| at.0)));
        let figures = |figure: &'static [Point], size| {
            centres.iter().map(move |&at| placed(figure, at, [1.0, 0.0], size))
        };
        match self {
            Mark::Start => pins(svg, spots, radius, rim, START),
            Mark::Goal | Mark::Zero => {
                pins(svg, spots, radius, rim, if self == Mark::Goal { GOAL } else { INK });
                svg.discs(&centres, 0.42 * radius, WHITE);
            }
            Mark::Waypoint => {
                let diamond = &[[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]];
                svg.polygons(figures(diamond, 1.3 * (radius + rim)), WHITE);
                svg.polygons(figures(diamond, 1.3 * radius), WAYPOINT);
            }
            Mark::Fault => {
                let cross = &[[-1.0, -1.0], [1.0, 1.0], [0.0, 0.0], [-1.0, 1.0], [1.0, -1.0]];
                let (size, width) = (0.8 * radius, 0.36 * radius);
                svg.lines(figures(cross, size), Stroke::new(WHITE, width + 2.0 * rim));
                svg.lines(figures(cross, size), Stroke::new(FAULT, width));
            }
        }
    }

    pub fn entry(self, label: &str) -> Block {
        Block::entry(14.0, |svg, at| self.draw(svg, &[(at, None)], IN_KEY), label)
    }
}

/// Discs, each drawn out to a point where there is a heading.
fn pins(svg: &mut Svg, spots: &[Spot], radius: f32, rim: f32, colour: Colour) {
    let tip = [[0.54, -0.84], [1.85, 0.0], [0.54, 0.84]];
    let centres: Vec<_> = spots.iter().map(|spot| spot.0).collect();
    for (colour, radius) in [(WHITE, radius + rim), (colour, radius)] {
        let tips = spots.iter().filter_map(|&(at, toward)| Some(placed(&tip, at, toward?, radius)));
        svg.polygons(tips, colour);
        svg.discs(&centres, radius, colour);
    }
}

pub(super) fn radius(frame: Frame, marks: usize) -> f32 {
    let least = 7.5 * (MANY as f32 / marks as f32).powf(0.35).clamp(0.3, 1.0);
    (0.18 * frame.cell()).max(least)
}

/// Those on the panel's layer. At most one to a few points of the page and a heading, which bounds the size of the drawing.
fn spots(panel: &Panel, positions: impl Iterator<Item = Position>) -> Vec<Spot> {
    let mut taken = HashSet::new();
    let own = positions.filter(|at| at.site.layer == panel.layer);
    let spots = own.map(|at| (panel.frame.centre(at.site.cell()), at.heading));
    let apart = spots.filter(|(at, heading)| taken.insert((at.map(|x| x as u32 / 3), *heading)));
    apart.map(|(at, heading)| (at, heading.and_then(direction))).collect()
}
