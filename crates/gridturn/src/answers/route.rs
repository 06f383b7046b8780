//! A route, and what can be read from it.

use std::ops::Range;

use crate::map::{Cell, Grid, Heading, Move, Pose, Position, Site, Sites};
use crate::support::stats::Stats;
use crate::support::{Error, Result};

/// A sequence of moves from a start to a goal, with its cost.
///
/// A router makes them. [`Route::new`] builds one again from its parts, as after storing it.
#[derive(Clone, Debug)]
pub struct Route {
    pub(crate) sites: Sites,
    moves: Vec<Move>,
    is_layered: bool,
    pub(crate) start: Position,
    pub(crate) goal: Position,
    pub(crate) via: Sites,
    /// In all, for the steps, and for the turns.
    pub(crate) costs: [f64; 3],
    ground_length: f64,
    /// The climb, the descent and the steepest grade, on a map with elevation.
    relief: Option<[f64; 3]>,
    /// The side of a cell and the turn radius, on the ground.
    pub(super) cell_side: f64,
    pub(crate) turn_radius: f64,
    pub(crate) reached: bool,
    pub(crate) stats: Stats,
}

impl Route {
    /// The route over these cells of a grid, with one move from each to the next. It has free ends and
    /// costs nothing until the setters say more, and is held to no rule: [`Router::check`](crate::Router::check) does that.
    ///
    /// ```
    /// use gridturn::{Grid, Heading, Move, Route};
    ///
    /// let moves = [Move::Forward(Heading::E), Move::Link];
    /// let route = Route::new(&Grid::new(1, 9)?, [(0, 0), (0, 1), (0, 8)], moves)?.with_costs(6.0, 6.0, 0.0);
    /// assert_eq!((route.steps(), route.ground_length()), (1, 1.0));
    /// # Ok::<(), gridturn::Error>(())
    /// ```
    pub fn new(
        grid: &Grid,
        cells: impl IntoIterator<Item = impl Into<Site>>,
        moves: impl IntoIterator<Item = Move>,
    ) -> Result<Route> {
        let placed = |site: Site| grid.shape.place(site).map(|_| site);
        let sites: Sites = cells.into_iter().map(Into::into).map(placed).collect::<Result<_>>()?;
        let moves: Vec<Move> = moves.into_iter().collect();
        if sites.cells.len() != moves.len() + 1 {
            return Err(Error::input(
                "a route has at least one cell, and one move fewer than cells",
            ));
        }
        let misfits = |&at: &usize| {
            moves[at] != Move::Link
                && moves[at].heading() != sites.get(at).heading_to(sites.get(at + 1))
        };
        match (0..moves.len()).find(misfits) {
            Some(at) => Err(Error::input(format!(
                "{:?} does not lead from {} to {}",
                moves[at],
                sites.get(at),
                sites.get(at + 1)
            ))),
            None => Ok(Route::over(grid, sites, moves)),
        }
    }

    /// The moves must lead from each site to the next.
    pub(crate) fn over(grid: &Grid, sites: Sites, moves: Vec<Move>) -> Route {
        let (mut ground_length, mut relief) = (0.0, grid.has_elevation().then_some([0.0_f64; 3]));
        for (by, places) in stretches(&moves) {
            let Some(heading) = by.heading() else { continue };
            if relief.is_none() && grid.scale.top.is_none() {
                ground_length += grid.ground_length((0, 0), heading) * places.len() as f64;
                continue;
            }
            for (from, to) in places.map(|at| (sites.get(at), sites.get(at + 1))) {
                let length = grid.ground_length(from, heading);
                ground_length += length;
                if let (Some([climb, descent, steepest]), Some(from), Some(to)) =
                    (&mut relief, grid.elevation(from), grid.elevation(to))
                {
                    *(if to > from { climb } else { descent }) += (to - from).abs();
                    *steepest = steepest.max(100.0 * (to - from).abs() / length);
                }
            }
        }
        Route {
            start: sites.get(0).into(),
            goal: sites.get(moves.len()).into(),
            is_layered: grid.shape.is_layered(),
            via: Sites::default(),
            costs: [0.0; 3],
            cell_side: grid.scale.sides.1,
            turn_radius: 0.0,
            reached: true,
            stats: Stats::NO_SEARCH,
            sites,
            moves,
            ground_length,
            relief,
        }
    }

    /// Sets the cost, and the parts of it that pay for steps and for turns.
    #[must_use]
    pub fn with_costs(self, cost: f64, of_steps: f64, of_turns: f64) -> Route {
        Route { costs: [cost, of_steps, of_turns], ..self }
    }

    /// Sets the headings in the first and the last cell.
    #[must_use]
    pub fn with_end_headings(mut self, start: Option<Heading>, goal: Option<Heading>) -> Route {
        (self.start.heading, self.goal.heading) = (start, goal);
        self
    }

    /// Sets the waypoints.
    #[must_use]
    pub fn with_via(self, via: impl IntoIterator<Item = impl Into<Site>>) -> Route {
        Route { via: via.into_iter().map(Into::into).collect(), ..self }
    }

