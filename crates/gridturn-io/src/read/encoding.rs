//! From bytes to text, however it was saved.

use std::borrow::Cow;

use encoding_rs::{DecoderResult, EUC_KR, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::unsupported;
use crate::budget::Budget;
use crate::error::{Error, Result};

/// The text in `bytes`. Clean UTF-8 is borrowed, so a large map is not copied.
pub(super) fn text<'a>(bytes: &'a [u8], budget: &Budget) -> Result<Cow<'a, str>> {
    let (encoding, bytes) = unicode_form(bytes)?;
    if encoding == UTF_8
        && let Ok(text) = str::from_utf8(bytes)
    {
        return Ok(text.into());
    }
    // An old code page cannot be told for sure, but only titles and comments depend on it: each
    // keeps ASCII's digits and separators. CP949 is strict enough to try, and 1252 never fails.
    let guesses = if encoding == UTF_8 { &[EUC_KR, WINDOWS_1252][..] } else { &[encoding] };
    let mut text = String::new();
    for guess in guesses {
        let mut decoder = guess.new_decoder_without_bom_handling();
        let (mut rest, mut piece) = (bytes, String::with_capacity(1 << 12));
        text.clear();
        loop {
            piece.clear();
            let (result, read) =
                decoder.decode_to_string_without_replacement(rest, &mut piece, true);
            if text.capacity() - text.len() < piece.len() {
                let more = piece.len() + rest.len() / 2;
                budget.take(more as u64, || text.try_reserve_exact(more).is_ok())?;
            }
            text.push_str(&piece);
            match result {
                DecoderResult::InputEmpty => return Ok(text.into()),
                DecoderResult::OutputFull => rest = &rest[read..],
                DecoderResult::Malformed(..) => break,
            }
        }
    }
    Err(Error::input("the file begins as UTF-16 but is damaged; save it again as UTF-8"))
}

/// Like [`text`], without what editors, web pages and chat programs add to plain text.
/// Every line keeps its number, and ends in LF or CRLF.
pub(super) fn plain_text<'a>(bytes: &'a [u8], budget: &Budget) -> Result<Cow<'a, str>> {
    let text = text(bytes, budget)?;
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
        _ => simplified(symbol),
    }));
    Ok(plain.into())
}

/// The start of the text, for telling its format.
pub(super) fn glimpse(bytes: &[u8]) -> Result<String> {
    let (encoding, bytes) = unicode_form(&bytes[..bytes.len().min(8192)])?;
    Ok(encoding.decode_without_bom_handling(bytes).0.chars().filter_map(simplified).collect())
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

fn unicode_form(bytes: &[u8]) -> Result<(&'static Encoding, &[u8])> {
    if bytes.starts_with(b"\xff\xfe\0\0") || bytes.starts_with(b"\0\0\xfe\xff") {
        return Err(unsupported("UTF-32", "save the file as UTF-8"));
    }
    if let Some((encoding, mark)) = Encoding::for_bom(bytes) {
        return Ok((encoding, &bytes[mark..]));
    }
    // Without a mark, UTF-16 shows in the zero half of each ASCII character.
    let pairs = bytes.chunks_exact(2).take(512);
    let mostly_zero = |half: usize| {
        2 * pairs.clone().filter(|pair| pair[half] == 0 && pair[1 - half] != 0).count()
            > pairs.len()
    };
    let form = [(UTF_16BE, 0), (UTF_16LE, 1)].into_iter().find(|&(_, half)| mostly_zero(half));
    Ok((form.map_or(UTF_8, |(encoding, _)| encoding), bytes))
}

/// The inside of a Markdown code block.
fn without_fence(text: &str) -> &str {
    let inside = text.strip_prefix("```").and_then(|rest| rest.trim_end().strip_suffix("```"));
    let after_language = inside.map(|inside| inside.trim_start_matches(char::is_alphanumeric));
    after_language.unwrap_or(text)
}
