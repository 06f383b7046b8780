//! The flag that a message suggests must do what the message says.

use crate::support::{Run, Sandbox, open_map};

/// The flag and its value, as a run's output has them.
#[track_caller]
fn suggested(run: &Run, flag: &str) -> String {
    let text = format!("{}{}", run.stdout, run.stderr);
    let (_, rest) = text.split_once(&format!("{flag} ")).unwrap_or_else(|| panic!("{run:#?}"));
    format!("{flag} {}", rest.split([' ', ')', '\n']).next().unwrap())
}

#[test]
fn a_closed_end_names_its_cause_and_a_snap_that_opens_it() {
    let map = format!("###......\n###......\n{}", open_map(6, 9));
    let sandbox = Sandbox::new().with("map.txt", map);
    for (question, cause) in [
        ("--from 0,0", "the start 0,0 is a wall"),
        ("--from 0,0 --cell-size 0.05", "the start 0,0 is a wall"),
        ("--from 7,7 --to 1,1 --cell-size 1234.5", "the goal 1,1 is a wall"),
        ("--from 7,7 --via 0,1", "the waypoint 0,1 is a wall"),
        ("--from 0,0 --from 0,1", "all 2 starts are closed"),
        ("--from 2,2 --clearance 2", "within the clearance"),
        ("--from 2,2 --to 7,8 --size 2", "size does not fit at the goal 7,8"),
        ("--from 0,5 --to 5,5 --body 3x3", "body does not fit at the start 0,5"),
        ("--from 2,1,S --to 5,1 --body 3x0.9", "though it would with another heading"),
    ] {
        for command in ["route", "route -q", "route --json", "corridor"] {
            let run = sandbox.run(&format!("{command} map.txt {question}")).exits(1);
            assert!(format!("{}{}", run.stdout, run.stderr).contains(cause), "{run:#?}");
            let snap = suggested(&run, "--snap");
            let moved = sandbox.run(&format!("{command} map.txt {question} {snap}")).exits(0);
            assert!(moved.stderr.contains("it is moved to"), "{moved:#?}");
        }
    }
}

#[test]
fn a_limit_below_the_angle_between_headings_is_named() {
    let sandbox = Sandbox::new().with("map.txt", open_map(30, 30));
    let route = "route map.txt --headings 16 --from 0,0,E --to 29,29,S -q";
    let run = sandbox.run(&format!("{route} --max-turn 22.5")).exits(1);
    assert_eq!(suggested(&run, "--max-turn"), "--max-turn 27");
    sandbox.run(&format!("{route} --max-turn 27")).exits(0);
    let brackets = sandbox.run(&format!("{route} --turn-cost 20=1")).exits(1);
    assert!(brackets.stderr.contains("--turn-cost"), "{brackets:#?}");
}

#[test]
fn layers_that_nothing_joins_are_named() {
    let sandbox = Sandbox::new().with("map.txt", open_map(4, 4)).with("shut.txt", ".#\n#.\n");
    let route = "route map.txt --layer map.txt -q";
    let headings = suggested(&sandbox.run(route).exits(1), "--headings");
    assert_eq!(sandbox.run(&format!("{route} {headings}")).exits(0).stdout, "7\n");
    let vehicle = sandbox.run(&format!("{route} --reverse-cost 2")).exits(1).stderr;
    assert!(vehicle.contains("--links") && !vehicle.contains("--headings"), "{vehicle}");
    let on_one = sandbox.run("route shut.txt --layer shut.txt --to 0:1,1 -q").exits(1);
    assert_eq!(on_one.stderr, "no route: unreachable\n");
}

#[test]
fn a_flag_for_tiles_is_not_passed_over_on_another_map() {
    let sandbox = Sandbox::new().with("map.txt", open_map(2, 2));
    for flag in ["--tile-layer", "--wall-property"] {
        let run = sandbox.run(&format!("route map.txt {flag} solid")).exits(2);
        assert!(run.stderr.contains(&format!("{flag} needs a Tiled map")), "{run:#?}");
    }
}

#[test]
fn reversing_is_suggested_only_where_it_gives_a_route() {
    let sandbox = Sandbox::new().with("aisle.txt", "....\n").with("shut.txt", ".#..\n");
    let question = "--max-turn 90 --from 0,3,E --to 0,0,E -q";
    let run = sandbox.run(&format!("route aisle.txt {question}")).exits(1);
    let reverse = suggested(&run, "--reverse-cost");
    assert_eq!(sandbox.run(&format!("route aisle.txt {question} {reverse}")).exits(0).stderr, "");
    let shut = sandbox.run(&format!("route shut.txt {question}")).exits(1);
    assert_eq!(shut.stderr, "no route: unreachable\n");
}

#[test]
fn a_crossing_names_the_limit_only_after_a_u_turn() {
    let sandbox = Sandbox::new().with("map.txt", open_map(5, 5));
    let u_turn = sandbox.run("route map.txt --via 0,4 --to 0,2 -q").exits(0);
    assert_eq!(suggested(&u_turn, "--max-turn"), "--max-turn 90");
    let the_loop = "route map.txt --max-turn 90 --from 2,2,E --to 2,2,W -q";
    let the_loop = sandbox.run(the_loop).exits(0).stderr;
    assert!(the_loop.contains("crosses itself") && !the_loop.contains("--max-turn"), "{the_loop}");
}

#[test]
fn a_weight_too_large_becomes_a_wall_by_the_flag_that_is_named() {
    let sandbox = Sandbox::new();
    for largest in ["3.4028235e38", "3.4e38", "1.7976931348623157e308"] {
        sandbox.write("map.csv", format!("1.5,{largest},1\n1,1,1\n"));
        let field = "field map.csv --cells weights --to 0,0 -q";
        let nodata = suggested(&sandbox.run(field).exits(2), "--nodata");
        assert_eq!(sandbox.run(&format!("{field} {nodata}")).stdout, "0 inf 4.5\n1.5 2.5 3.5\n");
    }
    sandbox.write("map.txt", ".~.\n...\n");
    let given = sandbox.run("field map.txt --legend '~=3.4e38' --to 0,0").exits(2).stderr;
    assert!(given.contains("~=wall") && !given.contains("--nodata"), "{given}");
}

#[test]
fn only_a_map_of_the_world_has_an_edge_to_warn_of() {
    let header = "ncols 3\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 10\n";
    let cells = "1 1 1\n1 9 1\n1 1 1\n";
    let sandbox = Sandbox::new().with("map.asc", format!("{header}{cells}")).with("map.txt", cells);
    let warnings = |args| sandbox.run(&format!("route {args} --cells weights -q")).exits(0).stderr;
    assert!(warnings("map.asc").contains("along the edge"));
    assert_eq!(warnings("map.asc --from 0,1 --to 1,1"), "");
    assert_eq!(warnings("map.txt"), "");
}
