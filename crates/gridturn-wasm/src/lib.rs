//! The inside of the JavaScript package. `js/src` checks the types of a user's arguments and packs
//! them; this crate asks the library, and has `gridturn-io` write the answers and word the notes.

mod ask;
mod edits;
mod failure;
mod grid;
mod load;
mod packed;
mod router;
mod rules;
mod scene;
mod several;

use wasm_bindgen::prelude::*;

/// A panic would be a bug of ours, and would otherwise reach the user as a trap with no cause.
#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| {
        wasm_bindgen::throw_str(&format!("a bug in gridturn; please report it: {panic}"))
    }));
}
