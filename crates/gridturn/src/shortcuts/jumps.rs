//! Jump point search (Harabor and Grastien, 2011): A* over the corners of walls, for eight headings and free turns.
//!
//! Among the best routes is one that takes each diagonal as early as it can. That one turns from a
//! diagonal to either of its sides anywhere, but from a straight run only just past a corner.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use fearless_simd::Simd;
use rustc_hash::FxHashMap;

use super::stops::Stops;
use crate::lanes::{Level, dispatch};
use crate::map::{Area, Bits, Cell, Offset, Shape};
use crate::search::Bearings;
use crate::support::{Lease, Meter, Result};

/// Clockwise from east, so the odd ones are diagonal.
const WAYS: [Offset; 8] = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];

/// After each so many steps, a diagonal waits its turn if it has strayed by half as many.
const STRETCH: u64 = 16;

/// What to search for. Prices are in ticks.
#[derive(Clone, Copy)]
pub(crate) struct Terms<'a> {
    pub open: &'a Bits,
    /// Of a straight step and of a diagonal.
    pub prices: [u64; 2],
    pub start: Cell,
    pub goal: Cell,
    pub limit: u64,
    pub bearings: Option<&'a Bearings>,
}

impl Terms<'_> {
    /// The cost from a cell to the goal on an empty map.
    #[inline(always)]
    fn distance(&self, cell: Cell) -> u64 {
        let (rows, cols) = (cell.row.abs_diff(self.goal.row), cell.col.abs_diff(self.goal.col));
        rows.abs_diff(cols) as u64 * self.prices[0] + rows.min(cols) as u64 * self.prices[1]
    }

    /// The best bound on that cost on this map.
    #[inline(always)]
    fn rest<S: Simd>(&self, simd: S, cell: Cell) -> u64 {
        match self.bearings {
            Some(bearings) => self.distance(cell).max(bearings.ticks(simd, cell)),
            None => self.distance(cell),
        }
    }
}

#[inline(always)]
fn name(cell: Cell) -> u64 {
    (cell.row as u64) << 32 | cell.col as u64
}

/// The estimate of a whole route, above a point's number inverted, so that the newest wins a tie.
#[inline(always)]
fn entry(key: u64, number: u32) -> Reverse<u128> {
    Reverse(u128::from(key) << 64 | u128::from(!number))
}

#[derive(Clone, Copy)]
struct Point {
    cell: Cell,
    cost: u64,
    /// The way from there is a diagonal and then a straight run, of which either may be empty.
    parent: u32,
    /// The ways on that wait, and all that it has been given at this cost.
    waiting: u8,
    given: u8,
}

/// The memory of one search, which is kept for the next.
pub(crate) struct Jumps {
    stops: Stops,
    points: Vec<Point>,
    numbers: FxHashMap<u64, u32>,
    queue: BinaryHeap<Reverse<u128>>,
    /// Only routes that cost less than this are of interest; and the point from which the last of them came.
    bound: u64,
    last: Option<u32>,
    /// The diagonal steps that the meter has not been told of.
    slanted: usize,
    lease: Lease,
}

impl Jumps {
    pub fn new(shape: Shape, lease: Lease) -> Result<Jumps> {
        let (stops, (points, numbers, queue)) =
            (Stops::new(shape, lease.another())?, Default::default());
        Ok(Jumps { stops, points, numbers, queue, bound: 0, last: None, slanted: 0, lease })
    }

    /// Drops what is known of the map near an area.
    pub fn forget(&mut self, shape: Shape, area: &Area) {
        self.stops.forget(shape, area);
    }

    /// No fewer tiles than the search has looked at.
    pub fn tiles(&self) -> usize {
        64 * self.stops.blocks()
    }

    pub fn begin(&mut self, terms: &Terms<'_>) -> Result<()> {
        self.points.clear();
        self.numbers.clear();
        self.queue.clear();
        (self.bound, self.last, self.slanted) = (terms.limit.saturating_add(1), None, 0);
        self.grow()?;
        self.points.push(Point {
            cell: terms.start,
            cost: 0,
            parent: 0,
            waiting: u8::MAX,
            given: u8::MAX,
        });
        self.numbers.insert(name(terms.start), 0);
        self.queue.push(entry(terms.distance(terms.start), 0));
        Ok(())
    }

