//! A count in which the headings cannot lead back, turned so that every step goes down or to the right.
//!
//! The wavefront works in this view, with a number of routes for each cell and move.

use crate::map::bits::Strips;
use crate::map::{Bits, Cell, Heading, Offset, Pose};
use crate::model::{Edge, Gates, Model, One, Sheet, Step, Table, Test, Transition};
use crate::support::{Meter, Result};

pub(crate) struct OneWayCount<'a> {
    model: &'a Model,
    /// The map's cell at the view's 0,0, and the headings of the view's "down" and "right".
    origin: Cell,
    down: Heading,
    right: Heading,
    /// The view holds only the rows and columns that a route can use. The start is in its first row,
    /// and the goal in its last.
    pub(super) rows: usize,
    pub(super) cols: usize,
    pub(super) start_col: usize,
    pub(super) goal_col: usize,
    pub(super) moves: Vec<Departure>,
    /// The steps of the moves, each once.
    pub(super) steps: Vec<Step>,
    /// The moves by which a route may reach the goal.
    pub(super) last: Vec<usize>,
    /// Whether the route of no steps counts.
    pub(super) stays: bool,
}

pub(super) struct Departure {
    /// The change of row and of column in the view.
    pub offset: Offset,
    pub step: usize,
    /// The moves that may come before this one: in any cell, and in a cell that allows turning.
    pub always: Vec<usize>,
    pub turning: Vec<usize>,
    pub may_be_first: bool,
}

impl<'a> OneWayCount<'a> {
    /// The map's "down" and "right" once it is so turned. `None` if no turning will do, or if a route may
    /// do more than step forward over one sheet and turn where that is allowed.
    pub fn view(model: &Model) -> Option<(Heading, Heading)> {
        use Heading::{E, N, S, W};
        let (rules, grid) = (&model.rules, &model.grid);
        let is_plain =
            rules.reverse_cost.is_none() && rules.body.is_none() && !rules.rounds_bends();
        let fits = |&(down, right): &(Heading, Heading)| {
            rules.headings.iter().all(|h| (h.dot(down), h.dot(right)) > (0, 0))
        };
        let views = [(S, E), (N, E), (S, W), (N, W), (E, S), (E, N), (W, S), (W, N)];
        views
            .into_iter()
            .find(fits)
            .filter(|_| is_plain && grid.links.is_empty() && !grid.shape.is_layered())
    }

    pub fn new(
        model: &'a Model,
        (down, right): (Heading, Heading),
        [start, goal]: [Pose; 2],
        meter: &mut Meter<'_>,
    ) -> Result<Self> {
        let headings = &model.rules.headings;
        let along =
            |(rows, cols): Offset, axis: Heading| rows * axis.offset().0 + cols * axis.offset().1;
        let to_goal = start.cell.offset_to(goal.cell);
        let (goal_row, goal_col) = (along(to_goal, down), along(to_goal, right));
        let grid = &model.grid;
        let corners = [Cell::new(0, 0), Cell::new(grid.rows() - 1, grid.cols() - 1)];
        let [a, b] = corners.map(|corner| along(start.cell.offset_to(corner), right));
        let (first_col, last_col) = if headings.iter().any(|h| h.dot(right) < 0) {
            (a.min(b), a.max(b))
        } else {
            (0, goal_col)
        };
        let reachable = goal_row >= 0 && goal_col >= first_col;

        let table = Table::new(model, &model.pricing, Default::default(), meter)?;
        let before = |edges: &[Edge], keep: &dyn Fn(&Edge) -> bool| -> Vec<usize> {
            edges
                .iter()
                .filter(|edge| keep(edge))
                .flat_map(|edge| &table.into[edge.index])
                .copied()
                .collect()
        };
        let allowed = |edge: &Edge, cell| model.passes(edge.turn.gates, &One(cell));
        let starts = |edges: &[Edge]| {
            edges
                .iter()
                .any(|edge| edge.index == table.source(start.heading) && allowed(edge, start.cell))
        };
        let departure = |step: &Transition| Departure {
            offset: (along(step.offset, down), along(step.offset, right)),
            step: step.motion,
            always: before(&step.from, &|edge| edge.turn.gates == Gates::NONE),
            turning: before(&step.from, &|edge| edge.turn.gates != Gates::NONE),
            may_be_first: model.allows(start.cell, step.motion) && starts(&step.from_loose),
        };
        Ok(OneWayCount {
            model,
            origin: start
                .cell
                .shifted((right.offset().0 * first_col, right.offset().1 * first_col)),
            down,
            right,
            rows: if reachable { goal_row as usize + 1 } else { 0 },
            cols: (last_col - first_col + 1).max(0) as usize,
            start_col: -first_col as usize,
            goal_col: (goal_col - first_col).max(0) as usize,
            moves: table.transitions.iter().map(departure).collect(),
            steps: model.motions.iter().map(|motion| motion.first()).collect(),
            last: before(table.last(goal.heading), &|edge| allowed(edge, goal.cell)),
            stays: start.cell == goal.cell && starts(table.last(goal.heading)),
        })
    }

    /// For the cells of the view that run right from a position, gives `take` those that may be left
    /// by each step, with its place, and last those that allow turning.
    #[inline(always)]
    pub(super) fn read_masks(&self, row: usize, col: isize, mut take: impl FnMut(usize, Strips)) {
        let (down, right) = (self.down.offset(), self.right.offset());
        let first = self.origin.shifted((
            down.0 * row as isize + right.0 * col,
            down.1 * row as isize + right.1 * col,
        ));
        let line = Line { first, right: self.right };
        for (kind, &step) in self.steps.iter().enumerate() {
            take(kind, self.model.legal(step, &line));
        }
        take(self.steps.len(), self.model.passes(Gates::NO_TURN, &line));
    }
}

/// The cells of the map that run one way from the first.
struct Line {
    first: Cell,
    right: Heading,
}

impl Line {
    fn cell(&self, along: usize) -> Cell {
        let (down, across) = self.right.offset();
        self.first.shifted((down * along as isize, across * along as isize))
    }

    #[inline(never)]
    fn each(&self, holds: impl Fn(Cell) -> bool) -> Strips {
        Strips(std::array::from_fn(|word| {
            (0..64).map(|bit| u64::from(holds(self.cell(64 * word + bit))) << bit).sum()
        }))
    }

    #[inline(never)]
    fn read_turned(&self, cells: &Bits, at: Offset) -> Strips {
        match self.right {
            Heading::W => Strips(std::array::from_fn(|word| {
                cells.strip(self.cell(64 * word + 63).shifted(at)).reverse_bits()
            })),
            _ => self.each(|cell| cells.contains(cell.shifted(at))),
        }
    }
}

impl Sheet for Line {
    type Mask = Strips;

    #[inline(always)]
    fn read(&self, cells: &Bits, at: Offset) -> Strips {
        if self.right == Heading::E {
            cells.strips(self.first.shifted(at))
        } else {
            self.read_turned(cells, at)
        }
    }

    fn test(&self, test: &impl Test) -> Strips {
        self.each(|cell| One(cell).test(test))
    }
}
