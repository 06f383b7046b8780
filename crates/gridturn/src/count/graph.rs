//! The edges that lie on the routes, as a graph without cycles: counted, and sampled.

use std::ops::ControlFlow::{self, Continue};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use super::tally::{Rough, Tally};
use crate::lanes::Lane;
use crate::search::{Graph, Node, Task, Via, Walk};
use crate::support::{Error, Lease, Meter, Result};

/// Vertex 0 is the start and the last is the goal. The others are nodes of a search, each after its parents.
pub(crate) struct Routes<'a, T> {
    graph: Graph<'a, T>,
    source: Node,
    last: Vec<(Node, Via)>,
    cheapest: bool,
    /// The vertex of each node, by its number.
    vertex_of: Vec<u32>,
    /// The parents of all vertices, and where those of each one end.
    parents: Vec<u32>,
    ends: Vec<u32>,
    lease: Lease,
}

/// A node of the search has no vertex yet, or is on the path that is being followed back.
const UNSEEN: u32 = 0;
const OPEN: u32 = u32::MAX;

/// The depth-first walk back from the goal.
enum Job {
    Enter(Node),
    /// All the node's parents have their vertices.
    Leave(Node),
}

impl<'a, T: Lane> Routes<'a, T> {
    /// The routes between a task's one source and target that cost `best`, or all of them, out of a search that has covered them.
    pub fn new(
        graph: Graph<'a, T>,
        task: &Task<'_>,
        best: Option<T>,
        mut lease: Lease,
        meter: &mut Meter<'_>,
    ) -> Result<Self> {
        let (store, start) = (graph.store, task.sources[0]);
        let last =
            graph.endings(0, task.targets[0]).filter(|end| best.is_none_or(|best| end.0 == best));
        let mut routes = Routes {
            source: Node {
                leg: 0,
                cell: start.cell,
                state: graph.pricer.table.source(start.heading),
            },
            last: last.map(|end| (end.1, Via::InPlace)).collect(),
            cheapest: best.is_some(),
            vertex_of: lease.zeroed(store.nodes())?,
            parents: Vec::new(),
            ends: Vec::new(),
            graph,
            lease,
        };
        routes.add(false, &[])?;
        let mut jobs =
            routes.lease.collect(routes.last.iter().map(|&(node, _)| Job::Enter(node)))?;
        let mut parents = Vec::new();
        while let Some(job) = jobs.pop() {
            match job {
                Job::Enter(node) => match &mut routes.vertex_of[store.number(node)] {
                    &mut OPEN => return Err(Error::Infinite { cheapest: routes.cheapest }),
                    vertex @ &mut UNSEEN => {
                        meter.spend(4)?;
                        *vertex = OPEN;
                        routes.parents_of(node, &mut parents);
                        routes.lease.make_room(&mut jobs, 1 + parents.len())?;
                        jobs.push(Job::Leave(node));
                        jobs.extend(parents.iter().map(|&(parent, _)| Job::Enter(parent)));
                    }
                    _ => {}
                },
                Job::Leave(node) => {
                    routes.parents_of(node, &mut parents);
                    routes.vertex_of[store.number(node)] =
                        routes.add(node == routes.source, &parents)?;
                }
            }
        }
        routes.add(false, &routes.last.clone())?;
        Ok(routes)
    }

    fn parents_of(&self, node: Node, parents: &mut Vec<(Node, Via)>) {
        let cost = self.graph.store.get(node);
        parents.clear();
        let _: ControlFlow<()> = self.graph.parents(node, false, |parent, sum, via| {
            parents.extend((!self.cheapest || sum == cost).then_some((parent, via)));
            Continue(())
        });
    }

    fn vertex(&self, node: Node) -> u32 {
        self.vertex_of[self.graph.store.number(node)]
    }

