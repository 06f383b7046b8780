//! Routes that a user brings: our own JSON, a table of cells, or a GeoJSON line.

use std::path::Path;

use gridturn::{Cell, Heading, Pose, Position, Site};
use serde_json::value::RawValue;

use super::Positions;
use super::csv::{Columns, has_header};
use super::geojson::{Vectors, is_geojson};
use super::json::{self, LineFinder, Object};
use super::line::{self, Vertex};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::message::{Advice, NoteList, message};
use crate::read::spelling::quoted;
use crate::read::{Notes, encoding, unsupported};
use crate::{Coordinates, Map};

/// The newest `format` of route JSON that can be read.
const FORMAT: f64 = 1.0;

const COLUMNS: Columns = Columns {
    cells: &["row", "col"],
    world: &["x", "y"],
    optional: &[],
    layers: &["layer"],
    flat_too: false,
};

/// A route as a file gives it.
#[derive(Clone, Debug)]
pub struct RouteFile {
    cells: Sites,
    start: Option<Position>,
    goal: Option<Position>,
    via: Sites,
    reached: bool,
    notes: NoteList,
    drawing: Option<Drawing>,
}

/// Sites that can also be lent as a slice of cells.
#[derive(Clone, Debug, Default)]
pub(super) struct Sites {
    cells: Vec<Cell>,
    /// It ends at the last that is above layer 0.
    layers: Vec<u32>,
}

impl Sites {
    pub fn push(&mut self, site: Site, budget: &Budget) -> Result<()> {
        if site.layer > 0 {
            budget.reserve(&mut self.layers, self.cells.capacity())?;
            self.layers.resize(self.cells.len(), 0);
            self.layers.push(site.layer as u32);
        }
        budget.push(&mut self.cells, site.cell())
    }

    fn iter(&self) -> impl ExactSizeIterator<Item = Site> + Clone {
        let layer = |at: usize| self.layers.get(at).map_or(0, |&layer| layer as usize);
        self.cells
            .iter()
            .enumerate()
            .map(move |(at, &cell)| Site { layer: layer(at), ..cell.into() })
    }
}

/// A line, kept so that it can be followed again with other headings.
#[derive(Clone, Debug)]
struct Drawing {
    vertices: Vec<Vertex>,
    name: String,
    caveat: Option<&'static str>,
    max_memory: Option<u64>,
}

impl Drawing {
    /// Its cells, and the notes on them.
    fn follow(&self, headings: &[Heading]) -> Result<(Sites, NoteList)> {
        let followed = line::follow(&self.vertices, headings, &Budget::new(self.max_memory));
        let (cells, rough) = followed.map_err(|error| error.in_file(&self.name))?;
        let mut notes = Notes::new(&self.name);
        self.caveat.into_iter().for_each(|caveat| notes.add(caveat));
        if rough > 0 {
            notes.add(format_args!(
                "the line leaves the headings in {rough} of its {} stretches; there the route takes \
                 the nearest cells, and pays for the turns between them",
                self.vertices.len() - 1
            ));
        }
        Ok((cells, notes.finished()))
    }
}

impl RouteFile {
    /// The cells in order; there is at least one.
    pub fn cells(&self) -> &[Cell] {
        &self.cells.cells
    }

    /// The start, where the file names one.
    pub fn start(&self) -> Option<Pose> {
        self.start.map(Position::pose)
    }

    /// The goal, where the file names one.
    pub fn goal(&self) -> Option<Pose> {
        self.goal.map(Position::pose)
    }

    /// The waypoints that the file names.
    pub fn via(&self) -> &[Cell] {
        &self.via.cells
    }

    /// The cells with their layers.
    pub fn sites(&self) -> impl ExactSizeIterator<Item = Site> + Clone {
        self.cells.iter()
    }

    /// The start with its layer.
    pub fn start_position(&self) -> Option<Position> {
        self.start
    }

    /// The goal with its layer.
    pub fn goal_position(&self) -> Option<Position> {
        self.goal
    }

    /// The waypoints with their layers.
    pub fn via_sites(&self) -> impl ExactSizeIterator<Item = Site> + Clone {
        self.via.iter()
    }

    /// False where the file says that the route only came as close to its goal as it could.
    pub fn reached(&self) -> bool {
        self.reached
    }

    /// What the user should be told, such as the lines that were skipped.
    pub fn notes(&self) -> &[String] {
        self.notes.with_flags()
    }

    /// The notes, with each option that they name as `spell` writes it.
    pub fn notes_worded(&self, spell: impl Fn(&Advice) -> String) -> Vec<String> {
        self.notes.worded(spell)
    }

    /// Follows a GeoJSON line with steps of these headings, which should be those of the rules.
    ///
    /// Until then, a stretch that was drawn at any angle is followed with eight. A file of cells
    /// stays as it is.
    pub fn along(mut self, headings: &[Heading]) -> Result<RouteFile> {
        if let Some(drawing) = &self.drawing {
            (self.cells, self.notes) = drawing.follow(headings)?;
        }
        Ok(self)
    }

    fn of(cells: Sites) -> RouteFile {
        RouteFile {
            cells,
            start: None,
            goal: None,
            via: Sites::default(),
            reached: true,
            notes: NoteList::default(),
            drawing: None,
        }
    }
}

