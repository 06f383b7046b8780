//! Answers in one form, which is all that the writers and the pictures see.

#[cfg(feature = "draw")]
mod context;
mod convert;
mod field;
mod line;
mod outline;
mod poses;
mod raster;
mod several;

use std::borrow::Cow;
use std::time::Duration;

use gridturn::{
    Cell, Field, Grid, Heading, Matrix, Move, Pose, Position, Reason, Route, Router, Site, Stats,
};

use crate::error::{Error, Result};
pub(crate) use field::FieldData;
pub use field::Values;
pub(crate) use line::{Line, Sites};
pub(crate) use outline::{Polygon, outline};
pub use poses::MapPose;
pub(crate) use raster::{Band, Quantity, Raster};
pub use several::{FailedData, LaidData, LayoutData};

/// Something to write or to draw.
///
/// Each of the library's answers converts into one with `From`. Cells and costs are borrowed, not copied.
#[derive(Clone, Debug)]
pub struct Answer<'a> {
    pub(crate) body: Body<'a>,
    pub(crate) starts: Cow<'a, [Position]>,
    pub(crate) goals: Cow<'a, [Position]>,
    pub(crate) via: Cow<'a, [Site]>,
    pub(crate) router: Option<&'a Router>,
    /// The costs at which a picture draws lines.
    pub(crate) contours: &'a [f64],
    /// For a list of alternatives, the distance within which they overlap.
    pub(crate) apart: Option<f64>,
    pub(crate) stats: Option<(Stats, Duration)>,
}

