//! The map: walls, weights, fences, links, heights and special cells.

use std::fmt;
use std::sync::Arc;

use super::{Bits, Cell, Heading, Link, Links, Offset, Scale, Shape, Site, Sites};
use crate::support::{Error, Result, memory};

/// A rectangle of cells, each a wall or open, or several layers of such.
///
/// Masks and weights hold one value for each cell in reading order: layer by layer, and row by
/// row. A clone shares the cells until one of the two is edited.
///
/// ```
/// use gridturn::{Grid, Heading};
///
/// let grid = Grid::new(2, 2)?
///     .with_blocked(&[false, true, false, false])?
///     .with_one_way(Heading::E, &[false, false, true, true])?;
/// assert!(grid.is_blocked((0, 1)));
/// # Ok::<(), gridturn::Error>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Grid {
    pub(crate) shape: Shape,
    pub(crate) scale: Scale,
    pub(crate) open: Bits,
    pub(crate) no_turn: Option<Bits>,
    pub(crate) flows: Vec<(Heading, Bits)>,
    /// The cells with a fence on their east side, and those with one on their south side.
    pub(crate) fences: [Option<Bits>; 2],
    pub(crate) weights: Option<Arc<Vec<f64>>>,
    pub(crate) heading_weights: Vec<HeadingWeights>,
    pub(crate) heights: Option<Arc<Vec<f64>>>,
    pub(crate) links: Arc<Links>,
    pub(super) starts: Sites,
    pub(super) goals: Sites,
}

/// A factor on the step that leaves each cell one way.
#[derive(Clone, PartialEq)]
pub(crate) struct HeadingWeights {
    pub heading: Heading,
    /// The cells whose factor is finite. The others have 1 in its place.
    pub allowed: Bits,
    pub factors: Arc<Vec<f64>>,
}

impl Grid {
    /// A grid of open cells of weight 1.
    ///
    /// It needs at least one cell, and may have 2²⁴ to a side and four billion in all.
    pub fn new(rows: usize, cols: usize) -> Result<Grid> {
        Grid::layered(1, rows, cols)
    }

    /// The same with several layers of one size. A grid of one layer is flat.
    pub fn layered(layers: usize, rows: usize, cols: usize) -> Result<Grid> {
        let shape = Shape::new(layers, rows, cols)?;
        Ok(Grid {
            shape,
            scale: Scale::UNIT,
            open: Bits::full(shape)?,
            no_turn: None,
            flows: Vec::new(),
            fences: [None, None],
            weights: None,
            heading_weights: Vec::new(),
            heights: None,
            links: Arc::default(),
            starts: Sites::default(),
            goals: Sites::default(),
        })
    }

    /// Adds a wall wherever `mask` is true.
    pub fn with_blocked(mut self, mask: &[bool]) -> Result<Grid> {
        self.shape.check_len("blocked mask", mask.len())?;
        self.open.set_all(self.shape, mask, false)?;
        Ok(self)
    }

    /// Sets the weights. An infinite weight makes a wall.
    ///
    /// A negative weight or a NaN is an error, except on a cell that is already a wall. A wall
    /// that has no usable weight gets 1, in case it is unblocked later.
    pub fn with_weights(mut self, weights: Vec<f64>) -> Result<Grid> {
        let (shape, mut open) = (self.shape, self.open.edit()?);
        self.weights = Some(mended(shape, "weights", weights, is_weight, |cell, weight| {
            if weight != f64::INFINITY && open.contains(cell) {
                return Err(Error::input(format!(
                    "the weight at {} is {weight}: a weight is 0 or more, \
                     and a value that stands for a wall must be declared as no-data",
                    shape.name(cell)
                )));
            }
            open.set(cell, false);
            Ok(1.0)
        })?);
        Ok(self)
    }

