//! Where a step, a bend or a turn is legal. Every engine and the checker ask here.
//!
//! Each test is written once, for any [`Sheet`] of cells: one cell, a tile, or a long row.

use std::fmt;

use super::footprint::Footprint;
use super::room::Room;
use super::{Gates, Model, Step};
use crate::map::bits::{Mask, Surroundings};
use crate::map::{Bits, Cell, Grid, Heading, Offset, Pose, Stride};
use crate::rules::{Corners, Rules};

/// Some cells that are asked about together.
pub(crate) trait Sheet {
    /// A bit for each of them.
    type Mask: Mask;

    /// Whether the cell at an offset from each is in a set.
    fn read(&self, cells: &Bits, at: Offset) -> Self::Mask;
    fn test(&self, test: &impl Test) -> Self::Mask;
}

/// Something that is worked out from numbers or shapes, and cannot be read from a set.
pub(crate) trait Test {
    /// The answer for N×N cells from `corner` on, a byte to a row. Other bits may be anything.
    fn block<const N: usize>(&self, corner: Cell) -> u64;
}

pub(crate) struct One(pub Cell);

impl Sheet for One {
    type Mask = bool;

    #[inline(always)]
    fn read(&self, cells: &Bits, at: Offset) -> bool {
        cells.contains(self.0.shifted(at))
    }

    #[inline(always)]
    fn test(&self, test: &impl Test) -> bool {
        test.block::<1>(self.0) & 1 == 1
    }
}

/// The 8×8 cells from a corner on, which may lie off the map.
#[derive(Clone, Copy)]
pub(crate) struct Tile<'a> {
    corner: Cell,
    /// The open cells, what they are near a tile, and how far this corner is from that tile's.
    open: &'a Bits,
    near: &'a Surroundings,
    shift: Offset,
}

impl<'a> Tile<'a> {
    /// `near` holds the model's open cells round the corner.
    #[inline(always)]
    pub fn new(model: &'a Model, corner: Cell, near: &'a Surroundings) -> Tile<'a> {
        Tile { corner, open: model.open(), near, shift: (0, 0) }
    }

    #[inline(always)]
    pub fn shifted(self, (rows, cols): Offset) -> Tile<'a> {
        Tile {
            corner: self.corner.shifted((rows, cols)),
            shift: (self.shift.0 + rows, self.shift.1 + cols),
            ..self
        }
    }
}

impl Sheet for Tile<'_> {
    type Mask = u64;

    #[inline(always)]
    fn read(&self, cells: &Bits, at: Offset) -> u64 {
        let (rows, cols) = (self.shift.0 + at.0, self.shift.1 + at.1);
        match std::ptr::eq(cells, self.open) && (-2..=2).contains(&rows) && (-2..=2).contains(&cols)
        {
            true => self.near.block((rows, cols)),
            false => cells.block(self.corner.shifted(at)),
        }
    }

    #[inline(always)]
    fn test(&self, test: &impl Test) -> u64 {
        test.block::<8>(self.corner)
    }
}

/// What may forbid a step, beside a closed cell on its path and the corner of a diagonal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Obstacle {
    OneWay,
    Fence,
    HeadingWeights,
    MaxGrade,
    SlopeCost,
    Body,
}

impl Obstacle {
    pub(super) fn all_on(grid: &Grid, rules: &Rules) -> Vec<Obstacle> {
        let all = [
            (Obstacle::OneWay, !grid.flows.is_empty()),
            (Obstacle::Fence, grid.has_fences()),
            (Obstacle::HeadingWeights, !grid.heading_weights.is_empty()),
            (Obstacle::MaxGrade, rules.max_grade.is_some()),
            (Obstacle::SlopeCost, rules.slope_cost.is_some()),
            (Obstacle::Body, rules.body.is_some()),
        ];
        all.into_iter().filter_map(|(obstacle, applies)| applies.then_some(obstacle)).collect()
    }
}

