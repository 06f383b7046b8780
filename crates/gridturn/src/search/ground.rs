//! The map as the sweep reads it: for each tile and motion, where it is legal and what it costs.
//!
//! All of it is asked of the model when a tile is first visited, so that a new router and an edit cost next to nothing.

use fearless_simd::Simd;
use prefetch_index::prefetch_index;

use super::arena::Arena;
use super::passes::{is_sideways, travel};
use super::store::Place;
use super::{Program, Task};
use crate::lanes::{Lane, Plane, Row, Rows};
use crate::map::bits::transposed;
use crate::map::{Area, Cell, Offset, Stride};
use crate::model::{Gates, Model, Overlay, Pricing, Tile};
use crate::support::{Lease, Result};

/// The costs of a map that is not uniform are kept for a window of tiles that wraps round: so many, if
/// they take no more than so many bytes. That holds a search's front, and keeps the memory from growing with the map.
const WINDOW: (usize, usize) = (64 * 64, 64 << 20);

/// A byte for each row of a tile.
type Mask = [u8; 8];

/// A tile's record begins with whether it is filled in and whether it has a diagonal step, and then the
/// cells that links leave. Each gate follows, upright and transposed, and then each motion.
const HEADER: usize = 2;

pub(crate) struct Ground<T> {
    courses: Vec<Course>,
    /// How many of the motions are single steps, and how many gates can be shut.
    steps: usize,
    gates: usize,
    tile_cols: usize,
    /// For each tile, the place of its record among all, if it is not 0.
    directory: Vec<u32>,
    records: Vec<Mask>,
    /// A plane for each motion. The first item serves every tile of a uniform map.
    costs: Arena<T>,
    window: Vec<Priced>,
    window_cols: usize,
    /// The costs of steps with an overlay's tolls, in the tile in hand.
    tolled: Vec<Plane<T>>,
    lease: Lease,
}

/// How a search takes a motion. Its mask and costs are by the cell that the search leaves.
#[derive(Clone, Copy)]
pub(super) struct Course {
    /// From that cell to the one that the route leaves.
    origin: Offset,
    /// Whether they are transposed.
    pub sideways: bool,
}

/// A place in the window: the tile whose costs it has, where they are once it has had any, and the bends among them.
#[derive(Clone, Default)]
struct Priced {
    place: Option<(u32, u32)>,
    item: usize,
    bends: u128,
}

/// A tile whose ground has been worked out.
#[derive(Clone, Copy)]
pub(super) struct Ready {
    pub place: Place,
    record: usize,
    item: usize,
    is_tolled: bool,
}

/// One tile's ground, for the kernel.
pub(crate) struct Patch<'a, T> {
    pub gates: TileGates<'a>,
    pub has_diagonals: bool,
    pub legal: &'a [Mask],
    pub costs: &'a [Plane<T>],
}

/// The cells of a tile in which each gate is open, upright and transposed.
#[derive(Clone, Copy)]
pub(crate) struct TileGates<'a> {
    turning: [u64; 2],
    body: &'a [Mask],
}

impl<'a> TileGates<'a> {
    /// For a search that has no gates.
    pub const OPEN: Self = TileGates { turning: [u64::MAX; 2], body: &[] };

    #[inline(always)]
    fn new(masks: &'a [Mask], overlay: Option<&Overlay>, corner: Cell) -> Self {
        let (mut turning, body) = match masks.split_first_chunk() {
            Some((turning, body)) => (turning.map(u64::from_le_bytes), body),
            None => ([u64::MAX; 2], masks),
        };
        if let Some(overlay) = overlay {
            let forbidden = overlay.no_turn.block(corner);
            turning = [turning[0] & !forbidden, turning[1] & !transposed(forbidden)];
        }
        TileGates { turning, body }
    }

    /// Works them out for a tile that need not have been visited, in the room given.
    #[inline(always)]
    pub fn of(task: &Task<'_>, corner: Cell, masks: &'a mut Vec<Mask>) -> Self {
        masks.resize(2 * task.model.gates(), [0; 8]);
        if !masks.is_empty() {
            fill_gates(
                task.model,
                Tile::new(task.model, corner, &task.model.open().surroundings(corner)),
                masks,
            );
        }
        TileGates::new(masks, task.overlay, corner)
    }

    #[inline(always)]
    pub fn open(&self, gates: Gates, sideways: bool) -> u64 {
        let turning = if gates.0 & 1 == 1 { self.turning[usize::from(sideways)] } else { u64::MAX };
        let body =
            Gates(gates.0 >> 1).iter().map(|gate| self.body[2 * gate + usize::from(sideways)]);
        body.fold(turning, |open, mask| open & u64::from_le_bytes(mask))
    }
}

