//! Reads out of a backward search the next cell of a cheapest route from everywhere.
//!
//! Each transition is taken once more from every tile, into rows that span the map. Where what arrives
//! is a cell's own cost, that transition undoes the cell's next step. The few cells that no step explains
//! are traced one by one.

use fearless_simd::Simd;

use super::passes::Feeds;
use super::trace::earlier;
use super::{Place, Search, Task};
use crate::lanes::{Lane, Plane, Row, Rows, dispatch};
use crate::map::{Cell, Heading, Offset, Pose};
use crate::model::{Edge, Gates, Transition, Turn};
use crate::support::{Lease, Meter, Result};

/// Sixteen rows that wrap round, with a margin of eight cells at either end.
struct Ring<T> {
    costs: Vec<T>,
    width: usize,
    /// Where a tile's costs go, from its corner.
    offset: Offset,
    /// For each column of tiles, whether its even and its odd band hold no cost.
    is_blank: Vec<[bool; 2]>,
}

impl<T: Lane> Ring<T> {
    fn new(cols: usize, offset: Offset, lease: &mut Lease) -> Result<Self> {
        let width = cols.next_multiple_of(8) + 16;
        let is_blank = lease.filled(cols.div_ceil(8), [true; 2])?;
        Ok(Ring { costs: lease.filled(16 * width, T::INF)?, width, offset, is_blank })
    }

    #[inline(always)]
    fn put<S: Simd>(&mut self, corner: Cell, rows: Rows<S, T>) {
        self.is_blank[corner.col / 8][corner.row / 8 % 2] = false;
        let Cell { row: top, col } = corner.shifted(self.offset);
        for (down, row) in rows.into_iter().enumerate() {
            let at = top.wrapping_add(down) % 16 * self.width + col.wrapping_add(8);
            self.costs[at..at + 8].copy_from_slice(&row.lanes());
        }
    }

    #[inline(always)]
    fn clear<S: Simd>(&mut self, simd: S, corner: Cell) {
        if !self.is_blank[corner.col / 8][corner.row / 8 % 2] {
            self.put::<S>(corner, [T::Row::all(simd, T::INF); 8]);
            self.is_blank[corner.col / 8][corner.row / 8 % 2] = true;
        }
    }

    #[inline(always)]
    fn row(&self, row: usize) -> &[[T; 8]] {
        self.costs[row % 16 * self.width + 8..][..self.width - 16].as_chunks().0
    }
}

/// Rings that are filled from the same costs: some of those of the transitions, which the headings' follow.
struct Family<T> {
    feeds: Feeds<T>,
    /// Where the costs are fetched from, for a step to another layer.
    away: Offset,
    rings: Vec<usize>,
}

/// One way on from a pose: a turn, the transition that undoes the step after it, and how far on in reading order that leads.
struct Onward<'a, T> {
    turn: Turn,
    price: T,
    hop: T,
    arrived: &'a [[T; 8]],
}

