//! Times gridturn and a peer on the same work, compares their answers, and prints rows of a table.
//!
//! Arguments: `--folder FOLDER` for maps, and the names of the sections to run; or `--list`. The rows
//! go to standard output, and the figures for each map to standard error.

mod cliffs;
mod counts;
mod floors;
mod growth;
mod javascript;
mod land;
mod layers;
mod maps;
mod measure;
mod peers;
mod plot;
mod probe;
mod rasters;
mod release;
mod routes;
mod searches;
mod several;
mod steps;
mod terrain;
mod tours;
mod vehicles;

use std::path::PathBuf;
use std::process::ExitCode;

use maps::Maps;

type Section = (&'static str, fn(&Maps));

const USUAL: &[Section] = &[
    ("routes", routes::beside_astar),
    ("jumps", routes::beside_jump_points),
    ("fields", searches::fields),
    ("counts", counts::modular),
    ("board", searches::small_board),
    ("threads", searches::two_threads),
    ("auto", searches::auto_against_forced),
    ("growth", growth::per_cell),
    ("short", growth::short_route),
    ("release-routes", release::routes),
    ("release-batches", release::batches),
    ("release-fields", release::fields),
    ("release-counts", release::counts),
    ("release-setup", release::set_up),
    ("release-weights", release::weights),
    ("flow", rasters::flow),
    ("nearest", rasters::nearest),
    ("fences", steps::fences),
    ("heading-weights", steps::heading_weights),
    ("tour", tours::tour),
    ("nearby", tours::nearby),
    ("edits", growth::edits),
    ("sample", growth::sample),
    ("many-ends", cliffs::many_ends),
    ("many-starts", cliffs::many_starts),
    ("hard-goals", cliffs::hard_goals),
    ("zeros", cliffs::zeros),
    ("room", layers::room),
    ("links", layers::links),
    ("forklift", vehicles::forklift),
    ("forklift-memory", vehicles::memory),
    ("prepared", vehicles::prepared),
    ("layout-crowded", several::crowded),
    ("layout-large", several::many_nets),
    ("alternatives", several::alternatives),
    ("matrix", several::matrix),
];

/// These take gigabytes or another toolchain, so they run only when named.
const ON_REQUEST: &[Section] =
    &[("huge-walk", terrain::huge_walk), ("javascript", javascript::package)];

fn main() -> ExitCode {
    let (mut folder, mut chosen) = (None, Vec::new());
    let (mut arguments, all) = (std::env::args().skip(1), [USUAL, ON_REQUEST].concat());
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--folder" => folder = arguments.next().map(PathBuf::from),
            "--probe" => return probe::answer(&Maps::new(folder), &arguments.collect::<Vec<_>>()),
            "--list" => {
                all.iter().for_each(|(name, _)| println!("{name}"));
                return ExitCode::SUCCESS;
            }
            // A name also stands for the sections that it begins, as `release` does.
            wanted => {
                let known = chosen.len();
                chosen.extend(all.iter().filter(|(name, _)| name.starts_with(wanted)));
                if chosen.len() == known {
                    eprintln!("{wanted:?} is neither a folder nor a section; --list names those");
                    return ExitCode::from(2);
                }
            }
        }
    }
    let maps = Maps::new(folder);
    for (name, section) in if chosen.is_empty() { USUAL } else { &chosen } {
        eprintln!("{name}");
        section(&maps);
    }
    ExitCode::SUCCESS
}
