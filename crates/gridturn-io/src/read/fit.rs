//! Whether another file has the same cells as the map, and the command that would give it them.

use super::{Format, Piece};
use crate::error::{Error, Result};
use crate::message::shell_word;
use crate::world::World;

/// How far apart two corners may be, in cells. A text header rounds them.
const SLACK: f64 = 0.01;

#[derive(Clone, Copy)]
pub(super) enum Resampling {
    /// For classes, which must not be mixed.
    Nearest,
    Bilinear,
}

/// A file without coordinates needs only the map's size, and so does any file beside such a map.
pub(super) fn check(piece: &Piece, map: &Piece, resampling: Resampling) -> Result<()> {
    let are_placed = piece.map.georef().is_some() && map.map.georef().is_some();
    if size(piece) == size(map) && (!are_placed || lie_alike(piece, map)) {
        return Ok(());
    }
    let remedy = match are_placed && ![piece.format, map.format].contains(&Format::Ros) {
        true => format!("; this gives it the map's cells: {}", warp(piece, map, resampling)),
        false => "; they must have the same cells".into(),
    };
    let cause = format!("it has {}, but {} has {}{remedy}", cells(piece), map.name, cells(map));
    Err(Error::input(cause).in_file(&piece.name))
}

fn size(piece: &Piece) -> (usize, usize) {
    (piece.map.grid().rows(), piece.map.grid().cols())
}

fn corners(piece: &Piece) -> [[f64; 2]; 4] {
    let (rows, cols) = (size(piece).0 as f64, size(piece).1 as f64);
    [[0.0, 0.0], [cols, rows], [cols, 0.0], [0.0, rows]].map(|at| World::of(&piece.map).point(at))
}

fn code(piece: &Piece) -> Option<u32> {
    World::of(&piece.map).system()?.epsg
}

fn lie_alike(piece: &Piece, map: &Piece) -> bool {
    let slack = SLACK * map.map.grid().cell_size();
    let mut pairs = corners(piece).into_iter().zip(corners(map));
    pairs.all(|(a, b)| (a[0] - b[0]).hypot(a[1] - b[1]) <= slack)
        && code(piece).zip(code(map)).is_none_or(|(a, b)| a == b)
}

fn cells(piece: &Piece) -> String {
    let ((rows, cols), [[left, top], [right, bottom], ..]) = (size(piece), corners(piece));
    let place = piece.map.georef().map(|_| format!(" from {left},{top} to {right},{bottom}"));
    let system = World::of(&piece.map).system().map(|system| format!(" in {}", system.name()));
    format!("{rows}×{cols} cells{}{}", place.unwrap_or_default(), system.unwrap_or_default())
}

/// Cells that the file does not cover must become no-data, and not a height or a weight of 0.
fn warp(piece: &Piece, map: &Piece, resampling: Resampling) -> String {
    let stem = std::path::Path::new(&piece.name).with_extension("");
    let (from, to) =
        (shell_word(&piece.name), shell_word(&format!("{}-fitted.tif", stem.display())));
    let method = match resampling {
        Resampling::Nearest => "near",
        Resampling::Bilinear => "bilinear",
    };
    let world = World::of(&map.map);
    if !world.is_north_up() || world.names_a_system() && code(map).is_none() {
        // No flag says where such a map lies, so the result starts as a blank copy of it.
        let map = shell_word(&map.name);
        return format!(
            "gdal_create -if {map} -bands 1 -ot Float64 -a_nodata nan -burn nan {to} && \
             gdalwarp -r {method} {from} {to}"
        );
    }
    let system = code(map).map_or(String::new(), |code| format!("-t_srs EPSG:{code} "));
    let ((rows, cols), [[left, top], [right, bottom], ..]) = (size(map), corners(map));
    format!(
        "gdalwarp {system}-te {left} {bottom} {right} {top} -ts {cols} {rows} -r {method} \
         -ot Float64 -dstnodata nan {from} {to}"
    )
}
