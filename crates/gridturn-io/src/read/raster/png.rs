//! PNG images.

use std::io::Cursor;

use png::{BitDepth, Decoder, DecodingError, Transformations};

use super::cut_short;
use super::image::{Image, RowReader};
use crate::budget::Budget;
use crate::error::{Error, Result};

/// Deflate packs at most 1032 bytes into one.
const MOST_PACKED: u64 = 1032;

pub(super) fn open<'a>(bytes: &'a [u8], budget: &Budget) -> Result<Image<'a>> {
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(damaged)?;
    let (rows, cols) = (header.height as usize, header.width as usize);
    let row_bytes = cols as u64 * header.bits_per_pixel() as u64 / 8;
    if row_bytes.saturating_mul(rows as u64) > bytes.len() as u64 * MOST_PACKED {
        return Err(cut_short());
    }
    // The decoder holds a few rows of its own, at up to eight bytes a pixel.
    budget.admit(cols as u64 * 32)?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let (colour, depth) = reader.output_color_type();
    let wide = depth == BitDepth::Sixteen;
    let append = move |row: &[u8], samples: &mut Vec<u16>| match wide {
        true => samples.extend(row.as_chunks().0.iter().map(|pair| u16::from_be_bytes(*pair))),
        false => samples.extend(row.iter().map(|&byte| u16::from(byte))),
    };
    let next_row: RowReader = if reader.info().interlaced {
        // No row is whole until the last pass.
        let mut frame = Vec::new();
        budget.resize(&mut frame, reader.output_buffer_size().unwrap_or(usize::MAX))?;
        let stride = reader.next_frame(&mut frame).map_err(damaged)?.line_size;
        let mut starts = (0..).map(move |row| row * stride);
        Box::new(move |samples| {
            let row = starts.next().and_then(|start| frame.get(start..start + stride));
            row.map(|row| append(row, samples)).ok_or_else(cut_short)
        })
    } else {
        Box::new(move |samples| {
            let row = reader.next_row().map_err(damaged)?;
            row.map(|row| append(row.data(), samples)).ok_or_else(cut_short)
        })
    };
    let white = if wide { u16::MAX } else { 255 };
    Ok(Image { rows, cols, white, channels: colour.samples(), next_row })
}

fn damaged(error: DecodingError) -> Error {
    Error::input(format!("the PNG cannot be read: {error}"))
}
