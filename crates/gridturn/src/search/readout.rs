//! Reads the costs of whole tiles out of a finished search.

use fearless_simd::Simd;

use super::ground::TileGates;
use super::kernel::{gather, take_least, turned};
use super::passes::Feeds;
use super::store::Place;
use super::{Search, Slots, Task};
use crate::lanes::{Lane, Plane, Row, Rows, dispatch};
use crate::map::{Cell, Heading};
use crate::support::{Meter, Result};

impl<T: Lane> Search<T> {
    /// [`gather`] in the tile at a slot, its loose states included. All that reads a search shares this one copy of it.
    #[inline(never)]
    pub(super) fn gather<S: Simd>(
        &self,
        simd: S,
        feeds: &Feeds<T>,
        slot: usize,
        gates: &TileGates<'_>,
        into: &mut Plane<T>,
    ) {
        simd.vectorize(
            #[inline(always)]
            || {
                let mut rows = gather(simd, feeds, self.store.planes.get(slot), gates);
                if self.store.tiles[slot].has_loose() {
                    let mut least = [T::Row::all(simd, T::INF); 8];
                    for feed in &feeds.loose {
                        if let Some(loose) = self.store.loose(slot, feed.state) {
                            take_least::<S, T>(
                                &mut least,
                                turned(simd, feed, &loose.costs, gates, false),
                            );
                        }
                    }
                    take_least::<S, T>(
                        &mut rows,
                        if feeds.sideways { T::Row::transposed(least) } else { least },
                    );
                }
                into.store(rows, false);
            },
        );
    }

    /// Stores the costs of ending in each cell with each of `headings`, the headings varying fastest.
    pub fn read_costs(
        &self,
        task: &Task<'_>,
        headings: &[Option<Heading>],
        slots: &mut Slots<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        // Several headings are read by columns; see `read_band`.
        let feeds = |&heading| {
            Feeds::new(self.program.table.last(heading), &self.store.sideways, headings.len() > 1)
        };
        let feeds: Vec<Feeds<T>> = headings.iter().map(feeds).collect();
        let (shape, depth) = (task.model.shape(), headings.len());
        let width = shape.cols.div_ceil(8) * depth;
        // A whole row of tiles is put together first, so that the field is written once and in order.
        let mut lease = self.store.lease.another();
        let mut band = lease.filled(8 * width, [T::INF; 8])?;
        let mut columns = vec![Plane::filled(T::INF); depth];
        for (layer, top) in (0..shape.layers)
            .flat_map(|layer| (0..shape.rows).step_by(8).map(move |top| (layer, top)))
        {
            dispatch!(self.level, simd in T => self.read_band(simd, task, &feeds, layer * shape.pitch + top, &mut columns, &mut band));
            for (row, costs) in (top..shape.rows).zip(band.chunks(width)) {
                meter.spend(width)?;
                let first = (layer * shape.rows + row) * shape.cols * depth;
                slots.store(
                    first,
                    &costs.as_flattened()[..shape.cols * depth],
                    self.goals.limit(),
                    &self.program.pricing,
                )?;
            }
        }
        Ok(())
    }

    /// Fills `band` with the costs in the eight rows from `top` on.
    #[inline(always)]
    fn read_band<S: Simd>(
        &self,
        simd: S,
        task: &Task<'_>,
        feeds: &[Feeds<T>],
        top: usize,
        columns: &mut [Plane<T>],
        band: &mut [[T; 8]],
    ) {
        let (depth, width, mut masks) = (feeds.len(), band.len() / 8, Vec::new());
        let mut costs = Plane::filled(T::INF);
        let is_large =
            self.store.places().len() * self.program.table.planes * size_of::<Plane<T>>() > 4 << 20;
        for left in 0..width / depth {
            let (corner, band) = (Cell::new(top, 8 * left), &mut band[left * depth..]);
            let index = self.store.index(Place::of(0, corner));
            if is_large {
                Plane::prefetch(self.store.costs_at(index + 4));
            }
            let slot = self.store.slot_at(index);
            if slot == 0 {
                for part in 0..depth {
                    put::<S, T>(band, (part, width), [T::Row::all(simd, T::INF); 8]);
                }
                continue;
            }
            let gates = TileGates::of(task, corner, &mut masks);
            // To line up the columns of all headings and then transpose them interleaves the headings.
            for (heading, feeds) in feeds.iter().enumerate() {
                let (lines, place) = match depth {
                    1 => (&mut *band, (0, width)),
                    _ => (bytemuck::cast_slice_mut(columns), (heading, depth)),
                };
                self.gather(simd, feeds, slot, &gates, &mut costs);
                put::<S, T>(lines, place, costs.load(simd, false));
            }
            for (part, columns) in columns.iter().enumerate().filter(|_| depth > 1) {
                put::<S, T>(band, (part, width), columns.load(simd, true));
            }
        }
    }

    /// Gives `take` each tile of the last leg that has costs, with the cells in which a route within the limit may end.
    pub fn read_reached(
        &self,
        task: &Task<'_>,
        mut take: impl FnMut(Place, u64) -> Result<()>,
    ) -> Result<()> {
        let (feeds, mut masks) =
            (Feeds::new(self.program.table.last(None), &self.store.sideways, false), Vec::new());
        for (slot, place) in
            (1..).zip(self.store.places()).filter(|(_, place)| place.leg as usize == task.via.len())
        {
            let gates = TileGates::of(task, place.corner(), &mut masks);
            let mut costs = Plane::filled(T::INF);
            dispatch!(self.level, simd in T => self.gather(simd, &feeds, slot, &gates, &mut costs));
            let costs: &[T] = costs.0.as_flattened();
            take(
                place,
                costs
                    .iter()
                    .rev()
                    .fold(0, |cells, &cost| cells << 1 | u64::from(cost <= self.goals.limit())),
            )?;
        }
        Ok(())
    }

    /// The least and the greatest of the costs at a place that are not infinite, if the search has been there.
    pub fn extremes(&self, place: Place) -> Option<(T, T)> {
        let slot = Some(self.store.slot(place)).filter(|&slot| slot > 0)?;
        let loose = self
            .store
            .states_in(slot)
            .skip(self.program.table.planes)
            .filter_map(|state| self.store.loose(slot, state));
        let planes = self.store.planes.get(slot).iter().chain(loose.map(|loose| &loose.costs));
        Some(dispatch!(self.level, simd in T => extremes(simd, planes)))
    }
}

/// Stores rows among some lines, from the `first` on and a `stride` apart.
#[inline(always)]
fn put<S: Simd, T: Lane>(lines: &mut [[T; 8]], (first, stride): (usize, usize), rows: Rows<S, T>) {
    for (at, row) in rows.into_iter().enumerate() {
        lines[first + at * stride] = row.lanes();
    }
}

#[inline(always)]
fn extremes<'a, S: Simd, T: Lane>(simd: S, planes: impl Iterator<Item = &'a Plane<T>>) -> (T, T) {
    let (zero, inf) = (T::Row::all(simd, 0.into()), T::Row::all(simd, T::INF));
    let (mut least, mut greatest) = (inf, zero);
    for plane in planes {
        for row in plane.load(simd, false) {
            (least, greatest) = (least.lesser(row), greatest.greater(row.if_below(inf, row, zero)));
        }
    }
    (least.least(), T::from(0) - (zero - greatest).least())
}
