//! The command line: every command and flag, with its help.

mod ends;
mod files;
mod map;
mod rules;
mod several;
mod zones;

use std::ffi::OsStr;
use std::path::PathBuf;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use clap::{ArgGroup, Args, Parser, Subcommand, ValueEnum};
use gridturn::{Algorithm, Margin, Query};

pub use ends::{EndArgs, Ends, Placing, PlacingArgs};
pub use files::Files;
pub use map::MapArgs;
pub use rules::RuleArgs;
pub use several::{AlternativesArgs, LayoutArgs, MatrixArgs};
use zones::ZoneArgs;

/// Exact routing on grids where the way you face matters
#[derive(Parser)]
#[command(name = "gridturn", bin_name = "gridturn", version)]
#[command(args_override_self = true, max_term_width = 100)]
#[command(after_help = "\
Examples:
  gridturn route board.json --preset racetrack
  gridturn count - --preset pipe -q < input.txt

Exit status: 0 answered, 1 no route, a failed check or a net not laid, 2 bad input or a limit.
`gridturn COMMAND --help` lists the flags of a command.")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Find the best route
    #[command(after_help = "\
Examples:
  gridturn route board.json --preset racetrack
  gridturn route city.map --headings 8 --max-turn 45 --from 3,7,E --to 90,410 -o route.svg")]
    Route(RouteArgs),
    /// Count routes, and draw some at random
    #[command(after_help = "\
Examples:
  gridturn count - --preset pipe -q < input.txt
  gridturn count maze.txt --turn-cost 1000 --cheapest --sample 3 --seed 7")]
    Count(CountArgs),
    /// Give each cell the cost of its cheapest route to the goals, or from the starts
    #[command(after_help = "\
Examples:
  gridturn field terrain.asc --headings 8 --from 10,12 -o costs.tif -o costs.png
  gridturn field warehouse.map --preset robot --to 5,9 --to 7,2 --each --by-heading -o tables.npy")]
    Field(FieldArgs),
    /// Find the cells on any route that is the cheapest, or nearly so
    #[command(after_help = "\
Example:
  gridturn corridor terrain.asc --headings 8 --from 2,3 --to 70,40 --within 2% -o corridor.tif")]
    Corridor(CorridorArgs),
    /// Price a route of your own, and list the rules that it breaks
    #[command(after_help = "\
Example:
  gridturn check board.json route.csv --preset racetrack")]
    Check(CheckArgs),
    /// Route a file of queries, with a line for each, in order
    #[command(after_help = "\
Example:
  gridturn batch arena.map arena.map.scen --preset octile --json > results.jsonl")]
    Batch(BatchArgs),
    /// Give the cost of the cheapest route from each start to each goal
    #[command(after_help = "\
Example:
  gridturn matrix terrain.asc --headings 8 --from-file sites.csv --to-file sites.csv -o costs.csv")]
    Matrix(MatrixArgs),
    /// Find the best route, and others that are really different
    #[command(after_help = "\
Example:
  gridturn alternatives terrain.asc --headings 8 --from 2,3 --to 70,40 --apart 300 -o options.png")]
    Alternatives(AlternativesArgs),
    /// Lay many wires, pipes or connectors so that they keep out of each other's way
    #[command(after_help = "\
Examples:
  gridturn layout boxes.txt connectors.csv --turn-cost 4 --crossing-cost 10 -o diagram.svg
  gridturn layout bottom.txt nets.jsonl --layer top.txt --headings 10 --gap 1 -o board.png")]
    Layout(LayoutArgs),
    /// Print the rules in force as a rules file
    #[command(after_help = "\
Example:
  gridturn rules --preset racetrack --turn-cost 250 > rules.toml")]
    Rules(RuleArgs),
    /// Print a script that completes commands and flags in a shell
    #[command(after_help = "\
Example:
  gridturn completions bash > ~/.local/share/bash-completion/completions/gridturn")]
    Completions {
        /// The shell that will read the script
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
#[command(mut_arg("contours", |arg| arg.hide(true)))]
pub struct RouteArgs {
    #[command(flatten)]
    pub map: MapFile,
    #[command(flatten)]
    pub ends: EndArgs,
    #[command(flatten)]
    pub via: Waypoints,
    /// Where no goal can be reached, go to the reachable cell nearest to one
    #[arg(long)]
    pub closest: bool,
    #[command(flatten)]
    pub search: Search,
    #[command(flatten)]
    pub files: Files,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(mut_arg("from", |arg| arg.help(ends::ONE_START)))]
#[command(mut_arg("to", |arg| arg.help(ends::ONE_GOAL)))]
#[command(mut_arg("contours", |arg| arg.hide(true)), mut_arg("poses", |arg| arg.hide(true)))]
pub struct CountArgs {
    #[command(flatten)]
    pub map: MapFile,
    #[command(flatten)]
    pub ends: EndArgs,
    /// Count only the routes of the least cost
    #[arg(long)]
    pub cheapest: bool,
    /// Count modulo M, from 1 to 2^63
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1 << 63))]
    pub modulus: Option<u64>,
    /// Count exactly, even where the rules have a modulus
    #[arg(long, conflicts_with = "modulus")]
    pub exact: bool,
    /// Also draw K routes uniformly from those counted
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    pub sample: Option<usize>,
    /// The same seed draws the same routes
    #[arg(long, value_name = "S", default_value_t = 0, requires = "sample")]
    #[arg(allow_negative_numbers = true)]
    pub seed: u64,
    #[command(flatten)]
    pub files: Files,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(group = ArgGroup::new("direction").args(["from", "to", "from_file", "to_file"])
    .multiple(true).required(true))]
