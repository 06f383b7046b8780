//! The search for costs. Routes, fields, corridors and counts of cheapest routes all run this one.
//!
//! A [`Program`] is what the rules compile to, and is shared. A [`Search`] is the memory for one
//! question at a time, and is kept for the next.

mod arena;
mod border;
mod estimate;
mod flood;
mod flow;
mod goals;
mod graph;
mod ground;
mod guide;
mod join;
mod kernel;
mod landmarks;
mod leap;
mod passes;
mod program;
mod queue;
mod readout;
mod scalar;
mod store;
mod sweep;
mod trace;
mod values;
mod waypoints;

use std::sync::Arc;

use goals::Goals;
pub(crate) use graph::{Graph, Via};
use ground::Ground;
pub(crate) use guide::{CAP, Guide, Steering, Survey, unit_for};
pub(crate) use landmarks::{Bearings, Landmarks};
pub(crate) use program::{Plan, Program};
use queue::Queue;
use store::Store;
pub(crate) use store::{Node, Place};
pub(crate) use trace::Walk;
pub use values::FieldValue;
pub(crate) use values::Slots;

use crate::lanes::{Lane, Level, Line, Ticks};
use crate::map::{Area, Cell, Pose};
use crate::model::{Model, Overlay};
use crate::support::stats::Stats;
use crate::support::{Error, Lease, Meter, Result, named};

named! {
    /// A way to search for a route. Each returns an optimum under any rules.
    Algorithm {
        /// The fastest for the question.
        #[default]
        Auto = "auto",
        /// Vector sweeps inside 8×8 tiles, which are taken cheapest first.
        Sweep = "sweep",
        /// A* over cells and headings.
        AStar = "astar",
        /// Dijkstra's algorithm over cells and headings.
        Dijkstra = "dijkstra",
        /// A label-correcting search with a plain queue.
        Bfs = "bfs",
        /// Depth-first branch and bound, which suits small boards only.
        Dfs = "dfs",
    }
}

impl Algorithm {
    pub(crate) fn sweeps(self) -> bool {
        matches!(self, Algorithm::Auto | Algorithm::Sweep)
    }
}

/// What to search for. Going backward, the sources are the goals.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    pub model: &'a Model,
    pub overlay: Option<&'a Overlay>,
    /// Those that are closed are passed over. The targets must be open.
    pub sources: &'a [Pose],
    /// If any, the cost of each state in the one source's cell, which the search goes on from in its place.
    pub handed: &'a [Ticks],
    pub via: &'a [Cell],
    pub targets: &'a [Pose],
    pub reach: Reach,
    /// Costs above so many plain ticks are of no interest.
    pub limit: Ticks,
    pub algorithm: Algorithm,
    /// A bound on the rest of any route through a tile, to be held against the limit.
    pub floor: Option<&'a dyn Fn(Place) -> Ticks>,
}

/// Which costs must be final when a search stops.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    /// Those along one best route to the targets.
    Best,
    /// Those along every route that costs at most this much more.
    Within(Ticks),
    /// Those of every target.
    Each,
    /// Those of every state at the one waypoint, beyond which it does not go.
    Waypoint,
}

impl<'a> Task<'a> {
    /// The costs from `sources` to everywhere.
    pub fn flood(model: &'a Model, sources: &'a [Pose]) -> Task<'a> {
        Task {
            model,
            overlay: None,
            sources,
            handed: &[],
            via: &[],
            targets: &[],
            reach: Reach::Best,
            limit: Ticks::MAX,
            algorithm: Algorithm::Auto,
            floor: None,
        }
    }

    /// No cost that a search begins with is higher. A source may begin with its number.
    fn dearest_start(&self) -> Ticks {
        let handed = self.handed.iter().copied().filter(|&cost| cost < Ticks::MAX);
        handed.fold(self.sources.len() as Ticks, Ticks::max)
    }
}

/// Why an attempt at a question gave no answer.
pub(crate) enum Setback {
    Failed(Error),
    /// A sum may have outgrown the lanes.
    Narrow,
    /// A criterion of the ranking may have outgrown its bits.
    Crowded,
}

impl From<Error> for Setback {
    fn from(error: Error) -> Setback {
        Setback::Failed(error)
    }
}

pub(crate) type Attempt<T> = Result<T, Setback>;

pub(crate) struct Search<T: Lane> {
    pub program: Arc<Program<T>>,
    pub store: Store<T>,
    pub goals: Goals<T>,
    level: Level,
    ground: Ground<T>,
    queue: Queue<T>,
    spare: Spare<T>,
}

/// Room for what a visit works out on its way.
struct Spare<T> {
    /// For each outlet, the costs that have left by it; and a list of those that gain.
    exits: Vec<Line<T>>,
    gains: Vec<(usize, Line<T>)>,
    /// The rows of a leap, with eight lanes of no route on either side.
    padded: Box<[[T; 24]; 8]>,
    reached: Vec<(Node, T)>,
}

impl<T: Lane> Search<T> {
    pub fn new(
        model: &Model,
        program: Arc<Program<T>>,
        level: Level,
        mut lease: Lease,
    ) -> Result<Self> {
        let (outlets, none) = (program.outlets.len(), Line([T::INF; 8]));
        let ground = Ground::new(model, &program, lease.another())?;
        Ok(Search {
            spare: Spare {
                exits: lease.filled(outlets, none)?,
                gains: lease.filled(outlets, (0, none))?,
                padded: Box::new([[T::INF; 24]; 8]),
                reached: Vec::new(),
            },
            goals: Goals::new(lease.another()),
            queue: Queue::new(lease.another()),
            store: Store::new(model.shape(), &program, ground.bytes_per_tile(), lease)?,
            program,
            level,
            ground,
        })
    }

