//! GeoTIFF, `.npy`, PNG and PGM.
#![no_main]

use gridturn_io::{Cells, Format, ReadOptions, read};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = ReadOptions::new().max_memory(1 << 22);
    for format in [Format::GeoTiff, Format::Npy, Format::Png, Format::Pgm] {
        let options = options.clone().format(format);
        let _ = read(bytes, "fuzz", &options);
        let _ = read(bytes, "fuzz", &options.cells(Cells::Weights));
    }
});
