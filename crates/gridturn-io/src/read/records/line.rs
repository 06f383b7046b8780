//! A GeoJSON line as the cells of a route.

use std::collections::BTreeSet;

use gridturn::{Heading, Site};

use super::geojson::{Figure, Shape, Vectors};
use super::route::Sites;
use crate::Map;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::world::Placement;

/// How far from a cell's centre, in cells, a vertex that was only rounded may lie.
const ROUNDING: f64 = 0.05;

/// The cell under a vertex.
#[derive(Clone, Copy, Debug)]
pub(super) struct Vertex {
    pub site: Site,
    /// Whether a link leads to it from the vertex before.
    is_linked: bool,
    /// Whether it lies where we would have written it, and so was not drawn by hand.
    is_central: bool,
}

/// The one line of a file, which a GIS may have split into parts that follow each other, or which
/// has a gap at each link. Points, such as those at the bends, are no part of it.
pub(super) fn vertices(vectors: &Vectors, placement: &Placement, map: &Map) -> Result<Vec<Vertex>> {
    // A link that is taken the wrong way is for the check to report.
    let links: BTreeSet<_> = map.grid().links().map(|link| link.ends()).collect();
    let are_linked = |a, b| links.contains(&(a, b)) || links.contains(&(b, a));
    let mut vertices = Vec::<Vertex>::new();
    for part in parts(vectors) {
        for (place, point) in part.points().enumerate() {
            let site = placement
                .cell(point)
                .and_then(|cell| Ok(Site { layer: part.layer(place, map)?, ..cell.into() }));
            let site = site.map_err(|error| error.at_line(part.line))?;
            match vertices.last() {
                Some(last) if last.site == site => continue,
                Some(last) if place == 0 && !are_linked(last.site, site) => {
                    let (count, end) = (parts(vectors).count(), last.site);
                    return Err(Error::input(format!(
                        "there are {count} lines, and this one starts at {site}, not at {end} where \
                         the one before it ends; keep one route in the file"
                    ))
                    .at_line(part.line));
                }
                _ => {}
            }
            let is_near = |at: &f64| (at.rem_euclid(1.0) - 0.5).abs() <= ROUNDING;
            let is_central = placement.place(point).is_some_and(|at| at.iter().all(is_near));
            vertices.push(Vertex { site, is_linked: place == 0, is_central });
        }
    }
    Ok(vertices)
}

pub(super) fn parts<'v, 'a>(vectors: &'v Vectors<'a>) -> impl Iterator<Item = &'v Shape<'a>> {
    vectors.shapes.iter().filter(|shape| shape.figure == Figure::Line)
}

/// The cells along a line, and how many of its stretches they could follow only roughly.
///
/// A straight run between two centres is taken as it is, even if `headings` forbid it: saying so is
/// the business of a check. Any other stretch gets the nearest cells that steps of `headings` reach.
pub(super) fn follow(
    vertices: &[Vertex],
    headings: &[Heading],
    budget: &Budget,
) -> Result<(Sites, usize)> {
    let (mut cells, mut rough) = (Sites::default(), 0);
    vertices.iter().take(1).try_for_each(|first| cells.push(first.site, budget))?;
    for pair in vertices.windows(2) {
        let (mut cell, to) = (pair[0].site, pair[1].site);
        if pair[1].is_linked {
            cells.push(to, budget)?;
            continue;
        }
        if cell.layer != to.layer {
            if cell.cell() != to.cell() {
                return Err(Error::input(format!(
                    "no steps lead straight from {cell:#} to {to:#}"
                )));
            }
            while cell != to {
                cell.layer = if cell.layer < to.layer { cell.layer + 1 } else { cell.layer - 1 };
                cells.push(cell, budget)?;
            }
            continue;
        }
        let offset = (to.row as isize - cell.row as isize, to.col as isize - cell.col as isize);
        let as_written = pair.iter().all(|vertex| vertex.is_central);
        let mix = Mix::shortest(offset, Heading::ALL)
            .filter(|mix| as_written && mix.is_straight())
            .or_else(|| Mix::shortest(offset, headings))
            .or_else(|| Mix::shortest(offset, Heading::ALL))
            .ok_or_else(|| Error::input(format!("no steps lead from {cell} to {to}")))?;
        rough += usize::from(!mix.is_straight());
        for (rows, cols) in mix.steps() {
            cell.row = cell.row.wrapping_add_signed(rows);
            cell.col = cell.col.wrapping_add_signed(cols);
            cells.push(cell, budget)?;
        }
    }
    Ok((cells, rough))
}

type Offset = (isize, isize);

/// So many of one step, and so many of another.
struct Mix([(Offset, u64); 2]);

impl Mix {
    /// The shortest mix that adds up to `offset`. Its steps never lead away on either axis, so
    /// they stay on the map.
    fn shortest(offset: Offset, headings: &[Heading]) -> Option<Mix> {
        let leads = |step: &Offset| step.0 * offset.0 >= 0 && step.1 * offset.1 >= 0;
        let steps = headings.iter().map(|heading| heading.offset()).filter(leads);
        let pairs = steps.clone().flat_map(|a| steps.clone().map(move |b| (a, b)));
        let mixes = pairs.filter_map(|(a, b)| Mix::of(offset, a, b));
        mixes.min_by(|a, b| a.length().total_cmp(&b.length()))
    }

    fn of(offset: Offset, a: Offset, b: Offset) -> Option<Mix> {
        let cross = |a: Offset, b: Offset| a.0 * b.1 - a.1 * b.0;
        let size = |step: Offset| step.0.abs() + step.1.abs();
        let (of_a, of_b) = match cross(a, b) {
            0 => (size(offset).checked_div(size(a))?, 0),
            area => (cross(offset, b) / area, cross(a, offset) / area),
        };
        let counts = (of_a.try_into().ok()?, of_b.try_into().ok()?);
        let adds_up = (of_a * a.0 + of_b * b.0, of_a * a.1 + of_b * b.1) == offset;
        adds_up.then_some(Mix([(a, counts.0), (b, counts.1)]))
    }

    fn length(&self) -> f64 {
        let length = |&((rows, cols), count): &(Offset, u64)| {
            (rows as f64).hypot(cols as f64) * count as f64
        };
        self.0.iter().map(length).sum()
    }

    fn is_straight(&self) -> bool {
        self.0.iter().any(|(_, count)| *count == 0)
    }

    /// The two kinds are spread evenly, which keeps the cells near the line.
    fn steps(&self) -> impl Iterator<Item = Offset> {
        let [(a, of_a), (b, of_b)] = self.0;
        let all = of_a + of_b;
        let due = move |steps: u64| (2 * steps * of_b + all) / (2 * all);
        (0..all).map(move |done| if due(done + 1) > due(done) { b } else { a })
    }
}
