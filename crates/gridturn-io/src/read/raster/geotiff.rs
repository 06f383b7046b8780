//! GeoTIFF rasters of one band.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use tiff::TiffError;
use tiff::decoder::ifd::Value;
use tiff::decoder::{ChunkType, Decoder, Limits};
use tiff::tags::Tag;

use super::cut_short;
use super::geokeys::{georef, optional};
use super::sample::{Kind, Sample};
use crate::Map;
use crate::error::{Error, Result};
use crate::read::budget::Budget;
use crate::read::canvas::Canvas;
use crate::read::meaning::{Convention, Meanings};
use crate::read::spelling::quoted;
use crate::read::value::Value as Cell;
use crate::read::{Context, Notes, unsupported};

type Tiff<'a> = Decoder<AsGrey<'a>>;

const GDAL_METADATA: Tag = Tag::Unknown(42112);
/// LZW, the tightest of the compressions, packs fewer bytes than this into one.
const MOST_PACKED: u64 = 4096;

pub fn decode(bytes: &[u8], context: &mut Context) -> Result<Map> {
    // Every length is checked against the file and the budget here instead.
    let mut limits = Limits::default();
    limits.intermediate_buffer_size = usize::MAX;
    let mut tiff = Decoder::new(AsGrey::new(bytes)).map_err(damaged)?.with_limits(limits);
    refuse_unsupported(&mut tiff)?;
    let layout = Layout::read(&mut tiff, bytes.len() as u64)?;
    let georef = georef(&mut tiff, &mut context.notes)?;
    let nodata = match optional(&mut tiff, Tag::GdalNodata, Value::into_string)?.trim() {
        "" => None,
        text => Some(text.parse().map_err(|_| {
            Error::input(format!("the no-data value {} is not a number", quoted(text)))
        })?),
    };
    let round = |number| layout.sample.round(number);
    let meanings =
        Meanings::new(Convention::Raster, context.options).with_nodata(nodata).rounded(round);
    let mut canvas = Canvas::new(meanings, context.budget).expecting(layout.rows, layout.cols)?;
    layout.paint(&mut tiff, nodata.map_or(0.0, round), &mut canvas, context.budget)?;
    look_at_later_images(&mut tiff, &mut context.notes)?;
    Ok(Map::new(canvas.finish()?, georef))
}

fn number(tiff: &mut Tiff, tag: Tag, default: u64) -> Result<u64> {
    Ok(optional(tiff, tag, Value::into_u64_vec)?.first().copied().unwrap_or(default))
}

fn refuse_unsupported(tiff: &mut Tiff) -> Result<()> {
    let bands = number(tiff, Tag::SamplesPerPixel, 1)?;
    if bands != 1 {
        return Err(unsupported(
            format!("a TIFF of {bands} bands"),
            "pick one with `gdal_translate -b 1`",
        ));
    }
    let compression = match number(tiff, Tag::Compression, 1)? {
        1 | 5 | 8 | 32773 | 32946 => None,
        2..=4 => Some("CCITT fax".into()),
        6 | 7 => Some("JPEG".into()),
        34887 => Some("LERC".into()),
        34925 => Some("LZMA".into()),
        50000 => Some("Zstandard".into()),
        code => Some(format!("type {code}")),
    };
    if let Some(name) = compression {
        let remedy = "convert it with `gdal_translate -co COMPRESS=DEFLATE`";
        return Err(unsupported(format!("{name} compression"), remedy));
    }
    if number(tiff, Tag::Orientation, 1)? != 1 || number(tiff, Tag::FillOrder, 1)? != 1 {
        return Err(unsupported("a TIFF in an unusual orientation or bit order", "save it again"));
    }
    let metadata = optional(tiff, GDAL_METADATA, Value::into_string).unwrap_or_default();
    let differs = |role: &str, usual: f64| {
        let value = metadata.split_once(role).and_then(|(_, rest)| rest.split(['>', '<']).nth(1));
        value.is_some_and(|value| value.trim().parse() != Ok(usual))
    };
    if differs("role=\"scale\"", 1.0) || differs("role=\"offset\"", 0.0) {
        let remedy = "apply them with `gdal_translate -unscale -ot Float32`";
        return Err(unsupported("a band with a scale or an offset", remedy));
    }
    Ok(())
}

/// Overviews do not matter, but a mask would hold walls.
fn look_at_later_images(tiff: &mut Tiff, notes: &mut Notes) -> Result<()> {
    let mut pages = 1;
    for _ in 0..64 {
        if !tiff.more_images() || tiff.next_image().is_err() {
            break;
        }
        match number(tiff, Tag::NewSubfileType, 0)? {
            kind if kind & 4 != 0 => {
                let remedy = "turn it into no-data with `gdalwarp -dstnodata VALUE`";
                return Err(unsupported("a mask band", remedy));
            }
            kind => pages += 1 - (kind & 1),
        }
    }
    if pages > 1 {
        notes.add(format_args!("read only the first of {pages} pages"));
    }
    Ok(())
}

/// How the cells are stored: in chunks, which are strips or tiles.
struct Layout {
    rows: usize,
    cols: usize,
    chunk_rows: usize,
    chunk_cols: usize,
    /// The packed length of each chunk. A sparse file leaves out those with no data.
    lengths: Vec<u64>,
    bits: usize,
    sample: Sample,
}

