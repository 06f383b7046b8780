//! Figures and text as SVG.
//!
//! It has no ids and no style sheet, so that several pictures can share a notebook's page.

use std::collections::BTreeMap;
use std::fmt::{Arguments, Write};
use std::io;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::frame::{Frame, Point};
use super::palette::Colour;
use super::png;

/// Up to this many runs of one colour, the ground is drawn as shapes, which stay sharp in every
/// viewer. Beyond it, an embedded image is far smaller and faster.
const MOST_RUNS: usize = 6000;

/// Elements, from the bottom up. Where the figures of one call overlap, the colour does not deepen.
#[derive(Default)]
pub(super) struct Svg(String);

/// Lines have round ends and joints.
#[derive(Clone, Copy)]
pub(super) struct Stroke {
    pub colour: Colour,
    pub width: f32,
    pub opacity: f32,
    /// The lengths of dashes and gaps, in widths.
    pub dashes: &'static [f32],
}

impl Stroke {
    pub fn new(colour: Colour, width: f32) -> Stroke {
        Stroke { colour, width, opacity: 1.0, dashes: &[] }
    }

    pub fn faint(self, opacity: f32) -> Stroke {
        Stroke { opacity, ..self }
    }
}

/// Which part of a text lies at its point.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

impl Svg {
    pub fn of(draw: impl FnOnce(&mut Svg)) -> Svg {
        let mut svg = Svg::default();
        draw(&mut svg);
        svg
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Adds other elements, with their origin moved.
    pub fn place(&mut self, [x, y]: Point, other: &Svg) {
        self.add(format_args!("<g transform=\"translate({x} {y})\">\n{}</g>\n", other.0));
    }

    pub fn lines(&mut self, lines: impl IntoIterator<Item = impl AsRef<[Point]>>, stroke: Stroke) {
        let Stroke { colour, width, opacity, dashes } = stroke;
        let mut paint = format!(r#"fill="none" stroke="{colour}" stroke-width="{}""#, short(width));
        if opacity < 1.0 {
            paint += &format!(r#" stroke-opacity="{opacity:.2}""#);
        }
        if !dashes.is_empty() {
            let lengths: Vec<_> =
                dashes.iter().map(|dash| short(dash * width).to_string()).collect();
            paint += &format!(r#" stroke-dasharray="{}""#, lengths.join(" "));
        }
        self.path(&paint, lines);
    }

    pub fn polygons(&mut self, areas: impl IntoIterator<Item = impl AsRef<[Point]>>, fill: Colour) {
        self.path(&format!(r#"fill="{fill}""#), areas);
    }

    /// Polygons that the ground shows through.
    pub fn wash(
        &mut self,
        areas: impl IntoIterator<Item = impl AsRef<[Point]>>,
        fill: Colour,
        opacity: f32,
    ) {
        self.path(&format!(r#"fill="{fill}" fill-opacity="{opacity:.2}""#), areas);
    }

    /// A line of next to no length with round ends is the shortest way to write a disc.
    pub fn discs(&mut self, centres: &[Point], radius: f32, fill: Colour) {
        let stubs = centres.iter().map(|&[x, y]| [[x - 0.05, y], [x + 0.05, y]]);
        self.lines(stubs, Stroke::new(fill, 2.0 * radius));
    }

    /// Its edges are not blurred, so that no seam shows between two.
    pub fn rectangle(&mut self, corner: Point, size: Point, fill: Colour) {
        let ([x, y], [width, height]) = (corner.map(short), size.map(short));
        self.add(format_args!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" "#));
        self.add(format_args!("fill=\"{fill}\" shape-rendering=\"crispEdges\"/>\n"));
    }

    pub fn outline(&mut self, [x, y]: Point, [width, height]: Point, stroke: Stroke) {
        let (right, foot) = (x + width, y + height);
        self.lines([[[x, y], [right, y], [right, foot], [x, foot], [x, y]]], stroke);
    }

    /// `at` is level with the middle of a digit.
    pub fn text(&mut self, at: Point, anchor: Anchor, size: f32, fill: Colour, text: &str) {
        let [x, y, size] = [at[0], at[1] + 0.35 * size, size].map(short);
        let anchor = match anchor {
            Anchor::Start => "",
            Anchor::Middle => r#" text-anchor="middle""#,
            Anchor::End => r#" text-anchor="end""#,
        };
        self.add(format_args!(
            r#"<text x="{x}" y="{y}" font-size="{size}" fill="{fill}"{anchor}>"#
        ));
        self.add(format_args!("{}</text>\n", escaped(text)));
    }

    /// A colour for each tile, row by row.
    pub fn ground(&mut self, frame: Frame, colours: &[Colour]) -> io::Result<()> {
        let runs = colours.chunks(frame.cols).map(|row| row.chunk_by(Colour::eq));
        if runs.clone().flatten().nth(MOST_RUNS).is_some() {
            let image = png::encode(frame.cols, colours.iter().map(|colour| colour.0))?;
            let (width, height) = (frame.width(), frame.height());
            self.add(format_args!(r#"<image width="{width}" height="{height}" "#));
            if frame.tile >= 1.5 {
                // The attribute is for older viewers and the style for browsers.
                self.0 += r#"image-rendering="optimizeSpeed" style="image-rendering:pixelated" "#;
            }
            self.0 += r#"xlink:href="data:image/png;base64,"#;
            BASE64_STANDARD.encode_string(image, &mut self.0);
            self.0 += "\"/>\n";
            return Ok(());
        }
        let mut paths = BTreeMap::<Colour, String>::new();
        for (row, runs) in runs.enumerate() {
            let mut col = 0;
            for run in runs {
                let len = run.len();
                *paths.entry(run[0]).or_default() += &format!("M{col} {row}h{len}v1h-{len}z");
                col += len;
            }
        }
        let tile = frame.tile;
        self.add(format_args!("<g transform=\"scale({tile})\" shape-rendering=\"crispEdges\">\n"));
        for (colour, path) in paths {
            self.add(format_args!("<path fill=\"{colour}\" d=\"{path}\"/>\n"));
        }
        self.0 += "</g>\n";
        Ok(())
    }

    fn path(&mut self, paint: &str, figures: impl IntoIterator<Item = impl AsRef<[Point]>>) {
        let mut figures = figures.into_iter().peekable();
        if figures.peek().is_none() {
            return;
        }
        self.add(format_args!(r#"<path {paint} d=""#));
        for figure in figures {
            for (place, &[x, y]) in figure.as_ref().iter().enumerate() {
                let lead = if place == 0 { 'M' } else { ' ' };
                self.add(format_args!("{lead}{} {}", short(x), short(y)));
            }
        }
        self.0 += "\"/>\n";
    }

    fn add(&mut self, text: Arguments) {
        // Writing to a string cannot fail.
        let _ = self.0.write_fmt(text);
    }
}

/// To a twentieth of a point.
fn short(value: f32) -> f32 {
    (value * 20.0).round() / 20.0
}

/// What XML has no way to write becomes a space, and so does the end of a line.
pub(super) fn escaped(text: &str) -> String {
    let is_unfit = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    text.replace(is_unfit, " ").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
