//! Public maps and benchmarks, which are not part of the repository.

use std::fs;
use std::path::Path;

use gridturn::Cell;

use crate::support::{Sandbox, files_in, is_close, quoted, shared};

/// The rows tried of each scenario, unless `GRIDTURN_FULL=1` asks for all.
const SAMPLE: usize = 40;

#[test]
#[ignore = "needs GRIDTURN_SHARED"]
fn moving_ai_scenarios_meet_their_published_lengths() {
    let scenarios = files_in(&shared("data/movingai"), "scen");
    assert!(!scenarios.is_empty());
    scenarios.iter().for_each(|scenario| compare(scenario));
}

fn compare(scenario: &Path) {
    let text = fs::read_to_string(scenario).unwrap();
    let (version, rows) = text.split_once('\n').unwrap();
    let mut rows: Vec<_> = rows.lines().filter(|row| !row.trim().is_empty()).collect();
    let sandbox = Sandbox::new();
    let mut queries = quoted(scenario);
    if std::env::var("GRIDTURN_FULL").as_deref() != Ok("1") {
        let stride = rows.len().div_ceil(SAMPLE);
        rows = rows.into_iter().step_by(stride).collect();
        sandbox.write("sample.scen", format!("{version}\n{}\n", rows.join("\n")));
        queries = "sample.scen".into();
    }
    let map = quoted(&scenario.with_extension(""));
    let results = sandbox.run(&format!("batch {map} {queries} --preset octile --json"));
    let results = results.exits(0).json_lines();
    assert_eq!(results.len(), rows.len());
    for (row, result) in rows.iter().zip(results) {
        let columns: Vec<_> = row.split_whitespace().collect();
        let published: f64 = columns[8].parse().unwrap();
        // Length 0 between different cells means that there is no route.
        let unreachable = published == 0.0 && columns[4..6] != columns[6..8];
        // Some files give only two decimals, and others six digits.
        let near = |cost: f64| (cost - published).abs() <= (1e-5 * published).max(0.006);
        assert!(result["cost"].as_f64().map_or(unreachable, near), "{row}: {result}");
    }
}

const LAND_COVER: &str = "--legend 11=100,21=500,22=1000,23=wall,24=wall,31=100,41=1,42=1,43=1,\
    52=20,71=30,81=200,82=300,90=20,95=30";

#[test]
#[ignore = "needs GRIDTURN_SHARED"]
fn every_map_is_routed_on() {
    let kinds = [
        ("movingai", "map", ""),
        ("robot-runners", "map", ""),
        ("ros", "yaml", ""),
        ("ros", "pgm", ""),
        ("ros", "png", ""),
        ("rasters", "asc", ""),
        ("rasters", "tif", LAND_COVER),
    ];
    for (folder, extension, reading) in kinds {
        let maps = files_in(&shared("data").join(folder), extension);
        assert!(!maps.is_empty(), "no .{extension} in {folder}");
        maps.iter().for_each(|map| route_across(map, reading));
    }
}

/// Routes between two distant open cells, or as near as the map's islands allow, and checks it.
fn route_across(path: &Path, reading: &str) {
    let options = reading.strip_prefix("--legend ").map(|legend| legend.parse().unwrap());
    let options = gridturn_io::ReadOptions::new().legend(options.unwrap_or_default());
    let grid = gridturn_io::load(path, &options).unwrap().into_grid();
    let cells = (0..grid.rows()).flat_map(|row| (0..grid.cols()).map(move |col| (row, col)));
    let open: Vec<_> = cells.filter(|&cell| !grid.is_blocked(cell)).collect();
    let [from, to] = [open[open.len() / 3], open[open.len() * 9 / 10]].map(Cell::from);
    let ends = format!("--from {from} --to {to} --closest");
    let job = format!("{} {reading} --headings 8 --turn-cost 2 --json", quoted(path));
    let sandbox = Sandbox::new();
    let route = sandbox.run(&format!("route {job} {ends} -o route.json")).exits(0).json();
    let check = sandbox.run(&format!("check {job} route.json")).exits(0).json();
    let [routed, checked] = [route, check].map(|answer| answer["cost"].as_f64().unwrap());
    assert!(routed > 0.0 && is_close(routed, checked), "{path:?}: {routed} and {checked}");
}