impl<T: Lane> Ground<T> {
    pub fn new(model: &Model, program: &Program<T>, mut lease: Lease) -> Result<Self> {
        let ((tile_rows, tile_cols), backward) = (model.shape().tiles(), program.plan.backward);
        let course = |motion: &crate::model::Motion| Course {
            origin: if backward { (-motion.offset.0, -motion.offset.1) } else { (0, 0) },
            sideways: is_sideways(travel(motion, backward)),
        };
        let motions = if program.plan.relaxed.is_some() { model.steps() } else { &model.motions };
        let courses: Vec<Course> = motions.iter().map(course).collect();
        // A survey's memory comes on top of another search's, and it visits few tiles again.
        let tiles = if program.plan.ranking.coarse { WINDOW.0 / 4 } else { WINDOW.0 };
        let most = tiles.min(1 << (WINDOW.1 / size_of::<Plane<T>>() / courses.len()).ilog2());
        let window_cols = tile_cols.next_power_of_two().min(1 << most.ilog2().div_ceil(2));
        let kept = if program.pricing.is_uniform {
            0
        } else {
            tile_rows.next_power_of_two().min(most / window_cols) * window_cols
        };
        let mut costs = Arena::new(courses.len(), 1 + kept.min(tile_rows * tile_cols));
        let uniform = costs.push(&mut lease)?;
        for (motion, plane) in costs.get_mut(uniform).iter_mut().enumerate().filter(|_| kept == 0) {
            *plane = Plane::filled(T::clamped(model.motion_ticks(
                &program.pricing,
                Cell::new(0, 0),
                motion,
            )));
        }
        let turns_on_the_spot = program.plan.relaxed.is_none() && !model.rules.rounds_bends();
        Ok(Ground {
            steps: model.steps().len(),
            gates: if turns_on_the_spot { model.gates() } else { 0 },
            directory: lease.zeroed(tile_rows * tile_cols)?,
            records: Vec::new(),
            window: vec![Priced::default(); kept],
            tolled: Vec::new(),
            courses,
            tile_cols,
            costs,
            window_cols,
            lease,
        })
    }

    #[inline(always)]
    fn record_len(&self) -> usize {
        HEADER + 2 * self.gates + self.courses.len()
    }

    /// A list that grows may be twice as long as it need be.
    pub fn bytes_per_tile(&self) -> usize {
        2 * self.record_len() * size_of::<Mask>()
    }

    #[inline(always)]
    pub(super) fn course(&self, motion: usize) -> Course {
        self.courses[motion]
    }

    #[inline(always)]
    fn tile(&self, place: Place) -> usize {
        place.row as usize * self.tile_cols + place.col as usize
    }

    /// Where a tile's record begins, if it has one.
    #[inline(always)]
    fn record(&self, place: Place) -> Option<usize> {
        Some((self.directory[self.tile(place)] as usize).checked_sub(1)? * self.record_len())
    }

    #[inline(always)]
    fn window_place(&self, place: Place) -> usize {
        (place.row as usize * self.window_cols + (place.col as usize & (self.window_cols - 1)))
            & self.window.len().wrapping_sub(1)
    }

    /// The cells of a tile that a motion may leave.
    #[inline(always)]
    pub fn legal(&self, model: &Model, place: Place, motion: usize) -> u64 {
        let Some(record) = self.record(place).filter(|&record| self.records[record] != [0; 8])
        else {
            return self.find_legal(model, place.corner(), motion);
        };
        let mask = u64::from_le_bytes(self.records[record + HEADER + 2 * self.gates + motion]);
        if self.courses[motion].sideways { transposed(mask) } else { mask }
    }

    #[cold]
    fn find_legal(&self, model: &Model, corner: Cell, motion: usize) -> u64 {
        let near = model.open().surroundings(corner);
        model.legal_in(motion, Tile::new(model, corner, &near).shifted(self.courses[motion].origin))
    }

    /// Has a tile's step costs brought into the cache, or the weights that they will be made from.
    #[inline(always)]
    pub fn prefetch_costs(&self, model: &Model, place: Place) {
        let (Some(priced), Some(weights)) =
            (self.window.get(self.window_place(place)), model.weights())
        else {
            return;
        };
        Plane::prefetch(&self.costs.get(priced.item)[..self.steps]);
        if priced.place != Some((place.row, place.col)) {
            for down in -2..10 {
                let first = model.shape().index(place.corner().shifted((down, -2)));
                for along in [0, 6, 11] {
                    prefetch_index(weights, first.wrapping_add(along));
                }
            }
        }
    }

