//! Which formats hold which answers.

use std::path::Path;

use super::SaveOptions;
use crate::answer::{Answer, Body, Values};
use crate::error::{Error, Result};
use crate::message::{Advice, message};

/// A kind of answer, which decides the formats that it can be saved in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// The map alone: `.svg`, `.png`.
    Map,
    /// A route: `.json`, `.csv`, `.geojson`, `.svg`, `.png`.
    Route,
    /// A count and its samples: the formats of a route.
    Count,
    /// A field with one cost to a cell: `.json`, `.csv`, `.npy`, `.asc`, `.tif`, `.svg`, `.png`,
    /// and with [contours](SaveOptions::contours) `.geojson`.
    Field,
    /// A field by heading or for each end: the formats of a field, except `.asc`.
    LayeredField,
    /// A corridor: the formats of a field.
    Corridor,
    /// The verdict on a route: `.json`, `.svg`, `.png`.
    Check,
    /// A list of routes, or alternatives: the formats of a route.
    Routes,
    /// The next cell of each cell: `.json`, `.csv`, `.npy`, `.tif`, `.svg`, `.png`.
    Flow,
    /// The nearest end of each cell: the formats of a field. As `.geojson` it is each end's area.
    Nearest,
    /// The same by heading: the formats of that, except `.asc`.
    LayeredNearest,
    /// A matrix of costs: the formats of a route, and `.npy`.
    Matrix,
    /// A layout: the formats of a route.
    Layout,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Json,
    Csv,
    GeoJson,
    Npy,
    Asc,
    #[cfg(feature = "geotiff")]
    GeoTiff,
    #[cfg(feature = "draw")]
    Svg,
    #[cfg(feature = "draw")]
    Png,
}

const EXTENSIONS: &[(&str, Format)] = &[
    ("json", Format::Json),
    ("csv", Format::Csv),
    ("geojson", Format::GeoJson),
    ("npy", Format::Npy),
    ("asc", Format::Asc),
    #[cfg(feature = "geotiff")]
    ("tif", Format::GeoTiff),
    #[cfg(feature = "geotiff")]
    ("tiff", Format::GeoTiff),
    #[cfg(feature = "draw")]
    ("svg", Format::Svg),
    #[cfg(feature = "draw")]
    ("png", Format::Png),
];

impl Kind {
    /// "No route" has no kind of its own: it stands in for any other answer.
    pub(super) fn of(answer: &Answer) -> Option<Kind> {
        Some(match &answer.body {
            Body::NoRoute(_) => return None,
            Body::Map => Kind::Map,
            Body::Route(_) => Kind::Route,
            Body::Routes(_) => Kind::Routes,
            Body::Field(field) => match (field.values, field.has_several_to_a_cell()) {
                (Values::Costs(_), false) => Kind::Field,
                (Values::Costs(_), true) => Kind::LayeredField,
                (Values::Next(_), _) => Kind::Flow,
                (Values::Nearest(_), false) => Kind::Nearest,
                (Values::Nearest(_), true) => Kind::LayeredNearest,
            },
            Body::Corridor(_) => Kind::Corridor,
            Body::Count(_) => Kind::Count,
            Body::Check(_) => Kind::Check,
            Body::Matrix(_) => Kind::Matrix,
            Body::Layout(_) => Kind::Layout,
        })
    }

    fn name(self) -> &'static str {
        match self {
            Kind::Map => "a map",
            Kind::Route => "a route",
            Kind::Routes => "a list of routes",
            Kind::Count => "a count",
            Kind::Field => "a field",
            Kind::LayeredField => "a field with several costs to a cell",
            Kind::Corridor => "a corridor",
            Kind::Check => "a check",
            Kind::Matrix => "a matrix",
            Kind::Layout => "a layout",
            Kind::Flow => "a field of next cells",
            Kind::Nearest => "a field of nearest ends",
            Kind::LayeredNearest => "a field with several nearest ends to a cell",
        }
    }
}

impl Format {
    /// The format that the extension names, if it holds this kind of answer.
    pub fn of(path: &Path, kind: Option<Kind>, options: &SaveOptions) -> Result<Format> {
        let format = Format::named(path, kind)?;
        let has_costs = matches!(kind, Some(Kind::Field | Kind::LayeredField | Kind::Corridor));
        let contours = || Advice::named("contours");
        let is_cost = |cost: &&f64| (0.0..f64::INFINITY).contains(*cost);
        match options.contours.iter().find(|cost| !is_cost(cost)) {
            Some(cost) => Err(Error::input(message![
                contours(),
                format_args!(" takes costs of 0 or more, not {cost}")
            ])),
            None if format == Format::GeoJson && has_costs && options.contours.is_empty() => {
                Err(Error::input(message![
                    "as GeoJSON, costs are the areas within some of them; choose those with ",
                    contours()
                ]))
            }
            None => Ok(format),
        }
    }

    fn named(path: &Path, kind: Option<Kind>) -> Result<Format> {
        let extension = path.extension().unwrap_or_default();
        let fitting = EXTENSIONS.iter().filter(|(_, format)| kind.is_none_or(|k| format.holds(k)));
        let found = fitting.clone().find(|(name, _)| extension.eq_ignore_ascii_case(name));
        found.map(|&(_, format)| format).ok_or_else(|| {
            let names: Vec<_> = fitting.map(|(name, _)| format!(".{name}")).collect();
            let what = kind.map_or("an answer", Kind::name);
            let cause = match extension.is_empty() {
                true => "the name has no extension to choose the format by".into(),
                false => format!("{what} cannot be saved as .{}", extension.display()),
            };
            Error::input(format!("{cause}; use one of {}", names.join(", ")))
        })
    }

    fn holds(self, kind: Kind) -> bool {
        use Kind::*;
        match self {
            #[cfg(feature = "draw")]
            Format::Svg | Format::Png => true,
            Format::Json => kind != Map,
            Format::Csv => !matches!(kind, Map | Check),
            Format::GeoJson => !matches!(kind, Map | Check | Flow),
            Format::Npy => {
                matches!(kind, Field | LayeredField | Corridor | Flow | Nearest | LayeredNearest)
                    || kind == Matrix
            }
            #[cfg(feature = "geotiff")]
            Format::GeoTiff => Format::Npy.holds(kind) && kind != Matrix,
            Format::Asc => matches!(kind, Field | Corridor | Nearest),
        }
    }
}
