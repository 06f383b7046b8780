//! A map from the content of its files.

use gridturn_io::ReadOptions;
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use crate::failure::Result;
use crate::grid::Grid;
use crate::packed::bytes;

#[wasm_bindgen]
extern "C" {
    /// The options of `load`, each checked for its type.
    pub type Reading;

    #[wasm_bindgen(method, getter)]
    fn format(this: &Reading) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn cells(this: &Reading) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn legend(this: &Reading) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn nodata(this: &Reading) -> Option<Vec<f64>>;
    #[wasm_bindgen(method, getter = skipLines)]
    fn skip_lines(this: &Reading) -> Option<usize>;
    #[wasm_bindgen(method, getter = skipFooter)]
    fn skip_footer(this: &Reading) -> Option<usize>;
    #[wasm_bindgen(method, getter)]
    fn separator(this: &Reading) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn band(this: &Reading) -> Option<usize>;
    #[wasm_bindgen(method, getter = tileLayer)]
    fn tile_layer(this: &Reading) -> Option<String>;
    #[wasm_bindgen(method, getter = wallProperty)]
    fn wall_property(this: &Reading) -> Option<String>;
    #[wasm_bindgen(method, getter = maxMemory)]
    fn max_memory(this: &Reading) -> Option<f64>;
}

impl Reading {
    fn options(&self) -> Result<ReadOptions> {
        let mut options = ReadOptions::new().skip_footer(self.skip_footer().unwrap_or(0));
        if let Some(format) = self.format() {
            options = options.format(format.parse()?);
        }
        if let Some(cells) = self.cells() {
            options = options.cells(cells.parse()?);
        }
        if let Some(legend) = self.legend() {
            options = options.legend(legend.parse()?);
        }
        if let Some(separator) = self.separator() {
            options = options.separator(separator.parse()?);
        }
        options = self.nodata().into_iter().flatten().fold(options, ReadOptions::nodata);
        options = self.skip_lines().into_iter().fold(options, ReadOptions::skip_lines);
        options = self.band().into_iter().fold(options, ReadOptions::band);
        options = self.tile_layer().into_iter().fold(options, ReadOptions::tile_layer);
        options = self.wall_property().into_iter().fold(options, ReadOptions::wall_property);
        let budget = self.max_memory().map(|bytes| bytes as u64);
        Ok(budget.into_iter().fold(options, ReadOptions::max_memory))
    }
}

/// The map in a file, with each of `layers` above it.
#[wasm_bindgen]
pub fn load(
    file: &Uint8Array,
    name: &str,
    layers: Vec<Uint8Array>,
    reading: &Reading,
) -> Result<Grid> {
    let layers = layers.iter().map(bytes).collect::<Result<Vec<_>>>()?;
    Ok(Grid(gridturn_io::read_layers(&bytes(file)?, name, &layers, &reading.options()?)?))
}
