//! Matrices and layouts as JSON.

use gridturn::{Matrix, Position};
use serde::Serialize;

use super::{Form, List, Place, Pose};
use crate::answer::{FailedData, LaidData, LayoutData};

#[derive(Serialize)]
pub(super) struct Costs<'a> {
    from: List<'a, Place>,
    to: List<'a, Place>,
    costs: List<'a, &'a [f64]>,
}

#[derive(Serialize)]
pub(super) struct Nets<'a> {
    cost: f64,
    nets: List<'a, Laid<'a>>,
    crossings: List<'a, Place>,
    failed: List<'a, &'a str>,
    failures: List<'a, Failure<'a>>,
}

#[derive(Serialize)]
struct Laid<'a> {
    name: &'a str,
    cost: f64,
    alone: f64,
    steps: usize,
    turns: usize,
    ground_length: f64,
    ends: List<'a, Place>,
    branches: List<'a, List<'a, Place>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    poses: Option<Vec<List<'a, Pose>>>,
}

#[derive(Serialize)]
struct Failure<'a> {
    name: &'a str,
    reason: &'a str,
    ends: List<'a, Place>,
    cells: List<'a, Place>,
    rivals: &'a [&'a str],
}

impl<'a> Form<'a> {
    pub(super) fn matrix(self, matrix: &'a Matrix) -> Costs<'a> {
        let costs = List::of(move || matrix.values().chunks(matrix.goals().len()));
        Costs { from: self.ends(matrix.starts()), to: self.ends(matrix.goals()), costs }
    }

    pub(super) fn layout(self, layout: &'a LayoutData) -> Nets<'a> {
        Nets {
            cost: layout.cost,
            nets: List::of(move || layout.nets.iter().map(move |net| self.laid(net))),
            crossings: self.cells(layout.crossings.iter().copied()),
            failed: List::of(move || layout.failed.iter().map(|net| net.name)),
            failures: List::of(move || layout.failed.iter().map(move |net| self.failure(net))),
        }
    }

    fn laid(self, net: &'a LaidData) -> Laid<'a> {
        Laid {
            name: net.name,
            cost: net.cost,
            alone: net.alone,
            steps: net.steps(),
            turns: net.turns(),
            ground_length: net.ground_length(),
            ends: self.ends(net.ends),
            branches: List::of(move || net.branches.iter().map(move |it| self.cells(it.sites()))),
            poses: net.branches.iter().map(|branch| self.poses(branch)).collect(),
        }
    }

    fn failure(self, net: &'a FailedData) -> Failure<'a> {
        let (ends, cells) = (self.ends(net.ends), self.cells(net.sites.iter().copied()));
        Failure { name: net.name, reason: &net.reason, ends, cells, rivals: &net.rivals }
    }

    fn ends(self, ends: &'a [Position]) -> List<'a, Place> {
        List::of(move || ends.iter().map(move |&end| self.place(end)))
    }
}
