//! GeoTIFF, `.npy`, PNG, PGM and BMP.
#![no_main]

use gridturn_io::{Cells, Format, ReadOptions, read};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = ReadOptions::new().max_memory(1 << 22);
    for format in [Format::GeoTiff, Format::Npy, Format::Png, Format::Pgm, Format::Bmp] {
        let options = options.clone().format(format);
        let _ = read(bytes, "fuzz", &options);
        let _ = read(bytes, "fuzz", &options.clone().band(2));
        let _ = read(bytes, "fuzz", &options.cells(Cells::Weights));
    }
});
