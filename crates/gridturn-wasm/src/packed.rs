//! What crosses the border in bulk. An allocation that fails is a trap, so every large one is tried.

use std::io::{self, Write};

use gridturn::{Heading, Link, Position, Site};
use js_sys::{Array, Float64Array, Object, Reflect, Uint8Array, Uint32Array};
use wasm_bindgen::prelude::*;

use crate::failure::{Failure, Result};

/// What a grid holds for a link: both its ways, by either end, in trees that may be half empty.
const LINK_BYTES: usize = 400;

/// An empty vector with room for so many values.
pub fn reserved<T>(len: usize) -> Result<Vec<T>> {
    let mut values = Vec::new();
    let needed = len as u64 * size_of::<T>() as u64;
    values.try_reserve_exact(len).map_err(|_| Failure::memory(needed))?;
    Ok(values)
}

/// Fails where the library could not take so many values, which it would not try first.
pub fn afford<T>(len: usize) -> Result<()> {
    // The compiler would leave out an allocation that nothing uses.
    reserved::<T>(len).map(|trial| drop(std::hint::black_box(trial)))
}

pub fn collected<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut values = reserved(items.len())?;
    values.extend(items);
    Ok(values)
}

fn copied<T: Clone + Default>(len: u32, copy_to: impl FnOnce(&mut [T])) -> Result<Vec<T>> {
    let mut values = reserved(len as usize)?;
    values.resize(len as usize, T::default());
    copy_to(&mut values);
    Ok(values)
}

pub fn bytes(array: &Uint8Array) -> Result<Vec<u8>> {
    copied(array.length(), |values| array.copy_to(values))
}

pub fn numbers(array: &Float64Array) -> Result<Vec<f64>> {
    copied(array.length(), |values| array.copy_to(values))
}

pub fn mask(array: &Uint8Array) -> Result<Vec<bool>> {
    collected(bytes(array)?.iter().map(|&byte| byte != 0))
}

pub fn headings() -> impl Iterator<Item = Heading> {
    Heading::ALL.iter().copied().chain([Heading::U, Heading::D])
}

/// What stands for a heading among packed positions, where 0 is none.
#[wasm_bindgen(js_name = headingCode)]
pub fn heading_code(name: &str) -> Result<usize> {
    let heading: Heading = name.parse()?;
    Ok(1 + headings().take_while(|&other| other != heading).count())
}

/// Four numbers make a position: its layer, row and column, and its heading's code.
pub fn positions(array: &Uint32Array) -> Result<Vec<Position>> {
    let packed = copied(array.length(), |values| array.copy_to(values))?;
    collected(packed.as_chunks().0.iter().map(|&[layer, row, col, code]| Position {
        site: Site::new(layer as usize, row as usize, col as usize),
        heading: code.checked_sub(1).and_then(|at| headings().nth(at as usize)),
    }))
}

pub fn sites(array: &Uint32Array) -> Result<Vec<Site>> {
    collected(positions(array)?.iter().map(|position| position.site))
}

/// Links from their cells, two for each, and their costs.
pub fn links(ends: &Uint32Array, costs: &Float64Array, one_way: bool) -> Result<Vec<Link>> {
    let (ends, join) = (sites(ends)?, if one_way { Link::one_way } else { Link::new });
    let links = ends.as_chunks().0.iter().zip(numbers(costs)?);
    let links = collected(links.map(|(&[a, b], cost)| join(a, b, cost)))?;
    afford::<[u8; LINK_BYTES]>(links.len()).map(|()| links)
}

/// `[row, col]`, perhaps with a layer before them and a heading after.
pub fn place(grid: &gridturn::Grid, position: impl Into<Position>) -> Array {
    let Position { site, heading } = position.into();
    let numbers =
        [site.layer, site.row, site.col].into_iter().skip(usize::from(grid.layers() == 1));
    numbers.map(JsValue::from).chain(heading.map(|heading| heading.to_string().into())).collect()
}

pub fn object(entries: impl IntoIterator<Item = (impl AsRef<str>, JsValue)>) -> Object {
    let object = Object::new();
    for (key, value) in entries {
        // A plain object takes any key.
        let _ = Reflect::set(&object, &key.as_ref().into(), &value);
    }
    object
}

/// The text that `write` writes.
pub fn written(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<String> {
    let mut text = Text(Vec::new());
    write(&mut text).map_err(|_| Failure::memory(2 * text.0.len() as u64))?;
    String::from_utf8(text.0).map_err(|error| Failure(error.to_string()))
}

struct Text(Vec<u8>);

impl Write for Text {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.try_reserve(bytes.len())?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
