//! Heights, weights by heading, and the size of cells on the ground.

use std::process::Command;

use gridturn::{Heading, Rules};
use gridturn_io::{Map, load, read};

use crate::{Folder, assert_says, drawn, fixture, map, options, refusal, refusal_with};

fn heights(map: &Map) -> Vec<Option<f64>> {
    (0..map.grid().cols()).map(|col| map.grid().elevation((0, col))).collect()
}

fn asc(corner: (f64, f64), side: f64, rows: &[&str]) -> String {
    let (cols, (x, y)) = (rows[0].split(' ').count(), corner);
    let header = format!("ncols {cols}\nnrows {}\nxllcorner {x}\nyllcorner {y}", rows.len());
    format!("{header}\ncellsize {side}\nNODATA_value -9999\n{}\n", rows.join("\n"))
}

#[test]
fn heights_may_be_negative_and_gaps_are_walls() {
    let (folder, wanted) = (Folder::new(), [Some(-2.5), None, Some(0.0), None]);
    for text in
        ["-2.5 nan 0 #", "[[-2.5, null, 0, -1]]", &asc((0.0, 0.0), 5.0, &["-2.5 -9999 0 nan"])]
    {
        let own = map(text, "elevation nodata=-1");
        assert_eq!((heights(&own), drawn(own.grid())), (wanted.to_vec(), ".#.#".into()));
        let beside =
            read(b"S..G", "map", &options("nodata=-1").elevation(folder.file("dem", text)))
                .unwrap();
        assert_eq!((heights(&beside), drawn(beside.grid())), (wanted.to_vec(), "S#.#".into()));
        assert_eq!(beside.grid().cell_size(), own.grid().cell_size());
    }
    assert_says(&refusal("1 S 2", "elevation"), &["cell 0,1", "no height"]);
}

#[test]
fn the_no_data_of_land_cover_is_not_that_of_a_raster_of_heights() {
    let folder = Folder::new();
    let options =
        options("weights nodata=0").elevation(folder.file("dem", asc((0.0, 0.0), 1.0, &["0 3"])));
    assert_eq!(heights(&read(b"1 1", "map", &options).unwrap()), [Some(0.0), Some(3.0)]);
}

#[test]
fn weights_by_heading_forbid_a_step_and_close_no_cell() {
    let folder = Folder::new();
    let wind = folder.file("wind.txt", "0,5;inf;#");
    let map = read(b"...", "map", &options("").heading_weights(Heading::E, &wind)).unwrap();
    let factors = [0, 1, 2].map(|col| map.grid().heading_weight((0, col), Heading::E).unwrap());
    assert_eq!((factors, drawn(map.grid())), ([0.5, f64::INFINITY, f64::INFINITY], "...".into()));
    let twice = options("").heading_weights(Heading::E, &wind).heading_weights(Heading::E, &wind);
    assert_says(&refusal_with("...", twice), &["--heading-weights", "E twice"]);
    let bad = options("").heading_weights(Heading::E, folder.file("bad.txt", "1 1\n1 -2"));
    assert_says(&refusal_with("..\n..", bad), &["bad.txt: line 2", "-2"]);
}

