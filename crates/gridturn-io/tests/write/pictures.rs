use std::io::Cursor;

use gridturn_io::svg;

use crate::*;

/// A PNG of a map that is at most 1000 pixels a side, and so has the usual margin.
struct Picture {
    width: usize,
    height: usize,
    pixels: Vec<u8>,
    cell: f64,
}

const MARGIN: usize = 20;

impl Picture {
    fn of(map: &Map, answer: &Answer) -> Picture {
        let mut reader =
            png::Decoder::new(Cursor::new(saved("png", map, answer))).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut pixels).unwrap();
        let (width, height) = (info.width as usize, info.height as usize);
        let cell = (width - 2 * MARGIN) as f64 / map.grid().cols() as f64;
        Picture { width, height, pixels, cell }
    }

    /// The colour at a point measured in cells.
    fn at(&self, row: f64, col: f64) -> [u8; 3] {
        let [y, x] = [row, col].map(|place| MARGIN + (place * self.cell) as usize);
        self.pixels[3 * (y * self.width + x)..][..3].try_into().unwrap()
    }

    fn hue(&self, row: f64, col: f64) -> &str {
        match self.at(row, col) {
            [230..=255, 230..=255, 230..=255] => "pale",
            [0..100, 0..100, 0..100] => "dark",
            [200..=255, 0..100, 0..100] => "red",
            [0..100, 140..=255, 0..100] => "green",
            [0..100, _, 200..=255] => "blue",
            [200..=255, 140..=255, 0..100] => "yellow",
            _ => "other",
        }
    }
}

fn texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.map(|node| node.text().unwrap().into()).collect()
}

#[test]
fn a_route_is_drawn_where_it_runs() {
    let picture = Picture::of(&plain_map(), &route());
    let expected = [
        ("the wall", 1.5, 0.5, "dark"),
        ("an open cell", 1.5, 1.5, "pale"),
        ("the start", 0.5, 0.5, "green"),
        ("its heading", 0.82, 0.5, "green"),
        ("behind it", 0.18, 0.5, "pale"),
        ("a step", 0.5, 2.0, "blue"),
        ("the waypoint", 0.5, 1.5, "yellow"),
        ("the bend", 0.5, 2.5, "pale"),
        ("the goal", 1.5, 2.67, "red"),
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
    let [dear, middling, cheap] = [0.5, 1.5, 2.5].map(|col| picture.at(0.5, col)[1]);
    assert!(dear < middling && middling < cheap);
    let picture = Picture::of(&plain_map(), &corridor());
    assert!(picture.at(0.5, 0.5)[1] < picture.at(0.5, 2.5)[1], "the best of a corridor is darkest");
    assert_eq!(picture.hue(1.5, 1.5), "pale");
}

#[test]
fn a_small_heat_map_gives_its_costs_and_its_scale() {
    let texts = texts(&svg(&plain_map(), &layered(&layered_costs())).unwrap());
    assert_eq!(texts[..6], ["0", "10", "20", "100", "110", "120"]);
    assert_eq!(texts[7..], ["0", "60", "120", "cost"]);
}

#[test]
fn text_stays_text() {
    let answer = Answer::count("</text><b>&\u{1}", None, None, None);
    assert_eq!(texts(&svg(&plain_map(), &answer).unwrap()), ["</text><b>& routes"]);
}

#[test]
fn a_large_map_makes_a_small_svg() {
    // Scattered walls are the worst case for compression.
    let noise = |at: u64| (at * at).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 62 == 0;
    let walls: Vec<_> = (0..1 << 20).map(noise).collect();
    let map = Map::new(Grid::new(1024, 1024).unwrap().with_blocked(&walls).unwrap(), None);
    let svg = svg(&map, &route()).unwrap();
    assert!(svg.len() < 400_000, "{} bytes", svg.len());
    assert!(roxmltree::Document::parse(&svg).unwrap().descendants().count() < 100);
}

#[test]
fn a_huge_map_is_shrunk() {
    let picture = Picture::of(&Map::new(Grid::new(20_000, 30).unwrap(), None), &route());
    assert_eq!((picture.width, picture.height), (83, 2080));
}

#[test]
fn odd_answers_are_drawn_too() {
    let one_cell = Map::new(Grid::new(1, 1).unwrap(), None);
    let all_walls = Map::new(grid().with_blocked(&[true; 6]).unwrap(), None);
    let astray = [CELLS[0], Cell::new(usize::MAX, usize::MAX), CELLS[0]];
    let fault = ("wall".into(), astray[1], 1, String::new());
    let extremes = [0.0, f64::MAX, f64::NAN, -1.0, 5e-324, f64::MIN];
    let cases = [
        (&one_cell, Answer::route(RouteData::new(&CELLS[..1], Vec::new(), 0.0, 0.0, 0.0).unwrap())),
        (&one_cell, Answer::field(&[0.0], &[1, 1], &[]).unwrap()),
        (&one_cell, Answer::check(&astray, None, 0, [fault])),
        (&one_cell, Answer::check(&[], None, 0, [])),
        (&all_walls, Answer::field(&[INF; 6], &[2, 3], &[]).unwrap()),
        (&all_walls, Answer::field(&extremes, &[2, 3], &[]).unwrap()),
        (&all_walls, Answer::count(9, None, None, Some(vec![&CELLS[..]; 500]))),
    ];
    for (map, answer) in cases {
        let svg = svg(map, &answer).unwrap();
        assert!(!texts(&svg).is_empty() && !svg.contains("NaN"), "{svg}");
        assert_eq!(Picture::of(map, &answer).cell, 80.0);
    }
}
