//! What a zone makes of its cells.

use std::str::FromStr;

use gridturn::{Cell, Grid, Heading};

use crate::budget::Budget;
use crate::error::{Error, Result};

/// What the cells of a zone become. It is read from `wall`, `open` or a number.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Paint {
    /// Walls.
    Wall,
    /// Plain open cells, of weight 1.
    Open,
    /// Plain open cells of this weight, which is 0 or more. Infinity makes walls.
    Weight(f64),
}

impl FromStr for Paint {
    type Err = Error;

    fn from_str(text: &str) -> Result<Paint> {
        let paint = match &*text.trim().to_ascii_lowercase() {
            "wall" => Paint::Wall,
            "open" => Paint::Open,
            number => Paint::Weight(number.parse().map_err(|_| refusal(format!("{text:?}")))?),
        };
        paint.weight().map(|_| paint)
    }
}

fn refusal(what: impl std::fmt::Display) -> Error {
    Error::input(format!("a zone is wall, open or a weight of 0 or more, not {what}"))
}

impl Paint {
    fn weight(self) -> Result<f64> {
        match self {
            Paint::Wall => Ok(f64::INFINITY),
            Paint::Open => Ok(1.0),
            Paint::Weight(weight) if weight >= 0.0 => Ok(weight),
            Paint::Weight(weight) => Err(refusal(weight)),
        }
    }

    /// The grid with this paint wherever `zone` is true.
    pub(super) fn over(self, old: &Grid, zone: &[bool], budget: &Budget) -> Result<Grid> {
        let weight = self.weight()?;
        if weight.is_infinite() {
            return Ok(old.clone().with_blocked(zone)?);
        }
        // A grid's layers can only be added to, so it is built again without the zone's cells.
        let cells = || {
            let row = |row| (0..old.cols()).map(move |col| Cell::new(row, col));
            (0..old.rows()).flat_map(row).zip(zone.iter().copied())
        };
        let has_weights = old.has_weights() || weight != 1.0;
        budget.admit(zone.len() as u64 * if has_weights { 10 } else { 2 })?;
        let outside = |is: &dyn Fn(Cell) -> bool| -> Vec<bool> {
            cells().map(|(cell, inside)| !inside && is(cell)).collect()
        };
        let mut grid = Grid::new(old.rows(), old.cols())?
            .with_blocked(&outside(&|cell| old.is_blocked(cell)))?
            .with_no_turn(&outside(&|cell| old.is_no_turn(cell)))?
            .with_cell_size(old.cell_size())?
            .with_markers(old.starts(), old.goals())?;
        let mut flows = Vec::<Heading>::new();
        for flow in cells().flat_map(|(cell, _)| old.one_way(cell)) {
            if !flows.contains(&flow) {
                flows.push(flow);
                let flows_so = |cell| old.one_way(cell).any(|other| other == flow);
                grid = grid.with_one_way(flow, &outside(&flows_so))?;
            }
        }
        if has_weights {
            let mut weights = Vec::new();
            budget.reserve(&mut weights, zone.len())?;
            let kept = |(cell, inside): (Cell, bool)| old.weight(cell).filter(|_| !inside);
            weights.extend(cells().map(|at| kept(at).unwrap_or(weight)));
            grid = grid.with_weights(weights)?;
        }
        Ok(grid)
    }
}
