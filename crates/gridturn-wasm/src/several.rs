//! The questions that are about several routes.

use gridturn::{AlternativesQuery, LayoutQuery, MatrixQuery, Net};
use gridturn_io::Answer;
use js_sys::Uint32Array;
use wasm_bindgen::prelude::*;

use crate::ask::{Ask, Trip};
use crate::failure::Result;
use crate::packed::{afford, positions};
use crate::router::Router;

#[wasm_bindgen]
impl Router {
    pub fn matrix(&self, ask: &Ask) -> Result<String> {
        let scene = self.scene(ask);
        let Trip { starts, goals, .. } = scene.given_trip()?;
        let query = MatrixQuery::new(starts, goals).watch(ask.watch());
        let matrix = scene.judge(self.router.matrix(&query))?;
        ask.tell(|| scene.adviser().on_matrix(&matrix));
        scene.json(&Answer::from(&matrix))
    }

    pub fn alternatives(&self, ask: &Ask, count: usize) -> Result<String> {
        let scene = self.scene(ask);
        let trip = scene.trip()?;
        let mut query = AlternativesQuery::new(trip.query(ask)?).count(count);
        query = ask.margin()?.into_iter().fold(query, AlternativesQuery::within);
        query = ask.apart().into_iter().fold(query, AlternativesQuery::apart);
        query = ask.max_overlap().into_iter().fold(query, AlternativesQuery::max_overlap);
        scene.json_or_none(&trip, self.router.alternatives(&query), |found| {
            ask.tell(|| scene.adviser().on_alternatives(found, count));
            found.into()
        })
    }

    /// Each net has a name, and its own list in `ends`.
    pub fn layout(&self, names: Vec<String>, ends: Vec<Uint32Array>, ask: &Ask) -> Result<String> {
        let scene = self.scene(ask);
        // A net is held as given, as placed and in the answer.
        afford::<[Net; 3]>(names.len())?;
        let net = |(name, ends)| Ok(Net::new(name, positions(ends)?));
        let nets = names.into_iter().zip(&ends).map(net).collect::<Result<Vec<_>>>()?;
        let snap = ask.snap().unwrap_or(0.0);
        let (nets, moves) = scene.adviser().place_nets(&nets, scene.headings()?, snap);
        ask.tell(|| moves);
        let query = LayoutQuery::new(nets).snap(snap).watch(ask.watch());
        let query = query.gap(ask.gap().unwrap_or(0)).seed(ask.seed().unwrap_or(0));
        let query = ask.crossing_cost().into_iter().fold(query, LayoutQuery::crossing_cost);
        let layout = scene.judge(self.router.layout(&query))?;
        ask.tell(|| scene.adviser().on_layout(&layout));
        scene.json(&Answer::from(&layout))
    }
}
