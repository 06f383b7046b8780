use gridturn::{
    Grid, Heading, Layout, LayoutQuery, Minimize, Net, NetFailure, Query, Route, Router, Site,
};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use crate::checker::{Spacing, checked, query};
use crate::{Case, KINDS, assert_refused, open, rules};

fn pairs(ends: &[[(usize, usize); 2]]) -> Vec<Net> {
    ends.iter().enumerate().map(|(at, &ends)| Net::new(at.to_string(), ends)).collect()
}

fn sites(layout: &Layout) -> Vec<Site> {
    layout.nets().iter().flat_map(|net| net.branches()).flat_map(Route::sites).collect()
}

#[test]
fn layouts_are_legal_under_every_rule_and_repeat() {
    let (mut laid, mut crossings, mut moved) = ([0; KINDS.len()], 0, 0);
    for seed in 0..6 * KINDS.len() {
        let mut case = Case::new(seed as u64);
        let spacing =
            [Spacing::Gap(0), Spacing::Gap(1), Spacing::Crossing(1.5)][seed / KINDS.len() % 3];
        let nets: Vec<_> = (0..4)
            .map(|at| Net::new(format!("n{at}"), case.ends(2..=2 + at / 2 * at / 2)))
            .collect();
        let layout = checked(&case.router, &nets, spacing);
        if seed % 4 == 0 {
            assert_eq!(
                sites(&layout),
                sites(&case.router.clone().layout(&query(&nets, spacing)).unwrap())
            );
        }
        laid[seed % KINDS.len()] += layout.nets().len();
        crossings += layout.crossings().len();
        moved += layout.nets().iter().filter(|net| net.cost() > net.alone()).count();
    }
    assert!(
        laid.iter().all(|&count| count >= 6) && crossings > 20 && moved > 50,
        "{laid:?} {crossings} {moved}"
    );
}

#[test]
fn layouts_are_legal_under_mixed_rules() {
    let mut laid = 0;
    for seed in 0..60 {
        let mut case = Case::mixed(seed);
        let spacing = [Spacing::Gap(0), Spacing::Gap(1), Spacing::Crossing(0.5)][seed as usize % 3];
        let nets: Vec<_> = (0..3).map(|at| Net::new(at.to_string(), case.ends(2..=3))).collect();
        laid += checked(&case.router, &nets, spacing).nets().len();
    }
    assert!(laid > 80, "{laid}");
}

/// This also holds the closed cells of a question to walls, which act alike under these rules.
#[test]
fn no_net_could_do_better_with_the_others_as_walls() {
    for kind in [0, 1, 6, 7, 9, 15, 17] {
        for seed in (kind..).step_by(KINDS.len()).take(3) {
            let mut case = Case::new(seed);
            let nets: Vec<_> =
                (0..6).map(|at| Net::new(at.to_string(), case.ends(2..=2))).collect();
            assert_none_could_gain(&case.router, &nets);
        }
    }
}

/// Here most nets are far from any that moves, and are not searched again.
#[test]
fn no_net_among_hundreds_could_do_better() {
    let mut random = StdRng::seed_from_u64(1);
    let weights = (0..2 * 110 * 110).map(|_| [1.0, 1.0, 2.0][random.random_range(0..3)]).collect();
    let grid = Grid::layered(2, 110, 110).unwrap().with_weights(weights).unwrap();
    let router = Router::new(grid, rules("headings=6 turn-cost=1 lengths=U=4,D=4")).unwrap();
    let nets = (0..210).map(|at| {
        let corner = [(); 2].map(|()| random.random_range(0..90));
        let mut end = || corner.map(|first| first + random.random_range(0..20));
        Net::new(at.to_string(), [end(), end()].map(|[row, col]| Site::new(0, row, col)))
    });
    assert_none_could_gain(&router, &nets.collect::<Vec<_>>());
}

fn assert_none_could_gain(router: &Router, nets: &[Net]) {
    let layout = router.layout(&query(nets, Spacing::Gap(0))).unwrap();
    let by_turns = router.rules().minimize() == Minimize::Turns;
    let merit = |route: &Route| (by_turns.then(|| route.turns()), route.cost());
    for net in nets {
        let (ours, others): (Vec<_>, Vec<_>) =
            layout.nets().iter().partition(|laid| laid.name() == net.name());
        let mut walled = router.clone();
        walled.block(others.iter().flat_map(|other| other.branches()[0].sites())).unwrap();
        let best = walled.route(&Query::new().from(net.ends()[0]).to(net.ends()[1])).ok();
        assert_eq!(
            ours.first().map(|net| merit(&net.branches()[0])),
            best.as_ref().map(merit),
            "{net:?}"
        );
    }
}

#[test]
fn a_tree_shares_its_trunk() {
    let net = Net::new("comb", [(4, 0), (0, 3), (8, 6), (4, 9), (4, 5), (4, 9)]);
    let layout = checked(&open(9, 10, "turn-cost=1"), &[net], Spacing::Gap(0));
    assert_eq!((layout.cost(), layout.nets()[0].alone()), (17.0, 17.0));
}

