//! A route as plain data.

use gridturn::{Action, Cell, Pose};

use crate::error::{Error, Result};

/// The parts of a route, for [`Answer::route`](crate::Answer::route).
#[derive(Clone, Debug)]
pub struct RouteData<'a> {
    pub(crate) cells: &'a [Cell],
    pub(crate) actions: Vec<Action>,
    pub(crate) cost: f64,
    pub(crate) cost_of_steps: f64,
    pub(crate) cost_of_turns: f64,
    pub(crate) start: Pose,
    pub(crate) goal: Pose,
    pub(crate) via: Vec<Cell>,
    pub(crate) reached: bool,
}

impl<'a> RouteData<'a> {
    /// A route of at least one cell, with its cost and the two parts of that cost.
    pub fn new(
        cells: &'a [Cell],
        actions: Vec<Action>,
        cost: f64,
        cost_of_steps: f64,
        cost_of_turns: f64,
    ) -> Result<RouteData<'a>> {
        let ends = cells.first().zip(cells.last());
        let (&start, &goal) = ends.ok_or_else(|| Error::input("a route has at least one cell"))?;
        Ok(RouteData {
            cells,
            actions,
            cost,
            cost_of_steps,
            cost_of_turns,
            start: start.into(),
            goal: goal.into(),
            via: Vec::new(),
            reached: true,
        })
    }

    /// Sets the ends, which are otherwise the first and the last cell with no headings.
    #[must_use]
    pub fn with_ends(self, start: Pose, goal: Pose) -> RouteData<'a> {
        RouteData { start, goal, ..self }
    }

    /// Sets the waypoints.
    #[must_use]
    pub fn with_via(self, via: &[Cell]) -> RouteData<'a> {
        RouteData { via: via.to_vec(), ..self }
    }

    /// Says whether the route ends at a goal, or only as near to one as it could get.
    #[must_use]
    pub fn with_reached(self, reached: bool) -> RouteData<'a> {
        RouteData { reached, ..self }
    }

    pub(crate) fn steps(&self) -> usize {
        self.cells.len().saturating_sub(1)
    }

    pub(crate) fn turns(&self) -> usize {
        let is_turn = |action: &&Action| matches!(action, Action::Left(_) | Action::Right(_));
        self.actions.iter().filter(is_turn).count()
    }
}

/// The inner cells at which a line of cells changes direction. The library gives them only for a
/// route that it found, and a checked or a stored one is drawn too.
pub(crate) fn bends(cells: &[Cell]) -> impl Iterator<Item = Cell> + Clone {
    let step = |a: Cell, b: Cell| (b.row.wrapping_sub(a.row), b.col.wrapping_sub(a.col));
    cells.windows(3).filter(move |w| step(w[0], w[1]) != step(w[1], w[2])).map(|w| w[1])
}
