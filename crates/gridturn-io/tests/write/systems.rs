//! Reference systems, and longitude and latitude.

use gridturn_io::{GeoKeys, Kind, SaveOptions, check_output_with, save_with};

use crate::*;

fn lonlat() -> SaveOptions {
    SaveOptions::new().lonlat(true)
}

/// The longitude and latitude of the top-left cell.
fn first_cell(desk: &Desk, map: &Map) -> [f64; 2] {
    let file = desk.plot("web.geojson", map, &route(), lonlat());
    assert_eq!(file.get("crs"), None);
    serde_json::from_value(file["features"][0]["geometry"]["coordinates"][0].clone()).unwrap()
}

/// A grid whose top-left cell is centred on X,Y.
fn grid_with_prj(desk: &Desk, [x, y]: [f64; 2], prj: &str) -> Map {
    let header = format!("ncols 3\nnrows 2\nxllcenter {x}\nyllcenter {}\ncellsize 0.01", y - 0.01);
    desk.write("map.asc", header + "\n1 1 1\n1 1 1\n");
    desk.write("map.prj", prj);
    desk.load("map.asc")
}

#[track_caller]
fn assert_within(metres: f64, a: [f64; 2], b: [f64; 2], case: &str) {
    let apart = 111e3 * ((a[0] - b[0]) * a[1].to_radians().cos()).hypot(a[1] - b[1]);
    assert!(apart < metres, "{case}: {a:?} is {apart} m from {b:?}");
}

/// As `gdaltransform` has it.
fn transformed(desk: &Desk, [x, y]: [f64; 2], from: &str, to: &str) -> [f64; 2] {
    let line = format!("echo {x} {y} | gdaltransform -s_srs {from} -t_srs {to} -output_xy");
    let text = desk.run("sh", &["-c", &line]);
    let mut numbers = text.split(' ').map(|number| number.parse().unwrap());
    [(); 2].map(|()| numbers.next().unwrap())
}

#[test]
fn the_british_grid_is_shifted_to_wgs_84() {
    // The Ordnance Survey's grid has its central meridian, 2° W on its own datum, at 400 km.
    let place = Georef::new([400_000.0, 30.0, 0.0, 300_000.0, 0.0, -30.0]).unwrap();
    let found = first_cell(&Desk::new(), &placed_map(place.with_epsg(27700)));
    assert_within(8.0, found, [-2.0012, 52.5977], "EPSG:27700");
}

#[test]
#[ignore = "needs gdal-bin"]
fn codes_and_each_dialect_of_text_agree_with_gdal() {
    let cases = [
        (3857, [139.7, 35.7]),
        (5070, [-77.4, 39.4]),
        (27700, [-2.0, 52.6]),
        (3035, [16.4, 48.2]),
        (2154, [2.3, 48.9]),
        (5179, [127.0, 37.5]),
        (2263, [-73.9, 40.7]),
        (2100, [23.7, 38.0]),
        (28992, [5.1, 52.1]),
        (3031, [160.0, -77.0]),
    ];
    for (code, place) in cases {
        let (desk, name) = (Desk::new(), format!("EPSG:{code}"));
        let [x, y] = transformed(&desk, place, "EPSG:4326", &name);
        let georef = Georef::new([x - 5.0, 10.0, 0.0, y + 5.0, 0.0, -10.0]).unwrap();
        // GDAL may have a grid of corrections for the datum, which is worth a metre or two.
        assert_within(3.0, first_cell(&desk, &placed_map(georef.with_epsg(code))), place, &name);
        for dialect in ["wkt_esri", "wkt2"] {
            let prj = desk.run("gdalsrsinfo", &["-o", dialect, &name]);
            assert_within(3.0, first_cell(&desk, &grid_with_prj(&desk, [x, y], &prj)), place, &prj);
        }
    }
}

