//! The model written out as plainly as possible, in floating point. It uses nothing of the library.

mod geometry;
mod network;

use std::collections::BTreeMap;

pub use network::*;

use super::shapes::{Cells, Point, Swept};

/// A layer, a row and a column, or a change of them.
pub type Spot = (i32, i32, i32);
pub type Way = Spot;
pub type End = (Spot, Option<Way>);

#[derive(Clone, Debug)]
pub enum Slope {
    Tobler,
    Langmuir,
    Table(Vec<(f64, f64)>),
}

#[derive(Clone, Debug, Default)]
pub struct World {
    pub layers: i32,
    pub rows: i32,
    pub cols: i32,
    pub walls: Vec<bool>,
    pub weights: Option<Vec<f64>>,
    pub no_turn: Vec<bool>,
    pub flows: Vec<(Way, Vec<bool>)>,
    /// Each is in both orders.
    pub fences: std::collections::BTreeSet<(Spot, Spot)>,
    pub factors: Vec<(Way, Vec<f64>)>,
    pub links: BTreeMap<(Spot, Spot), f64>,
    pub heights: Option<Vec<f64>>,
    /// The height and the width of a cell, in degrees if there is a latitude of the top edge.
    pub cell: (f64, f64),
    pub latitude: Option<f64>,
    pub metres: f64,
    pub layer_height: Option<f64>,

    pub ways: Vec<Way>,
    pub step_cost: f64,
    pub turn_cost: f64,
    pub brackets: Vec<(f64, f64)>,
    pub max_turn: f64,
    /// How many of a diagonal's side cells must be open.
    pub sides: usize,
    pub mean: bool,
    pub lengths: Vec<(Way, f64)>,
    pub on_ground: bool,
    pub min_run: Option<usize>,
    pub min_run_distance: f64,
    pub max_run: Option<usize>,
    pub min_end_run: Option<usize>,
    pub turns_at: (bool, bool),
    pub clearance: f64,
    /// Up and down, in percent.
    pub max_grade: Option<(f64, f64)>,
    pub slope: Option<Slope>,
    pub friction: Option<f64>,
    pub size: (i32, i32),
    /// In cells.
    pub body: Option<Vec<Point>>,
    pub radius: f64,
    /// The distance and the cost.
    pub standoff: (f64, f64),
    pub reverse: Option<f64>,
    pub switch_cost: f64,

    /// What [`World::measure`] has worked out: by cell, by the way faced and gone, and by two ways faced and the gear.
    pub open: Vec<bool>,
    pub paid: Vec<f64>,
    pub slides: BTreeMap<(Way, Way), Cells>,
    pub bends: BTreeMap<(Way, Way, bool), Swept>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Act {
    /// The way that it faces, and whether it goes backward.
    Step(Way, bool),
    Link(Spot),
}

/// A route so far. `last` is `None` before the first step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State {
    pub spot: Spot,
    last: Option<(Way, bool)>,
    start_way: Option<Way>,
    run: usize,
    first_run: bool,
    /// The steps of this run that a rounded bend before it takes.
    taken: usize,
    passed: usize,
}

/// A cost, a number of turns and a number of steps.
pub type Price = (f64, usize, usize);

const FREE: Price = (0.0, 0, 0);
const STILL: Way = (0, 0, 0);

pub fn plus(spot: Spot, way: Way) -> Spot {
    (spot.0 + way.0, spot.1 + way.1, spot.2 + way.2)
}

pub fn minus(to: Spot, from: Spot) -> Way {
    (to.0 - from.0, to.1 - from.1, to.2 - from.2)
}

fn dot(a: Way, b: Way) -> f64 {
    f64::from(a.0 * b.0 + a.1 * b.1 + a.2 * b.2)
}

pub fn degrees(a: Way, b: Way) -> f64 {
    (dot(a, a) * dot(b, b) - dot(a, b).powi(2)).sqrt().atan2(dot(a, b)).to_degrees()
}

impl World {
    pub fn spots(&self) -> impl Iterator<Item = Spot> + use<> {
        let (rows, cols) = (self.rows, self.cols);
        (0..self.layers * rows * cols)
            .map(move |at| (at / cols / rows, at / cols % rows, at % cols))
    }

    pub fn at(&self, spot: Spot) -> usize {
        ((spot.0 * self.rows + spot.1) * self.cols + spot.2) as usize
    }

    pub fn contains(&self, spot: Spot) -> bool {
        (0..self.layers).contains(&spot.0)
            && (0..self.rows).contains(&spot.1)
            && (0..self.cols).contains(&spot.2)
    }

