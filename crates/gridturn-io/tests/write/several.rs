//! Matrices, alternatives and layouts in each format.

use gridturn::{AlternativesQuery, Grid, Layout, LayoutQuery, MatrixQuery, Net, Query};
use gridturn::{Router, Rules};
use gridturn_io::{Answer, Map, ReadOptions, read};
use serde_json::{Value, json};

use crate::{georef, placed_map, saved, saved_text};

const AWKWARD: &str = "=<b>&\"x\",y";

fn router(map: &Map) -> Router {
    Router::new(map.grid().clone(), Rules::default()).unwrap()
}

fn parsed(extension: &str, map: &Map, answer: &Answer) -> Value {
    serde_json::from_slice(&saved(extension, map, answer)).unwrap()
}

fn properties(map: &Map, answer: &Answer, key: &str) -> Value {
    let file = parsed("geojson", map, answer);
    file["features"].as_array().unwrap().iter().map(|it| it["properties"][key].clone()).collect()
}

fn words(map: &Map, answer: &Answer) -> Vec<String> {
    let svg = saved_text("svg", map, answer);
    let page = roxmltree::Document::parse(&svg).unwrap();
    page.descendants()
        .filter(|node| node.is_text())
        .flat_map(|it| it.text())
        .map(Into::into)
        .collect()
}

#[test]
fn a_matrix_has_a_row_for_each_start() {
    let map = placed_map(georef());
    let query = MatrixQuery::new([(0, 0), (1, 2)], [(0, 1), (1, 0), (1, 2)]);
    let matrix = router(&map).matrix(&query).unwrap();
    let answer = &Answer::from(&matrix);
    assert_eq!(parsed("json", &map, answer)["costs"], json!([[1, null, 3], [2, null, 0]]));
    assert_eq!(saved_text("csv", &map, answer), "1,inf,3\n2,inf,0\n");
    assert_eq!(properties(&map, answer, "cost"), json!([1, null, 3, 2, null, 0]));
    assert_eq!(properties(&map, answer, "goal"), json!([0, 1, 2, 0, 1, 2]));

    let npy = saved("npy", &map, answer);
    let (header, costs) = npy.split_at(npy.len() - 6 * 8);
    assert!(String::from_utf8_lossy(header).contains("(2, 3"));
    assert_eq!(costs, Vec::from_iter(matrix.values().iter().flat_map(|it| it.to_le_bytes())));
    assert!(words(&map, answer).contains(&"Costs from 2 starts to 3 goals".into()));
}

#[test]
fn alternatives_are_compared_by_class() {
    let legend = ReadOptions::new().legend("f=1,w=1.5,x=wall".parse().unwrap());
    let map = read(b"f f f\nf x w\nf f f", "map", &legend).unwrap();
    let found = router(&map).alternatives(&AlternativesQuery::new(Query::new())).unwrap();
    let answer = &Answer::from(&found);
    let routes = &parsed("json", &map, answer)["routes"];
    assert_eq!(routes[0]["length_by_class"], json!({"f": 4}));
    assert_eq!(routes[1]["length_by_class"], json!({"f": 3, "w": 1}));
    assert_eq!(
        saved_text("csv", &map, answer),
        "route,cost,ground_length,steps,turns,bends,overlap,\"length_in_f\",\"length_in_w\"\n\
         0,4,4,4,1,1,0,4,0\n1,4.5,4,4,1,1,0.4,3,1\n"
    );
    assert_eq!(properties(&map, answer, "length_in_w"), json!([0, 1]));
    assert_eq!(properties(&map, answer, "overlap"), json!([0, 0.4]));
    assert!(words(&map, answer).iter().any(|text| text.contains("40% overlap")));
}

#[test]
fn the_classes_of_a_route_add_up_to_its_length() {
    let legend = ReadOptions::new().legend("a=1,b=1".parse().unwrap());
    let map = read(b"a b a\na a a", "map", &legend).unwrap();
    let rules = Rules::default().with("headings", 16).unwrap();
    let knight = Router::new(map.grid().clone(), rules).unwrap().route(&Query::new()).unwrap();
    let quarter = 5f64.sqrt() / 4.0;
    assert_eq!(map.length_by_class(&knight), Some(vec![("a", 3.0 * quarter), ("b", quarter)]));
    assert_eq!(placed_map(georef()).length_by_class(&knight), None);
}

/// A net across, a tree that crosses it, and a net whose end is on one of the first's.
fn layout() -> (Map, Layout) {
    let map = Map::new(Grid::new(3, 4).unwrap(), None);
    let nets = [
        Net::new(AWKWARD, [(1, 0), (1, 3)]),
        Net::new("tree", [(0, 1), (2, 1), (0, 2)]),
        Net::new("late", [(1, 3), (0, 0)]),
    ];
    let layout = router(&map).layout(&LayoutQuery::new(nets).crossing_cost(5.0)).unwrap();
    (map, layout)
}

#[test]
fn a_layout_holds_what_failed_too() {
    let (map, layout) = layout();
    let answer = &Answer::from(&layout);
    let file = parsed("json", &map, answer);
    assert_eq!([&file["cost"], &file["crossings"]], [&json!(11), &json!([[1, 1]])]);
    assert_eq!(file["nets"][0]["branches"], json!([[[1, 0], [1, 1], [1, 2], [1, 3]]]));
    assert_eq!(file["failed"], json!(["late"]));
    assert_eq!(file["failures"][0]["rivals"], json!([AWKWARD]));
    assert_eq!(properties(&map, answer, "net"), json!([AWKWARD, "tree", "tree", "late"]));
    assert_eq!(properties(&map, answer, "failed"), json!([null, null, null, "ends-clash"]));
    assert!(words(&map, answer).contains(&"Layout of 2 of 3 nets".into()));
    assert!(saved("png", &map, answer).starts_with(b"\x89PNG"));
}

#[test]
fn the_name_of_a_net_stays_text() {
    let (map, layout) = layout();
    let table = saved("csv", &map, &Answer::from(&layout));
    let first = csv::Reader::from_reader(&table[..]).into_records().next().unwrap().unwrap();
    assert_eq!(first, vec![&format!("'{AWKWARD}"), "0", "1", "0"]);
    assert!(words(&map, &Answer::from(&layout)).contains(&AWKWARD.into()));
}
