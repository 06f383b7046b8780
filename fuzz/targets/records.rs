//! Files of queries, nets, routes, ends, links and zones, and positions.
#![no_main]

use gridturn::Grid;
use gridturn_io::{
    Coordinates, Georef, Map, Paint, ReadOptions, read, read_ends, read_nets, read_queries,
    read_route,
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let georef = Georef::new([0.0, 1.0, 0.0, 9.0, 0.0, -1.0]).unwrap();
    let [flat, map] =
        [1, 3].map(|layers| Map::new(Grid::layered(layers, 9, 9).unwrap(), Some(georef.clone())));
    for (map, coordinates) in [&flat, &map]
        .into_iter()
        .flat_map(|map| [(map, Coordinates::Cells), (map, Coordinates::World)])
    {
        if let Ok(file) = read_queries(bytes, "fuzz", map, coordinates) {
            let mut errors = file.queries().iter().filter_map(|query| query.as_ref().err());
            assert!(errors.all(|error| error.line().is_some()));
        }
        if let Ok(file) = read_nets(bytes, "fuzz", map, coordinates) {
            assert!(file.nets().iter().all(|net| net.ends().len() > 1));
        }
        if let Ok(route) = read_route(bytes, "fuzz", map, coordinates) {
            assert!(!route.cells().is_empty());
        }
        if let Ok(file) = read_ends(bytes, "fuzz", map, coordinates) {
            assert!(!file.ends().is_empty());
        }
        let _ = map.parse_position(&String::from_utf8_lossy(bytes), coordinates);
    }
    // Links are read only from a file.
    if bytes.windows(4).any(|word| word == b"cost") {
        let path = std::env::temp_dir().join(format!("gridturn-links-{}", std::process::id()));
        std::fs::write(&path, bytes).unwrap();
        let _ = read(b"[[[0,0],[0,0]],[[0,0],[0,0]]]", "fuzz", &ReadOptions::new().links(&path));
        std::fs::remove_file(path).unwrap();
    }
    if bytes.starts_with(b"{") {
        let place = Georef::new([0.0, 1e5, 0.0, 9e5, 0.0, -1e5]).unwrap().with_epsg(32631);
        let _ = Map::new(map.into_grid(), Some(place)).with_zone_from(bytes, "fuzz", Paint::Wall);
    }
});
