//! A map from arrays, and its cells as arrays again.

use std::collections::BTreeSet;

use gridturn::{Heading, Link, Site};
use gridturn_io::{Georef, Map};
use js_sys::{Array, Float64Array, Object, Uint8Array, Uint32Array};
use wasm_bindgen::prelude::*;

use crate::failure::{Failure, Result, spelled};
use crate::packed::{self, afford, collected, mask, numbers, object, place, sites};

/// Each `with` method uses up the grid that it is called on, even where it fails.
#[wasm_bindgen]
pub struct Grid(pub(crate) Map);

#[wasm_bindgen]
impl Grid {
    #[wasm_bindgen(constructor)]
    pub fn new(layers: usize, rows: usize, cols: usize) -> Result<Grid> {
        Ok(Grid(Map::new(gridturn::Grid::layered(layers, rows, cols)?, None)))
    }

    #[wasm_bindgen(js_name = withGeoref)]
    pub fn with_georef(self, transform: &[f64], epsg: Option<u32>) -> Result<Grid> {
        let refusal = |_| Failure("a georef's transform is six numbers".into());
        let georef = Georef::new(transform.try_into().map_err(refusal)?)?;
        Ok(Grid(self.0.placed(Some(epsg.into_iter().fold(georef, Georef::with_epsg)))?))
    }

    #[wasm_bindgen(js_name = withBlocked)]
    pub fn with_blocked(self, cells: &Uint8Array) -> Result<Grid> {
        self.with(|grid| Ok(grid.with_blocked(&mask(cells)?)?))
    }

    #[wasm_bindgen(js_name = withNoTurn)]
    pub fn with_no_turn(self, cells: &Uint8Array) -> Result<Grid> {
        self.with(|grid| Ok(grid.with_no_turn(&mask(cells)?)?))
    }

    #[wasm_bindgen(js_name = withOneWay)]
    pub fn with_one_way(self, flow: &str, cells: &Uint8Array) -> Result<Grid> {
        self.with(|grid| Ok(grid.with_one_way(flow.parse()?, &mask(cells)?)?))
    }

    #[wasm_bindgen(js_name = withFences)]
    pub fn with_fences(self, side: &str, cells: &Uint8Array) -> Result<Grid> {
        self.with(|grid| Ok(grid.with_fences(side.parse()?, &mask(cells)?)?))
    }

    #[wasm_bindgen(js_name = withWeights)]
    pub fn with_weights(self, weights: &Float64Array) -> Result<Grid> {
        self.with(|grid| Ok(grid.with_weights(numbers(weights)?)?))
    }

    #[wasm_bindgen(js_name = withElevation)]
    pub fn with_elevation(self, heights: &Float64Array) -> Result<Grid> {
        self.with(|grid| Ok(grid.with_elevation(numbers(heights)?)?))
    }

    #[wasm_bindgen(js_name = withHeadingWeights)]
    pub fn with_heading_weights(self, heading: &str, factors: &Float64Array) -> Result<Grid> {
        self.with(|grid| Ok(grid.with_heading_weights(heading.parse()?, numbers(factors)?)?))
    }

    #[wasm_bindgen(js_name = withLinks)]
    pub fn with_links(
        self,
        ends: &Uint32Array,
        costs: &Float64Array,
        one_way: bool,
    ) -> Result<Grid> {
        self.with(|grid| Ok(grid.with_links(packed::links(ends, costs, one_way)?)?))
    }

    /// Markers that are left out stay as they are.
    #[wasm_bindgen(js_name = withMarkers)]
    pub fn with_markers(
        self,
        starts: Option<Uint32Array>,
        goals: Option<Uint32Array>,
    ) -> Result<Grid> {
        self.with(|grid| {
            let starts = starts.as_ref().map_or_else(|| collected(grid.start_sites()), sites)?;
            let goals = goals.as_ref().map_or_else(|| collected(grid.goal_sites()), sites)?;
            afford::<[Site; 3]>(starts.len() + goals.len())?;
            Ok(grid.with_marked_sites(starts, goals)?)
        })
    }

    #[wasm_bindgen(js_name = withCellSize)]
    pub fn with_cell_size(self, size: f64) -> Result<Grid> {
        Ok(Grid(self.0.with_cell_size(size)?))
    }

    #[wasm_bindgen(js_name = withLayerHeight)]
    pub fn with_layer_height(self, height: f64) -> Result<Grid> {
        self.with(|grid| Ok(grid.with_layer_height(height)?))
    }

    #[wasm_bindgen(js_name = withZone)]
    pub fn with_zone(self, zone: &Uint8Array, name: &str, paint: &str) -> Result<Grid> {
        Ok(Grid(self.0.with_zone_from(&packed::bytes(zone)?, name, paint.parse()?)?))
    }

    /// Its layers, rows and columns.
    pub fn shape(&self) -> Vec<usize> {
        let grid = self.0.grid();
        vec![grid.layers(), grid.rows(), grid.cols()]
    }

    pub fn notes(&self) -> Vec<String> {
        self.0.notes_worded(spelled)
    }

    pub fn blocked(&self) -> Result<Vec<u8>> {
        self.by_cell(|site| self.0.grid().is_blocked(site).into())
    }

