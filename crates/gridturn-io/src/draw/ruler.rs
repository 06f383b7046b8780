//! What tells a place or a distance on a map: the numbers of rows and columns, and the scale bar.

use std::f64::consts::PI;

use super::caption::rounded;
use super::font;
use super::frame::Frame;
use super::key::{Block, Key, SMALL_SIZE, TEXT_SIZE};
use super::page::Panel;
use super::palette::{GREY, INK, WHITE};
use super::scale::round_down;
use super::svg::{Anchor, Stroke, Svg};
use crate::crs::Unit;
use crate::{Georef, Map};

/// The equator's, in metres, by WGS 84.
const EARTH_RADIUS: f64 = 6_378_137.0;
const LONGEST_BAR: f32 = 180.0;

/// What the map's ground distances and heights are in.
#[derive(Clone, Copy)]
pub(super) struct Units {
    /// The metres in one, where that is known.
    metres: Option<f64>,
}

impl Units {
    pub fn of(map: &Map) -> Units {
        let unit = map.georef().and_then(|georef| unit(map, georef));
        Units {
            metres: unit.map(|unit| if let Unit::Length(metres) = unit { metres } else { 1.0 }),
        }
    }

    /// The words after "height".
    pub fn of_heights(self) -> &'static str {
        match self.metres {
            Some(1.0) => " in metres",
            Some(0.304..0.305) => " in feet",
            _ => "",
        }
    }

    /// A distance, in the unit that suits one of the size `whole`.
    pub fn length(self, distance: f64, whole: f64) -> String {
        match self.metres {
            Some(1.0) if whole >= 1000.0 => format!("{} km", rounded(distance / 1000.0, 3)),
            Some(1.0) => format!("{} m", rounded(distance, 3)),
            Some(0.304..0.305) => format!("{} ft", rounded(distance, 3)),
            _ => rounded(distance, 3),
        }
    }
}

/// Round numbers of rows down the left side, and of columns along the top.
pub(super) fn indices(panel: &mut Panel) {
    let frame = panel.frame;
    let (size, cell) = (SMALL_SIZE - 1.0, frame.cell());
    let apart = frame.width().max(frame.height()).clamp(270.0, 440.0) / 4.0;
    let step = if cell >= 24.0 { 1 } else { round_down(f64::from(apart / cell)) as usize };
    let numbers = |tiles: usize| {
        let indices = (0..tiles * frame.tile_cells).step_by(step);
        indices.map(|index| ((index as f32 + 0.5) * cell, index.to_string()))
    };
    let mut ticks = Vec::new();
    for (x, text) in numbers(frame.cols) {
        panel.svg.text([x, -12.0], Anchor::Middle, size, GREY, &text);
        ticks.push([[x, -1.0], [x, -4.0]]);
    }
    let mut widest = 0.0;
    for (y, text) in numbers(frame.rows) {
        panel.svg.text([-8.0, y], Anchor::End, size, GREY, &text);
        ticks.push([[-1.0, y], [-4.0, y]]);
        widest = font::width(&text, size);
    }
    if step > 1 {
        panel.svg.lines(ticks, Stroke::new(GREY, 0.8));
    }
    panel.rim = [widest + 4.0, 16.0];
}

/// A bar of a round length, if the map has units.
pub(super) fn scale_bar(key: &mut Key, map: &Map, frame: Frame) {
    let Some(Span { across, down, in_metres }) = Span::of(map) else { return };
    let per_point = across / f64::from(frame.cell());
    let length = round_down(per_point * f64::from(LONGEST_BAR));
    let width = (length / per_point) as f32;
    if !width.is_normal() {
        return;
    }
    let mut label = match in_metres {
        true if length >= 1000.0 => format!("{} km", rounded(length / 1000.0, 1)),
        true => format!("{} m", rounded(length, 1)),
        false => format!("{} map unit{}", rounded(length, 1), if length == 1.0 { "" } else { "s" }),
    };
    // Cells are drawn square, so where they are not, the bar holds only along the rows.
    if (down / across - 1.0).abs() > 0.02 {
        label += " across";
    }
    let svg = Svg::of(|svg| {
        svg.text([0.0, 11.0], Anchor::Start, TEXT_SIZE, INK, &label);
        // Parts of a round length too.
        let parts = if (length / round_down(length / 4.5) - 5.0).abs() < 0.1 { 5 } else { 4 };
        let part = width / parts as f32;
        for (place, colour) in [INK, WHITE].into_iter().cycle().take(parts).enumerate() {
            svg.rectangle([place as f32 * part, 22.0], [part, 5.0], colour);
        }
        svg.outline([0.0, 22.0], [width, 5.0], Stroke::new(INK, 0.9));
    });
    key.bars.push(Block { svg, size: [width.max(font::width(&label, TEXT_SIZE)), 28.0] });
}

/// The sides of a cell on the ground, at the middle of the map.
struct Span {
    across: f64,
    down: f64,
    /// Else in the map's own units, whatever they are.
    in_metres: bool,
}

impl Span {
    fn of(map: &Map) -> Option<Span> {
        let grid = map.grid();
        let Some(georef) = map.georef() else {
            let side = grid.cell_size();
            return (side != 1.0).then_some(Span { across: side, down: side, in_metres: false });
        };
        let (_, y) = georef.point(grid.rows() as f64 / 2.0, grid.cols() as f64 / 2.0);
        let degree = EARTH_RADIUS * PI / 180.0;
        let metres = match unit(map, georef) {
            Some(Unit::WebMercator) => Some([(y / EARTH_RADIUS).cosh().recip(); 2]),
            Some(Unit::Degree) => Some([degree * y.to_radians().cos(), degree]),
            Some(Unit::Length(metres)) => Some([metres; 2]),
            None => None,
        };
        let ([east, north], t) = (metres.unwrap_or([1.0; 2]), georef.transform());
        let (across, down) = ((east * t[1]).hypot(north * t[4]), (east * t[2]).hypot(north * t[5]));
        Some(Span { across, down, in_metres: metres.is_some() })
    }
}

/// A ROS map names no system, but is always in metres.
fn unit(map: &Map, georef: &Georef) -> Option<Unit> {
    let is_ros = || {
        let extension = map.sources().first().and_then(|path| path.extension());
        extension.is_some_and(|name| name == "yaml" || name == "yml")
    };
    georef.unit().or_else(|| is_ros().then_some(Unit::Length(1.0)))
}
