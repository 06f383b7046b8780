//! How large the cells are on the ground.

use super::Heading;

/// The WGS 84 ellipsoid: its equatorial radius in metres, and its flattening.
const RADIUS: f64 = 6_378_137.0;
const FLATTENING: f64 = 1.0 / 298.257_223_563;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scale {
    /// The side of a cell in the map's own units, as `clearance-distance` reads it.
    pub size: f64,
    /// The height and the width of a cell: on the ground, or in degrees if there is a `top`.
    pub sides: (f64, f64),
    /// For a map in degrees, the latitude of its top edge. The height is negative where rows go south.
    pub top: Option<f64>,
    /// The metres in a unit of ground distance.
    pub metres: f64,
    pub layer_height: Option<f64>,
}

impl Scale {
    pub const UNIT: Scale =
        Scale { size: 1.0, sides: (1.0, 1.0), top: None, metres: 1.0, layer_height: None };

    /// The height and the width of a cell on the ground, this many rows below the top edge.
    pub fn sides_at(&self, row: f64) -> (f64, f64) {
        let Some(top) = self.top else { return self.sides };
        let latitude = (top + row * self.sides.0).clamp(-90.0, 90.0).to_radians();
        let squeeze = FLATTENING * (2.0 - FLATTENING);
        let bulge = 1.0 - squeeze * latitude.sin().powi(2);
        let across = RADIUS / bulge.sqrt();
        let along = across * (1.0 - squeeze) / bulge;
        (
            along * self.sides.0.abs().to_radians(),
            across * latitude.cos() * self.sides.1.to_radians(),
        )
    }

    /// The length on the ground of a step, where a cell has these sides.
    #[inline(always)]
    pub fn length(&self, heading: Heading, (height, width): (f64, f64)) -> f64 {
        match heading.offset() {
            (0, 0) => self.layer_height.unwrap_or(width),
            (_, 0) => height,
            (0, _) => width,
            _ if height == width => width * heading.stride().length(),
            (rows, cols) => ((rows as f64 * height).powi(2) + (cols as f64 * width).powi(2)).sqrt(),
        }
    }

    /// Whether the cells are squares of one size, but for the rounding in a file.
    pub fn is_square(&self) -> bool {
        self.top.is_none() && (self.sides.0 - self.sides.1).abs() <= 1e-6 * self.sides.1
    }
}
