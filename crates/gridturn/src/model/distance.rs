//! How far each cell is from the nearest wall, which clearance and standoff both ask.

use crate::map::{Area, Cell, Grid};
use crate::support::{Meter, Result};

/// Walls within a radius, where a layer, a row and a column are each so far from the next.
#[derive(Clone, Copy)]
pub(super) struct Vicinity {
    pub radius: f64,
    /// The first is infinite where walls do not count across layers.
    pub spacing: [f64; 3],
}

/// For a column of a layer, the last wall above the row in hand and the next from it on.
type Walls = (Option<usize>, Option<usize>);

impl Vicinity {
    /// The layers, rows and columns that it reaches.
    pub fn reach(&self) -> [usize; 3] {
        self.spacing.map(|spacing| (self.radius / spacing) as usize)
    }

    /// Gives `report` the first cell of each row of an area, and for that row the squared distances to the
    /// nearest walls. One beyond the radius may be given as infinite.
    ///
    /// In each column only the nearest wall matters, and its distance along a row is a parabola. So the
    /// time follows the area, whatever the radius on a flat map, and the memory its width.
    pub fn scan(
        &self,
        grid: &Grid,
        area: &Area,
        meter: &mut Meter<'_>,
        mut report: impl FnMut(Cell, &[f64]),
    ) -> Result<()> {
        let (shape, [layer_gap, row_gap, col_gap]) = (grid.shape, self.spacing);
        let near = shape.widened(area, self.reach());
        let next_wall = |layer: usize, from: usize, col: usize| {
            (from..near.rows.end)
                .find(|&row| !grid.open.contains(Cell::new(layer * shape.pitch + row, col)))
        };
        let (mut heights, mut distances) = (vec![0.0; near.cols.len()], vec![0.0; area.cols.len()]);
        let (mut walls, mut parabolas): (Vec<Walls>, _) = (Vec::new(), Vec::new());
        for layer in area.layers.clone() {
            let layers = shape
                .widened(&Area { layers: layer..layer + 1, ..area.clone() }, self.reach())
                .layers;
            walls.clear();
            for other in layers.clone() {
                for col in near.cols.clone() {
                    meter.spend(1 + near.rows.len() / 16)?;
                    walls.push((None, next_wall(other, near.rows.start, col)));
                }
            }
            for row in area.rows.clone() {
                meter.spend(1 + walls.len() / 4)?;
                heights.fill(f64::INFINITY);
                for (other, walls) in layers.clone().zip(walls.chunks_mut(near.cols.len())) {
                    let across = if other == layer {
                        0.0
                    } else {
                        (other.abs_diff(layer) as f64 * layer_gap).powi(2)
                    };
                    for ((col, (above, below)), height) in
                        near.cols.clone().zip(walls).zip(&mut heights)
                    {
                        while let Some(passed) = below.filter(|&wall| wall < row) {
                            (*above, *below) = (Some(passed), next_wall(other, passed + 1, col));
                        }
                        let gap = [*above, *below].map(|wall| {
                            wall.map_or(f64::INFINITY, |wall| wall.abs_diff(row) as f64)
                        });
                        *height = height.min(across + (gap[0].min(gap[1]) * row_gap).powi(2));
                    }
                }
                let first = area.cols.start - near.cols.start;
                lowest(
                    &heights,
                    col_gap,
                    self.radius.powi(2),
                    &mut parabolas,
                    first,
                    &mut distances,
                );
                report(Cell::new(layer * shape.pitch + row, area.cols.start), &distances);
            }
        }
        Ok(())
    }
}

/// For the columns from `first` on, the least over all columns of their height plus the squared distance
/// to them. Heights above `most` are left out.
fn lowest(
    heights: &[f64],
    gap: f64,
    most: f64,
    parabolas: &mut Vec<(usize, f64)>,
    first: usize,
    least: &mut [f64],
) {
    // Each parabola that is the lowest somewhere, with the column from which it is.
    parabolas.clear();
    let per_area = (gap * gap).recip();
    for (col, &height) in heights.iter().enumerate().filter(|(_, height)| **height <= most) {
        let mut from = f64::NEG_INFINITY;
        while let Some(&(other, its_from)) = parabolas.last() {
            from = ((height - heights[other]) * per_area / (col - other) as f64
                + (col + other) as f64)
                / 2.0;
            if from > its_from {
                break;
            }
            parabolas.pop();
        }
        parabolas.push((col, from));
    }
    let mut rest = &parabolas[..];
    for (col, least) in (first..).zip(least) {
        while rest.get(1).is_some_and(|next| next.1 <= col as f64) {
            rest = &rest[1..];
        }
        *least = rest.first().map_or(f64::INFINITY, |&(at, _)| {
            heights[at] + (col.abs_diff(at) as f64 * gap).powi(2)
        });
    }
}
