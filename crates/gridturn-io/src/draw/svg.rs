//! A scene as SVG, with its caption and its colour scale.
//!
//! It has no ids and no style sheet, so that several can share a notebook's page.

use std::collections::BTreeMap;
use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::caption::rounded;
use super::frame::Point;
use super::marks::LABELLED;
use super::palette::{Colour, INK, Scale, WHITE};
use super::png;
use super::scene::{Figures, Scene, Shape};

/// Up to this many runs of one colour, the ground is drawn as shapes, which stay sharp in every
/// viewer. Beyond it, an embedded image is far smaller and faster.
const MOST_RUNS: usize = 6000;
const FONT_SIZE: f32 = 15.0;
/// Generous for any sans-serif font.
const LETTER_WIDTH: f32 = 0.6 * FONT_SIZE;
const CAPTION_HEIGHT: f32 = 26.0;
const SCALE_HEIGHT: f32 = 46.0;
const SCALE_WIDTH: f32 = 320.0;

pub(super) fn write(out: &mut dyn Write, scene: &Scene) -> io::Result<()> {
    let (frame, scale) = (scene.frame, scene.ground.scale.as_ref());
    let (boost, margin) = (frame.boost(), frame.margin());
    let foot_width = (LETTER_WIDTH * scene.caption.chars().count() as f32)
        .max(scale.map_or(0.0, |_| SCALE_WIDTH + 60.0));
    let foot_height = CAPTION_HEIGHT + scale.map_or(0.0, |_| SCALE_HEIGHT);
    let width = frame.width().max((foot_width * boost) as usize) + 2 * margin;
    let height = frame.height() + (foot_height * boost) as usize + 2 * margin;
    let caption = escaped(&scene.caption);

    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{:.0}" height="{:.0}" viewBox="0 0 {width} {height}" font-family="system-ui, Helvetica, Arial, sans-serif" stroke-linecap="round" stroke-linejoin="round">"#,
        width as f32 / boost,
        height as f32 / boost,
    )?;
    writeln!(out, "<title>{caption}</title>")?;
    writeln!(out, r#"<rect width="{width}" height="{height}" fill="{WHITE}"/>"#)?;
    writeln!(out, r#"<g transform="translate({margin} {margin})">"#)?;
    ground(out, scene)?;
    scene.shapes.iter().try_for_each(|each| shape(out, each))?;
    if frame.cell() >= LABELLED && !scene.ground.costs.is_empty() {
        labels(out, scene)?;
    }
    let top = frame.height();
    writeln!(out, r#"<g transform="translate(0 {top}) scale({boost})" fill="{INK}">"#)?;
    writeln!(out, r#"<text y="{CAPTION_HEIGHT}" font-size="{FONT_SIZE}">{caption}</text>"#)?;
    scale.map_or(Ok(()), |scale| legend(out, scale))?;
    writeln!(out, "</g>\n</g>\n</svg>")
}

fn ground(out: &mut dyn Write, scene: &Scene) -> io::Result<()> {
    let frame = scene.frame;
    let rows = scene.ground.colours.chunks(frame.cols);
    let runs = rows.map(|row| row.chunk_by(Colour::eq));
    if runs.clone().flatten().nth(MOST_RUNS).is_some() {
        let pixels: Vec<_> = scene.ground.colours.iter().map(|colour| colour.0).collect();
        let mut image = Vec::new();
        png::encode(&mut image, frame.cols, &pixels)?;
        // The attribute is for older viewers and the style for browsers.
        return writeln!(
            out,
            r#"<image width="{}" height="{}" {}xlink:href="data:image/png;base64,{}"/>"#,
            frame.width(),
            frame.height(),
            match frame.tile_pixels {
                1 => "",
                _ => r#"image-rendering="optimizeSpeed" style="image-rendering:pixelated" "#,
            },
            BASE64_STANDARD.encode(image),
        );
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
    writeln!(out, r#"<g transform="scale({})" shape-rendering="crispEdges">"#, frame.tile_pixels)?;
    for (colour, path) in paths {
        writeln!(out, r#"<path fill="{colour}" d="{path}"/>"#)?;
    }
    writeln!(out, "</g>")
}

fn shape(out: &mut dyn Write, Shape { figures, colour, opacity }: &Shape) -> io::Result<()> {
    let point = |[x, y]: Point| format!("{} {}", short(x), short(y));
    let path = |points: &Vec<Point>| {
        format!("M{}", points.iter().copied().map(point).collect::<Vec<_>>().join(" "))
    };
    let stroke =
        |width| format!(r#"fill="none" stroke="{colour}" stroke-width="{}""#, short(width));
    let (paint, data): (_, String) = match figures {
        Figures::Lines(lines, width) => (stroke(*width), lines.iter().map(path).collect()),
        Figures::Polygons(areas) => {
            (format!(r#"fill="{colour}""#), areas.iter().map(path).collect())
        }
        // A line of next to no length with round ends is the shortest way to write a disc.
        Figures::Discs(centres, radius) => (
            stroke(2.0 * radius),
            centres.iter().map(|&at| format!("M{}h.01", point(at))).collect(),
        ),
    };
    match *opacity < 1.0 {
        true => writeln!(out, r#"<path {paint} stroke-opacity="{opacity:.2}" d="{data}"/>"#),
        false => writeln!(out, r#"<path {paint} d="{data}"/>"#),
    }
}

/// Each cell's cost, at its foot.
fn labels(out: &mut dyn Write, Scene { frame, ground, .. }: &Scene) -> io::Result<()> {
    let costs = ground.costs.iter().enumerate().filter(|(_, cost)| cost.is_finite());
    let labels: Vec<_> = costs.map(|(at, &cost)| (at, rounded(cost, 3))).collect();
    let longest = labels.iter().map(|(_, text)| text.len()).max().unwrap_or(1);
    let size = frame.cell() * (1.4 / longest as f32).min(0.27);
    writeln!(out, r#"<g font-size="{}" text-anchor="middle">"#, short(size))?;
    for (at, text) in labels {
        let [x, y] = frame.centre((at / frame.cols, at % frame.cols).into());
        let colour = if ground.colours[at].is_dark() { WHITE } else { INK };
        let y = short(y + 0.3 * frame.cell());
        writeln!(out, r#"<text x="{x}" y="{y}" fill="{colour}">{text}</text>"#)?;
    }
    writeln!(out, "</g>")
}

fn legend(out: &mut dyn Write, scale: &Scale) -> io::Result<()> {
    let is_flat = scale.low == scale.high;
    let colours = if is_flat { &scale.colours[..1] } else { &scale.colours[..] };
    let step = SCALE_WIDTH / scale.colours.len() as f32 * if is_flat { 3.0 } else { 1.0 };
    writeln!(out, r#"<g transform="translate(0 {})" font-size="12">"#, CAPTION_HEIGHT + 14.0)?;
    for (place, colour) in colours.iter().enumerate() {
        let x = place as f32 * step;
        writeln!(
            out,
            r#"<rect x="{x}" width="{step}" height="12" fill="{colour}" shape-rendering="crispEdges"/>"#
        )?;
    }
    // Enough digits to tell the two ends apart, as a narrow corridor needs.
    let spread = (scale.high.abs() / (scale.high - scale.low)).log10();
    let digits = if is_flat { 7 } else { 3 + spread.clamp(0.0, 6.0) as usize };
    let low = rounded(scale.low, digits);
    writeln!(out, r#"<text y="28">{low}</text>"#)?;
    if !is_flat {
        let (middle, high) = (rounded(scale.value(0.5), digits), rounded(scale.high, digits));
        let half = SCALE_WIDTH / 2.0;
        writeln!(out, r#"<text x="{half}" y="28" text-anchor="middle">{middle}</text>"#)?;
        writeln!(out, r#"<text x="{SCALE_WIDTH}" y="28" text-anchor="end">{high}</text>"#)?;
    }
    let x = step * colours.len() as f32 + 10.0;
    writeln!(out, r#"<text x="{x}" y="10.5">{}</text>"#, scale.title)?;
    writeln!(out, "</g>")
}

/// To a tenth of a pixel.
fn short(value: f32) -> f32 {
    (value * 10.0).round() / 10.0
}

/// Control characters are dropped, since XML has no way to write most of them.
fn escaped(text: &str) -> String {
    let text = text.replace(|letter: char| letter.is_control(), "");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
