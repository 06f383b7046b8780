//! The search for costs. Routes, fields, corridors and counts of cheapest routes all run this one.

mod arena;
mod border;
mod estimate;
mod ground;
mod kernel;
mod passes;
mod queue;
mod readout;
mod scalar;
mod store;
mod sweep;
mod trace;

use std::sync::Arc;

use border::Outlet;
use estimate::{Aim, Estimate};
use ground::Ground;
use passes::Passes;
use queue::Queue;
use store::Store;
pub(crate) use store::{Node, Place};

use crate::error::Result;
use crate::lanes::{Lane, Level, Line};
use crate::memory::{Budget, Lease};
use crate::model::{Model, Pricing, Step, Table, Ticks, Turn};
use crate::rules::Minimize;
use crate::watch::Meter;
use crate::{Algorithm, Cell, Pose, Stats};

/// Which table a search runs on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Plan {
    pub backward: bool,
    pub by_axis: bool,
    /// Whether a state may hold the cost of turning into it. A count needs the costs of arrivals alone.
    pub absorbs: bool,
    pub minimize: Minimize,
    /// The most legs that the ranking of turns allows for.
    pub legs: usize,
}

impl Plan {
    pub const FORWARD: Plan =
        Plan { backward: false, by_axis: false, absorbs: true, minimize: Minimize::Cost, legs: 1 };
}

/// What to search for. The sources and targets are open cells; going backward, the sources are the goals.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    pub sources: &'a [Pose],
    pub via: &'a [Cell],
    pub targets: &'a [Pose],
    pub reach: Reach,
    /// Costs above this are of no interest.
    pub limit: Ticks,
    pub algorithm: Algorithm,
    /// A bound on the rest of any route through a tile, to be held against the limit.
    pub floor: Option<&'a dyn Fn(Place) -> Ticks>,
}

/// Which costs must be final when a search stops.
#[derive(Clone, Copy)]
pub(crate) enum Reach {
    /// Those along one best route to the targets.
    Best,
    /// Those along every route that costs at most this much more.
    Within(Ticks),
}

impl<'a> Task<'a> {
    /// The costs from `sources` to everywhere.
    pub fn flood(sources: &'a [Pose]) -> Task<'a> {
        Task {
            sources,
            via: &[],
            targets: &[],
            reach: Reach::Best,
            limit: Ticks::MAX,
            algorithm: Algorithm::Auto,
            floor: None,
        }
    }
}

/// The cost of the first step of a route.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Seed<T> {
    node: Node,
    cost: T,
    source: usize,
    /// The move's place in the table.
    index: usize,
}

/// The best route found to a target.
#[derive(Clone, Copy)]
pub(crate) struct Finish<T> {
    pub cost: T,
    pub target: usize,
    pub last: Last,
}

#[derive(Clone, Copy)]
pub(crate) enum Last {
    /// The route's last step led here.
    Node(Node),
    /// The route has no steps, and is this source.
    Source(usize),
}

/// A compiled table with the memory to search it, which is kept from one question to the next.
pub(crate) struct Search<T: Lane> {
    pub plan: Plan,
    pub table: Table,
    pub store: Store<T>,
    pub best: Option<Finish<T>>,
    pub level: Level,
    pricing: Pricing,
    passes: Passes<T>,
    outlets: Vec<Outlet<T>>,
    ground: Ground<T>,
    estimate: Estimate<T>,
    /// What each leg is steered toward; empty for a search that spreads evenly.
    aims: Vec<Aim<T>>,
    seeds: Vec<Seed<T>>,
    /// The places of the task's targets, in order of their tiles.
    targets: Vec<(Place, usize)>,
    queue: Queue<T>,
    /// For each outlet, the costs that have left by it in this visit; and room to list those that gain.
    exits: Vec<Line<T>>,
    gains: Vec<(usize, Line<T>)>,
}

