//! Tables of cases: a map, the command line without it, any other files, and what `--json` must hold.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::{Sandbox, fixture, is_close, shared};

#[test]
fn the_examples_of_the_founding_problems() {
    run_table(&fixture("cases/founding.json"));
}

#[test]
fn the_mistakes_that_grid_routers_make() {
    run_table(&fixture("cases/pitfalls.json"));
}

#[test]
fn prices_fences_and_limits_of_steps() {
    run_table(&fixture("cases/steps.json"));
}

#[test]
fn layers_and_links() {
    run_table(&fixture("cases/layers.json"));
}

#[test]
fn slopes() {
    run_table(&fixture("cases/terrain.json"));
}

#[test]
fn bodies_and_vehicles() {
    run_table(&fixture("cases/vehicles.json"));
}

#[test]
#[ignore = "needs GRIDTURN_SHARED"]
fn every_shared_case() {
    run_table(&shared("cases/published.json"));
    run_table(&shared("cases/pitfalls.json"));
    run_table(&shared("cases/ordered.json"));
}

fn run_table(path: &Path) {
    let cases: Vec<Value> = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    assert!(!cases.is_empty());
    for case in &cases {
        let args = case["args"].as_str().unwrap();
        if args.starts_with("route") {
            for algorithm in ["sweep", "astar", "dijkstra", "bfs", "dfs"] {
                run_case(case, &format!("{args} --algorithm {algorithm}"));
            }
        }
        run_case(case, args);
    }
}

fn run_case(case: &Value, args: &str) {
    let rows = case["map"].as_array().unwrap().iter();
    let map: String = rows.map(|row| format!("{}\n", row.as_str().unwrap())).collect();
    let sandbox = Sandbox::new().with("map.txt", map);
    for (name, text) in case["files"].as_object().into_iter().flatten() {
        sandbox.write(name, text.as_str().unwrap());
    }
    let run = sandbox.run(&format!("{args} map.txt --json"));
    let context = format!("{}: {args}: {run:#?}", case["name"]);
    let expected = case["expect"].as_object().unwrap();
    let no_route = expected.get("cost").is_some_and(Value::is_null);
    let status = expected.get("exit").map_or(no_route.into(), |exit| exit.as_i64().unwrap() as i32);
    assert_eq!(run.status, Some(status), "{context}");
    for (key, value) in expected {
        let holds = match (key.as_str(), value.as_f64()) {
            ("exit", _) => run.stdout.is_empty() && run.stderr.contains("error: "),
            ("cost", Some(cost)) => is_close(run.json()["cost"].as_f64().unwrap(), cost),
            ("cell_count", _) => *value == run.json()["cells"].as_array().unwrap().len(),
            _ => run.json().get(key) == Some(value),
        };
        assert!(holds, "{key} is not {value} in {context}");
    }
}