#[command(mut_arg("from_file", |arg| arg.conflicts_with_all(["to", "to_file"])))]
#[command(mut_arg("from", |arg| arg.help(ends::FIELD_STARTS).conflicts_with_all(["to", "to_file"])))]
#[command(mut_arg("to", |arg| arg.help(ends::FIELD_GOALS)))]
#[command(mut_arg("bends", |arg| arg.hide(true)), mut_arg("poses", |arg| arg.hide(true)))]
pub struct FieldArgs {
    #[command(flatten)]
    pub map: MapFile,
    #[command(flatten)]
    pub ends: EndArgs,
    /// Give each cell its cost, the next cell on the way to a goal, or the number of its nearest end
    #[arg(long, value_name = "WHAT", default_value = "cost")]
    pub values: Values,
    /// Give a value for each heading in each cell
    #[arg(long)]
    pub by_heading: bool,
    /// Give one field for each start or goal, not one for the nearest
    #[arg(long)]
    pub each: bool,
    /// Stop at this cost: whatever is dearer has no route
    #[arg(long, value_name = "COST", allow_negative_numbers = true)]
    pub max_cost: Option<f64>,
    /// The most threads to use for --each; 0 is one for each core
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    pub threads: usize,
    #[command(flatten)]
    pub files: Files,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Values {
    Cost,
    Next,
    Nearest,
}

#[derive(Args)]
#[command(mut_arg("bends", |arg| arg.hide(true)), mut_arg("poses", |arg| arg.hide(true)))]
pub struct CorridorArgs {
    #[command(flatten)]
    pub map: MapFile,
    #[command(flatten)]
    pub ends: EndArgs,
    #[command(flatten)]
    pub via: Waypoints,
    /// How much dearer than the best a route may be: a cost such as 40, or a share such as 2%
    #[arg(long, value_name = "MARGIN", default_value = "0", allow_hyphen_values = true)]
    pub within: Margin,
    #[command(flatten)]
    pub files: Files,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(mut_arg("from", |arg| arg.help(ends::CHECKED_START)))]
#[command(mut_arg("to", |arg| arg.help(ends::CHECKED_GOAL)))]
#[command(mut_arg("lonlat", |arg| arg.hide(true)), mut_arg("bends", |arg| arg.hide(true)))]
#[command(mut_arg("contours", |arg| arg.hide(true)), mut_arg("poses", |arg| arg.hide(true)))]
pub struct CheckArgs {
    #[command(flatten)]
    pub map: MapFile,
    /// What `route --json` wrote, a CSV of cells or a GeoJSON line; - is standard input
    pub route: PathBuf,
    #[command(flatten)]
    pub ends: EndArgs,
    #[command(flatten)]
    pub via: Waypoints,
    #[command(flatten)]
    pub files: Files,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(mut_arg("contours", |arg| arg.hide(true)))]
pub struct BatchArgs {
    #[command(flatten)]
    pub map: MapFile,
    /// A Moving AI .scen, a CSV with the columns from_row,from_col,to_row,to_col, or JSON Lines;
    /// - is standard input
    pub queries: PathBuf,
    #[command(flatten)]
    pub placing: PlacingArgs,
    /// The most threads to use; 0 is one for each core
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    pub threads: usize,
    #[command(flatten)]
    pub search: Search,
    /// Add the cells of each route
    #[arg(long, conflicts_with = "quiet")]
    pub with_cells: bool,
    #[command(flatten)]
    pub files: Files,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct MapFile {
    /// The map's file; - is standard input
    #[arg(value_name = "MAP")]
    pub path: PathBuf,
}

#[derive(Args)]
pub struct Waypoints {
    /// A waypoint, as [LAYER:]ROW,COL; repeat it for several, in order
    #[arg(id = "via", long = "via", value_name = "CELL", allow_hyphen_values = true)]
    pub cells: Vec<String>,
}

#[derive(Args)]
pub struct Search {
    /// The search to use. All return the optimum; dfs suits small boards only
    #[arg(long, value_name = "NAME", default_value = "auto")]
    #[arg(value_parser = Names(Algorithm::NAMES.to_vec())
        .try_map(|name| name.parse::<Algorithm>()))]
    pub algorithm: Algorithm,
    /// Look for no route that costs more than this
    #[arg(long, value_name = "COST", allow_negative_numbers = true, value_parser = amount)]
    pub max_cost: Option<f64>,
}

impl Search {
    pub fn apply(&self, query: Query) -> Query {
        self.max_cost.into_iter().fold(query.algorithm(self.algorithm), Query::max_cost)
    }
}

fn amount(text: &str) -> Result<f64, &'static str> {
    text.trim().parse().ok().filter(|&amount| amount >= 0.0).ok_or("write a number of 0 or more")
}

/// The flags of every question.
#[derive(Args)]
pub struct Common {
    #[command(flatten)]
    pub print: PrintArgs,
    #[command(flatten)]
    pub rules: RuleArgs,
    #[command(flatten)]
    pub map: MapArgs,
    #[command(flatten)]
    pub zones: ZoneArgs,
}

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Output")]
pub struct PrintArgs {
    /// Print the bare number
    #[arg(short, long, conflicts_with = "json")]
    pub quiet: bool,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Add the engine chosen, the work done and the time
    #[arg(long)]
    pub stats: bool,
}

/// Offers names in the help and to a shell, but lets any text through: the library has the last
/// word on what it reads, and suggests the nearest name.
#[derive(Clone)]
struct Names(Vec<&'static str>);

impl TypedValueParser for Names {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.iter().map(PossibleValue::new)))
    }
}
