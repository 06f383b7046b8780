//! A field of costs, of next cells or of nearest ends, as plain data.

use gridturn::{Field, FieldValue, Heading, Site};

use crate::error::{Error, Result};

/// What a field holds, with the last axis varying fastest. For the bindings.
#[derive(Clone, Copy, Debug)]
pub enum Values<'a> {
    /// Infinity stands for no route.
    Costs(&'a [f64]),
    /// Each next cell as its place in the map's reading order. `u32::MAX` stands for no route.
    Next(&'a [u32]),
    /// The place of an end among those given. `u32::MAX` stands for no route.
    Nearest(&'a [u32]),
}

impl Values<'_> {
    pub(crate) fn len(self) -> usize {
        match self {
            Values::Costs(costs) => costs.len(),
            Values::Next(numbers) | Values::Nearest(numbers) => numbers.len(),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct FieldData<'a> {
    pub values: Values<'a>,
    /// The length of the first axis, where there is a field for each end.
    pub ends: Option<usize>,
    /// They are an axis only where there are several.
    pub layers: usize,
    pub rows: usize,
    pub cols: usize,
    pub headings: Vec<Heading>,
}

impl<'a> FieldData<'a> {
    pub fn new(
        values: Values<'a>,
        layers: usize,
        shape: &[usize],
        headings: &[Heading],
    ) -> Result<Self> {
        let refusal = || {
            Error::input(format!(
                "{} values of shape {shape:?} with {} headings are not a field: \
                 the shape is [ends,] {}rows, cols [, headings]",
                values.len(),
                headings.len(),
                if layers > 1 { "layers, " } else { "" }
            ))
        };
        let map = match headings.len() {
            0 => shape,
            count => shape.strip_suffix(&[count]).ok_or_else(refusal)?,
        };
        let (outer, &[rows, cols]) = map.split_last_chunk().ok_or_else(refusal)?;
        let ends = match if layers > 1 { outer.strip_suffix(&[layers]) } else { Some(outer) } {
            Some(&[]) => None,
            Some(&[ends]) => Some(ends),
            _ => return Err(refusal()),
        };
        let len = shape.iter().try_fold(1_usize, |len, &side| len.checked_mul(side));
        if len == Some(0) || len != Some(values.len()) {
            return Err(refusal());
        }
        Ok(FieldData { values, ends, layers, rows, cols, headings: headings.to_vec() })
    }

    pub fn of<V: FieldValue>(field: &'a Field<V>, kind: fn(&'a [V]) -> Values<'a>) -> Self {
        let (layers, headings) = (field.layers(), field.headings().to_vec());
        let axes_of_one = 2 + usize::from(layers > 1) + usize::from(!headings.is_empty());
        let ends = (field.shape().len() > axes_of_one).then(|| field.shape()[0]);
        let (rows, cols) = (field.rows(), field.cols());
        FieldData { values: kind(field.values()), ends, layers, rows, cols, headings }
    }

    pub fn shape(&self) -> Vec<usize> {
        let layers = Some(self.layers).filter(|&count| count > 1);
        let headings = Some(self.headings.len()).filter(|&count| count > 0);
        let axes = [self.ends, layers, Some(self.rows), Some(self.cols), headings];
        axes.into_iter().flatten().collect()
    }

    /// Whether a cell has a value for each end or each heading.
    pub fn has_several_to_a_cell(&self) -> bool {
        self.ends.is_some() || !self.headings.is_empty()
    }

    /// The place among the values of one end's value in a cell, at one heading.
    pub fn index(&self, end: usize, Site { layer, row, col }: Site, heading: usize) -> usize {
        let cell = ((end * self.layers + layer) * self.rows + row) * self.cols + col;
        cell * self.headings.len().max(1) + heading
    }

    /// The cell that a number of [`Values::Next`] stands for, unless that is no route.
    pub fn site(&self, number: u32) -> Option<Site> {
        let (row, col) = (number as usize / self.cols, number as usize % self.cols);
        (row < self.layers * self.rows).then(|| Site::new(row / self.rows, row % self.rows, col))
    }
}
