//! Files that GDAL, NumPy and Pillow wrote (see `fixtures/make.py`), and ROS maps.

use std::fs;

use gridturn::Cell;
use gridturn_io::{Coordinates, Map, load};

use crate::{assert_says, drawn, fixture, map, options, refusal};

fn open(name: &str, flags: &str) -> Map {
    load(fixture(name), &options(flags)).unwrap()
}

fn assert_holds_the_pattern(map: &Map, name: &str) {
    let grid = map.grid();
    assert_eq!((grid.rows(), grid.cols()), (18, 19), "{name}");
    for (row, col) in (0..18).flat_map(|row| (0..19).map(move |col| (row, col))) {
        let found = if grid.is_blocked((row, col)) { None } else { grid.weight((row, col)) };
        let expected = Some(((row * 7 + col * 3) % 11) as f64).filter(|&weight| weight > 0.0);
        assert_eq!(found, expected, "{name} at {row},{col}");
    }
}

#[test]
fn rasters_keep_their_values_and_their_place() {
    for name in [
        "strips.tif",
        "tiles-lzw.tif",
        "float.tif",
        "big.tif",
        "point.tif",
        "four-bits.tif",
        "palette.tif",
        "grid.asc",
    ] {
        let map = open(name, "");
        assert_holds_the_pattern(&map, name);
        let georef = map.georef().unwrap();
        assert_eq!(georef.transform(), [500_000.0, 10.0, 0.0, 4_000_180.0, 0.0, -10.0], "{name}");
        assert_eq!((georef.epsg(), map.grid().cell_size()), (Some(32633), 10.0), "{name}");
        assert_eq!(map.notes(), [""; 0]);
    }
    assert_eq!(open("grid.asc", "").sources(), [fixture("grid.asc"), fixture("grid.prj")]);
    let keys = |name| open(name, "").georef().unwrap().geo_keys().unwrap().clone();
    assert_eq!(keys("point.tif"), keys("strips.tif"));
}

#[test]
fn tiles_that_are_left_out_are_no_data() {
    assert_eq!(drawn(open("sparse.tif", "").grid()), vec!["#".repeat(19); 18].join("/"));
}

#[test]
fn what_is_unsupported_is_refused_by_name() {
    for (name, feature) in [
        ("bands.tif", "2 bands"),
        ("zstd.tif", "Zstandard"),
        ("scaled.tif", "scale"),
        ("mask.tif", "mask band"),
    ] {
        let error = load(fixture(name), &options("")).unwrap_err();
        assert_says(&error.to_string(), &[name, feature, "not supported", "gdal"]);
    }
}

#[test]
fn arrays_in_either_order_and_endianness() {
    for name in ["c.npy", "fortran.npy"] {
        assert_holds_the_pattern(&open(name, "weights nodata=0"), name);
    }
    assert_eq!(drawn(open("bool.npy", "").grid()), ".#./..#");
}

#[test]
fn dark_is_a_wall() {
    for name in ["bits.png", "grey16.png", "palette.png", "alpha.png"] {
        assert_eq!(drawn(open(name, "").grid()), ".#./..#", "{name}");
    }
    for bytes in [
        &b"P1 3 2\n010\n0 0 1"[..],
        b"P2\n# a comment\n3 2 # another\n9\n5 4 9\n9 9 0",
        b"P4 3 2\n\x40\x20",
        b"P5 3 2 10\n\n\0\n\n\n\0",
        b"P5\r\n3 2\r\n255\r\n\x80\x7f\xff\xff\xff\0",
        b"P5 3 2 256\n\x01\0\0\x01\x01\0\x01\0\x01\0\0\x01",
        b"P6 3 2 255\n\x80\x80\x80\0\0\0\xff\xff\xff\xff\xff\0\0\xff\0\0\0\xff",
    ] {
        assert_eq!(drawn(map(bytes, "").grid()), ".#./..#", "{bytes:?}");
    }
}

