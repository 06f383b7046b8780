//! A count, and the routes drawn from it.

use std::io::{self, Write};

use gridturn::{Count, Route};

use super::{Scene, counted, fact, headline, named, number, route};

/// More samples than this are listed as cells, not drawn.
const MOST_DRAWINGS: usize = 10;

pub fn write(
    out: &mut dyn Write,
    scene: &Scene,
    count: &Count,
    cheapest: bool,
    samples: &[Route],
) -> io::Result<()> {
    headline(out, "count", count)?;
    fact(out, "of", if cheapest { "the cheapest routes" } else { "all routes" })?;
    if let Some(modulus) = count.modulus() {
        fact(out, "modulo", modulus)?;
    }
    if let Some(reason) = count.reason() {
        writeln!(out, "no route {}", route::explained(scene, reason))?;
    }
    for (place, sample) in (1..).zip(samples) {
        let (steps, turns) = (counted(sample.steps(), "step"), counted(sample.turns(), "turn"));
        write!(out, "\nsample {place}: cost {}, {steps}, {turns}", number(sample.cost()))?;
        match (samples.len() <= MOST_DRAWINGS).then(|| route::canvas(scene, sample)).flatten() {
            Some(canvas) => write!(out, "\n{canvas}")?,
            None => {
                write!(out, ":")?;
                sample.sites().try_for_each(|site| write!(out, " {}", named(scene.grid, site)))?;
                writeln!(out)?;
            }
        }
    }
    Ok(())
}
