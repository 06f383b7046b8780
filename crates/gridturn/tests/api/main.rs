//! The library as a program outside it sees it.

mod additions;
mod growth;
mod limits;
mod numbers;
mod rules;
mod surface;

use gridturn::{Grid, Router, Rules};

/// Rules from `key=value` settings with spaces between them.
fn rules(settings: &str) -> Rules {
    let set = |rules: Rules, setting: &str| {
        setting.split_once('=').map(|(key, value)| rules.with(key, value).unwrap()).unwrap()
    };
    settings.split_whitespace().fold(Rules::default(), set)
}

fn open(rows: usize, cols: usize, settings: &str) -> Router {
    Router::new(Grid::new(rows, cols).unwrap(), rules(settings)).unwrap()
}

fn weighted(rows: usize, weights: &[f64], settings: &str) -> Router {
    let grid =
        Grid::new(rows, weights.len() / rows).unwrap().with_weights(weights.to_vec()).unwrap();
    Router::new(grid, rules(settings)).unwrap()
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, gridturn::Error>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}
