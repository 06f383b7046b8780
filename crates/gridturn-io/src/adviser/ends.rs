//! Ends that were not given, are closed, or have been moved.

use gridturn::{Closed, Error, Heading, Position, Reason, Site};

use super::{Adviser, Note};
use crate::message::{Advice, Message, message};

/// Beyond this many, the ends that were moved are only counted.
const MOST_MOVES: usize = 10;
/// How many cells away an open one is looked for, to be suggested.
const FURTHEST: f64 = 100.0;

impl Adviser<'_> {
    /// For a question that gives no ends: that the goal is a corner, though the map marks a start.
    pub fn on_default_goal(&self) -> Option<Note> {
        let grid = self.router.grid();
        let has_goal = !grid.goals().is_empty() || self.router.rules().goal().is_some();
        let corner = self.router.default_goal_positions().next()?;
        (!grid.starts().is_empty() && !has_goal).then(|| {
            let cause = "the map marks a start but no goal, so the goal is its last cell";
            let corner = self.name(corner);
            Note(message![
                format_args!("{cause}, {corner}; "),
                Advice::named("to"),
                " gives another"
            ])
        })
    }

    /// Moves each end and waypoint as [`Router::snap`](gridturn::Router::snap) does, and says which
    /// have moved. One with no open cell within the distance stays.
    pub fn snap(
        &self,
        starts: &mut [Position],
        goals: &mut [Position],
        via: &mut [Site],
        distance: f64,
    ) -> Result<Vec<Note>, Error> {
        let (mut notes, mut moves) = (Vec::new(), 0);
        let mut snap = |role: &str, given: Position| {
            let used = self.router.snap(given, distance)?.unwrap_or(given);
            moves += usize::from(used != given);
            if used != given && moves <= MOST_MOVES {
                let (cause, used) =
                    (self.closure(role, given).unwrap_or_default(), self.name(used));
                notes.push(Note(message![format_args!("{cause}; it is moved to {used}")]));
            }
            Ok::<_, Error>(used)
        };
        for start in starts {
            *start = snap("start", *start)?;
        }
        for waypoint in via {
            *waypoint = snap("waypoint", (*waypoint).into())?.site;
        }
        for goal in goals {
            *goal = snap("goal", *goal)?;
        }
        if moves > MOST_MOVES {
            notes.push(Note(message![format_args!("and {} more are moved", moves - MOST_MOVES)]));
        }
        Ok(notes)
    }

    /// Where closed ends or a closed waypoint are why there is no route: what closes them, and how
    /// far it is to an open cell.
    pub fn on_closed_ends(
        &self,
        reason: Reason,
        starts: &[Position],
        goals: &[Position],
        via: &[Site],
    ) -> Option<Note> {
        let is_closed = |site: &&Site| self.router.closed_by(**site).is_some();
        let (role, first, count) = match reason {
            Reason::StartBlocked => ("start", *starts.first()?, starts.len()),
            Reason::GoalBlocked => ("goal", *goals.first()?, goals.len()),
            _ => ("waypoint", (*via.iter().find(is_closed)?).into(), 1),
        };
        let all =
            if count > 1 { format!("all {count} {role}s are closed: ") } else { String::new() };
        Some(Note(message![all, self.on_closed(role, first)?]))
    }

    /// What closes an end, if anything does, and how far it is to an open cell.
    pub(super) fn on_closed(&self, role: &str, end: Position) -> Option<Message> {
        let cause = self.closure(role, end)?;
        Some(match self.way_out(end) {
            Some((distance, open)) => {
                let snap = Advice::numeric("snap", distance);
                message![cause, "; ", snap, " would move it to ", self.name(open)]
            }
            None => message![
                cause,
                "; no cell near it is open for ",
                Advice::named("snap"),
                " to move it to"
            ],
        })
    }

    /// A clause that says what closes a position, if anything does.
    fn closure(&self, role: &str, position: Position) -> Option<String> {
        let end = format!("the {role} {}", self.name(position));
        Some(match self.router.closed_by(position)? {
            Closed::Wall => format!("{end} is a wall"),
            Closed::Clearance => format!("{end} is within the clearance of a wall"),
            Closed::Size => format!("a unit of this size does not fit at {end}"),
            Closed::Body if self.router.closed_by(position.site).is_none() => {
                format!("the body does not fit at {end}, though it would with another heading")
            }
            Closed::Body => format!("the body does not fit at {end}"),
            other => format!("{end} is closed by the {other}"),
        })
    }

    /// The nearest open position, and a round distance that reaches it.
    fn way_out(&self, from: Position) -> Option<(f64, Position)> {
        let side = |heading| self.router.grid().ground_length(from.site, heading);
        let (height, width) = (side(Heading::S), side(Heading::E));
        let open = self.router.snap(from, FURTHEST * height.min(width)).ok()??;
        let apart = |a: usize, b: usize| a.abs_diff(b) as f64;
        let (a, b) = (from.site, open.site);
        let exact = (apart(a.row, b.row) * height).hypot(apart(a.col, b.col) * width);
        // Two digits, rounded up where need be. Going through text leaves no 0.30000000000000004.
        let round = [1.0, 1.02, 1.05, 1.1].into_iter();
        let mut round = round.filter_map(|more| format!("{:.1e}", exact * more).parse().ok());
        let reaches =
            |&distance: &f64| self.router.snap(from, distance).is_ok_and(|it| it.is_some());
        Some((round.find(reaches)?, open))
    }
}
