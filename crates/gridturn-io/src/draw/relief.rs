//! Hill shading.

use gridturn::Grid;

use super::page::Panel;
use super::palette::{INK, WHITE};

/// The steps from the darkest slope to the flat, and from there to the lightest. Few compress well.
const STEPS: f64 = 7.0;

/// Lights the ground from the top left. The light goes by the map's own typical slope, so that a
/// plain shows its shape and a mountain does not drown the colours. It is fainter
/// where the ground `is_tinted`, so that those colours can be read off the key.
pub(super) fn shade(panel: &mut Panel, grid: &Grid, is_tinted: bool) {
    if !grid.has_elevation() {
        return;
    }
    let frame = panel.frame;
    let (across, down) = grid.cell_sides();
    let rise = |place: usize| {
        let (cell, step) = (frame.corner(place), frame.tile_cells);
        let own = grid.elevation(cell)?;
        // At an edge of the map or of the data, the slope is taken on one side.
        let slope = |rows: usize, cols: usize, side: f64| {
            let before = (cell.row.wrapping_sub(rows), cell.col.wrapping_sub(cols));
            let ends = [before, (cell.row + rows, cell.col + cols)].map(|end| grid.elevation(end));
            let run = side * ends.iter().flatten().count().max(1) as f64;
            (ends[1].unwrap_or(own) - ends[0].unwrap_or(own)) / run
        };
        Some(slope(0, step, across) + slope(step, 0, down)).filter(|rise| rise.is_finite())
    };
    // A high quantile of a sample, which no cliff or spike can move.
    let sample = (0..panel.ground.len()).step_by(panel.ground.len() / 5000 + 1).filter_map(rise);
    let mut sample: Vec<_> = sample.map(f64::abs).filter(|&rise| rise > 0.0).collect();
    sample.sort_by(f64::total_cmp);
    let Some(&steep) = sample.get(sample.len() * 9 / 10) else { return };
    for (place, colour) in panel.ground.iter_mut().enumerate() {
        let light = ((rise(place).unwrap_or(0.0) / steep).tanh() * STEPS).round() / STEPS;
        *colour = match light as f32 * if is_tinted { 0.5 } else { 1.0 } {
            light @ 0.0.. => colour.mix(WHITE, 0.35 * light),
            light => colour.mix(INK, -0.38 * light),
        };
    }
}
