//! Puts grids on top of one another, and takes a layer out again.

use std::sync::Arc;

use super::grid::HeadingWeights;
use super::{Bits, Grid, Link, Site};
use crate::support::{Error, Result, memory};

impl Grid {
    /// The layers of all these grids in order, with their cells, markers and links. They must have
    /// one size and no elevation. The first gives the size of a cell.
    ///
    /// ```
    /// use gridturn::Grid;
    ///
    /// let floor = Grid::new(1, 2)?.with_blocked(&[false, true])?;
    /// let house = Grid::stack([&Grid::new(1, 2)?, &floor])?;
    /// assert!(house.is_blocked((1, 0, 1)) && !house.is_blocked((0, 0, 1)));
    /// # Ok::<(), gridturn::Error>(())
    /// ```
    pub fn stack<'a>(grids: impl IntoIterator<Item = &'a Grid>) -> Result<Grid> {
        let grids: Vec<&Grid> = grids.into_iter().collect();
        let first = match grids[..] {
            [] => return Err(Error::input("a map has at least one layer")),
            [only] => return Ok(only.clone()),
            [first, ..] => first,
        };
        let layers = grids.iter().map(|grid| grid.layers()).sum();
        let mut stack =
            Grid { scale: first.scale, ..Grid::layered(layers, first.rows(), first.cols())? };
        let (mut starts, mut goals, mut bottom) = (Vec::new(), Vec::new(), 0);
        for grid in grids {
            if (grid.rows(), grid.cols()) != (first.rows(), first.cols()) {
                return Err(Error::input(format!(
                    "layer {bottom} has {}×{} cells, and layer 0 has {}×{}: all layers have one size",
                    grid.rows(),
                    grid.cols(),
                    first.rows(),
                    first.cols()
                )));
            }
            if grid.has_elevation() {
                return Err(Error::input(
                    "elevation does not work with layers: it gives the heights of one sheet",
                ));
            }
            (0..grid.layers())
                .try_for_each(|layer| stack.copy_layer(bottom + layer, grid, layer))?;
            let raised = |site: Site| Site { layer: bottom + site.layer, ..site };
            starts.extend(grid.start_sites().map(raised));
            goals.extend(grid.goal_sites().map(raised));
            stack = stack.with_links(grid.moved_links(|site| Some(raised(site))))?;
            bottom += grid.layers();
        }
        stack.with_marked_sites(starts, goals)
    }

    /// One layer as a flat grid, with the markers and links that lie wholly on it.
    pub fn layer(&self, layer: usize) -> Result<Grid> {
        self.shape.place(Site::new(layer, 0, 0))?;
        if !self.shape.is_layered() {
            return Ok(self.clone());
        }
        let mut flat = Grid { scale: self.scale, ..Grid::new(self.rows(), self.cols())? };
        flat.copy_layer(0, self, layer)?;
        flat.drop_empty_sets();
        let lowered = |site: Site| (site.layer == layer).then_some(Site { layer: 0, ..site });
        flat.with_links(self.moved_links(lowered))?.with_marked_sites(
            self.start_sites().filter_map(lowered),
            self.goal_sites().filter_map(lowered),
        )
    }

    fn moved_links(&self, moved: impl Fn(Site) -> Option<Site>) -> impl Iterator<Item = Link> {
        self.links.iter().filter_map(move |(from, to, cost)| {
            Some(Link::one_way(moved(self.shape.site(from))?, moved(self.shape.site(to))?, cost))
        })
    }

    /// Takes the cells of a layer from one of another grid. All that the layer has must be as in a new grid.
    fn copy_layer(&mut self, layer: usize, other: &Grid, its_layer: usize) -> Result<()> {
        let shape = self.shape;
        let (top, its_top, len) =
            (layer * shape.pitch, its_layer * shape.pitch, shape.rows * shape.cols);
        let copy =
            |ours: &mut Bits, theirs: &Bits| ours.copy_rows(top, theirs, its_top, shape.rows);
        let copy_values = |ours: &mut [f64], theirs: &[f64]| {
            ours[top * shape.cols..][..len].copy_from_slice(&theirs[its_top * shape.cols..][..len]);
        };
        copy(&mut self.open, &other.open)?;
        let ours = self.fences.iter_mut().chain([&mut self.no_turn]);
        for (ours, theirs) in ours.zip(other.fences.iter().chain([&other.no_turn])) {
            if let Some(theirs) = theirs {
                let mut cells = ours.take().map_or_else(|| Bits::empty(shape), Ok)?;
                copy(&mut cells, theirs)?;
                *ours = Some(cells);
            }
        }
        for (flow, theirs) in &other.flows {
            let at = self.flows.partition_point(|(other, _)| other < flow);
            if self.flows.get(at).is_none_or(|(other, _)| other != flow) {
                self.flows.insert(at, (*flow, Bits::empty(shape)?));
            }
            copy(&mut self.flows[at].1, theirs)?;
        }
        if let Some(theirs) = &other.weights {
            copy_values(self.weights_mut()?, theirs);
        }
        for theirs in &other.heading_weights {
            let heading = theirs.heading;
            let at = self.heading_weights.partition_point(|ours| ours.heading < heading);
            if self.weights_for(heading).is_none() {
                let factors = Arc::new(memory::filled(shape.height() * shape.cols, 1.0)?);
                self.heading_weights
                    .insert(at, HeadingWeights { heading, allowed: Bits::full(shape)?, factors });
            }
            let ours = &mut self.heading_weights[at];
            copy(&mut ours.allowed, &theirs.allowed)?;
            copy_values(memory::unshared(&mut ours.factors)?, &theirs.factors);
        }
        Ok(())
    }
}
