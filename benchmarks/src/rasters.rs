//! The rows for flows and nearest-end rasters, against the cost field of the same query.

use gridturn::{Field, FieldQuery, Router};

use crate::maps::{Maps, Pair, open_cells, query};
use crate::measure::{Ratios, assert_close, interleaved};
use crate::release::rules;

fn against_field<R>(
    maps: &Maps,
    (work, goals): (&str, usize),
    raster: impl Fn(&Router, &FieldQuery) -> R,
    check: impl Fn(&Router, &[Pair], &R, &Field),
) {
    for preset in ["racetrack", "octile"] {
        let mut ratios = Ratios::default();
        for board in maps.chosen() {
            let (router, pairs) = (board.router(&rules(preset)), board.pairs(goals));
            let query = FieldQuery::to(pairs.iter().map(|pair| pair.1));
            let (ours, costs) =
                interleaved(|| raster(&router, &query), || router.field(&query).unwrap());
            check(&router, &pairs, &ours.1, &costs.1);
            ratios.add(&board.name, 1, ours.0, costs.0);
        }
        ratios.print_time(&format!("{work}, {preset}"), "its cost field");
    }
}

pub fn flow(maps: &Maps) {
    let flow = |router: &Router, query: &FieldQuery| router.flow(query).unwrap();
    against_field(maps, ("a flow to one goal", 1), flow, |router, pairs, flow, costs| {
        for cell in open_cells(router.grid()).filter(|&cell| cell != pairs[0].1) {
            let next = flow.next(cell).map(|next| costs.get(&[next.row, next.col]).unwrap());
            match (costs.get(&[cell.row, cell.col]), next) {
                (Some(cost), Some(next)) => assert!(next < cost),
                (cost, next) => assert_eq!(cost, next),
            }
        }
    });
}

pub fn nearest(maps: &Maps) {
    let nearest = |router: &Router, query: &FieldQuery| router.nearest(query).unwrap();
    against_field(
        maps,
        ("the nearest of 30 goals", 30),
        nearest,
        |router, pairs, nearest, costs| {
            for &(start, _) in pairs {
                let at = [start.row, start.col];
                let goal = pairs[nearest.get(&at).unwrap() as usize].1;
                assert_close(
                    &[router.route(&query(&(start, goal))).unwrap().cost()],
                    &[costs.get(&at).unwrap()],
                );
            }
        },
    );
}
