//! The reference's geometry: which squares a moving shape meets, by separating axes and many small moves.
//! It uses nothing of the library. Points are in cells east and north.

use std::collections::BTreeSet;

use super::reference::Way;

pub type Point = (f64, f64);
/// Cells as changes of row and of column.
pub type Cells = BTreeSet<(i32, i32)>;

/// The cells that a rotation or an arc surely overlaps, and those that it comes so near that a cautious judge may say so.
#[derive(Clone, Debug, Default)]
pub struct Swept {
    pub surely: Cells,
    pub perhaps: Cells,
}

pub fn yaw(way: Way) -> f64 {
    f64::from(-way.1).atan2(f64::from(way.2))
}

/// The angle from one way to another, counter-clockwise. A U-turn goes right.
fn swing(from: Way, to: Way) -> f64 {
    let angle = (yaw(to) - yaw(from)).rem_euclid(std::f64::consts::TAU);
    if angle < std::f64::consts::PI - 1e-9 { angle } else { angle - std::f64::consts::TAU }
}

fn placed(body: &[Point], at: Point, yaw: f64) -> Vec<Point> {
    body.iter()
        .map(|(x, y)| (at.0 + x * yaw.cos() - y * yaw.sin(), at.1 + x * yaw.sin() + y * yaw.cos()))
        .collect()
}

/// The cells whose squares are less than `gap` from the hull of some points, on every axis that two of them give.
fn near(points: &[Point], gap: f64) -> Cells {
    let pairs = points
        .iter()
        .enumerate()
        .flat_map(|(at, a)| points[..at].iter().map(move |b| (b.1 - a.1, a.0 - b.0)));
    let axes = [(1.0, 0.0), (0.0, 1.0)]
        .into_iter()
        .chain(pairs)
        .filter(|axis: &Point| axis.0.hypot(axis.1) > 1e-9);
    let shadow = |axis: Point| {
        let axis = (axis.0 / axis.0.hypot(axis.1), axis.1 / axis.0.hypot(axis.1));
        let along = points.iter().map(|point| point.0 * axis.0 + point.1 * axis.1);
        let half = (axis.0.abs() + axis.1.abs()) / 2.0 + gap;
        (axis, along.clone().fold(f64::MAX, f64::min) - half, along.fold(f64::MIN, f64::max) + half)
    };
    let shadows: Vec<_> = axes.map(shadow).collect();
    let span = |(_, low, high): (Point, f64, f64)| low.floor() as i32..=high.ceil() as i32;
    let cells = span(shadows[0]).flat_map(|x| span(shadows[1]).map(move |y| (x, y)));
    let meets = |&(x, y): &(i32, i32)| {
        shadows.iter().all(|(axis, low, high)| {
            (*low..*high).contains(&(f64::from(x) * axis.0 + f64::from(y) * axis.1))
        })
    };
    cells.filter(meets).map(|(x, y)| (-y, x)).collect()
}

/// What a body overlaps as it faces one way and slides by another, which may be none.
pub fn slide(body: &[Point], facing: Way, by: Way) -> Cells {
    let end = (f64::from(by.2), f64::from(-by.1));
    near(&[placed(body, (0.0, 0.0), yaw(facing)), placed(body, end, yaw(facing))].concat(), -1e-7)
}

/// What it meets in a bend of some radius between two ways that it faces, from the bend's vertex.
pub fn bend(body: &[Point], from: Way, to: Way, radius: f64, reverse: bool) -> Swept {
    let (angle, ahead) =
        (swing(from, to), yaw(from) + if reverse { std::f64::consts::PI } else { 0.0 });
    let tangent = if radius > 0.0 { radius * (angle.abs() / 2.0).tan() } else { 0.0 };
    let reach = body.iter().map(|point| point.0.hypot(point.1)).fold(0.0, f64::max) + radius;
    let (pieces, mut swept) = ((angle.abs() * reach / 0.05).ceil().max(1.0), Swept::default());
    for turned in (0..=pieces as i32).map(|piece| angle * f64::from(piece) / pieces) {
        let along =
            (radius * turned.abs().sin() - tangent, radius * (1.0 - turned.cos()) * angle.signum());
        let points = placed(body, placed(&[along], (0.0, 0.0), ahead)[0], yaw(from) + turned);
        swept.surely.extend(near(&points, -1e-7));
        swept.perhaps.extend(near(&points, 0.1 + 0.025));
    }
    swept
}
