//! What an answer took.

use std::fmt;

use crate::lanes::Level;

/// The engine that gave an answer and the work that it did. As text it is one line for a person.
///
/// A later release may use other engines, and do other work.
#[derive(Clone, Copy, Debug)]
pub struct Stats {
    engine: &'static str,
    work: u64,
    unit: &'static str,
    /// The instruction set and the bits to a lane, for an engine that uses vectors.
    vectors: Option<(Level, u32)>,
    /// What steered the search, beside the distance.
    guide: Option<&'static str>,
}

impl Stats {
    pub(crate) const NO_SEARCH: Stats = Stats::new("none", 0, "searches");

    pub(crate) const fn new(engine: &'static str, work: u64, unit: &'static str) -> Stats {
        Stats { engine, work, unit, vectors: None, guide: None }
    }

    pub(crate) fn on_vectors(self, level: Level, bits: u32) -> Stats {
        Stats { vectors: Some((level, bits)), ..self }
    }

    pub(crate) fn guided_by(self, guide: Option<&'static str>) -> Stats {
        Stats { guide, ..self }
    }

    pub(crate) fn in_unit(self, unit: &'static str) -> Stats {
        Stats { unit, ..self }
    }

    pub(crate) fn with_work(self, work: u64) -> Stats {
        Stats { work, ..self }
    }

    /// The engine's name, such as `sweep`, `bend scan`, `jump points`, `dijkstra` or `wavefront`; `none` where no search was needed.
    pub fn engine(&self) -> &str {
        self.engine
    }

    /// The work done, in the engine's own unit: tile visits, points or states expanded or cells counted.
    pub fn work(&self) -> u64 {
        self.work
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.engine)?;
        if let Some((level, bits)) = self.vectors {
            write!(f, " ({}, {bits}-bit lanes)", level.name())?;
        }
        if let Some(guide) = self.guide {
            write!(f, " with {guide}")?;
        }
        write!(f, ": {} {}", self.work, self.unit)
    }
}
