//! The flags that name starts, goals and waypoints.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use gridturn::{Heading, Position, Query, Site};
use gridturn_io::{Adviser, Coordinates, Map, Note};

use crate::job::Job;
use crate::{console, input};

pub const ONE_START: &str = "The start, as [LAYER:]ROW,COL[,HEADING] \
    (default: the map's S, else the rules' start, else the top left)";
pub const ONE_GOAL: &str =
    "The goal (default: the map's G or E, else the rules' goal, else the bottom right)";
pub const FIELD_STARTS: &str =
    "Give the cost from this start, as [LAYER:]ROW,COL[,HEADING]; may be repeated";
pub const FIELD_GOALS: &str = "Give the cost to this goal; may be repeated";
pub const CHECKED_START: &str = "Where the route must start, as [LAYER:]ROW,COL[,HEADING] \
    (default: as its file says, else anywhere)";
pub const CHECKED_GOAL: &str =
    "Where the route must end (default: as its file says, else anywhere)";

/// Positions stay text until the map is read, since `--world` needs the map to place them.
#[derive(Args)]
pub struct EndArgs {
    /// A start, as [LAYER:]ROW,COL[,HEADING]; repeat it for a choice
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
    #[command(flatten)]
    pub placing: PlacingArgs,
}

/// What is done to the ends, wherever they come from.
#[derive(Args)]
pub struct PlacingArgs {
    /// The heading of each start that has none, such as a marker: E, or on a map with coordinates 90deg
    #[arg(long, value_name = "HEADING", allow_hyphen_values = true)]
    pub from_heading: Option<String>,
    /// The heading of each goal that has none
    #[arg(long, value_name = "HEADING", allow_hyphen_values = true)]
    pub to_heading: Option<String>,
    /// Move an end or waypoint that is closed to the nearest open cell within this ground distance
    #[arg(long, value_name = "DISTANCE", allow_negative_numbers = true, value_parser = super::amount)]
    pub snap: Option<f64>,
}

/// The same, with its headings as they are on the map.
#[derive(Clone, Copy)]
pub struct Placing {
    pub from_heading: Option<Heading>,
    pub to_heading: Option<Heading>,
    pub snap: Option<f64>,
}

impl PlacingArgs {
    pub fn on(&self, map: &Map) -> Result<Placing> {
        let heading = |flag: &'static str, text: Option<&str>| {
            let Some(text) = text else { return Ok(None) };
            console::notes(map.note_on_position(text).map(|it| format!("{flag}: {it}")).as_slice());
            map.parse_heading(text, Coordinates::World).map(Some).context(flag)
        };
        Ok(Placing {
            from_heading: heading("--from-heading", self.from_heading.as_deref())?,
            to_heading: heading("--to-heading", self.to_heading.as_deref())?,
            snap: self.snap,
        })
    }
}

/// The ends and waypoints of a question.
#[derive(Clone, Default)]
pub struct Ends {
    pub starts: Vec<Position>,
    pub goals: Vec<Position>,
    pub via: Vec<Site>,
}

impl EndArgs {
    /// The files that ends are read from.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.from_file.iter().chain(&self.to_file).map(|path| input::file(path))
    }

    /// Places the ends, and the waypoints `via`, on the map.
    pub fn resolve(&self, via: &[String], job: &Job) -> Result<Ends> {
        let (map, coordinates) = (&job.map, job.coordinates);
        let place = |flag: &'static str, text: &str| {
            let position = map.parse_position(text, coordinates).context(flag);
            let note = position.as_ref().ok().and_then(|_| map.note_on_position(text));
            console::notes(note.map(|note| format!("{flag}: {note}")).as_slice());
            position
        };
        let waypoint = |text: &str| {
            let pose = place("--via", text)?;
            ensure!(pose.heading.is_none(), "--via: a waypoint takes no heading, as {text} has");
            Ok(pose.site)
        };
        let ends = |flag, texts: &[String], files: &[PathBuf]| -> Result<Vec<Position>> {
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
                // A long list is taken over, not copied.
                let mut more = file.into_positions();
                more.splice(..0, ends);
                ends = more;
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
    /// Gives the ends their headings and snaps them. It says which have moved.
    pub fn place(&mut self, placing: Placing, adviser: Adviser) -> Result<Vec<Note>> {
        let Ends { starts, goals, via } = self;
        for (ends, heading) in [(&mut *starts, placing.from_heading), (goals, placing.to_heading)] {
            ends.iter_mut().for_each(|end| end.heading = end.heading.or(heading));
        }
        let moves = placing.snap.map(|distance| adviser.snap(starts, goals, via, distance));
        Ok(moves.transpose()?.unwrap_or_default())
    }

    pub fn to_query(&self) -> Query {
        let query = Query::new().from_any(self.starts.iter().copied());
        query.to_any(self.goals.iter().copied()).via_all(self.via.iter().copied())
    }
}
