//! Files of nets.

use gridturn::{Grid, LayoutQuery, Router, Rules};
use gridturn_io::{Coordinates, Error, Georef, Map, NetFile, read_nets};

use crate::assert_says;

fn read_on(layers: usize, text: &str, coordinates: Coordinates) -> Result<NetFile, Error> {
    let georef = Georef::new([-20.0, 10.0, 0.0, 30.0, 0.0, -10.0]).unwrap();
    let map = Map::new(Grid::layered(layers, 3, 4).unwrap(), Some(georef));
    read_nets(text.as_bytes(), "n", &map, coordinates)
}

fn read(text: &str) -> Result<NetFile, Error> {
    read_on(1, text, Coordinates::Cells)
}

/// Each net as `NAME=END END`, with `; ` between them.
#[track_caller]
fn shown(file: Result<NetFile, Error>) -> String {
    let file = file.unwrap();
    let nets = file.nets().iter().map(|net| {
        let ends: Vec<_> = net.ends().iter().map(ToString::to_string).collect();
        format!("{}={}", net.name(), ends.join(" "))
    });
    Vec::from_iter(nets).join("; ")
}

#[test]
fn every_spelling_gives_the_same_nets() {
    for text in [
        "{\"name\": \"A\", \"ends\": [[0, 1, \"E\"], [2, 3]]}\n\n{\"net\": \"A'\", \"ends\": [\"1,0\", [0, 2]]}",
        "[\n {\"name\": \"A\",\n  \"ends\": [[0, 1, \"E\"], [2, 3]]},\n {\"name\": \"A'\", \"ends\": [[1, 0], [0, 2]]}\n]",
        "net,row,col,heading\nA,0,1,E\nA,2,3,\nA',1,0\nA',0,2\n",
        "net,row,col,heading\nA,0,1,E\nA',1,0\nA,2,3,\nA',0,2\n",
        "\u{feff}Wiring list;;\r\n;;\r\nCol;Row;Name;Heading\r\n1;0;A;e\r\n3;2,0; A\r\n0;1;A'\r\n2;0;A'\r\n",
        "Net list\nnet,name,row,col,heading\nA,U1,0,1,E\nA,U2,2,3\nA',U1,1,0\nA',U2,0,2\n",
        "Net list\nname,row,col,heading\nA,0,1,E\nA,2,3\nA',1,0\nA',0,2\n",
        "name,set,from_row,from_col,to_row,to_col,from_heading\nA,1,0,1,2,3,E\nA',1,1,0,0,2,\n",
        "name,from_row,from_col,to_row,to_col,from_heading\nA,0,1,2,3,E\nA',1,0,0,2,\n",
        "{\"name\": \"A\", \"from\": [0, 1, \"E\"], \"to\": [2, 3]}\n{\"name\": \"A'\", \"start\": [1, 0], \"goal\": [0, 2]}",
    ] {
        assert_eq!(shown(read(text)), "A=0,1,E 2,3; A'=1,0 0,2", "{text:?}");
    }
}

#[test]
fn a_net_with_no_name_has_its_number() {
    for text in [
        "from_row,from_col,to_row,to_col\n0,1,2,3\n1,0,0,2\n",
        "0 1 2 3\n1 0 0 2",
        "0,0,1\n0,2,3\n1,1,0\n1,0,2",
        "version 1\n0\ta.map\t4\t3\t1\t0\t3\t2\t2.83\n0\ta.map\t4\t3\t0\t1\t2\t0\t2.41\n",
        "{\"ends\": [[0, 1], [2, 3]]}\n{\"name\": 1, \"from\": [1, 0], \"to\": [0, 2]}",
    ] {
        assert_eq!(shown(read(text)), "0=0,1 2,3; 1=1,0 0,2", "{text:?}");
    }
}

