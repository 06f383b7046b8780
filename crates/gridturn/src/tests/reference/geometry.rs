//! Distances in a world, and where a unit or a body has room.

use super::{End, STILL, Spot, Way, World, degrees, minus, plus};
use crate::tests::shapes::{self, Cells};

impl World {
    /// The height and the width of a cell on the ground, so many rows below the top edge.
    pub(super) fn sides_at(&self, row: f64) -> (f64, f64) {
        let Some(top) = self.latitude else { return self.cell };
        let (a, b, phi) =
            (6_378_137.0_f64, 6_356_752.314_245_f64, (top - row * self.cell.0).to_radians());
        let root = (a * phi.cos()).hypot(b * phi.sin());
        (
            (a * b).powi(2) / root.powi(3) * self.cell.0.to_radians(),
            a * a / root * phi.cos() * self.cell.1.to_radians(),
        )
    }

    pub fn ground(&self, way: Way, row: f64) -> f64 {
        let (height, width) = self.sides_at(row);
        let flat = (f64::from(way.1) * height).hypot(f64::from(way.2) * width);
        if way.0 == 0 { flat } else { self.layer_height.unwrap_or(width) }
    }

    /// The distance to the nearest wall within `most`, where a layer, a row and a column are each so far from the next.
    fn wall_distance(
        &self,
        spot: Spot,
        most: f64,
        (layer, row, col): (Option<f64>, f64, f64),
    ) -> f64 {
        let span = |spacing: f64| -((most / spacing) as i32 + 1)..=(most / spacing) as i32 + 1;
        let near = layer.map_or(0..=0, span).flat_map(|up| {
            span(row).flat_map(move |down| span(col).map(move |across| (up, down, across)))
        });
        let walls =
            near.filter(|&by| self.contains(plus(spot, by)) && self.walls[self.at(plus(spot, by))]);
        let distance = |by: Way| {
            (f64::from(by.0) * layer.unwrap_or(0.0))
                .hypot((f64::from(by.1) * row).hypot(f64::from(by.2) * col))
        };
        walls.map(distance).fold(f64::INFINITY, f64::min)
    }

    /// Works out once what many steps ask. It must follow any change to the world.
    pub fn measure(&mut self) {
        let (height, width) = self.sides_at(f64::from(self.rows) / 2.0);
        let spacing = (self.layer_height.map(|layer| layer / width), 1.0, 1.0);
        let clear: Vec<bool> = self
            .spots()
            .map(|spot| self.wall_distance(spot, self.clearance, spacing) > self.clearance + 1e-9)
            .collect();
        let (tall, wide) = self.size;
        let unit = |spot: Spot| {
            (0..tall)
                .flat_map(move |down| (0..wide).map(move |across| plus(spot, (0, down, across))))
        };
        self.open = self
            .spots()
            .map(|spot| unit(spot).all(|part| self.contains(part) && clear[self.at(part)]))
            .collect();
        let (reach, price) = self.standoff;
        let paid = |spot: Spot| {
            let nearness = if reach > 0.0 {
                1.0 - self.wall_distance(spot, reach, (self.layer_height, height, width)) / reach
            } else {
                0.0
            };
            self.weights.as_ref().map_or(1.0, |weights| weights[self.at(spot)])
                * (1.0 + price * nearness.max(0.0))
        };
        self.paid = self.spots().map(paid).collect();
        (self.slides, self.bends) = Default::default();
        for &way in &self.ways {
            for by in [STILL, way, minus(STILL, way)] {
                self.slides.extend(
                    self.body.as_ref().map(|body| ((way, by), shapes::slide(body, way, by))),
                );
            }
            for (&to, reverse) in self
                .ways
                .iter()
                .flat_map(|to| [(to, false), (to, true)])
                .filter(|&(&to, _)| to != way)
            {
                let body = self.body.as_deref().unwrap_or(&[(0.0, 0.0)]);
                if if self.radius > 0.0 {
                    self.are_neighbours(way, to)
                } else {
                    self.body.is_some() && !reverse
                } {
                    self.bends.insert(
                        (way, to, reverse),
                        shapes::bend(body, way, to, self.radius, reverse),
                    );
                }
            }
        }
    }

    fn are_neighbours(&self, a: Way, b: Way) -> bool {
        let lies_between = |&other: &Way| {
            other != a && other != b && degrees(a, other) + degrees(other, b) < degrees(a, b) + 1e-6
        };
        degrees(a, b) < 179.0 && !self.ways.iter().any(lies_between)
    }

    pub fn is_open(&self, spot: Spot) -> bool {
        self.contains(spot) && self.open[self.at(spot)]
    }

    /// Whether a body, or else an arc, may cover these cells.
    pub fn has_room(&self, spot: Spot, cells: &Cells) -> bool {
        cells.iter().map(|&(down, across)| plus(spot, (0, down, across))).all(|part| {
            match self.body {
                Some(_) => self.contains(part) && !self.walls[self.at(part)],
                None => self.is_open(part),
            }
        })
    }

    pub fn admits(&self, (spot, way): End) -> bool {
        let mut ways = self.ways.iter().filter(|&&other| way.is_none_or(|way| way == other));
        self.is_open(spot)
            && (self.body.is_none()
                || ways.any(|&way| self.has_room(spot, &self.slides[&(way, STILL)])))
    }
}
