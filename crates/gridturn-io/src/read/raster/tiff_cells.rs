//! Unpacks a TIFF's strips or tiles.
//!
//! The `tiff` crate reads only the tags for us. Its own unpacking (as of 0.11) refuses palette
//! images, which land cover is, inverts those where zero is white, and fails on some sound LZW
//! tiles at the right edge.

use std::io::Read;

use flate2::bufread::ZlibDecoder;
use tiff::decoder::ChunkType;
use tiff::decoder::ifd::Value as TagValue;
use tiff::tags::Tag;
use weezl::{BitOrder, decode::Configuration};

use super::cut_short;
use super::sample::{Kind, Sample};
use super::tiff_tags::{Tiff, damaged, number, optional};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::read::mask::Mask;
use crate::read::{unsupported, zstd};

const ZSTD: u64 = 50000;
const YCBCR: u64 = 6;
const PLANAR: u64 = 2;
const DIFFERENCES: u64 = 2;
const FLOAT_DIFFERENCES: u64 = 3;

/// A GeoTIFF made in this way keeps the values, the no-data, the mask and the place.
const REWRITE: &str = "convert it with `gdal_translate -co COMPRESS=DEFLATE IN OUT.tif`";

/// Fills the output from the packed bytes, if they are sound and enough. They may unpack to more,
/// up to the number given.
type Unpack = fn(&[u8], &mut [u8], usize) -> Option<()>;

/// How the cells are stored: in chunks, which are strips or tiles.
pub(super) struct Layout<'a> {
    pub rows: usize,
    pub cols: usize,
    pub bands: usize,
    pub sample: Sample,
    /// How many bands a chunk holds: all of them, or one.
    interleaved: usize,
    bits: usize,
    chunk_rows: usize,
    chunk_cols: usize,
    /// A sparse file leaves empty those that hold no data.
    chunks: Vec<&'a [u8]>,
    compression: u64,
    unpack: Unpack,
    predictor: u64,
}

impl<'a> Layout<'a> {
    pub fn read(tiff: &mut Tiff, file: &'a [u8], budget: &Budget) -> Result<Layout<'a>> {
        let compression = number(tiff, Tag::Compression, 1)?;
        let unpack = unpacker(compression)?;
        if number(tiff, Tag::Orientation, 1)? != 1 || number(tiff, Tag::FillOrder, 1)? != 1 {
            return Err(unsupported("a TIFF in an unusual orientation or bit order", REWRITE));
        }
        if number(tiff, Tag::PhotometricInterpretation, 1)? == YCBCR {
            return Err(unsupported("a TIFF in YCbCr colours", REWRITE));
        }
        // Only these compressions have a predictor; with others the tag is ignored.
        let predicts = matches!(compression, 5 | 8 | 32946 | ZSTD);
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
            unsupported(feature, "convert it with `gdal_translate -ot Float32 IN OUT.tif`")
        })?;

