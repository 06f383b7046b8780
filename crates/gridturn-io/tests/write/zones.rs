//! Zones painted over a map.

use gridturn_io::{Paint, ReadOptions, read};
use serde_json::{Value, json};

use crate::*;

fn walls(map: &Map) -> String {
    let grid = map.grid();
    let symbol = |row, col| if grid.is_blocked((row, col)) { '#' } else { '.' };
    let row = |row| (0..grid.cols()).map(|col| symbol(row, col)).collect::<String>();
    (0..grid.rows()).map(row).collect::<Vec<_>>().join(" ")
}

fn painted(map: Map, zone: impl ToString, paint: Paint) -> Result<Map, String> {
    map.with_zone_from(zone.to_string().as_bytes(), "zone", paint)
        .map_err(|error| error.to_string())
}

fn rectangle([left, bottom, right, top]: [f64; 4]) -> Value {
    let ring = [[left, bottom], [right, bottom], [right, top], [left, top], [left, bottom]];
    json!({"type": "Polygon", "coordinates": [ring]})
}

fn open(rows: usize, cols: usize, georef: Option<Georef>) -> Map {
    Map::new(Grid::new(rows, cols).unwrap(), georef)
}

#[test]
fn a_shape_takes_the_cells_that_it_enters() {
    let taken = |zone| walls(&painted(open(3, 4, None), zone, Paint::Wall).unwrap());
    assert_eq!(taken(rectangle([1.0, 1.0, 3.0, 2.0])), ".... .##. ....");
    assert_eq!(taken(rectangle([0.9, 1.9, 1.1, 2.1])), "##.. ##.. ....");
    assert_eq!(taken(rectangle([-1e9, -1e9, 0.5, 1e9])), "#... #... #...");
    let pasted = format!("```json\n{}\n```\n", rectangle([1.0, 1.0, 3.0, 2.0]));
    assert_eq!(walls(&painted(open(3, 4, None), pasted, Paint::Wall).unwrap()), ".... .##. ....");
    let line = |points| taken(json!({"type": "LineString", "coordinates": points}));
    assert_eq!(line(json!([[0.1, 0.1], [3.9, 1.2]])), ".... ...# ####");
    assert_eq!(line(json!([[2, 0.5], [2, 9]])), "..#. ..#. ..#.");
    assert_eq!(taken(json!({"type": "Point", "coordinates": [3.5, 0.5]})), ".... .... ...#");
}

#[test]
fn paint_replaces_all_that_a_cell_was_and_later_zones_win() {
    let map = read(b"S#+>\n>+#G\n", "map", &ReadOptions::new()).unwrap();
    let map = painted(map, rectangle([0.0, 1.0, 4.0, 2.0]), Paint::Weight(7.0)).unwrap();
    let map = painted(map, rectangle([1.0, 1.0, 2.0, 2.0]), Paint::Open).unwrap();
    let grid = map.grid();
    assert_eq!(walls(&map), ".... ..#.");
    assert_eq!([(0, 0), (0, 1), (1, 0)].map(|at| grid.weight(at).unwrap()), [7.0, 1.0, 1.0]);
    assert_eq!([(0, 2), (1, 1)].map(|at| grid.is_no_turn(at)), [false, true]);
    assert_eq!([(0, 3), (1, 0)].map(|at| grid.one_way(at).count()), [0, 1]);
    assert_eq!((grid.starts(), grid.goals()), (&[Cell::new(0, 0)][..], &[Cell::new(1, 3)][..]));
    for text in ["-1", "nan", "closed", ""] {
        assert!(text.parse::<Paint>().is_err(), "{text}");
    }
}

#[test]
fn painted_cells_leave_their_class() {
    let options = ReadOptions::new().legend("a=2,b=5".parse().unwrap());
    let map = read(b"aab\n", "map", &options).unwrap();
    let map = painted(map, rectangle([1.0, 0.0, 2.0, 1.0]), Paint::Weight(9.0)).unwrap();
    assert_eq!([0, 1, 2].map(|col| map.legend_key((0, col)).unwrap()), ["a", "zone", "b"]);
}

#[test]
fn another_map_is_placed_by_its_coordinates() {
    let mask = |corner| {
        format!(
            "ncols 2\nnrows 1\nxllcorner {corner}\nyllcorner 880\ncellsize 20\nNODATA_value 0\n1 0"
        )
    };
    let taken =
        |zone| painted(open(3, 5, Some(georef())), zone, Paint::Wall).map(|map| walls(&map));
    assert_eq!(taken(mask(490)).unwrap(), ".##.. .##.. .....");
    assert_eq!(taken(mask(495)).unwrap(), ".###. .###. .....");
    assert_eq!(taken("#....\n.....\n....#".into()).unwrap(), "#.... ..... ....#");
    assert!(taken(mask(0)).unwrap_err().contains("misses the map"));
    assert!(taken("#.\n..".into()).unwrap_err().contains("the zone is 2×2 and the map is 3×5"));
    assert!(taken(mask(490).replace("1 0", "1 1")).unwrap_err().contains("it has none"));
}

