//! Edits to a router's map. After any of them, it answers as a new router on that map would.

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError};

use super::Router;
use crate::map::bits::ones;
use crate::map::{Area, Cell, Heading, Link, Shape, Site, is_weight};
use crate::model::{check_fences_allowed, check_links_allowed};
use crate::support::{Error, Lease, Result};

/// Cells in the order given. Those that follow one another in a row share an entry, so a mask takes little room.
struct Selection {
    /// A cell, and a bit for it and each of the 63 after it.
    entries: Vec<(Cell, u64)>,
    len: usize,
    _lease: Lease,
}

impl Selection {
    /// It is an error if one is off the map.
    fn new(
        shape: Shape,
        sites: impl IntoIterator<Item = impl Into<Site>>,
        mut lease: Lease,
    ) -> Result<Selection> {
        let (mut entries, mut len): (Vec<(Cell, u64)>, _) = (Vec::new(), 0);
        for site in sites {
            let cell = shape.place(site.into())?;
            let (first, bit) = (Cell::new(cell.row, cell.col / 64 * 64), 1 << (cell.col % 64));
            match entries.last_mut() {
                Some((its_first, bits)) if *its_first == first && *bits < bit => *bits |= bit,
                _ => lease.push(&mut entries, (first, bit))?,
            }
            len += 1;
        }
        Ok(Selection { entries, len, _lease: lease })
    }

    fn cells(&self) -> impl Iterator<Item = Cell> {
        self.entries.iter().flat_map(|&(first, bits)| {
            ones(bits).map(move |bit| Cell { col: first.col + bit, ..first })
        })
    }

    /// Boxes that hold all the cells, one for each square of so many to a side that has any.
    fn areas(&self, shape: Shape, side: usize) -> impl Iterator<Item = Area> + use<> {
        let mut areas = BTreeMap::new();
        for &(first, bits) in &self.entries {
            let Site { layer, row, col } = shape.site(first);
            let cols =
                col + bits.trailing_zeros() as usize..col + 64 - bits.leading_zeros() as usize;
            let area = Area { layers: layer..layer + 1, rows: row..row + 1, cols: cols.clone() };
            let area = areas.entry((layer, row / side, col / side)).or_insert(area);
            area.rows = area.rows.start.min(row)..area.rows.end.max(row + 1);
            area.cols = area.cols.start.min(cols.start)..area.cols.end.max(cols.end);
        }
        areas.into_values()
    }
}

/// What an edit has changed.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    Closed,
    Opened,
    Heavier,
    Weights,
    Fenced,
    Unfenced,
    Linked,
    Unlinked,
}

impl Router {
    /// Makes cells walls. If one is off the map, nothing changes.
    ///
    /// Like the other edits, it takes a time that follows the number of cells. The first edit also
    /// copies the walls or the weights if another grid shares them.
    pub fn block(&mut self, cells: impl IntoIterator<Item = impl Into<Site>>) -> Result<()> {
        self.set_open(&self.select(cells)?, false)
    }

    /// Opens cells, each with the weight that it had. If one is off the map, nothing changes.
    pub fn unblock(&mut self, cells: impl IntoIterator<Item = impl Into<Site>>) -> Result<()> {
        self.set_open(&self.select(cells)?, true)
    }

    /// Gives cells a weight, which is finite and 0 or more. A wall stays a wall.
    pub fn set_weight(
        &mut self,
        cells: impl IntoIterator<Item = impl Into<Site>>,
        weight: f64,
    ) -> Result<()> {
        self.weigh(&self.select(cells)?, &[weight])
    }

    /// Gives each cell a weight of its own, in order.
    pub fn set_weights(
        &mut self,
        cells: impl IntoIterator<Item = impl Into<Site>>,
        weights: &[f64],
    ) -> Result<()> {
        let cells = self.select(cells)?;
        if cells.len != weights.len() {
            return Err(Error::input(format!(
                "{} weights do not fit {} cells",
                weights.len(),
                cells.len
            )));
        }
        self.weigh(&cells, weights)
    }

    /// Puts a fence on one side (`E`, `S`, `W` or `N`) of each cell.
    pub fn fence(
        &mut self,
        cells: impl IntoIterator<Item = impl Into<Site>>,
        side: Heading,
    ) -> Result<()> {
        check_fences_allowed(self.rules())?;
        self.set_fences(&self.select(cells)?, side, true)
    }

    /// Takes away the fence on one side of each cell, where there is one.
    pub fn unfence(
        &mut self,
        cells: impl IntoIterator<Item = impl Into<Site>>,
        side: Heading,
    ) -> Result<()> {
        self.set_fences(&self.select(cells)?, side, false)
    }