#[test]
fn nets_cross_only_where_that_is_cheaper_than_going_round() {
    let (router, nets) = (open(7, 7, ""), pairs(&[[(3, 1), (3, 5)], [(1, 3), (5, 3)]]));
    let costs =
        [0.0, 5.5, 6.5, 1e15].map(|price| checked(&router, &nets, Spacing::Crossing(price)).cost());
    assert_eq!(costs, [8.0, 13.5, 14.0, 14.0]);
    // Diagonals may cross in a cell, and never between cells.
    let crossed = |last: usize| {
        let nets = pairs(&[[(0, 0), (last, last)], [(0, last), (last, 0)]]);
        checked(&open(last + 1, last + 1, "headings=8"), &nets, Spacing::Crossing(0.0)).nets().len()
    };
    assert_eq!([1, 2].map(crossed), [1, 2]);
}

#[test]
fn each_net_that_fails_says_why_and_where() {
    let map = ["..#..#.", ".....#.", "..#..#."].concat();
    let walls: Vec<bool> = map.chars().map(|cell| cell == '#').collect();
    let router =
        Router::new(Grid::new(3, 7).unwrap().with_blocked(&walls).unwrap(), rules("")).unwrap();
    let nets = pairs(&[
        [(1, 1), (1, 3)],
        [(0, 0), (0, 4)],
        [(0, 2), (2, 0)],
        [(2, 4), (2, 6)],
        [(1, 1), (2, 4)],
    ]);
    let layout = checked(&router, &nets, Spacing::Gap(0));
    let failed: Vec<_> = layout
        .failed()
        .iter()
        .map(|net| (net.reason(), net.sites().to_vec(), net.rivals()))
        .collect();
    let at =
        |cells: &[(usize, usize)]| cells.iter().map(|&cell| Site::from(cell)).collect::<Vec<_>>();
    let expected = [
        (NetFailure::Crowded, at(&[(1, 1), (1, 2), (1, 3)]), &[0][..]),
        (NetFailure::EndBlocked, at(&[(0, 2)]), &[]),
        (NetFailure::Unreachable, at(&[(2, 6)]), &[]),
        (NetFailure::EndsClash, at(&[(1, 1)]), &[0]),
    ];
    assert_eq!(failed, expected);
    let snapped = router.layout(&LayoutQuery::new([nets[2].clone()]).snap(1.0)).unwrap();
    assert_eq!(snapped.nets()[0].ends()[0], (0, 1).into());
}

#[test]
fn an_impossible_layout_ends_with_as_many_as_fit() {
    // Forty nets want a gate that is five cells wide.
    let walls: Vec<bool> =
        (0..80 * 30).map(|at| at % 30 == 15 && !(38..43).contains(&(at / 30))).collect();
    let router =
        Router::new(Grid::new(80, 30).unwrap().with_blocked(&walls).unwrap(), rules("")).unwrap();
    let nets = pairs(&(0..40).map(|at| [(2 * at, 0), (2 * at, 29)]).collect::<Vec<_>>());
    for (gap, fit) in [(0, 5), (1, 3)] {
        let layout = checked(&router, &nets, Spacing::Gap(gap));
        assert_eq!((layout.nets().len(), layout.failed().len()), (fit, 40 - fit));
        let is_at_gate = |site: &Site| site.col.abs_diff(15) <= 1 && (37..44).contains(&site.row);
        assert!(layout.failed().iter().all(|net| net.sites().iter().any(is_at_gate)));
        assert!(layout.stats().work() < 2_000_000, "{}", layout.stats());
    }
    assert_eq!(router.layout(&query(&nets, Spacing::Gap(usize::MAX))).unwrap().nets().len(), 1);
}

#[test]
fn a_net_that_makes_no_sense_is_named() {
    let (router, good) = (open(4, 4, ""), Net::new("A", [(0, 0), (0, 3)]));
    for (bad, words) in [
        (Net::new("B", [(1, 1)]), "net \"B\": a net has two ends or more, not 1"),
        (Net::new("B", [(1, 1), (4, 1)]), "net \"B\": 4,1 is off the map"),
        (Net::new("B", [(1, 1, Heading::NE), (2, 1, Heading::N)]), "net \"B\": 1,1,NE faces NE"),
        (Net::new("A", [(1, 1), (2, 1)]), "net \"A\": an earlier net has this name"),
    ] {
        let result = router.layout(&LayoutQuery::new([good.clone(), bad]));
        assert_eq!(result.as_ref().unwrap_err().net(), Some(1));
        assert_refused(result, words);
    }
    let query = || LayoutQuery::new([good.clone()]);
    assert_refused(
        router.layout(&query().gap(1).crossing_cost(1.0)),
        "gap does not work with crossing-cost",
    );
    assert_refused(router.layout(&query().crossing_cost(f64::NAN)), "crossing-cost is finite");
    assert_eq!(router.layout(&query().snap(-1.0)).unwrap_err().net(), None);
    assert_eq!(checked(&router, &[], Spacing::Gap(0)).cost(), 0.0);
}
