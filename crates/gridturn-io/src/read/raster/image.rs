//! Images as maps: what PNG, PGM and BMP share.

use super::band::{self, Band};
use super::side;
use crate::Map;
use crate::budget::Budget;
use crate::error::Result;
use crate::message::{Advice, message};
use crate::read::canvas::Canvas;
use crate::read::meaning::{Convention, Meanings};
use crate::read::value::Precision;
use crate::read::{Cells, Context, Format, left_out};

/// Red, green, blue and opacity, each from 0 to the image's white.
pub(super) type Pixel = [u16; 4];

/// An image whose header has been read.
pub(super) struct Image<'a> {
    pub rows: usize,
    pub cols: usize,
    pub white: u16,
    /// Grey, grey and opacity, colour, or colour and opacity.
    pub channels: usize,
    /// Appends the samples of the next row.
    pub next_row: RowReader<'a>,
}

pub(super) type RowReader<'a> = Box<dyn FnMut(&mut Vec<u16>) -> Result<()> + 'a>;

impl<'a> Image<'a> {
    pub fn open(bytes: &'a [u8], format: Format, budget: &Budget) -> Result<Image<'a>> {
        match format {
            Format::Png => super::png::open(bytes, budget),
            #[cfg(feature = "pgm")]
            Format::Pgm => super::pnm::open(bytes),
            #[cfg(feature = "bmp")]
            Format::Bmp => super::bmp::open(bytes, budget),
            _ => Err(left_out(format)),
        }
    }

    pub fn paint<'b>(
        mut self,
        canvas: Canvas<'b>,
        budget: &Budget,
        mut grey: impl FnMut(Pixel) -> f64,
    ) -> Result<Canvas<'b>> {
        let mut canvas = canvas.expecting(self.rows, self.cols)?;
        let mut samples = Vec::new();
        budget.reserve(&mut samples, self.cols * self.channels)?;
        for _ in 0..self.rows {
            samples.clear();
            (self.next_row)(&mut samples)?;
            canvas.row(samples.chunks_exact(self.channels).map(|pixel| match *pixel {
                [level] => grey([level, level, level, self.white]),
                [level, opacity] => grey([level, level, level, opacity]),
                _ => grey([pixel[0], pixel[1], pixel[2], *pixel.get(3).unwrap_or(&self.white)]),
            }))?;
        }
        Ok(canvas)
    }
}

pub fn decode(bytes: &[u8], format: Format, context: &mut Context) -> Result<Map> {
    let image = Image::open(bytes, format, context.budget)?;
    let (opaque, white) = (image.white, f64::from(image.white));
    let weights = matches!(context.options.cells, Some(Cells::Weights | Cells::Elevation));
    let colours = if image.channels < 3 { 1 } else { 3 };
    let chosen = band::chosen(context.options, colours)?;
    let auxiliary = side::auxiliary(chosen.unwrap_or(0), context)?;
    let band = match auxiliary.band {
        // What is said of one colour does not hold for a grey that is made of three.
        _ if colours > 1 && chosen.is_none() => Band::default(),
        band if weights => band,
        Band { nodata, .. } => Band { nodata, ..Band::default() },
    };
    let scaling = band.scaling(Precision::Exact);
    let meanings = Meanings::new(Convention::Image { white }, context.options);
    let canvas = Canvas::new(band.declare(meanings, Precision::Exact), context.budget)
        .with_mask(side::mask(chosen.unwrap_or(0), (image.rows, image.cols), context)?);
    let canvas = image.paint(canvas, context.budget, |pixel| {
        let [red, green, blue, _] = pixel.map(u32::from);
        let opacity = pixel[3];
        // The luma of ITU-R BT.601, as most programs make grey.
        let luma = (299 * red + 587 * green + 114 * blue + 500) / 1000;
        match f64::from(chosen.map_or(luma, |band| pixel[band].into())) {
            _ if weights && opacity == 0 => f64::NAN,
            level if weights => scaling.map_or(level, |scaling| scaling.apply(level)),
            level if opacity == opaque => level,
            // A drawing is seen on white paper.
            level => (white - (white - level) * f64::from(opacity) / white).round(),
        }
    })?;
    if canvas.is_all_walls() {
        context.notes.add(message![
            "every pixel is a wall; if the levels are classes, name them, as in ",
            Advice::text("legend", "0=open,1=wall")
        ]);
    }
    let georef = auxiliary.place(None, context)?;
    let georef = georef.map(|georef| auxiliary.with_system(georef, context)).transpose()?;
    canvas.finish(&mut context.found)?.placed(georef)
}