    /// Adds links. Of two between the same cells, the cheaper stands in each direction; to raise a
    /// price, unlink first. If one is refused, nothing changes.
    pub fn link(&mut self, links: impl IntoIterator<Item = Link>) -> Result<()> {
        check_links_allowed(self.rules())?;
        let (shape, mut lease, mut ways) = (self.model.shape(), self.lease(), Vec::new());
        for link in links {
            link.ways(shape)?.try_for_each(|way| lease.push(&mut ways, way))?;
        }
        let cells =
            self.select(ways.iter().flat_map(|way| [way.0, way.1].map(|cell| shape.site(cell))))?;
        let known = Arc::make_mut(&mut self.model.grid.links);
        ways.into_iter().for_each(|(from, to, cost)| known.add(from, to, cost));
        self.follow(&cells, Change::Linked)
    }

    /// Takes away the links between each pair of cells, in both directions.
    pub fn unlink(
        &mut self,
        pairs: impl IntoIterator<Item = (impl Into<Site>, impl Into<Site>)>,
    ) -> Result<()> {
        let cells =
            self.select(pairs.into_iter().flat_map(|(one, other)| [one.into(), other.into()]))?;
        let (known, mut ends) = (Arc::make_mut(&mut self.model.grid.links), cells.cells());
        while let Some((one, other)) = ends.next().zip(ends.next()) {
            known.remove(one, other);
            known.remove(other, one);
        }
        self.follow(&cells, Change::Unlinked)
    }

    fn select(&self, cells: impl IntoIterator<Item = impl Into<Site>>) -> Result<Selection> {
        // The cells cannot be read a second time, as `making_room` might.
        self.pool.make_room();
        Selection::new(self.model.shape(), cells, self.lease())
    }

    fn set_open(&mut self, cells: &Selection, open: bool) -> Result<()> {
        let mut known = self.model.grid.open.edit()?;
        cells.cells().for_each(|cell| known.set(cell, open));
        self.follow(cells, if open { Change::Opened } else { Change::Closed })
    }

    /// The weights repeat if they are fewer than the cells.
    fn weigh(&mut self, cells: &Selection, weights: &[f64]) -> Result<()> {
        if let Some(weight) = weights.iter().find(|&&weight| !is_weight(weight)) {
            return Err(Error::input(format!(
                "a weight is finite and 0 or more, not {weight}; to close a cell, block it"
            )));
        }
        let mut change = Change::Heavier;
        if cells.len > 0 {
            let (shape, known) = (self.model.shape(), self.model.grid.weights_mut()?);
            for (cell, &weight) in cells.cells().zip(weights.iter().cycle()) {
                if weight < std::mem::replace(&mut known[shape.index(cell)], weight) {
                    change = Change::Weights;
                }
            }
        }
        self.follow(cells, change)
    }

    fn set_fences(&mut self, cells: &Selection, side: Heading, fenced: bool) -> Result<()> {
        self.model.grid.set_fences(cells.cells(), side, fenced)?;
        self.follow(cells, if fenced { Change::Fenced } else { Change::Unfenced })
    }

    /// Brings all that depends on the map up to date, after an edit to some cells.
    fn follow(&mut self, cells: &Selection, change: Change) -> Result<()> {
        let Router { model, pool, regions, prepared } = self;
        pool.drop_landmarks();
        // A router's own landmarks stay true as bounds while no route gets cheaper, and a tick is worth the same.
        let only_hinders =
            matches!(change, Change::Closed | Change::Heavier | Change::Fenced | Change::Unlinked);
        let kept =
            prepared.take().filter(|_| only_hinders).map(|kept| (kept, model.pricing.clone()));
        let is_of_links = matches!(change, Change::Linked | Change::Unlinked);
        let (shape, regions) =
            (model.shape(), regions.get_mut().unwrap_or_else(PoisonError::into_inner));
        let mut areas: Vec<Area> = cells.areas(shape, model.edit_side()).collect();
        if !is_of_links && !matches!(change, Change::Fenced | Change::Unfenced) {
            model.refresh(&mut areas)?;
        }
        for area in &areas {
            pool.forget(model, area);
            if change == Change::Opened && !regions.is_empty() {
                area.cells(shape)
                    .filter(|&cell| model.open().contains(cell))
                    .for_each(|cell| regions.opened(model, cell));
            }
        }
        if is_of_links {
            *regions = Default::default();
        }
        if model.settle(is_of_links) {
            pool.reset();
        }
        *prepared = kept.filter(|(_, before)| before.counts_as(&model.pricing)).map(|kept| kept.0);
        Ok(())
    }
}
