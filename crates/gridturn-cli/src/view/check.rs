//! The verdict on a route that the user brought.

use std::io::{self, Write};

use gridturn::{Check, Site};

use super::{BAD, BOLD, Scene, counted, fact, number, show};

pub fn write(out: &mut dyn Write, scene: &Scene, check: &Check, sites: &[Site]) -> io::Result<()> {
    match check.violations().len() {
        0 => writeln!(out, "{BOLD}valid{BOLD:#}"),
        broken => writeln!(out, "{BAD}invalid{BAD:#}  {}", counted(broken, "violation")),
    }?;
    fact(out, "cost", check.cost().map_or("none: a step or a turn has no price".into(), number))?;
    fact(out, "steps", check.steps())?;
    fact(out, "turns", check.turns())?;
    for violation in check.violations() {
        writeln!(out, "{BAD}×{BAD:#} {violation}")?;
    }
    let sites = sites.iter().copied();
    let mut canvas = scene.canvas(sites.clone(), |canvas| canvas.route(sites));
    if let Some(canvas) = &mut canvas {
        check.violations().iter().for_each(|violation| canvas.mark(violation.site(), '×', BAD));
    }
    show(out, canvas)
}
