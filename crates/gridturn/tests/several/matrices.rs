use gridturn::{
    Field, FieldQuery, Grid, Heading, MatrixQuery, Minimize, Position, Query, Router, Site,
};

use crate::{Case, KINDS, assert_close, assert_refused, open, rules};

#[test]
fn a_matrix_holds_what_fields_and_routes_do() {
    let mut joined = 0;
    for seed in 0..6 * KINDS.len() as u64 {
        let mut case = Case::new(seed);
        let (starts, goals, router) = (case.ends(1..=6), case.ends(1..=6), &case.router);
        let query = MatrixQuery::new(starts.clone(), goals.clone());
        let matrix = router.matrix(&query.clone().threads(1)).unwrap();
        assert_eq!(matrix.values(), router.matrix(&query.threads(3)).unwrap().values());
        assert_eq!((matrix.starts(), matrix.goals()), (&starts[..], &goals[..]));
        let fields: Field = router.fields(&FieldQuery::from(starts.clone()).threads(1)).unwrap();
        for (at, &cost) in matrix.values().iter().enumerate() {
            let (start, goal) = (at / goals.len(), at % goals.len());
            assert_eq!(matrix.cost(start, goal), cost.is_finite().then_some(cost));
            let Position { site: Site { layer, row, col }, heading } = goals[goal];
            if heading.is_none() {
                let at =
                    [&[start][..], &[layer][..router.grid().layers() - 1], &[row, col]].concat();
                assert_close(cost, fields.get(&at).unwrap_or(f64::INFINITY));
            }
            if router.rules().minimize() != Minimize::Turns {
                let route = router.route(&Query::new().from(starts[start]).to(goals[goal]));
                assert_close(cost, route.map_or(f64::INFINITY, |route| route.cost()));
            }
            joined += usize::from(cost.is_finite());
        }
    }
    assert!(joined > 700, "{joined}");
}

#[test]
fn a_matrix_searches_from_the_fewer_ends_and_no_further_than_it_must() {
    let router = open(400, 400, "turn-cost=2");
    let field: Field = router.field(&FieldQuery::from([(9, 9)])).unwrap();
    let many = || (0..40).map(|at| (at, 30));
    for query in [MatrixQuery::new([(9, 9)], many()), MatrixQuery::new(many(), [(9, 9)])] {
        assert!(router.matrix(&query).unwrap().stats().work() < field.stats().work() / 10);
    }
}

#[test]
fn a_matrix_snaps_and_turns_its_ends() {
    let grid = Grid::new(1, 4).unwrap().with_blocked(&[true, false, false, false]).unwrap();
    let router = Router::new(grid, rules("turn-cost=10")).unwrap();
    let query = MatrixQuery::new([(0, 0)], [(0, 3), (0, 0)]);
    assert_eq!(router.matrix(&query).unwrap().values(), [f64::INFINITY; 2]);
    let matrix = router.matrix(&query.snap(1.0).from_heading(Heading::N)).unwrap();
    assert_eq!(
        (matrix.values(), matrix.starts()),
        (&[12.0, 0.0][..], &[(0, 1, Heading::N).into()][..])
    );
    assert_eq!((matrix.cost(0, 2), matrix.cost(1, 0)), (None, None));
    assert_refused(router.matrix(&MatrixQuery::new([(0, 1)], [(1, 1)])), "1,1 is off the map");
    assert_refused(router.matrix(&MatrixQuery::new([(0, 1)], [(0, 0); 0])), "at least one");
}
