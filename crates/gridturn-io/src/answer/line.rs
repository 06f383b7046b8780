//! Lists of cells on any layer, and the lines that routes make of them.

use std::borrow::Cow;

use gridturn::{Cell, Move, Route, Site};

use super::CheckData;

/// Sites whose cells may be borrowed, so that a flat map pays nothing for layers.
#[derive(Clone, Debug)]
pub(crate) struct Sites<'a> {
    pub cells: Cow<'a, [Cell]>,
    /// Empty where all are on layer 0.
    layers: Vec<usize>,
}

impl<'a> Sites<'a> {
    pub fn flat(cells: &'a [Cell]) -> Sites<'a> {
        Sites { cells: cells.into(), layers: Vec::new() }
    }

    /// `cells` are those of the `sites`.
    pub fn new(cells: Cow<'a, [Cell]>, sites: impl Iterator<Item = Site> + Clone) -> Sites<'a> {
        let layers = sites.map(|site| site.layer);
        let is_flat = layers.clone().all(|layer| layer == 0);
        Sites { cells, layers: if is_flat { Vec::new() } else { layers.collect() } }
    }

    pub fn copied(sites: impl Iterator<Item = Site> + Clone) -> Sites<'a> {
        Sites::new(sites.clone().map(Site::cell).collect(), sites)
    }

    pub fn is_layered(&self) -> bool {
        !self.layers.is_empty()
    }

    pub fn get(&self, at: usize) -> Site {
        Site { layer: self.layers.get(at).copied().unwrap_or(0), ..self.cells[at].into() }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Site> + Clone + '_ {
        (0..self.cells.len()).map(|at| self.get(at))
    }

    /// The place of the first that is not before `site`. They must be in reading order.
    pub fn first_from(&self, site: Site) -> usize {
        let Site { layer, .. } = site;
        let [start, end] = match self.is_layered() {
            true => [layer, layer + 1].map(|layer| self.layers.partition_point(|&it| it < layer)),
            false if layer == 0 => [0, self.cells.len()],
            false => [self.cells.len(); 2],
        };
        start + self.cells[start..end].partition_point(|&cell| cell < site.cell())
    }
}

/// A route, a sample, or cells that were checked and may be neither on the map nor joined.
#[derive(Clone, Copy)]
pub(crate) enum Line<'a> {
    Route(&'a Route),
    Checked(&'a CheckData<'a>),
}

impl<'a> Line<'a> {
    pub fn cells(self) -> &'a [Cell] {
        match self {
            Line::Route(route) => route.cells(),
            Line::Checked(check) => &check.sites.cells,
        }
    }

    pub fn sites(self) -> impl Iterator<Item = Site> + Clone + 'a {
        let (route, checked) = match self {
            Line::Route(route) => (Some(route.sites()), None),
            Line::Checked(check) => (None, Some(check.sites.iter())),
        };
        route.into_iter().flatten().chain(checked.into_iter().flatten())
    }

    /// What leads from each cell to the next.
    pub fn moves(self) -> &'a [Move] {
        match self {
            Line::Route(route) => route.moves(),
            Line::Checked(check) => &check.moves,
        }
    }
}
