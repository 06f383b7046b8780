//! One band of a GeoTIFF, without the cells that its masks hide.

use tiff::decoder::ifd::Value;
use tiff::tags::Tag;

use super::band::{self, Band};
use super::tiff_cells::Layout;
use super::tiff_picture::Picture;
use super::tiff_tags::{self, Tiff, number, optional};
use super::{side, tiff_place};
use crate::Map;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::message::{Advice, message};
use crate::read::canvas::Canvas;
use crate::read::mask::Mask;
use crate::read::meaning::{Convention, Meanings};
use crate::read::{Context, ReadOptions, xml};

const GDAL_METADATA: Tag = Tag::Unknown(42112);

/// A value of the tag `PhotometricInterpretation`.
const RGB: u64 = 2;

// Bits of the tag `NewSubfileType`.
const OVERVIEW: u64 = 1;
const MASK: u64 = 4;

pub fn decode(bytes: &[u8], context: &mut Context) -> Result<Map> {
    let (options, budget) = (context.options, context.budget);
    let mut tiff = tiff_tags::open(bytes)?;
    let layout = Layout::read(&mut tiff, bytes, budget)?;
    let metadata = tiff_tags::text(&mut tiff, GDAL_METADATA);
    let alpha = alpha_band(&mut tiff, layout.bands, &metadata, budget)?;
    let chosen = choose_band(&mut tiff, layout.bands, alpha, options)?;
    let auxiliary = side::auxiliary(chosen, context)?;
    let band = auxiliary.band.or(tagged(&mut tiff, chosen, &metadata, budget)?);
    let georef = tiff_place::georef(&mut tiff, &auxiliary, context)?;

    let (sample, precision) = (layout.sample, layout.sample.precision());
    let scaling = band.scaling(precision);
    let meanings = band.declare(Meanings::new(Convention::Raster, options), precision);
    let (meanings, colours) = match scaling {
        Some(_) => (meanings, Vec::new()),
        None => (meanings.rounded(|number| sample.stored(number)), palette(&mut tiff, &layout)?),
    };
    let is_bare = band.nodata.is_none() && scaling.is_none() && !options.gives_meanings();
    let mut picture = Picture::of(&mut tiff, &layout, &colours)?.filter(|_| is_bare);
    let canvas = Canvas::new(meanings, budget).with_palette(colours);
    let canvas = canvas.expecting(layout.rows, layout.cols)?;

    let mut mask = side::mask(chosen, (layout.rows, layout.cols), context)?;
    if let Some(alpha) = alpha.filter(|&alpha| alpha != chosen) {
        layout.hide_zeros(alpha, &mut mask, budget)?;
    }
    look_at_later_images(&mut tiff, bytes, &layout, &mut mask, context)?;
    picture = picture.filter(|_| mask.is_empty());

    let mut canvas = canvas.with_mask(mask);
    layout.cells(chosen, band.nodata.unwrap_or(0.0), budget, |numbers| {
        picture.iter_mut().for_each(|picture| picture.see(numbers));
        if let Some(scaling) = scaling {
            numbers.iter_mut().for_each(|number| *number = scaling.apply(*number));
        }
        canvas.part_of_row(numbers, layout.cols)
    })?;
    if let Some(black) = picture.and_then(|picture| picture.black(georef.is_some())) {
        context.notes.add(message![
            "its values were read as weights, so black is no wall; if it is a picture with black \
             walls, say ",
            Advice::text("legend", format!("{black}=wall,other=open")),
        ]);
    }
    canvas.finish(&mut context.found)?.placed(georef)
}

/// The cells that a `.msk` file hides. It has one band for all of the raster's, or one for each.
pub(super) fn mask_file(
    bytes: &[u8],
    band: usize,
    shape: (usize, usize),
    budget: &Budget,
) -> Result<Mask> {
    let mut mask = Mask::default();
    let layout = mask_layout(&mut tiff_tags::open(bytes)?, bytes, shape, budget)?;
    layout.hide_zeros(band.min(layout.bands - 1), &mut mask, budget)?;
    Ok(mask)
}

fn mask_layout<'a>(
    tiff: &mut Tiff,
    bytes: &'a [u8],
    (rows, cols): (usize, usize),
    budget: &Budget,
) -> Result<Layout<'a>> {
    match Layout::read(tiff, bytes, budget)? {
        mask if (mask.rows, mask.cols) == (rows, cols) => Ok(mask),
        mask => Err(Error::input(format!(
            "the mask has {}×{} cells, but its raster has {rows}×{cols}",
            mask.rows, mask.cols
        ))),
    }
}