    /// Drops what is known of every tile with a motion that touches an area.
    pub fn forget(&mut self, model: &Model, area: &Area) {
        for corner in model.shape().widened(area, model.reach()).tiles(model.shape()) {
            let place = Place::of(0, corner);
            if let Some(record) = self.record(place) {
                self.records[record] = [0; 8];
            }
            let at = self.window_place(place);
            if let Some(priced) = self.window.get_mut(at) {
                priced.place = None;
            }
        }
    }

    #[inline(always)]
    pub(super) fn prepare<S: Simd>(
        &mut self,
        simd: S,
        task: &Task<'_>,
        program: &Program<T>,
        place: Place,
    ) -> Result<Ready> {
        let record = match self.record(place) {
            Some(record) if self.records[record] != [0; 8] => record,
            _ => self.fill_record(task.model, program.plan.backward, place)?,
        };
        let (mut item, at) = (0, self.window_place(place));
        if let Some(priced) = self.window.get_mut(at) {
            if priced.place != Some((place.row, place.col)) {
                if priced.item == 0 {
                    priced.item = self.costs.push(&mut self.lease)?;
                }
                (priced.place, priced.bends) = (Some((place.row, place.col)), 0);
                let planes = &mut self.costs.get_mut(priced.item)[..self.steps];
                fill_costs(
                    simd,
                    task.model,
                    &program.pricing,
                    (&self.courses, 0),
                    place.corner(),
                    planes,
                );
            }
            item = priced.item;
        }
        let overlay = task.overlay.filter(|overlay| overlay.touches(place.corner()));
        if let Some(overlay) = overlay {
            self.tolled.clear();
            self.tolled.extend_from_slice(&self.costs.get(item)[..self.steps]);
            add_tolls(
                simd,
                (task.model, &program.pricing),
                overlay,
                (&self.courses, 0),
                place.corner(),
                &mut self.tolled,
            );
        }
        Ok(Ready { place, record, item, is_tolled: overlay.is_some() })
    }

    #[inline(never)]
    fn fill_record(&mut self, model: &Model, backward: bool, place: Place) -> Result<usize> {
        let (len, corner, tile) = (self.record_len(), place.corner(), self.tile(place));
        if self.directory[tile] == 0 {
            self.lease.make_room(&mut self.records, len)?;
            self.records.resize(self.records.len() + len, [0; 8]);
            self.directory[tile] = (self.records.len() / len) as u32;
        }
        let start = (self.directory[tile] as usize - 1) * len;
        let (header, masks) = self.records[start..start + len].split_at_mut(HEADER);
        let (gates, masks) = masks.split_at_mut(2 * self.gates);
        let near = model.open().surroundings(corner);
        let (tile, mut has_diagonals) = (Tile::new(model, corner, &near), false);
        fill_gates(model, tile, gates);
        for (motion, (mask, course)) in masks.iter_mut().zip(&self.courses).enumerate() {
            let legal = model.legal_in(motion, tile.shifted(course.origin));
            *mask = if course.sideways { transposed(legal) } else { legal }.to_le_bytes();
            has_diagonals |=
                legal != 0 && model.motions[motion].first().heading.stride() == Stride::Diagonal;
        }
        let links = if model.grid.links.is_empty() {
            0
        } else {
            model.grid.links.in_tile(corner, backward)
        };
        header.copy_from_slice(&[
            [1, u8::from(has_diagonals), 0, 0, 0, 0, 0, 0],
            links.to_le_bytes(),
        ]);
        Ok(start)
    }

