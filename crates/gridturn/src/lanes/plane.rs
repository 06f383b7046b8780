//! Costs in memory: the 8×8 of a tile, and the eight of one line.

use bytemuck::{Pod, Zeroable};
use fearless_simd::Simd;
use prefetch_index::prefetch_index;

use super::{Lane, Row};

/// One cost for each cell of a tile, a row to a vector.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Plane<T>(pub [[T; 8]; 8]);

/// The costs of eight cells in a line.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(crate) struct Line<T>(pub [T; 8]);

impl<T: Lane> Line<T> {
    #[inline(always)]
    pub fn lower<S: Simd>(&mut self, simd: S, costs: T::Row<S>) {
        self.0 = costs.lesser(T::Row::load(simd, &self.0)).lanes();
    }
}

/// The rows of a plane, as vectors.
pub(crate) type Rows<S, T> = [<T as Lane>::Row<S>; 8];

impl<T: Lane> Plane<T> {
    #[inline(always)]
    pub fn filled(value: T) -> Self {
        Plane([[value; 8]; 8])
    }

    #[inline(always)]
    pub fn of<S: Simd>(rows: Rows<S, T>) -> Self {
        let mut plane = Plane::filled(T::INF);
        plane.store(rows, false);
        plane
    }

    /// Has planes brought into the cache, for use a little later.
    #[inline(always)]
    pub fn prefetch(planes: &[Self]) {
        for plane in planes {
            (0..64)
                .step_by(64 / size_of::<T>())
                .for_each(|at| prefetch_index(plane.0.as_flattened(), at));
        }
    }

    // These are plain loops because a closure would not inherit the caller's instruction set.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, transposed: bool) -> Rows<S, T> {
        let mut rows = [T::Row::all(simd, T::INF); 8];
        for (row, lanes) in rows.iter_mut().zip(&self.0) {
            *row = T::Row::load(simd, lanes);
        }
        if transposed { T::Row::transposed(rows) } else { rows }
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, rows: Rows<S, T>, transposed: bool) {
        let rows = if transposed { T::Row::transposed(rows) } else { rows };
        for (lanes, row) in self.0.iter_mut().zip(&rows) {
            *lanes = row.lanes();
        }
    }
}
