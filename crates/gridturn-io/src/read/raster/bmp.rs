//! BMP images.

use std::io::Cursor;

use image::codecs::bmp::BmpDecoder;
use image::{ImageDecoder, ImageError};

use super::cut_short;
use super::image::Image;
use crate::budget::Budget;
use crate::error::{Error, Result};

/// A run of 255 pixels takes two bytes.
const MOST_PACKED: u64 = 128;

pub(super) fn open<'a>(bytes: &[u8], budget: &Budget) -> Result<Image<'a>> {
    let decoder = BmpDecoder::new(Cursor::new(bytes)).map_err(damaged)?;
    let (cols, rows) = decoder.dimensions();
    if u64::from(rows) * u64::from(cols) > bytes.len() as u64 * MOST_PACKED {
        return Err(cut_short());
    }
    let (rows, cols) = (rows as usize, cols as usize);
    let channels = usize::from(decoder.color_type().channel_count());
    // The rows are stored from the bottom up, so none can be used until all are read.
    let mut frame = Vec::new();
    budget.resize(&mut frame, rows * cols * channels)?;
    decoder.read_image(&mut frame).map_err(damaged)?;
    let mut levels = frame.into_iter().map(u16::from);
    let next_row = Box::new(move |samples: &mut Vec<u16>| {
        samples.extend(levels.by_ref().take(cols * channels));
        Ok(())
    });
    Ok(Image { rows, cols, white: 255, channels, next_row })
}

fn damaged(error: ImageError) -> Error {
    Error::input(format!("the BMP cannot be read: {error}"))
}