    #[inline(always)]
    pub(super) fn patch(&self, task: &Task<'_>, ready: Ready) -> Patch<'_, T> {
        let record = &self.records[ready.record..ready.record + self.record_len()];
        let (gates, legal) = record[HEADER..].split_at(2 * self.gates);
        Patch {
            gates: TileGates::new(
                gates,
                task.overlay.filter(|_| ready.is_tolled),
                ready.place.corner(),
            ),
            has_diagonals: record[0][1] != 0,
            legal,
            costs: if ready.is_tolled { &self.tolled } else { self.costs.get(ready.item) },
        }
    }

    /// The cells of a tile that links lead out of.
    #[inline(always)]
    pub(super) fn links(&self, ready: Ready) -> u64 {
        u64::from_le_bytes(self.records[ready.record + 1])
    }

    /// [`Ground::after`] for a single step with no toll.
    #[inline(always)]
    pub(super) fn after_step<S: Simd>(
        &self,
        simd: S,
        ready: Ready,
        step: usize,
        mut costs: Rows<S, T>,
    ) -> Rows<S, T> {
        let (inf, legal) = (
            T::Row::all(simd, T::INF),
            self.records[ready.record + HEADER + 2 * self.gates + step],
        );
        let prices = &self.costs.get(ready.item)[step].0;
        for ((costs, prices), legal) in costs.iter_mut().zip(prices).zip(legal) {
            let prices = T::Row::load(simd, prices) | T::Row::load(simd, T::barriers().row(legal));
            *costs = (costs.lesser(inf) + prices).lesser(inf);
        }
        costs
    }

    /// What it costs to have taken a motion from each cell, given the `costs` there. Both lie as its course does.
    /// `None` where it leads nowhere. A bend is priced only once it does.
    #[inline(always)]
    pub(super) fn after<S: Simd>(
        &mut self,
        simd: S,
        (task, pricing): (&Task<'_>, &Pricing),
        ready: Ready,
        motion: usize,
        mut costs: Rows<S, T>,
    ) -> Option<Rows<S, T>> {
        let (inf, legal) = (
            T::Row::all(simd, T::INF),
            self.records[ready.record + HEADER + 2 * self.gates + motion],
        );
        let mut least = inf;
        for (costs, legal) in costs.iter_mut().zip(legal) {
            *costs = costs.lesser(inf) | T::Row::load(simd, T::barriers().row(legal));
            least = least.lesser(*costs);
        }
        if !least.any_below(inf) {
            return None;
        }
        let (corner, at) = (ready.place.corner(), self.window_place(ready.place));
        if let Some(priced) = self
            .window
            .get_mut(at)
            .filter(|priced| motion >= self.steps && priced.bends >> motion & 1 == 0)
        {
            priced.bends |= 1 << motion;
            let plane = &mut self.costs.get_mut(ready.item)[motion..=motion];
            fill_costs(simd, task.model, pricing, (&self.courses, motion), corner, plane);
        }
        let (mut prices, mut tolled) = (&self.costs.get(ready.item)[motion], None);
        if ready.is_tolled && motion < self.steps {
            prices = &self.tolled[motion];
        } else if let Some(overlay) = task.overlay.filter(|_| ready.is_tolled) {
            let planes = tolled.insert([*prices]);
            add_tolls(
                simd,
                (task.model, pricing),
                overlay,
                (&self.courses, motion),
                corner,
                planes,
            );
            prices = &planes[0];
        }
        for (costs, prices) in costs.iter_mut().zip(&prices.0) {
            *costs = (*costs + T::Row::load(simd, prices)).lesser(inf);
        }
        Some(costs)
    }
}

fn fill_gates(model: &Model, tile: Tile<'_>, masks: &mut [Mask]) {
    for (gate, masks) in masks.as_chunks_mut().0.iter_mut().enumerate() {
        let open = model.passes(Gates(1 << gate), &tile);
        *masks = [open, transposed(open)].map(u64::to_le_bytes);
    }
}

/// Fills a plane for each motion from the `first` on.
#[inline(never)]
fn fill_costs<S: Simd, T: Lane>(
    simd: S,
    model: &Model,
    pricing: &Pricing,
    (courses, first): (&[Course], usize),
    corner: Cell,
    planes: &mut [Plane<T>],
) {
    simd.vectorize(
        #[inline(always)]
        || {
            for (motion, plane) in (first..).zip(planes) {
                let Course { origin, sideways } = courses[motion];
                plane.store(
                    model.motion_costs::<S, T>(simd, pricing, corner.shifted(origin), motion),
                    sideways,
                );
            }
        },
    );
}

#[inline(never)]
fn add_tolls<S: Simd, T: Lane>(
    simd: S,
    (model, pricing): (&Model, &Pricing),
    overlay: &Overlay,
    (courses, first): (&[Course], usize),
    corner: Cell,
    planes: &mut [Plane<T>],
) {
    let unit = T::clamped(overlay.ticks(pricing, 1));
    let most = (T::INF.ticks() / overlay.ticks(pricing, 1)).min(Overlay::MOST.into()) as u32;
    simd.vectorize(
        // Behind references, `unit` and `most` would keep the loop from vectorising.
        #[inline(always)]
        move || {
            for (motion, plane) in (first..).zip(planes) {
                let Course { origin, sideways } = courses[motion];
                let (tolls, mut prices) =
                    (overlay.tolls::<8>(&model.motions[motion], corner.shifted(origin)), *plane);
                for (price, &toll) in
                    prices.0.as_flattened_mut().iter_mut().zip(tolls.as_flattened())
                {
                    *price =
                        if toll > most { T::INF } else { T::from(toll.min(most) as i32) * unit };
                }
                for (costs, prices) in plane.0.iter_mut().zip(prices.load(simd, sideways)) {
                    *costs = (T::Row::load(simd, costs) + prices)
                        .lesser(T::Row::all(simd, T::INF))
                        .lanes();
                }
            }
        },
    );
}
