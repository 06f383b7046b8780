//! The coordinates that GIS files are written and read in.

use std::cell::OnceCell;

use gridturn::Cell;

use crate::crs::{Reprojection, System, Unit};
use crate::error::{Error, Result};
use crate::{Georef, Map};

// WGS 84, in metres.
const EQUATORIAL_RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 6.694_379_990_141_316e-3;

/// An X and a Y or, on a map, a column and a row measured from its top-left corner.
pub(crate) type Point = [f64; 2];

/// A map's place in the world, or a stand-in for it, so that all files of one map line up.
pub(crate) struct World<'a> {
    pub georef: Option<&'a Georef>,
    /// As [`Georef::transform`].
    pub transform: [f64; 6],
    rows: usize,
    cols: usize,
    is_in_degrees: OnceCell<bool>,
}

impl World<'_> {
    /// A map with no place of its own stands upright, with its bottom-left corner at 0,0.
    pub fn of(map: &Map) -> World<'_> {
        let (size, rows, cols) = (map.grid().cell_size(), map.grid().rows(), map.grid().cols());
        let upright = [0.0, size, 0.0, rows as f64 * size, 0.0, -size];
        let transform = map.georef().map_or(upright, Georef::transform);
        World { georef: map.georef(), transform, rows, cols, is_in_degrees: OnceCell::new() }
    }

    pub fn system(&self) -> Option<System> {
        self.georef.and_then(System::of)
    }

    pub fn names_a_system(&self) -> bool {
        self.georef.is_some_and(Georef::names_a_system)
    }

    /// The text for a `.prj` file: the map's own, or that of its system.
    pub fn wkt(&self) -> Option<String> {
        self.georef?.wkt().map(String::from).or_else(|| self.system()?.wkt)
    }

    /// The note for a file that names no system, if the map has one.
    pub fn note_of_loss(&self) -> Option<String> {
        let name = self.system().map_or("which its GeoTIFF spells out".into(), |it| it.name());
        self.names_a_system().then(|| {
            format!(
                "the map's reference system, {name}, could not be written; the coordinates are \
                 right, so assign it in the GIS"
            )
        })
    }

    /// The X and Y of a cell's centre.
    pub fn centre(&self, cell: Cell) -> Point {
        self.point([cell.col as f64 + 0.5, cell.row as f64 + 0.5])
    }

    /// The X and Y of a place on the map.
    pub fn point(&self, [col, row]: Point) -> Point {
        let [x, y] = self.offset(row, col);
        [self.transform[0] + x, self.transform[3] + y].map(|value| self.tidy(value))
    }

    /// The way from one cell to another, in the map's units.
    fn step(&self, from: Cell, to: Cell) -> Point {
        self.offset(to.row as f64 - from.row as f64, to.col as f64 - from.col as f64)
    }

    /// The length of a line through the centres of these cells.
    pub fn length(&self, cells: &[Cell]) -> f64 {
        let steps = cells.windows(2).map(|pair| self.step(pair[0], pair[1]));
        self.tidy(steps.map(|[x, y]| x.hypot(y)).sum())
    }

    /// The length of one step in the map's units or, on a map in degrees, in metres.
    pub fn ground_distance(&self, from: Cell, to: Cell) -> f64 {
        let [x, y] = self.step(from, to);
        if !self.is_in_degrees() {
            return x.hypot(y);
        }
        // The ellipsoid's two radii of curvature, at the middle of the step.
        let (sin, cos) = (self.centre(from)[1] + y / 2.0).to_radians().sin_cos();
        let squeeze = 1.0 - ECCENTRICITY_SQUARED * sin * sin;
        let across = EQUATORIAL_RADIUS / squeeze.sqrt();
        let along = across * (1.0 - ECCENTRICITY_SQUARED) / squeeze;
        (x * across * cos).hypot(y * along).to_radians()
    }

    /// Whether rows run west to east and follow each other north to south.
    pub fn is_north_up(&self) -> bool {
        let t = self.transform;
        t[2] == 0.0 && t[4] == 0.0 && t[1] > 0.0 && t[5] < 0.0
    }

    /// Whether left and right are swapped against the map as it is printed.
    pub fn is_mirrored(&self) -> bool {
        self.determinant() > 0.0
    }

    /// Rounds to about a billionth of a cell, which turns 1.2000000000000002 back into 1.2.
    pub fn tidy(&self, value: f64) -> f64 {
        let [x, y] = self.offset(0.0, 1.0);
        let scale = 10_f64.powi((9.0 - x.hypot(y).log10()).clamp(0.0, 22.0) as i32);
        match (value * scale).abs() < 1e15 {
            true => (value * scale).round() / scale,
            false => value,
        }
    }

    /// Points all over the map, its corners among them. A projection may bend the edges.
    pub fn spread(&self) -> impl Iterator<Item = Point> {
        let at = |part: usize, side: usize| part as f64 / 8.0 * side as f64;
        (0..81).map(move |part| self.point([at(part % 9, self.cols), at(part / 9, self.rows)]))
    }

    fn is_in_degrees(&self) -> bool {
        *self.is_in_degrees.get_or_init(|| self.georef.and_then(Georef::unit) == Some(Unit::Degree))
    }

    fn place(&self, [x, y]: Point) -> Point {
        let t = self.transform;
        let (x, y) = (x - t[0], y - t[3]);
        [x * t[5] - y * t[2], y * t[1] - x * t[4]].map(|scaled| scaled / self.determinant())
    }

    fn offset(&self, rows: f64, cols: f64) -> Point {
        let t = self.transform;
        [cols * t[1] + rows * t[2], cols * t[4] + rows * t[5]]
    }

    fn determinant(&self) -> f64 {
        let t = self.transform;
        t[1] * t[5] - t[2] * t[4]
    }
}

