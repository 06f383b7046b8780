//! Where a map lies in the world.

use gridturn::Cell;

use crate::error::{Error, Result};

/// An affine transform between cells and world positions, and its reference system where known.
///
/// ```
/// use gridturn::Cell;
/// use gridturn_io::Georef;
///
/// let georef = Georef::new([500.0, 10.0, 0.0, 900.0, 0.0, -10.0])?.with_epsg(32633);
/// assert_eq!(georef.to_world((0, 1)), (515.0, 895.0));
/// assert_eq!(georef.to_cell(519.0, 891.0), Some(Cell::new(0, 1)));
/// # Ok::<(), gridturn_io::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Georef {
    transform: [f64; 6],
    epsg: Option<u32>,
    wkt: Option<String>,
    geo_keys: Option<GeoKeys>,
}

impl Georef {
    /// From the six numbers that GDAL uses: `x = t[0] + col·t[1] + row·t[2]` and
    /// `y = t[3] + col·t[4] + row·t[5]`, where 0,0 is the outer corner of the top-left cell.
    pub fn new(transform: [f64; 6]) -> Result<Georef> {
        let georef = Georef { transform, epsg: None, wkt: None, geo_keys: None };
        match transform.iter().all(|term| term.is_finite()) && georef.determinant().is_normal() {
            true => Ok(georef),
            false => Err(Error::input(format!(
                "the origin must be finite and the cells must have a size, not {transform:?}"
            ))),
        }
    }

    /// Names the reference system by its EPSG code.
    #[must_use]
    pub fn with_epsg(mut self, code: u32) -> Georef {
        self.epsg = Some(code);
        self
    }

    /// Describes the reference system in well-known text, as a `.prj` file does.
    #[must_use]
    pub fn with_wkt(mut self, wkt: impl Into<String>) -> Georef {
        self.wkt = Some(wkt.into());
        self
    }

    /// Describes the reference system as a GeoTIFF does.
    #[must_use]
    pub fn with_geo_keys(mut self, keys: GeoKeys) -> Georef {
        self.geo_keys = Some(keys);
        self
    }

    /// The six numbers of [`Georef::new`].
    pub fn transform(&self) -> [f64; 6] {
        self.transform
    }

    /// The EPSG code of the reference system. One that the file defines for itself has none.
    pub fn epsg(&self) -> Option<u32> {
        self.epsg
    }

    /// The reference system in well-known text, where a `.prj` file gave it.
    pub fn wkt(&self) -> Option<&str> {
        self.wkt.as_deref()
    }

    /// The reference system as a GeoTIFF gave it.
    pub fn geo_keys(&self) -> Option<&GeoKeys> {
        self.geo_keys.as_ref()
    }

    /// The width and the height of a cell in the map's own units.
    pub fn cell_size(&self) -> (f64, f64) {
        let t = self.transform;
        (t[1].hypot(t[4]), t[2].hypot(t[5]))
    }

    /// The X and Y of a cell's centre.
    pub fn to_world(&self, cell: impl Into<Cell>) -> (f64, f64) {
        let cell = cell.into();
        self.point(cell.row as f64 + 0.5, cell.col as f64 + 0.5)
    }

    /// The cell that holds X,Y, or `None` above or left of the map, whose size is not known here.
    pub fn to_cell(&self, x: f64, y: f64) -> Option<Cell> {
        let t = self.transform;
        let (x, y) = (x - t[0], y - t[3]);
        // Rounding must not push a point on a cell's edge into the cell before it.
        let index = |scaled: f64| {
            let index = scaled / self.determinant() + 1e-9;
            (index >= 0.0).then_some(index as usize)
        };
        Some(Cell::new(index(y * t[1] - x * t[4])?, index(x * t[5] - y * t[2])?))
    }

    /// The X and Y of a point measured in cells from the top-left corner.
    pub(crate) fn point(&self, row: f64, col: f64) -> (f64, f64) {
        let t = self.transform;
        (t[0] + col * t[1] + row * t[2], t[3] + col * t[4] + row * t[5])
    }

    fn determinant(&self) -> f64 {
        let t = self.transform;
        t[1] * t[5] - t[2] * t[4]
    }
}

/// The three GeoTIFF tags that describe a reference system, kept so that they can be written again.
///
/// Keys that were read from a file never say `PixelIsPoint`: the [`Georef`] has taken that in.
#[derive(Clone, Debug, PartialEq)]
pub struct GeoKeys {
    directory: Vec<u16>,
    doubles: Vec<f64>,
    ascii: String,
}

impl GeoKeys {
    /// From the values of the three tags.
    pub fn new(directory: Vec<u16>, doubles: Vec<f64>, ascii: String) -> GeoKeys {
        GeoKeys { directory, doubles, ascii }
    }

    /// `GeoKeyDirectoryTag`.
    pub fn directory(&self) -> &[u16] {
        &self.directory
    }

    /// `GeoDoubleParamsTag`; empty where there is none.
    pub fn doubles(&self) -> &[f64] {
        &self.doubles
    }

    /// `GeoAsciiParamsTag`; empty where there is none.
    pub fn ascii(&self) -> &str {
        &self.ascii
    }
}
