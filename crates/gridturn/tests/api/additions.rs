//! Uses each public item that `surface.rs` does not.

use gridturn::Heading::{D, E, N, S, SE, U, W};
use gridturn::{
    Action, Algorithm, Body, Cell, Charge, Closed, Corners, CountQuery, EndTurns, Error, Field,
    FieldQuery, GradeLimit, Grid, Lengths, Link, Margin, Measure, Minimize, Move, Pose, Position,
    Query, Reason, Route, Router, Rules, Site, SlopeCost, TurnCost, Watch,
};

use crate::{assert_refused, open, rules};

#[test]
fn every_rule_is_typed_and_listed() -> Result<(), Error> {
    let typed = Rules::default()
        .with_headings([S, E])?
        .with_step_cost(2)?
        .with_turn_cost(TurnCost::Brackets(vec![(90.0, 3.0)]))?
        .with_corners(Corners::Touch)?
        .with_charge(Charge::Mean)?
        .with_lengths(Lengths::new().straight(2.0).knight(3.0).heading(N, 4.0))?
        .with_measure(Measure::Ground)?
        .with_min_run(2)?
        .with_end_turns(EndTurns::Goal)?
        .with_max_grade(GradeLimit { up: 8.0, down: f64::INFINITY })?
        .with_slope_cost(SlopeCost::Tobler)?
        .with_size((2, 3))?
        .with_body(Body::rectangle(1.2, 0.7)?)?
        .with_minimize(Minimize::Turns)?
        .with_start(Position::from((1, 2, 3, E)))?;
    let text = "headings=E,S step-cost=2 turn-cost=90=3 corners=touch charge=mean lengths=straight=2,knight=3,N=4 measure=ground \
                min-run=2 end-turns=goal max-grade=up=8 slope-cost=tobler size=2x3 body=1.2x0.7 minimize=turns from=1:2,3,E";
    assert_eq!(typed, rules(text));
    assert!(
        text.split_whitespace().all(|setting| typed
            .settings()
            .any(|(name, value)| format!("{name}={value}") == setting))
    );
    assert_eq!(
        (typed.step_cost(), typed.min_run(), typed.lengths().and_then(|lengths| lengths.of(W))),
        (2.0, Some(2), Some(2.0))
    );
    assert_eq!(typed.body().map(|body| body.corners().len()), Some(4));
    for rule in Rules::all() {
        assert!(
            rule.help().len() > 9
                && !rule.value_name().is_empty()
                && rule.is_for_queries() == ["from", "to", "modulus"].contains(&rule.name())
        );
        assert_eq!(
            typed.clone().with(rule.name(), rule.value(&typed).unwrap_or("none".into()))?,
            typed
        );
        rule.choices()
            .iter()
            .try_for_each(|choice| typed.clone().with(rule.name(), choice).map(drop))?;
    }
    let file = "body = [[0.6, 0.35], [-0.6, 0.35], [0, 0], [-0.6, -0.35], [0.6, -0.35]]\nslope-cost = { -30 = 4, 5 = 1, 30 = 6 }\nsize = [2, 3]";
    assert_eq!(
        Rules::default().with_toml(file)?,
        rules("body=1.2x0.7 slope-cost=-30=4,5=1,30=6 size=2x3")
    );
    Ok(())
}

#[test]
fn an_error_gives_its_rule_and_line() {
    let error = Rules::default().with_toml("\nturn_cost = -1").unwrap_err();
    assert_eq!(
        (error.line(), error.rule(), error.problem()),
        (Some(2), Some("turn-cost"), "-1 is negative; it must be 0 or more".into())
    );
    assert_eq!(Rules::default().with_max_run(1001).unwrap_err().rule(), Some("max-run"));
    for (rule, value, words) in [
        ("slope-cost", "0=1,-5=2", "out of order"),
        ("slope-cost", "0=1,5=-2", "negative"),
        ("body", "2x0", "no area"),
        ("body", "[[0,0],[1,1],[2,2]]", "no area"),
        ("lengths", "sideways=2", "not straight, diagonal"),
        ("size", "0", "at least one cell"),
    ] {
        assert_refused(Rules::default().with(rule, value), words);
    }
}

