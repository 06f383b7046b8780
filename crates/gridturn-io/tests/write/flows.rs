//! Fields of next cells and of nearest ends, and rasters of several layers.

use gridturn::{FieldQuery, Margin, Query, Site};
use gridturn_io::SaveOptions;
use serde_json::{Value, json};

use crate::*;

/// Two layers of the usual grid, and a router that may go up and down.
fn house() -> (Map, Router) {
    let grid = Grid::stack([&grid(), &grid()]).unwrap();
    let router = Router::new(grid.clone(), Rules::default().with("headings", 6).unwrap());
    (Map::new(grid, None), router.unwrap())
}

#[test]
fn every_format_gives_the_same_next_cells() {
    let (map, router) = house();
    let flow = router.flow(&FieldQuery::to([(1, 1, 2)]).by_heading(true)).unwrap();
    let answer = Answer::from(&flow);
    let json: Value = serde_json::from_slice(&saved("json", &map, &answer)).unwrap();
    let (array, table) = (saved("npy", &map, &answer), saved_text("csv", &map, &answer));
    let header = String::from_utf8_lossy(&array[..128]);
    assert!(header.contains("'<i4'") && header.contains("(2, 2, 3, 6, 3)"), "{header}");
    let mut array = array[128..].chunks(4).map(|it| i32::from_le_bytes(it.try_into().unwrap()));
    assert_eq!(table.lines().count(), 13);
    for line in table.lines().skip(1) {
        let numbers: Vec<i32> = line.split(',').map(|it| it.parse().unwrap()).collect();
        let [layer, row, col] = [0, 1, 2].map(|at| numbers[at] as usize);
        for (place, &heading) in router.rules().headings().iter().enumerate() {
            let next = flow.next((layer, row, col, heading));
            let next = next.map(|Site { layer, row, col }| [layer, row, col].map(|it| it as i32));
            assert_eq!(json["next"][layer][row][col][place], json!(next));
            assert_eq!(numbers[3 + 3 * place..][..3], next.unwrap_or([-1; 3]));
            assert_eq!(array.by_ref().take(3).collect::<Vec<_>>(), next.unwrap_or([-1; 3]));
        }
    }
}

#[test]
fn the_area_of_each_end_is_that_of_its_cells() {
    let mut dice = dice(5);
    let walls: Vec<bool> = (0..1200).map(|_| dice() < 0.25).collect();
    let grid = Grid::new(30, 40).unwrap().with_blocked(&walls).unwrap();
    let ends = (0..12).map(|_| ((dice() * 30.0) as usize, (dice() * 40.0) as usize));
    let router = Router::new(grid.clone(), Rules::preset("r-cost").unwrap()).unwrap();
    let nearest = router.nearest(&FieldQuery::to(ends)).unwrap();
    let (map, answer) = (Map::new(grid, None), Answer::nearest(&nearest));
    let file = Desk::new().plot("a.geojson", &map, &answer, SaveOptions::new());
    let mut areas = [0.0; 12];
    for feature in file["features"].as_array().unwrap() {
        let polygons: Vec<Vec<Vec<[f64; 2]>>> =
            serde_json::from_value(feature["geometry"]["coordinates"].clone()).unwrap();
        let sides = polygons.iter().flatten().flat_map(|ring| ring.windows(2));
        areas[feature["properties"]["end"].as_u64().unwrap() as usize] =
            sides.map(|side| (side[0][0] * side[1][1] - side[1][0] * side[0][1]) / 2.0).sum();
    }
    let cells = |end| nearest.values().iter().filter(|&&it| it == end).count() as f64;
    assert_eq!(areas.to_vec(), (0..12).map(cells).collect::<Vec<_>>());
    assert!(areas.iter().sum::<f64>() > 800.0);
}

#[test]
fn a_corridor_has_a_sheet_for_each_layer() {
    let (map, router) = house();
    for (layer, sheets) in [(0, [[1.0, 1.0], [INF; 2]]), (1, [[INF; 2], [1.0, 1.0]])] {
        let query = Query::new().from((layer, 1, 1)).to((layer, 1, 2));
        let corridor = router.corridor(&query, Margin::Cost(0.0)).unwrap();
        let array = saved("npy", &map, &Answer::from(&corridor));
        assert!(String::from_utf8_lossy(&array[..128]).contains("(2, 2, 3)"));
        let costs = sheets.map(|[a, b]| [INF, INF, INF, INF, a, b].map(f64::to_le_bytes));
        assert_eq!(&array[128..], costs.as_flattened().as_flattened());
        let text = saved_text("json", &map, &Answer::from(&corridor));
        assert!(text.contains(&format!("[[{layer},1,1],[{layer},1,2]]")), "{text}");
    }
}

#[test]
#[ignore = "needs gdal-bin"]
fn gdal_reads_a_band_for_each_layer_and_part_of_a_cell() {
    let ((map, router), desk) = (house(), Desk::new());
    let query = FieldQuery::to([(1, 0, 1)]);
    desk.save("next.tif", &map, &Answer::from(&router.flow(&query).unwrap()));
    assert_eq!(desk.values_at("next.tif", (1.5, 1.5)), [1.0, 0.0, 1.0, 1.0, 0.0, 1.0]);
    assert_eq!(desk.values_at("next.tif", (0.5, 0.5)), [-9999.0; 6]);
    assert_eq!(desk.info("next.tif")["bands"][4]["description"], "next_row layer 1");
    desk.save("costs.tif", &map, &Answer::from(&router.field::<f64>(&query).unwrap()));
    assert_eq!(desk.values_at("costs.tif", (2.5, 0.5)), [3.0, 2.0]);
}
