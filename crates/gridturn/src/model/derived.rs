//! What the rules derive from the walls and weights of a map.
//!
//! A new model derives the whole map, and an edit the area round it, by the same function.

use std::sync::Arc;

use super::distance::Vicinity;
use super::footprint::Footprints;
use super::room::Room;
use crate::map::{Area, Bits, Cell, Grid};
use crate::rules::Rules;
use crate::support::{Meter, Result, memory};

/// Each part is `None` where no rule asks for it.
#[derive(Clone)]
pub(super) struct Derived {
    /// The open cells that the clearance leaves, and those of them where a unit of some size fits.
    cleared: Option<Bits>,
    roomy: Option<Bits>,
    /// The weights with the standoff.
    pub weights: Option<Arc<Vec<f64>>>,
    /// What a body must keep within, or else an arc.
    pub room: Option<Room>,
}

impl Derived {
    pub fn new(
        grid: &Grid,
        rules: &Rules,
        footprints: Option<&Footprints>,
        meter: &mut Meter<'_>,
    ) -> Result<Derived> {
        let shape = grid.shape;
        let cells = |wanted: bool| wanted.then(|| Bits::empty(shape)).transpose();
        let weights = rules.has_standoff().then(|| memory::zeroed(shape.height() * shape.cols));
        let mut derived = Derived {
            cleared: cells(clearance(grid, rules).reach() != [0; 3])?,
            roomy: cells(rules.size != (1, 1))?,
            weights: weights.transpose()?.map(Arc::new),
            room: footprints.map(|footprints| Room::new(shape, footprints.widest)).transpose()?,
        };
        derived.refresh(grid, rules, &mut [shape.whole()], meter)?;
        Ok(derived)
    }

    #[inline(always)]
    pub fn cleared<'a>(&'a self, grid: &'a Grid) -> &'a Bits {
        self.cleared.as_ref().unwrap_or(&grid.open)
    }

    #[inline(always)]
    pub fn open<'a>(&'a self, grid: &'a Grid) -> &'a Bits {
        self.roomy.as_ref().unwrap_or(self.cleared(grid))
    }

    /// How many layers, rows and columns from an edit something may change.
    pub fn reach(grid: &Grid, rules: &Rules) -> [usize; 3] {
        let (closed, size) = (clearance(grid, rules).reach(), [1, rules.size.0, rules.size.1]);
        let weighed = if rules.has_standoff() { standoff(grid, rules).reach() } else { [0; 3] };
        std::array::from_fn(|axis| closed[axis].saturating_add(size[axis] - 1).max(weighed[axis]))
    }

    /// Derives all that depends on some areas of the map, and widens each to hold that.
    /// A part may read those before it, so each is finished everywhere first.
    pub fn refresh(
        &mut self,
        grid: &Grid,
        rules: &Rules,
        areas: &mut [Area],
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let (shape, reach) = (grid.shape, Derived::reach(grid, rules));
        areas.iter_mut().for_each(|area| *area = shape.widened(area, reach));
        if let Some(cleared) = &mut self.cleared {
            let (near, mut cleared) = (clearance(grid, rules), cleared.edit()?);
            for area in &*areas {
                near.scan(grid, area, meter, |first, distances| {
                    for (col, &squared) in (first.col..).zip(distances) {
                        cleared.set(Cell { col, ..first }, squared > near.radius * near.radius);
                    }
                })?;
            }
        }
        if let Some(roomy) = &mut self.roomy {
            let open = self.cleared.as_ref().unwrap_or(&grid.open);
            areas
                .iter()
                .try_for_each(|area| fit_size(open, roomy, grid, rules.size, area, meter))?;
        }
        if let Some(weights) = &mut self.weights {
            let weights = memory::unshared(weights)?;
            for area in &*areas {
                standoff(grid, rules).scan(grid, area, meter, |first, distances| {
                    for (at, &squared) in (shape.index(first)..).zip(distances) {
                        let nearness = (1.0 - squared.sqrt() / rules.standoff).max(0.0);
                        let weight = grid.weights.as_ref().map_or(1.0, |weights| weights[at]);
                        weights[at] =
                            (weight * (1.0 + rules.standoff_cost * nearness)).min(f64::MAX);
                    }
                })?;
            }
        }
        match &mut self.room {
            Some(room) => {
                let open =
                    self.roomy.as_ref().or(self.cleared.as_ref()).filter(|_| rules.body.is_none());
                room.refresh(open.unwrap_or(&grid.open), areas, meter)
            }
            None => Ok(()),
        }
    }
}

/// The clearance, in cells.
fn clearance(grid: &Grid, rules: &Rules) -> Vicinity {
    let (shape, scale) = (grid.shape, grid.scale);
    let layer = scale
        .layer_height
        .filter(|_| shape.is_layered())
        .map(|height| height / grid.middle_sides().1);
    let cells = rules.clearance.max(rules.clearance_distance / scale.size);
    let most = (shape.rows + shape.cols) as f64 + layer.unwrap_or(0.0) * shape.layers as f64;
    // The bound is inclusive, yet 0.15 / 0.05 falls just short of 3.
    Vicinity {
        radius: (cells * (1.0 + 1e-12)).min(most),
        spacing: [layer.unwrap_or(f64::INFINITY), 1.0, 1.0],
    }
}

/// The standoff, on the ground.
fn standoff(grid: &Grid, rules: &Rules) -> Vicinity {
    let (height, width) = grid.middle_sides();
    Vicinity {
        radius: rules.standoff.min(1e150),
        spacing: [grid.scale.layer_height.unwrap_or(f64::INFINITY), height, width],
    }
}

/// Marks in an area the cells from which so many rows and columns are all open.
fn fit_size(
    open: &Bits,
    roomy: &mut Bits,
    grid: &Grid,
    (rows, cols): (usize, usize),
    area: &Area,
    meter: &mut Meter<'_>,
) -> Result<()> {
    let (mut roomy, right) = (roomy.edit()?, (area.cols.end + cols - 1).min(grid.cols()));
    for band in area.bands(grid.shape) {
        // For each column, how many rows from this one down have room across.
        let mut depths = vec![0; right - area.cols.start];
        for row in (band.start..band.end + rows - 1).rev() {
            meter.spend(1 + depths.len() / 8)?;
            let mut across = 0;
            for (col, depth) in (area.cols.start..right).zip(&mut depths).rev() {
                across = if open.contains(Cell::new(row, col)) { across + 1 } else { 0 };
                *depth = if across >= cols { *depth + 1 } else { 0 };
                if row < band.end && col < area.cols.end {
                    roomy.set(Cell::new(row, col), *depth >= rows);
                }
            }
        }
    }
    Ok(())
}
