//! Answers as CSV. Only the name of a route is the user's own text; all else is numbers and
//! compass names, which need no quoting.

use std::io::{self, Write};

use gridturn::Cell;

use super::text::{Joined, Number};
use crate::Map;
use crate::answer::{Answer, Band, Body, Member, Raster};
use crate::world::World;

pub(super) fn write(out: &mut impl Write, map: &Map, answer: &Answer) -> io::Result<()> {
    let raster = Raster::new(map.grid(), answer);
    let world = map.georef().map(|_| World::of(map));
    match &answer.body {
        Body::Field(field) if field.is_layered() => layers(out, world.as_ref(), &raster),
        Body::Field(_) | Body::Corridor(_) => matrix(out, &raster),
        Body::Count(_) => samples(out, world.as_ref(), &answer.lines()),
        Body::Routes(members) => routes(out, world.as_ref(), members),
        _ => {
            writeln!(out, "{}", place_header(world.as_ref()))?;
            let mut cells = answer.lines().into_iter().flatten();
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

fn routes(out: &mut impl Write, world: Option<&World>, members: &[Member]) -> io::Result<()> {
    let named = members.iter().any(|member| member.name.is_some());
    writeln!(out, "route,{}{}", if named { "name," } else { "" }, place_header(world))?;
    for (number, Member { name, route }) in members.iter().enumerate() {
        let name = if named { as_text(name.as_deref().unwrap_or("")) + "," } else { String::new() };
        for &cell in route.iter().flat_map(|route| route.cells) {
            writeln!(out, "{number},{name}{}", place(world, cell))?;
        }
    }
    Ok(())
}

/// Quoted, and with an apostrophe before what a spreadsheet would run as a formula.
fn as_text(name: &str) -> String {
    let guard = if name.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    format!("\"{guard}{}\"", name.replace('"', "\"\""))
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
