//! One way to lay a net, and the room that it takes from the others.

use std::ops::Range;

use crate::answers::Route;
use crate::map::{Cell, Heading, Move, Pose, Shape, Stride};
use crate::model::{Model, Step};
use crate::router::Router;
use crate::support::{Lease, Result};

/// What a toll can be put on: a cell or, with a heading, the step that leaves it that way.
pub(super) type Spot = (Cell, Option<Heading>);

/// A net cannot give way at its ends, so each is claimed so many times over.
const CLAIMS_ON_AN_END: usize = 8;

/// How nets keep out of each other's way.
#[derive(Clone, Copy)]
pub(super) struct Spacing {
    pub gap: usize,
    pub may_cross: bool,
}

pub(super) struct Wiring {
    pub branches: Vec<Route>,
    /// The cells that it needs for itself alone, and those that another net may cross, each in order.
    pub solid: Vec<Cell>,
    pub crossable: Vec<Cell>,
    /// Those of its steps that another net could claim.
    pub steps: Vec<Spot>,
    /// What no other net may use.
    pub claims: Vec<Spot>,
    /// How many more times than once the board counts each claim. It changes only while the wiring is off the board.
    pub weight: std::cell::Cell<u32>,
    /// The least and the greatest row and column of its cells on the sheet.
    spans: [(usize, usize); 2],
    lease: Lease,
}

impl Wiring {
    /// With no branches, it holds the ends alone.
    pub fn new(
        router: &Router,
        spacing: Spacing,
        ends: &[Pose],
        branches: Vec<Route>,
    ) -> Result<Wiring> {
        let (model, shape, mut lease) = (&router.model, router.model.shape(), router.lease());
        lease.take::<u8>(branches.iter().map(Route::bytes).sum())?;
        let (solid, crossable, steps, claims, weight, spans) = Default::default();
        let mut wiring =
            Wiring { branches: Vec::new(), solid, crossable, steps, claims, weight, spans, lease };

        // Each cell that it is in, with its heading if it goes straight through.
        let mut visits = wiring.lease.collect(ends.iter().map(|end| (end.cell, None)))?;
        for branch in &branches {
            wiring.follow(model, spacing, branch, &mut visits)?;
        }
        visits.sort_unstable_by_key(|&(cell, _)| cell);
        for same in visits.chunk_by(|a, b| a.0 == b.0) {
            match *same {
                [(cell, Some(heading))] => wiring.allow_across(model, cell, heading)?,
                _ => wiring.lease.push(&mut wiring.solid, same[0].0)?,
            }
        }
        let span = |of: fn(&Spot) -> usize| {
            visits
                .iter()
                .map(of)
                .fold((usize::MAX, 0), |(low, high), at| (low.min(at), high.max(at)))
        };
        wiring.spans = [span(|(cell, _)| cell.row), span(|(cell, _)| cell.col)];
        wiring.lease.give_back(visits);

        let mut scratch = router.lease();
        let around = widened(shape, wiring.solid.iter().copied(), spacing.gap, &mut scratch)?;
        let at_ends = widened(shape, ends.iter().map(|end| end.cell), spacing.gap, &mut scratch)?;
        for cells in std::iter::repeat_n(&at_ends, CLAIMS_ON_AN_END - 1).chain([&around]) {
            wiring.lease.make_room(&mut wiring.claims, cells.len())?;
            wiring.claims.extend(cells.iter().map(|&cell| (cell, None)));
        }
        Ok(Wiring { branches, ..wiring })
    }

    pub fn cost(&self) -> f64 {
        self.branches.iter().fold(0.0, |sum, branch| sum + branch.cost())
    }

    /// Whether it could clash with another, by the boxes round the two.
    pub fn is_near(&self, other: &Wiring, spacing: Spacing) -> bool {
        self.spans
            .iter()
            .zip(other.spans)
            .all(|(ours, its)| ours.0.max(its.0) <= ours.1.min(its.1).saturating_add(spacing.gap))
    }

