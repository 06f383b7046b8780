//! A scene as PNG.

use std::io::{self, Write};

use resvg::tiny_skia::{Color, ColorU8, Pixmap, Transform};
use resvg::usvg::{Options, Resolvers, Tree};

use super::font;
use super::page::Scene;
use super::svg::Svg;

impl Scene {
    pub(crate) fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        let [width, height] = self.pixels();
        let canvas = Pixmap::new(width as u32, height as u32);
        let mut canvas = canvas.ok_or(io::ErrorKind::OutOfMemory)?;
        canvas.fill(Color::WHITE);
        self.paint_grounds(&mut canvas);

        let mut drawing = Vec::new();
        self.write_over(&mut drawing, &Svg::default())?;
        let fonts = font::resolver(self.drawing.as_str());
        let resolvers = Resolvers { font: &fonts, ..Resolvers::default() };
        let tree = Tree::from_data(&drawing, &Options::default(), &resolvers);
        let zoom = Transform::from_scale(self.frame.zoom(), self.frame.zoom());
        resvg::render(&tree.map_err(io::Error::other)?, zoom, &mut canvas.as_mut());

        let pixels = canvas.pixels().iter().map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]);
        out.write_all(&encode(width, pixels)?)
    }

    /// Going through SVG, a large ground would be encoded only to be decoded and resampled.
    fn paint_grounds(&self, canvas: &mut Pixmap) {
        let (frame, width) = (self.frame, canvas.width() as usize);
        for (corner, colours) in &self.grounds {
            let [left, top] = corner.map(|place| (place * frame.zoom()).round() as usize);
            let lines = canvas.pixels_mut().chunks_mut(width).skip(top);
            for (y, line) in lines.take(frame.rows * frame.tile_pixels).enumerate() {
                let colours = &colours[y / frame.tile_pixels * frame.cols..][..frame.cols];
                for (pixels, colour) in line[left..].chunks_mut(frame.tile_pixels).zip(colours) {
                    let [red, green, blue] = colour.0;
                    pixels.fill(ColorU8::from_rgba(red, green, blue, u8::MAX).premultiply());
                }
            }
        }
    }
}

/// Into memory, because the encoder's error would hide what kind of failure a file had.
pub(super) fn encode(width: usize, pixels: impl Iterator<Item = [u8; 3]>) -> io::Result<Vec<u8>> {
    let (pixels, mut bytes): (Vec<_>, _) = (pixels.collect(), Vec::new());
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, (pixels.len() / width) as u32);
    encoder.set_color(png::ColorType::Rgb);
    // The filters help with photographs; flat colours compress better as they are.
    encoder.set_filter(png::Filter::NoFilter);
    let mut image = encoder.write_header()?;
    image.write_image_data(pixels.as_flattened())?;
    image.finish()?;
    Ok(bytes)
}
