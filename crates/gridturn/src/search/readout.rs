//! Reads the costs of whole tiles out of a finished search.

use fearless_simd::{Simd, dispatch};

use super::ground::turning;
use super::kernel::gather;
use super::lanes::{Lane, Plane, Row};
use super::passes::Feeds;
use super::store::{Place, Tile};
use super::{Search, Task};
use crate::error::Result;
use crate::model::Model;
use crate::{Cell, Heading, Pose};

impl<T: Lane> Search<T> {
    /// Calls `take` with each row of the map and the costs of ending in its cells with each of `headings`,
    /// the headings varying fastest. The task's sources must be in the order of their tiles.
    pub fn read_costs(
        &mut self,
        model: &Model,
        task: &Task<'_>,
        headings: &[Option<Heading>],
        take: &mut dyn FnMut(usize, &[f64]) -> Result<()>,
    ) -> Result<()> {
        let feeds = |&heading| Feeds::new(self.table.last(heading), &self.store.sideways, false);
        let feeds: Vec<Feeds<T>> = headings.iter().map(feeds).collect();
        let (rows, cols, depth) = (model.grid.rows(), model.grid.cols(), headings.len());
        let (limit, width) =
            (T::clamped(task.limit).min(T::INF - 1.into()), cols.next_multiple_of(8) * depth);
        if model.pricing.cost(limit.ticks()).is_err() {
            // A cost that is too large for an `f64` must not read as no route.
            let dearest =
                self.store.used().iter().map(|tile| self.extremes(tile).1).max().unwrap_or(limit);
            model
                .pricing
                .cost(dearest.plus(T::clamped(model.pricing.dearest_turn())).min(limit).ticks())?;
        }
        // A whole row of tiles is put together first, so that the field is written once and in order.
        let mut band: Vec<f64> = self.store.lease.zeroed(8 * width)?;
        let mut sources = task.sources.iter().peekable();
        let result = (0..rows).step_by(8).try_for_each(|top| {
            dispatch!(self.level, simd => self.read_band(simd, model, &feeds, top, limit, &mut band));
            // The search knows only of routes with steps.
            while let Some(&source) = sources.next_if(|pose| pose.cell.row < top + 8) {
                let costs = &mut band[source.cell.row % 8 * width + source.cell.col * depth..];
                for (cost, &heading) in costs.iter_mut().zip(headings) {
                    let stay = self.stay(model, source, Pose { heading, ..source });
                    *cost = if stay <= limit { cost.min(model.pricing.cost(stay.ticks())?) } else { *cost };
                }
            }
            let mut band = (top..rows).zip(band.chunks(width));
            band.try_for_each(|(row, costs)| take(row, &costs[..cols * depth]))
        });
        self.store.lease.give_back(band);
        result
    }

    /// Fills `band` with the costs in the eight rows from `top` on.
    #[inline(always)]
    fn read_band<S: Simd>(
        &self,
        simd: S,
        model: &Model,
        feeds: &[Feeds<T>],
        top: usize,
        limit: T,
        band: &mut [f64],
    ) {
        let ((amount, parts), depth, width) = (model.pricing.tick(), feeds.len(), band.len() / 8);
        let (mut ticks, mut costs) = (Plane::filled(T::INF), [0.0; 64]);
        for left in (0..model.grid.cols()).step_by(8) {
            let corner = Cell::new(top, left);
            let tile = self.store.tile(Place::of(0, corner));
            let turning = turning(model, corner);
            for (heading, feeds) in feeds.iter().enumerate() {
                match tile {
                    None => costs = [f64::INFINITY; 64],
                    Some(tile) => {
                        ticks.store(gather(simd, feeds, &tile.planes, turning), false);
                        for (cost, &ticks) in costs.iter_mut().zip(ticks.0.as_flattened()) {
                            *cost =
                                if ticks <= limit { ticks.real() * amount } else { f64::INFINITY };
                        }
                        if parts != 1.0 {
                            costs.iter_mut().for_each(|cost| *cost /= parts);
                        }
                    }
                }
                for (row, costs) in costs.as_chunks::<8>().0.iter().enumerate() {
                    let slots = &mut band[row * width + left * depth..][..8 * depth];
                    match depth {
                        1 => slots[..8].copy_from_slice(costs),
                        _ => (0..8).for_each(|col| slots[col * depth + heading] = costs[col]),
                    }
                }
            }
        }
    }

    /// The least and the greatest of a tile's costs that are not infinite.
    pub fn extremes(&self, tile: &Tile<T>) -> (T, T) {
        dispatch!(self.level, simd => extremes(simd, &tile.planes))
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
        for behind in backward.store.used() {
            let place = Place { leg: legs as u32 - 1 - behind.place.leg, ..behind.place };
            if let Some(ahead) = self.store.tile(place) {
                let turning = turning(model, place.corner());
                take(
                    place.corner(),
                    &dispatch!(self.level, simd => join(simd, &feeds, &ahead.planes, &behind.planes, turning)),
                )?;
            }
        }
        Ok(())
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
    let mut least = [[T::Row::all(simd, T::INF); 8]; 2];
    for (feeds, behind) in feeds.iter().zip(behind) {
        let (before, after) = (gather(simd, feeds, ahead, turning), behind.load(simd, false));
        for (row, least) in least[usize::from(feeds.sideways)].iter_mut().enumerate() {
            *least = least.lesser(before[row] + after[row]);
        }
    }
    let [mut upright, sideways] = least;
    for (least, other) in upright.iter_mut().zip(T::Row::transposed(sideways)) {
        *least = least.lesser(other);
    }
    let mut plane = Plane::filled(T::INF);
    plane.store(upright, false);
    plane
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