    /// Sets a factor on the step that leaves each cell with this heading, for wind, currents or ledges.
    /// An infinite factor forbids the step. A negative one or a NaN is an error, except on a wall.
    pub fn with_heading_weights(mut self, heading: Heading, factors: Vec<f64>) -> Result<Grid> {
        let (shape, mut allowed) = (self.shape, Bits::full(self.shape)?);
        let mut cells = allowed.edit()?;
        let factors = mended(shape, "heading weights", factors, is_weight, |cell, factor| {
            if factor != f64::INFINITY && self.open.contains(cell) {
                return Err(Error::input(format!(
                    "the weight for heading {heading} at {} is {factor}: it is 0 or more, or infinite to forbid the step",
                    shape.name(cell)
                )));
            }
            cells.set(cell, factor != f64::INFINITY);
            Ok(1.0)
        })?;
        self.heading_weights.retain(|other| other.heading != heading);
        self.heading_weights.push(HeadingWeights { heading, allowed, factors });
        self.heading_weights.sort_unstable_by_key(|weights| weights.heading);
        Ok(self)
    }

    /// Sets the height of each cell, in the units of ground distances. A cell whose height is NaN or
    /// infinite becomes a wall, and keeps no height: if it is unblocked, no step with a grade reaches it.
    pub fn with_elevation(mut self, heights: Vec<f64>) -> Result<Grid> {
        if self.shape.is_layered() {
            return Err(Error::input(
                "elevation does not work with layers: it gives the heights of one sheet",
            ));
        }
        let mut open = self.open.edit()?;
        self.heights =
            Some(mended(self.shape, "elevation", heights, f64::is_finite, |cell, _| {
                open.set(cell, false);
                Ok(f64::MAX)
            })?);
        Ok(self)
    }

    /// Forbids turning wherever `mask` is true.
    pub fn with_no_turn(mut self, mask: &[bool]) -> Result<Grid> {
        let earlier = self.no_turn.take();
        self.no_turn = self.marked("no-turn mask", mask, earlier)?;
        Ok(self)
    }

    /// Makes cells one-way wherever `mask` is true: no step may leave, enter or pass through
    /// them at more than 90° to `flow`. A cell with several flows is bound by each of them.
    pub fn with_one_way(mut self, flow: Heading, mask: &[bool]) -> Result<Grid> {
        let known = self.flows.iter().position(|(other, _)| *other == flow);
        let earlier = known.map(|at| self.flows.remove(at).1);
        let cells = self.marked("one-way mask", mask, earlier)?;
        self.flows.extend(cells.map(|cells| (flow, cells)));
        self.flows.sort_unstable_by_key(|(flow, _)| *flow);
        Ok(self)
    }

    /// Makes cells open, and neither no-turn nor one-way, wherever `mask` is true. Their weights stay.
    pub fn with_plain(mut self, mask: &[bool]) -> Result<Grid> {
        self.shape.check_len("mask", mask.len())?;
        self.open.set_all(self.shape, mask, true)?;
        for cells in self.no_turn.iter_mut().chain(self.flows.iter_mut().map(|(_, cells)| cells)) {
            cells.set_all(self.shape, mask, false)?;
        }
        self.drop_empty_sets();
        Ok(self)
    }

    /// Adds a fence on one side (`E`, `S`, `W` or `N`) of each cell where `mask` is true. A fence is a
    /// thin wall between two cells, closed both ways, so one along the map's edge is left out.
    pub fn with_fences(mut self, side: Heading, mask: &[bool]) -> Result<Grid> {
        let shape = self.shape;
        shape.check_len("fence mask", mask.len())?;
        let cells = shape.whole().cells(shape).zip(mask).filter(|(_, fenced)| **fenced);
        self.set_fences(cells.map(|(cell, _)| cell), side, true)?;
        Ok(self)
    }

    /// Adds links. Of two between the same cells, the cheaper stands in each direction.
    pub fn with_links(mut self, links: impl IntoIterator<Item = Link>) -> Result<Grid> {
        let known = Arc::make_mut(&mut self.links);
        for link in links {
            link.ways(self.shape)?.for_each(|(from, to, cost)| known.add(from, to, cost));
        }
        Ok(self)
    }