#[test]
fn each_refused_mix_names_its_rule() -> Result<(), Error> {
    let flat = || Grid::new(4, 4).unwrap();
    let (fenced, linked) =
        (flat().with_fences(E, &[true; 16])?, flat().with_links([Link::new((0, 0), (3, 3), 1.0)])?);
    for (grid, settings, rule) in [
        (flat(), "headings=6 body=1x1", "body"),
        (flat(), "headings=6 turn-radius=1", "turn-radius"),
        (flat(), "headings=10 reverse-cost=1", "reverse-cost"),
        (fenced, "size=2", "size"),
        (linked, "turn-radius=1", "turn-radius"),
        (flat().with_cell_sides(1.0, 2.0)?, "body=1x1", "body"),
        (flat().with_degrees(50.0, -0.1, 0.1)?, "turn-radius=1", "turn-radius"),
        (flat(), "max-grade=10", "max-grade"),
        (flat(), "body=5x5", "body"),
        (flat(), "size=5", "size"),
        (flat(), "turn-radius=1001", "turn-radius"),
        (flat(), "min-run-distance=1001", "min-run-distance"),
    ] {
        assert_eq!(Router::new(grid, rules(settings)).unwrap_err().rule(), Some(rule));
    }
    for rule in [
        "min-run=2",
        "max-run=9",
        "min-end-run=2",
        "min-run-distance=2",
        "end-turns=goal",
        "turn-radius=1",
        "reverse-cost=1",
    ] {
        assert_eq!(
            open(4, 4, rule).flow(&FieldQuery::to([(0, 0)])).unwrap_err().rule(),
            rule.split('=').next()
        );
    }
    assert_eq!(open(4, 4, "size=2").fence([(0, 0)], E).unwrap_err().rule(), Some("size"));
    assert_refused(
        open(4, 4, "minimize=turns").route(&Query::new().max_cost(9.0)),
        "minimize turns",
    );
    assert_refused(Grid::layered(2, 1, 1)?.with_elevation(vec![0.0; 2]), "layers");
    assert_refused(Grid::stack([&flat(), &Grid::new(4, 5)?]), "layer 1 has 4×5");
    assert_refused(flat().with_links([Link::new((0, 0), (1, 0, 0), 1.0)]), "no layer but 0");
    assert_refused(flat().with_links([Link::one_way((0, 0), (1, 0), -1.0)]), "costs -1");
    assert_eq!(
        rules("headings=16 max-turn=22.5")
            .forbidden_neighbours()
            .map(|(a, b)| a.degrees_to(b).round()),
        Some(27.0)
    );
    assert_eq!(rules("headings=16 max-turn=27").forbidden_neighbours(), None);
    Ok(())
}

#[test]
fn a_route_through_layers_and_links_can_be_built_again() -> Result<(), Error> {
    let grid = Grid::layered(2, 1, 4)?
        .with_blocked(&[false, true, true, true, false, false, true, false])?
        .with_layer_height(3.0)?;
    let mut router = Router::watched(grid, rules("headings=6 turn-cost=10"), &Watch::default())?;
    router.link([Link::one_way((1, 0, 1), Site::new(1, 0, 3), 0.5)])?;
    let route =
        router.route(&Query::new().via((1, 0, 1)).to_heading(D).algorithm(Algorithm::AStar))?;
    let actions = [
        Action::Forward(1),
        Action::Pitch(90.0, E),
        Action::Forward(1),
        Action::Link((1, 0, 3).into()),
        Action::Pitch(90.0, D),
    ];
    assert_eq!(
        (route.cost(), route.steps(), route.ground_length(), &route.actions()[..]),
        (24.5, 2, 4.0, &actions[..])
    );
    assert_eq!(
        (route.moves(), route.is_layered()),
        (&[Move::Forward(U), Move::Forward(E), Move::Link][..], true)
    );
    assert_eq!((route.goal_position(), route.start()), ("1:0,3,D".parse()?, Pose::from((0, 0))));
    assert_eq!((route.bend_places().collect::<Vec<_>>(), route.crossing_site()), (vec![1], None));
    assert_eq!(format!("{:#} {}", route.start_position(), actions[3]), "0:0,0 link to 1:0,3");

    let again = Route::new(router.grid(), route.sites(), route.moves().to_vec())?
        .with_costs(route.cost(), route.cost_of_steps(), route.cost_of_turns())
        .with_end_headings(None, Some(D))
        .with_via(route.via_sites())
        .with_reached(true)
        .with_turn_radius(route.turn_radius());
    assert_eq!(
        (again.actions(), again.placements(), again.cost(), again.via()),
        (route.actions(), route.placements(), 24.5, &[Cell::new(0, 1)][..])
    );
    assert_refused(
        Route::new(router.grid(), [(0, 0), (0, 1)], [Move::Backward(E)]),
        "does not lead",
    );
    assert_eq!(router.check_sites(route.sites(), &Query::new())?.moves(), route.moves());

    let field: Field = router.field(&FieldQuery::to(router.default_goal_positions()))?;
    assert_eq!(
        (field.shape(), field.layers(), field.end_positions().next()),
        (&[2, 1, 4][..], 2, Some((1, 0, 3).into()))
    );
    assert_eq!(router.corridor(&Query::new(), Margin::Cost(0.0))?.sites().len(), 4);
    assert_eq!(
        router.grid().links().map(|link| (link.ends().1, link.cost(), link.is_one_way())).next(),
        Some(((1, 0, 3).into(), 0.5, true))
    );
    router.unlink([((1, 0, 3), (1, 0, 1))])?;
    assert!(matches!(
        router.route(&Query::new()),
        Err(Error::NoRoute { reason: Reason::Unreachable, .. })
    ));
    Ok(())
}

