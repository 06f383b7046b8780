//! Where a route meets itself.

use super::Route;
use crate::map::{Cell, Move, Site};

impl Route {
    /// The first cell at or just before which the route meets itself. A robot may; a pipe cannot.
    pub fn crossing(&self) -> Option<Cell> {
        self.crossing_site().map(Site::cell)
    }

    /// The same with its layer.
    pub fn crossing_site(&self) -> Option<Site> {
        let (site, cells, moves) = (|at: usize| self.sites.get(at), self.cells(), self.moves());
        let mut by_site: Vec<usize> = (0..cells.len()).collect();
        by_site.sort_unstable_by_key(|&at| (site(at), at));
        // It takes a slanted step to cross between cells, and one step then starts near the other's end.
        let is_slanted =
            |by: &Move| by.heading().is_some_and(|way| way.offset().0 * way.offset().1 != 0);
        let reach = if moves.iter().any(is_slanted) { 3 } else { 0 };
        let step = |at: usize| (moves[at] != Move::Link).then(|| [cells[at], cells[at + 1]]);
        let meets = |&last: &usize| {
            let to = site(last);
            (to.row.saturating_sub(reach)..=to.row + reach).any(|row| {
                let first = by_site.partition_point(|&at| {
                    site(at) < Site { row, col: to.col.saturating_sub(reach), ..to }
                });
                let near = by_site[first..]
                    .iter()
                    .take_while(|&&at| site(at) <= Site { row, col: to.col + reach, ..to });
                near.filter(|&&at| at < last).any(|&at| {
                    site(at) == to
                        || step(at)
                            .zip(step(last - 1))
                            .is_some_and(|(one, other)| cross(one, other))
                })
            })
        };
        (1..cells.len()).find(meets).map(site)
    }
}

/// Whether two steps cross between their ends.
fn cross(one: [Cell; 2], other: [Cell; 2]) -> bool {
    let parts = |[from, to]: [Cell; 2], ends: [Cell; 2]| {
        let along = from.offset_to(to);
        let [a, b] =
            ends.map(|end| from.offset_to(end)).map(|end| along.0 * end.1 - along.1 * end.0);
        a * b < 0
    };
    parts(one, other) && parts(other, one)
}
