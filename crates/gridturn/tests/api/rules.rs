//! Rules as text, and the ones that are refused.

use gridturn::{Grid, Query, Router, Rules};

use crate::{assert_refused, open, rules};

#[test]
fn each_refusal_names_its_cause() {
    for (key, value, words) in [
        ("turn-cost", "-1", "turn-cost: -1 is negative"),
        ("turn-cost", "45=inf", "not finite"),
        ("turn-cost", "45=1,45=2", "two prices"),
        ("turn-cost", "45=1,90", "ANGLE=PRICE"),
        ("step-cost", "nan", "not finite"),
        ("max-run", "1001", "limit of 1000"),
        ("min-run", "2.5", "whole number"),
        ("headings", "7", "4, 8, 16"),
        ("headings", "E,up", "\"up\" is not a heading"),
        ("corners", "round", "avoid, touch, cut"),
        ("modulus", "0", "1 to 2^63"),
        ("modulus", "9223372036854775809", "1 to 2^63"),
        ("turncost", "1", "did you mean \"turn-cost\""),
    ] {
        assert_refused(Rules::default().with(key, value), words);
    }
    assert_refused(rules("max-run=0").validate(), "allows no step");
    assert_refused(rules("min-run=4 max-run=3").validate(), "min-run 4 is above max-run 3");
    assert_refused(
        Router::new(Grid::new(1, 1).unwrap(), rules("min-end-run=4 max-run=3")),
        "min-end-run 4",
    );
    assert_refused(Rules::preset("robots"), "did you mean \"robot\"");
    assert_refused(
        Rules::default().with_toml("headings = 8\n\nmax-turns = 3"),
        "line 3: unknown rule",
    );
    assert_refused(
        open(2, 2, "").route(&Query::new().from("0,0,SE".parse::<gridturn::Pose>().unwrap())),
        "E, S, W, N",
    );
}

#[test]
fn a_rules_file_may_use_arrays_and_tables() {
    let text = "headings = ['S', 'E']\nturn_cost = { 45 = 5, 90 = 2e1 }\nstart = [0, 1, 'E']\nmodulus = 1_000_000_007";
    let read = Rules::default().with_toml(text).unwrap();
    assert_eq!(read, rules("headings=E,S turn-cost=45=5,90=20 from=0,1,E modulus=1000000007"));
    assert_eq!((read.headings().len(), read.modulus()), (2, Some(1_000_000_007)));
}

#[test]
fn printed_rules_read_back_the_same() {
    let extreme = rules("step-cost=1e300 turn-cost=1e-300 modulus=9223372036854775808 to=4,5,N");
    for rules in Rules::presets().map(|name| Rules::preset(name).unwrap()).chain([extreme]) {
        assert_eq!(Rules::default().with_toml(&rules.to_toml()).unwrap(), rules);
    }
}

#[test]
fn clearance_in_map_units_includes_its_bound() {
    let walls: Vec<bool> = (0..9).map(|col| col == 0).collect();
    let grid = Grid::new(1, 9).unwrap().with_blocked(&walls).unwrap().with_cell_size(0.05).unwrap();
    let router = Router::new(grid, rules("clearance-distance=0.15 clearance=1")).unwrap();
    assert_refused(router.route(&Query::new().from((0, 3))), "start-blocked");
    assert_eq!(router.route(&Query::new().from((0, 4))).unwrap().cost(), 4.0);
}

#[test]
fn check_names_each_rule_that_is_broken() {
    let mask = |cell: usize| (0..25).map(|at| at == cell).collect::<Vec<_>>();
    let grid =
        Grid::new(5, 5).unwrap().with_blocked(&mask(24)).unwrap().with_no_turn(&mask(2)).unwrap();
    let grid = grid.with_one_way(gridturn::Heading::E, &mask(10)).unwrap();
    for (settings, cells, expected) in [
        ("", "4,3 4,4", "wall 4,4"),
        ("clearance=1", "4,2 4,3", "clearance 4,3"),
        ("", "0,0 0,3", "step 0,3"),
        ("", "0,0 1,1", "headings 1,1"),
        ("headings=8", "4,3 3,4", "corners 3,4"),
        ("", "2,1 2,0", "one-way 2,0"),
        ("", "0,1 0,2 1,2", "no-turn 0,2"),
        ("max-turn=45", "0,0 0,1 1,1", "max-turn 0,1"),
        ("turn-cost=45=1", "0,0 0,1 1,1", "turn-cost 0,1"),
        ("min-run=2 min-end-run=1", "0,0 0,1 1,1 1,2", "min-run 1,1"),
        ("min-end-run=2", "0,0 0,1", "min-end-run 0,1"),
        ("max-run=2", "1,0 1,1 1,2 1,3 1,4", "max-run 1,3"),
        ("end-turns=goal", "0,0,S 0,1", "end-turns 0,0"),
    ] {
        let poses: Vec<gridturn::Pose> =
            cells.split(' ').map(|pose| pose.parse().unwrap()).collect();
        let cells: Vec<_> = poses.iter().map(|pose| pose.cell).collect();
        let check = Router::new(grid.clone(), rules(settings))
            .unwrap()
            .check(&cells, &Query::new().from(poses[0]))
            .unwrap();
        let found: Vec<_> = check
            .violations()
            .iter()
            .map(|broken| format!("{} {}", broken.rule(), broken.cell()))
            .collect();
        assert_eq!(found, [expected]);
    }
}
