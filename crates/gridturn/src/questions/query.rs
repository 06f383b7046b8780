//! The questions that a router takes.

use std::fmt;
use std::str::FromStr;

use crate::map::{Heading, Position, Site};
use crate::search::Algorithm;
use crate::support::Error;
use crate::support::threads::Batch;
use crate::support::watch::Watch;

/// The ends of any question, as it was given them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ends {
    pub given: Vec<Position>,
    /// The heading of each that has none.
    pub heading: Option<Heading>,
}

/// The setters that the queries with starts and goals share.
macro_rules! end_options {
    () => {
        /// Gives this heading to each start that has none, such as a marker.
        pub fn from_heading(mut self, heading: Heading) -> Self {
            self.starts.heading = Some(heading);
            self
        }

        /// Gives this heading to each goal that has none.
        pub fn to_heading(mut self, heading: Heading) -> Self {
            self.goals.heading = Some(heading);
            self
        }

        /// Moves each end and waypoint that is closed as [`Router::snap`](crate::Router::snap) does.
        pub fn snap(mut self, distance: f64) -> Self {
            self.snap = distance;
            self
        }
    };
}
pub(super) use end_options;

/// The ends and waypoints of a route, for `route`, `routes`, `corridor` and `check`.
///
/// An end that is not given is the grid's markers, else the rules' default, else the top-left
/// or the bottom-right cell.
///
/// ```
/// use gridturn::{Heading, Query};
///
/// let query = Query::new().from((3, 7, Heading::E)).via((50, 50)).to((90, 410));
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Query {
    pub(crate) starts: Ends,
    pub(crate) goals: Ends,
    pub(crate) via: Vec<Site>,
    pub(crate) snap: f64,
    pub(crate) max_cost: Option<f64>,
    pub(crate) closest: bool,
    pub(crate) algorithm: Algorithm,
    pub(crate) watch: Watch,
}

impl Query {
    /// A query between the default ends.
    pub fn new() -> Query {
        Query::default()
    }

    /// Adds a start. With several, a route may begin at any of them.
    pub fn from(mut self, start: impl Into<Position>) -> Query {
        self.starts.given.push(start.into());
        self
    }

    /// Adds a goal. With several, a route may end at any of them.
    pub fn to(mut self, goal: impl Into<Position>) -> Query {
        self.goals.given.push(goal.into());
        self
    }

    /// Adds a waypoint, to be passed after those already given.
    pub fn via(mut self, waypoint: impl Into<Site>) -> Query {
        self.via.push(waypoint.into());
        self
    }

    /// Adds many starts.
    pub fn from_any(mut self, starts: impl IntoIterator<Item = impl Into<Position>>) -> Query {
        self.starts.given.extend(starts.into_iter().map(Into::into));
        self
    }

    /// Adds many goals.
    pub fn to_any(mut self, goals: impl IntoIterator<Item = impl Into<Position>>) -> Query {
        self.goals.given.extend(goals.into_iter().map(Into::into));
        self
    }

    /// Adds many waypoints, in order.
    pub fn via_all(mut self, waypoints: impl IntoIterator<Item = impl Into<Site>>) -> Query {
        self.via.extend(waypoints.into_iter().map(Into::into));
        self
    }

    end_options!();

    /// Looks for no route that costs more. Where there is none, the reason is
    /// [`Reason::OverMaxCost`](crate::Reason::OverMaxCost), and `closest` chooses among the cells within this cost.
    /// It is refused where the rules minimize turns.
    pub fn max_cost(mut self, max_cost: f64) -> Query {
        self.max_cost = Some(max_cost);
        self
    }

    /// Where no goal can be reached, lets a route end at the reachable cell nearest to one.
    pub fn closest(mut self, closest: bool) -> Query {
        self.closest = closest;
        self
    }

    /// Forces the search that finds a route.
    pub fn algorithm(mut self, algorithm: Algorithm) -> Query {
        self.algorithm = algorithm;
        self
    }

    /// Reports progress to `watch`, which may cancel the work.
    pub fn watch(mut self, watch: Watch) -> Query {
        self.watch = watch;
        self
    }
}

/// Which field to compute, for `field`, `fields`, `flow` and `nearest`.
#[derive(Clone, Debug)]
#[must_use]
pub struct FieldQuery {
    pub(crate) ends: Vec<Position>,
    pub(crate) snap: f64,
    pub(crate) to_goals: bool,
    pub(crate) by_heading: bool,
    pub(crate) max_cost: f64,
    pub(crate) batch: Batch,
}

