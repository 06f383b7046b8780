//! The ends and waypoints of a question, and what there is to say about them.

use gridturn::{Closed, CountQuery, Error, Position, Query, Reason, Router, Watch};
use gridturn_io::Answer;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::collected;
use crate::error::{Failure, NoRoute, OrRaise};
use crate::files::warn;
use crate::frame::Frame;
use crate::position::{Any, Positions, Real};
use crate::watch::{Callback, Watcher};

/// The arguments that say where a question starts and ends.
#[derive(Default)]
pub struct Asked<'a, 'py> {
    pub start: Any<'a, 'py>,
    pub to: Any<'a, 'py>,
    pub via: Any<'a, 'py>,
    pub from_heading: Any<'a, 'py>,
    pub to_heading: Any<'a, 'py>,
    pub snap: Option<Real>,
}

impl Asked<'_, '_> {
    /// The trip, with the router's default for an end that was left out.
    pub fn on(self, py: Python<'_>, frame: Frame, router: &Router) -> PyResult<Trip> {
        let grid = router.grid();
        if self.to.is_none()
            && self.start.is_none()
            && !grid.starts().is_empty()
            && grid.goals().is_empty()
            && router.rules().goal().is_none()
        {
            let note = "the map marks a start and no goal, so the goal is its last cell; to= names another";
            warn(py, &[note.into()])?;
        }
        self.or(py, frame, router.default_start_positions(), router.default_goal_positions(), [])
    }

    /// The trip, with these for what was left out.
    pub fn or(
        self,
        py: Python<'_>,
        frame: Frame,
        starts: impl IntoIterator<Item = Position>,
        goals: impl IntoIterator<Item = Position>,
        via: impl IntoIterator<Item = gridturn::Site>,
    ) -> PyResult<Trip> {
        let starts = match self.start {
            Some(given) => Positions::ends(frame, given, "start"),
            None => Positions::of(py, frame, starts),
        }?;
        let goals = match self.to {
            Some(given) => Positions::ends(frame, given, "to"),
            None => Positions::of(py, frame, goals),
        }?;
        let via = match self.via {
            Some(given) => Positions::cells(frame, given),
            None => Positions::of(py, frame, via),
        }?;
        let (starts, goals) = (starts.facing(self.from_heading)?, goals.facing(self.to_heading)?);
        Ok(Trip { frame, starts, goals, via, snap: self.snap.map_or(0.0, |snap| snap.0) })
    }
}

pub struct Trip {
    pub frame: Frame,
    pub starts: Positions,
    pub goals: Positions,
    pub via: Positions,
    pub snap: f64,
}

impl Trip {
    /// A query holds its ends outside the router's budget, and aborts where they do not fit.
    fn afford(&self) -> PyResult<()> {
        self.frame.afford::<Position>(self.starts.len() + self.goals.len() + self.via.len())
    }

    pub fn query(&self) -> PyResult<Query> {
        self.afford()?;
        let query = Query::new().from_any(self.starts.iter()).to_any(self.goals.iter());
        Ok(query.via_all(self.via.sites()).snap(self.snap))
    }

    /// A count refuses a second start or goal, so no more need be given.
    pub fn count_query(&self, cheapest: bool) -> CountQuery {
        let query = self.starts.iter().take(2).fold(CountQuery::new(), CountQuery::from);
        self.goals.iter().take(2).fold(query, CountQuery::to).cheapest(cheapest).snap(self.snap)
    }

    /// Puts a question about this trip to the router. It notes the ends that were moved, and says why there is no route.
    pub fn ask<T: Send>(
        &self,
        py: Python<'_>,
        router: &Router,
        progress: Option<Callback>,
        question: impl FnOnce(Watch) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let watcher = Watcher::new(progress);
        let answer = watcher.run(py, || question(watcher.watch()))?;
        if matches!(answer, Ok(_) | Err(Error::NoRoute { .. })) {
            self.note_snaps(py, router)?;
        }
        let answer = answer.map_err(|error| match error {
            Error::NoRoute { reason, .. } => self.no_route(router, reason),
            error => error.raised(),
        })?;
        watcher.finish(py).map(|()| answer)
    }

