//! Work that is compiled twice: for this library, and for the released one. Each function does its
//! set-up, and returns what is to be timed.

use super::library::{
    Batch, CountQuery, FieldQuery, FieldValue, Grid, Heading, Query, Router, Rules,
};
use crate::release::{Sheet, Trip};

/// Reads words such as `racetrack clearance=2`: a preset if any, and then rules.
pub fn rules(text: &str) -> Rules {
    let read = |rules: Rules, word: &str| match word.split_once('=') {
        Some((name, value)) => rules.with(name, value).unwrap(),
        None => Rules::preset(word).unwrap(),
    };
    text.split_whitespace().fold(Rules::default(), read)
}

fn grid(sheet: &Sheet) -> Grid {
    let mut grid = Grid::new(sheet.rows, sheet.cols).unwrap().with_blocked(&sheet.walls).unwrap();
    if let Some(mask) = &sheet.no_turn {
        grid = grid.with_no_turn(mask).unwrap();
    }
    if let Some(weights) = &sheet.weights {
        grid = grid.with_weights(weights.clone()).unwrap();
    }
    grid
}

/// Makes new routers on a map that is already loaded.
fn routers(sheet: &Sheet, text: &str) -> impl Fn() -> Router + use<> {
    let (grid, rules) = (grid(sheet), rules(text));
    move || Router::new(grid.clone(), rules.clone()).unwrap()
}

pub fn query(trip: &Trip) -> Query {
    let (start, goal) = (trip.start, trip.goal);
    let query = trip.via.into_iter().fold(Query::new(), |query, cell| query.via(cell));
    match trip.headings.map(|places| places.map(|place| Heading::ALL[place])) {
        Some([first, last]) => query.from((start.0, start.1, first)).to((goal.0, goal.1, last)),
        None => query.from(start).to(goal),
    }
}

fn cost(router: &Router, trip: &Trip) -> f64 {
    router.route(&query(trip)).map_or(f64::INFINITY, |route| route.cost())
}

pub fn routes(sheet: &Sheet, text: &str, trips: &[Trip]) -> impl Fn() -> Vec<f64> {
    let router = routers(sheet, text)();
    move || trips.iter().map(|trip| cost(&router, trip)).collect()
}

/// One batch on one thread of a new router, with whatever it prepares.
pub fn batch(sheet: &Sheet, text: &str, trips: &[Trip]) -> impl Fn() -> Vec<f64> {
    let (router, queries) = (routers(sheet, text), trips.iter().map(query).collect::<Vec<_>>());
    move || {
        let routes = router().routes(&queries, &Batch::new().threads(1)).unwrap();
        routes.into_iter().map(|route| route.unwrap().cost()).collect()
    }
}

/// Each route has a new router.
pub fn first_routes(sheet: &Sheet, text: &str, trips: &[Trip]) -> impl Fn() -> Vec<f64> {
    let router = routers(sheet, text);
    move || trips.iter().map(|trip| cost(&router(), trip)).collect()
}

/// One route from corner to corner of each map, with all the set-up.
pub fn boards(sheets: &[Sheet], text: &str) -> impl Fn() -> Vec<f64> {
    let rules = rules(text);
    let cost = move |sheet| {
        let router = Router::new(grid(sheet), rules.clone()).unwrap();
        router.route(&Query::new()).map_or(f64::INFINITY, |route| route.cost())
    };
    move || sheets.iter().map(&cost).collect()
}

fn field<V: FieldValue>(router: &Router, trip: &Trip) -> Vec<V> {
    router.field(&FieldQuery::from([trip.start])).unwrap().into_values()
}

pub fn fields<V: FieldValue>(
    sheet: &Sheet,
    text: &str,
    trips: &[Trip],
) -> impl Fn() -> Vec<Vec<V>> {
    let router = routers(sheet, text)();
    move || trips.iter().map(|trip| field(&router, trip)).collect()
}

/// With all the set-up.
pub fn first_field(sheet: &Sheet, text: &str, trip: &Trip) -> impl Fn() -> Vec<f64> {
    move || field(&routers(sheet, text)(), trip)
}

/// From corner to corner, on a new router.
pub fn count(sheet: &Sheet, text: &str, modulus: Option<u64>) -> impl Fn() -> Vec<u8> {
    let router = routers(sheet, text);
    move || router().count(&CountQuery::new().modulus(modulus)).unwrap().to_le_bytes()
}

pub fn cheapest_counts(sheet: &Sheet, text: &str, trips: &[Trip]) -> impl Fn() -> Vec<Vec<u8>> {
    let router = routers(sheet, text)();
    let count = move |trip: &Trip| {
        let query = CountQuery::new().from(trip.start).to(trip.goal).cheapest(true);
        router.count(&query).unwrap().to_le_bytes()
    };
    move || trips.iter().map(&count).collect()
}