/// Finds another file's coordinates on a map.
pub(crate) struct Placement<'a> {
    world: World<'a>,
    /// Only where both have a reference system, and the two differ.
    reprojection: Option<Reprojection>,
    /// Whether the file has a system and the map has none to bring it into.
    is_guess: bool,
}

impl<'a> Placement<'a> {
    /// Where the file or the map has no system, their coordinates are taken to be the same.
    pub fn new(map: &'a Map, system: Option<System>) -> Result<Placement<'a>> {
        let world = World::of(map);
        let (reprojection, is_guess) = match (system, world.system()) {
            (Some(from), Some(to)) => (Reprojection::between(&from, &to)?, false),
            (from, _) => (None, from.is_some()),
        };
        Ok(Placement { world, reprojection, is_guess })
    }

    /// The column and the row, which may be off the map. A projection does not reach everywhere.
    pub fn place(&self, point: Point) -> Option<Point> {
        let point = self.reprojection.as_ref().map_or(Some(point), |into| into.forward(point))?;
        Some(self.world.place(point)).filter(|at| at.iter().all(|part| part.abs() < 1e15))
    }

    /// What may be added to an X without moving it. Some maps count longitude from 0 to 360.
    pub fn turns(&self) -> &'static [f64] {
        let are_degrees = self.reprojection.is_none() && self.world.is_in_degrees();
        if are_degrees { &[0.0, 360.0, -360.0] } else { &[0.0] }
    }

    /// What the user should be told about the positions.
    pub fn caveat(&self) -> Option<&'static str> {
        self.reprojection.as_ref()?.caveat()
    }

    /// The cell that holds a point.
    pub fn cell(&self, point: Point) -> Result<Cell> {
        // Rounding must not push a point on a cell's edge into the cell before it.
        let index = |at: f64, side| Some(at + 1e-9).filter(|at| (0.0..side as f64).contains(at));
        let cell = self.turns().iter().find_map(|turn| {
            let [col, row] = self.place([point[0] + turn, point[1]])?;
            let (row, col) = (index(row, self.world.rows)?, index(col, self.world.cols)?);
            Some(Cell::new(row as usize, col as usize))
        });
        cell.ok_or_else(|| {
            let ([x, y], cause) = (point, self.cause_of_miss(&Bounds::of([point])));
            Error::input(format!("{x},{y} is off the map{cause}"))
        })
    }

    /// The map's extent, in the file's coordinates.
    pub fn extent(&self) -> Bounds {
        let back = |at| self.reprojection.as_ref().map_or(Some(at), |into| into.backward(at));
        Bounds::of(self.world.spread().filter_map(back))
    }

    /// The end of a sentence that says that something is off the map.
    pub fn cause_of_miss(&self, missing: &Bounds) -> String {
        let extent = self.extent();
        let swapped = Bounds::of([missing.0, missing.1].map(|[x, y]| [y, x]));
        let hint = match self.world.georef {
            _ if swapped.meets(&extent) => "; are X and Y swapped? Longitude comes before latitude",
            None => "; the map has no coordinates, so its bottom-left corner is at 0,0",
            Some(_) if self.is_guess => {
                "; the map's reference system is not known, so nothing can be reprojected to it"
            }
            Some(_) => "",
        };
        format!(", which in this file's coordinates spans {extent}{hint}")
    }
}

/// The least and the greatest X and Y of some points.
pub(crate) struct Bounds(Point, Point);

impl Bounds {
    pub fn of(points: impl IntoIterator<Item = Point>) -> Bounds {
        let none = Bounds([f64::INFINITY; 2], [f64::NEG_INFINITY; 2]);
        points.into_iter().fold(none, |Bounds(low, high), [x, y]| {
            Bounds([low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)])
        })
    }

    pub fn meets(&self, other: &Bounds) -> bool {
        (0..2).all(|axis| self.0[axis] <= other.1[axis] && other.0[axis] <= self.1[axis])
    }

    /// With its own width and height added on every side.
    pub fn widened(&self) -> Bounds {
        let beyond = |from: Point, to: Point| [0, 1].map(|axis| 2.0 * to[axis] - from[axis]);
        Bounds(beyond(self.1, self.0), beyond(self.0, self.1))
    }
}

impl std::fmt::Display for Bounds {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [[left, bottom], [right, top]] =
            [self.0, self.1].map(|point| point.map(|value| (value * 1e5).round() / 1e5));
        write!(f, "{left},{bottom} to {right},{top}")
    }
}
