use gridturn::Reason;
use serde_json::{Value, json};

use crate::*;

fn geojson(map: &Map, answer: &Answer) -> Value {
    serde_json::from_slice(&saved("geojson", map, answer)).unwrap()
}

#[test]
fn a_route_is_a_table_of_cells() {
    assert_eq!(saved_text("csv", &plain_map(), &route()), "row,col\n0,0\n0,1\n0,2\n1,2\n");
    let placed = saved_text("csv", &placed_map(georef()), &route());
    assert!(placed.starts_with("row,col,x,y\n0,0,505,895\n0,1,515,895\n"), "{placed}");
    let samples = [over(&CELLS[..2]), over(&CELLS[3..])];
    let samples = Answer::from((&count(2), &samples[..]));
    assert_eq!(saved_text("csv", &plain_map(), &samples), "sample,row,col\n0,0,0\n0,0,1\n1,1,2\n");
}

#[test]
fn coordinates_carry_no_rounding_noise() {
    let map = placed_map(Georef::new([-7.14, 0.05, 0.0, 7.52, 0.0, -0.05]).unwrap());
    assert!(saved_text("csv", &map, &route()).ends_with("0,2,-7.015,7.495\n1,2,-7.015,7.445\n"));
}

#[test]
fn a_field_or_a_corridor_has_the_shape_of_the_map() {
    assert_eq!(saved_text("csv", &plain_map(), &field()), "3,2,1\ninf,0.1,0\n");
    assert_eq!(saved_text("csv", &plain_map(), &corridor()), "3,3,3.5\ninf,inf,3\n");
}

#[test]
fn a_layered_field_has_a_line_for_each_end_and_cell() {
    let costs = layered_costs();
    let text = saved_text("csv", &placed_map(georef()), &layered(&costs));
    let lines: Vec<_> = text.lines().collect();
    assert_eq!(lines.len(), 13);
    assert_eq!([lines[0], lines[12]], ["end,row,col,x,y,E,S", "1,1,2,525,885,1120,1121"]);
    let each = Answer::field(&COSTS, &[1, 2, 3], &[]).unwrap();
    assert!(saved_text("csv", &plain_map(), &each).starts_with("end,row,col,cost\n0,0,0,3\n"));
}

#[test]
fn an_ascii_grid_gives_its_bottom_left_corner() {
    assert_eq!(
        saved_text("asc", &placed_map(georef()), &field()),
        "ncols 3\nnrows 2\nxllcorner 500\nyllcorner 880\ncellsize 10\nNODATA_value -9999\n\
         3 2 1\n-9999 0.1 0\n"
    );
}

#[test]
fn an_array_is_aligned_and_little_endian() {
    let bytes = saved("npy", &plain_map(), &field());
    let (header, values) = bytes.split_at(128);
    assert_eq!(&header[..10], b"\x93NUMPY\x01\x00\x76\x00");
    assert!(str::from_utf8(&header[10..]).unwrap().contains("'shape': (2, 3)"));
    assert_eq!(values, COSTS.map(f64::to_le_bytes).as_flattened());
}

#[test]
fn geojson_is_in_the_units_of_the_map() {
    let oblong = Georef::new([500.0, 10.0, 0.0, 900.0, 0.0, -4.0]).unwrap().with_epsg(32633);
    let file = geojson(&placed_map(oblong), &route());
    assert_eq!(file["crs"]["properties"]["name"], "urn:ogc:def:crs:EPSG::32633");
    let feature = &file["features"][0];
    let line = json!([[505, 898], [515, 898], [525, 898], [525, 894]]);
    assert_eq!(feature["geometry"], json!({"type": "LineString", "coordinates": line}));
    assert_eq!(feature["properties"]["length"], 24);
    assert_eq!(feature["properties"]["cost"], 4.5);
}

#[test]
fn longitude_and_latitude_need_no_crs() {
    assert_eq!(geojson(&placed_map(georef().with_epsg(4326)), &route()).get("crs"), None);
}

#[test]
fn a_route_of_one_cell_is_still_a_line() {
    let stay = over(&CELLS[..1]);
    let feature = &geojson(&plain_map(), &Answer::from(&stay))["features"][0];
    assert_eq!(feature["geometry"]["coordinates"], json!([[0.5, 1.5], [0.5, 1.5]]));
    assert_eq!(feature["properties"]["length"], 0);
}

#[test]
fn each_sample_is_a_feature() {
    let samples = [over(&CELLS), over(&CELLS[..2])];
    let samples = Answer::from((&count(2), &samples[..]));
    let features = &geojson(&plain_map(), &samples)["features"];
    assert_eq!(features[1]["properties"], json!({"sample": 1, "steps": 1, "length": 1}));
}

#[test]
fn no_route_is_an_empty_file_of_any_format() {
    let (map, none) = (plain_map(), Answer::no_route(Reason::Unreachable));
    assert_eq!(saved_text("csv", &map, &none), "row,col\n");
    assert_eq!(geojson(&map, &none)["features"], json!([]));
    assert!(saved_text("asc", &map, &none).ends_with("-9999 -9999 -9999\n-9999 -9999 -9999\n"));
    assert!(saved("npy", &map, &none).ends_with([INF.to_le_bytes(); 6].as_flattened()));
    assert!(saved_text("svg", &map, &none).contains("No route: the goal is out of reach"));
}
