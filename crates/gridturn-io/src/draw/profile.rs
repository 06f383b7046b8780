//! The heights along a route, as a chart.

use gridturn::{Grid, Route};

use super::caption::rounded;
use super::font;
use super::frame::Point;
use super::key::{Block, SMALL_SIZE, TEXT_SIZE};
use super::palette::{GREY, INK, ROUTE};
use super::ruler::Units;
use super::scale::round_down;
use super::svg::{Anchor, Stroke, Svg};

const TOP: f32 = 30.0;
const HEIGHT: f32 = 96.0;

/// `None` where the route has no length, or the map no heights.
pub(super) fn chart(grid: &Grid, route: &Route, units: Units, width: f32) -> Option<Block> {
    let length = route.climb().and(Some(route.ground_length())).filter(|it| it.is_normal())?;
    let heights = || route.sites().filter_map(|site| grid.elevation(site));
    let (low, high) = heights().reduce(f64::min).zip(heights().reduce(f64::max))?;
    let step = round_down((high - low).max(1e-6 * high.abs()).max(1e-4 * length) / 2.5);
    // In steps. Even a level route has a chart of some height.
    let low = (low / step - 0.05).floor();
    let high = (high / step).ceil().max(low + 2.0);
    let levels: Vec<_> = (0..=((high - low) as usize).min(9))
        .map(|count| rounded((low + count as f64) * step, 8))
        .collect();
    let left = levels.iter().map(|text| font::width(text, SMALL_SIZE)).fold(0.0, f32::max) + 7.0;
    let x = |along: f64| left + (along / length) as f32 * (width - left);
    let y = |steps: f64| TOP + HEIGHT * ((high - steps) / (high - low)) as f32;
    let foot = TOP + HEIGHT;

    let lengths = route
        .sites()
        .zip(route.moves())
        .map(|(site, by)| by.heading().map_or(0.0, |heading| grid.ground_length(site, heading)));
    let mut along = 0.0;
    let points = route.sites().zip([0.0].into_iter().chain(lengths)).filter_map(|(site, gone)| {
        along += gone;
        Some([x(along), y(grid.elevation(site)? / step)])
    });
    let line = thinned(points);
    if !line.as_flattened().iter().all(|place| place.is_finite()) {
        return None;
    }

    let mut svg = Svg::default();
    let title = format!("height along the route{}", units.of_heights());
    svg.text([0.0, 11.0], Anchor::Start, TEXT_SIZE, INK, &title);
    for (count, text) in levels.iter().enumerate() {
        let y = y(low + count as f64);
        svg.lines([[[left, y], [width, y]]], Stroke::new(GREY, 0.6).faint(0.35));
        svg.text([left - 6.0, y], Anchor::End, SMALL_SIZE, GREY, text);
    }
    let pitch = round_down(length / 4.0);
    for along in (0..12).map(|count| f64::from(count) * pitch).filter(|&along| along <= length) {
        let (at, text) = (x(along), units.length(along, length));
        let centre = at.min(width - font::width(&text, SMALL_SIZE) / 2.0);
        svg.lines([[[at, foot], [at, foot + 3.0]]], Stroke::new(GREY, 0.8));
        svg.text([centre, foot + 12.0], Anchor::Middle, SMALL_SIZE, GREY, &text);
    }
    svg.wash([[&line[..], &[[width, foot], [left, foot]]].concat()], ROUTE, 0.13);
    svg.lines([line], Stroke::new(ROUTE, 2.0));
    Some(Block { svg, size: [width, foot + 22.0] })
}

/// At most two points to a point of the page's width: the highest and the lowest, in their order.
fn thinned(points: impl Iterator<Item = Point>) -> Vec<Point> {
    let mut columns = Vec::<[Point; 2]>::new();
    for point in points {
        match columns.last_mut().filter(|column| column[0][0] as u32 == point[0] as u32) {
            Some([top, _]) if point[1] < top[1] => *top = point,
            Some([_, bottom]) if point[1] >= bottom[1] => *bottom = point,
            Some(_) => {}
            None => columns.push([point; 2]),
        }
    }
    let in_order = |[a, b]: [Point; 2]| if a[0] <= b[0] { [a, b] } else { [b, a] };
    let mut line: Vec<_> = columns.into_iter().flat_map(in_order).collect();
    line.dedup();
    line
}
