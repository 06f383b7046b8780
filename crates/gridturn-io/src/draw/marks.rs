//! What is drawn over the cells: their signs, the routes and the ends.

use std::collections::HashSet;

use gridturn::{Cell, Grid, Heading, Pose};

use super::frame::{Frame, Point};
use super::palette::{Colour, FAULT, GOAL, INK, ROUTE, SAMPLES, START, WAYPOINT, WHITE};
use super::scene::Figures::{Discs, Lines, Polygons};
use super::scene::Shape;
use crate::answer::{Answer, Body, bends};

/// More samples than this would only darken the picture and swell the file.
pub(super) const MOST_SAMPLES: usize = 100;
/// The pixels that a cell needs before it gets an outline and a sign.
const ROOMY: f32 = 8.0;
/// The pixels that a cell needs before its cost is written in it.
pub(super) const LABELLED: f32 = 36.0;

pub(super) fn shapes(grid: &Grid, answer: &Answer, frame: Frame) -> Vec<Shape> {
    let is_heat = matches!(answer.body, Body::Field(_) | Body::Corridor(_));
    let mut pen = Pen::new(frame, is_heat && frame.cell() >= LABELLED);
    pen.border();
    if frame.cell() >= ROOMY {
        pen.mesh();
        pen.signs(grid);
    }
    let (mut starts, mut goals) = (answer.starts.clone(), answer.goals.clone());
    let mut via = answer.via.clone();
    match &answer.body {
        Body::Map => {
            starts.extend(grid.starts().iter().copied().map(Pose::from));
            goals.extend(grid.goals().iter().copied().map(Pose::from));
        }
        Body::Route(route) => {
            pen.route(route.cells);
            starts.push(route.start);
            goals.extend(route.reached.then_some(route.goal));
            via.extend(&route.via);
        }
        Body::Check(check) => pen.route(check.cells),
        Body::Count(_) | Body::Routes(_) => pen.samples(&answer.lines()),
        _ => {}
    }
    if let (Body::Check(_) | Body::Count(_), [cells, ..]) = (&answer.body, &answer.lines()[..]) {
        starts.extend(cells.first().copied().map(Pose::from));
        goals.extend(cells.last().copied().map(Pose::from));
    }
    pen.waypoints(&via);
    pen.ends(&starts, START, 0.0);
    pen.ends(&goals, GOAL, 0.42);
    if let Body::Check(check) = &answer.body {
        pen.faults(check.faults.iter().map(|fault| fault.cell));
    }
    pen.shapes.retain(|shape| !shape.figures.is_empty());
    pen.shapes
}

struct Pen {
    frame: Frame,
    /// The width of a route.
    width: f32,
    /// The radius of an end's mark.
    radius: f32,
    /// Whether the foot of each cell is kept free for its cost.
    labelled: bool,
    shapes: Vec<Shape>,
}

impl Pen {
    fn new(frame: Frame, labelled: bool) -> Pen {
        let (cell, boost) = (frame.cell(), frame.boost());
        let width = (0.13 * cell).max((0.25 * cell).clamp(3.0 * boost, 5.0 * boost));
        let radius = (if labelled { 0.15 } else { 0.23 } * cell).max(8.5 * boost);
        Pen { frame, width, radius, labelled, shapes: Vec::new() }
    }

    fn border(&mut self) {
        let (right, foot) = (self.frame.width() as f32 + 0.5, self.frame.height() as f32 + 0.5);
        let corners = vec![[-0.5, -0.5], [right, -0.5], [right, foot], [-0.5, foot], [-0.5, -0.5]];
        self.shapes.push(Lines(vec![corners], 1.0).faint(INK, 0.35));
    }

    fn mesh(&mut self) {
        let (width, height) = (self.frame.width() as f32, self.frame.height() as f32);
        // Half a pixel over, so that a line covers one row of pixels and not half of two.
        let at = |index: usize| (index * self.frame.tile_pixels) as f32 + 0.5;
        let across = (1..self.frame.rows).map(|row| vec![[0.5, at(row)], [width - 0.5, at(row)]]);
        let down = (1..self.frame.cols).map(|col| vec![[at(col), 0.5], [at(col), height - 0.5]]);
        self.shapes.push(Lines(across.chain(down).collect(), 1.0).faint(INK, 0.09));
    }

    /// A plus where turning is forbidden, and an arrow for each flow.
    fn signs(&mut self, grid: &Grid) {
        let size = self.frame.cell() * if self.labelled { 0.14 } else { 0.3 };
        let mut lines = Vec::new();
        let cells = (0..grid.rows()).flat_map(|row| (0..grid.cols()).map(move |col| (row, col)));
        for cell in cells.map(Cell::from).filter(|&cell| !grid.is_blocked(cell)) {
            let mut draw = |toward: Point, line: &[Point]| {
                lines.push(placed(line, self.anchor(cell), toward, size));
            };
            if grid.is_no_turn(cell) {
                draw([1.0, 0.0], &[[-1.0, 0.0], [1.0, 0.0]]);
                draw([0.0, 1.0], &[[-1.0, 0.0], [1.0, 0.0]]);
            }
            for flow in grid.one_way(cell) {
                draw(direction(flow), &[[-1.0, 0.0], [1.0, 0.0]]);
                draw(direction(flow), &[[0.35, -0.65], [1.0, 0.0], [0.35, 0.65]]);
            }
        }
        self.shapes.push(Lines(lines, (0.035 * self.frame.cell()).max(1.0)).faint(INK, 0.5));
    }