    fn slope_factor(&self, grade: f64) -> Option<f64> {
        let metres = if self.on_ground { self.metres } else { 1.0 };
        match &self.slope {
            None => Some(1.0),
            Some(Slope::Tobler) => (grade.abs() <= 2.0 + 1e-9)
                .then(|| metres * 0.6 * (3.5 * (grade + 0.05).abs()).exp()),
            Some(Slope::Langmuir) => {
                let rate =
                    [6.0, 1.9998, -1.9998][usize::from(grade < 0.0) + usize::from(grade < -0.2125)];
                (grade.abs() <= 1e6).then_some(metres * (0.72 + rate * grade))
            }
            Some(Slope::Table(table)) => {
                let pair = table.windows(2).find(|pair| {
                    (pair[0].0 - 1e-7..=pair[1].0 + 1e-7).contains(&(100.0 * grade))
                })?;
                Some(
                    pair[0].1
                        + (pair[1].1 - pair[0].1) * (100.0 * grade - pair[0].0)
                            / (pair[1].0 - pair[0].0),
                )
            }
        }
    }

    fn step(&self, from: Spot, facing: Way, reverse: bool) -> Option<f64> {
        let way = if reverse { minus(STILL, facing) } else { facing };
        let (at, to) = (|down: i32, across: i32| plus(from, (0, down, across)), plus(from, way));
        let cells = match (way.1.abs(), way.2.abs()) {
            (1, 2) => vec![from, at(0, way.2 / 2), at(way.1, way.2 / 2), to],
            (2, 1) => vec![from, at(way.1 / 2, 0), at(way.1 / 2, way.2), to],
            _ => vec![from, to],
        };
        let against = |cell: Spot| {
            self.flows
                .iter()
                .any(|(flow, mask)| mask[self.at(cell)] && degrees(*flow, way) > 90.001)
        };
        let unfenced =
            |path: &[Spot]| path.windows(2).all(|pair| !self.fences.contains(&(pair[0], pair[1])));
        let is_passable = if (way.1.abs(), way.2.abs()) == (1, 1) {
            let is_way_round = |&side: &Spot| {
                unfenced(&[from, side, to]) && (self.sides == 0 || self.is_open(side))
            };
            [at(way.1, 0), at(0, way.2)].into_iter().filter(is_way_round).count()
                >= self.sides.max(1)
        } else {
            unfenced(&cells)
        };
        if !is_passable
            || cells.iter().any(|&cell| !self.is_open(cell) || against(cell))
            || self.slides.get(&(facing, way)).is_some_and(|cells| !self.has_room(from, cells))
        {
            return None;
        }
        let middle = f64::from(from.1 + to.1 + 1) / 2.0;
        let ground = self.ground(way, middle);
        let grade = self
            .heights
            .as_ref()
            .map_or(0.0, |heights| (heights[self.at(to)] - heights[self.at(from)]) / ground);
        if self
            .max_grade
            .is_some_and(|(up, down)| !(-down - 1e-7..=up + 1e-7).contains(&(100.0 * grade)))
        {
            return None;
        }
        let charged = &cells[usize::from(!self.mean)..];
        let weight = charged.iter().map(|&cell| self.paid[self.at(cell)]).sum::<f64>()
            / charged.len() as f64;
        let weight = match self.friction.filter(|_| self.slope.is_some()) {
            Some(friction) => self.slope_factor(grade)? + friction * weight,
            None => self.slope_factor(grade)? * weight,
        };
        let in_cells =
            if way.0 == 0 { dot(way, way).sqrt() } else { ground / self.sides_at(middle).1 };
        let length =
            self.lengths.iter().find(|length| length.0 == way).map_or(in_cells, |length| length.1);
        let factor = self
            .factors
            .iter()
            .find(|factors| factors.0 == way)
            .map_or(1.0, |factors| factors.1[self.at(from)]);
        let gear = if reverse { self.reverse? } else { 1.0 };
        let scale = if self.on_ground { ground / in_cells } else { 1.0 };
        factor.is_finite().then_some(self.step_cost * length * scale * weight * factor * gear)
    }

    fn turn(
        &self,
        spot: Spot,
        from: Option<Way>,
        to: Option<Way>,
        allowed: bool,
        reverse: bool,
    ) -> Option<Price> {
        let Some((from, to)) = from.zip(to).filter(|(from, to)| from != to) else {
            return Some(FREE);
        };
        let angle = degrees(from, to);
        if !allowed || self.no_turn[self.at(spot)] || angle > self.max_turn + 1e-9 {
            return None;
        }
        if (self.radius > 0.0 || self.body.is_some())
            && !self
                .has_room(spot, &self.bends.get(&(from, to, reverse && self.radius > 0.0))?.surely)
        {
            return None;
        }
        match self.brackets.is_empty() {
            true => Some((self.turn_cost * angle / 90.0, 1, 0)),
            false => self
                .brackets
                .iter()
                .find(|bracket| angle <= bracket.0 + 1e-9)
                .map(|bracket| (bracket.1, 1, 0)),
        }
    }

    fn shortest_run(&self, way: Way, at_end: bool) -> usize {
        let by_distance = (self.min_run_distance / self.ground(way, f64::from(self.rows) / 2.0)
            - 1e-7)
            .ceil() as usize;
        self.min_end_run.filter(|_| at_end).unwrap_or(by_distance.max(self.min_run.unwrap_or(0)))
    }

