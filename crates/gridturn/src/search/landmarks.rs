//! The relaxed costs between a few landmarks and every cell.
//!
//! No step changes such a cost by more than its price, so the difference between two cells bounds any
//! route between them. That stays true when cells close or get dearer. A cell's values lie together,
//! so that one vector compares them all with the goal's.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, i32x8};
use prefetch_index::prefetch_index;

use super::arena::Arena;
use super::guide::{CAP, Side, unit_for};
use super::{Place, Search};
use crate::lanes::{Lane, Plane, Row, Ticks};
use crate::map::Cell;
use crate::model::Model;
use crate::support::{Lease, Meter, Result};

/// The values of one cell: sixteen of 32 bits, or in the first half sixteen of 16.
type Values = [[i32; 8]; 2];

/// A value is a cost taken from the cap, so that 0 stands for no route and a tile without any needs no memory.
pub(crate) struct Landmarks {
    /// Whether a route costs the same both ways. If not, the odd landmarks have the costs to them, and the rest those from them.
    is_symmetric: bool,
    /// Costs that fit 16 bits are kept for each axis. Others are the least on any, without their lowest `unit` bits.
    is_narrow: bool,
    axes: usize,
    unit: u32,
    /// What a difference may be too high by, for that.
    slack: i32,
    tile_cols: usize,
    /// For each tile its item. Item 0 is all zeros.
    directory: Vec<u32>,
    items: Arena<i32>,
}

impl Landmarks {
    pub const COUNT: usize = 16;
    /// About the most that a table takes for a tile of a flat map.
    pub const TILE_BYTES: u64 = 64 * size_of::<Values>() as u64;

    /// A table to be filled in, for costs of up to about `most` ticks.
    pub fn new(model: &Model, most: Ticks, lease: &mut Lease) -> Result<Landmarks> {
        let ((rows, cols), turn) = (model.shape().tiles(), model.axis_price(&model.pricing));
        let (is_narrow, unit) = (most <= i16::MAX as Ticks, unit_for(most.saturating_mul(2)));
        let axes =
            if is_narrow && turn > 0 { 2 + usize::from(model.rules.changes_layers()) } else { 1 };
        let slack =
            if is_narrow { 0 } else { turn.div_ceil(1 << unit).saturating_add((unit > 0).into()) };
        let mut items = Arena::undivided(axes * if is_narrow { 8 } else { 16 }, 1 + rows * cols);
        items.push(lease)?;
        Ok(Landmarks {
            is_symmetric: model.is_symmetric(),
            slack: slack.min(CAP as Ticks - 1) as i32,
            tile_cols: cols,
            directory: lease.zeroed(rows * cols)?,
            is_narrow,
            axes,
            unit,
            items,
        })
    }

    /// Whether the landmark with this number is searched backward.
    pub fn is_backward(&self, number: usize) -> bool {
        !self.is_symmetric && number % 2 == 1
    }

    fn cap(&self) -> i32 {
        if self.is_narrow { i16::MAX.into() } else { CAP }
    }

    #[inline(always)]
    fn tile(&self, place: Place) -> usize {
        place.row as usize * self.tile_cols + place.col as usize
    }

    /// Takes in the flood of the landmark with this number. Until the table is finished, a plane has one word of each cell.
    pub fn add<T: Lane>(
        &mut self,
        (model, number): (&Model, usize),
        search: &Search<T>,
        lease: &mut Lease,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let (cap, (word, shift)) = (self.cap(), self.spot(number));
        search.read_relaxed(model, (self.axes, self.unit), meter, &mut |place, planes| {
            let tile = self.tile(place);
            if self.directory[tile] == 0 {
                self.directory[tile] = self.items.push(lease)? as u32;
            }
            let item = self.items.get_mut(self.directory[tile] as usize);
            for (words, costs) in item[word..].iter_mut().step_by(8).zip(planes) {
                for (word, &cost) in
                    words.0.as_flattened_mut().iter_mut().zip(costs.0.as_flattened())
                {
                    *word |= (cap - cost).max(0) << shift;
                }
            }
            Ok(())
        })
    }

    /// The word of a cell that holds a landmark's value, and its lowest bit there.
    fn spot(&self, number: usize) -> (usize, u32) {
        let is_high = (number % 2 == 1) == cfg!(target_endian = "little");
        if self.is_narrow { (number / 2, 16 * u32::from(is_high)) } else { (number, 0) }
    }

