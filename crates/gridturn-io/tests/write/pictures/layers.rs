//! Layers side by side, with their vias and links.

use gridturn::{Link, Position, Site};

use super::*;

/// Two layers of one row. A wall in the middle of the first makes a route go over it.
fn bridge() -> (Map, Router) {
    let walls = Vec::from_iter((0..10).map(|at| at == 2));
    on_grid(Grid::layered(2, 1, 5).unwrap().with_blocked(&walls).unwrap(), &[("headings", "6")])
}

fn shown(map: &Map, answer: &Answer) -> Vec<usize> {
    let texts = texts(&svg(map, answer).unwrap());
    texts.iter().filter_map(|text| text.strip_prefix("layer ")?.parse().ok()).collect()
}

#[test]
fn a_route_is_on_the_layers_that_it_runs_on() {
    let (map, router) = bridge();
    let query = Query::new().via((0, 0, 1)).via((1, 0, 1)).via((0, 0, 3)).to((0, 0, 4));
    let route = router.route(&query).unwrap().with_via([(0, 0); 0]);
    let picture = Picture::of(&map, &Answer::from(&route));
    let hues = |panel| [0.9, 2.2, 4.1].map(|col| picture.hue_on(panel, 0.53, col));
    assert_eq!([hues(0), hues(1)], [["blue", "dark", "blue"], ["pale", "blue", "pale"]]);
    // A via is solid where it is entered, and hollow at its other end.
    let vias = |panel| [1.5, 3.5].map(|col| picture.hue_on(panel, 0.5, col));
    assert_eq!([vias(0), vias(1)], [["blue", "pale"], ["pale", "blue"]]);
    let words = ["Route from 0:0,0 to 0:0,4", "leaves up or down", "arrives", "on another layer"];
    assert!(words.iter().all(|text| picture.says(text)), "{:?}", picture.texts);
}

#[test]
fn fields_corridors_and_faults_keep_to_their_layers() {
    let (map, router) = bridge();
    let field = router.field::<f64>(&FieldQuery::from([(0, 0)])).unwrap();
    let words = Picture::of(&map, &Answer::from(&field)).texts.join("|");
    assert!(words.contains("layer 0|0|1|5|6|") && words.contains("layer 1|1|2|3|4|5|"), "{words}");

    let corridor = router.corridor(&Query::new().from((1, 0, 1)), Margin::Cost(0.0)).unwrap();
    let picture = Picture::of(&map, &Answer::from(&corridor));
    assert!(picture.hue_on(0, 0.2, 3.5) == "pale" && picture.hue_on(1, 0.2, 3.5) != "pale");

    let fault = ("wall".into(), Site::new(1, 0, 1), 0, String::new());
    let picture = Picture::of(&map, &Answer::check(&[(0, 0)], &[], (None, 0, 0), [fault]));
    assert!(picture.hue_on(0, 0.5, 1.5) == "pale" && picture.hue_on(1, 0.5, 1.5) != "pale");
}

#[test]
fn the_ends_of_a_link_share_a_letter() {
    let links = [Link::new((0, 0, 1), (1, 0, 3), 1.0), Link::one_way((1, 0, 0), (0, 0, 4), 1.0)];
    let (map, router) = on_grid(Grid::layered(2, 1, 5).unwrap().with_links(links).unwrap(), &[]);
    let route = router.route(&Query::new()).unwrap();
    let picture = Picture::of(&map, &Answer::from(&route));
    let words = picture.texts.join("|");
    assert!(words.contains("layer 0|a|b|") && words.contains("layer 1|a|b|"), "{words}");
    let squares = [(0, 1.6), (1, 3.6), (1, 0.6), (0, 4.6)];
    let hues = squares.map(|(panel, col)| picture.hue_on(panel, 0.6, col));
    assert_eq!(hues, ["purple", "purple", "purple", "pale"]);
    // Only the link that is taken has a ring.
    assert_eq!([3.5, 0.5].map(|col| picture.hue_on(1, 0.2, col)), ["blue", "pale"]);

    let flow = router.flow(&FieldQuery::to([(1, 0, 4)])).unwrap();
    assert!(Picture::of(&map, &Answer::from(&flow)).says("link taken"));
}

#[test]
fn of_many_layers_those_that_matter_are_shown() {
    let (map, router) = on_grid(Grid::layered(5000, 2, 3).unwrap(), &[("headings", "6")]);
    let sites = (7..=40).map(|layer| (layer, 0, 0)).chain((40..=90).map(|layer| (layer, 0, 1)));
    let route = router.route(&Query::new().from((7, 0, 0)).via_all(sites).to((90, 0, 1))).unwrap();
    let route = route.with_via([(0, 0); 0]);
    assert_eq!(shown(&map, &Answer::from(&route)), [7, 40, 90]);
    let words = texts(&svg(&map, &Answer::from(&route)).unwrap()).join("|");
    assert!(
        words.contains("3 of 5000 layers shown") && words.contains("|from 7|to 90|"),
        "{words}"
    );

    let goals = [Position::from((1234, 0, 0))];
    let field = router.field::<f64>(&FieldQuery::to(goals)).unwrap();
    let flow = router.flow(&FieldQuery::to(goals)).unwrap();
    let marked = Answer::from(&field).with_positions(&[], &goals, &[]);
    for answer in [marked, Answer::from(&field), Answer::from(&flow)] {
        let layers = shown(&map, &answer);
        assert!(layers.len() == 12 && [0, 1234, 4999].iter().all(|layer| layers.contains(layer)));
    }
}
