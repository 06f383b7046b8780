//! What the command writes, it must read again: today, and in every later release.

use std::fs;

use serde_json::Value;

use crate::support::{Sandbox, files_in, fixture, is_close, quoted};

#[test]
fn check_accepts_what_route_wrote() {
    let sandbox = Sandbox::new().with("map.txt", fs::read(fixture("stored/map.txt")).unwrap());
    let rule_sets = [
        "",
        "--preset racetrack",
        "--preset robot --end-turns none",
        "--headings 8 --max-turn 45 --turn-cost 0.3 --corners touch",
        "--headings 16 --turn-cost 30=1,90=4 --charge mean",
        "--min-run 2 --max-run 5 --min-end-run 1 --minimize turns",
        "--min-run 3 --turn-cost 2 --end-turns start",
    ];
    let questions = [
        "",
        "--from 0,0,S --to 7,11,E",
        "--from 7,0 --from 0,11 --to 3,3 --to 0,0",
        "--via 7,0 --via 0,11",
        "--from 2,2,E --to 2,2,W",
        "--to 4,7 --closest",
        "--from 0,0,E --via 7,0 --to 4,7,N --closest",
        "--to 3,7 --closest",
    ];
    let mut routed = 0;
    for rules in rule_sets {
        for question in questions {
            let route = sandbox.run(&format!("route map.txt {rules} {question} --json"));
            if route.status == Some(1) {
                continue;
            }
            routed += 1;
            sandbox.write("route.json", &route.stdout);
            let check = sandbox.run(&format!("check map.txt route.json {rules} --json"));
            assert_eq!(check.status, Some(0), "{rules} {question}: {route:#?} {check:#?}");
            assert_eq!(check.json()["cost"], route.json()["cost"], "{rules} {question}");
        }
    }
    assert!(routed >= 45, "only {routed} questions had a route");
}

#[test]
fn a_route_saved_as_csv_checks_too() {
    let sandbox = Sandbox::new().with("map.txt", fs::read(fixture("stored/map.txt")).unwrap());
    let route = sandbox.run("route map.txt --preset racetrack -q -o route.csv").exits(0);
    let check = sandbox.run("check map.txt route.csv --preset racetrack -q").exits(0);
    assert_eq!(check.stdout, route.stdout);
}

/// Files may be added to `stored`, but none may be changed or removed.
#[test]
fn stored_rules_files_still_open() {
    let sandbox = Sandbox::new();
    let files = files_in(&fixture("stored"), "toml");
    assert!(files.len() >= 3);
    for file in files {
        let printed = sandbox.run(&format!("rules --rules {}", quoted(&file))).exits(0).stdout;
        sandbox.write("again.toml", &printed);
        assert_eq!(sandbox.run("rules --rules again.toml").exits(0).stdout, printed);
    }
}

#[test]
fn stored_routes_still_check_at_their_cost() {
    for (route, rules, cost) in [
        ("racetrack.json", "racetrack.toml", 2300.0),
        ("racetrack.csv", "racetrack.toml", 2300.0),
        ("waypoints.json", "by-hand.toml", 52.235281),
        ("closest.json", "every-key.toml", 8.736068),
    ] {
        let [map, route, rules] =
            ["map.txt", route, rules].map(|name| quoted(&fixture("stored").join(name)));
        let check = Sandbox::new().run(&format!("check {map} {route} --rules {rules} -q")).exits(0);
        assert!(is_close(check.stdout.trim().parse().unwrap(), cost), "{route}: {check:?}");
    }
}

#[test]
fn the_files_of_each_first_preset_still_mean_what_they_did() {
    let sandbox = Sandbox::new();
    let stored = |name: &str| quoted(&fixture("stored/presets").join(name));
    for preset in ["racetrack", "pipe", "pedestrian", "robot", "octile"] {
        let rules = format!("--rules {}", stored(&format!("{preset}.toml")));
        let printed = |rules: &str| sandbox.run(&format!("rules {rules}")).exits(0).stdout;
        assert_eq!(printed(&rules), printed(&format!("--preset {preset}")));
        let json = fs::read(fixture(&format!("stored/presets/{preset}.json"))).unwrap();
        let old: Value = serde_json::from_slice(&json).unwrap();
        for format in ["json", "csv"] {
            let files = format!("{} {}", stored("map.txt"), stored(&format!("{preset}.{format}")));
            let check = sandbox.run(&format!("check {files} {rules} --json")).exits(0).json();
            for key in ["cost", "steps"] {
                assert_eq!(check[key], old[key], "{key} of {preset}.{format}");
            }
        }
        let today = sandbox.run(&format!("route {} {rules} --json", stored("map.txt"))).json();
        assert_eq!(today["cost"], old["cost"], "{preset}");
        assert!(old.as_object().unwrap().keys().all(|key| today.get(key).is_some()), "{preset}");
    }
}

#[test]
fn check_reads_back_layers_links_and_steps_backward() {
    let sandbox = Sandbox::new()
        .with("low.txt", "..#..\n..#..\n..#..\n")
        .with("high.txt", ".....\n.###.\n.....\n")
        .with("flat.csv", "from_row,from_col,to_row,to_col,cost\n0,1,0,3,5\n2,4,1,0,1\n")
        .with(
            "stairs.csv",
            "from_layer,from_row,from_col,to_layer,to_row,to_col,cost\n0,2,0,1,2,0,3\n",
        );
    for (rules, question, action) in [
        (
            "--layer high.txt --headings 6 --turn-cost 1",
            "--from 0:0,0,S --to 0:2,4 --via 1:2,2",
            "pitch",
        ),
        ("--layer high.txt --headings 10 --lengths U=8,D=8", "--to 0:0,4", "pitch"),
        ("--layer high.txt --links stairs.csv --turn-cost 1", "", "link"),
        ("--links flat.csv --turn-cost 1", "--to 0,4", "link"),
        ("--links flat.csv", "--from 1,0 --to 2,4", "link"),
        ("--reverse-cost 2 --max-turn 90 --turn-cost 9", "--from 2,0,S --to 0,0,S", "backward"),
    ] {
        let files = "-o route.json -o route.csv -o route.geojson";
        let route = sandbox.run(&format!("route low.txt {rules} {question} {files} --json"));
        let route = route.exits(0).json();
        let actions = route["actions"].as_array().unwrap();
        assert!(actions.iter().any(|it| it["action"] == action), "{rules}: {route}");
        sandbox.run(&format!("route low.txt {rules} {question} --bends -o bends.geojson")).exits(0);
        for file in ["route.json", "route.csv", "route.geojson", "bends.geojson"] {
            let ends = if file == "route.json" { "" } else { question };
            let check = sandbox.run(&format!("check low.txt {file} {rules} {ends} --json"));
            let check = check.exits(0).json();
            for key in ["cost", "steps", "turns"] {
                assert_eq!(check[key], route[key], "{key} of {file} under {rules}");
            }
        }
    }
}
