//! How large a map's cells are on the ground, and what the user should know about that.

use gridturn::{Grid, Measure, Rules};

use crate::crs::Unit;
use crate::error::Result;
use crate::message::{Advice, Message, message};
use crate::{Georef, Map};

/// Sides that differ by no more than this share were only rounded differently.
const ROUNDING: f64 = 1e-6;

impl Georef {
    /// Gives the grid the size of these cells.
    pub(crate) fn scale(&self, grid: Grid) -> Result<Grid> {
        let ((width, height), t) = (self.cell_size(), self.transform());
        let mut grid = grid.with_cell_size(width)?;
        if (width - height).abs() > ROUNDING * width {
            grid = grid.with_cell_sides(width, height)?;
        }
        Ok(match self.unit() {
            Some(Unit::Length(metres)) if metres.is_normal() => {
                grid.with_metres_per_unit(metres.abs())?
            }
            Some(Unit::Degree) => {
                let top = t[3] + t[4] * grid.cols() as f64 / 2.0;
                // A map beyond the poles has the wrong system. It still has cells, and gets a note.
                grid.clone().with_degrees(top, height.copysign(t[5]), width).unwrap_or(grid)
            }
            _ => grid,
        })
    }
}

impl Map {
    /// The warning for rules that measure the ground, on a map that is not true to scale.
    pub fn warning_on_scale(&self, rules: &Rules) -> Option<String> {
        let measures = rules.measure() == Measure::Ground
            || rules.max_grade().is_some()
            || rules.slope_cost().is_some()
            || rules.body().is_some()
            || rules.min_run_distance().max(rules.standoff()).max(rules.turn_radius()) > 0.0;
        let georef = self.georef().filter(|it| measures && it.unit() == Some(Unit::WebMercator))?;
        let (_, y) = georef.point(self.grid().rows() as f64 / 2.0, self.grid().cols() as f64 / 2.0);
        Some(format!(
            "Web Mercator is not true to scale: here its distances are {:.2} times those on the \
             ground; reproject the map, as `gdalwarp -t_srs EPSG:4326` does",
            (y / 6_378_137.0).cosh()
        ))
    }

    /// The note on cells that are not square, which are priced as if they were unless the rules
    /// measure the ground.
    pub(crate) fn note_on_sides(&self) -> Option<Message> {
        let (width, height) = self.georef()?.cell_size();
        let fault = match self.grid().degrees() {
            Some(_) => "the map is in degrees, so its cells are not square on the ground".into(),
            None if (width - height).abs() <= ROUNDING * width => return None,
            None => format!("the cells are not square ({width} wide, {height} high)"),
        };
        let remedy = Advice::text("measure", "ground");
        Some(message![fault, "; steps are priced as if they were, unless the rules say ", remedy])
    }

    /// The note on a place in the world that no rule can make up for.
    pub(crate) fn note_on_place(&self) -> Option<&'static str> {
        let georef = self.georef()?;
        let ((width, height), t) = (georef.cell_size(), georef.transform());
        if (t[1] * t[2] + t[4] * t[5]).abs() > ROUNDING * width * height {
            return Some(
                "the cells are slanted, but steps and turns are priced as if they were not; \
                 gdalwarp resamples the map",
            );
        }
        (self.grid().degrees().is_none() && georef.unit() == Some(Unit::Degree)).then_some(
            "the reference system is in degrees, yet the map reaches beyond the poles; its \
             coordinates were taken for plain lengths",
        )
    }
}
