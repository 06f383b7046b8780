//! Unpacks a TIFF's strips or tiles.
//!
//! The `tiff` crate reads only the tags for us. Its own unpacking (as of 0.11) refuses palette
//! images, which land cover is, inverts those where zero is white, and fails on some sound LZW
//! tiles at the right edge.

use std::io::Read;

use tiff::decoder::ChunkType;
use tiff::decoder::ifd::Value as TagValue;
use tiff::tags::Tag;
use weezl::{BitOrder, decode::Configuration};

use super::cut_short;
use super::sample::{Kind, Sample};
use super::tiff_tags::{Tiff, damaged, number, optional};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::read::canvas::Canvas;
use crate::read::unsupported;
use crate::read::value::Value;

/// LZW, the tightest of the compressions, packs fewer bytes than this into one.
const MOST_PACKED: usize = 4096;
const DIFFERENCES: u64 = 2;
const FLOAT_DIFFERENCES: u64 = 3;

/// Fills the output from the packed bytes, if they are sound and enough.
type Unpack = fn(&[u8], &mut [u8]) -> Option<()>;

/// How the cells are stored: in chunks, which are strips or tiles.
pub(super) struct Layout<'a> {
    pub rows: usize,
    pub cols: usize,
    pub sample: Sample,
    bits: usize,
    chunk_rows: usize,
    chunk_cols: usize,
    /// A sparse file leaves empty those that hold no data.
    chunks: Vec<&'a [u8]>,
    unpack: Unpack,
    predictor: u64,
}

