//! Tells a drawing from data, since a TIFF may be either.

use tiff::tags::Tag;

use super::tiff_cells::Layout;
use super::tiff_tags::{Tiff, number};
use crate::error::Result;

const WHITE_IS_ZERO: u64 = 0;

/// Watches the values of a raster that could be a drawing, such as a floor plan.
pub(super) struct Picture {
    black: u8,
    seen: [bool; 256],
    greatest: u8,
}

impl Picture {
    pub fn of(tiff: &mut Tiff, layout: &Layout, colours: &[[u8; 3]]) -> Result<Option<Picture>> {
        let Some(greatest) = layout.greatest_byte() else { return Ok(None) };
        let black = match number(tiff, Tag::PhotometricInterpretation, 1)? {
            _ if !colours.is_empty() => colours.iter().position(|colour| *colour == [0; 3]),
            WHITE_IS_ZERO => Some(greatest.into()),
            _ => Some(0),
        };
        Ok(black.map(|black| Picture { black: black as u8, seen: [false; 256], greatest }))
    }

    pub fn see(&mut self, numbers: &[f64]) {
        numbers.iter().for_each(|&number| self.seen[usize::from(number as u8)] = true);
    }

    /// The value of black, if it looks like ink. A map with coordinates is data, unless it has
    /// nothing but black and white.
    pub fn black(&self, has_coordinates: bool) -> Option<u8> {
        let greys = &self.seen[1..usize::from(self.greatest)];
        let has_both = self.seen[0] && self.seen[usize::from(self.greatest)];
        let is_drawn = !has_coordinates || has_both && !greys.contains(&true);
        (self.seen[usize::from(self.black)] && is_drawn).then_some(self.black)
    }
}
