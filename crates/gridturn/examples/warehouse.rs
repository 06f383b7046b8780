//! A warehouse with one-way aisles: cost-to-go tables for 200 goals, and a robot's orders.

use gridturn::{Error, Field, FieldQuery, Grid, Heading, Query, Router, Rules};

const ROWS: usize = 140;
const COLS: usize = 500;

fn mask(holds: impl Fn(usize, usize) -> bool) -> Vec<bool> {
    (0..ROWS * COLS).map(|at| holds(at / COLS, at % COLS)).collect()
}

/// Shelves two cells deep, between aisles that run east and west in turn.
fn warehouse() -> Result<Router, Error> {
    let in_racks =
        |row, col| (4..ROWS - 4).contains(&row) && (4..COLS - 4).contains(&col) && col % 11 != 0;
    let grid = Grid::new(ROWS, COLS)?
        .with_blocked(&mask(|row, col| in_racks(row, col) && row % 3 != 0))?
        .with_one_way(Heading::E, &mask(|row, col| in_racks(row, col) && row % 6 == 0))?
        .with_one_way(Heading::W, &mask(|row, col| in_racks(row, col) && row % 6 == 3))?;
    Router::new(grid, Rules::preset("robot")?)
}

fn pick_points() -> impl Iterator<Item = (usize, usize)> {
    (0..200).map(|n| (6 + 3 * (n % 43), 5 + 11 * (n * 7 % 44)))
}

fn main() -> Result<(), Error> {
    let router = warehouse()?;
    let tables: Field<u16> = router.fields(&FieldQuery::to(pick_points()).by_heading(true))?;
    println!("tables by goal, row, column and heading: {:?}", tables.shape());

    let route = router.route(&Query::new().from((6, 20, Heading::W)).to(tables.ends()[0]))?;
    let orders: Vec<String> = route.actions().iter().map(ToString::to_string).collect();
    println!("{} ticks: {}", route.cost(), orders.join(", "));
    Ok(())
}

#[test]
fn the_tables_hold_the_cost_to_each_goal_and_not_from_it() -> Result<(), Error> {
    let router = warehouse()?;
    let tables: Field<u16> = router.fields(&FieldQuery::to(pick_points()).by_heading(true))?;
    assert_eq!(tables.shape(), [200, ROWS, COLS, 4]);
    for (at, &goal) in tables.ends().iter().enumerate() {
        let (row, col, place) = (3 * (at % 46), at * 13 % COLS, at % 4);
        let route =
            router.route(&Query::new().from((row, col, tables.headings()[place])).to(goal))?;
        assert_eq!(tables.get(&[at, row, col, place]).map(f64::from), Some(route.cost()));
    }
    // The first goal, 6,5, lies in an eastbound aisle. From the next cell east a robot must go round the shelves.
    assert_eq!((tables.get(&[0, 6, 4, 0]), tables.get(&[0, 6, 6, 0])), (Some(1), Some(25)));
    main()
}
