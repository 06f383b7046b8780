//! The ids of a layer's tiles, in each encoding that Tiled writes.

use std::io::{BufReader, Read};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::bufread::{GzDecoder, ZlibDecoder};

use super::tree::Element;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::read::spelling::quoted;
use crate::read::{unsupported, zstd};

/// The four bits above these say how the tile is flipped or turned.
const ID_BITS: u32 = 0x0fff_ffff;
const REMEDY: &str = "set the tile layer format to CSV in the map's properties";

/// Gives `take` the `count` ids in `block`, which is `data` itself or one of its chunks.
pub(super) fn ids(
    data: &Element,
    block: &Element,
    count: usize,
    budget: &Budget,
    mut take: impl FnMut(u32) -> Result<()>,
) -> Result<()> {
    let mut found = 0;
    let mut take = |id: u32| {
        found += 1;
        if found > count { Err(miscount("more", count)) } else { take(id & ID_BITS) }
    };
    match data.get("encoding") {
        Some("base64") => {
            let budget = budget.rest();
            let packed = base64(&block.text, &budget)?;
            let compression = data.get("compression").unwrap_or("");
            let mut bytes = BufReader::new(unpacked(&packed, compression, 4 * count, &budget)?);
            let mut id = [0; 4];
            // Reading on to the end is what checks the checksum.
            while bytes.read(&mut id[..1]).map_err(|_| damaged())? > 0 {
                bytes.read_exact(&mut id[1..]).map_err(|_| damaged())?;
                take(u32::from_le_bytes(id))?;
            }
        }
        None if block.all("tile").next().is_some() => {
            block.all("tile").try_for_each(|tile| take(id(tile.get("gid").unwrap_or("0"))?))?;
        }
        None | Some("csv") => {
            let words = block.text.trim_end().split_terminator(',');
            words.map(id).try_for_each(|id| take(id?))?;
        }
        Some(other) => return Err(unsupported(format!("the encoding {}", quoted(other)), REMEDY)),
    }
    if found < count { Err(miscount("fewer", count)) } else { Ok(()) }
}

fn id(text: &str) -> Result<u32> {
    let id = text.trim_ascii().parse();
    id.map_err(|_| Error::input(format!("{} is not the id of a tile", quoted(text))))
}

fn base64(text: &str, budget: &Budget) -> Result<Vec<u8>> {
    budget.claim(3 * text.len() as u64)?;
    let digits: String = text.split_ascii_whitespace().collect();
    BASE64_STANDARD.decode(digits).map_err(|_| damaged())
}

fn unpacked<'a>(
    packed: &'a [u8],
    compression: &str,
    len: usize,
    budget: &Budget,
) -> Result<Box<dyn Read + 'a>> {
    Ok(match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(ZlibDecoder::new(packed)),
        "gzip" => Box::new(GzDecoder::new(packed)),
        "zstd" => {
            budget.claim(zstd::OVERHEAD as u64 * len as u64)?;
            Box::new(zstd::unpack(packed, len).ok_or_else(damaged)?)
        }
        other => return Err(unsupported(format!("{} compression", quoted(other)), REMEDY)),
    })
}

fn damaged() -> Error {
    Error::input("the layer's tiles are damaged")
}

fn miscount(how: &str, count: usize) -> Error {
    Error::input(format!("the layer holds {how} tiles than its size says, which is {count}"))
}
