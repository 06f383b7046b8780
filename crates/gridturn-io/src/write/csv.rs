//! Answers as CSV. Only the names of routes, nets and classes are the user's own text; all else is
//! numbers and compass names, which need no quoting.

use std::fmt::Display;
use std::io::{self, Write};

use gridturn::{Route, Site};

use super::SaveOptions;
use super::text::{Joined, Number, class_column};
use crate::Map;
use crate::answer::{Answer, Band, Body, LayoutData, MapPose, Member, Quantity, Raster};
use crate::world::World;

pub(super) fn write(
    out: &mut impl Write,
    map: &Map,
    answer: &Answer,
    options: &SaveOptions,
) -> io::Result<()> {
    let raster = Raster::new(map.grid(), answer);
    let is_raster = matches!(answer.body, Body::Field(_) | Body::Corridor(_));
    let world = map.georef().map(|_| World::of(map));
    let table = Table { map, world, has_poses: options.poses && !is_raster };
    match &answer.body {
        _ if is_raster => match raster.bands()[..] {
            [band @ Band { end: None, heading: None, .. }] => matrix(out, &raster, band),
            ref bands => table.bands(out, &raster, bands),
        },
        Body::Routes(members) if answer.apart.is_some() && !options.poses => {
            comparison(out, map, members)
        }
        Body::Routes(members) => table.routes(out, members),
        Body::Layout(layout) => table.nets(out, layout),
        Body::Matrix(matrix) => (matrix.values().chunks(matrix.goals().len()))
            .try_for_each(|costs| numbers(out, costs, "inf")),
        Body::Count(_) => {
            writeln!(out, "sample,{}", table.header())?;
            let mut samples = answer.all_routes().into_iter().enumerate();
            samples.try_for_each(|(number, sample)| table.route(out, &format!("{number},"), sample))
        }
        _ => {
            writeln!(out, "{}", table.header())?;
            answer.all_routes().into_iter().try_for_each(|route| table.route(out, "", route))
        }
    }
}

/// A table with a line for each cell or pose.
struct Table<'a> {
    map: &'a Map,
    /// Only where the map has coordinates of its own.
    world: Option<World<'a>>,
    has_poses: bool,
}

impl Table<'_> {
    fn routes(&self, out: &mut impl Write, members: &[Member]) -> io::Result<()> {
        let (first, leads) = leads(members);
        writeln!(out, "{first}{}", self.header())?;
        for (lead, Member { route, .. }) in leads.zip(members) {
            route.iter().try_for_each(|route| self.route(out, &lead, route))?;
        }
        Ok(())
    }

    fn nets(&self, out: &mut impl Write, layout: &LayoutData) -> io::Result<()> {
        writeln!(out, "net,branch,{}", self.header())?;
        for net in &layout.nets {
            for (number, branch) in net.branches.iter().enumerate() {
                self.route(out, &format!("{},{number},", as_text(net.name)), branch)?;
            }
        }
        Ok(())
    }

    /// Each line begins with `lead`.
    fn route(&self, out: &mut impl Write, lead: &str, route: &Route) -> io::Result<()> {
        if !self.has_poses {
            return route.sites().try_for_each(|site| writeln!(out, "{lead}{}", self.place(site)));
        }
        self.map.poses(route).into_iter().try_for_each(|MapPose { layer, x, y, yaw, reverse }| {
            let numbers = Joined([x, y, yaw].map(|value| Number(value, "inf")), ",");
            writeln!(out, "{lead}{}{numbers},{reverse}", self.layer(layer))
        })
    }

    /// A line for each end and cell, and a column for each heading and quantity.
    fn bands(&self, out: &mut impl Write, raster: &Raster, bands: &[Band]) -> io::Result<()> {
        let sheets = bands.chunk_by(|a, b| (a.end, a.layer) == (b.end, b.layer));
        for (number, bands) in sheets.enumerate() {
            let Band { end, layer, .. } = bands[0];
            if number == 0 {
                let name = |band: &Band| match (band.heading, band.quantity) {
                    (None, quantity) => quantity.name().into(),
                    (Some((_, heading)), Quantity::Cost | Quantity::Nearest) => heading.to_string(),
                    (Some((_, heading)), quantity) => format!("{heading}_{}", quantity.name()),
                };
                let (first, names) = (end.map_or("", |_| "end,"), bands.iter().map(name));
                writeln!(out, "{first}{},{}", self.header(), Joined(names, ","))?;
            }
            let (end, none) =
                (end.map(|end| format!("{end},")).unwrap_or_default(), no_route(raster));
            for row in 0..raster.rows {
                let columns: Vec<_> = bands.iter().map(|&band| raster.row(band, row)).collect();
                for col in 0..raster.cols {
                    let place = self.place(Site::new(layer.unwrap_or(0), row, col));
                    let values = columns.iter().map(|values| Number(values[col], none));
                    writeln!(out, "{end}{place},{}", Joined(values, ","))?;
                }
            }
        }
        Ok(())
    }

    fn header(&self) -> String {
        let place = match self.world {
            _ if self.has_poses => "x,y,yaw,reverse",
            Some(_) => "row,col,x,y",
            None => "row,col",
        };
        self.layer("layer") + place
    }

    fn place(&self, site: Site) -> String {
        let (layer, cell) = (self.layer(site.layer), site.cell());
        match self.world.as_ref().map(|world| world.centre(cell)) {
            Some([x, y]) => format!("{layer}{cell},{},{}", Number(x, "inf"), Number(y, "inf")),
            None => format!("{layer}{cell}"),
        }
    }

    /// The column that only a map of several layers has.
    fn layer(&self, value: impl Display) -> String {
        if self.map.grid().layers() > 1 { format!("{value},") } else { String::new() }
    }
}

