//! The files in which GIS programs keep what a raster's own format cannot hold.

use super::band::{self, Band};
use crate::Georef;
use crate::error::{Error, Result};
use crate::read::mask::Mask;
use crate::read::text::asc;
use crate::read::{Context, encoding, xml};

/// What GDAL's `.aux.xml` says.
#[derive(Default)]
pub(in crate::read) struct Auxiliary {
    pub band: Band,
    pub transform: Option<[f64; 6]>,
    /// The reference system, as well-known text.
    pub system: Option<String>,
}

/// `band` is counted from 0.
pub(in crate::read) fn auxiliary(band: usize, context: &mut Context) -> Result<Auxiliary> {
    let Some(file) = context.side_file(&["*.aux.xml"])? else { return Ok(Auxiliary::default()) };
    file.read(|bytes| {
        let budget = context.budget.rest();
        let text = encoding::text(bytes, &budget)?;
        let document = xml::parse(&text, &budget)?;
        let root = document.root_element();
        let ours = root.children().find(|node| {
            node.has_tag_name("PAMRasterBand")
                && node.attribute("band").is_some_and(|number| number.parse() == Ok(band + 1))
        });
        let number = |tag| {
            let text = ours.and_then(|ours| child_text(ours, tag));
            text.map(|text| band::number(text, tag)).transpose()
        };
        let transform = child_text(root, "GeoTransform").map(|text| six_numbers(text.split(',')));
        Ok(Auxiliary {
            band: Band {
                nodata: number("NoDataValue")?,
                scale: number("Scale")?,
                offset: number("Offset")?,
            },
            transform: transform.transpose()?,
            system: child_text(root, "SRS").map(String::from),
        })
    })
}

fn child_text<'a>(parent: roxmltree::Node<'a, '_>, tag: &str) -> Option<&'a str> {
    let child = parent.children().find(|child| child.has_tag_name(tag))?;
    child.text().map(str::trim).filter(|text| !text.is_empty())
}

impl Auxiliary {
    /// Where a raster lies: as this file says, or else as its `own` tags do, or else as its world
    /// file does.
    pub fn place(&self, own: Option<[f64; 6]>, context: &mut Context) -> Result<Option<Georef>> {
        match self.transform.or(own) {
            Some(transform) => Georef::new(transform).map(Some),
            None => world_file(context),
        }
    }

    /// Adds the reference system of a raster that has none of its own, from here or from a `.prj`.
    pub fn with_system(&self, georef: Georef, context: &mut Context) -> Result<Georef> {
        match &self.system {
            Some(text) => Ok(asc::with_system(georef, text, &mut context.notes)),
            None => asc::with_projection(georef, context),
        }
    }
}

/// The world file of `map.tif` is `map.tfw`, `map.tifw` or `map.wld`.
fn world_file(context: &mut Context) -> Result<Option<Georef>> {
    let own = context.path.and_then(|path| path.extension()?.to_str()).unwrap_or("");
    let short = String::from_iter([own.chars().next(), own.chars().last()].into_iter().flatten());
    let Some(file) = context.side_file(&[&(short + "w"), &format!("{own}w"), "wld"])? else {
        return Ok(None);
    };
    file.read(|bytes| {
        let text = encoding::plain_text(bytes, context.budget)?;
        let [a, d, b, e, x, y] = six_numbers(text.split_whitespace())?;
        // It gives the centre of the first cell, and we keep its corner.
        Georef::new([x - (a + b) / 2.0, a, b, y - (d + e) / 2.0, d, e]).map(Some)
    })
}

fn six_numbers<'a>(words: impl Iterator<Item = &'a str>) -> Result<[f64; 6]> {
    let numbers = words.take(6).map(|word| band::number(word, "coordinate"));
    let numbers = numbers.collect::<Result<Vec<_>>>()?;
    numbers.try_into().map_err(|_| Error::input("it takes six numbers to place a raster"))
}

/// The cells that a `.msk` file hides, in a band of this many rows and columns.
#[cfg_attr(not(feature = "geotiff"), allow(unused_variables))]
pub(in crate::read) fn mask(
    band: usize,
    shape: (usize, usize),
    context: &mut Context,
) -> Result<Mask> {
    let Some(file) = context.side_file(&["*.msk"])? else { return Ok(Mask::default()) };
    #[cfg(feature = "geotiff")]
    return file.read(|bytes| super::geotiff::mask_file(bytes, band, shape, context.budget));
    #[cfg(not(feature = "geotiff"))]
    file.read(|_| Err(crate::read::left_out(crate::Format::GeoTiff)))
}
