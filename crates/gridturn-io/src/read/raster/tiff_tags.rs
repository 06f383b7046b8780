//! The values of a TIFF's tags.

use std::io::{Cursor, ErrorKind};

use tiff::decoder::Decoder;
use tiff::decoder::ifd::Value;
use tiff::tags::Tag;
use tiff::{TiffError, TiffResult};

use super::cut_short;
use crate::error::{Error, Result};

pub(super) type Tiff<'a> = Decoder<Cursor<&'a [u8]>>;

/// The value of a tag, or an empty one.
pub(super) fn optional<T: Default>(
    tiff: &mut Tiff,
    tag: Tag,
    convert: fn(Value) -> TiffResult<T>,
) -> Result<T> {
    let value = tiff.find_tag(tag).and_then(|value| value.map(convert).transpose());
    Ok(value.map_err(damaged)?.unwrap_or_default())
}

pub(super) fn number(tiff: &mut Tiff, tag: Tag, default: u64) -> Result<u64> {
    Ok(optional(tiff, tag, Value::into_u64_vec)?.first().copied().unwrap_or(default))
}

pub(super) fn damaged(error: TiffError) -> Error {
    match error {
        TiffError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => cut_short(),
        error => Error::input(format!("the TIFF cannot be read: {error}")),
    }
}
