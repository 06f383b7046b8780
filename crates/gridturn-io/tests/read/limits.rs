//! Files that are too large, that lie about their size, or that are damaged.

use std::{fs, io};

use gridturn_io::{ErrorKind, load, read};

use crate::{assert_says, fixture, map, options, refusal};

#[test]
fn classes_need_little_more_than_a_byte_a_cell() {
    let text = format!("{}\n", "1".repeat(1000)).repeat(1000);
    assert_eq!(map(&text, "max-memory=1400000").grid().rows(), 1000);
    for flags in ["max-memory=900000", "weights max-memory=8000000"] {
        let error = read(text.as_bytes(), "map", &options(flags)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Memory);
        assert_says(&error.to_string(), &["needs at least", "--max-memory"]);
    }
}

#[test]
fn a_header_is_not_believed() {
    let npy = "{'descr': '<f8', 'fortran_order': False, 'shape': (50000, 50000), }";
    let npy = [b"\x93NUMPY\x01\0", &[npy.len() as u8, 0][..], npy.as_bytes()].concat();
    assert_says(&refusal(npy, ""), &["cut short"]);
    assert_says(&refusal("P5 50000 50000 255\n", ""), &["cut short"]);
    let huge = "type octile\nheight 1e18\nwidth 1e18\nmap\n.";
    assert_eq!(read(huge.as_bytes(), "map", &options("")).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn deep_nesting_is_refused() {
    assert_says(&refusal("[".repeat(1_000_000), ""), &["nested"]);
    let yaml = format!("image: a\nresolution: 1\norigin: {}", "[".repeat(100_000));
    assert_says(&refusal(yaml, ""), &["YAML"]);
}

#[test]
fn a_file_cut_short_is_refused_or_still_whole() {
    for name in [
        "strips.tif",
        "float.tif",
        "big.tif",
        "fortran.npy",
        "palette.png",
        "zstd.tif",
        "colours.bmp",
    ] {
        let (bytes, options) =
            (fs::read(fixture(name)).unwrap(), options("weights max-memory=1000000"));
        let whole = read(&bytes, name, &options).unwrap();
        for len in 8..bytes.len() {
            if let Ok(part) = read(&bytes[..len], name, &options) {
                assert_eq!(part.grid(), whole.grid(), "{name} cut at {len}");
            }
        }
    }
}

#[test]
fn a_missing_file_is_the_systems_error() {
    let error = load("no/such.map", &options("")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Os(io::ErrorKind::NotFound));
    assert_eq!(error.file(), Some("no/such.map"));
}
