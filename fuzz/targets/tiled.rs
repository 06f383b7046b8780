//! Tiled maps, in XML and JSON.
#![no_main]

use gridturn_io::{Format, ReadOptions, read};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = ReadOptions::new().max_memory(1 << 22).format(Format::Tiled);
    let _ = read(bytes, "fuzz", &options);
    // A tileset's source would open whatever file it names.
    if !bytes.windows(6).any(|word| word == b"source") {
        let _ = read(bytes, "fuzz", &options.tile_layer("Up/Walls").wall_property("solid"));
    }
});
