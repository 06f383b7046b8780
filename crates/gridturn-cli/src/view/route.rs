//! A route, or the lack of one.

use std::io::{self, Write};

use gridturn::{Pose, Reason, Route};

use super::{BAD, Canvas, Scene, WARNING, fact, headline, number, show};
use crate::args::Ends;

/// More actions than this are no longer read, only scrolled past.
const MOST_ACTIONS: usize = 30;
const ACTIONS_TO_A_LINE: usize = 6;

pub fn write(out: &mut dyn Write, scene: &Scene, route: &Route) -> io::Result<()> {
    let part = |count: usize, cost: f64| format!("{count}, costing {}", number(cost));
    headline(out, "cost", number(route.cost()))?;
    fact(out, "steps", part(route.steps(), route.cost_of_steps()))?;
    fact(out, "turns", part(route.turns(), route.cost_of_turns()))?;
    scene.places(out, "from", &[route.start()])?;
    scene.places(out, "via", &route.via().iter().copied().map(Pose::from).collect::<Vec<_>>())?;
    scene.places(out, "to", &[route.goal()])?;
    if !route.reached() {
        fact(
            out,
            "",
            format_args!("{WARNING}no goal can be reached{WARNING:#}; this is the closest cell"),
        )?;
    }
    let actions = route.actions();
    if actions.len() <= MOST_ACTIONS {
        let mut label = "actions";
        for line in actions.chunks(ACTIONS_TO_A_LINE) {
            let line: Vec<_> = line.iter().map(ToString::to_string).collect();
            fact(out, std::mem::take(&mut label), line.join(", "))?;
        }
    }
    show(out, canvas(scene, route))
}

/// The route on the map, between the ends that it used.
pub(super) fn canvas(scene: &Scene, route: &Route) -> Option<Canvas> {
    scene.canvas(route.cells(), |canvas| {
        canvas.route(route.sites());
        let goals = Vec::from_iter(route.reached().then(|| route.goal()));
        canvas.ends(&Ends { starts: vec![route.start()], goals, via: Vec::new() });
    })
}

pub fn none(out: &mut dyn Write, scene: &Scene, reason: Reason) -> io::Result<()> {
    writeln!(out, "{BAD}no route{BAD:#} {}", explained(reason))?;
    scene.canvas(&[], |_| {}).map_or(Ok(()), |canvas| show(out, Some(canvas)))
}

/// The reason's name, which scripts see too, and what it means.
pub(super) fn explained(reason: Reason) -> String {
    let meaning = match reason {
        Reason::StartBlocked => "the start is a wall, or within the clearance of one",
        Reason::GoalBlocked => "the goal is a wall, or within the clearance of one",
        _ => "the walls or the rules keep the ends apart",
    };
    format!("({reason}): {meaning}")
}
