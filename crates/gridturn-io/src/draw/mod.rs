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

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::{Answer, Map};
use frame::Frame;
pub(crate) use scene::Scene;

/// The picture that [`save`](crate::save) would write to an `.svg` file.
pub fn svg(map: &Map, answer: &Answer) -> Result<String> {
    answer.check_fits(map.grid())?;
    let mut text = Vec::new();
    Scene::new(map, answer)?.write_svg(&mut text).map_err(Error::os)?;
    String::from_utf8(text).map_err(Error::input)
}

impl Scene {
    /// The answer must fit the map.
    pub(crate) fn new(map: &Map, answer: &Answer) -> Result<Scene> {
        let (grid, frame) = (map.grid(), Frame::new(map.grid()));
        // The rasteriser and the encoders abort when an allocation fails, so ask first.
        Budget::new(map.max_memory).admit(peak_bytes(frame, answer))?;
        let ground = ground::paint(grid, answer, frame);
        let shapes = marks::shapes(grid, answer, frame);
        Ok(Scene { frame, ground, shapes, caption: caption::caption(grid, answer) })
    }

    pub(crate) fn write_svg(&self, out: &mut dyn Write) -> io::Result<()> {
        svg::write(out, self)
    }

    pub(crate) fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        png::write(out, self)
    }
}

/// The sums behind each tile's colour are dropped before the pixels are made.
fn peak_bytes(frame: Frame, answer: &Answer) -> u64 {
    let (tiles, margins) = (frame.rows * frame.cols, 2 * frame.margin());
    let pixels = (frame.width() + margins) * (frame.height() + margins);
    let points: usize = answer.lines().iter().map(|cells| cells.len()).sum();
    (48 * tiles).max(12 * (tiles + pixels)) as u64 + 32 * points as u64
}
