//! A lower bound on what a route still has to pay, which steers a search toward its goals.
//!
//! It is the distance on an empty map of the least weight, plus the turning that cannot be avoided.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::Simd;

use super::Place;
use super::passes::travel;
use crate::lanes::{Lane, Row, Ticks};
use crate::map::{Cell, Heading, Shape, Site, Stride};
use crate::model::{Model, Pricer, Pricing, Table, Variant};
use crate::support::{Meter, Result};

/// The box round the cells that a leg may end in.
#[derive(Clone, Copy)]
pub(crate) struct Aim<T> {
    /// The least and the greatest row, column and layer.
    spans: [(i32, i32); 3],
    /// No route that gains by a link costs less, wherever it starts. So no bound need be above this.
    cap: T,
    /// A bound on the cost of all later legs.
    pub beyond: T,
    /// The same by what a guide knows.
    pub guided_beyond: T,
}

impl<T: Lane> Aim<T> {
    /// The change of row, column and layer to the nearest cell of the box.
    #[inline(always)]
    fn offset_from(&self, site: Site) -> [i32; 3] {
        let at = [site.row, site.col, site.layer].map(|at| at as i32);
        std::array::from_fn(|axis| {
            at[axis].max(self.spans[axis].0).min(self.spans[axis].1) - at[axis]
        })
    }

    /// The nearest cell of a box can be off a slanted line that meets the box elsewhere.
    #[inline(always)]
    fn bounds_turns(&self, (rows, cols): (i32, i32)) -> bool {
        rows == 0 || cols == 0 || self.spans[..2].iter().all(|(low, high)| low == high)
    }
}

pub(crate) struct Estimate<T> {
    shape: Shape,
    /// The distance within a layer is the greater of `a × longer side + b × shorter side` for these two `(a, b)`.
    facets: [(T, T); 2],
    /// Without knight steps the two are the same.
    has_knights: bool,
    per_layer: T,
    /// No step costs less.
    pub least_step: Ticks,
    /// For each transition, what may lie ahead of a route that has just taken it.
    pub turning: Vec<Turning<T>>,
}

/// The least price of turning until a route leaves the line of its last step, until it heads back, and
/// of a turn between a layer and the vertical.
///
/// After a vertical step the line is (0, 0), and `aside` is for a second turn within the layer.
#[derive(Clone, Copy)]
pub(crate) struct Turning<T> {
    step: (i32, i32),
    aside: T,
    back: T,
    pitch: T,
}

impl<T: Lane> Turning<T> {
    /// A bound that holds after any transition.
    pub fn none() -> Self {
        Turning { step: (0, 0), aside: 0.into(), back: 0.into(), pitch: 0.into() }
    }

    /// The same with its step given along and off a column, if `down`, or else a row.
    #[inline(always)]
    pub fn seen_along(self, down: bool) -> Self {
        Turning { step: if down { self.step } else { (self.step.1, self.step.0) }, ..self }
    }
}

/// What it costs at least to go as far as a straight, a diagonal, a knight and a vertical step do.
///
/// Each is lowered to what the others could do it for, which makes the distance convex.
fn least_strides(model: &Model, pricing: &Pricing) -> [Ticks; 4] {
    let mut least = [Ticks::MAX; 4];
    for step in model.motions.iter().map(|motion| motion.first()) {
        let stride = step.heading.stride() as usize;
        least[stride] = least[stride].min(pricing.least_step(step));
    }
    let has_flat = model.rules.headings[0].rise() == 0;
    let [straight, diagonal, knight, vertical] = least;
    let straight = if has_flat { straight.min(diagonal).min(knight / 2) } else { 0 };
    let diagonal =
        diagonal.min(straight.saturating_mul(2)).min(knight.saturating_mul(2) / 3).max(straight);
    [
        straight,
        diagonal,
        knight.min(straight.saturating_add(diagonal)),
        if model.rules.changes_layers() { vertical } else { 0 },
    ]
}

impl<T: Lane> Estimate<T> {
    /// No bound for one leg is above this.
    pub fn highest(model: &Model, pricing: &Pricing) -> Ticks {
        let (shape, [_, diagonal, _, vertical]) = (model.shape(), least_strides(model, pricing));
        let parts = [
            (diagonal, shape.pitch + shape.cols + 16),
            (vertical, shape.layers),
            (pricing.dearest_turn(), 3),
        ];
        parts
            .into_iter()
            .map(|(price, times)| price.saturating_mul(times as Ticks))
            .fold(0, Ticks::saturating_add)
    }

