//! Lists of routes, bends and contours going out, and lines and points coming back.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use gridturn::{Pose, Query, Router, Rules, Watch};
use gridturn_io::{Coordinates, Paint, RouteFile, SaveOptions, read_ends, read_route};
use serde_json::{Value, json};

use crate::*;

fn utm_map(rows: usize, cols: usize) -> Map {
    let place = Georef::new([500_000.0, 30.0, 0.0, 4_400_000.0, 0.0, -30.0]).unwrap();
    Map::new(Grid::new(rows, cols).unwrap(), Some(place.with_epsg(32618)))
}

fn read_back(file: &Value, map: &Map) -> Result<RouteFile, String> {
    let text = serde_json::to_vec_pretty(file).unwrap();
    read_route(&text, "line", map, Coordinates::Cells).map_err(|error| error.to_string())
}

fn cells(file: &RouteFile) -> String {
    file.cells().iter().map(Cell::to_string).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_list_keeps_its_numbers_and_its_names_stay_text() {
    let (desk, map) = (Desk::new(), plain_map());
    let router = Router::new(grid(), Rules::default()).unwrap();
    let route = router.route(&Query::new().to((0, 1))).unwrap();
    let list = Answer::routes([Some(&route), None, Some(&route)]).with_names(["=a,\"b\"", "lost"]);
    let expected = "route,name,row,col\n0,\"'=a,\"\"b\"\"\",0,0\n0,\"'=a,\"\"b\"\"\",0,1\n\
                    2,\"\",0,0\n2,\"\",0,1\n";
    assert_eq!(saved_text("csv", &map, &list), expected);
    let file: Value = serde_json::from_slice(&saved("json", &map, &list)).unwrap();
    assert_eq!(file["routes"][1], json!({"name": "lost", "cost": null}));
    assert_eq!(file["routes"][2]["cells"], json!([[0, 0], [0, 1]]));
    let features = &desk.plot("a.geojson", &map, &list, SaveOptions::new())["features"];
    assert_eq!(features[0]["properties"]["name"], "=a,\"b\"");
    assert_eq!(features[1]["properties"]["route"], 2);
}

#[test]
fn each_bend_is_a_vertex_and_a_point() {
    let (desk, bends) = (Desk::new(), SaveOptions::new().bends(true));
    let features =
        &desk.plot("a.geojson", &placed_map(georef()), &route(), bends.clone())["features"];
    assert_eq!(features[0]["geometry"]["coordinates"], json!([[505, 895], [525, 895], [525, 885]]));
    assert_eq!(features[1]["geometry"], json!({"type": "Point", "coordinates": [525, 895]}));
    let bend = json!({"bend": 0, "angle": 90, "side": "right", "distance": 20});
    assert_eq!((&features[1]["properties"], &features[2]), (&bend, &Value::Null));

    // Rows run north, so the turn is a left one. Geod(ellps="WGS84") gives the length of 0.02°.
    let place = Georef::new([10.0, 0.01, 0.0, 59.995, 0.0, 0.01]).unwrap().with_epsg(4326);
    let file = desk.plot("a.geojson", &placed_map(place), &route(), bends);
    let bend = &file["features"][1]["properties"];
    assert_eq!(bend["side"], "left");
    assert!((bend["distance"].as_f64().unwrap() - 1116.00003).abs() < 1e-3, "{bend}");
}

#[test]
fn a_line_reads_back_in_every_form() {
    let (desk, map) = (Desk::new(), utm_map(40, 40));
    let rules = Rules::default().with("headings", 16).unwrap().with("turn-cost", 1).unwrap();
    let router = Router::new(map.grid().clone(), rules).unwrap();
    let query = Query::new().from((0, 0, Heading::S)).via((30, 7)).via((5, 20)).to((39, 38));
    let route = router.route(&query).unwrap();
    for (lonlat, bends) in [(false, false), (false, true), (true, false), (true, true)] {
        let options = SaveOptions::new().lonlat(lonlat).bends(bends);
        let file = desk.plot("a.geojson", &map, &Answer::from(&route), options);
        let file = read_back(&file, &map).unwrap().along(&[Heading::E]).unwrap();
        assert_eq!((file.cells(), file.start()), (route.cells(), Some(route.start())));
        assert!(file.notes().is_empty());
    }
}

#[test]
fn a_drawn_line_is_followed_with_the_headings_of_the_rules() {
    let map = Map::new(Grid::new(3, 5).unwrap(), None);
    let line =
        json!({"type": "LineString", "coordinates": [[0.2, 2.9, 7], [0.4, 2.8], [4.7, 0.3]]});
    let file = read_back(&line, &map).unwrap();
    assert_eq!(cells(&file), "0,0 1,1 1,2 2,3 2,4");
    assert!(file.notes()[0].contains("1 of its 1 stretches"));
    let along = |headings: &[Heading]| cells(&file.clone().along(headings).unwrap());
    assert_eq!(along(Rules::default().headings()), "0,0 0,1 1,1 1,2 1,3 2,3 2,4");
    assert_eq!(along(Heading::ALL), "0,0 1,2 2,4");
}

#[test]
fn parts_must_follow_each_other_and_lie_on_the_map() {
    let map = plain_map();
    let parts = |parts| read_back(&json!({"type": "MultiLineString", "coordinates": parts}), &map);
    let (top, side) = ([[0.5, 1.5], [2.5, 1.5]], [[2.5, 1.5], [2.5, 0.5]]);
    assert_eq!(parts(json!([top, side])).unwrap().cells(), CELLS);
    assert!(parts(json!([side, top])).unwrap_err().contains("there are 2 lines"));
    assert!(parts(json!([[[0.5, 1.5], [9, 1]]])).unwrap_err().contains("9,1 is off the map"));
    assert!(parts(json!([])).unwrap_err().contains("no LineString"));
    assert!(parts(json!([[[1]]])).unwrap_err().contains("not the coordinates of a MultiLine"));
}

#[test]
#[ignore = "needs gdal-bin"]
fn a_line_reads_back_as_gdal_saves_it_in_any_system() {
    let (desk, map) = (Desk::new(), utm_map(2, 3));
    desk.plot("a.geojson", &map, &route(), SaveOptions::new());
    let ways = [
        "-t_srs EPSG:4326",
        "-t_srs EPSG:3857 -nlt MULTILINESTRINGZ",
        "-t_srs EPSG:5070",
        "-lco RFC7946=YES",
        "-f GeoJSONSeq",
    ];
    for (number, way) in ways.iter().enumerate() {
        let name = format!("{number}.geojson");
        desk.run("ogr2ogr", &way.split(' ').chain([&name, "a.geojson"]).collect::<Vec<_>>());
        let file = gridturn_io::load_route(desk.path(&name), &map, Coordinates::Cells).unwrap();
        assert_eq!(file.cells(), CELLS, "{way}");
    }
}

#[test]
fn ends_come_from_tables_and_points() {
    let map = utm_map(2, 3);
    let ends = |text: &str, coordinates| {
        let file = read_ends(text.as_bytes(), "sites", &map, coordinates);
        file.map(|file| file.positions().iter().map(|end| end.pose()).collect::<Vec<_>>())
            .map_err(|error| error.to_string())
    };
    let points = json!({"type": "FeatureCollection", "features": [
        {"type": "Feature", "properties": {"Heading": "E"},
         "geometry": {"type": "Point", "coordinates": [-74.99982, 39.74977]}},
        {"type": "Feature", "properties": null, "geometry": null},
        {"type": "Feature", "geometry": {"type": "MultiPoint", "coordinates": [[-74.99912, 39.7495]]}},
    ]});
    let files = [
        ("name,row,col,heading\nhut,0,0,E\nwell,1,2,\n", Coordinates::Cells),
        ("X;Y;heading\n500015,5;4399985;E\n500075;4399955;\n", Coordinates::World),
        (
            "Latitude,Longitude,Heading\n39.74977,-74.99982,E\n39.7495,-74.99912,\n",
            Coordinates::Cells,
        ),
        (&points.to_string(), Coordinates::Cells),
    ];
    for (text, coordinates) in files {
        assert_eq!(
            ends(text, coordinates).unwrap(),
            [(0, 0, Heading::E).into(), Pose::from((1, 2))]
        );
    }
    let refusal = |text| ends(text, Coordinates::Cells).unwrap_err();
    assert!(refusal("row,col\n").contains("no points"));
    assert!(refusal("x,y\n500015,4399985").contains("--world"));
    assert!(refusal("lon,lat\n39.74977,-74.99982").contains("line 2: 39.74977,-74.99982 is off"));
    assert!(refusal("lon,lat\n39.74977,-74.99982").contains("swapped"));
}

#[test]
fn contours_nest_with_the_dearest_first() {
    let options = SaveOptions::new().contours([0.5, 2.0, 0.5]);
    let features = &Desk::new().plot("a.geojson", &plain_map(), &field(), options)["features"];
    let square = |top| json!([[[[1, top], [1, 0], [3, 0], [3, top], [1, top]]]]);
    assert_eq!(features[0]["properties"], json!({"cost": 2}));
    assert_eq!(features[0]["geometry"]["coordinates"], square(2));
    assert_eq!((&features[1]["geometry"]["coordinates"], &features[2]), (&square(1), &Value::Null));
    let (costs, options) = (layered_costs(), SaveOptions::new().contours([5.0]));
    let file = Desk::new().plot("a.geojson", &plain_map(), &layered(&costs), options);
    assert_eq!(file["features"][3]["properties"], json!({"end": 1, "cost": 5, "heading": "S"}));
}

#[test]
fn the_watch_is_asked_while_shapes_are_worked_out() {
    let asked_before_writing = |map: &Map, answer: &Answer, options: SaveOptions| {
        let asked = Arc::new(AtomicUsize::new(0));
        let count = Arc::clone(&asked);
        let watch = Watch::new(move |progress| {
            count.fetch_add(usize::from(progress.done() == 0), Ordering::SeqCst);
            ControlFlow::Continue(())
        });
        Desk::new().plot("a.geojson", map, answer, options.watch(watch));
        asked.load(Ordering::SeqCst)
    };
    let field = Answer::field(&[1.0; 60], &[30, 2], &[]).unwrap();
    assert!(asked_before_writing(&utm_map(30, 2), &field, SaveOptions::new().contours([2.0])) > 30);
    let map = utm_map(1, 50_000);
    let route = Router::new(map.grid().clone(), Rules::default()).unwrap().route(&Query::new());
    assert!(asked_before_writing(&map, &(&route.unwrap()).into(), SaveOptions::new()) > 10);
}

#[test]
fn a_picture_has_a_line_for_each_contour_that_crosses_it() {
    let picture = |costs: &[f64]| {
        let (desk, options) = (Desk::new(), SaveOptions::new().contours(costs.to_vec()));
        gridturn_io::save_with(desk.path("a.svg"), &plain_map(), &field(), &options).unwrap();
        fs::read_to_string(desk.path("a.svg")).unwrap()
    };
    assert!(picture(&[1.75]).contains(">1.75<") && picture(&[1.75]).contains(">contour<"));
    assert_eq!(picture(&[99.0]), picture(&[]));
}

/// Noise has every kind of hole, island and corner that touches another.
fn noisy_contour(desk: &Desk, seed: u64) -> (Map, Vec<bool>) {
    let (mut roll, level) = (dice(seed), 0.35 + seed as f64 * 0.05);
    let costs: Vec<f64> = (0..30 * 70).map(|_| roll()).collect();
    let (map, field) = (utm_map(30, 70), Answer::field(&costs, &[30, 70], &[]).unwrap());
    desk.plot("a.geojson", &map, &field, SaveOptions::new().contours([level]));
    (map, costs.iter().map(|&cost| cost <= level).collect())
}

#[test]
fn a_contour_as_a_zone_is_the_cells_within_its_cost() {
    for seed in 0..10 {
        let desk = Desk::new();
        let (map, within) = noisy_contour(&desk, seed);
        let map = map.with_zone(desk.path("a.geojson"), Paint::Wall).unwrap();
        assert!((0..30 * 70).all(|at| map.grid().is_blocked((at / 70, at % 70)) == within[at]));
    }
}

#[test]
#[ignore = "needs gdal-bin"]
fn a_contour_is_valid_to_a_gis() {
    for seed in [1, 5, 9] {
        let desk = Desk::new();
        let area = 900 * noisy_contour(&desk, seed).1.iter().filter(|&&within| within).count();
        let sql = "select ST_IsValid(geometry) as valid, ST_Area(geometry) as area from a";
        let text = desk.run("ogrinfo", &["-q", "-dialect", "sqlite", "-sql", sql, "a.geojson"]);
        assert!(
            text.contains("valid (Integer) = 1") && text.ends_with(&format!("= {area}")),
            "{text}"
        );
    }
}
