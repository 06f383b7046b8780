//! Pictures. An answer becomes a [`Scene`], which each back end draws in its own way.

mod caption;
mod frame;
mod ground;
mod marks;
mod palette;
mod png;
mod scene;
mod svg;

use std::io::{self, Write};

use gridturn::Grid;

use crate::error::{Error, Result};
use crate::{Answer, Map};
use scene::Scene;

/// The picture that [`save`](crate::save) would write to an `.svg` file.
pub fn svg(map: &Map, answer: &Answer) -> Result<String> {
    answer.check_fits(map.grid())?;
    let mut text = Vec::new();
    write_svg(&mut text, map.grid(), answer).map_err(Error::os)?;
    String::from_utf8(text).map_err(Error::input)
}

/// The answer must fit the grid.
pub(crate) fn write_svg(out: &mut dyn Write, grid: &Grid, answer: &Answer) -> io::Result<()> {
    svg::write(out, &scene(grid, answer))
}

/// The answer must fit the grid.
pub(crate) fn write_png(out: &mut dyn Write, grid: &Grid, answer: &Answer) -> io::Result<()> {
    png::write(out, &scene(grid, answer))
}

fn scene(grid: &Grid, answer: &Answer) -> Scene {
    let frame = frame::Frame::new(grid);
    let ground = ground::paint(grid, answer, frame);
    let shapes = marks::shapes(grid, answer, frame);
    Scene { frame, ground, shapes, caption: caption::caption(grid, answer) }
}