    pub fn new(
        model: &Model,
        table: &Table,
        pricing: &Pricing,
        Variant { by_axis, relaxed, .. }: Variant,
        meter: &mut Meter<'_>,
    ) -> Result<Self> {
        let [straight, diagonal, knight, per_layer] = least_strides(model, pricing).map(T::clamped);
        let has = |stride| model.rules.headings.iter().any(|heading| heading.stride() == stride);
        let facets = match has(Stride::Knight) {
            true => [
                (straight, knight - straight - straight),
                (knight - diagonal, diagonal + diagonal - knight),
            ],
            false => [(straight, diagonal - straight); 2],
        };
        let heading_of =
            |index: usize| travel(&model.motions[table.transitions[index].motion], table.backward);
        // Where such a turn is impossible any bound is true, and this one keeps the sums small.
        let bound = |price: Ticks| T::clamped(price.min(pricing.dearest_turn().saturating_mul(2)));
        let pitch = pricing
            .turn(&model.rules, Heading::E, Heading::U)
            .filter(|_| has(Stride::Vertical))
            .map_or(0.into(), bound);
        let mut by_heading: [Option<(Vec<Ticks>, Vec<Ticks>)>; Heading::COUNT] = Default::default();
        let mut turning = vec![Turning::none(); table.transitions.len()];
        // A link moves a route aside with no turn, and a bend has its turn inside it.
        for (index, turning) in turning
            .iter_mut()
            .enumerate()
            .filter(|_| relaxed.is_none() && table.across.is_empty() && !model.rules.rounds_bends())
        {
            let (heading, state) = (heading_of(index), table.transitions[index].to);
            if heading.rise() != 0 {
                let aside =
                    if has(Stride::Diagonal) || has(Stride::Knight) { 0.into() } else { pitch };
                *turning = Turning { aside, pitch, ..Turning::none() };
                continue;
            }
            meter.spend(if by_heading[heading as usize].is_none() {
                16 * table.transitions.len()
            } else {
                1
            })?;
            let (aside, back) = by_heading[heading as usize].get_or_insert_with(|| {
                let aside = turning_until(table, |index| {
                    ![heading, heading.opposite()].contains(&heading_of(index))
                });
                (aside, turning_until(table, |index| heading_of(index).dot(heading) < 0))
            });
            // A table by axis lets a route reverse for nothing, but a best route turns twice instead.
            let back = if by_axis { aside[state].saturating_mul(2) } else { back[state] };
            let (rows, cols) = heading.offset();
            *turning = Turning {
                step: (rows as i32, cols as i32),
                aside: bound(aside[state]),
                back: bound(back),
                pitch,
            };
        }
        let least_step = model
            .motions
            .iter()
            .map(|motion| pricing.least_step(motion.first()))
            .min()
            .unwrap_or(0);
        Ok(Estimate {
            shape: model.shape(),
            facets,
            has_knights: has(Stride::Knight),
            per_layer,
            least_step,
            turning,
        })
    }

    /// The aim at some cells, if there are any.
    pub fn aim(
        &self,
        pricer: Pricer<'_>,
        cells: impl Iterator<Item = Cell>,
        beyond: T,
    ) -> Option<Aim<T>> {
        let point = |cell: Cell| {
            let site = self.shape.site(cell);
            [site.row, site.col, site.layer].map(|at| (at as i32, at as i32))
        };
        let join = |a: [(i32, i32); 3], b: [(i32, i32); 3]| {
            [0, 1, 2].map(|i| (a[i].0.min(b[i].0), a[i].1.max(b[i].1)))
        };
        let mut aim = Aim {
            spans: cells.map(point).reduce(join)?,
            cap: T::INF,
            beyond: 0.into(),
            guided_beyond: beyond,
        };
        let mut cap = T::INF;
        for (from, to, cost) in pricer.model.grid.links.iter() {
            let (near, far) = if pricer.table.backward { (to, from) } else { (from, to) };
            let by_link = T::clamped(pricer.pricing.link(cost)).plus(self.distance(&aim, far));
            cap = if by_link < self.distance(&aim, near) { cap.min(by_link) } else { cap };
        }
        (aim.cap, aim.beyond) = (cap, beyond);
        Some(aim)
    }

    /// The bound for a route in any state.
    #[inline]
    pub fn distance(&self, aim: &Aim<T>, cell: Cell) -> T {
        let [rows, cols, layers] = aim.offset_from(self.shape.site(cell)).map(i32::abs);
        let (long, short) = (T::from(rows.max(cols)), T::from(rows.min(cols)));
        let [near, far] = self.facets.map(|(a, b)| a * long + b * short);
        (near.max(far) + self.per_layer * layers.into()).min(aim.cap).plus(aim.beyond)
    }

