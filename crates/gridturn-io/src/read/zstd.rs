//! Zstandard, as TIFFs and Tiled maps hold it.

use std::io::Read;

use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

/// The decoder's own buffer grows by doubling, so it may take this many bytes for each of its own.
pub(super) const OVERHEAD: usize = 3;

/// The bytes in a frame, unless it is damaged or holds far more than `most`.
pub(super) fn unpack(mut packed: &[u8], most: usize) -> Option<impl Read + use<>> {
    let mut frame = FrameDecoder::new();
    frame.init(&mut packed).ok()?;
    let strategy = BlockDecodingStrategy::UptoBytes(most.saturating_add(1));
    frame.decode_blocks(&mut packed, strategy).ok()?.then_some(frame)
}
