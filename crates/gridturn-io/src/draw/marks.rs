//! The ends, the waypoints and the faults.

use std::collections::{BTreeSet, HashSet};

use gridturn::{Cell, Grid, Pose};

use super::frame::{Frame, Point, direction, placed};
use super::key::{Block, Key};
use super::page::Panel;
use super::palette::{Colour, FAULT, GOAL, INK, START, WAYPOINT, WHITE};
use super::svg::{Anchor, Stroke, Svg};
use super::tiles::Tiles;
use crate::answer::{Answer, Body, Fault};

/// Beyond this many, marks shrink so as not to hide the map.
const MANY: usize = 24;
/// More cells of no cost than this are an area of free steps, not a field's ends.
const MOST_ZEROS: usize = 100;
/// The radius of a mark in the key.
const IN_KEY: f32 = 6.0;

/// A mark's place, and the way that it faces.
type Spot = (Point, Option<Point>);

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Start,
    Goal,
    /// An end that may be either.
    Zero,
    Waypoint,
    Fault,
}

#[derive(Default)]
pub(super) struct Ends {
    starts: Vec<Pose>,
    goals: Vec<Pose>,
    via: Vec<Cell>,
    /// Where a field that came without its ends costs nothing.
    zeros: Vec<Cell>,
    /// Whether the waypoints are those of one route, and so have an order.
    is_one_trip: bool,
}

impl Ends {
    pub fn of(grid: &Grid, answer: &Answer, tiles: &Tiles) -> Ends {
        let mut ends = Ends {
            starts: answer.starts.iter().map(|start| start.pose()).collect(),
            goals: answer.goals.iter().map(|goal| goal.pose()).collect(),
            via: answer.via.iter().map(|site| site.cell()).collect(),
            zeros: Vec::new(),
            is_one_trip: !matches!(answer.body, Body::Routes(_)),
        };
        let poses = |cells: &[Cell]| cells.iter().copied().map(Pose::from).collect::<Vec<_>>();
        let routes = match &answer.body {
            Body::Route(route) => vec![route],
            Body::Routes(members) => members.iter().flat_map(|member| &member.route).collect(),
            _ => Vec::new(),
        };
        for route in routes {
            ends.starts.push(route.start());
            ends.goals.extend(route.reached().then_some(route.goal()));
            if ends.via != route.via() {
                ends.via.extend(route.via());
            }
        }
        match (&answer.body, &answer.lines()[..]) {
            (Body::Map, _) => {
                ends.starts.extend(poses(grid.starts()));
                ends.goals.extend(poses(grid.goals()));
            }
            (Body::Check(_) | Body::Count(_), [line, ..]) => {
                let cells = line.cells();
                ends.starts.extend(cells.first().copied().map(Pose::from));
                ends.goals.extend(cells.last().copied().map(Pose::from));
            }
            (Body::Field(_), _) if ends.starts.is_empty() && ends.goals.is_empty() => {
                let zeros = tiles.all.iter().enumerate().filter(|(_, tile)| tile.value == 0.0);
                if zeros.clone().nth(MOST_ZEROS).is_none() {
                    ends.zeros.extend(zeros.map(|(place, _)| tiles.frame.corner(place)));
                }
            }
            _ => {}
        }
        ends
    }

    pub fn draw(&self, panel: &mut Panel, key: &mut Key) {
        let frame = panel.frame;
        let bare = |cells: &[Cell]| spots(frame, cells.iter().copied().map(Pose::from));
        let kinds = [
            (Mark::Start, spots(frame, self.starts.iter().copied()), "start"),
            (Mark::Waypoint, bare(&self.via), "waypoint"),
            (Mark::Goal, spots(frame, self.goals.iter().copied()), "goal"),
            (Mark::Zero, bare(&self.zeros), "cost 0"),
        ];
        let radius = radius(frame, kinds.iter().map(|(_, spots, _)| spots.len()).sum());
        for (mark, spots, label) in kinds.iter().filter(|(_, spots, _)| !spots.is_empty()) {
            mark.draw(&mut panel.svg, spots, radius);
            key.marks.push(mark.entry(label));
        }
        // A goal's hole would hide the start of a round trip, which shows through it instead.
        let goals: HashSet<_> = self.goals.iter().map(|goal| goal.cell).collect();
        let both = spots(frame, self.starts.iter().copied().filter(|at| goals.contains(&at.cell)));
        let both: Vec<_> = both.into_iter().map(|spot| spot.0).collect();
        panel.svg.discs(&both, 0.5 * radius, START);

        let waypoints = &kinds[1].1;
        if self.is_one_trip
            && (2..=MANY).contains(&self.via.len())
            && waypoints.len() == self.via.len()
        {
            for (&(at, _), number) in waypoints.iter().zip(1..) {
                panel.svg.text(at, Anchor::Middle, 1.2 * radius, INK, &number.to_string());
            }
        }
    }
}

pub(super) fn faults(panel: &mut Panel, key: &mut Key, faults: &[Fault]) {
    if faults.is_empty() {
        return;
    }
    let spots = spots(panel.frame, faults.iter().map(|fault| fault.site.cell().into()));
    Mark::Fault.draw(&mut panel.svg, &spots, radius(panel.frame, spots.len()));
    let rules: BTreeSet<_> = faults.iter().map(|fault| fault.rule.as_str()).collect();
    key.marks.push(
        Mark::Fault.entry("violation").noted(&format!("({})", Vec::from_iter(rules).join(", "))),
    );
}

impl Mark {
    /// Each has a shape of its own, so that none differs from another by colour alone.
    fn draw(self, svg: &mut Svg, spots: &[Spot], radius: f32) {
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

    fn entry(self, label: &str) -> Block {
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

fn radius(frame: Frame, marks: usize) -> f32 {
    let least = 7.5 * (MANY as f32 / marks as f32).powf(0.35).clamp(0.3, 1.0);
    (0.18 * frame.cell()).max(least)
}

/// At most one to a few points of the page and a heading, which bounds the size of the drawing.
fn spots(frame: Frame, poses: impl Iterator<Item = Pose>) -> Vec<Spot> {
    let mut taken = HashSet::new();
    let spots = poses.map(|pose| (frame.centre(pose.cell), pose.heading));
    let apart = spots.filter(|(at, heading)| taken.insert((at.map(|x| x as u32 / 3), *heading)));
    apart.map(|(at, heading)| (at, heading.map(direction))).collect()
}
