//! What the command writes, it must read again: today, and in every later release.

use std::fs;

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
