//! The font that text is measured and rendered in.
//!
//! It has the widths of Arial and Helvetica, so a layout holds in a viewer that uses those.

use resvg::usvg::{FontdbResolver, fontdb};
use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};

const FONT: &[u8] = include_bytes!("font/Arimo-subset.ttf");
pub(super) const FAMILIES: &str = "Arimo, Liberation Sans, Arial, Helvetica, sans-serif";

/// A letter that the font lacks is taken to be square, as Chinese and Korean ones are.
pub(super) fn width(text: &str, size: f32) -> f32 {
    text.chars().map(|letter| size * advance(letter).unwrap_or(1.0)).sum()
}

/// The text on one line of at most this width, with an ellipsis where it was cut.
pub(super) fn shortened(text: &str, size: f32, most: f32) -> String {
    let mut line = String::new();
    let mut left = most - size;
    // The count stops a run of accents, which have no width.
    for (count, letter) in text.chars().enumerate() {
        left -= size * advance(letter).unwrap_or(1.0);
        if left < 0.0 || count > 500 {
            return line + "…";
        }
        line.push(letter);
    }
    line
}

/// The system's fonts are read only where the text needs them, so that any other picture is the
/// same on every machine.
pub(super) fn resolver(text: &str) -> FontdbResolver {
    let is_covered = text.chars().all(|letter| letter.is_ascii() || advance(letter).is_some());
    FontdbResolver::new(move || {
        let mut fonts = fontdb::Database::new();
        fonts.load_font_data(FONT.to_vec());
        if !is_covered {
            fonts.load_system_fonts();
        }
        fonts
    })
}

/// As a share of the font's size.
fn advance(letter: char) -> Option<f32> {
    let font = FontRef::new(FONT).ok()?;
    let glyph = font.charmap().map(letter)?;
    font.glyph_metrics(Size::new(1.0), LocationRef::default()).advance_width(glyph)
}