/// The columns that tell the routes of a list apart: their header, and their fields for each.
fn leads(members: &[Member]) -> (&'static str, impl Iterator<Item = String>) {
    let named = members.iter().any(|member| member.name.is_some());
    let leads = members.iter().enumerate().map(move |(number, member)| match named {
        true => format!("{number},{},", as_text(member.name.as_deref().unwrap_or(""))),
        false => format!("{number},"),
    });
    (if named { "route,name," } else { "route," }, leads)
}

/// A line of figures for each alternative.
fn comparison(out: &mut impl Write, map: &Map, members: &[Member]) -> io::Result<()> {
    let routes = members.iter().filter_map(|member| member.route);
    let (keys, lengths) = map.lengths_by_class(routes).unwrap_or_default();
    let ((first, leads), mut lengths) = (leads(members), lengths.into_iter());
    write!(out, "{first}cost,ground_length,steps,turns,bends,overlap")?;
    keys.iter().try_for_each(|key| write!(out, ",{}", as_text(&class_column(key))))?;
    writeln!(out)?;
    for (lead, member) in leads.zip(members) {
        let Some(route) = member.route else { continue };
        let mut figures = vec![route.cost(), route.ground_length()];
        figures.extend(
            [route.steps(), route.turns(), route.bend_places().count()].map(|it| it as f64),
        );
        figures.push(member.overlap.unwrap_or(f64::NAN));
        figures.extend(lengths.next().unwrap_or_default());
        write!(out, "{lead}")?;
        numbers(out, &figures, "")?;
    }
    Ok(())
}

/// `none` stands for one that is not finite.
fn numbers(out: &mut impl Write, values: &[f64], none: &'static str) -> io::Result<()> {
    writeln!(out, "{}", Joined(values.iter().map(|&value| Number(value, none)), ","))
}

/// Quoted, and with an apostrophe before what a spreadsheet would run as a formula.
fn as_text(name: &str) -> String {
    let guard = if name.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    format!("\"{guard}{}\"", name.replace('"', "\"\""))
}

/// The map's own shape and no header, as `numpy.loadtxt` and our own reader take it.
fn matrix(out: &mut impl Write, raster: &Raster, band: Band) -> io::Result<()> {
    (0..raster.rows).try_for_each(|row| numbers(out, &raster.row(band, row), no_route(raster)))
}

fn no_route(raster: &Raster) -> &'static str {
    if raster.has_costs() { "inf" } else { "-1" }
}