#[test]
fn grey_levels_are_weights_as_stored() {
    assert_holds_the_pattern(&open("interlaced.png", "weights nodata=0"), "interlaced.png");
    assert_eq!(drawn(map("P2 2 1 100\n7 100", "weights").grid()), "7 100");
    assert_eq!(
        drawn(open("grey16.png", "weights nodata=30000").grid()),
        "40000 # 40000/40000 40000 #"
    );
    assert_says(&map("P2 2 1 255\n0 1", "").notes()[0], &["--legend"]);
}

#[test]
fn esri_headers_vary() {
    let centred = map("NCOLS 2\nNRows 2\nXLLCENTER 5\nyllcenter -5\nCellSize 10\n1 2,5 3\n4\n", "");
    assert_eq!(drawn(centred.grid()), "1 2.5/3 4");
    assert_eq!(centred.georef().unwrap().to_world((1, 0)), (5.0, -5.0));
    assert_eq!(
        centred.parse_pose("19.9, 0.1, N", Coordinates::World).unwrap().to_string(),
        "0,1,N"
    );
    assert_says(&centred.cell_at(20.1, 0.0).unwrap_err().to_string(), &["off the map", "X,Y"]);

    let header = "ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\n";
    assert_says(&map(format!("{header}dx 1\ndy 2\n1 1"), "").notes()[0], &["not square"]);
    assert_says(&refusal(format!("{header}celsize 1\n1 1"), ""), &["line 5", "mean cellsize"]);
    assert_says(&refusal(format!("{header}cellsize 1\n1"), ""), &["short of"]);
    assert_says(&refusal(format!("{header}cellsize 1\n1 1\n1"), ""), &["line 7", "more values"]);
}

fn ros(settings: &str, flags: &str) -> Result<Map, gridturn_io::Error> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a b.pgm"), "P2 6 1 255\n0 51 100 150 204 255").unwrap();
    let yaml = "image: a b.pgm\nresolution: 0.5\noccupied_thresh: 0.8\nfree_thresh: 0.2\n";
    let origin = if settings.contains("origin") { "" } else { "origin: [0, 0, 0]\n" };
    fs::write(folder.path().join("map"), format!("{yaml}{origin}{settings}")).unwrap();
    load(folder.path().join("map"), &options(flags))
}

#[test]
fn ros_modes() {
    for (settings, flags, expected) in [
        ("negate: 0", "", "####.."),
        ("negate: false", "unknown=open", "##...."),
        ("negate: 1", "", "..####"),
        ("mode: scale", "", "##...."),
        ("mode: raw", "", "..####"),
        ("mode: raw", "unknown=open", "..#..."),
        ("mode: raw", "weights", "0 51 # # # #"),
    ] {
        assert_eq!(drawn(ros(settings, flags).unwrap().grid()), expected, "{settings} {flags}");
    }
    assert_says(&ros("negat: 1", "").unwrap_err().to_string(), &["line 6", "mean negate"]);
    assert_says(&ros("mode: fuzzy", "").unwrap_err().to_string(), &["line 6", "trinary"]);
}

#[test]
fn a_ros_map_turns_about_its_bottom_left_corner() {
    let map = ros("origin: [10, 20, 1.5707963267948966]", "").unwrap();
    let (x, y) = map.georef().unwrap().to_world((0, 2));
    assert!((x - 9.75).abs() < 1e-12 && (y - 21.25).abs() < 1e-12, "{x},{y}");
    assert_eq!(map.cell_at(x, y).unwrap(), Cell::new(0, 2));
    assert_eq!((map.sources().len(), map.notes().len()), (2, 0));
}

#[test]
fn a_ros_pixel_that_is_not_opaque_is_unknown() {
    let yaml = format!(
        "image: '{}'\nresolution: 1\norigin: [0, 0, 0]\noccupied_thresh: 0.6\nfree_thresh: 0.2",
        fixture("alpha.png").display()
    );
    assert_eq!(drawn(map(&yaml, "").grid()), "###/###");
    assert_eq!(drawn(map(&yaml, "unknown=open").grid()), ".#./..#");
}
