//! Hill shading and the profile.

use super::*;

/// A ridge that runs from north to south, with cells of 100 m.
fn ridge(heights: [f64; 5]) -> (Map, Router) {
    let grid = Grid::new(2, 5).unwrap().with_elevation([heights; 2].concat()).unwrap();
    let (map, router) = on_grid(grid.with_cell_size(100.0).unwrap(), &[]);
    let georef = Georef::new([0.0, 100.0, 0.0, 0.0, 0.0, -100.0]).unwrap().with_epsg(32633);
    (Map::new(map.into_grid(), Some(georef)), router)
}

#[test]
fn the_light_comes_from_the_left() {
    let picture = Picture::of(&ridge([0.0, 10.0, 20.0, 10.0, 0.0]).0, &Answer::map());
    let [west, east] = [1.5, 3.5].map(|col| picture.at(0.5, col)[1]);
    assert!(west > east + 40 && picture.says("height in metres"), "{west} {east}");
}

#[test]
fn a_route_has_its_profile() {
    let (map, router) = ridge([-5.0, 10.0, 40.0, 30.0, 0.0]);
    let route = router.route(&Query::new().to((0, 4))).unwrap();
    let svg = svg(&map, &Answer::from(&route)).unwrap();
    let words = texts(&svg).join("|");
    assert!(words.contains("length 400 m · 45 m up, 40 m down · steepest 30%"), "{words}");
    assert!(words.contains("in metres|-10|0|10|20|30|40|0 m|100 m|200 m|300 m|400 m|"), "{words}");
    // The chart is 96 points for 50 m, from 30 points down.
    let line = svg.split_once("stroke-width=\"2\" d=\"M").unwrap().1.split('"').next().unwrap();
    let ys: Vec<_> = line.split(' ').skip(1).step_by(2).collect();
    assert_eq!(ys, ["116.4", "87.6", "30", "49.2", "106.8"]);
}

#[test]
fn odd_heights_are_drawn_too() {
    let odd = [
        [7.0; 5],
        [0.0; 5],
        [f64::MAX, f64::MIN, 0.0, 5e-324, 1.0],
        [1.0, 2.0, f64::NAN, 3.0, 4.0],
    ];
    for (map, router) in odd.map(ridge) {
        for goal in [(0, 0), (1, 1)] {
            let route = router.route(&Query::new().to(goal)).unwrap();
            let svg = svg(&map, &Answer::from(&route)).unwrap();
            let figures =
                svg.lines().filter(|line| line.starts_with("<path") || line.starts_with("<rect"));
            assert!(figures.clone().count() > 5);
            assert!(figures.into_iter().all(|line| !line.contains("NaN") && !line.contains("inf")));
        }
    }
}
