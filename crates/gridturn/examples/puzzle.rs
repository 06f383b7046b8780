//! A puzzle setter's questions: how many cheapest routes, which cells they use, and one at random.

use gridturn::{CountQuery, Error, Grid, Margin, Query, Router, Rules};

/// A square board with pillars in a regular pattern.
fn board(side: usize, step_cost: f64, turn_cost: f64) -> Result<Router, Error> {
    let is_pillar = |at: usize| (at / side * 2 + at % side) % 5 == 3 && at + 1 != side * side;
    let grid = Grid::new(side, side)?
        .with_blocked(&(0..side * side).map(is_pillar).collect::<Vec<_>>())?;
    Router::new(grid, Rules::default().with("step-cost", step_cost)?.with("turn-cost", turn_cost)?)
}

fn main() -> Result<(), Error> {
    let (router, cheapest) = (board(40, 0.1, 0.3)?, CountQuery::new().cheapest(true));
    let corridor = router.corridor(&Query::new(), Margin::Cost(0.0))?;
    println!(
        "{} routes cost {}, over {} cells",
        router.count(&cheapest)?,
        corridor.cost(),
        corridor.cells().len()
    );
    for route in router.sample(&cheapest, 1, 7)? {
        let bends: Vec<String> = route.bends().iter().map(ToString::to_string).collect();
        println!("one of them bends at {}", bends.join(" "));
    }
    Ok(())
}

#[test]
fn decimal_prices_count_the_same_routes_as_whole_ones() -> Result<(), Error> {
    let cheapest = CountQuery::new().cheapest(true);
    let whole = board(40, 1.0, 3.0)?.count(&cheapest)?.to_u64();
    assert!(whole > Some(100));
    assert_eq!(board(40, 0.1, 0.3)?.count(&cheapest)?.to_u64(), whole);
    main()
}

#[test]
fn samples_are_uniform_and_repeat_with_their_seed() -> Result<(), Error> {
    let (router, cheapest) = (board(7, 0.1, 0.0)?, CountQuery::new().cheapest(true));
    let draw = |draws, seed| -> Result<Vec<_>, Error> {
        Ok(router
            .sample(&cheapest, draws, seed)?
            .iter()
            .map(|route| route.cells().to_vec())
            .collect())
    };
    assert_eq!(draw(20, 1)?, draw(20, 1)?);
    assert_ne!(draw(20, 1)?, draw(20, 2)?);

    let routes = router.count(&cheapest)?.to_u64().unwrap() as usize;
    let mut tallies = std::collections::BTreeMap::new();
    draw(200 * routes, 1)?
        .into_iter()
        .for_each(|cells| *tallies.entry(cells).or_insert(0.0) += 1.0);
    assert!(routes > 20 && tallies.len() == routes);
    // Pearson's statistic has the mean `routes - 1`, and twice that variance.
    let statistic: f64 = tallies.values().map(|tally: &f64| (tally - 200.0).powi(2) / 200.0).sum();
    assert!(
        statistic < routes as f64 + 4.0 * (2.0 * routes as f64).sqrt(),
        "{statistic} for {routes} routes"
    );
    Ok(())
}