impl FieldQuery {
    /// The cost from each cell to these goals. There must be at least one; [`Router::default_goals`](crate::Router::default_goals) gives the usual ones.
    pub fn to(goals: impl IntoIterator<Item = impl Into<Position>>) -> FieldQuery {
        FieldQuery { to_goals: true, ..FieldQuery::from(goals) }
    }

    /// The cost from these starts to each cell. There must be at least one.
    pub fn from(starts: impl IntoIterator<Item = impl Into<Position>>) -> FieldQuery {
        FieldQuery {
            ends: starts.into_iter().map(Into::into).collect(),
            snap: 0.0,
            to_goals: false,
            by_heading: false,
            max_cost: f64::INFINITY,
            batch: Batch::new(),
        }
    }

    /// Gives a cost for each heading in each cell.
    pub fn by_heading(mut self, by_heading: bool) -> FieldQuery {
        self.by_heading = by_heading;
        self
    }

    /// Stops at this cost: whatever is dearer has no route.
    pub fn max_cost(mut self, max_cost: f64) -> FieldQuery {
        self.max_cost = max_cost;
        self
    }

    /// Moves each end that is closed as [`Router::snap`](crate::Router::snap) does.
    pub fn snap(mut self, distance: f64) -> FieldQuery {
        self.snap = distance;
        self
    }

    /// Lets `fields` use at most this many threads; 0, the default, means one for each core.
    pub fn threads(mut self, threads: usize) -> FieldQuery {
        self.batch.threads = threads;
        self
    }

    /// Reports progress to `watch`, which may cancel the work.
    pub fn watch(mut self, watch: Watch) -> FieldQuery {
        self.batch.watch = watch;
        self
    }
}

/// Which routes to count, for `count` and `sample`. The ends default as in a [`Query`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct CountQuery {
    pub(crate) starts: Ends,
    pub(crate) goals: Ends,
    pub(crate) snap: f64,
    pub(crate) cheapest: bool,
    /// `None` leaves the choice to the rules.
    pub(crate) modulus: Option<Option<u64>>,
    pub(crate) watch: Watch,
}

impl CountQuery {
    /// All routes between the default ends, by the rules' modulus if they have one.
    pub fn new() -> CountQuery {
        CountQuery::default()
    }

    /// Gives the start. A count has one, so a second is an error.
    pub fn from(mut self, start: impl Into<Position>) -> CountQuery {
        self.starts.given.push(start.into());
        self
    }

    /// Gives the goal. A count has one, so a second is an error.
    pub fn to(mut self, goal: impl Into<Position>) -> CountQuery {
        self.goals.given.push(goal.into());
        self
    }

    end_options!();

    /// Counts only the routes of the least cost.
    pub fn cheapest(mut self, cheapest: bool) -> CountQuery {
        self.cheapest = cheapest;
        self
    }

    /// Counts modulo a number from 1 to 2⁶³, or exactly for `None`, whatever the rules say.
    pub fn modulus(mut self, modulus: Option<u64>) -> CountQuery {
        self.modulus = Some(modulus);
        self
    }

    /// Reports progress to `watch`, which may cancel the work.
    pub fn watch(mut self, watch: Watch) -> CountQuery {
        self.watch = watch;
        self
    }
}

/// How much dearer than the best a route in a corridor may be. As text: `40` or `2%`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Margin {
    /// By this cost. Zero gives the cheapest routes alone.
    Cost(f64),
    /// By this many hundredths of the best cost.
    Percent(f64),
}

impl FromStr for Margin {
    type Err = Error;

    fn from_str(text: &str) -> Result<Margin, Error> {
        match text.trim().strip_suffix('%') {
            Some(percent) => percent.trim().parse().map(Margin::Percent),
            None => text.trim().parse().map(Margin::Cost),
        }
        .map_err(|_| {
            Error::input(format!(
                "{text:?} is not a margin: write a cost such as 40, or a share such as 2%"
            ))
        })
    }
}

impl fmt::Display for Margin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Margin::Cost(cost) => write!(f, "{cost}"),
            Margin::Percent(percent) => write!(f, "{percent}%"),
        }
    }
}
