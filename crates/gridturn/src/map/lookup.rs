//! What a grid tells of its cells and of itself.

use super::grid::fence_of;
use super::{Bits, Cell, Grid, Heading, Link, Site};

impl Grid {
    /// The number of layers; 1 for a flat map.
    pub fn layers(&self) -> usize {
        self.shape.layers
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.shape.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.shape.cols
    }

    /// Whether the cell is a wall. Everything off the map is one.
    #[inline]
    pub fn is_blocked(&self, cell: impl Into<Site>) -> bool {
        !self.holds(Some(&self.open), cell.into())
    }

    /// Whether turning is forbidden in the cell.
    pub fn is_no_turn(&self, cell: impl Into<Site>) -> bool {
        self.holds(self.no_turn.as_ref(), cell.into())
    }

    /// The flows of a one-way cell, clockwise from east; none for any other cell.
    pub fn one_way(&self, cell: impl Into<Site>) -> impl Iterator<Item = Heading> {
        let site = cell.into();
        let here = self.flows.iter().filter(move |(_, cells)| self.holds(Some(cells), site));
        here.map(|(flow, _)| *flow)
    }

    /// Whether the grid has any fence.
    pub fn has_fences(&self) -> bool {
        self.fences.iter().any(Option::is_some)
    }

    /// Whether the cell has a fence on this side.
    pub fn is_fenced(&self, cell: impl Into<Site>, side: Heading) -> bool {
        let Some((cell, (kind, at))) = self.shape.find(cell.into()).zip(fence_of(side)) else {
            return false;
        };
        self.fences[kind].as_ref().is_some_and(|cells| cells.contains(cell.shifted(at)))
    }

    /// Whether the grid was given weights.
    pub fn has_weights(&self) -> bool {
        self.weights.is_some()
    }

    /// The weight of a cell, or `None` off the map. A wall keeps one for when it is unblocked.
    #[inline]
    pub fn weight(&self, cell: impl Into<Site>) -> Option<f64> {
        let at = self.shape.index(self.shape.find(cell.into())?);
        Some(self.weights.as_ref().map_or(1.0, |weights| weights[at]))
    }

    /// The headings that have weights of their own.
    pub fn weighted_headings(&self) -> impl Iterator<Item = Heading> {
        self.heading_weights.iter().map(|weights| weights.heading)
    }

    /// The factor on the step that leaves a cell with a heading, or `None` off the map.
    pub fn heading_weight(&self, cell: impl Into<Site>, heading: Heading) -> Option<f64> {
        let cell = self.shape.find(cell.into())?;
        Some(self.weights_for(heading).map_or(
            1.0,
            |weights| match weights.allowed.contains(cell) {
                true => weights.factors[self.shape.index(cell)],
                false => f64::INFINITY,
            },
        ))
    }

    /// Whether the grid was given heights.
    pub fn has_elevation(&self) -> bool {
        self.heights.is_some()
    }

    /// The height of a cell, if it has one.
    #[inline]
    pub fn elevation(&self, cell: impl Into<Site>) -> Option<f64> {
        let at = self.shape.index(self.shape.find(cell.into())?);
        Some(self.heights.as_ref()?[at]).filter(|&height| height < f64::MAX)
    }

    /// The links. Two cells that are joined at one price both ways have one, and others one for each way.
    pub fn links(&self) -> impl Iterator<Item = Link> {
        self.links.iter().filter_map(|(from, to, cost)| {
            let ends = (self.shape.site(from), self.shape.site(to));
            match self.links.cost(to, from) == Some(cost) {
                true => (from < to).then(|| Link::new(ends.0, ends.1, cost)),
                false => Some(Link::one_way(ends.0, ends.1, cost)),
            }
        })
    }

    /// The side of a cell in the map's own units; 1 unless it was set.
    pub fn cell_size(&self) -> f64 {
        self.scale.size
    }

    /// The width and the height of a cell on the ground; in degrees, at the map's middle latitude.
    pub fn cell_sides(&self) -> (f64, f64) {
        let (height, width) = self.middle_sides();
        (width, height)
    }

    /// The three numbers of [`Grid::with_degrees`], if the map is in degrees.
    pub fn degrees(&self) -> Option<(f64, f64, f64)> {
        Some((self.scale.top?, self.scale.sides.0, self.scale.sides.1))
    }

    /// The metres in a unit of ground distance; 1 unless it was set.
    pub fn metres_per_unit(&self) -> f64 {
        self.scale.metres
    }

    /// The distance between two layers, if it was set.
    pub fn layer_height(&self) -> Option<f64> {
        self.scale.layer_height
    }

    /// The length on the ground of the step from a cell with a heading.
    pub fn ground_length(&self, from: impl Into<Site>, heading: Heading) -> f64 {
        let middle = from.into().row as f64 + 0.5 + heading.offset().0 as f64 / 2.0;
        self.scale.length(heading, self.scale.sides_at(middle))
    }

    /// About the bytes that its cells, links and markers take.
    pub fn memory(&self) -> u64 {
        let sets = 1
            + self.no_turn.iter().count()
            + self.flows.len()
            + self.fences.iter().flatten().count()
            + self.heading_weights.len();
        let numbers = self.weights.iter().chain(&self.heights).count() + self.heading_weights.len();
        let row = sets * (self.cols().div_ceil(64) + 2) * 8 + numbers * self.cols() * 8;
        let markers = self.starts.cells.len() + self.goals.cells.len();
        row as u64 * self.shape.height() as u64
            + (self.links.bytes() + markers * size_of::<Site>()) as u64
    }

    /// The cells marked as starts.
    pub fn starts(&self) -> &[Cell] {
        &self.starts.cells
    }

    /// The cells marked as goals.
    pub fn goals(&self) -> &[Cell] {
        &self.goals.cells
    }

    /// The starts with their layers.
    pub fn start_sites(&self) -> impl ExactSizeIterator<Item = Site> {
        self.starts.iter()
    }

    /// The goals with their layers.
    pub fn goal_sites(&self) -> impl ExactSizeIterator<Item = Site> {
        self.goals.iter()
    }

    #[inline]
    fn holds(&self, cells: Option<&Bits>, site: Site) -> bool {
        cells.zip(self.shape.find(site)).is_some_and(|(cells, cell)| cells.contains(cell))
    }
}
