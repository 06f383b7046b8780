//! Floor plans for vehicles: ROS maps from the folder, or generated halls in their place.

use gridturn::Grid;

use crate::maps::{Board, Maps, walled};

pub fn depot(maps: &Maps) -> Board {
    ros(maps, "depot").unwrap_or_else(|| hall("small hall", 307, 604, 0.05))
}

pub fn warehouse(maps: &Maps) -> Board {
    ros(maps, "warehouse").unwrap_or_else(|| hall("large hall", 1674, 1006, 0.03))
}

/// All that is not known to be free is a wall.
fn ros(maps: &Maps, name: &str) -> Option<Board> {
    let path = maps.folder.as_ref()?.join("ros").join(name);
    let yaml = std::fs::read_to_string(path.with_extension("yaml")).ok()?;
    let number = |key: &str| -> f64 {
        yaml.lines().find_map(|line| line.strip_prefix(key)).unwrap().trim().parse().unwrap()
    };
    let (picture, free) =
        (image::open(path.with_extension("pgm")).unwrap().into_luma8(), number("free_thresh:"));
    let grid = walled(picture.height() as usize, picture.width() as usize, |row, col| {
        1.0 - f64::from(picture[(col as u32, row as u32)][0]) / 255.0 >= free
    });
    Some(board(name, grid, number("resolution:")))
}

/// Racks of 4 m by 1 m, with aisles of 3 m round them.
fn hall(name: &str, rows: usize, cols: usize, cell_size: f64) -> Board {
    let grid = walled(rows, cols, |row, col| {
        let is_edge = row == 0 || col == 0 || row == rows - 1 || col == cols - 1;
        is_edge || (row as f64 * cell_size % 4.0 >= 3.0 && col as f64 * cell_size % 7.0 >= 3.0)
    });
    board(name, grid, cell_size)
}

fn board(name: &str, grid: Grid, cell_size: f64) -> Board {
    Board::new(name, grid.with_cell_size(cell_size).unwrap())
}