/// Reads a route on `map`: what `gridturn route --json` wrote, a CSV of cells, or a GeoJSON line.
pub fn load_route(
    path: impl AsRef<Path>,
    map: &Map,
    coordinates: Coordinates,
) -> Result<RouteFile> {
    let (path, budget) = (path.as_ref(), map.budget()?);
    let name = path.display().to_string();
    decode(&budget.read_file(path)?, &name, Positions { map, coordinates }, &budget)
}

/// Like [`load_route`], from memory. `name` stands for the file in errors and notes.
pub fn read_route(
    bytes: &[u8],
    name: &str,
    map: &Map,
    coordinates: Coordinates,
) -> Result<RouteFile> {
    decode(bytes, name, Positions { map, coordinates }, &map.budget()?)
}

fn decode(bytes: &[u8], name: &str, positions: Positions, budget: &Budget) -> Result<RouteFile> {
    let read = || {
        let text = encoding::plain_text(bytes, budget)?;
        if text.trim().is_empty() {
            return Err(Error::input("the file is empty"));
        }
        let is_json = text.lines().take(32).any(|line| line.trim_start().starts_with(['{', '[']));
        let route = if is_geojson(&text) {
            from_line(&text, name, positions.in_world(), budget)?
        } else if is_json {
            from_json(&text, positions, budget)?
        } else {
            from_table(&text, name, positions, budget)?
        };
        match route.cells().is_empty() {
            true => Err(Error::input("there is no route here: it has no cells")),
            false => Ok(route),
        }
    };
    read().map_err(|error| error.in_file(name))
}

fn from_table(text: &str, name: &str, positions: Positions, budget: &Budget) -> Result<RouteFile> {
    if has_header(text, &["yaw", "reverse"]) && !has_header(text, COLUMNS.cells) {
        return Err(Error::input(message![
            "this table holds poses, which are not cells; save the route as JSON, or without ",
            Advice::named("poses"),
        ]));
    }
    let (mut cells, mut notes) = (Sites::default(), Notes::new(name));
    let (records, positions) = COLUMNS.read(text, positions, &mut notes)?;
    for record in records {
        let cell =
            record.fields.and_then(|fields| positions.site(&fields[2], &fields[0], &fields[1]));
        cells.push(cell.map_err(|error| error.at_line(record.line))?, budget)?;
    }
    Ok(RouteFile { notes: notes.finished(), ..RouteFile::of(cells) })
}

fn from_line(text: &str, name: &str, positions: Positions, budget: &Budget) -> Result<RouteFile> {
    let map = positions.map;
    let vectors = Vectors::parse(text, budget)?;
    let placement = vectors.placement(map)?;
    let vertices = line::vertices(&vectors, &placement, map)?;
    let (Some(first), Some(last)) = (vertices.first(), vertices.last()) else {
        return Err(Error::input("there is no route here: it has no LineString"));
    };
    // The line itself says where it starts and ends, since it may have been edited.
    let end = |vertex: &Vertex, key| -> Result<Option<Position>> {
        let facing = line::parts(&vectors).next().map(|part| part.property(key));
        let heading = positions.heading(&facing.unwrap_or_default())?;
        Ok(heading.map(|heading| Position { site: vertex.site, heading: Some(heading) }))
    };
    let (start, goal) = (end(first, "from_heading")?, end(last, "to_heading")?);
    let (caveat, max_memory) = (placement.caveat(), map.max_memory);
    let drawing = Some(Drawing { vertices, name: name.into(), caveat, max_memory });
    use Heading::{E, N, NE, NW, S, SE, SW, W};
    RouteFile { start, goal, drawing, ..RouteFile::of(Sites::default()) }
        .along(&[E, SE, S, SW, W, NW, N, NE])
}

fn from_json(text: &str, positions: Positions, budget: &Budget) -> Result<RouteFile> {
    let whole: &RawValue = serde_json::from_str(text).map_err(|error| {
        let line = error.line();
        json::malformed(error).at_line(line)
    })?;
    json::admit(whole, budget)?;
    let at = |value, error: Error| error.at_line(LineFinder::new(text).line_of(value));
    let cells = |list, positions| -> Result<Sites> {
        let mut sites = Sites::default();
        for value in json::list(list).map_err(|error| at(list, error))? {
            sites.push(json::site(value, positions).map_err(|error| at(value, error))?, budget)?;
        }
        Ok(sites)
    };
    if whole.get().starts_with('[') {
        return Ok(RouteFile::of(cells(whole, positions)?));
    }
    let object = Object::parse(whole.get())?;
    if let Some(format) = object.get("format")
        && super::number(&json::scalar(format)).is_none_or(|number| number > FORMAT)
    {
        let feature = format!("route format {}", quoted(format.get()));
        return Err(at(format, unsupported(feature, "it needs a newer gridturn")));
    }
    object.refuse_slips(&["cells", "from", "to", "via", "reached"])?;
    // Our own JSON holds cells, even where the question was asked in world positions.
    let positions = positions.in_cells();
    let list = |key| object.get(key).map_or(Ok(Sites::default()), |list| cells(list, positions));
    let pose = |key| {
        object
            .get(key)
            .map(|value| json::position(value, positions).map_err(|error| at(value, error)))
            .transpose()
    };
    Ok(RouteFile {
        start: pose("from")?,
        goal: pose("to")?,
        via: list("via")?,
        reached: object
            .get("reached")
            .is_none_or(|value| !json::scalar(value).eq_ignore_ascii_case("false")),
        ..RouteFile::of(list("cells")?)
    })
}
