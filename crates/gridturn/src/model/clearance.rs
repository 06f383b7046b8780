//! Finds the cells that are far enough from every wall.

use std::ops::Range;

use crate::{Cell, Grid};

/// `range` and all within `radius` of it, up to `limit`.
pub(super) fn widened(range: Range<usize>, radius: f64, limit: usize) -> Range<usize> {
    range.start.saturating_sub(radius as usize)..(range.end + radius as usize).min(limit)
}

/// Tells `report`, for each cell of a window, whether its centre is more than `radius` from every wall's.
///
/// In each column only the wall nearest to the row matters, and it closes an interval of the row.
/// So the time follows the window's area, whatever the radius, and the memory its width.
pub(super) fn scan(
    grid: &Grid,
    radius: f64,
    rows: Range<usize>,
    cols: Range<usize>,
    mut report: impl FnMut(Cell, bool),
) {
    let (near_rows, near_cols) =
        (widened(rows.clone(), radius, grid.rows()), widened(cols.clone(), radius, grid.cols()));
    let next_wall =
        |from: usize, col: usize| (from..near_rows.end).find(|&row| grid.is_blocked((row, col)));
    // How many cells a wall closes to either side, its own column included, by its distance in rows.
    let spans: Vec<usize> = (0..=near_rows.len().min(radius as usize))
        .map(|gap| 1 + (radius * radius - (gap * gap) as f64).sqrt() as usize)
        .collect();
    let mut walls: Vec<(Option<usize>, Option<usize>)> =
        near_cols.clone().map(|col| (None, next_wall(near_rows.start, col))).collect();
    let mut closed = vec![0; near_cols.len()];
    for row in rows {
        let mut reach: usize = 0;
        for ((col, (above, below)), closed) in near_cols.clone().zip(&mut walls).zip(&mut closed) {
            while let Some(passed) = below.filter(|&wall| wall < row) {
                (*above, *below) = (Some(passed), next_wall(passed + 1, col));
            }
            let gap = [*above, *below].into_iter().flatten().map(|wall| wall.abs_diff(row)).min();
            let span = gap.and_then(|gap| spans.get(gap)).map_or(0, |&span| span);
            reach = span.max(reach.saturating_sub(1));
            *closed = reach;
        }
        reach = 0;
        for (col, &closed) in near_cols.clone().zip(&closed).rev() {
            reach = closed.max(reach.saturating_sub(1));
            if cols.contains(&col) {
                report(Cell::new(row, col), reach == 0);
            }
        }
    }
}
