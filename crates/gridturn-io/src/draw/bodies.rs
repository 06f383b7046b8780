//! The outline of a vehicle, or of a unit of several cells, along its route.

use gridturn::{Placement, Router};

use super::frame::{Frame, Point, distance, placed};
use super::key::{Block, Key};
use super::page::Panel;
use super::palette::{BACKWARD, Colour, ROUTE};
use super::svg::{Stroke, Svg};

/// An outline of fewer points than this would be hidden by the line.
const SMALLEST: f32 = 5.0;
/// A route that fills the map has no room for more.
const MOST: usize = 1000;

/// A shape about a cell's centre, in points, as it faces east.
pub(super) struct Outline {
    corners: Vec<Point>,
    rotates: bool,
}

impl Outline {
    /// That of the rules' body, else of their size. `None` where there is none large enough to see.
    pub fn of(router: &Router, frame: Frame) -> Option<Outline> {
        let (rules, cell) = (router.rules(), frame.cell());
        let outline = match (rules.body(), rules.size()) {
            (Some(body), _) => {
                let scale = f64::from(cell) / router.grid().cell_sides().0;
                let corner = |&(x, y): &(f64, f64)| [(scale * x) as f32, (-scale * y) as f32];
                Outline { corners: body.corners().iter().map(corner).collect(), rotates: true }
            }
            (None, (1, 1)) => return None,
            (None, (rows, cols)) => {
                let [near, right, foot] = [0, cols, rows].map(|side| (side as f32 - 0.5) * cell);
                let corners = vec![[near, near], [right, near], [right, foot], [near, foot]];
                Outline { corners, rotates: false }
            }
        };
        (outline.extent(0).max(outline.extent(1)) >= SMALLEST).then_some(outline)
    }

    /// The way that it faces whatever its heading, if it does not rotate.
    pub fn fixed_way(&self) -> Option<Point> {
        (!self.rotates).then_some([1.0, 0.0])
    }

    /// At each end of a stretch in one gear, and about a length apart between them.
    pub fn draw_along(&self, panel: &mut Panel, key: &mut Key, placements: &[Placement]) {
        let (frame, layer) = (panel.frame, panel.layer);
        let pitch = 1.15 * self.extent(0).max(self.extent(1));
        let mut shown = [Vec::new(), Vec::new()];
        let stretches = placements.chunk_by(|a, b| (a.layer, a.reverse) == (b.layer, b.reverse));
        let mut last = None;
        for stretch in stretches.filter(|stretch| stretch[0].layer == layer) {
            let steps =
                stretch.windows(2).map(|w| distance(frame.point(&w[0]), frame.point(&w[1])));
            let length: f32 = steps.clone().sum();
            let pitch = length / (length / pitch).floor().max(1.0);
            let own = &mut shown[usize::from(stretch[0].reverse)];
            // At a switch, the stretch before has drawn it.
            let is_drawn = last.is_some_and(|last| frame.point(last) == frame.point(&stretch[0]));
            own.extend(stretch.first().filter(|_| !is_drawn));
            let (mut gone, mut due) = (0.0, pitch);
            for (step, at) in steps.zip(&stretch[1..]) {
                gone += step;
                if gone + step / 2.0 >= due && due < length - pitch / 2.0 {
                    own.push(at);
                    due += pitch;
                }
            }
            last = stretch.last();
            own.extend(last);
        }
        for (mut own, colour) in shown.into_iter().zip([ROUTE, BACKWARD]) {
            own.dedup();
            let every = own.len().div_ceil(MOST).max(1);
            let spots = own.iter().step_by(every).map(|at| (frame.point(at), facing(at.yaw)));
            self.draw(panel, key, &spots.collect::<Vec<_>>(), colour);
        }
    }

    /// At these points, facing these ways.
    pub fn draw(&self, panel: &mut Panel, key: &mut Key, spots: &[(Point, Point)], colour: Colour) {
        if spots.is_empty() {
            return;
        }
        self.trace(&mut panel.svg, spots, colour);
        let corners = vec![[-10.0, -6.0], [10.0, -6.0], [10.0, 6.0], [-10.0, 6.0]];
        let sample = Outline { corners, ..*self };
        let label = if self.rotates { "body, with its front marked" } else { "unit" };
        let draw = |svg: &mut Svg, at| sample.trace(svg, &[(at, [1.0, 0.0])], ROUTE);
        key.marks.push(Block::entry(22.0, draw, label));
    }

    fn trace(&self, svg: &mut Svg, spots: &[(Point, Point)], colour: Colour) {
        let each = |figure: &[Point]| -> Vec<_> {
            let way = |way| self.fixed_way().unwrap_or(way);
            spots.iter().map(|&(at, facing)| placed(figure, at, way(facing), 1.0)).collect()
        };
        let rings = each(&[&self.corners[..], &self.corners[..1]].concat());
        svg.wash(&rings, colour, 0.13);
        svg.lines(&rings, Stroke::new(colour, 1.1).faint(0.8));
        if self.rotates {
            let (front, [left, right]) = (self.span(0)[1], self.span(1));
            let (middle, half) = ((left + right) / 2.0, 0.3 * self.extent(0).min(right - left));
            let nose =
                [[front - half, middle - half], [front, middle], [front - half, middle + half]];
            svg.lines(each(&nose), Stroke::new(colour, 1.4));
        }
    }

    fn span(&self, axis: usize) -> [f32; 2] {
        let places = self.corners.iter().map(|corner| corner[axis]);
        [places.clone().fold(f32::MAX, f32::min), places.fold(f32::MIN, f32::max)]
    }

    fn extent(&self, axis: usize) -> f32 {
        self.span(axis)[1] - self.span(axis)[0]
    }
}

/// Y runs down the page.
fn facing(yaw: f64) -> Point {
    [yaw.cos() as f32, -yaw.sin() as f32]
}
