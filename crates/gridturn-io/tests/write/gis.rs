//! GDAL and numpy read what we write, in the right place.

use std::path::{Path, PathBuf};

use gridturn_io::{ReadOptions, load};
use serde_json::json;

use crate::*;

fn shared(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("GRIDTURN_SHARED").unwrap()).join("data").join(name)
}

#[test]
#[ignore = "needs gdal-bin"]
fn every_cost_is_in_its_place() {
    let cases = [
        (georef().transform(), "tif asc"),
        ([500.0, 10.0, 0.0, 900.0, 0.0, -4.0], "tif asc"),
        ([2.0, 0.06, 0.08, 3.0, 0.08, -0.06], "tif"),
        ([500.0, 10.0, 0.0, 900.0, 0.0, 10.0], "tif"),
    ];
    for (transform, extensions) in cases {
        for name in extensions.split(' ').map(|extension| format!("field.{extension}")) {
            let (desk, georef) = (Desk::new(), Georef::new(transform).unwrap());
            desk.save(&name, &placed_map(georef.clone()), &field());
            let info = desk.info(&name);
            assert_eq!(info["geoTransform"], json!(transform), "{name}");
            assert_eq!(info["bands"][0]["noDataValue"], -9999.0);
            for (cell, cost) in [((0, 0), 3.0), ((0, 2), 1.0), ((1, 0), -9999.0)] {
                assert_eq!(desk.values_at(&name, georef.to_world(cell)), [cost], "{name} {cell:?}");
            }
        }
    }
}

#[test]
#[ignore = "needs gdal-bin"]
fn ends_and_headings_are_named_bands() {
    let desk = Desk::new();
    desk.save("field.tif", &placed_map(georef()), &layered(&layered_costs()));
    assert_eq!(desk.values_at("field.tif", (525.0, 885.0)), [120.0, 121.0, 1120.0, 1121.0]);
    assert_eq!(desk.info("field.tif")["bands"][2]["description"], "cost end 1 E");
}

#[test]
#[ignore = "needs gdal-bin"]
fn a_raster_of_many_strips_is_exact() {
    let (rows, cols) = (301, 257);
    let costs: Vec<_> = (0..rows * cols).map(|at| (at as f64).sqrt()).collect();
    let (desk, map) = (Desk::new(), Map::new(Grid::new(rows, cols).unwrap(), None));
    desk.save("field.tif", &map, &Answer::field(&costs, &[rows, cols], &[]).unwrap());
    desk.run("gdal_translate", &["-q", "-of", "ENVI", "field.tif", "field.raw"]);
    let expected: Vec<_> = costs.iter().flat_map(|cost| cost.to_ne_bytes()).collect();
    assert!(fs::read(desk.0.path().join("field.raw")).unwrap() == expected);
}

#[test]
#[ignore = "needs gdal-bin"]
fn large_whole_costs_do_not_wrap() {
    let desk = Desk::new();
    desk.save("field.asc", &plain_map(), &Answer::field(&[6e9; 6], &[2, 3], &[]).unwrap());
    assert_eq!(desk.values_at("field.asc", (0.5, 0.5)), [6e9]);
}

/// Every format must give the reference system that GDAL sees in `source`.
fn assert_crs_is_kept(desk: &Desk, georef: Georef, source: &str, names: &[&str]) {
    // With or without the null shift to WGS 84, it is the same system.
    let crs = |name| desk.crs(name).replace(" +towgs84=0,0,0,0,0,0,0", "");
    let (map, expected) = (placed_map(georef), crs(source));
    assert!(expected.starts_with("+proj="), "{source}: {expected}");
    for &name in names {
        desk.save(name, &map, &if name.ends_with("geojson") { route() } else { field() });
        assert_eq!(crs(name), expected, "{name} from {source}");
    }
}

const ALL: [&str; 3] = ["out.tif", "out.asc", "out.geojson"];

#[test]
#[ignore = "needs gdal-bin"]
fn an_epsg_code_is_kept() {
    let systems = [32633, 32755, 26915, 25832, 4326, 4269, 4283, 7844, 4087, 2263, 2056, 3413];
    for code in [3857, 5070, 27700, 3035, 2154, 5179].into_iter().chain(systems) {
        assert_crs_is_kept(&Desk::new(), georef().with_epsg(code), &format!("EPSG:{code}"), &ALL);
    }
}

#[test]
#[ignore = "needs gdal-bin"]
fn well_known_text_is_kept() {
    for (source, dialect) in
        [("EPSG:5070", "wkt_esri"), ("EPSG:3035", "wkt1"), ("EPSG:4269", "wkt_esri")]
    {
        let desk = Desk::new();
        let wkt = desk.run("gdalsrsinfo", &["--single-line", "-o", dialect, source]);
        assert_crs_is_kept(&desk, georef().with_wkt(wkt), source, &ALL);
    }
}

