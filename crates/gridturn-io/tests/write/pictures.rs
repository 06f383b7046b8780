#![cfg(feature = "draw")]

use std::io::Cursor;

use gridturn::{FieldQuery, Margin, Pose, Query, Reason, Router, Rules};
use gridturn_io::{ReadOptions, load, read, svg};

use crate::*;

mod layers;
mod terrain;
mod vehicles;

/// A PNG of a small map. The SVG of the same answer tells where the map lies in it.
struct Picture {
    width: usize,
    pixels: Vec<u8>,
    /// In pixels, for each panel.
    corners: Vec<[f64; 2]>,
    cell: f64,
    texts: Vec<String>,
}

impl Picture {
    fn of(map: &Map, answer: &Answer) -> Picture {
        let (width, _, pixels) = decoded(map, answer);
        let svg = svg(map, answer).unwrap();
        let numbers = |after: &str, end: char| -> Vec<f64> {
            let list = svg.split_once(after).unwrap().1.split(end).next().unwrap();
            list.split(' ').map(|number| number.parse().unwrap()).collect()
        };
        let zoom = width as f64 / numbers("viewBox=\"", '"')[2];
        // Each ground is scaled inside a group that moves it.
        let groups = svg.split("translate(").filter(|group| group.contains("scale("));
        let corner = |group: &str| {
            let (x, y) = group.split(')').next().unwrap().split_once(' ').unwrap();
            [x, y].map(|place| zoom * place.parse::<f64>().unwrap())
        };
        Picture {
            width,
            pixels,
            corners: groups.map(corner).collect(),
            cell: zoom * numbers("scale(", ')')[0],
            texts: texts(&svg),
        }
    }

    /// The colour at a point measured in cells.
    fn at(&self, row: f64, col: f64) -> [u8; 3] {
        self.on(0, row, col)
    }

    fn on(&self, panel: usize, row: f64, col: f64) -> [u8; 3] {
        let [x, y] =
            [(0, col), (1, row)].map(|(axis, at)| self.corners[panel][axis] + at * self.cell);
        self.pixels[3 * (y as usize * self.width + x as usize)..][..3].try_into().unwrap()
    }

    fn says(&self, text: &str) -> bool {
        self.texts.iter().any(|other| other == text)
    }

    fn hue(&self, row: f64, col: f64) -> &str {
        self.hue_on(0, row, col)
    }

    fn hue_on(&self, panel: usize, row: f64, col: f64) -> &str {
        match self.on(panel, row, col) {
            [230..=255, 230..=255, 230..=255] => "pale",
            [0..100, 0..100, 0..100] => "dark",
            [200..=255, 0..70, 0..100] => "red",
            [0..100, 140..=255, 0..100] => "green",
            [0..100, _, 200..=255] => "blue",
            [200..=255, 140..=255, 0..100] => "yellow",
            [220..=255, 70..110, 0..30] => "orange",
            [240..=255, 210..225, 210..225] => "pink",
            [170..200, 170..200, 170..210] => "grey",
            [120..160, 50..90, 190..=230] => "purple",
            _ => "other",
        }
    }
}

fn decoded(map: &Map, answer: &Answer) -> (usize, usize, Vec<u8>) {
    let mut reader = png::Decoder::new(Cursor::new(saved("png", map, answer))).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut pixels).unwrap();
    (info.width as usize, info.height as usize, pixels)
}

fn routed(text: &str, rules: Rules) -> (Map, Router) {
    let map = read(text.as_bytes(), "map", &ReadOptions::new()).unwrap();
    let router = Router::new(map.grid().clone(), rules).unwrap();
    (map, router)
}

fn on_grid(grid: Grid, rules: &[(&str, &str)]) -> (Map, Router) {
    let rules =
        rules.iter().fold(Rules::default(), |rules, (name, to)| rules.with(name, to).unwrap());
    (Map::new(grid.clone(), None), Router::new(grid, rules).unwrap())
}