impl Layout {
    fn read(tiff: &mut Tiff, file_len: u64) -> Result<Layout> {
        let bits = number(tiff, Tag::BitsPerSample, 1)? as usize;
        // The decoder gives samples in the machine's own byte order.
        let sample = |kind, size| Sample::new(kind, size, cfg!(target_endian = "big"));
        let sample = match (number(tiff, Tag::SampleFormat, 1)?, bits) {
            (1, 1 | 2 | 4 | 8 | 16 | 32 | 64) => sample(Kind::Unsigned, bits.div_ceil(8)),
            (2, 8 | 16 | 32 | 64) => sample(Kind::Signed, bits / 8),
            (3, 16 | 32 | 64) => sample(Kind::Float, bits / 8),
            _ => None,
        };
        let sample = sample.ok_or_else(|| {
            let feature = format!("a sample type that is complex or has {bits} bits");
            unsupported(feature, "convert it with `gdal_translate -ot Float32`")
        })?;
        let (cols, rows) = tiff.dimensions().map_err(damaged)?;
        let (chunk_cols, chunk_rows) = tiff.chunk_dimensions();
        let [rows, cols, chunk_rows, chunk_cols] =
            [rows, cols, chunk_rows.min(rows), chunk_cols].map(|side| side as usize);
        let tiled = tiff.get_chunk_type() == ChunkType::Tile;
        let tag = if tiled { Tag::TileByteCounts } else { Tag::StripByteCounts };
        let lengths = optional(tiff, tag, Value::into_u64_vec)?;
        if lengths.len() != rows.div_ceil(chunk_rows) * cols.div_ceil(chunk_cols)
            || lengths.iter().any(|&len| len > file_len)
        {
            return Err(cut_short());
        }
        Ok(Layout { rows, cols, chunk_rows, chunk_cols, lengths, bits, sample })
    }

    /// Unpacks one row of chunks at a time, so that the whole raster is never held twice.
    fn paint(
        &self,
        tiff: &mut Tiff,
        missing: f64,
        canvas: &mut Canvas,
        budget: &Budget,
    ) -> Result<()> {
        let across = self.cols.div_ceil(self.chunk_cols);
        let width = |at: usize| self.chunk_cols.min(self.cols - at * self.chunk_cols);
        let stride = |cols: usize| (cols * self.bits).div_ceil(8);
        let mut chunks = vec![Vec::new(); across];
        for (band, lengths) in self.lengths.chunks(across).enumerate() {
            let height = self.chunk_rows.min(self.rows - band * self.chunk_rows);
            for (at, (chunk, &packed)) in chunks.iter_mut().zip(lengths).enumerate() {
                chunk.clear();
                if packed > 0 {
                    if stride(self.chunk_cols).saturating_mul(height) as u64 > packed * MOST_PACKED
                    {
                        return Err(cut_short());
                    }
                    budget.admit(stride(self.chunk_cols) as u64)?;
                    budget.resize(chunk, stride(width(at)) * height)?;
                    tiff.read_chunk_bytes((band * across + at) as u32, chunk).map_err(damaged)?;
                }
            }
            for row in 0..height {
                for (at, chunk) in chunks.iter().enumerate() {
                    let line = chunk.get(row * stride(width(at))..).filter(|line| !line.is_empty());
                    for col in 0..width(at) {
                        canvas
                            .push(Cell::Number(line.map_or(missing, |line| self.get(line, col))))?;
                    }
                }
                canvas.end_row()?;
            }
        }
        Ok(())
    }

    #[inline]
    fn get(&self, line: &[u8], col: usize) -> f64 {
        match self.bits {
            bits @ ..8 => (line[col * bits / 8] << (col * bits % 8) >> (8 - bits)).into(),
            _ => self.sample.get(line, col),
        }
    }
}

pub(super) fn damaged(error: TiffError) -> Error {
    match error {
        TiffError::IoError(error) if error.kind() == io::ErrorKind::UnexpectedEof => cut_short(),
        error => Error::input(format!("the TIFF cannot be read: {error}")),
    }
}

/// A TIFF that says its samples are grey levels, whatever the file says.
///
/// We want the stored numbers. The decoder refuses them where they index a palette, as land
/// cover does, and inverts them where zero is white.
struct AsGrey<'a> {
    file: Cursor<&'a [u8]>,
    /// Where the low byte of `PhotometricInterpretation` is.
    place: Option<usize>,
}

impl AsGrey<'_> {
    fn new(bytes: &[u8]) -> AsGrey<'_> {
        let big_endian = bytes.starts_with(b"MM");
        let number = |at: usize, size: usize| {
            let sample = Sample::new(Kind::Unsigned, size, big_endian)?;
            Some(sample.get(bytes.get(at..)?.get(..size)?, 0) as usize)
        };
        let find = || {
            // BigTIFF has wider offsets and counts.
            let (word, count_size) = if number(2, 2)? == 43 { (8, 8) } else { (4, 2) };
            let directory = number(word, word)?;
            let count = number(directory, count_size)?.min(bytes.len());
            let mut entries = (0..count).map(|at| directory + count_size + at * (4 + 2 * word));
            let tag = usize::from(Tag::PhotometricInterpretation.to_u16());
            let entry = entries.find(|&entry| number(entry, 2) == Some(tag))?;
            Some(entry + 4 + word + usize::from(big_endian))
        };
        AsGrey { file: Cursor::new(bytes), place: find() }
    }
}

impl Read for AsGrey<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const BLACK_IS_ZERO: u8 = 1;
        let start = self.file.position() as usize;
        let len = self.file.read(buffer)?;
        if let Some(byte) =
            self.place.and_then(|place| buffer[..len].get_mut(place.checked_sub(start)?))
        {
            *byte = BLACK_IS_ZERO;
        }
        Ok(len)
    }
}

impl Seek for AsGrey<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}