    /// One note for all the starts, one for the waypoints and one for the goals.
    pub fn note_snaps(&self, py: Python<'_>, router: &Router) -> PyResult<()> {
        // Each that is named is looked for once more.
        const NAMED: usize = 3;
        if self.snap == 0.0 {
            return Ok(());
        }
        for (role, ends) in
            [("start", &self.starts), ("waypoint", &self.via), ("goal", &self.goals)]
        {
            let mut closed = ends.iter().filter_map(|end| Some((end, router.closed_by(end)?)));
            let mut parts = Vec::new();
            for (end, cause) in closed.by_ref().take(NAMED) {
                if let Some(moved) = router.snap(end, self.snap).or_raise()? {
                    let moved = self.frame.name(moved.site);
                    parts
                        .push(format!("{}, so it moves to {moved}", self.closed(role, end, cause)));
                }
            }
            let others = closed.count();
            parts.extend((others > 0).then(|| {
                format!("{others} more closed {role}s move too, where an open cell is near enough")
            }));
            if !parts.is_empty() {
                warn(py, &[parts.join("; ")])?;
            }
        }
        Ok(())
    }

    fn closed(&self, role: &str, end: Position, cause: Closed) -> String {
        let end = format!("the {role} {}", self.frame.name(end));
        match cause {
            Closed::Wall => format!("{end} is a wall"),
            Closed::Clearance => format!("{end} is within the clearance of a wall"),
            Closed::Size => format!("a unit of this size does not fit at {end}"),
            Closed::Body => format!("the body does not fit at {end}"),
            _ => format!("{end} is closed by {cause}"),
        }
    }

    fn no_route(&self, router: &Router, reason: Reason) -> PyErr {
        let (role, ends) = match reason {
            Reason::StartBlocked => ("start", &self.starts),
            Reason::GoalBlocked => ("goal", &self.goals),
            _ => ("waypoint", &self.via),
        };
        let is_stuck = |&end: &Position| matches!(router.snap(end, self.snap), Ok(None));
        let closed = ends.iter().find(is_stuck).and_then(|end| Some((end, router.closed_by(end)?)));
        let rules = router.rules();
        let is_vehicle = rules.body().is_some() || rules.turn_radius() > 0.0;
        let advice = match (closed, rules.forbidden_neighbours()) {
            (Some((end, cause)), _) if self.snap > 0.0 => {
                format!(
                    "{}, and no cell within snap={} is open",
                    self.closed(role, end, cause),
                    self.snap
                )
            }
            (Some((end, cause)), _) => {
                format!(
                    "{}; snap= moves it to the nearest open cell",
                    self.closed(role, end, cause)
                )
            }
            _ if reason != Reason::Unreachable => String::new(),
            (_, Some((from, to))) => format!(
                "the rules forbid the turn of {:.2}° between the neighbouring headings {from} and {to}",
                from.degrees_to(to)
            ),
            _ if is_vehicle && rules.reverse_cost().is_none() => {
                "it may need to back up, which reverse_cost= allows".into()
            }
            _ => String::new(),
        };
        NoRoute::new_err((reason.to_string(), closed.map(|(_, cause)| cause.to_string()), advice))
    }

    /// Has a picture of the answer show these ends and waypoints.
    pub fn mark<'a>(&self, answer: Answer<'a>) -> PyResult<Answer<'a>> {
        let (starts, goals) = (collected(self.starts.iter())?, collected(self.goals.iter())?);
        Ok(answer.with_positions(starts, goals, collected(self.via.sites())?))
    }

    /// What a pickle holds.
    pub fn record<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let record = PyDict::new(py);
        record.set_item("starts", self.frame.tuples(py, self.starts.iter())?)?;
        record.set_item("goals", self.frame.tuples(py, self.goals.iter())?)?;
        record.set_item("via", self.frame.array(py, self.via.sites())?)?;
        Ok(record)
    }

    pub fn restored(frame: Frame, record: &Bound<'_, PyAny>) -> PyResult<Trip> {
        let read = |key| Positions::read(frame, &record.get_item(key)?);
        Ok(Trip {
            frame,
            starts: read("starts")?,
            goals: read("goals")?,
            via: read("via")?,
            snap: 0.0,
        })
    }
}