#[derive(Clone, Debug)]
pub(crate) enum Body<'a> {
    Map,
    NoRoute(Reason),
    Route(&'a Route),
    Routes(Vec<Member<'a>>),
    /// Costs, a flow or nearest ends.
    Field(FieldData<'a>),
    Corridor(CorridorData<'a>),
    Count(CountData<'a>),
    Check(CheckData<'a>),
    Matrix(&'a Matrix),
    Layout(LayoutData<'a>),
}

/// One place in a list of routes.
#[derive(Clone, Debug)]
pub(crate) struct Member<'a> {
    /// The user's own text, which each format must escape.
    pub name: Option<String>,
    /// A question with no route keeps its place, so that the others keep their numbers.
    pub route: Option<&'a Route>,
    /// For an alternative, the share of its cells that lie near an earlier one.
    pub overlap: Option<f64>,
}

#[derive(Clone, Debug)]
pub(crate) struct CorridorData<'a> {
    pub cost: f64,
    /// In reading order, so that a raster can be written a row at a time.
    pub sites: Sites<'a>,
    pub costs: &'a [f64],
}

#[derive(Clone, Debug)]
pub(crate) struct CountData<'a> {
    pub count: String,
    pub modulus: Option<u64>,
    pub reason: Option<Reason>,
    pub samples: Option<&'a [Route]>,
}

#[derive(Clone, Debug)]
pub(crate) struct CheckData<'a> {
    pub sites: Sites<'a>,
    pub moves: Vec<Move>,
    pub cost: Option<f64>,
    pub steps: usize,
    pub turns: usize,
    pub faults: Vec<Fault>,
}

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub rule: String,
    pub site: Site,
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
        let members = routes.into_iter().map(|route| Member {
            name: None,
            route: route.into(),
            overlap: None,
        });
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
        let field = FieldData::new(Values::Costs(costs), 1, shape, headings)?;
        Ok(Answer::new(Body::Field(field)))
    }

    /// Any field of this grid, with a layer axis before the rows if the grid has several layers.
    #[doc(hidden)]
    pub fn field_on(
        grid: &Grid,
        values: Values<'a>,
        shape: &[usize],
        headings: &[Heading],
    ) -> Result<Answer<'a>> {
        Ok(Answer::new(Body::Field(FieldData::new(values, grid.layers(), shape, headings)?)))
    }

    /// The nearest end of each cell, as [`Router::nearest`] gives it.
    pub fn nearest(field: &'a Field<u32>) -> Answer<'a> {
        Answer::new(Body::Field(FieldData::of(field, Values::Nearest)))
    }

    /// A corridor: the best cost, the cells in reading order, and the cost of the cheapest route
    /// through each of them.
    #[doc(hidden)]
    pub fn corridor(
        cost: f64,
        cells: &[impl Into<Site> + Copy],
        costs: &'a [f64],
    ) -> Result<Answer<'a>> {
        let sites = Sites::copied(cells.iter().map(|&cell| cell.into()));
        if cells.len() != costs.len() || !sites.iter().is_sorted() {
            return Err(Error::input("a corridor needs cells in row order and a cost for each"));
        }
        Ok(Answer::new(Body::Corridor(CorridorData { cost, sites, costs })))
    }

    /// The verdict on the route `cells`, which were read as `moves`. A violation is the rule, the
    /// cell, that cell's place in the route, and a message.
    #[doc(hidden)]
    pub fn check(
        cells: &[impl Into<Site> + Copy],
        moves: &[Move],
        (cost, steps, turns): (Option<f64>, usize, usize),
        violations: impl IntoIterator<Item = (String, Site, usize, String)>,
    ) -> Answer<'a> {
        let fault = |(rule, site, index, message)| Fault { rule, site, index, message };
        let faults = violations.into_iter().map(fault).collect();
        let (sites, moves) = (Sites::copied(cells.iter().map(|&cell| cell.into())), moves.to_vec());
        Answer::new(Body::Check(CheckData { sites, moves, cost, steps, turns, faults }))
    }

    /// Adds starts, goals and waypoints for a picture to show. A route shows its own anyway.
    #[must_use]
    pub fn with_marks(mut self, starts: &[Pose], goals: &[Pose], via: &[Cell]) -> Answer<'a> {
        self.starts.to_mut().extend(starts.iter().copied().map(Position::from));
        self.goals.to_mut().extend(goals.iter().copied().map(Position::from));
        self.via.to_mut().extend(via.iter().copied().map(Site::from));
        self
    }

    /// Sets those marks, on any layer. Each list may be lent or given.
    #[must_use]
    pub fn with_positions(
        self,
        starts: impl Into<Cow<'a, [Position]>>,
        goals: impl Into<Cow<'a, [Position]>>,
        via: impl Into<Cow<'a, [Site]>>,
    ) -> Answer<'a> {
        Answer { starts: starts.into(), goals: goals.into(), via: via.into(), ..self }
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
            starts: Cow::default(),
            goals: Cow::default(),
            via: Cow::default(),
            router: None,
            contours: &[],
            apart: None,
            stats: None,
        }
    }

    /// The routes, the samples or the route that was checked.
    pub(crate) fn lines(&self) -> Vec<Line<'_>> {
        match &self.body {
            Body::Check(check) => vec![Line::Checked(check)],
            _ => self.all_routes().into_iter().map(Line::Route).collect(),
        }
    }

    /// The routes, the samples or the branches.
    pub(crate) fn all_routes(&self) -> Vec<&'a Route> {
        match &self.body {
            Body::Route(route) => vec![route],
            Body::Routes(members) => members.iter().filter_map(|member| member.route).collect(),
            Body::Count(count) => count.samples.unwrap_or_default().iter().collect(),
            Body::Layout(layout) => layout.branches().collect(),
            _ => Vec::new(),
        }
    }

    /// The cells that it names and that need be on none of its routes.
    pub(crate) fn lone_sites(&self) -> Box<dyn Iterator<Item = Site> + '_> {
        match &self.body {
            Body::Matrix(matrix) => {
                Box::new(matrix.starts().iter().chain(matrix.goals()).map(|end| end.site))
            }
            Body::Layout(layout) => Box::new(layout.sites_of_failures()),
            _ => Box::new(std::iter::empty()),
        }
    }

    /// Whether its cells need their layers, as far as can be told without the map.
    pub(crate) fn is_layered(&self) -> bool {
        self.router.is_some_and(|router| router.grid().layers() > 1)
            || match &self.body {
                Body::Field(field) => field.layers > 1,
                Body::Corridor(CorridorData { sites, .. })
                | Body::Check(CheckData { sites, .. }) => sites.is_layered(),
                _ => {
                    self.all_routes().into_iter().any(Route::is_layered)
                        || self.lone_sites().any(|site| site.layer > 0)
                }
            }
    }

    /// Refuses an answer that belongs to a map of another size.
    pub(crate) fn check_fits(&self, grid: &Grid) -> Result<()> {
        let size = |grid: &Grid| (grid.layers(), grid.rows(), grid.cols());
        let (layers, rows, cols) = size(grid);
        let on_map = |site: Site| site.layer < layers && site.row < rows && site.col < cols;
        let fits = match &self.body {
            _ if self.router.is_some_and(|router| size(router.grid()) != size(grid)) => false,
            Body::Field(field) => (field.layers, field.rows, field.cols) == size(grid),
            Body::Corridor(corridor) => corridor.sites.iter().all(on_map),
            // A check is not among these: leaving the map is one of the things that it may have found.
            _ => {
                self.all_routes().iter().all(|route| route.sites().all(on_map))
                    && self.lone_sites().all(on_map)
            }
        };
        let layers = if layers > 1 { format!("{layers}×") } else { String::new() };
        fits.then_some(()).ok_or_else(|| {
            Error::input(format!("the answer is not for this map of {layers}{rows}×{cols}"))
        })
    }
}