#[test]
fn trees_on_layers_and_in_the_world() {
    for (text, coordinates) in [
        (r#"{"name": "T", "ends": [[1, 0, 1, "E"], [0, 2, 3], [1, 1, 0]]}"#, Coordinates::Cells),
        ("net,layer,row,col,heading\nT,1,0,1,E\nT,0,2,3\nT,1,1,0", Coordinates::Cells),
        ("net,layer,x,y,heading\nT,1,-5,25,0deg\nT,0,15,5\nT,1,-15,15", Coordinates::World),
    ] {
        assert_eq!(shown(read_on(2, text, coordinates)), "T=1:0,1,E 2,3 1:1,0", "{text:?}");
    }
}

#[test]
fn a_fault_gives_its_line() {
    let first = "{\"name\": \"A\", \"ends\": [[0, 0], [0, 1]]}\n\n";
    let json = [
        (r#"{"name": "B", "ends": [[1, 1]]}"#, "one end"),
        (r#"{"name": "B", "ends": []}"#, "no ends"),
        (r#"{"name": "B", "ends": [[1, 1], [3, 0]]}"#, "off the map"),
        (r#"{"name": "B", "ends": [[1, 1], [1, 2, 2]]}"#, "no layers"),
        (r#"{"name": "A", "ends": [[1, 1], [2, 2]]}"#, "already names the net on line 1"),
        (r#"{"name": "B", "end": [[1, 1], [2, 2]]}"#, "ends"),
        (r#"{"from": [1, 1], "to": [2, 2], "via": [[1, 2]]}"#, "no waypoints"),
        (r#"{"name": "B", "ends": [[1, 1], [2, 2]"#, "JSON"),
    ];
    let tables = [
        ("net,row,col\nA,0,0\nB,1,1\nA,0,1", "one end"),
        ("net,row,col\nA,0,0\nA,0,4", "off the map"),
        ("net,row,col\nA,0,0\n,0,1", "net is missing"),
        ("net,row,col\nA,0,0\nA,0,x", "not a row or a column"),
        ("from_row,from_col,to_row,to_col\n0,0,0,1\n0,0,9,9", "off the map"),
        ("net,from_row,from_col,to_row,to_col\nA,0,0,0,1\nA,1,0,1,1", "line 2"),
    ];
    let json = json.map(|(line, cause)| (format!("{first}{line}"), cause));
    for (text, cause) in json.into_iter().chain(tables.map(|(text, cause)| (text.into(), cause))) {
        assert_says(&read(&text).unwrap_err().to_string(), &["n: line 3: ", cause]);
    }
}

#[test]
fn a_file_that_holds_no_nets_says_so() {
    for (text, cause) in [
        (" \n", "empty"),
        ("net,row,col\n", "no nets"),
        ("row,col\n0,0\n1,1", "no column net"),
        ("net,x,y\nA,0,5\nA,5,5", "--world"),
        ("net,x,y,heading\nA,0,5,E\nA,5,5,E", "--world"),
        ("id,layer,row,col\n1,0,1,2\n1,0,2,3", "no column net"),
        ("nets,from_row,from_col,to_row,to_col\nA,0,0,0,1", "nets"),
        (r#"{"type": "FeatureCollection", "features": []}"#, "net,x,y"),
    ] {
        assert_says(&read(text).unwrap_err().to_string(), &[cause]);
    }
}

#[test]
fn a_name_that_comes_again_in_a_table_is_noted() {
    let file = read("net,row,col\nA,0,0\nA,0,1\nB,1,0\nB,1,1\nA,2,0\nA,2,1").unwrap();
    assert_eq!(file.nets()[0].ends().len(), 4);
    assert_says(&file.notes().join("\n"), &["line 6", "comes again"]);
}

#[test]
fn names_are_kept_as_they_are_spelled() {
    let file = read("net,row,col\nGND,0,0\nGND,0,1\nGnd,1,0\nGnd,1,1").unwrap();
    assert_says(&file.notes().join("\n"), &["line 4", "two nets"]);
    for name in ["می\u{200c}رود", "O’Brien", "Net-(R1-Pad1)", "net 1"] {
        let table = format!("name,row,col\n{name},0,0\n{name},0,1");
        assert_eq!(shown(read(&table)), format!("{name}=0,0 0,1"));
    }
    for name in ["“VCC”", "電源（１）"] {
        let json = format!(r#"{{"name": "{name}", "ends": [[0, 0], [0, 1]]}}"#);
        assert_eq!(shown(read(&json)), format!("{name}=0,0 0,1"));
    }
}

#[test]
fn a_name_is_the_same_however_its_accents_are_stored() {
    let table = "net,row,col\nr\u{e9}seau,0,0\nre\u{301}seau,0,1";
    assert_eq!(shown(read(table)), "r\u{e9}seau=0,0 0,1");
}

#[test]
fn names_in_an_old_code_page_are_refused_and_not_merged() {
    let table = "net,row,col\nВода,0,0\nВода,0,1\nСвет,1,0\nСвет,1,1";
    let (bytes, map) =
        (encoding_rs::WINDOWS_1251.encode(table).0, Map::new(Grid::new(3, 4).unwrap(), None));
    let error = read_nets(&bytes, "n", &map, Coordinates::Cells).unwrap_err();
    assert_says(&error.to_string(), &["line 2", "UTF-8"]);
}

#[test]
fn what_only_the_rules_refuse_gets_its_line_too() {
    let file = read("net,row,col,heading\nA,0,0\nA,0,1\nB,1,0,NE\nB,1,1").unwrap();
    let router = Router::new(Grid::new(3, 4).unwrap(), Rules::default()).unwrap();
    let error = router.layout(&LayoutQuery::new(file.nets().to_vec())).unwrap_err();
    assert_says(&file.locate(&error).unwrap().to_string(), &["n: line 4: ", "NE"]);
}
