//! How time and memory grow with the job.

use gridturn::{CountQuery, Error, Field, FieldQuery, Grid, Query, Router, Rules};
use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::counts::city;
use crate::maps::{Maps, scattered};
use crate::measure::{best_time, duration, print_row};
use crate::probe::{Usage, alone, describe, watched};
use crate::release::rules;

/// Each has ten times the cells of the one before.
const SIDES: [usize; 3] = [1000, 3162, 10_000];

pub fn per_cell(_: &Maps) {
    for (work, preset) in [("field", "racetrack"), ("count", "pedestrian")] {
        let figures = SIDES.map(|side| {
            let (usage, cells) = (alone(work, preset, side).unwrap(), (side * side) as f64);
            (usage.time * 1e9 / cells, usage.added / cells)
        });
        let measured =
            figures.map(|(time, bytes)| format!("{time:.2} ns and {bytes:.2} B")).join("; ");
        print_row(
            &format!("a first {work}, for each cell of 1000², 3162² and 10,000²"),
            "",
            &measured,
        );
    }
}

pub fn one_field(_: &Maps, preset: &str, side: usize) -> Result<Usage, Error> {
    let router = Router::new(scattered(side, 0.1, &mut StdRng::seed_from_u64(5)), rules(preset))?;
    let (usage, field): (_, Field) = watched(|| router.field(&FieldQuery::from([(0, 0)])))?;
    assert!(field.get(&[side - 1, side - 1]).is_some());
    Ok(usage)
}

pub fn one_count(_: &Maps, preset: &str, side: usize) -> Result<Usage, Error> {
    let (walls, no_turn) = city(side);
    let grid = Grid::new(side, side)?.with_blocked(&walls)?.with_no_turn(&no_turn)?;
    let router = Router::new(grid, rules(preset))?;
    let (usage, count) = watched(|| router.count(&CountQuery::new()))?;
    assert_ne!(count.to_u64(), Some(0));
    Ok(usage)
}

/// Prints a row for a probe at two sizes, of which the second is ten times the job.
pub fn tenfold(work: &str, (probe, rules): (&str, &str), sizes: [usize; 2]) {
    let runs = sizes.map(|size| alone(probe, rules, size));
    let measured =
        runs.map(|run| run.map_or_else(|refusal| refusal, |run| describe(run.time, run.added)));
    print_row(work, "", &measured.join("; "));
}

pub fn edits(_: &Maps) {
    let work = "a second `set_weight` on 100,000 and 1,000,000 cells";
    tenfold(work, ("edit", "octile"), [100_000, 1_000_000]);
}

pub fn second_edit(_: &Maps, preset: &str, cells: usize) -> Result<Usage, Error> {
    let mut router = Router::new(Grid::new(2000, 2000)?, rules(preset))?;
    let zone = (0..cells).map(|at| (at / 1000, at % 1000));
    router.set_weight(zone.clone(), 5.0)?;
    let (usage, ()) = watched(|| router.set_weight(zone, 7.0))?;
    assert_eq!(router.route(&Query::new().from((0, 0)).to((0, 10)))?.cost(), 70.0);
    Ok(usage)
}

pub fn sample(_: &Maps) {
    // The counts' digits grow with the side, so the time cannot follow the cells alone.
    for (routes, rules) in
        [("all pedestrian routes", "pedestrian"), ("the cheapest routes", "headings=4")]
    {
        let work = format!("one sample of {routes} on an open 1000² and 3162²");
        tenfold(&work, ("sample", rules), [1000, 3162]);
    }
}

pub fn one_sample(_: &Maps, text: &str, side: usize) -> Result<Usage, Error> {
    let router = Router::new(Grid::new(side, side)?, rules(text))?;
    let query = CountQuery::new().cheapest(text != "pedestrian");
    let (usage, routes) = watched(|| router.sample(&query, 1, 0))?;
    assert_eq!(routes[0].steps(), 2 * (side - 1));
    assert!(router.check(routes[0].cells(), &Query::new())?.is_valid());
    Ok(usage)
}

pub fn short_route(_: &Maps) {
    let [small, huge] = [100, 10_000].map(|side| {
        let mut router =
            Router::new(Grid::new(side, side).unwrap(), Rules::preset("racetrack").unwrap())
                .unwrap();
        // The same obstacle, at the same place in a tile, in the middle of either map.
        let at = side / 16 * 8;
        router.block((0..30).map(|along| (at + along, at + 30 - along))).unwrap();
        let query = Query::new().from((at + 5, at + 5)).to((at + 25, at + 25));
        let (time, cost) =
            best_time(|| (0..1000).map(|_| router.route(&query).unwrap().cost()).sum::<f64>());
        (time / 1000.0, cost)
    });
    assert_eq!(small.1, huge.1);
    let measured = format!("{} against {}", duration(huge.0), duration(small.0));
    print_row("a short route on 10,000×10,000", "ours on 100×100", &measured);
}