/// What keeps a route out of a cell. As text: `wall`, `clearance`, `size` or `body`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Closed {
    /// It is a wall, or off the map.
    Wall,
    /// It is within the clearance of a wall.
    Clearance,
    /// A unit of the rules' size does not fit there.
    Size,
    /// The rules' body does not fit there: with the heading given, or with any.
    Body,
}

impl Closed {
    pub(crate) fn name(self) -> &'static str {
        ["wall", "clearance", "size", "body"][self as usize]
    }
}

impl fmt::Display for Closed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Whether a footprint lies on free cells.
struct Fits<'a>(&'a Room, &'a Footprint);

impl Test for Fits<'_> {
    #[inline]
    fn block<const N: usize>(&self, corner: Cell) -> u64 {
        self.0.fits(self.1, corner, if N == 1 { 1 } else { u64::MAX })
    }
}

impl Model {
    /// The cells that a step may leave.
    #[inline(always)]
    pub fn legal<S: Sheet>(&self, step: Step, sheet: &S) -> S::Mask {
        self.legal_among(&self.obstacles, step, sheet)
    }

    #[inline(always)]
    fn legal_among<S: Sheet>(&self, obstacles: &[Obstacle], step: Step, sheet: &S) -> S::Mask {
        let (path, len) = step.path(self.shape());
        let mut legal = self.corner_allows(step.heading, sheet);
        for &at in &path[..len] {
            legal = legal & sheet.read(self.open(), at);
        }
        for &obstacle in obstacles {
            legal = legal & self.clears(obstacle, step, sheet);
        }
        legal
    }

    /// The cells from which a step is not stopped by its corner.
    #[inline(always)]
    pub fn corner_allows<S: Sheet>(&self, heading: Heading, sheet: &S) -> S::Mask {
        let (rows, cols) = heading.offset();
        if heading.stride() != Stride::Diagonal || self.rules.corners == Corners::Cut {
            return !S::Mask::default();
        }
        let (one, other) = (sheet.read(self.open(), (rows, 0)), sheet.read(self.open(), (0, cols)));
        if self.rules.corners == Corners::Avoid { one & other } else { one | other }
    }

    /// The cells from which a step is not stopped by one obstacle.
    #[inline(never)]
    pub fn clears<S: Sheet>(&self, obstacle: Obstacle, step: Step, sheet: &S) -> S::Mask {
        let (all, (path, len)) = (!S::Mask::default(), step.path(self.shape()));
        match obstacle {
            Obstacle::OneWay => {
                let against = self.grid.flows.iter().filter(|(flow, _)| flow.dot(step.heading) < 0);
                let cells =
                    against.flat_map(|(_, cells)| path[..len].iter().map(move |&at| (cells, at)));
                cells.fold(all, |legal, (cells, at)| legal & !sheet.read(cells, at))
            }
            Obstacle::Fence if step.heading.stride() == Stride::Diagonal => {
                let end @ (rows, cols) = path[1];
                let [one, other] = [(rows, 0), (0, cols)].map(|side| {
                    let open = if self.rules.corners == Corners::Cut {
                        all
                    } else {
                        sheet.read(self.open(), side)
                    };
                    open & self.unfenced(&[(0, 0), side, end], sheet)
                });
                if self.rules.corners == Corners::Avoid { one & other } else { one | other }
            }
            Obstacle::Fence => self.unfenced(&path[..len], sheet),
            Obstacle::HeadingWeights => self
                .grid
                .weights_for(step.heading)
                .map_or(all, |weights| sheet.read(&weights.allowed, (0, 0))),
            Obstacle::MaxGrade | Obstacle::SlopeCost => {
                sheet.test(&self.grade_test(obstacle, step.heading))
            }
            Obstacle::Body => match (&self.footprints, &self.derived.room) {
                (Some(footprints), Some(room)) => {
                    sheet.test(&Fits(room, &footprints.steps[step.kind()]))
                }
                _ => all,
            },
        }
    }

