//! What a layout must be, worked out from its routes alone.

use std::collections::{BTreeMap, BTreeSet};

use gridturn::{
    Heading, LaidNet, Layout, LayoutQuery, Minimize, Move, Net, NetFailure, Position, Query,
    Router, Site,
};

use crate::{assert_close, assert_legal};

#[derive(Clone, Copy, Debug)]
pub enum Spacing {
    Gap(usize),
    Crossing(f64),
}

/// The room that a net takes.
#[derive(Default)]
pub struct Trace {
    /// Each cell, with the heading if the net is in it once and goes straight through.
    pub cells: BTreeMap<Site, Option<Heading>>,
    /// The middle of each diagonal step, with its row and column doubled.
    corners: BTreeSet<Site>,
}

impl Trace {
    pub fn add(&mut self, sites: &[Site], moves: &[Move]) {
        let mut visit = |site, through| {
            self.cells.entry(site).and_modify(|known| *known = None).or_insert(through);
        };
        for (at, &site) in sites.iter().enumerate() {
            let is_straight = at > 0 && moves.get(at) == Some(&moves[at - 1]);
            visit(site, if is_straight { moves[at].heading() } else { None });
        }
        for (pair, _) in sites.windows(2).zip(moves).filter(|(_, by)| **by != Move::Link) {
            let (from, to) = (pair[0], pair[1]);
            let (row, col) = (from.row + to.row, from.col + to.col);
            match from.row.abs_diff(to.row) * from.col.abs_diff(to.col) {
                1 => _ = self.corners.insert(Site { row, col, ..from }),
                2 => {
                    visit(Site { row: row / 2, col: col / 2, ..from }, None);
                    visit(Site { row: row.div_ceil(2), col: col.div_ceil(2), ..from }, None);
                }
                _ => {}
            }
        }
    }

    fn of(net: &LaidNet) -> Trace {
        let mut trace = Trace::default();
        for branch in net.branches() {
            trace.add(&branch.sites().collect::<Vec<_>>(), branch.moves());
        }
        trace
    }

    /// The cells in which it crosses another, or `None` if the two may not lie together.
    pub fn crossings(&self, other: &Trace, spacing: Spacing) -> Option<Vec<Site>> {
        let mut crossings = Vec::new();
        for (&site, ours) in &self.cells {
            match spacing {
                Spacing::Gap(gap) if other.cells.keys().any(|&its| is_within(site, its, gap)) => {
                    return None;
                }
                Spacing::Gap(_) => {}
                Spacing::Crossing(_) => match (ours, other.cells.get(&site)) {
                    (_, None) => {}
                    (Some(ours), Some(Some(its))) if ours.degrees_to(*its) == 90.0 => {
                        crossings.push(site)
                    }
                    _ => return None,
                },
            }
        }
        self.corners.is_disjoint(&other.corners).then_some(crossings)
    }
}

fn is_within(one: Site, other: Site, gap: usize) -> bool {
    one.layer == other.layer && one.row.abs_diff(other.row).max(one.col.abs_diff(other.col)) <= gap
}

pub fn query(nets: &[Net], spacing: Spacing) -> LayoutQuery {
    match spacing {
        Spacing::Gap(gap) => LayoutQuery::new(nets.to_vec()).gap(gap),
        Spacing::Crossing(cost) => LayoutQuery::new(nets.to_vec()).crossing_cost(cost),
    }
}

/// Lays the nets, and holds the answer to all that it promises.
pub fn checked(router: &Router, nets: &[Net], spacing: Spacing) -> Layout {
    let layout = router.layout(&query(nets, spacing)).unwrap();
    let laid: Vec<_> =
        layout.nets().iter().map(|net| (net.index(), net.name(), net.ends())).collect();
    let failed: Vec<_> =
        layout.failed().iter().map(|net| (net.index(), net.name(), net.ends())).collect();
    let all = nets.iter().enumerate().map(|(index, net)| (index, net.name(), net.ends()));
    assert_eq!(all.partition::<Vec<_>, _>(|net| laid.contains(net)), (laid.clone(), failed));

    layout.nets().iter().for_each(|net| check_tree(router, net));
    let traces: Vec<Trace> = layout.nets().iter().map(Trace::of).collect();
    let mut crossings = Vec::new();
    for (at, trace) in traces.iter().enumerate() {
        for other in &traces[..at] {
            crossings.extend(trace.crossings(other, spacing).expect("two nets clash"));
        }
    }
    crossings.sort();
    assert_eq!(layout.crossings(), crossings);
    let (gap, price) = match spacing {
        Spacing::Gap(gap) => (gap, 0.0),
        Spacing::Crossing(price) => (0, price),
    };
    let costs = layout.nets().iter().map(LaidNet::cost);
    assert_close(layout.cost(), costs.sum::<f64>() + price * crossings.len() as f64);

    for net in layout.failed() {
        let is_closed = |&end: &Position| router.closed_by(end).is_some();
        let rivals =
            net.rivals().iter().map(|&rival| laid.iter().position(|net| net.0 == rival).unwrap());
        assert!(!net.sites().is_empty() && net.sites().is_sorted());
        assert_eq!(net.reason() == NetFailure::EndBlocked, net.ends().iter().any(is_closed));
        match net.reason() {
            NetFailure::EndBlocked => assert_eq!(net.rivals(), []),
            NetFailure::Unreachable => {
                let query = Query::new().from(net.ends()[0]).to(net.ends()[1]);
                assert!(net.ends().len() > 2 || router.route(&query).is_err());
            }
            reason => {
                assert_ne!(net.rivals(), []);
                for rival in rivals {
                    // A step that clashes is named by the cell that it leaves.
                    let is_near =
                        |&its: &Site| net.sites().iter().any(|&site| is_within(site, its, gap + 2));
                    assert!(router.grid().layers() > 1 || traces[rival].cells.keys().any(is_near));
                }
                let mut theirs = laid.iter().flat_map(|net| net.2);
                let clash = theirs
                    .any(|its| net.ends().iter().any(|end| is_within(end.site, its.site, gap)));
                assert_eq!(reason == NetFailure::EndsClash, clash);
            }
        }
    }
    layout
}

fn check_tree(router: &Router, net: &LaidNet) {
    let (mut goals, mut tree) = (net.ends()[1..].to_vec(), BTreeSet::new());
    for branch in net.branches() {
        let (start, goal) = (branch.start_position(), branch.goal_position());
        match tree.is_empty() {
            true => assert_eq!(start, net.ends()[0]),
            false => assert!(tree.contains(&start.site) && start.heading.is_none()),
        }
        goals.remove(goals.iter().position(|&end| end == goal).unwrap());
        assert_legal(router, branch, &Query::new().from(start).to(goal));
        tree.extend(branch.sites());
    }
    assert_eq!(goals, []);
    assert_close(net.cost(), net.branches().iter().map(|branch| branch.cost()).sum());
    assert!(
        net.alone() <= net.cost() * (1.0 + 2e-6) || router.rules().minimize() == Minimize::Turns
    );
    if let &[start, goal] = net.ends() {
        assert_close(net.alone(), router.route(&Query::new().from(start).to(goal)).unwrap().cost());
    }
}
