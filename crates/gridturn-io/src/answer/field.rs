//! A field as plain data.

use gridturn::Heading;

use crate::error::{Error, Result};

#[derive(Clone, Debug)]
pub(crate) struct FieldData<'a> {
    pub costs: &'a [f64],
    /// The length of the first axis, where there is a field for each end.
    pub ends: Option<usize>,
    pub rows: usize,
    pub cols: usize,
    pub headings: Vec<Heading>,
}

impl<'a> FieldData<'a> {
    pub fn new(costs: &'a [f64], shape: &[usize], headings: &[Heading]) -> Result<Self> {
        let refusal = || {
            Error::input(format!(
                "{} costs of shape {shape:?} with {} headings are not a field: \
                 the shape is [ends,] rows, cols [, headings]",
                costs.len(),
                headings.len()
            ))
        };
        let plane = match headings.len() {
            0 => shape,
            count => shape.strip_suffix(&[count]).ok_or_else(refusal)?,
        };
        let (ends, rows, cols) = match *plane {
            [rows, cols] => (None, rows, cols),
            [ends, rows, cols] => (Some(ends), rows, cols),
            _ => return Err(refusal()),
        };
        let len = shape.iter().try_fold(1_usize, |len, &side| len.checked_mul(side));
        if costs.is_empty() || len != Some(costs.len()) {
            return Err(refusal());
        }
        Ok(FieldData { costs, ends, rows, cols, headings: headings.to_vec() })
    }

    pub fn shape(&self) -> Vec<usize> {
        let headings = Some(self.headings.len()).filter(|&count| count > 0);
        self.ends.into_iter().chain([self.rows, self.cols]).chain(headings).collect()
    }

    /// Whether a cell has a cost for each end or each heading.
    pub fn is_layered(&self) -> bool {
        self.ends.is_some() || !self.headings.is_empty()
    }

    /// The costs in one row of one end's field, at one heading.
    pub fn row(&self, end: usize, row: usize, heading: usize) -> impl Iterator<Item = f64> {
        let depth = self.headings.len().max(1);
        let first = (end * self.rows + row) * self.cols * depth + heading;
        self.costs[first..].iter().step_by(depth).take(self.cols).copied()
    }
}
