//! Zones, ends from files, and the options of GeoJSON.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

const FENCE: &str = r#"{"type": "LineString", "coordinates": [[10.15, 50.15], [10.15, 50.25]]}"#;

/// Three by three cells of a tenth of a degree, and a fence through the upper two in the middle.
fn sandbox() -> Sandbox {
    let grid = "ncols 3\nnrows 3\nxllcorner 10\nyllcorner 50\ncellsize 0.1\n1 1 1\n1 1 1\n1 1 1\n";
    let prj = "Projection GEOGRAPHIC\nDatum NAD83\nUnits DD\nParameters\n";
    Sandbox::new().with("map.asc", grid).with("map.prj", prj).with("a=b.geojson", FENCE)
}

fn file(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_slice(&fs::read(sandbox.path().join(name)).unwrap()).unwrap()
}

#[test]
fn later_zones_win() {
    let cost = |zones| sandbox().run(&format!("route map.asc --to 0,2 -q {zones}")).exits(0).stdout;
    assert_eq!(cost("--zone a=b.geojson=wall"), "6\n");
    assert_eq!(cost("--zone a=b.geojson=wall --zone a=b.geojson=2.5"), "3.5\n");
    assert_eq!(cost("--zone a=b.geojson=wall --zone a=b.geojson=open"), "2\n");
    for (zone, cause) in [("fence.geojson", "FILE=wall"), ("a=b.geojson=-1", "0 or more")] {
        assert!(
            sandbox().run(&format!("route map.asc --zone {zone}")).exits(2).stderr.contains(cause)
        );
    }
}

#[test]
fn a_line_for_the_web_is_checked_at_the_cost_of_its_route() {
    let (sandbox, rules) = (sandbox(), "--zone a=b.geojson=wall --preset robot -q");
    let line = "--from 0,0,N --to 0,2 -o web.geojson --lonlat --bends";
    let cost = sandbox.run(&format!("route map.asc {rules} {line}")).exits(0).stdout;
    let web = file(&sandbox, "web.geojson");
    assert_eq!((web.get("crs"), web["features"].as_array().unwrap().len()), (None, 3));
    assert_eq!(sandbox.run(&format!("check map.asc web.geojson {rules}")).exits(0).stdout, cost);
    let moved = web.to_string().replace("50.05", "50.16");
    sandbox.write("moved.geojson", moved);
    let check = sandbox.run(&format!("check map.asc moved.geojson {rules}")).exits(1);
    assert!(check.stderr.contains("1,1"), "{check:?}");
}

#[test]
fn ends_from_a_file_follow_those_of_the_flags_and_are_an_input() {
    let sandbox = sandbox().with("sites.csv", "name,lon,lat\nhut,10.25,50.05\n");
    let field = sandbox.run("field map.asc --to 0,0 --to-file sites.csv --each --json").json();
    assert_eq!([&field["costs"][0][2][2], &field["costs"][1][2][2]], [4, 0]);
    assert_eq!(sandbox.run("route map.asc --from-file sites.csv --to 2,0 -q").stdout, "2\n");
    let refusal =
        |args| sandbox.run(&format!("field map.asc --from-file sites.csv {args}")).exits(2);
    assert!(refusal("-o sites.csv").stderr.contains("would overwrite the input"));
    assert!(refusal("--to 0,0").stderr.contains("cannot be used with"));
}

#[test]
fn a_field_is_geojson_by_its_contours() {
    let sandbox = sandbox();
    let run = |args| sandbox.run(&format!("field map.asc --from 0,0 -q {args}"));
    assert!(run("-o f.geojson").exits(2).stderr.contains("--contours"));
    assert!(run("-o f.geojson --contours 1,-2").exits(2).stderr.contains("0 or more"));
    assert!(run("-o f.tif --contours 1").exits(0).stderr.contains("--contours has no effect"));
    run("-o f.geojson --contours 0,9").exits(0);
    let ring = json!([[10, 50.3], [10, 50.2], [10.1, 50.2], [10.1, 50.3], [10, 50.3]]);
    assert_eq!(file(&sandbox, "f.geojson")["features"][1]["geometry"]["coordinates"][0][0], ring);
}

#[test]
fn a_batch_is_saved_with_a_place_for_each_query() {
    let queries = "from_row,from_col,to_row,to_col\n0,0,0,1\n0,0,9,9\n0,0,2,2\n2,0,2,1\n";
    let sandbox = sandbox().with("q.csv", queries);
    let run = sandbox.run("batch map.asc q.csv --zone a=b.geojson=wall -o all.json -o all.geojson");
    assert_eq!(run.exits(2).stdout.lines().count(), 4);
    let routes = &file(&sandbox, "all.json")["routes"];
    assert_eq!(json!([0, 1, 2, 3].map(|at| &routes[at]["cost"])), json!([null, null, 4, 1]));
    assert_eq!(file(&sandbox, "all.geojson")["features"][1]["properties"]["route"], 3);
    assert!(sandbox.run("batch map.asc q.csv -o q.csv").exits(2).stderr.contains("overwrite"));
}

#[test]
fn the_heading_of_the_ends_may_be_an_angle() {
    let sandbox = sandbox().with("map.txt", "..").with("q.csv", "0,0,0,2\n");
    let turned = "--preset robot --from-heading 90deg --to-heading -80deg --json";
    let run = sandbox.run(&format!("route map.asc --to 0,2 {turned} -o r.csv")).exits(0);
    assert_eq!(json!([run.json()["from"], run.json()["to"]]), json!([[0, 0, "N"], [0, 2, "S"]]));
    assert!(run.stderr.contains("--to-heading: -80° was taken as the nearest heading, S"));
    for question in ["check map.asc r.csv", "batch map.asc q.csv"] {
        let run = sandbox.run(&format!("{question} {turned}")).exits(0);
        assert_eq!((&run.json()["cost"], run.stderr.matches("-80°").count()), (&json!(4), 1));
    }
    let refusal = sandbox.run(&format!("route map.txt {turned}")).exits(2).stderr;
    assert!(refusal.contains("--from-heading: an angle needs a map that has coordinates"));
}

#[test]
fn a_batch_gives_lengths_and_climbs_on_the_ground() {
    let sandbox = Sandbox::new().with("dem.txt", "0 3 2\n").with("q.csv", "0,0,0,2\n");
    let line = sandbox.run("batch dem.txt q.csv --cells elevation --cell-size 10 --json").json();
    let measures = ["ground_length", "climb", "descent", "steepest"].map(|key| &line[key]);
    assert_eq!(measures, [20, 3, 1, 30]);
}
