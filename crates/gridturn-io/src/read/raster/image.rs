//! Images as maps: what PNG and PGM share.

use super::{png, pnm};
use crate::Map;
use crate::budget::Budget;
use crate::error::Result;
use crate::message::{Advice, message};
use crate::read::canvas::Canvas;
use crate::read::meaning::{Convention, Meanings};
use crate::read::{Cells, Context, Format};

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
        if format == Format::Png { png::open(bytes, budget) } else { pnm::open(bytes) }
    }

    pub fn paint<'b>(
        mut self,
        meanings: Meanings,
        budget: &'b Budget,
        grey: impl Fn(Pixel) -> f64,
    ) -> Result<Canvas<'b>> {
        let mut canvas = Canvas::new(meanings, budget).expecting(self.rows, self.cols)?;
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
    let weights = context.options.cells == Some(Cells::Weights);
    let meanings = Meanings::new(Convention::Image { white }, context.options);
    let canvas = image.paint(meanings, context.budget, |[red, green, blue, opacity]| {
        // The luma of ITU-R BT.601, as most programs make grey.
        let luma =
            (299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue) + 500) / 1000;
        match f64::from(luma) {
            _ if weights && opacity == 0 => f64::NAN,
            level if weights || opacity == opaque => level,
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
    canvas.finish()
}
