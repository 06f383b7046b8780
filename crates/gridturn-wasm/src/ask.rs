//! The options of a call, and the ends and waypoints that they come to.

use std::ops::ControlFlow;

use gridturn::{CountQuery, FieldQuery, Margin, Position, Query, Reason, Site, Watch};
use gridturn_io::{Adviser, Note};
use js_sys::{Uint8Array, Uint32Array};
use wasm_bindgen::prelude::*;

use crate::failure::{Failure, Result, spelled};
use crate::packed::{afford, collected, positions, sites};

#[wasm_bindgen]
extern "C" {
    /// What `js/src/ask.ts` makes of a user's options. Each has been checked for its type.
    #[derive(Clone)]
    pub type Ask;

    #[wasm_bindgen(method, getter)]
    pub fn preset(this: &Ask) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    pub fn rules(this: &Ask) -> Option<Uint8Array>;
    #[wasm_bindgen(method, getter = maxMemory)]
    pub fn max_memory(this: &Ask) -> Option<f64>;

    #[wasm_bindgen(method, getter)]
    fn start(this: &Ask) -> Option<Uint32Array>;
    #[wasm_bindgen(method, getter)]
    fn to(this: &Ask) -> Option<Uint32Array>;
    #[wasm_bindgen(method, getter)]
    fn via(this: &Ask) -> Option<Uint32Array>;
    #[wasm_bindgen(method, getter = fromHeading)]
    pub fn start_heading(this: &Ask) -> Option<String>;
    #[wasm_bindgen(method, getter = toHeading)]
    pub fn goal_heading(this: &Ask) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    pub fn snap(this: &Ask) -> Option<f64>;

    #[wasm_bindgen(method, getter = maxCost)]
    fn max_cost(this: &Ask) -> Option<f64>;
    #[wasm_bindgen(method, getter)]
    fn closest(this: &Ask) -> bool;
    #[wasm_bindgen(method, getter)]
    fn algorithm(this: &Ask) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    pub fn poses(this: &Ask) -> bool;
    #[wasm_bindgen(method, getter = byHeading)]
    fn by_heading(this: &Ask) -> bool;
    #[wasm_bindgen(method, getter)]
    fn cheapest(this: &Ask) -> bool;
    #[wasm_bindgen(method, getter)]
    pub fn modulus(this: &Ask) -> Option<u64>;
    #[wasm_bindgen(method, getter)]
    pub fn seed(this: &Ask) -> Option<u64>;
    #[wasm_bindgen(method, getter)]
    fn within(this: &Ask) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    pub fn apart(this: &Ask) -> Option<f64>;
    #[wasm_bindgen(method, getter = maxOverlap)]
    pub fn max_overlap(this: &Ask) -> Option<f64>;
    #[wasm_bindgen(method, getter)]
    pub fn gap(this: &Ask) -> Option<usize>;
    #[wasm_bindgen(method, getter = crossingCost)]
    pub fn crossing_cost(this: &Ask) -> Option<f64>;

    /// Where to leave notes, if anyone listens.
    #[wasm_bindgen(method, getter)]
    fn notes(this: &Ask) -> Option<js_sys::Array>;
    /// Whether the cells, bends and actions of each route may be handed over, and not be in the JSON.
    #[wasm_bindgen(method, getter = takesLists)]
    pub fn takes_lists(this: &Ask) -> bool;
    #[wasm_bindgen(method, js_name = addLists)]
    pub fn add_lists(this: &Ask, cells: &[u32], bends: &[u32], actions: &[f64]);
    /// Tells of progress, and says whether to go on.
    #[wasm_bindgen(method)]
    fn report(this: &Ask, done: f64, total: Option<f64>) -> bool;
}

impl Ask {
    pub fn watch(&self) -> Watch {
        let ask = self.clone();
        Watch::new(move |progress| {
            match ask.report(progress.done() as f64, progress.total().map(|total| total as f64)) {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        })
    }

    /// Some notes take a search to make, so they are made only for a listener.
    pub fn tell<I: IntoIterator<Item = Note>>(&self, notes: impl FnOnce() -> I) {
        self.tell_text(|| notes().into_iter().map(|note| note.worded(spelled)));
    }

    pub fn tell_text<I: IntoIterator<Item = String>>(&self, notes: impl FnOnce() -> I) {
        if let Some(mut list) = self.notes() {
            list.extend(notes().into_iter().map(JsValue::from));
        }
    }

    pub fn margin(&self) -> Result<Option<Margin>> {
        Ok(self.within().map(|text| text.parse()).transpose()?)
    }

    pub fn trip(&self) -> Result<Trip> {
        let ends = |given: Option<_>| given.as_ref().map_or(Ok(Vec::new()), positions);
        let via = self.via().as_ref().map_or(Ok(Vec::new()), sites)?;
        Ok(Trip { starts: ends(self.start())?, goals: ends(self.to())?, via })
    }

    /// A query with no ends yet.
    pub fn search(&self) -> Result<Query> {
        let query = self.max_cost().into_iter().fold(Query::new(), Query::max_cost);
        let algorithm = self.algorithm().map(|name| name.parse()).transpose()?;
        Ok(algorithm.into_iter().fold(query, Query::algorithm).closest(self.closest()))
    }
}

pub struct Trip {
    pub starts: Vec<Position>,
    pub goals: Vec<Position>,
    pub via: Vec<Site>,
}

impl Trip {
    pub fn query(&self, ask: &Ask) -> Result<Query> {
        let query = ask.search()?.from_any(self.starts.iter().copied());
        let query = query.to_any(self.goals.iter().copied()).via_all(self.via.iter().copied());
        Ok(query.watch(ask.watch()))
    }

    /// A query for each start and the goal in the same place.
    pub fn pairs(&self, ask: &Ask) -> Result<Vec<Query>> {
        // Each query has its lists of ends, and each route far more.
        afford::<[Query; 4]>(self.starts.len())?;
        let (search, pairs) = (ask.search()?, self.starts.iter().zip(&self.goals));
        collected(pairs.map(|(&start, &goal)| search.clone().from(start).to(goal)))
    }

    /// A count refuses a second start or goal, so no more need be given.
    pub fn count_query(&self, ask: &Ask) -> CountQuery {
        let query = self.starts.iter().copied().take(2).fold(CountQuery::new(), CountQuery::from);
        let query = self.goals.iter().copied().take(2).fold(query, CountQuery::to);
        query.cheapest(ask.cheapest()).watch(ask.watch())
    }

    pub fn field_query(self, ask: &Ask) -> Result<FieldQuery> {
        let query = match (self.starts.is_empty(), self.goals.is_empty()) {
            (true, false) => FieldQuery::to(self.goals),
            (false, true) => FieldQuery::from(self.starts),
            _ => return Err(Failure("a field takes either to or start".into())),
        };
        let query = ask.max_cost().into_iter().fold(query, FieldQuery::max_cost);
        Ok(query.by_heading(ask.by_heading()).watch(ask.watch()))
    }

    /// Says why there is no route, and what might give one.
    pub fn explain(&self, ask: &Ask, adviser: Adviser, reason: Reason) {
        let Trip { starts, goals, via } = self;
        ask.tell(|| adviser.on_closed_ends(reason, starts, goals, via));
        ask.tell(|| adviser.on_no_route(reason, starts, goals, via));
    }
}
