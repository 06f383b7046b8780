//! Closed cells and extra prices that one question lays over a router, which stays as it is.

use super::cost::{each, read};
use super::{Model, Motion, Pricing, Step};
use crate::lanes::Ticks;
use crate::map::{Area, Bits, Cell, Heading, Shape};
use crate::support::{Lease, Result};

/// A toll is a number of the overlay's units, or [`Overlay::CLOSED`].
pub(crate) struct Overlay {
    shape: Shape,
    /// A toll of 1 costs `unit` parts of a tick, of which there are two to the power of `fine_bits`.
    unit: Ticks,
    pub fine_bits: u32,
    /// Whether cost comes first even where the rules minimize turns. Otherwise no toll is worth a turn there.
    pub by_cost: bool,
    /// For each cell, the toll for entering it or passing through it.
    cells: Vec<u32>,
    /// By heading, the toll for leaving each cell that way. Empty until there is one.
    steps: [Vec<u32>; Heading::COUNT],
    pub no_turn: Bits,
    pub forbids_turns: bool,
    /// The corners of the tiles from or into which a motion may meet any of that.
    touched: Bits,
    reach: [usize; 3],
    /// No toll that can be paid is above this.
    pub dearest: u32,
    lease: Lease,
}

impl Overlay {
    pub const CLOSED: u32 = u32::MAX;
    /// A motion whose tolls come to more is closed too.
    pub const MOST: u32 = i32::MAX as u32;

    /// An empty one, in which a toll of 1 costs about `price`. That may be less than a tick.
    pub fn new(model: &Model, price: f64, mut lease: Lease) -> Result<Overlay> {
        let (shape, reach) = (model.shape(), model.reach());
        let fine_bits = (0..16).find(|&bits| parts(model, price, bits) >= 1.0).unwrap_or(16);
        lease.take::<u8>(shape.height() * shape.cols / 4)?;
        let mut overlay = Overlay {
            cells: lease.zeroed(shape.height() * shape.cols)?,
            steps: Default::default(),
            no_turn: Bits::empty(shape)?,
            touched: Bits::empty(shape)?,
            forbids_turns: false,
            fine_bits,
            dearest: 0,
            shape,
            unit: 1,
            by_cost: true,
            reach,
            lease,
        };
        overlay.set_price(model, price);
        Ok(overlay)
    }

    /// Sets what a toll of 1 costs, to no finer a part of a tick than the first price needed.
    pub fn set_price(&mut self, model: &Model, price: f64) {
        self.unit = (parts(model, price, self.fine_bits).round() as Ticks).max(1);
    }

    /// The toll that is worth a price.
    pub fn worth(&self, model: &Model, price: f64) -> f64 {
        parts(model, price, self.fine_bits) / self.unit as f64
    }

    /// Sets the toll for entering a cell or, with a heading, for leaving it that way.
    pub fn set_toll(&mut self, cell: Cell, leaving: Option<Heading>, toll: u32) -> Result<()> {
        let (at, len) = (self.shape.index(cell), self.cells.len());
        let tolls = leaving.map_or(&mut self.cells, |heading| &mut self.steps[heading as usize]);
        if tolls.get(at).copied().unwrap_or(0) == toll {
            return Ok(());
        }
        if tolls.is_empty() {
            *tolls = self.lease.zeroed(len)?;
        }
        let is_first = std::mem::replace(&mut tolls[at], toll) == 0;
        self.dearest = self.dearest.max(if toll > Overlay::MOST { 0 } else { toll });
        if is_first { self.touch(cell) } else { Ok(()) }
    }

    fn touch(&mut self, cell: Cell) -> Result<()> {
        let (site, mut touched) = (self.shape.site(cell), self.touched.edit()?);
        let area = Area {
            layers: site.layer..site.layer + 1,
            rows: site.row..site.row + 1,
            cols: site.col..site.col + 1,
        };
        self.shape
            .widened(&area, self.reach)
            .tiles(self.shape)
            .for_each(|corner| touched.set(corner, true));
        Ok(())
    }

    #[inline]
    pub fn touches(&self, corner: Cell) -> bool {
        self.touched.contains(corner)
    }

    /// The toll for entering a cell.
    pub fn toll(&self, cell: Cell) -> u32 {
        self.cells[self.shape.index(cell)]
    }

    /// The toll of a motion from each of N×N cells.
    #[inline(always)]
    pub fn tolls<const N: usize>(&self, motion: &Motion, corner: Cell) -> [[u32; N]; N] {
        let mut tolls = [[0; N]; N];
        for (step, at) in motion.steps() {
            self.add_step(&mut tolls, step, corner.shifted(at));
        }
        if motion.is_bend() {
            let forbidden = self.no_turn.block(corner.shifted(motion.vertex()));
            for (at, toll) in tolls.as_flattened_mut().iter_mut().enumerate() {
                *toll |= Overlay::CLOSED * (forbidden >> (at / N * 8 + at % N) & 1) as u32;
            }
        }
        tolls
    }

    #[inline(always)]
    fn add_step<const N: usize>(&self, tolls: &mut [[u32; N]; N], step: Step, corner: Cell) {
        let ((path, len), leaving) = (step.path(self.shape), &self.steps[step.heading as usize]);
        for &at in &path[1..len] {
            each(tolls, &read(&self.cells, self.shape, corner.shifted(at)), u32::saturating_add);
        }
        if !leaving.is_empty() {
            each(tolls, &read(leaving, self.shape, corner), u32::saturating_add);
        }
    }

    /// The price of a toll under a pricing that was ranked with the overlay's fine bits.
    #[inline(always)]
    pub fn ticks(&self, pricing: &Pricing, toll: u32) -> Ticks {
        if toll > Overlay::MOST {
            Ticks::MAX
        } else {
            self.unit
                .saturating_mul(toll.into())
                .saturating_mul(pricing.finest_tick(self.fine_bits))
        }
    }
}

/// A price in parts of a tick, of which there are two to the power of `fine_bits`.
fn parts(model: &Model, price: f64, fine_bits: u32) -> f64 {
    let (cost, ticks) = model.pricing.tick();
    price * ticks / cost * f64::from(1 << fine_bits)
}
