//! Answers as plain data, which is all that the writers and the pictures see.

#[cfg(feature = "draw")]
mod context;
mod convert;
mod field;
mod outline;
mod raster;
mod route;

use std::fmt;
use std::time::Duration;

use gridturn::{Cell, Grid, Heading, Pose, Reason, Route, Router, Stats};

use crate::error::{Error, Result};
pub(crate) use field::FieldData;
pub(crate) use outline::outline;
pub(crate) use raster::{Band, Raster};
pub use route::RouteData;
pub(crate) use route::bends;

/// Something to write or to draw.
///
/// Each of the library's answers converts into one with `From`. Cells and costs are borrowed, not copied.
#[derive(Clone, Debug)]
pub struct Answer<'a> {
    pub(crate) body: Body<'a>,
    pub(crate) starts: Vec<Pose>,
    pub(crate) goals: Vec<Pose>,
    pub(crate) via: Vec<Cell>,
    pub(crate) router: Option<&'a Router>,
    /// The costs at which a picture draws lines.
    pub(crate) contours: &'a [f64],
    pub(crate) stats: Option<(Stats, Duration)>,
}

#[derive(Clone, Debug)]
pub(crate) enum Body<'a> {
    Map,
    NoRoute(Reason),
    Route(RouteData<'a>),
    Routes(Vec<Member<'a>>),
    Field(FieldData<'a>),
    Corridor(CorridorData<'a>),
    Count(CountData<'a>),
    Check(CheckData<'a>),
}

/// One place in a list of routes.
#[derive(Clone, Debug)]
pub(crate) struct Member<'a> {
    /// The user's own text, which each format must escape.
    pub name: Option<String>,
    /// A question with no route keeps its place, so that the others keep their numbers.
    pub route: Option<RouteData<'a>>,
}

#[derive(Clone, Debug)]
pub(crate) struct CorridorData<'a> {
    pub cost: f64,
    /// In row order, so that a raster can be written a row at a time.
    pub cells: &'a [Cell],
    pub costs: &'a [f64],
}

#[derive(Clone, Debug)]
pub(crate) struct CountData<'a> {
    pub count: String,
    pub modulus: Option<u64>,
    pub reason: Option<Reason>,
    pub samples: Option<Vec<&'a [Cell]>>,
}

#[derive(Clone, Debug)]
pub(crate) struct CheckData<'a> {
    pub cells: &'a [Cell],
    pub cost: Option<f64>,
    pub turns: usize,
    pub faults: Vec<Fault>,
}

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub rule: String,
    pub cell: Cell,
    pub index: usize,
    pub message: String,
}

