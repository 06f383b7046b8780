//! The colour of each tile: walls, weights, special cells and heat.

use gridturn::{Cell, Grid};

use super::frame::Frame;
use super::palette::{Colour, FLOOR, NO_TURN, ONE_WAY, Scale, WALL};
use super::scene::Ground;
use crate::answer::{Answer, Body, Raster};

/// What the cells of one tile add up to.
#[derive(Clone, Copy, Default)]
struct Tile {
    cells: u32,
    open: u32,
    weight: f64,
    no_turn: bool,
    one_way: bool,
}

pub(super) fn paint(grid: &Grid, answer: &Answer, frame: Frame) -> Ground {
    let tiles = tiles(grid, frame);
    let weights: Vec<_> = tiles.iter().map(|tile| tile.weight / f64::from(tile.open)).collect();
    let shading = Scale::of_weights(&weights);
    let costs = match answer.body {
        Body::Field(_) | Body::Corridor(_) => costs(&Raster::new(grid, answer), frame),
        _ => Vec::new(),
    };
    let heat = match answer.body {
        Body::Corridor(_) => Scale::of_corridor(&costs),
        _ => Scale::of_field(&costs),
    };

    let colour = |(at, tile): (usize, &Tile)| -> Colour {
        let plain = shading.as_ref().map_or(FLOOR, |shading| shading.colour(weights[at]));
        let open = match &heat {
            Some(heat) if costs[at].is_finite() => heat.colour(costs[at]),
            _ if tile.no_turn => plain.mix(NO_TURN, 0.17),
            _ if tile.one_way => plain.mix(ONE_WAY, 0.17),
            // Paler, so that the weights do not compete with the heat.
            Some(_) => plain.mix(FLOOR, 0.4),
            None => plain,
        };
        // The root keeps a thin wall on a large map in sight, and eighths compress well.
        let walls = (1.0 - tile.open as f32 / tile.cells as f32).sqrt();
        open.mix(WALL, (8.0 * walls).ceil() / 8.0)
    };
    let colours = tiles.iter().enumerate().map(colour).collect();
    Ground { colours, costs, scale: heat.or(shading) }
}

fn tiles(grid: &Grid, frame: Frame) -> Vec<Tile> {
    let mut tiles = vec![Tile::default(); frame.rows * frame.cols];
    for row in 0..grid.rows() {
        let tiles = &mut tiles[row / frame.tile_cells * frame.cols..][..frame.cols];
        for (tile, left) in tiles.iter_mut().zip((0..).step_by(frame.tile_cells)) {
            let cols = left..grid.cols().min(left + frame.tile_cells);
            tile.cells += cols.len() as u32;
            for cell in cols.map(|col| Cell::new(row, col)).filter(|&cell| !grid.is_blocked(cell)) {
                tile.open += 1;
                tile.weight += grid.weight(cell).unwrap_or(1.0);
                tile.no_turn |= grid.is_no_turn(cell);
                tile.one_way |= grid.one_way(cell).next().is_some();
            }
        }
    }
    tiles
}

/// The least cost in each tile over all bands. Over headings, that is the cost with the heading
/// left free; over ends, the cost to the nearest; over cells, it keeps a thin corridor in sight.
fn costs(raster: &Raster, frame: Frame) -> Vec<f64> {
    let mut least = vec![f64::INFINITY; frame.rows * frame.cols];
    for band in raster.bands() {
        for row in 0..raster.rows {
            let tiles = &mut least[row / frame.tile_cells * frame.cols..];
            for (tile, costs) in
                tiles.iter_mut().zip(raster.row(band, row).chunks(frame.tile_cells))
            {
                *tile = costs.iter().copied().fold(*tile, f64::min);
            }
        }
    }
    least
}
