//! Draws how many times as fast we are on each map.

use std::error::Error;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::measure::{Ratios, times};

const KINDS: [(&str, RGBColor); 2] =
    [("one at a time", RGBColor(158, 202, 225)), ("in a batch", RGBColor(8, 81, 156))];

/// A panel for each title, with a bar for each map and each of [`KINDS`], on a scale of logarithms.
pub fn by_map(path: &str, panels: [(&str, [Ratios; 2]); 2]) -> Result<(), Box<dyn Error>> {
    let page = SVGBackend::new(path, (900, 440)).into_drawing_area();
    page.fill(&WHITE)?;
    let font = |size: i32| TextStyle::from(("sans-serif", size));
    for (area, (title, ratios)) in page.split_evenly((1, 2)).iter().zip(panels) {
        let mut maps: Vec<_> = ratios[0]
            .cases()
            .zip(ratios[1].cases())
            .map(|((name, one), (_, all))| (name, [one, all]))
            .collect();
        maps.sort_by(|a, b| a.1[1].total_cmp(&b.1[1]));
        let most = maps.iter().flat_map(|map| map.1).fold(1.0, f64::max);
        let mut chart = ChartBuilder::on(area)
            .caption(title, font(19))
            .margin(10)
            .margin_left(115)
            .x_label_area_size(42)
            .build_cartesian_2d((1.0..3.0 * most).log_scale(), 0.0..maps.len() as f64)?;
        chart
            .configure_mesh()
            .disable_y_mesh()
            .max_light_lines(0)
            .label_style(font(15))
            .x_label_formatter(&|ratio| format!("{ratio}×"))
            .x_desc("times as fast as pathfinding::astar")
            .draw()?;
        let label = |text: String, (at, gap), side, size| {
            EmptyElement::at(at)
                + Text::new(text, (gap, 0), font(size).pos(Pos::new(side, VPos::Center)))
        };
        let rows = || maps.iter().enumerate().map(|(row, map)| (row as f64, map));
        for (row, (name, _)) in rows() {
            let (x, y) = chart.backend_coord(&(1.0, row + 0.5));
            page.draw(&Text::new(
                *name,
                (x - 6, y),
                font(15).pos(Pos::new(HPos::Right, VPos::Center)),
            ))?;
        }
        for (kind, (name, colour)) in KINDS.into_iter().enumerate() {
            let bars =
                || rows().map(|(row, map)| (map.1[kind].max(1.0), row + 0.5 - 0.4 * kind as f64));
            chart
                .draw_series(bars().map(|(end, low)| {
                    Rectangle::new([(1.0, low), (end, low + 0.4)], colour.filled())
                }))?
                .label(name)
                .legend(move |(x, y)| {
                    Rectangle::new([(x, y - 5), (x + 14, y + 5)], colour.filled())
                });
            chart.draw_series(bars().zip(&maps).map(|((end, low), map)| {
                label(times(map.1[kind]), ((end, low + 0.2), 4), HPos::Left, 13)
            }))?;
        }
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::LowerRight)
            .label_font(font(15))
            .draw()?;
    }
    Ok(page.present()?)
}
