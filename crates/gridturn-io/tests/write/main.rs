//! Result files and pictures, as their readers see them.

mod desk;
mod files;
mod flows;
mod gis;
mod json;
mod library;
mod pictures;
mod poses;
mod several;
mod side_files;
mod systems;
mod tables;
mod vectors;
mod zones;

use std::fs;
use std::sync::LazyLock;

use desk::{Desk, dice};
use gridturn::{Cell, Count, CountQuery, Grid, Heading, Move, Route, Router, Rules};
use gridturn_io::{Answer, Georef, Map, save};

const INF: f64 = f64::INFINITY;

/// Two rows of three cells, with a wall at the bottom left.
fn grid() -> Grid {
    Grid::new(2, 3).unwrap().with_blocked(&[false, false, false, true, false, false]).unwrap()
}

fn plain_map() -> Map {
    Map::new(grid(), None)
}

fn placed_map(georef: Georef) -> Map {
    Map::new(grid(), Some(georef))
}

/// Cells of 10 units, with the top-left corner at 500,900.
fn georef() -> Georef {
    Georef::new([500.0, 10.0, 0.0, 900.0, 0.0, -10.0]).unwrap()
}

const CELLS: [Cell; 4] = [Cell::new(0, 0), Cell::new(0, 1), Cell::new(0, 2), Cell::new(1, 2)];

fn over(cells: &[Cell]) -> Route {
    let moves = cells.windows(2).map(|pair| Move::between(pair[0].into(), pair[1].into()));
    Route::new(&grid(), cells.iter().copied(), moves).unwrap()
}

fn route() -> Answer<'static> {
    static ROUTE: LazyLock<Route> = LazyLock::new(|| {
        let route = over(&CELLS).with_costs(4.5, 3.0, 1.5).with_via([CELLS[1]]);
        route.with_end_headings(Some(Heading::S), None)
    });
    Answer::from(&*ROUTE)
}

/// The routes that go east and south over an open square.
fn count(side: usize) -> Count {
    let rules = Rules::default().with("headings", "E,S").unwrap();
    Router::new(Grid::new(side, side).unwrap(), rules).unwrap().count(&CountQuery::new()).unwrap()
}

const COSTS: [f64; 6] = [3.0, 2.0, 1.0, INF, 0.1, 0.0];

fn field() -> Answer<'static> {
    Answer::field(&COSTS, &[2, 3], &[]).unwrap()
}

/// For two ends and two headings. The digits of a cost are its end, row, column and heading.
fn layered_costs() -> Vec<f64> {
    let digits = |at: u32| at / 12 * 1000 + at / 6 % 2 * 100 + at / 2 % 3 * 10 + at % 2;
    (0..24).map(|at| digits(at).into()).collect()
}

fn layered(costs: &[f64]) -> Answer<'_> {
    Answer::field(costs, &[2, 2, 3, 2], &[Heading::E, Heading::S]).unwrap()
}

fn corridor() -> Answer<'static> {
    Answer::corridor(3.0, &CELLS, &[3.0, 3.0, 3.5, 3.0]).unwrap()
}

fn saved(extension: &str, map: &Map, answer: &Answer) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("answer").with_extension(extension);
    save(&path, map, answer).unwrap();
    fs::read(path).unwrap()
}

fn saved_text(extension: &str, map: &Map, answer: &Answer) -> String {
    String::from_utf8(saved(extension, map, answer)).unwrap()
}
