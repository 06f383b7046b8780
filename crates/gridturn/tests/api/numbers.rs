//! Exact decimals, ties, and sums at the edges of each width of lanes.

use gridturn::{CountQuery, Error, Field, FieldQuery, Grid, Heading, Query, Router, Rules};
use num_bigint::BigUint;

use crate::{assert_refused, open, weighted};

fn cost(router: &Router) -> f64 {
    router.route(&Query::new()).unwrap().cost()
}

fn cheapest(router: &Router) -> Option<u64> {
    router.count(&CountQuery::new().cheapest(true)).unwrap().to_u64()
}

#[test]
fn decimals_add_exactly_in_either_precision() {
    let weights = [1.0, 0.1, 0.2, 0.3, f64::INFINITY, 0.0, 0.0, 0.0, 0.0];
    for weights in [weights, weights.map(|weight| f64::from(weight as f32))] {
        let router = weighted(3, &weights, "headings=E,S");
        assert_eq!((cost(&router), cheapest(&router)), (0.3, Some(2)));
    }
    assert_eq!(
        cost(&weighted(1, &[1.0, 1234.567891, 0.000001], "step-cost=0.000003")),
        0.003703703676
    );
}

#[test]
fn irrational_costs_keep_their_ties() {
    // Down the left, two diagonals of weight w; down the right, one of weight 2w and one of weight 0.
    for w in [1.0, std::f64::consts::FRAC_1_PI] {
        let mut weights = [f64::INFINITY; 25];
        for (at, weight) in
            [(2, w), (6, w), (10, w), (16, 0.0), (8, 2.0 * w), (14, 0.0), (18, 0.0), (22, 0.0)]
        {
            weights[at] = weight;
        }
        assert_eq!(
            cheapest(&weighted(5, &weights, "headings=SE,SW corners=cut from=0,2 to=4,2")),
            Some(2)
        );
    }
    // A knight's turn of 26.57° and one of 18.43° cost as much as one of 45°.
    let router = open(1, 1, "headings=16 turn-cost=7");
    let turn = |from: &str, to: &str| {
        let pose = |heading| format!("0,0,{heading}").parse::<gridturn::Pose>().unwrap();
        router.route(&Query::new().from(pose(from)).to(pose(to))).unwrap().cost()
    };
    assert!((turn("E", "ESE") + turn("ESE", "SE") - 3.5).abs() < 1e-14 && turn("E", "SE") == 3.5);
}

#[test]
fn a_sum_at_the_edge_of_a_lane_is_never_lost() -> Result<(), Error> {
    for (edge, bits) in
        [(2_f64.powi(30), "32-bit"), (2_f64.powi(31), "64-bit"), (2_f64.powi(32), "64-bit")]
    {
        for total in [-3.0, -2.0, -1.0, 0.0, 1.0].map(|by| edge + by) {
            let weights =
                [[1.0; 9], [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, total - 16.0]].concat();
            let route = weighted(1, &weights, "").route(&Query::new())?;
            let field: Field = weighted(1, &weights, "").field(&FieldQuery::from([(0, 0)]))?;
            assert_eq!((route.cost(), field.values()[17]), (total, total));
            assert_eq!(
                route.stats().to_string().contains(bits),
                total < edge - 1.0 || bits == "64-bit"
            );
        }
    }
    for heavy in [1e15, 2_f64.powi(61), 1e25] {
        let router = weighted(1, &[1.0, 0.5, heavy, heavy], "headings=8");
        assert!((cost(&router) / (2.0 * heavy) - 1.0).abs() < 1e-7);
    }
    Ok(())
}

#[test]
fn what_cannot_be_added_is_refused_and_what_can_be_avoided_is_not() {
    assert_refused(weighted(1, &[1.0, 1e-300, 1e300], "").route(&Query::new()), "too large");
    assert_refused(weighted(1, &[1e308; 4], "").route(&Query::new()), "too large");
    assert_refused(
        weighted(1, &[1e308; 4], "").field::<f64>(&FieldQuery::from([(0, 0)])),
        "too large",
    );
    assert_eq!(cost(&weighted(2, &[1.0, 1e300, 1.0, 1.0], "")), 2.0);
    for settings in [
        "step-cost=1e-320 turn-cost=1e300",
        "step-cost=1e308 headings=16 turn-cost=45=1e-308,90=1e308",
        "turn-cost=1e308",
    ] {
        assert!(matches!(
            open(3, 3, settings).route(&Query::new()),
            Ok(_) | Err(Error::Limit { .. })
        ));
    }
}

