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
    for (name, feature) in [("lerc.tif", "LERC"), ("jpeg.tif", "JPEG"), ("virtual.vrt", "VRT")] {
        let error = load(fixture(name), &options("")).unwrap_err();
        assert_says(&error.to_string(), &[name, feature, "not supported", "gdal_translate"]);
    }
    for (start, name) in [
        (&b"\x1f\x8b\x08"[..], "gzip"),
        (b"EHFA_HEADER_TAG\0", "ERDAS"),
        (b"north: 9\nsouth: 0\nrows: 1\ncols: 1\n1", "GRASS"),
        (br#"{"type": "FeatureCollection", "features": []}"#, "GeoJSON"),
        (br#"{"name": "level"}"#, "JSON"),
        (b"<html><p>Not found</p></html>", "HTML"),
    ] {
        let error = refusal(start, "");
        assert!(error.contains(name) && !error.contains("--"), "{error}");
    }
}

/// `make.py` wrote down what GDAL reads in each band: null where its mask hides a cell.
#[test]
fn every_raster_is_read_as_gdal_reads_it() {
    type Reading = (String, usize, Option<[f64; 6]>, Vec<Vec<Option<f64>>>);
    let readings = fs::read_to_string(fixture("gdal.jsonl")).unwrap();
    assert!(readings.lines().count() > 30);
    for line in readings.lines() {
        let (name, band, transform, rows): Reading = serde_json::from_str(line).unwrap();
        let map = open(&name, &format!("weights band={band}"));
        let grid = map.grid();
        assert_eq!(map.georef().map(|georef| georef.transform()), transform, "{name}");
        assert_eq!((grid.rows(), grid.cols()), (rows.len(), rows[0].len()), "{name}");
        for (row, values) in rows.iter().enumerate() {
            for (col, expected) in values.iter().enumerate() {
                let found = grid.weight((row, col)).filter(|_| !grid.is_blocked((row, col)));
                assert_eq!(found, *expected, "{name}, band {band}, at {row},{col}");
            }
        }
    }
}

#[test]
fn one_band_of_several_must_be_picked() {
    let refused = |name, flags| load(fixture(name), &options(flags)).unwrap_err().to_string();
    assert_says(&refused("bands.tif", ""), &["2 bands", "--band 1"]);
    assert_says(&refused("bands.tif", "band=3"), &["--band 3", "1 to 2"]);
    assert_says(&refused("bands.tif", "band=0"), &["--band 0", "1 to 2"]);
    assert_says(&refused("grid.asc", "band=2"), &["only band is 1"]);
    for name in ["layers.npy", "layers-fortran.npy"] {
        assert_holds_the_pattern(&open(name, "weights nodata=0 band=2"), name);
    }
}

#[test]
fn side_files_are_sources_and_give_the_reference_system() {
    let map = open("world.png", "");
    assert_eq!(map.sources(), ["world.png", "world.pgw", "world.prj"].map(fixture));
    assert_eq!((map.georef().unwrap().epsg(), map.grid().cell_size()), (Some(32633), 10.0));
    assert_eq!(open("described.png", "").georef().unwrap().epsg(), Some(32633));
}

#[test]
fn a_damaged_side_file_is_named() {
    let other_size = fs::read(fixture("as-saved/ext_mask.tif.msk")).unwrap();
    for (name, bytes, cause) in [
        ("a.tif.aux.xml", &b"<PAMDataset><PAMR"[..], "damaged"),
        ("a.tif.aux.xml", b"<P><GeoTransform>1,2</GeoTransform></P>", "six numbers"),
        ("a.TFW", b"1\n0\n0\n-1\nx\n0", "not a number"),
        ("a.wld", b"0 0 0 0 0 0", "must have a size"),
        ("a.tif.msk", b"II*\0", "cut short"),
        ("a.tif.msk", &other_size, "3×3 cells"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        fs::copy(fixture("mask.tif"), folder.path().join("a.tif")).unwrap();
        fs::write(folder.path().join(name), bytes).unwrap();
        let error = load(folder.path().join("a.tif"), &options("")).unwrap_err().to_string();
        assert_says(&error.to_lowercase(), &[&name.to_lowercase(), cause]);
    }
}

#[test]
fn a_palette_and_a_legend_share_a_map() {
    let map = open("palette.tif", "legend=3=wall,other=1");
    assert_eq!([0, 1, 2].map(|col| map.legend_key((0, col))), [None, Some("3"), Some("other")]);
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
    for name in ["bits.png", "grey16.png", "palette.png", "alpha.png", "bits.bmp", "colours.bmp"] {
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
        ("mode: raw", "occupancy", "1 52 # # # #"),
        // 100 and 150 are 60.8% and 41.2% dark, which is 68 and 35 of the way from 0.2 to 0.8.
        ("mode: scale", "occupancy", "# # 69 36 1 1"),
        ("mode: trinary", "occupancy unknown=open", "##...."),
    ] {
        assert_eq!(drawn(ros(settings, flags).unwrap().grid()), expected, "{settings} {flags}");
    }
    assert_says(&refusal("0 1", "occupancy"), &["--cells occupancy", "ROS map"]);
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
