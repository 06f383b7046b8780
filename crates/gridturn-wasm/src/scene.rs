//! What every question shares: the ends before it, and the answer or the refusal after it.

use gridturn::{Action, Error, Heading, Position, Reason, Route};
use gridturn_io::{Adviser, Answer, Coordinates, Map, SaveOptions};

use crate::ask::{Ask, Trip};
use crate::failure::{Failure, Result, spelled};
use crate::packed::{afford, collected, written};

pub struct Scene<'a> {
    pub router: &'a gridturn::Router,
    pub map: Map,
    pub ask: &'a Ask,
}

impl Scene<'_> {
    pub fn adviser(&self) -> Adviser<'_> {
        Adviser::new(&self.map, self.router)
    }

    /// The ends as they were given.
    pub fn given_trip(&self) -> Result<Trip> {
        self.placed(self.ask.trip()?)
    }

    /// The same, with the router's default for an end that was left out.
    pub fn trip(&self) -> Result<Trip> {
        let (mut trip, router) = (self.ask.trip()?, self.router);
        if trip.starts.is_empty() && trip.goals.is_empty() {
            self.ask.tell(|| self.adviser().on_default_goal());
        }
        if trip.starts.is_empty() {
            afford::<[Position; 2]>(router.grid().starts().len())?;
            trip.starts.extend(router.default_start_positions());
        }
        if trip.goals.is_empty() {
            afford::<[Position; 2]>(router.grid().goals().len())?;
            trip.goals.extend(router.default_goal_positions());
        }
        self.placed(trip)
    }

    /// For the starts and for the goals that have none. On a map with coordinates, an angle will do.
    pub fn headings(&self) -> Result<[Option<Heading>; 2]> {
        let parse = |text: String| {
            let map = self.map.clone().with_rules(self.router.rules());
            self.ask.tell_text(|| map.note_on_position(&text));
            map.parse_heading(&text, Coordinates::World)
        };
        let (start, goal) = (self.ask.start_heading(), self.ask.goal_heading());
        Ok([start.map(parse).transpose()?, goal.map(parse).transpose()?])
    }

    /// Gives the ends their headings, and moves those that are closed.
    fn placed(&self, mut trip: Trip) -> Result<Trip> {
        let Trip { starts, goals, via } = &mut trip;
        for (ends, heading) in [&mut *starts, &mut *goals].into_iter().zip(self.headings()?) {
            ends.iter_mut().for_each(|end| end.heading = end.heading.or(heading));
        }
        if let Some(distance) = self.ask.snap() {
            let notes = self.adviser().snap(starts, goals, via, distance)?;
            self.ask.tell(|| notes);
        }
        // A query keeps its own copy.
        afford::<Position>(starts.len() + goals.len() + via.len())?;
        Ok(trip)
    }

    /// Gives an error the remedy that only the map can tell.
    pub fn judge<T>(&self, result: Result<T, Error>) -> Result<T> {
        result.map_err(|error| match self.adviser().on_error(&error) {
            Some(remedy) => Failure(format!("{error} ({})", remedy.worded(spelled))),
            None => error.into(),
        })
    }

    /// No route is an answer, and no error.
    pub fn split<T>(&self, result: Result<T, Error>) -> Result<Result<T, Reason>> {
        match result {
            Err(Error::NoRoute { reason, .. }) => Ok(Err(reason)),
            result => self.judge(result).map(Ok),
        }
    }

    pub fn json_or_none<T>(
        &self,
        trip: &Trip,
        result: Result<T, Error>,
        answer: impl FnOnce(&T) -> Answer<'_>,
    ) -> Result<String> {
        match self.split(result)? {
            Ok(found) => self.json(&answer(&found)),
            Err(reason) => {
                trip.explain(self.ask, self.adviser(), reason);
                self.json(&Answer::no_route(reason))
            }
        }
    }

    pub fn json(&self, answer: &Answer) -> Result<String> {
        let options = self.options();
        written(|out| gridturn_io::write_json_with(out, &self.map, answer, &options))
    }

    pub fn json_list<'r>(
        &self,
        routes: impl Iterator<Item = Result<&'r Route, Reason>> + Clone,
    ) -> Result<String> {
        routes.clone().flatten().try_for_each(|route| self.hand_over(route))?;
        let options = self.options();
        written(|out| {
            out.write_all(b"[")?;
            for (at, route) in routes.enumerate() {
                out.write_all(if at == 0 { b"" } else { b"," })?;
                let answer = route.map_or_else(Answer::no_route, Answer::from);
                gridturn_io::write_json_with(&mut *out, &self.map, &answer, &options)?;
            }
            out.write_all(b"]")
        })
    }

    /// Whether the lists of a route go as bare numbers. To write and parse them can take longer than the search.
    fn hands_over(&self) -> bool {
        let grid = self.router.grid();
        let is_level = self.router.rules().headings().iter().all(|way| Heading::ALL.contains(way));
        self.ask.takes_lists() && is_level && grid.layers() == 1 && grid.links().next().is_none()
    }

    /// See `unpackRoute` in `js/src/cells.ts`.
    pub fn hand_over(&self, route: &Route) -> Result<()> {
        if !self.hands_over() {
            return Ok(());
        }
        let cells = collected(route.cells().iter().map(|cell| [cell.row as u32, cell.col as u32]))?;
        afford::<[Action; 3]>(route.turns())?;
        let bends: Vec<u32> = route.bend_places().map(|at| at as u32).collect();
        let actions = route.actions().into_iter().map(|action| match action {
            Action::Forward(steps) => [0.0, steps as f64],
            Action::Backward(steps) => [1.0, steps as f64],
            Action::Left(degrees) => [2.0, degrees],
            Action::Right(degrees) => [3.0, degrees],
            _ => unreachable!("the other actions need links, or the headings U and D"),
        });
        self.ask.add_lists(cells.as_flattened(), &bends, collected(actions)?.as_flattened());
        Ok(())
    }

    fn options(&self) -> SaveOptions {
        SaveOptions::new().poses(self.ask.poses()).without_lists(self.hands_over())
    }
}