fn texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.map(|node| node.text().unwrap_or_default().into()).collect()
}

#[test]
fn a_route_is_drawn_where_it_runs() {
    let picture = Picture::of(&plain_map(), &route());
    let expected = [
        ("the wall", 1.5, 0.5, "dark"),
        ("an open cell", 1.5, 1.5, "pale"),
        ("the start", 0.5, 0.5, "green"),
        ("its heading", 0.76, 0.5, "green"),
        ("behind it", 0.18, 0.5, "pale"),
        ("a step", 0.5, 2.0, "blue"),
        ("the waypoint", 0.5, 1.5, "yellow"),
        ("the bend", 0.5, 2.5, "pale"),
        ("the goal", 1.5, 2.63, "red"),
    ];
    for (what, row, col, hue) in expected {
        assert_eq!(picture.hue(row, col), hue, "{what}");
    }
}

#[test]
fn special_cells_and_weights_stand_out() {
    let only = |at| (0..6).map(|other| other == at).collect::<Vec<_>>();
    let signs = grid().with_no_turn(&only(0)).unwrap().with_one_way(Heading::E, &only(1)).unwrap();
    let picture = Picture::of(&Map::new(signs, None), &Answer::map());
    for col in [0.0, 1.0] {
        assert_ne!(picture.at(0.1, col + 0.1), picture.at(0.1, 2.1), "the tint");
        assert_ne!(picture.at(0.5, col + 0.5), picture.at(0.1, col + 0.1), "the sign");
    }
    let weighted = grid().with_weights(vec![1.0, 20.0, 1000.0, 1.0, 1.0, 1.0]).unwrap();
    let picture = Picture::of(&Map::new(weighted, None), &Answer::map());
    let [light, middling, heavy] = [0.5, 1.5, 2.5].map(|col| picture.at(0.5, col)[2]);
    assert!(light > middling + 30 && middling > heavy + 30);
}

#[test]
fn a_heat_map_follows_the_costs() {
    let picture = Picture::of(&plain_map(), &field());
    let [dear, middling, cheap] = [0.5, 1.5, 2.5].map(|col| picture.at(0.2, col)[1]);
    assert!(dear < middling && middling < cheap);
    let picture = Picture::of(&plain_map(), &corridor());
    assert!(picture.at(0.5, 0.5)[1] < picture.at(0.5, 2.5)[1], "the best of a corridor is darkest");
    assert_eq!(picture.hue(1.5, 1.5), "pale");
}

#[test]
fn a_small_heat_map_gives_its_costs_and_its_scale() {
    let texts = texts(&svg(&plain_map(), &layered(&layered_costs())).unwrap()).join("|");
    assert!(texts.contains("|0|10|20|100|110|120|"), "{texts}");
    assert!(texts.ends_with("|cost|0|120|20|40|60|80|100"), "{texts}");
}

#[test]
fn a_png_has_the_words_of_the_svg() {
    let picture = Picture::of(&plain_map(), &route());
    assert_eq!(picture.texts[..2], ["Route from 0,0,S to 1,2", "cost 4.5 · 3 steps · 2 turns"]);
    let key = ["route", "bend", "start", "waypoint", "goal", "wall"];
    assert!(picture.texts.ends_with(&key.map(String::from)), "{:?}", picture.texts);
    // Nothing but the caption lies this far above the map.
    let above = &picture.pixels[..3 * picture.width * (picture.corners[0][1] as usize - 50)];
    assert!(above.chunks(3).filter(|pixel| pixel[0] < 100).count() > 1000);
}

