//! What the command's pictures show of its rules.

use std::fs;

use crate::support::{Sandbox, fixture, shared};

#[test]
fn a_picture_asks_the_router() {
    let sandbox = Sandbox::new().with("map.txt", "...#...\n...#...\n");
    let cases = [
        ("route map.txt --clearance 1", 1, ">too near a wall<"),
        ("route map.txt", 1, ">out of reach<"),
        ("corridor map.txt --to 1,2", 0, ">best route<"),
    ];
    for (command, status, entry) in cases {
        sandbox.run(&format!("{command} -o out.svg")).exits(status);
        let svg = fs::read_to_string(sandbox.path().join("out.svg")).unwrap();
        assert!(svg.contains(entry), "{command}");
    }
}

#[test]
fn a_zone_is_told_from_a_wall() {
    let sandbox = Sandbox::new().with("map.txt", "...\n...\n").with("zone.txt", ".#.\n...\n");
    sandbox.run("route map.txt --legend .=1 --zone zone.txt=wall -o out.svg").exits(0);
    let svg = fs::read_to_string(sandbox.path().join("out.svg")).unwrap();
    assert!(svg.contains(">closed zone<") && !svg.contains(">wall<"));
}

#[test]
#[ignore = "needs GRIDTURN_SHARED"]
fn the_robot_guide_holds_on_the_depot() {
    let sandbox = Sandbox::new();
    for name in ["depot.yaml", "depot.pgm", "depot_keepout.yaml", "depot_keepout.pgm"] {
        sandbox.write(name, fs::read(shared("data/ros").join(name)).unwrap());
    }
    let guide = fs::read_to_string(fixture("../../../docs/robots.md")).unwrap();
    let command = guide.split_once("```sh\ngridturn ").unwrap().1.split_once("\n```").unwrap().0;
    sandbox.run(&command.replace("\\\n", "")).exits(0);

    assert!(fs::read(sandbox.path().join("plan.png")).unwrap().starts_with(b"\x89PNG"));
    let plan = fs::read_to_string(sandbox.path().join("plan.csv")).unwrap();
    let pose =
        |line: &str| [0, 1, 2].map(|at| line.split(',').nth(at).unwrap().parse::<f64>().unwrap());
    let poses: Vec<_> = plan.lines().skip(1).map(pose).collect();
    let is_near = |a: [f64; 3], b: [f64; 3]| a.iter().zip(b).all(|(a, b)| (a - b).abs() < 0.03);
    assert!(
        is_near(poses[0], [2.0, 2.0, 0.0]) && is_near(poses[poses.len() - 1], [19.3, 10.0, 1.57])
    );
    // No piece of the curve turns faster than a circle of 1 m does.
    let is_gentle = |a: [f64; 3], b: [f64; 3]| {
        2.0 * ((b[2] - a[2]) / 2.0).sin().abs() <= (b[0] - a[0]).hypot(b[1] - a[1]) + 1e-6
    };
    assert!(poses.windows(2).all(|pair| is_gentle(pair[0], pair[1])));
}
