//! Bounds that know the map. They come from searches of a *relaxed* model, in which a route may take any legal step
//! after any other, so that no route under the full rules costs less.
//!
//! Landmarks are such searches made beforehand (`landmarks.rs`), and a survey is one from the question's own goals.

use std::sync::Arc;

use fearless_simd::Simd;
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
    fn units<S: Simd>(&self, simd: S, side: Side, axis: Option<usize>) -> ([i32; 8], u32) {
        simd.vectorize(
            #[inline(always)]
            || match self {
                Guide::Landmarks(bearings) => bearings.along(simd, side, axis),
                Guide::Survey(survey) => survey.along(side),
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
        for (cost, units) in costs.iter_mut().zip(units) {
            *cost = T::from(units.min(most)) << shift;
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
    /// The best bound on the rest of a route that has come to a side of a tile in a state.
    #[inline(always)]
    pub(super) fn rest<S: Simd>(
        &self,
        simd: S,
        (aim, guide): (&Aim<T>, Option<&Guide>),
        side: Side,
        state: usize,
        turning: &Turning<T>,
    ) -> T::Row<S> {
        let bound = self.estimate.along_line(simd, aim, side, turning);
        let Some(guide) = guide else { return bound };
        let guided = guide.along::<S, T>(simd, side, Some(self.axes[state]), self.pricing.lift());
        bound.greater((guided + T::Row::all(simd, aim.beyond)).lesser(T::Row::all(simd, T::INF)))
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
        Survey { legs: Vec::new(), numbers: FxHashMap::default(), planes: Vec::new(), lease }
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
        let margin = best / 4 + program.estimate.least_step.saturating_mul(24).min(Ticks::MAX >> 8);
        let task = &Task { reach: Reach::Within(margin), ..*task };
        search.requeue(task)?;
        let visits = 32 + search.store.places().len() as u64 / 2;
        search.advance(task, visits, meter)?;

        // A cell's cost is final if, with the estimate, it is below every key that still waits.
        let (most, aim) = (2 * (best + margin), search.goals.aims[0]);
        let waiting = search.store.tiles[1..=search.store.places().len()].iter();
        let front = waiting.map(|tile| tile.key).fold(T::INF, T::min).ticks().min(most);
        let (unit, leg) = (unit_for(most), self.legs.len() as u32);
        let floor = move |place: Place| {
            let estimate = |bit| program.estimate.distance(&aim, place.cell(bit)).ticks();
            (front.saturating_sub([0, 7, 56, 63].map(estimate).into_iter().fold(0, Ticks::max))
                >> unit) as i32
        };
        let (Survey { legs, numbers, planes, lease }, more) = (self, search.store.places().len());
        lease.make_room(planes, more)?;
        lease.reserve::<[(Place, u32); 2]>(more, |more| numbers.try_reserve(more))?;
        search.read_relaxed(task.model, (1, unit), meter, &mut |place, costs| {
            let floor = floor(place);
            numbers.insert(Place { leg, ..place }, planes.len() as u32);
            planes.push(Plane(costs[0].0.map(|row| row.map(|cost| cost.min(floor)))));
            Ok(())
        })?;
        lease.take::<[Ticks; 8]>(1)?;
        Ok(lease.push(legs, Surveyed { unit, floor: Box::new(floor) })?)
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
