//! The flags of the commands that are about several routes.

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use gridturn::Margin;

use super::{Common, EndArgs, Files, MapFile, PlacingArgs, Waypoints, amount};

const STARTS: &str = "A start, as [LAYER:]ROW,COL[,HEADING]; repeat it for each row";
const GOALS: &str = "A goal; repeat it for each column";

#[derive(Args)]
#[command(group = ArgGroup::new("starts").args(["from", "from_file"]).multiple(true).required(true))]
#[command(group = ArgGroup::new("goals").args(["to", "to_file"]).multiple(true).required(true))]
#[command(mut_arg("from", |arg| arg.help(STARTS)), mut_arg("to", |arg| arg.help(GOALS)))]
#[command(mut_arg("bends", |arg| arg.hide(true)), mut_arg("poses", |arg| arg.hide(true)))]
#[command(mut_arg("contours", |arg| arg.hide(true)))]
pub struct MatrixArgs {
    #[command(flatten)]
    pub map: MapFile,
    #[command(flatten)]
    pub ends: EndArgs,
    /// The most threads to use; 0 is one for each core
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    pub threads: usize,
    #[command(flatten)]
    pub files: Files,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(mut_arg("contours", |arg| arg.hide(true)))]
pub struct AlternativesArgs {
    #[command(flatten)]
    pub map: MapFile,
    #[command(flatten)]
    pub ends: EndArgs,
    #[command(flatten)]
    pub via: Waypoints,
    /// The most routes to give, the best included
    #[arg(long, value_name = "N", default_value_t = 3, allow_negative_numbers = true)]
    pub count: usize,
    /// How much dearer than the best a route may be: a cost such as 40, or a share such as 2%
    #[arg(long, value_name = "MARGIN", default_value = "25%", allow_hyphen_values = true)]
    pub within: Margin,
    /// A cell overlaps if it is within this ground distance of an earlier route
    /// (default: a twentieth of the straight line between the ends)
    #[arg(long, value_name = "DISTANCE", allow_negative_numbers = true, value_parser = amount)]
    pub apart: Option<f64>,
    /// The greatest share of a route's cells that may overlap, such as 30% or 0.3
    #[arg(long, value_name = "SHARE", default_value = "50%", allow_hyphen_values = true)]
    #[arg(value_parser = share)]
    pub max_overlap: f64,
    #[command(flatten)]
    pub files: Files,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(mut_arg("contours", |arg| arg.hide(true)))]
pub struct LayoutArgs {
    #[command(flatten)]
    pub map: MapFile,
    /// JSON Lines such as {"name": "A", "ends": [[0, 0, "E"], [5, 9]]}, a CSV with the columns
    /// net,row,col, or a file of queries; - is standard input
    pub nets: PathBuf,
    /// Keep at least so many cells between two nets within a layer, diagonally too
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    pub gap: usize,
    /// Let two nets cross, at this price, where both go straight on at right angles; not with a gap
    #[arg(long, value_name = "COST", allow_negative_numbers = true, value_parser = amount)]
    pub crossing_cost: Option<f64>,
    /// Chooses the orders in which nets are tried; the same seed gives the same layout
    #[arg(long, value_name = "S", default_value_t = 0, allow_negative_numbers = true)]
    pub seed: u64,
    #[command(flatten)]
    pub placing: PlacingArgs,
    #[command(flatten)]
    pub files: Files,
    #[command(flatten)]
    pub common: Common,
}

fn share(text: &str) -> Result<f64, &'static str> {
    let share = match text.parse() {
        Ok(Margin::Percent(percent)) => percent / 100.0,
        Ok(Margin::Cost(share)) => share,
        _ => f64::NAN,
    };
    (0.0..=1.0).contains(&share).then_some(share).ok_or("write 0% to 100%, or 0 to 1")
}