    /// Sets [`Route::reached`].
    #[must_use]
    pub fn with_reached(self, reached: bool) -> Route {
        Route { reached, ..self }
    }

    /// Sets [`Route::turn_radius`].
    #[must_use]
    pub fn with_turn_radius(self, turn_radius: f64) -> Route {
        Route { turn_radius, ..self }
    }

    /// The cost of the steps and the turns.
    pub fn cost(&self) -> f64 {
        self.costs[0]
    }

    /// The part of the cost that pays for steps and links.
    pub fn cost_of_steps(&self) -> f64 {
        self.costs[1]
    }

    /// The part of the cost that pays for turns, and for switches between forward and backward.
    pub fn cost_of_turns(&self) -> f64 {
        self.costs[2]
    }

    /// The number of steps. A link is none.
    pub fn steps(&self) -> usize {
        self.moves.iter().filter(|&&by| by != Move::Link).count()
    }

    /// The number of turns, those in the end cells included.
    pub fn turns(&self) -> usize {
        self.turnings().count()
    }

    /// The cells in order, both ends included.
    pub fn cells(&self) -> &[Cell] {
        &self.sites.cells
    }

    /// The same with their layers.
    pub fn sites(&self) -> impl ExactSizeIterator<Item = Site> + DoubleEndedIterator + Clone + '_ {
        self.sites.iter()
    }

    /// What leads from each cell to the next.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Whether its map has several layers.
    pub fn is_layered(&self) -> bool {
        self.is_layered
    }

    /// The cells in which the route turns from one step to the next.
    pub fn bends(&self) -> Vec<Cell> {
        self.bend_places().map(|at| self.cells()[at]).collect()
    }

    /// Their places among the cells.
    pub fn bend_places(&self) -> impl Iterator<Item = usize> {
        let first = self.moves.iter().position(|&by| by != Move::Link);
        self.turnings()
            .map(|(at, ..)| at)
            .filter(move |&at| Some(at) != first && at < self.moves.len())
    }

    /// Each turn, as the place of its cell and the two headings.
    pub(super) fn turnings(&self) -> impl Iterator<Item = (usize, Heading, Heading)> {
        let steps =
            stretches(&self.moves).filter_map(|(by, places)| Some((places.start, by.facing()?)));
        let mut facing = self.start.heading;
        steps.chain(self.goal.heading.map(|heading| (self.moves.len(), heading))).filter_map(
            move |(at, to)| {
                facing.replace(to).filter(|&from| from != to).map(|from| (at, from, to))
            },
        )
    }

    /// The start that was used, as the query gave it or as `snap` moved it.
    pub fn start(&self) -> Pose {
        self.start.pose()
    }

    /// The goal that was used, likewise; or, if none was reached, the cell where the route ends.
    pub fn goal(&self) -> Pose {
        self.goal.pose()
    }

    /// [`Route::start`] with its layer.
    pub fn start_position(&self) -> Position {
        self.start
    }

    /// [`Route::goal`] with its layer.
    pub fn goal_position(&self) -> Position {
        self.goal
    }

    /// The waypoints of the query.
    pub fn via(&self) -> &[Cell] {
        &self.via.cells
    }

    /// The same with their layers.
    pub fn via_sites(&self) -> impl ExactSizeIterator<Item = Site> + Clone + '_ {
        self.via.iter()
    }

    /// False if no goal could be reached and the route ends as close to one as it can.
    pub fn reached(&self) -> bool {
        self.reached
    }

    /// The length of the steps on the ground, as seen from above where there is elevation. A link has none.
    pub fn ground_length(&self) -> f64 {
        self.ground_length
    }

    /// The sum of all rises, on a map with elevation.
    pub fn climb(&self) -> Option<f64> {
        Some(self.relief?[0])
    }

    /// The sum of all falls.
    pub fn descent(&self) -> Option<f64> {
        Some(self.relief?[1])
    }

    /// The grade of the steepest step, up or down, in percent.
    pub fn steepest(&self) -> Option<f64> {
        Some(self.relief?[2])
    }

    /// The radius of the arcs that round its bends, on the ground; 0 where it turns on the spot.
    pub fn turn_radius(&self) -> f64 {
        self.turn_radius
    }

    /// The work that finding the route took.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// About the memory that it holds.
    pub(crate) fn bytes(&self) -> usize {
        let Sites { cells, layers } = &self.sites;
        size_of::<Cell>() * (cells.capacity() + self.via.cells.len())
            + 4 * layers.len()
            + size_of::<Move>() * self.moves.capacity()
    }
}

/// Each series of equal moves, with the places of the cells that they leave.
pub(crate) fn stretches(moves: &[Move]) -> impl Iterator<Item = (Move, Range<usize>)> {
    let mut end = 0;
    moves.chunk_by(PartialEq::eq).map(move |stretch| {
        end += stretch.len();
        (stretch[0], end - stretch.len()..end)
    })
}
