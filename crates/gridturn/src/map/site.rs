//! Positions on a map of several layers. Those of a flat map convert into them, on layer 0.

use std::fmt;
use std::str::FromStr;

use super::{Cell, Heading, Pose};
use crate::support::Error;

/// A cell of one layer. As text it is `LAYER:ROW,COL`; layer 0 is left out unless the format is `{:#}`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    /// The layer, counted up from 0.
    pub layer: usize,
    /// The row, counted down from the top.
    pub row: usize,
    /// The column, counted from the left.
    pub col: usize,
}

/// A site and, optionally, the way to face in it. As text it is a [`Site`] and perhaps `,HEADING`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// The layer and the cell.
    pub site: Site,
    /// The way to face; `None` leaves it free.
    pub heading: Option<Heading>,
}

impl Site {
    /// The cell at this row and column of a layer.
    pub const fn new(layer: usize, row: usize, col: usize) -> Site {
        Site { layer, row, col }
    }

    /// The row and the column alone.
    pub const fn cell(self) -> Cell {
        Cell::new(self.row, self.col)
    }

    /// The heading of the step to `other`, if that is one step away.
    pub fn heading_to(self, other: Site) -> Option<Heading> {
        let (rows, cols) = self.cell().offset_to(other.cell());
        match (other.layer.wrapping_sub(self.layer) as isize, rows, cols) {
            (0, ..) => Heading::from_offset(rows, cols),
            (1, 0, 0) => Some(Heading::U),
            (-1, 0, 0) => Some(Heading::D),
            _ => None,
        }
    }
}

impl Position {
    /// The cell and the heading, without the layer.
    pub const fn pose(self) -> Pose {
        Pose { cell: self.site.cell(), heading: self.heading }
    }
}

impl<C: Into<Cell>> From<C> for Site {
    #[inline]
    fn from(cell: C) -> Site {
        let Cell { row, col } = cell.into();
        Site { layer: 0, row, col }
    }
}

impl From<(usize, usize, usize)> for Site {
    fn from((layer, row, col): (usize, usize, usize)) -> Site {
        Site { layer, row, col }
    }
}

impl<P: Into<Pose>> From<P> for Position {
    #[inline]
    fn from(pose: P) -> Position {
        let Pose { cell, heading } = pose.into();
        Position { site: cell.into(), heading }
    }
}

impl From<Site> for Position {
    fn from(site: Site) -> Position {
        Position { site, heading: None }
    }
}

impl From<(usize, usize, usize)> for Position {
    fn from(site: (usize, usize, usize)) -> Position {
        Site::from(site).into()
    }
}

impl From<(usize, usize, usize, Heading)> for Position {
    fn from((layer, row, col, heading): (usize, usize, usize, Heading)) -> Position {
        Position { site: Site { layer, row, col }, heading: Some(heading) }
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.layer > 0 || f.alternate() {
            write!(f, "{}:", self.layer)?;
        }
        self.cell().fmt(f)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.site.fmt(f)?;
        self.heading.map_or(Ok(()), |heading| write!(f, ",{heading}"))
    }
}

/// The layer that a position begins with, or 0, and the rest of it.
fn split_layer(text: &str) -> Result<(usize, &str), Error> {
    let Some((layer, rest)) = text.split_once(':') else { return Ok((0, text)) };
    let layer = layer.trim().trim_start_matches(['(', '[']).parse().map_err(|_| {
        Error::input(format!(
            "{text:?} is not a position: write LAYER:ROW,COL, with whole numbers counted from 0"
        ))
    })?;
    Ok((layer, rest))
}

impl FromStr for Site {
    type Err = Error;

    fn from_str(text: &str) -> Result<Site, Error> {
        let (layer, rest) = split_layer(text)?;
        Ok(Site { layer, ..rest.parse::<Cell>()?.into() })
    }
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Position, Error> {
        let (layer, rest) = split_layer(text)?;
        let Pose { cell, heading } = rest.parse()?;
        Ok(Position { site: Site { layer, ..cell.into() }, heading })
    }
}

/// A list of sites that can also be lent as a slice of cells.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Sites {
    pub cells: Vec<Cell>,
    /// Empty where every site is on layer 0.
    pub layers: Vec<u32>,
}

impl Sites {
    pub fn get(&self, at: usize) -> Site {
        Site {
            layer: self.layers.get(at).map_or(0, |&layer| layer as usize),
            ..self.cells[at].into()
        }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Site> + DoubleEndedIterator + Clone + '_ {
        (0..self.cells.len()).map(|at| self.get(at))
    }
}

impl FromIterator<Site> for Sites {
    fn from_iter<I: IntoIterator<Item = Site>>(sites: I) -> Sites {
        let (mut cells, mut layers) = (Vec::new(), Vec::new());
        for site in sites {
            if site.layer > 0 || !layers.is_empty() {
                layers.resize(cells.len(), 0);
                layers.push(site.layer as u32);
            }
            cells.push(site.cell());
        }
        Sites { cells, layers }
    }
}
