//! Fields and corridors as numpy arrays, in version 1.0 of the `.npy` format.

use std::io::{self, Write};

use gridturn::Grid;

use super::text::Joined;
use crate::answer::{Answer, Band, Body, Raster};

const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
const ALIGNMENT: usize = 64;

pub(super) fn write(out: &mut impl Write, grid: &Grid, answer: &Answer) -> io::Result<()> {
    if let Body::Field(field) = &answer.body {
        header(out, &field.shape())?;
        return values(out, field.costs);
    }
    let raster = Raster::new(grid, answer);
    header(out, &[raster.rows, raster.cols])?;
    (0..raster.rows).try_for_each(|row| values(out, &raster.row(Band::default(), row)))
}

fn header(out: &mut impl Write, shape: &[usize]) -> io::Result<()> {
    let shape = Joined(shape, ", ");
    let text = format!("{{'descr': '<f8', 'fortran_order': False, 'shape': ({shape}), }}");
    let before = MAGIC.len() + size_of::<u16>();
    let len = (before + text.len() + 1).next_multiple_of(ALIGNMENT) - before;
    out.write_all(MAGIC)?;
    out.write_all(&(len as u16).to_le_bytes())?;
    writeln!(out, "{text:width$}", width = len - 1)
}

fn values(out: &mut impl Write, costs: &[f64]) -> io::Result<()> {
    costs.iter().try_for_each(|cost| out.write_all(&cost.to_le_bytes()))
}