#[test]
#[ignore = "needs gdal-bin"]
fn a_system_that_a_geotiff_defines_for_itself_is_kept() {
    let systems = [
        "+proj=aea +lat_0=23 +lon_0=-96 +lat_1=29.5 +lat_2=45.5 +x_0=7 +y_0=8 +datum=WGS84",
        "+proj=lcc +lat_0=37 +lon_0=-77 +lat_1=38 +lat_2=39 +x_0=3048 +datum=NAD83 +units=ft",
        "+proj=laea +lat_0=50 +lon_0=11 +x_0=100 +y_0=200 +datum=WGS84",
        "+proj=tmerc +lat_0=1 +lon_0=20 +k=0.9999 +x_0=5000 +datum=WGS84",
        "+proj=utm +zone=12 +south +ellps=intl",
        "+proj=lcc +lat_1=46 +lat_0=46 +lon_0=2 +k_0=0.9998 +ellps=intl +towgs84=-87,-98,-121",
        "+proj=sinu +lon_0=10 +R=6371007.181",
        "+proj=merc +lat_ts=20 +lon_0=100 +datum=WGS84",
        "+proj=stere +lat_0=-90 +lat_ts=-70 +lon_0=30 +datum=WGS84",
        "+proj=stere +lat_0=90 +k=0.99 +lon_0=30 +datum=WGS84",
        "+proj=stere +lat_0=40 +lon_0=30 +k=0.99 +datum=WGS84",
        "+proj=sterea +lat_0=52 +lon_0=6 +k=0.9999 +x_0=155000 +datum=WGS84",
        "+proj=aeqd +lat_0=40 +lon_0=30 +datum=WGS84",
        "+proj=eqdc +lat_0=40 +lon_0=-96 +lat_1=20 +lat_2=60 +datum=NAD83",
        "+proj=eqc +lat_ts=30 +lon_0=9 +datum=WGS84",
        "+proj=cass +lat_0=10 +lon_0=-61 +datum=WGS84",
        "+proj=poly +lat_0=3 +lon_0=-54 +datum=WGS84",
    ];
    for system in systems {
        let desk = Desk::new();
        desk.save("bare.tif", &placed_map(georef()), &field());
        desk.run("gdal_translate", &["-q", "-a_srs", system, "bare.tif", "map.tif"]);
        let map = load(desk.0.path().join("map.tif"), &ReadOptions::new()).unwrap();
        assert_crs_is_kept(&desk, map.georef().unwrap().clone(), "map.tif", &ALL);
    }
}

#[test]
#[ignore = "needs gdal-bin"]
fn a_route_is_a_line_of_the_right_length() {
    let desk = Desk::new();
    desk.save("route.geojson", &placed_map(georef()), &route());
    let text = desk.run("ogrinfo", &["-al", "route.geojson"]);
    assert!(text.contains("LINESTRING (505 895,515 895,525 895,525 885)"), "{text}");
    assert!(text.contains("length (Integer) = 30"), "{text}");
    assert!(!text.contains("WGS 84"), "an unknown system is not longitude and latitude: {text}");
}

#[test]
#[ignore = "needs GRIDTURN_SHARED and gdal-bin"]
fn real_rasters_keep_their_place() {
    for source in ["nlcd_2016_frederick_md.tif", "hugo_site.asc", "west_bijou_gully.asc"] {
        let (desk, path) = (Desk::new(), shared("rasters").join(source));
        let map = load(&path, &ReadOptions::new()).unwrap();
        let expected = desk.info(path.to_str().unwrap());
        for name in ["out.tif", "out.asc"] {
            desk.save(name, &map, &corridor());
            let info = desk.info(name);
            assert_eq!(info["size"], expected["size"]);
            assert_eq!(info["cornerCoordinates"], expected["cornerCoordinates"], "{source}");
            assert_eq!(info["wgs84Extent"], expected["wgs84Extent"], "{source} as {name}");
        }
    }
}

#[test]
#[ignore = "needs GRIDTURN_SHARED and gdal-bin"]
fn a_rotated_ros_map_turns_about_its_origin() {
    let (desk, map) = (Desk::new(), load(shared("ros/testmap.yaml"), &ReadOptions::new()).unwrap());
    let cell = [Cell::new(map.grid().rows() - 1, 7)];
    desk.save("out.tif", &map, &Answer::corridor(5.0, &cell, &[5.0]).unwrap());
    // The origin is 2,3, the yaw 1 and a cell 0.1.
    let (along, up, (sin, cos)) = (0.75, 0.05, 1_f64.sin_cos());
    let centre = (2.0 + along * cos - up * sin, 3.0 + along * sin + up * cos);
    assert_eq!(desk.values_at("out.tif", centre), [5.0]);
}

#[test]
#[ignore = "needs python3 with numpy"]
fn numpy_reads_arrays_and_tables() {
    let desk = Desk::new();
    desk.save("layers.npy", &plain_map(), &layered(&layered_costs()));
    desk.save("corridor.npy", &plain_map(), &corridor());
    desk.save("field.csv", &plain_map(), &field());
    let script = "import numpy as np
layers = np.load('layers.npy')
print(layers.shape, layers.dtype, layers[1, 0, 2, 1])
print(np.load('corridor.npy').tolist())
print(np.loadtxt('field.csv', delimiter=',').tolist())";
    let expected = "(2, 2, 3, 2) float64 1021.0
[[3.0, 3.0, 3.5], [inf, inf, 3.0]]
[[3.0, 2.0, 1.0], [inf, 0.1, 0.0]]";
    assert_eq!(desk.run("python3", &["-c", script]), expected);
}
