//! Rules that may be why two open ends cannot be joined.

use std::collections::BTreeSet;

use gridturn::{EndTurns, Position, Query, Reason, Router, Site};

use super::{Adviser, Note};
use crate::message::{Advice, message};

/// Beyond these, trying the question again with reversing would be a wait of its own.
const MOST_CELLS: usize = 1 << 22;
const MOST_ENDS: usize = 1000;

impl Adviser<'_> {
    /// The changes to the rules that may give a route where the goal is out of reach.
    ///
    /// Where a vehicle cannot turn round on the spot, it searches once more with reversing allowed,
    /// in a quarter of the router's memory, and suggests that only if it finds a route.
    pub fn on_no_route(
        &self,
        reason: Reason,
        starts: &[Position],
        goals: &[Position],
        via: &[Site],
    ) -> Vec<Note> {
        if reason != Reason::Unreachable
            || self.on_closed_ends(reason, starts, goals, via).is_some()
        {
            return Vec::new();
        }
        match self.on_layers(starts, goals, via) {
            Some(note) => vec![note],
            None => self
                .on_neighbours()
                .into_iter()
                .chain(self.on_reversing(starts, goals, via))
                .collect(),
        }
    }

    /// The first such change that takes no search: a way between layers, or between neighbouring headings.
    pub fn on_rules(&self, starts: &[Position], goals: &[Position], via: &[Site]) -> Option<Note> {
        self.on_layers(starts, goals, via).or_else(|| self.on_neighbours())
    }

    fn on_layers(&self, starts: &[Position], goals: &[Position], via: &[Site]) -> Option<Note> {
        let (grid, rules) = (self.router.grid(), self.router.rules());
        let layers =
            |ends: &[Position]| ends.iter().map(|end| end.site.layer).collect::<BTreeSet<_>>();
        let holds_all = |layer: &usize| via.iter().all(|site| site.layer == *layer);
        if grid.layers() == 1
            || layers(starts).intersection(&layers(goals)).any(holds_all)
            || rules.headings().iter().any(|heading| heading.rise() != 0)
            || grid.links().any(|link| link.ends().0.layer != link.ends().1.layer)
        {
            return None;
        }
        let links = message!["nothing joins the layers; give ", Advice::named("links")];
        let may_climb = rules.body().is_none() && rules.reverse_cost().is_none();
        let headings = if rules.headings().len() > 4 { 10.0 } else { 6.0 };
        Some(Note(match (rules.turn_radius() > 0.0, may_climb) {
            (true, _) => message!["no route changes layer under ", Advice::named("turn-radius")],
            (false, true) => {
                message![
                    links,
                    ", or ",
                    Advice::numeric("headings", headings),
                    " for steps up and down"
                ]
            }
            (false, false) => links,
        }))
    }

    fn on_neighbours(&self) -> Option<Note> {
        let rules = self.router.rules();
        let (from, to) = rules.forbidden_neighbours()?;
        let degrees = (from.degrees_to(to) * 100.0).round() / 100.0;
        let cause = format!(
            "the rules forbid the turn of {degrees}° between the neighbouring headings {from} and {to}"
        );
        let allows_all = |&limit: &f64| {
            rules.clone().with_max_turn(limit).is_ok_and(|it| it.forbidden_neighbours().is_none())
        };
        Some(Note(match (1..=180).map(f64::from).find(allows_all) {
            Some(limit) => {
                message![cause, "; ", Advice::numeric("max-turn", limit), " allows every such turn"]
            }
            None => {
                message![cause, "; each such turn needs a bracket of ", Advice::named("turn-cost")]
            }
        }))
    }

    fn on_reversing(&self, starts: &[Position], goals: &[Position], via: &[Site]) -> Option<Note> {
        let (grid, rules) = (self.router.grid(), self.router.rules());
        let is_vehicle = rules.body().is_some() || rules.turn_radius() > 0.0;
        let has_heading = starts.iter().chain(goals).any(|end| end.heading.is_some());
        let is_stiff = rules.max_turn() < 180.0 || rules.end_turns() != EndTurns::Both;
        let is_small = grid.layers() * grid.rows() * grid.cols() <= MOST_CELLS
            && starts.len() + goals.len() + via.len() <= MOST_ENDS;
        if rules.reverse_cost().is_some() || !(is_vehicle || has_heading && is_stiff) || !is_small {
            return None;
        }
        let reversing =
            Router::new(grid.clone(), rules.clone().with_reverse_cost(2.0).ok()?).ok()?;
        let query = Query::new().from_any(starts.iter().copied()).to_any(goals.iter().copied());
        let query = query.via_all(via.iter().copied());
        reversing.with_max_memory(self.router.max_memory() / 4).route(&query).ok()?;
        let advice = Advice::numeric("reverse-cost", 2.0);
        Some(Note(message!["there is a route with steps backward, which ", advice, " allows"]))
    }
}
