//! What a GIS kept beside a raster goes with it, and what belongs to another file stays.

use gridturn_io::{SaveOptions, save_with};

use crate::*;

const HEADER: &str = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 1 1\n1 1 1\n";

fn desk_with(names: &[&str]) -> Desk {
    let desk = Desk::new();
    names.iter().for_each(|name| desk.write(name, "earlier"));
    desk
}

fn names(desk: &Desk) -> String {
    let entries = fs::read_dir(&desk.0).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<_> = entries.map(|name| name.into_string().unwrap()).collect();
    names.sort();
    names.join(" ")
}

fn notes(desk: &Desk, name: &str, map: &Map) -> String {
    save_with(desk.path(name), map, &field(), &SaveOptions::new()).unwrap().concat()
}

#[test]
fn those_of_the_earlier_raster_are_removed() {
    let sides = ["f.tif.aux.xml", "f.tif.ovr", "f.tif.MSK", "f.tif.vat.dbf", "f.tfw", "f.tifw"];
    let desk =
        desk_with(&[&sides[..], &["f.tif", "f.aux", "f.asc.ovr", "f.prj", "g.tfw"]].concat());
    desk.save("f.tif", &plain_map(), &field());
    assert_eq!(names(&desk), "f.asc.ovr f.aux f.prj f.tif g.tfw");
    desk.write("f.aux", "EHFA_HEADER_TAG and overviews");
    desk.save("f.asc", &plain_map(), &field());
    assert_eq!(names(&desk), "f.asc f.tif g.tfw");
}

#[test]
fn a_prj_is_replaced_under_the_name_that_it_has() {
    let desk = desk_with(&["f.PRJ"]);
    assert_eq!(notes(&desk, "f.asc", &placed_map(georef().with_epsg(27700))), "");
    assert_eq!(names(&desk), "f.PRJ f.asc");
    assert_eq!(desk.load("f.asc").georef().unwrap().epsg(), Some(27700));
}

#[test]
fn a_system_that_cannot_be_written_is_noted_and_leaves_no_other_behind() {
    let desk = desk_with(&["f.prj"]);
    let note = notes(&desk, "f.asc", &placed_map(georef().with_epsg(1234)));
    assert!(note.contains("f.asc: the map's reference system, EPSG:1234, could not be"), "{note}");
    assert_eq!(names(&desk), "f.asc");
    assert!(notes(&desk, "f.tif", &placed_map(georef().with_epsg(123_456))).contains("123456"));
}

#[test]
fn those_of_an_input_or_a_shapefile_stay() {
    let desk = desk_with(&["map.prj", "roads.shp", "roads.prj", "in.tif", "in.tfw", "in.tif.ovr"]);
    desk.write("map.txt", HEADER);
    let before = names(&desk);
    assert!(notes(&desk, "map.asc", &desk.load("map.txt")).contains("map.txt, so it stays"));
    let placed = placed_map(georef().with_epsg(3035));
    assert!(notes(&desk, "roads.asc", &placed).contains("roads.shp, so it stays"));
    let options = SaveOptions::new().inputs([desk.path("in.tif")]);
    save_with(desk.path("in.tiff"), &placed, &field(), &options).unwrap();
    for name in before.split(' ').filter(|name| *name != "map.txt") {
        assert_eq!(fs::read_to_string(desk.path(name)).unwrap(), "earlier", "{name}");
    }
}

#[test]
fn a_refused_save_removes_none() {
    let desk = desk_with(&["f.asc", "f.asc.ovr", "f.prj"]);
    let rotated = placed_map(Georef::new([0.0, 0.6, 0.8, 0.0, 0.8, -0.6]).unwrap());
    assert!(save(desk.path("f.asc"), &rotated, &field()).is_err());
    assert_eq!(names(&desk), "f.asc f.asc.ovr f.prj");
}

#[test]
#[ignore = "needs gdal-bin"]
fn gdal_shows_the_new_field_alone() {
    for name in ["f.tif", "f.asc"] {
        let desk = Desk::new();
        desk.save(name, &placed_map(georef().with_epsg(32755)), &corridor());
        desk.run("gdaladdo", &["-q", "-ro", name, "2"]);
        desk.run("gdalinfo", &["-stats", name]);
        desk.save(name, &placed_map(georef()), &field());
        let info = desk.info(name);
        assert_eq!(info["files"], serde_json::json!([name]));
        assert!(info["coordinateSystem"].is_null() && info["bands"][0]["maximum"].is_null());
    }
}
