//! Pictures. An answer is drawn once, as SVG over a ground of coloured tiles, and a PNG is that
//! drawing rendered.
//!
//! Each layer that is shown is a [`Panel`]. Whatever draws on a panel also tells the [`Key`] what it drew, so that
//! the legend lists what is in the picture and nothing else.

mod bodies;
mod caption;
mod contours;
mod fences;
mod flow;
mod font;
mod frame;
mod ground;
mod hops;
mod key;
mod labels;
mod layers;
mod marks;
mod matrix;
mod nets;
mod page;
mod palette;
mod png;
mod profile;
mod relief;
mod routes;
mod ruler;
mod scale;
mod shading;
mod signs;
mod svg;
#[cfg(test)]
mod tests;
mod tiles;
mod track;
mod zones;

use gridturn::{Grid, Position};

use crate::answer::{Body, FieldData, Raster, Values};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::{Answer, Map};
use bodies::Outline;
use frame::Frame;
use ground::Tint;
use key::Key;
use marks::Ends;
use nets::Nets;
use page::Panel;
pub(crate) use page::Scene;
use palette::{BEST, INK, ROUTE};
use routes::Routes;
use ruler::Units;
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
        let (best, ends) = (answer.best_route(), Ends::of(grid, answer));
        let lines = routes::lines(answer, best.as_ref());
        let layers = layers::shown(grid.layers(), answer, &ends, &lines);
        let frame = Frame::new(grid.rows(), grid.cols(), layers.len());
        // The rasteriser and the encoders abort when an allocation fails, so ask first. The tiles
        // are dropped before the pixels are made.
        let budget = Budget::new(map.max_memory);
        let bytes = (Tiles::BYTES * layers.len() * frame.rows * frame.cols) as u64;
        budget.admit(bytes + routes::bytes(answer, &lines, frame))?;

        let survey = |&layer| Tiles::survey(grid, frame, layer, answer.closer());
        let mut sheets: Vec<_> = layers.iter().map(survey).collect();
        let tint = tint(grid, answer, &mut sheets);
        let grounds = ground::paint(map, &sheets, tint, &mut key);
        let routes = Routes::new(answer, &lines, frame, Units::of(map));
        let nets = match &answer.body {
            Body::Layout(layout) => Some(Nets::new(layout, &routes.tracks, frame)),
            _ => None,
        };
        let overlay = Overlay { grid, answer, tint, routes: &routes, nets, ends };
        let mut panels = Vec::new();
        for (tiles, ground) in sheets.into_iter().zip(grounds) {
            let mut panel = Panel::new(frame, tiles.layer, ground);
            panel.name = (grid.layers() > 1).then(|| format!("layer {}", tiles.layer));
            overlay.draw(&mut panel, &mut key, &tiles);
            if map.georef().is_none() {
                ruler::indices(&mut panel);
            }
            panels.push(panel);
        }
        ruler::scale_bar(&mut key, map, frame);
        let width = frame.width().max(page::KEY_BELOW);
        match answer.body {
            Body::Route(route) => {
                key.charts.extend(profile::chart(grid, route, Units::of(map), width))
            }
            Body::Matrix(costs) => matrix::chart(&mut key, costs, width),
            _ => {}
        }

        let scene = page::lay_out(&caption::caption(map, answer, layers.len()), panels, key);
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

/// All that lies over the colours of the ground.
struct Overlay<'a> {
    grid: &'a Grid,
    answer: &'a Answer<'a>,
    tint: Tint,
    routes: &'a Routes<'a>,
    nets: Option<Nets<'a>>,
    ends: Ends,
}

impl Overlay<'_> {
    /// From the bottom up.
    fn draw(&self, panel: &mut Panel, key: &mut Key, tiles: &Tiles) {
        let &Overlay { grid, answer, tint, routes, ref nets, ref ends } = self;
        relief::shade(panel, grid, !matches!(tint, Tint::Map | Tint::Lines));
        signs::cells(panel, grid);
        fences::draw(panel, key, grid);
        routes.draw(panel, key);
        nets.iter().for_each(|nets| nets.draw_lines(panel, key));
        let (mut hops, mut colour) = (routes.hops(), ROUTE);
        match &answer.body {
            Body::Field(field @ FieldData { values: Values::Next(numbers), .. }) => {
                let next = |at: Position| {
                    let heading = field.headings.iter().position(|&it| Some(it) == at.heading);
                    field.site(*numbers.get(field.index(0, at.site, heading.unwrap_or(0)))?)
                };
                hops = flow::arrows(panel, key, grid, field.headings.first().copied(), next);
            }
            Body::Corridor(_) => colour = BEST,
            Body::Layout(_) => colour = INK,
            Body::NoRoute(_) => {
                let outline = answer.router.and_then(|router| Outline::of(router, panel.frame));
                outline.inspect(|outline| ends.draw_bodies(panel, key, outline));
            }
            _ => {}
        }
        if matches!(tint, Tint::Field | Tint::Corridor) {
            contours::draw(panel, key, tiles, answer.contours);
            signs::costs(panel, tiles, tint == Tint::Corridor);
        }
        let are_worded = grid.layers() > 2 && !matches!(answer.body, Body::Field(_));
        hops::taken(panel, key, &hops, colour, nets.as_ref(), ends, are_worded);
        hops::links(panel, key, grid);
        ends.draw(panel, key);
        nets.iter().for_each(|nets| nets.draw_marks(panel, key));
        if tint == Tint::Zones || matches!(answer.body, Body::Matrix(_)) {
            ends.draw_numbers(panel);
        }
        if let Body::Check(check) = &answer.body {
            marks::faults(panel, key, &check.faults);
        }
    }
}

/// Gives the tiles the values that the answer colours them by.
fn tint(grid: &Grid, answer: &Answer, sheets: &mut [Tiles]) -> Tint {
    let tint = match &answer.body {
        Body::Map => return Tint::Map,
        Body::Field(field) => match field.values {
            Values::Costs(_) => Tint::Field,
            Values::Next(_) => Tint::Reach,
            Values::Nearest(_) => Tint::Zones,
        },
        Body::Corridor(_) => Tint::Corridor,
        _ => {
            let Some(reach) = answer.reach() else { return Tint::Lines };
            for tiles in sheets {
                let rows = reach.chunks(grid.cols()).skip(tiles.layer * grid.rows());
                for (row, costs) in rows.take(grid.rows()).enumerate() {
                    tiles.lower(row, costs.iter().map(|&cost| cost.into()));
                }
            }
            return Tint::Reach;
        }
    };
    let raster = Raster::new(grid, answer);
    for band in raster.bands().into_iter().filter(|band| band.quantity == raster.quantities()[0]) {
        for tiles in sheets.iter_mut().filter(|tiles| tiles.layer == band.layer.unwrap_or(0)) {
            (0..raster.rows).for_each(|row| tiles.lower(row, raster.row(band, row)));
        }
    }
    tint
}
