//! Bounds that know the map. They come from searches of a *relaxed* model, in which no route costs more.
//!
//! Landmarks are such searches made beforehand (`landmarks.rs`), and a survey is one from the question's own goals.

use std::sync::Arc;

use fearless_simd::i32x8;
use fearless_simd::prelude::*;
use rustc_hash::FxHashMap;

use super::estimate::{Aim, Turning};
use super::ground::TileGates;
use super::landmarks::Bearings;
use super::passes::{Feeds, is_sideways, travel};
use super::{Attempt, Place, Program, Reach, Search, Task};
use crate::lanes::{Lane, Level, Plane, Row, Ticks, dispatch};
use crate::map::{Cell, Heading};
use crate::model::{Edge, Model, Table, Turn};
use crate::support::{Lease, Meter, Result};

/// No bound is above this many of its units.
pub(crate) const CAP: i32 = 1 << 30;

/// The bits to drop from costs in ticks, for those up to `most` to stay below [`CAP`].
pub(crate) fn unit_for(most: Ticks) -> u32 {
    (Ticks::BITS - most.leading_zeros()).saturating_sub(CAP.ilog2())
}

/// For each leg of a question, a bound on what a route pays from any cell to the end of that leg.
pub(crate) enum Guide {
    Landmarks(Bearings),
    Survey(Survey),
}

/// How a search uses its guide.
#[derive(Clone, Copy)]
pub(crate) enum Steering<T> {
    /// The guide orders the tiles. That visits the fewest, but each many times if the bound falls well short.
    Order,
    /// It is overrated by an eighth, which soon finds a good route and proves nothing.
    Dive,
    /// The tiles keep their usual order, and it only rules out what would cost more than a known route.
    Prune(T),
}

/// Eight cells of a tile: the column at a place in it if the flag is set, or else the row.
pub(super) type Side = (Place, usize, bool);

impl Guide {
    pub fn name(&self) -> &'static str {
        match self {
            Guide::Landmarks(_) => "landmarks",
            Guide::Survey(_) => "a survey",
        }
    }

    /// The bounds for routes that move along an axis, if that is known, with the bits that they lack.
    #[inline(never)]
    fn units<S: Simd>(&self, simd: S, side: Side, axis: Option<usize>) -> (i32x8<S>, u32) {
        simd.vectorize(
            #[inline(always)]
            || match self {
                Guide::Landmarks(bearings) => bearings.along(simd, side, axis),
                Guide::Survey(survey) => {
                    let (units, unit) = survey.along(side);
                    (i32x8::load_array(simd, units), unit)
                }
            },
        )
    }

    /// The same as costs of a search whose ticks are `lift` bits up.
    #[inline(always)]
    pub(super) fn along<S: Simd, T: Lane>(
        &self,
        simd: S,
        side: Side,
        axis: Option<usize>,
        lift: u32,
    ) -> T::Row<S> {
        let (units, unit) = self.units(simd, side, axis);
        // A key above `INF` would ask for wider lanes, and a cell that leads nowhere has the highest bound of all.
        let shift = (unit + lift).min(T::BITS - 2);
        let most = ((T::INF >> 1) >> shift).ticks().min(CAP as Ticks) as i32;
        let mut costs = [T::INF; 8];
        for (cost, units) in costs.iter_mut().zip(units.min(i32x8::splat(simd, most)).to_array()) {
            *cost = T::from(units) << shift;
        }
        T::Row::load(simd, &costs)
    }

    /// The bound for a route in any state.
    pub(super) fn at<T: Lane>(&self, level: Level, (leg, cell): (usize, Cell), lift: u32) -> T {
        let side = (Place::of(leg, cell), cell.row % 8, false);
        dispatch!(level, simd in T => self.along::<_, T>(simd, side, None, lift).lanes()[cell.col % 8])
    }
}

