//! Query, route and rules files.

use gridturn::{Cell, Rules};
use gridturn_io::{Coordinates, Error, Map, RouteFile, read_queries, read_route, read_rules};

use crate::{assert_says, map};

fn board() -> Map {
    map(
        format!("ncols 4\nnrows 3\nxllcorner -20\nyllcorner 0\ncellsize 10\n{}", "1 ".repeat(12)),
        "",
    )
}

/// Each query as `START>GOAL`, or its error.
fn queries(text: &str, coordinates: Coordinates) -> Result<Vec<String>, Error> {
    let file = read_queries(text.as_bytes(), "q", &board(), coordinates)?;
    let shown = file.queries().iter().map(|query| match query {
        Ok(query) => format!("{}>{}", query.start(), query.goal()),
        Err(error) => error.to_string(),
    });
    Ok(shown.collect())
}

fn route(text: &str) -> Result<RouteFile, Error> {
    read_route(text.as_bytes(), "r", &board(), Coordinates::Cells)
}

#[test]
fn every_spelling_gives_the_same_queries() {
    for text in [
        "from_row,from_col,to_row,to_col\n0,1,2,3\n1,0,0,2\n",
        "0,1,2,3\n1,0,0,2",
        "0 1  2 3\n1 0  0 2",
        "\u{feff}My queries;;\r\n;;\r\nFrom Row;From Col;To Row;To Col;\r\n0;1,0;2;3;\r\n;;;\r\n1;0;0;2\r\n",
        ",to_col,to_row,note,start_row,start_col\n0,3.0,2,\"a,\nb\",0,1\n1, \"2\",0,5\" pipe,1,0",
        "version 1\n0\tmy maps/a.map\t4\t3\t1\t0\t3\t2\t2.83\n0\ta.map\t4\t3\t0\t1\t2\t0\t2.41\n\n",
        "version 1.0\n0 a.map 4 3 1 0 3 2 2.83\n0 a.map 4 3 0 1 2 0 2.41",
        "{\"from\": [0, 1], \"to\": [2, 3], \"id\": 7}\n\n{\"start\": \"1,0\", \"goal\": [0, 2, null]}",
        "{\"from_row\":0,\"from_col\":1,\"to_row\":2,\"to_col\":3}\n{\"from\":[1,0],\"to\":[0,2]},",
        "[\n {\n  \"from\": [0, 1],\n  \"to\": [2, 3]\n },\n {\"from\": [1, 0], \"to\": [0, 2]}\n]",
    ] {
        assert_eq!(queries(text, Coordinates::Cells).unwrap(), ["0,1>2,3", "1,0>0,2"], "{text:?}");
    }
}

#[test]
fn headings_and_world_positions() {
    for text in [
        "from_x,from_y,to_x,to_y,from_heading,to_heading\n-5,25,15,5,e,",
        "from_x;from_y;from_heading;to_x;to_y\n-5,5;25;E;15;5",
        "{\"from\": [-5, 25, \"E\"], \"to\": [15, 5]}",
        "{\"from\": [-5, 25], \"from_heading\": \"E\", \"to\": \"15,5\"}",
    ] {
        assert_eq!(queries(text, Coordinates::World).unwrap(), ["0,1,E>2,3"], "{text:?}");
    }
}

#[test]
fn a_bad_query_spoils_no_other() {
    let header = "from_row,from_col,to_row,to_col\r\n\r\n";
    let json = "{\"from\": [0, 0], \"to\": [1, 1]}\n";
    for (text, cause) in [
        (format!("{header}0,x,1,1\r\n0,0,1,1"), "\"x\""),
        (format!("{header}0,-1,1,1\r\n0,0,1,1"), "\"-1\""),
        (format!("{header}0,0,1\r\n0,0,1,1"), "to_col is missing"),
        (format!("{header}0,0,1,1,1\r\n0,0,1,1"), "5 fields"),
        (format!("\n\n{{\"from\": [0, 0\n{json}"), "JSON"),
        (format!("\n\n{{\"form\": [0, 0], \"to\": [1, 1]}}\n{json}"), "mean from"),
        (format!("\n\n{{\"from\": [0, 0]}}\n{json}"), "to is missing"),
        ("version 1\n\n0 a 4 3 0 0 1\n0 a 4 3 0 0 1 1 1.4".into(), "scenario"),
    ] {
        let found = queries(&text, Coordinates::Cells).unwrap();
        assert_says(&found[0], &["q: line 3: ", cause]);
        assert_eq!(found[1..], ["0,0>1,1"]);
    }
}

#[test]
fn a_bad_header_spoils_the_file() {
    for (text, cause) in [
        ("from_row,from_col,to_row,to_cl\n0,0,1,1", "\"to_cl\" meant"),
        ("from_row,from_col,to_row,to_col,to_headng\n0,0,1,1,E", "mean to_heading"),
        ("from_x,from_y,to_x,to_y\n0,0,1,1", "--world"),
        ("a,b,c\n0,0,1", "from_row,from_col,to_row,to_col"),
        ("from_row,from_col,to_row,to_col,note\n0,0,1,1,\"open\n0,0,1,1,", "line 2: a quote"),
    ] {
        assert_says(&queries(text, Coordinates::Cells).unwrap_err().to_string(), &[cause]);
    }
}

#[test]
fn routes() {
    let saved = r#"{"format":1,"cost":2,"cells":[[0,0],[0,1]],"from":[0,0,"E"],"to":[2,3],"via":[[0,1]],"reached":false}"#;
    for text in [
        saved,
        "[[0,0],[0,1]]",
        "0,0\n0,1",
        "step,col,row,x,y\n0,0,0,9,9\n1,1,0,9,9",
        "Route\nrow;col\n0;0\n0;1",
    ] {
        assert_eq!(route(text).unwrap().cells(), [Cell::new(0, 0), Cell::new(0, 1)], "{text:?}");
    }
    let saved = route(saved).unwrap();
    assert_eq!((saved.start(), saved.goal()), ("0,0,E".parse().ok(), "2,3".parse().ok()));
    assert_eq!((saved.via(), saved.reached()), (&[Cell::new(0, 1)][..], false));
    let world = read_route(b"x,y\n-5,25", "r", &board(), Coordinates::World).unwrap();
    assert_eq!(world.cells(), [Cell::new(0, 1)]);
}

#[test]
fn bad_routes() {
    for (text, cause) in [
        (r#"{"format": 2, "cells": [[0, 0]]}"#, "newer gridturn"),
        (r#"{"format": 1, "cost": null, "reason": "unreachable"}"#, "no route"),
        ("{\"cells\": [\n[0, 0],\n[0]]}", "line 3"),
        ("0,o\n0,1", "line 1"),
        ("0,0\n0,1.5", "line 2"),
        ("row,col\n", "no cells"),
    ] {
        assert_says(&route(text).unwrap_err().to_string(), &[cause]);
    }
}

#[test]
fn rules_in_any_encoding() {
    let text = "# 규칙\r\nturn-cost = 5\r\ncorners = \"cut\"\r\n";
    let expected = Rules::default().with_toml(text).unwrap();
    let wide: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [wide, encoding_rs::EUC_KR.encode(text).0.into(), text.replace('"', "”").into()]
    {
        assert_eq!(read_rules(&bytes, "rules", Rules::default()).unwrap(), expected);
    }
    let error = read_rules(b"\nturn-cots = 5", "rules", Rules::default()).unwrap_err();
    assert_says(&error.to_string(), &["rules: line 2: ", "turn-cost"]);
    assert_eq!(error.line(), Some(2));
}
