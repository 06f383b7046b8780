//! A grid, with what its file said about it.

use std::path::PathBuf;

use gridturn::{Cell, Grid, Heading, Measure, Rules, Site};

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::message::{Advice, Message, NoteList, message};
use crate::{Classes, Georef};

/// A grid, its place in the world, and what there is to say about how it was read.
#[derive(Clone, Debug)]
pub struct Map {
    grid: Grid,
    georef: Option<Georef>,
    pub(crate) classes: Option<Classes>,
    notes: NoteList,
    pub(crate) sources: Vec<PathBuf>,
    /// As it was read with. It binds the map's queries, routes and pictures too.
    pub(crate) max_memory: Option<u64>,
    /// Those that an angle may take.
    pub(crate) headings: Vec<Heading>,
}

impl Map {
    /// A map that came from no file. The grid is kept as it is, its cell size included.
    pub fn new(grid: Grid, georef: Option<Georef>) -> Map {
        let (notes, sources) = Default::default();
        let headings = Heading::ALL.to_vec();
        Map { grid, georef, classes: None, notes, sources, max_memory: None, headings }
    }

    /// Readies the map for use under some rules. An angle in a position then takes one of their
    /// headings, and the notes leave out what the rules have seen to.
    #[must_use]
    pub fn with_rules(mut self, rules: &Rules) -> Map {
        if let Some(note) = self.note_on_sides().filter(|_| rules.measure() == Measure::Ground) {
            let all = std::mem::take(&mut self.notes).into_messages();
            self.add_notes(all.into_iter().filter(|other| !other.ends_with(&note)));
        }
        Map { headings: rules.headings().to_vec(), ..self }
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
        self.notes.with_flags()
    }

    /// The notes, with each option that they name as `spell` writes it.
    pub fn notes_worded(&self, spell: impl Fn(&Advice) -> String) -> Vec<String> {
        self.notes.worded(spell)
    }

    /// The key of the legend that gave a cell its meaning, such as `11`, `~` or `other`. There is
    /// none where the legend did not cover the cell, or has more than 255 keys. A cell that a zone
    /// was painted over has the key `zone`.
    pub fn legend_key(&self, cell: impl Into<Site>) -> Option<&str> {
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

    /// The grid must have as many rows and columns as the one that it replaces.
    #[doc(hidden)]
    #[must_use]
    pub fn with_grid(self, grid: Grid) -> Map {
        Map { grid, ..self }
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

    /// About how many bytes of memory the map holds.
    pub fn bytes_held(&self) -> u64 {
        self.grid.memory() + self.classes.as_ref().map_or(0, |classes| classes.of_cell.len() as u64)
    }

    /// What a file that goes with the map may take. What is free already leaves the map out.
    pub(crate) fn budget(&self) -> Result<Budget> {
        let budget = Budget::new(self.max_memory);
        budget.take(self.max_memory.map_or(0, |_| self.bytes_held()), || true)?;
        Ok(budget)
    }

    /// The red, green and blue of each cell, where the map's file has a palette.
    #[cfg_attr(not(feature = "draw"), allow(dead_code))]
    pub(crate) fn palette(&self) -> Option<impl Fn(Cell) -> [u8; 3] + Copy + '_> {
        let classes = self.classes.as_ref().filter(|classes| !classes.colours.is_empty())?;
        Some(|cell: Cell| classes.colour(cell.into()).unwrap_or_default())
    }

    /// Puts the map in the world, where it has a place, which gives its cells their size.
    #[doc(hidden)]
    pub fn placed(self, georef: Option<Georef>) -> Result<Map> {
        let Some(place) = &georef else { return Ok(self) };
        Ok(Map { grid: place.scale(self.grid)?, georef, ..self })
    }

    /// Gives the cells a size, unless the map's coordinates have given them another.
    #[doc(hidden)]
    pub fn with_cell_size(self, size: f64) -> Result<Map> {
        match self.georef().map(|georef| georef.cell_size().0) {
            None => self.edited(|grid| grid.with_cell_size(size)),
            Some(own) if (own - size).abs() <= 1e-6 * own => Ok(self),
            Some(own) => Err(Error::input(message![
                Advice::numeric("cell-size", size),
                format_args!(
                    " is for a map without coordinates, and this one's make its cells {own} wide"
                ),
            ])),
        }
    }

    pub(crate) fn edited(
        self,
        edit: impl FnOnce(Grid) -> Result<Grid, gridturn::Error>,
    ) -> Result<Map> {
        Ok(Map { grid: edit(self.grid)?, ..self })
    }

    pub(crate) fn add_notes(&mut self, messages: impl IntoIterator<Item = Message>) {
        self.notes.extend(messages);
    }

    /// Takes the notes and the sources of a file whose cells have become part of this map.
    pub(crate) fn take_in(&mut self, part: Map) {
        self.add_notes(part.notes.into_messages());
        self.sources.extend(part.sources);
    }
}