impl<T: Lane> Program<T> {
    /// The keys of routes that have come to a side of a tile in a state, at some costs.
    #[inline(always)]
    pub(super) fn keys<S: Simd>(
        &self,
        simd: S,
        (aim, guide): (&Aim<T>, Option<(&Guide, Steering<T>)>),
        (side, state): (Side, usize),
        turning: &Turning<T>,
        costs: T::Row<S>,
    ) -> T::Row<S> {
        let plain = self.estimate.along_line(simd, aim, side, turning);
        let Some((guide, steering)) = guide else { return costs + plain };
        let mut bounds =
            guide.along::<S, T>(simd, side, Some(self.axes[state]), self.pricing.lift());
        if let Steering::Dive = steering {
            bounds = T::Row::load(simd, &bounds.lanes().map(|bound| bound + (bound >> 3)));
        }
        let guided =
            (bounds + T::Row::all(simd, aim.guided_beyond)).lesser(T::Row::all(simd, T::INF));
        match steering {
            Steering::Prune(most) => T::Row::all(simd, most).if_below(
                costs + guided,
                T::Row::all(simd, T::MAX),
                costs + plain,
            ),
            _ => costs + plain.greater(guided),
        }
    }
}

/// Down a column, along a row, or between layers.
fn axis(heading: Heading) -> usize {
    if heading.rise() != 0 { 2 } else { usize::from(is_sideways(heading)) }
}

/// For each state with planes, the axis of a step that leads into it.
pub(super) fn axes(model: &Model, table: &Table) -> Vec<usize> {
    let motion = |into: &Vec<usize>| &model.motions[table.transitions[into[0]].motion];
    table.into[..table.planes]
        .iter()
        .map(|into| axis(travel(motion(into), table.backward)))
        .collect()
}

/// The relaxed costs to the end of each leg, as far as they were searched.
pub(crate) struct Survey {
    /// No route costs fewer ticks.
    pub least: Ticks,
    legs: Vec<Surveyed>,
    numbers: FxHashMap<Place, u32>,
    planes: Vec<Plane<i32>>,
    lease: Lease,
}

struct Surveyed {
    unit: u32,
    /// No cell of a tile costs less, unless its cost is final.
    floor: Box<dyn Fn(Place) -> i32 + Send + Sync>,
}

impl Survey {
    pub fn new(lease: Lease) -> Survey {
        Survey {
            least: 0,
            legs: Vec::new(),
            numbers: FxHashMap::default(),
            planes: Vec::new(),
            lease,
        }
    }

    pub fn tiles(&self) -> usize {
        self.planes.len()
    }

    /// Adds the next leg, from a relaxed search that has found its best route backward.
    ///
    /// The full rules make a route stray from that one, so the search first goes on a little.
    pub fn add<T: Lane>(
        &mut self,
        search: &mut Search<T>,
        task: &Task<'_>,
        meter: &mut Meter<'_>,
    ) -> Attempt<()> {
        let program = Arc::clone(&search.program);
        let best = search.goals.best.map_or(0, |best| best.cost.ticks());
        // Over weights the distance is so weak that a search has gone far enough round its end already.
        let share = if program.pricing.is_uniform { best / 4 } else { best / 64 };
        let margin = share + program.estimate.least_step.saturating_mul(24).min(Ticks::MAX >> 8);
        let task = &Task { reach: Reach::Within(margin), ..*task };
        search.requeue(task)?;
        let visits = 32 + search.store.places().len() as u64 / 2;
        search.advance(task, visits, meter)?;

        // A cell's cost is final if, with the estimate, it is below every key that still waits.
        let (most, aim) = (2 * (best + margin), search.goals.aims[0]);
        let (front, dropped) = (search.front().min(most), program.pricing.dropped());
        self.least = self.least.saturating_add(best << dropped);
        let (unit, leg) = (unit_for(most), self.legs.len() as u32);
        let floor = move |place: Place| {
            let estimate = |bit| program.estimate.distance(&aim, place.cell(bit)).ticks();
            (front.saturating_sub([0, 7, 56, 63].map(estimate).into_iter().fold(0, Ticks::max))
                >> unit) as i32
        };
        let (Survey { legs, numbers, planes, lease, .. }, more) =
            (self, search.store.places().len());
        lease.make_room(planes, more)?;
        lease.reserve::<[(Place, u32); 2]>(more, |more| numbers.try_reserve(more))?;
        search.read_relaxed(task.model, (1, unit), meter, &mut |place, costs| {
            let floor = floor(place);
            numbers.insert(Place { leg, ..place }, planes.len() as u32);
            planes.push(Plane(costs[0].0.map(|row| row.map(|cost| cost.min(floor)))));
            Ok(())
        })?;
        lease.take::<[Ticks; 8]>(1)?;
        Ok(lease.push(legs, Surveyed { unit: unit + dropped, floor: Box::new(floor) })?)
    }

