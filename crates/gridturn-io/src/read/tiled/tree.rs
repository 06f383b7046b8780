//! Tiled's XML and JSON as one tree, since they say the same under nearly the same names.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde_json::value::RawValue;

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::read::spelling::quoted;
use crate::read::xml;

/// Only groups of layers nest, and nobody has as many as this.
const DEEPEST: usize = 32;
/// The most that an element or an attribute takes, beside its text.
const ITEM_BYTES: u64 = 256;

/// An element of XML, or an object of JSON under the name that it has in XML.
#[derive(Default)]
pub(super) struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    /// In JSON, the object's `data`.
    pub text: String,
}

impl Element {
    pub fn parse(text: &str, budget: &Budget) -> Result<Element> {
        let is_xml = text.trim_start().starts_with('<');
        let [opener, assigner] = if is_xml { *b"<=" } else { *b"{:" };
        let items = memchr::memchr2_iter(opener, assigner, text.as_bytes()).count();
        budget.claim(ITEM_BYTES * items as u64 + text.len() as u64)?;
        match is_xml {
            true => Element::of_xml(xml::parse(text, &budget.rest())?.root_element(), 0),
            false => Element::of_json("map", text, 0),
        }
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    pub fn number<T: FromStr>(&self, key: &str) -> Result<T> {
        let text = self.get(key).unwrap_or("");
        text.parse().map_err(|_| {
            Error::input(format!("the {key} of a {} cannot be {}", self.name, quoted(text)))
        })
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Element> + Clone {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// The child of this name, in which XML wraps what JSON keeps in the object itself.
    pub fn inside<'a>(&'a self, name: &'a str) -> &'a Element {
        self.all(name).next().unwrap_or(self)
    }

    fn named(name: &str, depth: usize) -> Result<Element> {
        match depth < DEEPEST {
            true => Ok(Element { name: name.into(), ..Element::default() }),
            false => Err(Error::input(format!("the file is nested more than {DEEPEST} deep"))),
        }
    }

    fn of_xml(node: roxmltree::Node, depth: usize) -> Result<Element> {
        let mut element = Element::named(node.tag_name().name(), depth)?;
        let attributes = node.attributes().map(|pair| (pair.name().into(), pair.value().into()));
        element.attributes = attributes.collect();
        element.text = node.text().unwrap_or("").trim().into();
        for child in node.children().filter(roxmltree::Node::is_element) {
            element.children.push(Element::of_xml(child, depth + 1)?);
        }
        Ok(element)
    }

    fn of_json(name: &str, text: &str, depth: usize) -> Result<Element> {
        let mut element = Element::named(name, depth)?;
        let entries: BTreeMap<String, &RawValue> = serde_json::from_str(text)
            .map_err(|error| Error::input(format!("the JSON is damaged: {error}")))?;
        for (key, value) in entries {
            let value = value.get();
            let scalar = || serde_json::from_str(value).unwrap_or_else(|_| value.to_owned());
            match value.as_bytes() {
                [b'[', ..] if key == "data" => element.text = value[1..value.len() - 1].into(),
                [b'"', ..] if key == "data" => element.text = scalar(),
                [b'[', ..] => element.adopt(&key, &value[1..], depth + 1)?,
                [b'{', ..] => element.children.push(Element::of_json(&key, value, depth + 1)?),
                _ => element.attributes.push((key, scalar())),
            }
        }
        if name == "layer" {
            let kind = element.get("type").filter(|kind| *kind != "tilelayer");
            element.name = kind.unwrap_or(name).into();
        }
        Ok(element)
    }

    /// Takes the objects of a list as children, if it is one of the lists that matter.
    fn adopt(&mut self, key: &str, mut list: &str, depth: usize) -> Result<()> {
        let name = match key {
            "properties" => "property",
            "layers" | "tilesets" | "tiles" | "chunks" | "objects" => &key[..key.len() - 1],
            _ => return Ok(()),
        };
        loop {
            let mut items = serde_json::Deserializer::from_str(list).into_iter::<&RawValue>();
            let Some(Ok(item)) = items.next() else { return Ok(()) };
            self.children.push(Element::of_json(name, item.get(), depth)?);
            list = list[items.byte_offset()..].trim_start().trim_start_matches(',');
        }
    }
}