impl<T: Lane> Search<T> {
    /// `None` if these lanes cannot even hold the estimate across the map.
    pub fn new(
        model: &Model,
        plan: Plan,
        level: Level,
        budget: &Arc<Budget>,
    ) -> Result<Option<Self>> {
        let pricing = model.pricing.ranked(plan.minimize, &model.rules, &model.grid, plan.legs);
        let step = model
            .rules
            .headings
            .iter()
            .map(|heading| pricing.least_step(heading.stride()))
            .max()
            .unwrap_or(0);
        let across = step.saturating_mul(2 * (model.grid.rows() + model.grid.cols() + 16) as Ticks);
        if across.saturating_add(pricing.dearest_turn().saturating_mul(2)) >= T::INF.ticks() {
            return Ok(None);
        }
        let mut lease = Lease::new(budget);
        lease.take::<u8>(Table::bytes(model))?;
        let table = Table::new(model, &pricing, plan.backward, plan.by_axis);
        let step = |&heading: &crate::Heading| Step {
            heading: if plan.backward { heading.opposite() } else { heading },
            backward: plan.backward,
        };
        let steps: Vec<Step> = model.rules.headings.iter().map(step).collect();
        let mut store = Store::new(&model.grid, passes::sideways_states(&table), lease)?;
        let mut passes = Passes::new(&table, &steps, &store.sideways, plan.absorbs);
        let estimate = Estimate::new(&table, &pricing, plan.by_axis);
        let (outlets, none) = (border::outlets(&mut passes, &estimate, &store), Line([T::INF; 8]));
        Ok(Some(Search {
            ground: Ground::new(model, &pricing, steps, budget)?,
            exits: store.lease.filled(outlets.len(), none)?,
            gains: store.lease.filled(outlets.len(), (0, none))?,
            outlets,
            aims: Vec::new(),
            seeds: Vec::new(),
            targets: Vec::new(),
            queue: Queue::new(store.lease.another()),
            best: None,
            passes,
            estimate,
            plan,
            table,
            store,
            level,
            pricing,
        }))
    }

    pub fn forget(&mut self, model: &Model, cell: Cell) {
        self.ground.forget(model, cell);
    }

    /// Searches afresh. Returns false if a sum outgrew the lanes, so that the costs cannot be trusted.
    pub fn run(&mut self, model: &Model, task: &Task<'_>, meter: &mut Meter<'_>) -> Result<bool> {
        if !T::is_usable() {
            return Ok(false);
        }
        self.store.reset(task.via.len() + 1)?;
        self.aim(task);
        self.sow(model, task);
        match task.algorithm {
            Algorithm::Auto | Algorithm::Sweep => {
                self.queue.clear(self.slack(model));
                for at in 0..self.seeds.len() {
                    self.enter(self.seeds[at].node, self.seeds[at].cost)?;
                }
                self.sweep(model, task, meter)?;
            }
            _ => self.search_by_node(model, task, meter)?,
        }
        Ok(self.is_sound(task))
    }

