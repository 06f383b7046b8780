use std::io;

use gridturn_io::write_json;
use serde_json::{Value, json};

use crate::*;

/// `Value` tells 3 from 3.0, so comparing with it also checks that whole numbers have no point.
fn object(answer: &Answer) -> Value {
    let mut text = Vec::new();
    write_json(&mut text, answer).unwrap();
    assert_eq!(text.iter().position(|&byte| byte == b'\n'), Some(text.len() - 1));
    serde_json::from_slice(&text).unwrap()
}

#[test]
fn a_route_has_all_its_parts() {
    let expected = json!({
        "format": 1, "cost": 4.5, "steps": 3, "turns": 2, "cost_of_steps": 3, "cost_of_turns": 1.5,
        "reached": true, "ground_length": 3, "from": [0, 0, "S"], "to": [1, 2], "via": [[0, 1]],
        "cells": [[0, 0], [0, 1], [0, 2], [1, 2]], "bends": [[0, 2]],
        "actions": [
            {"action": "left", "degrees": 90}, {"action": "forward", "steps": 2},
            {"action": "right", "degrees": 90}, {"action": "forward", "steps": 1},
        ],
    });
    assert_eq!(object(&route()), expected);
    assert_eq!(object(&route().with_marks(&[CELLS[2].into()], &[], &CELLS)), expected);
}

#[test]
fn a_field_nests_as_end_row_col_heading() {
    assert_eq!(object(&field()), json!({"format": 1, "costs": [[3, 2, 1], [null, 0.1, 0]]}));
    let layers = object(&layered(&layered_costs()));
    assert_eq!(layers["headings"], json!(["E", "S"]));
    assert_eq!(layers["costs"][1][0][2], json!([1020, 1021]));
}

#[test]
fn numbers_read_back_the_same() {
    let costs = [-0.0, 2147483648.0, 9007199254740992.0, 0.1 + 0.2, 1e300, 5e-324];
    let text = saved_text("json", &plain_map(), &Answer::field(&costs, &[2, 3], &[]).unwrap());
    assert!(text.contains("[[0,2147483648,9007199254740992],[0.30000000000000004,"), "{text}");
    let numbers = text.split(['[', ']', ',']).filter_map(|part| part.parse().ok());
    assert_eq!(numbers.collect::<Vec<f64>>(), costs);
}

#[test]
fn a_count_is_a_string() {
    let big = "25477612258980856902730428600";
    assert_eq!(object(&Answer::from(&count(50))), json!({"format": 1, "count": big}));
    let blocked = CountQuery::new().to((1, 0)).cheapest(true).modulus(Some(7));
    let none = Router::new(grid(), Rules::default()).unwrap().count(&blocked).unwrap();
    assert_eq!(
        object(&Answer::from((&none, &[][..]))),
        json!({"format": 1, "count": "0", "modulus": 7, "reason": "goal-blocked", "samples": []})
    );
    let sampled = object(&Answer::from((&count(2), &[over(&CELLS[..2]), over(&CELLS[3..])][..])));
    assert_eq!(sampled["samples"], json!([[[0, 0], [0, 1]], [[1, 2]]]));
}

#[test]
fn a_corridor_has_a_cost_for_each_cell() {
    let cells = json!([[0, 0], [0, 1], [0, 2], [1, 2]]);
    let expected = json!({"format": 1, "cost": 3, "cells": cells, "costs": [3, 3, 3.5, 3]});
    assert_eq!(object(&corridor()), expected);
}

#[test]
fn a_check_lists_its_violations() {
    let message = "a \"wall\"\n\\";
    let fault = ("wall".into(), CELLS[1].into(), 1, message.into());
    let expected = json!({
        "format": 1, "valid": false, "cost": null, "steps": 3, "turns": 1,
        "violations": [{"rule": "wall", "cell": [0, 1], "index": 1, "message": message}],
    });
    assert_eq!(object(&Answer::check(&CELLS, &[], (None, 3, 1), [fault])), expected);
    assert_eq!(object(&Answer::check(&CELLS, &[], (Some(3.0), 3, 1), []))["valid"], true);
}

#[test]
fn a_failure_to_write_is_reported() {
    let error = write_json(&mut [0; 20][..], &route()).unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::WriteZero);
}

#[test]
fn data_that_makes_no_sense_is_refused() {
    for shape in [&[6][..], &[2, 2], &[1, 1, 2, 3], &[usize::MAX, 3], &[]] {
        assert!(Answer::field(&COSTS, shape, &[]).is_err(), "{shape:?}");
    }
    assert!(Answer::field(&[], &[0, 2, 3], &[]).is_err());
    assert!(Answer::field(&COSTS, &[1, 2, 3], &[Heading::E]).is_err());
    assert!(Answer::corridor(1.0, &CELLS, &[1.0]).is_err());
    assert!(Answer::corridor(1.0, &[CELLS[1], CELLS[0]], &[1.0, 1.0]).is_err());
}
