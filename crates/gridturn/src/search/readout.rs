//! Reads the costs of whole tiles out of a finished search.

use fearless_simd::{Simd, dispatch};

use super::Search;
use super::ground::turning;
use super::kernel::gather;
use super::lanes::{Lane, Plane, Row};
use super::passes::Feeds;
use super::store::Place;
use crate::error::Result;
use crate::model::Model;
use crate::{Cell, Heading};

impl<T: Lane> Search<T> {
    /// Calls `take` for each tile of a leg that the search touched, in row order, with the tile's corner
    /// and, for each of `headings`, the cost of ending in each cell with that heading.
    pub fn read_ends(
        &self,
        model: &Model,
        leg: usize,
        headings: &[Option<Heading>],
        mut take: impl FnMut(Cell, &mut [Plane<T>]) -> Result<()>,
    ) -> Result<()> {
        let feeds = |&heading| Feeds::new(self.table.last(heading), &self.store.sideways, false);
        let feeds: Vec<Feeds<T>> = headings.iter().map(feeds).collect();
        let mut ends = vec![Plane::filled(T::INF); headings.len()];
        for tile in self.store.in_order(leg) {
            let (corner, turning) = (tile.place.corner(), turning(model, tile.place.corner()));
            dispatch!(self.level, simd => {
                for (end, feeds) in ends.iter_mut().zip(&feeds) {
                    end.store(gather(simd, feeds, &tile.planes, turning), false);
                }
            });
            take(corner, &mut ends)?;
        }
        Ok(())
    }

    /// Calls `take` for each tile and leg where this search meets a `backward` one, with the tile's corner
    /// and the cost of the cheapest route that both enters and leaves each cell.
    pub fn read_joined(
        &self,
        model: &Model,
        backward: &Search<T>,
        legs: usize,
        mut take: impl FnMut(Cell, &Plane<T>) -> Result<()>,
    ) -> Result<()> {
        let joints = self.table.joints(&backward.table);
        let feeds = |(links, &sideways)| Feeds::new(links, &self.store.sideways, sideways);
        let feeds: Vec<Feeds<T>> = joints.iter().zip(&backward.store.sideways).map(feeds).collect();
        for behind in backward.store.used() {
            let place = Place { leg: legs as u32 - 1 - behind.place.leg, ..behind.place };
            if let Some(ahead) = self.store.tile(place) {
                let turning = turning(model, place.corner());
                take(
                    place.corner(),
                    &dispatch!(self.level, simd => join(simd, &feeds, &ahead.planes, &behind.planes, turning)),
                )?;
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn join<S: Simd, T: Lane>(
    simd: S,
    feeds: &[Feeds<T>],
    ahead: &[Plane<T>],
    behind: &[Plane<T>],
    turning: [u64; 2],
) -> Plane<T> {
    // The least sums so far of the upright states, and of the sideways ones.
    let mut least = [[T::Row::all(simd, T::INF); 8]; 2];
    for (feeds, behind) in feeds.iter().zip(behind) {
        let (before, after) = (gather(simd, feeds, ahead, turning), behind.load(simd, false));
        for (row, least) in least[usize::from(feeds.sideways)].iter_mut().enumerate() {
            *least = least.lesser(before[row] + after[row]);
        }
    }
    let [mut upright, sideways] = least;
    for (least, other) in upright.iter_mut().zip(T::Row::transposed(sideways)) {
        *least = least.lesser(other);
    }
    let mut plane = Plane::filled(T::INF);
    plane.store(upright, false);
    plane
}
