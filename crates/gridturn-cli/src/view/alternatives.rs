//! Alternatives, compared in a table and drawn together.

use std::collections::HashMap;
use std::io::{self, Write};

use gridturn::{Alternatives, Route, Site};
use gridturn_io::Map;

use super::canvas::{Canvas, colour};
use super::table::{Table, as_text};
use super::{Scene, fact, headline, rounded, show};

pub fn write(
    out: &mut dyn Write,
    scene: &Scene,
    map: &Map,
    found: &Alternatives,
) -> io::Result<()> {
    let routes = found.routes();
    headline(out, "routes", routes.len())?;
    fact(out, "apart", rounded(found.apart()))?;

    let (classes, lengths) = map.lengths_by_class(routes).unwrap_or_default();
    let header = ["route", "cost", "dearer", "length", "bends", "overlap"].map(String::from);
    let classes = classes.iter().map(|key| format!("in {}", as_text(key)));
    let (mut table, mut lengths) = (Table::new(header.into_iter().chain(classes)), lengths.iter());
    for (number, (route, overlap)) in routes.iter().zip(found.overlaps()).enumerate() {
        let dearer = Some(route.cost() / routes[0].cost() - 1.0).filter(|it| it.is_finite());
        let figures = [
            number.to_string(),
            rounded(route.cost()),
            dearer.map_or("-".into(), |share| format!("{:.1}%", 100.0 * share)),
            rounded(route.ground_length()),
            route.bend_places().count().to_string(),
            format!("{:.0}%", 100.0 * overlap),
        ];
        let by_class = lengths.next().into_iter().flatten().map(|&length| rounded(length));
        table.add(colour(number), figures.into_iter().chain(by_class));
    }
    table.write(out)?;
    show(out, scene.canvas(routes.iter().flat_map(Route::sites), |canvas| paint(canvas, routes)))
}

/// Each has its number halfway along the cells that it has to itself, and the best lies on top.
fn paint(canvas: &mut Canvas, routes: &[Route]) {
    let mut visits = HashMap::<Site, usize>::new();
    for (number, route) in routes.iter().enumerate().rev() {
        canvas.lines([route.sites()], colour(number));
        route.sites().for_each(|site| *visits.entry(site).or_default() += 1);
    }
    for ((number, route), digit) in routes.iter().enumerate().zip('0'..='9') {
        let own: Vec<_> = route.sites().filter(|site| visits[site] == 1).collect();
        if let Some(&site) = own.get(own.len() / 2) {
            canvas.mark(site, digit, colour(number).invert());
        }
    }
}
