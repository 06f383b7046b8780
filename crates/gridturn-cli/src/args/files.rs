//! The flags that name the files to write, and say how.

use std::path::PathBuf;

use clap::Args;
use gridturn_io::SaveOptions;

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Files {
    /// Also write the answer to a file, in the format of its extension; may be repeated
    #[arg(short = 'o', long = "output", value_name = "FILE")]
    pub paths: Vec<PathBuf>,
    /// Write GeoJSON in longitude and latitude, as web maps want it
    #[arg(long)]
    lonlat: bool,
    /// Give a GeoJSON line only its bends as vertices, and add a point for each
    #[arg(long)]
    bends: bool,
    /// Give the poses along each route in the map's coordinates: x, y, yaw and whether it reverses
    #[arg(long)]
    pub poses: bool,
    /// Write the area within each of these costs as GeoJSON polygons, as in 1800,3600
    #[arg(long, value_name = "COSTS", value_delimiter = ',', allow_hyphen_values = true)]
    #[arg(value_parser = cost)]
    contours: Vec<f64>,
}

impl Files {
    pub fn options(&self) -> SaveOptions {
        let options = SaveOptions::new().lonlat(self.lonlat).bends(self.bends);
        options.poses(self.poses).contours(self.contours.clone())
    }

    /// A note for each flag that was given and will change nothing.
    pub fn idle_flags(&self, prints_json: bool) -> Vec<String> {
        let flags = [
            ("--lonlat", self.lonlat, &["geojson"][..]),
            ("--bends", self.bends, &["geojson"]),
            ("--poses", self.poses && !prints_json, &["json", "csv", "geojson"]),
            ("--contours", !self.contours.is_empty(), &["geojson", "svg", "png"]),
        ];
        let is_named = |format: &&str| {
            self.paths
                .iter()
                .filter_map(|path| path.extension())
                .any(|it| it.eq_ignore_ascii_case(format))
        };
        let idle = flags
            .iter()
            .filter(|(_, is_given, formats)| *is_given && !formats.iter().any(is_named));
        idle.map(|(flag, _, formats)| {
            format!("{flag} has no effect without -o FILE.{}", formats.join(" or ."))
        })
        .collect()
    }
}

fn cost(text: &str) -> Result<f64, &'static str> {
    let cost = text.trim().parse().ok().filter(|cost| (0.0..f64::INFINITY).contains(cost));
    cost.ok_or("write costs of 0 or more with commas between them, such as 1800,3600")
}
