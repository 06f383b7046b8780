//! Fields: a cost, a next cell or a nearest end for every cell.

use crate::map::{Heading, Pose, Position, Shape, Site};
use crate::search::FieldValue;
use crate::support::stats::Stats;

/// Costs by cell, and perhaps by end and by heading.
///
/// The axes are the end (only from [`Router::fields`](crate::Router::fields)), the layer (only on a map that has
/// several), the row, the column and the heading (only if asked for).
/// Where there is no route the value is infinity, or an integer type's maximum.
#[derive(Clone, Debug)]
pub struct Field<V = f64> {
    pub(crate) shape: Vec<usize>,
    pub(crate) map: Shape,
    pub(crate) headings: Vec<Heading>,
    /// The ends, and their layers on a map that has several.
    pub(crate) ends: Vec<Pose>,
    pub(crate) layers: Vec<u32>,
    pub(crate) values: Vec<V>,
    pub(crate) stats: Stats,
}

impl<V: FieldValue> Field<V> {
    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The map's number of layers.
    pub fn layers(&self) -> usize {
        self.map.layers
    }

    /// The map's number of rows.
    pub fn rows(&self) -> usize {
        self.map.rows
    }

    /// The map's number of columns.
    pub fn cols(&self) -> usize {
        self.map.cols
    }

    /// The headings along the last axis, clockwise from east; none unless the field is by heading.
    pub fn headings(&self) -> &[Heading] {
        &self.headings
    }

    /// The goals or the starts, blocked ones included.
    pub fn ends(&self) -> &[Pose] {
        &self.ends
    }

    /// The same with their layers.
    pub fn end_positions(&self) -> impl ExactSizeIterator<Item = Position> {
        self.ends.iter().enumerate().map(|(at, pose)| {
            let layer = self.layers.get(at).map_or(0, |&layer| layer as usize);
            Position { site: Site { layer, ..pose.cell.into() }, heading: pose.heading }
        })
    }

    /// All the values, with the last axis varying fastest.
    pub fn values(&self) -> &[V] {
        &self.values
    }

    /// The same, without a copy.
    pub fn into_values(self) -> Vec<V> {
        self.values
    }

    /// The cost at an index with one entry for each axis. `None` if there is no route, or no such index.
    pub fn get(&self, index: &[usize]) -> Option<V> {
        let at = index
            .iter()
            .zip(&self.shape)
            .try_fold(0, |at, (&i, &len)| (i < len).then(|| at * len + i))?;
        Some(self.values[at])
            .filter(|&value| index.len() == self.shape.len() && value != V::NO_ROUTE)
    }

    /// The work that the field took.
    pub fn stats(&self) -> Stats {
        self.stats
    }
}

/// For each cell, or cell and heading, the next cell of a cheapest route to the goals.
///
/// A goal names itself. To follow it never loops, and by heading it gives a cheapest route.
#[derive(Clone, Debug)]
pub struct Flow(pub(crate) Field<u32>);

impl Flow {
    /// The next cell from a position. `None` if there is no route, or no such position: a flow by
    /// heading needs one, and any other takes no notice of it.
    pub fn next(&self, from: impl Into<Position>) -> Option<Site> {
        let (Field { map, headings, values, .. }, from) = (&self.0, from.into());
        let heading = match headings[..] {
            [] => 0,
            _ => headings.iter().position(|&heading| Some(heading) == from.heading)?,
        };
        self.site(values[map.number(map.find(from.site)?) * headings.len().max(1) + heading])
    }

    /// The whole flow, with each next cell as its place in the reading order of the map.
    pub fn numbers(&self) -> &Field<u32> {
        &self.0
    }

    /// The cell that such a number stands for, unless it stands for no route.
    #[inline]
    pub fn site(&self, number: u32) -> Option<Site> {
        let (map, row) = (self.0.map, number as usize / self.0.map.cols);
        ((number as usize) < map.len())
            .then(|| Site::new(row / map.rows, row % map.rows, number as usize % map.cols))
    }
}