#[test]
fn walls_closed_cells_and_those_out_of_reach_differ() {
    let (map, router) =
        routed("...#...\n...#...\n", Rules::default().with("clearance", 1).unwrap());
    let field = router.field::<f64>(&FieldQuery::from([(0, 0)])).unwrap();
    let ends = [(0, 0), (0, 6)].map(Pose::from);
    let no_route = Answer::no_route(Reason::Unreachable).with_marks(&ends[..1], &ends[1..], &[]);
    for answer in [Answer::from(&field), no_route] {
        let picture = Picture::of(&map, &answer.with_router(&router));
        let hues = [2.5, 3.5, 4.5, 5.5].map(|col| picture.hue(1.3, col));
        assert_eq!(hues, ["grey", "dark", "grey", "pink"]);
        assert_ne!(picture.hue(1.3, 1.5), "pink");
        assert!(["wall", "too near a wall", "out of reach"].iter().all(|text| picture.says(text)));
    }
    let plain = Picture::of(&map, &Answer::map());
    assert!(plain.hue(1.3, 2.5) == "pale" && !plain.says("too near a wall"));
    assert!(svg(&plain_map(), &Answer::map().with_router(&router)).is_err());
}

#[test]
fn a_corridor_shows_its_best_route_while_the_map_is_the_same() {
    let (map, mut router) = routed("S.G\n...\n", Rules::default());
    let corridor = router.corridor(&Query::new(), Margin::Cost(2.0)).unwrap();
    let picture = Picture::of(&map, &Answer::from(&corridor).with_router(&router));
    assert!(picture.hue(0.5, 1.5) == "orange" && picture.says("best route"));
    assert_ne!(picture.hue(1.5, 1.5), "orange");
    router.block([(0, 1)]).unwrap();
    assert!(!Picture::of(&map, &Answer::from(&corridor).with_router(&router)).says("best route"));
}

#[test]
fn a_field_shows_its_ends() {
    let bare = Picture::of(&plain_map(), &field());
    assert!(bare.hue(1.5, 2.63) == "dark" && bare.says("cost 0"));
    let marked = Picture::of(&plain_map(), &field().with_marks(&[], &[CELLS[3].into()], &[]));
    assert!(marked.hue(1.5, 2.63) == "red" && marked.says("Cost to 1,2") && !marked.says("cost 0"));
}

#[test]
fn a_fence_is_drawn_on_its_side() {
    let fences = [true, false, false, false, false, false];
    let picture = Picture::of(
        &Map::new(grid().with_fences(Heading::E, &fences).unwrap(), None),
        &Answer::map(),
    );
    assert_eq!([picture.hue(0.5, 1.0), picture.hue(0.5, 1.1)], ["dark", "pale"]);
    assert!(picture.hue(0.5, 2.0) != "dark" && picture.says("fence"));
}

#[test]
fn a_flow_has_arrows_and_no_costs() {
    let (map, router) = routed("..#.\n", Rules::default());
    let flow = router.flow(&FieldQuery::to([(0, 0)])).unwrap();
    let picture = Picture::of(&map, &Answer::from(&flow));
    assert_eq!(picture.hue(0.5, 0.63), "red");
    // The head of the arrow is on the left.
    assert!(picture.hue(0.447, 1.39) == "dark" && picture.hue(0.447, 1.61) == "pale");
    assert!(
        picture.hue(0.5, 3.5) == "pink" && picture.says("Flow field") && !picture.says("cost 0")
    );
}

#[test]
fn each_end_has_its_zone_and_its_number() {
    let (map, router) = routed("....\n", Rules::default());
    let ends = [(0, 3), (0, 0)].map(Pose::from);
    let nearest = router.nearest(&FieldQuery::to(ends)).unwrap();
    let picture = Picture::of(&map, &Answer::nearest(&nearest).with_marks(&[], &ends, &[]));
    let [a, b, c, d] = [0.1, 1.1, 2.1, 3.1].map(|col| picture.at(0.9, col));
    assert!(a == b && b != c && c == d);
    assert_eq!(picture.texts[2..4], ["0", "1"]);
    assert!(
        picture.says("Zones by cost to the nearest of 2 goals") && picture.says("nearest to end 1")
    );
}

