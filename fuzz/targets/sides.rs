//! The files beside a raster.
#![no_main]

use std::fs;

use gridturn_io::{Cells, ReadOptions, load};

const RASTER: &[u8] = include_bytes!("../../crates/gridturn-io/tests/read/fixtures/turned.tif");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("map.tif"), RASTER).unwrap();
    fs::write(path("map.wld"), "1 0 0 -1 0 0").unwrap();
    let options = ReadOptions::new().max_memory(1 << 22).cells(Cells::Weights);
    for name in ["map.tif.aux.xml", "map.tif.msk", "map.tfw", "map.prj"] {
        fs::write(path(name), bytes).unwrap();
        let _ = load(path("map.tif"), &options);
        fs::remove_file(path(name)).unwrap();
    }
});
