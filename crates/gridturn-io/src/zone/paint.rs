//! What a zone makes of its cells.

use std::collections::BTreeSet;
use std::str::FromStr;

use gridturn::{Grid, Heading, Router, Rules, Site};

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
        let inside = |layer| {
            let places = zone.iter().enumerate().filter(|(_, inside)| **inside);
            places.map(move |(at, _)| Site::new(layer, at / cols, at % cols))
        };
        let has_sign = |site: Site| grid.is_no_turn(site) || grid.one_way(site).next().is_some();
        let grid = if (0..layers).flat_map(inside).any(has_sign) {
            without_signs(&grid, zone)?
        } else {
            grid
        };
        let mut router = Router::new(grid, Rules::default())?;
        router.unblock((0..layers).flat_map(inside))?;
        if weight != 1.0 || router.grid().has_weights() {
            router.set_weight((0..layers).flat_map(inside), weight)?;
        }
        Ok(router.grid().clone())
    }
}

/// A copy with no no-turn or one-way cell in the zone. No edit takes those away.
fn without_signs(old: &Grid, zone: &[bool]) -> Result<Grid, gridturn::Error> {
    let (len, cols) = (zone.len(), old.cols());
    let sites =
        || (0..old.layers() * len).map(|at| Site::new(at / len, at % len / cols, at % cols));
    let mask = |is: &dyn Fn(Site) -> bool| sites().map(is).collect::<Vec<_>>();
    let outside = |site: Site| !zone[site.row * cols + site.col];
    let (width, height) = old.cell_sides();
    let mut grid = Grid::layered(old.layers(), old.rows(), cols)?
        .with_cell_size(old.cell_size())?
        .with_cell_sides(width, height)?
        .with_metres_per_unit(old.metres_per_unit())?
        .with_marked_sites(old.start_sites(), old.goal_sites())?
        .with_links(old.links())?
        .with_blocked(&mask(&|site| old.is_blocked(site)))?
        .with_no_turn(&mask(&|site| outside(site) && old.is_no_turn(site)))?;
    if let Some((top, per_row, per_col)) = old.degrees() {
        grid = grid.with_degrees(top, per_row, per_col)?;
    }
    grid = old.layer_height().into_iter().try_fold(grid, Grid::with_layer_height)?;
    for side in [Heading::E, Heading::S] {
        grid = grid.with_fences(side, &mask(&|site| old.is_fenced(site, side)))?;
    }
    for flow in sites().flat_map(|site| old.one_way(site)).collect::<BTreeSet<_>>() {
        let flows = |site| outside(site) && old.one_way(site).any(|other| other == flow);
        grid = grid.with_one_way(flow, &mask(&flows))?;
    }
    for heading in old.weighted_headings() {
        let factors = sites().filter_map(|site| old.heading_weight(site, heading));
        grid = grid.with_heading_weights(heading, factors.collect())?;
    }
    if old.has_elevation() {
        grid = grid.with_elevation(
            sites().map(|site| old.elevation(site).unwrap_or(f64::NAN)).collect(),
        )?;
    }
    match old.has_weights() {
        true => grid.with_weights(sites().filter_map(|site| old.weight(site)).collect()),
        false => Ok(grid),
    }
}
