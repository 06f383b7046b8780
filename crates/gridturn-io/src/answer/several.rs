//! The answers that are about several routes: matrices, alternatives and layouts.

use gridturn::{Alternatives, Layout, Matrix, Position, Route, Site};

use super::{Answer, Body};

/// A [`Layout`] as plain data, which the Python bindings can make from a pickle.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct LayoutData<'a> {
    pub cost: f64,
    pub nets: Vec<LaidData<'a>>,
    pub failed: Vec<FailedData<'a>>,
    pub crossings: &'a [Site],
}

/// As a [`gridturn::LaidNet`].
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct LaidData<'a> {
    pub name: &'a str,
    pub ends: &'a [Position],
    pub branches: Vec<&'a Route>,
    pub cost: f64,
    pub alone: f64,
}

/// As a [`gridturn::FailedNet`], with its rivals by name.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct FailedData<'a> {
    pub name: &'a str,
    pub ends: &'a [Position],
    pub reason: String,
    pub sites: &'a [Site],
    pub rivals: Vec<&'a str>,
}

impl<'a> LayoutData<'a> {
    /// Those of each net in turn.
    pub(crate) fn branches(&self) -> impl Iterator<Item = &'a Route> {
        self.nets.iter().flat_map(|net| &net.branches).copied()
    }

    /// The ends of the nets that failed, and the cells at issue.
    pub(crate) fn sites_of_failures(&self) -> impl Iterator<Item = Site> {
        let ends = self.failed.iter().flat_map(|net| net.ends).map(|end| end.site);
        ends.chain(self.failed.iter().flat_map(|net| net.sites).copied())
    }
}

impl LaidData<'_> {
    pub(crate) fn steps(&self) -> usize {
        self.branches.iter().map(|branch| branch.steps()).sum()
    }

    pub(crate) fn turns(&self) -> usize {
        self.branches.iter().map(|branch| branch.turns()).sum()
    }

    pub(crate) fn ground_length(&self) -> f64 {
        self.branches.iter().map(|branch| branch.ground_length()).sum()
    }
}

impl<'a> From<&'a Layout> for LayoutData<'a> {
    fn from(layout: &'a Layout) -> LayoutData<'a> {
        let name = |index: &usize| {
            let place = layout.nets().binary_search_by_key(index, |net| net.index());
            Some(layout.nets()[place.ok()?].name())
        };
        let nets = layout.nets().iter().map(|net| LaidData {
            name: net.name(),
            ends: net.ends(),
            branches: net.branches().iter().collect(),
            cost: net.cost(),
            alone: net.alone(),
        });
        let failed = layout.failed().iter().map(|net| FailedData {
            name: net.name(),
            ends: net.ends(),
            reason: net.reason().to_string(),
            sites: net.sites(),
            rivals: net.rivals().iter().filter_map(name).collect(),
        });
        let (cost, crossings) = (layout.cost(), layout.crossings());
        LayoutData { cost, nets: nets.collect(), failed: failed.collect(), crossings }
    }
}

impl<'a> From<&'a Layout> for Answer<'a> {
    fn from(layout: &'a Layout) -> Answer<'a> {
        Answer::layout(layout.into())
    }
}

impl<'a> From<&'a Matrix> for Answer<'a> {
    fn from(matrix: &'a Matrix) -> Answer<'a> {
        Answer::new(Body::Matrix(matrix))
    }
}

/// A list of routes, which [`Answer::with_names`] may name.
impl<'a> From<&'a Alternatives> for Answer<'a> {
    fn from(found: &'a Alternatives) -> Answer<'a> {
        let overlaps = found.overlaps().iter().copied().map(Some);
        Answer::routes(found.routes()).with_overlaps(overlaps, found.apart())
    }
}

impl<'a> Answer<'a> {
    #[doc(hidden)]
    pub fn layout(layout: LayoutData<'a>) -> Answer<'a> {
        Answer::new(Body::Layout(layout))
    }

    /// Makes alternatives of a list of routes.
    #[doc(hidden)]
    #[must_use]
    pub fn with_overlaps(
        mut self,
        overlaps: impl IntoIterator<Item = Option<f64>>,
        apart: f64,
    ) -> Answer<'a> {
        if let Body::Routes(members) = &mut self.body {
            members.iter_mut().zip(overlaps).for_each(|(member, share)| member.overlap = share);
            self.apart = Some(apart);
        }
        self
    }
}
