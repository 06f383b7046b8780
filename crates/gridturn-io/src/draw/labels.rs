//! Names on or beside lines, where they hide least.

use super::font;
use super::frame::{Frame, Point};
use super::key::SMALL_SIZE;
use super::palette::{Colour, WHITE};
use super::svg::{Anchor, Stroke, Svg};

const HEIGHT: f32 = 14.0;
const WIDEST: f32 = 110.0;
/// The side of the squares by which the page is surveyed, in points.
pub(super) const GRAIN: f32 = 3.0;
/// What it costs to hide a square of a line, and of a mark or another name.
pub(super) const LINE: u32 = 4;
pub(super) const MARK: u32 = 20;

/// What it would cost to hide each square of a panel.
pub(super) struct Labels {
    size: Point,
    cols: usize,
    costs: Vec<u32>,
}

impl Labels {
    pub fn new(frame: Frame) -> Labels {
        let size = [frame.width(), frame.height()];
        let [cols, rows] = size.map(|side| (side / GRAIN) as usize + 1);
        Labels { size, cols, costs: vec![0; cols * rows] }
    }

    /// Notes something that reaches so far across and down from a point.
    pub fn avoid(&mut self, at: Point, reach: Point, cost: u32) {
        for square in self.squares(at, reach) {
            self.costs[square] = self.costs[square].max(cost);
        }
    }

    /// Writes a name on or beside one of some points, by choice a middle one.
    pub fn write(&mut self, svg: &mut Svg, points: &[Point], colour: Colour, name: &str) {
        let name = font::shortened(name, SMALL_SIZE, WIDEST);
        let half = [(font::width(&name, SMALL_SIZE) / 2.0 + 4.0).max(HEIGHT / 2.0), HEIGHT / 2.0];
        let sides = [[0.0, 0.0], [0.0, -1.0], [0.0, 1.0], [1.0, 0.0], [-1.0, 0.0]];
        let places = points.iter().enumerate().flat_map(|(stop, point)| {
            let (size, off_centre) = (self.size, stop.abs_diff(points.len() / 2));
            sides.map(|side| {
                let at = [0, 1].map(|axis| {
                    let wanted = point[axis] + side[axis] * (half[axis] + 2.0 * GRAIN);
                    wanted.min(size[axis] - half[axis]).max(half[axis])
                });
                // On its line, a name cannot be taken for that of another.
                let aside = if side == [0.0; 2] { 0.0 } else { 6.0 * half[0] };
                (at, aside as u32 + (10 * off_centre / points.len()) as u32)
            })
        });
        let hidden = |at| self.squares(at, half).map(|square| self.costs[square]).sum::<u32>();
        let Some((at, _)) = places.min_by_key(|&(at, cost)| cost + hidden(at)) else { return };
        self.avoid(at, half.map(|half| half + GRAIN), MARK);
        let middle = [-1.0, 1.0].map(|side| [at[0] + side * (half[0] - half[1] + 0.05), at[1]]);
        svg.lines([middle], Stroke::new(WHITE, HEIGHT + 2.0));
        svg.lines([middle], Stroke::new(colour, HEIGHT));
        svg.text(at, Anchor::Middle, SMALL_SIZE, WHITE, &name);
    }

    fn squares(&self, at: Point, reach: Point) -> impl Iterator<Item = usize> + use<> {
        let [cols, rows] = [0, 1].map(|axis| {
            let square = |place: f32| (place.clamp(0.0, self.size[axis]) / GRAIN) as usize;
            square(at[axis] - reach[axis])..=square(at[axis] + reach[axis])
        });
        let width = self.cols;
        rows.flat_map(move |row| cols.clone().map(move |col| row * width + col))
    }
}