        let (cols, rows) = tiff.dimensions().map_err(damaged)?;
        let (chunk_cols, chunk_rows) = tiff.chunk_dimensions();
        let [rows, cols, chunk_rows, chunk_cols] =
            [rows, cols, chunk_rows, chunk_cols].map(|side| side as usize);
        let (starts, lengths) = match tiff.get_chunk_type() {
            ChunkType::Tile => (Tag::TileOffsets, Tag::TileByteCounts),
            ChunkType::Strip => (Tag::StripOffsets, Tag::StripByteCounts),
        };
        let bands = number(tiff, Tag::SamplesPerPixel, 1)? as usize;
        let is_planar = number(tiff, Tag::PlanarConfiguration, 1)? == PLANAR;
        let interleaved = if is_planar { 1 } else { bands };
        let planes = bands / interleaved;
        let count = rows.div_ceil(chunk_rows).saturating_mul(cols.div_ceil(chunk_cols) * planes);
        // The library makes 32 bytes of each number in a tag, before we make our lists of them.
        budget.rest().claim((count as u64).saturating_mul(64))?;
        let starts = optional(tiff, starts, TagValue::into_u64_vec)?;
        let lengths = optional(tiff, lengths, TagValue::into_u64_vec)?;
        let chunk = |(start, len): (u64, u64)| file.get(start as usize..)?.get(..len as usize);
        let chunks = starts.into_iter().zip(lengths).map(chunk).collect::<Option<Vec<_>>>();
        let chunks = chunks.filter(|chunks| chunks.len() == count).ok_or_else(cut_short)?;
        Ok(Layout {
            rows,
            cols,
            bands,
            sample,
            interleaved,
            bits,
            chunk_rows,
            chunk_cols,
            chunks,
            compression,
            unpack,
            predictor,
        })
    }

    /// The greatest value, where the values are unsigned and fit a byte.
    pub fn greatest_byte(&self) -> Option<u8> {
        (self.sample.kind == Kind::Unsigned && self.bits <= 8).then(|| u8::MAX >> (8 - self.bits))
    }

    /// Gives `take` the cells of a band in reading order, in pieces that lie within a row.
    ///
    /// It unpacks one row of chunks at a time, so that the whole raster is never held twice.
    pub fn cells(
        &self,
        band: usize,
        missing: f64,
        budget: &Budget,
        mut take: impl FnMut(&mut [f64]) -> Result<()>,
    ) -> Result<()> {
        let across = self.cols.div_ceil(self.chunk_cols);
        let per_plane = across * self.rows.div_ceil(self.chunk_rows);
        let plane = &self.chunks[band / self.interleaved * per_plane..][..per_plane];
        let (mut unpacked, mut scratch) = (vec![Vec::new(); across], Vec::new());
        let mut piece = [0.0; 512];
        for (top, chunks) in (0..self.rows).step_by(self.chunk_rows).zip(plane.chunks(across)) {
            let height = self.chunk_rows.min(self.rows - top);
            for (packed, bytes) in chunks.iter().zip(&mut unpacked) {
                self.unpack_chunk(packed, height, bytes, &mut scratch, budget)?;
            }
            for row in 0..height {
                for (left, bytes) in (0..self.cols).step_by(self.chunk_cols).zip(&unpacked) {
                    let width = self.chunk_cols.min(self.cols - left);
                    for col in (0..width).step_by(piece.len()) {
                        let len = piece.len().min(width - col);
                        let first = col * self.interleaved + band % self.interleaved;
                        match bytes.is_empty() {
                            true => piece[..len].fill(missing),
                            false => {
                                self.fill(&bytes[row * self.stride()..], first, &mut piece[..len])
                            }
                        }
                        take(&mut piece[..len])?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Reads a band as a mask or an opacity.
    pub fn hide_zeros(&self, band: usize, mask: &mut Mask, budget: &Budget) -> Result<()> {
        let mut cells = 0..;
        self.cells(band, 0.0, budget, |numbers| {
            let mut zeros = numbers.iter().zip(&mut cells).filter(|(number, _)| **number == 0.0);
            zeros.try_for_each(|(_, cell)| mask.hide(cell, self.rows * self.cols, budget))
        })
    }

    /// The bytes in one line of a chunk.
    fn stride(&self) -> usize {
        (self.chunk_cols.saturating_mul(self.interleaved * self.bits)).div_ceil(8)
    }

    /// Leaves the first `height` lines in `bytes`, or nothing if the file leaves the chunk out.
    fn unpack_chunk(
        &self,
        packed: &[u8],
        height: usize,
        bytes: &mut Vec<u8>,
        scratch: &mut Vec<u8>,
        budget: &Budget,
    ) -> Result<()> {
        bytes.clear();
        if packed.is_empty() {
            return Ok(());
        }
        // Zstandard packs 128 KiB into four bytes, and LZW is the tightest of the rest.
        let most_packed = if self.compression == ZSTD { 1 << 15 } else { 1 << 12 };
        let (stride, len) = (self.stride(), self.stride().saturating_mul(height));
        if len / most_packed > packed.len() {
            return Err(cut_short());
        }
        budget.resize(bytes, len)?;
        budget.resize(scratch, stride)?;
        let whole =
            stride.saturating_mul(self.chunk_rows).min(packed.len().saturating_mul(most_packed));
        if self.compression == ZSTD {
            budget.rest().claim(whole.saturating_mul(zstd::OVERHEAD) as u64)?;
        }
        (self.unpack)(packed, bytes, whole)
            .ok_or_else(|| Error::input("the TIFF's cells are damaged"))?;
        bytes.chunks_exact_mut(stride).for_each(|line| self.undo_predictor(line, scratch));
        Ok(())
    }

    fn undo_predictor(&self, line: &mut [u8], scratch: &mut [u8]) {
        let size = self.sample.size;
        if self.predictor == DIFFERENCES {
            // Each sample is stored less that of the pixel before. Adding by bytes suits every size.
            let pixel = size * self.interleaved;
            for start in (pixel..line.len()).step_by(size) {
                let mut sum = 0;
                for byte in 0..size {
                    let at = start + if self.sample.big_endian { size - 1 - byte } else { byte };
                    sum = (sum >> 8) + u16::from(line[at]) + u16::from(line[at - pixel]);
                    line[at] = sum as u8;
                }
            }
        } else if self.predictor == FLOAT_DIFFERENCES {
            // The line holds every sample's highest byte, then the next, each less the byte of the
            // pixel before.
            for at in self.interleaved..line.len() {
                line[at] = line[at].wrapping_add(line[at - self.interleaved]);
            }
            for (plane, bytes) in line.chunks_exact(line.len() / size).enumerate() {
                bytes.iter().enumerate().for_each(|(at, byte)| scratch[at * size + plane] = *byte);
            }
            line.copy_from_slice(scratch);
        }
    }

    /// The values of one band from sample `first` of a line on.
    fn fill(&self, line: &[u8], first: usize, numbers: &mut [f64]) {
        let (bits, step) = (self.bits, self.interleaved);
        if bits >= 8 {
            return self.sample.fill(&line[first * self.sample.size..], step, numbers);
        }
        for (number, at) in numbers.iter_mut().zip((first..).step_by(step)) {
            *number = (line[at * bits / 8] << (at * bits % 8) >> (8 - bits)).into();
        }
    }
}

fn unpacker(compression: u64) -> Result<Unpack> {
    let name = match compression {
        1 => return Ok(|mut packed, out, _| packed.read_exact(out).ok()),
        5 => return Ok(|packed, out, _| lzw(packed, out)),
        8 | 32946 => return Ok(|packed, out, _| ZlibDecoder::new(packed).read_exact(out).ok()),
        32773 => return Ok(|packed, out, _| pack_bits(packed, out)),
        ZSTD => return Ok(|packed, out, most| zstd::unpack(packed, most)?.read_exact(out).ok()),
        2..=4 => "CCITT fax".into(),
        6 | 7 => "JPEG".into(),
        34887 => "LERC".into(),
        34925 => "LZMA".into(),
        50001 => "WebP".into(),
        50002 | 52546 => "JPEG XL".into(),
        code => format!("type {code}"),
    };
    Err(unsupported(format!("{name} compression"), REWRITE))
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
