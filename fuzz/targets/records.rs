//! Query files, route files and positions.
#![no_main]

use gridturn::Grid;
use gridturn_io::{Coordinates, Georef, Map, read_queries, read_route};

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
        let _ = map.parse_pose(&String::from_utf8_lossy(bytes), coordinates);
    }
});
