//! A grid, with what its file said about it.

use std::path::PathBuf;

use gridturn::{Cell, Grid, Pose};

use crate::error::{Error, Result};
use crate::message::{Advice, Message, message};
use crate::{Classes, Georef};

/// A grid, its place in the world, and what there is to say about how it was read.
#[derive(Clone, Debug)]
pub struct Map {
    grid: Grid,
    georef: Option<Georef>,
    pub(crate) classes: Option<Classes>,
    notes: Vec<String>,
    /// The same notes, before their options are spelled.
    messages: Vec<Message>,
    pub(crate) sources: Vec<PathBuf>,
    /// As it was read with. It binds the map's queries, routes and pictures too.
    pub(crate) max_memory: Option<u64>,
}

/// How positions are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Coordinates {
    /// `ROW,COL`, counted from 0 at the top left.
    #[default]
    Cells,
    /// `X,Y` in the map's own units.
    World,
}

impl Map {
    /// A map that came from no file. The grid is kept as it is, its cell size included.
    pub fn new(grid: Grid, georef: Option<Georef>) -> Map {
        let (notes, messages, sources) = (Vec::new(), Vec::new(), Vec::new());
        Map { grid, georef, classes: None, notes, messages, sources, max_memory: None }
    }

    /// The cells.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The cells, without the rest.
    pub fn into_grid(self) -> Grid {
        self.grid
    }

    /// Where the map lies in the world, if its file says.
    pub fn georef(&self) -> Option<&Georef> {
        self.georef.as_ref()
    }

    /// What the user should be told: lines that were skipped, other possible readings, and
    /// cells that are not square. Each note names its file.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The notes, with each option that they name as `spell` writes it.
    pub fn notes_worded(&self, spell: impl Fn(&Advice) -> String) -> Vec<String> {
        self.messages.iter().map(|note| note.worded(&spell)).collect()
    }

    /// The key of the legend that gave a cell its meaning, such as `11`, `~` or `other`. There is
    /// none where the legend did not cover the cell, or has more than 255 keys. A cell that a zone
    /// was painted over has the key `zone`.
    pub fn legend_key(&self, cell: impl Into<Cell>) -> Option<&str> {
        self.classes.as_ref()?.key(cell.into())
    }

    /// For the bindings, which keep the parts of a map apart.
    #[doc(hidden)]
    pub fn classes(&self) -> Option<&Classes> {
        self.classes.as_ref()
    }

    #[doc(hidden)]
    #[must_use]
    pub fn with_classes(self, classes: Option<Classes>) -> Map {
        Map { classes, ..self }
    }

    #[doc(hidden)]
    #[must_use]
    pub fn with_sources(self, sources: Vec<PathBuf>) -> Map {
        Map { sources, ..self }
    }

    /// Every file that the map was read from, such as a ROS map and its image.
    pub fn sources(&self) -> &[PathBuf] {
        &self.sources
    }

    /// The cell that holds X,Y. It is an error if that is off the map, or if the map has no
    /// place in the world.
    pub fn cell_at(&self, x: f64, y: f64) -> Result<Cell> {
        let georef = self.world()?;
        let (rows, cols) = (self.grid.rows(), self.grid.cols());
        georef.to_cell(x, y).filter(|cell| cell.row < rows && cell.col < cols).ok_or_else(|| {
            let (left, top) = georef.point(0.0, 0.0);
            let (right, bottom) = georef.point(rows as f64, cols as f64);
            let [left, top, right, bottom] =
                [left, top, right, bottom].map(|v| (v * 1e6).round() / 1e6);
            Error::input(format!(
                "{x},{y} is off the map, whose top-left corner is at {left},{top} and whose \
                 bottom-right is at {right},{bottom}; the order is X,Y"
            ))
        })
    }

    /// Reads `ROW,COL` or `X,Y`, with or without a `,HEADING` after it.
    pub fn parse_pose(&self, text: &str, coordinates: Coordinates) -> Result<Pose> {
        if coordinates == Coordinates::Cells {
            return Ok(text.parse()?);
        }
        let mut parts = text.trim().trim_matches(['(', ')', '[', ']']).splitn(3, ',');
        let mut number = || parts.next().and_then(|part| part.trim().parse().ok());
        let (x, y) = number().zip(number()).ok_or_else(|| {
            Error::input(message![
                format_args!("{text:?} is not a position: with "),
                Advice::named("world"),
                ", write X,Y or X,Y,HEADING",
            ])
        })?;
        Ok(Pose { cell: self.cell_at(x, y)?, heading: parts.next().map(str::parse).transpose()? })
    }

    pub(crate) fn world(&self) -> Result<&Georef> {
        self.georef().ok_or_else(|| {
            Error::input(message![
                Advice::named("world"),
                " needs a map that has coordinates: a ROS map, an ESRI ASCII grid or a GeoTIFF",
            ])
        })
    }

    /// The red, green and blue of each cell, where the map's file has a palette.
    #[cfg_attr(not(feature = "draw"), allow(dead_code))]
    pub(crate) fn palette(&self) -> Option<impl Fn(Cell) -> [u8; 3] + Copy + '_> {
        let classes = self.classes.as_ref().filter(|classes| !classes.colours.is_empty())?;
        Some(|cell| classes.colour(cell).unwrap_or_default())
    }

    /// Puts the map in the world, where it has a place, which gives its cells their size.
    pub(crate) fn placed(self, georef: Option<Georef>) -> Result<Map> {
        let Some(place) = &georef else { return Ok(self) };
        Ok(Map { grid: self.grid.with_cell_size(place.cell_size().0)?, georef, ..self })
    }

    /// The same map with other cells, and with more to say.
    pub(crate) fn repainted(mut self, grid: Grid, notes: Vec<Message>) -> Map {
        let messages = [std::mem::take(&mut self.messages), notes].concat();
        Map { grid, ..self }.with_notes(messages)
    }

    pub(crate) fn with_notes(self, messages: Vec<Message>) -> Map {
        let notes = messages.iter().map(|note| note.worded(Advice::flag)).collect();
        Map { notes, messages, ..self }
    }
}
