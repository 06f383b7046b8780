//! The rows for the memory of a field over a large elevation model.

use gridturn::{Error, Field, FieldQuery, Grid, Router};

use crate::maps::Maps;
use crate::probe::{Usage, alone, print_peak, watched};
use crate::release::rules;

pub fn huge_walk(_: &Maps) {
    for preset in ["r-walk", "hike"] {
        let work = format!(
            "a walking field on 10,000×10,000 by `{preset}`, with its heights and its result"
        );
        print_peak(&work, alone("walk", preset, 10_000));
    }
}

pub fn one_walk(_: &Maps, preset: &str, side: usize) -> Result<Usage, Error> {
    let hills = (0..side * side).map(|at| {
        let (x, y) = ((at % side) as f64, (at / side) as f64);
        500.0 + 150.0 * (x / 170.0).sin() * (y / 230.0).cos() + 25.0 * (x / 41.0 + y / 29.0).sin()
    });
    let (usage, field): (_, Field) = watched(|| {
        let grid = Grid::new(side, side)?.with_cell_size(10.0)?.with_elevation(hills.collect())?;
        Router::new(grid, rules(preset))?.field(&FieldQuery::from([(side / 2, side / 2)]))
    })?;
    assert!(field.values().iter().all(|time| time.is_finite()));
    Ok(usage)
}