    fn follow(
        &mut self,
        model: &Model,
        spacing: Spacing,
        branch: &Route,
        visits: &mut Vec<Spot>,
    ) -> Result<()> {
        let (shape, moves, links) = (model.shape(), branch.moves(), &model.grid.links);
        for (at, cell) in branch.sites().map(|site| shape.cell(site)).enumerate() {
            let onward = moves.get(at).copied();
            // No toll on a step could keep a link out of a crossing.
            let is_linked = || [false, true].iter().any(|&to| links.at(cell, to).next().is_some());
            let through = onward
                .filter(|&by| spacing.may_cross && at > 0 && moves[at - 1] == by && !is_linked());
            self.lease.push(visits, (cell, through.and_then(Move::heading)))?;

            let Some(step) = onward.and_then(Step::of) else { continue };
            let (path, len) = step.path(shape);
            for &passed in &path[1..len - 1] {
                self.lease.push(visits, (cell.shifted(passed), None))?;
            }
            let is_diagonal = step.heading.stride() == Stride::Diagonal && spacing.gap == 0;
            if is_diagonal || spacing.may_cross {
                self.lease.push(&mut self.steps, (cell, Some(step.heading)))?;
            }
            if is_diagonal {
                let (rows, cols) = step.heading.offset();
                for (side, way) in [((rows, 0), (-rows, cols)), ((0, cols), (rows, -cols))] {
                    let across = (cell.shifted(side), Heading::from_offset(way.0, way.1));
                    self.lease.push(&mut self.claims, across)?;
                }
            }
        }
        Ok(())
    }

    /// Claims every step that touches a cell, but those into and out of it at right angles to a heading.
    fn allow_across(&mut self, model: &Model, cell: Cell, heading: Heading) -> Result<()> {
        let shape = model.shape();
        self.lease.push(&mut self.crossable, cell)?;
        let is_taken =
            |way: &&Heading| model.motions.iter().any(|motion| motion.first().heading == **way);
        for &way in Heading::ALL.iter().filter(is_taken) {
            let (path, len) = Step::facing(way, false).path(shape);
            let inside = usize::from(way.dot(heading) == 0);
            for from in path[inside..len - inside].iter().map(|&offset| cell.back(offset)) {
                if shape.contains(from) {
                    self.lease.push(&mut self.claims, (from, Some(way)))?;
                }
            }
        }
        Ok(())
    }
}

/// The cells within so many rows and columns of some, on their own layers.
fn widened(
    shape: Shape,
    cells: impl Iterator<Item = Cell>,
    by: usize,
    lease: &mut Lease,
) -> Result<Vec<Cell>> {
    let mut cells = lease.collect(cells)?;
    if by > 0 {
        let span =
            |at: usize, len: usize| at.saturating_sub(by)..at.saturating_add(by).min(len - 1) + 1;
        cells = smeared(cells, |col| span(col, shape.cols), lease)?;
        let rows = |row: usize| {
            let (top, rows) = (row - row % shape.pitch, span(row % shape.pitch, shape.rows));
            top + rows.start..top + rows.end
        };
        cells = smeared(cells, rows, lease)?;
    }
    Ok(cells)
}

/// Draws each cell out along its row, and gives the result with rows and columns swapped.
fn smeared(
    mut cells: Vec<Cell>,
    span: impl Fn(usize) -> Range<usize>,
    lease: &mut Lease,
) -> Result<Vec<Cell>> {
    let mut swapped = Vec::new();
    cells.sort_unstable();
    for row in cells.chunk_by(|a, b| a.row == b.row) {
        let mut done = 0;
        for cell in row {
            let Range { start, end } = span(cell.col);
            for col in start.max(std::mem::replace(&mut done, end))..end {
                lease.push(&mut swapped, Cell::new(col, cell.row))?;
            }
        }
    }
    Ok(swapped)
}
