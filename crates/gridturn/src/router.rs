//! The router: a map with its rules, the memory that its searches reuse, and edits to the map.

use std::fmt;
use std::sync::{PoisonError, RwLock};

use crate::error::{Error, Result};
use crate::grid::is_weight;
use crate::model::Model;
use crate::pool::Pool;
use crate::regions::Regions;
use crate::{Cell, Grid, Pose, Rules};

/// Answers questions about routes on one grid under one set of rules.
///
/// A router is cheap to build and keeps its memory from one question to the next, so keep it for
/// as long as the map lasts. Questions take `&self` and may come from several threads at once.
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
}

/// Which end of a route.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum End {
    Start,
    Goal,
}

impl Router {
    /// A router with no limit on its memory. It is an error if the rules contradict one another.
    pub fn new(grid: Grid, rules: Rules) -> Result<Router> {
        Ok(Router {
            model: Model::new(grid, rules)?,
            pool: Pool::new(u64::MAX),
            regions: RwLock::default(),
        })
    }

    /// Limits the memory that the questions may hold together, beside the grid itself.
    /// One that needs more fails with [`Error::Memory`].
    #[must_use]
    pub fn with_max_memory(self, bytes: u64) -> Router {
        Router { pool: Pool::new(bytes), regions: RwLock::default(), ..self }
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
        default_ends(self.grid().starts(), self.rules().start, (0, 0))
    }

    /// The goals of a query that gives none: the grid's markers, else the rules' `to`, else the bottom-right cell.
    pub fn default_goals(&self) -> Vec<Pose> {
        let grid = self.grid();
        default_ends(grid.goals(), self.rules().goal, (grid.rows() - 1, grid.cols() - 1))
    }

    /// Makes cells walls. If one is off the map, nothing changes.
    ///
    /// Like the other edits, it takes a time that follows the number of cells. The first edit also
    /// copies the walls or the weights if another grid shares them.
    pub fn block(&mut self, cells: impl IntoIterator<Item = impl Into<Cell>>) -> Result<()> {
        self.set_open(cells, false)
    }

    /// Opens cells, each with the weight that it had. If one is off the map, nothing changes.
    pub fn unblock(&mut self, cells: impl IntoIterator<Item = impl Into<Cell>>) -> Result<()> {
        self.set_open(cells, true)
    }

    /// Gives cells a weight, which is finite and 0 or more. A wall stays a wall.
    pub fn set_weight(
        &mut self,
        cells: impl IntoIterator<Item = impl Into<Cell>>,
        weight: f64,
    ) -> Result<()> {
        if !is_weight(weight) {
            return Err(Error::input(format!(
                "a weight is finite and 0 or more, not {weight}; to close a cell, block it"
            )));
        }
        self.edit(cells, |router, cell| {
            router.model.set_weight(cell, weight)?;
            router.pool.forget(&router.model, cell);
            Ok(())
        })
    }

    fn set_open(
        &mut self,
        cells: impl IntoIterator<Item = impl Into<Cell>>,
        open: bool,
    ) -> Result<()> {
        self.edit(cells, |Router { model, pool, regions }, cell| {
            let regions = regions.get_mut().unwrap_or_else(PoisonError::into_inner);
            model.set_open(cell, open, |model, cell| {
                pool.forget(model, cell);
                if open {
                    regions.opened(model, cell);
                }
            });
            Ok(())
        })
    }

    fn edit(
        &mut self,
        cells: impl IntoIterator<Item = impl Into<Cell>>,
        mut change: impl FnMut(&mut Router, Cell) -> Result<()>,
    ) -> Result<()> {
        let cells: Vec<Cell> = cells.into_iter().map(Into::into).collect();
        cells.iter().try_for_each(|&cell| self.grid().check_cell(cell))?;
        let before = (self.model.pricing.clone(), self.grid().has_weights());
        let result = cells.into_iter().try_for_each(|cell| change(self, cell));
        if before.0 != self.model.pricing || before.1 != self.grid().has_weights() {
            self.pool.reset();
        }
        result
    }

    /// The poses given or, if there are none, the default ones. Each is checked.
    pub(crate) fn ends(&self, given: &[Pose], end: End) -> Result<Vec<Pose>> {
        let poses = match (given, end) {
            ([], End::Start) => self.default_starts(),
            ([], End::Goal) => self.default_goals(),
            _ => given.to_vec(),
        };
        poses.iter().try_for_each(|&pose| self.check_pose(pose))?;
        Ok(poses)
    }

    pub(crate) fn check_pose(&self, pose: Pose) -> Result<()> {
        self.grid().check_cell(pose.cell)?;
        let headings = self.rules().headings();
        match pose.heading.filter(|heading| !headings.contains(heading)) {
            None => Ok(()),
            Some(heading) => {
                let known: Vec<_> = headings.iter().map(ToString::to_string).collect();
                Err(Error::input(format!(
                    "{pose} faces {heading}, which is not among the rules' headings: {}",
                    known.join(", ")
                )))
            }
        }
    }

    /// The poses that are not blocked.
    pub(crate) fn open_only(&self, mut poses: Vec<Pose>) -> Vec<Pose> {
        poses.retain(|pose| self.model.open().contains(pose.cell));
        poses
    }
}

fn default_ends(markers: &[Cell], default: Option<Pose>, corner: (usize, usize)) -> Vec<Pose> {
    match markers {
        [] => vec![default.unwrap_or(corner.into())],
        _ => markers.iter().map(|&cell| cell.into()).collect(),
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