#[test]
fn a_cost_that_does_not_fit_a_field_is_an_error() {
    let from_corner = FieldQuery::from([(0, 0)]);
    assert_eq!(open(1, 255, "").field::<u8>(&from_corner).unwrap().get(&[0, 254]), Some(254));
    assert_refused(open(1, 256, "").field::<u8>(&from_corner), "255 does not fit the type u8");
    assert_refused(open(2, 2, "headings=8").field::<i64>(&from_corner), "1.414");
    assert_refused(open(1, 2, "step-cost=1e39").field::<f32>(&from_corner), "f32");
}

#[test]
fn a_stray_real_weight_leaves_the_ties_of_whole_ones() {
    let wall = f64::INFINITY;
    let weights = [
        1.0,
        1.0,
        3.0,
        2.0,
        wall,
        1.0,
        2.0,
        1.0,
        1.0,
        wall,
        wall,
        wall,
        wall,
        wall,
        std::f64::consts::FRAC_1_SQRT_2,
    ];
    assert_eq!(cheapest(&weighted(5, &weights, "to=2,2")), Some(2));
}

#[test]
fn very_large_and_very_small_weights_are_exact() {
    assert_eq!(
        cost(&weighted(1, &[2.0, 2.0, 3_000_000_000_000_001.0, 2.0], "")),
        3_000_000_000_000_005.0
    );
    let field: Field = weighted(1, &[1e-35, 2e-35], "").field(&FieldQuery::from([(0, 0)])).unwrap();
    assert!((field.values()[1] / 2e-35 - 1.0).abs() < 1e-12);
    let everything = open(3, 3, "").corridor(&Query::new(), gridturn::Margin::Cost(1e40)).unwrap();
    assert_eq!(everything.cells().len(), 9);
}

#[test]
fn an_undone_edit_leaves_no_trace_in_the_prices() -> Result<(), Error> {
    let mut router = weighted(2, &[11.0, 13.0, 17.0, 11.0, 13.0, 17.0], "");
    for weight in [std::f64::consts::FRAC_1_SQRT_2, 1e-40, f64::MAX] {
        router.set_weight([(0, 0), (1, 0)], weight)?;
        router.set_weight([(0, 0), (1, 0)], 11.0)?;
        assert_eq!(router.field::<u32>(&FieldQuery::from([(0, 0)]))?.get(&[1, 2]), Some(41));
    }
    Ok(())
}

#[test]
fn a_count_across_many_bands_and_strips_agrees_with_a_plain_table() -> Result<(), Error> {
    let (rows, cols) = (300, 2100);
    let scattered =
        |prime: usize| -> Vec<bool> { (0..rows * cols).map(|at| at * at % prime == 5).collect() };
    let (walls, no_turn) = (scattered(101), scattered(31));
    // The ways to leave each column southward.
    let mut south = vec![BigUint::ZERO; cols];
    south[0] += 1_u8;
    for row in 0..rows {
        let mut east = BigUint::ZERO;
        for (at, south) in (row * cols..).zip(&mut south) {
            if walls[at] {
                (east, *south) = (BigUint::ZERO, BigUint::ZERO);
            } else if !no_turn[at] {
                east += &*south;
                south.clone_from(&east);
            }
        }
    }
    let expected = &south[cols - 1];
    assert!(expected.bits() > 1000);

    let grid = Grid::new(rows, cols)?.with_blocked(&walls)?.with_no_turn(&no_turn)?;
    let router = Router::new(grid, Rules::preset("pedestrian")?)?;
    let count =
        |modulus| router.count(&CountQuery::new().modulus(modulus)).map(|count| count.to_string());
    assert_eq!(count(None)?, expected.to_string());
    for modulus in [20_170_805, (1 << 63) - 25] {
        assert_eq!(count(Some(modulus))?, (expected % modulus).to_string());
    }
    Ok(())
}

#[test]
fn a_field_that_fills_several_blocks_of_memory_is_right_in_every_cell() -> Result<(), Error> {
    const SIDE: usize = 1600;
    let router = open(SIDE, SIDE, "turn-cost=7");
    let field: Field<u16> = router.field(&FieldQuery::from([(0, 0, Heading::E)]))?;
    let cost = |at: usize| at / SIDE + at % SIDE + if at < SIDE { 0 } else { 7 };
    assert!(field.values().iter().map(|&value| usize::from(value)).eq((0..SIDE * SIDE).map(cost)));
    Ok(())
}
