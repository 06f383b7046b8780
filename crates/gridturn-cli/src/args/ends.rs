//! The flags that name starts, goals and waypoints.

use anyhow::{Context, Result, ensure};
use clap::Args;
use gridturn::{Cell, Pose, Query, Router};
use gridturn_io::{Coordinates, Map};

pub const ONE_START: &str = "The start, as ROW,COL or ROW,COL,HEADING \
    (default: the map's S, else the rules' start, else the top left)";
pub const ONE_GOAL: &str =
    "The goal (default: the map's G or E, else the rules' goal, else the bottom right)";
pub const FIELD_STARTS: &str =
    "Give the cost from this start, as ROW,COL or ROW,COL,HEADING; may be repeated";
pub const FIELD_GOALS: &str = "Give the cost to this goal; may be repeated";
pub const CHECKED_START: &str = "Where the route must start, as ROW,COL or ROW,COL,HEADING \
    (default: as its file says, else anywhere)";
pub const CHECKED_GOAL: &str =
    "Where the route must end (default: as its file says, else anywhere)";

/// Positions stay text until the map is read, since `--world` needs the map to place them.
#[derive(Args)]
pub struct EndArgs {
    /// A start, as ROW,COL or ROW,COL,HEADING; repeat it for a choice
    /// (default: each S on the map, else the rules' start, else the top left)
    #[arg(long, value_name = "POSE", allow_hyphen_values = true)]
    from: Vec<String>,
    /// A goal; repeat it for a choice
    /// (default: each G or E on the map, else the rules' goal, else the bottom right)
    #[arg(long, value_name = "POSE", allow_hyphen_values = true)]
    to: Vec<String>,
}

/// The ends and waypoints of a question.
#[derive(Clone, Default)]
pub struct Ends {
    pub starts: Vec<Pose>,
    pub goals: Vec<Pose>,
    pub via: Vec<Cell>,
}

impl EndArgs {
    /// Places the ends, and the waypoints `via`, on the map.
    pub fn resolve(&self, via: &[String], map: &Map, coordinates: Coordinates) -> Result<Ends> {
        let place = |flag: &'static str, text| map.parse_pose(text, coordinates).context(flag);
        let waypoint = |text| {
            let pose = place("--via", text)?;
            ensure!(pose.heading.is_none(), "--via: a waypoint takes no heading, as {text} has");
            Ok(pose.cell)
        };
        Ok(Ends {
            starts: self.from.iter().map(|text| place("--from", text)).collect::<Result<_>>()?,
            goals: self.to.iter().map(|text| place("--to", text)).collect::<Result<_>>()?,
            via: via.iter().map(|text| waypoint(text)).collect::<Result<_>>()?,
        })
    }
}

impl Ends {
    /// Where the flags gave no end, takes those that a query would, so that they are drawn.
    pub fn or_defaults(mut self, router: &Router) -> Ends {
        if self.starts.is_empty() {
            self.starts = router.default_starts();
        }
        if self.goals.is_empty() {
            self.goals = router.default_goals();
        }
        self
    }

    pub fn to_query(&self) -> Query {
        let query = self.starts.iter().copied().fold(Query::new(), Query::from);
        let query = self.goals.iter().copied().fold(query, Query::to);
        self.via.iter().copied().fold(query, Query::via)
    }
}
