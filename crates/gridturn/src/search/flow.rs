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
use crate::map::{Cell, Heading, Pose};
use crate::model::Gates;
use crate::support::{Meter, Result};

/// Sixteen rows that wrap round, with a margin of eight cells at either end.
struct Ring<T> {
    costs: Vec<T>,
    width: usize,
}

impl<T: Lane> Ring<T> {
    #[inline(always)]
    fn put<S: Simd>(&mut self, corner: Cell, rows: Rows<S, T>) {
        for (down, row) in rows.into_iter().enumerate() {
            let at = corner.row.wrapping_add(down) % 16 * self.width + corner.col.wrapping_add(8);
            self.costs[at..at + 8].copy_from_slice(&row.lanes());
        }
    }

    #[inline(always)]
    fn row(&self, row: usize, cols: usize) -> &[T] {
        &self.costs[row % 16 * self.width + 8..][..cols]
    }
}

/// The feeds and the rows for each transition, and then for each heading.
struct Rings<T> {
    feeds: Vec<Feeds<T>>,
    rings: Vec<Ring<T>>,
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
            .map(|step| (&step.from[..], self.ground.course(step.motion).sideways));
        let feeds = steps.chain(headings.iter().map(|&heading| (table.last(heading), false)));
        let feeds: Vec<_> = feeds
            .map(|(edges, sideways)| Feeds::new(edges, &self.store.sideways, sideways))
            .collect();
        let width = shape.cols.next_multiple_of(8) + 16;
        let rings =
            feeds.iter().map(|_| Ok(Ring { costs: lease.filled(16 * width, T::INF)?, width }));
        let mut rings = Rings { rings: rings.collect::<Result<_>>()?, feeds };
        let mut hops = lease.filled(shape.cols, 0)?;
        // The rings hold only what the planes do.
        rings.feeds.iter_mut().for_each(|feeds| feeds.loose.clear());
        for band in 0..=shape.tiles().0 {
            meter.spend(rings.rings.len() * width)?;
            dispatch!(self.level, simd in T => self.fill_rings(simd, task, band, &mut rings))?;
            // A step reaches two rows, so the last two of this band are not complete.
            for row in (8 * band).saturating_sub(2)..(8 * band + 6).min(shape.height()) {
                for (at, &heading) in
                    headings.iter().enumerate().filter(|_| row % shape.pitch < shape.rows)
                {
                    let next = &mut next[shape.number(Cell::new(row, 0)) * headings.len() + at..];
                    dispatch!(self.level, _ in T => self.read_flow_row(task, &rings, (row, at, heading), &mut hops));
                    for (next, &hop) in next.iter_mut().step_by(headings.len()).zip(&hops) {
                        *next = hop;
                    }
                }
            }
        }
        // Goals and the ends of links have loose states, which the rings know nothing of.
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
        Rings { feeds, rings }: &mut Rings<T>,
    ) -> Result<()> {
        let (shape, none, program) =
            (task.model.shape(), [T::Row::all(simd, T::INF); 8], &*self.program);
        for corner in (0..shape.cols).step_by(8).map(|col| Cell::new(8 * band, col)) {
            let (mut prepared, mut fed) = (None, Plane::filled(T::INF));
            for (index, (feeds, ring)) in feeds.iter().zip(&mut *rings).enumerate() {
                let transition = program.table.transitions.get(index);
                let offset = transition.map_or((0, 0), |transition| transition.offset);
                // A step to another layer is fetched from there.
                let from = if offset.0.abs() > 2 { corner.back(offset) } else { corner };
                let (place, mut rows) = (Place::of(0, from), none);
                let slot = if shape.contains(from) { self.store.slot(place) } else { 0 };
                if slot > 0 {
                    let ready = match prepared {
                        Some((its_slot, ready)) if its_slot == slot => ready,
                        _ => {
                            prepared
                                .insert((slot, self.ground.prepare(simd, task, program, place)?))
                                .1
                        }
                    };
                    self.gather(simd, feeds, slot, &self.ground.patch(task, ready).gates, &mut fed);
                    rows = fed.load(simd, false);
                    if let Some(transition) = transition {
                        rows = self
                            .ground
                            .after(simd, (task, &program.pricing), ready, transition.motion, rows)
                            .unwrap_or(none);
                    }
                }
                ring.put::<S>(
                    from.shifted(offset),
                    if feeds.sideways { T::Row::transposed(rows) } else { rows },
                );
            }
        }
        Ok(())
    }

    /// Works out the next cells of a row of the sheet, for the heading with this place.
    #[inline(always)]
    fn read_flow_row(
        &self,
        task: &Task<'_>,
        rings: &Rings<T>,
        (row, at, heading): (usize, usize, Option<Heading>),
        next: &mut [u32],
    ) {
        let (shape, table, limit) = (task.model.shape(), &self.program.table, self.goals.limit());
        let (known, first) = (
            rings.rings[table.transitions.len() + at].row(row, shape.cols),
            shape.number(Cell::new(row, 0)) as u32,
        );
        // At first each holds how far on the next cell is, and no step stays where it is.
        next.fill(0);
        for edge in table.last(heading).iter().rev() {
            for &index in table.into[edge.index].iter().rev() {
                let way = task.model.motions[table.transitions[index].motion].first().heading;
                let hop = ((way.rise() * shape.rows as isize + way.offset().0)
                    * shape.cols as isize
                    + way.offset().1) as u32;
                let (price, arrived) =
                    (T::clamped(edge.turn.price), rings.rings[index].row(row, shape.cols));
                let cells = next.iter_mut().zip(known.iter().zip(arrived));
                if edge.turn.gates == Gates::NONE {
                    cells.for_each(|(next, (&known, &arrived))| {
                        *next = if arrived + price == known { hop } else { *next }
                    });
                    continue;
                }
                for (col, (next, (&known, &arrived))) in cells.enumerate() {
                    if arrived + price == known
                        && known <= limit
                        && self.graph(task).turn(edge.turn, Cell::new(row, col)) < T::INF
                    {
                        *next = hop;
                    }
                }
            }
        }
        let mut unexplained = false;
        for (number, (next, &known)) in (first..).zip(next.iter_mut().zip(known)) {
            unexplained |= (*next == 0) & (known <= limit);
            *next = if known <= limit { number.wrapping_add(*next) } else { u32::MAX };
        }
        for (col, next) in next.iter_mut().enumerate().filter(|_| unexplained) {
            if *next == first + col as u32 {
                *next = self.next_cell(task, Pose { cell: Cell::new(row, col), heading });
            }
        }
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
