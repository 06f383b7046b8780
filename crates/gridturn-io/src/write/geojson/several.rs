//! The features of matrices, alternatives and layouts.

use gridturn::Matrix;

use super::{Facts, Feature, Geometry, Owner, Plotter, Properties};
use crate::answer::{Answer, LayoutData, Member};
use crate::budget::Budget;
use crate::error::Result;
use crate::write::text::class_column;

impl Plotter<'_> {
    /// A straight line for each start and goal. Where there is no route, its cost is null.
    pub(super) fn pairs<'b>(&self, matrix: &Matrix, budget: &Budget) -> Result<Vec<Feature<'b>>> {
        let mut features = Vec::new();
        budget.reserve(&mut features, matrix.values().len())?;
        budget.admit(80 * matrix.values().len() as u64)?;
        let [starts, goals] = [matrix.starts(), matrix.goals()]
            .map(|ends| ends.iter().map(|end| self.centre(end.site)).collect::<Result<Vec<_>>>());
        let (starts, goals) = (starts?, goals?);
        for (at, &cost) in matrix.values().iter().enumerate() {
            let (start, goal) = (at / goals.len(), at % goals.len());
            let (owner, facts) = (Owner::Only {}, Facts::Pair { start, goal, cost });
            let geometry = Geometry::LineString(vec![starts[start], goals[goal]]);
            features.push(Feature { properties: Properties { owner, facts }, geometry });
        }
        Ok(features)
    }

    /// What each route of a list has as an alternative. All have the same keys, as a GIS's table does.
    pub(super) fn figures(&self, answer: &Answer, members: &[Member]) -> Vec<Vec<(String, f64)>> {
        let by_class = answer.apart.and_then(|_| self.map.lengths_by_class(answer.all_routes()));
        let (keys, lengths) = by_class.unwrap_or_default();
        let mut lengths = lengths.into_iter();
        let figures = |member: &Member| {
            let own = member.route.and_then(|_| lengths.next()).unwrap_or_default();
            let overlap = member.overlap.map(|share| ("overlap".into(), share));
            overlap.into_iter().chain(keys.iter().map(|key| class_column(key)).zip(own)).collect()
        };
        members.iter().map(figures).collect()
    }

    /// A line for each branch, and then the ends of each net that failed.
    pub(super) fn nets<'b>(&self, layout: &'b LayoutData) -> Result<Vec<Feature<'b>>> {
        let mut features = Vec::new();
        for net in &layout.nets {
            for (branch, route) in net.branches.iter().enumerate() {
                let more = vec![("net_cost".into(), net.cost), ("net_alone".into(), net.alone)];
                self.add_route(
                    &mut features,
                    Owner::Branch { net: net.name, branch },
                    route,
                    more,
                )?;
            }
        }
        for net in &layout.failed {
            let ends = net.ends.iter().map(|end| self.centre(end.site)).collect::<Result<_>>()?;
            let facts = Facts::Failure { failed: net.reason.clone() };
            let properties = Properties { owner: Owner::Net { net: net.name }, facts };
            features.push(Feature { properties, geometry: Geometry::MultiPoint(ends) });
        }
        Ok(features)
    }
}
