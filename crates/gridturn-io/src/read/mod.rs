//! Reading maps, queries, routes and rules.

mod legend;
mod options;

use std::path::Path;

use gridturn::{Cell, Grid, Heading, Pose, Query, Rules};
pub use legend::Legend;
pub use options::{Cells, Format, ReadOptions, Separator, Unknown};

use crate::error::{Error, Result};
use crate::{Coordinates, Map};

fn bytes_of(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(|error| Error::os(error).in_file(path.display()))
}

/// Reads the map in a file, and any file that belongs with it.
pub fn load(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Map> {
    let path = path.as_ref();
    let mut map = read(&bytes_of(path)?, &path.display().to_string(), options)?;
    map.sources.push(path.into());
    Ok(map)
}

/// Reads a map that is already in memory. `name` stands for the file in errors and notes.
pub fn read(bytes: &[u8], name: &str, _options: &ReadOptions) -> Result<Map> {
    let text = String::from_utf8_lossy(bytes);
    let rows: Vec<&str> = text.lines().collect();
    let cells: Vec<char> = rows.iter().flat_map(|row| row.chars()).filter(|c| *c != ' ').collect();
    let cols = cells.len() / rows.len().max(1);
    let mask = |set: &str| cells.iter().map(|c| set.contains(*c)).collect::<Vec<_>>();
    let marked = |set| {
        (0..cells.len())
            .filter(|&at| str::contains(set, cells[at]))
            .map(|at| Cell::new(at / cols, at % cols))
            .collect::<Vec<_>>()
    };
    let build = || {
        let mut grid =
            Grid::new(rows.len(), cols)?.with_walls(&mask("#1"))?.with_no_turn(&mask("+2"))?;
        for (flow, symbol) in
            [(Heading::E, ">"), (Heading::S, "v"), (Heading::W, "<"), (Heading::N, "^")]
        {
            grid = grid.with_one_way(flow, &mask(symbol))?;
        }
        grid.with_markers(&marked("S"), &marked("EG"))
    };
    Ok(Map::new(build().map_err(|error| Error::from(error).in_file(name))?, None))
}

/// The queries of a file, in order.
#[derive(Clone, Debug)]
pub struct QueryFile {
    queries: Vec<Result<QueryLine>>,
    notes: Vec<String>,
}

impl QueryFile {
    /// Each query, or what is wrong with it; such an error names its line.
    pub fn queries(&self) -> &[Result<QueryLine>] {
        &self.queries
    }

    /// What the user should be told, such as the lines and columns that were skipped.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

/// One query of a file.
#[derive(Clone, Debug)]
pub struct QueryLine {
    line: usize,
    query: Query,
    start: Pose,
    goal: Pose,
}

impl QueryLine {
    /// Its line in the file, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Where it starts.
    pub fn start(&self) -> Pose {
        self.start
    }

    /// Where it ends.
    pub fn goal(&self) -> Pose {
        self.goal
    }

    /// The query to give a router: the start, the goal and any waypoints.
    pub fn to_query(&self) -> Query {
        self.query.clone()
    }
}

/// Reads the queries in a Moving AI `.scen`, a CSV or JSON Lines, for use on `map`.
pub fn load_queries(
    path: impl AsRef<Path>,
    map: &Map,
    coordinates: Coordinates,
) -> Result<QueryFile> {
    let path = path.as_ref();
    read_queries(&bytes_of(path)?, &path.display().to_string(), map, coordinates)
}

/// Like [`load_queries`], from memory. `name` stands for the file in errors and notes.
pub fn read_queries(
    _bytes: &[u8],
    name: &str,
    _map: &Map,
    _coordinates: Coordinates,
) -> Result<QueryFile> {
    Err(Error::input("query files cannot be read yet").in_file(name))
}

/// A route as a file gives it.
#[derive(Clone, Debug)]
pub struct RouteFile {
    cells: Vec<Cell>,
    start: Option<Pose>,
    goal: Option<Pose>,
    via: Vec<Cell>,
    reached: bool,
    notes: Vec<String>,
}

impl RouteFile {
    /// The cells in order; there is at least one.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The start, where the file names one.
    pub fn start(&self) -> Option<Pose> {
        self.start
    }

    /// The goal, where the file names one.
    pub fn goal(&self) -> Option<Pose> {
        self.goal
    }

    /// The waypoints that the file names.
    pub fn via(&self) -> &[Cell] {
        &self.via
    }

    /// False where the file says that the route only came as close to its goal as it could.
    pub fn reached(&self) -> bool {
        self.reached
    }

    /// What the user should be told, such as the lines that were skipped.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

/// Reads a route on `map`: what `gridturn route --json` wrote, or a CSV of cells.
pub fn load_route(
    path: impl AsRef<Path>,
    map: &Map,
    coordinates: Coordinates,
) -> Result<RouteFile> {
    let path = path.as_ref();
    read_route(&bytes_of(path)?, &path.display().to_string(), map, coordinates)
}

/// Like [`load_route`], from memory. `name` stands for the file in errors and notes.
pub fn read_route(
    _bytes: &[u8],
    name: &str,
    _map: &Map,
    _coordinates: Coordinates,
) -> Result<RouteFile> {
    Err(Error::input("route files cannot be read yet").in_file(name))
}

/// Lays the rules in a file over `base`.
pub fn load_rules(path: impl AsRef<Path>, base: Rules) -> Result<Rules> {
    let path = path.as_ref();
    read_rules(&bytes_of(path)?, &path.display().to_string(), base)
}

/// Like [`load_rules`], from memory. `name` stands for the file in errors.
pub fn read_rules(bytes: &[u8], name: &str, base: Rules) -> Result<Rules> {
    base.with_toml(&String::from_utf8_lossy(bytes))
        .map_err(|error| Error::from(error).in_file(name))
}
