//! The flags that say how to read the map.

use std::path::PathBuf;

use bytesize::ByteSize;
use clap::Args;
use clap::builder::TypedValueParser;
use gridturn::Heading;
use gridturn_io::{Cells, Coordinates, Format, Legend, ReadOptions, Separator, Unknown};

use super::Names;

#[derive(Args)]
#[command(next_help_heading = "Map")]
pub struct MapArgs {
    /// Read the map as this format, whatever it looks like
    #[arg(long, value_name = "NAME")]
    #[arg(value_parser = Names(Format::NAMES.to_vec()).try_map(|name| name.parse::<Format>()))]
    format: Option<Format>,
    /// Read numbers and grey levels as classes (0 open, 1 wall, 2 no turning), as weights, as a ROS map's occupancy, or as heights
    #[arg(long, value_name = "KIND")]
    #[arg(value_parser = Names(Cells::NAMES.to_vec()).try_map(|name| name.parse::<Cells>()))]
    cells: Option<Cells>,
    /// Give symbols or values a meaning, as in 0=wall,1=open or 11=100,23=wall,other=1
    #[arg(long, value_name = "MEANINGS", allow_hyphen_values = true)]
    legend: Option<Legend>,
    /// A value that stands for a wall; may be repeated
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    nodata: Vec<f64>,
    /// What the unknown cells of a ROS map are
    #[arg(long, value_name = "MEANING", default_value = "wall")]
    #[arg(value_parser = Names(Unknown::NAMES.to_vec()).try_map(|name| name.parse::<Unknown>()))]
    unknown: Unknown,
    /// Skip exactly this many lines of a text map, and guess at no title or size line
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    skip_lines: Option<usize>,
    /// Leave out the last N lines of a text map
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    skip_footer: Option<usize>,
    /// What stands between the cells of a text map
    #[arg(long, value_name = "NAME")]
    #[arg(value_parser = Names(Separator::NAMES.to_vec()).try_map(|name| name.parse::<Separator>()))]
    separator: Option<Separator>,
    /// The band of a raster that has several, from 1
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    band: Option<usize>,
    /// The layer of a Tiled map that has several
    #[arg(long, value_name = "NAME")]
    tile_layer: Option<String>,
    /// Make walls only of the tiles for which this property is true (default: of every tile)
    #[arg(long, value_name = "NAME")]
    wall_property: Option<String>,
    /// Add this map as a layer above the others; may be repeated
    #[arg(long, value_name = "FILE")]
    layer: Vec<PathBuf>,
    /// Join cells by the links in a CSV: from_row,from_col,to_row,to_col,cost and perhaps from_layer,to_layer,one_way
    #[arg(long, value_name = "FILE")]
    links: Vec<PathBuf>,
    /// Take the height of each cell from this file
    #[arg(long, value_name = "FILE")]
    elevation: Option<PathBuf>,
    /// Take a factor on the steps with one heading from a file, as in E=wind.txt; may be repeated
    #[arg(long, value_name = "H=FILE", value_parser = heading_file)]
    heading_weights: Vec<(Heading, PathBuf)>,
    /// The side of a cell on the ground, for a map without coordinates (default: 1)
    #[arg(long, value_name = "SIZE", allow_negative_numbers = true)]
    cell_size: Option<f64>,
    /// The distance on the ground between two layers (default: one cell)
    #[arg(long, value_name = "SIZE", allow_negative_numbers = true)]
    layer_height: Option<f64>,
    /// Read every position as X,Y in the map's own units
    #[arg(long)]
    world: bool,
    /// Refuse work that needs more memory than this, such as 500M or 2GiB (default: what is free)
    #[arg(long, value_name = "SIZE", value_parser = size, allow_hyphen_values = true)]
    max_memory: Option<u64>,
}

impl MapArgs {
    /// The bytes that may be used from now on, if `held` are in use.
    pub fn budget(&self, held: u64) -> u64 {
        // What is free already leaves out what is held.
        self.max_memory.map_or_else(gridturn_io::available_memory, |most| most.saturating_sub(held))
    }

    pub fn coordinates(&self) -> Coordinates {
        if self.world { Coordinates::World } else { Coordinates::Cells }
    }

    pub fn read_options(&self) -> ReadOptions {
        let options = ReadOptions::new().unknown(self.unknown);
        let options = self.max_memory.into_iter().fold(options, ReadOptions::max_memory);
        let options = self.format.into_iter().fold(options, ReadOptions::format);
        let options = self.cells.into_iter().fold(options, ReadOptions::cells);
        let options = self.legend.iter().cloned().fold(options, ReadOptions::legend);
        let options = self.nodata.iter().copied().fold(options, ReadOptions::nodata);
        let options = self.skip_lines.into_iter().fold(options, ReadOptions::skip_lines);
        let options = self.skip_footer.into_iter().fold(options, ReadOptions::skip_footer);
        let options = self.band.into_iter().fold(options, ReadOptions::band);
        let options = self.tile_layer.iter().fold(options, ReadOptions::tile_layer);
        let options = self.wall_property.iter().fold(options, ReadOptions::wall_property);
        let options = self.layer.iter().fold(options, ReadOptions::layer);
        let options = self.links.iter().fold(options, ReadOptions::links);
        let options = self.elevation.iter().fold(options, ReadOptions::elevation);
        let options = self.cell_size.into_iter().fold(options, ReadOptions::cell_size);
        let options = self.layer_height.into_iter().fold(options, ReadOptions::layer_height);
        let weigh = |options: ReadOptions, (heading, path): &(Heading, PathBuf)| {
            options.heading_weights(*heading, path)
        };
        let options = self.heading_weights.iter().fold(options, weigh);
        self.separator.into_iter().fold(options, ReadOptions::separator)
    }
}

fn heading_file(text: &str) -> Result<(Heading, PathBuf), String> {
    let parts = text.split_once('=').filter(|(_, path)| !path.is_empty());
    let (heading, path) = parts.ok_or("write HEADING=FILE, as in E=wind.txt")?;
    Ok((heading.parse().map_err(|error: gridturn::Error| error.to_string())?, path.into()))
}

fn size(text: &str) -> Result<u64, &'static str> {
    let size = text.parse::<ByteSize>().map_err(|_| "write a size such as 500M or 2GiB")?;
    Ok(size.as_u64())
}
