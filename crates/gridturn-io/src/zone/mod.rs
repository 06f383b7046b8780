//! Zones: areas from another file, painted over a map.

mod mask;
mod paint;

use std::iter::repeat;
use std::path::Path;

use mask::Mask;
pub use paint::Paint;

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::message::message;
use crate::read::{Figure, Vectors, geojson_text};
use crate::world::{Bounds, Placement, Point, World};
use crate::{Map, ReadOptions, Unknown};

/// A wall longer than this many cells is placed in pieces, since a projection may bend it.
const PIECE: usize = 16;

type Caveat = Option<&'static str>;

impl Map {
    /// Paints the zone in a file over whatever the map has there, on every layer.
    ///
    /// The file is GeoJSON, which is reprojected to the map, and whose shapes take every cell that
    /// they touch. Or it is another map, placed by its coordinates, whose walls are the zone. It is
    /// an error if the zone takes no cell.
    pub fn with_zone(self, path: impl AsRef<Path>, paint: Paint) -> Result<Map> {
        let path = path.as_ref();
        let bytes = self.budget()?.read_file(path)?;
        self.painted(&bytes, &path.display().to_string(), Some(path), paint)
    }

    /// Like [`Map::with_zone`], from memory. `name` stands for the file in errors and notes.
    ///
    /// ```
    /// use gridturn_io::{Paint, ReadOptions, read};
    ///
    /// let fence = br#"{"type": "LineString", "coordinates": [[1.5, 0.5], [1.5, 1.5]]}"#;
    /// let map = read(b"...\n...\n", "example", &ReadOptions::new())?;
    /// let map = map.with_zone_from(fence, "fence", Paint::Wall)?;
    /// assert!(map.grid().is_blocked((0, 1)) && map.grid().is_blocked((1, 1)));
    /// # Ok::<(), gridturn_io::Error>(())
    /// ```
    pub fn with_zone_from(self, bytes: &[u8], name: &str, paint: Paint) -> Result<Map> {
        self.painted(bytes, name, None, paint)
    }

    fn painted(
        mut self,
        bytes: &[u8],
        name: &str,
        path: Option<&Path>,
        paint: Paint,
    ) -> Result<Map> {
        let budget = self.budget()?;
        let mut notes = Vec::new();
        let mut draw = || {
            let mut mask = Mask::new(self.grid().rows(), self.grid().cols(), &budget)?;
            let caveat = if let Some(text) = geojson_text(bytes, &budget)? {
                self.sources.extend(path.map(Into::into));
                add_shapes(&mut mask, &Vectors::parse(&text, &budget)?, &self, &budget)?
            } else {
                // Nav2 too keeps a robot out of a mask's occupied cells alone.
                let options = ReadOptions::new().unknown(Unknown::Open);
                let other = crate::read::read_map(bytes, name, path, &options, &budget)
                    .map_err(Error::beyond_options)?;
                self.sources.extend_from_slice(other.sources());
                add_walls(&mut mask, &other, &self, &budget)?
            };
            notes.extend(caveat.map(|caveat| message![name, ": ", caveat]));
            self.classes.iter_mut().for_each(|classes| classes.paint(&mask.cells));
            paint.admit(self.grid(), &budget).map(|()| mask)
        };
        let mask = draw().map_err(|error: Error| error.in_file(name))?;
        self.add_notes(notes);
        self.edited(|grid| paint.over(grid, &mask.cells)).map_err(|error| error.in_file(name))
    }
}

/// Like `add_walls`, it gives what the user should be told about the zone's place.
fn add_shapes(mask: &mut Mask, vectors: &Vectors, map: &Map, budget: &Budget) -> Result<Caveat> {
    if vectors.shapes.is_empty() {
        return Err(Error::input("the zone is empty: it has no polygons, lines or points"));
    }
    let placement = vectors.placement(map)?;
    // Far from its own area a projection gives nonsense, which could fall across the map.
    let near = placement.extent().widened();
    for (shape, turn) in
        placement.turns().iter().flat_map(|turn| vectors.shapes.iter().zip(repeat(turn)))
    {
        let turned = |[x, y]: Point| [x + turn, y];
        if !Bounds::of(shape.points().map(turned)).meets(&near) {
            continue;
        }
        let place =
            |point| placed(turned(point), &placement).map_err(|error| error.at_line(shape.line));
        let paths = shape.paths.iter().map(|path| path.iter().copied().map(place).collect());
        let paths: Vec<Vec<Point>> = paths.collect::<Result<_>>()?;
        match shape.figure {
            Figure::Polygon => mask.add_polygon(&paths, budget)?,
            Figure::Line | Figure::Point => paths.iter().for_each(|path| mask.add_line(path)),
        }
    }
    verdict(mask, &placement, || Bounds::of(vectors.points()))
}

fn add_walls(mask: &mut Mask, other: &Map, map: &Map, budget: &Budget) -> Result<Caveat> {
    let (grid, world) = (other.grid(), World::of(other));
    let (rows, cols) = (grid.rows(), grid.cols());
    if grid.layers() > 1 {
        return Err(Error::input("a zone is flat, and this map has layers"));
    }
    let is_placed = other.georef().is_some() && map.georef().is_some();
    if !is_placed && (rows, cols) != (map.grid().rows(), map.grid().cols()) {
        return Err(Error::input(format!(
            "the zone is {rows}×{cols} and the map is {}×{}; they must be of one size unless both \
             have coordinates",
            map.grid().rows(),
            map.grid().cols()
        )));
    }
    let (placement, mut has_walls) = (Placement::new(map, world.system())?, false);
    let place =
        |corner| if is_placed { placement.place(world.point(corner)) } else { Some(corner) };
    for row in 0..rows {
        let mut col = 0;
        while col < cols {
            let len = (col..cols).take(PIECE).take_while(|&at| grid.is_blocked((row, at))).count();
            if len > 0 {
                has_walls = true;
                let corners = [(col, row), (col + len, row), (col + len, row + 1), (col, row + 1)];
                let ring = corners.iter().map(|&(col, row)| place([col as f64, row as f64]));
                mask.add_polygon(ring.collect::<Option<Vec<_>>>().as_slice(), budget)?;
            }
            col += len.max(1);
        }
    }
    if !has_walls {
        return Err(Error::input(
            "the zone is this map's walls, and it has none; in a GIS raster they are the no-data cells",
        ));
    }
    verdict(mask, &placement, || {
        let cells = (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col)));
        Bounds::of(cells.filter(|&at| grid.is_blocked(at)).map(|at| world.centre(at.into())))
    })
}

fn placed([x, y]: Point, placement: &Placement) -> Result<Point> {
    placement.place([x, y]).ok_or_else(|| {
        Error::input(format!(
            "{x},{y} is too far away to be placed on the map; cut the zone down, as \
             `ogr2ogr -clipsrc` does"
        ))
    })
}

fn verdict(mask: &Mask, placement: &Placement, zone: impl Fn() -> Bounds) -> Result<Caveat> {
    if mask.cells.contains(&true) {
        return Ok(placement.caveat());
    }
    let zone = zone();
    let cause = placement.cause_of_miss(&zone);
    Err(Error::input(format!("the zone spans {zone} and misses the map{cause}")))
}
