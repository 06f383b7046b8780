//! Pictures. An answer is drawn once, as SVG over a ground of coloured tiles, and a PNG is that
//! drawing rendered.
//!
//! Each map is a [`Panel`]. Whatever draws on a panel also tells the [`Key`] what it drew, so that
//! the legend lists what is in the picture and nothing else.

mod caption;
mod contours;
#[cfg_attr(not(test), expect(dead_code, reason = "no map holds fences yet"))]
mod fences;
#[cfg_attr(not(test), expect(dead_code, reason = "no answer holds a flow yet"))]
mod flow;
mod font;
mod frame;
mod ground;
mod key;
mod marks;
mod page;
mod palette;
mod png;
mod routes;
mod ruler;
mod scale;
mod shading;
mod signs;
mod svg;
#[cfg(test)]
mod tests;
mod tiles;
mod zones;

use gridturn::Grid;

use crate::answer::{Body, Raster};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::{Answer, Map};
use frame::Frame;
use ground::Tint;
use key::Key;
use marks::Ends;
use page::Panel;
pub(crate) use page::Scene;
use tiles::Tiles;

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
        let (grid, mut key) = (map.grid(), Key::default());
        let frame = Frame::new(grid.rows(), grid.cols(), 1);
        // The rasteriser and the encoders abort when an allocation fails, so ask first. The tiles
        // are dropped before the pixels are made.
        let budget = Budget::new(map.max_memory);
        let bytes = (Tiles::BYTES * frame.rows * frame.cols) as u64;
        budget.admit(bytes + routes::bytes(answer, frame))?;

        let mut tiles = Tiles::survey(grid, frame, answer.closed().as_deref());
        let tint = tint(grid, answer, &mut tiles);
        let ground = ground::paint(map, std::slice::from_ref(&tiles), tint, &mut key).remove(0);
        let mut panel = Panel::new(frame, ground);
        signs::cells(&mut panel, grid);
        routes::draw(&mut panel, &mut key, answer);
        if matches!(tint, Tint::Field | Tint::Corridor) {
            contours::draw(&mut panel, &mut key, &tiles, answer.contours);
            signs::costs(&mut panel, &tiles, tint == Tint::Corridor);
        }
        Ends::of(grid, answer, &tiles).draw(&mut panel, &mut key);
        if let Body::Check(check) = &answer.body {
            marks::faults(&mut panel, &mut key, &check.faults);
        }
        drop(tiles);
        ruler::scale_bar(&mut key, map, frame);
        if map.georef().is_none() {
            ruler::indices(&mut panel);
        }

        let scene = page::lay_out(&caption::caption(map, answer), vec![panel], key);
        budget.admit(scene.svg_bytes())?;
        Ok(scene)
    }

    /// The same, if there is the memory to render it too.
    pub(crate) fn for_png(map: &Map, answer: &Answer) -> Result<Scene> {
        let scene = Scene::new(map, answer)?;
        Budget::new(map.max_memory).admit(scene.png_bytes())?;
        Ok(scene)
    }
}

/// Gives the tiles the values that the answer colours them by.
fn tint(grid: &Grid, answer: &Answer, tiles: &mut Tiles) -> Tint {
    let tint = match answer.body {
        Body::Map => return Tint::Map,
        Body::Field(_) => Tint::Field,
        Body::Corridor(_) => Tint::Corridor,
        _ => {
            let Some(reach) = answer.reach() else { return Tint::Lines };
            for (row, costs) in reach.chunks(grid.cols()).enumerate() {
                tiles.lower(row, costs.iter().map(|&cost| cost.into()));
            }
            return Tint::Reach;
        }
    };
    let raster = Raster::new(grid, answer);
    for band in raster.bands() {
        (0..raster.rows).for_each(|row| tiles.lower(row, raster.row(band, row)));
    }
    tint
}