#[test]
fn a_grid_has_the_ground_scale_of_its_place() {
    let folder = Folder::new();
    let placed = |prj: &str, text: String| {
        folder.file("map.prj", prj);
        load(folder.file("map.asc", text), &options("")).unwrap()
    };
    let degrees = r#"GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]]"#;
    let ground = Rules::default().with("measure", "ground").unwrap();
    let north = placed(degrees, asc((10.0, 59.5), 1.0, &["1 1"]));
    let (width, height) = north.grid().cell_sides();
    assert_eq!(
        (width.round(), height.round(), north.grid().cell_size()),
        (55_800.0, 111_412.0, 1.0)
    );
    assert_says(&north.notes()[0], &["in degrees", "--measure ground"]);
    assert!(north.with_rules(&ground).notes().is_empty());
    assert_says(&placed(degrees, asc((0.0, 4e6), 30.0, &["1 1"])).notes()[0], &["poles"]);

    let projected = |name: &str, projection: &str, unit: &str| {
        let prj = format!(r#"PROJCS["{name}",{degrees},PROJECTION["{projection}"],UNIT[{unit}]]"#);
        placed(&prj, asc((0.0, 8_399_738.0), 30.0, &["1 1"]))
    };
    let feet = projected("Survey", "Transverse_Mercator", r#""foot",0.3048"#);
    assert_eq!((feet.grid().metres_per_unit(), feet.warning_on_scale(&ground)), (0.3048, None));
    let web = projected(
        "WGS_1984_Web_Mercator_Auxiliary_Sphere",
        "Mercator_Auxiliary_Sphere",
        r#""Meter",1"#,
    );
    assert_says(&web.warning_on_scale(&ground).unwrap(), &["Web Mercator", "2.00 times"]);
    assert_eq!(web.warning_on_scale(&Rules::default()), None);

    let oblong = map("ncols 1\nnrows 1\nxllcorner 0\nyllcorner 0\ndx 2\ndy 3\n1", "");
    assert_eq!((oblong.grid().cell_sides(), oblong.grid().cell_size()), ((2.0, 3.0), 2.0));
    assert_eq!(map("..", "cell-size=2.5").grid().cell_sides(), (2.5, 2.5));
    assert_says(&refusal(asc((0.0, 0.0), 30.0, &["1"]), "cell-size=10"), &["--cell-size 10", "30"]);
}

#[test]
fn a_raster_with_other_cells_is_refused_with_both() {
    let (folder, map) = (Folder::new(), asc((100.0, 200.0), 10.0, &["1 1"]));
    let with = |dem: String| options("").elevation(folder.file("dem.asc", dem));
    let shifted = refusal_with(&map, with(asc((105.0, 200.0), 10.0, &["1 1"])));
    assert_says(
        &shifted,
        &[
            "dem.asc",
            "105,210 to 125,200",
            "100,210 to 120,200",
            "gdalwarp -te 100 200 120 210 -ts 2 1",
        ],
    );
    assert_says(&refusal_with(&map, with("1 2 3".into())), &["1×3", "1×2"]);
    assert!(read(map.as_bytes(), "map", &with(asc((100.001, 200.0), 10.0, &["1 1"]))).is_ok());
}

#[test]
#[ignore = "needs gdal-bin"]
fn the_command_in_the_error_mends_the_raster() {
    let run = |line: &str| {
        assert!(Command::new("sh").args(["-c", line]).status().unwrap().success(), "{line}")
    };
    for name in ["grid.asc", "world.png", "float.tif", "turned.tif"] {
        // A finer raster of one height in degrees, or in the map's own units if those have no name.
        let (folder, map) = (Folder::new(), fixture(name));
        let (flat, dem) = (folder.0.path().join("flat.tif"), folder.0.path().join("the dem.tif"));
        let code = load(&map, &options("weights")).unwrap().georef().unwrap().epsg();
        let system =
            code.map_or(String::new(), |code| format!("-s_srs EPSG:{code} -t_srs EPSG:4326"));
        run(&format!(
            "gdal_create -q -if {map:?} -bands 1 -ot Int16 -a_nodata -1 -burn 7 {flat:?}"
        ));
        run(&format!("gdalwarp -q {system} -ts 300 300 {flat:?} {dem:?}"));
        let error = load(&map, &options("weights").elevation(&dem)).unwrap_err().to_string();
        run(error.split_once("the map's cells: ").expect(&error).1);
        let mended = options("weights").elevation(folder.0.path().join("the dem-fitted.tif"));
        let heights = heights(&load(&map, &mended).unwrap());
        assert!(
            heights.iter().all(|height| height.is_some_and(|it| (it - 7.0).abs() < 1e-9)),
            "{name}"
        );
    }
}
