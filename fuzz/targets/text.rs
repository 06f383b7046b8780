//! Text maps of every format. The first byte chooses the options.
#![no_main]

use gridturn_io::{Cells, Format, ReadOptions, Separator, read};

libfuzzer_sys::fuzz_target!(|input: (u8, &[u8])| {
    let (choice, bytes) = input;
    // A ROS map would open whatever file it names; the `settings` target covers those.
    // A Tiled map may be packed, and has a target of its own.
    if bytes.windows(5).any(|word| word == b"image" || word == b"layer") {
        return;
    }
    let options = ReadOptions::new().max_memory(1 << 24);
    let options = match choice % 4 {
        0 => options,
        1 => options.cells(Cells::Weights).nodata(-1.0),
        2 => options.legend("space=open,,=wall,é=3,C=end".parse().unwrap()),
        _ => options.legend("other=1".parse().unwrap()),
    };
    let options = match choice / 4 % 16 {
        0 => options.format(Format::Text),
        1 => options.format(Format::List),
        2 => options.format(Format::MovingAi),
        3 => options.format(Format::Asc),
        4 => options.skip_lines(1),
        5 => options.separator(Separator::None),
        6 => options.separator(Separator::Space),
        7 => options.separator(Separator::Bar),
        8 => options.skip_footer(2),
        9 => options.format(Format::Maze),
        10 => options.cells(Cells::Elevation),
        _ => options,
    };
    if let Ok(map) = read(bytes, "fuzz", &options) {
        // No header may conjure cells: even a bitmap has only eight to a byte.
        assert!(map.grid().layers() * map.grid().rows() * map.grid().cols() <= 8 * bytes.len());
    }
});
