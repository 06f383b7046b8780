//! Times gridturn and a peer on the same work, compares their answers, and prints rows of a table.
//!
//! Arguments: a folder of maps (optional), and `--only NAME,…` to choose rows. The rows go to standard
//! output, and the figures for each map to standard error.

mod counts;
mod growth;
mod maps;
mod measure;
mod peers;
mod searches;

use std::path::PathBuf;

use maps::Maps;

type Row = (&'static str, fn(&Maps));

const ROWS: [Row; 9] = [
    ("racetrack", searches::racetrack),
    ("octile", searches::octile),
    ("fields", searches::fields),
    ("counts", counts::modular),
    ("board", searches::small_board),
    ("threads", searches::two_threads),
    ("auto", searches::auto_against_forced),
    ("growth", growth::per_cell),
    ("short", growth::short_route),
];

fn main() {
    let (mut folder, mut only) = (None, None);
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--only" => only = arguments.next(),
            "--probe" => return growth::probe(&arguments.collect::<Vec<_>>()),
            // Cargo passes this to every benchmark.
            "--bench" => {}
            _ => folder = Some(PathBuf::from(argument)),
        }
    }
    let maps = folder.map_or_else(Maps::generated, |folder| Maps::read(&folder));
    for (name, row) in ROWS {
        if only.as_ref().is_none_or(|only| only.split(',').any(|wanted| wanted == name)) {
            row(&maps);
        }
    }
}
