//! Reads the costs of whole tiles out of a finished search.

use fearless_simd::Simd;

use super::ground::turning;
use super::kernel::gather;
use super::passes::Feeds;
use super::store::Place;
use super::{Search, Task};
use crate::error::Result;
use crate::field_value::Slots;
use crate::lanes::{Lane, Plane, Row, Rows, dispatch};
use crate::model::Model;
use crate::watch::Meter;
use crate::{Cell, Heading, Pose};

impl<T: Lane> Search<T> {
    /// Stores the costs of ending in each cell with each of `headings`, the headings varying fastest.
    /// The task's sources must be in the order of their tiles.
    pub fn read_costs(
        &mut self,
        model: &Model,
        task: &Task<'_>,
        headings: &[Option<Heading>],
        slots: &mut Slots<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        // Several headings are read by columns; see `read_band`.
        let feeds = |&heading| {
            Feeds::new(self.table.last(heading), &self.store.sideways, headings.len() > 1)
        };
        let feeds: Vec<Feeds<T>> = headings.iter().map(feeds).collect();
        let (rows, cols, depth) = (model.grid.rows(), model.grid.cols(), headings.len());
        let (limit, width) =
            (T::clamped(task.limit).min(T::INF - 1.into()), cols.div_ceil(8) * depth);
        // A whole row of tiles is put together first, so that the field is written once and in order.
        let mut lease = self.store.lease.another();
        let mut band = lease.filled(8 * width, [T::INF; 8])?;
        let mut columns = vec![Plane::filled(T::INF); depth];
        let mut sources = task.sources.iter().peekable();
        for top in (0..rows).step_by(8) {
            dispatch!(self.level, simd => self.read_band(simd, model, &feeds, top, &mut columns, &mut band));
            // The search knows only of routes with steps.
            while let Some(&source) = sources.next_if(|pose| pose.cell.row < top + 8) {
                let costs = band[source.cell.row % 8 * width..].as_flattened_mut();
                for (cost, &heading) in costs[source.cell.col * depth..].iter_mut().zip(headings) {
                    *cost = self.stay(model, source, Pose { heading, ..source }).min(*cost);
                }
            }
            for (row, costs) in (top..rows).zip(band.chunks(width)) {
                meter.spend(width)?;
                let costs = &costs.as_flattened()[..cols * depth];
                slots.store(row * cols * depth, costs, limit, &model.pricing)?;
            }
        }
        Ok(())
    }

    /// Fills `band` with the costs in the eight rows from `top` on.
    #[inline(always)]
    fn read_band<S: Simd>(
        &self,
        simd: S,
        model: &Model,
        feeds: &[Feeds<T>],
        top: usize,
        columns: &mut [Plane<T>],
        band: &mut [[T; 8]],
    ) {
        let (depth, width) = (feeds.len(), band.len() / 8);
        let is_large =
            self.store.places().len() * self.table.states() * size_of::<Plane<T>>() > 4 << 20;
        for left in 0..width / depth {
            let (corner, band) = (Cell::new(top, 8 * left), &mut band[left * depth..]);
            if is_large {
                Plane::prefetch(self.store.costs_at(self.store.index(Place::of(0, corner)) + 4));
            }
            let Some(planes) = self.store.costs(Place::of(0, corner)) else {
                for part in 0..depth {
                    put::<S, T>(band, (part, width), [T::Row::all(simd, T::INF); 8]);
                }
                continue;
            };
            let turning = turning(model, corner);
            if let [feeds] = feeds {
                put::<S, T>(band, (0, width), gather(simd, feeds, planes, turning));
                continue;
            }
            // To line up the columns of all headings and then transpose them interleaves the headings.
            let lines: &mut [[T; 8]] = bytemuck::cast_slice_mut(columns);
            for (heading, feeds) in feeds.iter().enumerate() {
                put::<S, T>(lines, (heading, depth), gather(simd, feeds, planes, turning));
            }
            for (part, columns) in columns.iter().enumerate() {
                put::<S, T>(band, (part, width), columns.load(simd, true));
            }
        }
    }

    /// The least and the greatest of the costs at a place that are not infinite, if the search has been there.
    pub fn extremes(&self, place: Place) -> Option<(T, T)> {
        let planes = self.store.costs(place)?;
        Some(dispatch!(self.level, simd => extremes(simd, planes)))
    }

    /// Calls `take` for each tile and leg where this search meets a `backward` one, with the tile's corner
    /// and the cost of the cheapest route that both enters and leaves each cell.
    pub fn read_joined(
        &self,
        model: &Model,
        backward: &Search<T>,
        legs: usize,
        mut take: impl FnMut(Cell, &Plane<T>) -> Result<()>,
    ) -> Result<()> {
        let joints = self.table.joints(&backward.table);
        let feeds = |(links, &sideways)| Feeds::new(links, &self.store.sideways, sideways);
        let feeds: Vec<Feeds<T>> = joints.iter().zip(&backward.store.sideways).map(feeds).collect();
        for theirs in backward.store.places() {
            let place = Place { leg: legs as u32 - 1 - theirs.leg, ..theirs };
            if let Some((ahead, behind)) = self.store.costs(place).zip(backward.store.costs(theirs))
            {
                let turning = turning(model, place.corner());
                take(
                    place.corner(),
                    &dispatch!(self.level, simd => join(simd, &feeds, ahead, behind, turning)),
                )?;
            }
        }
        Ok(())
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
fn join<S: Simd, T: Lane>(
    simd: S,
    feeds: &[Feeds<T>],
    ahead: &[Plane<T>],
    behind: &[Plane<T>],
    turning: [u64; 2],
) -> Plane<T> {
    // The least sums so far of the upright states, and of the sideways ones.
    let inf = T::Row::all(simd, T::INF);
    let mut least = [[inf; 8]; 2];
    for (feeds, behind) in feeds.iter().zip(behind) {
        let (before, after) = (gather(simd, feeds, ahead, turning), behind.load(simd, false));
        for (row, least) in least[usize::from(feeds.sideways)].iter_mut().enumerate() {
            *least = least.lesser(before[row].lesser(inf) + after[row]);
        }
    }
    let [mut upright, sideways] = least;
    for (least, other) in upright.iter_mut().zip(T::Row::transposed(sideways)) {
        *least = least.lesser(other);
    }
    Plane::of::<S>(upright)
}

#[inline(always)]
fn extremes<S: Simd, T: Lane>(simd: S, planes: &[Plane<T>]) -> (T, T) {
    let (zero, inf) = (T::Row::all(simd, 0.into()), T::Row::all(simd, T::INF));
    let (mut least, mut greatest) = (inf, zero);
    for plane in planes {
        for row in plane.load(simd, false) {
            (least, greatest) = (least.lesser(row), greatest.greater(row.if_below(inf, row, zero)));
        }
    }
    (least.least(), T::from(0) - (zero - greatest).least())
}
