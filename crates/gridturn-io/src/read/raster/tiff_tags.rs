//! The values of a TIFF's tags.

use std::io::{Cursor, ErrorKind};

use tiff::decoder::Decoder;
use tiff::decoder::ifd::Value;
use tiff::tags::Tag;
use tiff::{TiffError, TiffResult};

use super::cut_short;
use crate::error::{Error, Result};

pub(super) type Tiff<'a> = Decoder<Cursor<&'a [u8]>>;

pub(super) fn open(bytes: &[u8]) -> Result<Tiff<'_>> {
    Decoder::new(Cursor::new(bytes)).map_err(damaged)
}

/// The text in a tag, whatever its code page, or an empty one.
pub(super) fn text(tiff: &mut Tiff, tag: Tag) -> String {
    let file_len = tiff.inner().get_ref().len() as u64;
    let mut tags = tiff.image_ifd();
    let len = tags.find_entry(tag).map_or(0, |entry| entry.count().min(file_len));
    let mut bytes = vec![0; len as usize];
    let found = tags.find_tag_bytes(tag, &mut bytes, 0).ok().flatten().unwrap_or(0);
    String::from_utf8_lossy(&bytes[..found.min(bytes.len())]).trim_end_matches('\0').into()
}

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
