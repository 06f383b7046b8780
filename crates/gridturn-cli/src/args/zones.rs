//! The flag that paints zones over the map.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use gridturn_io::{Map, Paint};

#[derive(Args)]
#[command(next_help_heading = "Map")]
pub struct ZoneArgs {
    /// Paint the shapes of a GeoJSON file, or the walls of another map, as wall, open or a weight;
    /// may be repeated, and later zones win
    #[arg(long = "zone", value_name = "FILE=MEANING", value_parser = zone)]
    zones: Vec<(PathBuf, Paint)>,
}

impl ZoneArgs {
    pub fn paint(&self, map: Map) -> Result<Map> {
        Ok(self.zones.iter().try_fold(map, |map, (path, paint)| map.with_zone(path, *paint))?)
    }
}

/// The file's name may hold an equals sign, and the meaning cannot.
fn zone(text: &str) -> Result<(PathBuf, Paint), String> {
    let parts = text.rsplit_once('=').filter(|(path, _)| !path.is_empty());
    let (path, paint) = parts.ok_or("write FILE=wall, FILE=open or FILE=WEIGHT")?;
    Ok((path.into(), paint.parse().map_err(|error: gridturn_io::Error| error.to_string())?))
}
