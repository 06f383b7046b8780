//! NumPy's `.npy` arrays.

use super::sample::{Kind, Sample};
use super::{band, cut_short};
use crate::Map;
use crate::error::{Error, Result};
use crate::read::canvas::Canvas;
use crate::read::meaning::{Convention, Meanings};
use crate::read::spelling::quoted;
use crate::read::{Context, unsupported};

pub fn decode(bytes: &[u8], context: &mut Context) -> Result<Map> {
    let damaged = || Error::input("the .npy header is damaged");
    let (len, rest) = match bytes.strip_prefix(b"\x93NUMPY").ok_or_else(damaged)? {
        &[1, _, a, b, ref rest @ ..] => (u16::from_le_bytes([a, b]).into(), rest),
        &[2 | 3, _, a, b, c, d, ref rest @ ..] => (u32::from_le_bytes([a, b, c, d]) as usize, rest),
        [version @ 4..=255, ..] => {
            return Err(unsupported(
                format!("version {version} of .npy"),
                "save it as version 1, 2 or 3",
            ));
        }
        _ => return Err(damaged()),
    };
    let (header, data) = rest.split_at_checked(len).ok_or_else(damaged)?;
    // The header is a Python dict with three fixed keys.
    let header = str::from_utf8(header).map_err(|_| damaged())?;
    let entry = |key| {
        let after = header.split_once(key).and_then(|(_, rest)| rest.split_once(':'));
        after.map(|(_, value)| value.trim_start()).ok_or_else(damaged)
    };
    let sample = sample(entry("descr")?)?;
    let by_columns = entry("fortran_order")?.starts_with("True");
    let (bands, rows, cols) = match shape(entry("shape")?).ok_or_else(damaged)?[..] {
        [cols] => (1, 1, cols),
        [rows, cols] => (1, rows, cols),
        [bands, rows, cols] if bands > 0 => (bands, rows, cols),
        ref shape => {
            let feature = format!("an array of {} dimensions", shape.len());
            return Err(unsupported(
                feature,
                "save one of rows and columns, or of layers, rows and columns",
            ));
        }
    };
    let layers = band::chosen(context.options, bands)?.map_or(0..bands, |band| band..band + 1);
    match rows.saturating_mul(cols).saturating_mul(bands).saturating_mul(sample.size) {
        len if len > data.len() => return Err(cut_short()),
        len if len < data.len() => context.notes.add("skipped what follows the first array"),
        _ => {}
    }
    let meanings =
        Meanings::new(Convention::Plain, context.options).rounded(|number| sample.stored(number));
    let mut canvas =
        Canvas::new(meanings, context.budget).expecting_layers(layers.len(), rows, cols)?;
    let (up, down, across) =
        if by_columns { (1, bands, bands * rows) } else { (rows * cols, cols, 1) };
    for layer in layers {
        for row in 0..rows {
            canvas.row(
                (0..cols).map(|col| sample.get(data, layer * up + row * down + col * across)),
            )?;
        }
        canvas.end_layer()?;
    }
    canvas.finish(&mut context.found)
}

fn sample(descr: &str) -> Result<Sample> {
    let remedy = "save booleans, integers or floats of up to 64 bits";
    let name = descr.strip_prefix(['\'', '"']).and_then(|rest| rest.split(['\'', '"']).next());
    let name = name.ok_or_else(|| unsupported("a structured array", remedy))?;
    let sample = match name.trim_start_matches(['<', '>', '|', '=']).split_at_checked(1) {
        Some(("b" | "u", size)) => Some((Kind::Unsigned, size)),
        Some(("i", size)) => Some((Kind::Signed, size)),
        Some(("f", size)) => Some((Kind::Float, size)),
        _ => None,
    };
    sample
        .and_then(|(kind, size)| Sample::new(kind, size.parse().ok()?, name.starts_with('>')))
        .ok_or_else(|| unsupported(format!("the dtype {}", quoted(name)), remedy))
}

fn shape(tuple: &str) -> Option<Vec<usize>> {
    let (sides, _) = tuple.strip_prefix('(')?.split_once(')')?;
    // Python 2 wrote long integers with an L.
    let sides = sides.split(',').map(|side| side.trim().trim_end_matches('L'));
    sides.filter(|side| !side.is_empty()).take(64).map(|side| side.parse().ok()).collect()
}
