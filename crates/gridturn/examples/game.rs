//! Units on a map with doors: the shortest way with the fewest turns, the nearest of many targets,
//! and the closest cell to one that is walled in.

use gridturn::{Error, Grid, Query, Router, Rules};

const SIDE: usize = 512;
const TREASURE: (usize, usize) = (272, 272);
/// The four doors of the treasure's room.
const DOORS: [(usize, usize); 4] = [(256, 272), (288, 272), (272, 256), (272, 288)];

/// Rooms of 31×31 cells, with a door in the middle of each wall.
fn dungeon() -> Result<Router, Error> {
    let is_wall =
        |at: usize| matches!((at / SIDE % 32, at % 32), (0, along) | (along, 0) if along != 16);
    let grid =
        Grid::new(SIDE, SIDE)?.with_blocked(&(0..SIDE * SIDE).map(is_wall).collect::<Vec<_>>())?;
    Router::new(grid, Rules::preset("octile")?.with("minimize", "cost-then-turns")?)
}

/// A cell inside some room.
fn spot(n: usize) -> (usize, usize) {
    (n * 5 % 16 * 32 + 1 + n % 31, n * 11 % 13 * 32 + 1 + n % 29)
}

fn main() -> Result<(), Error> {
    let mut router = dungeon()?;
    let mut walked = 0.0;
    for turn in 0..2000 {
        let door = [DOORS[turn / 100 % 4]];
        match turn % 100 {
            0 => router.block(door)?,
            50 => router.unblock(door)?,
            _ => {}
        }
        let targets = (1..=20).fold(Query::new(), |query, n| query.to(spot(turn * 31 + n)));
        walked += router.route(&targets.from(spot(turn)))?.cost();
    }
    println!("2000 units walked {walked:.0} cells to the nearest of their 20 targets");

    router.block(DOORS)?;
    let route = router.route(&Query::new().from(spot(0)).to(TREASURE).closest(true))?;
    println!("with the doors shut, a unit gets as near to the treasure as {}", route.goal());
    Ok(())
}

#[test]
fn a_sealed_room_is_remembered_until_one_of_its_doors_opens() -> Result<(), Error> {
    let mut router = dungeon()?;
    let work = |router: &Router, n| match router.route(&Query::new().from(spot(n)).to(TREASURE)) {
        Err(Error::NoRoute { stats, .. }) => Some(stats.work()),
        _ => None,
    };
    router.block(DOORS)?;
    assert!(work(&router, 0) > Some(1000));
    router.block([(32, 16)])?;
    router.unblock([(32, 16)])?;
    assert!((1..8).all(|n| work(&router, n) == Some(0)));

    let route = router.route(&Query::new().from((250, 250)).to(TREASURE).closest(true))?;
    let goal = route.goal().cell;
    assert_eq!((route.reached(), goal.row.abs_diff(272) + goal.col.abs_diff(272)), (false, 17));
    assert!(route.stats().work() < 500, "the closest cell took a flood");

    router.unblock([DOORS[0]])?;
    assert_eq!(work(&router, 0), None);
    // Of the many shortest ways across a room, one with a single turn.
    assert_eq!(router.route(&Query::new().from((1, 1)).to((11, 30)))?.turns(), 1);
    main()
}