    fn add(&mut self, is_source: bool, parents: &[(Node, Via)]) -> Result<u32> {
        self.lease.make_room(&mut self.parents, 1 + parents.len())?;
        self.parents.extend(is_source.then_some(0));
        for &(parent, _) in parents {
            self.parents.push(self.vertex(parent));
        }
        let end = u32::try_from(self.parents.len()).ok().filter(|&end| end < OPEN - 1);
        let end = end.ok_or_else(|| {
            Error::limit("the routes take more than four billion different moves")
        })?;
        self.lease.push(&mut self.ends, end)?;
        Ok(self.ends.len() as u32 - 1)
    }

    fn parents(&self, vertex: usize) -> impl Iterator<Item = usize> {
        let first = vertex.checked_sub(1).map_or(0, |before| self.ends[before]);
        self.parents[first as usize..self.ends[vertex] as usize]
            .iter()
            .map(|&parent| parent as usize)
    }

    pub fn count<N: Tally>(
        &self,
        tally: &N,
        mut lease: Lease,
        meter: &mut Meter<'_>,
    ) -> Result<N::Number> {
        Ok(self.counts(tally, false, &mut lease, meter)?.pop().unwrap_or_default())
    }

    /// The number of routes to each vertex. Unless told to `keep` them, drops each once its children have it.
    fn counts<N: Tally>(
        &self,
        tally: &N,
        keep: bool,
        lease: &mut Lease,
        meter: &mut Meter<'_>,
    ) -> Result<Vec<N::Number>> {
        let mut children = lease.filled(self.ends.len(), u32::from(keep))?;
        self.parents.iter().for_each(|&parent| children[parent as usize] += 1);
        let mut counts = lease.filled(self.ends.len(), N::Number::default())?;
        counts[0] = tally.one();
        lease.take::<u8>(N::bytes(&counts[0]))?;
        for vertex in 1..counts.len() {
            let mut sum = None;
            for parent in self.parents(vertex) {
                children[parent] -= 1;
                let spent = (children[parent] == 0).then(|| std::mem::take(&mut counts[parent]));
                lease.release(spent.as_ref().map_or(0, N::bytes) as u64);
                match &mut sum {
                    Some(sum) => tally.add(sum, spent.as_ref().unwrap_or(&counts[parent])),
                    None => sum = Some(spent.unwrap_or_else(|| counts[parent].clone())),
                }
            }
            counts[vertex] = sum.unwrap_or_default();
            lease.take::<u8>(N::bytes(&counts[vertex]))?;
            meter.spend(1 + N::bytes(&counts[vertex]) / 256)?;
        }
        Ok(counts)
    }

    /// Draws routes uniformly. From the goal back, each parent is chosen by its share of the routes.
    pub fn sample(
        &self,
        draws: usize,
        seed: u64,
        meter: &mut Meter<'_>,
        mut take: impl FnMut(Walk) -> Result<()>,
    ) -> Result<()> {
        let mut lease = self.lease.another();
        let counts = self.counts(&Rough, true, &mut lease, meter)?;
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        for _ in 0..draws {
            let (mut parents, mut all) = (self.last.clone(), counts[counts.len() - 1]);
            let mut walk = Walk::from(self.last[0].0.cell, 0, self.lease.another())?;
            // The source has no parents: one would close a loop.
            while let Some(&fallback) = parents.last() {
                meter.spend(4)?;
                let mut rest =
                    all.beside(all) * (random.next_u64() >> 11) as f64 / (1_u64 << 53) as f64;
                let is_drawn = |&(parent, _): &(Node, Via)| {
                    rest -= counts[self.vertex(parent) as usize].beside(all);
                    rest < 0.0
                };
                let (node, via) = parents.iter().copied().find(is_drawn).unwrap_or(fallback);
                walk.retreat(&self.graph, node, via)?;
                all = counts[self.vertex(node) as usize];
                self.parents_of(node, &mut parents);
            }
            take(walk.finished(false))?;
        }
        Ok(())
    }
}
