//! A route, or the lack of one.

use std::io::{self, Write};
use std::iter;

use gridturn::{Position, Reason, Route};

use super::{BAD, Canvas, Scene, WARNING, counted, fact, headline, named, number, rounded, show};
use crate::args::Ends;

/// More actions than this are no longer read, only scrolled past.
const MOST_ACTIONS: usize = 30;
const ACTIONS_TO_A_LINE: usize = 6;

pub fn write(out: &mut dyn Write, scene: &Scene, route: &Route) -> io::Result<()> {
    let part = |count: usize, cost: f64| format!("{count}, costing {}", number(cost));
    headline(out, "cost", number(route.cost()))?;
    match route.moves().len() - route.steps() {
        0 => fact(out, "steps", part(route.steps(), route.cost_of_steps())),
        links => {
            let (links, cost) = (counted(links, "link"), number(route.cost_of_steps()));
            fact(out, "steps", format_args!("{} and {links}, costing {cost}", route.steps()))
        }
    }?;
    fact(out, "turns", part(route.turns(), route.cost_of_turns()))?;
    // Where a cell is the unit, the steps say as much.
    if scene.grid.cell_sides() != (1.0, 1.0) || scene.grid.has_elevation() {
        fact(out, "length", rounded(route.ground_length()))?;
    }
    if let [Some(climb), Some(descent), Some(steepest)] =
        [route.climb(), route.descent(), route.steepest()].map(|figure| figure.map(rounded))
    {
        fact(out, "climb", format_args!("{climb} up and {descent} down, at most {steepest}%"))?;
    }
    scene.places(out, "from", &[route.start_position()])?;
    scene.places(out, "via", &route.via_sites().map(Position::from).collect::<Vec<_>>())?;
    scene.places(out, "to", &[route.goal_position()])?;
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
            let line: Vec<_> = line.iter().map(|action| named(scene.grid, action)).collect();
            fact(out, std::mem::take(&mut label), line.join(", "))?;
        }
    }
    show(out, canvas(scene, route))
}

/// The route on the map, between the ends that it used.
pub(super) fn canvas(scene: &Scene, route: &Route) -> Option<Canvas> {
    scene.canvas(route.sites(), |canvas| {
        canvas.route(route.sites());
        let goals = Vec::from_iter(route.reached().then(|| route.goal_position()));
        canvas.ends(&Ends { starts: vec![route.start_position()], goals, via: Vec::new() });
    })
}

pub fn none(out: &mut dyn Write, scene: &Scene, reason: Reason) -> io::Result<()> {
    writeln!(out, "{BAD}no route{BAD:#} {}", explained(scene, reason))?;
    scene.canvas(iter::empty(), |_| {}).map_or(Ok(()), |canvas| show(out, Some(canvas)))
}

/// The reason's name, which scripts see too, and what it means.
pub(super) fn explained(scene: &Scene, reason: Reason) -> String {
    let Ends { starts, goals, via } = scene.ends;
    let meaning = match (scene.adviser.on_closed_ends(reason, starts, goals, via), reason) {
        (Some(note), _) => note.to_string(),
        (None, Reason::OverMaxCost) => {
            "none is within --max-cost, though a dearer one may exist".into()
        }
        (None, _) => "the walls or the rules keep the ends apart".into(),
    };
    format!("({reason}): {meaning}")
}
