//! The moves that lie on the routes, as a graph without cycles: counted, and sampled.

use num_bigint::BigUint;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use crate::error::{Error, Result};
use crate::lanes::Lane;
use crate::memory::Lease;
use crate::model::Model;
use crate::search::{Node, Place, Search};
use crate::watch::Meter;
use crate::{Cell, Pose};

/// A kind of number to count in.
pub(crate) trait Tally {
    type Number: Clone + Default;

    fn one(&self) -> Self::Number;
    fn add(&self, sum: &mut Self::Number, more: &Self::Number);
    /// The bytes that a number holds on the heap.
    fn bytes(number: &Self::Number) -> usize;
}

pub(crate) struct Modulo(pub u64);
pub(crate) struct Exact;

impl Tally for Modulo {
    type Number = u64;

    fn one(&self) -> u64 {
        1 % self.0
    }

    fn add(&self, sum: &mut u64, more: &u64) {
        *sum = (*sum + more).min((*sum + more).wrapping_sub(self.0));
    }

    fn bytes(_: &u64) -> usize {
        0
    }
}

impl Tally for Exact {
    type Number = BigUint;

    fn one(&self) -> BigUint {
        1_u8.into()
    }

    fn add(&self, sum: &mut BigUint, more: &BigUint) {
        *sum += more;
    }

    fn bytes(number: &BigUint) -> usize {
        32 + number.bits() as usize / 8
    }
}

/// Vertex 0 is the start before any step, and the last is the goal after any turn. Each comes after its parents.
pub(crate) struct Graph {
    vertices: Vec<Vertex>,
    parents: Vec<u32>,
    lease: Lease,
}

struct Vertex {
    cell: (u32, u32),
    /// Where its parents end in the list of them all.
    parents_end: usize,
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

impl Graph {
    /// The routes between two ends that cost `best`, or all of them, out of a search that has covered them.
    pub fn new<T: Lane>(
        model: &Model,
        search: &Search<T>,
        [start, goal]: [Pose; 2],
        best: Option<T>,
        mut lease: Lease,
        meter: &mut Meter<'_>,
    ) -> Result<Graph> {
        let (store, states) = (&search.store, search.table.states());
        let counts = |sum: T, cost: T| if best.is_some() { sum == cost } else { sum < T::INF };
        let parents_of = |node: Node, parents: &mut Vec<Node>| {
            let cost = store.get(node);
            parents.clear();
            search.parents(model, node, |parent, sum| {
                parents.extend(counts(sum, cost).then_some(parent))
            });
            search.first_step_costs(node).any(|sum| counts(sum, cost))
        };
        let mut vertex_of: Vec<u32> = lease.zeroed((1 + store.places().len()) * states * 64)?;
        let index = |node: Node| {
            let slot = store.slot(Place::of(0, node.cell));
            (slot * states + node.state) * 64 + node.cell.row % 8 * 8 + node.cell.col % 8
        };

        let total = best.unwrap_or(T::INF);
        let last: Vec<Node> = search
            .endings(model, 0, goal)
            .filter(|end| counts(end.0, total))
            .map(|end| end.1)
            .collect();
        let mut graph = Graph { vertices: Vec::new(), parents: Vec::new(), lease };
        graph.add(start.cell, false, [].into_iter())?;
        let (mut jobs, mut parents) =
            (last.iter().map(|&node| Job::Enter(node)).collect::<Vec<_>>(), Vec::new());
        while let Some(job) = jobs.pop() {
            match job {
                Job::Enter(node) if vertex_of[index(node)] == OPEN => {
                    return Err(Error::Infinite { cheapest: best.is_some() });
                }
                Job::Enter(node) if vertex_of[index(node)] == UNSEEN => {
                    meter.spend(4)?;
                    vertex_of[index(node)] = OPEN;
                    parents_of(node, &mut parents);
                    for job in [Job::Leave(node)]
                        .into_iter()
                        .chain(parents.iter().map(|&parent| Job::Enter(parent)))
                    {
                        graph.lease.push(&mut jobs, job)?;
                    }
                }
                Job::Enter(_) => {}
                Job::Leave(node) => {
                    let from_start = parents_of(node, &mut parents);
                    vertex_of[index(node)] = graph.add(
                        node.cell,
                        from_start,
                        parents.iter().map(|&parent| vertex_of[index(parent)]),
                    )?;
                }
            }
        }
        graph.add(
            goal.cell,
            counts(search.stay(model, start, goal), total),
            last.iter().map(|&node| vertex_of[index(node)]),
        )?;
        Ok(graph)
    }

    fn add(
        &mut self,
        cell: Cell,
        from_start: bool,
        parents: impl Iterator<Item = u32>,
    ) -> Result<u32> {
        for parent in from_start.then_some(0).into_iter().chain(parents) {
            self.lease.push(&mut self.parents, parent)?;
        }
        let vertex = u32::try_from(self.vertices.len()).ok().filter(|&vertex| vertex != OPEN);
        self.lease.push(
            &mut self.vertices,
            Vertex { cell: (cell.row as u32, cell.col as u32), parents_end: self.parents.len() },
        )?;
        vertex.ok_or_else(|| Error::limit("the routes pass through more than four billion states"))
    }

    fn parents(&self, vertex: usize) -> impl Iterator<Item = usize> {
        let first = vertex.checked_sub(1).map_or(0, |before| self.vertices[before].parents_end);
        self.parents[first..self.vertices[vertex].parents_end].iter().map(|&parent| parent as usize)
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
        let mut children = lease.filled(self.vertices.len(), u32::from(keep))?;
        self.parents.iter().for_each(|&parent| children[parent as usize] += 1);
        let mut counts = lease.filled(self.vertices.len(), N::Number::default())?;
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

    /// Draws routes uniformly: it picks a route's number, and finds the route that has it.
    pub fn sample(
        &self,
        draws: usize,
        seed: u64,
        mut lease: Lease,
        meter: &mut Meter<'_>,
        mut take: impl FnMut(Vec<Cell>) -> Result<()>,
    ) -> Result<()> {
        let counts = self.counts(&Exact, true, &mut lease, meter)?;
        let (mut random, goal) = (ChaCha8Rng::seed_from_u64(seed), counts.len() - 1);
        for _ in 0..draws {
            let (mut number, mut vertex, mut cells) =
                (below(&counts[goal], &mut random), goal, Vec::new());
            while vertex > 0 {
                for parent in self.parents(vertex) {
                    vertex = parent;
                    if number < counts[parent] {
                        break;
                    }
                    number -= &counts[parent];
                }
                let (row, col) = self.vertices[vertex].cell;
                cells.push(Cell::new(row as usize, col as usize));
            }
            meter.spend(cells.len())?;
            cells.reverse();
            take(cells)?;
        }
        Ok(())
    }
}

/// A uniform number below `bound`, which is not 0. At least half of the tries succeed.
fn below(bound: &BigUint, random: &mut ChaCha8Rng) -> BigUint {
    let mut bytes = vec![0; bound.bits().div_ceil(8) as usize];
    loop {
        random.fill_bytes(&mut bytes);
        let number = BigUint::from_bytes_le(&bytes) >> (8 * bytes.len() as u64 - bound.bits());
        if number < *bound {
            return number;
        }
    }
}
