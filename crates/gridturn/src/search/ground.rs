//! The map as the sweep reads it: for each tile and heading, which steps exist and what they cost.
//!
//! All of it is worked out when a tile is first visited, so that a new router and an edit cost next to nothing.

use std::sync::Arc;

use fearless_simd::Simd;

use super::lanes::{Lane, Plane, Row};
use super::passes::is_sideways;
use super::store::Place;
use crate::Cell;
use crate::error::Result;
use crate::heading::Stride;
use crate::memory::{Budget, Lease};
use crate::model::{Model, Pricing, Step, WHOLE};

/// Step costs of a weighted map are kept for a window of this many tiles to a side, which wraps
/// round. That holds a search's front, and keeps the memory from growing with the map.
const WINDOW: usize = 64;

/// A tile's record has one mask for each step, after these: whether it is filled in, and the
/// cells that allow turning, upright and transposed.
const HEADER: usize = 3;

pub(crate) struct Ground<T> {
    steps: Vec<Step>,
    tile_cols: usize,
    /// A mask has a byte for each row.
    masks: Vec<[u8; 8]>,
    /// The step costs of every tile of a map without weights.
    uniform: Vec<Plane<T>>,
    weighted: Vec<Priced<T>>,
    lease: Lease,
}

#[derive(Clone)]
struct Priced<T> {
    corner: Option<Cell>,
    planes: Vec<Plane<T>>,
}

/// One tile's ground. A step's mask and costs are by the cell that it leaves, transposed if it is sideways.
pub(crate) struct Patch<'a, T> {
    pub turning: [u64; 2],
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
        let cost =
            |step: &Step| Plane::filled(T::clamped(pricing.least_step(step.heading.stride())));
        let uniform = steps.iter().map(cost).collect();
        let kept = if model.grid.has_weights() { tile_rows.min(WINDOW) * WINDOW } else { 0 };
        let weighted = vec![Priced { corner: None, planes: Vec::new() }; kept];
        Ok(Ground { steps, tile_cols, masks, uniform, weighted, lease })
    }

    fn record(&self, place: Place) -> std::ops::Range<usize> {
        let len = HEADER + self.steps.len();
        let start = (place.row as usize * self.tile_cols + place.col as usize) * len;
        start..start + len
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
                    priced.corner = None;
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
        let costs = match self.weighted.get_mut(Self::shelf(place)) {
            None => &self.uniform,
            Some(priced) => {
                if priced.corner != Some(corner) {
                    if priced.planes.is_empty() {
                        priced.planes =
                            self.lease.filled(self.steps.len(), Plane::filled(T::INF))?;
                    }
                    simd.vectorize(
                        #[inline(always)]
                        || {
                            fill_costs(
                                simd,
                                model,
                                pricing,
                                &self.steps,
                                corner,
                                &mut priced.planes,
                            )
                        },
                    );
                    priced.corner = Some(corner);
                }
                &priced.planes
            }
        };
        Ok(Patch {
            turning: [record[1], record[2]].map(u64::from_le_bytes),
            legal: &record[HEADER..],
            costs,
        })
    }
}

/// The cells of a tile that allow turning, upright and transposed.
pub(crate) fn turning(model: &Model, corner: Cell) -> [u64; 2] {
    let turning = !model.grid.no_turn.as_ref().map_or(0, |cells| cells.block(corner));
    [turning, transposed(turning)]
}

#[inline(never)]
fn fill_masks(model: &Model, steps: &[Step], corner: Cell, record: &mut [[u8; 8]]) {
    record[0] = [1; 8];
    record[1..HEADER].copy_from_slice(&turning(model, corner).map(u64::to_le_bytes));
    let open = model.open().surroundings(corner);
    for (mask, &step) in record[HEADER..].iter_mut().zip(steps) {
        let legal = model.legal(step, |bits, at| match std::ptr::eq(bits, model.open()) {
            true => open.block(at),
            false => bits.block(corner.shifted(at)),
        });
        *mask = if is_sideways(step.heading) { transposed(legal) } else { legal }.to_le_bytes();
    }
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
