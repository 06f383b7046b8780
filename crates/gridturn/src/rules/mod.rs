//! The rules of movement. Each is declared once, below; its text, setter, getter and help follow from that.

mod body;
mod declare;
mod file;
mod meaning;
mod terrain;
mod values;

pub use body::Body;
pub use declare::RuleInfo;
use declare::rules;
pub use terrain::{GradeLimit, SlopeCost};
pub(crate) use values::check_modulus;
use values::{Amount, Choice, Headings, Modulus, Optional, Parsed, Run, Size};
pub use values::{Charge, Corners, EndTurns, Lengths, Measure, Minimize, TurnCost};

use crate::map::{Heading, Position};

/// The most steps that a rule may count in one run.
pub(crate) const MAX_RUN: usize = 1000;

rules! {
    /// The ways a step may go: 4, 8, 16, 6 or 10 with up and down, or a list such as E,SE,S
    "headings" "SET", headings, with_headings: Vec<Heading> as Headings = values::every(4), always;
    /// The cost of one unit of length at weight 1
    "step-cost" "COST", step_cost, with_step_cost: f64 as Amount = 1.0, always;
    /// The price of 90° of turning, or brackets such as 45=5,90=20
    "turn-cost" "PRICE", turn_cost, with_turn_cost: TurnCost as Parsed = TurnCost::PerRightAngle(0.0), always;
    /// Forbid turns sharper than this
    "max-turn" "DEGREES", max_turn, with_max_turn: f64 as Amount = 180.0, always;
    /// Whether a diagonal needs both side cells open, one or neither
    "corners" "HOW", corners, with_corners: Corners as Choice = Corners::Avoid, always;
    /// Whether a step pays the entered cell's weight or the mean of both ends
    "charge" "HOW", charge, with_charge: Charge as Choice = Charge::Enter, always;
    /// The length in cells that a step is priced at, such as diagonal=1.5 or U=8,D=8
    "lengths" "LENGTHS", lengths, with_lengths: Option<Lengths> as Optional<Parsed> = None;
    /// Whether lengths are priced in cells or on the ground
    "measure" "HOW", measure, with_measure: Measure as Choice = Measure::Cells;
    /// The fewest steps in a straight run
    "min-run" "STEPS", min_run, with_min_run: Option<usize> as Optional<Run> = None;
    /// The shortest straight run, as a distance on the ground
    "min-run-distance" "DISTANCE", min_run_distance, with_min_run_distance: f64 as Amount = 0.0;
    /// The most steps in a straight run
    "max-run" "STEPS", max_run, with_max_run: Option<usize> as Optional<Run> = None;
    /// The fewest steps in the first and the last run, in place of the other least runs
    "min-end-run" "STEPS", min_end_run, with_min_end_run: Option<usize> as Optional<Run> = None;
    /// The end cells in which a route may turn
    "end-turns" "WHERE", end_turns, with_end_turns: EndTurns as Choice = EndTurns::Both, always;
    /// Close the cells within this many cells of a wall
    "clearance" "CELLS", clearance, with_clearance: f64 as Amount = 0.0, always;
    /// Close the cells this near a wall, in the map's own units
    "clearance-distance" "DISTANCE", clearance_distance, with_clearance_distance: f64 as Amount = 0.0, always;
    /// The steepest grade in percent, such as 10 or up=8,down=12
    "max-grade" "PERCENT", max_grade, with_max_grade: Option<GradeLimit> as Optional<Parsed> = None;
    /// A factor by grade: tobler, langmuir, or a table in percent such as -30=4,0=1,30=6
    "slope-cost" "HOW", slope_cost, with_slope_cost: Option<SlopeCost> as Optional<Parsed> = None;
    /// Add this times the weight to the slope's factor, instead of multiplying the two
    "friction" "FACTOR", friction, with_friction: Option<f64> as Optional<Amount> = None;
    /// A unit that does not rotate, in cells from its top left: 2, or 2x3 for rows by columns
    "size" "CELLS", size, with_size: (usize, usize) as Size = (1, 1);
    /// A shape that rotates, on the ground: 1.2x0.7 for length by width, or points ahead and to the left
    "body" "SHAPE", body, with_body: Option<Body> as Optional<Parsed> = None;
    /// Make the cells within this distance of a wall dearer, to keep to the middle
    "standoff" "DISTANCE", standoff, with_standoff: f64 as Amount = 0.0;
    /// How much dearer the standoff makes a cell right at a wall, as a share of its weight
    "standoff-cost" "FACTOR", standoff_cost, with_standoff_cost: f64 as Amount = 1.0;
    /// Allow steps backward, at this factor on their price
    "reverse-cost" "FACTOR", reverse_cost, with_reverse_cost: Option<f64> as Optional<Amount> = None;
    /// The price of each change between forward and backward
    "switch-cost" "PRICE", switch_cost, with_switch_cost: f64 as Amount = 0.0;
    /// Round each bend by an arc of this radius on the ground
    "turn-radius" "DISTANCE", turn_radius, with_turn_radius: f64 as Amount = 0.0;
    /// What makes one route better than another
    "minimize" "WHAT", minimize, with_minimize: Minimize as Choice = Minimize::Cost, always;
    /// The start of a query that gives none
    "from" "POSE", start, with_start: Option<Position> as Optional<Parsed> = None, for_queries;
    /// The goal of a query that gives none
    "to" "POSE", goal, with_goal: Option<Position> as Optional<Parsed> = None, for_queries;
    /// The modulus of a count that gives none
    "modulus" "M", modulus, with_modulus: Option<u64> as Optional<Modulus> = None, for_queries;
}