// The hidden constructors let the Python bindings write answers that they hold as plain data. They are
// no part of the interface, and may change.
impl<'a> Answer<'a> {
    /// The map alone.
    pub fn map() -> Answer<'a> {
        Answer::new(Body::Map)
    }

    /// No route. It fits every format, as a table with no rows or a raster with no costs, so
    /// that an earlier answer is not left in its place.
    pub fn no_route(reason: Reason) -> Answer<'a> {
        Answer::new(Body::NoRoute(reason))
    }

    /// A route.
    #[doc(hidden)]
    pub fn route(route: RouteData<'a>) -> Answer<'a> {
        Answer::new(Body::Route(route))
    }

    /// A list of routes, to be saved or drawn together. `None` keeps the place of a question that
    /// has no route.
    ///
    /// ```
    /// use gridturn::{Grid, Query, Router, Rules};
    /// use gridturn_io::Answer;
    ///
    /// let router = Router::new(Grid::new(3, 3)?, Rules::default())?;
    /// let routes = [router.route(&Query::new())?, router.route(&Query::new().via((2, 0)))?];
    /// let answer = Answer::routes(&routes).with_names(["direct", "by the corner"]);
    /// # Ok::<(), gridturn::Error>(())
    /// ```
    pub fn routes(routes: impl IntoIterator<Item = impl Into<Option<&'a Route>>>) -> Answer<'a> {
        Answer::routes_of(routes.into_iter().map(|route| route.into().map(RouteData::from)))
    }

    /// A list of routes.
    #[doc(hidden)]
    pub fn routes_of(routes: impl IntoIterator<Item = Option<RouteData<'a>>>) -> Answer<'a> {
        let members = routes.into_iter().map(|route| Member { name: None, route });
        Answer::new(Body::Routes(members.collect()))
    }

    /// Names the routes of a list, in order. An empty name is none. Other answers have no names.
    #[must_use]
    pub fn with_names(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Answer<'a> {
        if let Body::Routes(members) = &mut self.body {
            for (member, name) in members.iter_mut().zip(names) {
                member.name = Some(name.into()).filter(|name| !name.is_empty());
            }
        }
        self
    }

    /// A field whose `shape` is `[ends,] rows, cols [, headings]`, with the last axis varying
    /// fastest. `headings` is empty unless it is by heading. Infinity stands for no route.
    pub fn field(costs: &'a [f64], shape: &[usize], headings: &[Heading]) -> Result<Answer<'a>> {
        FieldData::new(costs, shape, headings).map(|field| Answer::new(Body::Field(field)))
    }

    /// A corridor: the best cost, the cells in row order, and the cost of the cheapest route
    /// through each of them.
    #[doc(hidden)]
    pub fn corridor(cost: f64, cells: &'a [Cell], costs: &'a [f64]) -> Result<Answer<'a>> {
        if cells.len() != costs.len() || !cells.is_sorted() {
            return Err(Error::input("a corridor needs cells in row order and a cost for each"));
        }
        Ok(Answer::new(Body::Corridor(CorridorData { cost, cells, costs })))
    }

    /// A count, with the reason if there is no route, and the samples if any were asked for.
    #[doc(hidden)]
    pub fn count(
        count: impl fmt::Display,
        modulus: Option<u64>,
        reason: Option<Reason>,
        samples: Option<Vec<&'a [Cell]>>,
    ) -> Answer<'a> {
        Answer::new(Body::Count(CountData { count: count.to_string(), modulus, reason, samples }))
    }

    /// The verdict on the route `cells`. A violation is the rule, the cell, that cell's place in
    /// the route, and a message.
    #[doc(hidden)]
    pub fn check(
        cells: &'a [Cell],
        cost: Option<f64>,
        turns: usize,
        violations: impl IntoIterator<Item = (String, Cell, usize, String)>,
    ) -> Answer<'a> {
        let fault = |(rule, cell, index, message)| Fault { rule, cell, index, message };
        let faults = violations.into_iter().map(fault).collect();
        Answer::new(Body::Check(CheckData { cells, cost, turns, faults }))
    }

    /// Adds starts, goals and waypoints for a picture to show. A route shows its own anyway.
    #[must_use]
    pub fn with_marks(mut self, starts: &[Pose], goals: &[Pose], via: &[Cell]) -> Answer<'a> {
        self.starts.extend(starts);
        self.goals.extend(goals);
        self.via.extend(via);
        self
    }

    /// Lets a picture ask the router that gave the answer for more: the cells that its rules close,
    /// the best route of a corridor, and what is out of reach where there is no route. The last
    /// two go by the marks. No other format asks it anything.
    #[must_use]
    pub fn with_router(mut self, router: &'a Router) -> Answer<'a> {
        self.router = Some(router);
        self
    }

    /// Adds a `stats` object to the JSON.
    #[must_use]
    pub fn with_stats(mut self, stats: Stats, time: Duration) -> Answer<'a> {
        self.stats = Some((stats, time));
        self
    }

    fn new(body: Body<'a>) -> Answer<'a> {
        Answer {
            body,
            starts: Vec::new(),
            goals: Vec::new(),
            via: Vec::new(),
            router: None,
            contours: &[],
            stats: None,
        }
    }

    /// The routes, the samples or the route that was checked.
    pub(crate) fn lines(&self) -> Vec<&'a [Cell]> {
        match &self.body {
            Body::Route(RouteData { cells, .. }) | Body::Check(CheckData { cells, .. }) => {
                vec![cells]
            }
            Body::Routes(members) => {
                members.iter().filter_map(|member| Some(member.route.as_ref()?.cells)).collect()
            }
            Body::Count(count) => count.samples.clone().unwrap_or_default(),
            _ => Vec::new(),
        }
    }

    /// Refuses an answer that belongs to a map of another size.
    pub(crate) fn check_fits(&self, grid: &Grid) -> Result<()> {
        let (rows, cols) = (grid.rows(), grid.cols());
        let on_map = |cells: &[Cell]| cells.iter().all(|cell| cell.row < rows && cell.col < cols);
        let is_same_size = |other: &Grid| (other.rows(), other.cols()) == (rows, cols);
        let fits = match &self.body {
            _ if self.router.is_some_and(|router| !is_same_size(router.grid())) => false,
            Body::Field(field) => (field.rows, field.cols) == (rows, cols),
            Body::Corridor(corridor) => on_map(corridor.cells),
            // Leaving the map is one of the things that a check may have found.
            Body::Check(_) => true,
            _ => self.lines().iter().all(|cells| on_map(cells)),
        };
        fits.then_some(())
            .ok_or_else(|| Error::input(format!("the answer is not for this map of {rows}×{cols}")))
    }
}
