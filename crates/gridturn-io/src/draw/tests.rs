//! The parts that are drawn from plain data.

use gridturn::{Cell, Grid, Heading, Site};

use super::caption::Caption;
use super::palette::{FLOOR, OUT_OF_REACH};
use super::*;

fn open_panel(rows: usize, cols: usize, panels: usize) -> Panel {
    let frame = Frame::new(rows, cols, panels);
    Panel::new(frame, 0, vec![FLOOR; frame.rows * frame.cols])
}

/// The data of the last path.
fn last_path(panel: &Panel) -> &str {
    panel.svg.as_str().rsplit_once(" d=\"").unwrap().1.split('"').next().unwrap()
}

#[test]
fn fences_in_line_are_joined() {
    let (mut panel, mut key) = (open_panel(3, 3, 1), Key::default());
    let only = |cells: &[usize]| Vec::from_iter((0..9).map(|at| cells.contains(&at)));
    let grid = Grid::new(3, 3).unwrap().with_fences(Heading::S, &only(&[0, 1])).unwrap();
    fences::draw(&mut panel, &mut key, &grid.with_fences(Heading::E, &only(&[7])).unwrap());
    assert_eq!(last_path(&panel), "M0 80 160 80M160 160 160 240");
    assert_eq!(key.cells.len(), 1);
}

#[test]
fn fences_darken_small_cells() {
    let mut panel = open_panel(2, 5000, 1);
    let fences = Vec::from_iter((0..10_000).map(|at| at % 5000 == 7));
    let grid = Grid::new(2, 5000).unwrap().with_fences(Heading::E, &fences).unwrap();
    fences::draw(&mut panel, &mut Key::default(), &grid);
    let dark: Vec<_> = (0..panel.ground.len()).filter(|&at| panel.ground[at] != FLOOR).collect();
    assert_eq!(dark, [panel.frame.tile_of(Cell::new(0, 7))]);
}

#[test]
fn an_arrow_points_to_the_next_cell() {
    let mut panel = open_panel(1, 3, 1);
    let next = [Some(Site::new(0, 0, 0)), Some(Site::new(0, 0, 0)), None];
    flow::arrows(&mut panel, &mut Key::default(), &Grid::new(1, 3).unwrap(), None, |at| {
        next[at.site.col]
    });
    let lines: Vec<_> = last_path(&panel).split('M').skip(1).collect();
    assert_eq!((lines.len(), lines[0]), (2, "133 40 107 40"));
}

#[test]
fn arrows_thin_out_on_a_large_map() {
    let mut panel = open_panel(1000, 1000, 1);
    let west = |at: Position| Some(Site { col: at.site.col.saturating_sub(1), ..at.site });
    flow::arrows(&mut panel, &mut Key::default(), &Grid::new(1000, 1000).unwrap(), None, west);
    assert_eq!(last_path(&panel).matches('M').count(), 2 * 50 * 50);
}

#[test]
fn zones_that_touch_differ_in_colour() {
    // All would have the first colour if it went by the index alone.
    let zones = [[0.0, 10.0, 20.0], [30.0, 10.0, f64::INFINITY]];
    let map = Map::new(Grid::new(2, 3).unwrap(), None);
    let mut tiles = Tiles::survey(map.grid(), Frame::new(2, 3, 1), 0, None);
    zones.into_iter().enumerate().for_each(|(row, zones)| tiles.lower(row, zones));
    let colours = &ground::paint(&map, &[tiles], Tint::Zones, &mut Key::default())[0];
    for (a, b) in [(0, 1), (1, 2), (0, 3), (3, 4)] {
        assert_ne!(colours[a], colours[b]);
    }
    assert_eq!((colours[1], colours[5]), (colours[4], OUT_OF_REACH));
}

#[test]
fn panels_stand_apart_on_the_page() {
    for (count, across) in [(2, 2), (3, 3), (4, 2), (6, 3)] {
        let named =
            |layer| Panel { name: Some(format!("layer {layer}")), ..open_panel(10, 10, count) };
        let caption = Caption { title: String::new(), detail: String::new() };
        let scene = page::lay_out(&caption, (0..count).map(named).collect(), Key::default());
        let (side, page) = (scene.frame.width(), scene.pixels().map(|side| side as f32));
        assert_eq!(scene.frame.across, across);
        for (place, (a, _)) in scene.grounds.iter().enumerate() {
            assert!((0..2).all(|axis| (a[axis] + side) * scene.frame.zoom() < page[axis]));
            let is_clear = |b: &[f32; 2]| (0..2).any(|axis| (a[axis] - b[axis]).abs() > side);
            assert!(scene.grounds[..place].iter().all(|(b, _)| is_clear(b)));
        }
        assert_eq!(scene.drawing.as_str().matches(">layer ").count(), count);
    }
}
