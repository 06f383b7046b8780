//! Result files and pictures, as their readers see them.

mod desk;
mod files;
mod gis;
mod json;
mod library;
mod pictures;
mod side_files;
mod systems;
mod tables;
mod vectors;
mod zones;

use std::fs;

use desk::{Desk, dice};
use gridturn::{Action, Cell, Grid, Heading};
use gridturn_io::{Answer, Georef, Map, RouteData, save};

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

fn route() -> Answer<'static> {
    let actions = [Action::Left(90.0), Action::Forward(2), Action::Right(90.0), Action::Forward(1)];
    let route = RouteData::new(&CELLS, actions.into(), 4.5, 3.0, 1.5).unwrap();
    let route = route.with_ends((0, 0, Heading::S).into(), CELLS[3].into());
    Answer::route(route.with_via(&CELLS[1..2]))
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