#[test]
fn a_raster_keeps_its_palette() {
    // Its first row begins 0, 3, 6, and its colours run from red at 0 to blue at 10.
    let file = include_bytes!("../read/fixtures/palette.tif");
    let options = ReadOptions::new().legend("0=wall,3=7,6=2,other=4".parse().unwrap());
    let picture = Picture::of(&read(file, "cover.tif", &options).unwrap(), &Answer::map());
    assert_eq!([picture.at(0.5, 1.5), picture.at(0.5, 2.5)], [[178, 0, 76], [102, 0, 153]]);
    assert_eq!(picture.hue(0.5, 0.5), "dark");
    let words = picture.texts.join("|");
    assert!(words.contains("|wall|6|weight 2|other|") && words.contains("|3|weight 7|"), "{words}");
}

/// The words of the scale bar, and its length in cells.
fn scale_bar(map: &Map) -> (String, f64) {
    let svg = svg(map, &Answer::map()).unwrap();
    let bar = svg.rsplit_once("</text>").unwrap().1;
    let outline = bar.split_once("d=\"M0 22 ").unwrap().1.split(' ').next().unwrap();
    (texts(&svg).pop().unwrap(), outline.parse::<f64>().unwrap() / 80.0)
}

#[test]
fn the_scale_bar_is_true_on_the_ground() {
    let at = |y, side: f64| Georef::new([0.0, side, 0.0, y + side, 0.0, -side]).unwrap();
    let feet = r#"PROJCS["x",GEOGCS["y",UNIT["Degree",0.01745]],UNIT["Foot",0.3048]]"#;
    let cases = [
        (georef(), "20 map units", 2.0),
        (georef().with_epsg(32633), "20 m", 2.0),
        (at(0.0, 3000.0).with_epsg(32633), "5 km", 5.0 / 3.0),
        (georef().with_wkt(feet), "5 m", 5.0 / 3.048),
        // At 60° north a degree of longitude is 55.7 km, and Web Mercator doubles each length.
        (at(60.0, 0.01).with_epsg(4326), "1 km across", 1.0 / 0.557),
        (at(8_399_738.0, 100.0).with_epsg(3857), "100 m", 2.0),
    ];
    for (georef, label, cells) in cases {
        let bar = scale_bar(&placed_map(georef));
        assert!(bar.0 == label && (bar.1 / cells - 1.0).abs() < 0.005, "{label}: {bar:?}");
    }
    assert_eq!(texts(&svg(&plain_map(), &Answer::map()).unwrap()).pop().unwrap(), "wall");
}

#[test]
fn a_ros_map_is_in_metres() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("room.pgm"), "P2 2 1 255 0 254").unwrap();
    let yaml = "image: room.pgm\nresolution: 0.05\norigin: [0, 0, 1]\nnegate: 0\n\
                occupied_thresh: 0.65\nfree_thresh: 0.196\n";
    fs::write(folder.path().join("room.yaml"), yaml).unwrap();
    let map = load(folder.path().join("room.yaml"), &ReadOptions::new()).unwrap();
    assert_eq!(scale_bar(&map), ("0.1 m".into(), 2.0));
}

#[test]
fn the_routes_of_a_list_differ_by_more_than_colour() {
    let (map, router) = routed("...\n...\n", Rules::default());
    let routes = [0, 1].map(|row| router.route(&Query::new().from((row, 0)).to((row, 2))).unwrap());
    let list = [Some(&routes[0]), None, Some(&routes[1])];
    let answer = Answer::routes(list).with_names(["north", "lost", "south"]);
    let svg = svg(&map, &answer).unwrap();
    let words = texts(&svg).join("|");
    assert!(words.contains("|0|north|cost 2|1|lost|no route|2|south|cost 2|"), "{words}");
    assert!(words.starts_with("2 routes|cost 2 · 1 with no route|0|2|"), "{words}");
    let document = roxmltree::Document::parse(&svg).unwrap();
    let look = |data| {
        let path = document.descendants().find(|node| node.attribute("d") == Some(data)).unwrap();
        ["stroke", "stroke-dasharray"].map(|name| path.attribute(name))
    };
    let (north, south) = (look("M40 40 200 40"), look("M40 120 200 120"));
    assert!(north[0] != south[0] && north[1] != south[1]);
}

