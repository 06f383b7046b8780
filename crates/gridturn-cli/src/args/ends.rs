//! The flags that name starts, goals and waypoints.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use gridturn::{Cell, Pose, Query, Router};

use crate::job::Job;
use crate::{console, input};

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
    /// Take starts from a file: GeoJSON points, or a CSV with row,col, x,y or lon,lat
    #[arg(long, value_name = "FILE")]
    from_file: Vec<PathBuf>,
    /// Take goals from a file
    #[arg(long, value_name = "FILE")]
    to_file: Vec<PathBuf>,
}

/// The ends and waypoints of a question.
#[derive(Clone, Default)]
pub struct Ends {
    pub starts: Vec<Pose>,
    pub goals: Vec<Pose>,
    pub via: Vec<Cell>,
}

impl EndArgs {
    /// The files that ends are read from.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.from_file.iter().chain(&self.to_file).map(|path| input::file(path))
    }

    /// Places the ends, and the waypoints `via`, on the map.
    pub fn resolve(&self, via: &[String], job: &Job) -> Result<Ends> {
        let (map, coordinates) = (&job.map, job.coordinates);
        let place =
            |flag: &'static str, text: &str| map.parse_pose(text, coordinates).context(flag);
        let waypoint = |text: &str| {
            let pose = place("--via", text)?;
            ensure!(pose.heading.is_none(), "--via: a waypoint takes no heading, as {text} has");
            Ok(pose.cell)
        };
        let ends = |flag, texts: &[String], files: &[PathBuf]| -> Result<Vec<Pose>> {
            let mut ends: Vec<_> =
                texts.iter().map(|text| place(flag, text)).collect::<Result<_>>()?;
            for path in files {
                let file = input::open(
                    path,
                    job.budget,
                    |path| gridturn_io::load_ends(path, map, coordinates),
                    |bytes, name| gridturn_io::read_ends(bytes, name, map, coordinates),
                )?;
                console::notes(file.notes());
                ends.extend(file.ends());
            }
            Ok(ends)
        };
        Ok(Ends {
            starts: ends("--from", &self.from, &self.from_file)?,
            goals: ends("--to", &self.to, &self.to_file)?,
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