#[test]
fn closed_ends_say_why_and_can_be_snapped() -> Result<(), Error> {
    let mut router = open(5, 9, "clearance=1 size=1x2 body=2.5x0.5");
    router.block([(2, 2)])?;
    let causes =
        [(2, 2, E), (2, 3, E), (2, 0, S), (0, 5, S), (0, 5, E)].map(|pose| router.closed_by(pose));
    assert_eq!(
        causes,
        [Some(Closed::Wall), Some(Closed::Clearance), Some(Closed::Size), Some(Closed::Body), None]
    );
    let down = router.route(&Query::new().from((0, 5)).from_heading(S).to((3, 5)).snap(1.0))?;
    let across =
        router.route(&Query::new().from((2, 6)).via((2, 3)).to((2, 5)).snap(1.0).closest(true))?;
    assert_eq!((down.start(), across.via()), ((1, 5, S).into(), &[Cell::new(1, 3)][..]));
    assert_eq!(router.field::<f64>(&FieldQuery::to([(2, 3)]).snap(1.0))?.ends(), [(1, 3).into()]);
    assert_eq!(
        router.count(&CountQuery::new().from((2, 3)).to((1, 4)).snap(1.0).cheapest(true))?.to_u64(),
        Some(1)
    );
    assert_refused(router.route(&Query::new().snap(-1.0)), "0 or more");
    Ok(())
}

#[test]
fn the_ground_gives_lengths_and_grades() -> Result<(), Error> {
    let grid = Grid::new(1, 3)?
        .with_cell_size(10.0)?
        .with_elevation(vec![5.0, 7.0, 6.0])?
        .with_metres_per_unit(0.3048)?;
    assert_eq!(
        (grid.has_elevation(), grid.elevation((0, 1)), grid.cell_sides(), grid.metres_per_unit()),
        (true, Some(7.0), (10.0, 10.0), 0.3048)
    );
    let route = Router::new(grid, Rules::default())?.route(&Query::new())?;
    assert_eq!(
        (route.ground_length(), route.climb(), route.descent(), route.steepest()),
        (20.0, Some(2.0), Some(1.0), Some(20.0))
    );
    // A degree of longitude at the equator, by the definition of WGS 84.
    let globe = Grid::new(1, 2)?.with_degrees(0.5, -1.0, 1.0)?;
    assert!(
        (globe.ground_length((0, 0), E) - 111_319.490_793).abs() < 1e-5
            && globe.degrees() == Some((0.5, -1.0, 1.0))
    );
    Ok(())
}

#[test]
fn fences_and_weights_by_heading_can_be_read_back() -> Result<(), Error> {
    let grid = Grid::new(1, 2)?.with_heading_weights(SE, vec![2.0, f64::INFINITY])?;
    assert_eq!(
        [0, 1].map(|col| grid.heading_weight((0, col), SE)),
        [Some(2.0), Some(f64::INFINITY)]
    );
    let mut router = Router::new(grid.clone(), Rules::default())?;
    router.fence([(0, 1)], W)?;
    assert!(
        router.grid().is_fenced((0, 0), E)
            && router.grid().has_fences()
            && router.grid().weighted_headings().eq([SE])
    );
    router.unfence([(0, 0)], E)?;
    assert!(*router.grid() == grid);
    Ok(())
}

#[test]
fn a_rounded_bend_is_placed_along_its_arc() -> Result<(), Error> {
    let route = open(4, 4, "turn-radius=2 reverse-cost=1")
        .route(&Query::new().from((0, 0, W)).to((3, 3, N)))?;
    assert_eq!(route.actions(), [Action::Backward(3), Action::Right(90.0), Action::Backward(3)]);
    let line = route.placements();
    let on_arc = line.iter().filter(|at| at.col > 1.0 && at.row < 2.0);
    assert!(on_arc.clone().count() > 3 && line.iter().all(|at| at.reverse && at.layer == 0));
    for at in on_arc {
        // It faces away from where it goes, which is clockwise round 2,1.
        assert!(
            ((at.row - 2.0).hypot(at.col - 1.0) - 2.0).abs() < 1e-9
                && (at.yaw - (2.0 - at.row).atan2(at.col - 1.0) - 90_f64.to_radians()).abs() < 1e-9
        );
    }
    Ok(())
}