    /// In an unfinished table, a number that is greater the nearer a cell is to a landmark.
    pub fn nearness(&self, number: usize, cell: Cell) -> i32 {
        let (word, shift) = self.spot(number);
        let item = self.items.get(self.directory[self.tile(Place::of(0, cell))] as usize);
        item[word].at(cell, false) >> shift & if self.is_narrow { 0xffff } else { -1 }
    }

    /// Brings the words of each cell together.
    pub fn finished(mut self, meter: &mut Meter<'_>) -> Result<Landmarks> {
        fn gather<const WORDS: usize>(item: &mut [Plane<i32>]) {
            for planes in item.as_chunks_mut::<WORDS>().0 {
                let before = *planes;
                let cells: &mut [i32] = bytemuck::cast_slice_mut(planes);
                for (cell, words) in cells.as_chunks_mut::<WORDS>().0.iter_mut().enumerate() {
                    *words = std::array::from_fn(|word| before[word].0[cell / 8 % 8][cell % 8]);
                }
            }
        }
        for &item in self.directory.iter().filter(|&&item| item > 0) {
            meter.spend(16)?;
            (if self.is_narrow { gather::<8> } else { gather::<16> })(
                self.items.get_mut(item as usize),
            );
        }
        Ok(self)
    }

    /// Every cell's words, eight at a time, tile after tile.
    #[inline(always)]
    fn words(&self) -> &[[i32; 8]] {
        bytemuck::cast_slice(self.items.all())
    }

    /// Where among them those of a tile begin for an axis.
    #[inline(always)]
    fn first(&self, tile: usize, axis: usize) -> usize {
        let item = self.directory.get(tile).map_or(0, |&item| item as usize);
        (item * self.axes + axis) << if self.is_narrow { 6 } else { 7 }
    }

    /// Where a side's cells begin among those of its tile, and how far apart they are.
    #[inline(always)]
    fn cells((_, at, down): Side, axis: usize) -> (usize, usize) {
        if down == (axis == 1) { (8 * (at % 8), 1) } else { (at % 8, 8) }
    }

    fn values(&self, cell: Cell, axis: usize) -> [i32; 16] {
        let side = (Place::of(0, cell), cell.row % 8, false);
        let (first, stride) = Landmarks::cells(side, axis);
        let words = &self.words()[self.first(self.tile(side.0), axis)..];
        let at = first + cell.col % 8 * stride;
        match self.is_narrow {
            true => bytemuck::cast::<_, [i16; 16]>(words[at]).map(i32::from),
            false => bytemuck::cast([words[2 * at], words[2 * at + 1]]),
        }
    }

    /// Has the values brought into the cache that steps out of a tile will ask for.
    #[inline(always)]
    fn prefetch(&self, place: Place) {
        let (words, home, cols) = (self.words(), self.tile(place), self.tile_cols);
        let sideways = usize::from(self.axes > 1);
        let [east, west] = [home + 1, home.wrapping_sub(1)].map(|tile| self.first(tile, sideways));
        let [south, north] = [home + cols, home.wrapping_sub(cols)].map(|tile| self.first(tile, 0));
        // A line of the cache holds two narrow cells or one wide.
        let fetch = |first: usize, stride: usize, count: usize| {
            (0..count).for_each(|at| prefetch_index(words, first + at * stride))
        };
        match (self.is_narrow, sideways) {
            (true, 1) => [east, west + 56, south, north + 56]
                .into_iter()
                .for_each(|first| fetch(first, 2, 4)),
            (true, _) => {
                [east, west + 7].into_iter().for_each(|first| fetch(first, 8, 8));
                [south, north + 56].into_iter().for_each(|first| fetch(first, 2, 4));
            }
            (false, _) => {
                [east, west + 14].into_iter().for_each(|first| fetch(first, 16, 8));
                [south, north + 112].into_iter().for_each(|first| fetch(first, 2, 8));
            }
        }
    }
}

/// The landmarks as one question sees them.
pub(crate) struct Bearings {
    table: Arc<Landmarks>,
    /// For each leg, the least and the greatest values at its end. A value beyond them is a bound.
    ends: Vec<[Values; 2]>,
    _lease: Lease,
}

