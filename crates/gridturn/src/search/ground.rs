//! The map as the sweep reads it: for each tile and heading, which steps exist and what they cost.
//!
//! All of it is worked out when a tile is first visited, so that a new router and an edit cost next to nothing.

use std::sync::Arc;

use fearless_simd::Simd;
use prefetch_index::prefetch_index;

use super::arena::Arena;
use super::passes::is_sideways;
use super::store::Place;
use crate::Cell;
use crate::error::Result;
use crate::heading::Stride;
use crate::lanes::{Lane, Plane, Row};
use crate::memory::{Budget, Lease};
use crate::model::{Model, Pricing, Step, WHOLE};

/// Step costs of a weighted map are kept for a window of this many tiles to a side, which wraps
/// round. That holds a search's front, and keeps the memory from growing with the map.
const WINDOW: usize = 64;

/// A tile's record has one mask for each step, after these: whether it is filled in and whether it
/// has a diagonal step, and the cells that allow turning, upright and transposed.
const HEADER: usize = 3;

pub(crate) struct Ground<T> {
    steps: Vec<Step>,
    tile_cols: usize,
    /// A mask has a byte for each row.
    masks: Vec<[u8; 8]>,
    /// Step costs, a plane for each step. The first are those of every tile of a map without weights.
    costs: Arena<T>,
    weighted: Vec<Priced>,
    lease: Lease,
}

/// A place in the window: the tile whose costs it has, and where they are once it has had any.
#[derive(Clone, Default)]
struct Priced {
    place: Option<(u32, u32)>,
    item: usize,
}

/// One tile's ground. A step's mask and costs are by the cell that it leaves, transposed if it is sideways.
pub(crate) struct Patch<'a, T> {
    pub turning: [u64; 2],
    pub has_diagonals: bool,
    pub legal: &'a [[u8; 8]],
    pub costs: &'a [Plane<T>],
}

impl<T: Lane> Ground<T> {
    pub fn new(
        model: &Model,
        pricing: &Pricing,
        steps: Vec<Step>,
        budget: &Arc<Budget>,
    ) -> Result<Self> {
        let mut lease = Lease::new(budget);
        let (tile_rows, tile_cols) = (model.grid.rows().div_ceil(8), model.grid.cols().div_ceil(8));
        let masks = lease.zeroed(tile_rows * tile_cols * (HEADER + steps.len()))?;
        let kept = if model.grid.has_weights() { tile_rows.min(WINDOW) * WINDOW } else { 0 };
        let mut costs = Arena::new(steps.len(), kept.clamp(1, tile_rows * tile_cols));
        let uniform = costs.push(&mut lease)?;
        for (plane, step) in costs.get_mut(uniform).iter_mut().zip(&steps) {
            *plane = Plane::filled(T::clamped(pricing.least_step(step.heading.stride())));
        }
        Ok(Ground {
            steps,
            tile_cols,
            masks,
            costs,
            weighted: vec![Priced::default(); kept],
            lease,
        })
    }

    #[inline(always)]
    fn record(&self, place: Place) -> std::ops::Range<usize> {
        let len = HEADER + self.steps.len();
        let start = (place.row as usize * self.tile_cols + place.col as usize) * len;
        start..start + len
    }

    /// Has a tile's masks brought into the cache.
    #[inline(always)]
    pub fn prefetch(&self, place: Place) {
        let record = self.record(place);
        prefetch_index(&self.masks, record.start);
        prefetch_index(&self.masks, record.end - 1);
    }

    /// Has a tile's step costs brought into the cache, or the weights that they will be made from.
    #[inline(always)]
    pub fn prefetch_costs(&self, model: &Model, place: Place) {
        let (Some(priced), Some(weights)) =
            (self.weighted.get(Self::shelf(place)), &model.grid.weights)
        else {
            return;
        };
        Plane::prefetch(self.costs.get(priced.item));
        if priced.place != Some((place.row, place.col)) {
            for down in -2..10 {
                let Cell { row, col } = place.corner().shifted((down, -2));
                let first = row.wrapping_mul(model.grid.cols()).wrapping_add(col);
                for along in [0, 6, 11] {
                    prefetch_index(&**weights, first.wrapping_add(along));
                }
            }
        }
    }

    fn shelf(place: Place) -> usize {
        place.row as usize % WINDOW * WINDOW + place.col as usize % WINDOW
    }

    /// Drops what is known of every tile with a step that touches `cell`.
    pub fn forget(&mut self, model: &Model, cell: Cell) {
        let near = |at: usize, len: usize| [at.saturating_sub(2), (at + 2).min(len - 1)];
        for row in near(cell.row, model.grid.rows()) {
            for col in near(cell.col, model.grid.cols()) {
                let place = Place::of(0, Cell::new(row, col));
                let record = self.record(place);
                self.masks[record.start] = [0; 8];
                if let Some(priced) = self.weighted.get_mut(Self::shelf(place)) {
                    priced.place = None;
                }
            }
        }
    }

