//! Poses must agree with their own positions, however the map lies.

use std::f64::consts::PI;

use gridturn::{Link, Query};
use gridturn_io::SaveOptions;
use serde_json::json;

use crate::*;

#[test]
fn a_pose_faces_the_next_one_or_backs_towards_it() {
    let (sin, cos) = 2_f64.sin_cos();
    let rules = Rules::default().with_toml("headings = 8\nturn-radius = 2\nreverse-cost = 1.5");
    let router = Router::new(Grid::new(9, 9).unwrap(), rules.unwrap()).unwrap();
    let route =
        router.route(&Query::new().from((1, 4, Heading::E)).to((7, 4, Heading::E))).unwrap();
    for transform in [
        [500.0, 10.0, 0.0, 900.0, 0.0, -10.0],
        [500.0, 10.0, 0.0, 900.0, 0.0, 10.0],
        [500.0, -10.0, 0.0, 900.0, 0.0, -4.0],
        [2.0, 0.1 * cos, 0.1 * sin, 3.0, 0.1 * sin, -0.1 * cos],
    ] {
        let georef = Georef::new(transform).unwrap();
        let (x, y) = georef.to_world((1, 4));
        let poses = Map::new(router.grid().clone(), Some(georef)).poses(&route);
        assert!((poses[0].x - x).hypot(poses[0].y - y) < 1e-6);
        assert!(poses.iter().any(|pose| pose.reverse) && poses.len() > route.cells().len());
        for (from, to) in poses.iter().zip(&poses[1..]).filter(|(a, b)| (a.x, a.y) != (b.x, b.y)) {
            let way = (to.y - from.y).atan2(to.x - from.x) + if to.reverse { PI } else { 0.0 };
            // A chord of an arc is half of its turn off the tangent.
            assert!((way - to.yaw).cos() > 0.99, "{transform:?}: {from:?} {to:?}");
            assert!(-PI < to.yaw && to.yaw <= PI);
        }
    }
}

#[test]
fn a_link_cuts_the_line_and_adds_no_length() {
    let grid = Grid::new(1, 9).unwrap().with_links([Link::new((0, 1), (0, 8), 2.0)]).unwrap();
    let route = Router::new(grid.clone(), Rules::default()).unwrap().route(&Query::new()).unwrap();
    let (desk, map, plain) = (Desk::new(), Map::new(grid, None), SaveOptions::new());
    for options in [plain.clone().poses(true), plain.clone().bends(true), plain] {
        let file = desk.plot("a.geojson", &map, &Answer::from(&route), options);
        let parts = json!([[[0.5, 0.5], [1.5, 0.5]], [[8.5, 0.5], [8.5, 0.5]]]);
        let feature = &file["features"][0];
        assert_eq!(feature["geometry"], json!({"type": "MultiLineString", "coordinates": parts}));
        assert_eq!(feature["properties"]["length"], 1);
    }
}
