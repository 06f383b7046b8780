//! A route as the poses that a vehicle passes through, in the map's coordinates.

use std::f64::consts::PI;

use gridturn::{Placement, Route};

use crate::Map;
use crate::world::World;

/// Where a vehicle is in the map's coordinates, and the way that it faces.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapPose {
    /// The layer.
    pub layer: usize,
    /// The map's X. A map with no coordinates has its bottom-left corner at 0,0.
    pub x: f64,
    /// The map's Y.
    pub y: f64,
    /// In radians counter-clockwise from +X, above −π and up to π.
    pub yaw: f64,
    /// Whether it is going backward.
    pub reverse: bool,
}

impl Map {
    /// [`Route::placements`] on the map as it lies in the world.
    ///
    /// ```
    /// use gridturn::{Grid, Query, Router, Rules};
    /// use gridturn_io::Map;
    ///
    /// let map = Map::new(Grid::new(1, 2)?, None);
    /// let route = Router::new(map.grid().clone(), Rules::default())?.route(&Query::new())?;
    /// let last = map.poses(&route)[1];
    /// assert_eq!((last.x, last.y, last.yaw), (1.5, 0.5, 0.0));
    /// # Ok::<(), gridturn::Error>(())
    /// ```
    pub fn poses(&self, route: &Route) -> Vec<MapPose> {
        let world = World::of(self);
        let t = world.transform;
        let turned = |yaw: f64| {
            if world.is_north_up() && t[1] == -t[5] {
                return yaw;
            }
            let (up, right) = yaw.sin_cos();
            let yaw = (right * t[4] - up * t[5]).atan2(right * t[1] - up * t[2]);
            // The sine of π is not quite 0, which must not show in a whole right angle.
            let right_angles = (2.0 * yaw / PI).round();
            match (2.0 * yaw / PI - right_angles).abs() < 1e-12 {
                true if right_angles == -2.0 => PI,
                true => right_angles * PI / 2.0 + 0.0,
                false => yaw,
            }
        };
        let pose = |Placement { layer, row, col, yaw, reverse, .. }| {
            let [x, y] = world.point([col + 0.5, row + 0.5]);
            MapPose { layer, x, y, yaw: turned(yaw), reverse }
        };
        route.placements().into_iter().map(pose).collect()
    }
}
