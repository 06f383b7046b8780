//! PGM images, and their relatives PBM and PPM, in binary and in text.
//!
//! The usual decoders rescale samples to 255 or 65535, which would change weights.

use super::cut_short;
use super::image::Image;
use crate::error::{Error, Result};

pub(super) fn open(bytes: &[u8]) -> Result<Image<'_>> {
    let &[b'P', kind @ b'1'..=b'6', ref rest @ ..] = bytes else {
        return Err(Error::input("this is not a PGM image, which begins with P2 or P5"));
    };
    let mut input = Input { rest };
    let (cols, rows) = (input.number(9)? as usize, input.number(9)? as usize);
    let bitmap = matches!(kind, b'1' | b'4');
    let white = if bitmap { 255 } else { input.number(9)? };
    let white = u16::try_from(white).ok().filter(|&white| white > 0).ok_or_else(|| {
        Error::input(format!("the image's greatest level must be from 1 to 65535, not {white}"))
    })?;
    let channels = if matches!(kind, b'3' | b'6') { 3 } else { 1 };
    let len = cols * channels;
    let row_bytes = match kind {
        b'4' => cols.div_ceil(8),
        b'5' | b'6' if white > 255 => 2 * len,
        _ => len,
    };
    if kind >= b'4' {
        input.end_header(rows.saturating_mul(row_bytes))?;
    }
    if rows.saturating_mul(row_bytes) > input.rest.len() {
        return Err(cut_short());
    }
    // In a bitmap, 1 is black.
    let level = move |sample: u32| match bitmap {
        true if sample <= 1 => Ok(if sample == 0 { white } else { 0 }),
        false if sample <= white.into() => Ok(sample as u16),
        _ => Err(Error::input(format!("the level {sample} is above the image's greatest"))),
    };
    let next_row = Box::new(move |samples: &mut Vec<u16>| {
        let row = if kind >= b'4' { input.take(row_bytes)? } else { &[] };
        for at in 0..len {
            samples.push(level(match kind {
                b'1' => input.number(1)?,
                b'2' | b'3' => input.number(9)?,
                b'4' => (row[at / 8] >> (7 - at % 8) & 1).into(),
                _ if white > 255 => u16::from_be_bytes([row[2 * at], row[2 * at + 1]]).into(),
                _ => row[at].into(),
            })?);
        }
        Ok(())
    });
    Ok(Image { rows, cols, white, channels, next_row })
}

struct Input<'a> {
    rest: &'a [u8],
}

impl<'a> Input<'a> {
    fn take(&mut self, len: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..len).ok_or_else(cut_short)
    }

    fn skip_comment(&mut self) {
        if self.rest.starts_with(b"#") {
            let len = self.rest.iter().take_while(|byte| !b"\r\n".contains(byte)).count();
            self.rest = &self.rest[len..];
        }
    }

    fn number(&mut self, most_digits: usize) -> Result<u32> {
        while matches!(self.rest, [b'#' | b' ' | b'\t'..=b'\r', ..]) {
            self.skip_comment();
            self.take(1)?;
        }
        let len =
            self.rest.iter().take(most_digits).take_while(|byte| byte.is_ascii_digit()).count();
        match self.take(len.max(1))? {
            digits if len > 0 => {
                Ok(digits.iter().fold(0, |sum, digit| sum * 10 + u32::from(digit - b'0')))
            }
            _ => Err(Error::input("the image is damaged: a number is missing")),
        }
    }

    /// One space ends the header, and the next byte is a pixel even if it looks like another.
    /// Only the file's length can show that the header's lines end in CRLF.
    fn end_header(&mut self, pixel_bytes: usize) -> Result<()> {
        self.skip_comment();
        let crlf = self.rest.starts_with(b"\r\n") && self.rest.len() - 2 >= pixel_bytes;
        self.take(1 + usize::from(crlf)).map(drop)
    }
}
