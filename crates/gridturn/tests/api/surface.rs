//! Uses every public item. A change that breaks this file breaks users' programs.

use std::ops::ControlFlow;

use gridturn::Heading::{E, N, S, SE, W};
use gridturn::{
    Action, Algorithm, Batch, Cell, Check, Corridor, Count, CountQuery, Error, Field, FieldQuery,
    FieldValue, Grid, Heading, Margin, Pose, Progress, Query, Reason, Route, Router, Rules, Stats,
    Violation, Watch,
};

use crate::open;

fn shareable<T: Send + Sync + std::fmt::Debug + 'static>() {}
fn plain<T: Send + Sync + Clone + std::fmt::Debug + 'static>() {}
fn value<T: Copy + PartialEq + std::fmt::Debug + std::fmt::Display>() {}
fn key<T: Copy + Eq + std::hash::Hash + std::str::FromStr<Err = Error>>() {}

/// Only needs to compile.
const _: fn() = || {
    let _: [fn(); 2] = [shareable::<Router>, shareable::<Error>];
    let _: [fn(); 7] = [
        plain::<Grid>,
        plain::<Rules>,
        plain::<Query>,
        plain::<FieldQuery>,
        plain::<CountQuery>,
        plain::<Batch>,
        plain::<Watch>,
    ];
    let _: [fn(); 8] = [
        plain::<Route>,
        plain::<Field>,
        plain::<Count>,
        plain::<Corridor>,
        plain::<Check>,
        plain::<Violation>,
        plain::<Stats>,
        plain::<Progress>,
    ];
    let _: [fn(); 7] = [
        value::<Cell>,
        value::<Pose>,
        value::<Heading>,
        value::<Action>,
        value::<Algorithm>,
        value::<Margin>,
        value::<Reason>,
    ];
    let _: [fn(); 3] = [key::<Cell>, key::<Pose>, key::<Heading>];
    let _: fn(Error) -> Box<dyn std::error::Error + Send + Sync> = Box::from;
};

#[test]
fn positions_and_options_as_text() -> Result<(), Error> {
    assert_eq!(
        "3, 7,se".parse::<Pose>()?,
        Pose { cell: Cell { row: 3, col: 7 }, heading: Some(SE) }
    );
    assert_eq!(
        (Pose::from((3, 7, SE)).to_string(), Cell::new(3, 7).to_string()),
        ("3,7,SE".into(), "3,7".into())
    );
    assert_eq!(Pose::from("3,7".parse::<Cell>()?), (3, 7).into());
    assert_eq!(
        (Heading::ESE.offset(), Heading::from_offset(-1, 0), Heading::ALL[0].opposite()),
        ((1, 2), Some(N), W)
    );
    assert_eq!(
        ("2%".parse::<Margin>()?, "4".parse::<Margin>()?),
        (Margin::Percent(2.0), Margin::Cost(4.0))
    );
    use Algorithm::{AStar, Auto, Bfs, Dfs, Dijkstra, Sweep};
    for (algorithm, name) in [Auto, Sweep, AStar, Dijkstra, Bfs, Dfs]
        .into_iter()
        .zip("auto sweep astar dijkstra bfs dfs".split(' '))
    {
        assert_eq!((name.parse::<Algorithm>()?, algorithm.to_string()), (algorithm, name.into()));
    }
    let reasons = [Reason::StartBlocked, Reason::GoalBlocked, Reason::Unreachable];
    assert_eq!(
        reasons.map(|reason| reason.to_string()),
        ["start-blocked", "goal-blocked", "unreachable"]
    );
    Ok(())
}

#[test]
fn a_grid_and_its_edits() -> Result<(), Error> {
    let grid = Grid::new(2, 2)?
        .with_blocked(&[false, true, false, false])?
        .with_weights(vec![1.0, f64::NAN, 2.0, 3.0])?
        .with_no_turn(&[true, false, false, false])?
        .with_one_way(E, &[false, false, true, true])?
        .with_cell_size(0.5)?
        .with_markers(&[Cell::new(0, 0)], &[Cell::new(1, 1)])?;
    assert_eq!(
        (grid.rows(), grid.cols(), grid.cell_size(), grid.weight((1, 0))),
        (2, 2, 0.5, Some(2.0))
    );
    assert!(
        grid.is_blocked((0, 1))
            && grid.is_no_turn((0, 0))
            && grid.has_weights()
            && grid.one_way((1, 0)).eq([E])
    );
    assert_eq!((grid.starts(), grid.goals()), (&[Cell::new(0, 0)][..], &[Cell::new(1, 1)][..]));

    let mut router = Router::new(grid.clone(), Rules::default())?.with_max_memory(1 << 20);
    assert_eq!(
        (router.default_starts(), router.default_goals()),
        (vec![(0, 0).into()], vec![(1, 1).into()])
    );
    assert_eq!((router.grid(), router.rules()), (&grid, &Rules::default()));
    router.unblock([(0, 1)])?;
    router.set_weight([(0, 1)], 0.25)?;
    assert_eq!(router.route(&Query::new())?.cost(), 3.25);
    router.block([Cell::new(1, 1)])?;
    assert!(
        matches!(router.route(&Query::new()), Err(Error::NoRoute { reason: Reason::GoalBlocked, stats, .. }) if stats.work() == 0)
    );
    assert!(grid.is_blocked((0, 1)) && !grid.is_blocked((1, 1)));
    Ok(())
}

