//! What the cells of a map were in its file: their colours, and their keys in the legend.

use std::sync::Arc;

use gridturn::{Route, Site};

use crate::Map;
use crate::error::{Error, Result};

pub(crate) const ZONE: &str = "zone";
/// Purples, which land-cover palettes hardly use.
const ZONE_COLOURS: [[u8; 3]; 4] =
    [[142, 68, 173], [214, 102, 196], [84, 39, 143], [188, 160, 230]];

/// A byte for each cell, and what each byte stands for. Copies share the bytes.
#[derive(Clone, Debug)]
pub struct Classes {
    /// The rows and columns of a layer.
    pub(crate) shape: (usize, usize),
    pub(crate) of_cell: Arc<Vec<u8>>,
    /// Empty where the file has no palette.
    pub(crate) colours: Vec<[u8; 3]>,
    /// Empty where the map was read without a legend, and has no zone.
    pub(crate) keys: Vec<Option<String>>,
}

/// The rows and columns, the bytes, the colours and the keys.
type Parts<Bytes> = ((usize, usize), Bytes, Vec<[u8; 3]>, Vec<Option<String>>);

impl Classes {
    /// For a pickle.
    pub fn parts(&self) -> Parts<&[u8]> {
        (self.shape, &self.of_cell, self.colours.clone(), self.keys.clone())
    }

    /// From a pickle.
    pub fn from_parts((shape, bytes, colours, keys): Parts<Vec<u8>>) -> Result<Classes> {
        match shape.0.checked_mul(shape.1).and_then(|cells| bytes.len().checked_rem(cells)) {
            Some(0) => Ok(Classes { shape, of_cell: Arc::new(bytes), colours, keys }),
            _ => Err(Error::input("the classes do not fill their layers")),
        }
    }

    /// Those of several layers, if their bytes stand for the same keys. Each palette is its own
    /// file's, so none is kept.
    pub(crate) fn stack(layers: &[&Classes]) -> Option<Classes> {
        let Classes { shape, keys, .. } = layers.first()?;
        layers.iter().all(|layer| layer.keys == *keys).then(|| Classes {
            shape: *shape,
            of_cell: Arc::new(
                layers.iter().map(|layer| &layer.of_cell[..]).collect::<Vec<_>>().concat(),
            ),
            colours: Vec::new(),
            keys: keys.clone(),
        })
    }

    /// Gives the cells of a zone a class of their own on every layer, unless all 256 are in use.
    pub(crate) fn paint(&mut self, zone: &[bool]) {
        let mut is_used = [false; 256];
        self.of_cell.iter().for_each(|&class| is_used[usize::from(class)] = true);
        let Some(class) = is_used.iter().rposition(|is_used| !is_used) else { return };
        let earlier = self.keys.iter().flatten().filter(|key| *key == ZONE).count();
        self.keys.resize(256, None);
        self.keys[class] = Some(ZONE.into());
        if !self.colours.is_empty() {
            self.colours.resize(256, [0; 3]);
            self.colours[class] = ZONE_COLOURS[earlier % ZONE_COLOURS.len()];
        }
        let cells = Arc::make_mut(&mut self.of_cell).iter_mut().zip(zone.iter().cycle());
        cells.filter(|(_, inside)| **inside).for_each(|(cell, _)| *cell = class as u8);
    }

    fn of(&self, Site { layer, row, col }: Site) -> Option<usize> {
        let (rows, cols) = self.shape;
        let sheet = self.of_cell.chunks(rows * cols).nth(layer)?;
        (row < rows && col < cols).then(|| sheet[row * cols + col].into())
    }

    pub(crate) fn colour(&self, cell: Site) -> Option<[u8; 3]> {
        self.colours.get(self.of(cell)?).copied()
    }

    pub(crate) fn key(&self, cell: Site) -> Option<&str> {
        self.keys.get(self.of(cell)?)?.as_deref()
    }
}

impl Map {
    /// How much of a route's ground length lies in each class that it meets, by the
    /// [legend's keys](Map::legend_key). Cells that have none count as `other`. `None` on a map
    /// with no legend.
    ///
    /// ```
    /// use gridturn::{Query, Router, Rules};
    /// use gridturn_io::{ReadOptions, read};
    ///
    /// let map = read(b"f f w", "example", &ReadOptions::new().legend("f=1,w=9".parse()?))?;
    /// let route = Router::new(map.grid().clone(), Rules::default())?.route(&Query::new())?;
    /// assert_eq!(map.length_by_class(&route), Some(vec![("f", 1.5), ("w", 0.5)]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn length_by_class(&self, route: &Route) -> Option<Vec<(&str, f64)>> {
        let (keys, mut lengths) = self.lengths_by_class([route])?;
        Some(keys.into_iter().zip(lengths.pop()?).collect())
    }

    /// The same as a table: the classes that any of the routes meets, and a row for each route.
    #[doc(hidden)]
    pub fn lengths_by_class<'r>(
        &self,
        routes: impl IntoIterator<Item = &'r Route>,
    ) -> Option<(Vec<&str>, Vec<Vec<f64>>)> {
        let classes = self.classes.as_ref().filter(|classes| !classes.keys.is_empty())?;
        let by_byte: Vec<_> =
            routes.into_iter().map(|it| self.length_by_byte(classes, it)).collect();
        let (mut keys, mut rows) = (Vec::new(), vec![Vec::new(); by_byte.len()]);
        for byte in (0..256).filter(|&byte| by_byte.iter().any(|lengths| lengths[byte] > 0.0)) {
            let key = classes.keys.get(byte).and_then(Option::as_deref).unwrap_or("other");
            // Several values of a palette, and several zones, may share a key.
            let column = keys.iter().position(|&it| it == key).unwrap_or(keys.len());
            keys.extend((column == keys.len()).then_some(key));
            for (row, lengths) in rows.iter_mut().zip(&by_byte) {
                row.resize(keys.len(), 0.0);
                row[column] += lengths[byte];
            }
        }
        Some((keys, rows))
    }

    /// A step has half of its length in each of its two cells, and a knight step a quarter in each of four.
    fn length_by_byte(&self, classes: &Classes, route: &Route) -> [f64; 256] {
        let mut lengths = [0.0; 256];
        for ((from, to), by) in route.sites().zip(route.sites().skip(1)).zip(route.moves()) {
            let Some(heading) = by.heading() else { continue };
            let quarter = self.grid().ground_length(from, heading) / 4.0;
            for eighths in [1, 3, 5, 7] {
                let between = |a: usize, b: usize| (a * (8 - eighths) + b * eighths + 4) / 8;
                let (row, col) = (between(from.row, to.row), between(from.col, to.col));
                if let Some(byte) = classes.of(Site::new(between(from.layer, to.layer), row, col)) {
                    lengths[byte] += quarter;
                }
            }
        }
        lengths
    }
}
