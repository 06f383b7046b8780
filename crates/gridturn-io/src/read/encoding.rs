//! From bytes to plain text.

use std::borrow::Cow;

use crate::budget::Budget;
use crate::error::{Error, Result};

/// What stands for bytes that are not UTF-8. An old code page keeps ASCII's digits and separators,
/// so it shows only in titles, comments and names.
pub(super) const UNREADABLE: char = char::REPLACEMENT_CHARACTER;

/// The text in `bytes`: UTF-8, unless a byte-order mark says otherwise.
pub(super) fn text<'a>(bytes: &'a [u8], budget: &Budget) -> Result<Cow<'a, str>> {
    // Clean UTF-8 is borrowed. Anything else is copied, at up to three bytes for one.
    if str::from_utf8(bytes).is_err() {
        budget.claim(3 * bytes.len() as u64)?;
    }
    // encoding_rs would bring its tables for East Asia along, a tenth of the JavaScript package.
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes).into(),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes).into(),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8_lossy(rest),
    };
    match memchr::memchr(0, text.as_bytes()) {
        None => Ok(text),
        Some(_) => Err(Error::input(
            "this is not text, nor any other known format; if it is meant as text, save it as UTF-8",
        )),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let (pairs, cut_short) = bytes.as_chunks();
    let symbols = char::decode_utf16(pairs.iter().copied().map(unit));
    symbols.map(|it| it.unwrap_or(UNREADABLE)).chain(cut_short.iter().map(|_| UNREADABLE)).collect()
}

/// Like [`text`], without what editors, web pages and chat programs add to plain text.
/// Every line keeps its number, and ends in LF or CRLF.
pub(super) fn plain_text<'a>(bytes: &'a [u8], budget: &Budget) -> Result<Cow<'a, str>> {
    plain_text_keeping(&[], text(bytes, budget)?, budget)
}

/// The same for a decoded [`text`] with names in it. The joiners are part of Persian words and of emoji.
pub(super) fn named_text<'a>(text: Cow<'a, str>, budget: &Budget) -> Result<Cow<'a, str>> {
    plain_text_keeping(&['\u{200c}', '\u{200d}', '’'], text, budget)
}

fn plain_text_keeping<'a>(
    kept: &[char],
    text: Cow<'a, str>,
    budget: &Budget,
) -> Result<Cow<'a, str>> {
    let body = without_fence(text.trim_end_matches('\u{1a}'));
    let lone_return = |at: usize| body.as_bytes().get(at + 1) != Some(&b'\n');
    if body.len() == text.len()
        && body.is_ascii()
        && !memchr::memchr_iter(b'\r', body.as_bytes()).any(lone_return)
    {
        return Ok(text);
    }
    let mut plain = String::new();
    budget.take(body.len() as u64, || plain.try_reserve_exact(body.len()).is_ok())?;
    plain.extend(body.char_indices().filter_map(|(at, symbol)| match symbol {
        // CR CR LF is one line end: Python's csv module writes it on Windows.
        '\r' if lone_return(at) && !body[at..].starts_with("\r\r\n") => Some('\n'),
        '\r' => None,
        _ if kept.contains(&symbol) => Some(symbol),
        _ => simplified(symbol),
    }));
    Ok(plain.into())
}

/// The start of the text, for telling its format.
pub(super) fn glimpse(bytes: &[u8], budget: &Budget) -> Result<String> {
    Ok(text(&bytes[..bytes.len().min(8192)], &budget.rest())?
        .chars()
        .filter_map(simplified)
        .collect())
}

/// The ASCII character that this one stands for, or `None` for an invisible one.
pub(super) fn simplified(symbol: char) -> Option<char> {
    match symbol {
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => None,
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => Some(' '),
        '−' => Some('-'),
        '“' | '”' => Some('"'),
        '‘' | '’' => Some('\''),
        '！'..='～' => char::from_u32(symbol as u32 - '！' as u32 + '!' as u32),
        _ => Some(symbol),
    }
}

/// The inside of a Markdown code block.
fn without_fence(text: &str) -> &str {
    let inside = text.strip_prefix("```").and_then(|rest| rest.trim_end().strip_suffix("```"));
    let after_language = inside.map(|inside| inside.trim_start_matches(char::is_alphanumeric));
    after_language.unwrap_or(text)
}