/// The bands that are not colours come last, and a tag says which of them is the opacity. GDAL
/// marks any fourth band of bytes so, and says in its metadata if that is untrue.
fn alpha_band(
    tiff: &mut Tiff,
    bands: usize,
    metadata: &str,
    budget: &Budget,
) -> Result<Option<usize>> {
    let extras = optional(tiff, Tag::ExtraSamples, Value::into_u64_vec)?;
    let from_end = extras.iter().rev().position(|kind| matches!(kind, 1 | 2));
    let marked = from_end.and_then(|at| bands.checked_sub(at + 1));
    let band = marked.unwrap_or(bands - 1);
    let role = item(metadata, "colorinterp", band, budget)?;
    let is_alpha = role.map_or(marked.is_some(), |role| role.eq_ignore_ascii_case("alpha"));
    Ok((is_alpha && band > 0).then_some(band))
}

fn choose_band(
    tiff: &mut Tiff,
    bands: usize,
    alpha: Option<usize>,
    options: &ReadOptions,
) -> Result<usize> {
    match band::chosen(options, bands)? {
        Some(band) => Ok(band),
        None if bands - usize::from(alpha.is_some()) == 1 => Ok(0),
        None => Err(Error::input(message![
            format_args!("this TIFF has {bands} bands; pick one, as in "),
            Advice::numeric("band", 1.0),
            match number(tiff, Tag::PhotometricInterpretation, 1)? {
                RGB => ", or if it is a picture whose dark is a wall, save it as PNG",
                _ => "",
            },
        ])),
    }
}

/// What GDAL's own tags say about a band.
fn tagged(tiff: &mut Tiff, band: usize, metadata: &str, budget: &Budget) -> Result<Band> {
    let nodata = optional(tiff, Tag::GdalNodata, Value::into_string)?;
    let nodata = Some(nodata.trim()).filter(|text| !text.is_empty());
    let nodata = nodata.map(|text| band::number(text, "no-data value")).transpose()?;
    let number = |role| {
        item(metadata, role, band, budget)?.map(|text| band::number(&text, role)).transpose()
    };
    Ok(Band { nodata, scale: number("scale")?, offset: number("offset")? })
}

/// One fact about a band in GDAL's metadata. Only its own item is parsed, since the others are
/// free text, and damage to them is no reason to refuse the map.
fn item(metadata: &str, role: &str, band: usize, budget: &Budget) -> Result<Option<String>> {
    let marks = [format!("role=\"{role}\""), format!("sample=\"{band}\"")];
    let mut items =
        metadata.split_inclusive("</Item>").filter_map(|text| text.get(text.rfind("<Item")?..));
    let Some(item) = items.find(|item| marks.iter().all(|mark| item.contains(mark))) else {
        return Ok(None);
    };
    Ok(xml::parse(item, &budget.rest())?.root_element().text().map(String::from))
}

/// The colours of a raster of bytes. The tag holds every red, then every green and every blue.
fn palette(tiff: &mut Tiff, layout: &Layout) -> Result<Vec<[u8; 3]>> {
    if layout.greatest_byte().is_none() {
        return Ok(Vec::new());
    }
    let levels = optional(tiff, Tag::ColorMap, Value::into_u16_vec).unwrap_or_default();
    // Some writers store 8 bits where the standard wants 16.
    let shift = if levels.iter().all(|&level| level < 256) { 0 } else { 8 };
    let len = levels.len() / 3;
    let colour = |at| [0, 1, 2].map(|plane| (levels[plane * len + at] >> shift) as u8);
    Ok((0..len.min(256)).map(colour).collect())
}

/// After the first image come its mask, its overviews and any further pages.
fn look_at_later_images(
    tiff: &mut Tiff,
    bytes: &[u8],
    first: &Layout,
    mask: &mut Mask,
    context: &mut Context,
) -> Result<()> {
    let (mut pages, mut masked) = (1, false);
    for _ in 0..64 {
        if !tiff.more_images() {
            break;
        }
        if tiff.next_image().is_err() {
            context.notes.add("skipped a damaged image after the first, which may be its mask");
            break;
        }
        match number(tiff, Tag::NewSubfileType, 0)? & (OVERVIEW | MASK) {
            0 => pages += 1,
            MASK if pages == 1 && !masked => {
                let layout = mask_layout(tiff, bytes, (first.rows, first.cols), context.budget)?;
                layout.hide_zeros(0, mask, context.budget)?;
                masked = true;
            }
            _ => {}
        }
    }
    if pages > 1 {
        context.notes.add(format_args!("read only the first of {pages} pages"));
    }
    Ok(())
}