    /// Carries the last sweep on, for the same task with a longer reach.
    pub fn resume(
        &mut self,
        model: &Model,
        task: &Task<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<bool> {
        self.requeue(model)?;
        self.sweep(model, task, meter)?;
        Ok(self.is_sound(task))
    }

    pub fn stats(&self, algorithm: Algorithm, work: u64) -> Stats {
        let by_node = |name| Stats::new(name, work, "states expanded");
        match algorithm {
            Algorithm::Auto | Algorithm::Sweep => {
                Stats::new("sweep", work, "tile visits").on_vectors(self.level, T::BITS)
            }
            Algorithm::AStar => by_node("astar"),
            Algorithm::Dijkstra => by_node("dijkstra"),
            Algorithm::Bfs => by_node("bfs"),
            Algorithm::Dfs => by_node("dfs"),
        }
    }

    fn aim(&mut self, task: &Task<'_>) {
        self.targets.clear();
        self.targets.extend(
            task.targets
                .iter()
                .enumerate()
                .map(|(at, pose)| (Place::of(task.via.len(), pose.cell), at)),
        );
        self.targets.sort_unstable();
        self.aims.clear();
        if matches!(task.algorithm, Algorithm::Auto | Algorithm::Sweep | Algorithm::AStar) {
            let mut next = Aim::around(task.targets.iter().map(|pose| pose.cell));
            let mut earlier = task.via.iter().rev();
            while let Some(aim) = next {
                self.aims.push(aim);
                next = earlier.next().and_then(|&cell| {
                    Some(Aim {
                        beyond: self.estimate.distance(&aim, cell),
                        ..Aim::around([cell].into_iter())?
                    })
                });
            }
            self.aims.reverse();
        }
    }

    /// Prices every first step, and every route of no steps.
    fn sow(&mut self, model: &Model, task: &Task<'_>) {
        self.seeds.clear();
        self.best = None;
        for (source, &pose) in task.sources.iter().enumerate() {
            let passed = task.via.iter().take_while(|&&cell| cell == pose.cell).count();
            for link in self.table.first(pose.heading) {
                let (step, state) =
                    (self.table.moves[link.index].step, self.table.moves[link.index].to);
                if model.allows(pose.cell, step) {
                    let cost = price(model, link.turn, pose.cell);
                    let cost =
                        T::plus(cost, T::clamped(model.step_ticks(&self.pricing, pose.cell, step)));
                    let node = |leg| Node { leg, cell: pose.cell.step(step.heading), state };
                    let legs = (0..=passed).filter(|_| cost < T::INF);
                    self.seeds.extend(legs.map(|leg| Seed {
                        node: node(leg),
                        cost,
                        source,
                        index: link.index,
                    }));
                }
            }
            for at in self.targets_in(Place::of(passed, pose.cell)) {
                let target = self.targets[at].1;
                let cost = self.stay(model, pose, task.targets[target]);
                self.consider(Finish { cost, target, last: Last::Source(source) });
            }
        }
        self.seeds.sort_unstable();
    }

    /// The cost of the route of no steps between two poses.
    pub fn stay(&self, model: &Model, from: Pose, to: Pose) -> T {
        model.stay(&self.pricing, from, to).map_or(T::INF, T::clamped)
    }

    /// Each node in which a route may end at `pose`, with that route's cost.
    pub fn endings(
        &self,
        model: &Model,
        leg: usize,
        pose: Pose,
    ) -> impl Iterator<Item = (T, Node)> {
        self.table.last(pose.heading).iter().map(move |link| {
            let node = Node { leg, cell: pose.cell, state: link.index };
            (self.store.get(node).plus(price(model, link.turn, pose.cell)), node)
        })
    }

    #[inline]
    fn targets_in(&self, place: Place) -> std::ops::Range<usize> {
        let first = self.targets.partition_point(|target| target.0 < place);
        first..first + self.targets[first..].iter().take_while(|target| target.0 == place).count()
    }

    /// Looks for a better route to the targets in one tile.
    fn collect(&mut self, model: &Model, task: &Task<'_>, place: Place) {
        for at in self.targets_in(place) {
            let target = self.targets[at].1;
            if let Some((cost, node)) =
                self.endings(model, task.via.len(), task.targets[target]).min()
            {
                self.consider(Finish { cost, target, last: Last::Node(node) });
            }
        }
    }

    fn consider(&mut self, finish: Finish<T>) {
        if finish.cost < self.best.map_or(T::INF, |best| best.cost) {
            self.best = Some(finish);
        }
    }

    /// The highest estimate that is still worth following.
    fn bound(&self, task: &Task<'_>) -> T {
        let limit = if task.limit < T::INF.ticks() { T::clamped(task.limit) } else { T::MAX };
        self.best.map_or(limit, |best| limit.min(task.reach.above(best.cost)))
    }

    /// A sum that passes `INF` is dropped. That is harmless if the search needed none so high, or made none.
    fn is_sound(&self, task: &Task<'_>) -> bool {
        let (tiles, dearest_move) = (self.store.places(), self.pricing.dearest_move());
        let has_room = |cost: Ticks| cost.saturating_add(dearest_move) < T::INF.ticks();
        // No cost comes from a route that is in one node twice, which mostly saves looking at them.
        self.bound(task) < T::INF
            || has_room(
                dearest_move
                    .saturating_mul((tiles.len() * 64) as Ticks * self.table.states() as Ticks),
            )
            || has_room(
                tiles.filter_map(|place| Some(self.extremes(place)?.1.ticks())).max().unwrap_or(0),
            )
    }
}

impl Reach {
    /// The highest cost of interest, once a route of cost `best` is known.
    fn above<T: Lane>(self, best: T) -> T {
        match self {
            Reach::Best => best - 1.into(),
            Reach::Within(margin) => {
                Some(best + T::clamped(margin)).filter(|&sum| sum < T::INF).unwrap_or(T::MAX)
            }
        }
    }
}

/// The price of a turn in one cell.
#[inline(always)]
fn price<T: Lane>(model: &Model, turn: Turn, cell: Cell) -> T {
    if model.bars(turn, cell) { T::INF } else { T::clamped(turn.price) }
}
