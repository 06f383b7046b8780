//! The caption, the panels and the key, put together.

use std::io::{self, Write};

use super::caption::Caption;
use super::font::{self, FAMILIES};
use super::frame::{Frame, Point};
use super::key::Key;
use super::palette::{Colour, GREY, INK, WHITE};
use super::svg::{Anchor, Stroke, Svg, escaped};

/// Room round the page, in which a mark on a map's edge is seen whole.
const MARGIN: f32 = 22.0;
const TITLE_SIZE: f32 = 18.0;
const DETAIL_SIZE: f32 = 14.0;
const CAPTION_HEIGHT: f32 = 52.0;
const WIDEST_CAPTION: f32 = 800.0;
const NAME_HEIGHT: f32 = 22.0;
const GAP: f32 = 20.0;
/// The key has at least this width to fill, below the maps and beside them.
pub(super) const KEY_BELOW: f32 = 400.0;
const KEY_BESIDE: f32 = 150.0;

/// One map.
pub(super) struct Panel {
    pub frame: Frame,
    pub layer: usize,
    /// A colour for each tile, row by row.
    pub ground: Vec<Colour>,
    /// What lies over the ground, from its top-left corner.
    pub svg: Svg,
    /// The room that is taken to the left of the map and above it.
    pub rim: Point,
    /// What tells it from the other panels.
    pub name: Option<String>,
}

/// A finished picture.
pub(crate) struct Scene {
    pub(super) frame: Frame,
    /// Each panel's tiles, and their top-left corner.
    pub(super) grounds: Vec<(Point, Vec<Colour>)>,
    /// All else.
    pub(super) drawing: Svg,
    size: Point,
    title: String,
}

impl Panel {
    pub fn new(frame: Frame, layer: usize, ground: Vec<Colour>) -> Panel {
        let size = [frame.width() + 1.0, frame.height() + 1.0];
        let svg = Svg::of(|svg| svg.outline([-0.5, -0.5], size, Stroke::new(INK, 1.0).faint(0.4)));
        Panel { frame, layer, ground, svg, rim: [0.0, 0.0], name: None }
    }

    /// A text on a white patch, as near to a point as the map's edges allow.
    pub fn label(&mut self, [x, y]: Point, size: f32, colour: Colour, text: &str) {
        let [across, down] = [font::width(text, size) / 2.0 + 2.0, 0.62 * size];
        let x = x.min(self.frame.width() - across).max(across);
        let y = y.min(self.frame.height() - down).max(down);
        self.svg.rectangle([x - across, y - down], [2.0 * across, 2.0 * down], WHITE);
        self.svg.text([x, y], Anchor::Middle, size, colour, text);
    }
}

/// There is at least one panel, and all have the frame and the rim of the first.
pub(super) fn lay_out(caption: &Caption, panels: Vec<Panel>, key: Key) -> Scene {
    let (frame, [left, top]) = (panels[0].frame, panels[0].rim);
    let name_height = if panels[0].name.is_some() { NAME_HEIGHT } else { 0.0 };
    let pitch = [left + frame.width() + GAP, name_height + top + frame.height() + GAP];
    let counts = [frame.across, panels.len().div_ceil(frame.across)];
    let [width, height] = [0, 1].map(|axis| counts[axis] as f32 * pitch[axis] - GAP);
    let first = [MARGIN + left, MARGIN + CAPTION_HEIGHT + name_height + top];

    let mut drawing = Svg::default();
    let mut right = MARGIN + width;
    let lines =
        [(&caption.title, 7.0, TITLE_SIZE, INK), (&caption.detail, 30.0, DETAIL_SIZE, GREY)];
    for (text, y, size, colour) in lines {
        let text = font::shortened(text, size, WIDEST_CAPTION);
        drawing.text([first[0], MARGIN + y], Anchor::Start, size, colour, &text);
        right = right.max(first[0] + font::width(&text, size));
    }

    let mut grounds = Vec::new();
    for (place, panel) in panels.into_iter().enumerate() {
        let steps = [place % frame.across, place / frame.across];
        let corner = [0, 1].map(|axis| first[axis] + steps[axis] as f32 * pitch[axis]);
        // On a whole pixel, so that the marks of a PNG line up with its tiles.
        let corner = corner.map(|place| (place * frame.zoom()).round() / frame.zoom());
        if let Some(name) = &panel.name {
            let at = [corner[0], corner[1] - top - NAME_HEIGHT / 2.0];
            let name = font::shortened(name, DETAIL_SIZE, frame.width() + GAP);
            drawing.text(at, Anchor::Start, DETAIL_SIZE, INK, &name);
        }
        drawing.place(corner, &panel.svg);
        grounds.push((corner, panel.ground));
    }

    let mut foot = MARGIN + CAPTION_HEIGHT + height;
    let (corner, room) = match height > 500.0 && width < 0.65 * height {
        true => ([MARGIN + width + 1.5 * GAP, first[1]], KEY_BESIDE),
        false => ([first[0], foot + 0.8 * GAP], (right - first[0]).max(KEY_BELOW)),
    };
    if let Some(key) = key.arranged(room) {
        drawing.place(corner, &key.svg);
        right = right.max(corner[0] + key.size[0]);
        foot = foot.max(corner[1] + key.size[1]);
    }
    let size = [right, foot].map(|edge| (edge + MARGIN).ceil());
    Scene { frame, grounds, drawing, size, title: format!("{}: {}", caption.title, caption.detail) }
}

impl Scene {
    pub(crate) fn write_svg(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut under = Svg::of(|svg| svg.rectangle([0.0, 0.0], self.size, WHITE));
        for (corner, colours) in &self.grounds {
            let mut ground = Svg::default();
            ground.ground(self.frame, colours)?;
            under.place(*corner, &ground);
        }
        self.write_over(out, &under)
    }

    /// The whole document, with the drawing laid over something.
    pub(super) fn write_over(&self, out: &mut dyn Write, under: &Svg) -> io::Result<()> {
        let [width, height] = self.size;
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="{FAMILIES}" stroke-linecap="round" stroke-linejoin="round">"#,
        )?;
        writeln!(out, "<title>{}</title>", escaped(&self.title))?;
        writeln!(out, "{}{}</svg>", under.as_str(), self.drawing.as_str())
    }

    /// The width and the height of the PNG.
    pub(super) fn pixels(&self) -> [usize; 2] {
        self.size.map(|side| (side * self.frame.zoom()).ceil() as usize)
    }

    /// The memory that writing the SVG may take.
    pub(super) fn svg_bytes(&self) -> u64 {
        let tiles = self.grounds.len() * self.frame.rows * self.frame.cols;
        24 * tiles as u64 + 2 * self.drawing.as_str().len() as u64
    }

    /// Most of a drawing is paths, and the outline that the rasteriser makes of a path is many
    /// times the size of its text.
    pub(super) fn png_bytes(&self) -> u64 {
        let [width, height] = self.pixels().map(|side| side as u64);
        16 * width * height + 40 * self.drawing.as_str().len() as u64
    }
}