#[test]
fn routes_and_checks() -> Result<(), Error> {
    let router = open(3, 3, "turn-cost=5");
    let query = Query::new()
        .from((0, 0, N))
        .via((0, 2))
        .to((2, 2, E))
        .closest(true)
        .algorithm(Algorithm::Dijkstra)
        .watch(Watch::default());
    let route = router.route(&query)?;
    assert_eq!(
        (route.cost(), route.cost_of_steps(), route.cost_of_turns(), route.steps(), route.turns()),
        (19.0, 4.0, 15.0, 4, 3)
    );
    assert_eq!(
        (route.start(), route.goal(), route.reached(), route.crossing()),
        ((0, 0, N).into(), (2, 2, E).into(), true, None)
    );
    assert_eq!((&route.bends()[..], route.stats().engine()), (route.via(), "dijkstra"));
    let (right, forward) = (Action::Right(90.0), Action::Forward(2));
    assert_eq!(route.actions(), [right, forward, right, forward, Action::Left(90.0)]);
    assert!(route.stats().to_string().contains(&route.stats().work().to_string()));

    let results = router.routes(
        &[query.clone(), Query::new().to((9, 9))],
        &Batch::new().threads(2).watch(Watch::default()),
    )?;
    assert!(
        matches!(&results[..], [Ok(same), Err(Error::Input { message, .. })] if same.cells() == route.cells() && message.contains("row, col"))
    );

    let check = router.check(&route.cells()[..3], &query)?;
    assert_eq!(
        (check.is_valid(), check.cost(), check.steps(), check.turns()),
        (false, Some(7.0), 2, 1)
    );
    let [violation] = check.violations() else { panic!("{check:?}") };
    assert_eq!((violation.rule(), violation.cell(), violation.index()), ("to", Cell::new(0, 2), 2));
    assert_eq!(violation.to_string(), "the route ends at 0,2, not at 2,2");
    Ok(())
}

#[test]
fn a_route_says_where_it_crosses_itself() -> Result<(), Error> {
    let looped = open(3, 3, "max-turn=90")
        .route(&Query::new().from((1, 0)).via((1, 2)).via((2, 1)).to((0, 1)))?;
    assert_eq!(looped.crossing(), Some(Cell::new(1, 1)));
    let between_cells =
        open(2, 2, "headings=8").route(&Query::new().via((1, 1)).via((0, 1)).to((1, 0)))?;
    assert_eq!(between_cells.crossing(), Some(Cell::new(1, 0)));
    let there_and_back = open(1, 2, "").route(&Query::new().via((0, 1)).to((0, 0)))?;
    assert_eq!(
        (there_and_back.crossing(), there_and_back.actions()[1]),
        (Some(Cell::new(0, 0)), Action::Right(180.0))
    );
    Ok(())
}

#[test]
fn fields_in_every_type() -> Result<(), Error> {
    fn last<V: FieldValue>() -> Option<V> {
        open(2, 3, "").field(&FieldQuery::from([(0, 0)])).unwrap().get(&[1, 2])
    }
    assert_eq!(
        (last(), last(), last(), last(), last()),
        (Some(3_u8), Some(3_u16), Some(3_u32), Some(3_u64), Some(3_f32))
    );
    assert_eq!(
        (last(), last(), last(), last(), last()),
        (Some(3_i8), Some(3_i16), Some(3_i32), Some(3_i64), Some(3_f64))
    );

    let query = FieldQuery::to([(0, 0), (0, 1)])
        .by_heading(true)
        .max_cost(1.0)
        .threads(1)
        .watch(Watch::default());
    let field: Field<u8> = open(1, 2, "turn-cost=1").fields(&query)?;
    assert_eq!(
        (field.shape(), field.rows(), field.cols(), field.headings()),
        (&[2, 1, 2, 4][..], 1, 2, &[E, S, W, N][..])
    );
    assert_eq!(
        (field.ends().len(), field.stats().engine(), &field.values()[4..8]),
        (2, "sweep", &[255, 255, 1, 255][..])
    );
    assert_eq!(
        (field.get(&[0, 0, 1, 0]), field.get(&[0, 0, 2, 0]), field.get(&[0])),
        (None, None, None)
    );
    assert_eq!(field.into_values().len(), 16);
    let nowhere = FieldQuery::to(Vec::<Pose>::new());
    assert!(matches!(open(1, 2, "").fields::<f64>(&nowhere), Err(Error::Input { .. })));
    Ok(())
}

#[test]
fn counts_samples_and_corridors() -> Result<(), Error> {
    let router = open(3, 3, "modulus=4");
    let query = CountQuery::new()
        .from((0, 0))
        .to((2, 2))
        .cheapest(true)
        .watch(Watch::new(|_| ControlFlow::Continue(())));
    let count = router.count(&query)?;
    assert_eq!(
        (count.to_u64(), count.modulus(), count.reason(), count.stats().engine()),
        (Some(2), Some(4), None, "sweep")
    );
    assert_eq!(router.count(&query.clone().modulus(None))?.to_le_bytes(), [6]);
    assert_eq!(router.sample(&query, 5, 0)?.len(), 5);
    assert!(matches!(router.count(&query.from((0, 1))), Err(Error::Input { .. })));
    assert!(matches!(
        router.count(&CountQuery::new()),
        Err(Error::Infinite { cheapest: false, .. })
    ));

    let corridor = router.corridor(&Query::new().to((0, 1)), Margin::Cost(2.0))?;
    assert_eq!(corridor.cells(), [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1)].map(Cell::from));
    assert_eq!(
        (corridor.cost(), corridor.costs(), corridor.stats().engine()),
        (1.0, &[1.0, 1.0, 3.0, 3.0, 3.0][..], "sweep")
    );
    Ok(())
}
