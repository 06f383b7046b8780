//! The outlines of areas: the cells within a cost, or those that one end serves.

use gridturn::Watch;

use super::{Band, Raster};
use crate::budget::Budget;
use crate::error::Result;

/// A corner of a cell, as its column and its row.
pub(crate) type Corner = [usize; 2];

/// An outline and then its holes. Each ring has the area on its left, as the map is printed, and
/// ends where it began.
pub(crate) type Polygon = Vec<Vec<Corner>>;

/// A straight side gets a vertex this often, so that it can bend when it is reprojected.
const LONGEST_SIDE: usize = 64;

/// Cells side by side in a row.
struct Run {
    start: usize,
    end: usize,
    area: u32,
    /// An earlier run of the same polygon or, in the first, itself.
    parent: usize,
}

struct Runs {
    runs: Vec<Run>,
    /// For each row, and one more, the place of its first run.
    firsts: Vec<usize>,
}

/// A polygon for each group of cells that are in one area and joined by their sides, with that
/// area. `area_of` tells it from a cell's value.
pub(crate) fn outline(
    raster: &Raster,
    band: Band,
    area_of: impl Fn(f64) -> Option<u32>,
    (budget, watch): (&Budget, &Watch),
) -> Result<Vec<(u32, Polygon)>> {
    let runs = Runs::of(raster, band, area_of, (budget, watch))?;
    // At worst each run is a polygon of its own: five corners in two lists, and then as much again.
    budget.admit(384 * runs.runs.len() as u64)?;
    let mut polygons: Vec<_> = runs.runs.iter().map(|run| (run.area, Polygon::new())).collect();
    let mut traced = vec![false; runs.runs.len()];
    // Every ring passes the start of some run, and the first run of a polygon is on its outline.
    for row in 0..raster.rows {
        watch.report(0, None)?;
        for run in runs.firsts[row]..runs.firsts[row + 1] {
            if !traced[run] {
                polygons[runs.runs[run].parent].1.push(runs.ring(row, run, &mut traced));
            }
        }
    }
    polygons.retain(|(_, rings)| !rings.is_empty());
    Ok(polygons)
}

impl Runs {
    fn of(
        raster: &Raster,
        band: Band,
        area_of: impl Fn(f64) -> Option<u32>,
        (budget, watch): (&Budget, &Watch),
    ) -> Result<Runs> {
        let (mut runs, mut firsts) = (Vec::<Run>::new(), vec![0]);
        for row in 0..raster.rows {
            watch.report(0, None)?;
            let (mut above, mut start) = (firsts[row.saturating_sub(1)], 0);
            for same in raster.row(band, row).chunk_by(|&a, &b| area_of(a) == area_of(b)) {
                let (end, this) = (start + same.len(), runs.len());
                if let Some(area) = area_of(same[0]) {
                    budget.push(&mut runs, Run { start, end, area, parent: this })?;
                    above += runs[above..firsts[row]].iter().take_while(|r| r.end <= start).count();
                    let met = runs[above..firsts[row]].iter().take_while(|r| r.start < end).count();
                    for other in above..above + met {
                        if runs[other].area == area {
                            let (a, b) = (root(&mut runs, other), root(&mut runs, this));
                            runs[a.max(b)].parent = a.min(b);
                        }
                    }
                }
                start = end;
            }
            firsts.push(runs.len());
        }
        for run in 0..runs.len() {
            runs[run].parent = runs[runs[run].parent].parent;
        }
        Ok(Runs { runs, firsts })
    }

    /// The run that holds a cell.
    fn at(&self, [col, row]: [isize; 2]) -> Option<usize> {
        let (col, row) = (usize::try_from(col).ok()?, usize::try_from(row).ok()?);
        let (first, end) = (*self.firsts.get(row)?, *self.firsts.get(row + 1)?);
        let run = first + self.runs[first..end].partition_point(|run| run.end <= col);
        (run < end && self.runs[run].start <= col).then_some(run)
    }

    /// Walks along the sides of cells, beginning down the left side of a run.
    fn ring(&self, row: usize, run: usize, traced: &mut [bool]) -> Vec<Corner> {
        const DOWN: [isize; 2] = [0, 1];
        let Run { start, parent: polygon, .. } = self.runs[run];
        let is_inside = |cell| self.at(cell).is_some_and(|run| self.runs[run].parent == polygon);
        let (first, mut ring) = ([start as isize, row as isize], vec![[start, row]]);
        let ([mut x, mut y], mut way) = (first, DOWN);
        loop {
            if let Some(run) = (way == DOWN).then(|| self.at([x, y])).flatten() {
                traced[run] = true;
            }
            let [dx, dy] = way;
            [x, y] = [x + dx, y + dy];
            let (left, right) = ([dy, -dx], [-dy, dx]);
            let ahead = |[sx, sy]: [isize; 2]| [x + (dx + sx - 1) / 2, y + (dy + sy - 1) / 2];
            // Where two of its cells meet only at a corner, passing from one to the other keeps a
            // ring from touching itself, which would make the polygon invalid.
            let next = match (is_inside(ahead(right)), is_inside(ahead(left))) {
                (true, _) => right,
                (false, true) => way,
                (false, false) => left,
            };
            let is_closed = [x, y] == first;
            let along = if dx == 0 { y } else { x } as usize;
            if is_closed || next != way || along.is_multiple_of(LONGEST_SIDE) {
                ring.push([x as usize, y as usize]);
            }
            if is_closed {
                return ring;
            }
            way = next;
        }
    }
}

fn root(runs: &mut [Run], mut run: usize) -> usize {
    while runs[run].parent != run {
        runs[run].parent = runs[runs[run].parent].parent;
        run = runs[run].parent;
    }
    run
}
