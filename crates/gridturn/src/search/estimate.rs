//! A lower bound on what a route still has to pay, which steers a search toward its goals.
//!
//! It is the distance on an empty map of the least weight, plus the turning that cannot be avoided.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::Simd;

use crate::heading::Stride;
use crate::lanes::{Lane, Row};
use crate::model::{Pricing, Table, Ticks};
use crate::{Cell, Heading};

/// The rectangle round the cells that a leg may end in.
#[derive(Clone, Copy)]
pub(crate) struct Aim<T> {
    /// The least and the greatest row and column.
    pub spans: [(i32, i32); 2],
    /// A bound on the cost of all later legs.
    pub beyond: T,
}

impl<T: Lane> Aim<T> {
    pub fn around(cells: impl Iterator<Item = Cell>) -> Option<Self> {
        let point = |cell: Cell| [cell.row, cell.col].map(|at| (at as i32, at as i32));
        let join = |a: [(i32, i32); 2], b: [(i32, i32); 2]| {
            [0, 1].map(|i| (a[i].0.min(b[i].0), a[i].1.max(b[i].1)))
        };
        Some(Aim { spans: cells.map(point).reduce(join)?, beyond: 0.into() })
    }

    /// The change of row and of column to the nearest cell of the rectangle.
    #[inline(always)]
    pub fn offset_from(&self, cell: Cell) -> (i32, i32) {
        let to = |at: usize, (low, high): (i32, i32)| (at as i32).max(low).min(high) - at as i32;
        (to(cell.row, self.spans[0]), to(cell.col, self.spans[1]))
    }

    /// The nearest cell of a rectangle can be off a slanted line that meets the rectangle elsewhere.
    #[inline(always)]
    fn bounds_turns(&self, (rows, cols): (i32, i32)) -> bool {
        rows == 0 || cols == 0 || self.spans.iter().all(|(low, high)| low == high)
    }
}

pub(crate) struct Estimate<T> {
    /// The distance is the greater of `a × longer side + b × shorter side` for these two `(a, b)`.
    facets: [(T, T); 2],
    /// Without knight steps the two are the same.
    has_knights: bool,
    /// For each move, what may lie ahead of a route that has just taken it.
    pub turning: Vec<Turning<T>>,
}

/// The least price of turning until a route leaves the line of its last step, and until it heads back.
#[derive(Clone, Copy)]
pub(crate) struct Turning<T> {
    step: (i32, i32),
    aside: T,
    back: T,
}

impl<T: Lane> Turning<T> {
    /// A bound that holds after any move.
    pub fn none() -> Self {
        Turning { step: (0, 0), aside: 0.into(), back: 0.into() }
    }

    /// The same with its step given along and off a column, if `down`, or else a row.
    pub fn seen_along(self, down: bool) -> Self {
        Turning { step: if down { self.step } else { (self.step.1, self.step.0) }, ..self }
    }
}

impl<T: Lane> Estimate<T> {
    pub fn new(table: &Table, pricing: &Pricing, by_axis: bool) -> Self {
        let [straight, diagonal, knight] =
            Stride::ALL.map(|stride| T::clamped(pricing.least_step(stride)));
        let has = |stride| table.moves.iter().any(|step| step.step.heading.stride() == stride);
        let facets = match (has(Stride::Knight), has(Stride::Diagonal)) {
            (true, _) => [
                (straight, knight - straight - straight),
                (knight - diagonal, diagonal + diagonal - knight),
            ],
            (false, true) => [(straight, diagonal - straight); 2],
            (false, false) => [(straight, straight); 2],
        };
        let mut by_heading: [Option<(Vec<Ticks>, Vec<Ticks>)>; 16] = Default::default();
        let turning = table.moves.iter().map(|step| {
            let heading = step.step.heading;
            let (aside, back) = by_heading[heading as usize].get_or_insert_with(|| {
                let aside =
                    turning_until(table, |other| other != heading && other != heading.opposite());
                (aside, turning_until(table, |other| other.dot(heading) < 0))
            });
            // Where such a turn is impossible any bound is true, and this one keeps the sums small.
            let bound =
                |price: Ticks| T::clamped(price.min(pricing.dearest_turn().saturating_mul(2)));
            // A table by axis lets a route reverse for nothing, but a best route turns twice instead.
            let back = if by_axis { aside[step.to].saturating_mul(2) } else { back[step.to] };
            let (rows, cols) = heading.offset();
            Turning {
                step: (rows as i32, cols as i32),
                aside: bound(aside[step.to]),
                back: bound(back),
            }
        });
        Estimate { facets, has_knights: has(Stride::Knight), turning: turning.collect() }
    }

