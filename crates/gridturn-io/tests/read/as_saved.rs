//! Small maps as ArcGIS, GDAL, ROS, rasterio and Tiled save them.

use gridturn_io::{Map, load};

use crate::{assert_says, drawn, fixture, options};

fn open(name: &str, flags: &str) -> Map {
    load(fixture("as-saved").join(name), &options(flags)).unwrap()
}

fn walls(map: &Map) -> Vec<(usize, usize)> {
    let grid = map.grid();
    let cells = (0..grid.rows()).flat_map(|row| (0..grid.cols()).map(move |col| (row, col)));
    cells.filter(|&cell| grid.is_blocked(cell)).collect()
}

const WALLS: [(usize, usize); 2] = [(0, 1), (1, 1)];

#[test]
fn the_walls_are_found_with_no_option_and_no_note() {
    for name in [
        "reference.tif",
        "arcgis_nodata.tif",
        "float32_digits.asc",
        "aux_nodata.tif",
        "ext_mask.tif",
        "int_mask.tif",
        "alpha.tif",
        "zstd.tif",
        "scale.tif",
        "bmp.yaml",
        "one_band.npy",
        "level.tmx",
        "level.tmj",
    ] {
        let map = open(name, "");
        assert_eq!((&walls(&map)[..], map.notes()), (&WALLS[..], &[][..]), "{name}");
    }
}

#[test]
fn a_guess_is_noted() {
    for (name, note) in [("default_nodata.asc", "-9999"), ("absolute.yaml", "/home/robot")] {
        let map = open(name, "");
        assert_eq!(walls(&map), WALLS);
        assert_says(&map.notes().concat(), &[note]);
    }
    assert!(open("default_nodata.asc", "nodata=-9999").notes().is_empty());
}

#[test]
fn a_reading_that_is_probably_not_meant_names_the_option_for_the_other() {
    for (name, advice, flags) in [
        ("plan.tif", "--legend '0=wall,other=open'", "legend=0=wall,other=open"),
        ("humble_unknown.yaml", "--nodata 205", "nodata=205"),
    ] {
        let (usual, advised) = (open(name, ""), open(name, flags));
        assert_eq!(walls(&usual), []);
        assert_says(&usual.notes().concat(), &[advice]);
        assert_eq!((&walls(&advised)[..], advised.notes()), (&WALLS[..], &[][..]), "{name}");
    }
    assert_says(&open("scale_weights.yaml", "weights").notes()[0], &["--cells occupancy"]);
    let graded = open("scale_weights.yaml", "occupancy");
    assert_eq!((drawn(graded.grid()).as_str(), graded.notes()), ("1 83 1/1 83 1/1 1 1", &[][..]));
}

#[test]
fn a_world_file_places_a_tiff() {
    assert_eq!(open("world.tif", "").georef().unwrap().to_world((0, 0)), (500_015.0, 4_399_985.0));
}

#[test]
fn a_yaw_that_is_no_number_is_named() {
    let error = load(fixture("as-saved/nan_yaw.yaml"), &options("")).unwrap_err();
    assert_says(&error.to_string(), &["line 3", "the yaw", "\"-nan\""]);
}
