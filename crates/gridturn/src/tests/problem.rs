//! Puts the reference's problems to the library.

use rand::Rng;
use rand::rngs::StdRng;

use super::assert_close;
use super::draw::pick;
use super::reference::{Act, End, Slope, Spot, Way, World, minus};
use crate::{
    Body, Charge, Corners, EndTurns, Error, GradeLimit, Grid, Heading, Lengths, Link, Measure,
    Move, Position, Query, Route, Router, Rules, Site, SlopeCost, TurnCost,
};

pub const UP: Way = (1, 0, 0);
pub const DOWN: Way = (-1, 0, 0);

#[rustfmt::skip]
const WAYS: [(&str, Way); 18] = [
    ("E", (0, 0, 1)), ("ESE", (0, 1, 2)), ("SE", (0, 1, 1)), ("SSE", (0, 2, 1)),
    ("S", (0, 1, 0)), ("SSW", (0, 2, -1)), ("SW", (0, 1, -1)), ("WSW", (0, 1, -2)),
    ("W", (0, 0, -1)), ("WNW", (0, -1, -2)), ("NW", (0, -1, -1)), ("NNW", (0, -2, -1)),
    ("N", (0, -1, 0)), ("NNE", (0, -2, 1)), ("NE", (0, -1, 1)), ("ENE", (0, -1, 2)),
    ("U", UP), ("D", DOWN),
];

pub fn compass() -> impl Iterator<Item = Way> {
    WAYS.into_iter().take(16).map(|(_, way)| way)
}

pub fn heading(way: Way) -> Heading {
    WAYS.iter().find(|entry| entry.1 == way).unwrap().0.parse().unwrap()
}

fn way(heading: Heading) -> Way {
    WAYS.iter().find(|entry| entry.0 == heading.to_string()).unwrap().1
}

pub fn site(spot: Spot) -> Site {
    Site::new(spot.0 as usize, spot.1 as usize, spot.2 as usize)
}

pub fn spot(site: Site) -> Spot {
    (site.layer as i32, site.row as i32, site.col as i32)
}

pub fn pose(end: End) -> Position {
    Position { site: site(end.0), heading: end.1.map(heading) }
}

impl World {
    pub fn router(&self, minimize: &str) -> Router {
        let rules = self.rules().unwrap().with("minimize", minimize).unwrap();
        assert_eq!(Rules::default().with_toml(&rules.to_toml()).unwrap(), rules);
        Router::new(self.grid().unwrap(), rules).unwrap()
    }

    fn grid(&self) -> Result<Grid, Error> {
        let mut grid = Grid::layered(self.layers as usize, self.rows as usize, self.cols as usize)?;
        grid = grid.with_blocked(&self.walls)?.with_no_turn(&self.no_turn)?;
        grid = self.weights.iter().cloned().try_fold(grid, Grid::with_weights)?;
        grid = self.heights.iter().cloned().try_fold(grid, Grid::with_elevation)?;
        for (way, mask) in &self.flows {
            grid = grid.with_one_way(heading(*way), mask)?;
        }
        for (way, factors) in &self.factors {
            grid = grid.with_heading_weights(heading(*way), factors.clone())?;
        }
        // Each fence is given from one of its two cells.
        for side in [(0, 0, 1), (0, -1, 0)] {
            let mask: Vec<bool> = self
                .spots()
                .map(|spot| self.fences.contains(&(spot, super::reference::plus(spot, side))))
                .collect();
            grid = grid.with_fences(heading(side), &mask)?;
        }
        grid = grid.with_links(
            self.links.iter().map(|(&(from, to), &cost)| Link::one_way(site(from), site(to), cost)),
        )?;
        grid = grid
            .with_cell_size(self.cell.1)?
            .with_cell_sides(self.cell.1, self.cell.0)?
            .with_metres_per_unit(self.metres)?;
        grid = self
            .latitude
            .into_iter()
            .try_fold(grid, |grid, top| grid.with_degrees(top, -self.cell.0, self.cell.1))?;
        grid = self.layer_height.into_iter().try_fold(grid, Grid::with_layer_height)?;
        // To take a map apart and stack it again loses nothing but the links between its layers.
        let layers =
            (0..grid.layers()).map(|layer| grid.layer(layer)).collect::<Result<Vec<_>, _>>()?;
        assert!(Grid::stack(&layers)?.with_links(grid.links())? == grid);
        Ok(grid)
    }

