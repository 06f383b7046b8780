//! Convex polygons.

pub(crate) type Point = (f64, f64);

/// The corners of the convex hull, counter-clockwise from the least. Points on a line give its two ends.
pub(crate) fn hull(mut points: Vec<Point>) -> Vec<Point> {
    // Adding zero turns −0 into 0.
    points.sort_unstable_by(|a, b| (a.0 + 0.0).total_cmp(&(b.0 + 0.0)).then(a.1.total_cmp(&b.1)));
    points.dedup();
    let mut corners: Vec<Point> = Vec::with_capacity(points.len() + 1);
    for _lower_then_upper in 0..2 {
        let first = corners.len();
        for &point in &points {
            while let [.., a, b] = corners[first..]
                && (b.0 - a.0) * (point.1 - a.1) <= (b.1 - a.1) * (point.0 - a.0)
            {
                corners.pop();
            }
            corners.push(point);
        }
        corners.pop();
        points.reverse();
    }
    if corners.is_empty() { points } else { corners }
}

/// A point turned counter-clockwise about the origin.
pub(crate) fn rotated((x, y): Point, radians: f64) -> Point {
    let (sin, cos) = radians.sin_cos();
    (x * cos - y * sin, x * sin + y * cos)
}
