//! All that a search derives from the rules, once for many questions and threads.

use super::border::{self, Outlet};
use super::estimate::Estimate;
use super::guide;
use super::passes::{self, Passes};
use super::{Attempt, Node, Setback, Task};
use crate::lanes::{Lane, Ticks};
use crate::map::{Offset, Pose};
use crate::model::{Model, Pricer, Pricing, Ranking, Relaxed, Table, Variant};
use crate::support::{Lease, Meter};

/// Which program a question needs.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Plan {
    pub backward: bool,
    /// Whether opposite headings are one state; see [`Model::never_reverses`].
    pub by_axis: bool,
    /// Whether a state holds the costs of arriving in it alone, and not of turning into it, as a count needs.
    pub arrivals_only: bool,
    /// Whether an overlay may forbid turning.
    pub gated: bool,
    /// Set for a search that makes a [`Guide`](super::Guide).
    pub relaxed: Option<Relaxed>,
    pub ranking: Ranking,
}

pub(crate) struct Program<T> {
    pub plan: Plan,
    pub pricing: Pricing,
    pub table: Table,
    /// For each state with planes, whether they are held transposed.
    pub(super) sideways: Vec<bool>,
    /// For each of those states, the axis that it moves along, where steps keep to the axes.
    pub(super) axes: Vec<usize>,
    pub(super) passes: Passes<T>,
    pub(super) outlets: Vec<Outlet<T>>,
    pub(super) estimate: Estimate<T>,
    /// Each cell inside a bend, from the one that the search leaves, with that transition.
    pub(super) insides: Vec<(usize, Offset)>,
    /// The steps in the longest motion.
    longest: usize,
    _lease: Lease,
}

impl<T: Lane> Program<T> {
    pub fn new(
        model: &Model,
        plan: Plan,
        mut lease: Lease,
        meter: &mut Meter<'_>,
    ) -> Attempt<Self> {
        let pricing = model.pricing.ranked(model, plan.ranking);
        if Estimate::<T>::highest(model, &pricing) >= T::INF.ticks()
            || plan.ranking.label_bits + 2 >= T::BITS
        {
            return Err(Setback::Narrow);
        }
        let Plan { backward, by_axis, gated, relaxed, .. } = plan;
        let variant = Variant { backward, by_axis, gated, relaxed };
        lease.take::<u8>(Table::bytes(model, variant))?;
        let table = Table::new(model, &pricing, variant, meter)?;
        let sideways = passes::sideways_states(model, &table);
        let mut passes = Passes::new(model, &table, &sideways, !plan.arrivals_only, meter)?;
        let estimate = Estimate::new(model, &table, &pricing, variant, meter)?;
        let insides = table.transitions.iter().enumerate().flat_map(|(index, transition)| {
            let (rows, cols) = transition.origin;
            model.motions[transition.motion]
                .steps()
                .skip(1)
                .map(move |(_, at)| (index, (rows + at.0, cols + at.1)))
        });
        Ok(Program {
            outlets: border::outlets(&mut passes, &estimate, model.shape()),
            insides: lease.collect(insides)?,
            longest: model.motions.iter().map(|motion| motion.len()).max().unwrap_or(1),
            axes: guide::axes(model, &table),
            plan,
            pricing,
            table,
            sideways,
            passes,
            estimate,
            _lease: lease,
        })
    }

    #[inline(always)]
    pub fn pricer<'a>(&'a self, task: &Task<'a>) -> Pricer<'a> {
        Pricer {
            model: task.model,
            pricing: &self.pricing,
            table: &self.table,
            overlay: task.overlay,
        }
    }

    /// The node of the source with this index, and its cost, unless it is closed.
    #[inline]
    pub(super) fn source(&self, model: &Model, index: usize, pose: Pose) -> Option<(Node, T)> {
        let label = if self.plan.ranking.label_bits > 0 { index as Ticks } else { 0 };
        let node = Node { leg: 0, cell: pose.cell, state: self.table.source(pose.heading) };
        model.admits(pose).then(|| (node, T::clamped(label)))
    }

    /// No edge from one node to the next costs more.
    pub fn dearest_move(&self, task: &Task<'_>) -> Ticks {
        // A step passes three cells at most, and leaves one.
        let tolls = task
            .overlay
            .map_or(0, |overlay| overlay.ticks(&self.pricing, overlay.dearest).saturating_mul(4));
        self.pricing.dearest_move().saturating_add(tolls).saturating_mul(self.longest as Ticks)
    }
}