    #[inline(always)]
    pub fn patch<S: Simd>(
        &mut self,
        simd: S,
        model: &Model,
        pricing: &Pricing,
        place: Place,
    ) -> Result<Patch<'_, T>> {
        let (record, corner) = (self.record(place), place.corner());
        let record = &mut self.masks[record];
        if record[0] == [0; 8] {
            fill_masks(model, &self.steps, corner, record);
        }
        let mut item = 0;
        if let Some(priced) = self.weighted.get_mut(Self::shelf(place)) {
            if priced.place != Some((place.row, place.col)) {
                if priced.item == 0 {
                    priced.item = self.costs.push(&mut self.lease)?;
                }
                let planes = self.costs.get_mut(priced.item);
                simd.vectorize(
                    #[inline(always)]
                    || fill_costs(simd, model, pricing, &self.steps, corner, planes),
                );
                priced.place = Some((place.row, place.col));
            }
            item = priced.item;
        }
        Ok(Patch {
            turning: [record[1], record[2]].map(u64::from_le_bytes),
            has_diagonals: record[0][1] != 0,
            legal: &record[HEADER..],
            costs: self.costs.get(item),
        })
    }
}

/// The cells of a tile that allow turning, upright and transposed.
#[inline(always)]
pub(crate) fn turning(model: &Model, corner: Cell) -> [u64; 2] {
    let Some(cells) = &model.grid.no_turn else { return [u64::MAX; 2] };
    let turning = !cells.block(corner);
    [turning, transposed(turning)]
}

#[inline(never)]
fn fill_masks(model: &Model, steps: &[Step], corner: Cell, record: &mut [[u8; 8]]) {
    let mut has_diagonals = false;
    record[1..HEADER].copy_from_slice(&turning(model, corner).map(u64::to_le_bytes));
    let open = model.open().surroundings(corner);
    for (mask, &step) in record[HEADER..].iter_mut().zip(steps) {
        let legal = model.legal(
            step,
            #[inline(always)]
            |bits, at| match std::ptr::eq(bits, model.open()) {
                true => open.block(at),
                false => bits.block(corner.shifted(at)),
            },
        );
        *mask = if is_sideways(step.heading) { transposed(legal) } else { legal }.to_le_bytes();
        has_diagonals |= legal != 0 && step.heading.stride() == Stride::Diagonal;
    }
    record[0] = [1, u8::from(has_diagonals), 0, 0, 0, 0, 0, 0];
}

/// Transposes 8×8 bits by swapping the corners of ever larger squares.
fn transposed(mut block: u64) -> u64 {
    for (shift, corners) in
        [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0x0000_0000_f0f0_f0f0)]
    {
        let differ = (block ^ block >> shift) & corners;
        block ^= differ | differ << shift;
    }
    block
}

#[inline(always)]
fn fill_costs<S: Simd, T: Lane>(
    simd: S,
    model: &Model,
    pricing: &Pricing,
    steps: &[Step],
    corner: Cell,
    planes: &mut [Plane<T>],
) {
    let (grid, inf) = (&model.grid, T::Row::<S>::all(simd, T::INF));
    let Some(weights) = &grid.weights else { return };
    // The weights in the tile and up to two cells from it.
    let mut near = [[0.0; 12]; 12];
    let cols = corner.col.saturating_sub(2)..(corner.col + 10).min(grid.cols());
    for row in corner.row.saturating_sub(2)..(corner.row + 10).min(grid.rows()) {
        let (near, weights) =
            (&mut near[row + 2 - corner.row], &weights[row * grid.cols()..][cols.clone()]);
        match weights.first_chunk() {
            Some(whole) => *near = *whole,
            None => near[cols.start + 2 - corner.col..][..cols.len()].copy_from_slice(weights),
        }
    }
    // What each of those cells adds to a step.
    let mut shares = [[T::INF; 12]; 12];
    for stride in Stride::ALL {
        if !steps.iter().any(|step| step.heading.stride() == stride) {
            continue;
        }
        let (unit, ticks) = pricing.cell_rate(stride);
        let (ticks, most) = (T::clamped(ticks), T::clamped(1 << 51));
        let pairs = shares.as_flattened_mut().iter_mut().zip(near.as_flattened());
        // Only a wall's weight can pass the bound, and no step pays that.
        if pricing.dearest_move() < most.ticks() {
            let (ticks, most) = (ticks.real(), most.real());
            for (share, weight) in pairs {
                let cost = (weight / unit + WHOLE - WHOLE) * ticks;
                *share = T::small(if cost < most { cost } else { most });
            }
        } else {
            pairs.for_each(|(share, weight)| {
                *share = ticks.times((weight / unit).round_ties_even())
            });
        }
        for (plane, &step) in
            planes.iter_mut().zip(steps).filter(|(_, step)| step.heading.stride() == stride)
        {
            let mut sums = [T::Row::all(simd, 0.into()); 8];
            for (down, across) in model.charged(step) {
                for (sum, shares) in sums.iter_mut().zip(&shares[(down + 2) as usize..]) {
                    if let Some(lanes) = shares[(across + 2) as usize..].first_chunk() {
                        *sum = (*sum + T::Row::load(simd, lanes)).lesser(inf);
                    }
                }
            }
            plane.store(sums, is_sideways(step.heading));
        }
    }
}
