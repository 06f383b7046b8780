//! A matrix of costs.

use std::io::{self, Write};

use anstyle::Style;
use gridturn::Matrix;

use super::table::Table;
use super::{DIM, Scene, fact, headline, named, rounded};

pub fn write(out: &mut dyn Write, scene: &Scene, matrix: &Matrix) -> io::Result<()> {
    let (starts, goals) = (matrix.starts(), matrix.goals());
    let costs = matrix.values().iter().copied().filter(|cost| cost.is_finite());
    headline(out, "matrix", format_args!("{} × {}", starts.len(), goals.len()))?;
    fact(out, "routes", format_args!("{} of {}", costs.clone().count(), matrix.values().len()))?;
    if let Some(dearest) = costs.reduce(f64::max) {
        fact(out, "dearest", rounded(dearest))?;
    }
    let table = |cols: usize| {
        let names = goals[..cols].iter().map(|goal| named(scene.grid, goal));
        let mut table = Table::new(["from \\ to".into()].into_iter().chain(names));
        for (row, start) in starts.iter().enumerate().take(scene.screen.lines) {
            let costs = (0..cols).map(|col| matrix.cost(row, col).map_or("-".into(), rounded));
            table.add(Style::new(), [named(scene.grid, start)].into_iter().chain(costs));
        }
        table
    };
    // A column takes at least five characters.
    let most = goals.len().min(scene.screen.width / 5);
    let cols = (1..=most).rfind(|&cols| table(cols).width() <= scene.screen.width).unwrap_or(1);
    table(cols).write(out)?;
    if cols < goals.len() || scene.screen.lines < starts.len() {
        writeln!(out, "{DIM}too large to show whole; -q prints it all, and -o saves it{DIM:#}")?;
    }
    Ok(())
}

/// A line for each start, with `inf` for no route.
pub fn bare(out: &mut dyn Write, matrix: &Matrix) -> io::Result<()> {
    let mut costs = matrix.values().iter().zip((1..=matrix.goals().len()).rev().cycle());
    costs.try_for_each(|(cost, left)| write!(out, "{cost}{}", if left > 1 { ' ' } else { '\n' }))
}
