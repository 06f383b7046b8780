//! Fields, corridors and matrices as numpy arrays, in version 1.0 of the `.npy` format.

use std::io::{self, Write};

use gridturn::Grid;

use super::text::Joined;
use crate::answer::{Answer, Body, Raster, Values};

const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
const ALIGNMENT: usize = 64;

pub(super) fn write(out: &mut impl Write, grid: &Grid, answer: &Answer) -> io::Result<()> {
    if let Body::Matrix(matrix) = answer.body {
        header(out, "f8", &[matrix.starts().len(), matrix.goals().len()])?;
        return costs(out, matrix.values());
    }
    let raster = Raster::new(grid, answer);
    let Body::Field(field) = &answer.body else {
        let shape = [raster.layers, raster.rows, raster.cols];
        header(out, "f8", &shape[usize::from(raster.layers == 1)..])?;
        let mut sheet =
            |band| (0..raster.rows).try_for_each(|row| costs(out, &raster.row(band, row)));
        return raster.bands().into_iter().try_for_each(&mut sheet);
    };
    match field.values {
        Values::Costs(values) => {
            header(out, "f8", &field.shape())?;
            costs(out, values)
        }
        // The largest number, which stands for no route, has the bits of −1.
        Values::Nearest(ends) => {
            header(out, "i4", &field.shape())?;
            ends.iter().try_for_each(|end| out.write_all(&end.to_le_bytes()))
        }
        Values::Next(next) => {
            let parts = raster.quantities().len();
            header(out, "i4", &[field.shape(), vec![parts]].concat())?;
            next.iter().try_for_each(|&number| {
                let site = field.site(number).map(|site| [site.layer, site.row, site.col]);
                let site = site.map_or([-1; 3], |site| site.map(|part| part as i32));
                out.write_all(site.map(i32::to_le_bytes)[3 - parts..].as_flattened())
            })
        }
    }
}

fn header(out: &mut impl Write, kind: &str, shape: &[usize]) -> io::Result<()> {
    let shape = Joined(shape, ", ");
    let text = format!("{{'descr': '<{kind}', 'fortran_order': False, 'shape': ({shape}), }}");
    let before = MAGIC.len() + size_of::<u16>();
    let len = (before + text.len() + 1).next_multiple_of(ALIGNMENT) - before;
    out.write_all(MAGIC)?;
    out.write_all(&(len as u16).to_le_bytes())?;
    writeln!(out, "{text:width$}", width = len - 1)
}

fn costs(out: &mut impl Write, costs: &[f64]) -> io::Result<()> {
    costs.iter().try_for_each(|cost| out.write_all(&cost.to_le_bytes()))
}
