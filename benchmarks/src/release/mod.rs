//! The rows beside the first release, on what it could already do.

#![expect(clippy::duplicate_mod, reason = "one source makes the work the same for both")]

#[path = "."]
pub mod ours {
    use gridturn as library;
    pub mod work;
}

#[path = "."]
pub mod theirs {
    use released as library;
    pub mod work;
}

use gridturn::{Error, Grid};
pub use ours::work::rules;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use crate::counts::city;
use crate::maps::{Board, Maps, Pair, mask, scattered};
use crate::measure::{Ratios, assert_close, interleaved, print_row};
use crate::probe::{Usage, alone, watched};

/// A map in neither library's types.
pub struct Sheet {
    rows: usize,
    cols: usize,
    walls: Vec<bool>,
    no_turn: Option<Vec<bool>>,
    weights: Option<Vec<f64>>,
}

impl Sheet {
    fn square(side: usize, walls: Vec<bool>) -> Sheet {
        Sheet { rows: side, cols: side, walls, no_turn: None, weights: None }
    }

    pub fn walls_of(grid: &Grid) -> Sheet {
        let (rows, cols) = (grid.rows(), grid.cols());
        let walls = mask(rows, cols, |row, col| grid.is_blocked((row, col)));
        Sheet { rows, cols, walls, no_turn: None, weights: None }
    }
}

/// A query in neither library's types.
#[derive(Clone, Copy)]
pub struct Trip {
    pub start: (usize, usize),
    pub goal: (usize, usize),
    pub via: Option<(usize, usize)>,
    /// The places of the ends' headings in `Heading::ALL`.
    pub headings: Option<[usize; 2]>,
}

impl From<Pair> for Trip {
    fn from((start, goal): Pair) -> Trip {
        Trip {
            start: (start.row, start.col),
            goal: (goal.row, goal.col),
            via: None,
            headings: None,
        }
    }
}

/// Times a function of `work` in both libraries, has `$same` assert that they agree, and gives the two times.
macro_rules! both {
    ($same:expr, $($call:tt)*) => {{
        let (ours, theirs) = interleaved(ours::work::$($call)*, theirs::work::$($call)*);
        $same(&ours.1, &theirs.1);
        (ours.0, theirs.0)
    }};
}

fn assert_same<T: PartialEq>(ours: &T, theirs: &T) {
    assert!(ours == theirs, "the release answers otherwise");
}

/// Prints a row from named cases, each with its number of items and its two times.
fn print<'a>(work: &str, cases: impl IntoIterator<Item = (&'a str, usize, (f64, f64))>) {
    let mut ratios = Ratios::default();
    for (name, items, (ours, theirs)) in cases {
        ratios.add(name, items, ours, theirs);
    }
    ratios.print_time(work, "the first release");
}

fn by_map<'a>(
    work: &str,
    boards: impl IntoIterator<Item = (&'a Board, Vec<Pair>)>,
    times: impl Fn(&Sheet, &[Trip]) -> (f64, f64),
) {
    let case = |(board, pairs): (&'a Board, Vec<Pair>)| {
        let trips: Vec<Trip> = pairs.into_iter().map(Trip::from).collect();
        (&*board.name, trips.len(), times(&Sheet::walls_of(&board.grid), &trips))
    };
    print(work, boards.into_iter().map(case));
}

fn with_pairs(maps: &Maps, count: usize) -> impl Iterator<Item = (&Board, Vec<Pair>)> {
    maps.chosen().into_iter().map(move |board| (board, board.pairs(count)))
}

pub fn routes(maps: &Maps) {
    by_map("racetrack routes", with_pairs(maps, 100), |sheet, trips| {
        both!(assert_close, routes(sheet, "racetrack", trips))
    });
    by_map("octile routes", maps.scenarios(100), |sheet, trips| {
        both!(assert_close, routes(sheet, "octile", trips))
    });
}

pub fn batches(maps: &Maps) {
    by_map(
        "5,000 octile routes in a batch, preparation included",
        maps.repeated_scenarios(5000),
        |sheet, trips| both!(assert_close, batch(sheet, "octile", trips)),
    );
}

pub fn fields(maps: &Maps) {
    by_map("four-heading fields", with_pairs(maps, 3), |sheet, trips| {
        both!(assert_same, fields::<u32>(sheet, "turn-cost=5", trips))
    });
    let close =
        |ours: &[Vec<f64>], theirs: &[Vec<f64>]| assert_close(&ours.concat(), &theirs.concat());
    by_map("octile fields", with_pairs(maps, 3), |sheet, trips| {
        both!(close, fields::<f64>(sheet, "octile", trips))
    });
}

