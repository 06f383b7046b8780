//! Reading, through the public interface.

mod as_saved;
mod layers;
mod limits;
mod mazes;
mod meanings;
mod nets;
mod puzzles;
mod rasters;
mod real_files;
mod records;
mod terrain;
mod text;
mod tiled;

use std::path::PathBuf;

use gridturn::{Cell, Grid, Heading};
use gridturn_io::{Cells, Map, ReadOptions, read};

/// The options that these flags of the command stand for.
fn options(flags: &str) -> ReadOptions {
    flags.split_whitespace().fold(ReadOptions::new(), |options, flag| {
        match flag.split_once('=').unwrap_or((flag, "")) {
            ("weights", _) => options.cells(Cells::Weights),
            ("classes", _) => options.cells(Cells::Classes),
            ("format", value) => options.format(value.parse().unwrap()),
            ("legend", value) => options.legend(value.parse().unwrap()),
            ("nodata", value) => options.nodata(value.parse().unwrap()),
            ("unknown", value) => options.unknown(value.parse().unwrap()),
            ("skip-lines", value) => options.skip_lines(value.parse().unwrap()),
            ("skip-footer", value) => options.skip_footer(value.parse().unwrap()),
            ("occupancy", _) => options.cells(Cells::Occupancy),
            ("elevation", "") => options.cells(Cells::Elevation),
            ("cell-size", value) => options.cell_size(value.parse().unwrap()),
            ("layer-height", value) => options.layer_height(value.parse().unwrap()),
            ("band", value) => options.band(value.parse().unwrap()),
            ("tile-layer", value) => options.tile_layer(value),
            ("wall-property", value) => options.wall_property(value),
            ("separator", value) => options.separator(value.parse().unwrap()),
            ("max-memory", value) => options.max_memory(value.parse().unwrap()),
            _ => panic!("{flag}"),
        }
    })
}

#[track_caller]
fn map(bytes: impl AsRef<[u8]>, flags: &str) -> Map {
    match read(bytes.as_ref(), "map", &options(flags)) {
        Ok(map) => map,
        Err(error) => panic!("{:?}: {error}", String::from_utf8_lossy(bytes.as_ref())),
    }
}

#[track_caller]
fn refusal(bytes: impl AsRef<[u8]>, flags: &str) -> String {
    match read(bytes.as_ref(), "map", &options(flags)) {
        Ok(map) => {
            panic!("{:?} gave {}", String::from_utf8_lossy(bytes.as_ref()), drawn(map.grid()))
        }
        Err(error) => error.to_string(),
    }
}

#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "{text:?} lacks one of {parts:?}");
}

/// The grid with `/` between its rows: symbols run together, or weights with spaces between.
fn drawn(grid: &Grid) -> String {
    let symbol = |cell: Cell| match grid.one_way(cell).next() {
        _ if grid.is_blocked(cell) => "#".into(),
        _ if grid.is_no_turn(cell) => "+".into(),
        _ if grid.starts().contains(&cell) => "S".into(),
        _ if grid.goals().contains(&cell) => "G".into(),
        Some(Heading::E) => ">".into(),
        Some(Heading::S) => "v".into(),
        Some(Heading::W) => "<".into(),
        Some(_) => "^".into(),
        None if grid.has_weights() => grid.weight(cell).unwrap().to_string(),
        None => ".".into(),
    };
    let row =
        |row| (0..grid.cols()).map(|col| symbol(Cell::new(row, col))).collect::<Vec<String>>();
    let gap = if grid.has_weights() { " " } else { "" };
    (0..grid.rows()).map(|at| row(at).join(gap)).collect::<Vec<_>>().join("/")
}

fn fixture(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/read/fixtures", name].iter().collect()
}

/// A folder for the files that go with a map.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    fn file(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        path
    }
}

#[track_caller]
fn refusal_with(text: &str, options: ReadOptions) -> String {
    read(text.as_bytes(), "map", &options).unwrap_err().to_string()
}
