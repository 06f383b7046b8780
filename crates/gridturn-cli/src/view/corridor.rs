//! A corridor.

use std::io::{self, Write};

use gridturn::{Corridor, Margin};

use super::canvas::ROUTE;
use super::{Scene, fact, headline, number, show};

pub fn write(
    out: &mut dyn Write,
    scene: &Scene,
    corridor: &Corridor,
    margin: Margin,
) -> io::Result<()> {
    let is_cheapest = |cost: f64| cost <= corridor.cost();
    let cheapest = corridor.costs().iter().filter(|&&cost| is_cheapest(cost)).count();
    headline(out, "cells", corridor.cells().len())?;
    fact(out, "cost", number(corridor.cost()))?;
    if cheapest < corridor.cells().len() {
        fact(out, "●", format_args!("{cheapest} on a cheapest route"))?;
        let others = corridor.cells().len() - cheapest;
        fact(out, "○", format_args!("{others} on a route dearer by at most {margin}"))?;
    }
    let canvas = scene.canvas(corridor.sites(), |canvas| {
        for (site, &cost) in corridor.sites().zip(corridor.costs()) {
            canvas.mark(site, if is_cheapest(cost) { '●' } else { '○' }, ROUTE);
        }
    });
    show(out, canvas)
}
