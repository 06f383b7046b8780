//! The legend, the colour bar and the scale bar.

use std::collections::HashSet;

use super::font;
use super::frame::Point;
use super::palette::{Colour, GREY, INK};
use super::svg::{Anchor, Stroke, Svg};

pub(super) const TEXT_SIZE: f32 = 13.0;
pub(super) const SMALL_SIZE: f32 = 11.5;
const LINE_HEIGHT: f32 = 22.0;
const WIDEST_LABEL: f32 = 360.0;
/// Between two blocks on a line, and between two groups.
const GAP: Point = [22.0, 6.0];

/// Something drawn from its top-left corner.
pub(super) struct Block {
    pub svg: Svg,
    pub size: Point,
}

/// What the picture has to explain, in the order in which it is shown.
#[derive(Default)]
pub(super) struct Key {
    pub charts: Vec<Block>,
    /// The routes of a list.
    pub routes: Vec<Block>,
    pub marks: Vec<Block>,
    /// What joins layers, and kinds of cell. Both share their lines with the marks.
    pub hops: Vec<Block>,
    pub cells: Vec<Block>,
    /// The colours of a raster's classes, of a few weights, or of zones.
    pub classes: Vec<Block>,
    pub bars: Vec<Block>,
}

impl Block {
    /// A symbol of this width, which `draw` centres on the point that it is given, and its meaning.
    pub fn entry(width: f32, draw: impl FnOnce(&mut Svg, Point), label: &str) -> Block {
        let svg = Svg::of(|svg| draw(svg, [width / 2.0, LINE_HEIGHT / 2.0]));
        Block { svg, size: [width, LINE_HEIGHT] }.followed_by(label, INK)
    }

    pub fn swatch(colour: Colour, label: &str) -> Block {
        Block::signed_swatch(colour, |_, _| {}, label)
    }

    pub fn signed_swatch(colour: Colour, sign: impl FnOnce(&mut Svg, Point), label: &str) -> Block {
        let draw = |svg: &mut Svg, [x, y]: Point| {
            let (corner, size) = ([x - 7.0, y - 7.0], [14.0, 14.0]);
            svg.rectangle(corner, size, colour);
            svg.outline(corner, size, Stroke::new(INK, 0.6).faint(0.4));
            sign(svg, [x, y]);
        };
        Block::entry(14.0, draw, label)
    }

    pub fn remark(text: &str) -> Block {
        Block { svg: Svg::default(), size: [0.0, LINE_HEIGHT] }.noted(text)
    }

    /// Adds a text in grey.
    pub fn noted(self, note: &str) -> Block {
        self.followed_by(note, GREY)
    }

    fn followed_by(mut self, text: &str, colour: Colour) -> Block {
        if text.is_empty() {
            return self;
        }
        let text = font::shortened(text, TEXT_SIZE, WIDEST_LABEL);
        let x = if self.size[0] > 0.0 { self.size[0] + 7.0 } else { 0.0 };
        self.svg.text([x, LINE_HEIGHT / 2.0], Anchor::Start, TEXT_SIZE, colour, &text);
        self.size[0] = x + font::width(&text, TEXT_SIZE);
        self
    }
}

impl Key {
    /// As one block, which is wider than `room` only where a part of it is. `None` if it is empty.
    pub fn arranged(mut self, room: f32) -> Option<Block> {
        self.marks.extend(self.hops.into_iter().chain(self.cells));
        let mut key = Block { svg: Svg::default(), size: [0.0, -GAP[1]] };
        for mut group in [self.charts, self.routes, self.marks, self.classes, self.bars] {
            // Several panels may have asked for the same entry.
            let mut seen = HashSet::new();
            group.retain(|block| seen.insert(block.svg.as_str().to_owned()));
            let widths = group.iter().map(|block| block.size[0] + GAP[0]);
            let Some(widest) = widths.clone().reduce(f32::max) else { continue };
            // What does not fit on one line goes in columns.
            let (across, pitch) = match widths.sum::<f32>() <= room + GAP[0] {
                true => (group.len(), 0.0),
                false => ((((room + GAP[0]) / widest) as usize).max(1), widest),
            };
            key.size[1] += GAP[1];
            for line in group.chunks(across) {
                let (mut x, y) = (0.0, key.size[1]);
                for Block { svg, size: [width, height] } in line {
                    key.svg.place([x, y], svg);
                    key.size = [key.size[0].max(x + width), key.size[1].max(y + height)];
                    x += (width + GAP[0]).max(pitch).round();
                }
            }
        }
        (key.size[1] > 0.0).then_some(key)
    }
}
