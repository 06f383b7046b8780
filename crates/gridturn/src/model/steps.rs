//! The steps that the rules allow, and the rounded bends that are made of them.

use crate::map::{Grid, Heading, Move, Offset, Shape, Stride};
use crate::rules::{MAX_RUN, Rules};
use crate::support::polygon::{Point, rotated};
use crate::support::{Error, Result};

/// One step, by the way that it moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Step {
    pub heading: Heading,
    /// Whether it faces the other way.
    pub reverse: bool,
}

impl Step {
    pub const KINDS: usize = 2 * Heading::COUNT;

    pub fn facing(facing: Heading, reverse: bool) -> Step {
        Step { heading: if reverse { facing.opposite() } else { facing }, reverse }
    }

    /// The step that a move is, unless it is a link.
    #[inline]
    pub fn of(by: Move) -> Option<Step> {
        Some(Step { heading: by.heading()?, reverse: matches!(by, Move::Backward(_)) })
    }

    /// The way that it faces.
    #[inline]
    pub fn front(self) -> Heading {
        if self.reverse { self.heading.opposite() } else { self.heading }
    }

    /// A number below [`Step::KINDS`] that no other step has.
    #[inline(always)]
    pub fn kind(self) -> usize {
        2 * self.heading as usize + usize::from(self.reverse)
    }

    /// The cells that it leaves, passes through and enters, and how many they are.
    #[inline(always)]
    pub fn path(self, shape: Shape) -> ([Offset; 4], usize) {
        let end @ (rows, cols) = shape.offset(self.heading);
        match self.heading.stride() {
            Stride::Knight => {
                let near = (rows / 2, cols / 2);
                ([(0, 0), near, (rows - near.0, cols - near.1), end], 4)
            }
            _ => ([(0, 0), end, end, end], 2),
        }
    }
}

impl From<Step> for Move {
    #[inline]
    fn from(step: Step) -> Move {
        if step.reverse { Move::Backward(step.front()) } else { Move::Forward(step.heading) }
    }
}

/// What a search does in one go: a step, or a rounded bend with the steps that it takes from its two runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Motion {
    /// A step and how often it is taken, before the bend and after it. A single step is not taken after.
    pub runs: [(Step, usize); 2],
    /// From the cell that it leaves to the one that it ends in.
    pub offset: Offset,
}

impl Motion {
    fn new(shape: Shape, runs: [(Step, usize); 2]) -> Motion {
        let [before, after] = runs.map(|(step, count)| times(shape.offset(step.heading), count));
        Motion { runs, offset: (before.0 + after.0, before.1 + after.1) }
    }

    #[inline(always)]
    pub fn is_bend(&self) -> bool {
        self.runs[1].1 > 0
    }

    #[inline(always)]
    pub fn first(&self) -> Step {
        self.runs[0].0
    }

    #[inline(always)]
    pub fn last(&self) -> Step {
        self.runs[1].0
    }

    /// The number of steps.
    pub fn len(&self) -> usize {
        self.runs[0].1 + self.runs[1].1
    }

    /// The cell in which a bend turns, from the one that it leaves.
    #[inline]
    pub fn vertex(&self) -> Offset {
        times(self.first().heading.offset(), self.runs[0].1)
    }

    /// Each step, with the cell that it leaves, from the one that the motion does.
    #[inline(always)]
    pub fn steps(&self) -> impl DoubleEndedIterator<Item = (Step, Offset)> + use<> {
        let ([(first, before), (last, _)], vertex) = (self.runs, self.vertex());
        (0..self.len()).map(move |at| match at.checked_sub(before) {
            None => (first, times(first.heading.offset(), at)),
            Some(after) => {
                let (rows, cols) = times(last.heading.offset(), after);
                (last, (vertex.0 + rows, vertex.1 + cols))
            }
        })
    }
}

#[inline(always)]
fn times((rows, cols): Offset, count: usize) -> Offset {
    (rows * count as isize, cols * count as isize)
}

/// The whole steps that cover a distance. One that they just meet but for rounding needs no more.
pub(super) fn steps_to_cover(distance: f64, step: f64) -> usize {
    (distance / step * (1.0 - 1e-9)).ceil() as usize
}

pub(super) fn motions(grid: &Grid, rules: &Rules) -> Result<Vec<Motion>> {
    let gears = &[false, true][..=usize::from(rules.reverse_cost.is_some())];
    let steps = || {
        gears
            .iter()
            .flat_map(|&reverse| rules.headings.iter().map(move |&way| Step::facing(way, reverse)))
    };
    let mut motions: Vec<_> =
        steps().map(|step| Motion::new(grid.shape, [(step, 1), (step, 0)])).collect();
    for from in steps().filter(|_| rules.rounds_bends()) {
        let may_follow = |to: &Step| {
            let (was, is) = (from.front(), to.front());
            to.reverse == from.reverse
                && rules.are_neighbours(was, is)
                && rules.allows_turn(was, is)
        };
        for to in steps().filter(may_follow) {
            let tangent = tangent(rules.turn_radius / grid.scale.sides.1, from.heading, to.heading);
            let runs = [from, to]
                .map(|step| (step, steps_to_cover(tangent, step.heading.stride().length()).max(1)));
            if let Some((_, count)) = runs.iter().find(|(_, count)| *count > MAX_RUN) {
                let why = format!(
                    "a bend would take {count} steps from a run, above the limit of {MAX_RUN}"
                );
                return Err(Error::input(why).in_rule("turn-radius"));
            }
            motions.push(Motion::new(grid.shape, runs));
        }
    }
    Ok(motions)
}

/// How far from a bend's vertex its arc touches each run.
fn tangent(radius: f64, from: Heading, to: Heading) -> f64 {
    radius * (from.yaw_to(to).abs() / 2.0).tan()
}

/// The arc that rounds a bend, in cells east and north of the vertex. A radius of 0 is a turn on the spot.
#[derive(Clone, Copy)]
pub(crate) struct Arc {
    pub centre: Point,
    /// Where it begins, and how far that is from the vertex.
    pub start: Point,
    pub tangent: f64,
    /// In radians, counter-clockwise.
    pub angle: f64,
}

/// The headings are those of the movement, before and after.
pub(crate) fn arc(radius: f64, from: Heading, to: Heading) -> Arc {
    let angle = from.yaw_to(to);
    let tangent = if radius > 0.0 { tangent(radius, from, to) } else { 0.0 };
    let centre = rotated((-tangent, radius.copysign(angle)), from.yaw());
    Arc { centre, start: rotated((-tangent, 0.0), from.yaw()), tangent, angle }
}

impl Arc {
    /// Where a point that moves with the vehicle is after a share of the arc, `scale` times as far from the centre.
    pub fn carry(&self, (x, y): Point, share: f64, scale: f64) -> Point {
        let (x, y) = rotated((x - self.centre.0, y - self.centre.1), share * self.angle);
        (self.centre.0 + scale * x, self.centre.1 + scale * y)
    }
}
