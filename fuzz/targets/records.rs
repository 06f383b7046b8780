//! Files of queries, routes, ends and zones, and positions.
#![no_main]

use gridturn::Grid;
use gridturn_io::{Coordinates, Georef, Map, Paint, read_ends, read_queries, read_route};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let georef = Georef::new([0.0, 1.0, 0.0, 9.0, 0.0, -1.0]).unwrap();
    let map = Map::new(Grid::new(9, 9).unwrap(), Some(georef));
    for coordinates in [Coordinates::Cells, Coordinates::World] {
        if let Ok(file) = read_queries(bytes, "fuzz", &map, coordinates) {
            let mut errors = file.queries().iter().filter_map(|query| query.as_ref().err());
            assert!(errors.all(|error| error.line().is_some()));
        }
        if let Ok(route) = read_route(bytes, "fuzz", &map, coordinates) {
            assert!(!route.cells().is_empty());
        }
        if let Ok(file) = read_ends(bytes, "fuzz", &map, coordinates) {
            assert!(!file.ends().is_empty());
        }
        let _ = map.parse_pose(&String::from_utf8_lossy(bytes), coordinates);
    }
    if bytes.starts_with(b"{") {
        let place = Georef::new([0.0, 1e5, 0.0, 9e5, 0.0, -1e5]).unwrap().with_epsg(32631);
        let _ = Map::new(map.into_grid(), Some(place)).with_zone_from(bytes, "fuzz", Paint::Wall);
    }
});