pub fn counts(maps: &Maps) {
    let count = |preset, side, modulus| {
        let (walls, no_turn) = city(side);
        let no_turn = (preset == "pedestrian").then_some(no_turn);
        let sheet = Sheet { no_turn, ..Sheet::square(side, walls) };
        (preset, 1, both!(assert_same, count(&sheet, preset, modulus)))
    };
    let moduli = [("pedestrian", 20_170_805), ("pipe", 1_000_000_007)];
    print(
        "counts by a modulus, 4096×4096",
        moduli.map(|(preset, modulus)| count(preset, 4096, Some(modulus))),
    );
    print("exact counts, 1024×1024", moduli.map(|(preset, _)| count(preset, 1024, None)));
    by_map("counts of the cheapest racetrack routes", with_pairs(maps, 10), |sheet, trips| {
        both!(assert_same, cheapest_counts(sheet, "racetrack", trips))
    });
}

pub fn set_up(maps: &Maps) {
    let random = &mut StdRng::seed_from_u64(3);
    let sheets: Vec<Sheet> =
        (0..500).map(|_| Sheet::walls_of(&scattered(25, 0.2, random))).collect();
    let times = both!(assert_close, boards(&sheets, "racetrack"));
    print("one 25×25 racetrack board, set-up included", [("25×25", sheets.len(), times)]);
    by_map("the first racetrack route on a new router", with_pairs(maps, 20), |sheet, trips| {
        both!(assert_close, first_routes(sheet, "racetrack", trips))
    });
    by_map("the first octile route on a new router", with_pairs(maps, 20), |sheet, trips| {
        both!(assert_close, first_routes(sheet, "octile", trips))
    });
    // The clearance closes some of the ends, which leaves the set-up alone to be timed.
    by_map(
        "an octile route with `clearance` 2, set-up included",
        with_pairs(maps, 20),
        |sheet, trips| both!(assert_close, first_routes(sheet, "octile clearance=2", trips)),
    );
}

const PIPELINE: (&str, Trip) = (
    "headings=8 turn-cost=45=4 min-run=3",
    Trip { start: (20, 20), goal: (980, 400), via: Some((300, 700)), headings: None },
);

/// Rolling, noisy ground with lakes.
fn raster() -> Sheet {
    let mut random = StdRng::seed_from_u64(1);
    let places = (0..1000 * 1000).map(|at| (f64::from(at % 1000), f64::from(at / 1000)));
    let lakes = places.clone().map(|(x, y)| (x / 61.0).sin() * (y / 47.0).sin() > 0.93).collect();
    let land = places.map(|(x, y)| {
        3.0 + (x / 37.0).sin() + (y / 53.0 + x / 91.0).cos() + random.random::<f64>()
    });
    Sheet { weights: Some(land.collect()), ..Sheet::square(1000, lakes) }
}

/// Runs the pipeline in this library, or if `which` is 1 in the release.
pub fn one_pipeline(_: &Maps, _: &str, which: usize) -> Result<Usage, Error> {
    let (sheet, trips) = (raster(), [PIPELINE.1]);
    let (ours, theirs) = (
        ours::work::routes(&sheet, PIPELINE.0, &trips),
        theirs::work::routes(&sheet, PIPELINE.0, &trips),
    );
    Ok(watched(|| Ok(if which == 0 { ours() } else { theirs() }))?.0)
}

pub fn weights(_: &Maps) {
    let (sheet, trips) = (raster(), [PIPELINE.1]);
    let middle = Trip { start: (500, 500), ..PIPELINE.1 };
    let text = "headings=8 charge=mean corners=cut turn-cost=45=4";
    let times = both!(assert_close, first_field(&sheet, text, &middle));
    print(
        "field on a 1000×1000 float raster, 45° turns at a price, set-up included",
        [("raster", 1, times)],
    );
    let times = both!(assert_close, first_routes(&sheet, PIPELINE.0, &trips));
    print("the pipeline route on that raster, set-up included", [("pipeline", 1, times)]);
    let [ours, theirs] = [0, 1].map(|which| alone("pipeline", "", which).unwrap().added);
    let memory = format!("{:.0} MB against {:.0} MB", ours / 1e6, theirs / 1e6);
    print_row("the memory that it adds", "the first release", &memory);

    let (mut ratios, trips) = (Ratios::default(), [Trip { via: None, ..PIPELINE.1 }]);
    let work = |text| ours::work::routes(&sheet, text, &trips);
    let (ranked, plain) =
        interleaved(work("headings=16 minimize=cost-then-turns"), work("headings=16"));
    assert_close(&ranked.1, &plain.1);
    ratios.add("raster", 1, ranked.0, plain.0);
    ratios.print_time("`cost-then-turns` on that raster with 16 headings", "`cost`");
}
