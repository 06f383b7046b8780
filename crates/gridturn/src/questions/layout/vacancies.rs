//! Where and when room was given up, so that a net is searched again only if it could gain by that.

use super::wiring::Wiring;
use crate::map::{Cell, Pose, Shape};
use crate::model::Model;
use crate::support::{Lease, Result};

/// The side of the squares for which a time is kept. Each stands for all layers.
const SIDE: usize = 8;
/// More squares than these are not worth looking through.
const MOST_SQUARES: usize = 1 << 12;

pub(super) struct Vacancies {
    shape: Shape,
    /// No route pays less for each cell of its longer side, or of its two sides together.
    rates: [f64; 2],
    /// How many wirings have gone, and for each square the last to leave it.
    now: u64,
    times: Vec<u64>,
    /// For each net that had the best that the others left it: when that was, and what it cost with its crossings.
    settled: Vec<Option<(u64, f64)>>,
    _lease: Lease,
}

impl Vacancies {
    pub fn new(model: &Model, nets: usize, mut lease: Lease) -> Result<Vacancies> {
        let (shape, (tick, parts)) = (model.shape(), model.pricing.tick());
        // A link may lead anywhere for next to nothing.
        let mut rates = [if model.grid.links.is_empty() { f64::MAX } else { 0.0 }; 2];
        for step in model.motions.iter().map(|motion| motion.first()) {
            let price = model.pricing.least_step(step) as f64 * tick / parts;
            let (rows, cols) = step.heading.offset();
            for (rate, len) in
                rates.iter_mut().zip(lengths(rows.unsigned_abs(), cols.unsigned_abs()))
            {
                *rate = if len > 0.0 { rate.min(price / len) } else { *rate };
            }
        }
        Ok(Vacancies {
            times: lease.zeroed(shape.rows.div_ceil(SIDE) * shape.cols.div_ceil(SIDE))?,
            settled: lease.filled(nets, None)?,
            now: 0,
            _lease: lease,
            shape,
            rates,
        })
    }

    /// Notes that a net has changed its wiring.
    pub fn moved(&mut self, net: usize, old: Option<&Wiring>, new: Option<&Wiring>) {
        self.settled[net] = None;
        // A net that had only its ends gives up nothing by being laid.
        if let Some(old) = old.filter(|old| !old.branches.is_empty() || new.is_none()) {
            self.now += 1;
            for cell in old.claims.iter().map(|spot| spot.0).chain(old.crossable.iter().copied()) {
                let at = self.square(self.place(cell).map(|at| at / SIDE));
                self.times[at] = self.now;
            }
        }
    }

    /// Notes that a net can do no better for now.
    pub fn settle(&mut self, net: usize, cost: f64) {
        self.settled[net] = Some((self.now, cost));
    }

    /// Whether a net may have a cheaper wiring than when it settled.
    pub fn may_gain(&self, net: usize, ends: &[Pose], cost: f64) -> bool {
        let Some((since, _)) = self.settled[net].filter(|&(_, then)| cost <= then) else {
            return true;
        };
        // Any cell of a tree is joined to its start, and any cell of a lone route to its goal too.
        let ends =
            ends[..if ends.len() == 2 { 2 } else { 1 }].iter().map(|end| self.place(end.cell));
        let reach = if self.rates[0] > 0.0 { (cost / self.rates[0]) as usize } else { usize::MAX };
        let [rows, cols] = [(0, self.shape.rows), (1, self.shape.cols)].map(|(axis, len)| {
            let start = ends.clone().next().map_or(0, |start| start[axis]);
            start.saturating_sub(reach) / SIDE..start.saturating_add(reach).min(len - 1) / SIDE + 1
        });
        if since == self.now || rows.len() * cols.len() > MOST_SQUARES {
            return since < self.now;
        }
        let mut squares = rows.flat_map(|row| cols.clone().map(move |col| [row, col]));
        squares.any(|square| {
            self.times[self.square(square)] > since
                && ends.clone().map(|end| self.least_cost(end, square)).sum::<f64>() <= cost
        })
    }

    /// A bound on the cost between a row and column and a square.
    fn least_cost(&self, place: [usize; 2], square: [usize; 2]) -> f64 {
        let [rows, cols] = [0, 1].map(|axis| {
            let first = square[axis] * SIDE;
            place[axis].abs_diff(place[axis].clamp(first, first + SIDE - 1))
        });
        let [longer, both] = lengths(rows, cols);
        (longer * self.rates[0]).max(both * self.rates[1])
    }

    fn place(&self, cell: Cell) -> [usize; 2] {
        let site = self.shape.site(cell);
        [site.row, site.col]
    }

    fn square(&self, [row, col]: [usize; 2]) -> usize {
        row * self.shape.cols.div_ceil(SIDE) + col
    }
}

/// The longer side of an offset, and its two sides together.
fn lengths(rows: usize, cols: usize) -> [f64; 2] {
    [rows.max(cols) as f64, (rows + cols) as f64]
}
