//! A field: as tables where they fit, and else as one character to a cell.

use std::io::{self, Write};
use std::iter;

use anstyle::AnsiColor::{self, Blue, Cyan, Green, Red, Yellow};
use gridturn::{Field, FieldValue, Flow, Heading, Site};

use super::{DIM, Scene, fact, headline, named, number, rounded, show};

const RAMP: [AnsiColor; 5] = [Blue, Cyan, Green, Yellow, Red];
/// The nearest of the eight for each heading, clockwise from east.
const ARROWS: [char; 8] = ['→', '↘', '↓', '↙', '←', '↖', '↑', '↗'];

/// A field of any kind.
#[derive(Clone, Copy)]
pub enum Shown<'a> {
    Costs(&'a Field<f64>),
    Next(&'a Flow),
    Nearest(&'a Field<u32>),
}

/// What a field holds for one cell that has a route.
#[derive(Clone, Copy)]
enum Value {
    Cost(f64),
    Next(Site),
    Nearest(u32),
}

struct Axes<'a> {
    shape: &'a [usize],
    /// The number of ends that have a field of their own; 1 where they share one.
    ends: usize,
    layers: usize,
    rows: usize,
    cols: usize,
    headings: &'a [Heading],
}

/// One value for each row and column.
#[derive(Clone, Copy)]
struct Sheet {
    end: usize,
    layer: usize,
    heading: usize,
}

impl<'a> Axes<'a> {
    fn of<V: FieldValue>(field: &'a Field<V>) -> Axes<'a> {
        let (layers, rows, cols, headings) =
            (field.layers(), field.rows(), field.cols(), field.headings());
        let ends = field.values().len() / (layers * rows * cols * headings.len().max(1));
        Axes { shape: field.shape(), ends, layers, rows, cols, headings }
    }

    fn len(&self) -> usize {
        self.shape.iter().product()
    }

    fn sheets(&self) -> impl ExactSizeIterator<Item = Sheet> + use<> {
        let (layers, depth) = (self.layers, self.headings.len().max(1));
        (0..self.ends * layers * depth).map(move |at| Sheet {
            end: at / depth / layers,
            layer: at / depth % layers,
            heading: at % depth,
        })
    }

    fn index(&self, Sheet { end, layer, heading }: Sheet, row: usize, col: usize) -> usize {
        let cell = ((end * self.layers + layer) * self.rows + row) * self.cols + col;
        cell * self.headings.len().max(1) + heading
    }

    fn site(&self, index: usize) -> Site {
        let cell = index / self.headings.len().max(1);
        let row = cell / self.cols;
        Site::new(row / self.rows % self.layers, row % self.rows, cell % self.cols)
    }
}

impl<'a> Shown<'a> {
    fn axes(self) -> Axes<'a> {
        match self {
            Shown::Costs(field) => Axes::of(field),
            Shown::Next(flow) => Axes::of(flow.numbers()),
            Shown::Nearest(field) => Axes::of(field),
        }
    }

    fn get(self, index: usize) -> Option<Value> {
        match self {
            Shown::Costs(field) => {
                Some(field.values()[index]).filter(|it| it.is_finite()).map(Value::Cost)
            }
            Shown::Next(flow) => flow.site(flow.numbers().values()[index]).map(Value::Next),
            Shown::Nearest(field) => {
                Some(field.values()[index]).filter(|&it| it < u32::MAX).map(Value::Nearest)
            }
        }
    }
}

impl Value {
    /// As a table shows it in a cell.
    fn text(self, site: Site) -> String {
        match self {
            Value::Cost(cost) => rounded(cost),
            Value::Next(next) => arrow(site, next).into(),
            Value::Nearest(end) => end.to_string(),
        }
    }

    fn cost(self) -> f64 {
        if let Value::Cost(cost) = self { cost } else { 0.0 }
    }
}

fn arrow(from: Site, to: Site) -> char {
    match from.heading_to(to) {
        Some(Heading::U) => '▲',
        Some(Heading::D) => '▼',
        Some(heading) => {
            let (down, right) = heading.offset();
            let eighths = (down as f64).atan2(right as f64).to_degrees() / 45.0;
            ARROWS[eighths.round().rem_euclid(8.0) as usize]
        }
        None if from == to => '●',
        None => '◊',
    }
}

/// Rows of values, with an empty line between ends, layers and headings.
pub fn bare(out: &mut dyn Write, shown: Shown) -> io::Result<()> {
    let axes = shown.axes();
    for (place, sheet) in axes.sheets().enumerate() {
        if place > 0 {
            writeln!(out)?;
        }
        for row in 0..axes.rows {
            for col in 0..axes.cols {
                let after = if col + 1 < axes.cols { ' ' } else { '\n' };
                match shown.get(axes.index(sheet, row, col)) {
                    Some(Value::Cost(cost)) => write!(out, "{cost}{after}"),
                    Some(Value::Next(site)) if axes.layers > 1 => write!(out, "{site:#}{after}"),
                    Some(Value::Next(site)) => write!(out, "{site}{after}"),
                    Some(Value::Nearest(end)) => write!(out, "{end}{after}"),
                    None if matches!(shown, Shown::Costs(_)) => write!(out, "inf{after}"),
                    None => write!(out, "-1{after}"),
                }?;
            }
        }
    }
    Ok(())
}

pub fn write(out: &mut dyn Write, scene: &Scene, shown: Shown) -> io::Result<()> {
    let axes = shown.axes();
    let values = || (0..axes.len()).filter_map(|at| Some((at, shown.get(at)?)));
    let (routed, dearest) =
        values().fold((0, 0.0), |(count, most), (_, value)| (count + 1, value.cost().max(most)));
    let shape: Vec<_> = axes.shape.iter().map(ToString::to_string).collect();
    headline(out, "field", shape.join(" × "))?;
    scene.places(out, "from", &scene.ends.starts)?;
    scene.places(out, "to", &scene.ends.goals)?;
    fact(out, "routes", format_args!("{routed} of {}", axes.len()))?;
    match shown {
        Shown::Costs(_) if routed == 0 => Ok(()),
        Shown::Costs(_) => fact(out, "dearest", number(dearest)),
        Shown::Next(_) => fact(out, "values", "the way to the next cell"),
        Shown::Nearest(_) => fact(out, "values", "the nearest end, counted from 0"),
    }?;
    // The first test keeps a large field from being formatted only to be measured.
    let lines = axes.sheets().len() * (axes.rows + 2);
    if scene.screen.fits(lines, axes.cols) {
        let widths = values().map(|(at, value)| value.text(axes.site(at)).chars().count());
        let width = widths.max().unwrap_or(1);
        if scene.screen.fits(lines, axes.cols * (width + 1)) {
            return axes.sheets().try_for_each(|sheet| table(out, scene, shown, sheet, width));
        }
    }
    glyphs(out, scene, shown, dearest)
}

fn table(
    out: &mut dyn Write,
    scene: &Scene,
    shown: Shown,
    sheet: Sheet,
    width: usize,
) -> io::Result<()> {
    let (axes, Sheet { end, layer, heading }) = (shown.axes(), sheet);
    let (side, ends) = match scene.ends.goals.is_empty() {
        true => ("from", &scene.ends.starts),
        false => ("to", &scene.ends.goals),
    };
    let title = [
        (axes.ends > 1).then(|| format!("{side} {}", named(scene.grid, ends[end]))),
        (axes.layers > 1).then(|| format!("layer {layer}")),
        axes.headings.get(heading).map(|heading| format!("facing {heading}")),
    ];
    let title: Vec<_> = title.into_iter().flatten().collect();
    writeln!(out)?;
    if !title.is_empty() {
        writeln!(out, "{}", title.join(", "))?;
    }
    for row in 0..axes.rows {
        for col in 0..axes.cols {
            let (gap, site) = (if col > 0 { " " } else { "" }, Site::new(layer, row, col));
            match shown.get(axes.index(sheet, row, col)) {
                Some(value) => write!(out, "{gap}{:>width$}", value.text(site)),
                None if scene.grid.is_blocked(site) => {
                    write!(out, "{gap}{DIM}{:█>width$}{DIM:#}", "")
                }
                None => write!(out, "{gap}{DIM}{:>width$}{DIM:#}", "·"),
            }?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// One character for each cell: of its least cost, or else of the first value that it has.
fn glyphs(out: &mut dyn Write, scene: &Scene, shown: Shown, dearest: f64) -> io::Result<()> {
    let axes = shown.axes();
    let canvas = scene.canvas(iter::empty(), |canvas| {
        let cells = (0..axes.len() / axes.ends).step_by(axes.headings.len().max(1));
        for site in cells.map(|at| axes.site(at)).filter(|&site| !scene.grid.is_blocked(site)) {
            let sheets = axes.sheets().filter(|sheet| sheet.layer == site.layer);
            let values =
                sheets.filter_map(|sheet| shown.get(axes.index(sheet, site.row, site.col)));
            let (glyph, shade) = match values.min_by(|a, b| a.cost().total_cmp(&b.cost())) {
                Some(Value::Cost(cost)) => {
                    let tenths = ((cost / dearest * 10.0) as u8).min(9);
                    ((b'0' + tenths).into(), Some(usize::from(tenths / 2)))
                }
                Some(Value::Next(next)) => (arrow(site, next), Some(1)),
                Some(Value::Nearest(end)) => {
                    ((b'0' + (end % 10) as u8).into(), Some(end as usize % RAMP.len()))
                }
                None => ('·', None),
            };
            canvas.mark(site, glyph, shade.map_or(DIM, |shade| RAMP[shade].on_default()));
        }
    });
    match shown {
        Shown::Costs(_) if canvas.is_some() => {
            fact(out, "digits", "each cell's least cost, in tenths of the dearest")
        }
        Shown::Nearest(_) if canvas.is_some() => fact(out, "digits", "the last of each number"),
        _ if canvas.is_some() && !axes.headings.is_empty() => {
            fact(out, "arrows", "for the first heading that has a route")
        }
        _ => Ok(()),
    }?;
    show(out, canvas)
}
