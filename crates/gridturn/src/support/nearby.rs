//! The nearest of many points.

pub(crate) type Point = [f64; 3];

/// A k-d tree in one list: the middle point of each part splits it, by each axis in turn.
pub(crate) struct Nearby {
    points: Vec<Point>,
    bounds: [Point; 2],
    /// The axes along which the points differ.
    axes: Vec<usize>,
}

impl Nearby {
    pub fn new(points: Vec<Point>) -> Nearby {
        let bound = |pick: fn(f64, f64) -> f64| {
            [0, 1, 2].map(|axis| points.iter().map(|point| point[axis]).reduce(pick).unwrap_or(0.0))
        };
        let bounds = [bound(f64::min), bound(f64::max)];
        let axes = (0..3).filter(|&axis| axis == 2 || bounds[0][axis] < bounds[1][axis]).collect();
        let mut tree = Nearby { points, bounds, axes };
        split(&mut tree.points, &tree.axes, 0);
        tree
    }

    /// The least squared distance from a box to a point, if that is no more than `most`.
    pub fn gap(&self, from: [Point; 2], most: f64) -> Option<f64> {
        let mut least = most.next_up();
        self.descend(&self.points, self.bounds, 0, from, &mut least);
        (least <= most && !self.points.is_empty()).then_some(least)
    }

    fn descend(
        &self,
        points: &[Point],
        bounds: [Point; 2],
        depth: usize,
        from: [Point; 2],
        least: &mut f64,
    ) {
        let Some(&middle) =
            points.get(points.len() / 2).filter(|_| squared_gap(bounds, from) < *least)
        else {
            return;
        };
        *least = least.min(squared_gap([middle; 2], from));
        let axis = self.axes[depth % self.axes.len()];
        let mut halves =
            [(&points[..points.len() / 2], bounds), (&points[points.len() / 2 + 1..], bounds)];
        (halves[0].1[1][axis], halves[1].1[0][axis]) = (middle[axis], middle[axis]);
        if from[0][axis] > middle[axis] {
            halves.reverse();
        }
        halves
            .into_iter()
            .for_each(|(points, bounds)| self.descend(points, bounds, depth + 1, from, least));
    }
}

fn split(points: &mut [Point], axes: &[usize], depth: usize) {
    if points.len() > 1 {
        let axis = axes[depth % axes.len()];
        let (below, _, above) =
            points.select_nth_unstable_by(points.len() / 2, |a, b| a[axis].total_cmp(&b[axis]));
        split(below, axes, depth + 1);
        split(above, axes, depth + 1);
    }
}

fn squared_gap(one: [Point; 2], other: [Point; 2]) -> f64 {
    (0..3)
        .map(|axis| {
            (one[0][axis] - other[1][axis]).max(other[0][axis] - one[1][axis]).max(0.0).powi(2)
        })
        .sum()
}
