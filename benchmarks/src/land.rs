//! A raster of land cover, priced for a power line.

use gridturn::Grid;
use gridturn_io::{ReadOptions, load};

use crate::maps::Maps;

/// By the classes of the US National Land Cover Database: water, towns, forest, wetland and the open rest.
const PRICES: &str = "11=20,21=4,22=8,23=wall,24=wall,41=3,42=3,43=3,90=10,95=10,other=1";

/// The folder's raster or, without one, patches of the same prices.
pub fn land_cover(maps: &Maps) -> Grid {
    let path = maps.folder.as_ref().map(|folder| folder.join("rasters/nlcd_2016_frederick_md.tif"));
    if let Some(path) = path.filter(|path| path.exists()) {
        return load(path, &ReadOptions::new().legend(PRICES.parse().unwrap()))
            .unwrap()
            .into_grid();
    }
    let weight = |at: usize| {
        let (x, y) = ((at % 700) as f64, (at / 700) as f64);
        let height =
            (x / 23.0 + (y / 31.0).sin()).sin() + (y / 17.0 + 2.0 * (x / 41.0).cos()).sin();
        [1.0, 1.0, 3.0, 4.0, 8.0, 20.0][((height + 2.0) * 1.4) as usize]
    };
    Grid::new(700, 700).unwrap().with_weights((0..700 * 700).map(weight).collect()).unwrap()
}
