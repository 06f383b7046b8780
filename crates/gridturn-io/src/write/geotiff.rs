//! Fields and corridors as GeoTIFF: Deflate, with a band for each end, layer and heading. Costs are
//! 64-bit floats, and what names a cell or an end is a 32-bit integer.

use std::io::{self, Seek, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;
use tiff::encoder::{DirectoryEncoder, TiffEncoder, TiffKind};
use tiff::tags::{
    CompressionMethod, PhotometricInterpretation, PlanarConfiguration, SampleFormat, Tag,
};
use tiff::{TiffError, TiffResult};

use super::NO_DATA;
use super::file::Target;
use crate::GeoKeys;
use crate::answer::{Band, Raster};
use crate::error::{Error, ErrorKind, Result};
use crate::world::World;

const STRIP_BYTES: usize = 1 << 18;
/// Plain TIFF ends at 4 GiB, and how well the costs compress is not known in advance.
const BIG_BYTES: u64 = 4_000_000_000;
const GDAL_METADATA: Tag = Tag::Unknown(42112);

pub(super) fn save(
    target: &Target,
    world: &World,
    keys: Option<&GeoKeys>,
    raster: &Raster,
) -> Result<()> {
    let bands = raster.bands();
    if bands.len() > usize::from(u16::MAX) {
        let cause = format!("a GeoTIFF holds 65535 bands, not {}; use .npy", bands.len());
        return Err(Error::new(ErrorKind::Limit, cause));
    }
    let bytes = 8 * raster.rows as u64 * raster.cols as u64 * bands.len() as u64;
    target.write(|out| {
        let written = match bytes < BIG_BYTES {
            true => TiffEncoder::new(out).and_then(|tiff| write(tiff, world, keys, raster, &bands)),
            false => {
                TiffEncoder::new_big(out).and_then(|tiff| write(tiff, world, keys, raster, &bands))
            }
        };
        written.map_err(|error| match error {
            TiffError::IoError(error) => error,
            other => io::Error::other(other),
        })
    })
}

/// The crate's image encoder takes only a fixed number of bands, so the strips are written here.
fn write<W: Write + Seek, K: TiffKind>(
    mut tiff: TiffEncoder<W, K>,
    world: &World,
    keys: Option<&GeoKeys>,
    raster: &Raster,
    bands: &[Band],
) -> TiffResult<()> {
    let mut image = tiff.image_directory()?;
    let strip_rows = (STRIP_BYTES / (8 * raster.cols)).clamp(1, raster.rows);
    let (mut offsets, mut lengths) = (Vec::new(), Vec::new());
    for &band in bands {
        for top in (0..raster.rows).step_by(strip_rows) {
            let rows = top..raster.rows.min(top + strip_rows);
            let strip = compress(rows.flat_map(|row| raster.row(band, row)), raster.has_costs())?;
            offsets.push(K::convert_offset(image.write_data(&strip[..])?)?);
            lengths.push(K::convert_offset(strip.len() as u64)?);
        }
    }
    image.write_tag(Tag::ImageWidth, raster.cols as u32)?;
    image.write_tag(Tag::ImageLength, raster.rows as u32)?;
    image.write_tag(Tag::RowsPerStrip, strip_rows as u32)?;
    image.write_tag(Tag::StripOffsets, K::convert_slice(&offsets))?;
    image.write_tag(Tag::StripByteCounts, K::convert_slice(&lengths))?;
    image.write_tag(Tag::Compression, CompressionMethod::Deflate)?;
    describe(&mut image, bands, raster.has_costs())?;
    place(&mut image, world, keys)?;
    image.finish()
}

fn compress(values: impl Iterator<Item = f64>, are_costs: bool) -> io::Result<Vec<u8>> {
    let stored = values.map(|value| if value.is_finite() { value } else { NO_DATA.into() });
    // The encoder declares the machine's own byte order.
    let bytes = match are_costs {
        true => stored.map(f64::to_ne_bytes).collect::<Vec<_>>().into_flattened(),
        false => stored.flat_map(|value| (value as i32).to_ne_bytes()).collect(),
    };
    // The next level takes three times as long over real costs, to save a fortieth.
    let mut strip = ZlibEncoder::new(Vec::new(), Compression::fast());
    strip.write_all(&bytes)?;
    let mut strip = strip.finish()?;
    // Whatever follows must start at an even offset.
    strip.resize(strip.len().next_multiple_of(2), 0);
    Ok(strip)
}

fn describe<W: Write + Seek, K: TiffKind>(
    image: &mut DirectoryEncoder<W, K>,
    bands: &[Band],
    are_costs: bool,
) -> TiffResult<()> {
    let count = bands.len();
    let (bits, format) =
        if are_costs { (64_u16, SampleFormat::IEEEFP) } else { (32, SampleFormat::Int) };
    image.write_tag(Tag::PhotometricInterpretation, PhotometricInterpretation::BlackIsZero)?;
    image.write_tag(Tag::SamplesPerPixel, count as u16)?;
    image.write_tag(Tag::BitsPerSample, &vec![bits; count][..])?;
    image.write_tag(Tag::SampleFormat, &vec![format; count][..])?;
    if count > 1 {
        image.write_tag(Tag::PlanarConfiguration, PlanarConfiguration::Planar)?;
        image.write_tag(Tag::ExtraSamples, &vec![0_u16; count - 1][..])?;
    }
    let item = |(place, band): (usize, &Band)| {
        let end = band.end.map(|end| format!(" end {end}")).unwrap_or_default();
        let layer = band.layer.map(|layer| format!(" layer {layer}")).unwrap_or_default();
        let name = band.quantity.name();
        let heading = band.heading.map(|(_, name)| format!(" {name}")).unwrap_or_default();
        format!(
            r#"<Item name="DESCRIPTION" sample="{place}" role="description">{name}{end}{layer}{heading}</Item>"#
        )
    };
    let names: String = bands.iter().enumerate().map(item).collect();
    image.write_tag(Tag::GdalNodata, NO_DATA.to_string().as_str())?;
    image.write_tag(GDAL_METADATA, format!("<GDALMetadata>{names}</GDALMetadata>").as_str())
}

fn place<W: Write + Seek, K: TiffKind>(
    image: &mut DirectoryEncoder<W, K>,
    world: &World,
    keys: Option<&GeoKeys>,
) -> TiffResult<()> {
    let t = world.transform;
    if world.is_north_up() {
        image.write_tag(Tag::ModelPixelScaleTag, &[t[1], -t[5], 0.0][..])?;
        image.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, t[0], t[3], 0.0][..])?;
    } else {
        let matrix =
            [[t[1], t[2], 0.0, t[0]], [t[4], t[5], 0.0, t[3]], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
        image.write_tag(Tag::ModelTransformationTag, matrix.as_flattened())?;
    }
    let Some(keys) = keys else { return Ok(()) };
    image.write_tag(Tag::GeoKeyDirectoryTag, keys.directory())?;
    if !keys.doubles().is_empty() {
        image.write_tag(Tag::GeoDoubleParamsTag, keys.doubles())?;
    }
    if !keys.ascii().is_empty() {
        // Byte for byte, because the keys point into this text.
        let ascii = |byte: u8| if (1..128).contains(&byte) { char::from(byte) } else { '?' };
        let text: String = keys.ascii().trim_end_matches('\0').bytes().map(ascii).collect();
        image.write_tag(Tag::GeoAsciiParamsTag, text.as_str())?;
    }
    Ok(())
}
