//! The grades of steps, and the factors and limits that the rules put on them.

use super::cost::{Block, each, read};
use super::{Model, Obstacle, Test};
use crate::map::{Cell, Heading};
use crate::rules::SlopeCost;

/// A steeper step is a cliff, whose price could not be added to those of ordinary ones.
pub(super) const CLIFF: f64 = 1e6;

/// Whether the grade of a step lies within two bounds.
pub(super) struct GradeTest<'a> {
    model: &'a Model,
    heading: Heading,
    bounds: (f64, f64),
}

impl Test for GradeTest<'_> {
    #[inline(always)]
    fn block<const N: usize>(&self, corner: Cell) -> u64 {
        let (grades, (low, high)) = (self.model.grades::<N>(self.heading, corner), self.bounds);
        let allows = |grade: f64| (low <= grade) & (grade <= high);
        // To gather the bits takes longer than all the rest, and mostly none is clear.
        if grades.as_flattened().iter().fold(true, |all, &grade| all & allows(grade)) {
            return u64::MAX;
        }
        let mut legal = 0;
        for (row, grades) in grades.iter().enumerate() {
            for (col, &grade) in grades.iter().enumerate() {
                legal |= u64::from(allows(grade)) << (8 * row + col);
            }
        }
        legal
    }
}

impl Model {
    pub(super) fn grade_test(&self, obstacle: Obstacle, heading: Heading) -> GradeTest<'_> {
        let (low, high) = match (obstacle, self.rules.max_grade, &self.rules.slope_cost) {
            (Obstacle::MaxGrade, Some(limit), _) => (-limit.down / 100.0, limit.up / 100.0),
            (Obstacle::SlopeCost, _, Some(slope)) => slope.grades(),
            _ => (f64::NEG_INFINITY, f64::INFINITY),
        };
        // The limit itself is allowed, though the difference of two decimal heights may just miss it.
        GradeTest { model: self, heading, bounds: (low - 1e-9, high + 1e-9) }
    }

    /// The length on the ground of a step from a cell in this row of the sheet.
    #[inline(always)]
    pub fn ground_length(&self, heading: Heading, row: usize) -> f64 {
        let sides = match self.ranges.sides_by_row.is_empty() {
            true => None,
            false => {
                let half =
                    (2 * (row % self.shape().pitch) + 1).wrapping_add_signed(heading.offset().0);
                self.ranges.sides_by_row.get(half)
            }
        };
        self.grid.scale.length(heading, *sides.unwrap_or(&self.ranges.sides[1]))
    }

    pub fn grade(&self, heading: Heading, from: Cell) -> f64 {
        self.grades::<1>(heading, from)[0][0]
    }

    /// The grade of the step from each of N×N cells.
    #[inline(always)]
    pub(super) fn grades<const N: usize>(&self, heading: Heading, corner: Cell) -> Block<N> {
        let Some(heights) = &self.grid.heights else { return [[0.0; N]; N] };
        let mut grades = read(heights, self.shape(), corner.shifted(heading.offset()));
        each(&mut grades, &read(heights, self.shape(), corner), |to, from| to - from);
        self.by_ground_length(&mut grades, heading, corner, f64::recip);
        grades
    }

    /// Multiplies each row by a function of the ground length of its steps.
    #[inline(always)]
    pub(super) fn by_ground_length<const N: usize>(
        &self,
        values: &mut Block<N>,
        heading: Heading,
        corner: Cell,
        factor: impl Fn(f64) -> f64,
    ) {
        let mut by = factor(self.ground_length(heading, corner.row));
        for (down, values) in values.iter_mut().enumerate() {
            if down > 0 && self.grid.scale.top.is_some() {
                by = factor(self.ground_length(heading, corner.row.wrapping_add(down)));
            }
            values.iter_mut().for_each(|value| *value *= by);
        }
    }
}

impl SlopeCost {
    /// The least and the greatest grade that has a factor.
    fn grades(&self) -> (f64, f64) {
        match self {
            SlopeCost::Tobler => (-2.0, 2.0),
            SlopeCost::Langmuir => (-CLIFF, CLIFF),
            SlopeCost::Table(table) => (table[0].0 / 100.0, table[table.len() - 1].0 / 100.0),
        }
    }

    /// Bounds on the factors where no grade is steeper than `steepest`: the least, the least that
    /// must be priced closely, and the greatest.
    pub(super) fn bounds(&self, steepest: f64) -> [f64; 3] {
        match self {
            SlopeCost::Tobler => [0.6, 0.6, 784.0],
            SlopeCost::Langmuir => [0.295, 0.295, 0.72 + 6.0 * steepest.min(CLIFF + 1.0)],
            SlopeCost::Table(table) => {
                let factors = || table.iter().map(|entry| entry.1);
                let least = factors().fold(f64::INFINITY, f64::min);
                // Beside a factor of 0 they grow as small as one likes.
                let small = factors().filter(|&factor| factor > 0.0).fold(1.0, f64::min) / 1e3;
                [least, if least > 0.0 { least } else { small }, factors().fold(0.0, f64::max)]
            }
        }
    }

    /// Turns grades into factors. A forbidden grade gets that of the nearest that is allowed.
    #[inline(always)]
    pub(super) fn apply<const N: usize>(&self, values: &mut Block<N>) {
        let (grades, (low, high)) = (*values, self.grades());
        let within = |grade: f64| {
            if grade < low {
                low
            } else if grade < high {
                grade
            } else {
                high
            }
        };
        match self {
            SlopeCost::Tobler => {
                each(values, &grades, |_, grade| 0.6 * exp(3.5 * (within(grade) + 0.05).abs()))
            }
            SlopeCost::Langmuir => each(values, &grades, |_, grade| {
                let rate = if grade >= 0.0 {
                    6.0
                } else if grade >= -0.2125 {
                    1.9998
                } else {
                    -1.9998
                };
                0.72 + rate * within(grade)
            }),
            SlopeCost::Table(table) => {
                for (at, pair) in table.windows(2).enumerate() {
                    let (from, to) = (pair[0], pair[1]);
                    let (start, per_percent) =
                        (if at == 0 { f64::NEG_INFINITY } else { from.0 }, (to.0 - from.0).recip());
                    each(values, &grades, |known, grade| {
                        let percent = 100.0 * within(grade);
                        let factor = from.1 + (percent - from.0) * per_percent * (to.1 - from.1);
                        if percent >= start { factor.abs() } else { known }
                    });
                }
            }
        }
    }
}

/// eˣ for x up to 8, within 1e-8 of it. Unlike the system's, it vectorises and is the same on every CPU.
#[inline(always)]
fn exp(x: f64) -> f64 {
    const TERMS: [f64; 8] =
        [1.0 / 5040.0, 1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];
    let (part, mut power) = (x / 32.0, 1.0 / 40320.0);
    for term in TERMS {
        power = power * part + term;
    }
    for _ in 0..5 {
        power *= power;
    }
    power
}
