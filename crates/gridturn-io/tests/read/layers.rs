//! Layers, links, and positions on them.

use gridturn::{Grid, Heading, Link, Position, Rules, Site};
use gridturn_io::Coordinates::{Cells, World};
use gridturn_io::{Georef, Map, Paint, load, read, read_ends, read_queries, read_route};

use crate::{Folder, assert_says, drawn, fixture, map, options, refusal, refusal_with};

fn layers(grid: &Grid) -> Vec<String> {
    (0..grid.layers()).map(|layer| drawn(&grid.layer(layer).unwrap())).collect()
}

/// Three layers of 4×4 cells of side 1, with the bottom-left corner at 0,0.
fn house() -> Map {
    let grid = Grid::layered(3, 4, 4).unwrap().with_links([Link::new((2, 0, 1), (0, 3, 3), 1.0)]);
    Map::new(grid.unwrap(), Some(Georef::new([0.0, 1.0, 0.0, 4.0, 0.0, -1.0]).unwrap()))
}

#[test]
fn files_and_lists_give_the_same_layers() {
    let folder = Folder::new();
    let above =
        [folder.file("b.txt", "Upstairs\n#.\n.+\n"), folder.file("c.json", r#"["..", ">G"]"#)];
    let house = read(b"S.\n.#", "map", &options("").layer(&above[0]).layer(&above[1])).unwrap();
    assert_eq!(layers(house.grid()), ["S./.#", "#./.+", "../>G"]);
    assert_eq!(house.sources(), above);
    assert_says(&house.notes()[0], &["b.txt", "Upstairs"]);
    for list in [
        r##"[["S.", ".#"], ["#.", ".+"], ["..", ">G"]]"##,
        "[[['S', 0], [0, 1]],\n\n [[1, 0], [0, 2]],\n [[0, 0], ['>', 'G']]]",
    ] {
        assert!(map(list, "").grid() == house.grid(), "{list}");
    }
    assert!(map("[[[0, 1]]]", "").grid() == map("01", "classes separator=none").grid());
}

#[test]
fn an_array_has_its_bands_as_layers() {
    for name in ["layers.npy", "layers-fortran.npy"] {
        let open = |flags: &str| load(fixture(name), &options(flags)).unwrap().into_grid();
        let bands = [1, 2].map(|band| open(&format!("weights band={band}")));
        assert!(bands[0] != bands[1] && open("weights") == Grid::stack(&bands).unwrap());
    }
}

#[test]
fn a_legend_reaches_every_layer() {
    let folder = Folder::new();
    let options = options("legend=C=end,a=2").layer(folder.file("b.txt", "aC"));
    let map = read(b"C.", "map", &options).unwrap();
    assert_eq!(layers(map.grid()), ["S 1", "2 G"]);
    assert_eq!(
        [(0, 0, 0), (1, 0, 0), (2, 0, 0)].map(|at| map.legend_key(at)),
        [Some("C"), Some("a"), None]
    );
}

#[test]
fn uneven_layers_are_refused_by_file_or_line() {
    let folder = Folder::new();
    let wide = folder.file("wide.txt", "...");
    assert_says(&refusal_with("..", options("").layer(&wide)), &["wide.txt", "1×3", "map has 1×2"]);
    assert_says(&refusal("[[[0], [0]],\n[[0]]]", ""), &["line 2", "layer 1 has 1", "2 rows"]);
    assert_says(&refusal("[[[0, 0]],\n[[0, 7]]]", ""), &["line 2", "cell 1:0,1"]);
    assert_says(&refusal("[[[[0]]]]", ""), &["too deep"]);
    let layered = options("").layer(&wide).elevation(folder.file("dem.txt", "1 2 3"));
    assert_says(&refusal_with("...", layered), &["dem.txt", "elevation does not work with layers"]);
    assert_says(&refusal("[[[1]], [[2]]]", "elevation"), &["elevation does not work with layers"]);
    assert_says(&refusal("..", "layer-height=0"), &["layer height"]);
}

#[test]
fn links_read_alike_however_they_were_saved() {
    let folder = Folder::new();
    let clean = "from_layer,from_row,from_col,to_layer,to_row,to_col,cost,one_way\n0,0,0,1,0,1,2.5,true\n1,0,0,0,0,1,4,false\n";
    let saved = "\u{feff}Lifts;;;;\r\nName;One way;Cost (s);From row;From column;From layer;To row;To column;To layer;\r\n\
        \"a; b\";TRUE;2,5;0;0;0;0;1;1;\r\n;;;;;;;;;\r\nc;;4;0.0;0;1.0;0;1;0;\r\n";
    for text in [clean, saved] {
        let options = options("").links(folder.file("links.csv", text));
        let map = read(b"[[[0, 0]], [[0, 0]]]", "map", &options).unwrap();
        let links =
            [Link::one_way((0, 0, 0), (1, 0, 1), 2.5), Link::new((0, 0, 1), (1, 0, 0), 4.0)];
        assert_eq!(map.grid().links().collect::<Vec<_>>(), links);
    }
    let by_place =
        options("").links(folder.file("links.csv", "from_x,from_y,to_x,to_y,cost\n5,5,25,5,1"));
    let map =
        read(b"ncols 3\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 10\n1 1 1", "map", &by_place);
    assert_eq!(map.unwrap().grid().links().next(), Some(Link::new((0, 0), (0, 2), 1.0)));
}

#[test]
fn a_bad_link_names_its_line() {
    let folder = Folder::new();
    for (row, cause) in [
        ("0,0,0,9,1,0,", "0,9"),
        ("0,0,0,1,-1,0,", "costs -1"),
        ("0,0,0,1,,0,", "cost is missing"),
        ("0,0,0,1,free,0,", "free"),
        ("0,0,0,1,1,1,", "layer 1 is off the map"),
        ("0,0,0,0,1,0,", "the cell that it leaves"),
        ("0,0,0,1,1,0,maybe", "true or false"),
    ] {
        let text =
            format!("from_row,from_col,to_row,to_col,cost,to_layer,one_way\n0,0,0,1,1,,\n{row}");
        let error = refusal_with("..", options("").links(folder.file("links.csv", text)));
        assert_says(&error, &["links.csv: line 3: ", cause]);
    }
}

#[test]
fn a_position_may_begin_with_its_layer() {
    let map = house();
    let wanted = Position::from((2, 3, 1, Heading::U));
    for (text, coordinates) in [("2:3,1,U", Cells), ("(2: 3, 1, u)", Cells), ("2:1.5,0.5,U", World)]
    {
        assert_eq!(map.parse_position(text, coordinates).unwrap(), wanted);
    }
    for (text, cause) in [("3:0,0", "0 to 2"), ("-1:0,0", "not a layer"), ("0,0,90deg", "--world")]
    {
        assert_says(&map.parse_position(text, Cells).unwrap_err().to_string(), &[cause]);
    }
}

#[test]
fn an_angle_takes_the_nearest_heading_as_the_map_lies() {
    let heading = |map: &Map, text| map.parse_position(text, World).unwrap().heading.unwrap();
    let map = house();
    assert_eq!([heading(&map, "1,1,90deg"), heading(&map, "1,1,-30°")], [Heading::N, Heading::ESE]);
    let map = map.with_rules(&Rules::default());
    assert_eq!(
        [heading(&map, "1,1,400deg"), heading(&map, "1,1,-179deg")],
        [Heading::E, Heading::W]
    );
    assert_eq!(map.note_on_position("1,1,270deg"), None);
    assert_says(&map.note_on_position("1,1,60deg").unwrap(), &["60°", "N", "90°"]);
    let ends = read_ends(b"x,y,heading\n1,1,0deg\n1,1,60deg", "ends", &map, World).unwrap();
    assert_eq!(ends.positions()[1].heading, Some(Heading::N));
    assert_says(&ends.notes().concat(), &["line 3", "60°"]);
    // Turned a quarter to the left, so that its rows run up the Y axis.
    let turned = Georef::new([0.0, 0.0, 1.0, 0.0, 1.0, 0.0]).unwrap();
    let map = Map::new(Grid::new(4, 4).unwrap(), Some(turned));
    assert_eq!([heading(&map, "1,1,90deg"), heading(&map, "1,1,0deg")], [Heading::E, Heading::S]);
}

#[test]
fn queries_and_ends_have_layers() {
    let (map, from, to) =
        (house(), Position::from((1, 0, 2, Heading::E)), Position::from((2, 3, 1)));
    for (text, coordinates) in [
        ("from_layer,from_row,from_col,from_heading,to_layer,to_row,to_col\n1,0,2,E,2,3,1", Cells),
        (
            "from_layer,from_x,from_y,from_heading,to_layer,to_x,to_y\n1,2.5,3.5,0deg,2,1.5,0.5",
            World,
        ),
        (r#"{"from": [1, 0, 2, "E"], "to": "2:3,1"}"#, Cells),
        (r#"{"from": [0, 2, "E"], "from_layer": 1, "to": [2, 3, 1]}"#, Cells),
        (
            r#"{"from_layer": 1, "from_row": 0, "from_col": 2, "from_heading": "E", "to_layer": 2, "to_row": 3, "to_col": 1}"#,
            Cells,
        ),
    ] {
        let file = read_queries(text.as_bytes(), "queries", &map, coordinates).unwrap();
        let query = file.queries()[0].as_ref().unwrap();
        assert_eq!((query.start_position(), query.goal_position()), (from, to), "{text}");
    }
    for text in [
        "layer,row,col\n2,3,1",
        r#"{"type": "Point", "coordinates": [1.5, 0.5, 2]}"#,
        r#"{"type": "Feature", "properties": {"layer": 2}, "geometry": {"type": "Point", "coordinates": [1.5, 0.5]}}"#,
    ] {
        assert_eq!(read_ends(text.as_bytes(), "ends", &map, Cells).unwrap().positions(), [to]);
    }
    for (text, cause) in [("layer,row,col\n3,0,0", "layer 3"), ("layer,row,col\n,0,0", "missing")] {
        let error = read_ends(text.as_bytes(), "ends", &map, Cells).unwrap_err();
        assert_says(&error.to_string(), &["ends: line 2", cause]);
    }
    assert_says(&read_ends(b"row,col\n0,0", "ends", &map, Cells).unwrap().notes()[0], &["layer 0"]);
}

#[test]
fn a_flat_map_passes_over_a_column_named_layer() {
    let route = read_route(b"row,col,layer\n0,0,roads\n0,1,roads", "route", &map("..", ""), Cells);
    assert_eq!(route.unwrap().cells().len(), 2);
    let error = read_route(b"[[1, 0, 0]]", "route", &map("..", ""), Cells).unwrap_err();
    assert_says(&error.to_string(), &["no layers"]);
}

#[test]
fn a_route_keeps_its_layers_and_links() {
    let sites = [(0, 0, 0), (1, 0, 0), (2, 0, 0), (2, 0, 1), (0, 3, 3)].map(Site::from);
    for text in [
        r#"{"from": [0, 0, 0, "U"], "via": [[1, 0, 0]], "cells": [[0,0,0], [1,0,0], [2,0,0], [2,0,1], [0,3,3]]}"#,
        "layer,row,col\n0,0,0\n1,0,0\n2,0,0\n2,0,1\n0,3,3",
        r#"{"type": "MultiLineString", "coordinates": [[[0.5,3.5,0], [0.5,3.5,2], [1.5,3.5,2]], [[3.5,0.5,0], [3.5,0.5,0]]]}"#,
    ] {
        let route = read_route(text.as_bytes(), "route", &house(), Cells).unwrap();
        assert_eq!(route.sites().collect::<Vec<_>>(), sites, "{text}");
        assert!(route.via_sites().all(|site| site == sites[1]));
    }
    let error = read_route(b"x,y,yaw,reverse\n1,1,0,false", "route", &house(), World).unwrap_err();
    assert_says(&error.to_string(), &["--poses"]);
}

#[test]
fn a_zone_paints_every_layer_and_loses_nothing() {
    let folder = Folder::new();
    let rest = |floor: &str| {
        let options = options("weights cell-size=2 layer-height=3")
            .layer(folder.file("maze.txt", floor))
            .heading_weights(Heading::E, folder.file("wind.txt", "2 inf 3"))
            .links(folder.file("links.csv", "from_row,from_col,to_row,to_col,cost\n0,0,0,2,1"));
        move |text: &str| read(text.as_bytes(), "map", &options).unwrap()
    };
    for (paint, cell, signs) in [(Paint::Weight(5.0), "5", "+>"), (Paint::Open, "1", "#7")] {
        let floor = |cell: &str| format!("+-+-+-+\n|{cell}|G <|\n+-+-+-+");
        let map = rest(&floor(&signs[..1]))(&format!("{} S +", &signs[1..]));
        let painted = map.with_zone_from(b"#..", "zone", paint).unwrap();
        assert!(painted.grid() == rest(&floor(cell))(&format!("{cell} S +")).grid(), "{signs}");
    }
    let walled = map("[[[0, 0]], [[0, 0]]]", "").with_zone_from(b"#.", "zone", Paint::Wall);
    assert_eq!(layers(walled.unwrap().grid()), ["#.", "#."]);
}

#[test]
fn all_the_files_of_a_map_share_one_budget() {
    let folder = Folder::new();
    let sheet = format!("{}\n", "1 ".repeat(100)).repeat(100);
    let file = folder.file("sheet.txt", &sheet);
    let with = |headings: &[Heading]| {
        let add =
            |options: gridturn_io::ReadOptions, &heading| options.heading_weights(heading, &file);
        read(
            sheet.as_bytes(),
            "map",
            &headings.iter().fold(options("weights max-memory=400000"), add),
        )
    };
    assert!((160_000..170_000).contains(&with(&[Heading::E]).unwrap().bytes_held()));
    assert_eq!(with(&Heading::ALL[..5]).unwrap_err().kind(), gridturn_io::ErrorKind::Memory);
}
