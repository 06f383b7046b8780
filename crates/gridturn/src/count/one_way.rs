//! A count in which the headings cannot lead back, turned so that every step goes down or to the right.
//!
//! The wavefront works in this view, with a number of routes for each cell and move.

use crate::bits::{Bits, Strips};
use crate::model::{Link, Model, Offset, Step, Table};

use crate::{Cell, Heading, Pose};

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
    /// `None` if no turning of the map sends every heading down or to the right.
    pub fn new(model: &'a Model, start: Pose, goal: Pose) -> Option<Self> {
        use Heading::{E, N, S, W};
        let headings = &model.rules.headings;
        let fits = |&(down, right): &(Heading, Heading)| {
            headings.iter().all(|h| (h.dot(down), h.dot(right)) > (0, 0))
        };
        let (down, right) = [(S, E), (N, E), (S, W), (N, W), (E, S), (E, N), (W, S), (W, N)]
            .into_iter()
            .find(fits)?;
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

        let table = Table::new(model, &model.pricing, false, false);
        let before = |links: &[Link], keep: &dyn Fn(&Link) -> bool| -> Vec<usize> {
            links
                .iter()
                .filter(|link| keep(link))
                .flat_map(|link| &table.into[link.index])
                .copied()
                .collect()
        };
        let allowed = |link: &Link, cell| !model.bars(link.turn, cell);
        let departure = |(index, step): (usize, &crate::model::Move)| Departure {
            offset: (step.step.heading.dot(down), step.step.heading.dot(right)),
            step: headings.iter().take_while(|&&heading| heading != step.step.heading).count(),
            always: before(&step.from, &|link| !link.turn.barred),
            turning: before(&step.from, &|link| link.turn.barred),
            may_be_first: model.allows(start.cell, step.step)
                && table
                    .first(start.heading)
                    .iter()
                    .any(|link| link.index == index && allowed(link, start.cell)),
        };
        Some(OneWayCount {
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
            moves: table.moves.iter().enumerate().map(departure).collect(),
            steps: headings.iter().map(|&heading| heading.into()).collect(),
            last: before(table.last(goal.heading), &|link| allowed(link, goal.cell)),
            stays: model.stay(&model.pricing, start, goal).is_some(),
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
        for (kind, &step) in self.steps.iter().enumerate() {
            let legal = self.model.legal(
                step,
                #[inline(always)]
                |bits, at| self.strips(bits, first.shifted(at)),
            );
            take(kind, legal);
        }
        let no_turn = match &self.model.grid.no_turn {
            Some(cells) => self.strips(cells, first),
            None => Strips::default(),
        };
        take(self.steps.len(), !no_turn);
    }

    #[inline(always)]
    fn strips(&self, bits: &Bits, first: Cell) -> Strips {
        if self.right == Heading::E { bits.strips(first) } else { self.turned_strips(bits, first) }
    }

    #[inline(never)]
    fn turned_strips(&self, bits: &Bits, first: Cell) -> Strips {
        let (down, across) = self.right.offset();
        let cell = |along: usize| first.shifted((down * along as isize, across * along as isize));
        Strips(std::array::from_fn(|word| match self.right {
            Heading::W => bits.strip(cell(64 * word + 63)).reverse_bits(),
            _ => (0..64).map(|bit| u64::from(bits.contains(cell(64 * word + bit))) << bit).sum(),
        }))
    }
}