impl Bearings {
    /// For a search through some waypoints to some targets, against the way of the route if it is `backward`.
    pub fn new(
        table: &Arc<Landmarks>,
        (via, targets): (&[Cell], impl Iterator<Item = Cell>),
        backward: bool,
        mut lease: Lease,
    ) -> Result<Bearings> {
        let range = |cells: &mut dyn Iterator<Item = Cell>| {
            let (mut least, mut most) = ([table.cap(); 16], [0; 16]);
            for values in
                cells.flat_map(|cell| (0..table.axes).map(move |axis| table.values(cell, axis)))
            {
                for (at, value) in values.into_iter().enumerate() {
                    (least[at], most[at]) =
                        (least[at].min(value - table.slack), most[at].max(value + table.slack));
                }
            }
            for at in (0..16).filter(|_| !table.is_symmetric) {
                if table.is_backward(at) == backward {
                    least[at] = 0
                } else {
                    most[at] = table.cap()
                }
            }
            [least.map(|value| value.max(0)), most].map(|values| match table.is_narrow {
                true => [bytemuck::cast(values.map(|value| value as i16)); 2],
                false => bytemuck::cast(values),
            })
        };
        let mut ends = lease.with_capacity(via.len() + 1)?;
        ends.extend(via.iter().map(|&cell| range(&mut [cell].into_iter())));
        ends.push(range(&mut { targets }));
        Ok(Bearings { table: Arc::clone(table), ends, _lease: lease })
    }

    /// For the cell with this place among some words, differences of which the greatest is a bound.
    /// If they are `NARROW`, each lane holds two.
    #[inline(always)]
    fn differences<S: Simd, const NARROW: bool>(
        simd: S,
        [least, most]: &[Values; 2],
        words: &[[i32; 8]],
        at: usize,
    ) -> i32x8<S> {
        let load = |words| i32x8::load_array_ref(simd, words);
        if NARROW {
            let [values, least, most]: [i16x16<S>; 3] =
                [load(&words[at]).bitcast(), load(&least[0]).bitcast(), load(&most[0]).bitcast()];
            return (least - values).max(values - most).bitcast();
        }
        let (low, high) = (load(&words[2 * at]), load(&words[2 * at + 1]));
        let below = (load(&least[0]) - low).max(load(&least[1]) - high);
        below.max((low - load(&most[0])).max(high - load(&most[1])))
    }

    /// The bounds along a side for one axis.
    #[inline(always)]
    fn line<S: Simd, const NARROW: bool>(&self, simd: S, side: Side, axis: usize) -> i32x8<S> {
        let (table, ends, zero) =
            (&*self.table, &self.ends[side.0.leg as usize], i32x8::splat(simd, 0));
        let words = &table.words()[table.first(table.tile(side.0), axis)..]
            [..if NARROW { 64 } else { 128 }];
        let ((first, stride), mut cells) = (Landmarks::cells(side, axis), [zero; 8]);
        for (at, cell) in cells.iter_mut().enumerate() {
            *cell =
                Bearings::differences::<S, NARROW>(simd, ends, words, (first + at * stride) % 64);
        }
        let mut most = zero;
        for landmarks in Row::<S, i32>::transposed(cells) {
            most = match NARROW {
                true => most.bitcast::<i16x16<S>>().max(landmarks.bitcast::<i16x16<S>>()).bitcast(),
                false => most.max(landmarks),
            };
        }
        if NARROW { (most & 0xffff).max(most >> 16) } else { most }
    }

    /// See `Guide::units`.
    #[inline(always)]
    pub(super) fn along<S: Simd>(
        &self,
        simd: S,
        side: Side,
        axis: Option<usize>,
    ) -> (i32x8<S>, u32) {
        let table = &*self.table;
        if !table.is_narrow {
            return (self.line::<S, false>(simd, side, 0), table.unit);
        }
        let mut bounds = i32x8::splat(simd, CAP);
        for axis in axis.filter(|_| table.axes > 1).map_or(0..table.axes, |axis| axis..axis + 1) {
            bounds = bounds.min(self.line::<S, true>(simd, side, axis));
        }
        (bounds, 0)
    }

    /// The bound from a cell in ticks, where turns are free and there is one leg.
    #[inline(always)]
    pub fn ticks<S: Simd>(&self, simd: S, cell: Cell) -> u64 {
        let (table, at) = (&*self.table, cell.row % 8 * 8 + cell.col % 8);
        let words = &table.words()[table.first(table.tile(Place::of(0, cell)), 0)..];
        let most = match table.is_narrow {
            true => Bearings::differences::<S, true>(simd, &self.ends[0], words, at)
                .bitcast::<i16x16<S>>()
                .reduce_max()
                .into(),
            false => Bearings::differences::<S, false>(simd, &self.ends[0], words, at).reduce_max(),
        };
        (most.max(0) as u64) << table.unit
    }

    #[inline(never)]
    pub(super) fn prefetch(&self, place: Place) {
        self.table.prefetch(place);
    }
}
