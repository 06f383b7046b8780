//! A scene as PNG. It has no text, which would need a font.

use std::io::{self, Write};

use tiny_skia::{
    Color, ColorU8, FillRule, LineCap, LineJoin, Paint, PathBuilder, Pixmap, Stroke, Transform,
};

use super::scene::{Figures, Scene, Shape};

pub(super) fn write(out: &mut dyn Write, scene: &Scene) -> io::Result<()> {
    let (frame, margin) = (scene.frame, scene.frame.margin());
    let (width, height) = (frame.width() + 2 * margin, frame.height() + 2 * margin);
    let mut canvas = Pixmap::new(width as u32, height as u32).ok_or(io::ErrorKind::OutOfMemory)?;
    canvas.fill(Color::WHITE);

    let lines = canvas.pixels_mut().chunks_mut(width).skip(margin).take(frame.height());
    for (y, line) in lines.enumerate() {
        let colours = &scene.ground.colours[y / frame.tile_pixels * frame.cols..][..frame.cols];
        for (pixels, colour) in line[margin..].chunks_mut(frame.tile_pixels).zip(colours) {
            let [red, green, blue] = colour.0;
            pixels.fill(ColorU8::from_rgba(red, green, blue, u8::MAX).premultiply());
        }
    }
    let inset = Transform::from_translate(margin as f32, margin as f32);
    scene.shapes.iter().for_each(|shape| draw(&mut canvas, shape, inset));

    let pixels = canvas.pixels().iter().map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]);
    encode(out, width, &pixels.collect::<Vec<_>>())
}

pub(super) fn encode(out: &mut dyn Write, width: usize, pixels: &[[u8; 3]]) -> io::Result<()> {
    // Through memory, because the encoder's error would hide what kind of failure `out` had.
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, (pixels.len() / width) as u32);
    encoder.set_color(png::ColorType::Rgb);
    // The filters help with photographs; flat colours compress better as they are.
    encoder.set_filter(png::Filter::NoFilter);
    let mut image = encoder.write_header()?;
    image.write_image_data(pixels.as_flattened())?;
    image.finish()?;
    out.write_all(&bytes)
}

fn draw(canvas: &mut Pixmap, shape: &Shape, inset: Transform) {
    let mut path = PathBuilder::new();
    match &shape.figures {
        Figures::Lines(figures, _) | Figures::Polygons(figures) => {
            for ([x, y], rest) in figures.iter().filter_map(|points| points.split_first()) {
                path.move_to(*x, *y);
                rest.iter().for_each(|&[x, y]| path.line_to(x, y));
            }
        }
        Figures::Discs(centres, radius) => {
            centres.iter().for_each(|&[x, y]| path.push_circle(x, y, *radius));
        }
    }
    let Some(path) = path.finish() else { return };
    let [red, green, blue] = shape.colour.0;
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, (255.0 * shape.opacity) as u8);
    match shape.figures {
        Figures::Lines(_, width) => {
            let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
            let stroke = Stroke { width, line_cap, line_join, ..Stroke::default() };
            canvas.stroke_path(&path, &paint, &stroke, inset, None);
        }
        _ => canvas.fill_path(&path, &paint, FillRule::Winding, inset, None),
    }
}