    fn rules(&self) -> Result<Rules, Error> {
        let side = self.cell.1;
        let lengths = self
            .lengths
            .iter()
            .fold(Lengths::new(), |all, &(way, length)| all.heading(heading(way), length));
        let slope = |slope: &Slope| match slope {
            Slope::Tobler => SlopeCost::Tobler,
            Slope::Langmuir => SlopeCost::Langmuir,
            Slope::Table(table) => SlopeCost::Table(table.clone()),
        };
        let body = self
            .body
            .as_ref()
            .map(|body| Body::around(body.iter().map(|(x, y)| (x * side, y * side))));
        let end_turns = [[EndTurns::None, EndTurns::Goal], [EndTurns::Start, EndTurns::Both]];
        Rules::default()
            .with_headings(self.ways.iter().copied().map(heading).collect::<Vec<_>>())?
            .with_step_cost(self.step_cost)?
            .with_turn_cost(if self.brackets.is_empty() {
                self.turn_cost.into()
            } else {
                TurnCost::Brackets(self.brackets.clone())
            })?
            .with_max_turn(self.max_turn)?
            .with_corners([Corners::Cut, Corners::Touch, Corners::Avoid][self.sides])?
            .with_charge(if self.mean { Charge::Mean } else { Charge::Enter })?
            .with_lengths(Some(lengths).filter(|_| !self.lengths.is_empty()))?
            .with_measure(if self.on_ground { Measure::Ground } else { Measure::Cells })?
            .with_min_run(self.min_run)?
            .with_min_run_distance(self.min_run_distance)?
            .with_max_run(self.max_run)?
            .with_min_end_run(self.min_end_run)?
            .with_end_turns(end_turns[usize::from(self.turns_at.0)][usize::from(self.turns_at.1)])?
            .with_clearance(self.clearance)?
            .with_max_grade(self.max_grade.map(|(up, down)| GradeLimit { up, down }))?
            .with_slope_cost(self.slope.as_ref().map(slope))?
            .with_friction(self.friction)?
            .with_size((self.size.0 as usize, self.size.1 as usize))?
            .with_body(body.transpose()?)?
            .with_standoff(self.standoff.0)?
            .with_standoff_cost(self.standoff.1)?
            .with_reverse_cost(self.reverse)?
            .with_switch_cost(self.switch_cost)?
            .with_turn_radius(self.radius * side)
    }

    /// Replays one of the library's routes under the reference's rules, and compares the price.
    pub fn assert_replays(&self, route: &Route, via: &[Spot]) {
        let ends = [route.start_position(), route.goal_position()]
            .map(|end| (spot(end.site), end.heading.map(way)));
        let (spots, acts): (Vec<Spot>, _) = (route.sites().map(spot).collect(), acts(route));
        let (cost, turns, steps) = self
            .replay(&spots, ends, via, |at, act| act == acts[at])
            .expect("the route obeys the rules");
        assert_close(route.cost(), cost);
        assert_close(route.cost_of_steps() + route.cost_of_turns(), cost);
        assert_eq!((route.turns(), route.steps()), (turns, steps));
        let steps = spots.windows(2).zip(&acts).filter(|(_, act)| matches!(act, Act::Step(..)));
        let length = steps.map(|(pair, _)| {
            self.ground(minus(pair[1], pair[0]), f64::from(pair[0].1 + pair[1].1 + 1) / 2.0)
        });
        assert_close(route.ground_length(), length.fold(0.0, |sum, length| sum + length));
    }
}

pub fn acts(route: &Route) -> Vec<Act> {
    let act = |(&by, to): (&Move, Site)| {
        by.facing().map_or(Act::Link(spot(to)), |facing| {
            Act::Step(way(facing), by.heading() != Some(facing))
        })
    };
    route.moves().iter().zip(route.sites().skip(1)).map(act).collect()
}

#[derive(Debug)]
pub struct Trip {
    pub starts: Vec<End>,
    pub via: Vec<Spot>,
    pub goals: Vec<End>,
}

impl Trip {
    pub fn random(random: &mut StdRng, world: &World) -> Trip {
        let mut ends = || {
            (0..pick(random, &[1, 1, 1, 2, 4]))
                .map(|_| world.random_end(random))
                .collect::<Vec<_>>()
        };
        let (starts, goals) = (ends(), ends());
        let waypoint = |random: &mut StdRng| match random.random_range(0..8) {
            0 => starts[0].0,
            1 => goals[0].0,
            _ => world.random_spot(random),
        };
        let via = (0..pick(random, &[0, 0, 0, 0, 1, 1, 3])).map(|_| waypoint(random)).collect();
        Trip { starts, via, goals }
    }

    pub fn query(&self) -> Query {
        let query = self.starts.iter().fold(Query::new(), |query, &end| query.from(pose(end)));
        let query = self.via.iter().fold(query, |query, &spot| query.via(site(spot)));
        self.goals.iter().fold(query, |query, &end| query.to(pose(end)))
    }
}
