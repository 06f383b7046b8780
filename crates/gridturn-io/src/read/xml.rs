//! XML, within the memory budget.

use roxmltree::{Document, ParsingOptions};

use crate::budget::Budget;
use crate::error::{Error, Result};

pub(super) fn parse<'a>(text: &'a str, budget: &Budget) -> Result<Document<'a>> {
    // Older Tiled maps name a DTD. One that defines entities could swell without bound.
    if text.contains("<!ENTITY") {
        return Err(Error::input("XML that defines entities is not supported"));
    }
    // Each tag and attribute becomes a node, and the text between them may be copied.
    let marks = memchr::memchr2_iter(b'<', b'=', text.as_bytes()).count();
    budget.claim(160 * marks as u64 + 2 * text.len() as u64)?;
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    Document::parse_with_options(text.trim_start(), options)
        .map_err(|error| Error::input(format!("the XML is damaged: {error}")))
}