    #[inline(always)]
    fn along(&self, (place, at, down): Side) -> ([i32; 8], u32) {
        let Surveyed { unit, floor } = &self.legs[place.leg as usize];
        let units = match self.numbers.get(&place).map(|&number| &self.planes[number as usize].0) {
            Some(plane) if down => std::array::from_fn(|row| plane[row][at % 8]),
            Some(plane) => plane[at % 8],
            None => [floor(place); 8],
        };
        (units, *unit)
    }
}

/// Takes a tile and its planes.
pub(crate) type Reader<'a> = &'a mut dyn FnMut(Place, &[Plane<i32>]) -> Result<()>;

impl<T: Lane> Search<T> {
    /// Dives for so many visits under the guide that the search has. Then it begins again, and prunes by the route if it found one.
    pub fn dive_and_prune(
        &mut self,
        task: &Task<'_>,
        visits: u64,
        meter: &mut Meter<'_>,
    ) -> Attempt<()> {
        self.begin_again(task, Steering::Dive, meter)?;
        self.sweep(task, visits, meter)?;
        self.begin_again(
            task,
            self.goals.best.map_or(Steering::Order, |best| Steering::Prune(best.cost)),
            meter,
        )
    }

    fn begin_again(
        &mut self,
        task: &Task<'_>,
        steering: Steering<T>,
        meter: &mut Meter<'_>,
    ) -> Attempt<()> {
        let guide = self.goals.guide.take();
        self.begin(task, meter)?;
        guide.map_or(Ok(()), |(guide, _)| Ok(self.steer(task, guide, steering)?))
    }

    /// Gives `take` each tile of a relaxed search with its costs, without their lowest `unit` bits and at most [`CAP`].
    ///
    /// For more than one of `axes` there is a plane for each, with the costs of being there along it. That of the rows is transposed.
    pub fn read_relaxed(
        &self,
        model: &Model,
        (axes, unit): (usize, u32),
        meter: &mut Meter<'_>,
        take: Reader<'_>,
    ) -> Result<()> {
        let program = &self.program;
        let feeds = |axis: usize| {
            let edge = |&edge: &Edge| {
                let is_across =
                    axes > 1 && program.axes.get(edge.index).is_some_and(|&its| its != axis);
                let price = if is_across { model.axis_price(&program.pricing) } else { 0 };
                Edge { turn: Turn { price, ..edge.turn }, ..edge }
            };
            let edges: Vec<_> = program.table.last(None).iter().map(edge).collect();
            Feeds::new(&edges, &self.store.sideways, axis == 1)
        };
        let feeds: Vec<Feeds<T>> = (0..axes).map(feeds).collect();
        let (mut costs, mut planes) = (Plane::filled(T::INF), vec![Plane::filled(0); axes]);
        let unit = unit.min(T::BITS - 1);
        for (slot, place) in (1..).zip(self.store.places()) {
            meter.spend(4)?;
            for (feeds, plane) in feeds.iter().zip(&mut planes) {
                dispatch!(self.level, simd in T => {
                    self.gather(simd, feeds, slot, &TileGates::OPEN, &mut costs);
                    for (units, &cost) in plane.0.as_flattened_mut().iter_mut().zip(costs.0.as_flattened()) {
                        let kept = (cost >> unit).min(CAP.into());
                        *units = if cost < T::INF { kept.ticks() as i32 } else { CAP };
                    }
                });
            }
            take(place, &planes)?;
        }
        Ok(())
    }
}