    fn arrive(&self, state: State, spot: Spot, via: &[Spot]) -> State {
        State {
            spot,
            passed: state.passed
                + via[state.passed..].iter().take_while(|&&next| next == spot).count(),
            ..state
        }
    }

    pub fn begin(&self, (spot, start_way): End, via: &[Spot]) -> Option<State> {
        let state =
            State { spot, last: None, start_way, run: 0, first_run: true, taken: 0, passed: 0 };
        self.admits((spot, start_way)).then(|| self.arrive(state, spot, via))
    }

    pub fn acts(&self, spot: Spot) -> impl Iterator<Item = Act> {
        let steps = self.ways.iter().flat_map(|&way| {
            [Act::Step(way, false), Act::Step(way, true)]
                .into_iter()
                .take(1 + usize::from(self.reverse.is_some()))
        });
        steps.chain(
            self.links.keys().filter(move |link| link.0 == spot).map(|link| Act::Link(link.1)),
        )
    }

    pub fn advance(&self, state: State, act: Act, via: &[Spot]) -> Option<(State, Price)> {
        let facing = state.last.map(|last| last.0).or(state.start_way);
        let (way, reverse) = match act {
            Act::Step(way, reverse) => (Some(way).filter(|way| self.ways.contains(way))?, reverse),
            Act::Link(to) => {
                let cost =
                    self.links.get(&(state.spot, to)).filter(|_| self.admits((to, facing)))?;
                return Some((self.arrive(state, to, via), (*cost, 0, 0)));
            }
        };
        let straight = state.last.is_none_or(|last| last == (way, reverse));
        let switches = state.last.is_some_and(|last| last.1 != reverse);
        let (run, mut taken) = if straight { (state.run + 1, state.taken) } else { (1, 0) };
        if let Some((last, _)) = state.last.filter(|_| !straight) {
            let tangent = if last == way {
                0.0
            } else {
                self.radius * (degrees(last, way).min(179.0) / 2.0).to_radians().tan()
            };
            let steps = |way: Way| (tangent / dot(way, way).sqrt() - 1e-7).ceil() as usize;
            if state.run < self.shortest_run(last, state.first_run).max(state.taken + steps(last)) {
                return None;
            }
            taken = steps(way);
        }
        if self.max_run.is_some_and(|most| run > most) {
            return None;
        }
        let may_turn = if state.last.is_some() {
            self.radius == 0.0 || !switches
        } else {
            self.radius == 0.0 && self.turns_at.0
        };
        let turn = self.turn(state.spot, facing, Some(way), may_turn, reverse)?;
        let cost = turn.0
            + self.step(state.spot, way, reverse)?
            + if switches { self.switch_cost } else { 0.0 };
        // To count further would only multiply the states.
        let longest = [
            self.max_run.unwrap_or(0),
            self.shortest_run(way, true),
            self.shortest_run(way, false),
            taken + (3.0 * self.radius).ceil() as usize,
        ];
        let run = run.min(longest.into_iter().max()?);
        let first_run = state.first_run && straight && self.min_end_run.is_some();
        let next =
            State { last: Some((way, reverse)), start_way: None, run, first_run, taken, ..state };
        Some((
            self.arrive(
                next,
                if reverse { minus(state.spot, way) } else { plus(state.spot, way) },
                via,
            ),
            (cost, turn.1, 1),
        ))
    }

    pub fn finish(&self, state: State, (spot, way): End, via: &[Spot]) -> Option<Price> {
        match state.last {
            _ if state.spot != spot || state.passed < via.len() || !self.admits((spot, way)) => {
                None
            }
            None => self.turn(
                spot,
                state.start_way,
                way,
                self.radius == 0.0 && self.turns_at == (true, true),
                false,
            ),
            Some((last, _)) if state.run < self.shortest_run(last, true).max(state.taken) => None,
            Some((last, _)) => {
                self.turn(spot, Some(last), way, self.radius == 0.0 && self.turns_at.1, false)
            }
        }
    }

    /// The least price of the routes over some spots whose acts are `wanted` at their places, if any obeys the rules.
    pub fn replay(
        &self,
        spots: &[Spot],
        [start, goal]: [End; 2],
        via: &[Spot],
        wanted: impl Fn(usize, Act) -> bool,
    ) -> Option<Price> {
        let mut readings = vec![(self.begin(start, via).filter(|_| spots[0] == start.0)?, FREE)];
        for (at, &spot) in spots[1..].iter().enumerate() {
            let mut next = Vec::new();
            for (state, total) in readings {
                let after = self
                    .acts(state.spot)
                    .filter(|&act| wanted(at, act))
                    .filter_map(|act| self.advance(state, act, via));
                next.extend(
                    after
                        .filter(|(after, _)| after.spot == spot)
                        .map(|(after, price)| (after, add(total, price))),
                );
            }
            readings = next;
        }
        let prices = readings
            .into_iter()
            .filter_map(|(state, total)| Some(add(total, self.finish(state, goal, via)?)));
        Some(best("cost", prices)).filter(|&price| price != NEVER)
    }
}
