//! Fields and corridors as ESRI ASCII grids.

use std::fmt;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::file::Target;
use super::text::{Joined, Number};
use super::world::World;
use super::{NO_DATA, crs};
use crate::Map;
use crate::answer::{Band, Raster};
use crate::error::{Error, Result};

/// Writes the grid, and beside it a `.prj` file where the reference system can be spelt out.
pub(super) fn save(path: &Path, target: &Target, map: &Map, raster: &Raster) -> Result<()> {
    let world = World::of(map);
    if !world.is_north_up() {
        return Err(Error::input(
            "this map is rotated or mirrored, which an .asc grid cannot say; use .tif",
        ));
    }
    let prj = path.with_extension("prj");
    // The map's own .prj may have this very name, and then there is nothing to write.
    let is_new =
        |wkt: &String| fs::read_to_string(&prj).map_or(true, |old| old.trim() != wkt.trim());
    let Some(wkt) = map.georef().and_then(crs::wkt).filter(is_new) else {
        return target.write(|out| write(out, &world, raster));
    };
    let in_prj = |error: Error| error.in_file(prj.display());
    let sidecar = Target::new(&prj, map.sources()).map_err(in_prj)?;
    target.write(|out| write(out, &world, raster))?;
    sidecar.write(|out| out.write_all(wkt.as_bytes())).map_err(in_prj)
}

fn write(out: &mut impl Write, world: &World, raster: &Raster) -> io::Result<()> {
    let [left, width, _, top, _, step_down] = world.transform;
    let (height, bottom) = (-step_down, world.tidy(top + raster.rows as f64 * step_down));
    writeln!(out, "ncols {}\nnrows {}", raster.cols, raster.rows)?;
    writeln!(out, "xllcorner {left}\nyllcorner {bottom}")?;
    match (width - height).abs() <= 1e-12 * width {
        true => writeln!(out, "cellsize {width}")?,
        // Not ESRI's own, but GDAL reads and writes it.
        false => writeln!(out, "dx {width}\ndy {height}")?,
    }
    writeln!(out, "NODATA_value {NO_DATA}")?;
    (0..raster.rows).try_for_each(|row| {
        let costs = raster.row(Band::default(), row);
        writeln!(out, "{}", Joined(costs.iter().copied().map(Cost), " "))
    })
}

struct Cost(f64);

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            cost if !cost.is_finite() => NO_DATA.fmt(f),
            // A grid of nothing but whole numbers is read into 32 bits, where these would wrap.
            cost if cost > f64::from(i32::MAX) => write!(f, "{cost:e}"),
            cost => Number(cost, "").fmt(f),
        }
    }
}
