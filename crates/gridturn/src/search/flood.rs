//! Searches that cover all that they can reach, and are refused early if that plainly cannot fit.

use super::{Attempt, Place, Search, Task};
use crate::lanes::{Lane, Ticks};
use crate::map::{Bits, Cell, Heading};
use crate::model::{Model, Tile};
use crate::support::{Error, Meter, Result};

impl<T: Lane> Search<T> {
    /// Finishes a search that has no targets, but refuses early if that plainly cannot fit.
    pub fn flood(&mut self, task: &Task<'_>, meter: &mut Meter<'_>) -> Attempt<()> {
        let (used, limit) = self.store.lease.used_and_limit();
        let room = limit.saturating_sub(used) / self.store.tile_bytes;
        let (rows, cols) = task.model.shape().tiles();
        if task.limit == Ticks::MAX && (rows * cols) as u64 > room {
            // A search that is still spreading by then will cover all the open floor that it has touched.
            while (self.store.places().len() as u64) < room / 16 {
                if self.advance(task, 16, meter)? {
                    return Ok(());
                }
            }
            if open_floor(task.model, self.store.places(), room + 1, meter)? > room {
                return Err(self
                    .store
                    .whole_map_needs(Error::Memory { needed: used, budget: Some(limit) })
                    .into());
            }
        }
        self.finish(task, meter)
    }
}

/// Counts, up to `most`, the tiles that are joined to some places through tiles in which every step is legal.
fn open_floor(
    model: &Model,
    places: impl Iterator<Item = Place>,
    most: u64,
    meter: &mut Meter<'_>,
) -> Result<u64> {
    let (shape, ways) = (model.shape(), [Heading::E, Heading::S, Heading::W, Heading::N]);
    if !ways.iter().all(|way| model.rules.headings.contains(way)) {
        return Ok(0);
    }
    let (mut seen, mut count) = (Bits::empty(shape)?, 0);
    let (mut seen, mut waiting): (_, Vec<Cell>) =
        (seen.edit()?, places.map(Place::corner).collect());
    while let Some(corner) = waiting.pop().filter(|_| count < most) {
        meter.spend(model.motions.len())?;
        if !shape.contains(corner) || seen.contains(corner) {
            continue;
        }
        seen.set(corner, true);
        let near = model.open().surroundings(corner);
        let is_free = |motion: usize| {
            model.motions[motion].first().heading.rise() != 0
                || model.legal_in(motion, Tile::new(model, corner, &near)) == u64::MAX
        };
        if (0..model.motions.len()).all(is_free) {
            count += 1;
            waiting
                .extend(ways.map(|way| corner.shifted((8 * way.offset().0, 8 * way.offset().1))));
        }
    }
    Ok(count)
}