const ARC_INFO: [&str; 5] = [
    "Projection GEOGRAPHIC\nDatum WGS84\nSpheroid WGS84\nUnits DD\nZunits NO\nParameters\n",
    "Projection UTM\r\nZone 10\r\nDatum NAD83\r\nUnits METERS\r\nXshift 0.0\r\nParameters\r\n",
    "Projection UTM\nZone 55\nDatum WGS84\nYshift 10000000\nUnits METERS\nParameters\n",
    "Projection ALBERS\nDatum NAD83\nUnits METERS\nParameters\n 29 30 0.0 /* 1st standard parallel\n\
     45 30 0.0 /* 2nd\n -96 0 0.0 /* central meridian\n 23 0 0.0 /* origin\n0.0 /* x\n0.0 /* y\n",
    "Projection TRANSVERSE\nDatum NAD83\nUnits FEET\nParameters\n0.9996 /* scale\n -90 30 0.0\n\
     0 0 0.0\n520000.0\n-4480000.0\n",
];

#[test]
fn an_arc_info_prj_is_read_or_else_noted() {
    let desk = Desk::new();
    let code = |prj| grid_with_prj(&desk, [10.0, 50.0], prj).georef().unwrap().epsg();
    assert_eq!([code(ARC_INFO[0]), code(ARC_INFO[2])], [Some(4326), Some(32755)]);
    for prj in
        ["Projection STATEPLANE\nDatum NAD83\nFipszone 4601", &ARC_INFO[0].replace("DD", "DS")]
    {
        let map = grid_with_prj(&desk, [10.0, 50.0], prj);
        assert!(map.notes()[0].contains("the reference system is unknown"), "{prj}");
    }
}

#[test]
#[ignore = "needs gdal-bin"]
fn an_arc_info_prj_means_what_it_does_to_gdal() {
    for prj in &ARC_INFO[1..] {
        let (desk, point) = (Desk::new(), [600_000.0, 1_500_000.0]);
        let map = grid_with_prj(&desk, point, prj);
        desk.write("gdal.wkt", desk.run("gdalsrsinfo", &["-o", "wkt2", "map.asc"]));
        let expected = transformed(&desk, point, "gdal.wkt", "EPSG:4326");
        assert_within(3.0, first_cell(&desk, &map), expected, prj);
    }
}

#[test]
fn a_geotiff_may_measure_a_coded_system_in_feet() {
    let directory = [[1, 1, 0, 3], [1024, 0, 1, 1], [3072, 0, 1, 32633], [3076, 0, 1, 9002]];
    let keys = GeoKeys::new(directory.concat(), Vec::new(), String::new());
    let place = Georef::new([500_000.0 / 0.3048 - 0.5, 1.0, 0.0, 0.5, 0.0, -1.0]).unwrap();
    let map = placed_map(place.with_epsg(32633).with_geo_keys(keys));
    assert_within(0.01, first_cell(&Desk::new(), &map), [15.0, 0.0], "the zone's origin");
}

#[test]
fn longitude_stays_within_180_degrees() {
    let place = Georef::new([200.0, 1.0, 0.0, 20.0, 0.0, -1.0]).unwrap().with_epsg(4326);
    assert_eq!(first_cell(&Desk::new(), &placed_map(place)), [-159.5, 19.5]);
}

#[test]
fn a_rough_shift_is_noted() {
    let note = |code| {
        let map = placed_map(georef().with_epsg(code));
        save_with(Desk::new().path("a.geojson"), &map, &route(), &lonlat()).unwrap().concat()
    };
    assert!(note(26717).contains("NAD27") && note(5174).contains("hundreds of metres"));
    assert_eq!(note(27700) + &note(7855), "");
}

#[test]
fn what_cannot_be_reprojected_is_refused_before_the_work() {
    let desk = Desk::new();
    let nested = "A[".repeat(100_000) + "1" + &"]".repeat(100_000);
    let cases = [
        (georef(), "--lonlat needs a map that names its reference system"),
        (
            georef().with_epsg(1234),
            "EPSG:1234 cannot be reprojected, as its definition is not known",
        ),
        (georef().with_epsg(27200), "its projection is not supported"),
        (georef().with_wkt(nested), "its projection is not supported"),
        (georef().with_epsg(4326), "has no longitude and latitude"),
    ];
    for (georef, cause) in cases {
        let map = placed_map(georef);
        let error = check_output_with(desk.path("a.geojson"), &map, Kind::Route, &lonlat());
        let error = error.unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        check_output_with(desk.path("a.csv"), &map, Kind::Route, &lonlat()).unwrap();
    }
}
