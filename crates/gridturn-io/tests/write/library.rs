//! The library's answers give the same files as the plain data that they hold.

use std::time::Duration;

use gridturn::{CountQuery, FieldQuery, Margin, Query, Router, Rules};
use gridturn_io::{Coordinates, ReadOptions, load, load_route};
use serde_json::{Value, json};

use crate::*;

fn router() -> Router {
    Router::new(grid(), Rules::default().with("turn-cost", 0.75).unwrap()).unwrap()
}

fn object<'a>(answer: impl Into<Answer<'a>>) -> Value {
    serde_json::from_slice(&saved("json", &plain_map(), &answer.into())).unwrap()
}

#[test]
fn a_route() {
    let query = Query::new().from((0, 0, Heading::S)).via((0, 1)).to((1, 2));
    let found = router().route(&query).unwrap();
    assert_eq!(object(&found), object(route()));
    let stats = found.stats();
    let timed = Answer::from(&found).with_stats(stats, Duration::from_millis(250));
    let expected = json!({"engine": stats.engine(), "work": stats.work(), "seconds": 0.25});
    assert_eq!(object(timed)["stats"], expected);
}

#[test]
fn a_field_of_each_shape() {
    for by_heading in [false, true] {
        let query = FieldQuery::to([(1, 2), (0, 0)]).by_heading(by_heading);
        for field in [router().field(&query).unwrap(), router().fields(&query).unwrap()] {
            let plain = Answer::field(field.values(), field.shape(), field.headings()).unwrap();
            assert_eq!(object(&field), object(plain));
        }
    }
}

#[test]
fn a_corridor_a_count_and_a_check() {
    let router = router();
    let corridor = router.corridor(&Query::new(), "0".parse::<Margin>().unwrap()).unwrap();
    assert_eq!(object(&corridor)["costs"], json!([3.75, 3.75, 3.75, 3.75]));

    let query = CountQuery::new().cheapest(true);
    let (count, samples) = (router.count(&query).unwrap(), router.sample(&query, 1, 0).unwrap());
    assert_eq!(object(&count), json!({"format": 1, "count": "1"}));
    assert_eq!(object((&count, &samples[..]))["samples"][0], object(route())["cells"]);

    let cells = [Cell::new(0, 0), Cell::new(1, 0)];
    let check = router.check(&cells, &Query::new()).unwrap();
    let violation = &object((&check, &cells[..]))["violations"][0];
    assert_eq!([&violation["rule"], &violation["cell"]], [&json!("wall"), &json!([1, 0])]);
}

#[test]
fn a_saved_field_reads_back_as_a_map_of_weights() {
    let folder = tempfile::tempdir().unwrap();
    let georef = georef().with_epsg(32633);
    for name in ["field.tif", "field.asc"] {
        let path = folder.path().join(name);
        save(&path, &placed_map(georef.clone()), &field()).unwrap();
        let map = load(&path, &ReadOptions::new()).unwrap();
        assert_eq!(map.georef().unwrap().transform(), georef.transform(), "{name}");
        assert!(map.grid().is_blocked((1, 0)));
        assert_eq!(map.grid().weight((1, 1)), Some(0.1));
    }
}

#[test]
fn a_saved_route_reads_back() {
    let (folder, map) = (tempfile::tempdir().unwrap(), placed_map(georef()));
    for path in ["route.json", "route.csv"].map(|name| folder.path().join(name)) {
        save(&path, &map, &route()).unwrap();
        for coordinates in [Coordinates::Cells, Coordinates::World] {
            assert_eq!(load_route(&path, &map, coordinates).unwrap().cells(), CELLS, "{path:?}");
        }
    }
}