    #[wasm_bindgen(js_name = noTurn)]
    pub fn no_turn(&self) -> Result<Vec<u8>> {
        self.by_cell(|site| self.0.grid().is_no_turn(site).into())
    }

    pub fn weights(&self) -> Result<Option<Vec<f64>>> {
        let grid = self.0.grid();
        let weight = |site| grid.weight(site).filter(|_| !grid.is_blocked(site));
        let all = || self.by_cell(|site| weight(site).unwrap_or(f64::INFINITY));
        grid.has_weights().then(all).transpose()
    }

    pub fn elevation(&self) -> Result<Option<Vec<f64>>> {
        let grid = self.0.grid();
        let all = || self.by_cell(|site| grid.elevation(site).unwrap_or(f64::NAN));
        grid.has_elevation().then(all).transpose()
    }

    #[wasm_bindgen(js_name = oneWay)]
    pub fn one_way(&self) -> Result<Object> {
        let grid = self.0.grid();
        let mut flows = BTreeSet::new();
        self.sites().for_each(|site| flows.extend(grid.one_way(site)));
        self.by_heading(flows, |site, flow| u8::from(grid.one_way(site).any(|it| it == flow)))
    }

    pub fn fences(&self) -> Result<Object> {
        let grid = self.0.grid();
        let is_used = |&side: &Heading| {
            grid.has_fences() && self.sites().any(|site| grid.is_fenced(site, side))
        };
        let sides = [Heading::E, Heading::S].into_iter().filter(is_used);
        self.by_heading(sides, |site, side| u8::from(grid.is_fenced(site, side)))
    }

    #[wasm_bindgen(js_name = headingWeights)]
    pub fn heading_weights(&self) -> Result<Object> {
        let grid = self.0.grid();
        let factor = |site, heading| grid.heading_weight(site, heading).unwrap_or(f64::INFINITY);
        self.by_heading(grid.weighted_headings(), factor)
    }

    pub fn links(&self, one_way: bool) -> Array {
        let grid = self.0.grid();
        let triple = |link: Link| {
            let (from, to) = link.ends();
            Array::of3(&place(grid, from), &place(grid, to), &link.cost().into())
        };
        grid.links().filter(|link| link.is_one_way() == one_way).map(triple).collect()
    }

    pub fn starts(&self) -> Array {
        self.0.grid().start_sites().map(|site| place(self.0.grid(), site)).collect()
    }

    pub fn goals(&self) -> Array {
        self.0.grid().goal_sites().map(|site| place(self.0.grid(), site)).collect()
    }

    #[wasm_bindgen(js_name = cellSize)]
    pub fn cell_size(&self) -> f64 {
        self.0.grid().cell_size()
    }

    #[wasm_bindgen(js_name = cellSides)]
    pub fn cell_sides(&self) -> Vec<f64> {
        <[f64; 2]>::from(self.0.grid().cell_sides()).into()
    }

    #[wasm_bindgen(js_name = layerHeight)]
    pub fn layer_height(&self) -> Option<f64> {
        self.0.grid().layer_height()
    }

    pub fn georef(&self) -> Option<Object> {
        let georef = self.0.georef()?;
        let transform: Array = georef.transform().into_iter().map(JsValue::from).collect();
        let epsg = georef.epsg().map(|code| ("epsg", code.into()));
        Some(object([("transform", transform.into())].into_iter().chain(epsg)))
    }

    #[wasm_bindgen(js_name = toWorld)]
    pub fn to_world(&self, row: usize, col: usize) -> Result<Vec<f64>> {
        Ok(<[f64; 2]>::from(world(&self.0)?.to_world((row, col))).into())
    }
}

impl Grid {
    fn with(self, change: impl FnOnce(gridturn::Grid) -> Result<gridturn::Grid>) -> Result<Grid> {
        let grid = change(self.0.grid().clone())?;
        Ok(Grid(self.0.with_grid(grid)))
    }

    fn sites(&self) -> impl ExactSizeIterator<Item = Site> {
        let grid = self.0.grid();
        let (rows, cols) = (grid.rows(), grid.cols());
        let site = move |at| Site::new(at / cols / rows, at / cols % rows, at % cols);
        (0..grid.layers() * rows * cols).map(site)
    }

    fn by_cell<T>(&self, value: impl Fn(Site) -> T) -> Result<Vec<T>> {
        collected(self.sites().map(value))
    }

    fn by_heading<T>(
        &self,
        headings: impl IntoIterator<Item = Heading>,
        value: impl Fn(Site, Heading) -> T,
    ) -> Result<Object>
    where
        JsValue: From<Vec<T>>,
    {
        let entry = |heading: Heading| {
            Ok((heading.to_string(), self.by_cell(|site| value(site, heading))?.into()))
        };
        Ok(object(headings.into_iter().map(entry).collect::<Result<Vec<_>>>()?))
    }
}

pub fn world(map: &Map) -> Result<&Georef> {
    let cause = "this map has no coordinates: give it a georef, or load an .asc grid";
    map.georef().ok_or_else(|| Failure(cause.into()))
}
