//! Fields and corridors as ESRI ASCII grids.

use std::fmt;
use std::io::{self, Write};

use super::NO_DATA;
use super::text::{Joined, Number};
use crate::answer::Raster;
use crate::error::{Error, Result};
use crate::world::World;

pub(super) fn check(world: &World, layers: usize) -> Result<()> {
    if layers > 1 {
        let cause = format!("an .asc grid holds one layer, and this map has {layers}; use .tif");
        return Err(Error::input(cause));
    }
    world.is_north_up().then_some(()).ok_or_else(|| {
        Error::input("this map is rotated or mirrored, which an .asc grid cannot say; use .tif")
    })
}

pub(super) fn write(out: &mut impl Write, world: &World, raster: &Raster) -> io::Result<()> {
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
    let band = raster.bands()[0];
    (0..raster.rows).try_for_each(|row| {
        let costs = raster.row(band, row);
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
