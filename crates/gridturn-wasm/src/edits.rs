//! Edits to a router's own map.

use js_sys::{Float64Array, Uint32Array};
use wasm_bindgen::prelude::*;

use crate::failure::Result;
use crate::packed::{links, numbers, sites};
use crate::router::Router;

#[wasm_bindgen]
impl Router {
    pub fn block(&mut self, cells: &Uint32Array) -> Result<()> {
        Ok(self.router.block(sites(cells)?)?)
    }

    pub fn unblock(&mut self, cells: &Uint32Array) -> Result<()> {
        Ok(self.router.unblock(sites(cells)?)?)
    }

    #[wasm_bindgen(js_name = setWeights)]
    pub fn set_weights(&mut self, cells: &Uint32Array, weights: &Float64Array) -> Result<()> {
        Ok(self.router.set_weights(sites(cells)?, &numbers(weights)?)?)
    }

    pub fn fence(&mut self, cells: &Uint32Array, side: &str) -> Result<()> {
        Ok(self.router.fence(sites(cells)?, side.parse()?)?)
    }

    pub fn unfence(&mut self, cells: &Uint32Array, side: &str) -> Result<()> {
        Ok(self.router.unfence(sites(cells)?, side.parse()?)?)
    }

    pub fn link(&mut self, ends: &Uint32Array, costs: &Float64Array, one_way: bool) -> Result<()> {
        Ok(self.router.link(links(ends, costs, one_way)?)?)
    }

    /// `ends` has two cells for each pair.
    pub fn unlink(&mut self, ends: &Uint32Array) -> Result<()> {
        Ok(self.router.unlink(sites(ends)?.as_chunks().0.iter().map(|&[a, b]| (a, b)))?)
    }
}
