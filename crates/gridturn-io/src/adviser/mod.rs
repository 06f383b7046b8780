//! What a user should be told about a question and its answer, in words that every front end shares.

mod ends;
mod no_route;
mod several;

use std::fmt;

use gridturn::{Move, Position, Route, Router, Site};

use crate::Map;
use crate::message::{Advice, Message, message};

/// Something that the user should be told. As text it spells options as flags of the command; the
/// wording may change.
#[derive(Clone, Debug)]
pub struct Note(Message);

impl Note {
    /// The text, with each option that it names as `spell` writes it.
    pub fn worded(&self, spell: impl Fn(&Advice) -> String) -> String {
        self.0.worded(spell)
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(Advice::flag))
    }
}

/// Explains what a router does on a map, and names the options that would change it.
///
/// ```
/// use gridturn::{Reason, Router, Rules};
/// use gridturn_io::{Adviser, ReadOptions, read};
///
/// let map = read(b"..#", "example", &ReadOptions::new())?;
/// let router = Router::new(map.grid().clone(), Rules::default())?;
/// let (starts, goals) = ([(0, 0).into()], [(0, 2).into()]);
/// let note = Adviser::new(&map, &router).on_closed_ends(Reason::GoalBlocked, &starts, &goals, &[]);
/// assert_eq!(note.unwrap().to_string(), "the goal 0,2 is a wall; --snap 1 would move it to 0,1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Adviser<'a> {
    map: &'a Map,
    router: &'a Router,
}

impl<'a> Adviser<'a> {
    /// The router's grid is the map's, perhaps edited since.
    pub fn new(map: &'a Map, router: &'a Router) -> Adviser<'a> {
        Adviser { map, router }
    }

    /// Warnings about a route that was found: that it crosses itself, or runs along the map's edge.
    pub fn on_route(&self, route: &Route) -> Vec<Note> {
        self.on_crossing(route).into_iter().chain(self.on_edge(route)).collect()
    }

    /// That a route crosses itself. One that reverses is meant to go back over its own tracks.
    pub fn on_crossing(&self, route: &Route) -> Option<Note> {
        let moves = route.moves();
        if moves.iter().any(|by| matches!(by, Move::Backward(_))) {
            return None;
        }
        let site = route.crossing_site()?;
        let crossing = format!("the route crosses itself at {}", self.name(site));
        let is_u_turn = |pair: &[Move]| {
            pair[0].facing().is_some_and(|way| Some(way.opposite()) == pair[1].facing())
        };
        let turns_back =
            route.sites().zip(moves.windows(2)).any(|it| it.0 == site && is_u_turn(it.1));
        Some(Note(match turns_back {
            true => message![
                crossing,
                " after a U-turn, which ",
                Advice::numeric("max-turn", 90.0),
                " forbids"
            ],
            false => crossing.into(),
        }))
    }

    /// That a route takes a step along the edge of a map which is a part of the world.
    pub fn on_edge(&self, route: &Route) -> Option<Note> {
        self.map.georef()?;
        let (bottom, right) = (self.router.grid().rows() - 1, self.router.grid().cols() - 1);
        let is_along = |(site, by): &(Site, &Move)| match by.heading().map(|way| way.offset()) {
            Some((0, 1 | -1)) => site.row == 0 || site.row == bottom,
            Some((1 | -1, 0)) => site.col == 0 || site.col == right,
            _ => false,
        };
        let (site, _) = route.sites().zip(route.moves()).find(is_along)?;
        Some(Note(message![format_args!(
            "the route runs along the edge of the map at {}; a larger map may hold a better one",
            self.name(site)
        )]))
    }

    /// How to make a wall of a weight that the router refused as too large.
    pub fn on_error(&self, error: &gridturn::Error) -> Option<Note> {
        let &gridturn::Error::Limit { weight: Some(weight), .. } = error else { return None };
        let grid = self.map.grid();
        let (rows, cols) = (grid.rows(), grid.cols());
        let site = |at| Site::new(at / cols / rows, at / cols % rows, at % cols);
        let mut sites = (0..grid.layers() * rows * cols).map(site);
        let cell = sites.find(|&site| grid.weight(site) == Some(weight));
        // No-data is matched against what the file holds, so it misses a weight given in its place.
        let is_given = |key: &&str| *key != "other" && key.parse() != Ok(weight);
        let remedy = match cell.and_then(|cell| self.map.legend_key(cell)).filter(is_given) {
            Some("zone") => message!["give the ", Advice::named("zone"), " the meaning wall"],
            Some(key) => {
                message![format_args!("write {key}=wall in the "), Advice::named("legend")]
            }
            None => message!["add ", Advice::numeric("nodata", weight)],
        };
        Some(Note(message!["if it stands for a wall, ", remedy]))
    }

    fn name(&self, position: impl Into<Position>) -> String {
        let position = position.into();
        if self.router.grid().layers() > 1 { format!("{position:#}") } else { position.to_string() }
    }
}