impl<'a> Layout<'a> {
    pub fn read(tiff: &mut Tiff, file: &'a [u8]) -> Result<Layout<'a>> {
        let compression = number(tiff, Tag::Compression, 1)?;
        // Only these compressions have a predictor; with others the tag is ignored.
        let predicts = matches!(compression, 5 | 8 | 32946);
        let predictor = if predicts { number(tiff, Tag::Predictor, 1)? } else { 1 };
        let bits = number(tiff, Tag::BitsPerSample, 1)? as usize;
        let big_endian = file.starts_with(b"MM") || predictor == FLOAT_DIFFERENCES;
        let sample = match (number(tiff, Tag::SampleFormat, 1)?, bits) {
            (1, 1 | 2 | 4) if predictor == 1 => Sample::new(Kind::Unsigned, 1, big_endian),
            (1, 8 | 16 | 32 | 64) => Sample::new(Kind::Unsigned, bits / 8, big_endian),
            (2, 8 | 16 | 32 | 64) => Sample::new(Kind::Signed, bits / 8, big_endian),
            (3, 16 | 32 | 64) => Sample::new(Kind::Float, bits / 8, big_endian),
            _ => None,
        };
        let sample = sample.ok_or_else(|| {
            let feature = format!("a sample type that is complex or has {bits} bits");
            unsupported(feature, "convert it with `gdal_translate -ot Float32`")
        })?;

        let (cols, rows) = tiff.dimensions().map_err(damaged)?;
        let (chunk_cols, chunk_rows) = tiff.chunk_dimensions();
        let [rows, cols, chunk_rows, chunk_cols] =
            [rows, cols, chunk_rows, chunk_cols].map(|side| side as usize);
        let (starts, lengths) = match tiff.get_chunk_type() {
            ChunkType::Tile => (Tag::TileOffsets, Tag::TileByteCounts),
            ChunkType::Strip => (Tag::StripOffsets, Tag::StripByteCounts),
        };
        let starts = optional(tiff, starts, TagValue::into_u64_vec)?;
        let lengths = optional(tiff, lengths, TagValue::into_u64_vec)?;
        let chunk = |(start, len): (u64, u64)| file.get(start as usize..)?.get(..len as usize);
        let chunks = starts.into_iter().zip(lengths).map(chunk).collect::<Option<Vec<_>>>();
        let count = rows.div_ceil(chunk_rows) * cols.div_ceil(chunk_cols);
        let chunks = chunks.filter(|chunks| chunks.len() == count).ok_or_else(cut_short)?;
        let unpack = unpacker(compression)?;
        Ok(Layout { rows, cols, sample, bits, chunk_rows, chunk_cols, chunks, unpack, predictor })
    }

    /// Unpacks one row of chunks at a time, so that the whole raster is never held twice.
    pub fn paint(&self, missing: f64, canvas: &mut Canvas, budget: &Budget) -> Result<()> {
        let across = self.cols.div_ceil(self.chunk_cols);
        let stride = (self.chunk_cols * self.bits).div_ceil(8);
        let (mut unpacked, mut scratch) = (vec![Vec::new(); across], Vec::new());
        for (band, chunks) in self.chunks.chunks(across).enumerate() {
            let height = self.chunk_rows.min(self.rows - band * self.chunk_rows);
            for (packed, bytes) in chunks.iter().zip(&mut unpacked) {
                bytes.clear();
                if packed.is_empty() {
                    continue;
                }
                if stride.saturating_mul(height) / MOST_PACKED > packed.len() {
                    return Err(cut_short());
                }
                budget.resize(bytes, stride * height)?;
                budget.resize(&mut scratch, stride)?;
                (self.unpack)(packed, bytes)
                    .ok_or_else(|| Error::input("the TIFF's cells are damaged"))?;
                bytes
                    .chunks_exact_mut(stride)
                    .for_each(|line| self.undo_predictor(line, &mut scratch));
            }
            for row in 0..height {
                for (at, bytes) in unpacked.iter().enumerate() {
                    let line = bytes.get(row * stride..).filter(|line| !line.is_empty());
                    for col in 0..self.chunk_cols.min(self.cols - at * self.chunk_cols) {
                        canvas.push(Value::Number(
                            line.map_or(missing, |line| self.get(line, col)),
                        ))?;
                    }
                }
                canvas.end_row()?;
            }
        }
        Ok(())
    }

    fn undo_predictor(&self, line: &mut [u8], scratch: &mut [u8]) {
        let size = self.sample.size;
        if self.predictor == DIFFERENCES {
            // Each sample is stored less the one before it. Adding by bytes suits every size.
            for start in (size..line.len()).step_by(size) {
                let mut sum = 0;
                for byte in 0..size {
                    let at = start + if self.sample.big_endian { size - 1 - byte } else { byte };
                    sum = (sum >> 8) + u16::from(line[at]) + u16::from(line[at - size]);
                    line[at] = sum as u8;
                }
            }
        } else if self.predictor == FLOAT_DIFFERENCES {
            // The line holds every sample's highest byte, then the next, each less the byte before.
            let mut sum = 0u8;
            for (plane, bytes) in line.chunks_exact(self.chunk_cols).enumerate() {
                for (col, byte) in bytes.iter().enumerate() {
                    sum = sum.wrapping_add(*byte);
                    scratch[col * size + plane] = sum;
                }
            }
            line.copy_from_slice(scratch);
        }
    }

    #[inline]
    fn get(&self, line: &[u8], col: usize) -> f64 {
        match self.bits {
            bits @ ..8 => (line[col * bits / 8] << (col * bits % 8) >> (8 - bits)).into(),
            _ => self.sample.get(line, col),
        }
    }
}

fn unpacker(compression: u64) -> Result<Unpack> {
    let name = match compression {
        1 => return Ok(|mut packed, out| packed.read_exact(out).ok()),
        5 => return Ok(lzw),
        8 | 32946 => {
            return Ok(|packed, out| {
                flate2::bufread::ZlibDecoder::new(packed).read_exact(out).ok()
            });
        }
        32773 => return Ok(pack_bits),
        2..=4 => "CCITT fax".into(),
        6 | 7 => "JPEG".into(),
        34887 => "LERC".into(),
        34925 => "LZMA".into(),
        50000 => "Zstandard".into(),
        code => format!("type {code}"),
    };
    Err(unsupported(
        format!("{name} compression"),
        "convert it with `gdal_translate -co COMPRESS=DEFLATE`",
    ))
}

fn lzw(mut packed: &[u8], mut out: &mut [u8]) -> Option<()> {
    let configuration = Configuration::with_tiff_size_switch(BitOrder::Msb, 8);
    let mut decoder = configuration.with_yield_on_full_buffer(true).build();
    // The decoder may spend a call on a clear code that it had read ahead, so one idle call is no end.
    let mut idle = 0;
    while !out.is_empty() && idle < 8 {
        let step = decoder.decode_bytes(packed, out);
        step.status.ok()?;
        idle = if step.consumed_in + step.consumed_out == 0 { idle + 1 } else { 0 };
        (packed, out) = (&packed[step.consumed_in..], &mut out[step.consumed_out..]);
    }
    out.is_empty().then_some(())
}

fn pack_bits(mut packed: &[u8], mut out: &mut [u8]) -> Option<()> {
    while !out.is_empty() {
        match usize::from(*packed.split_off_first()?) {
            128 => {}
            len @ ..128 => out.split_off_mut(..=len)?.copy_from_slice(packed.split_off(..=len)?),
            code => out.split_off_mut(..257 - code)?.fill(*packed.split_off_first()?),
        }
    }
    Some(())
}
