//! Public maps that are kept outside the repository, in the folder that `GRIDTURN_SHARED` names.

use std::path::PathBuf;
use std::{env, fs};

use gridturn::{FieldQuery, Router, Rules};
use gridturn_io::{Coordinates, Map, load, load_queries};

use crate::options;

fn data(name: &str) -> PathBuf {
    PathBuf::from(env::var_os("GRIDTURN_SHARED").expect("GRIDTURN_SHARED")).join("data").join(name)
}

fn open(name: &str, flags: &str) -> Map {
    load(data(name), &options(flags)).unwrap()
}

/// The counts of walls are from NumPy, Pillow and GDAL.
#[test]
#[ignore = "needs GRIDTURN_SHARED"]
fn maps_have_the_walls_that_other_readers_find() {
    for (name, flags, expected) in [
        ("ros/depot.yaml", "unknown=open", (307, 604, 5947)),
        ("ros/depot_speed.yaml", "", (307, 604, 3735)),
        ("ros/testmap.yaml", "", (10, 10, 29)),
        ("ros/warehouse.yaml", "", (1674, 1006, 261752)),
        ("ros/warehouse.yaml", "unknown=open", (1674, 1006, 30951)),
        ("ros/depot.pgm", "", (307, 604, 5947)),
        ("rasters/hugo_site.asc", "", (55, 76, 2028)),
        ("rasters/west_bijou_gully.asc", "", (89, 43, 2739)),
        ("rasters/nlcd_2016_frederick_md.tif", "legend=23=wall,24=wall,other=1", (694, 725, 30755)),
        ("robot-runners/warehouse_large.map", "", (140, 500, 31414)),
    ] {
        let map = open(name, flags);
        let (rows, cols) = (map.grid().rows(), map.grid().cols());
        let walls =
            (0..rows * cols).filter(|at| map.grid().is_blocked((at / cols, at % cols))).count();
        assert_eq!(((rows, cols, walls), map.notes()), (expected, &[][..]), "{name}");
    }
}

#[test]
#[ignore = "needs GRIDTURN_SHARED"]
fn land_cover_has_a_projection_of_its_own() {
    let map = open("rasters/nlcd_2016_frederick_md.tif", "");
    let georef = map.georef().unwrap();
    assert_eq!(georef.transform(), [1_563_690.0, 30.0, 0.0, 1_986_660.0, 0.0, -30.0]);
    assert_eq!(georef.epsg(), None);
    assert!(georef.geo_keys().unwrap().doubles().contains(&29.5));
}

#[test]
#[ignore = "needs GRIDTURN_SHARED"]
fn every_scenario_is_read() {
    let mut paths: Vec<_> =
        fs::read_dir(data("movingai")).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "scen"));
    assert!(!paths.is_empty());
    for path in paths {
        let map = load(path.with_extension(""), &options("")).unwrap();
        let file = load_queries(&path, &map, Coordinates::Cells).unwrap();
        let rows = fs::read_to_string(&path).unwrap().matches(".map").count();
        assert_eq!((file.queries().len(), file.notes()), (rows, &[][..]), "{path:?}");
        for query in file.queries() {
            assert!(!map.grid().is_blocked(query.as_ref().unwrap().start().cell), "{path:?}");
        }
    }
}

#[test]
#[ignore = "needs GRIDTURN_SHARED"]
fn presets_give_the_fields_of_grass() {
    let walk = || Rules::preset("r-walk").unwrap();
    let on_slopes = || options("").elevation(data("grass/dem.asc"));
    for (map, options, rules, answer) in [
        (
            "friction_walls",
            options(""),
            Rules::preset("r-cost").unwrap().with("headings", 16).unwrap(),
            "rcost_friction_walls_k",
        ),
        ("friction", on_slopes(), walk(), "rwalk_friction"),
        ("dem", options("elevation"), walk().with("friction", 0).unwrap(), "rwalk_zero"),
    ] {
        let grid = load(data(&format!("grass/{map}.asc")), &options).unwrap().into_grid();
        let field = Router::new(grid, rules).unwrap().field(&FieldQuery::from([(24, 28)])).unwrap();
        let theirs = open(&format!("grass/{answer}.asc"), "").into_grid();
        assert_eq!(field.values().len(), 50 * 60);
        for (at, &ours) in field.values().iter().enumerate() {
            let (cell, ours): (_, f64) = ((at / 60, at % 60), ours);
            match theirs.weight(cell).filter(|_| !theirs.is_blocked(cell)) {
                Some(cost) => {
                    assert!((ours - cost).abs() <= 1e-6 * cost, "{answer} {cell:?}: {ours} {cost}")
                }
                None => assert_eq!(ours, f64::INFINITY, "{answer} {cell:?}"),
            }
        }
    }
}