#[test]
fn a_zone_that_misses_the_map_says_why() {
    let utm = Georef::new([500_000.0, 30.0, 0.0, 4_400_000.0, 0.0, -30.0]).unwrap();
    let (named, here) = (utm.clone().with_epsg(32618), [-75.1, 39.7, -74.9, 39.8]);
    let cause = |georef, zone| painted(open(9, 9, georef), zone, Paint::Wall).unwrap_err();
    assert!(painted(open(9, 9, Some(named.clone())), rectangle(here), Paint::Wall).is_ok());
    assert!(cause(Some(named.clone()), rectangle([39.7, -75.1, 39.8, -74.9])).contains("swapped"));
    let far = cause(Some(named.clone()), rectangle([100.0, 30.0, 110.0, 40.0]));
    assert!(far.starts_with("zone: the zone spans 100,30 to 110,40 and misses the map"), "{far}");
    assert!(far.contains("spans -75,39.747"), "{far}");
    assert!(cause(Some(utm), rectangle(here)).contains("system is not known"));
    assert!(cause(None, rectangle(here)).contains("has no coordinates"));
    let empty = json!({"type": "FeatureCollection", "features": []});
    assert!(cause(Some(named), empty).contains("the zone is empty"));
}

#[test]
fn longitude_may_be_counted_to_360() {
    let place = Georef::new([179.0, 1.0, 0.0, 1.0, 0.0, -1.0]).unwrap().with_epsg(4326);
    let map = painted(open(1, 4, Some(place)), rectangle([-179.0, 0.0, -178.0, 1.0]), Paint::Wall);
    assert_eq!(walls(&map.unwrap()), "..#.");
}

#[test]
fn a_zone_is_an_input() {
    let desk = Desk::new();
    desk.write("zone.geojson", rectangle([0.0, 0.0, 1.0, 1.0]).to_string());
    let map = plain_map().with_zone(desk.path("zone.geojson"), Paint::Open).unwrap();
    let error = save(desk.path("zone.geojson"), &map, &route()).unwrap_err();
    assert!(error.to_string().contains("would overwrite the input"));
}

#[test]
#[ignore = "needs gdal-bin"]
fn cells_are_those_of_gdal_rasterize_with_all_touched() {
    let (rows, cols) = (60, 80);
    for seed in 0..12 {
        let (desk, mut roll) = (Desk::new(), dice(seed));
        let transform = match seed % 3 {
            0 => [500_000.0, 24.0, 18.0, 4_400_000.0, 18.0, -24.0],
            _ => [500_000.0, 30.0, 0.0, 4_400_000.0, 0.0, -30.0],
        };
        let map = open(rows, cols, Some(Georef::new(transform).unwrap().with_epsg(32618)));
        let mut path = |len: usize, spread: f64| -> Vec<[f64; 2]> {
            let centre = [-75.0 + 0.028 * roll(), 39.734 + 0.016 * roll()];
            let open: Vec<_> =
                (0..len).map(|_| centre.map(|at| at + spread * (roll() - 0.5))).collect();
            [&open[..], &open[..1]].concat()
        };
        let shapes = [
            json!({"type": "Polygon", "coordinates": [path(7, 0.02), path(4, 0.01)]}),
            json!({"type": "MultiPolygon", "coordinates": [[path(3, 0.0002)], [path(5, 0.01)]]}),
            json!({"type": "LineString", "coordinates": path(5, 0.05)}),
            json!({"type": "MultiPoint", "coordinates": path(9, 0.02)}),
        ];
        let features =
            shapes.map(|shape| json!({"type": "Feature", "properties": {}, "geometry": shape}));
        desk.write(
            "zone.geojson",
            json!({"type": "FeatureCollection", "features": features}).to_string(),
        );
        let ones = vec![1.0; rows * cols];
        desk.save("gdal.tif", &map, &Answer::field(&ones, &[rows, cols], &[]).unwrap());
        desk.run("gdal_rasterize", &["-q", "-at", "-burn", "-9999", "zone.geojson", "gdal.tif"]);
        let ours = walls(&map.with_zone(desk.path("zone.geojson"), Paint::Wall).unwrap());
        let theirs = walls(&desk.load("gdal.tif"));
        let differing = ours.bytes().zip(theirs.bytes()).filter(|(a, b)| a != b).count();
        assert_eq!(
            differing,
            0,
            "seed {seed}:\n{}\n\n{}",
            ours.replace(' ', "\n"),
            theirs.replace(' ', "\n")
        );
    }
}
