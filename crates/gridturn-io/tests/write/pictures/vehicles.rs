//! Curves, bodies and gears.

use super::*;

#[test]
fn a_bend_is_drawn_as_its_arc() {
    let (map, router) = on_grid(Grid::new(5, 5).unwrap(), &[("turn-radius", "3")]);
    let route =
        router.route(&Query::new().from((0, 0, Heading::E)).to((4, 4, Heading::S))).unwrap();
    let picture = Picture::of(&map, &Answer::from(&route));
    // The arc's centre is at 3.5, 1.5.
    let slant = 3.0 / 2_f64.sqrt();
    assert_eq!([picture.hue(3.5 - slant, 1.5 + slant), picture.hue(0.5, 4.5)], ["blue", "pale"]);
    assert!(!picture.says("bend"));
}

#[test]
fn a_stretch_that_is_driven_backward_differs() {
    let rules = [("reverse-cost", "1"), ("max-turn", "0")];
    let (map, router) = on_grid(Grid::new(1, 5).unwrap(), &rules);
    let query = Query::new().from((0, 0, Heading::E)).via((0, 4)).to((0, 2));
    let picture = Picture::of(&map, &Answer::from(&router.route(&query).unwrap()));
    let hues = |first: u32| {
        Vec::from_iter((first..first + 50).map(|at| picture.hue(0.5, f64::from(at) / 100.0)))
    };
    assert!(
        !hues(120).contains(&"orange")
            && hues(320).contains(&"orange")
            && hues(320).contains(&"blue")
    );
    assert!(picture.says("forward") && picture.says("backward"));
}

#[test]
fn a_body_is_drawn_as_it_faces() {
    // It reaches two cells ahead, and one to its left.
    let rules = [("body", "[[-0.2,-0.2],[2,-0.2],[2,1],[-0.2,1]]")];
    let (map, router) = on_grid(Grid::new(6, 6).unwrap(), &rules);
    let start = (3, 3, Heading::N);
    let route = router.route(&Query::new().from(start).to(start)).unwrap();
    let picture = Picture::of(&map, &Answer::from(&route).with_router(&router));
    let floor = picture.at(2.2, 4.2);
    assert!(picture.at(2.2, 2.7) != floor && picture.at(4.2, 2.7) == floor);
    assert!(picture.says("body, with its front marked"));
}

#[test]
fn a_unit_is_drawn_from_its_top_left_cell() {
    let (map, router) = on_grid(Grid::new(5, 6).unwrap(), &[("size", "2x3")]);
    let route = router.route(&Query::new().from((1, 1)).to((1, 1))).unwrap();
    let picture = Picture::of(&map, &Answer::from(&route).with_router(&router));
    assert!(
        picture.at(2.9, 3.9) == picture.at(1.1, 1.1)
            && picture.at(2.9, 3.9) != picture.at(3.1, 3.9)
    );
    assert_eq!(picture.at(3.1, 3.9), picture.at(0.9, 0.9));
}

#[test]
fn each_cause_of_a_closed_cell_has_its_colour_and_its_name() {
    let walls = Vec::from_iter((0..100).map(|at| at == 55));
    let grid = Grid::new(10, 10).unwrap().with_blocked(&walls).unwrap();
    let causes = [
        ("clearance", "1", "too near a wall"),
        ("size", "2", "the unit does not fit"),
        ("body", "2x2", "the body does not fit"),
    ];
    let mut colours = vec![Picture::of(&Map::new(grid.clone(), None), &Answer::map()).at(5.5, 4.5)];
    for (rule, value, name) in causes {
        let (map, router) = on_grid(grid.clone(), &[(rule, value)]);
        let picture = Picture::of(&map, &Answer::map().with_router(&router));
        assert!(causes.iter().all(|cause| picture.says(cause.2) == (cause.2 == name)), "{rule}");
        assert!(!colours.contains(&picture.at(5.5, 4.5)), "{rule}");
        colours.push(picture.at(5.5, 4.5));
    }
}
