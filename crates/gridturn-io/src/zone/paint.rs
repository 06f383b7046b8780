//! What a zone makes of its cells.

use std::str::FromStr;

use gridturn::{Grid, Router, Rules, Site};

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
        paint.check().map(|()| paint)
    }
}

fn refusal(what: impl std::fmt::Display) -> Error {
    Error::input(format!("a zone is wall, open or a weight of 0 or more, not {what}"))
}

impl Paint {
    fn weight(self) -> f64 {
        match self {
            Paint::Wall => f64::INFINITY,
            Paint::Open => 1.0,
            Paint::Weight(weight) => weight,
        }
    }

    fn check(self) -> Result<()> {
        if self.weight() >= 0.0 { Ok(()) } else { Err(refusal(self.weight())) }
    }

    /// Refuses a paint that makes no sense, or that would give the grid weights with no room for them.
    pub(super) fn admit(self, grid: &Grid, budget: &Budget) -> Result<()> {
        self.check()?;
        let adds_weights = !grid.has_weights() && self.weight() != 1.0 && self.weight().is_finite();
        let cells = (grid.layers() * grid.rows() * grid.cols()) as u64;
        budget.admit(cells * if adds_weights { 9 } else { 1 })
    }

    /// The grid with this paint on every layer, wherever `zone` is true.
    pub(super) fn over(self, grid: Grid, zone: &[bool]) -> Result<Grid, gridturn::Error> {
        let (layers, cols, weight) = (grid.layers(), grid.cols(), self.weight());
        if weight.is_infinite() {
            return grid.with_blocked(&zone.repeat(layers));
        }
        let grid = grid.with_plain(&zone.repeat(layers))?;
        if weight == 1.0 && !grid.has_weights() {
            return Ok(grid);
        }
        let inside = |layer| {
            let places = zone.iter().enumerate().filter(|(_, inside)| **inside);
            places.map(move |(at, _)| Site::new(layer, at / cols, at % cols))
        };
        let mut router = Router::new(grid, Rules::default())?;
        router.set_weight((0..layers).flat_map(inside), weight)?;
        Ok(router.grid().clone())
    }
}