    /// Sets the side of a square cell in the map's own units, which are those of every ground distance.
    pub fn with_cell_size(mut self, size: f64) -> Result<Grid> {
        self.scale.size = above_zero("cell size", size)?;
        (self.scale.sides, self.scale.top) = ((size, size), None);
        Ok(self)
    }

    /// Gives cells that are not square their width and height on the ground. [`Grid::cell_size`] stays.
    pub fn with_cell_sides(mut self, width: f64, height: f64) -> Result<Grid> {
        self.scale.sides = (above_zero("cell height", height)?, above_zero("cell width", width)?);
        self.scale.top = None;
        Ok(self)
    }

    /// Says that the map is in degrees: the latitude of its top edge, and the change of latitude in
    /// a row (negative where north is up) and of longitude in a column. Ground distances are then
    /// metres on the WGS 84 ellipsoid. [`Grid::cell_size`] stays.
    pub fn with_degrees(mut self, top: f64, per_row: f64, per_col: f64) -> Result<Grid> {
        let width = above_zero("cell width", per_col.abs())?;
        above_zero("cell height", per_row.abs())?;
        let centres = [0.5, self.rows() as f64 - 0.5].map(|row| top + row * per_row);
        if let Some(latitude) =
            centres.iter().find(|latitude| !(0.0..=90.0 + 1e-6).contains(&latitude.abs()))
        {
            return Err(Error::input(format!(
                "the map is in degrees, yet has cells at latitude {latitude}"
            )));
        }
        (self.scale.sides, self.scale.top, self.scale.metres) = ((per_row, width), Some(top), 1.0);
        Ok(self)
    }

    /// Says how many metres a unit of ground distance is, such as 0.3048 for feet. Walking times read it.
    pub fn with_metres_per_unit(mut self, metres: f64) -> Result<Grid> {
        self.scale.metres = above_zero("length of a unit", metres)?;
        Ok(self)
    }

    /// Sets the distance on the ground between two layers, which is otherwise one cell. Clearance and
    /// standoff then reach across layers.
    pub fn with_layer_height(mut self, height: f64) -> Result<Grid> {
        self.scale.layer_height = Some(above_zero("layer height", height)?);
        Ok(self)
    }

    /// Marks the starts and the goals that a query uses where it names none.
    pub fn with_markers(self, starts: &[Cell], goals: &[Cell]) -> Result<Grid> {
        self.with_marked_sites(starts.iter().copied(), goals.iter().copied())
    }

    /// The same on any layer.
    pub fn with_marked_sites(
        mut self,
        starts: impl IntoIterator<Item = impl Into<Site>>,
        goals: impl IntoIterator<Item = impl Into<Site>>,
    ) -> Result<Grid> {
        let shape = self.shape;
        let placed = |site: Site| shape.place(site).map(|_| site);
        self.starts = starts.into_iter().map(Into::into).map(placed).collect::<Result<_>>()?;
        self.goals = goals.into_iter().map(Into::into).map(placed).collect::<Result<_>>()?;
        Ok(self)
    }

    /// The height and the width of a cell on the ground, halfway down the map.
    pub(crate) fn middle_sides(&self) -> (f64, f64) {
        self.scale.sides_at(self.rows() as f64 / 2.0)
    }

    #[inline]
    pub(crate) fn weights_for(&self, heading: Heading) -> Option<&HeadingWeights> {
        self.heading_weights.iter().find(|weights| weights.heading == heading)
    }

    /// The fences that a straight step with this heading may cross, and where from its cell to look in them.
    #[inline(always)]
    pub(crate) fn fences_across(&self, side: Heading) -> Option<(&Bits, Offset)> {
        let (kind, at) = fence_of(side)?;
        Some((self.fences[kind].as_ref()?, at))
    }