    fn route(&mut self, cells: &[Cell]) {
        let line = self.line(cells, 0.0);
        // Dots that would run together are left out, as they would hide the line.
        let apart = |a, b| distance(a, b) > 3.0 * self.width;
        let clear = line.windows(3).filter(|w| apart(w[0], w[1]) && apart(w[1], w[2]));
        let dots: Vec<_> = clear.map(|w| w[1]).collect();
        self.shapes.extend([
            Lines(vec![line.clone()], 1.4 * self.width + 1.0).faint(WHITE, 0.85),
            Lines(vec![line], self.width).solid(ROUTE),
            Discs(dots.clone(), 0.75 * self.width + 1.5).solid(ROUTE),
            Discs(dots, 0.4 * self.width + 0.6).solid(WHITE),
        ]);
    }

    /// A few samples run side by side in their own colours. Many are faint, so that the ways
    /// that most of them take stand out.
    fn samples(&mut self, samples: &[&[Cell]]) {
        let count = samples.len().min(MOST_SAMPLES);
        for (place, cells) in samples[..count].iter().enumerate() {
            self.shapes.push(if count <= SAMPLES.len() {
                let width = 0.6 * self.width;
                let gap = (1.25 * width).min(0.7 * self.frame.cell() / count as f32);
                let shift = gap * (place as f32 - (count - 1) as f32 / 2.0);
                Lines(vec![self.line(cells, shift)], width).solid(SAMPLES[place])
            } else {
                let opacity = 1.2 / (count as f32).sqrt();
                Lines(vec![self.line(cells, 0.0)], self.width).faint(ROUTE, opacity)
            });
        }
    }

    fn waypoints(&mut self, cells: &[Cell]) {
        let diamond = [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]];
        let spots = self.spots(cells.iter().copied());
        for (colour, size) in [(WHITE, 1.1 * self.radius + 2.5), (WAYPOINT, 1.1 * self.radius)] {
            let figures = spots.iter().map(|&at| placed(&diamond, at, [1.0, 0.0], size));
            self.shapes.push(Polygons(figures.collect()).solid(colour));
        }
    }

    /// A disc, drawn out to a point where there is a heading. A goal has a hole in it, so that
    /// it does not differ from a start by colour alone.
    fn ends(&mut self, poses: &[Pose], colour: Colour, hole: f32) {
        let tip = [[0.54, -0.84], [1.85, 0.0], [0.54, 0.84]];
        let spots = self.spots(poses.iter().map(|pose| pose.cell));
        for (colour, radius) in [(WHITE, self.radius + 2.0), (colour, self.radius)] {
            let tips = poses.iter().filter_map(|pose| {
                Some(placed(&tip, self.anchor(pose.cell), direction(pose.heading?), radius))
            });
            let tips = Polygons(tips.collect()).solid(colour);
            self.shapes.extend([tips, Discs(spots.clone(), radius).solid(colour)]);
        }
        if hole > 0.0 {
            self.shapes.push(Discs(spots, hole * self.radius).solid(WHITE));
        }
    }

    fn faults(&mut self, cells: impl Iterator<Item = Cell>) {
        let strokes = [[[-1.0, -1.0], [1.0, 1.0]], [[-1.0, 1.0], [1.0, -1.0]]];
        let size = 0.8 * self.radius;
        let cross = |at| strokes.map(|stroke| placed(&stroke, at, [1.0, 0.0], size));
        let crosses: Vec<_> = self.spots(cells).into_iter().flat_map(cross).collect();
        self.shapes.push(Lines(crosses.clone(), 0.45 * size + 3.5).solid(WHITE));
        self.shapes.push(Lines(crosses, 0.45 * size).solid(FAULT));
    }

    /// The ends and bends of a route, moved diagonally by `shift`. Bends less than a pixel apart
    /// are left out, which bounds the size of a picture of a huge maze.
    fn line(&self, cells: &[Cell], shift: f32) -> Vec<Point> {
        let point = |cell: Cell| {
            let [x, y] = self.frame.centre(cell);
            [x + shift, y - shift]
        };
        let corners = cells.first().copied().into_iter().chain(bends(cells));
        let mut line: Vec<_> = corners.map(point).collect();
        line.dedup_by(|next, kept| distance(*next, *kept) < 0.99);
        line.extend(cells.last().copied().map(point));
        line
    }

    /// Where the marks of these cells go, at most one to a pixel.
    fn spots(&self, cells: impl Iterator<Item = Cell>) -> Vec<Point> {
        let mut taken = HashSet::new();
        let spots = cells.map(|cell| self.anchor(cell));
        spots.filter(|spot| taken.insert(spot.map(|value| value as u32))).collect()
    }

    fn anchor(&self, cell: Cell) -> Point {
        let [x, y] = self.frame.centre(cell);
        [x, if self.labelled { y - 0.2 * self.frame.cell() } else { y }]
    }
}

/// A figure that points east, turned `toward` a unit vector, enlarged and moved.
fn placed(figure: &[Point], at: Point, toward: Point, size: f32) -> Vec<Point> {
    let [cos, sin] = toward.map(|part| part * size);
    figure.iter().map(|[x, y]| [at[0] + x * cos - y * sin, at[1] + x * sin + y * cos]).collect()
}

fn direction(heading: Heading) -> Point {
    let (rows, cols) = heading.offset();
    let step = [cols as f32, rows as f32];
    step.map(|part| part / distance(step, [0.0, 0.0]))
}

fn distance(a: Point, b: Point) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}