    /// The bound for a route that has just taken the transition with this index.
    pub fn after(&self, aim: &Aim<T>, cell: Cell, index: usize) -> T {
        let [rows, cols, layers] = aim.offset_from(self.shape.site(cell));
        let Turning { step, aside, back, pitch } = self.turning[index];
        let due = |price: T, due: bool| if due { price } else { 0.into() };
        let turns = match step {
            (0, 0) => due(pitch, rows != 0 || cols != 0) + due(aside, rows != 0 && cols != 0),
            _ if !aim.bounds_turns(step) => due(pitch, layers != 0),
            _ => (due(aside, rows * step.1 != cols * step.0) + due(pitch, layers != 0))
                .max(due(back, rows * step.0 + cols * step.1 < 0)),
        };
        self.distance(aim, cell).plus(turns)
    }

    /// [`Estimate::after`] for a line of a tile: the column at a place in it if `down`, or else the row.
    ///
    /// The sums are the same with rows and columns swapped, so the turning is given along that line and off it.
    #[inline(always)]
    pub fn along_line<S: Simd>(
        &self,
        simd: S,
        aim: &Aim<T>,
        (place, at, down): (Place, usize, bool),
        turning: &Turning<T>,
    ) -> T::Row<S> {
        macro_rules! all {
            ($value:expr) => {
                T::Row::<S>::all(simd, $value.into())
            };
        }
        let (corner, zero) = (self.shape.site(place.corner()), all!(0));
        let (along, off) =
            if down { (corner.row, corner.col + at) } else { (corner.col, corner.row + at) };
        let along = all!(along as i32) + T::Row::load(simd, &[0, 1, 2, 3, 4, 5, 6, 7].map(T::from));
        let (off, spans) =
            (all!(off as i32), [aim.spans[usize::from(!down)], aim.spans[usize::from(down)]]);
        let along = along.greater(all!(spans[0].0)).lesser(all!(spans[0].1)) - along;
        let off = off.greater(all!(spans[1].0)).lesser(all!(spans[1].1)) - off;
        let (gap, gap_off) = (along.greater(zero - along), off.greater(zero - off));
        let (long, short) = (gap.greater(gap_off), gap.lesser(gap_off));
        let [near, far] = &self.facets;
        let mut bound = long * all!(near.0) + short * all!(near.1);
        if self.has_knights {
            bound = bound.greater(long * all!(far.0) + short * all!(far.1));
        }
        let (Turning { step, aside, back, pitch }, mut climbing) = (*turning, zero);
        if self.shape.is_layered() {
            let layers = aim.offset_from(corner)[2].abs();
            bound = bound + all!(self.per_layer * layers.into());
            match step {
                (0, 0) => {
                    bound = bound
                        + zero.if_below(long, all!(pitch), zero)
                        + zero.if_below(short, all!(aside), zero)
                }
                _ if layers > 0 => climbing = all!(pitch),
                _ => {}
            }
        }
        if (aside | back) > 0.into() && step != (0, 0) && aim.bounds_turns(step) {
            let cross = along * all!(step.1) - off * all!(step.0);
            let aside = zero.if_below(cross.greater(zero - cross), all!(aside), zero);
            let back = (along * all!(step.0) + off * all!(step.1)).if_below(zero, all!(back), zero);
            climbing = (climbing + aside).greater(back);
        }
        ((bound + climbing).lesser(all!(aim.cap)) + all!(aim.beyond)).lesser(all!(T::INF))
    }
}

/// For each state, the least that turning costs until a transition is taken whose place is `wanted`.
fn turning_until(table: &Table, wanted: impl Fn(usize) -> bool) -> Vec<Ticks> {
    let mut prices = vec![Ticks::MAX; table.planes];
    let wanted = (0..table.transitions.len()).filter(|&index| wanted(index));
    let wanted = wanted.flat_map(|index| &table.transitions[index].from);
    let mut least = prices.clone();
    wanted.for_each(|edge| least[edge.index] = least[edge.index].min(edge.turn.price));
    let mut queue: BinaryHeap<_> = least.into_iter().zip(0..).map(Reverse).collect();
    while let Some(Reverse((price, state))) = queue.pop() {
        if price < prices[state] {
            prices[state] = price;
            let edges = table.into[state].iter().flat_map(|&index| &table.transitions[index].from);
            let earlier = edges.map(|edge| (price.saturating_add(edge.turn.price), edge.index));
            queue.extend(earlier.filter(|&(price, state)| price < prices[state]).map(Reverse));
        }
    }
    prices
}