    pub(crate) fn set_fences(
        &mut self,
        cells: impl Iterator<Item = Cell>,
        side: Heading,
        fenced: bool,
    ) -> Result<()> {
        let (kind, at) = fence_of(side).ok_or_else(|| {
            Error::input(format!("a fence is on the side E, S, W or N of a cell, not {side}"))
        })?;
        let shape = self.shape;
        let is_inner = |&cell: &Cell| {
            let Site { layer, row, col } = shape.site(cell);
            shape
                .find(Site { layer, ..Cell::new(row, col).shifted(side.offset()).into() })
                .is_some()
        };
        let mut cells = cells.filter(is_inner).peekable();
        if fenced && cells.peek().is_some() && self.fences[kind].is_none() {
            self.fences[kind] = Some(Bits::empty(shape)?);
        }
        if let Some(fences) = &mut self.fences[kind] {
            let mut fences = fences.edit()?;
            cells.for_each(|cell| fences.set(cell.shifted(at), fenced));
        }
        self.fences[kind].take_if(|fences| !fenced && fences.is_empty());
        Ok(())
    }

    pub(super) fn drop_empty_sets(&mut self) {
        self.flows.retain(|(_, cells)| !cells.is_empty());
        self.fences
            .iter_mut()
            .chain([&mut self.no_turn])
            .for_each(|cells| drop(cells.take_if(|cells| cells.is_empty())));
    }

    /// The weights for editing, made on first use.
    pub(crate) fn weights_mut(&mut self) -> Result<&mut [f64]> {
        memory::unshared(match &mut self.weights {
            Some(weights) => weights,
            none => {
                none.insert(Arc::new(memory::filled(self.shape.height() * self.shape.cols, 1.0)?))
            }
        })
    }

    /// An empty set is left out, so that a search pays nothing for it.
    fn marked(&self, what: &str, mask: &[bool], earlier: Option<Bits>) -> Result<Option<Bits>> {
        self.shape.check_len(what, mask.len())?;
        let mut cells = earlier.map_or_else(|| Bits::empty(self.shape), Ok)?;
        cells.set_all(self.shape, mask, true)?;
        Ok((!cells.is_empty()).then_some(cells))
    }
}

/// Which of a grid's two sets holds the fence on a side of a cell, and under which neighbour.
#[inline(always)]
pub(super) fn fence_of(side: Heading) -> Option<(usize, Offset)> {
    match side {
        Heading::E => Some((0, (0, 0))),
        Heading::W => Some((0, (0, -1))),
        Heading::S => Some((1, (0, 0))),
        Heading::N => Some((1, (-1, 0))),
        _ => None,
    }
}

/// Lays values out on the sheet, with what `mend` gives in place of each that is not `usable`.
fn mended(
    shape: Shape,
    what: &str,
    values: Vec<f64>,
    usable: impl Fn(f64) -> bool,
    mut mend: impl FnMut(Cell, f64) -> Result<f64>,
) -> Result<Arc<Vec<f64>>> {
    let mut values = shape.laid_out(what, values)?;
    for (row, values) in values.chunks_mut(shape.cols).enumerate() {
        // A test of the whole row vectorises, and most rows pass it.
        if !values.iter().fold(true, |all, &value| all & usable(value)) {
            for (col, value) in values.iter_mut().enumerate().filter(|(_, value)| !usable(**value))
            {
                *value = mend(Cell::new(row, col), *value)?;
            }
        }
    }
    Ok(Arc::new(values))
}

fn above_zero(what: &str, value: f64) -> Result<f64> {
    match value > 0.0 && value.is_finite() {
        true => Ok(value),
        false => Err(Error::input(format!("the {what} must be above 0, not {value}"))),
    }
}

pub(crate) fn is_weight(value: f64) -> bool {
    (0.0..f64::INFINITY).contains(&value)
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut grid = f.debug_struct("Grid");
        if self.shape.is_layered() {
            grid.field("layers", &self.layers());
        }
        grid.field("rows", &self.rows()).field("cols", &self.cols()).finish_non_exhaustive()
    }
}
