//! The ends and waypoints of a question, and what there is to say about them.

use std::sync::Arc;

use gridturn::{CountQuery, Error, Heading, Position, Query, Reason, Router, Site, Watch};
use gridturn_io::{Adviser, Answer, Coordinates};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::collected;
use crate::error::{Failure, NoRoute, OrRaise};
use crate::files::{warn, worded};
use crate::frame::Frame;
use crate::grid::Grid;
use crate::position::{Any, Positions, Real, heading};
use crate::watch::{Callback, Watcher, abandonable};

/// What a question is put to: the router as it was when the question began.
pub struct Scene<'a> {
    pub router: Arc<Router>,
    pub grid: &'a Grid,
    pub frame: Frame,
}

impl Scene<'_> {
    /// A `from_heading=` or a `to_heading=`, which on a map with coordinates may be an angle.
    pub fn heading(&self, given: Any<'_, '_>) -> PyResult<Option<Heading>> {
        let Some(given) = given else { return Ok(None) };
        let (Err(_), Ok(text)) = (heading(given), given.extract::<&str>()) else {
            return heading(given).map(Some);
        };
        let map = self.grid.map().with_rules(self.router.rules());
        warn(given.py(), map.note_on_position(text).as_slice())?;
        map.parse_heading(text, Coordinates::World).map(Some).or_raise()
    }

    /// The ends of many routes. They have no defaults, and either list may be empty.
    pub fn pairs(
        &self,
        starts: &Bound<'_, PyAny>,
        goals: &Bound<'_, PyAny>,
        [from_heading, to_heading]: [Any<'_, '_>; 2],
        snap: Option<Real>,
    ) -> PyResult<Trip> {
        let frame = self.frame;
        Trip {
            frame,
            starts: Positions::read(frame, starts)?.facing(self.heading(from_heading)?),
            goals: Positions::read(frame, goals)?.facing(self.heading(to_heading)?),
            via: Positions::none(frame),
            snap: snap.map_or(0.0, |snap| snap.0),
        }
        .snapped(starts.py(), self)
    }
}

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
    pub fn on(self, py: Python<'_>, scene: &Scene) -> PyResult<Trip> {
        let router = &scene.router;
        if self.start.is_none() && self.to.is_none() && !router.grid().starts().is_empty() {
            warn(py, &worded(Adviser::new(&scene.grid.map(), router).on_default_goal()))?;
        }
        self.or(py, scene, router.default_start_positions(), router.default_goal_positions(), [])
    }

    /// The trip, with these for what was left out.
    pub fn or(
        self,
        py: Python<'_>,
        scene: &Scene,
        starts: impl IntoIterator<Item = Position>,
        goals: impl IntoIterator<Item = Position>,
        via: impl IntoIterator<Item = Site>,
    ) -> PyResult<Trip> {
        let frame = scene.frame;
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
        let starts = starts.facing(scene.heading(self.from_heading)?);
        let goals = goals.facing(scene.heading(self.to_heading)?);
        Trip { frame, starts, goals, via, snap: self.snap.map_or(0.0, |snap| snap.0) }
            .snapped(py, scene)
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
    pub fn afford(&self) -> PyResult<()> {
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

    /// Puts a question about this trip to the router. Where there is no route, it says why.
    pub fn ask<T: Send>(
        &self,
        py: Python<'_>,
        scene: &Scene,
        progress: Option<Callback>,
        question: impl FnOnce(Watch) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let watcher = Watcher::new(progress);
        let answer = watcher.run(py, || question(watcher.watch()))?;
        let answer = answer.map_err(|error| match error {
            Error::NoRoute { reason, .. } => {
                self.no_route(scene, reason).unwrap_or_else(|error| error)
            }
            error => error.raised(),
        })?;
        watcher.finish(py).map(|()| answer)
    }

    /// Moves the ends and waypoints that are closed, and says so.
    pub fn snapped(self, py: Python<'_>, scene: &Scene) -> PyResult<Trip> {
        let is_closed =
            |ends: &Positions| ends.iter().any(|end| scene.router.closed_by(end).is_some());
        if self.snap == 0.0 || ![&self.starts, &self.goals, &self.via].into_iter().any(is_closed) {
            return Ok(self);
        }
        let (mut lists, distance) = (self.lists()?, self.snap);
        let (map, router) = (scene.grid.map(), Arc::clone(&scene.router));
        let ((starts, goals, via), notes) = abandonable(py, move || {
            let notes = Adviser::new(&map, &router).snap(
                &mut lists.0,
                &mut lists.1,
                &mut lists.2,
                distance,
            );
            (lists, notes)
        })?;
        warn(py, &worded(notes.or_raise()?))?;
        let via = Positions::packed(self.frame, via.into_iter())?;
        Ok(Trip {
            starts: self.starts.moved_to(starts),
            goals: self.goals.moved_to(goals),
            via,
            ..self
        })
    }

    fn lists(&self) -> PyResult<(Vec<Position>, Vec<Position>, Vec<Site>)> {
        self.afford()?;
        Ok((
            collected(self.starts.iter())?,
            collected(self.goals.iter())?,
            collected(self.via.sites())?,
        ))
    }

    fn no_route(&self, scene: &Scene, reason: Reason) -> PyResult<PyErr> {
        let ((starts, goals, via), map) = (self.lists()?, scene.grid.map());
        let (adviser, rules) = (Adviser::new(&map, &scene.router), scene.router.rules());
        let ends = match reason {
            Reason::StartBlocked => &self.starts,
            Reason::GoalBlocked => &self.goals,
            _ => &self.via,
        };
        let closed_by = ends.iter().find_map(|end| scene.router.closed_by(end));
        let is_vehicle = rules.body().is_some() || rules.turn_radius() > 0.0;
        let advice = if closed_by.is_some() {
            worded(adviser.on_closed_ends(reason, &starts, &goals, &via)).join("; ")
        } else if reason != Reason::Unreachable {
            String::new()
        } else if let Some(note) = adviser.on_rules(&starts, &goals, &via) {
            worded([note]).remove(0)
        } else if is_vehicle && rules.reverse_cost().is_none() {
            // The command searches again to be sure, which a loop that replans should not pay for.
            "it may need to back up, which reverse_cost= allows".into()
        } else {
            String::new()
        };
        Ok(NoRoute::new_err((reason.to_string(), closed_by.map(|cause| cause.to_string()), advice)))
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