    /// Goes on from at most so many points, and says whether no more are needed.
    #[inline(never)]
    pub fn advance(
        &mut self,
        level: Level,
        terms: &Terms<'_>,
        points: u64,
        meter: &mut Meter<'_>,
    ) -> Result<bool> {
        dispatch!(level, simd => self.advance_with(simd, terms, points, meter))
    }

    #[inline(always)]
    fn advance_with<S: Simd>(
        &mut self,
        simd: S,
        terms: &Terms<'_>,
        mut points: u64,
        meter: &mut Meter<'_>,
    ) -> Result<bool> {
        while points > 0 {
            let Some(Reverse(entry)) = self.queue.pop() else { return Ok(true) };
            let (key, number) = ((entry >> 64) as u64, !entry as u32);
            if key >= self.bound {
                return Ok(true);
            }
            let point = &mut self.points[number as usize];
            let (mut ways, from) =
                (std::mem::take(&mut point.waiting), (number, point.cell, point.cost));
            if ways != 0 {
                points -= 1;
                meter.count(12 + std::mem::take(&mut self.slanted))?;
            }
            // The ways toward the goal come first, as they may make the rest needless.
            let (down, east) = (terms.goal.row > from.1.row, terms.goal.col > from.1.col);
            let first = [[4, 6], [2, 0]][usize::from(down)][usize::from(east)];
            while ways != 0 && key < self.bound {
                let way = (first + ways.rotate_right(first).trailing_zeros()) % 8;
                ways &= !(1 << way);
                match way {
                    0 => drop(self.run::<S, 0>(simd, terms, from)?),
                    2 => drop(self.run::<S, 2>(simd, terms, from)?),
                    4 => drop(self.run::<S, 4>(simd, terms, from)?),
                    6 => drop(self.run::<S, 6>(simd, terms, from)?),
                    1 => self.slant::<S, 0, 2>(simd, terms, from, key)?,
                    3 => self.slant::<S, 2, 4>(simd, terms, from, key)?,
                    5 => self.slant::<S, 4, 6>(simd, terms, from, key)?,
                    _ => self.slant::<S, 6, 0>(simd, terms, from, key)?,
                }
            }
        }
        Ok(false)
    }

    /// Runs straight from a cell that a point's diagonal has come to. Says whether the first step is open.
    #[inline(always)]
    fn run<S: Simd, const WAY: usize>(
        &mut self,
        simd: S,
        terms: &Terms<'_>,
        (parent, cell, cost): (u32, Cell, u64),
    ) -> Result<bool> {
        let (way, mut steps) = (WAYS[WAY], self.stops.run(terms.open, cell, WAY / 2)?);
        let (rows, cols) = cell.offset_to(terms.goal);
        if (if way.0 == 0 { rows } else { cols }) == 0 && rows * way.0 + cols * way.1 > 0 {
            steps = steps.min((rows + cols).unsigned_abs());
        }
        let end = cell.shifted((way.0 * steps as isize, way.1 * steps as isize));
        if !terms.open.contains(end) {
            return Ok(steps > 1);
        }
        let mut ways = 1 << WAY;
        for (side, slant) in [((WAY + 2) % 8, WAY + 1), ((WAY + 6) % 8, (WAY + 7) % 8)] {
            let beside = end.shifted(WAYS[side]);
            let is_corner = terms.open.contains(beside) & !terms.open.contains(beside.back(way));
            ways |= u8::from(is_corner) * (1 << side | 1 << slant);
        }
        self.reach(simd, terms, (parent, end, cost + steps as u64 * terms.prices[0]), ways)?;
        Ok(true)
    }

    /// Follows the diagonal between two straight ways, and runs along both from each of its cells.
    #[inline(always)]
    fn slant<S: Simd, const LEFT: usize, const RIGHT: usize>(
        &mut self,
        simd: S,
        terms: &Terms<'_>,
        (parent, mut cell, mut cost): (u32, Cell, u64),
        key: u64,
    ) -> Result<()> {
        let is_open = |cell: Cell, way: usize| terms.open.contains(cell.shifted(WAYS[way]));
        let (mut has_room, mut steps) = (is_open(cell, LEFT) && is_open(cell, RIGHT), 0);
        while has_room && is_open(cell, LEFT + 1) {
            (cell, cost, steps) = (cell.shifted(WAYS[LEFT + 1]), cost + terms.prices[1], steps + 1);
            let here = (parent, cell, cost);
            self.slanted += 1;
            if cell == terms.goal
                || steps % STRETCH == 0
                    && cost + terms.rest(simd, cell) > key + STRETCH / 2 * terms.prices[0]
            {
                return self.reach(simd, terms, here, 3 << LEFT | 1 << RIGHT);
            }
            has_room = self.run::<S, LEFT>(simd, terms, here)?
                & self.run::<S, RIGHT>(simd, terms, here)?
                & (key < self.bound);
        }
        Ok(())
    }

