//! The router: a map with its rules, the memory that its searches reuse, and edits to the map.

mod edits;
pub(crate) mod pool;
pub(crate) mod prepare;
pub(crate) mod regions;

use std::fmt;
use std::sync::{Arc, RwLock};

use pool::Pool;
use prepare::Prepared;
use regions::Regions;

use crate::map::{Grid, Pose, Position, Site};
use crate::model::{Closed, Model};
use crate::rules::Rules;
use crate::support::watch::Watch;
use crate::support::{Budget, Lease, Meter, Result};

/// Answers questions about routes on one grid under one set of rules.
///
/// A router is cheap to build and keeps its memory from one question to the next, so keep it for
/// as long as the map lasts. Questions take `&self` and may come from several threads at once.
/// A clone shares the map until one of the two is edited, and has a budget of its own.
///
/// ```
/// use gridturn::{Grid, Query, Router, Rules};
///
/// let mut router = Router::new(Grid::new(3, 3)?, Rules::preset("racetrack")?)?;
/// assert_eq!(router.route(&Query::new())?.cost(), 900.0);
///
/// router.block([(0, 2), (2, 0)])?;
/// assert_eq!(router.route(&Query::new())?.cost(), 1400.0);
/// # Ok::<(), gridturn::Error>(())
/// ```
pub struct Router {
    pub(crate) model: Model,
    pub(crate) pool: Pool,
    pub(crate) regions: RwLock<Regions>,
    pub(crate) prepared: Option<Prepared>,
}

impl Router {
    /// A router with no limit on its memory. It is an error if the rules contradict one another, or do not work on this map.
    pub fn new(grid: Grid, rules: Rules) -> Result<Router> {
        Router::watched(grid, rules, &Watch::default())
    }

    /// The same under a `watch` that may cancel it. Clearance and the like take a while on a large map.
    pub fn watched(grid: Grid, rules: Rules, watch: &Watch) -> Result<Router> {
        Ok(Router::of(Model::new(grid, rules, &mut Meter::new(&watch.listener()))?, u64::MAX, None))
    }

    fn of(model: Model, max_memory: u64, prepared: Option<&Prepared>) -> Router {
        let pool = Pool::new(Budget::new(max_memory));
        let prepared = prepared.and_then(|prepared| prepared.shared(Lease::new(&pool.budget)));
        Router { model, pool, regions: RwLock::default(), prepared }
    }

    /// A router on the same map and the same budget that remembers nothing.
    pub(crate) fn afresh(&self) -> Router {
        let pool = Pool::new(Arc::clone(&self.pool.budget));
        Router { model: self.model.clone(), pool, regions: RwLock::default(), prepared: None }
    }

    /// Limits the memory that the questions may hold together, beside the grid and what the rules derive
    /// from it. One that needs more fails with [`Error::Memory`](crate::Error::Memory). The router stays prepared if that fits.
    #[must_use]
    pub fn with_max_memory(self, bytes: u64) -> Router {
        Router::of(self.model, bytes, self.prepared.as_ref())
    }

    /// That limit.
    pub fn max_memory(&self) -> u64 {
        self.pool.budget.limit
    }

    /// The grid, with every edit so far.
    pub fn grid(&self) -> &Grid {
        &self.model.grid
    }

    /// The rules.
    pub fn rules(&self) -> &Rules {
        &self.model.rules
    }

    /// The starts of a query that gives none: the grid's markers, else the rules' `from`, else the top-left cell.
    pub fn default_starts(&self) -> Vec<Pose> {
        self.default_start_positions().map(Position::pose).collect()
    }

    /// The goals of a query that gives none: the grid's markers, else the rules' `to`, else the bottom-right cell.
    pub fn default_goals(&self) -> Vec<Pose> {
        self.default_goal_positions().map(Position::pose).collect()
    }

    /// [`Router::default_starts`] with their layers. The corner is on the first.
    pub fn default_start_positions(&self) -> impl Iterator<Item = Position> {
        default_ends(self.grid().start_sites(), self.rules().start, Site::new(0, 0, 0))
    }

    /// [`Router::default_goals`] with their layers. The corner is on the last, and is the last cell that a unit of the rules' size can stand on.
    pub fn default_goal_positions(&self) -> impl Iterator<Item = Position> {
        let (grid, (rows, cols)) = (self.grid(), self.rules().size);
        default_ends(
            grid.goal_sites(),
            self.rules().goal,
            Site::new(grid.layers() - 1, grid.rows() - rows, grid.cols() - cols),
        )
    }

    /// What keeps a route out of a position, if anything does.
    #[inline]
    pub fn closed_by(&self, position: impl Into<Position>) -> Option<Closed> {
        let Position { site, heading } = position.into();
        let Some(cell) = self.model.shape().find(site) else { return Some(Closed::Wall) };
        self.model.closed_by(Pose { cell, heading: heading.filter(|heading| heading.rise() == 0) })
    }

    pub(crate) fn lease(&self) -> Lease {
        Lease::new(&self.pool.budget)
    }
}

fn default_ends(
    markers: impl ExactSizeIterator<Item = Site>,
    default: Option<Position>,
    corner: Site,
) -> impl Iterator<Item = Position> {
    let default = (markers.len() == 0).then(|| default.unwrap_or(corner.into()));
    markers.map(Position::from).chain(default)
}

impl Clone for Router {
    fn clone(&self) -> Router {
        Router::of(self.model.clone(), self.max_memory(), self.prepared.as_ref())
    }
}

impl fmt::Debug for Router {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Router")
            .field("grid", self.grid())
            .field("rules", self.rules())
            .finish_non_exhaustive()
    }
}