impl<T: Lane> Search<T> {
    /// Stores for each cell, with each of `headings`, the next cell's place in reading order, or `u32::MAX`.
    pub fn read_flow(
        &mut self,
        task: &Task<'_>,
        headings: &[Option<Heading>],
        next: &mut [u32],
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let (shape, table, mut lease) =
            (task.model.shape(), &self.program.table, self.store.lease.another());
        let steps = table
            .transitions
            .iter()
            .map(|step| (&step.from[..], self.ground.course(step.motion).sideways, step.offset));
        let poses = headings.iter().map(|&heading| (table.last(heading), false, (0, 0)));
        let (mut rings, mut families, mut kinds) = (Vec::new(), Vec::new(), Vec::new());
        for (edges, sideways, offset) in steps.chain(poses) {
            let (away, near) = if offset.0.abs() > 2 { (offset, (0, 0)) } else { ((0, 0), offset) };
            let kind = (edges, sideways, away);
            let family = kinds.iter().position(|&known| known == kind).unwrap_or_else(|| {
                // The rings hold only what the planes do.
                let edges = edges.iter().filter(|edge| edge.index < table.planes);
                let feeds = Feeds::new(edges, &self.store.sideways, sideways);
                families.push(Family { feeds, away, rings: Vec::new() });
                kinds.push(kind);
                kinds.len() - 1
            });
            families[family].rings.push(rings.len());
            rings.push(Ring::new(shape.cols, near, &mut lease)?);
        }
        let mut line = lease.filled(shape.cols.div_ceil(8), [0; 8])?;
        for band in 0..=shape.tiles().0 {
            meter.spend(rings.len() * shape.cols)?;
            dispatch!(self.level, simd in T => self.fill_rings(simd, task, band, &families, &mut rings))?;
            // A step reaches two rows, so the last two of this band are not complete.
            let rows = (8 * band).saturating_sub(2)..(8 * band + 6).min(shape.height());
            for row in rows.filter(|row| row % shape.pitch < shape.rows) {
                let next = &mut next[shape.number(Cell::new(row, 0)) * headings.len()..];
                for (at, &heading) in headings.iter().enumerate() {
                    dispatch!(self.level, simd in T => self.read_flow_row(simd, task, &rings, (row, at, heading), &mut line));
                    let line = &line.as_flattened()[..shape.cols];
                    match headings.len() {
                        1 => next[..shape.cols].copy_from_slice(line),
                        depth => {
                            next.chunks_mut(depth).zip(line).for_each(|(all, &its)| all[at] = its)
                        }
                    }
                }
            }
        }
        // The ends of links, and some goals, have loose states, which the rings know nothing of.
        for (slot, place) in
            (1..).zip(self.store.places()).filter(|&(slot, _)| self.store.tiles[slot].has_loose())
        {
            let loose = || self.store.states_in(slot).skip(self.program.table.planes);
            for cell in (0..64)
                .map(|bit| place.cell(bit))
                .filter(|&cell| loose().any(|state| self.store.get_in(slot, cell, state) < T::INF))
            {
                meter.spend(4 * headings.len())?;
                for (next, &heading) in
                    next[shape.number(cell) * headings.len()..].iter_mut().zip(headings)
                {
                    *next = self.next_cell(task, Pose { cell, heading });
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn fill_rings<S: Simd>(
        &mut self,
        simd: S,
        task: &Task<'_>,
        band: usize,
        families: &[Family<T>],
        rings: &mut [Ring<T>],
    ) -> Result<()> {
        let (shape, program, mut fed) = (task.model.shape(), &*self.program, Plane::filled(T::INF));
        for corner in (0..shape.cols).step_by(8).map(|col| Cell::new(8 * band, col)) {
            for Family { feeds, away, rings: members } in families {
                let place = Place::of(0, corner.back(*away));
                let slot =
                    if shape.contains(corner.back(*away)) { self.store.slot(place) } else { 0 };
                if slot == 0 {
                    members.iter().for_each(|&ring| rings[ring].clear(simd, corner));
                    continue;
                }
                let ready = self.ground.prepare(simd, task, program, place)?;
                self.gather(simd, feeds, slot, &self.ground.patch(task, ready).gates, &mut fed);
                for &ring in members {
                    let mut rows = fed.load(simd, false);
                    if let Some(&Transition { motion, .. }) = program.table.transitions.get(ring) {
                        rows = self.ground.after_step(simd, ready, motion, rows);
                    }
                    rings[ring].put::<S>(
                        corner,
                        if feeds.sideways { T::Row::transposed(rows) } else { rows },
                    );
                }
            }
        }
        Ok(())
    }

    /// Works out the next cells of a row of the sheet, for the heading with this place.
    #[inline(always)]
    fn read_flow_row<S: Simd>(
        &self,
        simd: S,
        task: &Task<'_>,
        rings: &[Ring<T>],
        (row, at, heading): (usize, usize, Option<Heading>),
        line: &mut [[u32; 8]],
    ) {
        let (shape, table, limit) = (task.model.shape(), &self.program.table, self.goals.limit());
        let onward = |edge: &Edge, index: usize| {
            let way = task.model.motions[table.transitions[index].motion].first().heading;
            let rows = way.rise() * shape.rows as isize + way.offset().0;
            let hop = T::from((rows * shape.cols as isize + way.offset().1) as i32);
            let price = T::clamped(edge.turn.price);
            Onward { turn: edge.turn, price, hop, arrived: rings[index].row(row) }
        };
        let edges = table.last(heading).iter();
        let ways =
            edges.flat_map(|edge| table.into[edge.index].iter().map(move |&it| onward(edge, it)));
        let ways: Vec<_> = ways.rev().collect();

        let first = shape.number(Cell::new(row, 0)) as u32;
        let (beyond, none) = (T::Row::all(simd, limit + 1.into()), T::Row::all(simd, (-1).into()));
        let along = T::Row::load(simd, &[0, 1, 2, 3, 4, 5, 6, 7].map(T::from));
        let costs = rings[table.transitions.len() + at].row(row);
        for (part, (next, costs)) in line.iter_mut().zip(costs).enumerate() {
            let known = T::Row::load(simd, costs);
            if !known.any_below(beyond) {
                *next = [u32::MAX; 8];
                continue;
            }
            // No way on is cheaper than the cell's cost, so one that is no dearer explains it.
            let mut hops = T::Row::all(simd, 0.into());
            for way in &ways {
                let mut sums =
                    T::Row::load(simd, &way.arrived[part]) + T::Row::all(simd, way.price);
                if way.turn.gates != Gates::NONE {
                    let cell = Cell::new(row, 8 * part);
                    sums = T::Row::load(
                        simd,
                        &self.gated(task, (way.turn, cell), sums.lanes(), costs),
                    );
                }
                hops = known.if_below(sums, hops, T::Row::all(simd, way.hop));
            }
            let numbers = T::Row::all(simd, T::from((first + 8 * part as u32) as i32)) + along;
            for (next, number) in
                next.iter_mut().zip(known.if_below(beyond, numbers + hops, none).lanes())
            {
                *next = number.ticks() as u32;
            }
        }
        // A cell that no step explains leads to itself so far.
        let line = &mut line.as_flattened_mut()[..shape.cols];
        if line.iter().zip(first..).fold(false, |any, (&next, own)| any | (next == own)) {
            for (col, next) in
                line.iter_mut().enumerate().filter(|(col, next)| **next == first + *col as u32)
            {
                *next = self.next_cell(task, Pose { cell: Cell::new(row, col), heading });
            }
        }
    }

    /// The sums for eight cells from one on, if they equal the costs there and the cell allows a turn; and otherwise more than any cost.
    #[inline(never)]
    fn gated(
        &self,
        task: &Task<'_>,
        (turn, first): (Turn, Cell),
        sums: [T; 8],
        costs: &[T; 8],
    ) -> [T; 8] {
        let is_open =
            |lane: usize| self.graph(task).turn(turn, first.shifted((0, lane as isize))) < T::INF;
        let explains =
            |lane: usize| sums[lane] == costs[lane] && costs[lane] < T::INF && is_open(lane);
        std::array::from_fn(|lane| if explains(lane) { sums[lane] } else { T::MAX })
    }

    #[inline(never)]
    fn next_cell(&self, task: &Task<'_>, pose: Pose) -> u32 {
        let (graph, table) = (self.graph(task), &self.program.table);
        let endings = graph.endings(0, pose).filter(|&(cost, _)| cost <= self.goals.limit());
        let Some((_, mut node)) =
            endings.min_by_key(|&(cost, node)| (cost, table.source_heading(node.state).is_none()))
        else {
            return u32::MAX;
        };
        while let Some((parent, ..)) = earlier(&graph, node, self.store.get(node), &mut 0) {
            node = parent;
            if node.cell != pose.cell {
                break;
            }
        }
        task.model.shape().number(node.cell) as u32
    }
}
