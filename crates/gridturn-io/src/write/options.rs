//! What may be chosen about a saved file.

use std::path::PathBuf;

use gridturn::Watch;

/// How [`save_with`](crate::save_with) writes. A format that an option does not apply to ignores it.
///
/// ```
/// use gridturn_io::SaveOptions;
///
/// let for_the_web = SaveOptions::new().lonlat(true).bends(true);
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct SaveOptions {
    pub(super) lonlat: bool,
    pub(super) bends: bool,
    pub(super) poses: bool,
    pub(super) without_lists: bool,
    pub(super) contours: Vec<f64>,
    pub(super) inputs: Vec<PathBuf>,
    pub(super) watch: Watch,
}

impl SaveOptions {
    /// Those that [`save`](crate::save) uses.
    pub fn new() -> SaveOptions {
        SaveOptions::default()
    }

    /// Writes GeoJSON in longitude and latitude, by RFC 7946. The map must name its system.
    pub fn lonlat(self, lonlat: bool) -> SaveOptions {
        SaveOptions { lonlat, ..self }
    }

    /// Gives a GeoJSON line only its ends and bends as vertices, and adds a point for each bend.
    pub fn bends(self, bends: bool) -> SaveOptions {
        SaveOptions { bends, ..self }
    }

    /// Gives each route as its [poses](crate::Map::poses): beside its cells in JSON, in their place
    /// in CSV, and as the line in GeoJSON.
    pub fn poses(self, poses: bool) -> SaveOptions {
        SaveOptions { poses, ..self }
    }

    /// Leaves the `cells`, `bends` and `actions` of each route empty in JSON. JavaScript takes them faster as bare numbers.
    #[doc(hidden)]
    pub fn without_lists(self, without_lists: bool) -> SaveOptions {
        SaveOptions { without_lists, ..self }
    }

    /// Lets a field or a corridor be saved as GeoJSON: the cells within each of these costs, as
    /// polygons. A picture shows their edges. A cost is finite and 0 or more.
    pub fn contours(self, costs: impl IntoIterator<Item = f64>) -> SaveOptions {
        SaveOptions { contours: costs.into_iter().collect(), ..self }
    }

    /// Reports the bytes written to `watch`. If it cancels, saving fails and an earlier file stays as it was.
    pub fn watch(self, watch: Watch) -> SaveOptions {
        SaveOptions { watch, ..self }
    }

    /// Adds files that must be neither replaced nor removed, beside those that the map was read from.
    pub fn inputs(mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> SaveOptions {
        self.inputs.extend(paths.into_iter().map(Into::into));
        self
    }
}
