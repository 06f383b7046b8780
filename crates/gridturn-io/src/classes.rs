//! What the cells of a map were in its file: their colours, and their keys in the legend.

use std::sync::Arc;

use gridturn::Site;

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

impl Classes {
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