    /// The cells from which a path of cells that share sides crosses no fence.
    fn unfenced<S: Sheet>(&self, path: &[Offset], sheet: &S) -> S::Mask {
        path.windows(2).fold(!S::Mask::default(), |legal, pair| {
            let side = Heading::from_offset(pair[1].0 - pair[0].0, pair[1].1 - pair[0].1);
            match side.and_then(|side| self.grid.fences_across(side)) {
                Some((fences, at)) => {
                    legal & !sheet.read(fences, (pair[0].0 + at.0, pair[0].1 + at.1))
                }
                None => legal,
            }
        })
    }

    /// The cells from which all that the bend with this number sweeps over is free.
    pub fn clears_bend<S: Sheet>(&self, motion: usize, sheet: &S) -> S::Mask {
        match (&self.footprints, &self.derived.room) {
            (Some(footprints), Some(room)) => sheet.test(&Fits(room, &footprints.bends[motion])),
            _ => !S::Mask::default(),
        }
    }

    /// The cells that the bend with this number may leave. `moved` gives the same cells at an offset.
    fn legal_bend<S: Sheet>(&self, index: usize, moved: impl Fn(Offset) -> S) -> S::Mask
    where
        S::Mask: PartialEq,
    {
        let motion = &self.motions[index];
        let mut legal = self.clears_bend(index, &moved((0, 0)))
            & self.passes(Gates::NO_TURN, &moved(motion.vertex()));
        // The footprint of a bend takes in those of its steps.
        let obstacles = self.obstacles.strip_suffix(&[Obstacle::Body]).unwrap_or(&self.obstacles);
        for (step, at) in motion.steps() {
            if legal == S::Mask::default() {
                break;
            }
            legal = legal & self.legal_among(obstacles, step, &moved(at));
        }
        legal
    }

    /// The cells of a tile that the motion with this number may leave.
    #[inline(always)]
    pub fn legal_in(&self, motion: usize, tile: Tile<'_>) -> u64 {
        match self.motions[motion].is_bend() {
            true => self.legal_bend(motion, |at| tile.shifted(at)),
            false => self.legal(self.motions[motion].first(), &tile),
        }
    }

    #[inline]
    pub fn allows(&self, from: Cell, motion: usize) -> bool {
        match self.motions[motion].is_bend() {
            true => self.legal_bend(motion, |at| One(from.shifted(at))),
            false => self.legal(self.motions[motion].first(), &One(from)),
        }
    }

    /// How many of the [`Gates`] can be shut on this map, from the first on.
    pub fn gates(&self) -> usize {
        if self.rules.body.is_some() {
            Gates::COUNT
        } else {
            usize::from(self.grid.no_turn.is_some())
        }
    }

    /// The cells in which all these gates are open.
    #[inline]
    pub fn passes<S: Sheet>(&self, gates: Gates, sheet: &S) -> S::Mask {
        gates.iter().fold(!S::Mask::default(), |open, gate| {
            match (gate, &self.footprints, &self.derived.room) {
                (0, ..) => self
                    .grid
                    .no_turn
                    .as_ref()
                    .map_or(open, |cells| open & !sheet.read(cells, (0, 0))),
                (_, Some(footprints), Some(room)) => {
                    open & sheet.test(&Fits(room, &footprints.gates[gate - 1]))
                }
                _ => open,
            }
        })
    }

    /// Whether a route may stand in a pose.
    #[inline]
    pub fn admits(&self, pose: Pose) -> bool {
        self.open().contains(pose.cell) && (self.rules.body.is_none() || self.body_fits(pose))
    }

    fn body_fits(&self, Pose { cell, heading }: Pose) -> bool {
        let headings = if heading.is_some() { heading.as_slice() } else { &self.rules.headings };
        headings.iter().any(|&heading| self.passes(Gates::rest(heading), &One(cell)))
    }

    pub fn closed_by(&self, pose: Pose) -> Option<Closed> {
        let open = [
            (Closed::Wall, self.grid.open.contains(pose.cell)),
            (Closed::Clearance, self.derived.cleared(&self.grid).contains(pose.cell)),
            (Closed::Size, self.open().contains(pose.cell)),
            (Closed::Body, self.admits(pose)),
        ];
        open.into_iter().find_map(|(cause, open)| (!open).then_some(cause))
    }
}