#[test]
fn routes_on_the_same_cells_run_side_by_side() {
    let (map, router) = routed("...\n", Rules::default());
    let routes = [(0, 2), (2, 0)].map(|(a, b)| router.route(&Query::new().from((0, a)).to((0, b))));
    let picture = Picture::of(&map, &Answer::routes(&routes.map(Result::unwrap)));
    let seen: Vec<_> =
        (75..225).map(|x| [0.46, 0.54].map(|y| picture.hue(y, x as f64 / 100.0))).collect();
    assert!(seen.contains(&["blue", "orange"]));
}

#[test]
fn text_stays_text() {
    let (map, router) = routed("..\n", Rules::default());
    let route = router.route(&Query::new()).unwrap();
    let names = ["</text><b>&\u{1}\u{ffff}x", "경로 مسار", &"long ".repeat(100_000)];
    let picture = Picture::of(&map, &Answer::routes([&route; 3]).with_names(names));
    assert!(picture.says("</text><b>&  x") && picture.says(names[1]));
    assert!(picture.texts.iter().any(|text| text.ends_with('…')) && picture.width < 1200);
}

#[test]
fn a_large_map_makes_a_small_svg() {
    // Scattered walls are the worst case for compression.
    let noise = |at: u64| (at * at).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 62 == 0;
    let walls: Vec<_> = (0..1 << 20).map(noise).collect();
    let map = Map::new(Grid::new(1024, 1024).unwrap().with_blocked(&walls).unwrap(), None);
    let svg = svg(&map, &route()).unwrap();
    assert!(svg.len() < 400_000, "{} bytes", svg.len());
    assert!(roxmltree::Document::parse(&svg).unwrap().descendants().count() < 300);
}

#[test]
fn a_huge_map_is_shrunk() {
    let (width, height, _) = decoded(&Map::new(Grid::new(20_000, 30).unwrap(), None), &route());
    assert!(width < 1000 && (2000..2500).contains(&height), "{width} × {height}");
}

#[test]
fn odd_answers_are_drawn_too() {
    let one_cell = Map::new(Grid::new(1, 1).unwrap(), None);
    let all_walls = Map::new(grid().with_blocked(&[true; 6]).unwrap(), None);
    let plain = plain_map();
    let astray = [CELLS[0], Cell::new(usize::MAX, usize::MAX), CELLS[0]];
    let fault = ("wall".into(), astray[1].into(), 1, String::new());
    let extremes = [0.0, f64::MAX, f64::NAN, -1.0, 5e-324, f64::MIN];
    let (stay, crowd) = ([over(&CELLS[..1])], vec![over(&CELLS); 500]);
    let cases = [
        (&one_cell, Answer::from(&stay[0])),
        (&one_cell, Answer::field(&[0.0], &[1, 1], &[]).unwrap()),
        (&one_cell, Answer::check(&astray, &[Move::Link; 2], (None, 2, 0), [fault])),
        (&one_cell, Answer::check(&CELLS[..0], &[], (None, 0, 0), [])),
        (&all_walls, Answer::field(&[INF; 6], &[2, 3], &[]).unwrap()),
        (&all_walls, Answer::field(&extremes, &[2, 3], &[]).unwrap()),
        (&plain, Answer::field(&extremes, &[2, 3], &[]).unwrap()),
        (&plain, Answer::from((&count(200), &stay[..]))),
        (&plain, Answer::routes([None; 0])),
        (&plain, Answer::routes([None; 30])),
        (&all_walls, Answer::from((&count(3), &crowd[..]))),
    ];
    for (map, answer) in cases {
        let svg = svg(map, &answer).unwrap();
        assert!(!texts(&svg).is_empty() && !svg.contains("NaN") && !svg.contains("inf"), "{svg}");
        assert_eq!(Picture::of(map, &answer).cell, 160.0);
    }
}
