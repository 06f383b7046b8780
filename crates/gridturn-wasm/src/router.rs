//! The router: each question asks the library, and gives a typed array or the text of `--json`.

use gridturn::{Batch, Margin, Rules, Site};
use gridturn_io::{Answer, Classes, Coordinates, Georef, Map};
use js_sys::{Array, Object, Uint32Array};
use wasm_bindgen::prelude::*;

use crate::ask::Ask;
use crate::failure::Result;
use crate::grid::{Grid, world};
use crate::packed::{afford, bytes, collected, place, reserved, sites};
use crate::rules;
use crate::scene::Scene;

/// Half of all that WebAssembly can have, which leaves room for maps and answers.
const MAX_MEMORY: f64 = 2e9;

#[wasm_bindgen]
#[derive(Clone)]
pub struct Router {
    pub(crate) router: gridturn::Router,
    // A whole `Map` would share the router's cells, and make each edit copy them.
    georef: Option<Georef>,
    classes: Option<Classes>,
}

#[wasm_bindgen]
impl Router {
    /// `settings` has the name of each rule and then its value.
    #[wasm_bindgen(constructor)]
    pub fn new(grid: &Grid, settings: Vec<String>, ask: &Ask) -> Result<Router> {
        let mut rules = ask.preset().map_or(Ok(Rules::default()), |name| Rules::preset(&name))?;
        if let Some(file) = ask.rules() {
            rules = gridturn_io::read_rules(&bytes(&file)?, "rules", rules)?;
        }
        for [name, value] in settings.as_chunks().0 {
            rules = rules.with(name, value)?;
        }
        let map = &grid.0;
        ask.tell_text(|| map.warning_on_scale(&rules));
        let router = gridturn::Router::watched(map.grid().clone(), rules, &ask.watch())?
            .with_max_memory(ask.max_memory().unwrap_or(MAX_MEMORY) as u64);
        Ok(Router { router, georef: map.georef().cloned(), classes: map.classes().cloned() })
    }

    pub fn copy(&self) -> Router {
        self.clone()
    }

    pub fn grid(&self) -> Grid {
        Grid(self.map())
    }

    pub fn rules(&self) -> Object {
        rules::options(self.router.rules())
    }

    pub fn headings(&self) -> Vec<String> {
        self.router.rules().headings().iter().map(ToString::to_string).collect()
    }

    pub fn prepare(&mut self, ask: &Ask) -> Result<()> {
        Ok(self.router.prepare_watched(&ask.watch())?)
    }

    pub fn prepared(&self) -> bool {
        self.router.is_prepared()
    }

    /// The position at `LAYER:X,Y[,HEADING]`.
    pub fn locate(&self, text: &str, ask: &Ask) -> Result<Array> {
        let map = self.map().with_rules(self.router.rules());
        world(&map)?;
        let position = map.parse_position(text, Coordinates::World)?;
        ask.tell_text(|| map.note_on_position(text));
        Ok(place(map.grid(), position))
    }

    pub fn route(&self, ask: &Ask) -> Result<String> {
        let scene = self.scene(ask);
        let trip = scene.trip()?;
        let found = self.router.route(&trip.query(ask)?);
        found.iter().try_for_each(|route| scene.hand_over(route))?;
        scene.json_or_none(&trip, found, |route| {
            ask.tell(|| scene.adviser().on_route(route));
            route.into()
        })
    }

    pub fn routes(&self, ask: &Ask) -> Result<String> {
        let scene = self.scene(ask);
        let queries = scene.given_trip()?.pairs(ask)?;
        let found = scene.judge(self.router.routes(&queries, &Batch::new().watch(ask.watch())))?;
        let mut routes = reserved(found.len())?;
        for route in found {
            routes.push(scene.split(route)?);
        }
        scene.json_list(routes.iter().map(|route| route.as_ref().map_err(|reason| *reason)))
    }

    pub fn field(&self, ask: &Ask, each: bool) -> Result<Vec<f64>> {
        let scene = self.scene(ask);
        let query = scene.given_trip()?.field_query(ask)?;
        let field = if each { self.router.fields(&query) } else { self.router.field(&query) };
        Ok(scene.judge(field)?.into_values())
    }

    pub fn flow(&self, ask: &Ask) -> Result<Vec<i32>> {
        let scene = self.scene(ask);
        let flow = scene.judge(self.router.flow(&scene.given_trip()?.field_query(ask)?))?;
        let (numbers, flat) = (flow.numbers().values(), usize::from(flow.numbers().layers() == 1));
        let mut cells = reserved(numbers.len() * (3 - flat))?;
        let parts = |Site { layer, row, col }| [layer, row, col].map(|part| part as i32);
        for &number in numbers {
            cells.extend(&flow.site(number).map_or([-1; 3], parts)[flat..]);
        }
        Ok(cells)
    }

    pub fn nearest(&self, ask: &Ask) -> Result<Vec<i32>> {
        let scene = self.scene(ask);
        let ends = scene.judge(self.router.nearest(&scene.given_trip()?.field_query(ask)?))?;
        // No route is `u32::MAX`, which becomes −1.
        collected(ends.values().iter().map(|&end| end as i32))
    }

    /// The count's bytes, the least first.
    pub fn count(&self, ask: &Ask, exact: bool) -> Result<Vec<u8>> {
        let scene = self.scene(ask);
        let trip = scene.trip()?;
        let mut query = trip.count_query(ask);
        if exact || ask.modulus().is_some() {
            query = query.modulus(ask.modulus());
        }
        let count = scene.judge(self.router.count(&query))?;
        count.reason().into_iter().for_each(|reason| trip.explain(ask, scene.adviser(), reason));
        Ok(count.to_le_bytes())
    }

    pub fn sample(&self, ask: &Ask, draws: usize) -> Result<String> {
        let scene = self.scene(ask);
        let (query, seed) = (scene.trip()?.count_query(ask), ask.seed().unwrap_or(0));
        scene.json_list(scene.judge(self.router.sample(&query, draws, seed))?.iter().map(Ok))
    }

    pub fn corridor(&self, ask: &Ask) -> Result<String> {
        let scene = self.scene(ask);
        let (trip, margin) = (scene.trip()?, ask.margin()?.unwrap_or(Margin::Cost(0.0)));
        scene.json_or_none(&trip, self.router.corridor(&trip.query(ask)?, margin), |it| it.into())
    }

    pub fn check(&self, cells: &Uint32Array, ask: &Ask) -> Result<String> {
        let scene = self.scene(ask);
        let (cells, query) = (sites(cells)?, scene.given_trip()?.query(ask)?);
        let check = scene.judge(self.router.check_sites(cells.iter().copied(), &query))?;
        // The answer copies the cells, the moves and each violation with its sentence.
        afford::<[Site; 3]>(cells.len())?;
        afford::<[u8; 400]>(check.violations().len())?;
        scene.json(&Answer::from((&check, &cells[..])))
    }
}

impl Router {
    fn map(&self) -> Map {
        Map::new(self.router.grid().clone(), self.georef.clone()).with_classes(self.classes.clone())
    }

    pub(crate) fn scene<'a>(&'a self, ask: &'a Ask) -> Scene<'a> {
        Scene { router: &self.router, map: self.map(), ask }
    }
}
