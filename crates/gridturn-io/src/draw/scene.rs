//! What a picture holds, in terms that both back ends can draw.

use super::frame::{Frame, Point};
use super::palette::{Colour, Scale};

pub(crate) struct Scene {
    pub(super) frame: Frame,
    pub(super) ground: Ground,
    /// From the bottom up.
    pub(super) shapes: Vec<Shape>,
    pub(super) caption: String,
}

/// The cells themselves.
pub(super) struct Ground {
    /// One for each tile, row by row.
    pub colours: Vec<Colour>,
    /// The cost in each tile, infinite where there is none. Empty unless this is a heat map.
    pub costs: Vec<f64>,
    pub scale: Option<Scale>,
}

/// Figures of one colour. Where they overlap, the colour does not deepen.
pub(super) struct Shape {
    pub figures: Figures,
    pub colour: Colour,
    pub opacity: f32,
}

pub(super) enum Figures {
    /// Lines of a width, with round ends and joints.
    Lines(Vec<Vec<Point>>, f32),
    Polygons(Vec<Vec<Point>>),
    /// Centres, and a radius.
    Discs(Vec<Point>, f32),
}

impl Figures {
    pub fn solid(self, colour: Colour) -> Shape {
        self.faint(colour, 1.0)
    }

    pub fn faint(self, colour: Colour, opacity: f32) -> Shape {
        Shape { figures: self, colour, opacity }
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Figures::Lines(figures, _) | Figures::Polygons(figures) => figures.is_empty(),
            Figures::Discs(centres, _) => centres.is_empty(),
        }
    }
}
