//! Answers as CSV. Only numbers and compass names are written, so nothing needs quoting and
//! nothing can be taken for a formula.

use std::io::{self, Write};

use gridturn::Cell;

use super::text::{Joined, Number};
use super::world::World;
use crate::Map;
use crate::answer::{Answer, Band, Body, Raster};

pub(super) fn write(out: &mut impl Write, map: &Map, answer: &Answer) -> io::Result<()> {
    let raster = Raster::new(map.grid(), answer);
    let world = map.georef().map(|_| World::of(map));
    match &answer.body {
        Body::Field(field) if field.is_layered() => layers(out, world.as_ref(), &raster),
        Body::Field(_) | Body::Corridor(_) => matrix(out, &raster),
        Body::Count(_) => samples(out, world.as_ref(), answer.lines()),
        _ => {
            writeln!(out, "{}", place_header(world.as_ref()))?;
            let mut cells = answer.lines().iter().copied().flatten();
            cells.try_for_each(|&cell| writeln!(out, "{}", place(world.as_ref(), cell)))
        }
    }
}

fn samples(out: &mut impl Write, world: Option<&World>, samples: &[&[Cell]]) -> io::Result<()> {
    writeln!(out, "sample,{}", place_header(world))?;
    for (sample, &cells) in samples.iter().enumerate() {
        cells.iter().try_for_each(|&cell| writeln!(out, "{sample},{}", place(world, cell)))?;
    }
    Ok(())
}

/// The map's own shape and no header, as `numpy.loadtxt` and our own reader take it.
fn matrix(out: &mut impl Write, raster: &Raster) -> io::Result<()> {
    (0..raster.rows).try_for_each(|row| {
        let costs = raster.row(Band::default(), row);
        writeln!(out, "{}", Joined(costs.iter().map(|&cost| Number(cost, "inf")), ","))
    })
}

/// A line for each end and cell, and a column for each heading.
fn layers(out: &mut impl Write, world: Option<&World>, raster: &Raster) -> io::Result<()> {
    let bands = raster.bands();
    for (number, bands) in bands.chunk_by(|a, b| a.end == b.end).enumerate() {
        let end = bands[0].end;
        if number == 0 {
            let name = |band: &Band| band.heading.map_or("cost".into(), |(_, h)| h.to_string());
            let (first, names) = (end.map_or("", |_| "end,"), bands.iter().map(name));
            writeln!(out, "{first}{},{}", place_header(world), Joined(names, ","))?;
        }
        let end = end.map(|end| format!("{end},")).unwrap_or_default();
        for row in 0..raster.rows {
            let by_heading: Vec<_> = bands.iter().map(|&band| raster.row(band, row)).collect();
            for col in 0..raster.cols {
                let costs = by_heading.iter().map(|costs| Number(costs[col], "inf"));
                writeln!(out, "{end}{},{}", place(world, Cell::new(row, col)), Joined(costs, ","))?;
            }
        }
    }
    Ok(())
}

fn place_header(world: Option<&World>) -> &'static str {
    world.map_or("row,col", |_| "row,col,x,y")
}

fn place(world: Option<&World>, cell: Cell) -> String {
    match world.map(|world| world.centre(cell)) {
        Some([x, y]) => format!("{cell},{},{}", Number(x, "inf"), Number(y, "inf")),
        None => cell.to_string(),
    }
}