    /// Drops what is known of the map near an area.
    pub fn forget(&mut self, model: &Model, area: &Area) {
        self.ground.forget(model, area);
    }

    /// Forgets the last question, and gives the sources of this one their costs.
    pub fn begin(&mut self, task: &Task<'_>, meter: &mut Meter<'_>) -> Attempt<()> {
        if !T::is_usable() {
            return Err(Setback::Narrow);
        }
        self.store.reset(task.via.len() + 1)?;
        self.goals.aim(&self.program, task)?;
        self.queue.clear(self.slack());
        for (state, &cost) in task.handed.iter().enumerate() {
            self.enter(Node { leg: 0, cell: task.sources[0].cell, state }, T::clamped(cost))?;
        }
        if !task.algorithm.sweeps() || !task.handed.is_empty() {
            return Ok(());
        }
        // With no target no route is traced, so a source needs no state of its own.
        let merges = task.targets.is_empty() && self.program.table.free_source_is_every_state();
        for (index, &pose) in task.sources.iter().enumerate() {
            meter.spend(1)?;
            match self.program.source(task.model, index, pose) {
                Some((_, cost)) if merges && pose.heading.is_none() => {
                    self.enter_every_state(pose.cell, cost)?
                }
                Some((node, cost)) => self.enter(node, cost)?,
                None => {}
            }
        }
        Ok(())
    }

    /// From now on, steers a sweep by a guide too. The keys that wait are lower than it would make them, which is safe.
    pub fn steer(&mut self, task: &Task<'_>, guide: Guide, steering: Steering<T>) -> Result<()> {
        self.goals.steer((&self.program, self.level), task, guide, steering);
        self.requeue(task)
    }

    /// The least key that waits for a visit, in plain ticks; at most those of `INF`.
    pub fn front(&self) -> Ticks {
        let waiting = self.store.tiles[1..=self.store.places().len()].iter();
        waiting.map(|tile| tile.key).fold(T::INF, T::min).ticks()
            >> self.program.pricing.lift().min(127)
    }

    /// Searches on, for at most so many visits if it sweeps. Says whether it is done.
    pub fn advance(
        &mut self,
        task: &Task<'_>,
        visits: u64,
        meter: &mut Meter<'_>,
    ) -> Attempt<bool> {
        match task.algorithm.sweeps() {
            true if !self.sweep(task, visits, meter)? => return Ok(false),
            true => {}
            false => self.search_by_node(task, meter)?,
        }
        self.vouch(task).map(|()| true)
    }

    pub fn finish(&mut self, task: &Task<'_>, meter: &mut Meter<'_>) -> Attempt<()> {
        self.advance(task, u64::MAX, meter).map(drop)
    }

    /// Carries a finished sweep on, for the same task with a longer reach.
    pub fn resume(&mut self, task: &Task<'_>, meter: &mut Meter<'_>) -> Attempt<()> {
        self.requeue(task)?;
        self.finish(task, meter)
    }

    #[inline(always)]
    pub fn graph<'a>(&'a self, task: &'a Task<'a>) -> Graph<'a, T> {
        Graph::new(&self.program, &self.store, task)
    }

    pub fn stats(&self, algorithm: Algorithm, work: u64) -> Stats {
        match algorithm.sweeps() {
            true => Stats::new("sweep", work, "tile visits")
                .on_vectors(self.level, T::BITS)
                .guided_by(self.goals.guide.as_ref().map(|(guide, _)| guide.name())),
            false => Stats::new(Algorithm::NAMES[algorithm as usize], work, "states expanded"),
        }
    }

    /// Fails if the costs of a finished search cannot be trusted.
    fn vouch(&self, task: &Task<'_>) -> Attempt<()> {
        // A sum that passes `INF` is dropped. That is harmless if the search needed none so high, or made none.
        let dearest_move = self.program.dearest_move(task);
        let has_room = |cost: Ticks| cost.saturating_add(dearest_move) < T::INF.ticks();
        // No cost comes from a route that is in one node twice, which mostly saves looking at them.
        let nodes =
            (self.store.places().len() * 64) as Ticks * self.program.table.states() as Ticks;
        let highest =
            || self.store.places().filter_map(|place| Some(self.extremes(place)?.1.ticks())).max();
        if !(self.goals.bound(task) < T::INF
            || has_room(dearest_move.saturating_mul(nodes).saturating_add(task.dearest_start()))
            || has_room(highest().unwrap_or(0)))
        {
            return Err(Setback::Narrow);
        }
        let guard = T::clamped(self.program.pricing.guard() & T::INF.ticks());
        let costs = self.store.all_planes().flat_map(|plane| plane.0.as_flattened());
        let set_bits = || {
            costs.fold(T::from(0), |bits, &cost| bits | if cost < T::INF { cost } else { 0.into() })
        };
        if guard > 0.into() && set_bits() & guard > 0.into() {
            Err(Setback::Crowded)
        } else {
            Ok(())
        }
    }
}
