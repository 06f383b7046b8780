//! The cells that a body covers as it rests, slides, rotates and rounds a bend.

use std::collections::BTreeMap;

use super::steps::{Arc, arc};
use super::{Motion, Step};
use crate::map::{Grid, Heading};
use crate::rules::Rules;
use crate::support::polygon::{Point, hull, rotated};
use crate::support::{Error, Meter, Result};

/// A shape may touch a cell's square, and reach this far into it by rounding.
const TOUCH: f64 = 1e-9;
/// How far, in cells, a rotating shape may be taken to reach beyond where it does.
const CAUTION: f64 = 0.08;

/// Cells of one row, from the cell that a motion leaves.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub row: isize,
    pub first: isize,
    pub last: isize,
}

#[derive(Clone, Default)]
pub(super) struct Footprint {
    pub spans: Vec<Span>,
    /// The least and the greatest row and column.
    pub rows: (isize, isize),
    pub cols: (isize, isize),
}

pub(super) struct Footprints {
    /// By kind of step, for a body.
    pub steps: Vec<Footprint>,
    /// By the number of a motion.
    pub bends: Vec<Footprint>,
    /// For a body, by the place of a gate after the first.
    pub gates: Vec<Footprint>,
    /// The longest span, and how far from its cell any reaches.
    pub widest: usize,
    pub reach: usize,
}

impl Footprints {
    /// `None` where there is neither a body nor a turn radius.
    pub fn new(
        grid: &Grid,
        rules: &Rules,
        motions: &[Motion],
        meter: &mut Meter<'_>,
    ) -> Result<Option<Footprints>> {
        if rules.body.is_none() && !rules.rounds_bends() {
            return Ok(None);
        }
        let side = grid.scale.sides.1;
        let body: Vec<Point> = match &rules.body {
            Some(body) => body.corners().iter().map(|&(x, y)| (x / side, y / side)).collect(),
            None => vec![(0.0, 0.0)],
        };
        let facing = |heading: Heading, (x, y): Point| -> Vec<Point> {
            body.iter()
                .map(|&point| rotated(point, heading.yaw()))
                .map(|point| (point.0 + x, point.1 + y))
                .collect()
        };
        let fits_map = |&heading: &Heading| {
            let points = [facing(heading, (0.0, 0.0)), vec![(0.0, 0.0)]].concat();
            let (across, down) = (
                extent(points.iter().map(|point| point.0)),
                extent(points.iter().map(|point| point.1)),
            );
            across.1 - across.0 <= grid.cols() as f64 + TOUCH
                && down.1 - down.0 <= grid.rows() as f64 + TOUCH
        };
        if !rules.headings.iter().any(fits_map) {
            let (width, height) = (grid.cols() as f64 * side, grid.rows() as f64 * side);
            return Err(Error::input(format!(
                "it is larger than the map, which is {width} by {height}"
            ))
            .in_rule("body"));
        }
        let slide = |cover: &mut Cover, step: Step, from: Point, steps: usize| {
            let (rows, cols) = step.heading.offset();
            let to = (from.0 + cols as f64 * steps as f64, from.1 - rows as f64 * steps as f64);
            cover.add([facing(step.front(), from), facing(step.front(), to)].concat());
            to
        };

        let mut all = Footprints {
            steps: Vec::new(),
            bends: Vec::new(),
            gates: Vec::new(),
            widest: 1,
            reach: 0,
        };
        if rules.body.is_some() {
            all.steps = vec![Footprint::default(); Step::KINDS];
            for step in Heading::ALL
                .iter()
                .flat_map(|&way| [false, true].map(|reverse| Step::facing(way, reverse)))
            {
                let mut cover = Cover::default();
                slide(&mut cover, step, (0.0, 0.0), 1);
                all.steps[step.kind()] = cover.footprint();
            }
            for (at, &heading) in Heading::ALL.iter().enumerate() {
                let mut cover = Cover::default();
                // Under a turn radius nothing rotates on the spot.
                if !rules.rounds_bends() {
                    let turn = arc(0.0, heading, Heading::ALL[(at + 1) % 16]);
                    cover.sweep(&facing(heading, (0.0, 0.0)), turn, (0.0, 0.0), meter)?;
                }
                all.gates.push(cover.footprint());
            }
            for &heading in Heading::ALL {
                let mut cover = Cover::default();
                cover.add(facing(heading, (0.0, 0.0)));
                all.gates.push(cover.footprint());
            }
        }
        for motion in motions {
            let mut cover = Cover::default();
            if motion.is_bend() {
                let [(first, before), (last, after)] = motion.runs;
                let (vertex, bend) =
                    (motion.vertex(), arc(rules.turn_radius / side, first.heading, last.heading));
                let vertex = (vertex.1 as f64, -vertex.0 as f64);
                if rules.body.is_some() {
                    slide(&mut cover, first, (0.0, 0.0), before);
                    slide(&mut cover, last, vertex, after);
                }
                cover.sweep(&facing(first.front(), bend.start), bend, vertex, meter)?;
            }
            all.bends.push(cover.footprint());
        }
        for span in [&all.steps, &all.bends, &all.gates]
            .into_iter()
            .flatten()
            .flat_map(|footprint| &footprint.spans)
        {
            all.widest = all.widest.max((span.last - span.first + 1) as usize);
            all.reach = [span.row, span.first, span.last]
                .into_iter()
                .map(isize::unsigned_abs)
                .fold(all.reach, usize::max);
        }
        Ok(Some(all))
    }
}

fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), value| {
        (least.min(value), most.max(value))
    })
}

/// The cells whose squares an interval reaches into.
fn cells((least, most): (f64, f64)) -> (isize, isize) {
    ((least - 0.5 + TOUCH).floor() as isize + 1, (most + 0.5 - TOUCH).ceil() as isize - 1)
}

/// The cells that some shapes overlap, as intervals of each row. Shapes are in cells east and north.
#[derive(Default)]
struct Cover(BTreeMap<isize, Vec<(isize, isize)>>);

impl Cover {
    /// Adds the convex hull of some points.
    fn add(&mut self, points: Vec<Point>) {
        let corners = hull(points.into_iter().map(|(x, y)| (x, -y)).collect());
        let (top, bottom) = cells(extent(corners.iter().map(|point| point.1)));
        let mut extents = vec![extent([].into_iter()); (bottom - top + 1).max(0) as usize];
        for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let (a, b) = if a.1 <= b.1 { (a, b) } else { (b, a) };
            let (first, last) = cells((a.1, b.1));
            for row in first.max(top)..=last.min(bottom) {
                let x_at = |y: f64| a.0 + (b.0 - a.0) * (y - a.1) / (b.1 - a.1);
                let (from, to) = (row as f64 - 0.5 + TOUCH, row as f64 + 0.5 - TOUCH);
                let ends = [
                    if a.1 >= from { a.0 } else { x_at(from) },
                    if b.1 <= to { b.0 } else { x_at(to) },
                ];
                let known = &mut extents[(row - top) as usize];
                *known = (known.0.min(ends[0]).min(ends[1]), known.1.max(ends[0]).max(ends[1]));
            }
        }
        for (row, extent) in (top..).zip(extents).filter(|(_, extent)| extent.0 <= extent.1) {
            let ((first, last), known) = (cells(extent), self.0.entry(row).or_default());
            match known.last_mut() {
                _ if first > last => {}
                Some(other) if first <= other.1 + 1 && other.0 <= last + 1 => {
                    *other = (other.0.min(first), other.1.max(last))
                }
                _ => known.push((first, last)),
            }
        }
    }

    /// Adds all that a shape passes over as an arc carries it. Both are given from the `vertex`.
    ///
    /// Each point's arc is cut into pieces, and a piece lies between its chord and its two tangents.
    fn sweep(
        &mut self,
        shape: &[Point],
        arc: Arc,
        vertex: Point,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let distance = |a: Point, b: Point| (a.0 - b.0).hypot(a.1 - b.1);
        let radius = shape.iter().map(|&point| distance(point, arc.centre)).fold(0.0, f64::max);
        let diameter = shape
            .iter()
            .flat_map(|&a| shape.iter().map(move |&b| distance(a, b)))
            .fold(0.0, f64::max);
        // The hull of two poses passes the truth by a quarter of the diameter for each radian, and by the arcs' bulge.
        let piece = (3.5 * CAUTION / diameter).min((CAUTION / 8.0 / radius).sqrt()).min(0.2);
        let pieces = (arc.angle.abs() / piece).ceil();
        let outward = (arc.angle / pieces / 2.0).cos().recip();
        for piece in (0..pieces as usize).map(|piece| piece as f64) {
            meter.spend(16 + diameter as usize + 4 * shape.len())?;
            let poses = [(piece, 1.0), (piece + 0.5, outward), (piece + 1.0, 1.0)].into_iter();
            let points = poses.flat_map(|(at, scale)| {
                shape.iter().map(move |&point| arc.carry(point, at / pieces, scale))
            });
            self.add(points.map(|(x, y)| (x + vertex.0, y + vertex.1)).collect());
        }
        Ok(())
    }

    fn footprint(self) -> Footprint {
        let mut spans: Vec<Span> = Vec::new();
        for (row, mut intervals) in self.0 {
            intervals.sort_unstable();
            for (first, last) in intervals {
                match spans.last_mut() {
                    Some(span) if span.row == row && first <= span.last + 1 => {
                        span.last = span.last.max(last)
                    }
                    _ => spans.push(Span { row, first, last }),
                }
            }
        }
        // With the cell itself among them, the extents keep it in the footprint's layer.
        let bounds = |ends: fn(&Span) -> (isize, isize)| {
            spans
                .iter()
                .map(ends)
                .fold((0, 0), |(least, most), (first, last)| (first.min(least), last.max(most)))
        };
        Footprint {
            rows: bounds(|span| (span.row, span.row)),
            cols: bounds(|span| (span.first, span.last)),
            spans,
        }
    }
}