    /// The bound for a route in any state.
    pub fn distance(&self, aim: &Aim<T>, cell: Cell) -> T {
        let (rows, cols) = aim.offset_from(cell);
        let (long, short) =
            (T::from(rows.abs().max(cols.abs())), T::from(rows.abs().min(cols.abs())));
        let [near, far] = self.facets.map(|(a, b)| a * long + b * short);
        near.max(far).plus(aim.beyond)
    }

    /// The bound for a route that has just taken the move with this index.
    pub fn after(&self, aim: &Aim<T>, cell: Cell, index: usize) -> T {
        let (rows, cols) = aim.offset_from(cell);
        let Turning { step, aside, back } = self.turning[index];
        let due =
            |price: T, due: bool| if due && aim.bounds_turns(step) { price } else { 0.into() };
        let turns = due(aside, rows * step.1 != cols * step.0)
            .max(due(back, rows * step.0 + cols * step.1 < 0));
        self.distance(aim, cell).plus(turns)
    }

    /// [`Estimate::after`] for eight cells in a column, if `down`, or else in a row.
    ///
    /// The sums are the same with rows and columns swapped, so the `first` cell and the turning are
    /// given along that line and off it.
    #[inline(always)]
    pub fn along_line<S: Simd>(
        &self,
        simd: S,
        aim: &Aim<T>,
        first: (i32, i32),
        down: bool,
        turning: &Turning<T>,
    ) -> T::Row<S> {
        macro_rules! all {
            ($value:expr) => {
                T::Row::<S>::all(simd, $value.into())
            };
        }
        let zero = all!(0);
        let along = all!(first.0) + T::Row::load(simd, &[0, 1, 2, 3, 4, 5, 6, 7].map(T::from));
        let (off, spans) =
            (all!(first.1), [aim.spans[usize::from(!down)], aim.spans[usize::from(down)]]);
        let along = along.greater(all!(spans[0].0)).lesser(all!(spans[0].1)) - along;
        let off = off.greater(all!(spans[1].0)).lesser(all!(spans[1].1)) - off;
        let (gap, gap_off) = (along.greater(zero - along), off.greater(zero - off));
        let (long, short) = (gap.greater(gap_off), gap.lesser(gap_off));
        let [near, far] = &self.facets;
        let mut bound = long * all!(near.0) + short * all!(near.1);
        if self.has_knights {
            bound = bound.greater(long * all!(far.0) + short * all!(far.1));
        }
        let Turning { step, aside, back } = turning;
        if (*aside | *back) > 0.into() && aim.bounds_turns(*step) {
            let cross = along * all!(step.1) - off * all!(step.0);
            let aside = zero.if_below(cross.greater(zero - cross), all!(*aside), zero);
            let back =
                (along * all!(step.0) + off * all!(step.1)).if_below(zero, all!(*back), zero);
            bound = bound + aside.greater(back);
        }
        (bound + all!(aim.beyond)).lesser(all!(T::INF))
    }
}

/// For each state, the least that turning costs until a step is taken whose heading is `wanted`.
fn turning_until(table: &Table, wanted: impl Fn(Heading) -> bool) -> Vec<Ticks> {
    let mut prices = vec![Ticks::MAX; table.states()];
    let wanted =
        table.moves.iter().filter(|step| wanted(step.step.heading)).flat_map(|step| &step.from);
    let mut queue: BinaryHeap<_> =
        wanted.map(|link| Reverse((link.turn.price, link.index))).collect();
    while let Some(Reverse((price, state))) = queue.pop() {
        if price < prices[state] {
            prices[state] = price;
            let links = table.into[state].iter().flat_map(|&index| &table.moves[index].from);
            let earlier = links.map(|link| (price.saturating_add(link.turn.price), link.index));
            queue.extend(earlier.filter(|&(price, state)| price < prices[state]).map(Reverse));
        }
    }
    prices
}