    /// Notes that a route comes to a cell, and may go on in some ways.
    #[inline(never)]
    fn reach<S: Simd>(
        &mut self,
        simd: S,
        terms: &Terms<'_>,
        (parent, cell, cost): (u32, Cell, u64),
        ways: u8,
    ) -> Result<()> {
        if cell == terms.goal {
            if cost < self.bound {
                (self.bound, self.last) = (cost, Some(parent));
            }
            return Ok(());
        }
        if self.points.len() == self.points.capacity() || self.queue.len() == self.queue.capacity()
        {
            self.grow()?;
        }
        let point = Point { cell, cost, parent, waiting: ways, given: ways };
        let number = match self.numbers.entry(name(cell)) {
            Entry::Vacant(entry) => {
                self.points.push(point);
                *entry.insert(self.points.len() as u32 - 1)
            }
            Entry::Occupied(entry) => {
                let known = &mut self.points[*entry.get() as usize];
                match ways & !known.given {
                    _ if cost < known.cost => *known = point,
                    // A tie must be followed too: the route with the earliest diagonals may be this one.
                    more @ 1.. if cost == known.cost => {
                        (known.waiting, known.given) = (known.waiting | more, known.given | more)
                    }
                    _ => return Ok(()),
                }
                *entry.get()
            }
        };
        let rest = simd.vectorize(
            #[inline(always)]
            || terms.rest(simd, cell),
        );
        if cost + rest < self.bound {
            self.queue.push(entry(cost + rest, number));
        }
        Ok(())
    }

    #[cold]
    fn grow(&mut self) -> Result<()> {
        let Jumps { points, numbers, queue, lease, .. } = self;
        if points.len() == points.capacity() {
            let more = points.len().max(64);
            lease.make_room(points, more)?;
            // A hash table may be twice as large as what it holds.
            lease.reserve::<[(u64, u32); 2]>(more, |more| numbers.try_reserve(more))?;
        }
        if queue.len() == queue.capacity() {
            lease.reserve::<u128>(queue.len().max(64), |more| queue.try_reserve_exact(more))?;
        }
        Ok(())
    }

    /// The cells of a finished search's route that it runs straight between, from the start; if it found one.
    pub fn corners(&self, terms: &Terms<'_>, lease: &mut Lease) -> Result<Option<Vec<Cell>>> {
        let Some(mut number) = self.last else { return Ok(None) };
        let mut corners = lease.with_capacity(64)?;
        let mut cell = terms.goal;
        lease.push(&mut corners, cell)?;
        while cell != terms.start {
            let Point { cell: earlier, parent, .. } = self.points[number as usize];
            let (rows, cols) = earlier.offset_to(cell);
            let slanted = rows.abs().min(cols.abs());
            lease.push(
                &mut corners,
                earlier.shifted((slanted * rows.signum(), slanted * cols.signum())),
            )?;
            lease.push(&mut corners, earlier)?;
            (cell, number) = (earlier, parent);
        }
        corners.reverse();
        Ok(Some(corners))
    }
}

/// Whether walls have so many corners between two cells that a sweep is the faster. It looks at a few tiles on the way.
pub(crate) fn is_cluttered(open: &Bits, start: Cell, goal: Cell) -> bool {
    /// The most corners to a tile, on average, among which jumps were measured to win.
    const CORNERS: u32 = 6;
    let (rows, cols) = start.offset_to(goal);
    let looks = (rows.abs().max(cols.abs()) / 16).clamp(1, 12);
    let corners = |look: isize| {
        let part = |len: isize| len * (2 * look + 1) / (2 * looks) - 3;
        let cells = open.block(start.shifted((part(rows), part(cols))));
        // A square of four cells holds a corner if just one of them is a wall.
        let (west, east) = (cells & cells >> 8, cells >> 1 & cells >> 9);
        let is_odd = cells ^ cells >> 1 ^ cells >> 8 ^ cells >> 9;
        (is_odd & (west | east) & 0x007f_7f7f_7f7f_7f7f).count_ones()
    };
    (0..looks).map(corners).sum::<u32>() > CORNERS * looks as u32
}
