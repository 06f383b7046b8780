//! Positions on a flat grid, with and without a heading.

use std::fmt;
use std::str::FromStr;

use super::Heading;
use crate::support::Error;

/// A change of row and of column.
pub(crate) type Offset = (isize, isize);

/// A position on a grid, counted from 0 with row 0 at the top. As text it is `ROW,COL`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// The row, counted down from the top.
    pub row: usize,
    /// The column, counted from the left.
    pub col: usize,
}

impl Cell {
    /// The cell at this row and column.
    pub const fn new(row: usize, col: usize) -> Cell {
        Cell { row, col }
    }

    /// A cell above or left of the map wraps to a huge index, so one comparison finds it off the map.
    #[inline(always)]
    pub(crate) fn shifted(self, (rows, cols): Offset) -> Cell {
        Cell::new(self.row.wrapping_add_signed(rows), self.col.wrapping_add_signed(cols))
    }

    #[inline(always)]
    pub(crate) fn back(self, (rows, cols): Offset) -> Cell {
        self.shifted((-rows, -cols))
    }

    pub(crate) fn offset_to(self, other: Cell) -> Offset {
        (other.row.wrapping_sub(self.row) as isize, other.col.wrapping_sub(self.col) as isize)
    }
}

/// A cell and, optionally, the way to face in it. As text it is `ROW,COL` or `ROW,COL,HEADING`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pose {
    /// The position.
    pub cell: Cell,
    /// The way to face; `None` leaves it free.
    pub heading: Option<Heading>,
}

impl From<(usize, usize)> for Cell {
    fn from((row, col): (usize, usize)) -> Cell {
        Cell { row, col }
    }
}

impl From<Cell> for Pose {
    fn from(cell: Cell) -> Pose {
        let heading = None;
        Pose { cell, heading }
    }
}

impl From<(usize, usize)> for Pose {
    fn from(cell: (usize, usize)) -> Pose {
        Cell::from(cell).into()
    }
}

impl From<(usize, usize, Heading)> for Pose {
    fn from((row, col, heading): (usize, usize, Heading)) -> Pose {
        Pose { cell: Cell { row, col }, heading: Some(heading) }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.row, self.col)
    }
}

impl fmt::Display for Pose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.heading {
            Some(heading) => write!(f, "{},{heading}", self.cell),
            None => write!(f, "{}", self.cell),
        }
    }
}

impl FromStr for Pose {
    type Err = Error;

    fn from_str(text: &str) -> Result<Pose, Error> {
        let refusal = || {
            Error::input(format!(
                "{text:?} is not a position: write ROW,COL or ROW,COL,HEADING, \
                 with whole numbers counted from 0"
            ))
        };
        let mut parts = text.trim().trim_matches(['(', ')', '[', ']']).split(',');
        let mut index = || parts.next().and_then(|part| part.trim().parse().ok());
        let cell = index().zip(index()).ok_or_else(refusal)?.into();
        let heading = parts.next().map(str::parse).transpose()?;
        match parts.next() {
            None => Ok(Pose { cell, heading }),
            Some(_) => Err(refusal()),
        }
    }
}

impl FromStr for Cell {
    type Err = Error;

    fn from_str(text: &str) -> Result<Cell, Error> {
        let pose: Pose = text.parse()?;
        match pose.heading {
            None => Ok(pose.cell),
            Some(_) => {
                Err(Error::input(format!("{text:?} has a heading where only ROW,COL is wanted")))
            }
        }
    }
}
