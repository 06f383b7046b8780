//! The searches that we measure against, written as their users would write them with care.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use grid_pathfinding::PathingGrid;
use grid_util::{Point, ValueGrid};
use gridturn::{Cell, Grid};
use pathfinding::prelude::astar;

use crate::maps::Pair;

pub const STEP: u32 = 100;
pub const CORNER: u32 = 500;
/// East, south, west and north. A state's heading is a place in this list, or `FREE` at the start.
const WAYS: [(i32, i32); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];
const FREE: u8 = 4;

/// A map as a flat array with a wall all round, so that no step needs a bounds check of its own.
pub struct Flat {
    open: Vec<bool>,
    width: i32,
}

type Spot = (i16, i16);

fn spot(cell: Cell) -> Spot {
    (cell.row as i16 + 1, cell.col as i16 + 1)
}

impl Flat {
    pub fn new(grid: &Grid) -> Flat {
        let open = crate::maps::mask(grid.rows() + 2, grid.cols() + 2, |row, col| {
            !grid.is_blocked((row.wrapping_sub(1), col.wrapping_sub(1)))
        });
        Flat { open, width: grid.cols() as i32 + 2 }
    }

    fn index(&self, (row, col): Spot) -> usize {
        (i32::from(row) * self.width + i32::from(col)) as usize
    }

    fn step(&self, from: Spot, (down, across): (i32, i32)) -> Option<Spot> {
        Some((from.0 + down as i16, from.1 + across as i16)).filter(|&to| self.open[self.index(to)])
    }

    /// The cheapest racetrack by `pathfinding::astar`, with the exact cost on an empty map as the estimate.
    pub fn racetrack(&self, (start, goal): Pair) -> f64 {
        let goal = spot(goal);
        let successors = |&(from, heading): &(Spot, u8)| {
            (0..4).filter(move |next| heading != next ^ 2).filter_map(move |next| {
                let cost = STEP + if heading == next || heading == FREE { 0 } else { CORNER };
                Some(((self.step(from, WAYS[usize::from(next)])?, next), cost))
            })
        };
        let estimate = |&(at, heading): &(Spot, u8)| {
            let (down, across) = (i32::from(goal.0 - at.0), i32::from(goal.1 - at.1));
            let corners = match WAYS.get(usize::from(heading)) {
                Some(way) if way.0 * down + way.1 * across < 0 => 2,
                Some(way) => u32::from(way.0 * across != way.1 * down),
                None => 0,
            };
            STEP * (down.unsigned_abs() + across.unsigned_abs()) + CORNER * corners
        };
        f64::from(
            astar(&(spot(start), FREE), successors, estimate, |state| state.0 == goal).unwrap().1,
        )
    }

    /// The shortest octile length by `pathfinding::astar`, with no corner cut.
    pub fn octile(&self, (start, goal): Pair) -> f64 {
        const STRAIGHT: u32 = 5741;
        const DIAGONAL: u32 = 8119;
        let goal = spot(goal);
        let successors = |&from: &Spot| {
            let straight =
                WAYS.into_iter().filter_map(move |way| Some((self.step(from, way)?, STRAIGHT)));
            let diagonal =
                [(1, 1), (1, -1), (-1, -1), (-1, 1)].into_iter().filter_map(move |way| {
                    self.step(from, (way.0, 0)).and(self.step(from, (0, way.1)))?;
                    Some((self.step(from, way)?, DIAGONAL))
                });
            straight.chain(diagonal)
        };
        let estimate = |at: &Spot| {
            let (down, across) =
                (u32::from(at.0.abs_diff(goal.0)), u32::from(at.1.abs_diff(goal.1)));
            STRAIGHT * down.max(across) + (DIAGONAL - STRAIGHT) * down.min(across)
        };
        f64::from(astar(&spot(start), successors, estimate, |&at| at == goal).unwrap().1)
            / f64::from(STRAIGHT)
    }

    /// Dijkstra's algorithm, which gives four costs to a cell and stops at `goal` if there is one.
    /// Each move is a number of right turns, and the cost of those and a step.
    pub fn dijkstra<const MOVES: usize>(
        &self,
        start: Cell,
        goal: Option<Cell>,
        moves: [(usize, u32); MOVES],
    ) -> Vec<u32> {
        let mut costs = vec![u32::MAX; 4 * self.open.len()];
        let (start, goal) =
            (self.index(spot(start)), goal.map_or(usize::MAX, |goal| self.index(spot(goal))));
        let offsets = WAYS.map(|(down, across)| (down * self.width + across) as isize);
        // A cost and a state in one word make the quickest entry.
        let mut heap: BinaryHeap<_> =
            (0..4).map(|heading| Reverse((4 * start + heading) as u64)).collect();
        costs[4 * start..][..4].fill(0);
        while let Some(Reverse(entry)) = heap.pop() {
            let (cost, state) = ((entry >> 32) as u32, entry as u32 as usize);
            if state / 4 == goal {
                break;
            }
            if cost > costs[state] {
                continue;
            }
            for (turn, price) in moves {
                let heading = (state + turn) % 4;
                let cell = (state / 4).wrapping_add_signed(offsets[heading]);
                if self.open[cell] && cost + price < costs[4 * cell + heading] {
                    costs[4 * cell + heading] = cost + price;
                    heap.push(Reverse(u64::from(cost + price) << 32 | (4 * cell + heading) as u64));
                }
            }
        }
        costs
    }

    /// The cost of a cell, whatever the heading.
    pub fn least(&self, cell: Cell, costs: &[u32]) -> u32 {
        costs[4 * self.index(spot(cell))..][..4].iter().fold(u32::MAX, |a, &b| a.min(b))
    }

    pub fn least_by_cell(&self, costs: &[u32]) -> Vec<u32> {
        let (rows, cols) = (self.open.len() / self.width as usize - 2, self.width as usize - 2);
        let mut field = Vec::with_capacity(rows * cols);
        (0..rows).for_each(|row| {
            field.extend((0..cols).map(|col| self.least(Cell::new(row, col), costs)))
        });
        field
    }
}

/// Jump point search, set up as its documentation does. It always cuts corners.
pub struct JumpPoints(PathingGrid);

impl JumpPoints {
    pub fn new(grid: &Grid, improved_pruning: bool) -> JumpPoints {
        let mut map = PathingGrid::new(grid.cols(), grid.rows(), true);
        for at in 0..grid.rows() * grid.cols() {
            let (row, col) = (at / grid.cols(), at % grid.cols());
            map.grid.set(col as i32, row as i32, grid.is_blocked((row, col)));
        }
        map.improved_pruning = improved_pruning;
        map.initialize();
        map.generate_components();
        JumpPoints(map)
    }

    pub fn length(&self, (start, goal): Pair) -> f64 {
        let point = |cell: Cell| Point::new(cell.col as i32, cell.row as i32);
        let path = self.0.get_path_single_goal(point(start), point(goal), false).unwrap();
        let diagonals =
            path.windows(2).filter(|step| step[0].x != step[1].x && step[0].y != step[1].y).count();
        (path.len() - 1 - diagonals) as f64 + diagonals as f64 * std::f64::consts::SQRT_2
    }
}
