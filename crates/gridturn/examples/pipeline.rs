//! A pipeline over a cost raster: gentle bends, straight runs between them, a waypoint, and a corridor.

use gridturn::{Error, Grid, Margin, Query, Router, Rules};

const SIDE: usize = 1000;
const PUMP: (usize, usize) = (300, 700);

/// Rolling ground, with lakes where there is no data.
fn terrain() -> Result<Router, Error> {
    let weight = |at: usize| {
        let (y, x) = ((at / SIDE) as f64, (at % SIDE) as f64);
        let is_lake = (x / 61.0).sin() * (y / 47.0).sin() > 0.93;
        if is_lake { f64::INFINITY } else { 3.0 + (x / 37.0).sin() + (y / 53.0 + x / 91.0).cos() }
    };
    let grid = Grid::new(SIDE, SIDE)?.with_weights((0..SIDE * SIDE).map(weight).collect())?;
    let rules = Rules::preset("octile")?.with("turn-cost", "45=10")?.with("min-run", 3)?;
    Router::new(grid, rules)
}

fn survey() -> Query {
    Query::new().from((20, 20)).via(PUMP).to((980, 400))
}

fn main() -> Result<(), Error> {
    let router = terrain()?;
    let route = router.route(&survey())?;
    println!("cost {:.1}: {} steps and {} bends", route.cost(), route.steps(), route.turns());
    let corridor = router.corridor(&survey(), Margin::Percent(2.0))?;
    println!("{} cells lie on a route within 2% of that", corridor.cells().len());
    Ok(())
}

#[test]
fn the_bend_at_the_waypoint_is_legal_and_the_corridor_holds_every_cell() -> Result<(), Error> {
    let router = terrain()?;
    let route = router.route(&survey())?;
    assert_eq!(router.check(route.cells(), &survey())?.cost(), Some(route.cost()));
    assert!(router.check(route.cells(), &survey())?.is_valid() && route.crossing().is_none());

    let first = router.route(&Query::new().from(route.start()).to(PUMP))?;
    let second = router.route(&Query::new().from(PUMP).to(route.goal()))?;
    let spliced = router.check(&[first.cells(), &second.cells()[1..]].concat(), &survey())?;
    assert!(spliced.violations().iter().any(|violation| violation.cell() == PUMP.into()));

    let corridor = router.corridor(&survey(), Margin::Percent(2.0))?;
    let cost_through =
        |cell| corridor.cells().binary_search(cell).ok().map(|at| corridor.costs()[at]);
    assert!(route.cells().iter().all(|cell| cost_through(cell) == Some(route.cost())));
    assert!(corridor.costs().iter().all(|&cost| cost <= 1.020_001 * route.cost()));
    assert!(corridor.cells().len() > 10 * route.steps());
    Ok(())
}
